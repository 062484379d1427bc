"""Measures whole commands on the generated repositories and on the demo."""

import subprocess
import sys

from benchmarks import repository
from benchmarks.process import Command
from benchmarks.results import medians, peak_memory, ratio
from benchmarks.setting import WHATLOADS, Setting

_WALK = "import os, sys\nfor _ in os.walk(sys.argv[1]): pass"
_LIST_LIBRARIES = """
import sys
from whatloads.cli import main
main(sys.argv[1:])
print(*(name for name in sys.modules if not name.startswith(("whatloads", "_"))), file=sys.stderr)
"""
_CHECK_FLAGS = ("--agent=claude-code", "--agent=codex", "--agent=copilot-vscode", "--budget=8000")
_MOST_FOR_TEN_TIMES_THE_FILES = 12


def start(setting: Setting) -> None:
    """Measure a command that has little to do, so that its start is most of its time."""
    arguments = ("show", setting.demo, "--format=prompt")
    listing = subprocess.run(
        [sys.executable, "-c", _LIST_LIBRARIES, *arguments], env=setting.env, capture_output=True, check=True
    )
    libraries = listing.stderr.decode().splitlines()[-1].split()
    jobs = {
        "prompt": Command([*WHATLOADS, *arguments], setting.env),
        "imports": Command([sys.executable, "-c", f"for name in {libraries}: __import__(name)"], setting.env),
    }
    seconds = medians(jobs, setting.rounds)
    ratio("`show --format prompt` on the demo, against its imports", seconds["prompt"], seconds["imports"], 1.5)


def show(setting: Setting) -> None:
    jobs = {"walk": Command([sys.executable, "-c", _WALK, setting.big], setting.env)}
    jobs |= _in_both_sizes(setting, "show", "--format=json")
    jobs |= _in_both_sizes(setting, "compare", "--all")
    seconds = medians(jobs, setting.rounds)
    ratio("`show --format json`, against `os.walk`", seconds["show"], seconds["walk"], 4)
    ratio("`compare --all`, against `show`", seconds["compare"], seconds["show"], 3)
    _report_growth("show", seconds)
    _report_growth("compare", seconds)


def check(setting: Setting) -> None:
    jobs = {"show": Command([*WHATLOADS, "show", setting.big, "--format=json"], setting.env)}
    jobs |= _in_both_sizes(setting, "check", *_CHECK_FLAGS)
    seconds = medians(jobs, setting.slow_rounds)
    ratio("`check` of three agents with a budget, against `show`", seconds["check"], seconds["show"], 6)
    _report_growth("check", seconds)
    peak_memory("that `check`", jobs["check"].peak_megabytes)


def cost(setting: Setting) -> None:
    repository.add_history(setting.big, setting.sources)
    jobs = {
        name: Command([*WHATLOADS, name, setting.big, "--agent=claude-code"], setting.env) for name in ("cost", "check")
    }
    seconds = medians(jobs, setting.slow_rounds)
    ratio("`cost`, against `check` of the same agent", seconds["cost"], seconds["check"], 2)


def _in_both_sizes(setting: Setting, name: str, *flags: str) -> dict[str, Command]:
    return {
        name: Command([*WHATLOADS, name, setting.big, *flags], setting.env),
        f"small {name}": Command([*WHATLOADS, name, setting.small, *flags], setting.env),
    }


def _report_growth(name: str, seconds: dict[str, float]) -> None:
    what = f"`{name}`, against a repository a tenth the size"
    ratio(what, seconds[name], seconds[f"small {name}"], _MOST_FOR_TEN_TIMES_THE_FILES)
