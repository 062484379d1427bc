"""The instruction files of the system prompt: the global one, the project's, and those that the settings name."""

import re
from typing import NamedTuple

from whatloads import paths
from whatloads.agents.opencode import audit_entries, globbing, ladder
from whatloads.agents.opencode.layout import NAMES, Layout
from whatloads.agents.opencode.settings import INLINE, Config, Entry
from whatloads.engine import steps
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.problems.files import report_encoding, report_link
from whatloads.engine.problems.rivals import adds_to, report_empty_winner
from whatloads.engine.problems.text import text_of
from whatloads.formats.globs.engine import GlobError
from whatloads.formats.text import BOM, as_utf8
from whatloads.model import Code, Part, Status
from whatloads.wording import series

_IMPORT = re.compile(r"(?<!\S)@([\w~./-]+\w)")
_SCOPE = re.compile(r"^(paths|globs|applyTo):", re.MULTILINE)


class _File(NamedTuple):
    text: str
    imports: tuple[tuple[str, int], ...]
    scope_key: str | None


def framed(builder: ContextBuilder, layout: Layout, path: str, why: str, cause: str | None = None) -> str | None:
    """An instruction file under its heading, with its verdict; None if it adds nothing."""
    report_link(builder, path)
    if not (content := builder.read(path)):
        return None
    steps.mark_if_garbled(builder, path, content.data)
    report_encoding(builder, path)
    file = content.parsed(_parse)
    if not file.text:
        builder.set_status(path, Status.EXCLUDED, "it is empty, yet it counts as found.")
        return None
    unscoped = f"; its {file.scope_key} key scopes nothing here" if file.scope_key else ""
    builder.set_status(path, Status.LOADED, f"{why}{unscoped}.", cause=cause)
    folder = paths.parent(path)
    imports = [item for item in file.imports if builder.disk.is_file(layout.locate(item[0], folder) or folder)]
    if imports:
        names = series((f"@{name}" for name, _ in imports), most=3)
        builder.notice(
            f"OpenCode has no imports: {names} stays plain text. Use instructions instead.", path, imports[0][1]
        )
    return f"Instructions from: {paths.native(path)}\n{file.text}"


def lose(builder: ContextBuilder, layout: Layout, path: str, winner: str, why: str) -> None:
    """The verdict on a file that another name beat."""
    if layout.exists(path):
        even = " even though it is empty" * (not builder.disk.is_file(winner) or not builder.disk.size(winner))
        builder.set_status(path, Status.SHADOWED, f"{builder.show(winner)} wins{even}: {why}.", cause=winner)
        if builder.audit and builder.is_in_repository(path) and adds_to(builder, path, winner):
            _report_loser(builder, layout, path, winner)


def _report_loser(builder: ContextBuilder, layout: Layout, path: str, winner: str) -> None:
    """Side by side, each of the two is meant for an agent of its own."""
    name = paths.name(winner)
    beside = paths.child(paths.parent(path), name)
    if not text_of(builder, winner) and (beside == winner or not layout.exists(beside)):
        report_empty_winner(builder, path, winner)
    elif paths.name(path) == "CLAUDE.md" and not layout.exists(beside):
        message = f"This file does not load at the start, because any {name} on the way up silences it."
        fix = f"Add {builder.show(beside)} as a link to this file."
        builder.report(Code.SHADOWED, path, f"silenced-by:{name}", message, fix, hint=True)


def strike(builder: ContextBuilder, path: str, variable: str) -> None:
    if builder.disk.kind(path):
        builder.set_status(path, Status.EXCLUDED, f"{variable} is set.")


class StartUp:
    def __init__(self, builder: ContextBuilder, layout: Layout, config: Config) -> None:
        self._builder = builder
        self._layout = layout
        self.parts: list[Part] = []
        self.paths: set[str] = set()
        self._global()
        self._project()
        for entry in config.instructions.values():
            if entry.text.startswith(("http://", "https://")):
                text = f"{entry.text} is not fetched, so its text is missing here. "
                text += "OpenCode fetches it for every request, adds it after the files, and keeps no cache of it."
                builder.notice(text, entry.source.path, entry.line)
                audit_entries.remote(builder, entry)
            else:
                self._entry(entry)

    def _add(self, layer: str, path: str, why: str, cause: str | None = None) -> None:
        if path not in self.paths:
            self.paths.add(path)
            if text := framed(self._builder, self._layout, path, why, cause):
                self.parts.append(self._builder.part(layer, path, f"{text}\n"))

    def _is_there(self, step: str, path: str) -> bool:
        if self._builder.record_lookup(step, path) and not self._layout.exists(path):
            self._builder.read(path)  # for the verdict on a link that leads nowhere
            report_link(self._builder, path)
        return self._layout.exists(path)

    def _global(self) -> None:
        builder, layout, layer = self._builder, self._layout, "Global instructions"
        own = layout.profile and paths.child(layout.profile, "AGENTS.md")
        winner = own if own and self._is_there(ladder.GLOBAL.title, own) else None
        if winner:
            self._add(layer, winner, "it is the global instruction file")
        if layout.global_folder and layout.global_folder != layout.profile:
            strike(builder, paths.child(layout.global_folder, "AGENTS.md"), "OPENCODE_CONFIG_DIR")
        if not (borrowed := layout.at_home(".claude/CLAUDE.md")):
            return
        if layout.no_claude_md:
            strike(builder, borrowed, layout.no_claude_md)
        elif self._is_there(ladder.GLOBAL.title, borrowed):
            if winner:
                lose(builder, layout, borrowed, winner, "only one global file loads")
            else:
                self._add(layer, borrowed, "there is no global AGENTS.md, so it goes to whichever provider is in use")
                if text_of(builder, borrowed):
                    message = "This personal file goes to any provider in use, because there is no global AGENTS.md."
                    fix = f"Create {builder.show(own or '')}, even an empty one, if that is not meant."
                    builder.report(Code.OUTSIDE_IMPORT, borrowed, "provider", message, fix, hint=True)

    def _project(self) -> None:
        builder, layout, layer = self._builder, self._layout, "Project instructions"
        top = "the git root" if layout.git_root else "the top of the file system"
        winner = None
        for name in NAMES:
            candidates = [paths.child(folder, name) for folder in layout.walk]
            if switch := layout.no_project or (name not in layout.names and layout.no_claude_md):
                for path in candidates:
                    strike(builder, path, switch)
                continue
            found = [path for path in candidates if self._is_there(ladder.PROJECT.title, path)]
            earlier = series(layout.names[: layout.names.index(name)], "or")
            for path in found:
                if winner:
                    lose(
                        builder,
                        layout,
                        path,
                        winner,
                        f"any {paths.name(winner)} on the way up to {top} silences every {name}",
                    )
                else:
                    why = f"it lies on the walk from the start folder up to {top}"
                    self._add(layer, path, why + f", which has no {earlier}" * bool(earlier))
            winner = winner or next(iter(found), None)

    def _entry(self, entry: Entry) -> None:
        builder, layout, text, declared = self._builder, self._layout, entry.text, entry.source.path
        is_relative = not (text.startswith("~/") or paths.is_absolute(text))
        if builder.probe and is_relative:
            builder.probe.varies_by_folder = True
        is_outside = builder.audit and audit_entries.is_outside(builder, entry, "instructions")
        if is_relative:
            folders = list(filter(None, [layout.profile])) if layout.no_project else layout.walk
            pattern = text
        else:
            whole = layout.locate(text, builder.working_dir)
            if whole is None or builder.is_fenced_off(whole):
                return
            folders, pattern = [paths.parent(whole)], paths.name(whole)
        why = f'the instructions entry "{text}" in {builder.show(declared) if declared else f"${INLINE}"} matches it'
        matched = False
        try:
            for folder in folders:
                builder.record_lookup(ladder.RULES.title, *globbing.anchored(folder, pattern))
                for found in globbing.search(builder.disk, folder, pattern, dot=is_relative):
                    matched = matched or bool(found)
                    if len(found) > 1:
                        builder.assume(steps.SORTED_ORDER)
                    for path in found:
                        self._add("Instructions from settings", path, why, declared)
            if not matched:
                hint = self._hint(entry, folders, is_relative)
                builder.notice(f'The instructions entry "{text}" matches no file{hint}.', declared, entry.line)
                if builder.audit and (hint or not is_outside):
                    audit_entries.unmatched(builder, entry, hint)
        except GlobError as error:
            steps.skip_pattern(builder, declared, entry.line, error)

    def _hint(self, entry: Entry, folders: list[str], is_relative: bool) -> str:
        builder, text = self._builder, entry.text
        if not is_relative and re.search(r"[*?\[{].*/", text):
            return ": in an entry that starts with / or ~/, only the last segment is a glob"
        if any(builder.disk.is_folder(self._layout.locate(text, folder) or "/") for folder in folders) and text:
            return ": it names a folder, so add /*.md"
        if text.startswith("!"):
            return ": a leading ! excludes nothing"
        if text.startswith("$"):
            return ": variables are written {env:NAME}"
        beside = entry.source.path and paths.parent(entry.source.path)
        if not is_relative or not beside or beside in folders:
            return ""
        where = "in the profile alone" if self._layout.no_project else "in the project"
        why = f"a relative entry is looked for {where}, never beside the settings file"
        missed = [path for found in globbing.search(builder.disk, beside, text, dot=True) for path in found]
        for path in missed:
            builder.set_status(path, Status.IGNORED, f'"{text}" misses it: {why}.', cause=entry.source.path)
        return f": {why}" if missed else ""


def _parse(data: bytes) -> _File:
    text = as_utf8(data).removeprefix(BOM)
    imports: dict[str, int] = {}
    for number, line in enumerate(text.split("\n"), 1) if "@" in text else ():
        for name in _IMPORT.findall(line):
            imports.setdefault(name, number)
    scope = _SCOPE.search(text.partition("\n---")[0]) if text.startswith("---") else None
    return _File(text, tuple(imports.items()), scope[1] if scope else None)
