"""How an instruction file stands in the prompt, and where it is cut."""

from typing import NamedTuple

from whatloads import paths
from whatloads.agents.claude_code.document import Document
from whatloads.agents.claude_code.launch import Launch
from whatloads.agents.claude_code.reader import Entry
from whatloads.engine import steps
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.builtin_parts import placeholder, tag
from whatloads.formats.text import js_head, js_length, line_count, trim, whole_lines
from whatloads.model import Code, Part, Status

ALWAYS = "Always loaded"
_LABELS = {
    "managed": "organization-managed policy instructions",
    "user": "user's private global instructions for all projects",
    "project": "project instructions, checked into the codebase",
    "added": "project instructions, checked into the codebase",
    "local": "user's private project instructions, not checked in",
    "memory": "user's auto-memory, persists across conversations",
}
_LONGEST_HOOK_TEXT = 100_000
_HOOK_PREVIEW = 2000


class Visit(NamedTuple):
    """A read or a mention of one file."""

    path: str
    layer: str
    hook: str
    succeeds: bool = True


def as_start_file(name: str, source: str, text: str) -> str:
    return f"Contents of {paths.native(name)} ({_LABELS[source]}):\n\n{trim(text)}\n\n"


def as_brought(name: str, document: Document) -> str:
    return f"{_opening(name)}{document.text}\n</system-reminder>\n"


_NOT_PATHS = ("globs", "applyTo", "appliesTo", "path", "glob", "pattern", "patterns")


def why_unscoped(document: Document) -> str:
    header = document.header
    if fault := document.fault:
        return f"its front matter is lost ({fault}), so nothing scopes it and it always loads."
    if "paths" in header.values:
        return f"paths (line {header.lines['paths']}) names no pattern but **, so it always loads."
    if key := next((key for key, value in header.values.items() if value and key in _NOT_PATHS), None):
        return f"it always loads: only paths scopes a rule here, and {key} (line {header.lines[key]}) does nothing."
    return "it is a rule without paths, so it always loads."


def at_start(builder: ContextBuilder, entry: Entry, why: str) -> Part:
    _judge_loaded(builder, entry, why)
    return _part(builder, ALWAYS, entry, as_start_file(entry.name, entry.source, entry.document.text))


def on_read(builder: ContextBuilder, launch: Launch, entry: Entry, why: str, visit: Visit) -> list[Part]:
    _judge_loaded(builder, entry, why, visit)
    text, limit = entry.document.text, launch.model.longest_on_read
    kept = whole_lines(text, limit)
    if kept == text:
        return [_part(builder, visit.layer, entry, as_brought(entry.name, entry.document), visit)]
    cut = mark_truncated(builder, entry.path, text, kept, f"a file that a read brings is cut at {limit:,} characters")
    part = _part(builder, visit.layer, entry, f"{_opening(entry.name)}{kept}\n\n", visit, cut)
    return [part, placeholder("Notice of the cut", 35), tag("</system-reminder>\n")]


def nested_agents_md(builder: ContextBuilder, entry: Entry, why: str, visit: Visit) -> list[Part]:
    """It comes as a hook's output, of which only a preview is sent if it is too long."""
    _judge_loaded(builder, entry, why, visit)
    hook, head = tag(f"{visit.hook} hook additional context:\n"), f"Contents of {paths.native(entry.name)}:\n\n"
    text = head + trim(entry.document.text)
    if js_length(text) <= _LONGEST_HOOK_TEXT:
        return [hook, _part(builder, visit.layer, entry, f"{text}\n\n", visit)]
    kept = whole_lines(text, _HOOK_PREVIEW)
    if js_length(kept) <= _HOOK_PREVIEW // 2:
        kept = js_head(text, _HOOK_PREVIEW)
    limit = f"a nested AGENTS.md over {_LONGEST_HOOK_TEXT:,} characters shrinks to its first {_HOOK_PREVIEW:,}"
    part = _part(
        builder,
        visit.layer,
        entry,
        f"{kept}\n",
        visit,
        mark_truncated(builder, entry.path, entry.document.text, kept[len(head) :], limit),
    )
    return [
        hook,
        tag("<persisted-output>\n"),
        placeholder("Notice of the cut", 110),
        part,
        tag("</persisted-output>\n"),
    ]


def mark_truncated(builder: ContextBuilder, path: str, whole: str, kept: str, limit: str) -> str:
    cut = steps.mark_truncated(builder, path, whole, kept, limit)
    message = f"The model misses the end of this file, because {limit}: {cut}."
    fix = "Shorten it, or move the rest to a file that it names."
    builder.report(Code.TRUNCATED, path, "size", message, fix, line=line_count(kept))
    return cut


def _opening(name: str) -> str:
    return f"<system-reminder>\nContents of {paths.native(name)}:\n\n"


def _judge_loaded(builder: ContextBuilder, entry: Entry, why: str, visit: Visit | None = None) -> None:
    if entry.importer and not entry.scope:
        why = f"{builder.show(entry.importer)} imports it on line {entry.import_line}."
    line = entry.document.header.lines.get("paths") if entry.is_rule else None
    builder.set_status(
        entry.path, Status.LOADED, why, line=line, cause=entry.importer or (visit.path if visit else None)
    )


def _part(
    builder: ContextBuilder, layer: str, entry: Entry, text: str, visit: Visit | None = None, cut: str = ""
) -> Part:
    note = f"imported, line {entry.import_line}" if entry.importer else ""
    return builder.part(
        layer, entry.path, text, note=note, depth=entry.depth, trigger=visit.path if visit else None, cut=cut
    )
