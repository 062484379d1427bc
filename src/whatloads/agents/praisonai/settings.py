"""Two unrelated kinds of settings: `[rules]` in TOML files, and `instructions` in YAML files."""

from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

from whatloads import paths
from whatloads.agents.praisonai import LEGACY_SETTINGS, YAML_SETTINGS, lookup_groups
from whatloads.agents.praisonai.files import resolve_from_working_dir
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.recorder import Recorder
from whatloads.engine.settings import name_unmodelled, read_or_ignore
from whatloads.engine.sources import Root
from whatloads.formats import settings
from whatloads.formats.front_matter import Header, ParseError, parse_yaml
from whatloads.formats.secrets import public_address
from whatloads.formats.text import decode
from whatloads.model import Code, Status

EXTRA_COPY_BUDGET = 32_000
"""The default size of the copy of the rules that `run` and `chat` add, in characters."""
MODEL_EFFECT = "choose a model that gets the user message twice, as --set model=NAME does"
_TOML_FOLDERS = (".praison", ".praisonai")
_USER_YAML_FILES = tuple(source.pattern for source in YAML_SETTINGS if Root.HOME in source.roots)


class InstructionsEntry(NamedTuple):
    written: str
    file: str | None = None
    """The settings file that holds it, or None for the value of `--instructions`."""
    line: int | None = None

    @property
    def shown(self) -> str:
        return public_address(self.written)


class _Setting(NamedTuple):
    value: object
    file: str | None = None
    """None for a default, or for the value of an environment variable."""


class _SettingsFile(NamedTuple):
    path: str
    keys: Header


def chat_budget(builder: ContextBuilder) -> int | None:
    """Return the size of the copy of the rules that `chat` adds, or None if that copy is not sent."""
    rule_settings = _rule_settings(builder)
    auto, max_chars = rule_settings["auto"], rule_settings["max_chars"]
    if not auto.value:
        name = "rules.auto" if auto.file else "PRAISONAI_RULES_AUTO"
        builder.notice(
            f"{name} is off, which drops one copy of the rules; the system message keeps its own.", auto.file
        )
        return None
    if isinstance(max_chars.value, int):
        return max_chars.value
    if max_chars.file:
        reason = "rules.max_chars is not a whole number, so the copy that it limits is dropped."
        builder.set_status(max_chars.file, Status.BROKEN, reason)
        effect, cause = "One copy of the rules is dropped", "`rules.max_chars` is not a whole number"
        fix = "Write the number without quotes."
        builder.report(Code.IGNORED_SETTING, max_chars.file, "type:max_chars", effect, fix, cause=cause)
    else:
        builder.notice(
            "PRAISONAI_RULES_MAX_CHARS is not a whole number, so the copy of the rules that it limits is dropped."
        )
    return None


def _rule_settings(builder: ContextBuilder) -> dict[str, _Setting]:
    """Return the keys of `[rules]`. A variable beats the project's file, which beats the user's."""
    rule_settings = {"auto": _Setting(True), "max_chars": _Setting(EXTRA_COPY_BUDGET)}
    for path in _toml_files(builder):
        table = settings.dig(read_or_ignore(builder, path, settings.toml), "rules")
        if isinstance(table, dict):
            rule_settings |= {key: _Setting(value, path) for key, value in table.items()}
    for key in ("auto", "max_chars"):
        if (written := builder.machine.variables.get(f"PRAISONAI_RULES_{key.upper()}")) is not None:
            rule_settings[key] = _Setting(_parse_variable(written))
    return rule_settings


def _parse_variable(written: str) -> object:
    try:
        return int(written)
    except ValueError:
        return {"true": True, "false": False}.get(written.lower(), written)


def _toml_files(builder: ContextBuilder) -> Iterator[str]:
    """Yield the user's file, and then that of the nearest settings folder up to the git root."""
    user_folder = builder.machine.variables.get("PRAISONAI_HOME") or "~/.praisonai"
    user_file = resolve_from_working_dir(builder, f"{user_folder}/config.toml")
    legacy_file = resolve_from_working_dir(builder, f"~/{LEGACY_SETTINGS.pattern}")
    if legacy_file and builder.disk.kind(legacy_file) and not (user_file and builder.disk.kind(user_file)):
        yield legacy_file
    elif user_file:
        yield user_file
    for folder in paths.upward(builder.working_dir, builder.disk.git_root(builder.working_dir)):
        for name in _TOML_FOLDERS:
            if builder.disk.is_folder(paths.child(folder, name)):
                yield paths.join(folder, f"{name}/config.toml")
                return


def instruction_entries(builder: ContextBuilder) -> list[InstructionsEntry]:
    """Return the items of `instructions`. Two lists add up; otherwise the project's value replaces the user's."""
    entries: list[InstructionsEntry] = []
    was_a_list = False
    for path, keys in filter(None, (_user_settings(builder), _project_settings(builder))):
        if "model" not in builder.options:
            name_unmodelled(builder, path, dict(keys.values), dict.fromkeys(("agent.model", "model"), MODEL_EFFECT))
        if "instructions" not in keys.values:
            continue
        value, line = keys.values["instructions"], keys.lines.get("instructions")
        if entries and not (was_a_list and isinstance(value, list)):
            replaced = builder.show(entries[0].file or "")
            builder.notice(f"Its instructions replace those of {replaced}: only lists are merged.", path, line)
            entries = []
        items = value if isinstance(value, list) else [value]
        entries += [
            InstructionsEntry(item.strip(), path, line) for item in items if isinstance(item, str) and item.strip()
        ]
        was_a_list = isinstance(value, list)
    return entries


def _user_settings(recorder: Recorder) -> _SettingsFile | None:
    if not (home := recorder.machine.home):
        return None
    if yaml_file := _first_yaml_with_keys(recorder, [paths.join(home, name) for name in _USER_YAML_FILES]):
        return yaml_file
    legacy_file = LEGACY_SETTINGS.folder_in(home)
    values = read_or_ignore(recorder, legacy_file, settings.toml)
    return _SettingsFile(legacy_file, Header(values)) if values else None


def _project_settings(builder: ContextBuilder) -> _SettingsFile | None:
    """Search up to the git root, but stop below the home folder and the top of the file system."""
    upward = paths.upward(builder.working_dir, builder.disk.git_root(builder.working_dir))
    folders = takewhile(lambda folder: folder not in (builder.machine.home, paths.parent(folder)), upward)
    files = [paths.child(folder, source.pattern) for folder in folders for source in YAML_SETTINGS]
    return _first_yaml_with_keys(builder, files)


def _first_yaml_with_keys(recorder: Recorder, files: list[str]) -> _SettingsFile | None:
    present = [path for path in files if recorder.record_lookup(lookup_groups.SETTINGS.title, path)]
    for path in present:
        keys = read_or_ignore(recorder, path, _parse_yaml)
        if keys and keys.values:
            return _SettingsFile(path, keys)
    return None


def _parse_yaml(data: bytes) -> Header | ParseError:
    keys = parse_yaml(decode(data), first_line=1)
    return keys.error or keys
