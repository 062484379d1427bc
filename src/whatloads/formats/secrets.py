"""Keeps what may be a secret out of the output: parts of a URL, and the declarations of MCP servers and hooks."""

import re

from whatloads import paths
from whatloads.formats import kinds

# The second form is a password with a sign that should have been escaped. A port number is not one.
_LOGIN = r"[^/?#]*@|[^/?#:]*:(?!\d+(?:[/?#]|\Z))[^@]*@"
_LOGIN_OR_QUERY = re.compile(rf"(?<=://)(?:{_LOGIN})|[?#].*", re.DOTALL)
_KEY_OF_PROGRAMS = r"hooks|mcp(?:[-_]?servers)?"
_NAME_OF_DECLARATIONS = re.compile(r"mcp|hooks|servers|\A\.claude\.json\Z", re.IGNORECASE)
_KEY_IN_SETTINGS = re.compile(
    rf"""(?<![\w-])(?:(?:{_KEY_OF_PROGRAMS}|servers|headers)["']?\s*+[:=.\]]|command["']?\s*+[:=]\s*+["'\[])""",
    re.IGNORECASE,
)
_FRONT_MATTER = re.compile(r"\s*+---.*?(?:\n---|\Z)", re.DOTALL)
_KEY_IN_FRONT_MATTER = re.compile(rf"""(?<![\w-])(?:{_KEY_OF_PROGRAMS})["']?[ \t]*:""", re.IGNORECASE)


def public_address(written: str) -> str:
    """Return a URL without its user, password, query and fragment. Any other text stays as it is."""
    return _LOGIN_OR_QUERY.sub("", written) if "://" in written else written


def is_settings(path: str) -> bool:
    return paths.extension(path) in (*kinds.SETTINGS, "code-workspace")


def declares_programs(path: str, text: str) -> bool:
    """Whether a settings file, or the front matter of another, may declare servers or hooks. It need not parse."""
    if is_settings(path):
        return bool(_NAME_OF_DECLARATIONS.search(paths.name(path)) or _KEY_IN_SETTINGS.search(text))
    front_matter = _FRONT_MATTER.match(text)
    return bool(front_matter and _KEY_IN_FRONT_MATTER.search(front_matter[0]))


def without_declarations(path: str, text: str) -> str:
    """Leave out the settings or the front matter that declare servers or hooks. Other lines keep their numbers."""
    if not text or not declares_programs(path, text):
        return text
    note = "not shown, because declarations of MCP servers and hooks can hold secrets"
    front_matter = None if is_settings(path) else _FRONT_MATTER.match(text)
    if front_matter is None:
        return f"(This file is {note}.)\n"
    return f"(The front matter is {note}.)" + "\n" * front_matter[0].count("\n") + text[front_matter.end() :]
