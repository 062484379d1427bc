"""Measure whatloads against its targets, on repositories generated in a temporary folder. It needs Linux."""

import argparse
import tempfile
from pathlib import Path

from benchmarks import app, commands, globs
from benchmarks.results import HEAD
from benchmarks.setting import lay_out

PARTS = {
    "commands": commands.measure,
    "launch": app.launches,
    "keys": app.keys,
    "saves": app.saves,
    "memory": app.memory,
}


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("--only", action="append", choices=[*PARTS, "globs"], help="one part; repeats")
    parser.add_argument("--files", type=int, default=100_000, help="in the big repository (default: 100000)")
    parser.add_argument("--rounds", type=int, default=7, help="of each command and launch (default: 7)")
    options = parser.parse_args()
    if parts := [measure for name, measure in PARTS.items() if name in (options.only or PARTS)]:
        with tempfile.TemporaryDirectory(prefix="whatloads-benchmark-") as folder:
            setting = lay_out(Path(folder), options.files, options.rounds)
            print(HEAD)
            for measure in parts:
                measure(setting)
    if "globs" in (options.only or ()):
        globs.measure(options.files)


main()
