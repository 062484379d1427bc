"""The agents for the tests that are too slow to run for all. The described ones share their code, so two stand in."""

from whatloads.agents.registry import DEFAULT_AGENTS

SAMPLE_AGENTS = (*DEFAULT_AGENTS, "windsurf", "qwen-code")
