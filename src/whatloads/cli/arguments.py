"""The commands, and the flags that they share. A command's module has `declare(flags)` and `run(options)`."""

import argparse
import importlib
import os
from collections.abc import Mapping, Sequence
from types import ModuleType
from typing import TYPE_CHECKING, NoReturn

from whatloads import __version__
from whatloads.cli.output import warn
from whatloads.wording import capitalised, did_you_mean

if TYPE_CHECKING:
    from whatloads.project import Project
    from whatloads.scenario import Scenario

COMMANDS = {
    "demo": "the app on a sample project",
    "show": "layers, tokens and a verdict for every file",
    "why": "a file's verdict, or what attaching it would load",
    "find": "whether a phrase reaches the model, line by line",
    "ladder": "every place where the agent looks, in order",
    "skills": "skills and agent definitions, with shadowing and costs",
    "compare": "files against agents, side by side",
    "globs": "what each scoped rule matches, or what given patterns would",
    "check": "what is wrong and how to mend it; a gate for CI",
    "diff": "how the prompt changed between git revisions",
    "report": "one HTML page to hand on",
    "verify": "the prediction against what the installed agent sends",
    "tour": "short lessons on what loads, and why",
    "agents": "the agents, with version, evidence and --set options",
}


_WITHOUT_VALUE = ("--home", "--no-home", "--all", "--disagree", "--list", "--help", "-h", "--version")


class Flags(argparse.ArgumentParser):
    def folder(self) -> None:
        self.add_argument("dir", metavar="DIR", nargs="?", default=".", help="where the agent starts (default: .)")

    def formats(self, *others: str) -> None:
        self.add_argument("--format", choices=("text", "json", *others), help="what to print (default: text)")

    def scenario(self, *, several_agents: bool = False, home: bool = True) -> None:
        """With `several_agents`, the names are in `agents`."""
        add = self.add_argument_group("the situation").add_argument
        if several_agents:
            add(
                "--agent",
                metavar="ID",
                dest="agents",
                action="append",
                default=[],
                help="repeats (default: the agents in use)",
            )
            self.set_defaults(agent=None)
        else:
            add("--agent", metavar="ID", help="see whatloads agents (default: the one the repository is set up for)")
        add(
            "--attach",
            metavar="PATH",
            action="append",
            default=[],
            help="a file in the chat; it need not exist; repeats",
        )
        add("--use-skill", metavar="NAME", action="append", default=[], help="a skill that the model asks for; repeats")
        add("--without", metavar="PATH", action="append", default=[], help="as if this file were gone; repeats")
        add("--message", metavar="TEXT", default="", help="what the user types")
        add("--persona", metavar="ID", help="the chosen agent definition")
        add("--set", metavar="[AGENT:]KEY=VALUE", action="append", default=[], help="an agent's own option; repeats")
        outside = f"with all that lies outside the repository (default: {'with' if home else 'without'})"
        add("--home", action=argparse.BooleanOptionalAction, default=home, help=outside)

    def error(self, message: str) -> NoReturn:
        _, unknown, words = message.partition("unrecognized arguments: ")
        if unknown and words.startswith("--"):
            flags = (flag for action in self._actions for flag in action.option_strings)
            message += f". {did_you_mean(words.split()[0].partition('=')[0], flags)}"
        warn(f"{self.prog}: {message}")
        warn(f"See {self.prog} --help.")
        raise SystemExit(2)


def parse(argv: Sequence[str]) -> tuple[ModuleType, argparse.Namespace]:
    """The module that runs the command, and its options. A command's name beats a folder's."""
    at = _first_positional(argv)
    if at is not None and (command := argv[at]) in COMMANDS:
        about = COMMANDS[command]
        parser = Flags(f"whatloads {command}", description=f"{capitalised(about)}.", allow_abbrev=False)
        return _parsed(parser, command, [*argv[:at], *argv[at + 1 :]])
    if list(argv) == ["help"] and not os.path.isdir("help"):
        argv = ["--help"]
    parser = Flags(
        "whatloads",
        usage="whatloads [COMMAND] [DIR] [options]",
        description="See what an AI coding agent is given, what it costs, and why each file is in or out.\n"
        "Without a command it opens the app, or prints what show prints if there is no terminal.",
        epilog="commands:\n" + "\n".join(f"  {name:9}{text}" for name, text in COMMANDS.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="version", version=f"whatloads {__version__}")
    return _parsed(parser, "app", argv)


def _parsed(parser: Flags, command: str, argv: Sequence[str]) -> tuple[ModuleType, argparse.Namespace]:
    module = importlib.import_module(f"whatloads.cli.{command}")
    module.declare(parser)
    return module, parser.parse_intermixed_args(argv)


def _first_positional(argv: Sequence[str]) -> int | None:
    at = 0
    while at < len(argv) and argv[at].startswith("-") and argv[at] != "--":
        at += 1 if "=" in argv[at] or argv[at] in _WITHOUT_VALUE else 2
    return at if at < len(argv) else None


def question(options: argparse.Namespace, env: Mapping[str, str] | None = None) -> "tuple[Project, Scenario]":
    from whatloads.question import ask

    return ask(
        options.dir,
        options.agent,
        options.attach,
        options.use_skill,
        options.message,
        options.persona,
        options.set,
        options.without,
        options.home,
        env,
    )
