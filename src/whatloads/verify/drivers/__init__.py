"""Holds a driver for each agent that can be launched. The rest of verification treats all agents alike."""

import importlib

from whatloads.agents.registry import NAMES
from whatloads.errors import UsageError
from whatloads.verify.drivers.driver import Driver
from whatloads.wording import series

LAUNCHABLE = ("claude-code", "codex", "gemini-cli", "opencode", "copilot-cli")


def driver_for(agent: str) -> Driver:
    """Returns the agent's driver, or raises `UsageError` if the agent cannot be launched."""
    if agent not in LAUNCHABLE:
        raise UsageError(f"{NAMES[agent]} cannot be launched by verify, which supports only {series(LAUNCHABLE)}.")
    driver: Driver = importlib.import_module(f"{__name__}.{agent.replace('-', '_')}").DRIVER
    return driver
