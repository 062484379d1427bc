"""Reads AGENTS.md, which by default counts only where no CLAUDE file loads.

Claude Code reads these files in a pass of their own, and then drops what the other files have already loaded.
"""

from collections.abc import Container, Iterable, Mapping
from dataclasses import dataclass, replace

from whatloads import paths
from whatloads.agents.claude_code import AGENTS_MD, DOT_AGENTS_MD, lookup_groups
from whatloads.agents.claude_code.launch import Launch
from whatloads.agents.claude_code.reader import InstructionFile, Reader
from whatloads.agents.claude_code.settings import Origin
from whatloads.engine.agent import LookupGroup
from whatloads.engine.instruction_files import mark_same_text
from whatloads.engine.recorder import Recorder
from whatloads.formats.text import trim
from whatloads.model import Status
from whatloads.wording import series

MODE_KEYS = ("pluginConfigs", "agents-md@builtin", "options", "instructionFiles")
_BOTH = "claude-md-and-agents-md"
MANAGED_ONLY = "managed-only"

FilesByFolder = Mapping[str, list[InstructionFile]]


@dataclass(frozen=True, slots=True)
class AgentsMd:
    """What decides whether an AGENTS.md loads."""

    mode: object
    """The value of the setting at `MODE_KEYS`, or None."""
    claude_files: list[str]
    """The CLAUDE files that load at the start. Any of them turns every AGENTS.md off."""
    texts: Mapping[str, str]
    """The project's texts that load at the start, each with its path. A file with one of these texts is dropped."""

    @property
    def why_read(self) -> str:
        if self.mode == _BOTH:
            return f"the mode {_BOTH} reads AGENTS.md too"
        return "AGENTS.md is read because no CLAUDE file loads at startup"

    def read_at_start(self, reader: Reader, folders: Iterable[str]) -> FilesByFolder:
        return {folder: self._read(reader, lookup_groups.PROJECT, folder, self.claude_files) for folder in folders}

    def read_nested(self, reader: Reader, nested: FilesByFolder, skipped: Container[str] = ()) -> FilesByFolder:
        """`nested` holds the CLAUDE files and rules of each folder on a read's way, and `skipped` holds real paths."""
        if not nested:
            return {}
        here = self.with_texts_of(file for files in nested.values() for file in files if not file.is_rule)
        by_folder = {}
        for folder, files in nested.items():
            claude_files = self.claude_files or [file.path for file in files if not file.imported and not file.is_rule]
            by_folder[folder] = here._read(reader, lookup_groups.ATTACHMENT, folder, claude_files, skipped)
        return by_folder

    def with_texts_of(self, files: Iterable[InstructionFile]) -> "AgentsMd":
        return replace(self, texts={**{trim(file.document.text): file.path for file in files}, **self.texts})

    def _read(
        self, reader: Reader, group: LookupGroup, folder: str, claude_files: list[str], skipped: Container[str] = ()
    ) -> list[InstructionFile]:
        files = []
        for path in locations(reader.launch, folder):
            if not reader.record_lookup(group, path) or reader.recorder.disk.real(path) in skipped:
                continue
            if self._is_on(reader, path, claude_files):
                read = reader.file(group, path, Origin.PROJECT)
                files += [file for file in read if self._has_new_text(reader.recorder, file)]
        return files

    def _is_on(self, reader: Reader, path: str, claude_files: list[str]) -> bool:
        recorder = reader.recorder
        if self.mode in ("claude-md", MANAGED_ONLY):
            recorder.set_status(path, Status.EXCLUDED, f"the mode {self.mode} never reads AGENTS.md.")
            return False
        if claude_files and self.mode != _BOTH:
            names = series(map(recorder.show, claude_files), most=2)
            verb = "turns" if len(claude_files) == 1 else "turn"
            reason = f"{names} {verb} AGENTS.md off; importing it from a CLAUDE file would load it."
            if miss := reader.log.missed.get(recorder.disk.real(path)):
                reason = f"{names} {verb} AGENTS.md off, and {miss.explanation(recorder)}."
            recorder.set_status(path, Status.SHADOWED, reason, cause=claude_files[0])
            reader.log.turned_off.setdefault(path, claude_files)
            return False
        return True

    def _has_new_text(self, recorder: Recorder, file: InstructionFile) -> bool:
        twin = self.texts.get(trim(file.document.text))
        if twin:
            mark_same_text(recorder, file.path, twin)
        return twin is None


def read_mode(recorder: Recorder, launch: Launch) -> object:
    mode = None
    for value, file in launch.settings.each(*MODE_KEYS):
        if file.belongs_to_project:
            recorder.notice(
                "It sets the AGENTS.md mode, which only user settings and the option `settings` can do.", file.path
            )
        else:
            mode = value
    return mode


def locations(launch: Launch, folder: str) -> list[str]:
    candidates = (paths.child(folder, source.pattern) for source in (AGENTS_MD, DOT_AGENTS_MD))
    return [path for path in candidates if paths.parent(path) != launch.replaced_config_dir]
