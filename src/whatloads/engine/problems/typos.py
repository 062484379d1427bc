"""Finds typos in front matter and in settings files, and corrects them."""

import re
import unicodedata
from codecs import BOM_UTF8
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from whatloads.engine.problems import parse_errors
from whatloads.formats.front_matter import LARGEST_HEADER, ParseError
from whatloads.formats.text import line_at


def _by_lower_case(keys: str) -> dict[bytes, bytes]:
    return {key.lower(): key for key in keys.encode().split()}


_KNOWN_HEADER_KEYS = _by_lower_case("""
    name description paths applyTo appliesTo globs alwaysApply activation priority tools mode when_to_use
    disable-model-invocation user-invocable excludeAgent disallowedTools omitClaudeMd skills hidden disable
""")
_KNOWN_SETTINGS_KEYS = _by_lower_case("""
    claudeMdExcludes permissions deny outputStyle context fileName instructions autoLoadClaudeMd files description
    disabledSkills skillDirectories project_doc_max_bytes project_doc_fallback_filenames project_root_markers
    developer_instructions prompt name rules max_chars chat.useClaudeMdFile chat.useAgentsMdFile
    chat.useNestedAgentsMdFiles chat.instructionsFilesLocations chat.agentSkillsLocations chat.agentFilesLocations
    skillOverrides autoMemoryEnabled includeDirectories loadMemoryFromIncludeDirectories memoryBoundaryMarkers
    model_instructions_file default_agent skills disabled chat.useAgentSkills chat.includeApplyingInstructions
    chat.includeReferencedInstructions chat.promptFilesLocations github.copilot.chat.codeGeneration.useInstructionFiles
""")
_OTHER_REAL_KEYS = frozenset((b"model", b"models"))
"""These are one step from a known key, and so common that they are spared a trial."""
MEANINGLESS_KEY = "no_agent_knows_this"
_LONGEST_SHORT_KEY = 4

_HEADER = re.compile(
    rb"(?:\xef\xbb\xbf)?(?P<above>\s*+)---[ \t]*+\r?\n(?=(?:#[^\n]*+\n|[ \t\r]*+\n)*+[\w-]++ *+:)(?P<keys>.*?)\n---",
    re.DOTALL,
)
_LOOSE_HEADER = re.compile(rb"(?:\xef\xbb\xbf)?[^\n\w-]{0,12}---[^\n\w-]*+\n.*?\n---", re.DOTALL)
"""Unlike `_HEADER`, this allows stray characters around the opening dashes, and needs no well-formed key."""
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


def misspelt_in_header(data: bytes) -> list[Typo]:
    header = _HEADER.match(data, 0, LARGEST_HEADER)
    if header is None:
        return []
    return _misspelt_keys(data, list(_HEADER_KEY.finditer(data, *header.span("keys"))), _KNOWN_HEADER_KEYS)


def misspelt_in_settings(data: bytes) -> list[Typo]:
    return _misspelt_keys(data, list(_SETTINGS_KEY.finditer(data)), _KNOWN_SETTINGS_KEYS)


def in_header(data: bytes) -> Typo | None:
    if typo := _lone_carriage_returns(data):
        return typo
    block = _LOOSE_HEADER.match(data, 0, LARGEST_HEADER)
    if block and (typo := _odd_character(data, block.end()) or _missing_colon(data, block.end())):
        return typo
    header = _HEADER.match(data, 0, LARGEST_HEADER)
    if header is None:
        return None
    keys = list(_HEADER_KEY.finditer(data, *header.span("keys")))
    return (
        _white_space_above(data, header)
        or _wrong_letter_case(data, keys, _KNOWN_HEADER_KEYS)
        or _space_before_colon(data, header, keys)
    )


def in_settings(data: bytes) -> Typo | None:
    return _wrong_letter_case(data, _SETTINGS_KEY.finditer(data), _KNOWN_SETTINGS_KEYS)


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


def _odd_character(data: bytes, header_end: int) -> Typo | None:
    """Find a character that only looks like a space, a colon or nothing, at the start of a line of front matter."""
    start = len(BOM_UTF8) if data.startswith(BOM_UTF8) else 0
    if data[start:header_end].isascii():
        return None
    text = data[start:header_end].decode(errors="surrogateescape")
    for line_start in _LINE_START.finditer(text):
        key = without_odd_characters(line_start["key"] or "")
        odd = _ODD_CHARACTER.search(line_start[0])
        if odd is None or (key and key.lower().encode() not in _KNOWN_HEADER_KEYS):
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


def _missing_colon(data: bytes, header_end: int) -> Typo | None:
    """Find a key that lacks its colon, or the space that YAML needs after the colon."""

    def is_known(key: re.Match[bytes]) -> bool:
        return key["name"] in _KNOWN_HEADER_KEYS.values()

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


def _wrong_letter_case(data: bytes, keys: Iterable[re.Match[bytes]], known: Mapping[bytes, bytes]) -> Typo | None:
    wrong_keys = [key for key in keys if known.get(key["name"].lower(), key["name"]) != key["name"]]
    if not wrong_keys:
        return None
    corrected = bytearray(data)
    for key in wrong_keys:
        corrected[key.start("name") : key.end("name")] = known[key["name"].lower()]
    first = wrong_keys[0]
    cause = f"the key `{first['name'].decode()}` is in the wrong letter case"
    fix = f"Write `{known[first['name'].lower()].decode()}`."
    return Typo(_line_of(first), cause, "key-case", fix, corrected=bytes(corrected))


def _misspelt_keys(data: bytes, keys: Sequence[re.Match[bytes]], known: Mapping[bytes, bytes]) -> list[Typo]:
    """Find the keys that are one step from a known key, which the file lacks."""
    written = dict.fromkeys(key["name"] for key in keys)
    unknown = [name for name in written if name.lower() not in known and name not in _OTHER_REAL_KEYS]
    misspelt: list[Typo] = []
    for right in known.values():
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
    """Whether two keys differ in their separators and letter case, and in one edit or one swap at most."""
    name, right = name.lower().translate(None, b"-_"), right.lower().translate(None, b"-_")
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


def _space_before_colon(data: bytes, header: re.Match[bytes], keys: Iterable[re.Match[bytes]]) -> Typo | None:
    first = next((key for key in keys if key["space"] and key["name"].lower() in _KNOWN_HEADER_KEYS), None)
    if first is None:
        return None
    start, end = header.span("keys")
    corrected = data[:start] + _HEADER_KEY.sub(rb"\g<name>:", header["keys"]) + data[end:]
    cause = f"there is a space between `{first['name'].decode()}` and its colon"
    return Typo(_line_of(first), cause, "key-space", "Remove the space.", corrected=corrected)


def _line_of(key: re.Match[bytes]) -> int:
    return key.string.count(b"\n", 0, key.start()) + 1
