"""How the agent parses a Markdown file, and when it refuses a skill, a command or an agent definition."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from whatloads.engine.problems import headers, parse_errors
from whatloads.engine.recorder import Recorder
from whatloads.engine.sources import FileKind
from whatloads.formats import front_matter
from whatloads.formats.front_matter import Header, ParseError
from whatloads.formats.text import BOM, as_utf8, is_utf16
from whatloads.formats.yaml_dialects import LIBYAML
from whatloads.model import Code, Status

_YAML = LIBYAML._replace(refuses_repeated_keys=True)
AllowedTypes = Mapping[str, tuple[type, ...]]
"""The types that each key's value may have. Messages name the first."""

_TYPE_NAMES = {
    str: "text",
    bool: "true or false",
    list: "a list",
    float: "a number",
    dict: "a map",
    type(None): "empty",
}
_FIX_BY_TYPE = {
    str: "Make `{}` quoted text.",
    bool: "Set `{}` to `true` or `false`.",
    list: "Write `{}` as a list, such as `[a, b]`.",
    dict: "Write `{}` as keys with values.",
}
_OPENING_FENCE = re.compile(r"---[ \t]*\r?\n")
_CLOSING_FENCE = "\n---"
_XML_ENTITIES = (("&", "&amp;"), ("<", "&lt;"), (">", "&gt;"), ('"', "&quot;"), ("'", "&apos;"))


class Document(NamedTuple):
    header: Header
    body: str
    text: str
    """The whole file, with its front matter."""

    @property
    def why_header_is_missed(self) -> str | None:
        """Why the agent does not see what looks like front matter, if the file has that."""
        if self.header.present or not self.body.lstrip().startswith("---"):
            return None
        if self.body.startswith("---"):
            return "its front matter is not closed"
        return "its front matter does not start on line 1"

    @property
    def missing_header(self) -> ParseError:
        return parse_errors.HEADLESS.worded(self.why_header_is_missed or parse_errors.HEADLESS.cause)


def decode(data: bytes) -> str:
    return as_utf8(data).removeprefix(BOM)


def parse(data: bytes) -> Document:
    text = decode(data)
    header, body = front_matter.split(text, _YAML)
    return Document(header, body, text)


def parse_rule(data: bytes) -> Document:
    """Parse a rule, in which any line that starts with `---` closes the front matter."""
    text = decode(data)
    opening = _OPENING_FENCE.match(text)
    if not opening or (end := text.find(_CLOSING_FENCE, opening.end() - 1)) < 0:
        return Document(front_matter.NO_HEADER, text, text)
    header = front_matter.parse_yaml(text[opening.end() : end + 1], dialect=_YAML)
    return Document(header, text[end + len(_CLOSING_FENCE) :], text)


def header_error(header: Header, allowed_types: AllowedTypes) -> ParseError | None:
    """Return the front matter's syntax error, or else the first key whose value has a type that the agent refuses."""
    if header.error:
        return header.error
    for key, allowed in allowed_types.items():
        if key in header.values and not isinstance(header.values[key], allowed):
            cause = f"{key} is {_TYPE_NAMES[type(header.values[key])]} where it must be {_TYPE_NAMES[allowed[0]]}"
            fix = _FIX_BY_TYPE[allowed[0]].format(key)
            if header.values[key] is None:
                fix = f"Give `{key}` a value, or delete its line."
            return ParseError(header.lines[key], cause, f"type:{key}", fix)
    return None


def mark_dropped(recorder: Recorder, path: str, kind: FileKind, header: Header, error: ParseError) -> None:
    """Give a file that the agent refuses its status and its problem."""
    data = recorder.peek(path)
    if is_utf16(data):
        return  # Its encoding is the real cause, and reading the file has reported that.
    recorder.set_status(path, Status.BROKEN, f"{error}, so the {kind} is dropped without a warning.", line=error.line)

    as_written = headers.written(data)
    explained = parse_errors.bad_yaml(replace(error, line=error.line or 1))
    if as_written.misplaced and not header.error:
        explained = as_written.misplaced
    is_agent = kind is FileKind.AGENT_DEFINITION
    # Without any front matter, a file among the agent definitions is more likely a note about them.
    is_note = is_agent and not as_written.keys and not path.endswith(".agent.md")
    code = Code.NEVER_LOADS if is_agent else Code.SKILL_DROPPED
    parse_errors.report_borrowed(
        recorder, code, path, explained, f"The model is never told about this {kind}", hint=is_note
    )


def escape_xml(text: str) -> str:
    for character, entity in _XML_ENTITIES:
        text = text.replace(character, entity)
    return text
