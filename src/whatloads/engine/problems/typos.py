"""Mistypes in a rule, a skill or a settings file, and the file's bytes without them."""

import re
import unicodedata
from codecs import BOM_UTF8
from typing import NamedTuple

from whatloads.formats.front_matter import LARGEST_HEADER
from whatloads.formats.text import line_at

_HEADER_KEYS = """
    name description paths applyTo appliesTo globs alwaysApply activation priority tools mode when_to_use
    disable-model-invocation user-invocable excludeAgent
"""
_SETTINGS_KEYS = """
    claudeMdExcludes permissions deny outputStyle context fileName instructions autoLoadClaudeMd files description
    disabledSkills skillDirectories project_doc_max_bytes project_doc_fallback_filenames project_root_markers
    developer_instructions prompt name rules max_chars chat.useClaudeMdFile chat.useAgentsMdFile
    chat.useNestedAgentsMdFiles chat.instructionsFilesLocations chat.agentSkillsLocations chat.agentFilesLocations
"""
_IN_HEADERS = {key.lower().encode(): key.encode() for key in _HEADER_KEYS.split()}
_IN_SETTINGS = {key.lower().encode(): key.encode() for key in _SETTINGS_KEYS.split()}
_HEADER = re.compile(rb"(?:\xef\xbb\xbf)?(\s*+)---[ \t]*+\r?\n(?=[\w-]++ *+:)(.*?)\n---", re.DOTALL)
_HEADER_KEY = re.compile(rb"^([\w-]++)( *+):", re.MULTILINE)
_BLOCK = re.compile(rb"(?:\xef\xbb\xbf)?[^\n\w-]{0,12}---[^\n\w-]*+\n.*?\n---", re.DOTALL)
_ODD_SPACES = "\xa0\u1680\u2000-\u200a\u202f\u205f\u3000"
_UNSEEN = "\xad\u200b-\u200f\u202a-\u202e\u2060-\u2064\u2066-\u2069\ufeff"
_ODD = re.compile(f"[{_ODD_SPACES}{_UNSEEN}\uff1a]")
_GAP = f"[ \t{_ODD_SPACES}{_UNSEEN}]*+"
# What gives a line its shape: its indentation, then dashes, or a key and its colon. A value may hold any character.
_SHAPE = re.compile(f"^{_GAP}(?:-++{_GAP}|(?P<key>[\\w{_UNSEEN}-]++){_GAP}[:\uff1a]{_GAP})", re.MULTILINE)
# So that no prose is taken for a key, a value must look like patterns or a switch, or stand in a list below.
_VALUE = rb"""(?=["'\[]|[^\s*/]*+[*/]|(?:true|false)\s)"""
_WITHOUT_COLON = re.compile(
    rb"^([\w-]++)(?: *+= *+| ++(?!:)" + _VALUE + rb"| *+(?=\r?\n *+- )|(?P<tight>:)(?=\S))", re.MULTILINE
)
_SETTINGS_KEY = re.compile(rb'(?<![\w.-])([\w.-]++)"?[ \t]*+[:=]')


class Typo(NamedTuple):
    """The first typo in a file."""

    line: int
    cause: str
    """A clause."""
    fix: str
    kind: str
    corrected: bytes
    """The file with all typos of that kind corrected."""


def in_header(data: bytes) -> Typo | None:
    if data.startswith(b"---\r") and not data.startswith(b"---\r\n"):
        corrected = re.sub(rb"\r\n?", b"\n", data)
        return Typo(1, "its lines end in a lone CR", "Save it with LF line ends.", "line-ends", corrected)
    block = _BLOCK.match(data, 0, LARGEST_HEADER)
    if block and (typo := _odd_character(data, block.end()) or _without_colon(data, block.end())):
        return typo
    if not (header := _HEADER.match(data, 0, LARGEST_HEADER)):
        return None
    if header[1]:
        what = "a blank line" if b"\n" in header[1] else "a space"
        corrected = data[: header.start(1)] + data[header.end(1) :]
        return Typo(1, f"{what} stands before its first `---`", "Remove it.", "front-matter-position", corrected)
    keys = list(_HEADER_KEY.finditer(data, *header.span(2)))
    if typo := _in_another_case(data, keys, _IN_HEADERS):
        return typo
    if spaced := next((key for key in keys if key[2] and key[1].lower() in _IN_HEADERS), None):
        corrected = data[: header.start(2)] + _HEADER_KEY.sub(rb"\1:", header[2]) + data[header.end(2) :]
        cause = f"a space stands between `{spaced[1].decode()}` and its colon"
        return Typo(_line(data, spaced), cause, "Remove the space.", "key-space", corrected)
    return None


def in_settings(data: bytes) -> Typo | None:
    return _in_another_case(data, list(_SETTINGS_KEY.finditer(data)), _IN_SETTINGS)


def without_odd_characters(text: str) -> str:
    return text if text.isascii() else _ODD.sub(lambda odd: _plain(odd[0]), text)


def _plain(odd: str) -> str:
    return ":" if odd == "\uff1a" else " " * odd.isspace()


def _odd_character(data: bytes, end: int) -> Typo | None:
    """One that looks like a space, a colon or nothing, in front matter that ends at `end`."""
    start = len(BOM_UTF8) * data.startswith(BOM_UTF8)
    if data[start:end].isascii():
        return None
    text = data[start:end].decode(errors="surrogateescape")
    for shape in _SHAPE.finditer(text):
        key = without_odd_characters(shape["key"] or "")
        if (odd := _ODD.search(shape[0])) and (not key or key.lower().encode() in _IN_HEADERS):
            name = f"{unicodedata.name(odd[0]).lower()} (U+{ord(odd[0]):04X})"
            cause = f"the line of `{key}` holds a {name}" if key else f"a line of its front matter holds a {name}"
            fix = {"": f"Delete the {name}.", " ": f"Replace the {name} with a plain space."}.get(_plain(odd[0]))
            block = _SHAPE.sub(lambda each: without_odd_characters(each[0].replace("\uff1a", ": ")), text)
            corrected = data[:start] + block.encode(errors="surrogateescape") + data[end:]
            line = line_at(text, shape.start())
            return Typo(line, cause, fix or f"Write `{key}: `, with a plain colon.", "odd-character", corrected)
    return None


def _without_colon(data: bytes, end: int) -> Typo | None:
    """Or without the space after it, which YAML needs as much."""
    keys = [key for key in _WITHOUT_COLON.finditer(data, 0, end) if key[1] in _IN_HEADERS.values()]
    if not keys:
        return None
    block = _WITHOUT_COLON.sub(lambda key: key[1] + b": " if key[1] in _IN_HEADERS.values() else key[0], data[:end])
    name = keys[0][1].decode()
    cause = f"no space follows the colon of `{name}`" if keys[0]["tight"] else f"no colon follows `{name}`"
    fix = f"Put a colon and a space between `{name}` and its value."
    return Typo(_line(data, keys[0]), cause, fix, "key-colon", block + data[end:])


def _in_another_case(data: bytes, keys: list[re.Match[bytes]], known: dict[bytes, bytes]) -> Typo | None:
    if not (wrong := [key for key in keys if known.get(key[1].lower(), key[1]) != key[1]]):
        return None
    corrected = bytearray(data)
    for key in wrong:
        corrected[key.start(1) : key.end(1)] = known[key[1].lower()]
    written, meant = wrong[0][1].decode(), known[wrong[0][1].lower()].decode()
    cause = f"the key `{written}` is in the wrong letter case"
    return Typo(_line(data, wrong[0]), cause, f"Write `{meant}`.", "key-case", bytes(corrected))


def _line(data: bytes, key: re.Match[bytes]) -> int:
    return data.count(b"\n", 0, key.start()) + 1
