"""This times the file index against the plain matcher in each dialect, on a generated list of files."""

import random
import time
from collections.abc import Callable
from contextlib import suppress

from benchmarks import repository
from whatloads.agents.registry import AGENTS
from whatloads.formats.globs import dialects
from whatloads.formats.globs.dialects import Dialect
from whatloads.formats.globs.engine import GlobError
from whatloads.globs.index import FileIndex

ROOT = "/home/me/shop"
TYPED = [
    "packages/**/*.{ts,tsx}",
    "**/*Controller.cs",
    "**/[A-Z]*e*.test.ts",
    "**/*test*/**/*.py",
    "packages/*/api*/**",
]
SAMPLE = 1000
"""The plain matcher is timed on this many files, and the time is scaled up."""


def seconds(work: Callable[..., object], *arguments: object) -> float:
    start = time.process_time()
    with suppress(GlobError):
        work(*arguments)
    return time.process_time() - start


def count_plainly(dialect: Dialect, patterns: tuple[str, ...], files: list[str]) -> int:
    return sum(dialect.matches(patterns, ROOT, f"{ROOT}/{path}") for path in files)


def measure(count: int) -> None:
    rng = random.Random(0)
    files = repository.file_names(rng, count)
    sample = rng.sample(files, min(SAMPLE, len(files)))
    keys = [(typed[:length],) for typed in TYPED for length in range(1, len(typed) + 1)]
    jobs = {
        "typing": keys,
        "rules": [(repository.pattern(rng, files),) for _ in range(count // repository.FILES_FOR_EACH_RULE)],
    }
    FileIndex(ROOT, sample).select(dialects.CURSOR, ("**/?",), ROOT)  # imports are not what is measured
    print(f"{len(files):,} files, indexed in {seconds(FileIndex, ROOT, files) * 1000:.0f} ms")
    print(f"{'dialect':12} {'job':11} {'plain/index':>11} {'index, all':>11} {'slowest':>9}")
    for dialect in dict.fromkeys(agent.scoping.dialect for agent in AGENTS.values() if agent.scoping):
        for job, rules in jobs.items():
            index = FileIndex(ROOT, files)
            times = {}
            for number, patterns in enumerate(rules):
                times[number] = seconds(index.select, dialect, patterns, ROOT)
            tried = rules[::10]
            plain = sum(seconds(count_plainly, dialect, patterns, sample) for patterns in tried)
            plain *= len(rules) / len(tried) * len(files) / len(sample)
            total, slowest = sum(times.values()), max(times, key=times.__getitem__)
            print(
                f"{dialect.id:12} {f'{job} {len(rules)}':11} {plain / total:10.0f}× {total * 1000:8.0f} ms"
                f" {times[slowest] * 1000:6.0f} ms  {rules[slowest][0]}"
            )
