"""The types that a value in a settings file or in front matter can be required to have."""

from collections.abc import Callable
from typing import Any, NamedTuple

from whatloads.wording import series


class ValueType(NamedTuple):
    description: str
    """Words that read on from "must be"."""
    accepts: Callable[[Any], bool]
    fix: str = ""
    """Advice for a wrong value, where the description is not enough."""


def one_of(*words: str) -> ValueType:
    return ValueType(series((f'"{word}"' for word in words), "or"), lambda value: value in words)


def list_of(item_type: ValueType, description: str) -> ValueType:
    return ValueType(description, lambda value: isinstance(value, list) and all(map(item_type.accepts, value)))


def map_of(item_type: ValueType, description: str) -> ValueType:
    return ValueType(description, lambda value: isinstance(value, dict) and all(map(item_type.accepts, value.values())))


ANY = ValueType("anything", lambda value: True)
TEXT = ValueType("a string", lambda value: isinstance(value, str))
TEXTS = list_of(TEXT, "a list of strings")
SWITCH = ValueType("true or false", lambda value: isinstance(value, bool))
NUMBER = ValueType("a number", lambda value: type(value) in (int, float))
