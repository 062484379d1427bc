"""This module parses the command line. It lists the commands, and defines the flags that they share.

Each command is a module of this package with two functions, `declare(flags)` and `run(options)`. A command's module
is imported only if its name is on the command line, so that one command does not slow the start of another.
"""

import argparse
import importlib
import os
from collections.abc import Collection, Mapping, Sequence
from types import ModuleType
from typing import TYPE_CHECKING, Any, NoReturn

from whatloads import __version__
from whatloads.cli.output import warn
from whatloads.wording import capitalised, did_you_mean

if TYPE_CHECKING:
    from whatloads.project import Project
    from whatloads.scenario import Scenario

COMMANDS = {
    "demo": "the app on a sample project",
    "show": "layers, tokens and the status of every file",
    "why": "a file's status, or what attaching it would load",
    "find": "whether a phrase reaches the model, line by line",
    "ladder": "every place where the agent looks, in order",
    "skills": "skills and agent definitions, with shadowing and costs",
    "compare": "files against agents, side by side",
    "globs": "what each scoped rule matches, or what given patterns would",
    "cost": "what every chat pays for, and how to pay less",
    "init": "write a .whatloads.toml that passes today",
    "check": "what is wrong and how to fix it; a gate for CI",
    "diff": "how the prompt changed between git revisions",
    "report": "one HTML page to share",
    "verify": "the prediction against what the installed agent sends",
    "tour": "short lessons on what loads, and why",
    "agents": "the agents, with version, evidence and --set options",
}


class Flags(argparse.ArgumentParser):
    """The argument parser of one command. Its methods add the arguments that several commands share."""

    def __init__(self, prog: str, **settings: Any) -> None:
        self._declared: list[argparse.Action] = []  # argparse keeps its own list private
        super().__init__(prog, allow_abbrev=False, **settings)

    def add_argument(self, *names: str, **settings: Any) -> argparse.Action:
        action = super().add_argument(*names, **settings)
        self._declared.append(action)
        return action

    @property
    def switches(self) -> set[str]:
        """The flags that take no value."""
        return {flag for action in self._declared if action.nargs == 0 for flag in action.option_strings}

    def folder(self) -> None:
        """Add the optional argument DIR."""
        self.add_argument("dir", metavar="DIR", nargs="?", default=".", help="where the agent starts (default: .)")

    def formats(self, *others: str) -> None:
        """Add `--format`, which accepts text, json and the given formats."""
        self.add_argument("--format", choices=("text", "json", *others), help="what to print (default: text)")

    def scenario(self, *, several_agents: bool = False, home: bool = True) -> None:
        """Add the flags that `question` reads. `home` is the default of `--home`.

        With `several_agents`, `--agent` may repeat. Its values are then in `options.agents`.
        """
        group = self.add_argument_group("scenario options")

        def add(flag: str, **settings: Any) -> None:
            self._declared.append(group.add_argument(flag, **settings))

        def add_repeated(flag: str, **settings: Any) -> None:
            add(flag, action="append", default=[], **settings)

        if several_agents:
            add_repeated("--agent", metavar="ID", dest="agents", help="repeats (default: the agents in use)")
            self.set_defaults(agent=None)
        else:
            add("--agent", metavar="ID", help="see whatloads agents (default: the one the repository is set up for)")
        add_repeated("--attach", metavar="PATH", help="a file in the chat; it need not exist; repeats")
        add_repeated("--use-skill", metavar="NAME", help="a skill that the model asks for; repeats")
        add_repeated("--without", metavar="PATH", help="as if this file were gone; repeats")
        add("--message", metavar="TEXT", default="", help="what the user types")
        add("--persona", metavar="ID", help="the chosen agent definition")
        add("--subagent", metavar="NAME", help="the prompt of this subagent, in place of the main chat's")
        add("--compacted", action="store_true", help="the prompt after the chat has been compacted")
        add_repeated("--set", metavar="[AGENT:]KEY=VALUE", help="an agent's own option; repeats")
        home_help = f"with all that lies outside the repository (default: {'with' if home else 'without'})"
        add("--home", action=argparse.BooleanOptionalAction, default=home, help=home_help)

    def parse(self, argv: Sequence[str]) -> argparse.Namespace:
        """Parse flags and positional arguments in any order. For a mistyped flag, suggest the nearest real one."""
        options, unknown_words = self.parse_known_intermixed_args(argv)
        if unknown_words:
            message = f"unrecognized arguments: {' '.join(unknown_words)}"
            if unknown_words[0].startswith("--"):
                mistyped_flag = unknown_words[0].partition("=")[0]
                known_flags = [flag for action in self._declared for flag in action.option_strings]
                message += f". {did_you_mean(mistyped_flag, known_flags)}"
            self.error(message)
        return options

    def error(self, message: str) -> NoReturn:
        warn(f"{self.prog}: {message}")
        warn(f"See {self.prog} --help.")
        raise SystemExit(2)


def parse(argv: Sequence[str]) -> tuple[ModuleType, argparse.Namespace]:
    """Return the module that runs the command, and its options.

    The command is the first word that is neither a flag nor a flag's value. It wins over a folder of the same name.
    """
    for position, word in enumerate(argv):
        if word not in COMMANDS:
            continue
        # Only the command's own parser can tell whether the flag before this word takes it as a value.
        parser = Flags(f"whatloads {word}", description=f"{capitalised(COMMANDS[word])}.")
        module = _load_command(word, parser)
        if _first_positional(argv, parser.switches) == position:
            return module, parser.parse([*argv[:position], *argv[position + 1 :]])

    if list(argv) == ["help"] and not os.path.isdir("help"):
        argv = ["--help"]
    parser = _top_level_parser()
    module = _load_command("app", parser)
    return module, parser.parse(argv)


def question(
    options: argparse.Namespace, env: Mapping[str, str] | None = None, *, keep_agents: bool = False
) -> "tuple[Project, Scenario]":
    """Return the project and the scenario that DIR and the scenario options describe.

    For a command with several agents, those that lack the subagent are taken out of `options.agents` with a notice.
    A command that reports them itself passes `keep_agents`.
    """
    from whatloads.cli.progress import progress_line
    from whatloads.question import ask, with_one_agent

    project, scenario = ask(
        folder=options.dir,
        agent=options.agent,
        attach=options.attach,
        use_skills=options.use_skill,
        message=options.message,
        persona=options.persona,
        subagent=options.subagent,
        compacted=options.compacted,
        settings=options.set,
        without=options.without,
        home=options.home,
        env=env,
    )
    if "agents" in options:
        if scenario.subagent is not None and not keep_agents:
            options.agents = _agents_with_subagent(project, scenario, options.agents)
        return project, scenario
    with progress_line():  # Choosing an agent can take a scan of the repository.
        return project, with_one_agent(project, scenario, about=[options.path] if "path" in options else [])


def _agents_with_subagent(project: "Project", scenario: "Scenario", named: Sequence[str]) -> Sequence[str]:
    from whatloads.analysis import several
    from whatloads.errors import UsageError

    try:
        agents = several.covered(project, named).agents
        lacking = several.lacking_subagent(project, several.spread_options(scenario, agents), agents)
    except UsageError:
        return named  # The command meets the same error, and words it for the place where its output goes.
    for sentence in lacking.values():
        warn(f"notice: {sentence}")
    return [agent for agent in agents if agent not in lacking] if lacking else named


def _top_level_parser() -> Flags:
    parser = Flags(
        "whatloads",
        usage="whatloads [COMMAND] [DIR] [options]",
        description="See what an AI coding agent is given, what it costs, and why each file is in or out.\n"
        "Without a command it opens the app, or prints what show prints if there is no terminal.",
        epilog="commands:\n" + "\n".join(f"  {name:9}{summary}" for name, summary in COMMANDS.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"whatloads {__version__}")
    return parser


def _load_command(name: str, parser: Flags) -> ModuleType:
    """Import a command's module, and let it add its arguments to the parser."""
    module = importlib.import_module(f"whatloads.cli.{name}")
    module.declare(parser)
    return module


def _first_positional(argv: Sequence[str], switches: Collection[str]) -> int | None:
    """Return the index of the first word that is neither a flag nor a flag's value."""
    position = 0
    while position < len(argv):
        word = argv[position]
        if word == "--" or not word.startswith("-"):
            return position
        takes_next_word = word not in switches and "=" not in word
        position += 2 if takes_next_word else 1
    return None
