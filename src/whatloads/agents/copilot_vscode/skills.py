"""Handles skills and prompt files: the skill index, a typed slash command, and a skill that the model reads."""

import math
import re
from typing import NamedTuple

from whatloads.agents.copilot_vscode import checks, definition_files
from whatloads.agents.copilot_vscode.document import Document
from whatloads.agents.copilot_vscode.instructions_block import Inclusion, as_attachment
from whatloads.agents.copilot_vscode.workspace import Switch, Workspace
from whatloads.engine import steps
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.catalog import Catalog, Definition, mark_losers
from whatloads.engine.problems.files import report_crowded_out, report_long_skill
from whatloads.engine.recorder import Recorder
from whatloads.engine.skill_steps import HIDING_KEY, SkillIndex, record_commands, send_skill
from whatloads.engine.sources import FileKind
from whatloads.formats.text import js_head, js_length, line_count, trim
from whatloads.model import Part

_LONGEST_DESCRIPTION = 1024
_INDEX_BUDGET = 15_000
_NAMES_BUDGET = 5000
"""Once the index is full, further skills are listed by name alone, within this many characters."""
_NAME_SEPARATOR = ",\n"
_LINES_PER_READ = 2000
_SLASH_COMMAND = re.compile(r"\s*/([\w.:-]+)(?!\S)")

_Skill = Definition[Document]


class SlashCommand(NamedTuple):
    """Both lists are empty unless the message begins with a known command."""

    parts: list[Part]
    files: list[Inclusion]


class Skills:
    """Call `record` last."""

    def __init__(self, builder: ContextBuilder, workspace: Workspace, why_no_index: str | None) -> None:
        self._builder = builder
        self._skills = builder.shared(definition_files.read_skills, workspace.skill_files())
        self._prompts = builder.shared(definition_files.read_prompt_files, workspace.files(FileKind.COMMAND))
        has_budget = workspace.is_on(Switch.SKILL_TOOL)
        self._index = builder.shared(_build_index, self._skills, self._prompts, has_budget, why_no_index)
        self._active: set[_Skill] = set()

    def index(self) -> list[Part]:
        return list(self._index.entries.values())

    def slash_command(self) -> SlashCommand:
        builder = self._builder
        match = _SLASH_COMMAND.match(builder.scenario.message)
        if match is None:
            return SlashCommand([], [])
        name = match[1]
        command = self._prompts.get(name) or self._skills.get(name)
        if command is None:
            builder.unknown_skill(name, dict.fromkeys(self._skills.names + self._prompts.names))
            return SlashCommand([], [])
        self._active.add(command)
        reason = f"the message begins with /{name}, so its body is attached."
        part = send_skill(builder, command, _text_when_typed(command), reason)
        return SlashCommand([part], [Inclusion(command.path, reason)])

    def read_by_model(self, name: str) -> list[Part]:
        builder = self._builder
        skill = self._skills.get(name)
        if skill is None:
            builder.unknown_skill(name, (listed.name for listed in self._index.entries))
            return []
        if skill not in self._index.entries:
            self._index.explain_unlisted(builder, skill)
            return []
        self._active.add(skill)
        kept = "\n".join(skill.body.split("\n")[:_LINES_PER_READ])
        cut = ""
        if kept != skill.body:
            limit = f"one read gives {_LINES_PER_READ:,} lines"
            cut = steps.mark_truncated(builder, skill.path, skill.body, kept, limit)
            report_long_skill(builder, skill.path, limit, cut, line_count(kept))
        return [send_skill(builder, skill, f"{kept}\n", "the model reads the file, front matter included.", cut=cut)]

    def record(self) -> None:
        self._builder.shared(_record_all, self._index, self._prompts, frozenset(self._active))


def _build_index(
    recorder: Recorder,
    skills: Catalog[Document],
    prompts: Catalog[Document],
    has_budget: bool,
    why_no_index: str | None,
) -> SkillIndex[Document]:
    mark_losers(recorder, skills, "skill")
    mark_losers(recorder, prompts, "prompt file")
    # A prompt file takes its name from a skill.
    index = SkillIndex(skills, typed_names=frozenset(skills.names) - frozenset(prompts.names))
    room = _INDEX_BUDGET if has_budget else math.inf
    room_for_names = _NAMES_BUDGET + len(_NAME_SEPARATOR)  # The last name needs no separator.
    for skill in skills.winners:
        if why := _why_unlisted(skill) or why_no_index:
            index.leave_out(recorder, skill, why)
            checks.check_unlisted_skill(recorder, skill)
            continue

        description = js_head(skill.description, _LONGEST_DESCRIPTION)
        checks.check_description(recorder, skill, description, _LONGEST_DESCRIPTION)
        cut = ""
        if description != skill.description:
            cut = f"its description is cut at {_LONGEST_DESCRIPTION:,} characters"
        entry = f"<skill>\n<name>{skill.name}</name>\n<description>{description}</description>\n"
        entry += f"<file>{skill.path}</file>\n</skill>\n"

        room -= js_length(entry)
        if room < 0:
            report_crowded_out(recorder, skill.path, _INDEX_BUDGET)
            over_budget = f"the index is over its budget of {_INDEX_BUDGET:,} characters"
            entry, cut = skill.name + _NAME_SEPARATOR, f"{over_budget}, so only its name is sent"
            room_for_names -= len(entry)
            if room_for_names < 0:
                index.leave_out(recorder, skill, f"{over_budget} and the list of further names is full too")
                continue
        index.add(recorder, skill, entry, cut=cut, line=skill.header.lines.get("description"))
    return index


def _record_all(
    recorder: Recorder, index: SkillIndex[Document], prompts: Catalog[Document], active: frozenset[_Skill]
) -> None:
    def body_of(skill: _Skill) -> str:
        return f"{skill.body}\n" if skill in index.entries else _text_when_typed(skill)

    index.record(recorder, body_of, active)
    record_commands(recorder, prompts, _text_when_typed, active)


def _text_when_typed(command: _Skill) -> str:
    return as_attachment(command.path, trim(command.details.body))


def _why_unlisted(skill: _Skill) -> str | None:
    if skill.details.hidden_by:
        return f"{skill.details.hidden_by} before the first --- hides its description"
    if not skill.description:
        return "it has no description"
    if skill.header.string(HIDING_KEY) == "true":
        return f"{HIDING_KEY} is true (line {skill.header.lines[HIDING_KEY]})"
    return None
