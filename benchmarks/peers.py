"""Measures whatloads against two other tools, agnix and whyrule, on real repositories.

They are other people's programs, so every run has a network namespace with nothing but loopback, and a scratch home.
whatloads runs in the same way, which keeps the ratios fair.
"""

import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from benchmarks.process import Command
from benchmarks.results import medians, peak_memory, ratio
from benchmarks.setting import WHATLOADS, Setting

_WITHOUT_NETWORK = ("unshare", "--user", "--map-root-user", "--net")
_LIST_INTERFACES = "import socket; print(*(name for _, name in socket.if_nameindex()))"


class Checkout(NamedTuple):
    path: Path
    target: float
    """How many times the peer's time whatloads may take on it."""


def why_not_isolated() -> str | None:
    """Return why this machine cannot run a program without a network, or None if it can."""
    try:
        probe = subprocess.run(
            [*_WITHOUT_NETWORK, sys.executable, "-c", _LIST_INTERFACES], capture_output=True, text=True
        )
    except OSError as error:
        return f"unshare cannot be started ({error.strerror})"
    if probe.returncode:
        return probe.stderr.strip() or f"unshare exited with {probe.returncode}"
    if probe.stdout.split() != ["lo"]:
        return f"a new network namespace has the interfaces {probe.stdout.strip()}"
    return None


def measure(setting: Setting, checkout: Checkout, *, agnix: Path | None, whyrule: Path | None) -> None:
    with tempfile.TemporaryDirectory(dir=setting.folder) as home:

        def isolated(*words: str | Path) -> Command:
            return Command([*_WITHOUT_NETWORK, *words], {**setting.env, "HOME": home}, checkout.path)

        name = checkout.path.name
        if whyrule:
            jobs = {"ours": isolated(*WHATLOADS, "show", "--agent=claude-code"), "peer": isolated(whyrule, "list")}
            seconds = medians(jobs, setting.rounds)
            what = f"`show --agent claude-code` on {name}, against `whyrule list`"
            ratio(what, seconds["ours"], seconds["peer"], checkout.target)
        if agnix:
            jobs = {"ours": isolated(*WHATLOADS, "check"), "peer": isolated(agnix, ".")}
            seconds = medians(jobs, setting.slow_rounds)
            ratio(f"`check` on {name}, against `agnix .`", seconds["ours"], seconds["peer"], checkout.target)
            peak_memory(f"`check` on {name}", jobs["ours"].peak_megabytes)
