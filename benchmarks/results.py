"""Figures, each against its target, as the rows of a Markdown table."""

import statistics
from collections.abc import Callable, Mapping

HEAD = "| What | Measured | Target | |\n| --- | --- | --- | --- |"
MOST_MEGABYTES = 250


def medians(jobs: Mapping[str, Callable[[], float]], rounds: int) -> dict[str, float]:
    """Return each job's median time, which leaves out a first run that finds the disk's cache cold.

    The jobs take turns, so that a busy moment of the machine slows them all.
    """
    times: dict[str, list[float]] = {name: [] for name in jobs}
    for _ in range(rounds):
        for name, job in jobs.items():
            times[name].append(job())
    return {name: statistics.median(seconds) for name, seconds in times.items()}


def ratio(what: str, seconds: float, baseline: float, most: float) -> None:
    measured = f"{seconds / baseline:.1f}× ({seconds * 1000:,.0f} ms against {baseline * 1000:,.0f})"
    row(what, measured, f"{most:g}×", is_met=seconds / baseline <= most)


def latency(what: str, samples: list[float], most: int) -> None:
    middle, worst = statistics.median(samples) * 1000, max(samples) * 1000
    row(what, f"{middle:.0f} ms (worst of {len(samples)}: {worst:.0f})", f"{most} ms", is_met=middle <= most)


def peak_memory(what: str, megabytes: float) -> None:
    target = f"under {MOST_MEGABYTES} MB"
    row(f"peak memory of {what}", f"{megabytes:.0f} MB", target, is_met=megabytes < MOST_MEGABYTES)


def row(what: str, measured: str, target: str, *, is_met: bool) -> None:
    print(f"| {what} | {measured} | {target} | {'met' if is_met else '**missed**'} |", flush=True)
