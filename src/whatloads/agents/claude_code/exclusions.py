"""Applies the two settings that keep files out: `claudeMdExcludes`, and `Read(...)` in `permissions.deny`."""

from typing import NamedTuple

from whatloads import paths
from whatloads.agents.claude_code.settings import Denial, LayeredSettings, Origin
from whatloads.engine import steps
from whatloads.engine.recorder import Recorder
from whatloads.formats.globs import claude, gitignore
from whatloads.formats.globs.engine import GlobError


class Exclusion(NamedTuple):
    reason: str
    """A clause that names the setting and its file."""
    settings_file: str | None
    rule: str
    """The entry of the setting that matches, such as `Read(./secrets/**)`."""


class Exclusions:
    def __init__(self, recorder: Recorder, settings: LayeredSettings, working_dir: str) -> None:
        self._excludes = [(glob, file) for globs, file in settings.each("claudeMdExcludes") for glob in globs]
        for glob, file in self._excludes:
            if not can_match_absolute_path(glob):
                text = f'claudeMdExcludes "{glob}" excludes nothing: it must match the whole absolute path.'
                recorder.notice(text, file.path)
        self._every_read: Exclusion | None = None
        self._denied: dict[str, dict[str, Exclusion]] = {}
        """For each folder, the gitignore lines that count from it."""
        for denial in settings.denials("Read"):
            if denial.argument is None:
                self._every_read = Exclusion(f"{denial.file_name} denies every Read", denial.file_path, "Read")
            elif anchored := _anchor(recorder, denial.argument, denial, working_dir):
                base, line = anchored
                rule = f"Read({denial.argument})"
                exclusion = Exclusion(f"{denial.file_name} denies {rule}", denial.file_path, rule)
                self._denied.setdefault(base, {})[line.removesuffix("/**") or "**"] = exclusion

    def excluded(self, recorder: Recorder, path: str) -> Exclusion | None:
        """Return the entry of `claudeMdExcludes` that matches a file."""
        for glob, file in self._excludes:
            try:
                if claude.excludes(glob, path):
                    return Exclusion(f'claudeMdExcludes "{glob}" in {file.name} matches it', file.path, glob)
            except GlobError as error:
                steps.skip_pattern(recorder, file.path, None, error)
        return None

    def denied(self, recorder: Recorder, path: str) -> Exclusion | None:
        """Return the rule that denies reading a file, or the file that it links to."""
        if self._every_read:
            return self._every_read
        for base, rules in self._denied.items():
            for name in dict.fromkeys((path, recorder.disk.real(path))):
                if name == base or not paths.is_within(name, base):
                    continue
                try:
                    if line := gitignore.claude_match(tuple(rules), paths.relative(name, base)):
                        return rules[line]
                except GlobError as error:
                    for settings_file in dict.fromkeys(rule.settings_file for rule in rules.values()):
                        steps.skip_pattern(recorder, settings_file, None, error)
        return None


def can_match_absolute_path(glob: str) -> bool:
    return glob.startswith(("**", "!", "{", "@(")) or paths.is_absolute(glob)


def _anchor(recorder: Recorder, pattern: str, denial: Denial, working_dir: str) -> tuple[str, str] | None:
    """Return the folder from which a deny pattern counts, and its gitignore line."""
    machine = recorder.machine
    if pattern.startswith("//"):
        if machine.platform == "win32" and pattern[2:3].isalpha() and pattern[3:4] == "/":  # //c/ is C:\
            return f"{pattern[2].upper()}:/", pattern[3:]
        return paths.upward(working_dir)[-1], pattern[1:]
    if pattern.startswith("~/"):
        return (machine.home, pattern[1:]) if machine.home else None
    if pattern.startswith("/") and denial.file_path and denial.origin not in (Origin.PROJECT, Origin.LOCAL):
        return paths.parent(denial.file_path), pattern
    return working_dir, pattern.removeprefix("./")
