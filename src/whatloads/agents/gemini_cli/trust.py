"""Decides whether the working directory is trusted. Gemini CLI reads no project file in one that is not."""

from whatloads import paths
from whatloads.agents.gemini_cli import TRUSTED_FOLDERS
from whatloads.engine.builder import ContextBuilder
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


def trusted_option(builder: ContextBuilder) -> str:
    choice = builder.options.get("trusted", "true").strip().lower()
    if choice not in _CHOICES:
        raise UsageError(f'The option trusted takes true, false or stored, not "{builder.options["trusted"]}".')
    return choice


def why_untrusted(builder: ContextBuilder, home: str | None, *, is_folder_trust_on: bool) -> str | None:
    """Return a clause, or None if the folder is trusted. The variable wins over the option."""
    builder.choices["trusted"] = _CHOICES
    choice = trusted_option(builder)
    variable = builder.machine.variables.get("GEMINI_CLI_TRUST_WORKSPACE")
    if variable in ("true", "false"):
        return None if variable == "true" else "GEMINI_CLI_TRUST_WORKSPACE is false"
    if choice == "false":
        return "the option trusted is false"
    if choice == "true" or not is_folder_trust_on:
        return None

    levels = _read_levels(builder, paths.child(home, TRUSTED_FOLDERS.pattern)) if home else {}
    covering = [folder for folder, level in levels.items() if _covers_working_dir(builder, folder, level)]
    if not covering:
        return "no entry of trustedFolders.json covers it"
    longest = max(covering, key=len)
    return f"trustedFolders.json has DO_NOT_TRUST for {longest}" if levels[longest] == "DO_NOT_TRUST" else None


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
            recorder.set_status(path, Status.BROKEN, f"the entry for {folder} holds no known level of trust.")
            refuse_to_start(recorder, parse_errors.wrong_type(None, folder, series(_LEVELS, "or")), path)
    return levels


def _covers_working_dir(builder: ContextBuilder, written: str, level: str) -> bool:
    folder = paths.join(builder.working_dir, written)
    if level == "TRUST_PARENT":
        folder = paths.parent(folder)
    return paths.is_within(builder.working_dir, builder.disk.real(folder))
