"""Divides the text that an agent sends of a file by the file's headings."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from whatloads.analysis.own_text import as_text, normalized
from whatloads.cost.result import Section
from whatloads.disk.disk import Disk
from whatloads.formats import front_matter, markdown
from whatloads.formats.tokens import count_tokens
from whatloads.model import Context, Part


class _Heading(NamedTuple):
    title: str
    line: int
    written: str
    """Its first line, normalized."""


def sections_of(disk: Disk, context: Context, path: str, parts: Sequence[Part]) -> tuple[Section, ...]:
    """Divide the parts of the file at a shown path. What the agent strips or cuts off counts for nothing."""
    try:
        headings = disk.content(context.naming.locate(path)).parsed(_headings)
    except OSError:
        return ()
    sent_lines = "".join(part.text for part in parts).splitlines(keepends=True)
    starts = _find_in_order(headings, sent_lines)
    if not starts:
        return ()
    sections = [
        Section(starts[start].title, starts[start].line, count_tokens("".join(sent_lines[start:end])))
        for start, end in pairwise([*starts, len(sent_lines)])
    ]
    tokens_above = sum(part.tokens for part in parts) - sum(section.tokens for section in sections)
    if tokens_above > 0:
        sections.insert(0, Section(None, 1, tokens_above))
    return tuple(sections)


def _headings(data: bytes) -> tuple[_Heading, ...]:
    text = as_text(data).replace("\r\n", "\n").replace("\r", "\n")
    _, body = front_matter.split(text)
    first_line = text.count("\n") - body.count("\n") + 1
    lines = body.split("\n")[: markdown.MOST_PARSED_LINES]
    headings = []
    for opening, content in pairwise(markdown.block_parser().parse("\n".join(lines))):
        if opening.type == "heading_open" and opening.level == 0 and opening.map:
            offset = opening.map[0]
            headings.append(_Heading(" ".join(content.content.split()), first_line + offset, normalized(lines[offset])))
    return tuple(headings)


def _find_in_order(headings: Sequence[_Heading], sent_lines: Sequence[str]) -> dict[int, _Heading]:
    """Return the headings that are sent, each by the position of its line among the sent lines."""
    positions: dict[str, list[int]] = {heading.written: [] for heading in headings}
    for position in reversed(range(len(sent_lines))):
        line = normalized(sent_lines[position].removeprefix("\ufeff"))
        if line in positions:
            positions[line].append(position)
    starts = {}
    previous = -1
    for heading in headings:
        candidates = positions[heading.written]
        while candidates and candidates[-1] <= previous:
            candidates.pop()
        if candidates:
            previous = candidates.pop()
            starts[previous] = heading
    return starts
