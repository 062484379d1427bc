"""Sends the bodies of skills: those that the selected agent preloads, the user types, or the model loads."""

from collections.abc import Iterable

from whatloads import paths
from whatloads.agents.copilot_cli import masking, skill_files
from whatloads.agents.copilot_cli.skill_files import SkillDefinition
from whatloads.agents.copilot_cli.skills import SkillIndex
from whatloads.disk.store import Kind
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.builtin_parts import placeholder
from whatloads.engine.catalog import record_skill
from whatloads.engine.recorder import Recorder
from whatloads.engine.skill_steps import IN_USE_LAYER, send_skill
from whatloads.engine.sources import FileKind
from whatloads.model import Part, Status
from whatloads.wording import did_you_mean, series

_MAX_RELATED_FILES = 100
_MAX_LISTED_FOLDER_SIZE = 50


class SkillUse:
    def __init__(self, builder: ContextBuilder, index: SkillIndex) -> None:
        self._builder = builder
        self._index = index
        self._active: set[SkillDefinition] = set()

    def exists(self, name: str) -> bool:
        return name in self._index.catalog

    @property
    def names(self) -> list[str]:
        return self._index.catalog.names

    def exists_in_any_case(self, name: str) -> bool:
        return self.exists(name) or bool(self._named(name))

    def preload(self, name: str, agent_file: str) -> list[Part]:
        """A hidden skill can be preloaded, and a disabled one cannot."""
        builder = self._builder
        enabled = [skill for skill in self._named(name) if skill.name not in self._index.why_disabled]
        if enabled:
            role = "the subagent" if builder.chat_kind.subagent else "the selected agent"
            event = f"{role}, {builder.show(agent_file)}, preloads it"
            return [self._send(enabled[0], "Preloaded skills", event, cause=agent_file)]
        if disabled := self._named(name):
            why = f"{self._index.why_disabled[disabled[0].name]}."
        else:
            why = f"no skill has that name. {did_you_mean(name, self._index.catalog.names)}"
        builder.notice(f'The skill "{name}" is not preloaded, because {why}'.rstrip(), agent_file)
        return []

    def send_typed(self, name: str) -> list[Part]:
        """Letter case counts here. A word that names no skill is plain text."""
        builder, index = self._builder, self._index
        if any(skill.name == name for skill in index.built_in):
            return [placeholder(f"Body of the built-in skill {name}")]
        skill = index.catalog.get(name)
        if skill and name in index.listing.typed_names:
            part = self._send(skill, "Typed skills", f"the message names /{name}", is_typed=True)
            return [placeholder("Sentence that the user invoked the skill", 15), part]
        if skill:
            why = index.why_disabled.get(name, "its user-invocable is false")
            builder.notice(f"/{name} sends no skill, because {why}.", skill.path)
        elif similar := self._named(name):
            builder.notice(f"/{name} sends no skill, because letter case matters. Type /{similar[0].name}.")
        return []

    def load(self, name: str) -> list[Part]:
        """Return what is sent when the model asks for a skill."""
        if any(skill.name == name for skill in self._index.built_in):
            return [placeholder(f"Body of the built-in skill {name}")]
        skill = self._find_listed(name)
        if skill is None:
            return []
        return [self._send(skill, IN_USE_LAYER, "the model loads the skill", is_from_a_tool=True)]

    def restore_last(self, typed: Iterable[str], loaded: Iterable[str]) -> list[Part]:
        """Return what a compaction keeps of the skills that the user typed and the model then loaded."""
        builder, index = self._builder, self._index
        built_in_names = {skill.name for skill in index.built_in}
        used = [name for name in typed if name in built_in_names or name in index.listing.typed_names]
        for name in loaded:
            if name in built_in_names:
                used.append(name)
            elif listed := self._find_listed(name):
                used.append(listed.name)
        if not used:
            return []
        skill = index.catalog.get(used[-1])
        if skill is None:
            return [placeholder(f"Body of the built-in skill {used[-1]}")]
        self._active.add(skill)
        text = f"## Most recent skill: {skill.name}\nPath: {skill.path}\n\n{skill.body.lstrip()}\n"
        return [send_skill(builder, skill, text, "it is the last skill that was used, so a compaction keeps its body.")]

    def record(self) -> None:
        """Add every skill to the context. Call it once the prompt is whole."""
        self._builder.shared(_record_skills, self._index, frozenset(self._active))

    def _named(self, name: str) -> list[SkillDefinition]:
        return [skill for skill in self._index.catalog.winners if skill.name.lower() == name.lower()]

    def _find_listed(self, name: str) -> SkillDefinition | None:
        """Return the one listed skill with this name in any letter case. If there is none, say why."""
        builder, listing = self._builder, self._index.listing
        named = self._named(name)
        usable = [skill for skill in named if skill in self._index.loadable]
        if len(usable) == 1:
            return usable[0]
        if usable:
            names = series(sorted(skill.name for skill in usable))
            builder.notice(f'The model cannot use the skill "{name}": {names} differ only in letter case.')
        elif named:
            listing.explain_unlisted(builder, named[0])
        else:
            builder.unknown_skill(name, (skill.name for skill in listing.entries))
        return None

    def _send(
        self,
        skill: SkillDefinition,
        layer: str,
        event: str,
        *,
        cause: str | None = None,
        is_typed: bool = False,
        is_from_a_tool: bool = False,
    ) -> Part:
        builder = self._builder
        self._active.add(skill)
        body = skill.body.replace("$ARGUMENTS", "") if is_typed else skill.body
        if is_from_a_tool:
            builder.explain_later(masking.point_out, builder, skill.path, body)
            body = masking.masked(body)
        text = skill_files.frame_body(skill.name, skill.path, body, _related_files(builder, paths.parent(skill.path)))
        reason = f"{event}, which sends its body without front matter."
        builder.set_status(skill.path, Status.LOADED, reason, cause=cause)
        return builder.part(layer, skill.path, text, label=skill.name)


def _record_skills(recorder: Recorder, index: SkillIndex, active: frozenset[SkillDefinition]) -> None:
    for skill in index.definitions:
        winner, entry = index.catalog.get(skill.name), index.listing.entries.get(skill)
        record_skill(
            recorder,
            skill,
            body=skill.details.framed_body,
            entry=entry.text if entry else "",
            by_model=entry is not None,
            by_typing=winner is skill and skill.name in index.listing.typed_names,
            active=skill in active,
            has_folder=skill.details.kind is FileKind.SKILL,
            beaten_by=None if winner is skill else winner,
        )


def _related_files(recorder: Recorder, skill_folder: str) -> str:
    """Return the list of a skill's other files, which comes before its body."""
    files: list[str] = []
    summaries: list[str] = []
    entered = {recorder.disk.real(skill_folder)}
    stack = list(recorder.disk.children(skill_folder))[::-1]
    while stack and len(files) <= _MAX_RELATED_FILES:
        path, kind = stack.pop()
        if kind is not Kind.FOLDER:
            if paths.name(path) != "SKILL.md":
                files.append(path)
        elif paths.name(path) in ("node_modules", ".git") or recorder.disk.real(path) in entered:
            continue
        elif (count := len(recorder.disk.names(path))) > _MAX_LISTED_FOLDER_SIZE:
            summaries.append(f"  - {paths.relative(path, skill_folder)}/ ({count} items)")
        else:
            entered.add(recorder.disk.real(path))
            stack += list(recorder.disk.children(path))[::-1]

    lines = []
    if summaries:
        lines += ["Summarized directories:", *summaries]
    if files:
        lines += ["Related files (use view tool to read):", *(f"  - {path}" for path in files[:_MAX_RELATED_FILES])]
    if len(files) > _MAX_RELATED_FILES:
        lines.append("  ...and more files (listing truncated)")
    return "\n".join(lines) + "\n\n" if lines else ""
