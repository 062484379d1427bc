"""The agents that whatloads models, and how one is chosen and its options checked."""

import importlib
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from whatloads.agents import solution
from whatloads.disk.disk import Disk
from whatloads.engine import places
from whatloads.engine.agent import Agent, Option
from whatloads.errors import UsageError
from whatloads.scenario import Scenario, Setting
from whatloads.wording import did_you_mean, plural

_HOMES = {
    "intent-coding": "intent:CODING",
    "intent-modeling": "intent:MODELING",
    "claude-code": "claude_code:AGENT",
    "codex": "codex:AGENT",
    "gemini-cli": "gemini_cli:AGENT",
    "opencode": "opencode:AGENT",
    "copilot-cli": "copilot_cli:AGENT",
    "copilot-vscode": "copilot_vscode:AGENT",
    "cursor": "cursor:AGENT",
    "praisonai": "praisonai:AGENT",
    "automaker": "automaker:AGENT",
}
_ORDER_OF_TIES = ("claude-code", "copilot-vscode")


class _Registry(Mapping[str, Agent]):
    """Imports an agent when it is first asked for: most runs need one."""

    def __getitem__(self, name: str) -> Agent:
        module, _, value = _HOMES[name].partition(":")
        agent: Agent = getattr(importlib.import_module(f"whatloads.agents.{module}"), value)
        return agent

    def __contains__(self, name: object) -> bool:
        return name in _HOMES

    def __iter__(self) -> Iterator[str]:
        return iter(_HOMES)

    def __len__(self) -> int:
        return len(_HOMES)


AGENTS: Mapping[str, Agent] = _Registry()


def agent_named(name: str) -> Agent:
    if name not in AGENTS:
        raise UsageError(f'There is no agent "{name}". {did_you_mean(name, AGENTS)}')
    return AGENTS[name]


def likeliest(disk: Disk, root: str, start: str, candidate_files: Sequence[str]) -> tuple[str, str]:
    """The agent that a repository seems to be set up for, and why."""
    found = solution.find(disk, start)
    if found or any(path.endswith(places.SOLUTION_SUFFIX) for path in candidate_files):
        return "intent-modeling" if found and found.folder == start else "intent-coding", "the repository has an .isln"
    candidates = filter(None, (places.classify(root, path) for path in candidate_files))
    own = Counter(candidate.place.readers[0] for candidate in candidates if candidate.place.own)
    best = max((*_ORDER_OF_TIES, *AGENTS), key=own.__getitem__)
    if not own[best]:
        return best, "no agent has files of its own here"
    return best, f"it has {plural(own[best], 'file')} of its own here"


def with_agent(scenario: Scenario, agent: Agent) -> Scenario:
    """The situation with its agent fixed, and each setting checked and tied to its agent."""
    settings = list(scenario.settings)
    if scenario.persona is not None:
        if agent.definition_option is None:
            raise UsageError(f"{agent.name} has no way to choose an agent definition.")
        settings.append(Setting(agent.id, agent.definition_option, scenario.persona))
    return replace(scenario, agent=agent.id, persona=None, settings=tuple(_checked(settings, agent)))


def _checked(settings: list[Setting], chosen: Agent) -> Iterable[Setting]:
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
    if option.is_number and not (value.strip().isdecimal() and len(value) < 16):
        raise UsageError(f'The option {option.key} takes a whole number, not "{written}".')
    members = filter(None, map(str.strip, value.split(","))) if option.is_list else [value]
    for member in members if option.members else ():
        if member not in option.members:
            raise UsageError(f'The option {option.key} cannot hold "{member}". {did_you_mean(member, option.members)}')
    return value
