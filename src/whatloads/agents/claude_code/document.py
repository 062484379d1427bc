"""Parses a Markdown file as Claude Code does, including its second attempt at front matter that is not YAML."""

import re
from dataclasses import dataclass

from whatloads.formats import markdown
from whatloads.formats.front_matter import NO_HEADER, Header, ParseError, parse_yaml
from whatloads.formats.globs import claude
from whatloads.formats.globs.engine import GlobError
from whatloads.formats.markdown import AtSign, Reference
from whatloads.formats.text import BOM, as_utf8, trim
from whatloads.formats.yaml_dialects import BUN

_OPENING = re.compile(r"---\s*\n")
_STRAY_HEADER = re.compile(r"^---\s*\n(?:[\w-]+:.*\n)*?paths:", re.MULTILINE)
_NEAR_THE_TOP = 2000
"""Front matter that begins after this many characters is taken for an example."""
_PAIR = re.compile(r"^([A-Za-z_-]+):[ \t]+(\S[^\r\n]*)", re.MULTILINE)
_NEEDS_QUOTES = re.compile(r"[{}\[\]*&#!|>%@`]|: ")


@dataclass(frozen=True, slots=True, eq=False)
class DefinitionFile:
    """A skill, command, subagent or output style. It keeps its comments, and it has no imports."""

    header: Header
    body: str
    scope: dict[str, str] | GlobError
    """Maps each gitignore line that `paths` expands to, to the pattern as it was written."""
    was_repaired: bool = False
    """Whether the front matter was not valid YAML as written."""


@dataclass(frozen=True, slots=True, eq=False)
class Document:
    """An instruction file."""

    header: Header
    text: str
    scope: dict[str, str] | GlobError
    imports: tuple[Reference, ...]
    at_signs: tuple[AtSign, ...]
    header_error: ParseError | None
    """Why its front matter gives no keys, if the author meant it to."""
    was_repaired: bool
    limit: str | None
    """The limit of whatloads that kept a part of its Markdown from being parsed."""


def parse_definition(data: bytes) -> DefinitionFile:
    return _split(as_utf8(data).removeprefix(BOM))


def parse_document(data: bytes) -> Document:
    whole = as_utf8(data).removeprefix(BOM)
    split = _split(whole)
    header, body = split.header, split.body
    text, imports, limit, at_signs = markdown.claude_text(body, 1 + whole.count("\n", 0, len(whole) - len(body)))
    error = header.error or _misplaced_header(whole, header)
    return Document(
        header, text if trim(text) else "", split.scope, imports, at_signs, error, split.was_repaired, limit
    )


def _misplaced_header(text: str, header: Header) -> ParseError | None:
    stray = None if header.present else _STRAY_HEADER.search(text)
    if not stray or stray.start() > _NEAR_THE_TOP:
        return None
    return ParseError(1, "there is text above its first ---" if stray.start() else "no second --- closes it")


def _split(text: str) -> DefinitionFile:
    opening = _OPENING.match(text)
    # The block ends at the next three dashes, even in the middle of a line.
    if not opening or (end := text.find("---", opening.end())) < 0:
        return DefinitionFile(NO_HEADER, text, {})
    block, first_line = text[opening.end() : end], 1 + opening[0].count("\n")
    header = parse_yaml(block, first_line, dialect=BUN, strict_indentation=True)
    was_repaired = header.error is not None
    if header.error:
        repaired = parse_yaml(_repair(block), first_line, dialect=BUN, strict_indentation=True)
        header = Header(error=_plainer(header.error, repaired.error)) if repaired.error else repaired
    try:
        scope: dict[str, str] | GlobError = claude.scope(header.values.get("paths"))
    except GlobError as error:
        scope = error
    return DefinitionFile(header, text[end + 3 :].lstrip(), scope, was_repaired)


def _plainer(first: ParseError, after_repair: ParseError) -> ParseError:
    """Choose the error that describes the text as its author wrote it, unless the repair got past that line."""
    return first if first.line == after_repair.line else after_repair


def _repair(block: str) -> str:
    """Turn leading tabs into spaces, and quote the values that hold YAML's special characters."""
    return _PAIR.sub(_quoted, re.sub(r"(?m)^\t+", lambda tabs: "  " * len(tabs[0]), block))


def _quoted(pair: re.Match[str]) -> str:
    key, value = pair.groups()
    if (value[0] in "'\"" and value[-1] == value[0]) or not _NEEDS_QUOTES.search(value):
        return pair[0]
    if value.startswith("[") and value.endswith("]") and not parse_yaml(pair[0]).error:
        return pair[0]
    escaped = value.replace("\\", "\\\\").replace('"', '\\"')
    return f'{key}: "{escaped}"'
