"""A Markdown file as the agent parses it, and the escaping of its frames."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from whatloads.formats import front_matter
from whatloads.formats.front_matter import Header, ParseError
from whatloads.formats.text import BOM, as_utf8

Types = Mapping[str, tuple[type, ...]]
_KINDS = {str: "text", bool: "true or false", list: "a list", float: "a number", dict: "a map", type(None): "empty"}
_OPENING = re.compile(r"---[ \t]*\r?\n")
_ENTITIES = (("&", "&amp;"), ("<", "&lt;"), (">", "&gt;"), ('"', "&quot;"), ("'", "&apos;"))


class Document(NamedTuple):
    header: Header
    body: str
    whole: str

    @property
    def misplaced_header(self) -> str | None:
        """Why what looks like front matter is none."""
        if self.header.present or not self.body.lstrip().startswith("---"):
            return None
        return "its front matter " + ("is not closed" if self.body.startswith("---") else "does not open on line 1")


def text_of(data: bytes) -> str:
    return as_utf8(data).removeprefix(BOM)


def parse(data: bytes) -> Document:
    whole = text_of(data)
    return _document(*front_matter.split(whole), whole)


def parse_rule(data: bytes) -> Document:
    """In a rule, any line that starts with `---` closes the front matter."""
    whole = text_of(data)
    if (opening := _OPENING.match(whole)) and (end := whole.find("\n---", opening.end() - 1)) >= 0:
        return _document(front_matter.parse_yaml(whole[opening.end() : end + 1]), whole[end + 4 :], whole)
    return Document(front_matter.NO_HEADER, whole, whole)


def _document(header: Header, body: str, whole: str) -> Document:
    if header.repeated:
        key = min(header.repeated)
        header = replace(header, values={}, fault=ParseError(header.lines[key], f"{key} is written twice"))
    return Document(header, body, whole)


def type_fault(header: Header, types: Types) -> ParseError | None:
    """The first key that holds a value of a kind that the agent refuses."""
    for key, allowed in types.items():
        if key in header.values and not isinstance(value := header.values[key], allowed):
            return ParseError(
                header.lines[key], f"{key} is {_KINDS[type(value)]} where it must be {_KINDS[allowed[0]]}"
            )
    return None


def escaped(text: str) -> str:
    for sign, entity in _ENTITIES:
        text = text.replace(sign, entity)
    return text
