"""The agents that whatloads models, and how one is chosen and its options checked.

A team can add agents, so each project has a `Roster`. `AGENTS`, `NAMES`, `PROFILES` and `SOURCES` show the roster
that is bound in the current `scope`, and nothing of it outlives that scope.
"""

import importlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, lru_cache
from typing import TYPE_CHECKING, TypeVar, cast

from whatloads.agents.described import shipped, team
from whatloads.disk.disk import Disk
from whatloads.engine.agent import Agent, Option
from whatloads.engine.family import Family
from whatloads.engine.source_table import SourceTable
from whatloads.engine.sources import Profile
from whatloads.errors import UsageError
from whatloads.scenario import Scenario, Setting
from whatloads.wording import did_you_mean, plural

if TYPE_CHECKING:
    from whatloads.agents.described.description import Description
    from whatloads.agents.described.table import DescriptionError

T = TypeVar("T")

_PACKAGES = (
    "intent",
    "claude_code",
    "codex",
    "gemini_cli",
    "opencode",
    "copilot_cli",
    "copilot_vscode",
    "cursor",
    "praisonai",
    "automaker",
)
"""Each declares `PROFILES` in its `__init__.py` and `AGENTS` in its `agent.py`. Agents are shown in this order."""
_PREFERRED_IN_A_TIE = ("claude-code", "copilot-vscode")
_MAX_DIGITS = 15

_PROFILES_BY_PACKAGE: dict[str, Sequence[Profile]] = {
    package: importlib.import_module(f"whatloads.agents.{package}").PROFILES for package in _PACKAGES
}
_PACKAGE_OF = {profile.id: package for package, profiles in _PROFILES_BY_PACKAGE.items() for profile in profiles}
_SHIPPED_PROFILES = {profile.id: profile for profiles in _PROFILES_BY_PACKAGE.values() for profile in profiles}
_SHIPPED_PROFILES |= {profile.id: profile for profile in shipped.profiles()}
DEFAULT_AGENTS = tuple(profile.id for profile in _SHIPPED_PROFILES.values() if profile.is_default)
"""The agents to cover where nothing shows which ones a team uses."""
FAMILIES = {
    package: tuple(profile.id for profile in profiles)
    for package, profiles in _PROFILES_BY_PACKAGE.items()
    if len(profiles) > 1
}
"""The names that stand for several agents, each with its members."""


@cache
def _shipped_agent(name: str) -> Agent:
    """Import an agent's code when it is first asked for, because most runs need only one."""
    if name in _SHIPPED_PROFILES and name not in _PACKAGE_OF:
        from whatloads.agents.described.agent import agent_of

        return agent_of(shipped.description(name))
    agents: Sequence[Agent] = importlib.import_module(f"whatloads.agents.{_PACKAGE_OF[name]}.agent").AGENTS
    return next(agent for agent in agents if agent.id == name)


@dataclass(frozen=True, eq=False)
class Roster:
    """The agents of one project: those that come with whatloads, and those that its team describes."""

    profiles: Mapping[str, Profile]
    sources: SourceTable
    descriptions: "Mapping[str, Description]"
    """The team's descriptions that can be used, by id."""
    errors: "Mapping[str, DescriptionError]"
    """Why each of the others cannot."""

    def agent(self, name: str) -> Agent:
        return self._team_agents[name] if name in self.descriptions else _shipped_agent(name)

    @cached_property
    def _team_agents(self) -> dict[str, Agent]:
        from whatloads.agents.described.agent import agent_of

        return {name: replace(agent_of(each), profile=self.profiles[name]) for name, each in self.descriptions.items()}


SHIPPED = Roster(_SHIPPED_PROFILES, SourceTable(_SHIPPED_PROFILES.values()), {}, {})


def roster_in(disk: Disk, root: str) -> Roster:
    files = team.files_in(disk, root)
    return _roster_with(files) if files else SHIPPED


@lru_cache(maxsize=8)  # The key is the files' contents, so two projects share a roster only if theirs are equal.
def _roster_with(files: tuple[team.TeamFile, ...]) -> Roster:
    from whatloads.agents.described.table import DescriptionError

    taken = {*FAMILIES, *_SHIPPED_PROFILES, *(profile.name.lower() for profile in _SHIPPED_PROFILES.values())}
    descriptions, errors = {}, {}
    for file in files:
        try:
            descriptions[file.id] = team.description_in(file, taken)
        except DescriptionError as error:
            errors[file.id] = error
    own = {name: team.profile_of(description, SHIPPED.sources) for name, description in descriptions.items()}
    profiles = _SHIPPED_PROFILES | own
    return Roster(profiles, SourceTable(profiles.values(), in_use=own), descriptions, errors)


def rosters_to_compare(before: Roster, after: Roster) -> tuple[Roster, Roster]:
    """Give two revisions the same agents and candidate files. An agent loads nothing where it has no description."""
    if before is after:
        return before, after
    descriptions = {**before.descriptions, **after.descriptions}
    profiles = {**before.profiles, **after.profiles}
    for name in before.descriptions.keys() & after.descriptions.keys():
        sources = dict.fromkeys((*after.profiles[name].sources, *before.profiles[name].sources))
        profiles[name] = replace(profiles[name], sources=tuple(sources))
    table = SourceTable(profiles.values(), in_use=descriptions)
    absent = {
        name: replace(description, steps=(), notes=(), assumptions=(), unmodelled=())
        for name, description in descriptions.items()
    }
    old, new = (Roster(profiles, table, {**absent, **side.descriptions}, side.errors) for side in (before, after))
    return old, new


@dataclass
class _Scope:
    roster: Roster = SHIPPED
    known: dict[str, Roster] = field(default_factory=dict)
    """The last roster of each of the team's agents. The app still draws an agent whose description has just gone."""


_SCOPE: ContextVar[_Scope | None] = ContextVar("scope", default=None)


@contextmanager
def scope() -> Iterator[None]:
    """Enclose one command or one call of `inspect`. A thread shares the scope if it runs in a copy of the context."""
    token = _SCOPE.set(_Scope())
    try:
        yield
    finally:
        _SCOPE.reset(token)


def bind(roster: Roster) -> None:
    """Make this module answer for a roster until the scope ends. Outside a scope it knows only the shipped agents."""
    if current := _SCOPE.get():
        current.known |= dict.fromkeys(roster.descriptions, roster)
        current.roster = roster


def bound() -> Roster:
    current = _SCOPE.get()
    return current.roster if current else SHIPPED


def _roster_of(name: str) -> Roster:
    current = _SCOPE.get()
    return current.known.get(name, SHIPPED) if current else SHIPPED


class _ByAgent(Mapping[str, T]):
    """One value for each agent of the bound roster."""

    def __init__(self, value_of: Callable[[Roster, str], T]) -> None:
        self._value_of = value_of

    def __getitem__(self, name: str) -> T:
        return self._value_of(_roster_of(name), name)

    def __contains__(self, name: object) -> bool:
        return name in bound().profiles

    def __iter__(self) -> Iterator[str]:
        return iter(bound().profiles)

    def __len__(self) -> int:
        return len(bound().profiles)


class _BoundSources:
    """Stands for the source table of the bound roster."""

    def __getattr__(self, name: str) -> object:
        return getattr(bound().sources, name)


AGENTS: Mapping[str, Agent] = _ByAgent(Roster.agent)
PROFILES: Mapping[str, Profile] = _ByAgent(lambda roster, name: roster.profiles[name])
NAMES: Mapping[str, str] = _ByAgent(lambda roster, name: roster.profiles[name].name)
SOURCES = cast(SourceTable, _BoundSources())


def agent_named(name: str) -> Agent:
    errors = bound().errors
    if name in errors and name not in _SHIPPED_PROFILES:
        raise UsageError(str(errors[name]))
    if name not in AGENTS:
        raise UsageError(f'There is no agent "{name}". {did_you_mean(name, [*AGENTS, *FAMILIES])}')
    return AGENTS[name]


def require_all_descriptions() -> None:
    """Raise `UsageError` if a description cannot be used. A gate must not pass for lack of one of its agents."""
    if errors := bound().errors:
        raise UsageError(f"{next(iter(errors.values()))} Until that is fixed, name the other agents with --agent.")


def expanded(names: Iterable[str]) -> tuple[str, ...]:
    """Replace each family's name by its members, and drop repeats."""
    return tuple(dict.fromkeys(member for name in names for member in FAMILIES.get(name, (name,))))


def family_of(name: str) -> str | None:
    """Return the family that an agent belongs to. A family's own name stands for itself."""
    package = _PACKAGE_OF.get(name, name)
    return package if package in FAMILIES else None


def family_named(name: str) -> Family:
    family: Family = importlib.import_module(f"whatloads.agents.{name}.family").FAMILY
    return family


def likeliest(disk: Disk, root: str, working_dir: str, candidate_files: Sequence[str]) -> tuple[str, str]:
    """Return the agent that a repository seems to be set up for, and why."""
    for profile in PROFILES.values():
        if profile.detect and (because := profile.detect(disk, working_dir, candidate_files)):
            return profile.id, because
    own_files: Counter[str] = Counter()
    for path in candidate_files:
        if candidate := SOURCES.classify(root, path):
            own_files.update(candidate.owners)
    best = max((*_PREFERRED_IN_A_TIE, *PROFILES), key=lambda agent: own_files[agent])
    if not own_files[best]:
        return best, "no agent has files of its own here"
    return best, f"it has {plural(own_files[best], 'file')} of its own here"


def with_agent(scenario: Scenario, agent: Agent) -> Scenario:
    """Return the scenario with its agent fixed, and each setting checked and tied to its agent."""
    settings = list(scenario.settings)
    if scenario.persona is not None:
        if agent.definition_option is None:
            raise UsageError(f"{agent.name} has no way to choose an agent definition.")
        settings.append(Setting(agent.id, agent.definition_option, scenario.persona))
    return replace(scenario, agent=agent.id, persona=None, settings=tuple(_checked_settings(settings, agent)))


def _checked_settings(settings: list[Setting], chosen: Agent) -> Iterable[Setting]:
    """Return one setting for each option. The values of a list add up, and otherwise the last one counts."""
    values: dict[tuple[str, str], str] = {}
    for setting in settings:
        if setting.agent and setting.agent not in AGENTS and _roster_of(setting.agent) is not SHIPPED:
            continue  # Its description was removed while the app was open.
        agent = agent_named(setting.agent) if setting.agent else chosen
        options = {option.key: option for option in agent.options}
        option = options.get(setting.key)
        if option is None:
            raise UsageError(f'{agent.name} has no option "{setting.key}". {did_you_mean(setting.key, options)}')
        value = _checked_value(option, setting.value)
        key = (agent.id, option.key)
        values[key] = f"{values[key]},{value}" if option.is_list and key in values else value
    return (Setting(agent, key, value) for (agent, key), value in values.items())


def _checked_value(option: Option, written: str) -> str:
    value = written.strip().lower() if option.switch else written
    if option.switch and value not in ("true", "false"):
        raise UsageError(f'The option {option.key} is a switch: give true or false, not "{written}".')
    if option.is_number and not (value.strip().isdecimal() and len(value) <= _MAX_DIGITS):
        raise UsageError(f'The option {option.key} takes a whole number, not "{written}".')
    if not option.members:
        return value
    members = filter(None, map(str.strip, value.split(","))) if option.is_list else [value]
    for member in members:
        if member not in option.members:
            raise UsageError(f'The option {option.key} cannot hold "{member}". {did_you_mean(member, option.members)}')
    return value
