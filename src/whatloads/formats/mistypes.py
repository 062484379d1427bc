"""Slips of the hand in a rule, a skill or a settings file, and the file's bytes without them."""

import re
from typing import NamedTuple

from whatloads.formats.front_matter import LARGEST_HEADER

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
_SETTINGS_KEY = re.compile(rb'(?<![\w.-])([\w.-]++)"?[ \t]*+[:=]')


class Mistype(NamedTuple):
    """The first slip in a file."""

    line: int
    cause: str
    """A clause."""
    fix: str
    kind: str
    mended: bytes
    """With all slips of that kind mended."""


def in_header(data: bytes) -> Mistype | None:
    if data.startswith(b"---\r") and not data.startswith(b"---\r\n"):
        mended = re.sub(rb"\r\n?", b"\n", data)
        return Mistype(1, "its lines end in a lone CR", "Save it with LF line ends.", "line-ends", mended)
    if not (header := _HEADER.match(data, 0, LARGEST_HEADER)):
        return None
    if header[1]:
        what = "a blank line" if b"\n" in header[1] else "a space"
        mended = data[: header.start(1)] + data[header.end(1) :]
        return Mistype(1, f"{what} stands before its first `---`", "Remove it.", "front-matter-position", mended)
    keys = list(_HEADER_KEY.finditer(data, *header.span(2)))
    if found := _in_another_case(data, keys, _IN_HEADERS):
        return found
    if spaced := next((key for key in keys if key[2] and key[1].lower() in _IN_HEADERS), None):
        mended = data[: header.start(2)] + _HEADER_KEY.sub(rb"\1:", header[2]) + data[header.end(2) :]
        cause = f"a space stands between `{spaced[1].decode()}` and its colon"
        return Mistype(_line(data, spaced), cause, "Remove the space.", "key-space", mended)
    return None


def in_settings(data: bytes) -> Mistype | None:
    return _in_another_case(data, list(_SETTINGS_KEY.finditer(data, 0, LARGEST_HEADER)), _IN_SETTINGS)


def _in_another_case(data: bytes, keys: list[re.Match[bytes]], known: dict[bytes, bytes]) -> Mistype | None:
    if not (wrong := [key for key in keys if known.get(key[1].lower(), key[1]) != key[1]]):
        return None
    mended = bytearray(data)
    for key in wrong:
        mended[key.start(1) : key.end(1)] = known[key[1].lower()]
    written, meant = wrong[0][1].decode(), known[wrong[0][1].lower()].decode()
    cause = f"the key `{written}` is in the wrong letter case"
    return Mistype(_line(data, wrong[0]), cause, f"Write `{meant}`.", "key-case", bytes(mended))


def _line(data: bytes, key: re.Match[bytes]) -> int:
    return data.count(b"\n", 0, key.start()) + 1
