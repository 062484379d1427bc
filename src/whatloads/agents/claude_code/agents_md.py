"""AGENTS.md, which by default Claude Code reads only where no CLAUDE file loads.

It is read in a pass of its own, and what the other files already brought is dropped afterwards.
"""

from collections.abc import Iterable

from whatloads import paths
from whatloads.agents.claude_code import ladder
from whatloads.agents.claude_code.exclusions import Exclusions
from whatloads.agents.claude_code.launch import Launch
from whatloads.agents.claude_code.reader import Entry, Reader
from whatloads.agents.claude_code.trail import Trail
from whatloads.engine.agent import LookupGroup
from whatloads.engine.builder import ContextBuilder
from whatloads.formats.text import trim
from whatloads.model import Status
from whatloads.wording import series

_NAMES = ("AGENTS.md", ".claude/AGENTS.md")
MODE_KEYS = ("pluginConfigs", "agents-md@builtin", "options", "instructionFiles")


class AgentsMd:
    def __init__(self, builder: ContextBuilder, launch: Launch, exclusions: Exclusions, trail: Trail) -> None:
        self._builder = builder
        self._launch = launch
        self._exclusions = exclusions
        self._trail = trail
        mode = None
        for value, file in launch.settings.each(*MODE_KEYS):
            if file.source in ("project", "local"):
                builder.notice(
                    "It sets the AGENTS.md mode, which only user settings and the option settings can.", file.path
                )
            else:
                mode = value
        self._mode = mode
        self._reads_both = mode == "claude-md-and-agents-md"
        self.managed_only = mode == "managed-only"
        self.why_read = (
            f"the mode {mode} reads AGENTS.md too."
            if self._reads_both
            else "AGENTS.md is read because no CLAUDE file loads at the start."
        )
        self.known: set[str] = set()
        """What this pass will not send again. It does not learn of the rules that a read brings."""
        self.awaited: set[str] = set()
        """The real files that a nested CLAUDE file or rule would bring, whatever becomes of them here."""
        self._displacers: list[str] = []
        self._texts: dict[str, str] = {}

    def places(self, folder: str) -> list[str]:
        found = (paths.child(folder, name) for name in _NAMES)
        return [path for path in found if paths.parent(path) != self._launch.replaced_config]

    def at_start(self, folders: list[str], loaded: list[Entry], displacers: list[str]) -> dict[str, list[Entry]]:
        """`loaded` is all else that loads at the start; `displacers`, the CLAUDE files among it."""
        self._displacers = [] if self._reads_both else displacers
        self.known |= {entry.name for entry in loaded}
        self._texts = _by_text(entry for entry in loaded if entry.source not in ("managed", "user"))
        found = self._read(ladder.PROJECT, dict.fromkeys(folders, self._displacers), self._texts)
        for folder, entries in found.items():
            found[folder] = [entry for entry in entries if entry.name not in self.known]
            self.known |= {entry.name for entry in entries}
            self._texts = _by_text(entries) | self._texts
        return found

    def nested(self, on_the_way: dict[str, list[Entry]], *, is_survey: bool = False) -> dict[str, list[Entry]]:
        """For the folders of a read, each with what its CLAUDE files and rules gave."""
        displacers = {
            folder: self._displacers or [entry.path for entry in entries if not entry.depth and not entry.is_rule]
            for folder, entries in on_the_way.items()
        }
        claude_files = (entry for entries in on_the_way.values() for entry in entries if not entry.is_rule)
        return self._read(ladder.ATTACHMENT, displacers, _by_text(claude_files) | self._texts, is_survey=is_survey)

    def _read(
        self, step: LookupGroup, displacers: dict[str, list[str]], texts: dict[str, str], *, is_survey: bool = False
    ) -> dict[str, list[Entry]]:
        reader = Reader(
            self._builder, self._launch, self._exclusions, self._trail, heeds_approval=True, is_survey=is_survey
        )
        return {
            folder: [
                entry
                for path in self.places(folder)
                if reader.look(step, path) and self._is_wanted(path, others)
                for entry in reader.file(step, path, "project")
                if self._has_new_text(entry, texts)
            ]
            for folder, others in displacers.items()
        }

    def _is_wanted(self, path: str, displacers: list[str]) -> bool:
        builder = self._builder
        if builder.disk.real(path) in self.awaited:
            return False
        if self._mode in ("claude-md", "managed-only"):
            builder.set_status(path, Status.EXCLUDED, f"the mode {self._mode} never reads AGENTS.md.")
            return False
        if displacers and not self._reads_both:
            names = series(map(builder.show, displacers), most=2)
            verb = "turns" if len(displacers) == 1 else "turn"
            reason = f"{names} {verb} AGENTS.md off; an import in a CLAUDE file would bring it back."
            builder.set_status(path, Status.SHADOWED, reason, cause=displacers[0])
            self._trail.displaced.setdefault(path, displacers)
            return False
        return True

    def _has_new_text(self, entry: Entry, texts: dict[str, str]) -> bool:
        twin = texts.get(trim(entry.document.text))
        if twin and twin != entry.path:
            self._builder.set_status(
                entry.path, Status.SHADOWED, f"{self._builder.show(twin)} brings the same text.", cause=twin
            )
        return twin is None


def _by_text(entries: Iterable[Entry]) -> dict[str, str]:
    return {trim(entry.document.text): entry.path for entry in entries}
