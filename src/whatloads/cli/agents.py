"""`whatloads agents`: the agents, with version, evidence and options."""

import argparse

from whatloads.agents.registry import AGENTS
from whatloads.cli.arguments import Flags
from whatloads.cli.output import as_json, line
from whatloads.presentation.signs import EVIDENCE


def declare(flags: Flags) -> None:
    flags.formats()


def run(options: argparse.Namespace) -> None:
    if options.format == "json":
        listing = [
            {
                "id": agent.id,
                "name": agent.name,
                "version": agent.version,
                "evidence": agent.evidence,
                "options": [
                    {"key": option.key, "switch": option.switch, "help": option.help} for option in agent.options
                ],
            }
            for agent in AGENTS.values()
        ]
        as_json({"agents": listing})
        return
    for index, agent in enumerate(AGENTS.values()):
        if index:
            line()
        line((f"{agent.id:17}", "bold"), f"{agent.name} {agent.version}, {EVIDENCE[agent.evidence]}")
        for option in agent.options:
            usage = f"{option.key}={'true' if option.switch else '…'}"
            line(f"  --set {usage:29}", (option.help, "dim"))
