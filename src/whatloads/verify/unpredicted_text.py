"""Looks for the copy's files in what is left of the prompt once every predicted part is claimed."""

import re
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

import regex

from whatloads.verify.copied_files import Source
from whatloads.verify.transcript import Span, Transcript

_TELLING = 40
"""So many characters in a row are no coincidence. A shorter text counts only if it is a whole file."""
_FRAME = 300
_HEAD = 80


class Sighting(NamedTuple):
    source: Source
    span: Span
    text: str
    is_entry: bool
    twins: tuple[Source, ...] = ()
    """Files that could be the one as well: they hold the same text, and the prompt names none of them."""


def sightings(
    sources: Sequence[Source], prompt: Transcript, entries: Sequence[str], predicted: Collection[Source]
) -> list[Sighting]:
    # Of twins that the prompt does not name, one that was not predicted is the likelier.
    sources = sorted(sources, key=lambda source: source in predicted)
    found = list(_stretches(sources, prompt))
    found += _described(sources, prompt)
    found += _named(sources, prompt, entries, {sighting.source for sighting in found if sighting.is_entry})
    return sorted(found, key=lambda sighting: sighting.span)


def _stretches(sources: Sequence[Source], prompt: Transcript) -> Iterator[Sighting]:
    lines = prompt.free_lines()
    wanted = {line for _, line in lines}
    starts: dict[str, dict[Source, int]] = {}
    for source in sources:
        for number, line in enumerate(source.lines):
            if line in wanted:
                starts.setdefault(line, {}).setdefault(source, number)
    at = 0
    while at < len(lines):
        runs = {source: _run(source.lines, first, lines, at) for source, first in starts.get(lines[at][1], {}).items()}
        length = max(runs.values(), default=0)
        text = "\n".join(line for _, line in lines[at : at + length])
        holders = [source for source in runs if runs[source] == length]
        holders = [source for source in holders if text in (source.body, source.text)] or holders * (
            len(text) >= _TELLING
        )
        if holders and re.search(r"\w", text):
            yield _sighting(holders, prompt, Span(lines[at][0].start, lines[at + length - 1][0].end), text, False)
            at += length
        else:
            at += 1


def _run(own: Sequence[str], first: int, lines: Sequence[tuple[Span, str]], at: int) -> int:
    length = 0
    while first + length < len(own) and at + length < len(lines) and own[first + length] == lines[at + length][1]:
        length += 1
    return length


def _described(sources: Sequence[Source], prompt: Transcript) -> Iterator[Sighting]:
    """Text that shares its line with the agent's: a description, or a first line."""
    by_head: dict[tuple[str, bool], list[Source]] = {}
    for source in sources:
        first_line = source.body.partition("\n")[0].lstrip("# ")
        for text, is_entry in ((source.description.partition("\n")[0], True), (first_line, bool(source.names))):
            if len(text) >= _TELLING // 2 and (text is not first_line or not (source.description and is_entry)):
                head = text[:_HEAD] + text[_HEAD:].partition(" ")[0]
                by_head.setdefault((head, is_entry), []).append(source)
    left = "\n".join(line for _, line in prompt.free_lines())
    for (head, is_entry), holders in by_head.items():
        for span in prompt.places(head) if head in left else ():
            yield _sighting(holders, prompt, span, head, is_entry)


def _named(
    sources: Sequence[Source], prompt: Transcript, entries: Sequence[str], described: Collection[Source]
) -> Iterator[Sighting]:
    """An index can give a name or a path alone."""
    for pattern in entries:
        for match in regex.finditer(pattern, prompt.text, regex.MULTILINE):
            if not prompt.is_free(span := Span(*match.span(1))):
                continue
            key = match[1]
            names = {key, key.partition(":")[2]}
            holders = [s for s in sources if names & s.names or ("/" in key and _ends_in(s, key))]
            if holders and not any(source in described for source in holders):
                yield _sighting(holders, prompt, span, match[0], True)


def _ends_in(source: Source, path: str) -> bool:
    return any(f"/{spelling}".endswith(f"/{path}") for spelling in (source.path, *source.spellings))


def _sighting(holders: Sequence[Source], prompt: Transcript, span: Span, text: str, is_entry: bool) -> Sighting:
    before, after = prompt.text[max(span.start - _FRAME, 0) : span.start], prompt.text[span.start : span.end + _FRAME]
    # The path stands above a file's text, and below the description in an entry.
    near = "\n".join(after.split("\n")[:3]) if is_entry else "\n".join(before.split("\n")[-4:])
    first, *twins = [source for source in holders if source.is_named_in(near)] or holders
    return Sighting(first, prompt.claim(span), text, is_entry, tuple(twins))
