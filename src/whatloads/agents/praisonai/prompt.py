"""Collects the prompt. A file may be sent several times under different limits, so it gets its status at the end."""

import json
from dataclasses import dataclass
from enum import Enum

from whatloads.agents.praisonai.pieces import Origin, Piece, SizeLimit
from whatloads.engine import steps
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.builtin_parts import tag
from whatloads.formats.text import line_count
from whatloads.model import Code, Part, Status
from whatloads.wording import capitalised, series


class Section(Enum):
    """A place in the prompt that holds files. Each has the title of its layer, and its name in a sentence."""

    CONTEXT = "Project context", "the project context"
    INSTRUCTIONS = "Project instructions", "the project instructions"
    CHAT_RULES = "Rules at the start", "the start of the system message"
    SYSTEM_RULES = "System message rules", "the system message's rules"
    GLOB_RULES = "Path-scoped rules", "the path-scoped rules"
    MESSAGE_RULES = "User message rules", "the user message"
    REPEATED_RULES = "Repeated message rules", "its repeat"
    ATTACHED = "Attached on a read", "the answer to a read"

    def __init__(self, layer: str, phrase: str) -> None:
        self.layer = layer
        self.phrase = phrase


@dataclass(slots=True)
class _Copy:
    """One file in one section."""

    origin: Origin
    section: Section
    trigger: str | None
    is_sent: bool = False
    cut_by: SizeLimit | None = None
    kept_length: int = 0
    """How far into the file it reaches, if it is cut."""
    loss: str = ""
    """Which lines are lost, in words. It is filled in at the end."""


@dataclass(slots=True)
class _PendingPart:
    """An unbroken run of one copy's text."""

    copy: _Copy
    text: str
    is_cut: bool = False


def escape_json(text: str) -> str:
    """Return the text as it stands inside a JSON string."""
    return json.dumps(text)[1:-1]


class Prompt:
    def __init__(self, builder: ContextBuilder) -> None:
        self._builder = builder
        self._items: list[Part | _PendingPart] = []
        self._copies_by_path: dict[str, list[_Copy]] = {}

    def add(self, part: Part) -> None:
        self._items.append(part)

    def send(
        self,
        section: Section,
        pieces: list[Piece],
        *,
        before: str = "",
        after: str = "",
        trigger: str | None = None,
        as_json: bool = False,
    ) -> None:
        """Add pieces to a section. `before` and `after` are left out if the pieces have no text."""
        has_text = any(piece.text for piece in pieces)
        if has_text and before:
            self.add(tag(before))
        copies: dict[Origin, _Copy] = {}
        last: _PendingPart | None = None
        for piece in pieces:
            text = escape_json(piece.text) if as_json else piece.text
            if piece.origin is None or not (piece.cut_by or piece.text.strip()):
                self._add_filler(text, last)
                continue
            if not (copy := copies.get(piece.origin)):
                copy = copies[piece.origin] = _Copy(piece.origin, section, trigger)
                self._copies_by_path.setdefault(piece.origin.path, []).append(copy)
            if text:
                copy.is_sent = True
                if last and last.copy is copy:
                    last.text += text
                else:
                    last = _PendingPart(copy, text)
                    self._items.append(last)
            if piece.cut_by and not copy.cut_by:
                copy.cut_by, copy.kept_length = piece.cut_by, piece.offset + len(piece.text)
                if last and copy.is_sent:
                    last.is_cut = True
        if has_text:
            self._add_filler(after, last)

    def _add_filler(self, text: str, last: _PendingPart | None) -> None:
        """Count a separator, a marker or white space with the file before it, if there is one."""
        if last:
            last.text += text
        elif text:
            self.add(tag(text))

    def finish(self) -> None:
        """Give each file its status, and hand the parts to the builder."""
        for path, copies in self._copies_by_path.items():
            if any(copy.is_sent for copy in copies):
                self._mark_cuts(path, [copy for copy in copies if copy.is_sent])
                self._mark_loaded(path, copies)
            else:
                self._mark_left_out(path, copies[-1])
        self._builder.parts += [item if isinstance(item, Part) else self._part(item) for item in self._items]

    def _mark_left_out(self, path: str, copy: _Copy) -> None:
        assert copy.cut_by, "only a limit keeps a copy from being sent"
        limit = copy.cut_by
        reason = f"{limit.description}, before its text begins."
        self._builder.set_status(path, Status.EXCLUDED, reason, text=copy.origin.text)
        effect = f"{capitalised(limit.description)}, before this file begins, so all of it is lost"
        self._builder.report(Code.TRUNCATED, path, "budget", effect, limit.fix, line=1)

    def _mark_cuts(self, path: str, sent: list[_Copy]) -> None:
        whole = next((copy for copy in sent if not copy.cut_by), None)
        # The first status and problem are kept, and the longest copy shows what the model never sees.
        for copy in sorted(sent, key=lambda copy: -copy.kept_length):
            if not (limit := copy.cut_by):
                continue
            why = limit.description
            if whole:
                why = f"the copy in {whole.section.phrase} is whole, but {why}"
            kept = copy.origin.text[: copy.kept_length]
            copy.loss = steps.mark_truncated(self._builder, path, copy.origin.text, kept, why)
            effect = f"{capitalised(limit.description)}, so this file is cut: {copy.loss}"
            if whole:
                effect += ", though another copy is sent whole"
            self._builder.report(
                Code.TRUNCATED, path, "size", effect, limit.fix, line=line_count(kept), hint=bool(whole)
            )

    def _mark_loaded(self, path: str, copies: list[_Copy]) -> None:
        sent = [copy for copy in copies if copy.is_sent]
        origin = sent[0].origin
        reason = origin.why_loaded
        if len(sent) > 1:
            times = "twice" if len(sent) == 2 else f"{len(sent):,} times"
            reason += f"; it is sent {times}, in {series(dict.fromkeys(copy.section.phrase for copy in sent))}"
        if limit := next((copy.cut_by for copy in copies if not copy.is_sent), None):
            reason += f"; one copy is left out, because {limit.description}"
        self._builder.set_status(path, Status.LOADED, f"{reason}.", line=origin.line, cause=origin.cause)

    def _part(self, pending: _PendingPart) -> Part:
        copy, origin = pending.copy, pending.copy.origin
        return self._builder.part(
            copy.section.layer,
            origin.path,
            pending.text,
            note=origin.note,
            depth=origin.depth,
            trigger=copy.trigger,
            cut=copy.loss if pending.is_cut else "",
        )
