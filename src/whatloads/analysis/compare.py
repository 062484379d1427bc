"""Files against agents, for one start folder and one chat."""

import html
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from whatloads import config
from whatloads.agents import places, registry
from whatloads.disk.disk import Disk
from whatloads.errors import UsageError
from whatloads.formats import front_matter
from whatloads.model import Context, Owner, Status, Verdict
from whatloads.project import Project
from whatloads.situation import Setting, Situation
from whatloads.wording import offer

_REACHES_THE_MODEL = frozenset((Status.LOADED, Status.TRUNCATED, Status.LISTED, Status.WAITING))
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
        verdicts = {agent: column.context.verdicts for agent, column in self.columns.items()}
        files = sorted({path for found in verdicts.values() for path in found}, key=_shallow_first)
        return [
            Row(
                path,
                {agent: found[path].status if path in found else Status.IGNORED for agent, found in verdicts.items()},
            )
            for path in files
        ]

    @cached_property
    def unread(self) -> list[str]:
        """The files whose text none of these agents sends, now or on any trigger."""
        if not self.is_complete:
            return []
        on_request = {path for column in self.columns.values() for path in _on_request(column.context)}
        silent = (row.path for row in self.rows if _REACHES_THE_MODEL.isdisjoint(row.statuses.values()))
        return [path for path in silent if path not in on_request]

    @property
    def repeats(self) -> list[Repeat]:
        return [repeat for agent in self.agents if agent in self.columns for repeat in self.columns[agent].repeats]

    def verdict(self, agent: str, path: str) -> Verdict:
        """A file that only another agent reaches, by an import or in its home folder, is ignored by this one."""
        found = registry.AGENTS[agent]
        unreached = Verdict(path, Status.IGNORED, f"nothing leads {found.name} to this file.", found.evidence)
        return self.columns[agent].context.verdicts.get(path, unreached)


def agents_in_use(project: Project) -> tuple[str, ...]:
    """The team's agents, else those that the repository has files for, else all."""
    team = config.load(project.disk(), project.root).agents
    return (
        tuple(dict.fromkeys(team))
        or places.agents_with_files(project.root, project.tree().notable)
        or tuple(registry.AGENTS)
    )


def covered(project: Project, named: Sequence[str]) -> tuple[str, ...]:
    """The agents of a command that covers several: those named, else those in use."""
    return tuple(registry.agent_named(name).id for name in dict.fromkeys(named)) or agents_in_use(project)


def put_to(situation: Situation, agent: str) -> Situation:
    """The same question for one of several agents."""
    return replace(
        situation, agent=agent, persona=situation.persona if registry.agent_named(agent).persona_key else None
    )


def for_each(situation: Situation, agents: Sequence[str]) -> Situation:
    """An option that names no agent goes to each of these that has it."""
    settings: list[Setting] = []
    keys = {name: [option.key for option in registry.agent_named(name).options] for name in agents}
    for setting in situation.settings:
        takers = [setting.agent] if setting.agent else [name for name in agents if setting.key in keys[name]]
        if not takers:
            known = dict.fromkeys(key for found in keys.values() for key in found)
            raise UsageError(f'None of these agents has an option "{setting.key}". {offer(setting.key, known)}')
        settings += [replace(setting, agent=name) for name in takers]
    return replace(situation, settings=tuple(settings))


def column(project: Project, situation: Situation, agent: str) -> Column:
    context = project.context(put_to(situation, agent))
    return Column(context, tuple(_repeats(context, project.disk(context.situation))))


def _on_request(context: Context) -> Iterable[str | None]:
    """What the user can still call up, though it is hidden from the model."""
    yield from (skill.path for skill in context.skills if skill.by_typing and not skill.shadowed_by)
    yield from (persona.path for persona in context.personas if persona.selectable)


def _shallow_first(path: str) -> tuple[bool, list[str]]:
    return "/" in path, path.lower().split("/")


def _repeats(context: Context, disk: Disk) -> Iterable[Repeat]:
    """Agents frame, escape and splice a file in their own ways, so its longest lines stand for it."""
    sent = [part for part in context.owned_by(Owner.YOURS) if not part.is_entry]
    lines = Counter(html.unescape(line).strip() for part in sent for line in part.text.split("\n"))
    by_text: dict[tuple[tuple[str, ...], int], list[str]] = {}
    for path in dict.fromkeys(part.path for part in sent if part.path):
        try:
            own = disk.content(context.naming.locate(path)).parsed(_lines_of)
        except OSError:
            continue
        samples = sorted((line for line in own if line in lines), key=len, reverse=True)[:_SAMPLED_LINES]
        if samples and (times := min(lines[line] // own[line] for line in samples)) > 1:
            by_text.setdefault((tuple(samples), times), []).append(path)
    return (Repeat(context.agent, tuple(paths), times) for (_, times), paths in by_text.items())


def _lines_of(data: bytes) -> Counter[str]:
    """Less imports, and lines such as `---` that a frame may hold too."""
    found = (html.unescape(line).strip() for line in front_matter.read(data)[1].split("\n"))
    return Counter(line for line in found if any(map(str.isalnum, line)) and not line.startswith(("@", "```")))
