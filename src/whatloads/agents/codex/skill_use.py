"""Sends a skill's body when the message mentions the skill, or when the model prints its file."""

import re

from whatloads.agents.codex import shell
from whatloads.agents.codex.skill_index import Index
from whatloads.agents.codex.skills import BUNDLED, CodexSkill, Origin, SkillSet
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.builtin_parts import placeholder, tag
from whatloads.engine.catalog import Definition, record_skill
from whatloads.engine.interactive import is_interactive
from whatloads.engine.recorder import Recorder
from whatloads.engine.skill_steps import IN_USE_LAYER
from whatloads.model import Part, Status
from whatloads.wording import series

_NAME = re.compile(r"[A-Za-z0-9_:-]++")
# A mention is either a link, `[$name](path)`, or a plain `$name`.
_MENTION = re.compile(rf"\[\$({_NAME.pattern})\]\s*+\(\s*+([^)]{{1,4096}}+)\)|\$({_NAME.pattern})")
_SLASH_COMMAND = re.compile(r"/([^\s/]++)(?!/)")
_VARIABLES = ("PATH", "HOME", "USER", "SHELL", "PWD", "TMPDIR", "TEMP", "TMP", "LANG", "TERM", "XDG_CONFIG_HOME")
"""Codex takes these names for environment variables, in any letter case."""


class SkillUse:
    """Makes the parts for the skills that one scenario uses. Call `record` last."""

    def __init__(self, builder: ContextBuilder, skills: SkillSet, index: Index, output_limit: int) -> None:
        self._builder = builder
        self._in_chat = is_interactive(builder)
        self._output_limit = output_limit
        self._skills = skills
        self._index = index
        self._in_use: set[CodexSkill] = set()
        self._layer = IN_USE_LAYER

    def message(self, *, is_summarised: bool) -> list[Part]:
        """Return the user's message, and the skills that it mentions. A compaction keeps only the message."""
        builder, message = self._builder, self._builder.scenario.message
        command = _SLASH_COMMAND.match(message)
        if command and self._in_chat:
            text = (
                f"A chat treats /{command[1]} as one of Codex's own commands, and refuses the message if there is "
                "no such command."
            )
            if self._skills.first_named(command[1]):
                text += f" To use the skill, type ${command[1]}."
            builder.notice(text)
            return []
        parts = [builder.chat(f"{message}\n")] if message else []
        for skill in self._mentioned():
            if is_summarised:
                self._mark_lost(skill)
            else:
                reason = "the message mentions it, so the whole file follows, front matter included."
                parts.append(self._send(skill, skill.text_when_mentioned, reason))
        if self._in_use and builder.chat_kind.subagent is not None:
            self._layer = "Skills that the subagent reads"  # The role's text stands between the two layers.
        return parts

    def _mentioned(self) -> list[CodexSkill]:
        """Return the skills that the message links to, then those that it names, each in the order of the index."""
        linked: set[CodexSkill] = set()
        named: set[CodexSkill] = set()
        for link_name, link_target, name in _MENTION.findall(self._builder.scenario.message):
            if link_name:
                linked.update(self._linked_skills(link_name, link_target))
            elif skill := self._named_skill(name):
                named.add(skill)
        position = self._skills.enabled.index
        return sorted(linked, key=position) + sorted(named - linked, key=position)

    def read_by_model(self, name: str) -> list[Part]:
        """Return the skill that the model prints. It can find only one that is listed."""
        builder, index = self._builder, self._index
        listed = [skill for skill in self._skills.enabled_by_name.get(name, ()) if skill in index.entries]
        if not listed:
            if unlisted := self._skills.first_named(name):
                builder.notice(f'The model cannot find the skill "{name}": {index.why_unlisted[unlisted]}.')
            else:
                builder.unknown_skill(name, (skill.name for skill in index.entries))
            return []
        skill = listed[0]
        if builder.chat_kind.is_compacted:
            self._mark_lost(skill)
            return []
        output = shell.without_middle(skill.file.text, self._output_limit)
        if output.cut:
            builder.set_status(
                skill.path, Status.TRUNCATED, f"{shell.describe_limit(self._output_limit)}: {output.cut}."
            )
        body = self._send(
            skill,
            f"{output.text}\n",
            "the model reads the file with a shell command, front matter included.",
            output.cut,
        )
        return [tag(f"cat {skill.path}\n"), body]

    def record(self) -> None:
        self._builder.shared(_record_all, self._skills, self._index, frozenset(self._in_use), self._in_chat)

    def _linked_skills(self, name: str, target: str) -> list[CodexSkill]:
        if name.upper() in _VARIABLES:
            return []
        path = target.strip().removeprefix("skill://")
        skills = [skill for skill in self._skills.enabled if path in (skill.path, skill.real_path)]
        if not skills:
            self._builder.notice(f"The link to ${name} loads nothing: it needs the absolute path of a SKILL.md.")
        return skills

    def _named_skill(self, name: str) -> CodexSkill | None:
        if self._in_chat and name not in self._skills.enabled_by_name:
            name = name.rstrip(":") or name
        namesakes = self._skills.enabled_by_name.get(name, [])
        if name.upper() in _VARIABLES:
            if namesakes:
                self._builder.notice(f"${name} loads nothing: Codex treats it as an environment variable.")
            return None
        if namesakes:
            origins = [skill.root.origin for skill in namesakes]
            if self._in_chat and len(origins) > 1 and origins != [Origin.PROJECT, Origin.USER]:
                text = (
                    f"Which skill ${name} loads is not known; whatloads assumes the first of the project or the user."
                )
                self._builder.notice(text, assumed=True)
            return self._skills.picked_by_name(name, in_chat=self._in_chat)
        if self._skills.first_named(name):
            self._builder.notice(f"${name} loads nothing: skills.config disables that skill.")
        elif not name.isdecimal():  # `$5` is hardly meant as a skill.
            self._builder.unknown_skill(name, self._skills.enabled_by_name)
        return None

    def _mark_lost(self, skill: CodexSkill) -> None:
        if skill.is_bundled:
            return
        if self._builder.chat_kind.is_compacted:
            reason = "the compaction drops its body"
        else:
            reason = "the subagent does not get its body, because the role's model key makes Codex compact the chat"
        if skill in self._index.entries:
            status = Status.LISTED
            reason += (
                f"; it returns with a new mention of ${skill.name}, or when the model reads the file with a shell "
                "command."
            )
        else:
            status = Status.EXCLUDED
            reason += f", and it is not listed; only a new mention of ${skill.name} sends it again."
        self._builder.set_status(skill.path, status, reason, text=skill.file.text)

    def _send(self, skill: CodexSkill, text: str, reason: str, cut: str = "") -> Part:
        if skill.is_bundled:
            return placeholder(f"Body of the bundled skill {skill.name}", BUNDLED[skill.name].body_tokens)
        self._in_use.add(skill)
        self._builder.set_status(skill.path, Status.LOADED, reason)
        return self._builder.part(self._layer, skill.path, text, label=skill.name, cut=cut)


def _record_all(
    recorder: Recorder, skills: SkillSet, index: Index, in_use: frozenset[CodexSkill], in_chat: bool
) -> None:
    how_many = "only one" if in_chat else "none"
    for name, namesakes in skills.enabled_by_name.items():
        if len(namesakes) > 1:
            recorder.notice(
                f'{_places(recorder, namesakes)} share the name "{name}", so ${name} loads {how_many} of them.'
            )
    for skill in skills.all:
        if skill.is_bundled:
            continue
        is_listed = skill in index.entries
        record_skill(
            recorder,
            Definition(skill.name, skill.path, skill.root.path, skill.file.description, details=None),
            entry=index.entries.get(skill, ""),
            body=skill.text_with_newline if is_listed else skill.text_when_mentioned,
            by_model=is_listed,
            by_typing=_can_be_typed(skill, skills, in_chat=in_chat),
            active=skill in in_use,
        )


def _can_be_typed(skill: CodexSkill, skills: SkillSet, *, in_chat: bool) -> bool:
    is_picked = skills.picked_by_name(skill.name, in_chat=in_chat) is skill
    return is_picked and _NAME.fullmatch(skill.name) is not None and skill.name.upper() not in _VARIABLES


def _places(recorder: Recorder, skills: list[CodexSkill]) -> str:
    places = [recorder.show(skill.path) for skill in skills if not skill.is_bundled]
    places += ["a bundled skill" for skill in skills if skill.is_bundled]
    return series(places, most=3)
