"""Skills and prompt files: the index, a slash command, and a skill that the model reads."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from whatloads import paths
from whatloads.agents.copilot_vscode import audit, block, document
from whatloads.agents.copilot_vscode.block import Inclusion
from whatloads.agents.copilot_vscode.document import Document
from whatloads.agents.copilot_vscode.workspace import Workspace
from whatloads.engine import steps
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.problems.files import report_crowded_out
from whatloads.engine.problems.rivals import report_namesake
from whatloads.formats.text import js_head, js_length, trim, without_spans
from whatloads.model import Part, Skill, Status

_LONGEST_DESCRIPTION = 1024
_INDEX_BUDGET = 15_000
_NAMES_BUDGET = 5000
_LINES_PER_READ = 2000
_LAYER = "Skills in use"


@dataclass(frozen=True, slots=True, eq=False)
class Found:
    name: str
    path: str
    document: Document
    is_skill: bool = True

    @property
    def description(self) -> str:
        return without_spans(self.document.header.string("description") or "", "<", ">")


class Command(NamedTuple):
    parts: list[Part]
    files: list[Inclusion]


class Skills:
    def __init__(self, builder: ContextBuilder, workspace: Workspace, cannot_read: str | None) -> None:
        self._builder = builder
        self._workspace = workspace
        self._cannot_read = cannot_read
        self._skills = builder.once(_read_skills, tuple(workspace.skill_files()))
        self._prompts = builder.once(_read_prompts, tuple(workspace.files("prompt")))
        self._winners, self._commands = _by_name(self._skills), _by_name(self._skills) | _by_name(self._prompts)
        self._entries: dict[str, str] = {}
        self._used: set[str] = set()

    def index(self) -> list[Part]:
        has_budget = self._workspace.is_on("github.copilot.chat.skillTool.enabled")
        parts = list(self._builder.once(_index, self._skills, has_budget, self._cannot_read))
        self._entries = {self._winners[part.label].path: part.text for part in parts}
        return parts

    def slash_command(self) -> Command:
        builder = self._builder
        typed = re.match(r"\s*/([\w.:-]+)(?!\S)", builder.scenario.message)
        if not typed:
            return Command([], [])
        if not (found := self._commands.get(typed[1])):
            builder.unknown_skill(typed[1], self._commands)
            return Command([], [])
        self._used.add(found.path)
        why = f"the message begins with /{found.name}, so its body is attached."
        builder.set_status(found.path, Status.LOADED, why)
        part = builder.part(_LAYER, found.path, block.framed(found.path, trim(found.document.body)), label=found.name)
        return Command([part], [Inclusion(found.path, why)])

    def read_by_model(self, name: str) -> list[Part]:
        builder = self._builder
        skill = self._winners.get(name)
        if skill is None:
            builder.unknown_skill(name, (other.name for other in self._skills if other.path in self._entries))
            return []
        if skill.path not in self._entries:
            why = _why_unlisted(skill) or self._cannot_read or "the index is full"
            builder.notice(f'The model cannot find the skill "{name}": {why}. Typing /{name} sends it.', skill.path)
            return []
        self._used.add(skill.path)
        whole = skill.document.whole
        kept = "\n".join(whole.split("\n")[:_LINES_PER_READ])
        builder.set_status(skill.path, Status.LOADED, "the model reads the file, front matter included.")
        limit = f"one read gives {_LINES_PER_READ:,} lines"
        cut = steps.mark_truncated(builder, skill.path, whole, kept, limit) if kept != whole else ""
        return [builder.part(_LAYER, skill.path, f"{kept}\n", label=name, cut=cut)]

    def record(self) -> None:
        self._builder.once(_record, self._skills, self._prompts, tuple(self._entries.items()), frozenset(self._used))


def _read_skills(builder: ContextBuilder, files: Iterable[str]) -> tuple[Found, ...]:
    return tuple(
        Found(steps.folder_name(path), path, found) for path in files if (found := document.read(builder, path))
    )


def _read_prompts(builder: ContextBuilder, files: Iterable[str]) -> tuple[Found, ...]:
    return tuple(
        Found(found.header.string("name") or document.stem(path), path, found, is_skill=False)
        for path in files
        if (found := document.read(builder, path))
    )


def _by_name(found: tuple[Found, ...]) -> dict[str, Found]:
    """The first of each name wins."""
    return {each.name: each for each in reversed(found)}


def _index(builder: ContextBuilder, skills: tuple[Found, ...], has_budget: bool, cannot_read: str | None) -> list[Part]:
    room = _INDEX_BUDGET if has_budget else float("inf")
    room_for_names = _NAMES_BUDGET
    parts, winners = [], _by_name(skills)
    for skill in skills:
        if (winner := winners[skill.name]) is not skill:
            steps.shadow(builder, skill.path, winner.path, skill.name)
            report_namesake(builder, skill.path, winner.path, "skill")
            continue
        if why := _why_unlisted(skill) or cannot_read:
            reason = f"{why}, so it is not listed; typing /{skill.name} still sends it."
            builder.set_status(skill.path, Status.EXCLUDED, reason, text=skill.document.whole)
            if builder.audit:
                audit.unlisted_skill(builder, skill.path, skill.document, skill.description)
            continue
        description = js_head(skill.description, _LONGEST_DESCRIPTION)
        loss = f"its description is cut at {_LONGEST_DESCRIPTION:,} characters" * (description != skill.description)
        text = f"<skill>\n<name>{skill.name}</name>\n<description>{description}</description>\n"
        text += f"<file>{skill.path}</file>\n</skill>\n"
        if builder.audit:
            lost = skill.description[len(description) :]
            audit.listed_skill(builder, skill.path, skill.document, skill.description, _LONGEST_DESCRIPTION, lost)
        if (room := room - js_length(text)) < 0:
            loss = f"the index is over its budget of {_INDEX_BUDGET:,} characters"
            report_crowded_out(builder, skill.path, _INDEX_BUDGET)
            if (room_for_names := room_for_names - len(skill.name) - 2) < -2:
                builder.set_status(skill.path, Status.EXCLUDED, f"{loss}, and the list of further names is full too.")
                continue
            text, loss = f"{skill.name},\n", f"{loss}, so only its name is sent"
        if loss:
            builder.set_status(
                skill.path, Status.TRUNCATED, f"{loss}.", line=skill.document.header.lines.get("description")
            )
        reason = (
            f"its name and description are in the index; the model reads the file, or the user types /{skill.name}."
        )
        builder.set_status(skill.path, Status.LISTED, reason, text=skill.document.whole)
        parts.append(builder.entry("Skill index", skill.path, text, skill.name, cut=loss))
    return parts


def _record(
    builder: ContextBuilder,
    skills: tuple[Found, ...],
    prompts: tuple[Found, ...],
    listed: Iterable[tuple[str, str]],
    used: frozenset[str],
) -> None:
    winners, commands, entries = _by_name(skills), _by_name(skills) | _by_name(prompts), dict(listed)
    for found in skills + prompts:
        winner = (winners if found.is_skill else commands)[found.name]
        if winner is not found:
            steps.shadow(builder, found.path, winner.path, found.name)
            report_namesake(builder, found.path, winner.path, "skill" if found.is_skill else "prompt file")
        elif not found.is_skill:
            reason = f"a prompt file is sent only when the message begins with /{found.name}."
            builder.set_status(found.path, Status.WAITING, reason, text=found.document.body)
        shelf = paths.parent(paths.parent(found.path) if found.is_skill else found.path)
        builder.skills.append(
            Skill(
                found.name,
                builder.show(found.path),
                builder.show(shelf),
                found.description,
                entry=entries.get(found.path, ""),
                body=f"{found.document.whole}\n"
                if found.path in entries
                else block.framed(found.path, trim(found.document.body)),
                has_folder=found.is_skill,
                by_model=found.path in entries,
                by_typing=commands[found.name] is found,
                active=found.path in used,
                shadowed_by=None if winner is found else builder.show(winner.path),
            )
        )


def _why_unlisted(skill: Found) -> str | None:
    header = skill.document.header
    if skill.document.hidden_by:
        return f"{skill.document.hidden_by} before the first --- hides its description"
    if not skill.description:
        return "it has no description"
    if header.string("disable-model-invocation") == "true":
        return f"disable-model-invocation is true (line {header.lines['disable-model-invocation']})"
    return None
