"""Which chat of an agent a scenario asks for: the main one at its start, a subagent's, or one after a compaction."""

from collections.abc import Iterable
from typing import NamedTuple

from whatloads.engine.agent import Agent
from whatloads.errors import UsageError
from whatloads.scenario import Scenario
from whatloads.wording import did_you_mean, nearest, series


class ChatKind(NamedTuple):
    """The chat that is built. It is the one that was asked for, as far as the agent's rules are known."""

    subagent: str | None = None
    is_compacted: bool = False
    why_not_as_asked: str = ""
    """A sentence, if the scenario asks for something that is not known for this agent."""


def chat_kind(agent: Agent, scenario: Scenario) -> ChatKind:
    subagent = scenario.subagent if agent.models_subagents else None
    is_compacted = scenario.compacted and agent.models_compaction and subagent is None
    if scenario.subagent is not None and subagent is None:
        why = f"whatloads does not know what a subagent of {agent.name} gets, so it shows the main chat."
    elif scenario.compacted and subagent is not None:
        why = "whatloads does not know what a subagent keeps after a compaction, so it shows the chat uncompacted."
    elif scenario.compacted and not is_compacted:
        why = f"whatloads does not know what {agent.name} keeps after a compaction, so it shows the chat uncompacted."
    else:
        why = ""
    return ChatKind(subagent, is_compacted, why)


class UnknownSubagentError(UsageError):
    """The agent has no subagent of the name that the scenario asks for."""

    def __init__(self, agent: Agent, name: str, known: Iterable[str]) -> None:
        names = list(dict.fromkeys(known))
        sentences = [f'{agent.name} has no subagent "{name}" here.']
        if nearest(name, names):
            sentences.append(did_you_mean(name, names))
        if names:
            sentences.append(f"It has {series(names, most=40)}.")
        super().__init__(" ".join(sentences))
        self.agent = agent
        self.known = names
