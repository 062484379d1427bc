"""Names the groups of a set of files in the same way for the app and the command line."""

from collections.abc import Iterator
from typing import NamedTuple

from whatloads.globs.file_groups import FileGroup, FileGroups


class GroupList(NamedTuple):
    heading: str
    groups: dict[str, FileGroup]
    """The groups by their titles."""


def titled(groups: FileGroups) -> Iterator[GroupList]:
    yield GroupList("by name", {_name_title(group): group for group in groups.by_name})
    yield GroupList("by folder", {_folder_title(group): group for group in groups.by_folder})


def _name_title(group: FileGroup) -> str:
    if not group.label:
        return "other names"
    return f"other {group.label}" if group.is_remainder else group.label


def _folder_title(group: FileGroup) -> str:
    if not group.label:
        return "other folders"
    return f"directly in {group.label}" if group.is_remainder else group.label
