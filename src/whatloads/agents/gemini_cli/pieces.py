"""Text on its way into the prompt. It gets its verdict only once it is known how much of it arrives."""

from dataclasses import dataclass

from whatloads.engine import steps
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.builtin_parts import placeholder, tag
from whatloads.engine.problems.files import report_long_skill
from whatloads.formats.text import trim
from whatloads.model import Code, Part, Status

_RESULT_BYTES = 65_536
_NOTICE_BYTES = 196
"""The closing notice names a scratch file, so its true length varies by a few bytes."""
_LIMIT = f"a tool result is cut at {_RESULT_BYTES:,} bytes"


@dataclass(slots=True)
class Piece:
    """A stretch of one file, between the frames that the agent adds."""

    path: str
    text: str
    source: str
    """The whole file, in which `text` starts on `line`."""
    why: str
    line: int = 1
    opening: str = ""
    closing: str = ""
    depth: int = 0
    note: str = ""
    label: str = ""
    cause: str | None = None
    continues: bool = False
    """An import stands between it and the file's piece before."""
    never_fits: bool = False
    """Its context file is cut here even if nothing else is in the result."""

    @property
    def framed(self) -> str:
        return self.opening + self.text + self.closing


def send(builder: ContextBuilder, layer: str, pieces: list[Piece], trigger: str | None = None) -> list[Part]:
    return [_part(builder, layer, piece, piece.framed, trigger) for piece in pieces if piece.framed]


def send_as_result(
    builder: ContextBuilder,
    layer: str,
    items: list[Part | Piece],
    trigger: str | None = None,
    afterwards: str = "",
    spent: int = 0,
) -> list[Part]:
    """One tool result, of which `spent` bytes come before the items. Its last character is our own separator.

    `afterwards` ends the reason of a file that is lost whole.
    """
    sizes = [_size(item) for item in items]
    is_cut = spent + sum(sizes) - 1 > _RESULT_BYTES
    if builder.probe and is_cut and trigger and any(isinstance(item, Piece) for item in items):
        builder.probe.is_partial = True
    room = _RESULT_BYTES - _NOTICE_BYTES - spent if is_cut else sum(sizes)
    parts = []
    in_block = 0
    for item, size in zip(items, sizes, strict=True):
        if isinstance(item, Piece):
            in_block = size + in_block * bool(item.depth or item.continues)
            item.never_fits = in_block > _RESULT_BYTES - _NOTICE_BYTES
        if size <= room:
            parts += send(builder, layer, [item], trigger) if isinstance(item, Piece) else [item]
        elif isinstance(item, Piece):
            parts += _cut(builder, layer, item, room, trigger, afterwards)
        elif room and item.path:
            parts.append(builder.chat(_head(item.text, room), builder.naming.locate(item.path), cut=_LIMIT))
        room = max(room - size, 0)
    return [*parts, tag("\n"), placeholder("Notice that the result is cut", 72)] if is_cut else parts


def report_if_long(builder: ContextBuilder, skill: Piece) -> None:
    kept = _head(skill.framed, _RESULT_BYTES - _NOTICE_BYTES)[len(skill.opening) :]
    if _size(skill) > _RESULT_BYTES and trim(skill.text[len(kept) :]):
        line = skill.line + kept.count("\n")
        report_long_skill(builder, skill.path, _LIMIT, f"all after line {line:,} is lost", line)


def _report_loss(builder: ContextBuilder, piece: Piece, trigger: str | None, lost: str, line: int) -> None:
    """A file that would fit behind a shorter one is not itself at fault."""
    if trigger is None:
        return
    if piece.never_fits:
        message = f"This file never arrives whole ({lost}), because it comes with a read, and {_LIMIT}."
        builder.report(Code.TRUNCATED, piece.path, "size", message, "Shorten the file, or what it imports.", line=line)
    else:
        message = (
            f"If the first file read below it is {builder.show(trigger)}, {_LIMIT}: {lost}, and never comes again."
        )
        fix = "Import what must not be lost from the root's GEMINI.md."
        builder.report(Code.TRUNCATED, piece.path, "long-read", message, fix, line=line, hint=True)


def _cut(
    builder: ContextBuilder, layer: str, piece: Piece, room: int, trigger: str | None, afterwards: str
) -> list[Part]:
    framed = _head(piece.framed, room)
    kept = framed[len(piece.opening) :]
    if not trim(piece.text[len(kept) :]):
        return [_part(builder, layer, piece, framed, trigger)] if kept else []
    if not kept and not piece.continues:
        reason = f"{_LIMIT}, and its text lies past the cut{afterwards}."
        builder.set_status(piece.path, Status.EXCLUDED, reason, cause=trigger, text=piece.source)
        _report_loss(builder, piece, trigger, "all of it is lost", 1)
        return []
    lines = piece.source.split("\n")[: piece.line + kept.rstrip("\n").count("\n")]
    cut = steps.mark_truncated(builder, piece.path, piece.source, "\n".join(lines), _LIMIT)
    _report_loss(builder, piece, trigger, cut, len(lines))
    return [_part(builder, layer, piece, framed, trigger, cut)] if framed else []


def _part(builder: ContextBuilder, layer: str, piece: Piece, text: str, trigger: str | None, cut: str = "") -> Part:
    builder.set_status(piece.path, Status.LOADED, piece.why, cause=piece.cause)
    return builder.part(
        layer, piece.path, text, label=piece.label, note=piece.note, depth=piece.depth, trigger=trigger, cut=cut
    )


def _size(item: Part | Piece) -> int:
    return len((item.framed if isinstance(item, Piece) else item.text).encode("utf-8", "replace"))


def _head(text: str, size: int) -> str:
    return text[:size].encode("utf-8", "replace")[:size].decode("utf-8", "ignore")
