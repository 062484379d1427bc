"""The agents that whatloads models, and how one is chosen and its options checked."""

import importlib
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from whatloads.agents.described import shipped
from whatloads.disk.disk import Disk
from whatloads.engine.agent import Agent, Option
from whatloads.engine.family import Family
from whatloads.engine.source_table import SourceTable
from whatloads.engine.sources import Profile
from whatloads.errors import UsageError
from whatloads.scenario import Scenario, Setting
from whatloads.wording import did_you_mean, plural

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
PROFILES = {profile.id: profile for profiles in _PROFILES_BY_PACKAGE.values() for profile in profiles}
PROFILES |= {profile.id: profile for profile in shipped.profiles()}
DEFAULT_AGENTS = tuple(profile.id for profile in PROFILES.values() if profile.is_default)
"""The agents to cover where nothing shows which ones a team uses."""
NAMES = {profile.id: profile.name for profile in PROFILES.values()}
SOURCES = SourceTable(PROFILES.values())
FAMILIES = {
    package: tuple(profile.id for profile in profiles)
    for package, profiles in _PROFILES_BY_PACKAGE.items()
    if len(profiles) > 1
}
"""The names that stand for several agents, each with its members."""


class _LazyAgents(Mapping[str, Agent]):
    """Imports an agent's code when it is first asked for, because most runs need only one."""

    def __init__(self) -> None:
        self._imported: dict[str, Agent] = {}

    def __getitem__(self, name: str) -> Agent:
        if name in self._imported:
            return self._imported[name]
        if name in PROFILES and name not in _PACKAGE_OF:
            from whatloads.agents.described.agent import agent_of

            self._imported[name] = agent_of(shipped.description(name))
        else:
            module = importlib.import_module(f"whatloads.agents.{_PACKAGE_OF[name]}.agent")
            self._imported.update((agent.id, agent) for agent in module.AGENTS)
        return self._imported[name]

    def __contains__(self, name: object) -> bool:
        return name in PROFILES

    def __iter__(self) -> Iterator[str]:
        return iter(PROFILES)

    def __len__(self) -> int:
        return len(PROFILES)


AGENTS: Mapping[str, Agent] = _LazyAgents()


def agent_named(name: str) -> Agent:
    if name not in AGENTS:
        raise UsageError(f'There is no agent "{name}". {did_you_mean(name, [*AGENTS, *FAMILIES])}')
    return AGENTS[name]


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
