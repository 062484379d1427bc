"""Loads the instruction files of the system prompt: the global one, the project's, and those that the settings name."""

import re
from dataclasses import replace
from typing import NamedTuple

from whatloads import paths
from whatloads.agents.opencode import PERSONAL_CLAUDE_MD, checks, globbing, lookup_groups
from whatloads.agents.opencode.layout import INSTRUCTION_NAMES, Layout
from whatloads.agents.opencode.missed_entries import MissedEntries
from whatloads.agents.opencode.settings import Config, PathEntry
from whatloads.engine import steps
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.problems.text import text_of
from whatloads.engine.scanning import Decoding, FileFormat, read_file
from whatloads.engine.sources import FileKind
from whatloads.formats.globs.engine import GlobError
from whatloads.formats.text import BOM, as_utf8
from whatloads.formats.value_types import TEXTS
from whatloads.model import Code, Part, Status, UnmeasuredKind
from whatloads.wording import series

EMPTY_FILE = "it is empty, but it still shadows any file that OpenCode would read in its place."
_MENTION = re.compile(r"(?<!\S)@([\w~./-]+\w)")
_SCOPE_KEY = re.compile(r"^(paths|globs|applyTo):", re.MULTILINE)


class _InstructionFile(NamedTuple):
    text: str
    mentions: dict[str, int]
    """Each `@path` that another agent would import, with its first line."""
    scope_key: str | None
    """The key in its front matter with which another agent would scope it."""


def _parse(data: bytes) -> _InstructionFile:
    text = as_utf8(data).removeprefix(BOM)
    mentions: dict[str, int] = {}
    if "@" in text:
        for number, line in enumerate(text.split("\n"), 1):
            for name in _MENTION.findall(line):
                mentions.setdefault(name, number)
    scope = _SCOPE_KEY.search(text.partition("\n---")[0]) if text.startswith("---") else None
    return _InstructionFile(text, mentions, scope[1] if scope else None)


_INSTRUCTION_FILE = FileFormat(FileKind.INSTRUCTIONS, _parse, Decoding.UTF8)


def load_file(builder: ContextBuilder, layout: Layout, path: str, why: str, cause: str | None = None) -> str | None:
    """Give an instruction file its status, and return its text under OpenCode's heading, or None if it adds nothing."""
    file = read_file(builder, path, _INSTRUCTION_FILE)
    if file is None:
        return None
    if not file.text:
        builder.set_status(path, Status.EXCLUDED, EMPTY_FILE)
        return None
    if file.scope_key:
        why += f"; its {file.scope_key} key scopes nothing here"
    builder.set_status(path, Status.LOADED, f"{why}.", cause=cause)
    folder = paths.parent(path)
    imports = [name for name in file.mentions if builder.disk.is_file(layout.resolve(name, folder) or folder)]
    if imports:
        names = series((f"@{name}" for name in imports), most=3)
        text = f"OpenCode has no imports: {names} stays plain text. Use instructions instead."
        builder.notice(text, path, file.mentions[imports[0]])
    return f"Instructions from: {paths.native(path)}\n{file.text}"


def mark_if_dangling(builder: ContextBuilder, layout: Layout, path: str) -> None:
    """OpenCode passes over a symlink that leads nowhere. Trying to read it gives it a status and a problem."""
    if not layout.exists(path):
        read_file(builder, path, _INSTRUCTION_FILE)


def mark_shadowed(builder: ContextBuilder, layout: Layout, path: str, winner: str, why: str) -> None:
    outcome = f"{builder.show(winner)} wins"
    if not builder.disk.is_file(winner) or not builder.disk.size(winner):
        outcome += " even though it is empty"
    builder.set_status(path, Status.SHADOWED, f"{outcome}: {why}.", cause=winner)
    builder.check_later(checks.check_shadowed_instructions, builder, layout, path, winner)


def mark_disabled(builder: ContextBuilder, path: str, variable: str) -> None:
    """Record that an environment variable turns a file off, if the file exists."""
    if builder.disk.kind(path):
        builder.set_status(path, Status.EXCLUDED, f"{variable} is set.")


class SystemInstructions:
    def __init__(self, builder: ContextBuilder, layout: Layout, config: Config) -> None:
        self._builder = builder
        self._layout = layout
        self._missed = MissedEntries(builder, layout)
        self.parts: list[Part] = []
        self.paths: set[str] = set()
        """The files that OpenCode counts as loaded, including empty ones."""
        self._add_global_file()
        self._add_project_files()
        for entry in config.instructions.values():
            if entry.text.startswith(("http://", "https://")):
                text = f"{entry.address} is not fetched, so its text is missing here. "
                text += "OpenCode fetches it for every request, adds it after the files, and keeps no cache of it."
                builder.notice(text, entry.settings_file, entry.line)
                effect = "add its text to every request"
                builder.record_unmeasured(UnmeasuredKind.REMOTE, entry.address, entry.settings_file, effect)
                builder.check_later(checks.check_url, builder, entry)
            else:
                self._add_entry(entry)
        self._explain_void_entries(config)

    def _explain_void_entries(self, config: Config) -> None:
        for entry in config.replaced_instructions.values():
            self._missed.explain_void(entry, "instructions", "the list in a later global settings file replaces it")
        for layer in config.layers:
            for key in layer.misnamed_keys:
                for text in layer.values[key] if TEXTS.accepts(layer.values[key]) else ():
                    self._missed.explain_void(PathEntry(text, layer), key, "the key must be instructions")

    def _add(self, layer: str, path: str, why: str, entry: PathEntry | None = None) -> None:
        if path not in self.paths:
            self.paths.add(path)
            if text := load_file(self._builder, self._layout, path, why, entry.settings_file if entry else None):
                part = self._builder.part(layer, path, f"{text}\n")
                self.parts.append(replace(part, matched_by=entry.text) if entry else part)

    def _look_for(self, group: str, path: str) -> bool:
        if self._builder.record_lookup(group, path):
            mark_if_dangling(self._builder, self._layout, path)
        return self._layout.exists(path)

    def _add_global_file(self) -> None:
        builder, layout, group = self._builder, self._layout, lookup_groups.GLOBAL.title
        agents_md = paths.child(layout.user_folder, "AGENTS.md") if layout.user_folder else ""
        has_agents_md = bool(agents_md) and self._look_for(group, agents_md)
        if has_agents_md:
            self._add(lookup_groups.GLOBAL_LAYER, agents_md, "it is the global instruction file")
        if layout.global_folder and layout.global_folder != layout.user_folder:
            mark_disabled(builder, paths.child(layout.global_folder, "AGENTS.md"), "OPENCODE_CONFIG_DIR")

        claude_md = layout.in_home(PERSONAL_CLAUDE_MD.pattern)
        if not claude_md:
            return
        if layout.claude_md_disabled_by:
            mark_disabled(builder, claude_md, layout.claude_md_disabled_by)
        elif self._look_for(group, claude_md):
            if has_agents_md:
                mark_shadowed(builder, layout, claude_md, agents_md, "only one global file loads")
            else:
                self._add_personal_claude_md(claude_md, agents_md)

    def _add_personal_claude_md(self, path: str, agents_md: str) -> None:
        builder, cause = self._builder, "there is no global AGENTS.md"
        self._add(lookup_groups.GLOBAL_LAYER, path, f"{cause}, so it goes to whichever provider is in use")
        if text_of(builder, path):
            effect = "This personal file goes to any provider in use"
            fix = f"Create {builder.show(agents_md)}, even an empty one, if this is not intended."
            builder.report(Code.OUTSIDE_IMPORT, path, "provider", effect, fix, cause=cause, hint=True)

    def _add_project_files(self) -> None:
        """The first name that exists anywhere on the way up wins, and all files of that name load."""
        builder, layout = self._builder, self._layout
        top = "the git root" if layout.git_root else "the root of the file system"
        winner = None
        absent_names: list[str] = []
        for name in INSTRUCTION_NAMES:
            candidates = [paths.child(folder, name) for folder in layout.upward]
            if variable := layout.project_disabled_by or layout.name_disabled_by(name):
                for path in candidates:
                    mark_disabled(builder, path, variable)
                continue
            files = [path for path in candidates if self._look_for(lookup_groups.PROJECT.title, path)]
            if winner:
                why = f"any {paths.name(winner)} between the working directory and {top} overrides every {name}"
                for path in files:
                    mark_shadowed(builder, layout, path, winner, why)
            elif files:
                winner = files[0]
                why = f"it is on the way from the working directory up to {top}"
                if absent_names:
                    why += f", which has no {series(absent_names, 'or')}"
                for path in files:
                    self._add(lookup_groups.PROJECT_LAYER, path, why)
            else:
                absent_names.append(name)

    def _add_entry(self, entry: PathEntry) -> None:
        builder, layout = self._builder, self._layout
        builder.check_later(checks.check_outside_entry, builder, entry, "instructions")
        if entry.is_relative:
            if builder.probe:
                builder.probe.varies_by_folder = True
            folders, pattern = layout.upward, entry.text
            if layout.project_disabled_by:
                folders = [layout.user_folder] if layout.user_folder else []
        else:
            absolute = layout.resolve(entry.text, builder.working_dir)
            if absolute is None or builder.is_fenced_off(absolute):
                return
            folders, pattern = [paths.parent(absolute)], paths.name(absolute)
        try:
            if self._add_matches(entry, folders, pattern):
                self._missed.explain_neighbours(entry, folders, self.paths)
            else:
                diagnosis = self._missed.diagnose(entry, folders)
                detail = f": {diagnosis.cause}" if diagnosis else ""
                text = f'The instructions entry "{entry.address}" matches no file{detail}.'
                builder.notice(text, entry.settings_file, entry.line)
                builder.check_later(checks.check_unmatched_entry, builder, entry, diagnosis)
        except GlobError as error:
            steps.skip_pattern(builder, entry.settings_file, entry.line, error)

    def _add_matches(self, entry: PathEntry, folders: list[str], pattern: str) -> bool:
        """Return whether the pattern matches any file."""
        builder = self._builder
        why = f'the instructions entry "{entry.text}" in {entry.origin(builder)} matches it'
        has_match = False
        for folder in folders:
            builder.record_lookup(lookup_groups.RULES.title, *globbing.split_at_wildcard(folder, pattern))
            for matches in globbing.search(builder.disk, folder, pattern, dot=entry.is_relative):
                if len(matches) > 1:
                    builder.assume(steps.SORTED_ORDER)
                for path in matches:
                    has_match = True
                    self._add(lookup_groups.SETTINGS_LAYER, path, why, entry)
        return has_match
