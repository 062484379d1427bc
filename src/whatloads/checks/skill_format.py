"""Finds where a SKILL.md breaks the Agent Skills format.

This says whether a skill is portable. Whether one particular agent loads it is for that agent's own code to say.
"""

import codecs
import difflib
import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from whatloads import paths
from whatloads.disk.disk import Disk
from whatloads.disk.store import Content
from whatloads.engine.lookalikes import oddity, plain
from whatloads.engine.problems.correctable import correction_for
from whatloads.engine.problems.parse_errors import bad_yaml
from whatloads.engine.problems.typos import is_one_step_from
from whatloads.formats import front_matter
from whatloads.formats.corrections import Correction, RenameKey
from whatloads.formats.front_matter import Header
from whatloads.formats.text import decode, is_utf16, line_count
from whatloads.model import Code, Problem

FILE_NAME = "SKILL.md"
UNREADABLE_KEYS = ("utf-16", "bom", "yaml", "front-matter-position", "no-front-matter")
"""The keys of the problems that keep a strict reader from all of the front matter."""
LENGTH_KEY = "length"

_MOST_CHARACTERS = {"name": 64, "description": 1024, "compatibility": 500}
_MOST_LINES = 500
_REQUIRED = {"name": "the folder's name", "description": "what the skill does and when to use it"}
"""The keys that every skill needs, each with what it should hold."""
_KNOWN_KEYS = (
    *("name", "description", "license", "compatibility", "metadata", "allowed-tools"),
    # These are not part of the format, but several agents read them.
    *("disable-model-invocation", "user-invocable", "argument-hint"),
)
_NOT_PORTABLE = "This skill is not portable to agents that enforce the Agent Skills format"
"""It must not say that the skill is skipped, because the finding lists the agents that accept it."""


class _Violation(NamedTuple):
    """A `Problem` without its path, so that it can be cached with the file's contents."""

    key: str
    cause: str
    fix: str
    line: int | None = 1
    effect: str = _NOT_PORTABLE
    is_hint: bool = False
    correction: Correction | None = None


def problems(disk: Disk, path: str, shown: str) -> Iterator[Problem]:
    try:
        content = disk.content(path)
    except OSError:
        return
    header, _ = content.parsed(front_matter.read)
    violations = content.derived(_check_contents)
    folder, real_folder = paths.name(paths.parent(path)), paths.name(paths.parent(disk.real(path)))
    for violation in (*violations, *_check_name(header, folder, real_folder)):
        correction = violation.correction or correction_for(violation.key)
        yield Problem(Code.SKILL_FORMAT, shown, **violation._replace(correction=correction)._asdict())


def _check_contents(content: Content) -> list[_Violation]:
    text = decode(content.data)
    header, _ = content.parsed(front_matter.read)
    violations = [*_check_encoding(content.data), *_check_front_matter(text, header)]
    if header.present and not header.error:
        violations += [*_check_strings(header), *_check_optional_values(header), *_check_unknown_keys(header)]
    if (lines := line_count(text)) > _MOST_LINES:
        effect = (
            f"All of its {lines:,} lines are sent on each use, but the Agent Skills format recommends fewer than "
            f"{_MOST_LINES}"
        )
        fix = "Move details into files that the skill points to."
        violations.append(_Violation(LENGTH_KEY, cause="", fix=fix, line=None, effect=effect, is_hint=True))
    return violations


def _check_encoding(data: bytes) -> Iterator[_Violation]:
    fix = "Save it as UTF-8 without a BOM."
    if is_utf16(data):
        yield _Violation("utf-16", "the file is saved as UTF-16", fix)
    elif data.startswith(codecs.BOM_UTF8):
        yield _Violation("bom", "a BOM comes before the front matter", fix)


def _check_front_matter(text: str, header: Header) -> Iterator[_Violation]:
    if isinstance(header.error, front_matter.OverLimit):  # It has a finding of its own.
        return
    if header.error:
        invalid = bad_yaml(header.error)
        yield _Violation("yaml", invalid.cause, invalid.fix, invalid.line)
    elif header.present:
        return
    elif text.startswith("---"):
        yield _Violation("yaml", "the front matter is never closed", "End it with a `---` line.")
    elif re.search(r"(?m)^[ \t]*---\s*\n(?:name|description):", text[:2000]):
        fix = "Delete everything above the first `---`."
        yield _Violation("front-matter-position", "the front matter is not at the top of the file", fix)
    else:
        fix = "Begin the file with `name` and `description` between two `---` lines."
        yield _Violation("no-front-matter", "the file has no front matter", fix)


def _check_strings(header: Header) -> Iterator[_Violation]:
    for key, most in _MOST_CHARACTERS.items():
        value, line = header.values.get(key), header.lines.get(key, 1)
        if value is None or (isinstance(value, str) and not value.strip()):
            if key not in _REQUIRED:
                if key in header.values:
                    effect = "This skill may not be portable to agents that enforce the Agent Skills format"
                    fix = f"Give `{key}` a value, or delete the key."
                    yield _Violation(f"size:{key}", f"`{key}` is empty", fix, line, effect)
            elif key in header.values:
                fix = f"Give `{key}` a value: {_REQUIRED[key]}."
                yield _Violation(f"missing:{key}", f"its `{key}` is empty", fix, line)
            else:
                yield _Violation(f"missing:{key}", f"it has no `{key}`", f"Add `{key}`, with {_REQUIRED[key]}.", line)
        elif not isinstance(value, str):
            yield _Violation(f"type:{key}", f"`{key}` is not a string", "Write it as text in quotes.", line)
        elif len(value.strip()) > most:
            cause = f"`{key}` has {len(value.strip()):,} characters"
            yield _Violation(f"size:{key}", cause, f"Shorten it to {most:,} characters.", line)


def _check_optional_values(header: Header) -> Iterator[_Violation]:
    """These are hints, because the format's reference validator lets them pass."""
    wanted_types = {}
    metadata = header.values.get("metadata")
    is_map_of_strings = isinstance(metadata, dict) and all(isinstance(value, str) for value in metadata.values())
    if metadata is not None and not is_map_of_strings:
        wanted_types["metadata"] = "a map of strings"
    if not _is_text_or_absent(header.values.get("allowed-tools")):
        wanted_types["allowed-tools"] = "one string of names separated by spaces"
    if not _is_text_or_absent(header.values.get("license")):
        wanted_types["license"] = "a string"
    for key, wanted in wanted_types.items():
        effect = f"Agents that enforce the Agent Skills format may not read `{key}`"
        fix = f"Write it as {wanted}."
        yield _Violation(f"type:{key}", f"it is not {wanted}", fix, header.lines[key], effect, is_hint=True)


def _check_unknown_keys(header: Header) -> Iterator[_Violation]:
    for key in header.values:
        if key in _KNOWN_KEYS:
            continue
        for meant in difflib.get_close_matches(key[:50].lower(), _KNOWN_KEYS, n=1, cutoff=0.85):
            if meant not in header.values and meant not in _REQUIRED:  # A missing key has a finding of its own.
                effect = f"`{key}` is not a key of the Agent Skills format, and may be a typo for `{meant}`"
                fix = f"Rename `{key}` to `{meant}`."
                correction = (
                    RenameKey(key, meant) if is_one_step_from(key.encode(errors="replace"), meant.encode()) else None
                )
                yield _Violation(
                    f"key:{key}",
                    cause="",
                    fix=fix,
                    line=header.lines[key],
                    effect=effect,
                    is_hint=True,
                    correction=correction,
                )


def _check_name(header: Header, folder: str, real_folder: str) -> Iterator[_Violation]:
    """`folder` is the name of the skill's folder as the agent finds it, and `real_folder` with links followed."""
    name = unicodedata.normalize("NFKC", header.string("name") or "").strip()
    if not name or len(name) > _MOST_CHARACTERS["name"]:
        return
    line = header.lines["name"]
    folder, real_folder = (unicodedata.normalize("NFKC", folder_name) for folder_name in (folder, real_folder))
    if not _is_well_formed(name):
        if _is_well_formed(folder):
            fix = f"Write `name: {folder}`."
        else:
            suggestion = re.sub(r"[\W_]+", "-", name.lower()).strip("-") or "my-skill"
            fix = f"Write `name: {suggestion}`, and give the folder the same name."
        cause = "`name` may contain only lower-case letters, digits and single hyphens"
        if not name.isascii() and (odd := oddity(header.string("name") or "")):
            cause += f", and it contains {odd}"
        yield _Violation("value:name", cause, fix, line)
    elif name not in (folder, real_folder):
        fix = f"Rename the folder to {name}."
        if _is_well_formed(folder):
            fix = f"Write `name: {folder}`, or rename the folder to {name}."
        effect = "Agents differ on what this skill is called, or skip it"
        cause = f'the name "{name}" does not match the name of its folder'
        if plain(folder) == name:
            cause += f", which contains {oddity(folder)}"
        yield _Violation("value:name", cause, fix, line, effect)
    elif not name.isascii():
        fix = "Spell the name and its folder with a to z, digits and `-`."
        effect = "Not every agent accepts this skill"
        yield _Violation("value:name", "`name` has letters other than a to z", fix, line, effect, is_hint=True)


def _is_well_formed(name: str) -> bool:
    return name == name.lower() and all(word.isalnum() for word in name.split("-"))


def _is_text_or_absent(value: front_matter.Value) -> bool:
    return value is None or isinstance(value, str)
