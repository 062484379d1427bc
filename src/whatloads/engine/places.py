"""The static table of names and folders that steer agents, and of who reads each."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from whatloads import paths
from whatloads.disk.tree import Interest
from whatloads.wording import series

NAMES = {
    "intent-coding": "Intent Architect (coding)",
    "intent-modeling": "Intent Architect (modeling)",
    "claude-code": "Claude Code",
    "codex": "Codex",
    "gemini-cli": "Gemini CLI",
    "opencode": "OpenCode",
    "copilot-cli": "Copilot CLI",
    "copilot-vscode": "Copilot in VS Code",
    "cursor": "Cursor",
    "praisonai": "PraisonAI",
    "automaker": "Automaker",
}
SHORT_NAMES = {
    "intent-coding": ("Intent", "coding"),
    "intent-modeling": ("Intent", "model"),
    "claude-code": ("Claude", "Code"),
    "codex": ("Codex", ""),
    "gemini-cli": ("Gemini", "CLI"),
    "opencode": ("Open", "Code"),
    "copilot-cli": ("Copilot", "CLI"),
    "copilot-vscode": ("Copilot", "VSCode"),
    "cursor": ("Cursor", ""),
    "praisonai": ("Prai-", "sonAI"),
    "automaker": ("Auto-", "maker"),
}
"""For a column's heading, on two lines."""
SOLUTION_SUFFIX = ".isln"


class Place(NamedTuple):
    pattern: str
    """The end of a path, as a regular expression."""
    kind: str
    readers: tuple[str, ...]
    own: bool = False
    """Whether such a file shows that the team uses the first of its readers."""


class Candidate(NamedTuple):
    path: str
    place: Place
    base: str
    """The folder that the place hangs from."""


def _place(pattern: str, kind: str, readers: str = "") -> Place:
    """A `!` before the readers marks the place as the first one's own."""
    return Place(pattern, kind, tuple(readers.lstrip("!").split()), readers.startswith("!"))


_COPILOTS = "copilot-vscode copilot-cli"
_INTENTS = "intent-coding intent-modeling"
_PRODUCTS = (_COPILOTS.split(), _INTENTS.split())
"""The agents that are surfaces of one product, and so own a place together."""
_SHARED_FILE = r"AGENTS\.md"
_READ_THE_SHARED_FILE = f"claude-code codex opencode {_COPILOTS} cursor"
_TAIL = r"(?i:\.md\.md|\.md\.txt|\.markdown)"
_MISSPELT = (
    (rf"AGENTS(?:{_TAIL}|\.MD|\.Md)", "AGENTS.md"),
    (rf"CLAUDE(?:{_TAIL}|\.MD|\.Md|S\.md)", "CLAUDE.md"),
    (rf"GEMINI(?:{_TAIL}|\.MD|\.Md)", "GEMINI.md"),
    (rf"CLAUDE(?:-local\.md|_local\.md|\.local{_TAIL})", "CLAUDE.local.md"),
    (rf"AGENTS(?:-override\.md|_override\.md|\.override{_TAIL})", "AGENTS.override.md"),
    (rf"(?i:copilot(?:-|_| )?instructions?(?:{_TAIL}|\.md))", "copilot-instructions.md"),
    (r"\.cursor(?:-rules|_rules|rules\.md|rules\.txt)", ".cursorrules"),
)
"""Names that can hardly be anything but a slip, each with the name that was meant."""
OTHER_TOOLS_FILE = "AGENT.md"
"""A slip too, unless it is there for a tool that whatloads does not know."""
_SKILL = r"/skills/(?:.+/)?SKILL\.md"

# Of the rows that fit a path, the one that begins furthest left wins, then the first.
_PLACES = (
    _place(r"\.claude/CLAUDE\.md", "instructions", f"!claude-code {_COPILOTS}"),
    _place(r"\.claude/AGENTS\.md", "instructions", "!claude-code"),
    _place(r"\.claude/rules/.+\.md", "rule", f"!claude-code {_COPILOTS} intent-coding praisonai"),
    _place(r"\.claude" + _SKILL, "skill", f"!claude-code {_COPILOTS} intent-coding opencode cursor"),
    _place(r"\.claude/commands/.+\.md", "command", "!claude-code copilot-cli"),
    _place(r"\.claude/agents/.+\.md", "persona", f"!claude-code {_COPILOTS} cursor"),
    _place(r"\.claude/output-styles/.+\.md", "style", "!claude-code"),
    _place(r"\.github/(?i:copilot-instructions\.md)", "instructions", f"!{_COPILOTS} intent-coding"),
    _place(r"\.github/instructions/.+\.instructions\.md", "rule", f"!{_COPILOTS} intent-coding"),
    _place(r"\.github" + _SKILL, "skill", f"!{_COPILOTS} intent-coding"),
    _place(r"\.github/agents/.+\.md", "persona", f"!{_COPILOTS}"),
    _place(r"\.github/prompts/.+\.prompt\.md", "command", "!copilot-vscode"),
    _place(r"\.agents/AGENTS\.md", "instructions", "intent-modeling praisonai"),
    _place(r"\.agents/INTENT\.md", "instructions", "!intent-modeling"),
    _place(r"\.agents/instructions/.+\.md", "rule", f"!{_INTENTS}"),
    _place(r"\.agents/agents/[^/]+\.agent\.md", "persona", "!intent-modeling intent-coding"),
    _place(r"\.agents" + _SKILL, "skill", f"{_INTENTS} codex gemini-cli opencode {_COPILOTS} cursor"),
    _place(r"\.cursor/rules/.+\.mdc", "rule", "!cursor intent-coding praisonai"),
    _place(r"\.cursor/rules/[^/]+\.md", "rule", "intent-coding praisonai"),
    _place(r"\.cursor" + _SKILL, "skill", "!cursor"),
    _place(r"\.(?:cursor|codex)/agents/[^/]+\.md", "persona", "!cursor"),
    _place(r"\.codex" + _SKILL, "skill", "!codex cursor"),
    _place(r"\.codex/agents/.+\.toml", "persona", "!codex"),
    _place(r"\.gemini" + _SKILL, "skill", "!gemini-cli"),
    _place(r"\.gemini/agents/[^/]+\.md", "persona", "!gemini-cli"),
    _place(r"\.gemini/commands/.+\.toml", "command", "!gemini-cli"),
    _place(r"\.gemini/system\.md", "instructions", "!gemini-cli"),
    _place(r"\.opencode/skills?/(?:.+/)?SKILL\.md", "skill", "!opencode"),
    _place(r"\.opencode/(?:agent|mode)s?/.+\.md", "persona", "!opencode"),
    _place(r"\.opencode/commands?/.+\.md", "command", "!opencode"),
    _place(r"\.praisonai/rules/[^/]+\.(?:md|mdc|txt)", "rule", "!praisonai"),
    _place(r"\.(?:windsurf|claude|cursor)/rules/[^/]+\.(?:md|mdc|txt)", "rule", "praisonai"),
    _place(r"\.automaker/context/[^/]+\.(?i:md|txt)", "instructions", "!automaker"),
    _place(r"\.automaker/memory/[^/]+\.(?i:md)", "instructions", "!automaker"),
    _place(_SHARED_FILE, "instructions", f"{_READ_THE_SHARED_FILE} intent-coding praisonai"),
    _place(r"AGENTS\.override\.md", "instructions", "!codex"),
    _place(r"CLAUDE\.md", "instructions", f"!claude-code opencode {_COPILOTS} cursor intent-coding praisonai"),
    _place(r"CLAUDE\.local\.md", "instructions", "!claude-code copilot-vscode praisonai"),
    _place(r"GEMINI\.md", "instructions", "!gemini-cli copilot-cli praisonai"),
    _place(r"CONTEXT\.md", "instructions", "opencode"),
    _place(r"PRAISON(?:\.local)?\.md", "instructions", "!praisonai"),
    _place(r"\.cursorrules", "instructions", "!cursor intent-coding praisonai"),
    _place(r"\.windsurfrules", "instructions", "praisonai"),
    _place(r"agents\.md", "instructions", f"{_COPILOTS} praisonai"),
    _place(r"(?i:(?:agents|claude)\.md)", "instructions", _COPILOTS),
    _place(r"(?i:claude\.local)\.md", "instructions", "copilot-vscode"),
    _place(r"(?i:gemini\.md)", "instructions", "copilot-cli"),
    _place(r"\.github/instructions/.+(?i:\.instructions\.md)", "rule", "copilot-cli"),
    _place(r"\.claude/(?i:claude\.md)", "instructions", "copilot-cli"),
    # Near misses: they look as if they steer an agent, and none reads them there.
    _place(r"\.(?:claude|cursor)/rules/.+\.(?i:md|mdc|markdown|txt)", "rule"),
    _place(r"\.(?:github|agents)/instructions/.+\.(?i:md|mdc|markdown|txt)", "rule"),
    _place(r"\.(?:claude|github|agents)/skills/[^/]+\.md", "skill"),
    _place(r"\.agents/agents/.+\.md", "persona"),
    _place(r"(?i:skill\.md)", "skill"),
    _place(r"(?i:(?:agents|gemini)\.(?:local|override)\.md|copilot-instructions\.md)|INTENT\.md", "instructions"),
    *(_place(name, "instructions") for name, _ in _MISSPELT),
    _place(re.escape(OTHER_TOOLS_FILE), "instructions"),
    _place(r"[^/]+\.(?i:instructions\.md|mdc)", "rule"),
    _place(r"[^/]+\.(?:agent|chatmode)\.md", "persona"),
    _place(r"[^/]+\.prompt\.md", "command"),
)

_FOLDERS = {
    ".agents": (),
    ".automaker": ("automaker",),
    ".claude": ("claude-code",),
    ".codex": ("codex",),
    ".cursor": ("cursor",),
    ".gemini": ("gemini-cli",),
    ".github": tuple(_COPILOTS.split()),
    ".opencode": ("opencode",),
    ".praisonai": ("praisonai",),
    ".windsurf": (),
}
"""The agents' dot folders, with whose each is."""
_SUFFIXES = (".md", ".MD", ".Md", ".mdc", ".txt", ".TXT", ".toml", ".markdown", "rules", SOLUTION_SUFFIX)
_TELLING_NAME = re.compile(
    r"agent|claude|gemini|context|praison|intent|skill|instruction|chatmode|prompt|rules|mdc|isln"
)


@lru_cache(maxsize=1)
def _table() -> re.Pattern[str]:
    rows = "|".join(f"({place.pattern})" for place in _PLACES)
    return re.compile(rf"(?:[^/]*+/)*?(?:{rows})", re.DOTALL)


@lru_cache(maxsize=65536)
def classify(root: str, path: str) -> Candidate | None:
    """`path` counts from `root`."""
    match = _table().fullmatch(path)
    if not match or not match.lastindex:
        return None
    base = paths.join(root, path[: match.start(match.lastindex)])
    return Candidate(paths.child(root, path), _PLACES[match.lastindex - 1], base)


@lru_cache(maxsize=65536)
def respelt(path: str) -> str | None:
    """For a main file whose name is misspelt, its path with the right name."""
    folder, slash, name = path.rpartition("/")
    right = _right_name(name)
    return right and folder + slash + right


@lru_cache(maxsize=4096)
def _right_name(name: str) -> str | None:
    return next((right for wrong, right in _MISSPELT if re.fullmatch(wrong, name) and name.lower() != right), None)


def agents_with_files(root: str, candidate_files: Sequence[str], *, shared: bool = True) -> tuple[str, ...]:
    """The agents that a repository has files for: their own, or with `shared` an AGENTS.md, which is no one's."""
    found = set()
    for path in candidate_files:
        candidate = classify(root, respelt(path) or path)
        if path.endswith(SOLUTION_SUFFIX):
            found.update(_INTENTS.split())
        elif candidate and candidate.place.own:
            found.update(_owners(candidate.place))
        elif shared and candidate and candidate.place.pattern == _SHARED_FILE:
            found.update(_READ_THE_SHARED_FILE.split())
    return tuple(agent for agent in NAMES if agent in found)


def meant_for(root: str, path: str) -> tuple[str, ...]:
    """The agents for which a file was evidently written, by its place or its folder; none for a shared file."""
    candidate = classify(root, path)
    if candidate and candidate.place.own:
        return _owners(candidate.place)
    return next((_FOLDERS[name] for name in path.split("/") if name in _FOLDERS), ())


def is_agents_folder(name: str) -> bool:
    return name in _FOLDERS


@cache
def who_reads(agent: str, readers: tuple[str, ...]) -> str:
    """The end of an `ignored` verdict's sentence."""
    others = [NAMES[reader] for reader in readers if reader != agent]
    if not others:
        return "." if readers else "; by default no agent reads such a file."
    return f"; {series(others)} {'reads' if len(others) == 1 else 'read'} such files."


def not_read_here(agent: str, readers: tuple[str, ...]) -> str:
    return f"{NAMES[agent]} does not read this place{who_reads(agent, readers)}"


def _owners(place: Place) -> tuple[str, ...]:
    """The first reader, and the same product's other surfaces."""
    first = place.readers[0]
    surfaces = next((product for product in _PRODUCTS if first in product), [first])
    return tuple(reader for reader in place.readers if reader in surfaces)


def _candidate_files(folder: str, names: tuple[str, ...]) -> tuple[str, ...]:
    found = [name for name in names if name.endswith(_SUFFIXES)]
    if found and "/." not in f"/{folder}":  # outside the agents' dot folders, only a name can make a candidate
        found = [name for name in found if _TELLING_NAME.search(name.lower())]
    if found:
        found = [name for name in found if name.endswith(SOLUTION_SUFFIX) or _table().fullmatch(f"{folder}/{name}")]
    return tuple(found)


INTEREST = Interest(_candidate_files, frozenset(_FOLDERS))
