"""Tracks the CLAUDE files, rules and AGENTS.md files that one chat has, and loads more when the model reads a file."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from whatloads import paths
from whatloads.agents.claude_code import RULES, framing, lookup_groups, start_files
from whatloads.agents.claude_code.framing import FileAccess, Load
from whatloads.agents.claude_code.launch import Launch
from whatloads.agents.claude_code.reader import InstructionFile, Pass, Reader, ReadLog
from whatloads.agents.claude_code.scope_index import ScopeIndex
from whatloads.agents.claude_code.settings import Origin
from whatloads.agents.claude_code.start_files import CLAUDE_FILES, RuleGroup
from whatloads.engine import steps
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.cost_probe import ScopedFile
from whatloads.engine.recorder import Recorder
from whatloads.formats.globs import claude, dialects, gitignore
from whatloads.formats.globs.engine import GlobError
from whatloads.model import Part, Status

_NOT_ON_A_WRITE = "writing or editing a file without reading it does not load it"


@dataclass(frozen=True, slots=True)
class _WaitingRules:
    group: RuleGroup
    index: ScopeIndex[InstructionFile]
    for_probe: list[ScopedFile]


class Triggered(NamedTuple):
    """What a read or a mention loads."""

    files: list[Load]
    """The CLAUDE files and rules."""
    agents_md: list[Load]


class Instructions:
    def __init__(self, builder: ContextBuilder, launch: Launch, why_no_start_files: str | None) -> None:
        """`why_no_start_files` is a clause, for a subagent that gets only the managed ones."""
        self._builder = builder
        self._launch = launch
        self._start = start = builder.shared(start_files.read, launch)
        self._waiting = [builder.shared(_wait_for_match, group) for group in start.rule_groups]
        for group in start.rule_groups:
            builder.explain_later(_explain_waiting, builder, group)
        if launch.no_attachments_switch:
            self._mark_never_read(rule for group in start.rule_groups for rule in group.rules)
        if builder.probe:
            for rules in self._waiting:
                builder.probe.scoped_files += rules.for_probe

        self.start_parts = [*framing.at_start(builder, start.managed_file), *_managed_text(builder, launch)]
        self._sent_at_start = [load.file for load in start.managed_file]
        for loads in start.loads:
            if why_no_start_files and loads[0].file.origin is not Origin.MANAGED:
                builder.shared(_leave_out, loads, why_no_start_files)
            else:
                self.start_parts += builder.shared(framing.at_start, loads)
                self._sent_at_start += [load.file for load in loads]
        self._known = {file.name for file in self._sent_at_start}
        """The files that the model has, because they were sent, read or mentioned."""
        self._known_to_agents_md = set(start.names_known_to_agents_md)
        """The pass over AGENTS.md keeps a set of its own, which lacks the rules that a read loads."""
        self._chat_log = ReadLog()

    def log(self) -> ReadLog:
        return self._start.log.followed_by(self._chat_log)

    def landmarks(self) -> set[str]:
        return self._start.log.landmarks | self._chat_log.landmarks

    @cached_property
    def real_paths_sent_at_start(self) -> set[str]:
        return {self._builder.disk.real(file.path) for file in self._sent_at_start}

    def is_start_file(self, path: str) -> bool:
        return self._builder.disk.real(path) in self.real_paths_sent_at_start

    def is_not_repeated(self, path: str) -> bool:
        """Whether a mention of this file sends nothing. Print mode repeats every file, and a chat only an AGENTS.md."""
        return self._launch.is_interactive and path in self._start.names_without_agents_md and self.is_known(path)

    def is_known(self, path: str) -> bool:
        return path in self._known

    def mark_known(self, path: str) -> None:
        """Record that a file was read or mentioned, so that it does not load again."""
        self._known.add(path)
        self._known_to_agents_md.add(path)

    def triggered_by(self, access: FileAccess) -> Triggered:
        builder, path = self._builder, access.path
        reader = self._reader()
        nested = {folder: _files_in(reader, folder) for folder in paths.between(builder.working_dir, path)}
        loads: list[Load] = []
        for rules, base in self._candidates(path, is_global=True):
            loads += self._matching(rules, base, path)
        for folder, files in nested.items():
            why = f"{builder.show(path)} is under {builder.show(folder)}/, whose files load when a file there is read"
            loads += [Load(file, why) for file in files if not file.scope]
            rules = [file for file in files if file.scope]
            if builder.probe:
                builder.probe.scoped_files += [_for_probe(rule, folder) for rule in rules]
            loads += self._matching(rules, folder, path)
        for rules, base in self._candidates(path, is_global=False):
            loads += self._matching([rule for rule in rules if not reader.has_read(rule)], base, path)
        return Triggered(list(self._not_yet_known(loads, access, self._known)), self._nested_agents_md(nested, access))

    def preview(self, folders: list[str]) -> None:
        """Give a status to the files that a read in these folders would load."""
        builder = self._builder
        nested = {folder: _files_in(self._reader(is_preview=True), folder) for folder in folders}
        # An AGENTS.md that one of these files imports is waiting, whatever the pass over AGENTS.md makes of it.
        imported = {builder.disk.real(file.path) for files in nested.values() for file in files}
        for folder, own_files in nested.items():
            reader = self._reader(Pass.AGENTS_MD, is_preview=True)
            agents_md = self._start.agents_md.read_nested(reader, {folder: own_files}, imported)[folder]
            files = own_files + agents_md
            if self._launch.no_attachments_switch:
                self._mark_never_read(files)
            for rule in start_files.without_external_rules(builder, files):
                _mark_waiting(builder, rule, folder)
            trigger = f"it loads once a file under {builder.show(folder)}/ is read or mentioned"
            if paths.name(folder) == ".claude":
                trigger = f"it is not looked for inside .claude at startup, so {trigger}"
            self._mark_waiting_for_folder(own_files, trigger)
            self._mark_waiting_for_folder(agents_md, f"{trigger}; {_NOT_ON_A_WRITE}")

    def _mark_waiting_for_folder(self, files: Iterable[InstructionFile], trigger: str) -> None:
        for file in files:
            if not file.scope:
                importer = f"{self._builder.show(file.imported.importer)} imports it, and " if file.imported else ""
                reason = f"{importer}{trigger}."
                self._builder.set_status(file.path, Status.WAITING, reason, text=framing.as_reminder(file))

    def _mark_never_read(self, files: Iterable[InstructionFile]) -> None:
        reason = f"only a read would load it, and {self._launch.no_attachments_switch} turns that off."
        for file in files:
            self._builder.set_status(file.path, Status.EXCLUDED, reason)

    def _reader(self, which: Pass = Pass.ON_READ, *, is_preview: bool = False) -> Reader:
        return Reader(self._builder, self._launch, self._chat_log, which, is_preview=is_preview)

    def _candidates(self, path: str, *, is_global: bool) -> Iterator[tuple[list[InstructionFile], str]]:
        """Yield the waiting rules that may match a file, with the folder from which their patterns count."""
        for waiting in self._waiting:
            if waiting.group.is_global == is_global:
                yield list(waiting.index.candidates(paths.relative(path, waiting.group.base))), waiting.group.base

    def _matching(self, rules: Iterable[InstructionFile], base: str, path: str) -> Iterator[Load]:
        builder = self._builder
        if builder.probe and builder.probe.skips_scoped_files:
            return
        relative_path = paths.relative(path, base)
        for rule in rules:
            try:
                if line := gitignore.claude_match(tuple(rule.scope), relative_path):
                    why = f'paths "{rule.scope[line]}" (line {rule.scope_line}) matches {builder.show(path)}'
                    yield Load(rule, why)
            except GlobError as error:
                steps.give_up(builder, rule.path, rule.scope_line, error)

    def _nested_agents_md(self, nested: dict[str, list[InstructionFile]], access: FileAccess) -> list[Load]:
        builder, agents_md = self._builder, self._start.agents_md
        why = f"{agents_md.why_read}; {_NOT_ON_A_WRITE}"
        loads = [
            Load(file, f"{builder.show(access.path)} is under {builder.show(folder)}/, and {why}")
            for folder, files in agents_md.read_nested(self._reader(Pass.AGENTS_MD), nested).items()
            for file in files
        ]
        if loads and not access.succeeds:
            first = builder.show(loads[0].file.path)
            builder.explain_no_effect(access.path, f"the read fails, and only one that succeeds loads {first}")
            if builder.probe:
                builder.probe.is_partial = True
            return []
        return list(self._not_yet_known(loads, access, self._known_to_agents_md))

    def _not_yet_known(self, loads: list[Load], access: FileAccess, known: set[str]) -> Iterator[Load]:
        """Yield the files that are not in `known`, and add them to it."""
        builder = self._builder
        for load in loads:
            file = load.file
            if builder.probe and file.name == access.path:
                builder.probe.is_partial = True
            if file.name not in known:
                known.add(file.name)
                yield load
            elif file.path != access.path:
                why = f"the model already has all that it would load, such as {builder.show(file.path)}"
                builder.explain_no_effect(access.path, why)


def is_worktree(folder: str) -> bool:
    """Whether a folder is the top of one of Claude Code's own worktrees, whose files a read does not load."""
    return paths.parent(folder).endswith("/.claude/worktrees")


def _files_in(reader: Reader, folder: str) -> list[InstructionFile]:
    """Read the CLAUDE files and rules of a folder below the working directory."""
    if is_worktree(folder):
        return []
    files = []
    for source, origin in CLAUDE_FILES.items():
        files += reader.file(lookup_groups.ATTACHMENT, paths.child(folder, source.pattern), origin)
    return files + reader.rules(lookup_groups.ATTACHMENT, paths.child(folder, RULES.folder), Origin.PROJECT)


def _managed_text(recorder: Recorder, launch: Launch) -> Iterator[Part]:
    file = launch.settings.strongest_managed("claudeMd")
    if file and file.path and file.values["claudeMd"] and not launch.no_files_switch:
        recorder.set_status(file.path, Status.LOADED, "its claudeMd text goes to every session.")
        framed = framing.as_start_file("<managed-settings>", framing.LABELS[Origin.MANAGED], file.values["claudeMd"])
        yield recorder.part(framing.ALWAYS_LOADED, file.path, framed)


def _leave_out(recorder: Recorder, loads: Iterable[Load], why: str) -> None:
    for load in loads:
        recorder.set_status(load.file.path, Status.EXCLUDED, f"{why}.", text=load.file.document.text)


def _explain_waiting(builder: ContextBuilder, group: RuleGroup) -> None:
    """This comes after the chat, so that a rule which a compaction loses keeps that reason."""
    builder.shared(_mark_all_waiting, group)


def _mark_all_waiting(recorder: Recorder, group: RuleGroup) -> None:
    for rule in group.rules:
        _mark_waiting(recorder, rule, group.base)


def _wait_for_match(_recorder: Recorder, group: RuleGroup) -> _WaitingRules:
    index = ScopeIndex(group.rules, (rule.scope for rule in group.rules))
    return _WaitingRules(group, index, [_for_probe(rule, group.base) for rule in group.rules])


def _mark_waiting(recorder: Recorder, rule: InstructionFile, base: str) -> None:
    line = rule.scope_line
    if rule.document.was_repaired and (rule.document.header.string("paths") or "").startswith("["):
        recorder.notice("paths is not a valid list, so it is read as one string, brackets included.", rule.path, line)
    under = "" if base == recorder.naming.root else f" under {recorder.show(base)}/"
    patterns = steps.quoted(rule.scope.values())
    reason = f"it loads once a file{under} that matches paths {patterns} (line {line}) is read."
    recorder.set_status(rule.path, Status.WAITING, reason, line=line, text=framing.as_reminder(rule))


def _for_probe(rule: InstructionFile, base: str) -> ScopedFile:
    patterns = tuple(claude.patterns(rule.document.header.values.get("paths")))
    return ScopedFile(rule.path, dialects.CLAUDE, patterns, base, framing.as_reminder(rule))
