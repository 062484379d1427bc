"""Defines `Driver`, which holds everything that verification needs to know about one agent."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from types import MappingProxyType

from whatloads import paths
from whatloads.disk.disk import Disk
from whatloads.engine.settings import comma_list
from whatloads.model import Context, Part
from whatloads.scenario import Machine
from whatloads.verify.drivers.api import ModelApi, ToolCall
from whatloads.verify.filters import FileFilter, ValueFilter
from whatloads.verify.launch_setup import LaunchSetup

DUMMY_KEY = "dummy"


@dataclass(frozen=True)
class Invocation:
    """Says how to start an agent so that it talks to the recorder."""

    arguments: Sequence[str]
    variables: Mapping[str, str]
    extra_files: Mapping[str, bytes] = field(default_factory=dict)
    """These files are written into the copy just before the launch."""


@dataclass(frozen=True)
class ReadFile:
    path: str

    @property
    def description(self) -> str:
        return f"read of {paths.name(self.path)}"


@dataclass(frozen=True)
class UseSkill:
    name: str

    @property
    def description(self) -> str:
        return f"use of the skill {self.name}"


ModelAction = ReadFile | UseSkill
"""The recorder asks the agent for one action in each turn, as a model would."""


@dataclass(frozen=True)
class ConfigLocation:
    """Points to a configuration file or folder that a variable or an option can move anywhere."""

    path: str | None
    """The real path, or None if the location is not in use."""
    usual_name: str
    """The copy filters the location as if it had this name, such as `.claude`."""


class Driver(ABC):
    """Declares what an agent may be given, how it is launched, and how its prompt is read."""

    agent: str
    program: str
    api: ModelApi
    settings_filters: Mapping[str, FileFilter]
    """Each key is a regular expression for the end of a path. No other settings file gets into the copy."""
    variable_filters: Mapping[str, ValueFilter]
    """The agent gets only these of the user's environment variables."""
    option_filters: Mapping[str, ValueFilter] = MappingProxyType({})
    """These filters are for the `--set` options that hold paths or settings. Other options pass unchanged."""
    system_folders: Sequence[str] = ()
    """The agent reads these folders whatever its environment says. They are relative to the file system's root."""
    unsafe_in_parents: Sequence[str] = ()
    """The agent looks for these names in every folder above the copy, and they can run programs."""
    leftover_folders: Sequence[str] = ()
    """These globs match the empty folders that the agent creates outside the copy, whatever its environment says."""
    cut_tolerance = 0
    """The point where the agent cuts a text can vary between runs by this many characters."""
    index_entry_patterns: Sequence[str]
    """These regular expressions match an entry in the agent's indexes. Group 1 is the name or the path."""

    @abstractmethod
    def invocation(self, setup: LaunchSetup, disk: Disk, url: str) -> Invocation:
        """Returns how to launch the agent. `disk` shows the copy, and `url` is the recorder's address."""

    @abstractmethod
    def tool_call(self, action: ModelAction, prompt: str) -> ToolCall:
        """Returns the call that makes the agent perform an action. `prompt` is the text of its latest request."""

    @abstractmethod
    def config_locations(
        self, machine: Machine, working_dir: str, options: Mapping[str, str]
    ) -> Iterable[ConfigLocation]:
        """Returns where the agent's configuration lies on the real machine."""

    def required_programs(self, setup: LaunchSetup) -> Iterable[str]:
        """Returns the other programs that the agent needs for this launch, and would otherwise try to download."""
        return ()

    def model_actions(self, setup: LaunchSetup) -> list[ModelAction]:
        return [*map(ReadFile, setup.attachments), *map(UseSkill, setup.skills)]

    def project_data_folder(self, project_path: str) -> str | None:
        """Returns the segments of a path in home that the agent derives from a project's path, if it does so."""
        return None

    def restore_placeholders(self, prompt: str) -> str:
        """Puts placeholders back where the agent filled in a value that cannot be predicted."""
        return prompt

    def unordered_group(self, context: Context, part: Part) -> str | None:
        """Returns a key that is shared by parts whose order the file system decides, or None if the order is fixed."""
        return None

    def race_losers(self, context: Context, disk: Disk, prompt: str) -> Iterable[str]:
        """Returns the files that lost in this launch, where chance decides which of several files the agent uses."""
        return ()


def options_as_flags(
    options: Mapping[str, str], *, switches: Collection[str] = (), lists: Collection[str] = ()
) -> list[str]:
    """Turns each option into the command-line flag of the same name.

    The flags of `switches` take no value. The flags of `lists` are repeated for each comma-separated item.
    """
    flags = []
    for key, value in options.items():
        if key in switches:
            if value == "true":
                flags.append(f"--{key}")
        elif key in lists:
            flags += [f"--{key}={item}" for item in comma_list(value)]
        else:
            flags.append(f"--{key}={value}")
    return flags


def resolve_path(machine: Machine, base: str, path: str | None) -> str | None:
    """Makes a path from a variable or a setting absolute. It returns None if the path is unset or empty."""
    return paths.Naming(base, machine.home).locate(path.replace("\\", "/")) if path else None


def in_home(machine: Machine, name: str) -> str | None:
    return paths.child(machine.home, name) if machine.home else None
