"""Finds the front matter of a memory that is good YAML, but that Automaker's patterns do not pick up."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from whatloads.agents.automaker import memory_file
from whatloads.engine.problems import parse_errors
from whatloads.formats import front_matter
from whatloads.formats.front_matter import ParseError
from whatloads.formats.text import BOM, as_utf8
from whatloads.model import Code


class Mistake(NamedTuple):
    effect: str
    error: ParseError
    code: Code = Code.NEVER_LOADS
    is_hint: bool = False


def mistakes_in(data: bytes, *, is_always_chosen: bool = False) -> Iterator[Mistake]:
    if as_utf8(data).startswith(f"{BOM}---"):
        effect = "Its front matter is sent as text, and is not used to match tasks"
        yield Mistake(effect, parse_errors.BEHIND_BOM, Code.GARBLED_TEXT)
        return
    if is_always_chosen:
        return
    header, _ = front_matter.read(data)
    file = memory_file.parse(data)
    if re.fullmatch(r"[\d.]+", header.string("importance") or ""):
        line, cause = header.lines.get("importance"), "a number in quotes is not read"
        error = ParseError(line, cause, "type:importance", "Remove the quotes.")
        yield Mistake("This memory is treated as having medium importance", error)
    for key, words in (("tags", file.tags), ("relevantTo", file.relevant_to)):
        effect, line = f"No task matches this memory by its `{key}`", header.lines.get(key)
        if header.values.get(key) and not any(words):
            cause, fix = "only a list on one line is read", f"Write `{key}: [one, two]`."
            yield Mistake(effect, ParseError(line, cause, f"type:{key}", fix))
        elif any(words) and not any(memory_file.terms(word) == [word.lower()] for word in words):
            cause = "each must equal one word of the task"
            fix = "Use single words of three or more letters, without hyphens."
            yield Mistake(effect, ParseError(line, cause, f"key:{key}", fix), is_hint=True)
