"""Where a SKILL.md breaks the Agent Skills format. That says whether it is portable, not whether one agent loads it."""

import codecs
import difflib
import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from whatloads import paths
from whatloads.disk.disk import Disk
from whatloads.formats import front_matter
from whatloads.formats.front_matter import Header
from whatloads.formats.text import decode, is_utf16, line_count
from whatloads.model import Code, Problem

FILE_NAME = "SKILL.md"
UNREADABLE = ("utf-16", "bom", "yaml", "front-matter-position", "no-front-matter")
"""The causes that keep a strict reader from all of the front matter."""
LENGTH = "length"
_LONGEST = {"name": 64, "description": 1024, "compatibility": 500}
_MOST_LINES = 500
_KEYS = (
    *("name", "description", "license", "compatibility", "metadata", "allowed-tools"),
    *("disable-model-invocation", "user-invocable", "argument-hint"),  # not the format's, but several agents'
)
_STRICT = "so agents that hold to the format skip this skill"


class _Breach(NamedTuple):
    cause: str
    message: str
    fix: str
    line: int | None = 1
    is_hint: bool = False


def problems(disk: Disk, path: str, shown: str) -> Iterator[Problem]:
    try:
        content = disk.content(path)
    except OSError:
        return
    header, breaches = content.parsed(_read)
    folders = (paths.name(paths.parent(path)), paths.name(paths.parent(disk.real(path))))
    for breach in (*breaches, *_name(header, folders)):
        yield Problem(Code.SKILL_FORMAT, shown, *breach)


@lru_cache(maxsize=128)  # a generated repository holds hundreds of copies of one skill
def _read(data: bytes) -> tuple[Header, list[_Breach]]:
    text = decode(data)
    header = front_matter.split(text)[0]
    found = list(_frame(data, text, header))
    if header.present and not header.fault:
        found += [*_strings(header), *_optional(header)]
    if (lines := line_count(text)) > _MOST_LINES:
        message = f"All of its {lines:,} lines are sent on each use, where the format advises under {_MOST_LINES}."
        found.append(_Breach(LENGTH, message, "Move details into files that the skill points to.", None, True))
    return header, found


def _frame(data: bytes, text: str, header: Header) -> Iterator[_Breach]:
    if is_utf16(data):
        yield _Breach("utf-16", f"The file is saved as UTF-16, {_STRICT}.", "Save it as UTF-8 without a BOM.")
    elif data.startswith(codecs.BOM_UTF8):
        yield _Breach("bom", f"A BOM stands before the front matter, {_STRICT}.", "Save it as UTF-8 without a BOM.")
    if isinstance(header.fault, front_matter.OverLimit):  # it has a finding of its own
        return
    if fault := header.fault:
        message = f"The front matter is not valid YAML ({fault.cause}), {_STRICT}."
        fix = "Put the value in quotes." if "quotes" in fault.cause else "Correct the YAML on this line."
        yield _Breach("yaml", message, fix, fault.line)
    elif header.present:
        return
    elif text.startswith("---"):
        yield _Breach("yaml", f"The front matter is never closed, {_STRICT}.", "End it with a line of `---`.")
    elif re.search(r"(?m)^[ \t]*---\s*\n(?:name|description):", text[:2000]):
        message = f"The front matter does not open the file, {_STRICT}."
        yield _Breach("front-matter-position", message, "Delete what stands above the first `---`.")
    else:
        fix = "Open the file with `name` and `description` between two lines of `---`."
        yield _Breach("no-front-matter", f"The file has no front matter, {_STRICT}.", fix)


def _strings(header: Header) -> Iterator[_Breach]:
    for key, longest in _LONGEST.items():
        value, line = header.values.get(key), header.lines.get(key, 1)
        if value is None or (isinstance(value, str) and not value.strip()):
            if key != "compatibility":
                what = "the folder's name" if key == "name" else "what the skill does and when to use it"
                yield _Breach(f"missing:{key}", f"It has no `{key}`, {_STRICT}.", f"Add `{key}`, with {what}.", line)
        elif not isinstance(value, str):
            yield _Breach(f"type:{key}", f"`{key}` is not a string, {_STRICT}.", "Write it as text in quotes.", line)
        elif len(value.strip()) > longest:
            message = (
                f"`{key}` has {len(value.strip()):,} characters, so agents that hold to the format cut or skip it."
            )
            yield _Breach(f"size:{key}", message, f"Shorten it to {longest:,} characters.", line)


def _optional(header: Header) -> Iterator[_Breach]:
    """The reference validator lets these pass."""
    metadata = header.values.get("metadata") or {}
    shapes = {
        "metadata": ("a map of strings", isinstance(metadata, dict) and all(map(_is_text, metadata.values()))),
        "allowed-tools": ("one string of names parted by spaces", _is_text(header.values.get("allowed-tools"))),
        "license": ("a string", _is_text(header.values.get("license"))),
    }
    for key, (shape, fits) in shapes.items():
        if not fits:
            message = f"`{key}` is not {shape}, so agents that hold to the format may not read it."
            yield _Breach(f"type:{key}", message, f"Write it as {shape}.", header.lines[key], True)
    for key in header.values:
        near = [] if key in _KEYS else difflib.get_close_matches(key[:50].lower(), _KEYS, 1, 0.85)
        if near and near[0] not in header.values and near[0] not in ("name", "description"):
            message = f"`{key}` is not a key of the format, and may be a slip for `{near[0]}`."
            yield _Breach(f"key:{key}", message, f"Rename `{key}` to `{near[0]}`.", header.lines[key], True)


def _name(header: Header, folders: tuple[str, ...]) -> Iterator[_Breach]:
    name = unicodedata.normalize("NFKC", header.string("name") or "").strip()
    if not name or len(name) > _LONGEST["name"]:
        return
    line = header.lines["name"]
    folders = tuple(unicodedata.normalize("NFKC", folder) for folder in folders)
    if not _is_well_formed(name):
        message = f"`name` may hold only lower-case letters, digits and single hyphens, {_STRICT}."
        meant = folders[0] if _is_well_formed(folders[0]) else re.sub(r"[\W_]+", "-", name.lower()).strip("-")
        fix = f"Write `name: {meant or 'my-skill'}`" + ", and name the folder alike" * (meant != folders[0])
        yield _Breach("value:name", message, f"{fix}.", line)
    elif name not in folders:
        message = f'The name "{name}" is not that of its folder, so agents differ on what it is called, or skip it.'
        fix = f"Write `name: {folders[0]}`, or rename" if _is_well_formed(folders[0]) else "Rename"
        yield _Breach("value:name", message, f"{fix} the folder to {name}.", line)
    elif not name.isascii():
        message = "`name` has letters beyond a to z, which not every agent takes."
        yield _Breach("value:name", message, "Spell the name and its folder with a to z, digits and `-`.", line, True)


def _is_well_formed(name: str) -> bool:
    return name == name.lower() and all(word.isalnum() for word in name.split("-"))


def _is_text(value: front_matter.Value) -> bool:
    return value is None or isinstance(value, str)
