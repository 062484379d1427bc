"""Keeps out the rules and instruction files that a `.cursorignore` covers. It has the syntax of a `.gitignore`."""

from typing import NamedTuple

from whatloads import paths
from whatloads.agents.cursor import IGNORE_FILE, RULES, lookup_groups
from whatloads.agents.cursor.locations import Location
from whatloads.engine import steps
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.problems.authors import is_for_others
from whatloads.engine.recorder import Recorder
from whatloads.engine.sources import FileKind
from whatloads.formats.globs.engine import GlobError, may_match
from whatloads.formats.globs.gitignore import IgnoreLine, parse_line
from whatloads.formats.text import decode
from whatloads.model import Code, Evidence, Status


class _Line(NamedTuple):
    file: str
    number: int
    pattern: IgnoreLine


class IgnoreFiles(NamedTuple):
    """The lines that are in force in one folder, strongest first."""

    project_root: str
    lines: tuple[_Line, ...]

    def exclude(self, recorder: Recorder, path: str) -> bool:
        """Return whether a file is covered. If so, it gets its status."""
        line = self._covering_line(recorder, path)
        if line is None:
            return False
        # The SDK shows this for rules and AGENTS.md, with the .cursorignore of the root.
        is_known = path.endswith((".mdc", "/AGENTS.md")) and paths.parent(line.file) == self.project_root
        cause = f'"{line.pattern.written}" in {recorder.show(line.file)} (line {line.number}) covers it'
        evidence = Evidence.SOURCE if is_known else Evidence.ASSUMED
        recorder.set_status(path, Status.EXCLUDED, f"{cause}.", evidence=evidence, cause=line.file)
        # A line that spells out the file's name is there on purpose.
        if recorder.audit and paths.name(path) not in line.pattern.written and not is_for_others(recorder, path):
            effect, fix = "This file does not load", "Narrow that line, or include the file again with a `!` line."
            recorder.report(
                Code.NEVER_LOADS, path, "cursorignore", effect, fix, cause=cause, hint=True, related=line.file
            )
        return True

    def _covering_line(self, recorder: Recorder, path: str) -> _Line | None:
        """As in git, a negation cannot take back a file whose folder is covered."""
        if not self.lines:
            return None
        for step in (*paths.between(self.project_root, path), path):
            line = next((line for line in self.lines if _matches(recorder, line, step, is_folder=step != path)), None)
            if line and not line.pattern.negated:
                return line
        return None


NONE = IgnoreFiles(project_root="", lines=())


def in_force(recorder: Recorder, project_root: str, folder: str) -> IgnoreFiles:
    """Read the ignore files from a folder of the project up to its root."""
    lines = []
    for ancestor in paths.upward(folder, project_root):
        path = IGNORE_FILE.folder_in(ancestor)
        if ancestor == project_root:
            recorder.record_lookup(lookup_groups.SETTINGS.title, path)
        if content := recorder.read(path):
            for number, pattern in reversed(content.parsed(_parse)):
                if isinstance(pattern, GlobError):
                    steps.skip_pattern(recorder, path, number, pattern)
                else:
                    lines.append(_Line(path, number, pattern))
    return IgnoreFiles(project_root, tuple(lines))


def explain_attachment(builder: ContextBuilder, location: Location) -> None:
    """Say so if an ignore file keeps out what an attachment would load from a folder, in case it loads nothing."""
    if location.trigger is None:
        return
    files = [source.folder_in(location.folder) for source in location.sources_of(FileKind.INSTRUCTIONS)]
    for path in (*files, *builder.walk(RULES.folder_in(location.folder))):
        file_status = builder.status_of(path)
        if file_status and file_status.status is Status.EXCLUDED and file_status.cause:
            why = f"{file_status.cause} covers {file_status.path}"
            builder.explain_no_effect(location.trigger, why, assumed=file_status.evidence is Evidence.ASSUMED)


def _parse(data: bytes) -> list[tuple[int, IgnoreLine | GlobError]]:
    patterns: list[tuple[int, IgnoreLine | GlobError]] = []
    for number, written in enumerate(decode(data).split("\n"), 1):
        try:
            if pattern := parse_line(written.rstrip("\r")):
                patterns.append((number, pattern))
        except GlobError as error:
            patterns.append((number, error))
    return patterns


def _matches(recorder: Recorder, line: _Line, path: str, *, is_folder: bool) -> bool:
    base = paths.parent(line.file)
    if path == base or not paths.is_within(path, base):
        return False
    relative_path, name = paths.relative(path, base), paths.name(path)
    if not may_match(line.pattern.required_text, relative_path):
        return False
    try:
        return line.pattern.matches(relative_path.removesuffix(name), name, is_folder, ignore_case=False)
    except GlobError as error:
        steps.skip_pattern(recorder, line.file, line.number, error)
        return False
