"""Text on its way into the prompt. A file gets its status only once it is known how much of it arrives.

Nested context files and skills arrive in a tool result, which Gemini CLI cuts at a fixed size.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from whatloads.engine import steps
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.builtin_parts import placeholder, tag
from whatloads.engine.problems.files import report_long_skill
from whatloads.engine.recorder import Recorder
from whatloads.formats.text import trim
from whatloads.model import Code, Part, Status

_RESULT_BYTES = 65_536
_CUT_NOTICE_BYTES = 196
"""The notice that ends a cut result names a scratch file, so its true length varies by a few bytes."""
_KEPT_BYTES = _RESULT_BYTES - _CUT_NOTICE_BYTES
_LIMIT = f"a tool result is cut at {_RESULT_BYTES:,} bytes"


@dataclass(slots=True)
class Piece:
    """An unbroken stretch of one file, with the frame that Gemini CLI puts around it."""

    path: str
    text: str
    whole_text: str
    reason: str
    """Why the file loads, if it does."""
    line: int = 1
    """The line of `whole_text` on which `text` starts."""
    opening: str = ""
    closing: str = ""
    depth: int = 0
    """How many imports lead to the file."""
    note: str = ""
    label: str = ""
    cause: str | None = None
    """The file that imports or triggers this one."""
    follows_an_import: bool = False

    @property
    def framed(self) -> str:
        return self.opening + self.text + self.closing

    def continuation(self, line: int) -> "Piece":
        """Return an empty piece for the same file's text after an import on `line`."""
        return Piece(
            self.path,
            text="",
            whole_text=self.whole_text,
            reason=self.reason,
            line=line,
            depth=self.depth,
            note="continued",
            cause=self.cause,
            follows_an_import=True,
        )


def collapse_blank_lines(text: str) -> str:
    """Shrink each run of blank lines to one, as happens to everything in the system instruction."""
    return re.sub("\n{3,}", "\n\n", text)


def send(recorder: Recorder, layer: str, pieces: list[Piece], trigger: str | None = None) -> list[Part]:
    """Mark the pieces' files as loaded, and return their parts."""
    return [_part(recorder, layer, piece, piece.framed, trigger) for piece in pieces if piece.framed]


def send_as_result(
    builder: ContextBuilder,
    layer: str,
    items: Sequence[Part | Piece],
    *,
    trigger: str | None = None,
    bytes_before: int = 0,
) -> list[Part]:
    """Return as much of the items as fits in one tool result. `trigger` is the file whose read gives the result."""
    is_cut = _is_cut(items, bytes_before)
    if builder.probe and is_cut and trigger and any(isinstance(item, Piece) for item in items):
        builder.probe.is_partial = True
    room = _KEPT_BYTES - bytes_before if is_cut else sum(map(_size, items))
    parts = []
    context_file_bytes = 0  # This counts the current context file and its imports, up to the end of the item.
    for item in items:
        size = _size(item)
        if isinstance(item, Piece):
            starts_a_context_file = item.depth == 0 and not item.follows_an_import
            context_file_bytes = size if starts_a_context_file else context_file_bytes + size
            if size <= room:
                parts += send(builder, layer, [item], trigger)
            else:
                parts += _cut(builder, layer, item, room, trigger, never_fits=context_file_bytes > _KEPT_BYTES)
        elif size <= room:
            parts.append(item)
        elif room and item.path:
            parts.append(builder.chat(_head(item.text, room), builder.naming.locate(item.path), cut=_LIMIT))
        room = max(room - size, 0)
    if is_cut:
        parts += [tag("\n"), placeholder("Notice that the result is cut", 72)]
    return parts


def report_if_skill_is_cut(recorder: Recorder, body: Piece, parts_after: Sequence[Part]) -> None:
    """Report a skill whose body would not arrive whole, whether or not this scenario activates it."""
    if not _is_cut([body, *parts_after]):
        return
    kept = _head(body.framed, _KEPT_BYTES)[len(body.opening) :]
    if trim(body.text[len(kept) :]):
        line = body.line + kept.count("\n")
        report_long_skill(recorder, body.path, _LIMIT, f"all after line {line:,} is lost", line)


def _is_cut(items: Sequence[Part | Piece], bytes_before: int = 0) -> bool:
    # The last character is the line break that whatloads puts after a result.
    return bytes_before + sum(map(_size, items)) - 1 > _RESULT_BYTES


def _cut(
    recorder: Recorder, layer: str, piece: Piece, room: int, trigger: str | None, *, never_fits: bool
) -> list[Part]:
    """Send the first `room` bytes of a piece, and record what its file loses."""
    framed = _head(piece.framed, room)
    kept = framed[len(piece.opening) :]
    loses_only_its_frame = not trim(piece.text[len(kept) :])
    if loses_only_its_frame:
        return [_part(recorder, layer, piece, framed, trigger)] if kept else []

    if not kept and not piece.follows_an_import:
        reason = f"{_LIMIT}, and its text comes after the cut"
        if trigger:
            reason += f"; reading {recorder.show(trigger)} marks it as loaded, so no later read sends it"
            _report_loss(recorder, piece.path, trigger, "all of it is lost", line=1, never_fits=never_fits)
        recorder.set_status(piece.path, Status.EXCLUDED, f"{reason}.", cause=trigger, text=piece.whole_text)
        return []

    last_line = piece.line + kept.rstrip("\n").count("\n")
    kept_lines = piece.whole_text.split("\n")[:last_line]
    lost = steps.mark_truncated(recorder, piece.path, piece.whole_text, "\n".join(kept_lines), _LIMIT)
    if trigger:
        _report_loss(recorder, piece.path, trigger, lost, line=len(kept_lines), never_fits=never_fits)
    return [_part(recorder, layer, piece, framed, trigger, lost)] if framed else []


def _report_loss(recorder: Recorder, path: str, trigger: str, lost: str, *, line: int, never_fits: bool) -> None:
    """A context file that would fit after the read of a shorter file gets only a hint."""
    if never_fits:
        effect, cause = (
            f"This file is never sent in full ({lost})",
            f"it is sent with the result of a file read, and {_LIMIT}",
        )
        fix = "Shorten the file, or what it imports."
        recorder.report(Code.TRUNCATED, path, "size", effect, fix, cause=cause, line=line)
    else:
        effect = (
            f"If the first file read below it is {recorder.show(trigger)}, {_LIMIT}: {lost}, and no later read "
            "sends the missing text"
        )
        fix = "Import what must not be lost from the root's GEMINI.md."
        recorder.report(Code.TRUNCATED, path, "long-read", effect, fix, line=line, hint=True, related=trigger)


def _part(recorder: Recorder, layer: str, piece: Piece, text: str, trigger: str | None, cut: str = "") -> Part:
    recorder.set_status(piece.path, Status.LOADED, piece.reason, cause=piece.cause)
    return recorder.part(
        layer, piece.path, text, label=piece.label, note=piece.note, depth=piece.depth, trigger=trigger, cut=cut
    )


def _size(item: Part | Piece) -> int:
    text = item.framed if isinstance(item, Piece) else item.text
    return len(text.encode("utf-8", "replace"))


def _head(text: str, size: int) -> str:
    """Return the whole characters within the first `size` bytes of a text."""
    return text[:size].encode("utf-8", "replace")[:size].decode("utf-8", "ignore")
