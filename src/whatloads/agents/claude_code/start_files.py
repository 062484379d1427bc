"""Decides which instruction files load when a chat starts, and which rules wait for a matching file."""

from dataclasses import dataclass
from typing import NamedTuple

from whatloads import paths
from whatloads.agents.claude_code import CLAUDE_MD, DOT_CLAUDE_MD, LOCAL_CLAUDE_MD, RULES, agents_md, lookup_groups
from whatloads.agents.claude_code.agents_md import AgentsMd
from whatloads.agents.claude_code.document import parse_document
from whatloads.agents.claude_code.framing import Load, why_unscoped
from whatloads.agents.claude_code.launch import UNTRUSTED, Launch
from whatloads.agents.claude_code.reader import InstructionFile, Pass, Reader, ReadLog
from whatloads.agents.claude_code.settings import Origin
from whatloads.engine.recorder import Recorder
from whatloads.model import Status

CLAUDE_FILES = {CLAUDE_MD: Origin.PROJECT, DOT_CLAUDE_MD: Origin.PROJECT, LOCAL_CLAUDE_MD: Origin.LOCAL}
ADDED_VARIABLE = "CLAUDE_CODE_ADDITIONAL_DIRECTORIES_CLAUDE_MD"

Loads = tuple[Load, ...]


class RuleGroup(NamedTuple):
    """The scoped rules of one rules folder."""

    rules: tuple[InstructionFile, ...]
    base: str
    """The folder from which their patterns count."""
    is_global: bool


@dataclass(frozen=True, slots=True, eq=False)
class StartFiles:
    managed_file: Loads
    loads: tuple[Loads, ...]
    """The files that follow it in the prompt, grouped by location so that working directories can share a group."""
    rule_groups: tuple[RuleGroup, ...]
    agents_md: AgentsMd
    names_known_to_agents_md: frozenset[str]
    names_without_agents_md: frozenset[str]
    """The start files, except those that only the pass over AGENTS.md loads."""
    log: ReadLog


def read(recorder: Recorder, launch: Launch) -> StartFiles:
    return _StartPass(recorder, launch).run()


def without_external_rules(recorder: Recorder, files: list[InstructionFile]) -> tuple[InstructionFile, ...]:
    """Return the scoped rules that a read can load, and give the other scoped rules their status."""
    rules = []
    for file in files:
        if file.scope and file.is_external and file.origin is not Origin.USER:
            reason = "it points outside the working directory, and a read never loads such files."
            recorder.set_status(file.path, Status.EXCLUDED, reason)
        elif file.scope:
            rules.append(file)
    return tuple(rules)


class _StartPass:
    def __init__(self, recorder: Recorder, launch: Launch) -> None:
        self._recorder = recorder
        self._launch = launch
        self._log = ReadLog()
        self._reader = self._new_reader()
        self._rule_groups: list[RuleGroup] = []

    def run(self) -> StartFiles:
        recorder, launch = self._recorder, self._launch
        mode = agents_md.read_mode(recorder, launch)
        managed_file = self._global_file(Origin.MANAGED, launch.managed_dir)
        managed_rules = self._global_rules(Origin.MANAGED, paths.child(launch.managed_dir, RULES.folder))
        user: Loads = ()
        if launch.config_dir:
            user += self._global_file(Origin.USER, launch.config_dir)
            user += self._global_rules(Origin.USER, paths.child(launch.config_dir, paths.name(RULES.folder)))
        by_folder = {folder: self._project_folder(folder) for folder in reversed(paths.upward(launch.working_dir))}
        for added in launch.added_dirs:
            by_folder[launch.working_dir] += self._added_folder(added)

        loaded = [load.file for loads in (user, *by_folder.values()) for load in loads]
        fallback = AgentsMd(mode, self._claude_files(list(by_folder), loaded), texts={})
        fallback = fallback.with_texts_of(file for file in loaded if file.origin is not Origin.USER)
        sent_names = frozenset(file.name for file in loaded)
        known = set(sent_names)
        folders = [folder for folder in by_folder if not launch.is_outer_checkout(folder)]
        for folder, files in fallback.read_at_start(self._new_reader(Pass.AGENTS_MD), folders).items():
            by_folder[folder] += tuple(Load(file, fallback.why_read) for file in files if file.name not in known)
            known.update(file.name for file in files)
            fallback = fallback.with_texts_of(files)

        others = [user, *by_folder.values()]
        if mode == agents_md.MANAGED_ONLY:
            reason = "the mode managed-only drops all startup instruction files except the managed ones."
            for loads in others:
                for load in loads:
                    recorder.set_status(load.file.path, Status.EXCLUDED, reason)
            others, sent_names = [], frozenset()
        return StartFiles(
            managed_file=managed_file,
            loads=tuple(filter(None, (managed_rules, *others))),
            rule_groups=tuple(self._rule_groups),
            agents_md=fallback,
            names_known_to_agents_md=frozenset(known),
            names_without_agents_md=frozenset(load.file.name for load in (*managed_file, *managed_rules)) | sent_names,
            log=self._log,
        )

    def _new_reader(self, which: Pass = Pass.START) -> Reader:
        return Reader(self._recorder, self._launch, self._log, which)

    def _global_file(self, origin: Origin, folder: str) -> Loads:
        files = self._reader.file(lookup_groups.GLOBAL, paths.child(folder, CLAUDE_MD.pattern), origin)
        return tuple(Load(file, f"it is the {origin} file, which every session gets") for file in files)

    def _global_rules(self, origin: Origin, folder: str) -> Loads:
        files = self._reader.rules(lookup_groups.GLOBAL, folder, origin)
        self._set_aside_scoped(files, self._launch.working_dir, is_global=True)
        return tuple(Load(file, why_unscoped(file.document)) for file in files if not file.scope)

    def _project_folder(self, folder: str) -> Loads:
        launch = self._launch
        files = self._files_in(self._reader, folder, Origin.PROJECT)
        if folder != launch.working_dir and not launch.is_outer_checkout(folder):
            for path in agents_md.locations(launch, folder):  # They are read later, but this is their place.
                self._recorder.record_lookup(lookup_groups.PROJECT.title, path)
        self._set_aside_scoped(files, folder, is_global=False)
        where = "in the working directory" if folder == launch.working_dir else "above the working directory"
        why = f"it is {where}, and all such files are sent"
        return tuple(
            Load(file, why_unscoped(file.document) if file.is_rule else why) for file in files if not file.scope
        )

    def _added_folder(self, folder: str) -> Loads:
        recorder = self._recorder
        why_off = UNTRUSTED if folder in self._launch.untrusted_dirs else None
        if not self._launch.is_on(ADDED_VARIABLE):
            why_off = f"an added folder's files load only with {ADDED_VARIABLE}=1"
        if why_off:
            reader = self._new_reader(Pass.DROPPED_FOLDER)
            for file in self._files_in(reader, folder, Origin.ADDED):
                if not self._reader.has_read(file):
                    recorder.set_status(file.path, Status.EXCLUDED, f"{why_off}.")
            return ()
        loads = []
        for file in self._files_in(self._reader, folder, Origin.ADDED):
            if file.scope:
                recorder.set_status(file.path, Status.IGNORED, "an added folder's scoped rules never load.")
            else:
                loads.append(Load(file, f"it is in an added folder, and {ADDED_VARIABLE} is on"))
        return tuple(loads)

    def _files_in(self, reader: Reader, folder: str, origin: Origin) -> list[InstructionFile]:
        """Read a folder's CLAUDE files and rules."""
        main, dotted, local = (paths.child(folder, source.pattern) for source in CLAUDE_FILES)
        files: list[InstructionFile] = []
        if not self._launch.is_outer_checkout(folder):
            files += reader.file(lookup_groups.PROJECT, main, origin)
            if paths.parent(dotted) != self._launch.replaced_config_dir:
                files += reader.file(lookup_groups.PROJECT, dotted, origin)
                files += reader.rules(lookup_groups.RULES, paths.child(folder, RULES.folder), origin)
        return files + reader.file(lookup_groups.PROJECT, local, Origin.LOCAL)

    def _set_aside_scoped(self, files: list[InstructionFile], base: str, *, is_global: bool) -> None:
        if rules := without_external_rules(self._recorder, files):
            self._rule_groups.append(RuleGroup(rules, base, is_global))

    def _claude_files(self, folders: list[str], loaded: list[InstructionFile]) -> list[str]:
        """Return the CLAUDE files that turn AGENTS.md off. The user's own file is not one of them."""
        loaded_paths = {file.path for file in loaded if file.imported or file.origin is not Origin.USER}
        candidates = [paths.child(folder, source.pattern) for folder in folders for source in CLAUDE_FILES]
        claude_files = [path for path in candidates if path in loaded_paths]
        if self._launch.why_left_out(Origin.LOCAL):  # Such a file has this effect even though it does not load.
            for path in (paths.child(folder, LOCAL_CLAUDE_MD.pattern) for folder in folders):
                if (content := self._recorder.read(path)) and content.parsed(parse_document).text:
                    claude_files.append(path)
        return claude_files
