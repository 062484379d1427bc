"""Works out which files an entry of `instructions` or `skills.paths` was meant to load, and why it misses them."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from whatloads import paths
from whatloads.agents.opencode import globbing
from whatloads.agents.opencode.layout import Layout
from whatloads.agents.opencode.settings import PathEntry
from whatloads.engine.builder import ContextBuilder
from whatloads.formats.globs.engine import GlobError
from whatloads.model import Status

_GLOB_IN_FOLDER = re.compile(r"[*?\[{].*/")
_HOME_VARIABLE = re.compile(r"^\$(?:HOME|\{HOME\})/")
_FOLDER_OF_RULES = re.compile(r"\b(?:rules?|instructions?)/", re.IGNORECASE)
_PROSE_ENDINGS = "{md,mdc,markdown,txt}"


class Diagnosis(NamedTuple):
    """Why an entry matches no file."""

    cause: str
    fix: str


class _Reading(NamedTuple):
    """A pattern that the entry's author may have meant."""

    pattern: str
    diagnosis: Diagnosis
    is_certain: bool = False
    """Whether the entry's form shows the mistake, even if the pattern matches nothing either."""
    folder: str | None = None
    """The folder from which the pattern counts, if it is not one that OpenCode searches."""
    ignore_case: bool = False


class MissedEntries:
    """Gives a status to the files that entries miss. A nested instruction file keeps its own, since it can load."""

    def __init__(self, builder: ContextBuilder, layout: Layout) -> None:
        self._builder = builder
        self._layout = layout

    def diagnose(self, entry: PathEntry, folders: list[str]) -> Diagnosis | None:
        """Look for a common mistake in an `instructions` entry that matches nothing in `folders`."""
        for reading in (*self._misspellings(entry, folders), *_wider_readings(entry)):
            files = self._files(entry, reading, folders)
            self._mark(files, entry, "instructions", reading.diagnosis.cause)
            if files or reading.is_certain:
                return reading.diagnosis
        return None

    def explain_neighbours(self, entry: PathEntry, folders: list[str], matched: set[str]) -> None:
        """Explain the other files in a folder of rules, of which an entry matches only some."""
        if self._builder.explain_unread and "*" in entry.text and _FOLDER_OF_RULES.search(entry.text):
            for reading in _wider_readings(entry):
                files = [path for path in self._files(entry, reading, folders) if path not in matched]
                self._mark(files, entry, "instructions", reading.diagnosis.cause)

    def explain_void(self, entry: PathEntry, key: str, why: str) -> None:
        """Explain the files of an entry that OpenCode does not use at all."""
        self._mark(self._search(entry, entry.text, self._layout.upward), entry, key, why)

    def explain_skill_folder(self, entry: PathEntry) -> None:
        """Explain the skills that a `skills.paths` entry was meant for, though it names no folder."""
        pattern = f"{entry.text.rstrip('/')}/**/SKILL.md"
        if entry.text.endswith("/SKILL.md"):
            pattern = entry.text
        own_folder = [paths.parent(entry.settings_file)] if entry.settings_file else []
        files = self._search(entry, pattern, [self._builder.working_dir])
        self._mark(files, entry, "skills.paths", "an entry must name a folder, and is not a glob")
        files = self._search(entry, pattern, [*self._layout.upward[1:], *own_folder])
        self._mark(files, entry, "skills.paths", "a relative entry starts from the working directory")

    def _misspellings(self, entry: PathEntry, folders: list[str]) -> Iterator[_Reading]:
        text = entry.text
        if not entry.is_relative and _GLOB_IN_FOLDER.search(text):
            cause = "in an entry that starts with / or ~/, only the last segment is a glob"
            fix = "Give one entry for each folder, or end the entry in `/**`."
            yield _Reading(text, Diagnosis(cause, fix), is_certain=True)
        if text and any(self._builder.disk.is_folder(self._layout.resolve(text, folder) or "/") for folder in folders):
            diagnosis = Diagnosis("it names a folder, so add /*.md", "Add `/*.md` to the entry.")
            yield _Reading(f"{text.rstrip('/')}/*.{_PROSE_ENDINGS}", diagnosis, is_certain=True)
        if text.startswith("!"):
            diagnosis = Diagnosis("a leading ! excludes nothing", "Remove the entry, and narrow the others.")
            yield _Reading("", diagnosis, is_certain=True)
        if text.startswith("$"):
            fix = "Write the variable as `{env:NAME}`, or begin with `~/`."
            diagnosis = Diagnosis("variables are written {env:NAME}", fix)
            yield _Reading(_HOME_VARIABLE.sub("~/", text), diagnosis, is_certain=True)
        if entry.is_relative and entry.settings_file and paths.parent(entry.settings_file) not in folders:
            where = "in the global folder alone" if self._layout.project_disabled_by else "in the project"
            cause = f"a relative entry is looked for {where}, never beside the settings file"
            diagnosis = Diagnosis(cause, "Write the path from the project's root, or as an absolute one.")
            yield _Reading(text, diagnosis, folder=paths.parent(entry.settings_file))
        if "," in text and "{" not in text:
            diagnosis = Diagnosis("a comma does not separate patterns", "Give each pattern as an entry of its own.")
            yield _Reading("{" + ",".join(part.strip() for part in text.split(",")) + "}", diagnosis)
        corrections = (
            (text.strip(), "the white space around it is part of the name"),
            (text.replace("\\", "/"), "a backslash does not separate folders"),
            (text.removeprefix("@"), "the @ is part of the name"),
            (text.removeprefix("file://"), "it must be a path, not a file URL"),
            (re.sub(r"[\[\]]", r"[\g<0>]", text), "square brackets are read as a character class"),
        )
        for corrected, cause in corrections:
            if corrected != text:
                yield _Reading(corrected, Diagnosis(cause, f"Write `{corrected}`."))
        if text and not paths.extension(text) and not text.endswith("*"):
            yield _Reading(f"{text}.md", Diagnosis("it lacks the ending .md", f"Write `{text}.md`."))

    def _files(self, entry: PathEntry, reading: _Reading, folders: list[str]) -> list[str]:
        bases = [reading.folder] if reading.folder else self._layout.upward
        if self._layout.project_disabled_by and not reading.folder:
            bases = folders
        return self._search(entry, reading.pattern, bases, ignore_case=reading.ignore_case)

    def _search(self, entry: PathEntry, pattern: str, folders: list[str], *, ignore_case: bool = False) -> list[str]:
        """Match any pattern as a relative one is matched."""
        if pattern.startswith("~/"):
            home = self._layout.in_home("")
            pattern, folders = pattern[2:], [home] if home else []
        elif paths.is_absolute(pattern):
            top = paths.upward(pattern)[-1]
            pattern, folders = paths.relative(pattern, top), [top]
        files = []
        for folder in folders:
            try:
                files += globbing.search_briefly(self._builder.disk, folder, pattern, ignore_case=ignore_case)
            except GlobError as error:
                # The prompt does not depend on this search, so the limit must not fail a budget.
                text = f'whatloads stopped looking for files that the entry "{entry.text}" just misses: {error}.'
                self._builder.notice(text, entry.settings_file, entry.line)
        return files

    def _mark(self, files: list[str], entry: PathEntry, key: str, cause: str) -> None:
        builder = self._builder
        reason = f'the {key} entry "{entry.text}" in {entry.origin(builder)} misses it: {cause}.'
        for path in files:
            if not self._layout.is_nested_instruction_file(path):
                builder.set_status(path, Status.IGNORED, reason, cause=entry.settings_file)


def _wider_readings(entry: PathEntry) -> Iterator[_Reading]:
    """Yield the patterns that take in a little more than the entry does."""
    text = entry.text
    folder, _, name = text.rpartition("/")
    if folder and name.startswith("*") and not entry.is_relative:
        cause = "in an entry that starts with / or ~/, a star skips names that begin with a dot"
        yield _Reading(f"{folder}/.{name}", Diagnosis(cause, "Name the file in full."))
    if "**" not in text or _FOLDER_OF_RULES.search(text):  # Otherwise the search may cover the whole project again.
        diagnosis = Diagnosis("letter case matters", "Use the same letter case as the name on disk.")
        yield _Reading(text, diagnosis, ignore_case=True)
    if folder.strip("./") and "*" in name and "**" not in text:
        deeper = f"{folder}/**/{name}" if entry.is_relative else f"{folder}/**"
        yield _Reading(f"{folder}/*/**/{name}", Diagnosis("a single * does not enter subfolders", f"Write `{deeper}`."))
    stem, _, ending = text.rpartition(".")
    if ending in ("md", "mdc") and ("*" not in stem or _FOLDER_OF_RULES.search(text)):
        diagnosis = Diagnosis(f"it asks for the ending .{ending}", "Give the entry and the file the same ending.")
        yield _Reading(f"{stem}.{_PROSE_ENDINGS}", diagnosis)
