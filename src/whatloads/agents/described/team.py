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
_ENDING = ".toml"


class TeamFile(NamedTuple):
    name: str
    data: bytes = b""
    refusal: str = ""
    """Why the file was not read."""

    @property
    def id(self) -> str:
        return self.name[: -len(_ENDING)]

    @property
    def path(self) -> str:
        return f"{FOLDER}/{self.name}"


def files_in(disk: Disk, root: str) -> tuple[TeamFile, ...]:
    """Return the descriptions' files. The first one past the limit stands for all the rest."""
    folder = paths.child(root, FOLDER)
    if not disk.is_folder(paths.parent(folder)):
        return ()
    if disk.is_link(paths.parent(folder)) or disk.is_link(folder):
        return (TeamFile(f"*{_ENDING}", refusal="the folder of descriptions cannot be a link."),)
    if disk.is_folder(folder) and disk.why_unlistable(folder):
        return (TeamFile(f"*{_ENDING}", refusal="the folder of descriptions cannot be read."),)
    names = [name for name in disk.names(folder) if name.lower().endswith(_ENDING) and not name.startswith(".")]
    files = [_read(disk, paths.child(folder, name)) for name in names[:MOST_AGENTS]]
    if len(names) > MOST_AGENTS:
        files.append(TeamFile(names[MOST_AGENTS], refusal=f"a repository may describe at most {MOST_AGENTS} agents."))
    return tuple(files)


def _read(disk: Disk, path: str) -> TeamFile:
    name = paths.name(path)
    if not name.endswith(_ENDING):
        return TeamFile(name, refusal=f"the file's name must end in {_ENDING}, in small letters.")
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

    if file.id.lower() in taken:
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
