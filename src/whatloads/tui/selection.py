"""What the cursor is on. It names things rather than holding them, so it outlives a refresh."""

from dataclasses import dataclass
from typing import Literal

from whatloads.findings.finding import Finding

Kind = Literal[
    "prompt",
    "layer",
    "file",
    "folder",
    "attachment",
    "skill",
    "persona",
    "text",
    "rungs",
    "rung",
    "run",
    "cell",
    "finding",
]


@dataclass(frozen=True, slots=True)
class Selection:
    kind: Kind = "prompt"
    path: str | None = None
    layer: str | None = None
    """For a file, the layer whose part is meant; for a rung, its step."""
    detail: str = ""
    """A label, a skill's level, a built-in agent's id, a rung's place, or the sentence to show."""
    line: int | None = None
    agent: str | None = None
    """For a cell of the comparison, its column."""
    finding: Finding | None = None

    @property
    def file(self) -> str | None:
        """The file that the preview is about."""
        if self.kind == "skill" and self.layer == "support":
            return self.detail
        return None if self.kind == "folder" else self.path
