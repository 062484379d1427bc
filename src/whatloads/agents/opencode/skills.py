"""Builds the skill index and the skill tool's results, and records what becomes of each skill."""

import sys
from dataclasses import dataclass
from html import escape
from itertools import islice
from typing import NamedTuple

from whatloads import paths
from whatloads.agents.opencode import read_tool, skill_files
from whatloads.agents.opencode.document import Document
from whatloads.agents.opencode.layout import Layout
from whatloads.agents.opencode.permissions import Permission, Permissions, why_refused
from whatloads.agents.opencode.settings import Config
from whatloads.agents.opencode.skill_files import SkillDefinition
from whatloads.engine import steps
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.builtin_parts import placeholder, tag
from whatloads.engine.catalog import Catalog, mark_shadowed, mark_unlisted, record_skill
from whatloads.engine.problems import parse_errors
from whatloads.engine.problems.files import report_long_skill
from whatloads.engine.recorder import Recorder
from whatloads.engine.skill_steps import SkillIndex, send_skill
from whatloads.formats.text import dictionary_order, line_count, trim
from whatloads.model import Code, Evidence, Part, Status

BUILT_IN_SKILL = "customize-opencode"
BUILT_IN_COMMANDS = ("init", "review")
_PREAMBLE_TOKENS = 27
_BUILT_IN_ENTRY_TOKENS = 120
_CUT_NOTE_TOKENS = 85
_MOST_FILES = 10
_HEADING_LINES = 3
"""How many lines of the skill tool's result come before the skill's body."""


class _OutputLimit(NamedTuple):
    most_lines: int
    most_bytes: int

    def __str__(self) -> str:
        return f"a tool's result keeps {self.most_lines:,} lines or {self.most_bytes:,} bytes"

    def apply(self, result: str) -> str:
        if result.count("\n") < self.most_lines and len(result.encode(errors="replace")) <= self.most_bytes:
            return result
        lines = result.split("\n", self.most_lines)
        return "\n".join(read_tool.lines_within(lines, self.most_lines, self.most_bytes))


class _CutFile(NamedTuple):
    """A skill whose body is cut. Both texts begin at the top of the file, so that line numbers count from there."""

    whole: str
    sent: str


@dataclass(frozen=True, slots=True, eq=False)
class _Index:
    skills: SkillIndex[Document]
    parts: list[Part]
    """The entries, with that of the built-in skill among them."""
    allowed: frozenset[SkillDefinition]
    """The skills that no permission keeps from the model, whether or not they are listed."""


class Skills:
    """Call `index` first and `record` last."""

    def __init__(self, builder: ContextBuilder, layout: Layout, config: Config) -> None:
        self._builder = builder
        self.catalog = skill_files.discover(builder, layout, config)
        self._cached = skill_files.discover_cached(builder, layout, config)
        limits = config.values.get("tool_output", {})
        self._limit = _OutputLimit(
            most_lines=min(limits.get("max_lines", read_tool.MOST_LINES), sys.maxsize),
            most_bytes=limits.get("max_bytes", read_tool.MOST_BYTES),
        )
        self.command_names = frozenset((*BUILT_IN_COMMANDS, *(command.name for command in config.commands)))
        """A skill with one of these names cannot be typed."""
        self.active: set[SkillDefinition] = set()
        self._index = _Index(SkillIndex(self.catalog), parts=[], allowed=frozenset())

    def index(self, permissions: Permissions) -> list[Part]:
        builder = self._builder
        subagent = builder.chat_kind.subagent
        self._index = builder.shared(_build_index, self.catalog, permissions.written, self.command_names, subagent)
        if permissions.removing_rule("skill"):
            return []
        preamble = placeholder("Preamble of the skill index", _PREAMBLE_TOKENS)
        if not self._index.parts:
            return [preamble]
        return [preamble, tag("<available_skills>\n"), *self._index.parts, tag("</available_skills>\n")]

    def use(self, name: str, permissions: Permissions) -> list[Part]:
        """Return the result of the model's call to the skill tool."""
        builder = self._builder
        skill = self.catalog.get(name)
        if skill is None and name != BUILT_IN_SKILL:
            self._explain_unknown(name)
            return []
        path = skill.path if skill else None
        if why := why_refused(builder, permissions, "skill", name, path):
            builder.notice(f'The model cannot use the skill "{name}": {why}.', path)
            return []
        if skill is None:
            return [placeholder("The built-in skill")]

        self.active.add(skill)
        reason = "the model asks for it, and the skill tool returns its body."
        whole = _tool_result(builder, skill)
        kept = self._limit.apply(whole)
        if kept == whole:
            return [send_skill(builder, skill, f"{kept}\n", reason)]
        cut = "the lines after its body are lost"
        if file := _as_cut_file(skill, kept):
            cut = steps.mark_truncated(builder, skill.path, file.whole, file.sent, str(self._limit))
        return [
            send_skill(builder, skill, f"{kept}\n", reason, cut=cut),
            placeholder("Note on the cut", _CUT_NOTE_TOKENS),
        ]

    def record(self) -> None:
        builder = self._builder
        builder.shared(_record_all, self._index, self._limit, frozenset(self.active))
        if not self._cached:
            return
        known_paths = {skill.path for skill in self.catalog.definitions}
        reason = "it is a cached copy, used only while an index in skills.urls names it, and none is fetched here."
        for skill in self._cached:
            if skill.path not in known_paths:
                builder.set_status(skill.path, Status.WAITING, reason, text=skill.body)
                record_skill(builder, skill, body=f"{self._limit.apply(_tool_result(builder, skill))}\n")

    def _explain_unknown(self, name: str) -> None:
        builder = self._builder
        if any(skill.name == name for skill in self._cached):
            builder.notice(f'The skill "{name}" is only in the cache, and its index is not fetched, so nothing loads.')
        else:
            builder.unknown_skill(name, (known.name for known in self.catalog.winners if known in self._index.allowed))


def _build_index(
    recorder: Recorder,
    catalog: Catalog[Document],
    rules: tuple[Permission, ...],
    command_names: frozenset[str],
    subagent: str | None,
) -> _Index:
    for loser, winner in catalog.losers():
        _mark_loser(recorder, loser, winner)
    permissions = Permissions(rules)
    typed_names = frozenset() if subagent else frozenset(catalog.names) - command_names
    index = SkillIndex(catalog, typed_names=typed_names)
    parts, allowed = [], set()
    for name in sorted({BUILT_IN_SKILL, *catalog.names}, key=dictionary_order):
        why_denied = permissions.why_denied("skill", name)
        skill = catalog.get(name)
        if skill is None:
            if not why_denied:
                parts.append(placeholder("The built-in skill's entry", _BUILT_IN_ENTRY_TOKENS))
        elif why_denied and subagent:
            index.leave_out(recorder, skill, f"permission.skill of the subagent {subagent} keeps it out ({why_denied})")
        elif why_denied:
            index.leave_out(recorder, skill, why_denied)
        else:
            allowed.add(skill)
            if "description" in skill.header.values:  # An empty one is enough.
                parts.append(index.add(recorder, skill, _entry(skill)))
            else:
                error = parse_errors.missing(1, "it has no description", "description")
                mark_unlisted(recorder, skill, error.cause, other_way="it still loads by name")
                parse_errors.report(
                    recorder, Code.SKILL_DROPPED, skill.path, error, "The model is not told about this skill"
                )
    return _Index(index, parts, frozenset(allowed))


def _entry(skill: SkillDefinition) -> str:
    return (
        f"  <skill>\n    <name>{skill.name}</name>\n    <description>{skill.description}</description>\n"
        f"    <location>{escape(skill.path)}</location>\n  </skill>\n"
    )


def _record_all(recorder: Recorder, index: _Index, limit: _OutputLimit, active: frozenset[SkillDefinition]) -> None:
    results = {skill: limit.apply(_tool_result(recorder, skill)) for skill in index.skills.catalog.definitions}
    for skill, kept in results.items():
        if skill in index.allowed and (file := _as_cut_file(skill, kept)):
            line = line_count(file.sent)
            report_long_skill(recorder, skill.path, str(limit), f"all after line {line:,} is lost", line)
    index.skills.record(recorder, lambda skill: f"{results[skill]}\n", active, for_model=index.allowed)


def _mark_loser(recorder: Recorder, skill: SkillDefinition, winner: SkillDefinition) -> None:
    """OpenCode reads its skills concurrently, so the last of a name is only the likely winner."""
    path = skill.path
    has_same_description = skill.header.string("description") == winner.header.string("description")
    if has_same_description and skill.body == winner.body:
        mark_shadowed(recorder, skill, winner, "the same text")
        return
    shown = recorder.show(winner.path)
    mark_shadowed(
        recorder,
        skill,
        winner,
        "usually wins, though the order is unpredictable",
        evidence=Evidence.ASSUMED,
        text=skill.body,
    )
    recorder.notice(
        f'It shares the name "{skill.name}" with {shown}. It is unpredictable which one OpenCode keeps.', path
    )
    effect = f"It is unpredictable whether the model gets this skill or {shown}, which has the same name"
    fix = "Rename one of the two, or make one a link to the other."
    recorder.report(Code.SHADOWED, path, f"by:{shown}", effect, fix, related=winner.path)


def _tool_result(recorder: Recorder, skill: SkillDefinition) -> str:
    folder = paths.parent(skill.path)
    support_files = (path for path in recorder.walk(folder) if not path.endswith("/SKILL.md"))
    listing = "\n".join(f"<file>{path}</file>" for path in islice(support_files, _MOST_FILES))
    return (
        f'<skill_content name="{skill.name}">\n# Skill: {skill.name}\n\n{trim(skill.body)}\n\n'
        f"Base directory for this skill: {folder}\n[A line on relative paths]\n[A line on the list of files]\n\n"
        f"<skill_files>\n{listing}\n</skill_files>\n</skill_content>"
    )


def _as_cut_file(skill: SkillDefinition, kept_result: str) -> _CutFile | None:
    """Return None if the kept part of the tool's result holds the skill's whole body."""
    body = trim(skill.body)
    sent = "".join(kept_result.split("\n", _HEADING_LINES)[_HEADING_LINES:])
    if len(sent) >= len(body):
        return None
    above_body = skill.details.whole[: skill.details.whole.rindex(body)]
    return _CutFile(above_body + body, above_body + sent)
