"""Holds what differs from model to model."""

from typing import NamedTuple

from whatloads.agents.codex.config import Config
from whatloads.engine.builder import ContextBuilder
from whatloads.formats.settings import dig

CONTEXT_WINDOW = 272_000


class Model(NamedTuple):
    """The sizes of the built-in prompt's parts, in tokens. A size is 0 if it has not been measured."""

    name: str
    tools: int = 0
    base_prompt: int = 0
    base_prompt_without_personality: int = 0
    multi_agent: int = 0
    subagent_tools: int = 0
    """The share of `tools` that goes when subagents are off."""
    defers_subagents: bool = False
    """Whether the model must search for the tool that starts a subagent. `features.multi_agent` then switches it."""
    skill_guide: int = 0
    skill_guide_without_aliases: int = 0
    largest_window: int = CONTEXT_WINDOW
    """The most that `model_context_window` can ask for."""

    @property
    def is_recorded(self) -> bool:
        return self.name in _MODELS


_DEFAULT = "gpt-6.3-astra"
_MODELS = {
    _DEFAULT: Model(
        _DEFAULT,
        tools=4850,
        base_prompt=3471,
        base_prompt_without_personality=2747,
        multi_agent=522,
        subagent_tools=1057,
        largest_window=872_000,
    ),
    "gpt-5.5": Model(
        "gpt-5.5",
        tools=1056,
        base_prompt=4397,
        base_prompt_without_personality=4055,
        subagent_tools=56,
        defers_subagents=True,
        skill_guide=553,
        skill_guide_without_aliases=645,
    ),
}


def why_no_subagents(config: Config, model: Model) -> str | None:
    """Return the setting that switches subagents off, as a clause."""
    newer_switch = config.get("features.multi_agent_v2")
    if newer_switch is True or dig(newer_switch, "enabled") is True:
        return None
    if not config.get("agents.enabled", True):
        return "agents.enabled is false"
    if model.defers_subagents and not config.get("features.multi_agent", True):
        return "features.multi_agent is false"
    return None


def chosen(builder: ContextBuilder, config: Config) -> Model:
    builder.choices["model"] = tuple(_MODELS)
    return named(builder, builder.options.get("model") or config.get("model", _DEFAULT))


def context_window(config: Config, model: Model) -> int:
    window: int = config.get("model_context_window", CONTEXT_WINDOW)
    return min(window, model.largest_window)


def named(builder: ContextBuilder, name: str) -> Model:
    if name not in _MODELS:
        builder.assume(
            f"The model {name} has not been recorded; its context window is assumed to be {CONTEXT_WINDOW:,} tokens."
        )
    return _MODELS.get(name, Model(name))
