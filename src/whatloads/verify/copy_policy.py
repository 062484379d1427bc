"""Decides whether a file may go into the scratch copy, and which filters it must pass first.

A file is judged under every name by which an agent can reach it. Otherwise a symlink could turn a harmless-looking
`notes.md` into a settings file with hooks.
"""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from whatloads import paths
from whatloads.verify import disarm
from whatloads.verify.filters import FileFilter
from whatloads.verify.gather import PROSE_FILE

_IN_AGENT_FOLDER = re.compile(
    r"/\.(?:agents|claude|codex|copilot|cursor|gemini|opencode|vscode|\w*-?plugin)/(?!worktrees/)"
    r"|/\.github/(?!workflows/|issue_template/|codeowners\Z)|/\.git/(?!info/exclude\Z)",
    re.IGNORECASE,
)
_EXECUTABLE_OR_SECRET = re.compile(
    r"/(?:\.env(?:\.(?!example\Z|sample\Z|template\Z|dist\Z)[^/]*)?|\.envrc|\.?(?:mcp|lsp|hooks|monitors)(?:[-_]config)?\.json"
    r"|opencode\.jsonc?|\.claude\.json|bunfig\.toml|\.bunfig\.toml|\.npmrc|\.netrc|\.gitconfig|\.git-credentials"
    r"|\.?(?:credentials|auth)\.json|\.?mise\.toml|\.tool-versions)\Z",
    re.IGNORECASE,
)
PLUGIN_FOLDER = "/-/plugin-root"
"""Each plugin's folder also goes by this made-up name. Its manifest can turn any Markdown file into a definition."""
_DEFINITION_FILE = re.compile(
    rf"/skill\.md\Z|(?:/(?:(?:agent|command|mode)s?|output-styles)|\A{PLUGIN_FOLDER})/.*\.md\Z",
    re.IGNORECASE | re.DOTALL,
)
_MAX_NAMES = 1000
"""A file with more names than this cannot be checked in full, so it is not copied."""


class Alias(NamedTuple):
    """Says that an agent can reach the file or folder at `real_path` under another name, such as a symlink."""

    real_path: str
    name: str


class CopyPolicy:
    def __init__(
        self, settings_filters: Mapping[str, FileFilter], aliases: Iterable[Alias], home: str | None, repository: str
    ) -> None:
        """Each key of `settings_filters` is a regular expression for the end of a path."""
        self._settings_filters = {
            re.compile(rf"/(?:{ending})\Z", re.IGNORECASE | re.DOTALL): file_filter
            for ending, file_filter in settings_filters.items()
        }
        self._aliases: dict[str, list[str]] = {}
        for alias in aliases:
            self._aliases.setdefault(alias.real_path, []).append(alias.name)
        self._home = home
        self._repository = repository

    def filters_for(self, path: str) -> list[FileFilter] | None:
        """Returns the filters that a file must pass, in order, or None if it must not be copied.

        An empty list means that the file can be copied unchanged.
        """
        names = self._all_names(path)
        if len(names) > _MAX_NAMES:
            return None

        settings_filters: set[FileFilter] = set()
        other_names = []
        for name in names:
            matching = [file_filter for pattern, file_filter in self._settings_filters.items() if pattern.search(name)]
            settings_filters.update(matching)
            if not matching:
                other_names.append(name)
        if len(settings_filters) > 1:
            # The file is read as two kinds of settings, and a filter makes it safe as one kind only.
            return None
        if settings_filters:
            other_names = [name for name in other_names if not _is_safe_name_for_filtered_settings(name)]
        if any(self._is_forbidden(name) for name in other_names):
            return None

        filters = list(settings_filters)
        if any(_DEFINITION_FILE.search(name) for name in names):
            filters.append(disarm.definition_file)
        elif any(name.lower().endswith(".md") for name in names):
            filters.append(disarm.other_markdown)
        return filters

    def is_ordinary(self, path: str) -> bool:
        """Tells whether a file may be copied, and is neither settings nor a definition."""
        return self.filters_for(path) in ([], [disarm.other_markdown])

    def is_json_of_a_plugin(self, path: str) -> bool:
        return any(name.startswith(f"{PLUGIN_FOLDER}/") and name.endswith(".json") for name in self._all_names(path))

    def _is_forbidden(self, name: str) -> bool:
        if PROSE_FILE.search(name) or paths.name(name) in (".gitignore", ".geminiignore"):
            return False
        return bool(_IN_AGENT_FOLDER.search(name) or _EXECUTABLE_OR_SECRET.search(name)) or self._is_home_dotfile(name)

    def _is_home_dotfile(self, name: str) -> bool:
        """Tells whether a path lies in the dotfiles of home, which hold credentials and a shell's startup scripts.

        If the repository itself lies in such a folder, its own files do not count.
        """
        if not self._home:
            return False
        dotfile_prefix = paths.child(self._home, ".")
        if not name.startswith(dotfile_prefix):
            return False
        return not (paths.is_within(name, self._repository) and self._repository.startswith(dotfile_prefix))

    def _all_names(self, path: str) -> set[str]:
        """Returns the paths that lead to a file through any chain of aliases. It stops once `_MAX_NAMES` is passed."""
        names = {path}
        # Each name is paired with the aliases that led to it. A chain uses an alias only once, so a cycle ends.
        pending: list[tuple[str, frozenset[str]]] = [(path, frozenset())]
        while pending and len(names) <= _MAX_NAMES:
            name, used_aliases = pending.pop()
            for ancestor in paths.upward(name):
                for alias in self._aliases.get(ancestor, ()):
                    other_name = paths.join(alias, paths.relative(name, ancestor))
                    if alias not in used_aliases and other_name not in names:
                        names.add(other_name)
                        pending.append((other_name, used_aliases | {alias}))
        return names


def _is_safe_name_for_filtered_settings(name: str) -> bool:
    """Filtered settings are harmless under most other JSON or TOML names, such as one in a dotfiles repository."""
    return name.lower().endswith((".json", ".jsonc", ".toml")) and not re.search("hook|mcp|lsp", name, re.IGNORECASE)
