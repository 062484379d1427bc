"""A memory file and its score. Automaker searches the front matter by pattern; it does not parse it."""

import re
from typing import NamedTuple

from whatloads.formats.text import as_utf8

_OPENING = re.compile(r"---\s*\n")
_CLOSING = re.compile(r"\r?\n---\s*\n")
_STOP_WORDS = """
    the and but for with this that are was were been being have has had does did will would could should may might
    must shall can need dare ought used add create implement build make update fix change modify
"""


class MemoryFile(NamedTuple):
    body: str
    tags: list[str]
    relevant_to: list[str]
    summary: str
    importance: float
    usage: float

    def score(self, file_name: str, task: set[str]) -> float:
        def hits(words: list[str]) -> int:
            return sum(word.lower() in task for word in words)

        name_parts = re.split(r"[-_]", file_name.replace(".md", "", 1))
        points = 4 * hits(name_parts) + 3 * hits(self.tags) + 2 * hits(self.relevant_to) + hits(terms(self.summary))
        return points * self.importance * self.usage


def terms(text: str) -> list[str]:
    stop_words = _STOP_WORDS.split()
    return [word for word in re.findall(r"[a-z0-9]{3,}", text.lower()) if word not in stop_words]


def parse(data: bytes) -> MemoryFile:
    body, header = as_utf8(data), ""
    if (opening := _OPENING.match(body)) and (closing := _CLOSING.search(body, opening.end())):
        header, body = body[opening.end() : closing.start()], body[closing.end() :]

    def value(key: str, shape: str) -> str:
        found = re.search(rf"{key}:\s*+{shape}", header)
        return found[1] if found else ""

    def items(key: str) -> list[str]:
        return [re.sub("['\"]", "", item.strip()) for item in value(key, r"\[([^\]\r\n]*+)\]").split(",")]

    loaded, referenced, successful = (
        int(value(key, r"([0-9]{1,15})") or 0) for key in ("loaded", "referenced", "successfulFeatures")
    )
    usage = 0.5 + referenced / loaded * 0.3 + (successful / referenced if referenced else 0) * 0.2 if loaded else 1
    importance = min(float(value("importance", r"([0-9]*\.?[0-9]+)") or 0.5), 1)
    return MemoryFile(body, items("tags"), items("relevantTo"), value("summary", r"([^\r\n]+)"), importance, usage)
