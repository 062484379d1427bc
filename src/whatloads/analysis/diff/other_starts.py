"""Finds the other working directories to compare, from which an agent reads files that it otherwise does not."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from whatloads import paths
from whatloads.agents.registry import SOURCES
from whatloads.analysis.agent_folders import folders_with_agent_files
from whatloads.analysis.diff.sides import Side
from whatloads.model import Context
from whatloads.skipped_folders import skipped_folder_of


class Skipped(NamedTuple):
    """A changed file that would count only if an agent were started where nobody starts one."""

    path: str
    reason: str


def why_no_agent_starts_in(folder: str, working_dir: str) -> str:
    """Return a sentence about a file in the folder, or nothing if it is compared. Both paths count from the root."""
    if any(map(SOURCES.is_agents_folder, folder.split("/"))):
        return "It is inside an agent's own folder, which is never a working directory."
    if skipped := skipped_folder_of(f"{folder}/", working_dir or "."):
        return f"It is in {skipped.reason}. Pass its folder to --dir to compare it."
    return ""


class OtherStarts:
    """The folders that hold an agent's files on either side. `contexts` has that agent's context for each side."""

    def __init__(self, sides: Sequence[Side], contexts: Sequence[Context]) -> None:
        self._context = contexts[-1]
        self._working_dir = paths.relative(self._context.scenario.working_dir, self._context.naming.root)
        folders: set[str] = set()
        for side, context in zip(sides, contexts, strict=True):
            folders |= folders_with_agent_files(side.project.tree(), side.disk, context)
        self._folders = folders - {self._working_dir}

    def to_compare(self) -> list[str]:
        """Return absolute paths, the shallowest first."""
        folders = [paths.join(self._context.naming.root, name) for name in self._folders if not self._why_skipped(name)]
        return sorted(folders, key=lambda folder: (folder.count("/"), folder))

    def skipped(self, changed_files: Sequence[str]) -> Iterator[Skipped]:
        """Yield those of the changed files that belong to the agent in a folder that is not compared."""
        reasons = {folder: reason for folder in self._folders if (reason := self._why_skipped(folder))}
        if not reasons:
            return
        for path in changed_files:
            folder = self._folder_served_by(path)
            if folder in reasons:
                yield Skipped(path, reasons[folder])

    def _why_skipped(self, folder: str) -> str:
        return why_no_agent_starts_in(folder, self._working_dir)

    def _folder_served_by(self, path: str) -> str | None:
        """Return the folder in which the agent would have to start in order to read the file."""
        root, agent = self._context.naming.root, self._context.agent
        if candidate := SOURCES.classify(root, path):
            return paths.relative(candidate.base, root) if agent in candidate.readers else None
        for ancestor in paths.upward(paths.parent(path)):
            if SOURCES.is_agents_folder(paths.name(ancestor)):
                return paths.parent(ancestor)
        is_setting = any(lookup.path == paths.name(path) for lookup in self._context.lookups)
        return paths.parent(path) if is_setting else None
