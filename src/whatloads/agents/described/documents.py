"""Parses a file as a step says, and decides by its front matter when it is sent."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from whatloads import paths
from whatloads.agents.described.description import Activation, FrontMatter, Globs, Mode, Step
from whatloads.agents.described.places import Places, has_nested_places
from whatloads.engine import steps
from whatloads.engine.cost_probe import ScopedFile
from whatloads.formats import front_matter
from whatloads.formats.front_matter import NO_HEADER, Header, ParseError, Value
from whatloads.formats.globs import plain
from whatloads.formats.globs.dialects import Dialect, Patterns
from whatloads.formats.globs.engine import check_count
from whatloads.formats.text import decode

_KEY_AND_VALUE = re.compile(r"([\w-]+):(.*)")
_FIELD = re.compile(r"\{(\w+)\}")


class Document(NamedTuple):
    header: Header
    body: str
    first_line: int = 1
    """The line of the file on which the body begins."""


def _plain(data: bytes) -> Document:
    return _document(NO_HEADER, decode(data), decode(data))


def _with_yaml(data: bytes) -> Document | ParseError:
    header, body = front_matter.split(decode(data))
    return header.error or _document(header, body, decode(data))


def with_lines(data: bytes) -> Document:
    text = decode(data)
    header, body = front_matter.split(text)
    if header.error:
        header = _read_lines(text[: len(text) - len(body)].splitlines()[1:-1])
    return _document(header, body, text)


PARSERS = {FrontMatter.NONE: _plain, FrontMatter.YAML: _with_yaml, FrontMatter.LINES: with_lines}


def _document(header: Header, body: str, whole: str) -> Document:
    first_line = whole.count("\n", 0, len(whole) - len(body.lstrip())) + 1
    return Document(header, body.strip(), first_line)


def _read_lines(lines: list[str]) -> Header:
    values: dict[str, Value] = {}
    key_lines = {}
    items: list[Value] = []
    for number, line in enumerate(lines, 2):
        if pair := _KEY_AND_VALUE.match(line):
            key, written, items = pair[1], pair[2].strip(), []
            if written.startswith("[") and written.endswith("]"):
                items += map(_unquoted, plain.split_at_commas(written[1:-1]))
                written = ""
            values[key], key_lines[key] = _unquoted(written) or items, number
        elif line.lstrip().startswith("- "):
            items.append(_unquoted(line.lstrip()[2:].strip()))
    return Header(values, key_lines)


def _unquoted(text: str) -> str:
    return text[1:-1] if len(text) > 1 and text[0] == text[-1] and text[0] in "'\"" else text


class Decision(NamedTuple):
    """What a file's front matter makes of it."""

    mode: Mode
    why: str = ""
    """A clause, which is empty if the step has no modes that could apply."""
    line: int | None = None
    unmatched_key: str = ""
    """If no row with a condition fits, the key that would have changed that."""


def is_switch(mode: Mode) -> bool:
    """Whether a row lets an author switch a file off on purpose."""
    return mode.then is Activation.OFF and bool(mode.key)


def decide(modes: Sequence[Mode], header: Header) -> Decision:
    for mode in modes:
        values, line = [value for value in header.strings(mode.key) or [] if value], header.lines.get(mode.key)
        if not mode.key:
            return _by_default(mode, modes, header)
        if mode.value is None and values:
            return Decision(mode, f"it has {mode.key} (line {line})", line)
        if mode.value in values:
            return Decision(mode, f"{mode.key} is {mode.value} (line {line})", line)
    return Decision(Mode(Activation.ALWAYS))


def _by_default(mode: Mode, modes: Sequence[Mode], header: Header) -> Decision:
    key = next((row.key for row in modes if row.key and row.then is not Activation.OFF), "")
    if not key:
        return Decision(mode)
    if value := header.scalar(key):
        line = header.lines[key]
        written = f'{key} is "{value}" (line {line})'
        if mode.then is Activation.ALWAYS:
            why = f"{written}, which is not a known value and is assumed to have no effect"
            return Decision(mode._replace(assumed=True), why, line, key)
        is_switched_off = value == "false"
        return Decision(mode, written if is_switched_off else f"{written}, which does not turn it on", line, key)
    why = why_no_value(header, key)
    if mode.then is Activation.ALWAYS:
        why += ", and such a rule always loads"
    return Decision(mode, why, None, key)


def why_no_value(header: Header, key: str) -> str:
    """Return a clause for a key from which the agent gets nothing that it can use."""
    if key not in header.lines:
        return f"it has no {key}"
    state = "has a value of the wrong type" if header.values.get(key) else "is empty"
    return f"{key} (line {header.lines[key]}) {state}"


def dialect_of(globs: Globs, rule: str | None = None) -> Dialect:
    """`rule` is the absolute path of the file that holds the patterns."""
    folder = paths.parent(rule) if rule else "."
    return plain.dialect(globs.bare, splits_at_commas=globs.split, rule_folder=folder)


class Scoped(NamedTuple):
    """The patterns in a file's front matter."""

    key: str
    line: int | None
    patterns: Patterns


def scope_of(globs: Globs, header: Header) -> Scoped:
    key = next((key for key in globs.keys if key in header.values), globs.keys[0])
    split = dialect_of(globs).split
    patterns = tuple(pattern for value in header.strings(key) or [] for pattern in split(value))
    return Scoped(key, header.lines.get(key), patterns)


def first_match(
    places: Places, globs: Globs, path: str, scoped: Scoped, base: str, text: str | None
) -> steps.Match | None:
    """Return the first attachment that a file's patterns match. `text` is what a match adds, if that is known."""
    file = ScopedFile(path, dialect_of(globs, path), scoped.patterns, base, text)
    reach = places.start if has_nested_places(places.description) else ""

    def matching_pattern(attachment: str) -> str | None:
        check_count(file.patterns)
        return file.matching_pattern(attachment) if paths.is_within(attachment, reach) else None

    return steps.match_scoped_file(places.builder, file, scoped.line, matching_pattern)


def fill(template: str, **fields: str) -> str:
    return _FIELD.sub(lambda match: fields.get(match[1], match[0]), template)


def assumptions_about(step: Step, *subjects: str) -> list[str]:
    """Return the step's assumptions about any of these keys, places or names, and about the whole step."""
    return [step.assumed[subject] for subject in ("step", *subjects) if subject in step.assumed]


def mentioned_names(signs: Sequence[str], message: str) -> dict[str, str]:
    """Return each name that follows one of the signs in a message, with the sign."""
    names: dict[str, str] = {}
    for word in message.split():
        for sign in signs:
            if word.startswith(sign):
                names.setdefault(word.removeprefix(sign).rstrip(".,;:!?)"), sign)
    return names
