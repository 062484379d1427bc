"""A selection says what the cursor is on. It holds names rather than objects, so it survives a new snapshot."""

from dataclasses import dataclass
from typing import Literal

from whatloads.checks.finding import Finding

Kind = Literal[
    "prompt",
    "layer",
    "file",
    "folder",
    "attachment",
    "skill",
    "agent_definition",
    "plugin",
    "text",
    "line",
    "lookups",
    "lookup",
    "empty_places",
    "cell",
    "finding",
]


@dataclass(frozen=True, slots=True)
class Selection:
    kind: Kind = "prompt"
    path: str | None = None
    layer: str | None = None
    """This is a file's layer in the prompt, a lookup's group, or a skill's level (entry, body or support)."""
    detail: str = ""
    """This is a part's label, a support file, a definition's or a plugin's id, a location, or the text to show."""
    line: int | None = None
    agent: str | None = None
    """This is the column of a cell in the Compare tab."""
    finding: Finding | None = None

    @property
    def file(self) -> str | None:
        """The file that the preview is about."""
        if self.kind == "skill" and self.layer == "support":
            return self.detail
        return None if self.kind == "folder" else self.path
