"""Finds the settings that have no effect, and gives that cause to the files that they were meant to load."""

from collections.abc import Iterator
from typing import NamedTuple

from whatloads import paths
from whatloads.agents.codex import SETTINGS, instructions, schema
from whatloads.agents.codex.config import MOVE_TO_THE_TOP, Config, Layer, below_header, in_dot_folder
from whatloads.agents.codex.instructions import FALLBACKS_KEY
from whatloads.agents.codex.prompt import BASE_FILE_KEY
from whatloads.engine.builder import ContextBuilder
from whatloads.formats.settings import toml_1_1
from whatloads.formats.value_types import TEXT, TEXTS
from whatloads.model import Status

_PROMPT_KEYS = (
    "developer_instructions",
    BASE_FILE_KEY,
    FALLBACKS_KEY,
    "project_doc_max_bytes",
    "project_root_markers",
)
_RETIRED_KEYS = {"experimental_instructions_file": BASE_FILE_KEY}
_TABLES_WITH_OWN_SETTINGS = ("profiles", "agents")


class StrayKey(NamedTuple):
    """A key that would shape the prompt, if it were not misspelt or in a table by mistake."""

    written: str
    meant: str
    value: object
    cause: str
    fix: str


class _VoidSetting(NamedTuple):
    layer: Layer
    key: str
    value: object
    why: str
    """A clause that reads on from "names it, but"."""


def stray_keys(layer: Layer) -> Iterator[StrayKey]:
    for key, value in layer.values.items():
        if key not in schema.SETTINGS and (meant := _meant_key(key)):
            yield StrayKey(key, meant, value, "there is no such key", f"Rename it to `{meant}`.")
        if key in _TABLES_WITH_OWN_SETTINGS:
            continue
        for inner_key, inner_value in _items_within(value):
            if inner_key in _PROMPT_KEYS:
                yield StrayKey(inner_key, inner_key, inner_value, below_header(key), MOVE_TO_THE_TOP)


def explain_missed_files(builder: ContextBuilder, config: Config) -> None:
    for layer, key, value, why in _void_settings(builder, config):
        reason = f"{builder.show(layer.path)} names it for {key}, but {why}."
        for path in _files_named(builder, config, layer, key, value):
            builder.set_status(path, Status.IGNORED, reason, cause=layer.path)
    if layer_in_force := config.layer_with(FALLBACKS_KEY):
        _explain_near_fallbacks(builder, config, layer_in_force)


def _void_settings(builder: ContextBuilder, config: Config) -> Iterator[_VoidSetting]:
    for layer in config.layers:
        for stray in stray_keys(layer):
            why = f"`{stray.written}` has no effect, because {stray.cause}"
            yield _VoidSetting(layer, stray.meant, stray.value, why)
        for key in (FALLBACKS_KEY, BASE_FILE_KEY):
            winner = config.layer_with(key)
            if winner and winner is not layer and key in layer.values:
                yield _VoidSetting(layer, key, layer.values[key], f"{builder.show(winner.path)} replaces that value")
    for dot_folder in config.dot_folders:
        if why_not_trusted := config.why_not_trusted(dot_folder):
            path = in_dot_folder(dot_folder, SETTINGS)
            values = toml_1_1(builder.peek(path))
            if isinstance(values, dict):
                yield from (_VoidSetting(Layer(path, values), *item, why_not_trusted) for item in values.items())


def _files_named(builder: ContextBuilder, config: Config, layer: Layer, key: str, value: object) -> list[str]:
    files = []
    if key == BASE_FILE_KEY and TEXT.accepts(value):
        files = [builder.naming.locate(str(value), layer.folder)]
    elif key == FALLBACKS_KEY and isinstance(value, list) and TEXTS.accepts(value):
        files = [paths.join(folder, name.strip()) for folder in config.folders for name in value]
    return [path for path in files if builder.disk.is_file(path)]


def _explain_near_fallbacks(builder: ContextBuilder, config: Config, layer: Layer) -> None:
    """Explain the files that the fallback names in force come close to."""
    missed = {}
    for name in layer.values[FALLBACKS_KEY]:
        if "/" in name:
            for path in _files_named(builder, config, layer, FALLBACKS_KEY, [name]):
                missed[path] = "a fallback name cannot contain a slash"
    for name in instructions.fallback_names(config):
        if config.home and builder.disk.is_file(paths.child(config.home, name)):
            missed[paths.child(config.home, name)] = "fallback names do not apply in the Codex home"
        for folder in config.folders:
            for other in builder.disk.names(folder):
                if other != name and other.lower() == name.lower():
                    missed[paths.child(folder, other)] = f"it has {name}, and letter case matters"
    for path, why in missed.items():
        reason = f"{FALLBACKS_KEY} in {builder.show(layer.path)} misses it: {why}."
        builder.set_status(path, Status.IGNORED, reason, cause=layer.path)


def _meant_key(key: str) -> str | None:
    import difflib

    similar = difflib.get_close_matches(key, _PROMPT_KEYS, n=1, cutoff=0.85)
    return similar[0] if similar else _RETIRED_KEYS.get(key)


def _items_within(table: object, depth: int = 3) -> Iterator[tuple[str, object]]:
    if isinstance(table, dict) and depth:
        for key, value in table.items():
            yield key, value
            yield from _items_within(value, depth - 1)
