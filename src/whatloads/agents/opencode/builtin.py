"""Placeholders for OpenCode's built-in prompt, with their sizes in o200k tokens."""

from whatloads.agents.opencode.permissions import Permissions
from whatloads.engine.builtin_parts import placeholder
from whatloads.model import Part

ENVIRONMENT = placeholder("Model name and environment", 85)

# The first of these strings that occurs in the model's id decides. A size of 0 has not been measured.
_BASE_PROMPTS = {
    **dict.fromkeys(("muse", "gpt-4", "o1", "o3", "gpt-6", "codex"), 0),
    "gpt": 1849,
    "gemini-": 3242,
    "claude": 1629,
    **dict.fromkeys(("trinity", "kimi"), 0),
}
_OTHER_BASE_PROMPT = 1766
_ALL_TOOLS, _ALL_GPT_TOOLS = 4707, 4412
_QUESTION_TOOL = 390
_TOOLS = {
    "bash": 1245,
    "edit": 656,
    "glob": 242,
    "grep": 280,
    "read": 415,
    "skill": 144,
    "task": 825,
    "todowrite": 614,
    "webfetch": 294,
}


def base_prompt(model: str) -> Part:
    name = model.rpartition("/")[2].lower()
    sizes = (size for family, size in _BASE_PROMPTS.items() if family in name)
    return placeholder("Base prompt", next(sizes, _OTHER_BASE_PROMPT))


def tools(model: str, permissions: Permissions, *, in_chat: bool) -> list[Part]:
    # GPT models get one patch tool in place of the two that edit.
    has_patch_tool = "gpt-" in model and "oss" not in model and "gpt-4" not in model
    total = _ALL_GPT_TOOLS if has_patch_tool else _ALL_TOOLS
    sizes = _TOOLS | {"edit": _TOOLS["edit"] - (_ALL_TOOLS - total)}
    left = total - sum(size for tool, size in sizes.items() if permissions.removing_rule(tool))
    if in_chat and not permissions.removing_rule("question"):
        left += _QUESTION_TOOL
    return [placeholder("Tool definitions", left)] if left > 0 else []


def reminder(agent: str) -> list[Part]:
    return [placeholder("Reminder of plan mode", 350)] if agent == "plan" else []
