"""Steps that list agent definitions in an index, send the selected one's body, and describe them for the context."""

from typing import TypeVar

from whatloads.engine.catalog import Definition
from whatloads.engine.recorder import Recorder
from whatloads.model import AgentDefinition, Part, Status

T = TypeVar("T")

STILL_SELECTABLE = "it can still be selected"


def list_agent(
    recorder: Recorder, agent: Definition[T], layer: str, entry: str, *, is_selectable: bool = False, label: str = ""
) -> Part:
    """Mark a definition as listed, and return its entry. `label` is the name that the model sees, if it differs."""
    use = "selecting it sends its body" if is_selectable else "only the subagent itself gets its body"
    reason = f"its name and description are in the index; {use}."
    recorder.set_status(agent.path, Status.LISTED, reason, text=agent.body)
    return recorder.entry(layer, agent.path, entry, label or agent.name)


def send_selected(recorder: Recorder, agent: Definition[T], text: str, place: str) -> Part:
    """Mark the selected definition as loaded, and return its part. `place` reads on from "its body"."""
    recorder.set_status(agent.path, Status.LOADED, f"it is the selected agent, so its body {place}.")
    return recorder.part("Agent definition", agent.path, text)


def describe_agent(
    recorder: Recorder,
    agent: Definition[T],
    *,
    tools: tuple[str, ...] | None = None,
    overrides: str | None = None,
    selectable: bool = False,
    selected: bool = False,
) -> AgentDefinition:
    """Return the value for `ContextBuilder.agent_definitions`. `AgentDefinition` describes the arguments."""
    return AgentDefinition(
        agent.name,
        recorder.show(agent.path),
        agent.description,
        tools=tools,
        body=agent.body,
        overrides=overrides,
        selectable=selectable,
        selected=selected,
    )
