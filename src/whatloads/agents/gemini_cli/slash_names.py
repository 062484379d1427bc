"""The names that the user can type after a slash. Built-in commands, skills and custom commands share them."""

from collections.abc import Container, Mapping
from dataclasses import dataclass

BUILT_IN_COMMANDS = frozenset(
    (
        *("about", "agents", "auth", "bug", "chat", "clear", "commands", "compress", "copy", "directory", "docs"),
        *("editor", "extensions", "help", "hooks", "ide", "init", "mcp", "memory", "model", "permissions", "plan"),
        *("policies", "privacy", "quit", "resume", "rewind", "settings", "setup-github", "skills", "stats"),
        *("terminal-setup", "theme", "tools", "vim"),
    )
)


@dataclass(frozen=True, slots=True, eq=False)
class SlashNames:
    skills: Mapping[str, str]
    """The name of each skill, by what the user types for it."""
    claimed: frozenset[str]
    """The names that skills ask for. A custom command with one of them gets a prefix."""


NO_SLASH_NAMES = SlashNames({}, frozenset())
"""In print mode no skill can be typed."""


def name_skills(extension_by_skill: Mapping[str, str | None], command_names: Container[str]) -> SlashNames:
    """An extension's skill always has a prefix. Any other gets a number if a command has its name."""
    skills, claimed = {}, set()
    for name, extension in extension_by_skill.items():
        typed = "-".join(name.split())
        if extension:
            skills[f"{extension}:{typed}"] = name
            continue
        claimed.add(typed)
        is_taken = typed in BUILT_IN_COMMANDS or typed in command_names
        skills[f"{typed}1" if is_taken else typed] = name
    return SlashNames(skills, frozenset(claimed))
