"""Two unrelated kinds of settings: `[rules]` in TOML files, and `instructions` in YAML files."""

from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

from whatloads import paths
from whatloads.agents.praisonai import ladder
from whatloads.agents.praisonai.files import from_start
from whatloads.engine import steps
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.problems import defects
from whatloads.formats import settings
from whatloads.formats.front_matter import Header, parse_yaml
from whatloads.formats.text import decode
from whatloads.model import Code, Status

EXTRA_COPY_BUDGET = 32_000
_FOLDERS = (".praison", ".praisonai")
_PROJECT_FILES = tuple(
    f"{stem}.{ending}" for stem in (".praisonai/config", "praisonai", "praison") for ending in ("yaml", "yml")
)


class Entry(NamedTuple):
    """One item of `instructions`; that of the flag has no file."""

    written: str
    file: str | None = None
    line: int | None = None


def chat_budget(builder: ContextBuilder) -> int | None:
    """The size of the copy of the rules that `chat` adds; None if it is turned off."""
    found: dict[str, tuple[object, str | None]] = {}
    for path in _toml_files(builder):
        table = settings.dig(steps.settings_file(builder, path, settings.toml), "rules")
        defects.report_if_unparsed(builder, path)
        if isinstance(table, dict):
            found |= {key: (value, path) for key, value in table.items()}
    for key in ("auto", "max_chars"):
        if (written := builder.machine.variables.get(f"PRAISONAI_RULES_{key.upper()}")) is not None:
            found[key] = _from_variable(written), None

    auto, file = found.get("auto", (True, None))
    if not auto:
        setting = "rules.auto" if file else "PRAISONAI_RULES_AUTO"
        builder.notice(f"{setting} is off, which drops one copy of the rules; the system message keeps its own.", file)
        return None
    budget, file = found.get("max_chars", (EXTRA_COPY_BUDGET, None))
    if isinstance(budget, int):
        return budget
    if file:
        builder.set_status(
            file, Status.BROKEN, "rules.max_chars is not a whole number, so the copy that it limits is dropped."
        )
        message = "One copy of the rules is dropped, because `rules.max_chars` is not a whole number."
        builder.report(Code.IGNORED_SETTING, file, "type:max_chars", message, "Write the number without quotes.")
    else:
        builder.notice(
            "PRAISONAI_RULES_MAX_CHARS is not a whole number, so the copy of the rules that it limits is dropped."
        )
    return None


def _from_variable(written: str) -> object:
    try:
        return int(written)
    except ValueError:
        return {"true": True, "false": False}.get(written.lower(), written)


def _toml_files(builder: ContextBuilder) -> Iterator[str]:
    """The user's, then that of the nearest folder with a settings folder, unless a git root comes first."""
    own = from_start(builder, (builder.machine.variables.get("PRAISONAI_HOME") or "~/.praisonai") + "/config.toml")
    legacy = from_start(builder, "~/.praison/config.toml")
    if user := legacy if legacy and builder.disk.kind(legacy) and not (own and builder.disk.kind(own)) else own:
        yield user
    for folder in paths.upward(builder.working_dir, builder.disk.git_root(builder.working_dir)):
        for name in _FOLDERS:
            if builder.disk.is_folder(paths.child(folder, name)):
                yield paths.join(folder, f"{name}/config.toml")
                return


def instruction_entries(builder: ContextBuilder) -> list[Entry]:
    """Two lists add up; any other value of the project's replaces the user's."""
    kept: list[Entry] = []
    kept_a_list = False
    for path, header in filter(None, (_user_settings(builder), _project_settings(builder))):
        if "instructions" not in header.values:
            continue
        value, line = header.values["instructions"], header.lines.get("instructions")
        items = value if isinstance(value, list) else [value]
        if kept and not (kept_a_list and isinstance(value, list)):
            builder.notice(
                f"Its instructions replace those of {builder.show(kept[0].file or '')}: only lists add up.", path, line
            )
            kept = []
        kept += [Entry(item.strip(), path, line) for item in items if isinstance(item, str) and item.strip()]
        kept_a_list = isinstance(value, list)
    return kept


def _user_settings(builder: ContextBuilder) -> tuple[str, Header] | None:
    if not (home := builder.machine.home):
        return None
    if found := _first_with_keys(builder, [paths.join(home, name) for name in _PROJECT_FILES[:2]]):
        return found
    legacy = paths.join(home, ".praison/config.toml")
    values = steps.settings_file(builder, legacy, settings.toml)
    return (legacy, Header(values)) if values else None


def _project_settings(builder: ContextBuilder) -> tuple[str, Header] | None:
    upward = paths.upward(builder.working_dir, builder.disk.git_root(builder.working_dir))
    folders = takewhile(lambda folder: folder not in (builder.machine.home, paths.parent(folder)), upward)
    return _first_with_keys(builder, [paths.join(folder, name) for folder in folders for name in _PROJECT_FILES])


def _first_with_keys(builder: ContextBuilder, places: list[str]) -> tuple[str, Header] | None:
    present = [path for path in places if builder.record_lookup(ladder.SETTINGS.title, path)]
    for path in present:
        if content := builder.read(path):
            header = content.parsed(_yaml)
            builder.give_up_if_over_limit(path, header.fault)
            if header.fault:
                builder.set_status(
                    path, Status.BROKEN, f"{header.fault}, so the whole file is ignored.", line=header.fault.line
                )
                defects.report_if_unparsed(builder, path)
            elif header.values:
                return path, header
    return None


def _yaml(data: bytes) -> Header:
    return parse_yaml(decode(data), first_line=1)
