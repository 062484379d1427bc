"""Rules: those without a narrow pattern are always sent, and the others are rows of a table until a read."""

import posixpath
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from whatloads import paths
from whatloads.agents.copilot_cli import audit, document, imports, ladder, layout
from whatloads.agents.copilot_cli.document import Document
from whatloads.agents.copilot_cli.layout import SWITCHED_OFF, Layout
from whatloads.engine import steps
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.builtin_parts import placeholder, tag
from whatloads.engine.problems.files import report_encoding, report_link
from whatloads.formats.globs import copilot_cli as globs
from whatloads.model import Part, Status

SUFFIX = ".instructions.md"
RULE_FOLDERS = {".github/instructions": SUFFIX, ".claude/rules": ".md"}
_STEP = ladder.RULES.title
_KEYS = ("applyTo", "paths")
_EVERYTHING = frozenset(globs.EVERYTHING)
_EXCLUDING = ("coding-agent", "cloud-agent")


class Scope(NamedTuple):
    document: Document
    key: str
    line: int | None
    patterns: tuple[str, ...]

    @property
    def is_always_on(self) -> bool:
        return _EVERYTHING.issuperset(self.patterns)


@dataclass(frozen=True, slots=True, eq=False)
class Rule:
    path: str
    label: str
    """The path that the model is told."""
    scope: Scope


def at_start(builder: ContextBuilder, where: Layout) -> list[Rule]:
    # The user's rules are compared only with each other, so a link from there to a project's rule doubles it.
    groups = (tuple(sources) for sources in (_users(builder, where), _projects(builder, where)))
    return [rule for sources in groups for rule in builder.once(_read_all, sources, where.instructions_off)]


def _read_all(builder: ContextBuilder, sources: Iterable[tuple[str, str | None]], are_off: bool) -> list[Rule]:
    rules = []
    first_path: dict[str, str] = {}
    for path, base in sources:
        real = builder.disk.real(path)
        if winner := first_path.get(real):
            same_file(builder, path, winner)
        elif are_off:
            builder.set_status(path, Status.EXCLUDED, f"{SWITCHED_OFF}.")
        elif rule := read(builder, path, path_from(real, base) if base else real):
            rules.append(rule)
        first_path.setdefault(real, path)
    return rules


def path_from(real: str, base: str) -> str:
    return paths.relative(real, base) if paths.is_within(real, base) else posixpath.relpath(real, base)


def always_on(builder: ContextBuilder, rules: Iterable[Rule]) -> list[Part]:
    parts = []
    for rule in rules:
        path, scope = rule.path, rule.scope
        if scope.is_always_on:
            builder.set_status(
                path, Status.LOADED, f"{why_always_on(scope)}, so it is sent with every request.", line=scope.line
            )
            imports.note_unexpanded(builder, path, "a rule")
            parts.append(builder.part("Always-on rules", path, f"{scope.document.whole}\n\n"))
    return parts


def table(builder: ContextBuilder, rules: Iterable[Rule]) -> list[Part]:
    rows = []
    for rule in rules:
        if not (scope := rule.scope).is_always_on:
            description = scope.document.header.string("description") or ""
            row = f"| {_cell(', '.join(scope.patterns))} | '{rule.label}' | {_cell(description)} |\n"
            rows.append(builder.entry("Rule index", rule.path, row))
    heading = tag("| Pattern | File Path | Description |\n| ------- | --------- | ----------- |\n")
    return [placeholder("Preamble of the table of rules", 83), heading, *rows] if rows else []


def in_rule_folders(builder: ContextBuilder, step: str, folder: str) -> Iterator[str]:
    for name, suffix in RULE_FOLDERS.items():
        yield from _below(builder, step, paths.child(folder, name), suffix)


def read(builder: ContextBuilder, path: str, label: str) -> Rule | None:
    """None for a rule that is unreadable or excluded, and so has its verdict."""
    report_link(builder, path)
    if not (content := builder.read(path)):
        return None
    report_encoding(builder, path)
    steps.mark_if_garbled(builder, path, content.data)
    scope = content.parsed(scope_of)
    header = scope.document.header
    for name in header.strings("excludeAgent") or ():
        if name in _EXCLUDING:
            line = header.lines["excludeAgent"]
            reason = f'excludeAgent "{name}" (line {line}) silences it in the CLI too.'
            builder.set_status(path, Status.EXCLUDED, reason, line=line, text=scope.document.whole)
            audit.silenced(builder, path, name, line)
            return None
    for pattern in scope.patterns:
        if pattern.startswith("!"):
            builder.notice(f'"{pattern}" subtracts nothing; it widens the rule to nearly every file.', path, scope.line)
    if builder.audit and scope.patterns:
        audit.scoped(builder, path, scope.patterns, scope.line)
    elif builder.audit:
        audit.unscoped(builder, path, scope.document, scope.key)
    return Rule(path, label, scope)


def same_file(builder: ContextBuilder, path: str, winner: str) -> None:
    if winner != path:
        builder.set_status(
            path, Status.SHADOWED, f"it is the same file as {builder.show(winner)}, which is found first.", cause=winner
        )


def why_always_on(scope: Scope) -> str:
    header = scope.document.header
    if scope.patterns:
        return f"{scope.key} {steps.quoted(scope.patterns)} (line {scope.line}) covers every file"
    if header.fault:
        return f"invalid YAML ({header.fault}) leaves it without a pattern"
    if scope.line:
        hides = " and hides paths" if scope.key == "applyTo" and "paths" in header.values else ""
        return f"{scope.key} (line {scope.line}) holds no pattern{hides}"
    other = next((key for key in header.values if key.lower() in ("applyto", "appliesto", "paths", "globs")), None)
    remark = f" ({other} means nothing here)" if other else ""
    return scope.document.misplaced_header or f"it has no applyTo or paths{remark}"


def awaited(scope: Scope) -> str:
    fault = scope.document.header.fault
    remark = f"; invalid YAML ({fault}) loses its other keys" if fault else ""
    return f"a file that matches {scope.key} {steps.quoted(scope.patterns)} (line {scope.line}){remark}"


def _users(builder: ContextBuilder, where: Layout) -> Iterator[tuple[str, str | None]]:
    if where.home:
        yield from ((path, None) for path in _below(builder, _STEP, paths.child(where.home, "instructions"), SUFFIX))


def _projects(builder: ContextBuilder, where: Layout) -> Iterator[tuple[str, str | None]]:
    """Each file, and the folder from which the model is told its path."""
    for folder in dict.fromkeys((where.root, builder.working_dir)):
        yield from ((path, folder) for path in in_rule_folders(builder, _STEP, folder))
    for folder in where.extra:
        yield from ((path, None) for path in in_rule_folders(builder, _STEP, folder))
    for folder in where.extra:
        yield from ((path, None) for path in _below(builder, _STEP, folder, SUFFIX))


def _below(builder: ContextBuilder, step: str, folder: str, suffix: str) -> Iterator[str]:
    if builder.record_lookup(step, folder, f"**/*{suffix}"):
        yield from builder.once(_named, folder, suffix)


def _named(builder: ContextBuilder, folder: str, suffix: str) -> list[str]:
    return [path for path in layout.walk(builder, folder) if path.lower().endswith(suffix)]


def scope_of(data: bytes) -> Scope:
    found = document.parse_rule(data)
    header = found.header
    if header.fault:
        return _salvaged(found)
    key = next((key for key in _KEYS if key in header.values), _KEYS[0])
    value = header.values.get(key)
    if isinstance(value, list):
        patterns = [item for item in value if isinstance(item, str)]
    else:
        patterns = globs.patterns(value) if isinstance(value, str) else []
    return Scope(found, key, header.lines.get(key), tuple(patterns))


def _salvaged(found: Document) -> Scope:
    """Of invalid YAML, a one-line `applyTo:` or `paths:` is still read, as text."""
    lines = found.whole[: len(found.whole) - len(found.body)].split("\n")
    for key in _KEYS:
        for number, line in enumerate(lines, 1):
            if line.startswith((f"{key}: ", f"{key}:\t")) and (value := line[len(key) + 1 :].strip()):
                is_quoted = len(value) > 1 and value[0] == value[-1] and value[0] in "'\""
                value = value[1:-1] if is_quoted else re.split(r"(?:^|\s)#", value, maxsplit=1)[0]
                return Scope(found, key, number, tuple(globs.patterns(value)))
    return Scope(found, _KEYS[0], None, ())


def _cell(text: str) -> str:
    return text.replace("|", "\\|").strip("\n").replace("\n", " ")
