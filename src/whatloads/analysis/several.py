"""One question for several agents."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from whatloads import config
from whatloads.agents import registry
from whatloads.agents.registry import SOURCES
from whatloads.errors import UsageError
from whatloads.project import Project
from whatloads.scenario import Scenario, Setting
from whatloads.wording import did_you_mean


class Covered(NamedTuple):
    agents: tuple[str, ...]
    because: str = ""
    """Empty if they were named."""


def covered(project: Project, named: Sequence[str] = ()) -> Covered:
    team = config.load(project.disk(), project.root).agents
    return chosen(named, team, project.root, lambda: project.tree().candidate_files)


def chosen(
    named: Sequence[str], team: Sequence[str], root: str, candidate_files: Callable[[], Sequence[str]]
) -> Covered:
    """Those named, else the team's, else those that the repository has files for, else all."""
    if named:
        return Covered(tuple(registry.agent_named(name).id for name in dict.fromkeys(named)))
    agents = tuple(dict.fromkeys(team)) or SOURCES.agents_with_files(root, candidate_files())
    if not agents:
        return Covered(tuple(registry.AGENTS), "no agent has files of its own here")
    them = "it" if len(agents) == 1 else "them"
    return Covered(agents, f"{config.FILE_NAME} names {them}" if team else f"the repository has files for {them}")


def put_to(scenario: Scenario, agent: str) -> Scenario:
    """The same question for one of several agents."""
    return replace(
        scenario, agent=agent, persona=scenario.persona if registry.agent_named(agent).definition_option else None
    )


def for_each(scenario: Scenario, agents: Sequence[str]) -> Scenario:
    """An option that names no agent goes to each of these that has it."""
    settings: list[Setting] = []
    keys = {name: [option.key for option in registry.agent_named(name).options] for name in agents}
    for setting in scenario.settings:
        takers = [setting.agent] if setting.agent else [name for name in agents if setting.key in keys[name]]
        if not takers:
            known = dict.fromkeys(key for found in keys.values() for key in found)
            raise UsageError(f'None of these agents has an option "{setting.key}". {did_you_mean(setting.key, known)}')
        settings += [replace(setting, agent=name) for name in takers]
    return replace(scenario, settings=tuple(settings))
