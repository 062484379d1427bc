"""Finds and parses a plugin's `plugin.json`, and picks the version of a plugin that Codex reads."""

import re
from collections.abc import Iterable
from functools import reduce
from typing import NamedTuple

from whatloads import paths
from whatloads.disk.disk import Disk
from whatloads.engine.problems import parse_errors
from whatloads.formats.front_matter import ParseError
from whatloads.formats.settings import Settings, line_of_key, plain_json

MANIFEST_FOLDERS = (".codex-plugin", ".claude-plugin", ".cursor-plugin")
_LOCAL_VERSION = "local"
_SEMANTIC_VERSION = re.compile(r"(\d{1,20})\.(\d{1,20})\.(\d{1,20})(?:-([\w.-]+))?(?:\+[\w.-]+)?", re.ASCII)


class Manifest(NamedTuple):
    name: str
    """It is empty if the plugin takes the name of its version's folder."""
    values: Settings

    def paths_at(self, key: str) -> list[str]:
        """Return the valid paths that a key gives, as one string or as a list."""
        return [item for item in self._items_at(key) if _is_valid_path(item)]

    def has_invalid_path_at(self, key: str) -> bool:
        return not all(map(_is_valid_path, self._items_at(key)))

    def _items_at(self, key: str) -> list[str]:
        value = self.values.get(key)
        return [item for item in (value if isinstance(value, list) else [value]) if isinstance(item, str)]


def find(disk: Disk, folder: str) -> str | None:
    for name in MANIFEST_FOLDERS:
        path = paths.child(folder, f"{name}/plugin.json")
        if disk.kind(paths.parent(path)) and disk.is_file(path):
            return path
    return None


def parse(data: bytes) -> Manifest | ParseError:
    values = plain_json(data)
    if isinstance(values, ParseError):
        return values
    name = values.get("name", "")
    if not isinstance(name, str):
        return parse_errors.wrong_type(line_of_key(data, "name"), "name", "a string")
    return Manifest(name if name.strip() else "", values)


def active_version(versions: Iterable[str]) -> str:
    """Return `local`, or else the highest of at least one version."""
    return reduce(_higher, sorted(versions))


def _higher(first: str, second: str) -> str:
    """Two versions are compared as text, unless both are semantic ones."""
    if _LOCAL_VERSION in (first, second):
        return _LOCAL_VERSION
    if _SEMANTIC_VERSION.fullmatch(first) and _SEMANTIC_VERSION.fullmatch(second):
        return max(second, first, key=_precedence)
    return max(first, second)


def _precedence(version: str) -> tuple[list[int], bool, list[tuple[bool, int, str]]]:
    """A release beats its pre-releases. In those, a number is lower than a word, and than a longer number."""
    numbers, _, pre_release = version.partition("+")[0].partition("-")
    labels = [(False, len(label), label) if label.isdigit() else (True, 0, label) for label in pre_release.split(".")]
    return [int(number) for number in numbers.split(".")], not pre_release, labels


def _is_valid_path(written: str) -> bool:
    return written.startswith("./") and written != "./" and ".." not in written.split("/")
