"""What may be in the copy. A file is judged under every name by which an agent can reach it, links included."""

import re
from collections.abc import Iterable, Iterator, Mapping

from whatloads import paths
from whatloads.verify import disarm
from whatloads.verify.filters import Treatment
from whatloads.verify.gather import PROSE

_AGENTS_OWN = re.compile(
    r"/\.(?:agents|claude|codex|copilot|cursor|gemini|opencode|vscode|\w*-?plugin)/(?!worktrees/)"
    r"|/\.github/(?!workflows/|issue_template/|codeowners\Z)|/\.git/(?!info/exclude\Z)",
    re.IGNORECASE,
)
_RUNS_OR_SECRET = re.compile(
    r"/(?:\.env(?:\.(?!example\Z|sample\Z|template\Z|dist\Z)[^/]*)?|\.envrc|\.?(?:mcp|lsp|hooks)(?:[-_]config)?\.json"
    r"|opencode\.jsonc?|\.claude\.json|bunfig\.toml|\.bunfig\.toml|\.npmrc|\.netrc|\.gitconfig|\.git-credentials"
    r"|\.?(?:credentials|auth)\.json|\.?mise\.toml|\.tool-versions)\Z",
    re.IGNORECASE,
)
_DEFINITION = re.compile(r"/skill\.md\Z|/(?:(?:agent|command|mode)s?|output-styles)/.*\.md\Z", re.IGNORECASE | re.S)
_MOST_NAMES = 1000


class Guard:
    def __init__(
        self, settings: Mapping[str, Treatment], ways: Iterable[tuple[str, str]], home: str | None, repository: str
    ) -> None:
        """Each of `ways` is a real path, and another name for it."""
        self._settings = [(re.compile(rf"/(?:{end})\Z", re.I | re.S), treat) for end, treat in settings.items()]
        self._ways: dict[str, list[str]] = {}
        for real, name in ways:
            self._ways.setdefault(real, []).append(name)
        self._home = home
        self._repository = repository

    def treatments(self, path: str) -> list[Treatment] | None:
        """What must be done to a file before it is copied; None if it stays out."""
        names = self._names(path)
        if len(names) > _MOST_NAMES:
            return None
        reducers = {treat for name in names for pattern, treat in self._settings if pattern.search(name)}
        unknown = (name for name in names if not any(pattern.search(name) for pattern, _ in self._settings))
        if len(reducers) > 1 or any(self._is_barred(name) for name in unknown if not reducers or self._runs(name)):
            return None
        return [*reducers, *([disarm.definition] if any(map(_DEFINITION.search, names)) else ())]

    def _runs(self, name: str) -> bool:
        """Reduced settings are harmless under most other names, such as the one in a folder of dotfiles."""
        return not name.lower().endswith((".json", ".jsonc", ".toml")) or bool(re.search("hook|mcp|lsp", name, re.I))

    def _is_barred(self, name: str) -> bool:
        if PROSE.search(name) or paths.name(name) in (".gitignore", ".geminiignore"):
            return False
        return bool(_AGENTS_OWN.search(name) or _RUNS_OR_SECRET.search(name)) or self._is_private(name)

    def _is_private(self, name: str) -> bool:
        """The dot files of home hold credentials, and scripts that a shell runs when it starts."""
        home, repository = self._home, self._repository
        if not home or not name.startswith(paths.child(home, ".")):
            return False
        return not (paths.is_within(name, repository) and repository.startswith(paths.child(home, ".")))

    def _names(self, path: str) -> set[str]:
        names = {path}
        pending: list[tuple[str, frozenset[str]]] = [(path, frozenset())]
        while pending and len(names) <= _MOST_NAMES:
            name, taken = pending.pop()
            for way, other in self._one_step(name):
                if way not in taken and other not in names:
                    names.add(other)
                    pending.append((other, taken | {way}))
        return names

    def _one_step(self, name: str) -> Iterator[tuple[str, str]]:
        for real in paths.upward(name):
            for way in self._ways.get(real, ()):
                yield way, paths.join(way, paths.relative(name, real))
