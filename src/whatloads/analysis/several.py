"""Chooses the agents for a command that covers several, and adapts one scenario to each of them."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from whatloads import config
from whatloads.agents import registry
from whatloads.agents.registry import SOURCES
from whatloads.engine.chat_kinds import UnknownSubagentError
from whatloads.errors import UsageError
from whatloads.project import Project
from whatloads.scenario import Scenario, Setting
from whatloads.wording import did_you_mean


class Covered(NamedTuple):
    agents: tuple[str, ...]
    because: str = ""
    """Why these agents were chosen. It is empty if the user named them."""


def covered(project: Project, named: Sequence[str] = ()) -> Covered:
    """Choose the agents for a project, as `choose` does."""
    configured = config.load(project.disk(), project.root).agents
    return choose(named, configured, project.root, lambda: project.tree().candidate_files)


def choose(
    named: Sequence[str], configured: Sequence[str], root: str, candidate_files: Callable[[], Sequence[str]]
) -> Covered:
    """Use the named agents, else the configured ones, else those with files here, else the default agents."""
    if named:
        return Covered(tuple(registry.agent_named(name).id for name in registry.expanded(named)))
    agents = tuple(dict.fromkeys(configured)) or SOURCES.agents_with_files(root, candidate_files())
    if not agents:
        return Covered(registry.DEFAULT_AGENTS, "no agent has files of its own here")
    them = "it" if len(agents) == 1 else "them"
    because = f"{config.FILE_NAME} names {them}" if configured else f"the repository has files for {them}"
    return Covered(agents, because)


def lacking_subagent(project: Project, scenario: Scenario, agents: Sequence[str]) -> dict[str, str]:
    """Return the agents to leave out because they lack the scenario's subagent, each with a sentence that says so.

    If no agent has it, none is left out, so that the command fails with the list of the real ones.
    """
    if scenario.subagent is None:
        return {}
    modelled = [agent for agent in map(registry.agent_named, agents) if agent.models_subagents]
    lacking = {}
    for agent in modelled:
        try:
            project.context(for_agent(scenario, agent.id), explain_unread=False)
        except UnknownSubagentError:
            lacking[agent.id] = why_left_out(agent.id, scenario)
    return lacking if len(lacking) < len(modelled) else {}


def why_left_out(agent: str, scenario: Scenario) -> str:
    return f'{registry.NAMES[agent]} has no subagent "{scenario.subagent}" here, so it is left out.'


def for_agent(scenario: Scenario, agent: str) -> Scenario:
    """Return the scenario for one agent. It loses its agent definition if that agent cannot choose one."""
    can_choose_definition = registry.agent_named(agent).definition_option is not None
    persona = scenario.persona if can_choose_definition else None
    return replace(scenario, agent=agent, chosen_because="", persona=persona)


def spread_options(scenario: Scenario, agents: Sequence[str]) -> Scenario:
    """Give each `--set` that names no agent to all of these agents that have the option."""
    settings: list[Setting] = []
    keys = {name: [option.key for option in registry.agent_named(name).options] for name in agents}
    for setting in scenario.settings:
        receivers = [setting.agent] if setting.agent else [name for name in agents if setting.key in keys[name]]
        if not receivers:
            known = dict.fromkeys(key for agents_keys in keys.values() for key in agents_keys)
            raise UsageError(f'None of these agents has an option "{setting.key}". {did_you_mean(setting.key, known)}')
        settings += [replace(setting, agent=name) for name in receivers]
    return replace(scenario, settings=tuple(settings))
