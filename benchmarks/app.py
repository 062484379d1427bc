"""Measures the app: the time from a key or a saved file to the screen, and its memory."""

import os
import random
import re
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

from benchmarks.results import latency, medians, ratio, row
from benchmarks.setting import WHATLOADS, Setting
from benchmarks.terminal import Terminal, terminal
from whatloads.agents.registry import DEFAULT_AGENTS, NAMES
from whatloads.formats.globs.dialects import CLAUDE
from whatloads.globs.rules import index_of
from whatloads.project import Project
from whatloads.scenario import Machine

_EMPTY_APP = """
from textual.app import App
from textual.widgets import Label
class Empty(App):
    def compose(self):
        yield Label("first frame")
Empty().run()
"""
_BUILD = """
import itertools, pathlib, sys, time
folders = [pathlib.Path(sys.argv[1], name) for name in ("dist", "generated")]
for number in itertools.count():
    folder = folders[number % 2]
    folder.mkdir(exist_ok=True)
    (folder / f"chunk-{number % 1000}.js").write_text(str(number))
    time.sleep(0.002)
"""
_COUNTS = r"New chat ≈[\d,]+"
_GROWN = r"tokens \+\d"
_UP = "\x1b[A"
_TYPED = "packages/*/**/*Order*.ts"
_UNTIMED_KEYS = len("packages/")
_SAMPLES = 12
_REFRESHES = 200
_WARM_UP_REFRESHES = 50
_MOST_MEGABYTES = 250
_FLAT = 1.05
_IDLE_SECONDS = 10


def launches(setting: Setting) -> None:
    def timed(pattern: str, *command: str | Path) -> Callable[[], float]:
        def run() -> float:
            with terminal(command, setting.env) as screen:
                return screen.until(pattern)

        return run

    jobs = {"empty": timed("first frame", sys.executable, "-c", _EMPTY_APP)}
    jobs |= {name: timed(_COUNTS, *WHATLOADS, getattr(setting, name)) for name in ("demo", "big")}
    seconds = medians(jobs, setting.rounds)
    ratio("launch to the counts on the demo, against an empty app", seconds["demo"], seconds["empty"], 2.5)
    ratio("launch to the counts, against an empty app", seconds["big"], seconds["empty"], 5)


def keys(setting: Setting) -> None:
    with terminal([*WHATLOADS, setting.big], setting.env) as screen:
        screen.until(r"\d files")
        screen.rest(2)
        latency("attach a file", _attachments(screen, setting), 50)
        latency("switch the agent", _switches(screen), 150)
        latency("a key in a glob, to its count", _typing(screen, setting), 50)


def saves(setting: Setting) -> None:
    with terminal([*WHATLOADS, setting.big], setting.env) as screen:
        screen.until(r"\d files")
        screen.rest(3)
        latency("save to screen", _saves(screen, setting, _SAMPLES), 150)
        with subprocess.Popen([sys.executable, "-c", _BUILD, setting.big]) as build:
            try:
                latency("save to screen, during a build", _saves(screen, setting, _SAMPLES), 350)
            finally:
                build.kill()
        _until_idle(screen)  # The header's worst case and findings follow the last save.
        before = _processor_seconds(screen)
        time.sleep(_IDLE_SECONDS)
        share = (_processor_seconds(screen) - before) / _IDLE_SECONDS
        row("idle processor", f"{share:.1%}", "under 1%", is_met=share < 0.01)


def memory(setting: Setting) -> None:
    def report(what: str) -> float:
        used = _megabytes(screen)
        row(f"memory {what}", f"{used:.0f} MB", f"under {_MOST_MEGABYTES} MB", is_met=used < _MOST_MEGABYTES)
        return used

    with terminal([*WHATLOADS, setting.big], setting.env) as screen:
        screen.until(r"\d files")
        _attachments(screen, setting)
        _saves(screen, setting, _WARM_UP_REFRESHES, pause=0)
        _until_idle(screen)
        first = report("after attachments, saves and the summary")
        _saves(screen, setting, _REFRESHES, pause=0)
        _until_idle(screen)
        last = _megabytes(screen)
        row(
            f"memory over {_REFRESHES:,} refreshes",
            f"{first:.0f} MB, then {last:.0f}",
            "flat",
            is_met=last < first * _FLAT,
        )
        for keys, what in (("S*", "after the Skills and Globs tabs too"), ("=FL$", "after every tab")):
            for key in keys:
                screen.press(key)
                _until_idle(screen)
            report(what)


def _until_idle(screen: Terminal) -> None:
    before = -1.0
    while (now := _processor_seconds(screen)) - before > 0.1:
        before = now
        time.sleep(3)  # On a large repository, the header's summary starts only after a pause.
        screen.rest(0)


def _attachments(screen: Terminal, setting: Setting) -> list[float]:
    samples = []
    for path in random.Random(0).sample(setting.sources, _SAMPLES):
        screen.press(f"2{path}")
        screen.rest()
        screen.press("\r")
        samples.append(screen.until(r"[+]\d[\d,]* tokens"))
        screen.rest()
        for key in (_UP, "C"):  # into the list, and clear the chat
            screen.press(key)
            screen.rest()
    return samples


def _switches(screen: Terminal) -> list[float]:
    """Switch to each default agent in turn, so that each but the last is used for the first time."""
    samples = []
    first = DEFAULT_AGENTS.index("claude-code") + 1
    for agent in DEFAULT_AGENTS[first:] + DEFAULT_AGENTS[:first]:
        name = NAMES[agent]
        for typed in ("1a", agent):
            screen.press(typed)
            screen.rest()
        screen.press("\r")
        samples.append(screen.until(rf"(?s){re.escape(name)} ▾.*From your files"))
        screen.rest()
    return samples


def _typing(screen: Terminal, setting: Setting) -> list[float]:
    """Time each key that changes the count. The old count is redrawn with the key, so only the new one is accepted."""
    project = Project(setting.big, Machine())
    index = index_of(project.tree())
    counts = [len(index.select(CLAUDE, (_TYPED[:length],), project.root)) for length in range(len(_TYPED) + 1)]
    screen.press("*")
    screen.until("Always loaded \\(|Scoped rules")
    screen.rest(1)
    screen.press("n" + _TYPED[:_UNTIMED_KEYS])
    screen.rest(1)
    samples = []
    for position in range(_UNTIMED_KEYS, len(_TYPED)):
        screen.press(_TYPED[position])
        count = counts[position + 1]
        if count != counts[position]:
            samples.append(screen.until(rf"(?<![\d,]){count:,} files?\b"))
        screen.rest(0.6)
    return samples


def _saves(screen: Terminal, setting: Setting, count: int, pause: float = 0.5) -> list[float]:
    """Save as editors do, by renaming a new file over the old. The file grows and shrinks in turn."""
    path, new = setting.big / "CLAUDE.md", setting.big / "CLAUDE.md.new"
    text, samples = path.read_text(encoding="utf-8"), []
    for number in range(count):
        new.write_text(text if number % 2 else f"{text}- A new line, number {number}.\n", encoding="utf-8")
        time.sleep(pause)
        screen.rest(0)
        screen.mark()
        os.replace(new, path)
        samples.append(screen.until(r"tokens −\d" if number % 2 else _GROWN))
    return samples


def _megabytes(screen: Terminal) -> float:
    pages = sum(int((process / "statm").read_text().split()[1]) for process in screen.processes())
    return pages * os.sysconf("SC_PAGE_SIZE") / 1e6


def _processor_seconds(screen: Terminal) -> float:
    fields = ((process / "stat").read_text().rpartition(")")[2].split() for process in screen.processes())
    return sum(int(stat[11]) + int(stat[12]) for stat in fields) / os.sysconf("SC_CLK_TCK")
