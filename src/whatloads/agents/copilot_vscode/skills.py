"""Handles skills and prompt files: the skill index, a typed slash command, and a skill that the model reads."""

import math
import re
from dataclasses import dataclass, field
from typing import NamedTuple

from whatloads.agents.copilot_vscode import checks, document
from whatloads.agents.copilot_vscode.document import Document
from whatloads.agents.copilot_vscode.instructions_block import Inclusion, as_attachment
from whatloads.agents.copilot_vscode.workspace import Switch, Workspace
from whatloads.engine import steps
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.catalog import Catalog, Definition, mark_losers, record_skill
from whatloads.engine.problems.files import report_crowded_out, report_long_skill
from whatloads.engine.recorder import Recorder
from whatloads.engine.sources import FileKind
from whatloads.formats.text import js_head, js_length, line_count, trim
from whatloads.model import Part, Status

_LONGEST_DESCRIPTION = 1024
_INDEX_BUDGET = 15_000
_NAMES_BUDGET = 5000
"""Once the index is full, further skills are listed by name alone, within this many characters."""
_NAME_SEPARATOR = ",\n"
_LINES_PER_READ = 2000
_SLASH_COMMAND = re.compile(r"\s*/([\w.:-]+)(?!\S)")
_LAYER = "Skills in use"


class SlashCommand(NamedTuple):
    """Both lists are empty unless the message begins with a known command."""

    parts: list[Part]
    files: list[Inclusion]


@dataclass(frozen=True, slots=True, eq=False)
class _Index:
    entries: dict[str, Part] = field(default_factory=dict)
    """Each listed skill's entry, by the skill's name."""


class Skills:
    """Call `index` before `read_by_model`, and `record` last."""

    def __init__(self, builder: ContextBuilder, workspace: Workspace, why_no_index: str | None) -> None:
        self._builder = builder
        self._workspace = workspace
        self._why_no_index = why_no_index
        self._skills = builder.shared(document.read_catalog, workspace.skill_files(), FileKind.SKILL)
        self._prompts = builder.shared(document.read_catalog, workspace.files(FileKind.COMMAND), FileKind.COMMAND)
        self._index = _Index()
        self._active_paths: set[str] = set()

    def index(self) -> list[Part]:
        has_budget = self._workspace.is_on(Switch.SKILL_TOOL)
        self._index = self._builder.shared(_build_index, self._skills, has_budget, self._why_no_index)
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
        self._active_paths.add(command.path)
        reason = f"the message begins with /{name}, so its body is attached."
        builder.set_status(command.path, Status.LOADED, reason)
        part = builder.part(_LAYER, command.path, _text_when_typed(command), label=name)
        return SlashCommand([part], [Inclusion(command.path, reason)])

    def read_by_model(self, name: str) -> list[Part]:
        builder = self._builder
        skill = self._skills.get(name)
        if skill is None:
            builder.unknown_skill(name, self._index.entries)
            return []
        if name not in self._index.entries:
            why = _why_unlisted(skill) or self._why_no_index or "the index is full"
            builder.notice(f'The model cannot find the skill "{name}": {why}. Typing /{name} sends it.', skill.path)
            return []
        self._active_paths.add(skill.path)
        builder.set_status(skill.path, Status.LOADED, "the model reads the file, front matter included.")
        whole = skill.details.whole
        kept = "\n".join(whole.split("\n")[:_LINES_PER_READ])
        cut = ""
        if kept != whole:
            limit = f"one read gives {_LINES_PER_READ:,} lines"
            cut = steps.mark_truncated(builder, skill.path, whole, kept, limit)
            report_long_skill(builder, skill.path, limit, cut, line_count(kept))
        return [builder.part(_LAYER, skill.path, f"{kept}\n", label=name, cut=cut)]

    def record(self) -> None:
        self._builder.shared(_record_all, self._skills, self._prompts, self._index, frozenset(self._active_paths))


def _build_index(recorder: Recorder, skills: Catalog[Document], has_budget: bool, why_no_index: str | None) -> _Index:
    room = _INDEX_BUDGET if has_budget else math.inf
    room_for_names = _NAMES_BUDGET + len(_NAME_SEPARATOR)  # The last name needs no separator.
    index = _Index()
    for skill in skills.winners:
        name, path, file = skill.name, skill.path, skill.details
        if why := _why_unlisted(skill) or why_no_index:
            reason = f"{why}, so it is not listed; typing /{name} still sends it."
            recorder.set_status(path, Status.EXCLUDED, reason, text=file.whole)
            checks.check_unlisted_skill(recorder, skill)
            continue

        description = js_head(skill.description, _LONGEST_DESCRIPTION)
        checks.check_description(recorder, skill, description, _LONGEST_DESCRIPTION)
        cut = ""
        if description != skill.description:
            cut = f"its description is cut at {_LONGEST_DESCRIPTION:,} characters"
        text = f"<skill>\n<name>{name}</name>\n<description>{description}</description>\n"
        text += f"<file>{path}</file>\n</skill>\n"

        room -= js_length(text)
        if room < 0:
            report_crowded_out(recorder, path, _INDEX_BUDGET)
            over_budget = f"the index is over its budget of {_INDEX_BUDGET:,} characters"
            text, cut = name + _NAME_SEPARATOR, f"{over_budget}, so only its name is sent"
            room_for_names -= len(text)
            if room_for_names < 0:
                recorder.set_status(path, Status.EXCLUDED, f"{over_budget}, and the list of further names is full too.")
                continue

        if cut:
            recorder.set_status(path, Status.TRUNCATED, f"{cut}.", line=file.header.lines.get("description"))
        else:
            reason = f"its name and description are in the index; the model reads the file, or the user types /{name}."
            recorder.set_status(path, Status.LISTED, reason, text=file.whole)
        index.entries[name] = recorder.entry("Skill index", path, text, name, cut=cut)
    return index


def _record_all(
    recorder: Recorder,
    skills: Catalog[Document],
    prompts: Catalog[Document],
    index: _Index,
    active_paths: frozenset[str],
) -> None:
    mark_losers(recorder, skills, "skill")
    for skill in skills.definitions:
        winner = skills.winner_over(skill)
        entry = None if winner else index.entries.get(skill.name)
        record_skill(
            recorder,
            skill,
            body=f"{skill.details.whole}\n" if entry else _text_when_typed(skill),
            entry=entry.text if entry else "",
            by_model=entry is not None,
            by_typing=winner is None and prompts.get(skill.name) is None,
            active=skill.path in active_paths,
            beaten_by=winner,
        )

    mark_losers(recorder, prompts, "prompt file")
    for prompt in prompts.definitions:
        winner = prompts.winner_over(prompt)
        if winner is None:
            reason = f"a prompt file is sent only when the message begins with /{prompt.name}."
            recorder.set_status(prompt.path, Status.WAITING, reason, text=prompt.details.body)
        record_skill(
            recorder,
            prompt,
            body=_text_when_typed(prompt),
            has_folder=False,
            by_typing=winner is None,
            active=prompt.path in active_paths,
            beaten_by=winner,
        )


def _text_when_typed(command: Definition[Document]) -> str:
    return as_attachment(command.path, trim(command.details.body))


def _why_unlisted(skill: Definition[Document]) -> str | None:
    header = skill.details.header
    if skill.details.hidden_by:
        return f"{skill.details.hidden_by} before the first --- hides its description"
    if not skill.description:
        return "it has no description"
    if header.string("disable-model-invocation") == "true":
        return f"disable-model-invocation is true (line {header.lines['disable-model-invocation']})"
    return None
