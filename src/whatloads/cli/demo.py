"""`whatloads demo`: the app on a sample project, with a home folder of its own."""

import argparse
import contextlib
import os
import tempfile

from whatloads import demo
from whatloads.cli import signals
from whatloads.cli.app import open_or_show
from whatloads.cli.arguments import Flags, question

_HOME = "USERPROFILE" if os.name == "nt" else "HOME"


def declare(flags: Flags) -> None:
    flags.formats("prompt")
    flags.scenario()


def run(options: argparse.Namespace) -> None:
    with (
        signals.deferred(),  # a signal must not interrupt making the folder or removing it
        tempfile.TemporaryDirectory(prefix="whatloads-demo-", ignore_cleanup_errors=True) as home,
        signals.allowed(),
    ):
        # Paths among the flags count from the sample project: the user's shell is not in it.
        with contextlib.chdir(demo.write(home)):
            project = demo.written_in(home)
            _, scenario = question(argparse.Namespace(**vars(options), dir="."), {_HOME: home})
        open_or_show(project, scenario, options.format)
