"""The question that whatloads answers: which agent, in which working directory, with what in the chat."""

import os
import sys
import time
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from whatloads import paths


@dataclass(frozen=True, slots=True)
class Machine:
    """All that an agent knows of the world outside the repository."""

    home: str | None = None
    variables: Mapping[str, str] = field(default_factory=dict)
    platform: str = "linux"
    system_root: str = "/"
    """The folder that holds system-wide folders such as `/etc`. Tests point it elsewhere."""
    now: float = field(default_factory=time.time)

    @classmethod
    def current(cls, variables: Mapping[str, str] | None = None) -> "Machine":
        if variables is None:
            variables, home = os.environ, os.path.expanduser("~")
        else:
            home = variables.get("USERPROFILE" if os.name == "nt" else "HOME", "")
        real_home = paths.from_system(os.path.realpath(home)) if os.path.isabs(home) else None
        if os.name != "nt":
            return cls(real_home, dict(variables), sys.platform)
        variables = {name.upper(): value for name, value in variables.items()}
        for value in variables.values():
            paths.allow_share(value)  # a roaming APPDATA, say
        # Not the current drive: the repository is often on another.
        return cls(real_home, variables, sys.platform, paths.from_system(variables.get("SYSTEMDRIVE", "C:") + "/"))

    def system_folder(self, linux: str, *, darwin: str = "", win32: str = "") -> str:
        """Return a system-wide folder, given its path on each system. The path on Linux is the default."""
        return paths.child(self.system_root, {"darwin": darwin, "win32": win32}.get(self.platform) or linux)


@dataclass(frozen=True, slots=True)
class Setting:
    """One `--set`. Without an agent it is meant for the chosen one."""

    agent: str | None
    key: str
    value: str


@dataclass(frozen=True, slots=True)
class Scenario:
    """Everything that the user chooses. Its paths are absolute."""

    working_dir: str
    agent: str | None = None
    attachments: tuple[str, ...] = ()
    skills: tuple[str, ...] = ()
    message: str = ""
    persona: str | None = None
    settings: tuple[Setting, ...] = ()
    subagent: str | None = None
    """The subagent to which the main chat delegates at once. It reads the attachments and uses the skills."""
    compacted: bool = False
    """Whether the chat has been summarised after its reads and its use of skills."""
    without: tuple[str, ...] = ()
    home: bool = True
    drafts: tuple[tuple[str, bytes], ...] = ()
    """Files that count as if they were saved with these bytes."""
    imagined: tuple[tuple[str, bytes], ...] = ()
    """Files that a what-if has placed."""
    subject: str | None = None
    """The file that the question is about. It is not attached, but it can pick the solution and the application."""
    chosen_because: str = field(default="", compare=False)
    """Why `agent` was chosen, if the user named only its family or no agent at all."""

    @property
    def unsaved(self) -> tuple[tuple[str, bytes], ...]:
        return self.imagined + self.drafts

    def new_chat(self) -> "Scenario":
        """Return this scenario with nothing attached, no skill used and no message."""
        return replace(self, attachments=(), skills=(), message="")

    @property
    def options(self) -> dict[str, str]:
        return {setting.key: setting.value for setting in self.settings if setting.agent in (None, self.agent)}
