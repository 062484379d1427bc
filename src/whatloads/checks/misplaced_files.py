"""Reports the files that an agent misses because of a mistake in their name or folder.

`SourceTable.mistake_in` finds the mistake, for the file's status as well. This module judges whether it matters.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from whatloads import paths
from whatloads.agents.registry import SOURCES
from whatloads.analysis import applications
from whatloads.disk.disk import Disk
from whatloads.engine.lookalikes import oddity
from whatloads.engine.near_misses import OTHER_TOOLS_FILE, Mistake
from whatloads.engine.problems import correctable
from whatloads.engine.problems.authors import is_about_its_folder
from whatloads.engine.sources import FileKind, Root
from whatloads.formats import front_matter, kinds
from whatloads.formats.corrections import RenameFile
from whatloads.model import Code, Context, Problem, Status
from whatloads.project import Project

KEYS = ("name", "folder")
"""The keys of problems about where a file lies. Agents use them too, for the mistakes that they know of."""


def is_misplaced(problem: Problem) -> bool:
    """Whether the problem is that a file has the wrong name or folder."""
    return problem.code in (Code.NEVER_LOADS, Code.SKILL_DROPPED) and problem.key in KEYS


def problems(project: Project, asked: Sequence[Context]) -> Iterator[tuple[str, Problem]]:
    """Yield the id of each agent that misses a file which was meant for it, with the problem."""
    for context in asked:
        disk = project.disk(context.scenario)
        for file in context.files:
            only_waits = file.status is Status.WAITING and SOURCES.misspelt_folder(context.agent, file.path)
            if file.status is not Status.IGNORED and not only_waits:
                continue
            missed = _MissedFile.at(disk, context, file.path)
            if missed is None or not missed.was_meant_to_load() or missed.is_for_another_context(project):
                continue
            is_read_by_another = any(_is_read(other, file.path) for other in asked)
            if not is_read_by_another or (missed.is_main_file and missed.is_a_source):
                yield context.agent, missed.problem()


def _is_read(context: Context, path: str) -> bool:
    file_status = context.file_statuses.get(path)
    return file_status is not None and file_status.status is not Status.IGNORED


class _MissedFile:
    """A file with a mistake in its path, as one agent sees it."""

    def __init__(self, disk: Disk, context: Context, shown: str, root: str, mistake: Mistake) -> None:
        self._disk = disk
        self._context = context
        self._shown = shown
        self._root = root
        self._mistake = mistake
        self._path = context.naming.locate(shown)
        self._name = paths.name(shown)
        self._meant = paths.child(root, mistake.meant)
        candidate = SOURCES.classify(root, paths.relative(self._path, root))
        self.is_a_source = candidate is not None and bool(candidate.readers)
        """Whether some other agent reads the file as it is."""
        self.is_main_file = mistake.kind is FileKind.INSTRUCTIONS

    @classmethod
    def at(cls, disk: Disk, context: Context, shown: str) -> "_MissedFile | None":
        if not paths.is_outside(shown):
            root, mistake = context.naming.root, SOURCES.mistake_in(context.agent, shown)
        elif context.naming.home and shown.startswith("~/"):
            root = context.naming.home
            mistake = SOURCES.speller(context.agent, Root.HOME).mistake_in(shown.removeprefix("~/"))
        else:
            return None
        return cls(disk, context, shown, root, mistake) if mistake else None

    def was_meant_to_load(self) -> bool:
        mistake, working_dir = self._mistake, self._context.scenario.working_dir
        base = paths.join(self._root, mistake.base)
        is_on_the_way = paths.is_within(working_dir, base) or paths.is_outside(self._shown)
        if not (is_on_the_way or paths.is_within(base, working_dir)) or not self._disk.is_file(self._path):
            return False
        owners = SOURCES.meant_for(self._root, mistake.meant)
        if owners and self._context.agent not in owners:
            return False
        if mistake.may_be_a_page and not is_on_the_way:
            return False
        if self.is_main_file:
            return not self._is_harmless_beside_the_main_file()
        if is_about_its_folder(self._path) or self._is_part_of_a_skill():
            return False
        is_switched_off = mistake.is_too_deep and "/_" in self._path.removeprefix(paths.parent(self._meant))
        if is_switched_off:
            return False
        return self._has_front_matter() or not mistake.may_be_notes

    def is_for_another_context(self, project: Project) -> bool:
        """Whether the right place is one that only the other context of a solution reads."""
        try:
            data = self._disk.content(self._path).data
        except OSError:
            return False
        return applications.is_only_for_another_context(project, self._context, self._meant, data)

    def problem(self) -> Problem:
        disk, mistake, right_name = self._disk, self._mistake, paths.name(self._meant)
        meant = self._context.naming.show(self._meant)
        is_taken = disk.is_file(self._meant) and disk.identity(self._meant) != disk.identity(self._path)
        key = "name" if paths.parent(self._meant) == paths.parent(self._path) else "folder"
        if is_taken:
            fix = f"Move its text into {meant}."
        elif paths.extension(right_name) in kinds.SETTINGS and mistake.may_be_notes and key == "name":
            fix = f"Rewrite it as {right_name}, in that format."
        else:
            fix = f"Rename it to {right_name}." if key == "name" else f"Move it to {meant}."
        if not is_taken and oddity(self._name):
            fix += " Type the name rather than paste it."

        effect, cause = "This file is never sent", mistake.cause
        if self._name == OTHER_TOOLS_FILE:
            effect = f"None of these agents reads a file named {OTHER_TOOLS_FILE}, though some other tools do"
            cause = ""
        elif _is_read(self._context, self._shown):
            effect = "This file is not sent at startup"
        elif mistake.differs_in_case_alone:
            effect = "This file does not load on a case-sensitive file system"
        elif mistake.kind is FileKind.SETTINGS:
            effect = "These settings have no effect"

        is_unread_personal_file = ".local." in self._name and ".local." not in right_name
        is_flat_note = mistake.kind is FileKind.SKILL and not self._is_named_skill() and not self._has_front_matter()
        may_be_a_spare = is_taken and mistake.kind in (FileKind.INSTRUCTIONS, FileKind.SETTINGS) and key == "name"
        is_hint = is_unread_personal_file or is_flat_note or may_be_a_spare or self._name == OTHER_TOOLS_FILE
        is_hint = is_hint or mistake.is_too_deep  # A subfolder may hold drafts or an archive.
        code = Code.IGNORED_SETTING if mistake.kind is FileKind.SETTINGS else Code.NEVER_LOADS
        correction = self._rename() if key == "name" and mistake.is_misspelt and not is_hint else None
        return Problem(code, self._shown, key, effect, fix, is_hint=is_hint, cause=cause, correction=correction)

    def _rename(self) -> RenameFile | None:
        try:
            data = self._disk.content(self._path).data
        except OSError:
            return None
        return correctable.rename(data, self._name, paths.name(self._meant), may_be_notes=self._mistake.may_be_notes)

    def _is_harmless_beside_the_main_file(self) -> bool:
        """Whether a file with nearly the name of a main instruction file loses nothing by being unread.

        That holds for a skill's support file, an agent definition, and a file that the rightly named one covers.
        """
        folders = paths.parent(self._shown).split("/")
        if any(SOURCES.is_agents_folder(name) and below == "skills" for name, below in pairwise(folders)):
            return True
        try:
            content = self._disk.content(self._path)
            header, _ = content.parsed(front_matter.read)
            if "name" in header.values and self._mistake.is_misspelt:
                return True
            meant_text = self._disk.content(self._meant).data
        except OSError:
            return False
        text = content.data.strip()
        is_repeated_there = text in meant_text
        is_named_there = self._name.encode(errors="replace") in meant_text
        is_only_an_import = text == b"@" + paths.name(self._meant).encode()
        return is_repeated_there or is_named_there or is_only_an_import

    def _is_part_of_a_skill(self) -> bool:
        if self._mistake.kind is not FileKind.SKILL:
            return False
        folders = paths.upward(paths.parent(self._path), paths.join(self._root, self._mistake.base))[:-1]
        # A stray SKILL.md in `.agents/skills` itself owns none of its neighbours.
        below_the_top = (each for each in folders if not SOURCES.is_agents_folder(paths.name(paths.parent(each))))
        skill_files = (paths.child(folder, "SKILL.md") for folder in below_the_top)
        return any(path != self._path and self._disk.is_file(path) for path in skill_files)

    def _is_named_skill(self) -> bool:
        return paths.name(paths.parent(self._meant)) in (paths.name(paths.parent(self._path)), "<name>")

    def _has_front_matter(self) -> bool:
        try:
            header, _ = self._disk.content(self._path).parsed(front_matter.read)
        except OSError:
            return False
        return header.present
