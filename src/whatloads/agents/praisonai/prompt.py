"""The prompt as it grows. Most files are sent several times under different limits, so they are judged at the end."""

import json
from dataclasses import dataclass
from typing import NamedTuple

from whatloads.agents.praisonai import audit
from whatloads.agents.praisonai.pieces import Origin, Piece
from whatloads.engine import steps
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.builtin_parts import tag
from whatloads.formats.text import line_count
from whatloads.model import Part, Status
from whatloads.wording import series


class Place(NamedTuple):
    layer: str
    where: str
    """How a sentence names it."""


CONTEXT = Place("Project context", "the project context")
INSTRUCTIONS = Place("Project instructions", "the project instructions")
CHAT_RULES = Place("Rules at the start", "the start of the system message")
SYSTEM_RULES = Place("System message rules", "the system message's rules")
GLOB_RULES = Place("Path-scoped rules", "the path-scoped rules")
USER_RULES = Place("User message rules", "the user message")
REPEATED_RULES = Place("Repeated message rules", "its repeat")
ATTACHED = Place("Attached on a read", "the answer to a read")


@dataclass(slots=True)
class _Copy:
    origin: Origin
    place: Place
    trigger: str | None
    is_sent: bool = False
    lost_to: str = ""
    kept: int = 0
    """How far into the file it reaches, if it is cut."""
    cut: str = ""


@dataclass(slots=True)
class _Stretch:
    copy: _Copy
    text: str
    is_cut: bool = False


def escaped(text: str) -> str:
    """As it stands inside a JSON string."""
    return json.dumps(text)[1:-1]


class Prompt:
    def __init__(self, builder: ContextBuilder) -> None:
        self._builder = builder
        self._items: list[Part | _Stretch] = []
        self._copies: dict[str, list[_Copy]] = {}

    def add(self, *parts: Part) -> None:
        self._items += parts

    def send(
        self,
        place: Place,
        pieces: list[Piece],
        *,
        before: str = "",
        after: str = "",
        trigger: str | None = None,
        as_json: bool = False,
    ) -> None:
        """Pieces without any text get no frame."""
        has_text = any(piece.text for piece in pieces)
        if has_text and before:
            self.add(tag(before))
        copies: dict[Origin, _Copy] = {}
        last: _Stretch | None = None
        for own, origin, offset, lost_to in pieces:
            text = escaped(own) if as_json else own
            if origin is None or not (lost_to or own.strip()):
                if last:
                    last.text += text
                elif text:
                    self.add(tag(text))
                continue
            if not (copy := copies.get(origin)):
                copy = copies[origin] = _Copy(origin, place, trigger)
                self._copies.setdefault(origin.path, []).append(copy)
            if text:
                copy.is_sent = True
                if last and last.copy is copy:
                    last.text += text
                else:
                    self._items.append(last := _Stretch(copy, text))
            if lost_to and not copy.lost_to:
                copy.lost_to, copy.kept = lost_to, offset + len(own)
                if last and copy.is_sent:
                    last.is_cut = True
        if last:
            last.text += after
        elif has_text and after:
            self.add(tag(after))

    def finish(self) -> None:
        for path, copies in self._copies.items():
            self._judge(path, copies)
        self._builder.parts += [item if isinstance(item, Part) else self._part(item) for item in self._items]

    def _judge(self, path: str, copies: list[_Copy]) -> None:
        builder = self._builder
        sent = [copy for copy in copies if copy.is_sent]
        if not sent:
            reason = f"{copies[-1].lost_to}, before its text begins."
            builder.set_status(path, Status.EXCLUDED, reason, text=copies[-1].origin.text)
            audit.left_out(builder, path, copies[-1].lost_to)
            return
        whole = next((copy for copy in sent if not copy.lost_to), None)
        # The first verdict stands, and the longest copy tells what the model never sees.
        for copy in sorted((copy for copy in sent if copy.lost_to), key=lambda copy: -copy.kept):
            limit = f"the copy in {whole.place.where} is whole, but {copy.lost_to}" if whole else copy.lost_to
            copy.cut = steps.mark_truncated(builder, path, copy.origin.text, copy.origin.text[: copy.kept], limit)
            line = line_count(copy.origin.text[: copy.kept])
            audit.cut(builder, path, copy.lost_to, copy.cut, line, has_whole_copy=whole is not None)
        origin = sent[0].origin
        reason = origin.why
        if len(sent) > 1:
            times = "twice" if len(sent) == 2 else f"{len(sent):,} times"
            reason += f"; it is sent {times}, in {series(dict.fromkeys(copy.place.where for copy in sent))}"
        if dropped := next((copy for copy in copies if not copy.is_sent), None):
            reason += f"; one copy is left out, as {dropped.lost_to}"
        builder.set_status(
            path, Status.LOADED, f"{reason}.", evidence=origin.evidence, line=origin.line, cause=origin.cause
        )

    def _part(self, stretch: _Stretch) -> Part:
        copy, origin = stretch.copy, stretch.copy.origin
        return self._builder.part(
            copy.place.layer,
            origin.path,
            stretch.text,
            note=origin.note,
            depth=origin.depth,
            trigger=copy.trigger,
            cut=copy.cut * stretch.is_cut,
        )
