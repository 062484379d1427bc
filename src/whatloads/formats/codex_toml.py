"""TOML as Codex reads it: version 1.1, whose inline tables may span lines and end in a comma."""

import re

from whatloads.formats.front_matter import ParseError
from whatloads.formats.settings import LARGEST_TOML, Settings, toml
from whatloads.formats.text import decode

_STRING = r'''"""(?:[^"\\]|\\.|"(?!""))*+"{0,5}|'{3}(?:[^']|'(?!''))*+'{0,5}|"(?:[^"\\\n]|\\.)*+"?|'[^'\n]*+'?'''
_TOKEN = re.compile(rf"{_STRING}|#[^\n]*+|\s++|[^\s\"'#,{{}}\[\]]++|.", re.DOTALL)


def parse(data: bytes) -> Settings | ParseError:
    found = toml(data)
    if isinstance(found, ParseError) and b"{" in data and len(data) <= LARGEST_TOML:
        return toml(_with_flat_tables(decode(data)).encode())
    return found


def _with_flat_tables(text: str) -> str:
    """Each inline table on one line. Its line breaks follow it, so that a later fault keeps its line."""
    kept: list[str] = []
    brackets: list[str] = []
    owed_lines = 0
    for token in _TOKEN.findall(text):
        if brackets[-1:] == ["{"] and (token.isspace() or token.startswith("#")):
            owed_lines += token.count("\n")
            continue
        if token == "}" and kept[-1:] == [","]:
            kept.pop()
        kept.append(token)
        if token in ("{", "["):
            brackets.append(token)
        elif token in ("}", "]") and brackets:
            brackets.pop()
        if not brackets and owed_lines:
            kept.append("\n" * owed_lines)
            owed_lines = 0
    return "".join(kept)
