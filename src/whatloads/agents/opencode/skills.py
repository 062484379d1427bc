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
from whatloads.agents.opencode.permissions import Permission, Permissions
from whatloads.agents.opencode.settings import Config
from whatloads.agents.opencode.skill_files import SkillDefinition
from whatloads.engine import steps
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.builtin_parts import placeholder, tag
from whatloads.engine.catalog import Catalog, mark_shadowed, record_skill
from whatloads.engine.problems import parse_errors
from whatloads.engine.problems.files import report_long_skill
from whatloads.engine.recorder import Recorder
from whatloads.formats.text import dictionary_order, line_count, trim
from whatloads.model import Code, Evidence, Part, Status

BUILT_IN_SKILL = "customize-opencode"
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
    parts: tuple[Part, ...] = ()
    denied: frozenset[str] = frozenset()
    """The names of the skills that a permission keeps from the model."""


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
        self.active_paths: set[str] = set()
        self._index = _Index()

    def index(self, permissions: Permissions) -> list[Part]:
        self._index = self._builder.shared(_build_index, self.catalog, permissions.written)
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
        if why := permissions.why_denied("skill", name):
            builder.notice(f'The model cannot use the skill "{name}": {why}.', path)
            return []
        rule = permissions.deciding_rule("skill", name)
        if rule.action == "ask":
            builder.notice(f"Shown as if you approve the skill: {rule} asks first, and opencode run rejects it.", path)
        if skill is None:
            return [placeholder("The built-in skill")]

        self.active_paths.add(skill.path)
        builder.set_status(skill.path, Status.LOADED, "the model asks for it, and the skill tool returns its body.")
        whole = _tool_result(builder, skill)
        kept = self._limit.apply(whole)
        if kept == whole:
            return [builder.part("Skills in use", skill.path, f"{kept}\n", label=name)]
        cut = "the lines after its body are lost"
        if file := _as_cut_file(skill, kept):
            cut = steps.mark_truncated(builder, skill.path, file.whole, file.sent, str(self._limit))
        part = builder.part("Skills in use", skill.path, f"{kept}\n", label=name, cut=cut)
        return [part, placeholder("Note on the cut", _CUT_NOTE_TOKENS)]

    def record(self, command_names: frozenset[str]) -> None:
        builder = self._builder
        builder.shared(_record_all, self.catalog, self._index, self._limit, command_names, frozenset(self.active_paths))
        if not self._cached:
            return
        known_paths = {skill.path for skill in self.catalog.definitions}
        reason = "it is a cached copy, used only while an index in skills.urls names it, and none is fetched here."
        for skill in self._cached:
            if skill.path not in known_paths:
                builder.set_status(skill.path, Status.WAITING, reason, text=skill.details.body)
                record_skill(builder, skill, body=f"{self._limit.apply(_tool_result(builder, skill))}\n")

    def _explain_unknown(self, name: str) -> None:
        builder = self._builder
        if any(skill.name == name for skill in self._cached):
            builder.notice(f'The skill "{name}" is only in the cache, and its index is not fetched, so nothing loads.')
        else:
            builder.unknown_skill(name, (known for known in self.catalog.names if known not in self._index.denied))


def _build_index(recorder: Recorder, catalog: Catalog[Document], rules: tuple[Permission, ...]) -> _Index:
    permissions = Permissions(rules)
    parts, denied = [], set()
    for name in sorted({BUILT_IN_SKILL, *catalog.names}, key=dictionary_order):
        why_denied = permissions.why_denied("skill", name)
        skill = catalog.get(name)
        if skill is None:
            if not why_denied:
                parts.append(placeholder("The built-in skill's entry", _BUILT_IN_ENTRY_TOKENS))
            continue
        path, body = skill.path, skill.details.body
        if why_denied:
            denied.add(name)
            recorder.set_status(path, Status.EXCLUDED, f"{why_denied}; typing /{name} still sends it.", text=body)
        elif not _has_description_key(skill):
            reason = "it has no description, so it is not listed; it still loads by name."
            recorder.set_status(path, Status.EXCLUDED, reason, text=body)
            error = parse_errors.missing(1, "it has no description", "description")
            parse_errors.report(recorder, Code.SKILL_DROPPED, path, error, "The model is not told of this skill")
        else:
            text = f"  <skill>\n    <name>{name}</name>\n    <description>{skill.description}</description>\n"
            text += f"    <location>{escape(path)}</location>\n  </skill>\n"
            parts.append(recorder.entry("Skill index", path, text, name))
            reason = f"its name and description are in the index; the skill tool or /{name} sends its body."
            recorder.set_status(path, Status.LISTED, reason, text=body)
    return _Index(tuple(parts), frozenset(denied))


def _has_description_key(skill: SkillDefinition) -> bool:
    """An empty description is enough for a skill to be listed."""
    return "description" in skill.details.header.values


def _record_all(
    recorder: Recorder,
    catalog: Catalog[Document],
    index: _Index,
    limit: _OutputLimit,
    command_names: frozenset[str],
    active_paths: frozenset[str],
) -> None:
    entries = {part.label: part.text for part in index.parts if part.is_entry}
    for skill in catalog.definitions:
        kept = limit.apply(_tool_result(recorder, skill))
        if winner := catalog.winner_over(skill):
            _mark_loser(recorder, skill, winner)
            record_skill(recorder, skill, body=f"{kept}\n", beaten_by=winner)
            continue
        is_allowed = skill.name not in index.denied
        if is_allowed and (file := _as_cut_file(skill, kept)):
            line = line_count(file.sent)
            report_long_skill(recorder, skill.path, str(limit), f"all after line {line:,} is lost", line)
        record_skill(
            recorder,
            skill,
            body=f"{kept}\n",
            entry=entries.get(skill.name, ""),
            by_model=is_allowed,
            by_typing=skill.name not in command_names,
            active=skill.path in active_paths,
        )


def _mark_loser(recorder: Recorder, skill: SkillDefinition, winner: SkillDefinition) -> None:
    """OpenCode reads its skills concurrently, so the last of a name is only the likely winner."""
    path, body = skill.path, skill.details.body
    has_same_description = skill.details.header.string("description") == winner.details.header.string("description")
    if has_same_description and body == winner.details.body:
        mark_shadowed(recorder, skill, winner, "the same text")
        return
    shown = recorder.show(winner.path)
    reason = f'{shown} has the same name, "{skill.name}", and is the likelier winner of a race.'
    recorder.set_status(path, Status.SHADOWED, reason, evidence=Evidence.ASSUMED, cause=winner.path, text=body)
    recorder.notice(f'It shares the name "{skill.name}" with {shown}. Which one OpenCode keeps is a race.', path)
    effect = f"Chance decides whether the model gets this skill or its namesake, {shown}"
    fix = "Rename one of the two, or make one a link to the other."
    recorder.report(Code.SHADOWED, path, f"by:{shown}", effect, fix, related=winner.path)


def _tool_result(recorder: Recorder, skill: SkillDefinition) -> str:
    folder = paths.parent(skill.path)
    support_files = (path for path in recorder.walk(folder) if not path.endswith("/SKILL.md"))
    listing = "\n".join(f"<file>{path}</file>" for path in islice(support_files, _MOST_FILES))
    return (
        f'<skill_content name="{skill.name}">\n# Skill: {skill.name}\n\n{trim(skill.details.body)}\n\n'
        f"Base directory for this skill: {folder}\n[A line on relative paths]\n[A line on the list of files]\n\n"
        f"<skill_files>\n{listing}\n</skill_files>\n</skill_content>"
    )


def _as_cut_file(skill: SkillDefinition, kept_result: str) -> _CutFile | None:
    """Return None if the kept part of the tool's result holds the skill's whole body."""
    body = trim(skill.details.body)
    sent = "".join(kept_result.split("\n", _HEADING_LINES)[_HEADING_LINES:])
    if len(sent) >= len(body):
        return None
    above_body = skill.details.whole[: skill.details.whole.rindex(body)]
    return _CutFile(above_body + body, above_body + sent)
