"""Parses and scores a memory file. Automaker does not read its front matter as YAML, but searches it for patterns."""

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
    usefulness: float
    """A factor from the counts that Automaker keeps of how often the file has helped."""

    def score(self, file_name: str, task_terms: set[str]) -> float:
        if not task_terms:
            return self.importance

        def hits(words: list[str]) -> int:
            return sum(word.lower() in task_terms for word in words)

        name_words = re.split(r"[-_]", file_name.replace(".md", "", 1))
        points = 4 * hits(name_words) + 3 * hits(self.tags) + 2 * hits(self.relevant_to) + hits(terms(self.summary))
        return points * self.importance * self.usefulness


def terms(text: str) -> list[str]:
    """Return the words of a text that Automaker compares."""
    stop_words = _STOP_WORDS.split()
    return [word for word in re.findall(r"[a-z0-9]{3,}", text.lower()) if word not in stop_words]


def parse(data: bytes) -> MemoryFile:
    body, header = as_utf8(data), ""
    if (opening := _OPENING.match(body)) and (closing := _CLOSING.search(body, opening.end())):
        header, body = body[opening.end() : closing.start()], body[closing.end() :]
    importance = _value(header, "importance", r"([0-9]*\.?[0-9]+)")
    return MemoryFile(
        body,
        tags=_items(header, "tags"),
        relevant_to=_items(header, "relevantTo"),
        summary=_value(header, "summary", r"([^\r\n]+)"),
        importance=min(float(importance), 1) if importance else 0.5,
        usefulness=_usefulness(header),
    )


def _usefulness(header: str) -> float:
    loaded, referenced = _count(header, "loaded"), _count(header, "referenced")
    if not loaded:
        return 1
    success_rate = _count(header, "successfulFeatures") / referenced if referenced else 0
    return 0.5 + referenced / loaded * 0.3 + success_rate * 0.2


def _count(header: str, key: str) -> int:
    return int(_value(header, key, r"([0-9]{1,15})") or 0)


def _items(header: str, key: str) -> list[str]:
    """Only a list in brackets on one line counts."""
    items = _value(header, key, r"\[([^\]\r\n]*+)\]").split(",")
    return [re.sub("['\"]", "", item.strip()) for item in items]


def _value(header: str, key: str, pattern: str) -> str:
    """Return what the pattern's group captures after a key, or an empty string."""
    match = re.search(rf"{key}:\s*+{pattern}", header)
    return match[1] if match else ""
