"""Keeps the results of one agent's shared steps for its later prompts; see `ContextBuilder.shared`."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Any, TypeVar

T = TypeVar("T")

PROMPTS_REMEMBERED = 8


@dataclass(slots=True)
class _Entry:
    value: Any
    last_used: int
    """The number of the last prompt that needed it."""


class Memo:
    """It keeps what the latest prompts needed, and nothing else.

    So a step over any number of files stays while it is in use, and a run through many working directories holds
    the texts of only a few at a time.
    """

    def __init__(self) -> None:
        self._entries: dict[Hashable, _Entry] = {}
        self._prompt_number = 0

    def start_prompt(self) -> None:
        self._prompt_number += 1
        oldest_kept = self._prompt_number - PROMPTS_REMEMBERED
        for key in [key for key, entry in self._entries.items() if entry.last_used < oldest_kept]:
            del self._entries[key]

    def get(self, key: Hashable, compute: Callable[[], T]) -> T:
        """Return the value that is kept for a key. If there is none, compute it and keep it."""
        entry = self._entries.get(key)
        if entry is None:
            entry = self._entries[key] = _Entry(compute(), self._prompt_number)
        entry.last_used = self._prompt_number
        value: T = entry.value
        return value
