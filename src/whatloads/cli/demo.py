"""`whatloads demo` opens the app on a sample project, which has a home folder of its own."""

import argparse
import contextlib
import os
import secrets
import shutil
import tempfile
from collections.abc import Iterator

from whatloads import demo
from whatloads.cli import signals
from whatloads.cli.app import open_or_show
from whatloads.cli.arguments import Flags, question
from whatloads.cli.show import declare_output

_HOME = "USERPROFILE" if os.name == "nt" else "HOME"
_RANDOM_DIGITS = 18


def declare(flags: Flags) -> None:
    declare_output(flags)
    flags.scenario()


def run(options: argparse.Namespace) -> None:
    with (
        signals.deferred(),  # a signal must not interrupt making the folder or removing it
        _temporary_home() as home,
        signals.allowed(),
    ):
        # Paths among the flags count from the sample project: the user's shell is not in it.
        with contextlib.chdir(demo.write(home)):
            project = demo.written_in(home)
            _, scenario = question(argparse.Namespace(**vars(options), dir="."), {_HOME: home})
        open_or_show(project, scenario, options)


@contextlib.contextmanager
def _temporary_home() -> Iterator[str]:
    """Make a private folder with a random name, and remove it afterwards.

    Prompts hold the folder's path. Any three digits are one token, so the counts are the same in every run, which they
    would not be with the letters that `tempfile` chooses.
    """
    digits = str(secrets.randbelow(10**_RANDOM_DIGITS)).zfill(_RANDOM_DIGITS)
    home = os.path.join(tempfile.gettempdir(), f"whatloads-demo-{digits}")
    os.mkdir(home, mode=0o700)
    try:
        yield home
    finally:
        shutil.rmtree(home, ignore_errors=True)
