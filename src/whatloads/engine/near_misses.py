"""Lists the names and places that look as if an agent reads them, though none does."""

import re
from typing import NamedTuple

from whatloads.engine.sources import FileKind

OTHER_TOOLS_FILE = "AGENT.md"
"""This name is a typo too, unless the file is there for a tool that whatloads does not know."""

EXTENSIONS = ("md", "mdc", "markdown", "txt", "cursor-rules", "cursor_rules")
"""What follows the last dot in the name of any near miss, in lower case."""


class NearMiss(NamedTuple):
    kind: FileKind
    pattern: str
    """The end of a path, as a regular expression."""


_EXTRA_ENDING = r"(?i:\.md\.md|\.md\.txt|\.markdown)"
_RIGHT_NAMES = {
    rf"AGENTS(?:{_EXTRA_ENDING}|\.MD|\.Md)": "AGENTS.md",
    rf"CLAUDE(?:{_EXTRA_ENDING}|\.MD|\.Md|S\.md)": "CLAUDE.md",
    rf"GEMINI(?:{_EXTRA_ENDING}|\.MD|\.Md)": "GEMINI.md",
    rf"CLAUDE(?:-local\.md|_local\.md|\.local{_EXTRA_ENDING})": "CLAUDE.local.md",
    rf"AGENTS(?:-override\.md|_override\.md|\.override{_EXTRA_ENDING})": "AGENTS.override.md",
    rf"(?i:copilot(?:-|_| )?instructions?(?:{_EXTRA_ENDING}|\.md))": "copilot-instructions.md",
    r"\.cursor(?:-rules|_rules|rules\.md|rules\.txt)": ".cursorrules",
}
"""Names that can hardly be anything but a typo, each with the name that was meant."""
_ANY_TYPO = re.compile("|".join(f"({typo})" for typo in _RIGHT_NAMES))

NEAR_MISSES = (
    NearMiss(FileKind.RULE, r"\.(?:claude|cursor)/rules/.+\.(?i:md|mdc|markdown|txt)"),
    NearMiss(FileKind.RULE, r"\.(?:github|agents)/instructions/.+\.(?i:md|mdc|markdown|txt)"),
    NearMiss(FileKind.SKILL, r"\.(?:claude|github|agents)/skills/[^/]+\.md"),
    NearMiss(FileKind.AGENT_DEFINITION, r"\.agents/agents/.+\.md"),
    NearMiss(FileKind.SKILL, r"(?i:skill\.md)"),
    NearMiss(FileKind.INSTRUCTIONS, r"(?i:(?:agents|gemini)\.(?:local|override)\.md|copilot-instructions\.md)"),
    NearMiss(FileKind.INSTRUCTIONS, r"INTENT\.md"),
    *(NearMiss(FileKind.INSTRUCTIONS, typo) for typo in _RIGHT_NAMES),
    NearMiss(FileKind.INSTRUCTIONS, re.escape(OTHER_TOOLS_FILE)),
    NearMiss(FileKind.RULE, r"[^/]+\.(?i:instructions\.md|mdc)"),
    NearMiss(FileKind.AGENT_DEFINITION, r"[^/]+\.(?:agent|chatmode)\.md"),
    NearMiss(FileKind.COMMAND, r"[^/]+\.prompt\.md"),
)
"""If several fit a path, the first one counts."""


def with_right_name(path: str) -> str | None:
    """Return the path that was meant, if the file's name is a typo of a well-known instruction file's."""
    folder, slash, name = path.rpartition("/")
    match = _ANY_TYPO.fullmatch(name)
    if match is None or match.lastindex is None:
        return None
    right_name = list(_RIGHT_NAMES.values())[match.lastindex - 1]
    return None if name.lower() == right_name else folder + slash + right_name
