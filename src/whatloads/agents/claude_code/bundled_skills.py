"""Claude Code's own skills. They hold their names, and take their share of the listing's budget first."""

from collections.abc import Container
from typing import NamedTuple

from whatloads.agents.claude_code.launch import Launch

_LINE_LENGTHS = {
    "dataviz": 1448,
    "update-config": 708,
    "keybindings-help": 249,
    "code-review": 1076,
    "simplify": 189,
    "fewer-permission-prompts": 192,
    "loop": 345,
    "claude-api": 1185,
    "workflow-authoring": 253,
    "run": 369,
    "plugin-authoring": 276,
    "init": 7,
    "security-review": 18,
}
"""What each entry takes of a full budget, with its line break. By then, the last two are bare names."""
_LEFT_WHEN_OFF = ("plugin-authoring",)
_TOKENS_OF_ALL = 1526


class Share(NamedTuple):
    """What the bundled skills take of the first listing."""

    characters: int
    tokens: int


def names(launch: Launch) -> tuple[str, ...]:
    is_off = launch.settings.strongest("disableBundledSkills") is True
    return _LEFT_WHEN_OFF if is_off or launch.is_on("CLAUDE_CODE_DISABLE_BUNDLED_SKILLS") else tuple(_LINE_LENGTHS)


def share(launch: Launch, taken_names: Container[str]) -> Share:
    """A skill or command of the user's replaces the bundled one of its name, if the model can use it."""
    characters = sum(_LINE_LENGTHS[name] for name in names(launch) if name not in taken_names)
    tokens = round(_TOKENS_OF_ALL * characters / sum(_LINE_LENGTHS.values()))
    return Share(characters - 1, tokens)  # The listing's last line has no line break.
