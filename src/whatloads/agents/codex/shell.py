"""Models what the model gets when it prints a file, which is how it reads attachments and skills."""

import math
from typing import NamedTuple

from whatloads.formats.text import line_count

_BYTES_PER_TOKEN = 4
_MOST_AT_EACH_END = 20_000
_ALLOWANCE = 1.2
"""Codex allows a tool's result this much more than `tool_output_token_limit`."""
_RESULT_HEADING_TOKENS = 12


class Output(NamedTuple):
    text: str
    cut: str = ""
    """A clause that says what is lost, if anything is."""
    first_lost_line: int | None = None


def bytes_at_each_end(token_limit: int | None) -> int:
    """Return how much of a command's output is kept. The setting can only lower that."""
    if token_limit is None or token_limit > _MOST_AT_EACH_END:
        return _MOST_AT_EACH_END
    tokens = max(0, math.ceil(token_limit * _ALLOWANCE) - _RESULT_HEADING_TOKENS)
    return min(tokens * _BYTES_PER_TOKEN // 2, _MOST_AT_EACH_END)


def describe_limit(kept_at_each_end: int) -> str:
    clause = f"a command's output keeps only {kept_at_each_end:,} bytes at each end"
    return clause if kept_at_each_end == _MOST_AT_EACH_END else f"{clause} (tool_output_token_limit)"


def without_middle(text: str, kept_at_each_end: int) -> Output:
    data = text.encode()
    excess = len(data) - 2 * kept_at_each_end
    if excess <= 0:
        return Output(text)
    head = data[:kept_at_each_end].decode(errors="ignore")
    tail = data[len(data) - kept_at_each_end :].decode(errors="ignore")
    first_lost, last_lost = head.count("\n") + 1, line_count(text) - line_count(tail) + 1
    cut = f"the middle is lost, from line {first_lost:,} to line {last_lost:,}"
    return Output(f"{head}…{estimated_tokens(excess)} tokens truncated…{tail}", cut, first_lost)


def estimated_tokens(byte_count: int) -> int:
    """Return Codex's own estimate, which its limits use in place of a real count."""
    return (byte_count + _BYTES_PER_TOKEN - 1) // _BYTES_PER_TOKEN
