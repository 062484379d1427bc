"""Prose replaced by marks and filler. Sizes, line counts, imports and the keys that steer loading stay."""

import re
from collections.abc import Callable, Iterator
from itertools import groupby
from typing import Any, TypeAlias

from whatloads import paths
from whatloads.verify.copied_files import PROSE_KEYS
from whatloads.verify.gather import IMPORT

Piece: TypeAlias = str | dict[str, Any]
_HEADER = re.compile(r"\ufeff?\s*+---\s*?\n.*?\n---[ \t]*(?:\r?\n|\Z)", re.DOTALL)
_KEY = re.compile(r"([\w-]+)([ \t]*:.*)", re.DOTALL)
_STEERING = re.compile(
    r"name|paths|globs|appl(?:y|ies)to|alwaysapply|excludeagent|(?:allowed-|disallowed)?tools|model|mode|kind|agent"
    r"|context|target|permission|skills|arguments|disable[\w-]*|user-invocable|infer|hidden|subtask|omitclaudemd",
    re.IGNORECASE,
)
_LITERAL = re.compile(r"[ \t]*:[ \t]*(?:true|false|null|[\d.]+)?\s*")
_STRUCTURE = re.compile(r"@|<!--|-->|```|~~~|\$ARGUMENTS|\$\d|^\s*</?\w")
_KEPT = re.compile(rf"{IMPORT.pattern}|\$ARGUMENTS|\$\d|\\[nt]")
_BY_SIZE = {1: "x", 2: "é", 3: "…", 4: "\U0001d465"}
_LONG = 400


def document(text: str, name: str, kind: str, is_import: Callable[[str], bool]) -> list[Piece]:
    """`kind` is MARK or BODY, for the text below the front matter."""
    header = found[0] if (found := _HEADER.match(text)) else ""
    body = text[len(header) :]
    pieces: list[Piece] = ["".join(_header(header, f"DESC_{name}"))]
    if not re.search(r"\w", body):
        return [filler(body) if not header else f"{pieces[0]}{filler(body)}"]
    head, tail = f"{kind}_{name}\n", f"\n{kind}_{name}end\n" * (len(body) > _LONG)
    owed = len(head) + len(tail)
    pieces.append(head)
    for is_structure, run in groupby(re.findall(r"[^\n]*\n|[^\n]+", body), lambda line: bool(_STRUCTURE.search(line))):
        written = "".join(run)
        if is_structure or len(written) < _LONG // 2:
            pieces.append(_around_imports(written, is_import))
        else:
            pieces += _block(written, less=owed)
            owed = 0
    runs = groupby([*pieces, tail], lambda piece: isinstance(piece, str))
    return [piece for is_text, run in runs for piece in (["".join(map(str, run))] if is_text else run) if piece]


def settings(values: Any, mark: Callable[[str], str]) -> Any:
    """`mark` is given the kind, and makes up a new one."""
    if not isinstance(values, dict):
        return values
    return {
        key: f"{mark('DESC' if key == 'description' else 'MARK')} {filler(value)}"
        if key in PROSE_KEYS and isinstance(value, str) and value.strip() and not re.fullmatch(r"\{file:[^}]+\}", value)
        else settings(value, mark)
        for key, value in values.items()
    }


def without_user_name(values: Any, home: str) -> Any:
    """Replace the name of the home folder, which is the user's, with filler of its length in every path.

    Claude Code writes a path with hyphens in the name of a folder, so any separator counts.
    """
    parent, user = paths.name(home.rpartition("/")[0]), paths.name(home)
    if not parent:
        return values
    separator = "[^A-Za-z0-9]"
    spelt = separator.join(re.split(separator, user))
    pattern = re.compile(rf"(?<![A-Za-z0-9])({re.escape(parent)}{separator})({spelt})(?![A-Za-z0-9])")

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
    """Mentions, skills and commands stay."""
    return re.sub(r"\S+", lambda word: word[0] if word[0][0] in "@/$" else filler(word[0]), text)


def filler(text: str) -> str:
    return re.sub(r"[^\W_]|[^\x00-\x7f\ufeff]", lambda char: _BY_SIZE[len(char[0].encode(errors="replace"))], text)


def _header(text: str, mark: str) -> Iterator[str]:
    key, is_marked = "", False
    for line in text.splitlines(keepends=True):
        start = ""
        if found := _KEY.fullmatch(line):
            key, start, line = found[1], found[1], found[2]
        if (_STEERING.fullmatch(key) and "#" not in line) or (start and _LITERAL.fullmatch(line)):
            yield start + line
            continue
        line = _around_imports(line, lambda word: False)
        if key == "description" and not is_marked and (first := re.search(rf"\w[\w ]{{0,{len(mark)}}}", line)):
            line, is_marked = f"{line[: first.start()]}{mark} {line[first.end() :]}", True
        yield start + line


def _around_imports(text: str, is_import: Callable[[str], bool]) -> str:
    result, at = "", 0
    for kept in _KEPT.finditer(text):
        if not kept[1] or is_import(kept[1]):
            result += filler(text[at : kept.start()]) + kept[0]
            at = kept.end()
    return result + filler(text[at:])


def _block(text: str, less: int) -> list[Piece]:
    """As many lines, characters and bytes, in few words."""
    inside = text.strip("\r\n")
    before, _, after = text.partition(inside)
    breaks = inside.count("\n")
    letters = max(len(inside) - breaks - less, 0)
    wide = min(len(inside.encode(errors="replace")) - len(inside), 2 * letters)
    last = [("…", wide // 2), ("é", wide % 2)]
    width, rest = divmod(max(letters - wide // 2 - wide % 2, 0), breaks + 1)
    runs = [("x" * width + "\n", breaks), ("x", width + rest), *last]
    return [before, *({"repeat": unit, "times": times} for unit, times in runs if times), after]
