"""`whatloads completion SHELL` prints the script that sets up Tab completion.

On every Tab, that script runs whatloads with the command line in its environment, and `complete` answers. The script
itself names no command or flag, so a saved copy stays right after an upgrade.
"""

import argparse
import os
from collections.abc import Callable, Iterable

import argcomplete
from argcomplete.completers import DirectoriesCompleter, FilesCompleter
from argcomplete.lexers import split_line

from whatloads.cli.arguments import Flags, find_command, parser_of
from whatloads.cli.commands import COMMANDS
from whatloads.cli.output import as_prompt

SHELLS = ("bash", "zsh", "fish")

Completer = Callable[..., Iterable[str]]
"""Returns the possible words. If it returns a dictionary, zsh and fish show its values as descriptions."""


def declare(flags: Flags) -> None:
    flags.add_argument("shell", metavar="SHELL", choices=SHELLS, help="bash, zsh or fish")


def run(options: argparse.Namespace) -> None:
    as_prompt(argcomplete.shellcode(["whatloads"], use_defaults=False, shell=options.shell))


def complete() -> None:
    """Give the shell the completions of the word under its cursor, and end the process."""
    _, _, _, finished_words, _ = split_line(os.environ["COMP_LINE"], int(os.environ["COMP_POINT"]))
    command = find_command(finished_words[1:])
    parser = parser_of(command.name if command else None)
    for action in parser.arguments:
        if not action.option_strings:
            action.nargs = None  # Otherwise argparse takes an optional DIR for omitted as soon as it meets a flag.
        if action.choices is None:
            action.completer = _completer_of(action, may_be_command=command is None)  # type: ignore[attr-defined]
    argcomplete.autocomplete(_with_command_word(parser) if command else parser, always_complete_options=False)


def _with_command_word(parser: Flags) -> argparse.ArgumentParser:
    """Return a parser that also takes the command's name, which the command's own parser never sees."""
    command_word = argparse.ArgumentParser(add_help=False)
    command_word.add_argument("command")
    return argparse.ArgumentParser(parents=[command_word, parser], add_help=False, allow_abbrev=False)


def _completer_of(action: argparse.Action, *, may_be_command: bool) -> Completer:
    """Choose the completer by the name that the argument has in the help."""
    if action.dest == "track":
        return _tracks
    if "--agent" in action.option_strings:
        return _agents
    if action.metavar == "DIR":
        return _commands_or_folders if may_be_command else DirectoriesCompleter()
    if action.metavar == "PATH" or str(action.metavar).startswith("FILE"):
        return FilesCompleter()
    return _nothing


def _agents(**_: object) -> dict[str, str]:
    from whatloads.agents.registry import FAMILIES, SHIPPED

    names = {profile.id: profile.name for profile in SHIPPED.profiles.values()}
    return names | {family: " and ".join(members) for family, members in FAMILIES.items()}


def _tracks(**_: object) -> dict[str, str]:
    from whatloads.tour.tracks import tracks

    names = _agents()
    return {agent: names[agent] for agent in tracks()}


def _commands_or_folders(prefix: str, **_: object) -> dict[str, str]:
    """Offer folders only if no command fits, so that they do not crowd the list of commands."""
    summaries = {name: command.summary for name, command in COMMANDS.items() if name.startswith(prefix)}
    return summaries or dict.fromkeys(DirectoriesCompleter()(prefix), "")


def _nothing(**_: object) -> list[str]:
    return []
