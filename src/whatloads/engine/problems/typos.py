"""Finds typos in front matter and in settings files, and corrects them."""

import re
import unicodedata
from codecs import BOM_UTF8
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

from whatloads.engine.keys import Keys
from whatloads.engine.problems import parse_errors
from whatloads.formats.front_matter import LARGEST_HEADER, ParseError
from whatloads.formats.text import line_at

MEANINGLESS_KEY = "no_agent_knows_this"
_LONGEST_SHORT_KEY = 4

_HEADER = re.compile(
    rb"(?:\xef\xbb\xbf)?(?P<above>\s*+)---[ \t]*+\r?\n(?=(?:#[^\n]*+\n|[ \t\r]*+\n)*+[\w-]++ *+:)(?P<keys>.*?)\n---",
    re.DOTALL,
)
_LOOSE_HEADER = re.compile(rb"(?:\xef\xbb\xbf)?[^\n\w-]{0,12}---[^\n\w-]*+\n.*?\n---", re.DOTALL)
"""Unlike `_HEADER`, this allows stray characters around the opening dashes, and needs no well-formed key."""
_PLAIN_KEY = re.compile(r"[\w.-]+", re.ASCII)
_HEADER_KEY = re.compile(rb"^(?P<name>[\w-]++)(?P<space> *+):", re.MULTILINE)
_SETTINGS_KEY = re.compile(rb'(?<![\w.-])(?P<name>[\w.-]++)"?[ \t]*+[:=]')

_ODD_SPACES = "\xa0\u1680\u2000-\u200a\u202f\u205f\u3000"
_INVISIBLE = "\xad\u200b-\u200f\u202a-\u202e\u2060-\u2064\u2066-\u2069\ufeff"
_WIDE_COLON = "\uff1a"
_ODD_CHARACTER = re.compile(f"[{_ODD_SPACES}{_INVISIBLE}{_WIDE_COLON}]")
_GAP = f"[ \t{_ODD_SPACES}{_INVISIBLE}]*+"
_LINE_START = re.compile(
    f"^{_GAP}(?:-++{_GAP}|(?P<key>[\\w{_INVISIBLE}-]++){_GAP}[:{_WIDE_COLON}]{_GAP})", re.MULTILINE
)
"""A line's indentation, and then its dashes or its key and colon. The value that follows may hold any character."""

_BEFORE_A_VALUE = rb"""(?=["'\[]|[^\s*/]*+[*/]|(?:true|false)\s)"""
_KEY_WITHOUT_COLON = re.compile(
    rb"^(?P<name>[\w-]++)(?: *+= *+| ++(?!:)" + _BEFORE_A_VALUE + rb"| *+(?=\r?\n *+- )|(?P<colon>:)(?=\S))",
    re.MULTILINE,
)
"""So that prose is not taken for a key, a bare word must be followed by patterns, by true or false, or by a list."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Typo(ParseError):
    """The first typo in a file."""

    corrected: bytes
    """The whole file, with every typo of the same kind corrected."""


@dataclass(frozen=True, slots=True, kw_only=True)
class MisspeltKey(Typo):
    """A key that is one step from a known one. It may be a real key too, so each is tried by itself."""

    name: str
    right_name: str
    meaningless: bytes
    """The whole file with `MEANINGLESS_KEY` in its place. An agent that ignores the key makes the same of this."""


class _KnownKeys:
    """Some keys, as the bytes that a file would hold. One that the search could not find in a file is left out."""

    def __init__(self, keys: Iterable[str]) -> None:
        self.names = tuple(key.encode() for key in keys if _PLAIN_KEY.fullmatch(key))
        self.by_lower_case = {name.lower(): name for name in self.names}


class TypoSearch:
    """Finds the typos in one agent's files. Its methods take a file's bytes, so `Content.parsed` can cache them.

    A wrong name matters only in one of the agent's `own` keys. Wrong punctuation can spoil the whole front matter, so
    it matters in any of the `familiar` keys.
    """

    def __init__(self, own: Keys, familiar: Keys) -> None:
        self._header_keys = _KnownKeys((*own.patterns, *own.front_matter))
        self._settings_keys = _KnownKeys(own.settings)
        self._familiar_keys = _KnownKeys((*familiar.patterns, *familiar.front_matter))

    def in_header(self, data: bytes) -> list[Typo]:
        """Misspelt keys are looked for only in a file without another typo, which could hide their effect."""
        if typo := _lone_carriage_returns(data) or self._in_start_of_line(data):
            return [typo]
        header = _HEADER.match(data, 0, LARGEST_HEADER)
        if header is None:
            return []
        keys = list(_HEADER_KEY.finditer(data, *header.span("keys")))
        typo = (
            _white_space_above(data, header)
            or _wrong_letter_case(data, keys, self._header_keys)
            or _space_before_colon(data, header, keys, self._familiar_keys)
        )
        return [typo] if typo else _misspelt_keys(data, keys, self._header_keys)

    def in_settings(self, data: bytes) -> list[Typo]:
        keys = list(_SETTINGS_KEY.finditer(data))
        typo = _wrong_letter_case(data, keys, self._settings_keys)
        return [typo] if typo else _misspelt_keys(data, keys, self._settings_keys)

    def _in_start_of_line(self, data: bytes) -> Typo | None:
        block = _LOOSE_HEADER.match(data, 0, LARGEST_HEADER)
        if block is None:
            return None
        known = self._familiar_keys
        return _odd_character(data, block.end(), known) or _missing_colon(data, block.end(), known)


@lru_cache(maxsize=64)
def search_for(own: Keys, familiar: Keys) -> TypoSearch:
    """Return the same search for the same keys, so that its cached results are found again."""
    return TypoSearch(own, familiar)


def without_odd_characters(text: str) -> str:
    """Replace each character that only looks like a space, a colon or nothing with what it looks like."""
    return text if text.isascii() else _ODD_CHARACTER.sub(lambda match: _looks_like(match[0]), text)


def _looks_like(character: str) -> str:
    if character == _WIDE_COLON:
        return ":"
    return " " if character.isspace() else ""


def _lone_carriage_returns(data: bytes) -> Typo | None:
    if not data.startswith(b"---\r") or data.startswith(b"---\r\n"):
        return None
    corrected = re.sub(rb"\r\n?", b"\n", data)
    return Typo(1, "its lines end in a lone CR", "line-ends", "Save it with LF line endings.", corrected=corrected)


def _odd_character(data: bytes, header_end: int, known: _KnownKeys) -> Typo | None:
    """Find a character that only looks like a space, a colon or nothing, at the start of a line of front matter."""
    start = len(BOM_UTF8) if data.startswith(BOM_UTF8) else 0
    if data[start:header_end].isascii():
        return None
    text = data[start:header_end].decode(errors="surrogateescape")
    for line_start in _LINE_START.finditer(text):
        key = without_odd_characters(line_start["key"] or "")
        odd = _ODD_CHARACTER.search(line_start[0])
        if odd is None or (key and key.lower().encode() not in known.by_lower_case):
            continue
        character = odd[0]
        name = f"{unicodedata.name(character).lower()} (U+{ord(character):04X})"
        cause = f"the line of `{key}` contains a {name}" if key else f"a line of its front matter contains a {name}"
        if character == _WIDE_COLON:
            fix = f"Write `{key}: `, with a plain colon."
        elif character.isspace():
            fix = f"Replace the {name} with a plain space."
        else:
            fix = f"Delete the {name}."
        header = _LINE_START.sub(lambda match: without_odd_characters(match[0].replace(_WIDE_COLON, ": ")), text)
        corrected = data[:start] + header.encode(errors="surrogateescape") + data[header_end:]
        return Typo(line_at(text, line_start.start()), cause, "odd-character", fix, corrected=corrected)
    return None


def _missing_colon(data: bytes, header_end: int, known: _KnownKeys) -> Typo | None:
    """Find a key that lacks its colon, or the space that YAML needs after the colon."""

    def is_known(key: re.Match[bytes]) -> bool:
        return key["name"] in known.names

    first = next(filter(is_known, _KEY_WITHOUT_COLON.finditer(data, 0, header_end)), None)
    if first is None:
        return None
    header = _KEY_WITHOUT_COLON.sub(lambda key: key["name"] + b": " if is_known(key) else key[0], data[:header_end])
    name = first["name"].decode()
    cause = f"no space follows the colon of `{name}`" if first["colon"] else f"no colon follows `{name}`"
    fix = f"Put a colon and a space between `{name}` and its value."
    return Typo(_line_of(first), cause, "key-colon", fix, corrected=header + data[header_end:])


def _white_space_above(data: bytes, header: re.Match[bytes]) -> Typo | None:
    if not header["above"]:
        return None
    what = "blank line" if b"\n" in header["above"] else "space"
    cause, fix = f"a {what} comes before its first `---`", f"Remove the {what} at the top of the file."
    corrected = data[: header.start("above")] + data[header.end("above") :]
    return Typo(1, cause, parse_errors.LATE.key, fix, corrected=corrected)


def _wrong_letter_case(data: bytes, keys: Iterable[re.Match[bytes]], known: _KnownKeys) -> Typo | None:
    right_names = known.by_lower_case
    wrong_keys = [key for key in keys if key["name"] not in known.names and key["name"].lower() in right_names]
    if not wrong_keys:
        return None
    corrected = bytearray(data)
    for key in wrong_keys:
        corrected[key.start("name") : key.end("name")] = right_names[key["name"].lower()]
    first = wrong_keys[0]
    cause = f"the key `{first['name'].decode()}` is in the wrong letter case"
    fix = f"Write `{right_names[first['name'].lower()].decode()}`."
    return Typo(_line_of(first), cause, "key-case", fix, corrected=bytes(corrected))


def _misspelt_keys(data: bytes, keys: Sequence[re.Match[bytes]], known: _KnownKeys) -> list[Typo]:
    """Find the keys that are one step from a known key, which the file lacks."""
    written = dict.fromkeys(key["name"] for key in keys)
    unknown = [name for name in written if name.lower() not in known.by_lower_case]
    misspelt: list[Typo] = []
    for right in known.names:
        wrong = None if right in written else next((name for name in unknown if is_one_step_from(name, right)), None)
        if wrong is None:
            continue
        places = [key for key in keys if key["name"] == wrong]
        name, right_name = wrong.decode(), right.decode()
        misspelt.append(
            MisspeltKey(
                _line_of(places[0]),
                f"the key `{name}` is a misspelling of `{right_name}`",
                f"key:{name}",
                f"Rename `{name}` to `{right_name}`.",
                corrected=_renamed(data, places, right),
                name=name,
                right_name=right_name,
                meaningless=_renamed(data, places, MEANINGLESS_KEY.encode()),
            )
        )
    return misspelt


def _renamed(data: bytes, keys: Sequence[re.Match[bytes]], name: bytes) -> bytes:
    renamed = bytearray(data)
    for key in reversed(keys):
        renamed[key.start("name") : key.end("name")] = name
    return bytes(renamed)


def is_one_step_from(name: bytes, right: bytes) -> bool:
    """Whether two keys differ in their separators and letter case, and in one edit, one swap or a plural at most."""
    name, right = name.lower().translate(None, b"-_"), right.lower().translate(None, b"-_")
    if right.endswith((b"ch", b"sh", b"ss", b"x")) and name == right + b"es":
        return True
    if abs(len(name) - len(right)) > 1:
        return False
    ours, theirs = name, right
    while ours and ours[:1] == theirs[:1]:
        ours, theirs = ours[1:], theirs[1:]
    is_swapped = ours[:2] == theirs[:2][::-1] and ours[2:] == theirs[2:]
    if ours in (theirs, theirs[1:], theirs + b"s") or is_swapped:
        return True
    # A short key with another letter is usually another word, as `code` is beside `mode`.
    return len(right) > _LONGEST_SHORT_KEY and ours[1:] in (theirs, theirs[1:])


def _space_before_colon(
    data: bytes, header: re.Match[bytes], keys: Iterable[re.Match[bytes]], known: _KnownKeys
) -> Typo | None:
    first = next((key for key in keys if key["space"] and key["name"].lower() in known.by_lower_case), None)
    if first is None:
        return None
    start, end = header.span("keys")
    corrected = data[:start] + _HEADER_KEY.sub(rb"\g<name>:", header["keys"]) + data[end:]
    cause = f"there is a space between `{first['name'].decode()}` and its colon"
    return Typo(_line_of(first), cause, "key-space", "Remove the space.", corrected=corrected)


def _line_of(key: re.Match[bytes]) -> int:
    return key.string.count(b"\n", 0, key.start()) + 1
