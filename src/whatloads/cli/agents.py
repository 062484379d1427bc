"""`whatloads agents` lists the agents, each with its version, its evidence and its `--set` options."""

import argparse
from contextlib import suppress

from whatloads.agents.registry import AGENTS, FAMILIES
from whatloads.cli.arguments import Flags
from whatloads.cli.output import JsonObject, Row, as_json, bold, dim, print_rows, warn
from whatloads.engine.agent import Agent
from whatloads.errors import UsageError
from whatloads.presentation.signs import EVIDENCE
from whatloads.question import ask
from whatloads.wording import series


def declare(flags: Flags) -> None:
    flags.formats()


def run(options: argparse.Namespace) -> None:
    with suppress(UsageError):  # Without a folder, there are still the shipped agents to list.
        project, _ = ask(".")
        for error in project.roster.errors.values():
            warn(f"notice: {error}")
    if options.format == "json":
        as_json({"agents": [_agent_json(agent) for agent in AGENTS.values()]})
        return
    for agent in AGENTS.values():
        description = f"{agent.name} {agent.shown_version}, {EVIDENCE[agent.evidence]}"
        print_rows(Row([bold(f"{agent.id:16} ")], [description], indent=17))
        for option in agent.options:
            usage = f"{option.key}={'true' if option.switch else '…'}"
            print_rows(Row([f"  --set {usage:28} "], [dim(option.help)], indent=37))
    for family, members in FAMILIES.items():
        description = f"{series(members)}; a command about one agent picks the one that fits"
        print_rows(Row([bold(f"{family:16} ")], [description], indent=17))


def _agent_json(agent: Agent) -> JsonObject:
    return {
        "id": agent.id,
        "name": agent.name,
        "version": agent.version,
        "evidence": agent.evidence,
        "options": [{"key": option.key, "switch": option.switch, "help": option.help} for option in agent.options],
    }
