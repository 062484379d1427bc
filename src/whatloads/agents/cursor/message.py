"""Reads the names that a message holds. Each begins at the start of the message or after white space."""

import re

_NAME = re.compile(r"(?<!\S)(?P<sign>[@/])(?P<name>[\w-]+)")


def names_after(sign: str, message: str) -> list[str]:
    """Return each name that follows `@` or `/`, once."""
    return list(dict.fromkeys(match["name"] for match in _NAME.finditer(message) if match["sign"] == sign))
