"""Builds the index of skills, and sends a skill that the model reads."""

import math

from whatloads.agents.copilot_vscode import builtin, checks, slash_commands
from whatloads.agents.copilot_vscode.definition_files import command_name
from whatloads.agents.copilot_vscode.document import Document
from whatloads.agents.copilot_vscode.instructions_block import index_entry
from whatloads.agents.copilot_vscode.settings import Switch
from whatloads.agents.copilot_vscode.workspace import Workspace
from whatloads.engine import steps
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.catalog import Catalog, Definition, mark_losers
from whatloads.engine.problems.files import report_crowded_out, report_long_skill
from whatloads.engine.recorder import Recorder
from whatloads.engine.skill_steps import HIDING_KEY, SkillIndex, send_skill
from whatloads.formats.text import js_head, js_length, line_count
from whatloads.model import Evidence, Part, Status

_LONGEST_DESCRIPTION = 1024
_INDEX_BUDGET = 15_000
_NAMES_BUDGET = 5000
"""Once the index is full, further skills are listed by name alone, within this many characters."""
_NAME_SEPARATOR = ",\n"
_LINES_PER_READ = 2000

_Skill = Definition[Document]


class Skills:
    """Call `record` last."""

    def __init__(
        self,
        builder: ContextBuilder,
        workspace: Workspace,
        skills: Catalog[Document],
        prompts: Catalog[Document],
        why_no_index: str | None,
    ) -> None:
        self._builder = builder
        self._workspace = workspace
        self._skills = skills
        self._prompts = prompts
        self._has_built_in_skills = workspace.settings.is_on(Switch.SKILLS) and not why_no_index
        has_budget = workspace.settings.is_on(Switch.SKILL_TOOL)
        self._index = builder.shared(_build_index, skills, prompts, has_budget, why_no_index)
        self._active: set[_Skill] = set()

    def index(self) -> list[Part]:
        entries = list(self._index.entries.values())
        return [*entries, builtin.SKILL_ENTRIES] if self._has_built_in_skills else entries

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
        if self._workspace.folder_of(skill.path) and not self._workspace.folder_of(builder.disk.real(skill.path)):
            builder.notice("It links out of the workspace, so the model's read of it may need approval.", skill.path)
        kept = "\n".join(skill.body.split("\n")[:_LINES_PER_READ])
        cut = ""
        if kept != skill.body:
            limit = f"one read gives {_LINES_PER_READ:,} lines"
            cut = steps.mark_truncated(builder, skill.path, skill.body, kept, limit)
            report_long_skill(builder, skill.path, limit, cut, line_count(kept))
        return [send_skill(builder, skill, f"{kept}\n", "the model reads the file, front matter included.", cut=cut)]

    def record(self, typed: _Skill | None) -> None:
        """`typed` is the skill or prompt file that the message starts."""
        if typed:
            self._active.add(typed)
        self._builder.shared(_record_all, self._index, self._prompts, frozenset(self._active))


def _build_index(
    recorder: Recorder,
    skills: Catalog[Document],
    prompts: Catalog[Document],
    has_budget: bool,
    why_no_index: str | None,
) -> SkillIndex[Document]:
    mark_losers(recorder, skills, "skill")
    free_names = (name for name in skills.names if name not in prompts and name not in builtin.COMMANDS)
    index = SkillIndex(skills, typed_names=frozenset(name for name in free_names if name == command_name(name)))
    room = _INDEX_BUDGET if has_budget else math.inf
    room_for_names = _NAMES_BUDGET + len(_NAME_SEPARATOR)  # The last name needs no separator.
    for skill in skills.winners:
        if why := _why_unlisted(skill) or why_no_index:
            index.leave_out(recorder, skill, why)
            checks.check_unlisted_skill(recorder, skill)
            if skill.name in builtin.COMMANDS and skill.header.string(HIDING_KEY) == "true":
                slash_commands.report_taken_name(recorder, skill, "Rename the skill's folder.")
            continue

        description = js_head(skill.description, _LONGEST_DESCRIPTION)
        checks.check_description(recorder, skill, description, _LONGEST_DESCRIPTION)
        cut = ""
        if description != skill.description:
            cut = f"its description is cut at {_LONGEST_DESCRIPTION:,} characters"
        entry = index_entry("skill", name=skill.name, description=description, file=skill.path)

        room -= js_length(entry)
        if room < 0:
            report_crowded_out(recorder, skill.path, _INDEX_BUDGET)
            over_budget = f"the index is over its budget of {_INDEX_BUDGET:,} characters"
            entry, cut = skill.name + _NAME_SEPARATOR, f"{over_budget}, so only its name is sent"
            room_for_names -= len(entry)
            if room_for_names < 0:
                index.leave_out(recorder, skill, f"{over_budget} and the list of further names is full too")
                continue
            recorder.set_status(skill.path, Status.TRUNCATED, f"{cut}.", evidence=Evidence.SOURCE, text=skill.body)
        index.add(recorder, skill, entry, cut=cut, line=skill.header.lines.get("description"))
    return index


def _record_all(
    recorder: Recorder, index: SkillIndex[Document], prompts: Catalog[Document], active: frozenset[_Skill]
) -> None:
    def body_of(skill: _Skill) -> str:
        return f"{skill.body}\n" if skill in index.entries else slash_commands.text_when_typed(skill)

    index.record(recorder, body_of, active)
    slash_commands.record_prompt_files(recorder, prompts, active)


def _why_unlisted(skill: _Skill) -> str | None:
    if skill.details.hidden_by:
        return f"{skill.details.hidden_by} before the first --- hides its description"
    if not skill.description:
        return "it has no description"
    if skill.header.string(HIDING_KEY) == "true":
        why = f"{HIDING_KEY} is true (line {skill.header.lines[HIDING_KEY]})"
        return f"/{skill.name} is a built-in command, and {why}" if skill.name in builtin.COMMANDS else why
    return None
