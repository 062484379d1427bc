"""Describes the files and the scenario for one launch of an agent, and writes those files to disk."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple, TypeAlias

from whatloads import paths
from whatloads.agents.registry import AGENTS
from whatloads.disk.store import Content, Kind, Listing, Node, RealStore, Store
from whatloads.engine import interactive
from whatloads.project import Project
from whatloads.scenario import Machine, Scenario, Setting

DEFAULT_MESSAGE = "hello"


class Symlink(NamedTuple):
    target: str
    to_folder: bool = False


FileEntry: TypeAlias = bytes | Symlink | None
"""An entry is a file's bytes, a symlink, or None for a folder."""


@dataclass(frozen=True)
class LaunchSetup:
    """Holds everything that an agent sees in one launch.

    Paths are absolute, as the agent sees them. `root` stands for the top of the file system, so system folders such as
    `etc` lie directly below it.
    """

    agent: str
    root: str
    working_dir: str
    home: str
    files: Mapping[str, FileEntry] = field(default_factory=dict)
    variables: Mapping[str, str] = field(default_factory=dict)
    options: Mapping[str, str] = field(default_factory=dict)
    attachments: tuple[str, ...] = ()
    skills: tuple[str, ...] = ()
    message: str = DEFAULT_MESSAGE
    subagent: str | None = None
    compacted: bool = False

    def write_files(self, folder: Path) -> None:
        """Creates the files below `folder`, which takes the place of `root`.

        It raises `OSError` for a path that leads out of the folder, as one in a case from a bug report could.
        """
        real_folder = folder.resolve()
        entries = {self.working_dir: None, self.home: None, **self.files}
        # Symlinks are created last, so that nothing is written through one.
        for path, entry in sorted(entries.items(), key=lambda item: isinstance(item[1], Symlink)):
            destination = folder / paths.relative(path, self.root)
            is_inside = Path(os.path.realpath(destination)).is_relative_to(real_folder)
            if not paths.is_within(path, self.root) or not is_inside:
                raise OSError(f"{path} is outside the scratch folder")
            destination.parent.mkdir(parents=True, exist_ok=True)
            if isinstance(entry, Symlink):
                destination.symlink_to(entry.target.replace("/", os.sep), target_is_directory=entry.to_folder)
            elif entry is None:
                destination.mkdir(exist_ok=True)
            else:
                destination.write_bytes(entry)

    def open_project(self, store: Store, platform: str = "linux") -> tuple[Project, Scenario]:
        """Returns what predicts this launch, which is in print mode. `store` must show the written files."""
        machine = Machine(self.home, {"HOME": self.home, **self.variables}, platform, self.root)
        project = Project(self.working_dir, machine, store)
        scenario = Scenario(
            working_dir=project.working_dir,
            agent=self.agent,
            attachments=tuple(map(project.locate, self.attachments)),
            skills=self.skills,
            message=self.message,
            subagent=self.subagent,
            compacted=self.compacted,
            settings=tuple(Setting(None, key, value) for key, value in self.options.items()),
        )
        return project, interactive.in_print_mode(scenario, AGENTS[self.agent])


def empty_git_folder(path: str) -> dict[str, FileEntry]:
    """Returns the smallest `.git` folder that git accepts. It has no settings and no hooks."""
    return {f"{path}/HEAD": b"ref: refs/heads/main\n", f"{path}/objects": None, f"{path}/refs": None}


class MovedStore(RealStore):
    """Shows the files below `folder` as if they lay below `root`, which is how a sandboxed agent sees them.

    Nothing outside `root` is visible, unless `folder` and `root` are the same. Then the agent runs without namespaces
    and sees the whole file system, and so does this store.
    """

    def __init__(self, folder: Path, root: str) -> None:
        self._folder = paths.from_system(folder.resolve())
        self._root = root

    def node(self, path: str) -> Node | None:
        if real_path := self._real_path(path):
            return super().node(real_path)
        is_ancestor_of_root = paths.is_within(self._root, path)
        return Node(Kind.FOLDER) if is_ancestor_of_root else None

    def listing(self, folder: str) -> Listing:
        real_path = self._real_path(folder)
        return super().listing(real_path) if real_path else Listing()

    def content(self, path: str) -> Content:
        return super().content(self._real_path(path) or "")

    def _real_path(self, path: str) -> str | None:
        if paths.is_within(path, self._root):
            return self._folder + path[len(self._root) :]
        return path if self._folder == self._root else None
