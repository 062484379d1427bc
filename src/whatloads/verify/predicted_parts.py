"""Looks for each predicted part in the captured prompt."""

import re
from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from enum import Enum
from functools import cached_property

from whatloads.model import Part
from whatloads.verify.copied_files import Source
from whatloads.verify.transcript import Span, Transcript, normal

_FRAME = 400
_NEIGHBOUR = 24
_TELLING = 25


class Fit(Enum):
    EXACT = "as predicted"
    REFRAMED = "its own text is as predicted, in other words of the agent's"
    PARTLY = "some of its own text is there"
    MISSING = "none of it is there"


@dataclass(eq=False)
class Expected:
    part: Part
    source: Source | None
    text: str
    fit: Fit = Fit.MISSING
    spans: list[Span] = field(default_factory=list)
    found: list[str] = field(default_factory=list)
    """Its own lines that are there."""
    first_lost: str = ""

    @cached_property
    def own_lines(self) -> list[str]:
        """Those that the file wrote, and not the agent."""
        lines, source = self.text.split("\n"), self.source
        if source is None:
            return lines
        whole = set(source.lines)
        stub = lines[-1] if self.part.cut else ""
        return [line for line in lines if line in whole or ((len(line) > 3 or line == stub) and line in source.text)]


def locate(
    parts: Sequence[Part],
    source_of: Callable[[Part], Source | None],
    everyone: Sequence[Source],
    prompt: Transcript,
    slack: int,
) -> list[Expected]:
    """`slack` is by how many characters a cut may miss its predicted place."""
    expected = [Expected(part, source_of(part), text) for part in parts if (text := normal(part.text))]
    roughly_cut = [item for item in expected if slack and item.part.cut and not item.part.is_entry]
    for item in roughly_cut:
        item.text = next(iter(item.text[:-slack].rsplit(None, 1)), item.text)
    # The longest first: a short text can stand inside a long one, or by chance in the vendor's.
    by_length = sorted(enumerate(expected), key=lambda item: -len(item[1].text))
    for exact in (True, False):
        for index, item in by_length:
            if item.fit is Fit.MISSING:
                after = next((before.spans[-1].end for before in reversed(expected[:index]) if before.spans), 0)
                if exact:
                    _as_predicted(item, prompt, after)
                elif item.part.is_entry:
                    _entry(item, prompt, after, everyone)
                else:
                    _line_by_line(item, prompt, after, everyone)
    _share_out(expected)
    for span in (item.spans[-1] for item in roughly_cut if item.spans):
        prompt.claim_free(Span(span.end, span.end + 3 * slack))
    return expected


def _share_out(expected: Sequence[Expected]) -> None:
    """Parts with one text cannot be told apart, so they take their places in turn."""
    alike: dict[str, list[Expected]] = {}
    for item in expected:
        if item.fit is Fit.EXACT:
            alike.setdefault(item.text, []).append(item)
    for items in alike.values():
        for item, spans in zip(items, sorted(item.spans for item in items), strict=True):
            item.spans = spans


def overrun(item: Expected, prompt: Transcript) -> str:
    """Text of the file that was not predicted, and that the prompt holds right beside what was."""
    if item.part.is_entry or not item.source or not item.spans or not (own := item.own_lines):
        return ""
    whole, text = item.source.text, prompt.text
    tail, head, end, start = own[-1], own[0], item.spans[-1].end, item.spans[0].start
    if text.endswith(tail, 0, end) and (at := whole.rfind("\n".join(own[-3:]))) >= 0:
        at += len("\n".join(own[-3:]))
        more = whole[at : at + _NEIGHBOUR]
        if more.strip() and text.startswith(more, end) and prompt.is_free(Span(end, end + len(more))):
            return more.strip()
    if text.startswith(head, start) and (at := whole.find("\n".join(own[:3]))) > 0:
        more = whole[max(at - _NEIGHBOUR, 0) : at]
        if text.endswith(more, 0, start) and prompt.is_free(Span(start - len(more), start)):
            return more.strip()
    return ""


def _as_predicted(item: Expected, prompt: Transcript, after: int) -> None:
    span = prompt.find(item.text, after, whole_lines=True)
    if not span:
        # An entry that runs on, as `- name` does into `- name: description`, is another entry.
        ends_line = item.part.is_entry and item.part.text.endswith("\n")
        span = prompt.find(item.text, after, ends_line=ends_line)
    if span:
        item.fit, item.spans, item.found = Fit.EXACT, [prompt.claim(span)], item.own_lines


def _entry(item: Expected, prompt: Transcript, after: int, everyone: Sequence[Source]) -> None:
    """An entry fits if it departs from the prediction only in the agent's own words, which a prediction abridges."""
    text, source = item.text, item.source
    ends = [word.end() for word in re.finditer(r"\S+", text)]
    fitting = bisect_left(ends, True, key=lambda end: not prompt.find(text[:end]))
    if source is None or fitting < 2 or not (span := prompt.find(head := text[: ends[fitting - 1]], after)):
        return
    lines = prompt.text[span.start :].split("\n", text.count("\n") + 1)[: text.count("\n") + 1]
    rests = (text[len(head) :], "\n".join(lines)[len(head) :].partition("\n")[0])
    is_all_there = _draws_on(head, source) or ("\n" in head and not re.search(r"\w", rests[0]))
    if not is_all_there or any(_is_the_files(rest, head, source) for rest in rests):
        return
    frame = "\n".join(lines)
    if source.is_named_in(frame) or not any(other.is_named_in(frame) for other in everyone):
        item.fit, item.spans = Fit.REFRAMED, [prompt.claim(span)]
        prompt.claim_free(Span(span.end, span.start + len(frame) if "\n" in rests[0] else span.end + len(rests[1])))


def _is_the_files(rest: str, head: str, source: Source) -> bool:
    """A description that goes on, or stops short, is a difference however few its words."""
    goes_on = bool(rest) and head[-_TELLING // 2 :] + rest[:4] in source.description
    return goes_on or rest.startswith("…") or _draws_on(re.sub(r"\S*/\S*", "", rest), source)


def _draws_on(text: str, source: Source) -> bool:
    """Whether a text holds a phrase of the file's, or all of a short description."""
    description = (source.description or source.body).partition("\n")[0]
    phrases = (text[at : at + _TELLING] for at in range(len(text) - _TELLING + 1))
    return bool(description and description in text) or any(
        p in source.description or p in source.text for p in phrases
    )


def _line_by_line(item: Expected, prompt: Transcript, after: int, everyone: Sequence[Source]) -> None:
    if not (own := item.own_lines):
        return
    if span := prompt.find("\n".join(own), after, whole_lines=len("".join(own)) < _TELLING):
        if not _is_a_twins(item, prompt, span, everyone):
            item.fit, item.spans, item.found = Fit.REFRAMED, [prompt.claim(span)], own
        return
    anchors = (prompt.find(line, after, whole_lines=True) for line in own if len(line) >= _TELLING)
    if not (anchor := next(filter(None, anchors), None)):
        item.first_lost = own[0]
        return
    cursor, reach = max(anchor.start - _FRAME, 0), 2 * len(item.text) + _FRAME
    for line in own:
        span = next((span for span in prompt.places(line, cursor) if prompt.is_whole_lines(span)), None)
        if span and span.start - cursor < (reach if len(line) >= _TELLING else _FRAME):
            item.spans.append(prompt.claim(span))
            item.found.append(line)
            cursor = span.end
        else:
            item.first_lost = item.first_lost or line
    item.fit = Fit.PARTLY if item.spans else Fit.MISSING


def _is_a_twins(item: Expected, prompt: Transcript, span: Span, everyone: Sequence[Source]) -> bool:
    """Whether the frame there names another file, which holds the same text."""
    frame = prompt.text[max(span.start - _FRAME, 0) : span.start] + prompt.text[span.end : span.end + _FRAME]
    text = prompt.text[span.start : span.end]
    near = [source for source in everyone if source.is_named_in(frame) and text in source.text]
    return bool(near) and item.source not in near
