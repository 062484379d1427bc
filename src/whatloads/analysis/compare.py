"""Builds the table of files against agents, for one working directory and one chat."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from whatloads.agents import registry
from whatloads.analysis.deferred_files import on_request
from whatloads.analysis.own_text import normalized, own_lines
from whatloads.analysis.several import for_agent
from whatloads.disk.disk import Disk
from whatloads.engine.sources import FileKind
from whatloads.model import REACHES_THE_MODEL, Context, FileStatus, Owner, Status
from whatloads.project import Project
from whatloads.scenario import Scenario

_SAMPLED_LINES = 3


class Repeat(NamedTuple):
    """A text that one agent sends more than once."""

    agent: str
    paths: tuple[str, ...]
    """The files that hold the text. There is only one if the same file is sent again."""
    times: int


class Definitions(NamedTuple):
    """The paths of an agent's skills, commands and agent definitions. A context that is made for sharing lacks them."""

    kinds: Mapping[str, FileKind]
    on_request: frozenset[str]
    """The user or the model can ask for these, whatever their status is."""


class Column(NamedTuple):
    context: Context
    definitions: Definitions
    repeats: tuple[Repeat, ...] = ()

    def status_of(self, path: str) -> Status:
        file_status = self.context.file_statuses.get(path)
        return file_status.status if file_status else Status.IGNORED


class Row(NamedTuple):
    path: str
    statuses: Mapping[str, Status]

    @property
    def disagrees(self) -> bool:
        return len(set(self.statuses.values())) > 1

    def is_ignored_by(self, agents: Iterable[str]) -> bool:
        return all(self.statuses[agent] is Status.IGNORED for agent in agents)


@dataclass(frozen=True, eq=False)
class Comparison:
    agents: tuple[str, ...] = ()
    columns: Mapping[str, Column] = field(default_factory=dict)
    """The columns that have been worked out so far, by agent."""
    errors: Mapping[str, str] = field(default_factory=dict)
    """For each agent that has no column, the error that says why."""

    @property
    def is_complete(self) -> bool:
        return all(agent in self.columns or agent in self.errors for agent in self.agents)

    @cached_property
    def rows(self) -> list[Row]:
        """One row for each file that has a status for any agent."""
        files = {path for column in self.columns.values() for path in column.context.file_statuses}
        return [
            Row(path, {agent: column.status_of(path) for agent, column in self.columns.items()})
            for path in sorted(files, key=_root_files_first)
        ]

    @cached_property
    def unread(self) -> list[str]:
        """The files whose text none of these agents sends, now or on any trigger."""
        if not self.is_complete:
            return []
        requestable = {path for column in self.columns.values() for path in column.definitions.on_request}
        never_sent = (row.path for row in self.rows if REACHES_THE_MODEL.isdisjoint(row.statuses.values()))
        return [path for path in never_sent if path not in requestable]

    @property
    def repeats(self) -> list[Repeat]:
        return [repeat for agent in self.agents if agent in self.columns for repeat in self.columns[agent].repeats]

    def file_status(self, agent: str, path: str) -> FileStatus:
        """Return a cell. A file that only another agent reaches, such as by an import, is ignored by this one."""
        declared = registry.AGENTS[agent]
        unreached = FileStatus(path, Status.IGNORED, f"nothing leads {declared.name} to this file.", declared.evidence)
        return self.columns[agent].context.file_statuses.get(path, unreached)


def column(project: Project, scenario: Scenario, agent: str) -> Column:
    context = project.context(for_agent(scenario, agent))
    return Column(context, definitions_of(context), tuple(_repeats(context, project.disk(context.scenario))))


def definitions_of(context: Context) -> Definitions:
    kinds = {skill.path: FileKind.SKILL if skill.has_folder else FileKind.COMMAND for skill in context.skills}
    for definition in context.agent_definitions:
        if definition.path:
            kinds[definition.path] = FileKind.AGENT_DEFINITION
    return Definitions(kinds, frozenset(on_request(context)))


def _root_files_first(path: str) -> tuple[bool, list[str]]:
    return "/" in path, path.lower().split("/")


def _repeats(context: Context, disk: Disk) -> list[Repeat]:
    """Find the texts that are sent more than once.

    Agents wrap, escape and splice a file in their own ways, so a file is recognized by its longest lines.
    """
    parts = [part for part in context.owned_by(Owner.USER) if not part.is_entry]
    sent_counts = Counter(normalized(line) for part in parts for line in part.text.split("\n"))
    files_by_text: dict[tuple[tuple[str, ...], int], list[str]] = {}
    for path in dict.fromkeys(part.path for part in parts if part.path):
        try:
            written_counts = Counter(line.text for line in disk.content(context.naming.locate(path)).parsed(own_lines))
        except OSError:
            continue
        sent_lines = (line for line in written_counts if line in sent_counts)
        samples = tuple(sorted(sent_lines, key=len, reverse=True)[:_SAMPLED_LINES])
        times = min((sent_counts[line] // written_counts[line] for line in samples), default=0)
        if times > 1:
            files_by_text.setdefault((samples, times), []).append(path)
    return [Repeat(context.agent, tuple(files), times) for (_, times), files in files_by_text.items()]
