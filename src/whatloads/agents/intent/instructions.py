"""Instruction files, and the three rules that decide whether each applies."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from whatloads import paths
from whatloads.agents.intent import audit, ladder
from whatloads.agents.intent.layout import Layout
from whatloads.disk.store import Content
from whatloads.engine import steps
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.cost_probe import ScopedFile
from whatloads.engine.problems.files import report_encoding, report_link
from whatloads.formats import front_matter
from whatloads.formats.front_matter import Header
from whatloads.formats.globs import dialects
from whatloads.formats.globs import intent as dialect
from whatloads.formats.globs.engine import GlobError
from whatloads.model import Evidence, Part, Status
from whatloads.wording import series

PATTERN_KEYS = ("applyTo", "appliesTo", "globs", "paths")


class Pattern(NamedTuple):
    text: str
    key: str
    line: int
    guessed: bool
    """Whether its form is one that the documents do not cover."""


class Decision(NamedTuple):
    status: Status
    reason: str
    guessed: bool = False
    line: int | None = None
    trigger: str | None = None


def collect(builder: ContextBuilder, context: Layout, root: str) -> list[Part]:
    # With nothing attached, the question makes no difference to them.
    parts, waiting = (
        _applying(builder, context, root) if builder.scenario.attachments else builder.once(_applying, context, root)
    )
    if builder.probe:
        builder.probe.scoped_files += waiting
    for path in builder.scenario.attachments:
        outside = f"it lies outside the {context.root_name}, and " * (not paths.is_within(path, root))
        builder.explain_no_effect(path, f"{outside}no instruction file has a pattern that fits it")
    return list(parts)


def _applying(builder: ContextBuilder, context: Layout, root: str) -> tuple[list[Part], list[ScopedFile]]:
    """Return the parts of the files that load, and the files that wait for a match."""
    parts, waiting = [], []
    for path, is_single in _files(builder, context, root):
        report_link(builder, path)
        if not (content := builder.read(path)):
            continue
        report_encoding(builder, path, is_assumed=True)
        header, body = content.parsed(front_matter.read)
        if not body:
            builder.set_status(path, Status.EXCLUDED, "it has no text.", evidence=Evidence.ASSUMED)
            continue
        text = f'<instruction path="{paths.relative(path, root)}">\n{body}\n</instruction>\n'
        status, reason, guessed, line, trigger = _decide(builder, root, path, header, content.derived(_patterns))
        if builder.audit:
            _audit(builder, path, header)
        # The documents explain a single file's loading by its lack of front matter.
        evidence = Evidence.ASSUMED if guessed or (is_single and header.present) else None
        builder.set_status(path, status, reason, evidence=evidence, line=line, cause=trigger, text=text)
        if status is Status.LOADED:
            parts.append(builder.part("Instructions", path, text, trigger=trigger))
        else:
            patterns = tuple(pattern.text for pattern in content.derived(_patterns))
            waiting.append(ScopedFile(path, dialects.INTENT, patterns, root, text))
    return parts, waiting


def _files(builder: ContextBuilder, context: Layout, root: str) -> Iterator[tuple[str, bool]]:
    for name, endings in context.rule_folders:
        folder = paths.child(root, name)
        choices = ",".join(ending[1:] for ending in endings)
        builder.record_lookup(ladder.RULES, folder, f"*.{{{choices}}}" if endings[1:] else f"*.{choices}")
        if builder.audit:
            audit.rule_folder(builder, folder, name, endings)
        for path in builder.walk(folder):
            if paths.parent(path) == folder and path.endswith(endings):
                yield path, False
            elif path.endswith(endings):
                reason = f"it lies in a subfolder of {name}, and subfolders are taken not to be searched."
                builder.set_status(path, Status.IGNORED, reason, evidence=Evidence.ASSUMED)
            elif paths.extension(path) in ("md", "mdc", "markdown", "txt"):
                builder.set_status(
                    path, Status.IGNORED, f"only names that end in {series(endings, 'or')} count in {name}."
                )
    for name in context.single_files:
        if builder.record_lookup(ladder.PROJECT, path := paths.child(root, name)):
            yield path, True


def _audit(builder: ContextBuilder, path: str, header: Header) -> None:
    if found := patterns_of(header):
        audit.scoped(
            builder, path, header, found[0].key, [pattern.text for pattern in found], always=always_applies(header)
        )
    elif not always_applies(header):
        audit.unscoped(builder, path, header, PATTERN_KEYS)


def _decide(builder: ContextBuilder, root: str, path: str, header: Header, patterns: list[Pattern]) -> Decision:
    if fault := header.fault:
        text = f"Its front matter is not YAML ({fault.cause}), so it has no patterns and loads on every turn."
        builder.notice(text, path, fault.line, guess=True)
        return Decision(
            Status.LOADED, f"its front matter is not YAML ({fault}), so nothing scopes it.", True, fault.line
        )
    if always_applies(header):
        line = header.lines["alwaysApply"]
        quoted = header.values["alwaysApply"] is not True
        return Decision(Status.LOADED, f"alwaysApply is true (line {line}), whatever is attached.", quoted, line)
    _warn_of_assumptions(builder, path, header, patterns)
    if patterns:
        return _decide_by_patterns(builder, root, path, patterns)
    if key := next((key for key in PATTERN_KEYS if key in header.values), None):
        line = header.lines[key]
        builder.notice(f"{key} has no value, so the file is not scoped and loads on every turn.", path, line)
        return Decision(Status.LOADED, f"{key} (line {line}) is empty, so it applies on every turn.", line=line)
    despite = "; alwaysApply: false does not turn it off" if header.scalar("alwaysApply") else ""
    return Decision(Status.LOADED, f"it has no patterns, so it applies on every turn{despite}.")


def always_applies(header: Header) -> bool:
    return (header.scalar("alwaysApply") or "").lower() == "true"


def patterns_of(header: Header) -> list[Pattern]:
    patterns = []
    for key in PATTERN_KEYS:
        items = header.strings(key) or []
        if was_split := "," in (header.string(key) or ""):
            items = items[0].split(",")
        for item in filter(None, map(str.strip, items)):
            patterns.append(Pattern(item, key, header.lines[key], was_split or bool(dialect.foreign_syntax(item))))
    return patterns


def _patterns(content: Content) -> list[Pattern]:
    return patterns_of(content.parsed(front_matter.read)[0])


def _warn_of_assumptions(builder: ContextBuilder, path: str, header: Header, patterns: list[Pattern]) -> None:
    for key in PATTERN_KEYS:
        if key in header.values and "," in (header.string(key) or ""):
            text = f"{key} is one string, which is split at its commas; a list is safer."
            builder.notice(text, path, header.lines[key], guess=True)
    for pattern in patterns:
        if pattern.guessed and (syntax := dialect.foreign_syntax(pattern.text)):
            text = f'"{pattern.text}" holds {syntax}, which Intent takes as plain characters.'
            builder.notice(text, path, pattern.line, guess=True)
            break


def _decide_by_patterns(builder: ContextBuilder, root: str, path: str, patterns: list[Pattern]) -> Decision:
    def name(attachment: str) -> str:
        return paths.relative_if_within(attachment, root)

    def fitting(attachment: str) -> str | None:
        return next((p.text for p in patterns if dialect.matches(p.text, name(attachment))), None)

    first = patterns[0]
    several_keys = any(pattern.key != first.key for pattern in patterns)
    if match := steps.first_match(builder, path, first.line, fitting):
        attachment, text = match
        pattern = next(pattern for pattern in patterns if pattern.text == text)
        exact = paths.is_within(attachment, root) and dialect.matches(text, name(attachment), ignore_case=False)
        reason = f'{pattern.key} "{text}" (line {pattern.line}) matches {builder.show(attachment)}.'
        return Decision(Status.LOADED, reason, several_keys or pattern.guessed or not exact, pattern.line, attachment)
    doubted = any(pattern.guessed for pattern in patterns)
    for attachment in builder.scenario.attachments:
        for pattern in patterns:
            if doubt := _near_miss(pattern.text, name(attachment)):
                doubted = True
                audit.near_miss(builder, path, pattern.text, pattern.line, attachment)
                builder.notice(
                    f'"{pattern.text}" misses {builder.show(attachment)}: {doubt}.', path, pattern.line, guess=True
                )
                builder.explain_no_effect(
                    attachment, f'"{pattern.text}" in {builder.show(path)} just misses it, as {doubt}'
                )
    reason = (
        f"it loads once an attachment matches {first.key} {steps.quoted(p.text for p in patterns)} (line {first.line})."
    )
    return Decision(Status.WAITING, reason, doubted, first.line)


def _near_miss(pattern: str, path: str) -> str | None:
    """Where a likelier-looking reading of the pattern, which the documents do not rule out, would match."""
    try:
        if "**/" in pattern and any(dialect.matches(variant, path) for variant in _without_a_globstar(pattern)):
            return "**/ needs a folder in its place"
        if "/" not in pattern and dialect.matches(pattern, paths.name(path)):
            return "a pattern is held against the whole path, not the file's name"
    except GlobError:
        pass
    return None


@lru_cache(maxsize=4096)
def _without_a_globstar(pattern: str) -> tuple[str, ...]:
    variants = pattern.replace("**/", ""), pattern.replace("**/", "", 1), "".join(pattern.rsplit("**/", 1))
    return tuple(dict.fromkeys(variants))
