"""How the text that an agent sends, now or on a trigger, differs between two contexts."""

import difflib
import html
import re
from collections.abc import Iterator
from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple

from whatloads.analysis.find.phrase import shared_start
from whatloads.analysis.reach import held_back, own_text, real_path
from whatloads.disk.disk import Disk
from whatloads.formats import front_matter
from whatloads.formats.tokens import count_tokens
from whatloads.model import Context, Owner

GAP = "@@"
_FRAME = re.compile(r"\s*+(?:</?[\w-]++[^<>]*+>\s*+)*+")
_AROUND = 2
_MOST_PAIRS = 4_000_000
"""Matching lines is quadratic at worst; past this, a changed stretch counts as replaced whole."""


class Sent(StrEnum):
    PROMPT = "prompt"
    INDEX = "index"
    LATER = "later"


class TextChange(NamedTuple):
    path: str
    """Or the label of a part that is no file's."""
    file: str
    """The same, with links resolved."""
    sent: Sent
    lines: tuple[str, ...]
    """Each starts with `+`, `-` or a space, or is the `GAP` between two stretches."""

    @property
    def edits(self) -> frozenset[str]:
        return frozenset(line for line in self.lines if line[0] in "+-")


class Texts:
    """One side's text, by file and by how it is sent."""

    def __init__(self, context: Context, disk: Disk) -> None:
        self.context, self._disk = context, disk
        self.now: dict[tuple[str, Sent], str] = {}
        for part in context.owned_by(Owner.YOURS):
            key = (part.path or part.label or part.layer, Sent.INDEX if part.is_entry else Sent.PROMPT)
            self.now[key] = self.now.get(key, "") + part.text
        self.later = {
            path: own_text(disk, context, path) if text is None else text
            for path, text in held_back(context).items()
            if not context.verdicts[path].link
        }

    def own(self, path: str) -> str:
        return own_text(self._disk, self.context, path)

    def tokens_later(self, path: str) -> int:
        """What a trigger would add."""
        verdict = self.context.verdicts.get(path)
        return count_tokens(self.later.get(verdict.link if verdict and verdict.link else path, ""))

    def unframed(self, path: str, text: str) -> str:
        """Less the agent's lines before and after the file's own, so that all agents tell a new file alike."""
        own = self.own(path)
        body = front_matter.split(own)[1].strip()
        firsts = {start.partition("\n")[0].strip() for start in (own.strip(), body)} - {""}
        last = body.rpartition("\n")[2].strip()
        lines = text.split("\n")
        readings = [{line, html.unescape(line)} for line in map(str.strip, lines)]
        starts = [at for at, line in enumerate(readings) if line & firsts]
        ends = [at for at, line in enumerate(readings) if last in line]
        # Where the file's first or last line is cut or rewritten, there is no telling what is frame.
        return "\n".join(lines[starts[0] : ends[-1] + 1]) if body and starts and ends else text

    def file(self, path: str) -> str:
        return real_path(self._disk, self.context, path) if path in self.context.verdicts else path


def text_changes(before: Texts, after: Texts) -> Iterator[TextChange]:
    pairs = {key: (before.now.get(key, ""), after.now.get(key, "")) for key in (*after.now, *before.now)}
    for path in sorted(before.later.keys() | after.later.keys()):
        if (path, Sent.PROMPT) in after.now:
            continue
        old, new = before.later.get(path, ""), after.later.get(path, "")
        if was_sent := before.now.get((path, Sent.PROMPT)):  # it has begun to wait, which alone changes no text
            old, new = before.unframed(path, was_sent), after.unframed(path, new)
        pairs[path, Sent.LATER] = old, new
    for (path, sent), (old, new) in pairs.items():
        if old.strip() == new.strip():
            continue
        if sent is not Sent.INDEX and not (old and new):
            old, new = old and before.unframed(path, old), new and after.unframed(path, new)
        if lines := _difference(old, new):
            change = TextChange(path, (after if new else before).file(path), sent, lines)
            if not (sent is Sent.PROMPT and old and new and _is_only_the_frame(change, before, after)):
                yield change


def _is_only_the_frame(change: TextChange, before: Texts, after: Texts) -> bool:
    """An agent's closing tag, say, goes with whichever file comes last."""
    own = before.own(change.path)
    if not own or own != after.own(change.path):
        return False
    old, new = (side.unframed(change.path, side.now[change.path, change.sent]) for side in (before, after))
    edits = {line[1:].strip() for line in change.edits} - {""}
    return old == new or all(_FRAME.fullmatch(line) and line not in own for line in edits)


def is_reordered(before: Texts, after: Texts) -> bool:
    return [key for key in before.now if key in after.now] != [key for key in after.now if key in before.now]


@lru_cache(maxsize=1024)
def _difference(old_text: str, new_text: str) -> tuple[str, ...]:
    old, new = _lines(old_text), _lines(new_text)
    head = max(shared_start(old, new) - _AROUND, 0)
    old, new = old[head:], new[head:]
    tail = max(shared_start(old[::-1], new[::-1]) - _AROUND, 0)
    old, new = old[: len(old) - tail], new[: len(new) - tail]
    if len(old) * len(new) > _MOST_PAIRS:
        return (*(f"-{line}" for line in old), *(f"+{line}" for line in new))
    lines = list(difflib.unified_diff(old, new, n=_AROUND))[3:]
    return tuple(GAP if line.startswith(GAP) else line for line in lines)


def _lines(text: str) -> list[str]:
    return text.strip("\n").split("\n") if text.strip() else []
