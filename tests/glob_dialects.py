"""The glob dialects of all registered agents."""

from whatloads.agents.registry import AGENTS

ALL = tuple(dict.fromkeys(agent.scoping.dialect for agent in AGENTS.values() if agent.scoping))
