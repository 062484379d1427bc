"""Reads instruction files and follows their imports, depth first."""

from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

from whatloads import paths
from whatloads.agents.claude_code import AGENTS_MD, RULES, lookup_groups, missed_imports
from whatloads.agents.claude_code.document import Document, parse_document
from whatloads.agents.claude_code.exclusions import Exclusion
from whatloads.agents.claude_code.launch import Approval, Launch
from whatloads.agents.claude_code.missed_imports import MissedImport
from whatloads.agents.claude_code.settings import Origin
from whatloads.disk.store import Kind
from whatloads.engine import steps
from whatloads.engine.agent import LookupGroup
from whatloads.engine.instruction_files import imported_by, mark_same_file
from whatloads.engine.recorder import Recorder
from whatloads.formats.globs.engine import GlobError
from whatloads.model import Status

LARGEST_FILE = 4 * 1024 * 1024
MOST_HOPS = 4
_EXTENSIONS = """
    md txt text rst adoc asciidoc org tex latex json yaml yml toml xml csv html htm css scss sass less js jsx ts tsx
    mjs cjs mts cts py pyi pyw rb erb rake go rs java kt kts scala c h cpp cc cxx hpp hxx cs swift sh bash zsh fish
    ps1 bat cmd env ini cfg conf config properties sql graphql gql proto vue svelte astro ejs hbs pug jade php pl pm
    lua r dart ex exs erl hrl clj cljs cljc edn hs lhs elm ml mli f f90 f95 for cmake make makefile gradle sbt lock
    log diff patch
"""
IMPORTABLE = frozenset(("", *_EXTENSIONS.split()))
NO_TEXT = "it has no text besides front matter and comments."
_EMPTY = parse_document(b"")


class Import(NamedTuple):
    importer: str
    line: int
    word: str
    """What follows the `@`."""


class InstructionFile(NamedTuple):
    path: str
    name: str
    """The path that the agent shows and remembers. It is the target of a linked rule, and otherwise `path`."""
    origin: Origin
    is_rule: bool
    """Whether it is a rule, or a rule imports it."""
    document: Document = _EMPTY
    imported: Import | None = None
    depth: int = 0
    """How many imports lead to it."""
    is_external: bool = False
    """Whether an import or a link on the way to it leaves the working directory."""
    missed_imports: tuple[MissedImport, ...] = ()

    @property
    def scope(self) -> dict[str, str]:
        """The patterns that it waits for. Outside a rules folder, `paths` does nothing."""
        scope = self.document.scope
        return scope if self.is_rule and not isinstance(scope, GlobError) else {}

    @property
    def scope_line(self) -> int | None:
        return self.document.header.lines.get("paths")


class SkipReason(Enum):
    SWITCH = auto()
    SETTING_SOURCES = auto()
    EXCLUDED = auto()
    DENIED = auto()
    DEPTH = auto()
    EXTENSION = auto()
    UNAPPROVED = auto()
    """The file lies outside the working directory, and an approval would let it in."""
    EXTERNAL = auto()
    """The file lies outside the working directory, and nothing would let it in."""
    SIZE = auto()


class Skip(NamedTuple):
    file: InstructionFile
    reason: SkipReason
    clause: str
    """The reason in words."""
    exclusion: Exclusion | None = None
    raises_dialog: bool = False
    """Whether a chat asks for the approval that the file lacks."""


class Pass(Enum):
    """What a reader reads. This decides what becomes of a file from outside the working directory."""

    START = auto()
    """A chat asks for an approval, which lets such a file in."""
    AGENTS_MD = auto()
    """A stored approval counts, but no chat asks for one."""
    DROPPED_FOLDER = auto()
    """The files of an added folder are read only to give them a status."""
    ON_READ = auto()
    """Nothing lets such a file in."""


@dataclass(frozen=True, slots=True)
class ReadLog:
    """What the readers came across, for the checks and the cost probe."""

    read: dict[str, InstructionFile] = field(default_factory=dict)
    """By real path, the files that are sent at the start or would be sent on a read."""
    skipped: dict[tuple[str, str | None], Skip] = field(default_factory=dict)
    """The key is a file's path and its importer."""
    tried: dict[str, None] = field(default_factory=dict)
    """The files and rules folders that exist, whatever became of them."""
    landmarks: set[str] = field(default_factory=set)
    """The files among those, and the targets of their links."""
    misnamed: dict[str, None] = field(default_factory=dict)
    """The files in rules folders whose names do not end in .md."""
    missed: dict[str, MissedImport] = field(default_factory=dict)
    """By real path, the files that an import was meant to load and just misses."""
    turned_off: dict[str, list[str]] = field(default_factory=dict)
    """Each AGENTS.md that is turned off, with the CLAUDE files that do it."""

    def is_lost(self, skip: Skip, real_path: str) -> bool:
        """Whether a skip is a problem. It is none if the file loads by another route, unless it is broken here."""
        return skip.reason is SkipReason.EXTENSION or real_path not in self.read

    def followed_by(self, later: "ReadLog") -> "ReadLog":
        """Return both logs as one. Where they have the same key, the earlier record and its place are kept."""
        return ReadLog(
            read=self.read | later.read | self.read,
            skipped=self.skipped | later.skipped | self.skipped,
            tried=self.tried | later.tried,
            landmarks=self.landmarks | later.landmarks,
            misnamed=self.misnamed | later.misnamed,
            missed=self.missed | later.missed | self.missed,
            turned_off=self.turned_off | later.turned_off | self.turned_off,
        )


class Reader:
    """One pass over instruction files, in which each real file is taken once."""

    def __init__(
        self, recorder: Recorder, launch: Launch, log: ReadLog, which: Pass, *, is_preview: bool = False
    ) -> None:
        """A preview looks ahead at what a read would load, so it records no lookup of an empty location."""
        self.recorder = recorder
        self.launch = launch
        self.log = log
        self._pass = which
        self._is_preview = is_preview
        self._first_paths: dict[str, str] = {}
        """For each real file, the path by which it was first read."""

    def record_lookup(self, group: LookupGroup, path: str, names: str = "") -> bool:
        if self._is_preview and not self.recorder.disk.kind(path):
            return False
        # If the home folder is above the working directory, the walk passes the user's own files again.
        if paths.parent(path) == self.launch.config_dir and paths.name(path) != AGENTS_MD.pattern:
            group = lookup_groups.GLOBAL
        return self.recorder.record_lookup(group.title, path, names)

    def file(self, group: LookupGroup, path: str, origin: Origin) -> list[InstructionFile]:
        """Return a file and all that it imports."""
        if not self.record_lookup(group, path):
            return []
        return self._with_imports(InstructionFile(path, path, origin, is_rule=False))

    def rules(self, group: LookupGroup, folder: str, origin: Origin) -> list[InstructionFile]:
        """Return the rules in a folder and all that they import."""
        if not self.record_lookup(group, folder, RULES.names):
            return []
        self.log.tried[folder] = None
        files: list[InstructionFile] = []
        for path in self.recorder.walk(folder):
            if path.endswith(".md"):
                files += self._with_imports(InstructionFile(path, self.recorder.disk.real(path), origin, is_rule=True))
            else:
                self.log.misnamed[path] = None
        if sum(not file.imported for file in files) > 1:
            self.recorder.assume(steps.SORTED_ORDER)
        return files

    def has_read(self, file: InstructionFile) -> bool:
        return self.recorder.disk.real(file.path) in self._first_paths

    def _with_imports(self, file: InstructionFile) -> list[InstructionFile]:
        recorder = self.recorder
        real = recorder.disk.real(file.path)
        self.log.tried[file.path] = None
        self.log.landmarks.update((file.path, real))
        if first := self._first_paths.get(real):
            mark_same_file(recorder, file.path, first)
            return []
        if self._leaves_working_dir(file, real):
            file = file._replace(is_external=True)
        if skip := self._skip(file, real):
            self._mark_skipped(skip)
            return []
        if not (content := recorder.read(file.path)):
            return []
        self._first_paths[real] = file.path
        steps.mark_if_garbled(recorder, file.path, content.data)
        file = file._replace(document=content.parsed(parse_document))
        if not self._is_usable(file):
            return []
        missed = missed_imports.find(recorder, file.path, file.document, file.origin, is_rule=file.is_rule)
        file = file._replace(missed_imports=missed)
        for miss in missed:
            if miss.meant:
                self.log.missed.setdefault(recorder.disk.real(miss.meant), miss)
        self.log.read.setdefault(real, file)
        files = [file]
        for reference in file.document.imports:
            target = recorder.naming.locate(reference.path, paths.parent(real))
            if recorder.disk.kind(target) not in (None, Kind.FOLDER):
                imported = Import(file.path, reference.line, reference.path)
                hop = file._replace(path=target, name=target, imported=imported, depth=file.depth + 1)
                files += self._with_imports(hop)
        return files

    def _leaves_working_dir(self, file: InstructionFile, real: str) -> bool:
        """An import must stay inside both as written and after links. For a linked rule, only the target must."""
        working_dir = self.launch.working_dir
        if file.imported:
            return not (paths.is_within(file.path, working_dir) and paths.is_within(real, working_dir))
        return file.name != file.path and not paths.is_within(real, working_dir)

    def _is_usable(self, file: InstructionFile) -> bool:
        recorder, document = self.recorder, file.document
        recorder.give_up_if_over_limit(file.path, document.header.error)
        if document.limit:
            recorder.give_up(file.path, document.limit)
        if not document.text:
            recorder.set_status(file.path, Status.EXCLUDED, NO_TEXT)
            return False
        if file.is_rule and isinstance(document.scope, GlobError):
            steps.give_up(recorder, file.path, file.scope_line, document.scope)
            return False
        return True

    def _mark_skipped(self, skip: Skip) -> None:
        file, reason = skip.file, f"{skip.clause}."
        importer = file.imported.importer if file.imported else None
        self.log.skipped.setdefault((file.path, importer), skip)
        if file.imported:
            reason = f"{imported_by(self.recorder, file.imported.importer, file.imported.line)}, but {reason}"
        status = Status.BROKEN if skip.reason is SkipReason.EXTENSION else Status.EXCLUDED
        cause = skip.exclusion.settings_file if skip.exclusion else importer
        self.recorder.set_status(file.path, status, reason, cause=cause)

    def _skip(self, file: InstructionFile, real: str) -> Skip | None:
        """Say why Claude Code does not read a file, if it does not."""
        disk, launch = self.recorder.disk, self.launch
        if switch := launch.no_files_switch:
            return Skip(file, SkipReason.SWITCH, f"{switch} turns all instruction files off")
        if left_out := launch.why_left_out(file.origin):
            return Skip(file, SkipReason.SETTING_SOURCES, left_out)
        if by_setting := self._skip_by_setting(file):
            return by_setting
        if not disk.is_file(real):
            return None  # The attempt to read it gives it its status.
        if file.depth > MOST_HOPS:
            return Skip(file, SkipReason.DEPTH, f"it is {file.depth} imports deep, and imports stop after {MOST_HOPS}")
        if (extension := paths.extension(file.name)) not in IMPORTABLE:
            return Skip(file, SkipReason.EXTENSION, f"Claude Code does not load .{extension} files this way")
        if file.is_external and file.origin is not Origin.USER and (external := self._skip_external(file, real)):
            return external
        if (size := disk.size(real)) > LARGEST_FILE:
            clause = f"it has {size:,} bytes, and a file over {LARGEST_FILE:,} is skipped without notice"
            return Skip(file, SkipReason.SIZE, clause)
        return None

    def _skip_external(self, file: InstructionFile, real: str) -> Skip | None:
        outside = f"it {'is' if file.path == real else 'points'} outside the working directory"
        if self._pass is Pass.ON_READ:
            return Skip(file, SkipReason.EXTERNAL, f"{outside}, and a read never loads such files")
        approval = self.launch.approval_of_external_imports(self.recorder)
        if approval is Approval.GIVEN:
            return None
        if approval is Approval.DECLINED:
            clause = f"{outside}, and such files were declined for this project, so no chat asks again"
            return Skip(file, SkipReason.UNAPPROVED, clause)
        clause = f"{outside}, and this project has no approval for that"
        if self._pass is Pass.AGENTS_MD:
            clause += "; a chat never asks for approval for an AGENTS.md"
        return Skip(file, SkipReason.UNAPPROVED, clause, raises_dialog=self._pass is Pass.START)

    def _skip_by_setting(self, file: InstructionFile) -> Skip | None:
        exclusions = self.launch.exclusions
        if file.origin is Origin.MANAGED:
            return None
        for name in dict.fromkeys((file.path, file.name)):
            if exclusion := exclusions.excluded(self.recorder, name):
                return Skip(file, SkipReason.EXCLUDED, exclusion.reason, exclusion)
        if file.origin is not Origin.USER and (denial := exclusions.denied(self.recorder, file.path)):
            return Skip(file, SkipReason.DENIED, denial.reason, denial)
        return None


def peek_document(recorder: Recorder, path: str) -> Document:
    """Parse a file without giving it a status. A file that the agent could not read is empty."""
    try:
        if recorder.disk.size(path) > LARGEST_FILE:
            return _EMPTY
        return recorder.disk.content(path).parsed(parse_document)
    except OSError:
        return _EMPTY
