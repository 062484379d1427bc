"""A Markdown file as Intent Architect is taken to read it."""

from typing import NamedTuple

from whatloads.formats import front_matter
from whatloads.formats.front_matter import Header
from whatloads.formats.text import decode


class Document(NamedTuple):
    header: Header
    body: str


def parse(data: bytes) -> Document:
    header, body = front_matter.split(decode(data))
    return Document(header, body.strip())
