"""Files against agents, for one start folder and one chat."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from whatloads.agents import registry
from whatloads.analysis.reach import normalized, on_request, own_lines
from whatloads.analysis.several import put_to
from whatloads.disk.disk import Disk
from whatloads.model import REACHES_THE_MODEL, Context, FileStatus, Owner, Status
from whatloads.project import Project
from whatloads.scenario import Scenario

_SAMPLED_LINES = 3


class Repeat(NamedTuple):
    agent: str
    paths: tuple[str, ...]
    """The files that hold the text; one, if the same file is sent again."""
    times: int


class Column(NamedTuple):
    context: Context
    repeats: tuple[Repeat, ...]


class Row(NamedTuple):
    path: str
    statuses: Mapping[str, Status]

    @property
    def disagrees(self) -> bool:
        return len(set(self.statuses.values())) > 1


@dataclass(frozen=True, eq=False)
class Comparison:
    agents: tuple[str, ...] = ()
    columns: Mapping[str, Column] = field(default_factory=dict)
    """Those that have been worked out so far."""
    faults: Mapping[str, str] = field(default_factory=dict)
    """Why an agent has no column."""

    @property
    def is_complete(self) -> bool:
        return all(agent in self.columns or agent in self.faults for agent in self.agents)

    @cached_property
    def rows(self) -> list[Row]:
        file_statuses = {agent: column.context.file_statuses for agent, column in self.columns.items()}
        files = sorted({path for found in file_statuses.values() for path in found}, key=_shallow_first)
        return [
            Row(
                path,
                {
                    agent: found[path].status if path in found else Status.IGNORED
                    for agent, found in file_statuses.items()
                },
            )
            for path in files
        ]

    @cached_property
    def unread(self) -> list[str]:
        """The files whose text none of these agents sends, now or on any trigger."""
        if not self.is_complete:
            return []
        callable_up = {path for column in self.columns.values() for path in on_request(column.context)}
        silent = (row.path for row in self.rows if REACHES_THE_MODEL.isdisjoint(row.statuses.values()))
        return [path for path in silent if path not in callable_up]

    @property
    def repeats(self) -> list[Repeat]:
        return [repeat for agent in self.agents if agent in self.columns for repeat in self.columns[agent].repeats]

    def file_status(self, agent: str, path: str) -> FileStatus:
        """A file that only another agent reaches, by an import or in its home folder, is ignored by this one."""
        found = registry.AGENTS[agent]
        unreached = FileStatus(path, Status.IGNORED, f"nothing leads {found.name} to this file.", found.evidence)
        return self.columns[agent].context.file_statuses.get(path, unreached)


def column(project: Project, scenario: Scenario, agent: str) -> Column:
    context = project.context(put_to(scenario, agent))
    return Column(context, tuple(_repeats(context, project.disk(context.scenario))))


def _shallow_first(path: str) -> tuple[bool, list[str]]:
    return "/" in path, path.lower().split("/")


def _repeats(context: Context, disk: Disk) -> Iterable[Repeat]:
    """Agents frame, escape and splice a file in their own ways, so its longest lines stand for it."""
    sent = [part for part in context.owned_by(Owner.USER) if not part.is_entry]
    lines = Counter(normalized(line) for part in sent for line in part.text.split("\n"))
    by_text: dict[tuple[tuple[str, ...], int], list[str]] = {}
    for path in dict.fromkeys(part.path for part in sent if part.path):
        try:
            own = Counter(text for _, text in disk.content(context.naming.locate(path)).parsed(own_lines))
        except OSError:
            continue
        samples = sorted((line for line in own if line in lines), key=len, reverse=True)[:_SAMPLED_LINES]
        if samples and (times := min(lines[line] // own[line] for line in samples)) > 1:
            by_text.setdefault((tuple(samples), times), []).append(path)
    return (Repeat(context.agent, tuple(paths), times) for (_, times), paths in by_text.items())
