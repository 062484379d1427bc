"""Names the settings and variables that change what Claude Code loads, and that whatloads does not model."""

from whatloads.agents.claude_code.launch import Launch
from whatloads.agents.claude_code.settings import Origin, SettingsFile
from whatloads.engine.recorder import Recorder
from whatloads.engine.settings import name_unmodelled, note_unmodelled

_KEYS = {
    "allowedMcpServers": "keep MCP servers from starting",
    "deniedMcpServers": "keep MCP servers from starting",
    "availableModels": "change the model, and with it the budgets",
}
_MANAGED_KEYS = {
    "allowManagedPermissionRulesOnly": "cancel the deny rules of other settings files",
    "policyHelper": "replace the managed settings",
}
_VARIABLES = {
    "ANTHROPIC_DEFAULT_OPUS_MODEL": "change the model, and with it the budgets",
    "CLAUDE_CODE_DISABLE_POLICY_SKILLS": "turn the managed skills off",
    "CLAUDE_CODE_FILE_READ_MAX_OUTPUT_TOKENS": "change where a file that is read or mentioned is cut",
    "CLAUDE_CODE_MAX_CONTEXT_TOKENS": "change the window, and with it the budgets",
    "CLAUDE_CODE_SUBAGENT_MODEL": "change the model of subagents, and with it their budgets",
}


def give_notices(recorder: Recorder, launch: Launch) -> None:
    for file in launch.settings.files:
        effects = _KEYS | _MANAGED_KEYS if file.origin is Origin.MANAGED else _KEYS
        in_use = {key: effect for key, effect in effects.items() if _is_in_use(file, key)}
        if file.path:
            name_unmodelled(recorder, file.path, file.values, in_use)
        else:
            for key, effect in in_use.items():
                note_unmodelled(recorder, key, effect)
    for name, effect in _VARIABLES.items():
        if launch.variables.get(name) and launch.is_on(name) is not False:
            note_unmodelled(recorder, f"${name}", effect)


def _is_in_use(file: SettingsFile, key: str) -> bool:
    """An empty list and `false` change nothing."""
    return bool(file.values.get(key))
