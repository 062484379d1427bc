"""Holds the sizes of the built-in prompt's parts, and the names of the built-in commands and agents."""

from typing import NamedTuple

from whatloads.engine.agent import Option
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.builtin_parts import placeholder
from whatloads.model import Evidence


class Model(NamedTuple):
    """The sizes in tokens of the parts that the model's id selects."""

    base_prompt: int
    tools: int
    reminders: int = 170
    """Recorded sizes lie between 120 and 220."""


_DEFAULT_MODEL = "claude-sonnet-4.6"
_MODELS = {
    _DEFAULT_MODEL: Model(base_prompt=1970, tools=12_500, reminders=120),
    "gpt-5.4": Model(base_prompt=6300, tools=11_760, reminders=220),
    "gpt-4.1": Model(base_prompt=2710, tools=11_770),
    "gemini-3-pro": Model(base_prompt=2510, tools=12_570),
}
_OTHER_MODEL = Model(base_prompt=2090, tools=12_570)
MODEL_OPTION = Option("model", f"the model's id, which selects the built-in prompt; the default is {_DEFAULT_MODEL}")

SKILL_ENTRIES = placeholder("Four built-in skills", 680)
SUBAGENT = "Explore"
SUBAGENT_ENTRY = placeholder(f"The built-in agent {SUBAGENT}", 90)
EDITOR_FOLDERS = placeholder("The editor's own folders", 110)
WORKSPACE_CONTEXT = placeholder("Workspace context, without the outline of its folders", 175)
COMMAND_POINTER = placeholder("A sentence that points to the command's file", 20)

DEFAULT_AGENT = "agent"
OTHER_AGENTS = ("ask", "edit", "plan", SUBAGENT.lower())
"""The other built-in agents that a prompt file can name, in lower case. None of them is modelled."""

COMMANDS = {
    **dict.fromkeys(("fix", "tests", "explain"), Evidence.RECORDED),
    **dict.fromkeys(("new", "newNotebook", "compact", "clear", "debug", "fork", "rename"), Evidence.SOURCE),
    **dict.fromkeys(("agents", "skills", "tools", "models", "hooks", "prompts"), Evidence.SOURCE),
}
"""The slash commands that win over a file of their name, each with how that is known."""


def chosen_model(builder: ContextBuilder) -> Model:
    builder.choices[MODEL_OPTION.key] = tuple(_MODELS)
    name = builder.options.get(MODEL_OPTION.key) or _DEFAULT_MODEL
    builder.model = name
    if name not in _MODELS:
        builder.assume(f"The model {name} has not been recorded; it is assumed to get the prompt for unknown models.")
    return _MODELS.get(name, _OTHER_MODEL)
