"""Plays a chat that ends in a summary, and works out what Claude Code restores after it."""

from dataclasses import dataclass, field
from typing import NamedTuple

from whatloads.agents.claude_code import framing
from whatloads.agents.claude_code.chat import SKILLS_LAYER, Chat
from whatloads.agents.claude_code.framing import FileAccess, Load
from whatloads.agents.claude_code.instructions import Triggered
from whatloads.agents.claude_code.skill_files import SkillFile
from whatloads.engine.builtin_parts import placeholder
from whatloads.formats.text import js_head, js_length
from whatloads.model import Evidence, Part, Status

_FILES_LAYER = "Restored after the compaction"
_MOST_FILES = 5
_LONGEST_SKILL = 20_000
_CHARACTERS_FOR_SKILLS = 100_000
_NOTICE_OF_A_CUT = 100
"""The notice that ends a skill which is cut has this many characters, and they count toward both limits."""
_TIMES_ASSUMED = (
    "A compaction restores the five files that were modified last. whatloads uses the current times on disk; each "
    "file that the chat edits pushes an older one out."
)
_ORDER_ASSUMED = (
    "A compaction restores the five files that were modified last. Times differ between checkouts, so whatloads "
    "assumes that the files that were read are the newest, followed by the instruction files in the order in "
    "which they load."
)


class _SeenFile(NamedTuple):
    """A file that the model read, or an instruction file that a read loaded."""

    access: FileAccess
    load: Load | None = None

    @property
    def path(self) -> str:
        return self.load.file.path if self.load else self.access.path


@dataclass
class CompactedChat(Chat):
    """Its turns send nothing and give no status. They only take note of what the model has seen."""

    _seen: dict[str, _SeenFile] = field(default_factory=dict)
    _used: dict[str, tuple[SkillFile, str]] = field(default_factory=dict)
    """Each skill that was used, with its text, by its real path. The last used comes last."""

    def restored_files(self) -> list[Part]:
        builder = self.builder
        seen = [file for file in self._seen.values() if not self.instructions.is_start_file(file.path)]
        # Where times are equal or unknown, the files that the model read are taken to be newer than instruction files.
        seen.sort(key=lambda file: (-self._time_of(file), file.load is not None))
        kept, lost = seen[:_MOST_FILES], seen[_MOST_FILES:]
        if lost and any(file.load for file in seen):
            builder.assume(_TIMES_ASSUMED if self._uses_times else _ORDER_ASSUMED)
            if builder.probe:
                builder.probe.is_partial = True
        evidence = Evidence.ASSUMED if lost else None
        for file in lost:
            if file.load:
                why = f"only the {_MOST_FILES} most recently modified of the {len(seen)} files in the chat are restored"
                if not self._uses_times:
                    why += ", and it is assumed to be older than those"
                self._mark_lost(file.load, file.access, why, evidence)
        return [part for file in kept for part in self._restore(file, evidence)]

    def restored_skills(self) -> list[Part]:
        parts, room = [], _CHARACTERS_FOR_SKILLS
        for skill, text in reversed(self._used.values()):
            size = min(js_length(text), _LONGEST_SKILL)
            if size <= room:
                room -= size
                parts += self._restore_skill(skill, text)
            else:
                self._mark_skill_lost(skill)
        return parts

    @property
    def _uses_times(self) -> bool:
        """Findings, budgets and any answer without the home folder must be the same in every checkout."""
        builder = self.builder
        return builder.scenario.home and not builder.audit and builder.probe is None

    def _time_of(self, file: _SeenFile) -> int:
        node = self.builder.surroundings.store.node(self.builder.disk.real(file.path)) if self._uses_times else None
        return (node.modified_ns or 0) if node else 0

    def _restore(self, file: _SeenFile, evidence: Evidence | None) -> list[Part]:
        builder = self.builder
        if file.load is None:
            return [placeholder(f"Note that {builder.show(file.path)} was read, without its text", 45)]
        reason = (
            f"the read of {builder.show(file.access.path)} loaded it, and a compaction restores it "
            f"because it is among the {_MOST_FILES} most recently modified files in the chat."
        )
        builder.set_status(file.path, Status.LOADED, reason, evidence=evidence, cause=file.access.path)
        return framing.on_read(builder, self.launch, file.load, file.access._replace(layer=_FILES_LAYER))

    def _mark_lost(self, load: Load, access: FileAccess, why: str, evidence: Evidence | None = None) -> None:
        builder, file = self.builder, load.file
        reason = (
            f"it is lost in a compaction, because {why}; the next read of {builder.show(access.path)} loads it again."
        )
        builder.set_status(file.path, Status.WAITING, reason, evidence=evidence, text=framing.as_reminder(file))
        builder.explain_no_effect(access.path, "what it loaded is lost in the compaction", assumed=bool(evidence))

    def _restore_skill(self, skill: SkillFile, text: str) -> list[Part]:
        builder = self.builder
        if js_length(text) <= _LONGEST_SKILL:
            builder.set_status(skill.path, Status.LOADED, "it was used, so a compaction restores its body.")
            return [builder.part(SKILLS_LAYER, skill.path, text, label=skill.name)]
        kept = js_head(text, _LONGEST_SKILL - _NOTICE_OF_A_CUT)
        limit = f"a compaction restores only the first {_LONGEST_SKILL:,} characters of a skill"
        cut = framing.mark_truncated(builder, skill.path, text, kept, limit)
        part = builder.part(SKILLS_LAYER, skill.path, f"{kept}\n", label=skill.name, cut=cut)
        return [part, placeholder("Notice of the cut", 22)]

    def _mark_skill_lost(self, skill: SkillFile) -> None:
        builder = self.builder
        del self.skills.sent_bodies[skill.real_path]
        why = (
            f"skills that were used later leave no room in the {_CHARACTERS_FOR_SKILLS:,} characters that are restored"
        )
        reason = f"body is lost in a compaction, because {why}; using it again sends it."
        if self.skills.is_listed(skill):
            builder.set_status(skill.path, Status.LISTED, f"its {reason}", text=skill.details.body)
        else:
            builder.notice(f"Its {reason}", skill.path)

    # What the turns do in place of sending

    def _send_triggered(self, triggered: Triggered, access: FileAccess) -> tuple[list[Part], list[Part]]:
        for load in triggered.files:
            self._seen.setdefault(load.file.path, _SeenFile(access, load))
        for load in triggered.agents_md:
            self._mark_lost(load, access, "a nested AGENTS.md is never restored, nor is what it imports")
        return [], []

    def _note_read(self, path: str) -> None:
        super()._note_read(path)
        self._seen[path] = _SeenFile(FileAccess(path, _FILES_LAYER, hook=""))

    def _send_mention(self, path: str, lines: list[str], first: int, *, is_typed: bool) -> list[Part]:
        reason = "its text is lost in a compaction, like that of every mentioned file; mentioning it sends it again."
        self.builder.set_status(path, Status.WAITING, reason)
        return [self.builder.chat("", path)]

    def _send_skill(self, skill: SkillFile, text: str, why: str, layer: str) -> Part:
        self._used.pop(skill.real_path, None)
        self._used[skill.real_path] = (skill, text)
        return self.builder.part(layer, skill.path, text)

    def _use_again(self, skill: SkillFile) -> list[Part]:
        self._used[skill.real_path] = self._used.pop(skill.real_path)
        return []

    def _list_new_skills(self, access: FileAccess) -> list[Part]:
        """They stay due, and so join the listing that follows the summary."""
        return []
