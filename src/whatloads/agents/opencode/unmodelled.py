"""Names the settings and variables that change OpenCode's prompt, and that whatloads does not model."""

from whatloads.agents.opencode.settings import Config
from whatloads.agents.opencode.unmeasured import PLUGIN_EFFECT
from whatloads.engine.recorder import Recorder
from whatloads.engine.settings import name_unmodelled, note_unmodelled
from whatloads.formats.settings import dig

_SETTINGS = {
    "plugin": PLUGIN_EFFECT,
    "plugins": PLUGIN_EFFECT,
    "experimental.batch_tool": "add a tool",
}
_VARIABLES = {
    "OPENCODE_EXPERIMENTAL": "add tools, and change the text of plan mode",
    "OPENCODE_EXPERIMENTAL_PLAN_MODE": "change the text of plan mode",
    "OPENCODE_EXPERIMENTAL_LSP_TOOL": "add a tool",
    "OPENCODE_ENABLE_EXA": "add a tool",
}


def name_settings(recorder: Recorder, config: Config) -> None:
    for layer in config.layers:
        if layer.path:
            effects = {key: effect for key, effect in _SETTINGS.items() if dig(layer.values, *key.split("."))}
            name_unmodelled(recorder, layer.path, layer.values, effects)
    for variable, effect in _VARIABLES.items():
        if recorder.machine.variables.get(variable, "").lower() in ("1", "true"):
            note_unmodelled(recorder, f"${variable}", effect)
