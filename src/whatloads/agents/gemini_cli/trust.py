"""Decides whether the working directory is trusted. Gemini CLI reads no project file in one that is not."""

from typing import NamedTuple

from whatloads import paths
from whatloads.agents.gemini_cli import TRUSTED_FOLDERS
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.interactive import is_interactive
from whatloads.engine.problems import parse_errors
from whatloads.engine.recorder import Recorder
from whatloads.engine.settings import read_settings, refuse_to_start
from whatloads.errors import UsageError
from whatloads.formats.front_matter import ParseError
from whatloads.formats.settings import commented_json
from whatloads.model import Status
from whatloads.wording import series

_CHOICES = ("true", "false", "stored")
_LEVELS = ("TRUST_FOLDER", "TRUST_PARENT", "DO_NOT_TRUST")


class Trust(NamedTuple):
    why_not: str | None = None
    """A clause that says why the folder is not trusted, or None if it is."""
    is_unanswered: bool = False
    """Whether Gemini CLI has yet to ask, so that the trust is assumed."""


def trusted_option(builder: ContextBuilder) -> str | None:
    if "trusted" not in builder.options:
        return None
    choice = builder.options["trusted"].strip().lower()
    if choice not in _CHOICES:
        raise UsageError(f'The option trusted takes true, false or stored, not "{builder.options["trusted"]}".')
    return choice


def decide(builder: ContextBuilder, home: str | None, *, is_folder_trust_on: bool) -> Trust:
    """The variable wins over the option, and the option over the stored answer."""
    builder.choices["trusted"] = _CHOICES
    choice = trusted_option(builder)
    variable = builder.machine.variables.get("GEMINI_CLI_TRUST_WORKSPACE")
    if variable in ("true", "false"):
        return Trust() if variable == "true" else Trust("GEMINI_CLI_TRUST_WORKSPACE is false")
    if choice is None and not is_interactive(builder):
        choice = "true"  # Print mode has no dialog, and does not run at all without trust.
    if choice == "false":
        return Trust("the option trusted is false")
    if choice == "true" or not is_folder_trust_on:
        return Trust()

    path = _trust_file(builder, home)
    levels = _read_levels(builder, path) if path else {}
    covering = [folder for folder, level in levels.items() if _covers_working_dir(builder, folder, level)]
    name = paths.name(path or TRUSTED_FOLDERS.pattern)
    if not covering:
        return Trust(f"no entry of {name} covers it") if choice == "stored" else Trust(is_unanswered=True)
    longest = max(covering, key=len)
    return Trust(f"{name} has DO_NOT_TRUST for {longest}") if levels[longest] == "DO_NOT_TRUST" else Trust()


def _trust_file(builder: ContextBuilder, home: str | None) -> str | None:
    if moved := builder.machine.variables.get("GEMINI_CLI_TRUSTED_FOLDERS_PATH"):
        return paths.join(builder.working_dir, moved)
    return paths.child(home, TRUSTED_FOLDERS.pattern) if home else None


def _read_levels(recorder: Recorder, path: str) -> dict[str, str]:
    """Return the level of trust of each folder that has a valid one."""
    entries = read_settings(recorder, path, commented_json, "Gemini CLI does not start") or {}
    if isinstance(entries, ParseError):
        refuse_to_start(recorder, entries, path)
        return {}
    levels = {}
    for folder, level in entries.items():
        if level in _LEVELS:
            levels[folder] = level
        else:
            recorder.set_status(path, Status.BROKEN, f"the entry for {folder} has no known trust level.")
            refuse_to_start(recorder, parse_errors.wrong_type(None, folder, series(_LEVELS, "or")), path)
    return levels


def _covers_working_dir(builder: ContextBuilder, written: str, level: str) -> bool:
    folder = paths.join(builder.working_dir, written)
    if level == "TRUST_PARENT":
        folder = paths.parent(folder)
    return paths.is_within(builder.working_dir, builder.disk.real(folder))
