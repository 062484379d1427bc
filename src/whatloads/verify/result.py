"""The immutable result of a verification."""

from dataclasses import dataclass

from whatloads.model import Notice

ABSENT = "absent"


@dataclass(frozen=True, slots=True)
class FileResult:
    """Compares the predicted and the observed state of one file.

    A state is `absent`, or a comma-separated list of words such as `listed`, `present`, `cut` and `repeated`.
    """

    path: str
    predicted: str
    observed: str
    agrees: bool
    detail: str = ""


@dataclass(frozen=True, slots=True)
class CopyChange:
    """Describes how a file, variable or option in the scratch copy differs from the real one."""

    name: str
    description: str

    @property
    def sentence(self) -> str:
        return f"{self.name}: {self.description}."


@dataclass(frozen=True, slots=True)
class VerificationResult:
    agent: str
    agrees: bool
    installed_version: str
    recorded_version: str
    rows: tuple[FileResult, ...]
    """Files that differ come first, then the other sent files in prompt order, then files that are absent from both."""
    vendor_tokens: int
    """The measured size of the built-in prompt: all captured text that comes from neither a file nor the chat."""
    left_out: tuple[CopyChange, ...]
    isolated: bool
    """Whether the agent ran in a network namespace with nothing but loopback."""
    prompt: str
    """The captured prompt. Paths in it are those of the copy."""
    predicted_vendor_tokens: int | None = None
    why_not_isolated: str = ""
    notices: tuple[Notice, ...] = ()
    """The warnings of the prediction for the real project."""
    case: str = ""
    """The conformance case in YAML, if the caller asked for one."""
    case_differs: bool = False
    """Whether the prediction fails on that case too."""

    @property
    def differences(self) -> tuple[FileResult, ...]:
        return tuple(row for row in self.rows if not row.agrees)
