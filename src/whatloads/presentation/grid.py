"""This module words the table of files against agents, for the `compare` command and the app's Compare tab."""

from collections.abc import Iterable, Sequence
from itertools import groupby

from whatloads.agents.registry import NAMES, PROFILES
from whatloads.analysis.compare import Comparison, Repeat, Row
from whatloads.model import Status
from whatloads.presentation.chat_text import more_mark
from whatloads.wording import series

CELL = 7
"""The width of an agent's column."""


def headings(agents: Sequence[str]) -> tuple[str, str]:
    """Return the two lines of column headings.

    Neighbouring agents with the same first word, such as "Copilot", get it once, centred above their columns.
    """
    neighbours = groupby(PROFILES[agent].heading[0] for agent in agents)
    upper_line = _centred((word, CELL * len(list(group))) for word, group in neighbours)
    lower_line = _centred((PROFILES[agent].heading[1], CELL) for agent in agents)
    return upper_line, lower_line


def _centred(words_and_widths: Iterable[tuple[str, int]]) -> str:
    """Return a line with each word in the middle of a column of its width."""
    line = ""
    column_start = 0
    for word, width in words_and_widths:
        if word:
            gap = " " if line else ""  # A word that is wider than its column must not touch the next one.
            line = (line + gap).ljust(column_start + (width - len(word) + 1) // 2) + word
        column_start += width
    return line


def statuses_in(rows: Iterable[Row]) -> list[Status]:
    """Return the statuses that a legend of these rows must explain."""
    shown = {status for row in rows for status in row.statuses.values()}
    return [status for status in Status if status in shown]


def totals(comparison: Comparison, agents: Sequence[str]) -> str:
    """Return the row of token totals. It has "…" for an agent that is not ready yet, and "?" for one that failed."""
    return "".join(_total(comparison, agent).center(CELL) for agent in agents)


def is_ignored_by_all(row: Row) -> bool:
    return set(row.statuses.values()) == {Status.IGNORED}


def repeat_sentence(repeat: Repeat) -> str:
    """Say that an agent is sent the same text more than once."""
    times = "twice" if repeat.times == 2 else f"{repeat.times} times"
    if len(repeat.paths) == 1:
        return f"{NAMES[repeat.agent]} gets the text of {repeat.paths[0]} {times}."
    return f"{NAMES[repeat.agent]} gets the same text, from {series(repeat.paths)}, {times}."


def _total(comparison: Comparison, agent: str) -> str:
    if agent not in comparison.columns:
        return "?" if agent in comparison.errors else "…"
    context = comparison.columns[agent].context
    mark = more_mark(context)
    in_full = f"{context.tokens:,}{mark}"
    return in_full if len(in_full) < CELL else f"{round(context.tokens / 1000):,}k{mark}"
