"""Rules. One without a narrow pattern is always sent. The others are rows of a table until the model views a file."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from whatloads import paths
from whatloads.agents.copilot_cli import (
    GITHUB_RULES,
    PROJECT_RULES,
    USER_RULES,
    document,
    imports,
    lookup_groups,
    masking,
)
from whatloads.agents.copilot_cli.document import Document
from whatloads.agents.copilot_cli.layout import INSTRUCTIONS_OFF, Layout, in_home
from whatloads.disk.store import Kind
from whatloads.engine import steps
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.builtin_parts import placeholder, tag
from whatloads.engine.instruction_files import mark_same_file
from whatloads.engine.problems import authors
from whatloads.engine.recorder import Recorder
from whatloads.engine.scanning import Decoding, FileFormat, exclude_all, read_file
from whatloads.engine.sources import FileKind, Source
from whatloads.formats.globs import copilot_cli as globs
from whatloads.model import Code, Part, Status

PATTERN_KEYS = ("applyTo", "paths")
"""The first of these keys that a rule has scopes it."""
NOT_ON_A_WRITE = "Writing or editing a file does not send it."
REMINDER_CLOSING = "\n</system_reminder>\n"
_MATCH_ALL_PATTERNS = frozenset(globs.EVERYTHING)
_EXCLUDING_AGENTS = ("coding-agent", "cloud-agent")


class ParsedRule(NamedTuple):
    document: Document
    key: str
    line: int | None
    """The line of `key`, or None if the rule has no key for patterns."""
    patterns: tuple[str, ...]

    @property
    def is_always_on(self) -> bool:
        return _MATCH_ALL_PATTERNS.issuperset(self.patterns)

    @property
    def why_always_on(self) -> str:
        header = self.document.header
        if self.patterns:
            return f"{self.key} {steps.quoted(self.patterns)} (line {self.line}) covers every file"
        if header.error:
            return f"invalid YAML ({header.error}) leaves it without a pattern"
        if self.line:
            hides = " and hides paths" if self.key == "applyTo" and "paths" in header.values else ""
            return f"{self.key} (line {self.line}) contains no pattern{hides}"
        lookalikes = [key for key in header.values if key.lower() in ("applyto", "appliesto", "paths", "globs")]
        remark = f" ({lookalikes[0]} means nothing here)" if lookalikes else ""
        return self.document.why_header_is_missed or f"it has no applyTo or paths{remark}"

    @property
    def trigger(self) -> str:
        """A description of the file that the model must view for a scoped rule to load."""
        error = self.document.header.error
        remark = f"; invalid YAML ({error}) loses its other keys" if error else ""
        return f"a file that matches {self.key} {steps.quoted(self.patterns)} (line {self.line}){remark}"


@dataclass(frozen=True, eq=False)
class Rule:
    path: str
    label: str
    """The path that the model is told."""
    parsed: ParsedRule
    is_in_table: bool = True
    """Whether the table of rules names it, if it is scoped."""

    @cached_property
    def reminder(self) -> str:
        """The text that is sent when a view triggers the rule."""
        text = masking.masked(document.escape_xml(self.parsed.document.text))
        return reminder_opening(self.label) + text + REMINDER_CLOSING


class RuleSet(NamedTuple):
    """The rules that the agent finds at the start, and the parts that they add to the system prompt."""

    rules: tuple[Rule, ...]
    scoped: tuple[Rule, ...]
    always_on: list[Part]
    table: list[Part]


class _RuleFolder(NamedTuple):
    path: str
    suffix: str
    label_base: str | None = None
    """The folder from which the model is told a rule's path. Without one, it is told the absolute path."""
    is_in_table: bool = True


def suffix_of(source: Source) -> str:
    return source.pattern.rpartition("*")[2]


def reminder_opening(label: str) -> str:
    return f"<system_reminder>\nCustom instructions from {label}. Apply these to any code you write here:\n\n"


def label_for(real_path: str, base: str) -> str:
    return paths.relative(real_path, base) if paths.is_within(real_path, base) else posixpath.relpath(real_path, base)


def at_start(builder: ContextBuilder, layout: Layout, why_withheld: str | None) -> RuleSet:
    """`why_withheld` is a clause, if this chat gets neither the always-on rules nor the table."""
    user_folders = []
    if layout.copilot_home:
        user_folders.append(_RuleFolder(in_home(layout.copilot_home, USER_RULES), suffix_of(USER_RULES)))
    project_folders = []
    for folder in dict.fromkeys((layout.root, builder.working_dir)):
        project_folders += _rule_folders_in(folder, label_base=folder)
    for folder in layout.extra_folders:
        project_folders += _rule_folders_in(folder)
    suffix = suffix_of(GITHUB_RULES)
    project_folders += [_RuleFolder(folder, suffix) for folder in layout.extra_folders]
    project_folders += [
        _RuleFolder(folder, suffix, is_in_table=False) for folder in layout.project_settings.rule_folders
    ]

    # The user's rules are compared only with each other, so a link from there to a project's rule doubles it.
    rules: tuple[Rule, ...] = ()
    for folders in (user_folders, project_folders):
        present = _look_for(builder, lookup_groups.RULES.title, folders)
        rules += builder.shared(_read_folders, present, layout.instructions_off)
    return builder.shared(_rule_set, rules, why_withheld)


def nested_rule_files(builder: ContextBuilder, folder: str) -> Iterator[str]:
    """Yield the rule files of a folder on the way to an attachment."""
    for rule_folder in _look_for(builder, lookup_groups.ON_ATTACHMENT.title, _rule_folders_in(folder)):
        yield from builder.shared(_rule_files, rule_folder)


def _rule_folders_in(folder: str, label_base: str | None = None) -> list[_RuleFolder]:
    return [_RuleFolder(paths.child(folder, source.folder), suffix_of(source), label_base) for source in PROJECT_RULES]


def _look_for(recorder: Recorder, group: str, folders: list[_RuleFolder]) -> tuple[_RuleFolder, ...]:
    return tuple(folder for folder in folders if recorder.record_lookup(group, folder.path, f"**/*{folder.suffix}"))


def _rule_files(recorder: Recorder, folder: _RuleFolder) -> list[str]:
    return [path for path in _walk(recorder, folder.path) if path.lower().endswith(folder.suffix)]


def _walk(recorder: Recorder, folder: str) -> Iterator[str]:
    """Yield files depth first, sorted by code point. Dot names and linked subfolders are skipped."""
    for path, kind in recorder.disk.children(folder):
        if paths.name(path).startswith("."):
            continue
        if kind is not Kind.FOLDER:
            yield path
        elif recorder.disk.is_link(path):
            recorder.set_status(
                path, Status.IGNORED, "it is a link to a folder, and linked subfolders are not followed."
            )
            effect, cause = "The rules in this folder never load", "a link to a subfolder is not followed"
            fix = "Link each file instead, or move the folder here."
            authors.report(recorder, Code.NEVER_LOADS, path, "link", effect, fix, cause=cause)
        else:
            yield from _walk(recorder, path)


def _read_folders(recorder: Recorder, folders: tuple[_RuleFolder, ...], instructions_off: bool) -> tuple[Rule, ...]:
    rules = []
    first_with_real_path: dict[str, str] = {}
    for folder in folders:
        for path in _rule_files(recorder, folder):
            real_path = recorder.disk.real(path)
            label = label_for(real_path, folder.label_base) if folder.label_base else real_path
            if winner := first_with_real_path.get(real_path):
                mark_same_file(recorder, path, winner)
            elif instructions_off:
                recorder.set_status(path, Status.EXCLUDED, f"{INSTRUCTIONS_OFF}.")
            elif rule := read(recorder, path, label):
                rules.append(replace(rule, is_in_table=folder.is_in_table))
            first_with_real_path.setdefault(real_path, path)
    return tuple(rules)


def read(recorder: Recorder, path: str, label: str) -> Rule | None:
    """Return None for a rule that is unreadable or excluded. It then has its status."""
    if (parsed := read_file(recorder, path, _RULE_FILE)) is None:
        return None
    header = parsed.document.header
    for name in header.strings("excludeAgent") or ():
        if name in _EXCLUDING_AGENTS:
            line = header.lines["excludeAgent"]
            reason = f'excludeAgent "{name}" (line {line}) turns it off in the CLI too.'
            recorder.set_status(path, Status.EXCLUDED, reason, line=line, text=parsed.document.text)
            effect = (
                f"`excludeAgent: {name}` keeps this rule from the command line too, not only from the agent on GitHub"
            )
            fix = f"Take `{name}` out of `excludeAgent` if the rule should load in a terminal."
            recorder.report(Code.NEVER_LOADS, path, "key:excludeAgent", effect, fix, line=line, hint=True)
            return None
    for pattern in parsed.patterns:
        if pattern.startswith("!"):
            recorder.notice(
                f'"{pattern}" excludes nothing; it widens the rule to nearly every file.', path, parsed.line
            )
    return Rule(path, label, parsed)


def parse(data: bytes) -> ParsedRule:
    rule_document = document.parse_rule(data)
    header = rule_document.header
    if header.error:
        return _parse_despite_invalid_yaml(rule_document)
    key = next((key for key in PATTERN_KEYS if key in header.values), PATTERN_KEYS[0])
    value = header.values.get(key)
    patterns: tuple[str, ...] = ()
    if isinstance(value, list):
        patterns = tuple(item for item in value if isinstance(item, str))
    elif isinstance(value, str):
        patterns = tuple(globs.patterns(value))
    return ParsedRule(rule_document, key, header.lines.get(key), patterns)


_RULE_FILE = FileFormat(FileKind.RULE, parse, Decoding.UTF8)


def _parse_despite_invalid_yaml(rule_document: Document) -> ParsedRule:
    """The agent still reads a one-line `applyTo:` or `paths:`, as plain text."""
    header_lines = rule_document.text.removesuffix(rule_document.body).split("\n")
    for key in PATTERN_KEYS:
        for number, line in enumerate(header_lines, 1):
            if line.startswith((f"{key}: ", f"{key}:\t")) and (value := line.removeprefix(f"{key}:").strip()):
                is_quoted = len(value) > 1 and value[0] == value[-1] and value[0] in "'\""
                value = value[1:-1] if is_quoted else re.split(r"(?:^|\s)#", value, maxsplit=1)[0]
                return ParsedRule(rule_document, key, number, tuple(globs.patterns(value)))
    return ParsedRule(rule_document, PATTERN_KEYS[0], None, ())


def _rule_set(recorder: Recorder, rules: tuple[Rule, ...], why_withheld: str | None) -> RuleSet:
    always_on_rules = [rule for rule in rules if rule.parsed.is_always_on]
    if why_withheld:
        exclude_all(recorder, (rule.path for rule in always_on_rules), why_withheld)
        always_on_rules = []
        rules = tuple(replace(rule, is_in_table=False) for rule in rules)
    always_on = [_always_on_part(recorder, rule) for rule in always_on_rules]
    scoped = tuple(rule for rule in rules if not rule.parsed.is_always_on)
    for rule in scoped:
        _mark_waiting(recorder, rule)
    table = []
    if rows := [_table_row(recorder, rule) for rule in scoped if rule.is_in_table]:
        table.append(placeholder("Preamble of the table of rules", 83))
        table.append(tag("| Pattern | File Path | Description |\n| ------- | --------- | ----------- |\n"))
        table += rows
    return RuleSet(rules, scoped, always_on, table)


def _always_on_part(recorder: Recorder, rule: Rule) -> Part:
    reason = f"{rule.parsed.why_always_on}, so it is sent with every request."
    recorder.set_status(rule.path, Status.LOADED, reason, line=rule.parsed.line)
    imports.point_out_unexpanded(recorder, rule.path, "a rule")
    return recorder.part("Always-on rules", rule.path, f"{rule.parsed.document.text}\n\n")


def _mark_waiting(recorder: Recorder, rule: Rule) -> None:
    table = "the prompt lists it in a table, and " if rule.is_in_table else ""
    reason = f"{table}it is sent once the model views {rule.parsed.trigger}. {NOT_ON_A_WRITE}"
    recorder.set_status(rule.path, Status.WAITING, reason, line=rule.parsed.line, text=rule.reminder)


def _table_row(recorder: Recorder, rule: Rule) -> Part:
    patterns = _table_cell(", ".join(rule.parsed.patterns))
    description = _table_cell(rule.parsed.document.header.string("description") or "")
    return recorder.entry("Rule index", rule.path, f"| {patterns} | '{rule.label}' | {description} |\n")


def _table_cell(text: str) -> str:
    return text.replace("|", "\\|").strip("\n").replace("\n", " ")
