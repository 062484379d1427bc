"""The two settings that keep files out: `claudeMdExcludes`, and `Read(...)` in `permissions.deny`."""

from whatloads import paths
from whatloads.agents.claude_code.launch import Launch
from whatloads.agents.claude_code.settings import SettingsFile
from whatloads.engine import steps
from whatloads.engine.builder import ContextBuilder
from whatloads.formats.globs import claude, gitignore
from whatloads.formats.globs.engine import GlobError


def can_fit_absolute_path(glob: str) -> bool:
    return glob.startswith(("**", "!", "{", "@(")) or paths.is_absolute(glob)


class Exclusions:
    """Each answer is the cause, as the start of a sentence, and the settings file that holds it."""

    def __init__(self, builder: ContextBuilder, launch: Launch) -> None:
        self._builder = builder
        self._excludes = [(glob, file) for globs, file in launch.settings.each("claudeMdExcludes") for glob in globs]
        for glob, file in self._excludes:
            if not can_fit_absolute_path(glob):
                builder.notice(
                    f'claudeMdExcludes "{glob}" excludes nothing: it must fit the whole absolute path.', file.path
                )
        self._denied_by_base: dict[str, dict[str, tuple[str, SettingsFile]]] = {}
        self._all_denied: SettingsFile | None = None
        for pattern, file in launch.settings.denials("Read"):
            if pattern is None:
                self._all_denied = file
            elif anchored := self._anchor(pattern, file):
                base, line = anchored
                self._denied_by_base.setdefault(base, {})[line.removesuffix("/**") or "**"] = (pattern, file)
        self.are_none = not (self._excludes or self._denied_by_base or self._all_denied)

    def excluded(self, path: str) -> tuple[str, str | None] | None:
        for glob, file in self._excludes:
            try:
                if claude.excludes(glob, path):
                    return f'claudeMdExcludes "{glob}" in {file.name} matches it', file.path
            except GlobError as error:
                steps.skip_pattern(self._builder, file.path, None, error)
        return None

    def denied(self, path: str) -> tuple[str, str | None] | None:
        if file := self._all_denied:
            return f"{file.name} denies every Read", file.path
        for base, rules in self._denied_by_base.items():
            for name in dict.fromkeys((path, self._builder.disk.real(path))):
                try:
                    inside = paths.is_within(name, base) and name != base
                    if inside and (line := gitignore.claude_match(tuple(rules), paths.relative(name, base))):
                        pattern, file = rules[line]
                        return f"{file.name} denies Read({pattern})", file.path
                except GlobError as error:
                    for settings in dict.fromkeys(file.path for _, file in rules.values()):
                        steps.skip_pattern(self._builder, settings, None, error)
        return None

    def _anchor(self, pattern: str, file: SettingsFile) -> tuple[str, str] | None:
        """The folder that a deny pattern counts from, and its gitignore line."""
        builder = self._builder
        if pattern.startswith("//"):
            if builder.machine.platform == "win32" and pattern[2:3].isalpha() and pattern[3:4] == "/":  # //c/ is C:\
                return f"{pattern[2].upper()}:/", pattern[3:]
            return paths.upward(builder.working_dir)[-1], pattern[1:]
        if pattern.startswith("~/"):
            return (builder.machine.home, pattern[1:]) if builder.machine.home else None
        if pattern.startswith("/") and file.path and file.source not in ("project", "local"):
            return paths.parent(file.path), pattern
        return builder.working_dir, pattern.removeprefix("./")
