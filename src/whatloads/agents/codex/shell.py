"""Models what the model gets when it prints a file, which is how it reads attachments and skills."""

from typing import NamedTuple

from whatloads.formats.text import line_count

_BYTES_PER_TOKEN = 4
_KEPT_AT_EACH_END = 20_000
OUTPUT_LIMIT = f"a command's output keeps only {_KEPT_AT_EACH_END:,} bytes at each end"


class Output(NamedTuple):
    text: str
    cut: str = ""
    """A clause that says what is lost, if anything is."""
    first_lost_line: int | None = None


def print_file(text: str) -> Output:
    data = text.encode()
    excess = len(data) - 2 * _KEPT_AT_EACH_END
    if excess <= 0:
        return Output(text)
    head = data[:_KEPT_AT_EACH_END].decode(errors="ignore")
    tail = data[-_KEPT_AT_EACH_END:].decode(errors="ignore")
    first_lost, last_lost = head.count("\n") + 1, line_count(text) - line_count(tail) + 1
    cut = f"the middle is lost, from line {first_lost:,} to line {last_lost:,}"
    return Output(f"{head}…{estimated_tokens(excess)} tokens truncated…{tail}", cut, first_lost)


def estimated_tokens(byte_count: int) -> int:
    """Return Codex's own estimate, which its limits use in place of a real count."""
    return (byte_count + _BYTES_PER_TOKEN - 1) // _BYTES_PER_TOKEN
