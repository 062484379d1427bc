"""Text in pieces that remember their file, so that a cut can say which file lost what."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple


@dataclass(frozen=True, slots=True, eq=False)
class Origin:
    """One use of a file. A file that is read twice has two."""

    path: str
    text: str
    why_loaded: str
    """A clause such as "it is a global rule"."""
    note: str = ""
    depth: int = 0
    line: int | None = None
    cause: str | None = None
    """The importer or the attachment that loaded it."""


class SizeLimit(NamedTuple):
    description: str
    """A clause such as "the project context ends at 8,000 characters"."""
    fix: str = "Shorten this file, or those that are sent with it."


class Piece(NamedTuple):
    text: str
    origin: Origin | None = None
    """A separator or a marker has none."""
    offset: int = 0
    """Where it begins in its file."""
    cut_by: SizeLimit | None = None
    """The limit that removed its end, or all of it."""


def text_of(pieces: Iterable[Piece]) -> str:
    return "".join([piece.text for piece in pieces])


def join_files(origins: Iterable[Origin]) -> list[Piece]:
    """Return whole files, with a blank line between them."""
    pieces: list[Piece] = []
    for origin in origins:
        if pieces:
            pieces.append(Piece("\n\n"))
        pieces.append(Piece(origin.text, origin))
    return pieces


def truncate(pieces: Iterable[Piece], length: int, limit: SizeLimit) -> list[Piece]:
    """Keep the first `length` characters. A piece that is lost stays in the list without text, and names the limit."""
    kept = []
    room = length
    for piece in pieces:
        if len(piece.text) <= room:
            kept.append(piece)
        else:
            loses_only_space = piece.text[room:].isspace()
            kept.append(
                Piece(piece.text[:room], piece.origin, piece.offset, piece.cut_by if loses_only_space else limit)
            )
        room = max(room - len(piece.text), 0)
    return kept


def strip(pieces: list[Piece]) -> list[Piece]:
    """Remove the white space from both ends of the whole text."""
    pieces = list(pieces)
    for index, piece in enumerate(pieces):
        text = piece.text.lstrip()
        pieces[index] = piece._replace(text=text, offset=piece.offset + len(piece.text) - len(text))
        if text:
            break
    for index in reversed(range(len(pieces))):
        text = pieces[index].text.rstrip()
        pieces[index] = pieces[index]._replace(text=text)
        if text:
            break
    return pieces
