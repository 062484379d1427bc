"""Replaces prose with marks and filler, so that a saved case can be shared.

What affects loading is kept: sizes, line counts, imports, and front matter keys such as `paths`.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby
from typing import Any, TypeAlias, TypedDict

from whatloads import paths
from whatloads.verify.copied_files import PROSE_KEYS
from whatloads.verify.gather import IMPORT


class RepeatedText(TypedDict):
    repeat: str
    times: int


Piece: TypeAlias = str | RepeatedText
"""A conformance case writes a long file as a list of pieces."""

_FRONT_MATTER = re.compile(r"\ufeff?\s*+---\s*?\n.*?\n---[ \t]*(?:\r?\n|\Z)", re.DOTALL)
_KEY_LINE = re.compile(r"""(?P<indent>[ \t]*)["']?(?P<key>[\w-]+)["']?(?P<value>[ \t]*:.*)""", re.DOTALL)
_CONTINUES_VALUE = re.compile(r"[\s#\]}-]")
_KEY_THAT_AFFECTS_LOADING = re.compile(
    r"name|paths|globs|appl(?:y|ies)to|alwaysapply|excludeagent|(?:allowed-|disallowed)?tools|model|mode|kind|agent"
    r"|context|target|permission|skills|arguments|disable[\w-]*|user-invocable|infer|hidden|subtask|omitclaudemd"
    r"|memory|force-for-plugin",
    re.IGNORECASE,
)
_VALUE_WITHOUT_PROSE = re.compile(r"[ \t]*:[ \t]*(?:true|false|null|[\d.]+)?\s*")
# Agents treat imports, comments, code fences, argument placeholders and tags specially.
_SYNTAX = re.compile(r"@|<!--|-->|```|~~~|\$ARGUMENTS|\$\d|^\s*</?\w")
_IMPORT_OR_PLACEHOLDER = re.compile(rf"{IMPORT.pattern}|\$ARGUMENTS|\$\d|\\[nt]")
_FILE_REFERENCE = re.compile(r"\{file:[^}]+\}")
_FILLER_BY_UTF8_SIZE = {1: "x", 2: "é", 3: "…", 4: "\U0001d465"}
_LONG_BODY_LENGTH = 400
"""A longer body also gets a mark at its end, which shows whether the agent cut it."""
_MIN_COMPRESSED_LENGTH = 200


def document(text: str, name: str, mark_prefix: str, is_import: Callable[[str], bool]) -> list[Piece]:
    """Scrubs a Markdown file.

    The description gets the mark `DESC_{name}` and the body gets `{mark_prefix}_{name}`. `is_import` tells which
    @words must be kept.
    """
    match = _FRONT_MATTER.match(text)
    header = match[0] if match else ""
    body = text[len(header) :]
    scrubbed_header = "".join(_scrub_front_matter(header, f"DESC_{name}"))
    if not re.search(r"\w", body):
        return [scrubbed_header + _filler(body)]

    start_mark = f"{mark_prefix}_{name}\n"
    end_mark = f"\n{mark_prefix}_{name}end\n" if len(body) > _LONG_BODY_LENGTH else ""
    # The first compressed block is shortened by the length of the marks, so that a long file keeps its size.
    excess_length = len(start_mark) + len(end_mark)
    pieces: list[Piece] = [scrubbed_header, start_mark]
    lines = re.findall(r"[^\n]*\n|[^\n]+", body)
    for has_syntax, block_lines in groupby(lines, lambda line: bool(_SYNTAX.search(line))):
        block = "".join(block_lines)
        if has_syntax or len(block) < _MIN_COMPRESSED_LENGTH:
            pieces.append(_filler_around_imports(block, is_import))
        else:
            pieces += _compressed_filler(block, shorten_by=excess_length)
            excess_length = 0
    return _join_adjacent_strings([*pieces, end_mark])


def settings(values: Any, new_mark: Callable[[str], str]) -> Any:
    """Scrubs the prose in parsed settings. `new_mark` takes a prefix and returns an unused mark."""
    if not isinstance(values, dict):
        return values
    scrubbed = {}
    for key, value in values.items():
        if key in PROSE_KEYS and isinstance(value, str) and value.strip() and not _FILE_REFERENCE.fullmatch(value):
            mark = new_mark("DESC" if key == "description" else "MARK")
            scrubbed[key] = f"{mark} {_filler(value)}"
        else:
            scrubbed[key] = settings(value, new_mark)
    return scrubbed


def without_user_name(values: Any, home: str) -> Any:
    """Replaces the name of the home folder, which is the user's, with filler of its length in every path.

    Claude Code writes a path with hyphens in the name of a folder, so any separator counts.
    """
    parent, user = paths.name(home.rpartition("/")[0]), paths.name(home)
    if not parent:
        return values
    separator = "[^A-Za-z0-9]"
    user_pattern = separator.join(re.split(separator, user))
    pattern = re.compile(rf"(?<![A-Za-z0-9])({re.escape(parent)}{separator})({user_pattern})(?![A-Za-z0-9])")

    def masked(value: Any) -> Any:
        if isinstance(value, dict):
            return {masked(key): masked(item) for key, item in value.items()}
        if isinstance(value, list):
            return [masked(item) for item in value]
        if isinstance(value, str):
            return pattern.sub(lambda match: match[1] + re.sub(r"[A-Za-z0-9]", "x", match[2]), value)
        return value

    return masked(values)


def message(text: str) -> str:
    """Scrubs a chat message, but keeps its @mentions, /commands and $skills."""
    return re.sub(r"\S+", lambda word: word[0] if word[0].startswith(("@", "/", "$")) else _filler(word[0]), text)


def _filler(text: str) -> str:
    """Replaces each letter, digit and non-ASCII character with a filler character of the same size in UTF-8."""

    def replace(character: re.Match[str]) -> str:
        return _FILLER_BY_UTF8_SIZE[len(character[0].encode(errors="replace"))]

    return re.sub(r"[^\W_]|[^\x00-\x7f\ufeff]", replace, text)


def _scrub_front_matter(text: str, description_mark: str) -> Iterator[str]:
    current_key = ""
    is_description_marked = False
    for line in text.splitlines(keepends=True):
        key, value = "", line
        match = _KEY_LINE.fullmatch(line)
        # An indented key is part of the last key's value, unless it holds prose and was indented by mistake.
        if match and (not match["indent"] or match["key"] in PROSE_KEYS):
            key, value = line[: match.start("value")], match["value"]
            current_key = match["key"]
        elif not _CONTINUES_VALUE.match(line):
            current_key = ""
        affects_loading = _KEY_THAT_AFFECTS_LOADING.fullmatch(current_key) and "#" not in value
        if affects_loading or (key and _VALUE_WITHOUT_PROSE.fullmatch(value)):
            yield line
            continue
        value = _filler_around_imports(value, is_import=lambda word: False)
        if current_key == "description" and not is_description_marked:
            first_words = re.search(rf"\w[\w ]{{0,{len(description_mark)}}}", value)
            if first_words:
                value = f"{value[: first_words.start()]}{description_mark} {value[first_words.end() :]}"
                is_description_marked = True
        yield key + value


def _filler_around_imports(text: str, is_import: Callable[[str], bool]) -> str:
    """Replaces a text with filler, except for its imports, argument placeholders and escapes."""
    result = ""
    position = 0
    for match in _IMPORT_OR_PLACEHOLDER.finditer(text):
        at_word = match[1]
        if not at_word or is_import(at_word):
            result += _filler(text[position : match.start()]) + match[0]
            position = match.end()
    return result + _filler(text[position:])


def _compressed_filler(text: str, shorten_by: int) -> list[Piece]:
    """Returns a few repeated pieces with as many lines, characters and bytes as `text`, less `shorten_by` letters."""
    content = text.strip("\r\n")
    leading_newlines, _, trailing_newlines = text.partition(content)
    newlines = content.count("\n")
    letters = max(len(content) - newlines - shorten_by, 0)
    # In UTF-8, "…" takes two bytes more than "x", and "é" takes one more.
    extra_bytes = min(len(content.encode(errors="replace")) - len(content), 2 * letters)
    three_byte_letters, two_byte_letters = divmod(extra_bytes, 2)
    ascii_letters = max(letters - three_byte_letters - two_byte_letters, 0)
    line_length, remainder = divmod(ascii_letters, newlines + 1)
    repeats = [
        RepeatedText(repeat="x" * line_length + "\n", times=newlines),
        RepeatedText(repeat="x", times=line_length + remainder),
        RepeatedText(repeat="…", times=three_byte_letters),
        RepeatedText(repeat="é", times=two_byte_letters),
    ]
    return [leading_newlines, *(piece for piece in repeats if piece["times"]), trailing_newlines]


def _join_adjacent_strings(pieces: Iterable[Piece]) -> list[Piece]:
    joined: list[Piece] = []
    for piece in pieces:
        if joined and isinstance(joined[-1], str) and isinstance(piece, str):
            joined[-1] += piece
        elif piece:
            joined.append(piece)
    return joined
