"""Skills: one for each name, their index, and the skill tool."""

import sys
from collections.abc import Container, Iterable
from html import escape
from itertools import islice
from typing import NamedTuple

from whatloads import paths
from whatloads.agents.opencode import reads, skill_files
from whatloads.agents.opencode.layout import Layout
from whatloads.agents.opencode.permissions import Rule, Rules
from whatloads.agents.opencode.settings import Config
from whatloads.agents.opencode.skill_files import Found
from whatloads.engine import steps
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.builtin_parts import placeholder, tag
from whatloads.engine.problems import defects
from whatloads.engine.problems.files import report_long_skill
from whatloads.formats.text import dictionary_order, line_count, trim
from whatloads.model import Code, Evidence, Part, Skill, Status

BUILT_IN_SKILL = "customize-opencode"
_PREAMBLE_TOKENS = 27
_BUILT_IN_TOKENS = 120
_MOST_FILES = 10
_HEADING_LINES = 3


class _Limits(NamedTuple):
    most_lines: int
    most_bytes: int

    def kept(self, result: str) -> str:
        if result.count("\n") < self.most_lines and len(result.encode(errors="replace")) <= self.most_bytes:
            return result
        return "\n".join(reads.fitting(result.split("\n", self.most_lines), self.most_lines, self.most_bytes))


class Skills:
    def __init__(self, builder: ContextBuilder, layout: Layout, config: Config) -> None:
        self._builder = builder
        self._found = skill_files.discover(builder, layout, config)
        self._cached = skill_files.cached(builder, layout, config)
        limits = config.values.get("tool_output", {})
        most_lines = min(limits.get("max_lines", reads.MOST_LINES), sys.maxsize)
        self._limits = _Limits(most_lines, limits.get("max_bytes", reads.MOST_BYTES))
        self._limit = f"a tool's result keeps {most_lines:,} lines or {self._limits.most_bytes:,} bytes"
        self.by_name = {skill.name: skill for skill in self._found}
        self.used: set[str] = set()
        self._entries: dict[str, str] = {}
        self._refused: set[str] = set()

    def index(self, rules: Rules) -> list[Part]:
        entries, self._refused = self._builder.once(_entries, tuple(self.by_name.values()), rules.written)
        self._entries = {entry.label: entry.text for entry in entries if entry.is_entry}
        if rules.removing("skill"):
            return []
        preamble = placeholder("Preamble of the skill index", _PREAMBLE_TOKENS)
        return (
            [preamble, tag("<available_skills>\n"), *entries, tag("</available_skills>\n")] if entries else [preamble]
        )

    def use(self, name: str, rules: Rules) -> list[Part]:
        builder = self._builder
        skill = self.by_name.get(name)
        if skill is None and name != BUILT_IN_SKILL:
            if any(other.name == name for other in self._cached):
                builder.notice(
                    f'The skill "{name}" is only in the cache, and its index is not fetched, so nothing loads.'
                )
            else:
                builder.unknown_skill(name, (other for other in self.by_name if other not in self._refused))
            return []
        path = skill.path if skill else None
        if refusal := rules.refusal("skill", name):
            builder.notice(f'The model cannot use the skill "{name}": {refusal}.', path)
            return []
        if (rule := rules.deciding("skill", name)).action == "ask":
            builder.notice(f"Shown as if you approve the skill: {rule} asks first, and opencode run rejects it.", path)
        if skill is None:
            return [placeholder("The built-in skill")]
        self.used.add(skill.path)
        builder.set_status(skill.path, Status.LOADED, "the model asks for it, and the skill tool returns its body.")
        whole = _result(self._builder, skill)
        kept, cut = self._limits.kept(whole), ""
        if kept != whole:
            cut = self._judge_cut(skill, kept)
        part = builder.part("Skills in use", skill.path, f"{kept}\n", label=name, cut=cut)
        return [part, placeholder("Note on the cut", 85)] if cut else [part]

    def record(self, commands: Container[str]) -> None:
        builder = self._builder
        for skill in self._found:
            winner = self.by_name[skill.name]
            if winner is not skill:
                self._lose(skill, winner)
            elif builder.audit and skill.name not in self._refused:
                self._report_if_long(skill)
        bodies = () if builder.only_counted else builder.once(_bodies, tuple(self._found), self._limits)
        for skill, body in zip(self._found, bodies, strict=False):
            winner = self.by_name[skill.name]
            builder.skills.append(
                Skill(
                    skill.name,
                    builder.show(skill.path),
                    builder.show(skill.shelf),
                    skill.description or "",
                    entry=self._entries.get(skill.name, "") if winner is skill else "",
                    body=body,
                    by_model=winner is skill and skill.name not in self._refused,
                    by_typing=winner is skill and skill.name not in commands,
                    active=skill.path in self.used,
                    shadowed_by=None if winner is skill else builder.show(winner.path),
                )
            )
        known = {skill.path for skill in self._found}
        for skill in (skill for skill in self._cached if skill.path not in known):
            reason = "it is a cached copy, used only while an index in skills.urls names it, and none is fetched here."
            builder.set_status(skill.path, Status.WAITING, reason, text=skill.body)
            body = f"{self._limits.kept(_result(self._builder, skill))}\n"
            builder.skills.append(
                Skill(
                    skill.name, builder.show(skill.path), builder.show(skill.shelf), skill.description or "", "", body
                )
            )

    def _lose(self, skill: Found, winner: Found) -> None:
        builder = self._builder
        if (skill.description, skill.body) == (winner.description, winner.body):
            steps.shadow(builder, skill.path, winner.path, skill.name, "the same text")
            return
        reason = f'{builder.show(winner.path)} has the same name, "{skill.name}", and is the likelier winner of a race.'
        builder.set_status(
            skill.path, Status.SHADOWED, reason, evidence=Evidence.ASSUMED, cause=winner.path, text=skill.body
        )
        text = (
            f'It shares the name "{skill.name}" with {builder.show(winner.path)}. Which one OpenCode keeps is a race.'
        )
        builder.notice(text, skill.path)
        message = f"Chance decides whether the model gets this skill or its namesake, {builder.show(winner.path)}."
        fix = "Rename one of the two, or make one a link to the other."
        builder.report(Code.SHADOWED, skill.path, f"by:{builder.show(winner.path)}", message, fix)

    def _report_if_long(self, skill: Found) -> None:
        if texts := _whole_and_sent(skill, self._limits.kept(_result(self._builder, skill))):
            line = line_count(texts[1])
            report_long_skill(self._builder, skill.path, self._limit, f"all after line {line:,} is lost", line)

    def _judge_cut(self, skill: Found, kept: str) -> str:
        if texts := _whole_and_sent(skill, kept):
            return steps.mark_truncated(self._builder, skill.path, *texts, self._limit)
        return "the lines after its body are lost"


def _entries(
    builder: ContextBuilder, skills: Iterable[Found], permissions: Iterable[Rule]
) -> tuple[list[Part], set[str]]:
    """The index, and the names that a permission refuses."""
    by_name, rules = {skill.name: skill for skill in skills}, Rules(permissions)
    entries, refused = [], set()
    for name in sorted({BUILT_IN_SKILL, *by_name}, key=dictionary_order):
        refusal = rules.refusal("skill", name)
        if not (skill := by_name.get(name)):
            entries += [] if refusal else [placeholder("The built-in skill's entry", _BUILT_IN_TOKENS)]
        elif refusal:
            refused.add(name)
            builder.set_status(
                skill.path, Status.EXCLUDED, f"{refusal}; typing /{name} still sends it.", text=skill.body
            )
        elif skill.description is None:
            reason = "it has no description, so it is not listed; it still loads by name."
            builder.set_status(skill.path, Status.EXCLUDED, reason, text=skill.body)
            defect = defects.missing(1, "it has no description", "description")
            defects.report(builder, Code.SKILL_DROPPED, skill.path, defect, "The model is not told of this skill")
        else:
            text = f"  <skill>\n    <name>{name}</name>\n    <description>{skill.description}</description>\n"
            text += f"    <location>{escape(skill.path)}</location>\n  </skill>\n"
            entries.append(builder.entry("Skill index", skill.path, text, name))
            reason = f"its name and description are in the index; the skill tool or /{name} sends its body."
            builder.set_status(skill.path, Status.LISTED, reason, text=skill.body)
    return entries, refused


def _bodies(builder: ContextBuilder, skills: Iterable[Found], limits: _Limits) -> list[str]:
    return [f"{limits.kept(_result(builder, skill))}\n" for skill in skills]


def _result(builder: ContextBuilder, skill: Found) -> str:
    folder = paths.parent(skill.path)
    others = (path for path in builder.walk(folder) if not path.endswith("/SKILL.md"))
    files = "\n".join(f"<file>{path}</file>" for path in islice(others, _MOST_FILES))
    return (
        f'<skill_content name="{skill.name}">\n# Skill: {skill.name}\n\n{trim(skill.body)}\n\n'
        f"Base directory for this skill: {folder}\n[A line on relative paths]\n[A line on the list of files]\n\n"
        f"<skill_files>\n{files}\n</skill_files>\n</skill_content>"
    )


def _whole_and_sent(skill: Found, kept: str) -> tuple[str, str] | None:
    """Both from the top of the file, so that lines count there and not in the tool's result. None if all is sent."""
    body, sent = trim(skill.body), "".join(kept.split("\n", _HEADING_LINES)[_HEADING_LINES:])
    if len(sent) >= len(body):
        return None
    before = skill.whole[: skill.whole.rindex(body)]
    return before + body, before + sent
