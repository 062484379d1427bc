"""Two unrelated kinds of settings: `[rules]` in TOML files, and `instructions` in YAML files."""

from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

from whatloads import paths
from whatloads.agents import steps
from whatloads.agents.assembly import Assembly
from whatloads.agents.flaws import defects
from whatloads.agents.praisonai import ladder
from whatloads.agents.praisonai.files import from_start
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


def chat_budget(a: Assembly) -> int | None:
    """The size of the copy of the rules that `chat` adds; None if it is turned off."""
    found: dict[str, tuple[object, str | None]] = {}
    for path in _toml_files(a):
        table = settings.dig(steps.settings_file(a, path, settings.toml), "rules")
        defects.flag_if_unparsed(a, path)
        if isinstance(table, dict):
            found |= {key: (value, path) for key, value in table.items()}
    for key in ("auto", "max_chars"):
        if (written := a.machine.variables.get(f"PRAISONAI_RULES_{key.upper()}")) is not None:
            found[key] = _from_variable(written), None

    auto, file = found.get("auto", (True, None))
    if not auto:
        setting = "rules.auto" if file else "PRAISONAI_RULES_AUTO"
        a.notice(f"{setting} is off, which drops one copy of the rules; the system message keeps its own.", file)
        return None
    budget, file = found.get("max_chars", (EXTRA_COPY_BUDGET, None))
    if isinstance(budget, int):
        return budget
    if file:
        a.judge(file, Status.BROKEN, "rules.max_chars is not a whole number, so the copy that it limits is dropped.")
        message = "One copy of the rules is dropped, because `rules.max_chars` is not a whole number."
        a.flag(Code.IGNORED_SETTING, file, "type:max_chars", message, "Write the number without quotes.")
    else:
        a.notice("PRAISONAI_RULES_MAX_CHARS is not a whole number, so the copy of the rules that it limits is dropped.")
    return None


def _from_variable(written: str) -> object:
    try:
        return int(written)
    except ValueError:
        return {"true": True, "false": False}.get(written.lower(), written)


def _toml_files(a: Assembly) -> Iterator[str]:
    """The user's, then that of the nearest folder with a settings folder, unless a git root comes first."""
    own = from_start(a, (a.machine.variables.get("PRAISONAI_HOME") or "~/.praisonai") + "/config.toml")
    legacy = from_start(a, "~/.praison/config.toml")
    if user := legacy if legacy and a.disk.kind(legacy) and not (own and a.disk.kind(own)) else own:
        yield user
    for folder in paths.upward(a.start, a.disk.git_root(a.start)):
        for name in _FOLDERS:
            if a.disk.is_folder(paths.child(folder, name)):
                yield paths.join(folder, f"{name}/config.toml")
                return


def instruction_entries(a: Assembly) -> list[Entry]:
    """Two lists add up; any other value of the project's replaces the user's."""
    kept: list[Entry] = []
    kept_a_list = False
    for path, header in filter(None, (_user_settings(a), _project_settings(a))):
        if "instructions" not in header.values:
            continue
        value, line = header.values["instructions"], header.lines.get("instructions")
        items = value if isinstance(value, list) else [value]
        if kept and not (kept_a_list and isinstance(value, list)):
            a.notice(f"Its instructions replace those of {a.show(kept[0].file or '')}: only lists add up.", path, line)
            kept = []
        kept += [Entry(item.strip(), path, line) for item in items if isinstance(item, str) and item.strip()]
        kept_a_list = isinstance(value, list)
    return kept


def _user_settings(a: Assembly) -> tuple[str, Header] | None:
    if not (home := a.machine.home):
        return None
    if found := _first_with_keys(a, [paths.join(home, name) for name in _PROJECT_FILES[:2]]):
        return found
    legacy = paths.join(home, ".praison/config.toml")
    values = steps.settings_file(a, legacy, settings.toml)
    return (legacy, Header(values)) if values else None


def _project_settings(a: Assembly) -> tuple[str, Header] | None:
    upward = paths.upward(a.start, a.disk.git_root(a.start))
    folders = takewhile(lambda folder: folder not in (a.machine.home, paths.parent(folder)), upward)
    return _first_with_keys(a, [paths.join(folder, name) for folder in folders for name in _PROJECT_FILES])


def _first_with_keys(a: Assembly, places: list[str]) -> tuple[str, Header] | None:
    present = [path for path in places if a.look(ladder.SETTINGS.title, path)]
    for path in present:
        if content := a.read(path):
            header = content.parsed(_yaml)
            a.give_up_if_over_limit(path, header.fault)
            if header.fault:
                a.judge(path, Status.BROKEN, f"{header.fault}, so the whole file is ignored.", line=header.fault.line)
                defects.flag_if_unparsed(a, path)
            elif header.values:
                return path, header
    return None


def _yaml(data: bytes) -> Header:
    return parse_yaml(decode(data), first_line=1)
