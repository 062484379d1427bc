"""The headings, cells and sentences of a comparison, for the command line and the app alike."""

from collections.abc import Sequence
from itertools import groupby

from whatloads.agents.registry import NAMES, PROFILES
from whatloads.analysis.compare import Comparison, Repeat
from whatloads.wording import series

CELL = 7


def headings(agents: Sequence[str]) -> tuple[str, str]:
    """Two lines. Neighbours share a first word that they have in common."""
    top, edge = "", 0
    for word, run in groupby(PROFILES[agent].heading[0] for agent in agents):
        width = CELL * len(list(run))
        top = f"{top and top + ' ':{edge + (width - len(word) + 1) // 2}}{word}"
        edge += width
    return top, "".join(PROFILES[agent].heading[1].center(CELL) for agent in agents)


def totals(comparison: Comparison, agents: Sequence[str]) -> str:
    def figure(agent: str) -> str:
        if agent not in comparison.columns:
            return "?" if agent in comparison.faults else "…"
        tokens = comparison.columns[agent].context.tokens
        return f"{tokens:,}" if tokens < 100_000 else f"{round(tokens / 1000):,}k"

    return "".join(figure(agent).center(CELL) for agent in agents)


def repeat_sentence(repeat: Repeat) -> str:
    times = "twice" if repeat.times == 2 else f"{repeat.times} times"
    what = (
        f"the text of {repeat.paths[0]}" if len(repeat.paths) == 1 else f"the same text, from {series(repeat.paths)},"
    )
    return f"{NAMES[repeat.agent]} gets {what} {times}."
