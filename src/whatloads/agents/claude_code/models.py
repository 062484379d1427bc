"""What depends on the model: its window, the order of the prompt, and the size of the built-in prompt."""

import re
from typing import NamedTuple

_DEFAULT = "claude-opus-5-6"
_SMALL_WINDOW = 200_000
_LARGE_WINDOW = 1_000_000


class BuiltinTokens(NamedTuple):
    """The sizes of the built-in parts that differ between models and modes. A size of 0 was not measured."""

    base_prompt: int = 0
    tools: int = 0
    environment: int = 322


class Model(NamedTuple):
    name: str
    window: int
    listings_first: bool
    """Whether the listings of skills and subagents come before the instruction files."""
    in_print_mode: BuiltinTokens = BuiltinTokens()
    in_chat: BuiltinTokens = BuiltinTokens()
    assumed_like: str = ""
    """For a model that was not measured, the one whose budgets and order it is given."""

    @property
    def has_large_window(self) -> bool:
        return self.window > _SMALL_WINDOW


def named(name: str, *, allows_large_window: bool) -> Model:
    name = _DEFAULT if name.lower() in ("opus", "default") else name.lower()
    is_older = re.search(r"claude-(?:3|\w+-4)", name) is not None
    is_large = allows_large_window and (not is_older or name.endswith("[1m]"))
    model = Model(name, _LARGE_WINDOW if is_large else _SMALL_WINDOW, listings_first=is_older)
    if name == _DEFAULT:
        return model._replace(in_print_mode=BuiltinTokens(1550, 7550), in_chat=BuiltinTokens(1606, 8292, 861))
    if name.startswith("claude-sonnet-4-5"):
        # Only the sum of what a chat adds was measured for this model. Its tools are taken to grow as the default's do.
        return model._replace(in_print_mode=BuiltinTokens(5220, 11090), in_chat=BuiltinTokens(5220, 11832, 520))
    return model._replace(assumed_like="claude-sonnet-4-5" if is_older else "the default model")
