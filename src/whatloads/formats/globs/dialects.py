"""Each dialect behind one interface. They call the very matchers that the agents' models call."""

from collections.abc import Callable
from dataclasses import dataclass

from whatloads import paths
from whatloads.formats.globs import claude, copilot_cli, cursor, gitignore, intent, praisonai, vscode

Patterns = tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Dialect:
    id: str
    split: Callable[[str], list[str]]
    """The patterns in one string value."""
    fits: Callable[[Patterns, str, str], bool]
    """Whether these patterns, counted from an absolute folder, fit an absolute path. Raises `GlobError`."""


def _from_base(matches: Callable[[str, str], bool]) -> Callable[[Patterns, str, str], bool]:
    def fits(patterns: Patterns, base: str, path: str) -> bool:
        return paths.is_within(path, base) and any(matches(p, paths.relative(path, base)) for p in patterns)

    return fits


def _claude_fits(patterns: Patterns, base: str, path: str) -> bool:
    if not paths.is_within(path, base):
        return False
    lines = tuple(claude.scope(list(patterns)))
    return bool(gitignore.claude_match(lines, paths.relative(path, base))) if lines else bool(patterns)


def _vscode_fits(patterns: Patterns, _base: str, path: str) -> bool:
    return any(vscode.matches(pattern, path) for pattern in patterns)


def _intent_fits(patterns: Patterns, base: str, path: str) -> bool:
    name = paths.relative_if_within(path, base)
    return any(intent.matches(pattern, name) for pattern in patterns)


def _at_every_comma(value: str) -> list[str]:
    return list(filter(None, map(str.strip, value.split(","))))


CLAUDE = Dialect("claude", claude.patterns, _claude_fits)
VSCODE = Dialect("vscode", vscode.patterns, _vscode_fits)
COPILOT_CLI = Dialect("copilot-cli", copilot_cli.patterns, _from_base(copilot_cli.matches))
CURSOR = Dialect("cursor", cursor.patterns, _from_base(cursor.matches))
INTENT = Dialect("intent", _at_every_comma, _intent_fits)
PRAISONAI = Dialect("praisonai", lambda value: [value] if value else [], _from_base(praisonai.matches))
ALL = (CLAUDE, VSCODE, COPILOT_CLI, CURSOR, INTENT, PRAISONAI)
