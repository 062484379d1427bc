"""A family is a product with several agents, which users can name as one: `intent` stands for both of its contexts."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from whatloads.disk.disk import Disk
from whatloads.scenario import Scenario, Setting

CandidateFiles = Callable[[], Sequence[str]]
"""Returns the absolute paths of the repository's candidate files, which takes a scan."""


class ChosenAgent(NamedTuple):
    agent: str
    because: str


class Destination(NamedTuple):
    """One chat that the family offers, and the scenario that leads to it. Paths are absolute."""

    solution: str
    name: str | None
    """The application's name, or None for the chat about the solution itself."""
    root: str
    agent: str
    working_dir: str
    settings: tuple[Setting, ...] = ()
    solution_count: int = 1
    """How many solutions share this chat, because their files lie in one folder."""


class Family(NamedTuple):
    """A package with several profiles declares one as `FAMILY` in its `family.py`. The package's name is its id."""

    choose: Callable[[Disk, Scenario, CandidateFiles], ChosenAgent]
    """Returns the member that fits the scenario's options, attachments and working directory."""
    destinations: Callable[[Disk, str, CandidateFiles], list[Destination]]
    """Given the working directory, returns every chat that the repository offers."""
