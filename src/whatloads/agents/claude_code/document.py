"""A Markdown file as Claude Code reads it."""

import re
from dataclasses import dataclass

from whatloads.formats import markdown
from whatloads.formats.front_matter import NO_HEADER, Header, ParseError, parse_yaml
from whatloads.formats.globs import claude
from whatloads.formats.globs.engine import GlobError
from whatloads.formats.markdown import Reference
from whatloads.formats.text import BOM, as_utf8, trim

_OPENING = re.compile(r"---\s*\n")
_STRAY_HEADER = re.compile(r"^---\s*\n(?:[\w-]+:.*\n)*?paths:", re.MULTILINE)
_NEAR_THE_TOP = 2000
"""In characters. Front matter that begins further down is taken for an example."""
_PAIR = re.compile(r"^([A-Za-z_-]+):[ \t]+(\S[^\r\n]*)", re.MULTILINE)
_NEEDS_QUOTES = re.compile(r"[{}\[\]*&#!|>%@`]|: ")


@dataclass(frozen=True, slots=True, eq=False)
class Definition:
    """A skill, command, subagent or output style: its comments stay, and it has no imports."""

    header: Header
    body: str
    scope: dict[str, str] | GlobError
    """The lines that `paths` comes to, each with the pattern as written."""
    was_repaired: bool = False


@dataclass(frozen=True, slots=True, eq=False)
class Document:
    """An instruction file."""

    header: Header
    text: str
    scope: dict[str, str] | GlobError
    imports: tuple[Reference, ...]
    fault: ParseError | None
    """Why its front matter gives no keys, if it was meant to."""
    was_repaired: bool
    limit: str | None
    """The limit of whatloads that kept a part of its Markdown from being parsed."""


def definition(data: bytes) -> Definition:
    return _split(as_utf8(data).removeprefix(BOM))


def document(data: bytes) -> Document:
    whole = as_utf8(data).removeprefix(BOM)
    found = _split(whole)
    header, body = found.header, found.body
    text, imports, limit = markdown.claude_text(body, 1 + whole.count("\n", 0, len(whole) - len(body)))
    fault = header.fault or _misplaced(whole, header)
    return Document(header, text if trim(text) else "", found.scope, imports, fault, found.was_repaired, limit)


def _misplaced(text: str, header: Header) -> ParseError | None:
    stray = None if header.present else _STRAY_HEADER.search(text)
    if not stray or stray.start() > _NEAR_THE_TOP:
        return None
    return ParseError(1, "something stands above its first ---" if stray.start() else "no second --- closes it")


def _split(text: str) -> Definition:
    opening = _OPENING.match(text)
    # The block ends at the next three dashes, even in the middle of a line.
    if not opening or (end := text.find("---", opening.end())) < 0:
        return Definition(NO_HEADER, text, {})
    block, first_line = text[opening.end() : end], 1 + opening[0].count("\n")
    header = parse_yaml(block, first_line, strict_indentation=True)
    if was_repaired := header.fault is not None:
        repaired = parse_yaml(_repair(block), first_line, strict_indentation=True)
        header = Header(fault=_plainer(header.fault, repaired.fault)) if repaired.fault else repaired
    try:
        scope: dict[str, str] | GlobError = claude.scope(header.values.get("paths"))
    except GlobError as error:
        scope = error
    return Definition(header, text[end + 3 :].lstrip(), scope, was_repaired)


def _plainer(first: ParseError, after_repair: ParseError) -> ParseError:
    return first if first.line == after_repair.line else after_repair


def _repair(block: str) -> str:
    return _PAIR.sub(_quoted, re.sub(r"(?m)^\t+", lambda tabs: "  " * len(tabs[0]), block))


def _quoted(pair: re.Match[str]) -> str:
    key, value = pair.groups()
    if (value[0] in "'\"" and value[-1] == value[0]) or not _NEEDS_QUOTES.search(value):
        return pair[0]
    if value.startswith("[") and value.endswith("]") and not parse_yaml(pair[0]).fault:
        return pair[0]
    escaped = value.replace("\\", "\\\\").replace('"', '\\"')
    return f'{key}: "{escaped}"'
