"""Figures, each against its target, as the rows of a Markdown table."""

import statistics
from collections.abc import Callable, Mapping

HEAD = "| What | Measured | Target | |\n| --- | --- | --- | --- |"


def medians(jobs: Mapping[str, Callable[[], float]], rounds: int) -> dict[str, float]:
    """The jobs take turns, so that a busy moment of the machine hits them all. A first round warms the disk's cache."""
    times = [[job() for job in jobs.values()] for _ in range(rounds + 1)][1:]
    return {name: statistics.median(column) for name, column in zip(jobs, zip(*times, strict=True), strict=True)}


def ratio(what: str, seconds: float, baseline: float, most: float) -> None:
    measured = f"{seconds / baseline:.1f}× ({seconds * 1000:,.0f} ms against {baseline * 1000:,.0f})"
    row(what, measured, f"{most:g}×", is_met=seconds / baseline <= most)


def latency(what: str, samples: list[float], most: int) -> None:
    middle, worst = statistics.median(samples) * 1000, max(samples) * 1000
    row(what, f"{middle:.0f} ms (worst of {len(samples)}: {worst:.0f})", f"{most} ms", is_met=middle <= most)


def row(what: str, measured: str, target: str, *, is_met: bool) -> None:
    print(f"| {what} | {measured} | {target} | {'met' if is_met else '**missed**'} |", flush=True)
