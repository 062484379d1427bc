"""All that an agent is launched into: files under one root, and the situation there."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple, TypeAlias

from whatloads import paths
from whatloads.disk.store import Content, Kind, Listing, Node, RealStore, Store
from whatloads.project import Project
from whatloads.situation import Machine, Setting, Situation

DEFAULT_MESSAGE = "hello"


class Link(NamedTuple):
    target: str
    to_folder: bool = False


Entry: TypeAlias = bytes | Link | None
"""A file's bytes, a link, or None for a folder."""


@dataclass(frozen=True)
class Scene:
    """Paths are absolute, as the agent sees them. The system's folders, such as `etc`, hang from `root`."""

    agent: str
    root: str
    start: str
    home: str
    files: Mapping[str, Entry] = field(default_factory=dict)
    variables: Mapping[str, str] = field(default_factory=dict)
    options: Mapping[str, str] = field(default_factory=dict)
    attachments: tuple[str, ...] = ()
    skills: tuple[str, ...] = ()
    message: str = DEFAULT_MESSAGE

    def lay_out(self, folder: Path) -> None:
        """Links come last, so that nothing is written through one."""
        everything = {self.start: None, self.home: None, **self.files}
        for path, entry in sorted(everything.items(), key=lambda item: isinstance(item[1], Link)):
            place = folder / paths.relative(path, self.root)
            place.parent.mkdir(parents=True, exist_ok=True)
            if isinstance(entry, Link):
                place.symlink_to(entry.target.replace("/", os.sep), entry.to_folder)
            elif entry is None:
                place.mkdir(exist_ok=True)
            else:
                place.write_bytes(entry)

    def question(self, store: Store, platform: str = "linux") -> tuple[Project, Situation]:
        """The question that the scene puts, to a store that shows it laid out."""
        machine = Machine(self.home, {"HOME": self.home, **self.variables}, platform, self.root)
        project = Project(self.start, machine, store)
        settings = tuple(Setting(None, key, value) for key, value in self.options.items())
        attachments = tuple(map(project.locate, self.attachments))
        return project, Situation(project.start, self.agent, attachments, self.skills, self.message, None, settings)


def git_folder(path: str) -> dict[str, Entry]:
    """The least that git takes for a repository. It has no settings and no hooks."""
    return {f"{path}/HEAD": b"ref: refs/heads/main\n", f"{path}/objects": None, f"{path}/refs": None}


class MovedStore(RealStore):
    """Shows the files under `folder` as if they lay under `root`. If that is a move, nothing lies beside them."""

    def __init__(self, folder: Path, root: str) -> None:
        self._folder = paths.from_system(folder.resolve())
        self._root = root

    def node(self, path: str) -> Node | None:
        if moved := self._moved(path):
            return super().node(moved)
        return Node(Kind.FOLDER) if paths.is_within(self._root, path) else None

    def listing(self, folder: str) -> Listing:
        return super().listing(moved) if (moved := self._moved(folder)) else Listing()

    def content(self, path: str) -> Content:
        return super().content(self._moved(path) or "")

    def _moved(self, path: str) -> str | None:
        if paths.is_within(path, self._root):
            return self._folder + path[len(self._root) :]
        return path if self._folder == self._root else None
