"""What a verification found, as frozen values."""

from dataclasses import dataclass

from whatloads.model import Notice

ABSENT = "absent"


@dataclass(frozen=True, slots=True)
class Row:
    """One file. A state is `absent`, or some of `listed`, `present`, `cut` and `repeated`, parted by commas."""

    path: str
    predicted: str
    observed: str
    agrees: bool
    detail: str = ""


@dataclass(frozen=True, slots=True)
class Outcome:
    agent: str
    agrees: bool
    installed_version: str
    recorded_version: str
    rows: tuple[Row, ...]
    """Differences first, then what was sent in the prompt's order, then what is absent from both."""
    vendor_tokens: int
    """Measured: all of the captured prompt that is neither the user's text nor the chat's."""
    left_out: tuple[str, ...]
    """A line for each file or variable of which the copy lacks something."""
    isolated: bool
    """Whether the agent ran in a network namespace with nothing but loopback."""
    prompt: str
    """As captured, with the paths of the copy."""
    predicted_vendor_tokens: int | None = None
    why_not_isolated: str = ""
    notices: tuple[Notice, ...] = ()
    """Those of the prediction for the real project."""
    case: str = ""
    """The conformance case in YAML, where one was asked for."""
    case_differs: bool = False
    """Whether the prediction fails on that case too."""

    @property
    def differences(self) -> tuple[Row, ...]:
        return tuple(row for row in self.rows if not row.agrees)
