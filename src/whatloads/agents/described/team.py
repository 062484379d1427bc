"""Finds and reads the descriptions that a team keeps in its repository."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from whatloads import paths
from whatloads.disk.disk import Disk
from whatloads.engine.source_table import SourceTable
from whatloads.engine.sources import FileKind, Ownership, Profile, Source

if TYPE_CHECKING:
    from whatloads.agents.described.description import Description

FOLDER = ".whatloads/agents"
MOST_AGENTS = 20
LONGEST_ID = 40
_TOP_SPELLINGS = (".whatloads", ".Whatloads", ".WhatLoads")
"""Listing the root instead would make every answer depend on each file that comes or goes there."""
_ENDING = ".toml"
_OTHER_FORMATS = (".yaml", ".yml", ".json")
_MEANT_ENDINGS = re.compile(r"(?:\.(?:to?ml|ya?ml|json))++(?:\.txt)?\Z")
"""Notepad adds `.txt`, and Windows hides it."""


class TeamFile(NamedTuple):
    name: str
    data: bytes = b""
    refusal: str = ""
    """Why the file was not read."""
    folder: str = FOLDER

    @property
    def id(self) -> str:
        """The agent that the file is meant to describe, even if its name is wrong."""
        return _MEANT_ENDINGS.sub("", self.name.lower())

    @property
    def path(self) -> str:
        return f"{self.folder}/{self.name}"


def files_in(disk: Disk, root: str) -> tuple[TeamFile, ...]:
    """Return the descriptions' files. The first one past the limit stands for all the rest."""
    written = _folder_as_written(disk, root)
    if written is None:
        return ()
    folder = paths.child(root, written)
    if disk.is_link(paths.parent(folder)) or disk.is_link(folder):
        return (TeamFile(f"*{_ENDING}", refusal="the folder of descriptions cannot be a link.", folder=written),)
    if disk.is_folder(folder) and disk.why_unlistable(folder):
        return (TeamFile(f"*{_ENDING}", refusal="the folder of descriptions cannot be read.", folder=written),)
    names = _meant_as_descriptions(disk.names(folder))
    if written != FOLDER:
        refusal = f"the folder must be named {FOLDER}."
        return tuple(TeamFile(name, refusal=refusal, folder=written) for name in names[:MOST_AGENTS])
    files = [_read(disk, paths.child(folder, name)) for name in names[:MOST_AGENTS]]
    if len(names) > MOST_AGENTS:
        files.append(TeamFile(names[MOST_AGENTS], refusal=f"a repository may describe at most {MOST_AGENTS} agents."))
    return tuple(files)


def _meant_as_descriptions(names: Sequence[str]) -> list[str]:
    """A file in another format may accompany a description, for example as the source from which it is generated."""
    visible = [name for name in names if _MEANT_ENDINGS.search(name.lower()) and not name.startswith(".")]
    return [name for name in visible if not (_is_other_format(name) and TeamFile(name).id + _ENDING in names)]


def _is_other_format(name: str) -> bool:
    return name.lower().removesuffix(".txt").endswith(_OTHER_FORMATS)


def _folder_as_written(disk: Disk, root: str) -> str | None:
    """Return `FOLDER`, or a misspelling of it, or None if the repository has no `.whatloads`."""
    top = next((name for name in _TOP_SPELLINGS if disk.is_folder(paths.child(root, name))), None)
    if top is None:
        return None
    right_name, parent = paths.name(FOLDER), paths.child(root, top)
    names = [right_name] if disk.kind(paths.child(parent, right_name)) else disk.names(parent)
    return paths.child(top, next((name for name in names if name.lower() in (right_name, "agent")), right_name))


def _read(disk: Disk, path: str) -> TeamFile:
    name = paths.name(path)
    if refusal := _why_misnamed(name):
        return TeamFile(name, refusal=refusal)
    if disk.is_link(path):  # An error message would quote the file that it leads to.
        return TeamFile(name, refusal="a description cannot be a link.")
    try:
        return TeamFile(name, disk.content(path).data)
    except OSError as error:
        return TeamFile(name, refusal=f"it cannot be read: {error.strerror}.")


def _why_misnamed(name: str) -> str | None:
    meant_id = TeamFile(name).id
    right_name = (_nearest_id(meant_id) or "my-agent") + _ENDING
    if name == right_name:
        return None
    if _is_other_format(name):
        return f"a description must be written in TOML. Convert it, and name it {right_name}."
    if right_name == meant_id + _ENDING:
        return f"the file's name must be in lower-case letters and end in {_ENDING}: {right_name}."
    rule = f"begin with a letter, and have up to {LONGEST_ID} lower-case letters, digits and hyphens before {_ENDING}"
    return f"the file's name must {rule}. Rename it, for example to {right_name}."


def _nearest_id(text: str) -> str:
    """Return the valid id that is most like a lower-case text, or "" if the text has no letter from a to z."""
    return re.sub(r"[^a-z0-9-]+", "-", text).lstrip("-0123456789")[:LONGEST_ID]


def description_in(file: TeamFile, taken: Collection[str]) -> "Description":
    """`taken` has the ids and names of the shipped agents and families, in lower case. Raises `DescriptionError`."""
    from whatloads.agents.described.parser import parse_for_team
    from whatloads.agents.described.table import DescriptionError

    if file.id in taken:
        raise DescriptionError(file.path, 1, f'"{file.id}" comes with whatloads, so give this file another name.')
    if file.refusal:
        raise DescriptionError(file.path, 1, file.refusal)
    return parse_for_team(file.data, file.id, file.path, taken)


def profile_of(description: "Description", shipped: SourceTable) -> Profile:
    """A team's agent owns the files that no shipped agent reads, whatever its description claims."""
    from whatloads.agents.described import profiles

    def with_ownership(source: Source) -> Source:
        if source.kind is FileKind.SETTINGS:
            return replace(source, ownership=Ownership.BORROWED)
        # If a wildcard could stand for AGENTS.md, owning it would take that file from the other agents.
        example = source.pattern.replace("**/", "")
        examples = [example.replace("*", word) for word in ("x", "AGENTS", "AGENTS.md")]
        candidates = filter(None, (shipped.classify("/", path) for path in examples))
        is_shared = any(candidate.readers and candidate.base == "/" for candidate in candidates)
        return replace(source, ownership=Ownership.BORROWED if is_shared else Ownership.OWNED)

    profile = profiles.profile_of(description)
    return replace(profile, sources=tuple(map(with_ownership, profile.sources)))
