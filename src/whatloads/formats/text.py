"""Decodes bytes as agents do, measures strings as JavaScript does, and makes text safe for a terminal."""

import codecs
import re
import unicodedata
from functools import lru_cache

BOM = "\ufeff"
_BLANKS = " \t\n\r\v\f\xa0\u1680\u2028\u2029\u202f\u205f\u3000" + BOM + "".join(map(chr, range(0x2000, 0x200B)))
_UNSAFE = "[\x00-\x08\x0b-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff]"
_UNSAFE_IN_A_LINE = f"{_UNSAFE[:-1]}\u200b\u2060-\u2064{BOM}]"
_PUNCTUATION_ORDER = " _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$"


def is_utf16(data: bytes) -> bool:
    return data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))


def as_utf8(data: bytes) -> str:
    """Decode as Node does: the BOM stays, and UTF-16 turns to noise."""
    return data.decode("utf-8", "replace")


def decode(data: bytes) -> str:
    """Decode as a person expects: the BOM names the encoding, and is removed."""
    return data.decode("utf-16" if is_utf16(data) else "utf-8-sig", "replace")


def is_binary(data: bytes) -> bool:
    return b"\0" in data[:8192] and not is_utf16(data)


def trim(text: str) -> str:
    """Strip white space as JavaScript's `trim` does, to which a BOM is white space."""
    return text.strip(_BLANKS)


def display_width(text: str) -> int:
    """Count the columns that a line takes in a terminal. A Chinese character takes two."""
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)


def js_length(text: str) -> int:
    """Count UTF-16 units, as agents' limits do. An emoji is two of them."""
    return len(text) if text.isascii() else len(text.encode("utf-16-le", "surrogatepass")) // 2


def js_head(text: str, length: int) -> str:
    """Return the first `length` UTF-16 units of a text."""
    if text.isascii():
        return text[:length]
    return text.encode("utf-16-le", "surrogatepass")[: 2 * max(length, 0)].decode("utf-16-le", "ignore")


def whole_lines(text: str, length: int) -> str:
    """Return the lines that fit in `length`, or as much of the first as fits."""
    if js_length(text) <= length:
        return text
    head = js_head(text, length + 1)
    return head[: head.rindex("\n")] if "\n" in head[1:] else js_head(text, length)


def without_spans(text: str, opening: str, closing: str) -> str:
    """Remove each span from `opening` to `closing`. A regular expression would be quadratic on unclosed spans."""
    kept, at = [], 0
    while (start := text.find(opening, at)) >= 0 and (end := text.find(closing, start + len(opening))) >= 0:
        kept.append(text[at:start])
        at = end + len(closing)
    return "".join(kept) + text[at:]


def line_at(text: str, offset: int) -> int:
    return text.count("\n", 0, offset) + 1


def line_count(text: str) -> int:
    line_breaks = text.count("\n")
    return line_breaks if text.endswith("\n") else line_breaks + 1


@lru_cache(maxsize=8192)
def dictionary_order(text: str) -> tuple[tuple[int, ...], str]:
    """Return a sort key like JavaScript's `localeCompare`: signs, then digits, then letters whatever their case."""
    letters = (char for char in unicodedata.normalize("NFD", text.casefold()) if not unicodedata.combining(char))
    weights = (_PUNCTUATION_ORDER.index(c) - 100 if c in _PUNCTUATION_ORDER else ord(c) for c in letters)
    return tuple(weights), text.swapcase()


def visible(text: str) -> str:
    """Replace control characters, bidi marks and stray surrogates with stand-ins. Line breaks and tabs stay."""
    return re.sub(_UNSAFE, _stand_in, text.replace("\r\n", "\n"))


def visible_line(text: str) -> str:
    """Like `visible`, for a name or a sentence. It also replaces line breaks, tabs and spaces of no width."""
    if text.isprintable():
        return text
    return re.sub(_UNSAFE_IN_A_LINE, _stand_in, text).replace("\n", "␊").replace("\t", "␉")


def _stand_in(match: re.Match[str]) -> str:
    code = ord(match[0])
    if code < 0x20:
        return chr(0x2400 + code)
    return "\ufffd" if 0xD800 <= code <= 0xDFFF else f"<U+{code:04X}>"
