"""Lists the keys of Codex's settings with their types. A role's file may hold the same keys."""

import re
from collections.abc import Iterator
from typing import Any

from whatloads.formats.settings import Settings, dig
from whatloads.formats.value_types import ANY, SWITCH, TEXT, TEXTS, ValueType, list_of, map_of, one_of


def _are_nicknames(value: Any) -> bool:
    if not TEXTS.accepts(value):
        return False
    names = {name.strip() for name in value}
    return 0 < len(names) == len(value) and all(re.fullmatch(r"[A-Za-z0-9 _-]+", name) for name in names)


_NICKNAMES = ValueType("a list of different names made of letters, digits, spaces, - and _", _are_nicknames)
_TABLE = map_of(ANY, "a table")
_NUMBER = ValueType("a whole number", lambda value: type(value) is int)
_COUNT = ValueType("a whole number, 0 or more", lambda value: type(value) is int and value >= 0)
_POSITIVE = ValueType("a whole number above 0", lambda value: type(value) is int and value > 0)
_TABLES = list_of(_TABLE, "a list of tables")
_WORD = ValueType("a word", lambda value: TEXT.accepts(value) and value != "")
_APPROVAL_WORD = one_of("untrusted", "on-failure", "on-request", "never")
_APPROVAL_POLICY = ValueType(
    _APPROVAL_WORD.description, lambda value: _APPROVAL_WORD.accepts(value) or _TABLE.accepts(value)
)

_KEYS_BY_TYPE = {
    TEXT: """instructions developer_instructions model_instructions_file model review_model model_provider
        model_auto_compact_token_limit_scope model_catalog_json
        approvals_reviewer default_permissions compact_prompt experimental_compact_prompt_file forced_login_method
        cli_auth_credentials_store mcp_oauth_credentials_store mcp_oauth_callback_url profile sqlite_home log_dir
        file_opener service_tier chatgpt_base_url openai_base_url oss_provider""",
    SWITCH: """allow_login_shell include_permissions_instructions include_apps_instructions
        include_collaboration_mode_instructions include_environment_context hide_agent_reasoning
        show_raw_agent_reasoning suppress_unstable_features_warning check_for_update_on_startup disable_paste_burst
        features.omit_skill_descriptions skills.include_instructions skills.bundled.enabled
        features.memories memories.use_memories agents.enabled features.multi_agent
        features.plugins features.hooks""",
    _TABLE: """features skills skills.bundled agents projects tools mcp_servers model_providers profiles permissions
        auto_review shell_environment_policy sandbox_workspace_write history tui audio realtime tool_suggest memories
        hooks plugins marketplaces ghost_snapshot analytics feedback apps desktop otel windows notice""",
    _WORD: "model_reasoning_effort plan_mode_reasoning_effort",
    _NUMBER: "model_context_window model_auto_compact_token_limit",
    _COUNT: "project_doc_max_bytes tool_output_token_limit background_terminal_max_timeout mcp_oauth_callback_port",
    _POSITIVE: "skills.max_context_tokens",
    TEXTS: "project_doc_fallback_filenames project_root_markers notify",
    _TABLES: "skills.config",
    _APPROVAL_POLICY: "approval_policy",
    one_of("read-only", "workspace-write", "danger-full-access"): "sandbox_mode",
    one_of("disabled", "cached", "indexed", "live"): "web_search",
    one_of("low", "medium", "high"): "model_verbosity",
    one_of("auto", "concise", "detailed", "none"): "model_reasoning_summary",
    one_of("none", "friendly", "pragmatic"): "personality",
}
SETTINGS = {key: value_type for value_type, keys in _KEYS_BY_TYPE.items() for key in keys.split()}
ROLE = SETTINGS | {"name": TEXT, "description": TEXT, "nickname_candidates": _NICKNAMES}


def wrong_types(values: Settings, types: dict[str, ValueType], prefix: str = "") -> Iterator[tuple[str, str]]:
    """Yield each known key whose value has the wrong type, in dotted form, with the name of the right type."""
    for name, value in values.items():
        expected = types.get(prefix + name)
        if expected is None or "." in name:  # A quoted name with a dot is not a dotted key.
            continue
        if not expected.accepts(value):
            yield prefix + name, expected.description
        elif isinstance(value, dict):
            yield from wrong_types(value, types, f"{prefix}{name}.")


def without(values: Settings, key: str) -> Settings:
    """Return a copy that lacks a dotted key."""
    first, _, rest = key.partition(".")
    if rest:
        return values | {first: without(values[first], rest)}
    return {name: value for name, value in values.items() if name != first}


def value_of(values: Settings, key: str) -> object:
    return dig(values, *key.split("."))
