"""From one instruction file to the entries that it gives: itself, then its imports, depth first."""

from dataclasses import dataclass, replace

from whatloads import paths
from whatloads.agents.claude_code import ladder
from whatloads.agents.claude_code.document import Document, document
from whatloads.agents.claude_code.exclusions import Exclusions
from whatloads.agents.claude_code.launch import Launch
from whatloads.agents.claude_code.trail import Bar, Refusal, Trail
from whatloads.disk.store import Kind
from whatloads.engine import steps
from whatloads.engine.agent import LookupGroup
from whatloads.engine.builder import ContextBuilder
from whatloads.formats.globs.engine import GlobError
from whatloads.formats.markdown import Reference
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


@dataclass(slots=True)
class Entry:
    path: str
    name: str
    """The path that the agent shows and remembers: a linked rule's target, else `path`."""
    source: str
    """managed, user, project, added or local."""
    document: Document
    is_rule: bool
    depth: int = 0
    importer: str | None = None
    import_line: int | None = None
    import_word: str = ""
    """What follows the `@`."""
    external: bool = False

    @property
    def scope(self) -> dict[str, str]:
        """Outside a rules folder, `paths` does nothing."""
        scope = self.document.scope
        return scope if self.is_rule and not isinstance(scope, GlobError) else {}

    @property
    def scope_line(self) -> int | None:
        return self.document.header.lines.get("paths")


class Reader:
    """One pass over the files, in which each real file is taken once."""

    def __init__(
        self,
        builder: ContextBuilder,
        launch: Launch,
        exclusions: Exclusions,
        trail: Trail,
        *,
        heeds_approval: bool,
        is_survey: bool = False,
    ) -> None:
        """A survey goes where no read has, so there an empty place is no rung."""
        self._builder = builder
        self._launch = launch
        self._exclusions = exclusions
        self._heeds_approval = heeds_approval
        self._trail = trail
        self._is_survey = is_survey
        self._seen: dict[str, str] = {}

    def look(self, step: LookupGroup, path: str, names: str = "") -> bool:
        builder = self._builder
        if self._is_survey and not builder.disk.kind(path):
            return False
        # Where home is an ancestor, the walk comes by the user's own files again.
        is_global = paths.parent(path) == self._launch.config and paths.name(path) != "AGENTS.md"
        return builder.record_lookup((ladder.GLOBAL if is_global else step).title, path, names)

    def file(self, step: LookupGroup, path: str, source: str) -> list[Entry]:
        if not self.look(step, path):
            return []
        return self._expand(Entry(path, path, source, _UNREAD, is_rule=False))

    def rules(self, step: LookupGroup, folder: str, source: str) -> list[Entry]:
        builder = self._builder
        entries: list[Entry] = []
        if self.look(step, folder, "**/*.md"):
            self._trail.tried[folder] = None
        for path in builder.walk(folder):
            if path.endswith(".md"):
                entries += self._expand(Entry(path, builder.disk.real(path), source, _UNREAD, is_rule=True))
            else:
                self._trail.misnamed[path] = None
        if sum(not entry.depth for entry in entries) > 1:
            builder.assume(steps.SORTED_ORDER)
        return entries

    def has_met(self, entry: Entry) -> bool:
        return bool(self._seen) and self._builder.disk.real(entry.path) in self._seen

    def _expand(self, entry: Entry) -> list[Entry]:
        builder = self._builder
        real = builder.disk.real(entry.path)
        self._trail.tried[entry.path] = None
        if builder.probe:
            builder.probe.landmarks.update((entry.path, real))
        if first := self._seen.get(real):
            if first != entry.path:
                builder.set_status(
                    entry.path, Status.SHADOWED, f"it is the same file as {builder.show(first)}.", cause=first
                )
            return []
        # An import must lie under the start folder, as written and in truth; of a linked rule only the target must.
        must_be_inside = (entry.path, real) if entry.depth else (real,) if entry.name != entry.path else ()
        for path in must_be_inside:
            entry.external |= not paths.is_within(path, builder.working_dir)
        if self._is_kept_out(entry, real) or not (content := builder.read(entry.path)):
            return []
        self._seen[real] = entry.path
        entry.document = content.parsed(document)
        steps.mark_if_garbled(builder, entry.path, content.data)
        builder.give_up_if_over_limit(entry.path, entry.document.header.fault)
        if entry.document.limit:
            builder.give_up(entry.path, entry.document.limit)
        if not entry.document.text:
            builder.set_status(entry.path, Status.EXCLUDED, "it has no text besides front matter and comments.")
            return []
        if entry.is_rule and isinstance(error := entry.document.scope, GlobError):
            steps.give_up(builder, entry.path, entry.scope_line, error)
            return []
        self._trail.read.setdefault(real, entry)
        entries = [entry]
        for reference in entry.document.imports:
            if builder.disk.kind(target := self._target(real, reference)) not in (None, Kind.FOLDER):
                hop = replace(entry, path=target, name=target, depth=entry.depth + 1, importer=entry.path)
                hop.import_line, hop.import_word = reference.line, reference.path
                entries += self._expand(hop)
        return entries

    def _is_kept_out(self, entry: Entry, real: str) -> bool:
        builder = self._builder
        if not (refusal := self._refusal(entry, real)):
            return False
        self._trail.refused.setdefault((entry.path, entry.importer), refusal)
        status = Status.BROKEN if refusal.bar is Bar.EXTENSION else Status.EXCLUDED
        imported = (
            f"{builder.show(entry.importer)} imports it (line {entry.import_line}), but " if entry.importer else ""
        )
        cause = refusal.settings_file if refusal.bar in (Bar.EXCLUDED, Bar.DENIED) else entry.importer
        builder.set_status(entry.path, status, f"{imported}{refusal.reason}.", cause=cause)
        return True

    def _refusal(self, entry: Entry, real: str) -> Refusal | None:
        disk, launch = self._builder.disk, self._launch
        if switch := launch.files_off:
            return Refusal(entry, Bar.SWITCH, f"{switch} turns all instruction files off")
        if dropped := launch.why_dropped(entry.source):
            return Refusal(entry, Bar.SOURCE, dropped)
        if setting := self._setting_against(entry):
            return setting
        if not disk.is_file(real):
            return None  # reading it gives the verdict
        if entry.depth > MOST_HOPS:
            return Refusal(entry, Bar.DEPTH, f"it is hop {entry.depth}, and imports stop after {MOST_HOPS}")
        if (extension := paths.extension(entry.name)) not in IMPORTABLE:
            return Refusal(entry, Bar.EXTENSION, f"Claude Code takes in no .{extension} file this way")
        if entry.external and entry.source != "user":
            outside = f"it {'lies' if entry.path == real else 'leads'} outside the start folder"
            if not self._heeds_approval:
                return Refusal(entry, Bar.EXTERNAL, f"{outside}, and a read never brings those")
            if not launch.externals_approved():
                return Refusal(entry, Bar.UNAPPROVED, f"{outside}, and this project has no approval for that")
        if (size := disk.size(real)) > LARGEST_FILE:
            reason = f"it has {size:,} bytes, and a file over {LARGEST_FILE:,} is skipped without notice"
            return Refusal(entry, Bar.SIZE, reason)
        return None

    def _setting_against(self, entry: Entry) -> Refusal | None:
        if entry.source == "managed" or self._exclusions.are_none:
            return None
        for name in dict.fromkeys((entry.path, entry.name)):
            if found := self._exclusions.excluded(name):
                return Refusal(entry, Bar.EXCLUDED, *found)
        if entry.source != "user" and (found := self._exclusions.denied(entry.path)):
            return Refusal(entry, Bar.DENIED, *found)
        return None

    def _target(self, importer: str, reference: Reference) -> str:
        return self._builder.naming.locate(reference.path, paths.parent(importer))

    def warn_of_faults(self, entry: Entry) -> None:
        """Of a file that is sent. Most `@word` text is no import, so only what looks like a file's name is reported."""
        builder = self._builder
        if entry.is_rule and not entry.depth and (fault := entry.document.fault):
            builder.notice(
                f"Its front matter is lost ({fault.cause}), so the rule always loads.", entry.path, fault.line
            )
        for reference in entry.document.imports:
            target = self._target(builder.disk.real(entry.path), reference)
            if builder.disk.kind(target):
                continue
            bare = target.rstrip(".,;:!?)]}\"'")
            if bare != target and builder.disk.is_file(bare):
                cause = "the punctuation after it counts as part of the name"
            elif builder.is_fenced_off(target) or (reference.path.startswith("~/") and not builder.machine.home):
                cause = "--no-home leaves it out"
            elif paths.extension(target) in ("md", "mdc", "txt") or reference.path.startswith(("./", "../", "~/")):
                cause = f"there is no {builder.show(target)}"
            else:
                continue
            builder.notice(f"@{reference.path} imports nothing: {cause}.", entry.path, reference.line)


_UNREAD = document(b"")


def as_read(builder: ContextBuilder, path: str) -> Document:
    """What the agent would make of a file. One that it would not read is empty, and gets no verdict."""
    try:
        return builder.disk.content(path).parsed(document) if builder.disk.size(path) <= LARGEST_FILE else document(b"")
    except OSError:
        return document(b"")
