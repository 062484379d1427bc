"""CLAUDE files, rules and AGENTS.md: those of the start, and those that a read brings."""

from collections.abc import Iterable, Iterator
from functools import cache, partial

from whatloads import paths
from whatloads.agents.claude_code import framing, ladder
from whatloads.agents.claude_code.agents_md import AgentsMd
from whatloads.agents.claude_code.document import Document, document
from whatloads.agents.claude_code.exclusions import Exclusions
from whatloads.agents.claude_code.framing import Visit
from whatloads.agents.claude_code.launch import Launch
from whatloads.agents.claude_code.reader import Entry, Reader
from whatloads.agents.claude_code.trail import Trail
from whatloads.engine import steps
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.cost_probe import ScopedFile
from whatloads.formats.globs import claude, dialects, gitignore
from whatloads.formats.globs.engine import GlobError
from whatloads.formats.settings import dig
from whatloads.model import Part, Status

_CLAUDE_FILES = (("CLAUDE.md", "project"), (".claude/CLAUDE.md", "project"), ("CLAUDE.local.md", "local"))
ADDED_VARIABLE = "CLAUDE_CODE_ADDITIONAL_DIRECTORIES_CLAUDE_MD"

Placed = list[tuple[Entry, str]]
"""Entries, each with the reason why the place that it came from counts."""


class Instructions:
    def __init__(self, builder: ContextBuilder, launch: Launch) -> None:
        self._builder = builder
        self._launch = launch
        self.exclusions = Exclusions(builder, launch)
        self.trail = Trail()
        self._start_reader = self._reader(at_start=True)
        self._agents_md = AgentsMd(builder, launch, self.exclusions, self.trail)
        self._known: set[str] = set()
        """The files that the model has: sent, read or mentioned."""
        self._at_start: set[str] = set()
        self._personal_scoped: list[Entry] = []
        self._project_scoped: list[tuple[Entry, str]] = []

    def at_start(self) -> list[Part]:
        builder, launch = self._builder, self._launch
        parts = self._send(self._personal_files("managed", f"{launch.managed}/CLAUDE.md"))
        parts += self._managed_text()
        parts += self._send(self._personal_rules("managed", f"{launch.managed}/.claude/rules"))
        placed: Placed = []
        if launch.config:
            placed += self._personal_files("user", f"{launch.config}/CLAUDE.md")
            placed += self._personal_rules("user", f"{launch.config}/rules")

        walk = {folder: self._folder_at_start(folder) for folder in reversed(paths.upward(builder.working_dir))}
        added = [item for folder in launch.added for item in self._added_folder(folder)]
        loaded = [entry for items in (placed, *walk.values(), added) for entry, _ in items]
        folders = [folder for folder in walk if not launch.is_outer_checkout(folder)]
        agents_md = self._agents_md.at_start(folders, loaded, self._displacers(folders=list(walk), loaded=loaded))
        for folder, items in walk.items():
            placed += items + added * (folder == builder.working_dir)
            placed += [(entry, self._agents_md.why_read) for entry in agents_md.get(folder, ())]

        if not self._agents_md.managed_only:
            return parts + self._send(placed)
        for entry, _ in placed:
            builder.set_status(
                entry.path, Status.EXCLUDED, "the mode managed-only drops all start files but the managed ones."
            )
        return parts

    def has(self, path: str) -> bool:
        return path in self._known

    def sent_at_start(self, path: str) -> bool:
        return self._builder.disk.real(path) in self._at_start

    def take_as_known(self, path: str) -> None:
        """A file that is read or mentioned is not brought again."""
        self._known.add(path)
        self._agents_md.known.add(path)

    def brought_by(self, visit: Visit) -> tuple[list[Part], list[Part]]:
        """The CLAUDE files and rules that reading a file brings, and apart from them the AGENTS.md files."""
        builder = self._builder
        reader = self._reader(at_start=False)
        on_the_way = {folder: self._nested(reader, folder) for folder in paths.between(builder.working_dir, visit.path)}
        placed = self._matching(((entry, builder.working_dir) for entry in self._personal_scoped), visit.path)
        for folder, entries in on_the_way.items():
            why = f"{builder.show(visit.path)} lies under {builder.show(folder)}/, whose files come with a read there."
            placed += [(entry, why) for entry in entries if not entry.scope]
            self._record_scoped(entries, folder)
            placed += self._matching(((entry, folder) for entry in entries if entry.scope), visit.path)
        placed += self._matching((rule for rule in self._project_scoped if not reader.has_met(rule[0])), visit.path)
        files = self._new(placed, visit, self._known)
        parts = [part for entry, why in files for part in framing.on_read(builder, self._launch, entry, why, visit)]

        nested = [
            (entry, f"{builder.show(visit.path)} lies under {builder.show(folder)}/, and {self._agents_md.why_read}")
            for folder, entries in self._agents_md.nested(on_the_way).items()
            for entry in entries
        ]
        if nested and not visit.succeeds:
            builder.explain_no_effect(
                visit.path, f"the read fails, and only one that succeeds brings {builder.show(nested[0][0].path)}"
            )
            nested = []
            if builder.probe:
                builder.probe.is_partial = True
        files = self._new(nested, visit, self._agents_md.known)
        return parts, [part for entry, why in files for part in framing.nested_agents_md(builder, entry, why, visit)]

    def await_reads(self, folders: list[str]) -> None:
        """Give verdicts to the files of folders below the start folder, as far as no read has."""
        builder = self._builder
        found = {folder: self._nested(self._reader(at_start=False, is_survey=True), folder) for folder in folders}
        self._agents_md.awaited = {builder.disk.real(entry.path) for entries in found.values() for entry in entries}
        for folder, entries in found.items():
            for entry in entries + self._agents_md.nested({folder: entries}, is_survey=True)[folder]:
                if entry.scope:
                    self._await_match([entry], folder)
                else:
                    route = f"{builder.show(entry.importer)} imports it, and " if entry.importer else ""
                    reason = f"{route}it loads once a file under {builder.show(folder)}/ is read or mentioned."
                    builder.set_status(
                        entry.path, Status.WAITING, reason, text=framing.as_brought(entry.name, entry.document)
                    )

    def _reader(self, *, at_start: bool, is_survey: bool = False) -> Reader:
        return Reader(
            self._builder, self._launch, self.exclusions, self.trail, heeds_approval=at_start, is_survey=is_survey
        )

    def _personal_files(self, source: str, path: str) -> Placed:
        why = f"it is the {source} file, which every session gets."
        return [(entry, why) for entry in self._start_reader.file(ladder.GLOBAL, path, source)]

    def _personal_rules(self, source: str, folder: str) -> Placed:
        entries = self._start_reader.rules(ladder.GLOBAL, folder, source)
        self._personal_scoped += self._await_match(entries, self._builder.working_dir)
        return [(entry, framing.why_unscoped(entry.document)) for entry in entries if not entry.scope]

    def _managed_text(self) -> list[Part]:
        file = self._launch.settings.files[-1] if self._launch.settings.files else None
        text = dig(file.values, "claudeMd") if file and file.source == "managed" else None
        if not (file and file.path and text) or self._launch.files_off:
            return []
        self._builder.set_status(file.path, Status.LOADED, "its claudeMd text goes to every session.")
        return [
            self._builder.part(framing.ALWAYS, file.path, framing.as_start_file("<managed-settings>", "managed", text))
        ]

    def _folder_at_start(self, folder: str) -> Placed:
        builder = self._builder
        where = "in the start folder" if folder == builder.working_dir else "in a folder above the start folder"
        why = f"it lies {where}, and all such files add up."
        entries = self._four_kinds(self._start_reader, folder)
        if folder != builder.working_dir and not self._launch.is_outer_checkout(folder):
            for path in self._agents_md.places(folder):  # read later, but this is their place in the prompt
                builder.record_lookup(ladder.PROJECT.title, path)
        self._project_scoped += [(entry, folder) for entry in self._await_match(entries, folder)]
        return [
            (entry, framing.why_unscoped(entry.document) if entry.is_rule else why)
            for entry in entries
            if not entry.scope
        ]

    def _added_folder(self, folder: str) -> Placed:
        builder = self._builder
        is_on = self._launch.is_on(ADDED_VARIABLE)
        placed = []
        reader = self._start_reader if is_on else self._reader(at_start=True)
        for entry in self._four_kinds(reader, folder, "added"):
            if not is_on:
                builder.set_status(
                    entry.path, Status.EXCLUDED, f"an added folder's files load only with {ADDED_VARIABLE}=1."
                )
            elif entry.scope:
                builder.set_status(entry.path, Status.IGNORED, "an added folder's scoped rules never load.")
            else:
                placed.append((entry, f"it lies in an added folder, and {ADDED_VARIABLE} is on."))
        return placed

    def _four_kinds(self, reader: Reader, folder: str, source: str = "project") -> list[Entry]:
        builder, launch, step = self._builder, self._launch, ladder.PROJECT
        main, dotted, local = (paths.child(folder, name) for name, _ in _CLAUDE_FILES)
        entries: list[Entry] = []
        if launch.is_outer_checkout(folder):
            for path in filter(builder.disk.is_file, (main, dotted)):
                builder.set_status(
                    path, Status.IGNORED, "from a worktree, the checkout around it gives only CLAUDE.local.md."
                )
        else:
            entries += reader.file(step, main, source)
            if paths.parent(dotted) != launch.replaced_config:
                entries += reader.file(step, dotted, source)
                entries += reader.rules(ladder.RULES, paths.child(folder, ".claude/rules"), source)
        return entries + reader.file(step, local, "local")

    def _nested(self, reader: Reader, folder: str) -> list[Entry]:
        if paths.parent(folder).endswith("/.claude/worktrees"):
            return []
        step = ladder.ATTACHMENT
        entries = [entry for name, source in _CLAUDE_FILES for entry in reader.file(step, f"{folder}/{name}", source)]
        return entries + reader.rules(step, f"{folder}/.claude/rules", "project")

    def _displacers(self, folders: list[str], loaded: list[Entry]) -> list[str]:
        """The CLAUDE files at or above the start folder that turn AGENTS.md off. The user's own file is not one."""
        names = {entry.path for entry in loaded if entry.depth or entry.source != "user"}
        found = [
            path for folder in folders for name, _ in _CLAUDE_FILES if (path := paths.child(folder, name)) in names
        ]
        if self._launch.why_dropped("local"):
            for path in (paths.child(folder, "CLAUDE.local.md") for folder in folders):
                if (content := self._builder.read(path)) and content.parsed(document).text:
                    found.append(path)
        return found

    def _await_match(self, entries: list[Entry], base: str) -> list[Entry]:
        """Give the scoped rules among them their verdicts for now. Returns those that a read can bring."""
        builder = self._builder
        waiting = []
        for entry in entries:
            if entry.scope and entry.external and entry.source != "user":
                builder.set_status(
                    entry.path, Status.EXCLUDED, "it leads outside the start folder, and a read never brings those."
                )
            elif entry.scope:
                waiting.append(entry)
        if waiting and not (builder.only_counted and builder.scenario.attachments):
            self._record_scoped(waiting, base)
            builder.once(_judge_waiting, tuple((entry.path, entry.name, entry.document) for entry in waiting), base)
        return waiting

    def _record_scoped(self, entries: list[Entry], base: str) -> None:
        if not self._builder.probe:
            return
        for entry in entries:
            if entry.scope:
                patterns = tuple(claude.patterns(entry.document.header.values.get("paths")))
                text = framing.as_brought(entry.name, entry.document)
                self._builder.probe.scoped_files.append(ScopedFile(entry.path, dialects.CLAUDE, patterns, base, text))

    def _matching(self, rules: Iterable[tuple[Entry, str]], path: str) -> Placed:
        builder = self._builder
        if builder.probe and builder.probe.skips_scoped_files:
            return []
        placed = []
        from_base = cache(partial(paths.relative, path))
        for entry, base in rules:
            try:
                if pattern := gitignore.claude_match(tuple(entry.scope), from_base(base)):
                    why = f'paths "{entry.scope[pattern]}" (line {entry.scope_line}) matches {builder.show(path)}.'
                    placed.append((entry, why))
            except GlobError as error:
                steps.give_up(builder, entry.path, entry.scope_line, error)
        return placed

    def _new(self, placed: Placed, visit: Visit, known: set[str]) -> Iterator[tuple[Entry, str]]:
        builder = self._builder
        for entry, why in placed:
            if builder.probe and entry.name == visit.path:
                builder.probe.is_partial = True
            if entry.name not in known:
                known.add(entry.name)
                self._start_reader.warn_of_faults(entry)
                yield entry, why
            elif entry.path != visit.path:
                builder.explain_no_effect(
                    visit.path, f"the model already has all that it would bring, such as {builder.show(entry.path)}"
                )

    def _send(self, placed: Placed) -> list[Part]:
        for entry, _ in placed:
            self._known.add(entry.name)
            self._at_start.add(self._builder.disk.real(entry.path))
            self._start_reader.warn_of_faults(entry)
        return [framing.at_start(self._builder, entry, why) for entry, why in placed]


def _judge_waiting(builder: ContextBuilder, rules: Iterable[tuple[str, str, Document]], base: str) -> None:
    under = "" if base == builder.naming.root else f" under {builder.show(base)}/"
    for path, name, found in rules:
        line = found.header.lines.get("paths")
        if found.was_repaired and (found.header.string("paths") or "").startswith("["):
            builder.notice("paths is not a valid list, so it is taken as one string, brackets included.", path, line)
        patterns = steps.quoted(found.scope.values()) if isinstance(found.scope, dict) else ""
        reason = f"it loads once a file{under} that matches paths {patterns} (line {line}) is read."
        builder.set_status(path, Status.WAITING, reason, line=line, text=framing.as_brought(name, found))
