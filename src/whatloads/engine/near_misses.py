"""Lists the places that look as if an agent reads them, though none does. `misspellings.py` derives the names."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from whatloads.engine.sources import FileKind

OTHER_TOOLS_FILE = "AGENT.md"
"""This name is a typo too, unless the file is there for a tool that whatloads does not know."""

EXTENSIONS = ("md", "mdc", "markdown", "txt", "rtf", "cursor-rules", "cursor_rules")
"""What may follow the last dot in the name of a near miss, besides the sources' own extensions, in lower case."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Mistake:
    """What is wrong with a file's name or folder. A status's reason and a finding are both worded from it."""

    kind: FileKind
    base: str
    """The folder from which the source counts. Like `meant`, it counts from the same root as the file's path."""
    meant: str
    """The path at which the file would be read."""
    cause: str
    """A clause that reads on from "because"."""
    is_misspelt: bool = True
    """This is false for a well-known name in a place where it does not count."""
    is_too_deep: bool = False
    differs_in_case_alone: bool = False
    may_be_a_page: bool = False
    """Whether it is named like a page about an agent, as `docs/claude.md` is."""
    may_be_notes: bool = False
    """Whether nothing but its folder, or a name that other tools use, suggests that it was meant to load."""


class NearMiss(NamedTuple):
    kind: FileKind
    pattern: str
    """The end of a path, as a regular expression."""


_COPILOT_INSTRUCTIONS = r"(?i:copilot[-_ ]?instructions?(?:\.md|\.markdown|\.txt)+)"

NEAR_MISSES = (
    NearMiss(FileKind.SKILL, r"(?i:skill\.md)"),
    NearMiss(FileKind.INSTRUCTIONS, r"(?i:(?:agents|gemini)\.(?:local|override)\.md)"),
    NearMiss(FileKind.INSTRUCTIONS, _COPILOT_INSTRUCTIONS),
    NearMiss(FileKind.INSTRUCTIONS, r"INTENT\.md"),
    NearMiss(FileKind.RULE, r"[^/]+\.(?i:instructions\.md|mdc)"),
    NearMiss(FileKind.RULE, r"\.opencode/rules/(?:[^/]+/)*[^/]+\.md"),
    NearMiss(FileKind.AGENT_DEFINITION, r"[^/]+\.(?:agent|chatmode)\.md"),
    NearMiss(FileKind.COMMAND, r"[^/]+\.prompt\.md"),
)
"""The names that mark a file as an agent's wherever it lies. If several fit a path, the first one counts."""

_ANY_FOLDER = r"(?P<at>(?:[^/]+/)*?)"
_STEM = r"(?P<stem>[^/]+?)"
_AGENT_FOLDER = r"(?P<own>\.(?:claude|github|agents|cursor|codex|gemini|opencode))"
_NEAR_GITHUB = r"(?:\.github/(?:(?:rules|instructions?|copilot|agent|prompt|chatmodes)/)?|\.vscode/|\.copilot/)?"

_WRONG_PLACES = {
    rf"{_ANY_FOLDER}{_AGENT_FOLDER}/(?i:skill\.md)": r"\g<at>\g<own>/skills/<name>/SKILL.md",
    rf"{_ANY_FOLDER}{_AGENT_FOLDER}/(?!skills?/){_STEM}/SKILL\.md": r"\g<at>\g<own>/skills/\g<stem>/SKILL.md",
    rf"{_ANY_FOLDER}\.cursor(?:rules)?/{_STEM}\.mdc": r"\g<at>.cursor/rules/\g<stem>.mdc",
    rf"{_NEAR_GITHUB}{_COPILOT_INSTRUCTIONS}": ".github/copilot-instructions.md",
    rf"{_NEAR_GITHUB}{_STEM}\.instructions\.md": r".github/instructions/\g<stem>.instructions.md",
    rf"{_NEAR_GITHUB}{_STEM}\.agent\.md": r".github/agents/\g<stem>.agent.md",
    rf"\.github/{_STEM}\.prompt\.md": r".github/prompts/\g<stem>.prompt.md",
    rf"{_ANY_FOLDER}(?P<stem>AGENTS|GEMINI)\.(?:local|override)\.md": r"\g<at>\g<stem>.md",
    r"INTENT\.md": ".agents/INTENT.md",
}
"""Each usual mistake as a pattern for a path from the root, with the path that was meant. The first match wins."""


def right_place(path: str) -> str | None:
    """Return None where the file may just as well be a document, or an entry in a collection of examples."""
    for pattern, replacement in _WRONG_PLACES.items():
        if match := re.fullmatch(pattern, path):
            return match.expand(replacement)
    return None
