"""Tells which working directories give the same new chat, so that it is built only once for them.

A folder is plain if it holds nothing that the agent looks for. Plain folders below the same folder with agent files
start with the same prompt. They differ only in which files lie within the agent's reach.
"""

import fnmatch
from dataclasses import replace
from functools import lru_cache

from whatloads import paths
from whatloads.agents.registry import SOURCES
from whatloads.checks.budget.layout import Layout
from whatloads.checks.budget.worst_case import NewChat
from whatloads.engine.cost_probe import CostProbe
from whatloads.engine.sources import FileKind
from whatloads.project import Project
from whatloads.scenario import Scenario


def may_share(project: Project, scenario: Scenario) -> bool:
    """Whether one plain folder may stand for others.

    It may not if an option, a message, a skill or a variable could hold a path that counts from the working directory.
    """
    if scenario.options or scenario.persona or scenario.message or scenario.skills:
        return False
    if not scenario.home:
        return True
    machine = project.machine
    is_home_inside = machine.home is not None and paths.is_within(machine.home, project.root)
    return not is_home_inside and not any(".." in value for value in machine.variables.values())


class PlainFolder:
    """What the new chat of one working directory says about the plain folders beside and below it."""

    def __init__(self, chat: NewChat, layout: Layout) -> None:
        self.tokens = chat.prompt.tokens
        self._layout = layout
        self._folder = chat.prompt.scenario.working_dir
        self._probe = replace(chat.probe, refuses=None)  # That function would keep the whole prompt alive.
        self.has_relative_patterns = any(scoped.base == self._folder for scoped in chat.probe.scoped_files)
        self._special_folders = _with_parents(frozenset(chat.probe.landmarks))
        self._sought_names = {name.partition("/")[0].lower() for name in chat.probe.nested_names}
        self._sought_globs: set[str] = set()
        own_path = chat.prompt.naming.show(self._folder)
        for lookup in chat.prompt.lookups:
            if lookup.path == own_path and lookup.names:
                self._sought_globs.add(lookup.names.partition("/")[0])
            elif paths.is_within(lookup.path, own_path):
                self._sought_names.add(paths.relative(lookup.path, own_path).partition("/")[0].lower())

    def stands_for(self, folder: str) -> bool:
        """Whether a folder is plain. Only a plain folder's new chat can stand for others."""
        if self._probe.varies_by_folder or folder in self._special_folders:
            return False
        return not self._may_read_any(self._layout.names_in(paths.relative(folder, self._layout.index.root)))

    def probe_in(self, folder: str) -> CostProbe | None:
        """Return what the agent would record in another plain folder, or None if its attachments cost the same."""
        reach = tuple(self._moved(prefix, folder) for prefix in self._probe.reach)
        if not self.has_relative_patterns:
            return None if reach == self._probe.reach else replace(self._probe, reach=reach)
        scoped_files = [
            scoped._replace(base=folder) if scoped.base == self._folder else scoped
            for scoped in self._probe.scoped_files
        ]
        return replace(self._probe, reach=reach, scoped_files=scoped_files)

    def _moved(self, prefix: str, folder: str) -> str:
        return folder + prefix.removeprefix(self._folder) if paths.is_within(prefix, self._folder) else prefix

    def _may_read_any(self, names: tuple[str, ...]) -> bool:
        if any(name.startswith(".") or name.lower() in self._sought_names for name in names):
            return True
        if any(fnmatch.filter(names, glob) for glob in self._sought_globs):
            return True
        return any(map(_is_instruction_file_or_solution, SOURCES.interest.pick("", names)))


def _is_instruction_file_or_solution(name: str) -> bool:
    candidate = SOURCES.classify("/", name)
    return bool(SOURCES.solution_owners(name)) or (candidate is not None and candidate.kind is FileKind.INSTRUCTIONS)


@lru_cache(maxsize=8)  # Most working directories have the same landmarks, and then share one large set.
def _with_parents(landmarks: frozenset[str]) -> frozenset[str]:
    folders = set(landmarks)
    for parent in {paths.parent(path) for path in landmarks}:
        folders.update(paths.upward(parent))
    return frozenset(folders)
