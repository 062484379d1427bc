"""Measure whatloads against its targets, on repositories generated in a temporary folder. It needs Linux and git."""

import argparse
import tempfile
from pathlib import Path

from benchmarks import app, commands, globs, growth, peers
from benchmarks.results import HEAD
from benchmarks.setting import Setting

PARTS = {
    "start": commands.start,
    "show": commands.show,
    "check": commands.check,
    "cost": commands.cost,
    "budget-growth": growth.budget,
    "expect-growth": growth.expectations,
    "launch": app.launches,
    "keys": app.keys,
    "saves": app.saves,
    "memory": app.memory,
}


def main() -> None:
    parser = _parser()
    options = parser.parse_args()
    chosen = options.only or [*PARTS, "peers"]
    checkouts = _checkouts(parser, options) if "peers" in chosen else []
    parts = [measure for name, measure in PARTS.items() if name in chosen]
    if parts or checkouts:
        print(HEAD)
    with tempfile.TemporaryDirectory(prefix="whatloads-benchmark-") as folder:
        setting = Setting(Path(folder), options.files, options.rounds)
        for checkout in checkouts:
            peers.measure(setting, checkout, agnix=options.agnix, whyrule=options.whyrule)
        for measure in parts:
            measure(setting)
    if "globs" in chosen:
        globs.measure(options.files)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("--only", action="append", choices=[*PARTS, "peers", "globs"], help="one part; repeats")
    parser.add_argument("--files", type=int, default=100_000, help="in the big repository (default: 100000)")
    parser.add_argument("--rounds", type=int, default=5, help="of each command and launch (default: 5)")
    group = parser.add_argument_group("peers", "This part runs only if you give a program and a repository.")
    group.add_argument("--agnix", type=_existing_path, metavar="PROGRAM", help="to compare check with")
    group.add_argument("--whyrule", type=_existing_path, metavar="PROGRAM", help="to compare show with")
    group.add_argument("--large-repository", type=_existing_path, metavar="DIR", help="the target is the peer's time")
    group.add_argument("--small-repository", type=_existing_path, metavar="DIR", help="the target is 3 times that")
    return parser


def _existing_path(written: str) -> Path:
    if not Path(written).exists():
        raise argparse.ArgumentTypeError(f"{written} does not exist")
    return Path(written).absolute()


def _checkouts(parser: argparse.ArgumentParser, options: argparse.Namespace) -> list[peers.Checkout]:
    """Return the real repositories on which to run the peers. Exit if they are wanted and cannot be run."""
    targets = ((options.large_repository, 1), (options.small_repository, 3))
    checkouts = [peers.Checkout(path, target) for path, target in targets if path]
    has_peer = bool(options.agnix or options.whyrule)
    if not (checkouts or has_peer or options.only):
        return []
    if not (checkouts and has_peer):
        parser.error("the peers part needs --agnix or --whyrule, and --large-repository or --small-repository")
    if cause := peers.why_not_isolated():
        parser.error(f"the peers run only without a network, which cannot be set up here: {cause}")
    return checkouts


main()
