"""This module parses the command line. It also defines the flags that the commands share.

Each command is a module of this package with two functions, `declare(flags)` and `run(options)`. A command's module
is imported only if its name is on the command line, so that one command does not slow the start of another.
"""

import argparse
import importlib
import os
from collections.abc import Collection, Mapping, Sequence
from types import ModuleType
from typing import TYPE_CHECKING, Any, NamedTuple, NoReturn

from whatloads import __version__
from whatloads.cli.commands import APP, COMMANDS, Command
from whatloads.cli.output import warn
from whatloads.wording import did_you_mean

if TYPE_CHECKING:
    from whatloads.project import Project
    from whatloads.scenario import Scenario


class Flags(argparse.ArgumentParser):
    """The argument parser of one command. Its methods add the arguments that several commands share."""

    def __init__(self, prog: str, **settings: Any) -> None:
        self.arguments: list[argparse.Action] = []  # argparse keeps its own list private
        super().__init__(prog, allow_abbrev=False, formatter_class=argparse.RawDescriptionHelpFormatter, **settings)

    def add_argument(self, *names: str, **settings: Any) -> argparse.Action:
        action = super().add_argument(*names, **settings)
        self.arguments.append(action)
        return action

    @property
    def switches(self) -> set[str]:
        """The flags that take no value."""
        return {flag for action in self.arguments if action.nargs == 0 for flag in action.option_strings}

    def folder(self) -> None:
        """Add the optional argument DIR."""
        self.add_argument(
            "dir", metavar="DIR", nargs="?", default=".", help="the agent's working directory (default: .)"
        )

    def formats(self, *others: str) -> None:
        """Add `--format`, which accepts text, json and the given formats."""
        self.add_argument("--format", choices=("text", "json", *others), help="the output format (default: text)")

    def scenario(self, *, several_agents: bool = False, home: bool = True) -> None:
        """Add the flags that `question` reads. `home` is the default of `--home`.

        With `several_agents`, `--agent` may repeat. Its values are then in `options.agents`.
        """
        group = self.add_argument_group("scenario options")

        def add(flag: str, **settings: Any) -> None:
            self.arguments.append(group.add_argument(flag, **settings))

        def add_repeated(flag: str, **settings: Any) -> None:
            add(flag, action="append", default=[], **settings)

        if several_agents:
            agent_help = "an agent to include; can be repeated (default: those that the repository is set up for)"
            add_repeated("--agent", metavar="ID", dest="agents", help=agent_help)
            self.set_defaults(agent=None)
        else:
            agent_help = "an id from whatloads agents (default: the agent that the repository is set up for)"
            add("--agent", metavar="ID", help=agent_help)
        add_repeated("--attach", metavar="PATH", help="attach a file to the chat (it need not exist); can be repeated")
        add_repeated("--use-skill", metavar="NAME", help="load a skill as if the model asked for it; can be repeated")
        add_repeated("--without", metavar="PATH", help="treat this file as deleted; can be repeated")
        add("--message", metavar="TEXT", default="", help="the message that the user sends")
        add("--persona", metavar="ID", help="the agent definition that is selected for the chat")
        add("--subagent", metavar="NAME", help="use this subagent's prompt instead of the main chat's")
        add("--compacted", action="store_true", help="use the prompt after the chat has been compacted")
        set_help = "set one of the options that whatloads agents lists; can be repeated"
        add_repeated("--set", metavar="[AGENT:]KEY=VALUE", help=set_help)
        home_default = "--home" if home else "--no-home"
        home_help = f"include files outside the repository, such as those in your home folder (default: {home_default})"
        add("--home", action=argparse.BooleanOptionalAction, default=home, help=home_help)

    def parse(self, argv: Sequence[str]) -> argparse.Namespace:
        """Parse flags and positional arguments in any order. For a mistyped flag, suggest the nearest real one."""
        options, unknown_words = self.parse_known_intermixed_args(argv)
        if unknown_words:
            message = f"unrecognized arguments: {' '.join(unknown_words)}"
            if unknown_words[0].startswith("--"):
                mistyped_flag = unknown_words[0].partition("=")[0]
                known_flags = [flag for action in self.arguments for flag in action.option_strings]
                message += f". {did_you_mean(mistyped_flag, known_flags)}"
            self.error(message)
        return options

    def error(self, message: str) -> NoReturn:
        warn(f"{self.prog}: {message}")
        warn(f"See {self.prog} --help.")
        raise SystemExit(2)


class CommandWord(NamedTuple):
    name: str
    position: int


def parse(argv: Sequence[str]) -> tuple[ModuleType, argparse.Namespace]:
    """Return the module that runs the command, and its options."""
    if command := find_command(argv):
        other_words = [*argv[: command.position], *argv[command.position + 1 :]]
        return _module_of(command.name), parser_of(command.name).parse(other_words)
    if list(argv) == ["help"] and not os.path.isdir("help"):
        argv = ["--help"]
    return _module_of(None), parser_of(None).parse(argv)


def find_command(argv: Sequence[str]) -> CommandWord | None:
    """The command is the first word that is neither a flag nor a flag's value. It wins over a folder of that name."""
    for position, word in enumerate(argv):
        # Only the command's own parser can tell whether the flag before this word takes it as a value.
        if word in COMMANDS and (position == 0 or _first_positional(argv, parser_of(word).switches) == position):
            return CommandWord(word, position)
    return None


def parser_of(name: str | None) -> Flags:
    """Return the parser of a command, or for None the parser of `whatloads` without a command."""
    command = COMMANDS[name] if name else APP
    parser = Flags(f"whatloads {name}", description=f"{command.summary}.") if name else _top_level_parser()
    _module_of(name).declare(parser)
    parser.usage = parser.usage or _short_usage(parser)
    examples = _examples_text(command)
    parser.epilog = f"{parser.epilog.rstrip()}\n\n{examples}" if parser.epilog else examples
    return parser


def question(
    options: argparse.Namespace, env: Mapping[str, str] | None = None, *, keep_agents: bool = False
) -> "tuple[Project, Scenario]":
    """Return the project and the scenario that DIR and the scenario options describe.

    For a command with several agents, those that lack the subagent are taken out of `options.agents` with a notice.
    A command that reports them itself passes `keep_agents`.
    """
    from dataclasses import replace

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
    if "path" in options:
        scenario = replace(scenario, subject=project.locate(options.path))
    return project, with_one_agent(project, scenario)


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
    summaries = "\n".join(f"  {name:12}{command.summary}" for name, command in COMMANDS.items())
    parser = Flags(
        "whatloads",
        usage="whatloads [COMMAND] [DIR] [options]",
        description=f"{APP.summary}.\nWithout a command, whatloads opens the app. In a pipe, it runs show instead.",
        epilog=f"commands:\n{summaries}",
    )
    parser.add_argument("--version", action="version", version=f"whatloads {__version__}")
    return parser


def _examples_text(command: Command) -> str:
    examples = (f"  # {example.purpose}\n  {example.command_line}" for example in command.examples)
    return "examples:\n" + "\n\n".join(examples)


def _short_usage(parser: Flags) -> str:
    """Return a usage line without the optional flags, which the help lists right below it."""
    words = [parser.prog]
    for action in parser.arguments:
        if not action.option_strings:
            words.append(f"[{action.metavar}]" if action.nargs == "?" else str(action.metavar))
        elif action.required:
            words.append(f"{action.option_strings[0]} {action.metavar}")
    return " ".join([*words, "[options]"])


def _module_of(name: str | None) -> ModuleType:
    return importlib.import_module(f"whatloads.cli.{name or 'app'}")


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
