"""Finds and reads the descriptions that a team keeps in its repository."""

from collections.abc import Collection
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
_TOP_SPELLINGS = (".whatloads", ".Whatloads", ".WhatLoads")
"""Listing the root instead would make every answer depend on each file that comes or goes there."""
_ENDING = ".toml"
_MEANT_ENDINGS = (_ENDING, f"{_ENDING}.txt")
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
        return self.name.lower().rpartition(_ENDING)[0]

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
    names = [name for name in disk.names(folder) if name.lower().endswith(_MEANT_ENDINGS) and not name.startswith(".")]
    if written != FOLDER:
        refusal = f"the folder must be named {FOLDER}, in lower-case letters."
        return tuple(TeamFile(name, refusal=refusal, folder=written) for name in names[:MOST_AGENTS])
    files = [_read(disk, paths.child(folder, name)) for name in names[:MOST_AGENTS]]
    if len(names) > MOST_AGENTS:
        files.append(TeamFile(names[MOST_AGENTS], refusal=f"a repository may describe at most {MOST_AGENTS} agents."))
    return tuple(files)


def _folder_as_written(disk: Disk, root: str) -> str | None:
    """Return `FOLDER`, or that folder in another letter case, or None if the repository has no `.whatloads`."""
    top = next((name for name in _TOP_SPELLINGS if disk.is_folder(paths.child(root, name))), None)
    if top is None:
        return None
    right_name, parent = paths.name(FOLDER), paths.child(root, top)
    names = [right_name] if disk.kind(paths.child(parent, right_name)) else disk.names(parent)
    return paths.child(top, next((name for name in names if name.lower() == right_name), right_name))


def _read(disk: Disk, path: str) -> TeamFile:
    name = paths.name(path)
    if not name.endswith(_ENDING) or name != name.lower():
        right_name = TeamFile(name).id + _ENDING
        return TeamFile(
            name, refusal=f"the file's name must be in lower-case letters and end in {_ENDING}: {right_name}."
        )
    if disk.is_link(path):  # An error message would quote the file that it leads to.
        return TeamFile(name, refusal="a description cannot be a link.")
    try:
        return TeamFile(name, disk.content(path).data)
    except OSError as error:
        return TeamFile(name, refusal=f"it cannot be read: {error.strerror}.")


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
