"""Whole commands, each in a new process."""

import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

from benchmarks.results import medians, ratio
from benchmarks.setting import WHATLOADS, Setting

_WALK = "import os, sys\nfor _ in os.walk(sys.argv[1]): pass"
_LIST_IMPORTS = """
import sys
from whatloads.cli import main
main(sys.argv[1:])
print(*(name for name in sys.modules if not name.startswith(("whatloads", "_"))), file=sys.stderr)
"""
_THREE_AGENTS = ("--agent=claude-code", "--agent=codex", "--agent=copilot-vscode")


def measure(setting: Setting) -> None:
    def timed(*command: str | Path) -> Callable[[], float]:
        def run() -> float:
            start = time.perf_counter()
            done = subprocess.run(command, env=setting.env, capture_output=True)
            if done.returncode > 1:
                raise RuntimeError(done.stderr.decode())
            return time.perf_counter() - start

        return run

    prompt = ("show", setting.demo, "--format=prompt")
    listing = subprocess.run([sys.executable, "-c", _LIST_IMPORTS, *prompt], env=setting.env, capture_output=True)
    imports = f"for name in {listing.stderr.decode().splitlines()[-1].split()}: __import__(name)"
    jobs = {"walk": timed(sys.executable, "-c", _WALK, setting.big), "imports": timed(sys.executable, "-c", imports)}
    jobs["prompt"] = timed(*WHATLOADS, *prompt)
    for size, folder in (("", setting.big), ("small ", setting.small)):
        jobs[f"{size}show"] = timed(*WHATLOADS, "show", folder, "--format=json")
        jobs[f"{size}compare"] = timed(*WHATLOADS, "compare", folder, "--all")
        jobs[f"{size}check"] = timed(*WHATLOADS, "check", folder, *_THREE_AGENTS, "--budget=8000")
    seconds = medians(jobs, setting.rounds)
    ratio("`show --format json`, against `os.walk`", seconds["show"], seconds["walk"], 4)
    ratio("`show --format prompt` on the demo, against its imports", seconds["prompt"], seconds["imports"], 1.5)
    ratio("`compare --all`, against `show`", seconds["compare"], seconds["show"], 3)
    ratio("`check` of three agents with a budget, against `show`", seconds["check"], seconds["show"], 6)
    for name in ("show", "compare", "check"):
        ratio(f"`{name}`, against a repository a tenth the size", seconds[name], seconds[f"small {name}"], 12)
