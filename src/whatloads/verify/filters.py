"""Cuts settings down to an allow-list, so that the copy holds nothing that could run or is secret.

A value filter takes a parsed value, and returns either what the copy keeps of it or `DROP`. A driver builds its
allow-list by nesting value filters, and `settings_file` turns that into a filter for a whole file:

    settings_file(strict_json, table({**keep_keys("model"), "memoryDirectory": PATH}))
"""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeAlias

import tomli_w

from whatloads import paths
from whatloads.formats.front_matter import ParseError
from whatloads.formats.settings import Settings
from whatloads.verify.path_map import PathMap
from whatloads.wording import series

DROP = object()
UNPARSABLE = b"{ [ unreadable\n"
"""This text is not valid JSON, TOML or YAML."""

ValueFilter: TypeAlias = Callable[[Any, "FilterState"], Any]
FileFilter: TypeAlias = Callable[[bytes, "FilterState"], bytes]


@dataclass
class FilterState:
    """Gives filters the facts about one file, variable or option, and records what they change in it."""

    path_map: PathMap
    path: str
    """The real path of the file. A variable or an option counts as a file in the working directory."""
    is_copied_folder: Callable[[str], bool]
    """Tells whether a real folder exists in the copy."""
    is_broken: bool = False
    """Whether the prediction says that the agent rejects the real file."""
    files_to_empty: set[str] = field(default_factory=set)
    """Only dropped settings refer to these files, so they may hold secrets such as an API key."""
    _dropped_keys: list[str] = field(default_factory=list, init=False)
    _notes: list[str] = field(default_factory=list, init=False)
    _current_keys: list[str] = field(default_factory=list, init=False)
    """These keys lead from the top of the file to the value that is being filtered."""

    @property
    def has_dropped_keys(self) -> bool:
        return bool(self._dropped_keys)

    @property
    def summary(self) -> str:
        """Describes all changes for the user, or is "" if there were none."""
        clauses = list(self._notes)
        if self._dropped_keys:
            clauses.insert(0, f"left out {series(dict.fromkeys(self._dropped_keys))}")
        return "; ".join(clauses)

    def add_note(self, note: str) -> None:
        if note not in self._notes:
            self._notes.append(note)

    def filter_child(self, value_filter: ValueFilter | None, key: str, value: Any) -> Any:
        """Filters the value under `key`, and records the key if it is dropped. A value without a filter is dropped."""
        self._current_keys.append(key)
        kept = value_filter(value, self) if value_filter else DROP
        if kept is DROP:
            self._dropped_keys.append(".".join(filter(None, self._current_keys)))
        self._current_keys.pop()
        return kept


def map_strings(change: Callable[[str, FilterState], Any]) -> ValueFilter:
    """Applies `change` to a string, or to each string in a list. Other scalars are kept, and tables are dropped."""

    def filter_value(value: Any, state: FilterState) -> Any:
        if isinstance(value, list):
            return list_of(filter_value)(value, state)
        if isinstance(value, str):
            return change(value, state)
        if isinstance(value, dict):
            return DROP
        return value

    return filter_value


def list_of(item_filter: ValueFilter) -> ValueFilter:
    """Filters each item of a list. A value that is not a list is dropped."""

    def filter_value(value: Any, state: FilterState) -> Any:
        if not isinstance(value, list):
            return DROP
        filtered = [state.filter_child(item_filter, "", item) for item in value]
        return [item for item in filtered if item is not DROP]

    return filter_value


def table(filters: Mapping[str, ValueFilter], other_keys: ValueFilter | None = None) -> ValueFilter:
    """Filters a table key by key. A key that is not in `filters` goes through `other_keys`, or else is dropped."""

    def filter_value(value: Any, state: FilterState) -> Any:
        if not isinstance(value, dict):
            return KEEP(value, state)
        filtered = {key: state.filter_child(filters.get(key, other_keys), key, item) for key, item in value.items()}
        return {key: item for key, item in filtered.items() if item is not DROP}

    return filter_value


def table_of(item_filter: ValueFilter) -> ValueFilter:
    """Allows any key in a table, and filters all values in the same way."""
    return table({}, other_keys=item_filter)


def table_by_folder(item_filter: ValueFilter) -> ValueFilter:
    """Filters a table whose keys are folder paths, and points those paths into the copy.

    Entries for folders that are not in the copy belong to other projects. They are dropped and not reported.
    """

    def filter_value(value: Any, state: FilterState) -> Any:
        if not isinstance(value, dict):
            return DROP
        kept = {}
        for written_folder, item in value.items():
            folder = paths.join(state.path_map.working_dir, written_folder.replace("\\", "/"))
            if item == "TRUST_PARENT":  # In Gemini CLI, this value applies to the folder's parent.
                folder = paths.parent(folder)
            if not state.is_copied_folder(folder):
                continue
            filtered = state.filter_child(item_filter, "*", item)
            if filtered is not DROP:
                kept[state.path_map.rewrite_path(written_folder)] = filtered
        return kept

    return filter_value


def _inside_plugin(path: str, _state: FilterState) -> Any:
    """Drops a path that could lead out of its plugin, where Markdown files are not fully disarmed."""
    plain = path.replace("\\", "/")
    return DROP if ".." in plain.split("/") or paths.is_absolute(plain) or ":" in plain else path


KEEP = map_strings(lambda text, _: text)
PATH = map_strings(lambda text, state: state.path_map.rewrite_path(text))
PATH_IN_PLUGIN = map_strings(_inside_plugin)
COMMA_SEPARATED_PATHS = map_strings(lambda text, state: ",".join(map(state.path_map.rewrite_path, text.split(","))))
GLOB = map_strings(lambda text, state: state.path_map.rewrite_glob(text))


def keep_keys(*keys: str) -> dict[str, ValueFilter]:
    return dict.fromkeys(keys, KEEP)


def as_json(values: Settings) -> bytes:
    return json.dumps(values, indent=1).encode()


def as_toml(values: Settings) -> bytes:
    return tomli_w.dumps(values).encode()


def settings_file(
    parse: Callable[[bytes], Settings | ParseError],
    value_filter: ValueFilter,
    write: Callable[[Settings], bytes] = as_json,
) -> FileFilter:
    """Returns a filter that parses a settings file, filters its values and writes it again.

    The original bytes are never copied, so the agent's parser cannot find anything in the file that ours missed.
    """

    def filter_file(data: bytes, state: FilterState) -> bytes:
        values = parse(data)
        kept = values if isinstance(values, ParseError) else value_filter(values, state)
        # Dropping the key that breaks a file must not repair the file.
        if isinstance(kept, ParseError) or (state.is_broken and state.has_dropped_keys):
            state.add_note("it is broken, so the copy has an unparsable file in its place")
            return UNPARSABLE
        return write(kept if isinstance(kept, dict) else {})

    return filter_file
