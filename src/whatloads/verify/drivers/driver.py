"""What a driver declares: how its agent is launched, what it may be given, and how its prompt is read."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from types import MappingProxyType
from typing import NamedTuple

from whatloads import paths
from whatloads.disk.disk import Disk
from whatloads.model import Context, Part
from whatloads.situation import Machine
from whatloads.verify.drivers.api import Api, Call
from whatloads.verify.filters import Rule, Treatment
from whatloads.verify.launch_setup import Scene

DUMMY_KEY = "dummy"


class Launch(NamedTuple):
    arguments: Sequence[str]
    variables: Mapping[str, str]
    files: Mapping[str, bytes] = MappingProxyType({})


class Step(NamedTuple):
    """What the stand-in for the model does next."""

    is_skill: bool
    subject: str

    def __str__(self) -> str:
        return f"use of the skill {self.subject}" if self.is_skill else f"read of {paths.name(self.subject)}"


class Driver(ABC):
    agent: str
    program: str
    api: Api
    settings: Mapping[str, Treatment]
    """By a regular expression for the end of a path. No other settings file gets into the copy."""
    variables: Mapping[str, Rule]
    """All of the user's environment that the agent is given."""
    options: Mapping[str, Rule] = MappingProxyType({})
    """For the `--set` options that hold paths or settings."""
    system_folders: Sequence[str] = ()
    """Those that it reads whatever its environment says, from the top of the file system."""
    found_above: Sequence[str] = ()
    """Names that can run something, and that it finds in any folder above the copy."""
    litter: Sequence[str] = ()
    """Patterns for the empty folders that it makes outside the copy, whatever its environment says."""
    cut_slack = 0
    """By how many characters the place of a cut can differ between runs."""
    entries: Sequence[str]
    """Regular expressions for a line of its indexes. The group is the name or the path in it."""

    @abstractmethod
    def launch(self, scene: Scene, disk: Disk, url: str) -> Launch: ...

    @abstractmethod
    def call(self, step: Step, prompt: str) -> Call: ...

    @abstractmethod
    def own_places(self, machine: Machine, start: str, options: Mapping[str, str]) -> Iterable[tuple[str | None, str]]:
        """The folders and files of settings that can lie anywhere, each with the name that such a one usually has."""

    def helpers(self, scene: Scene) -> Iterable[str]:
        """Programs that it needs for a scene, and would download if it could."""
        return ()

    def steps(self, scene: Scene) -> list[Step]:
        return [*(Step(False, path) for path in scene.attachments), *(Step(True, name) for name in scene.skills)]

    def stored_under(self, project: str) -> str | None:
        """The stretch of a path in home that it derives from the project's path, if there is one."""
        return None

    def as_written(self, prompt: str) -> str:
        """With placeholders back where the agent filled in what no one can predict."""
        return prompt

    def shuffle(self, context: Context, part: Part) -> str | None:
        """Parts of one name may come in any order, as the file system's listing decides."""
        return None

    def lost_races(self, context: Context, disk: Disk, prompt: str) -> Iterable[str]:
        """Files that were predicted to win where chance decides, and did not."""
        return ()


def flags(options: Mapping[str, str], switches: Iterable[str] = (), lists: Iterable[str] = ()) -> list[str]:
    """Each option as the command-line flag of the same name."""
    found = []
    for key, value in options.items():
        if key in switches:
            found += [f"--{key}"] * (value == "true")
        else:
            found += [f"--{key}={word}" for word in (split(value) if key in lists else [value])]
    return found


def split(comma_list: str) -> list[str]:
    return [word.strip() for word in comma_list.split(",") if word.strip()]


def located(machine: Machine, start: str, written: str | None) -> str | None:
    return paths.Naming(start, machine.home).locate(written.replace("\\", "/")) if written else None


def at_home(machine: Machine, name: str) -> str | None:
    return machine.home and paths.child(machine.home, name)
