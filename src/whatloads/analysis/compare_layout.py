"""Arranges a comparison for display. The command, the app and the HTML report all draw this arrangement."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from whatloads.agents.registry import SOURCES
from whatloads.analysis.compare import Comparison, Row
from whatloads.engine.sources import FileKind
from whatloads.formats import kinds
from whatloads.model import Context, Status

_MIN_FILES_IN_A_FOLD = 3
_MIN_LOADED_FILES_IN_A_FOLD = 7
"""Loaded files are what a reader looks for, so they keep their own rows for longer."""


class Cell(NamedTuple):
    status: Status | None
    """It is None if the files of an entry have different statuses."""
    tokens: int
    """The tokens that the files add to this agent's prompt now."""


@dataclass(frozen=True)
class Entry:
    """One line of the table. It stands for one file, or for several that are folded together."""

    paths: tuple[str, ...]
    cells: Mapping[str, Cell]
    """The cells by agent. An agent whose column is not worked out has none."""
    is_loaded: bool
    """Whether any agent sends the text of these files, rather than only an entry in an index."""
    members: tuple["Entry", ...] = ()
    """A fold has an entry for each of its files."""
    is_remainder: bool = False
    """Whether it stands for the last lines of a group, for which there is no room."""

    @property
    def statuses(self) -> tuple[Status | None, ...]:
        return tuple(cell.status for cell in self.cells.values())

    @property
    def files(self) -> tuple["Entry", ...]:
        return self.members or (self,)


@dataclass(frozen=True)
class Group:
    """The files of one kind, or the files that no agent reads."""

    kind: FileKind | None
    """It is None for the files that no agent reads."""
    entries: tuple[Entry, ...]

    @property
    def files(self) -> list[Entry]:
        return [file for entry in self.entries for file in entry.files]


def arrange(comparison: Comparison, rows: Iterable[Row], agents: Sequence[str]) -> list[Group]:
    """Group the rows by kind, put the loaded files first, and fold the files whose statuses are the same."""
    contexts = {agent: comparison.columns[agent].context for agent in agents if agent in comparison.columns}
    # A skill or an agent definition can lie anywhere, such as in a plugin, so its path may not tell its kind.
    declared_kinds: dict[str, FileKind] = {}
    for column in comparison.columns.values():
        declared_kinds.update(column.definitions.kinds)
    unread = set(comparison.unread)
    files_by_kind: dict[FileKind | None, list[Entry]] = {kind: [] for kind in (*FileKind, None)}
    for row in rows:
        kind = None if row.path in unread else declared_kinds.get(row.path) or _kind_by_path(row.path)
        files_by_kind[kind].append(_file_entry(row, contexts))
    return [Group(kind, _fold_alike(files, contexts)) for kind, files in files_by_kind.items() if files]


def shorten(comparison: Comparison, groups: Sequence[Group], max_entries: int) -> list[Group]:
    """Keep the `max_entries` most important entries, and merge the others into one entry for each group."""
    contexts = {agent: column.context for agent, column in comparison.columns.items()}
    # Within a rank, the groups take turns, so that one long group does not crowd out the others.
    priorities = sorted(
        (_rank(entry), position, group_index)
        for group_index, group in enumerate(groups)
        for position, entry in enumerate(group.entries)
    )
    kept_counts = Counter(group_index for _, _, group_index in priorities[:max_entries])
    shortened = []
    for group_index, group in enumerate(groups):
        kept, others = group.entries[: kept_counts[group_index]], group.entries[kept_counts[group_index] :]
        if len(others) > 1:
            remainder = _fold([file for entry in others for file in entry.files], contexts)
            others = (replace(remainder, is_remainder=bool(kept)),)
        shortened.append(Group(group.kind, (*kept, *others)))
    return shortened


def _kind_by_path(path: str) -> FileKind:
    """Return the kind that a file's location suggests. A file that is only imported counts as an instruction file."""
    if candidate := SOURCES.classify("/", path.removeprefix("/")):
        return candidate.kind
    return FileKind.SETTINGS if path.rpartition(".")[2] in kinds.SETTINGS else FileKind.INSTRUCTIONS


def _file_entry(row: Row, contexts: Mapping[str, Context]) -> Entry:
    cells = {agent: Cell(row.statuses[agent], context.tokens_of(row.path)) for agent, context in contexts.items()}
    parts = (part for agent, cell in cells.items() if cell.tokens for part in contexts[agent].parts_of(row.path))
    return Entry((row.path,), cells, is_loaded=any(part.user_tokens and not part.is_entry for part in parts))


def _fold_alike(files: Sequence[Entry], contexts: Mapping[str, Context]) -> tuple[Entry, ...]:
    alike: dict[tuple[bool, tuple[Status | None, ...]], list[Entry]] = {}
    for file in sorted(files, key=_display_order):
        alike.setdefault((file.is_loaded, file.statuses), []).append(file)
    entries = []
    for (is_loaded, _), members in alike.items():
        if len(members) >= (_MIN_LOADED_FILES_IN_A_FOLD if is_loaded else _MIN_FILES_IN_A_FOLD):
            entries.append(_fold(members, contexts))
        else:
            entries += members
    return tuple(sorted(entries, key=_display_order))


def _fold(members: Sequence[Entry], contexts: Mapping[str, Context]) -> Entry:
    paths = tuple(member.paths[0] for member in members)
    cells = {}
    for agent in members[0].cells:
        statuses = {member.cells[agent].status for member in members}
        cells[agent] = Cell(statuses.pop() if len(statuses) == 1 else None, _total_tokens(contexts[agent], paths))
    return Entry(paths, cells, is_loaded=any(member.is_loaded for member in members), members=tuple(members))


def _total_tokens(context: Context, paths: Iterable[str]) -> int:
    """Add up the tokens of some files. A symlink and its target have the same parts, which count once."""
    parts = {id(part): part for path in paths for part in context.parts_of(path)}
    return sum(part.user_tokens for part in parts.values())


def _display_order(entry: Entry) -> tuple[int, int]:
    return _rank(entry), -max((cell.tokens for cell in entry.cells.values()), default=0)


def _rank(entry: Entry) -> int:
    """Put loaded files first, then the broken and truncated ones, then the others."""
    if entry.is_loaded:
        return 0
    return 1 if Status.BROKEN in entry.statuses or Status.TRUNCATED in entry.statuses else 2
