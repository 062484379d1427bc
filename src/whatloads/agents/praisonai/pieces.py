"""Text that remembers which file each stretch came from, so that a cut can say who lost what."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from whatloads.model import Evidence


@dataclass(slots=True, eq=False)
class Origin:
    """One use of a file. A file that is read twice has two."""

    path: str
    text: str
    why: str
    """A clause that reads on from "Loaded:"."""
    note: str = ""
    depth: int = 0
    line: int | None = None
    cause: str | None = None
    evidence: Evidence | None = None


class Piece(NamedTuple):
    text: str
    origin: Origin | None = None
    """None for a separator or a marker."""
    offset: int = 0
    """Where it begins in its file."""
    lost_to: str = ""
    """The limit that took its end, or all of it."""


def text_of(pieces: Iterable[Piece]) -> str:
    return "".join([piece.text for piece in pieces])


def joined(origins: Iterable[Origin]) -> list[Piece]:
    """Whole files, with a blank line between them."""
    return [piece for origin in origins for piece in (Piece("\n\n"), Piece(origin.text, origin))][1:]


def head(pieces: Iterable[Piece], length: int, limit: str) -> list[Piece]:
    """The first `length` characters. What is lost stays in the list, without text, and names the limit."""
    kept = []
    for piece in pieces:
        text, origin, offset, _ = piece
        if len(text) <= length:
            kept.append(piece)
        else:
            kept.append(Piece(text[:length], origin, offset, piece.lost_to if text[length:].isspace() else limit))
        length = max(length - len(text), 0)
    return kept


def stripped(pieces: list[Piece]) -> list[Piece]:
    pieces = list(pieces)
    for at, piece in enumerate(pieces):
        text = piece.text.lstrip()
        pieces[at] = Piece(text, piece.origin, piece.offset + len(piece.text) - len(text), piece.lost_to)
        if text:
            break
    for at in reversed(range(len(pieces))):
        piece = pieces[at]
        pieces[at] = Piece(piece.text.rstrip(), *piece[1:])
        if pieces[at].text:
            break
    return pieces
