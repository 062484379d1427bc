"""Reads files for an agent and records what becomes of them. It knows nothing of the scenario."""

import errno
from collections.abc import Callable, Container, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import TypeVar

from whatloads import paths
from whatloads.disk.disk import DEEPEST_SEARCH, Disk
from whatloads.disk.store import Content, Kind, Store
from whatloads.engine import text_links
from whatloads.engine.agent import Agent
from whatloads.engine.source_table import SourceTable
from whatloads.formats import front_matter, kinds
from whatloads.formats.corrections import Correction
from whatloads.model import (
    Code,
    Evidence,
    FileStatus,
    LimitHit,
    Lookup,
    Notice,
    Owner,
    Part,
    Plugin,
    Problem,
    Skill,
    Status,
    Unmeasured,
    UnmeasuredKind,
)
from whatloads.scenario import Machine

T = TypeVar("T")

STATUS_RANK = {status: rank for rank, status in enumerate(Status)}
"""If several statuses apply to a file, the one with the lowest rank is shown."""


@dataclass(frozen=True, slots=True, eq=False)
class Surroundings:
    """What stays the same for one agent in every scenario, until a file changes."""

    agent: Agent
    machine: Machine
    disk: Disk
    naming: paths.Naming
    sources: SourceTable
    sees_home: bool
    store: Store
    """What lies under `disk`. Only this tells where a link in the middle of a chain leads."""


class Recorder:
    """Collects statuses, lookups, notices and problems. Its methods take absolute paths; its records hold shown ones.

    A step that takes a `Recorder` rather than a `ContextBuilder` cannot depend on the scenario, so its result can
    serve every scenario; see `ContextBuilder.shared`.
    """

    def __init__(self, surroundings: Surroundings, *, audit: bool) -> None:
        self.surroundings = surroundings
        self.agent = surroundings.agent
        self.machine = surroundings.machine
        self.disk = surroundings.disk
        self.naming = surroundings.naming
        self.sources = surroundings.sources
        self.audit = audit
        """Whether problems are wanted."""
        self.skills: list[Skill] = []
        self._file_statuses: dict[str, FileStatus] = {}
        self._link_targets: dict[str, str] = {}
        """The real path of each file that the agent finds through a symlink."""
        self._text_links: dict[str, text_links.TextLink] = {}
        """The files that the agent reads, or fails to read, and that hold only the path of another."""
        self._lookups: dict[tuple[str, str, str], Lookup] = {}
        """The keys are the group, the absolute path and the names."""
        self._notices: dict[Notice, None] = {}
        self._plugins: dict[str, Plugin] = {}
        self._unmeasured: dict[Unmeasured, None] = {}
        self._assumptions: dict[str, None] = {}
        self._problems: dict[tuple[Code, str, str], Problem] = {}
        self._limits_hit: dict[LimitHit, int | None] = {}
        """The limits of whatloads that were hit, each with its line."""
        self._unreadable: dict[str, str] = {}
        """The files and folders that could not be read, each with the cause."""
        self._unparsed: set[str] = set()
        """The shown paths of the files that a limit kept whatloads from parsing."""

    # Paths

    def show(self, path: str) -> str:
        return self.naming.show(self.disk.spelt_as_seen(path))

    def is_in_repository(self, path: str | None) -> bool:
        return path is not None and paths.is_within(path, self.naming.root)

    def is_fenced_off(self, path: str) -> bool:
        """Whether `--no-home` hides this path."""
        return not self.surroundings.sees_home and not self.is_in_repository(path)

    # Reading

    def record_lookup(self, group: str, path: str, names: str = "") -> bool:
        """Record that the agent looks at a file, or for `names` in a folder. Return whether anything is there."""
        is_present = self.disk.kind(path) is not None
        if (group, path, names) not in self._lookups and not self.is_fenced_off(path):
            self._lookups[group, path, names] = Lookup(group, self.show(path), names, is_present)
        if names and is_present:
            for gap in self.disk.gaps(path, names):
                if gap.is_our_limit:
                    self.give_up(gap.folder, gap.cause)
                else:
                    self._mark_unreadable(gap.folder, f"this folder cannot be read: {gap.cause}")
        return is_present

    def walk(self, folder: str, depth: int = DEEPEST_SEARCH, skip: Container[str] = ()) -> Iterator[str]:
        """Search as `Disk.walk` does, and record any limit of whatloads that ends the search."""
        return self.disk.walk(folder, depth, skip, on_limit=self.give_up)

    def read(self, path: str) -> Content | None:
        """Return None if the file is absent or cannot be read. In the second case it gets its status here."""
        try:
            content = self.disk.content(path)
        except OSError as error:
            kind, cause = self.disk.kind(path), error.strerror or str(error)
            if kind is Kind.LINK and self.is_fenced_off(self.disk.real(path)):
                self.set_status(
                    path, Status.EXCLUDED, "it links outside the repository, and --no-home excludes such files."
                )
            elif error.errno == errno.EFBIG:
                self.give_up_if_over_limit(path, front_matter.OverLimit(None, cause))
            elif kind:
                self._mark_unreadable(path, f"it cannot be read: {cause[:1].lower()}{cause[1:]}")
            return None
        if paths.extension(path) not in kinds.SETTINGS and (limit := content.parsed(front_matter.over_limit)):
            self.give_up_if_over_limit(path, replace(limit, cause=f"its front matter is too complex ({limit.cause})"))
        return content

    def parse(self, path: str, content: Content, parser: Callable[[bytes], T]) -> T:
        """Parse a file, and give up on it if the parser stops at a limit of whatloads."""
        result = content.parsed(parser)
        self.give_up_if_over_limit(path, result)
        return result

    def peek(self, path: str) -> bytes:
        """Return a file's bytes without giving it a status. A file that cannot be read is empty."""
        try:
            return self.disk.content(path).data
        except OSError:
            return b""

    def _mark_unreadable(self, path: str, cause: str) -> None:
        self.set_status(path, Status.BROKEN, f"{cause}.")
        self._unreadable[path] = cause

    # Statuses, problems and notices

    def set_status(
        self,
        path: str,
        status: Status,
        reason: str,
        *,
        evidence: Evidence | None = None,
        line: int | None = None,
        cause: str | None = None,
        text: str | None = None,
    ) -> None:
        """Record what becomes of a file. It keeps an earlier status unless the new one has a lower `STATUS_RANK`."""
        on_disk = self.disk.spelt_as_seen(path)
        if status is Status.SHADOWED and cause and cause != path and self.disk.spelt_as_seen(cause) == on_disk:
            return  # These are two spellings of one file.
        earlier = self._file_statuses.get(on_disk)
        if earlier and STATUS_RANK[earlier.status] <= STATUS_RANK[status]:
            return
        if on_disk != path and status.reaches_the_model:
            asked = self.naming.show(path)
            self.notice(f"The agent asks for it as {asked}, which works only on a case-insensitive file system.", path)
        shown_cause = self.show(cause) if cause else None
        self._file_statuses[on_disk] = FileStatus(
            self.naming.show(on_disk), status, reason, evidence or self.agent.evidence, line, shown_cause, text
        )
        self._note_links(on_disk, status)

    def _note_links(self, path: str, status: Status) -> None:
        """Look for links as each status is set, so that a shared step does this once for all scenarios."""
        if status is not Status.IGNORED and (target := self.disk.real(path)) != path:
            self._link_targets[path] = target
        is_read = status.reaches_the_model or status is Status.BROKEN
        if is_read and (link := text_links.at(self.disk, self.naming.root, path)):
            self._text_links[path] = link

    def report(
        self,
        code: Code,
        path: str,
        key: str,
        effect: str,
        fix: str,
        *,
        cause: str = "",
        line: int | None = None,
        hint: bool = False,
        related: str | None = None,
        correction: Correction | None = None,
    ) -> None:
        """Record a problem; `Problem` describes the arguments. The first with a given code, path and key is kept."""
        if self.audit and (code, path, key) not in self._problems:
            shown_related = self.show(related) if related else None
            self._problems[code, path, key] = Problem(
                code,
                self.show(path),
                key,
                effect,
                fix,
                line,
                is_hint=hint,
                cause=cause,
                related=shown_related,
                correction=correction,
            )

    def notice(
        self,
        text: str,
        path: str | None = None,
        line: int | None = None,
        *,
        assumed: bool = False,
        essential: bool = False,
    ) -> None:
        self._notices[Notice(text, self.show(path) if path else None, line, assumed, is_essential=essential)] = None

    def assume(self, text: str) -> None:
        """Record an assumption that bears on the whole prompt rather than on one file."""
        self._assumptions[text] = None

    def record_plugin(
        self, plugin_id: str, status: Status, reason: str, folder: str | None = None, files: Iterable[str] = ()
    ) -> None:
        """Record what becomes of a plugin. The parts of its `files` are credited to it in the end."""
        shown_folder = self.show(folder) if folder else None
        self._plugins[plugin_id] = Plugin(plugin_id, status, reason, shown_folder, tuple(map(self.show, files)))

    def record_unmeasured(
        self, kind: UnmeasuredKind, name: str, path: str | None, effect: str, *, max_tokens: int | None = None
    ) -> None:
        """Record a source of unknown text; `Unmeasured` describes the arguments."""
        self._unmeasured[Unmeasured(kind, name, self.show(path) if path else None, effect, max_tokens)] = None

    # Limits of whatloads

    def hit_limit(self, path: str, limit: str, line: int | None = None) -> LimitHit:
        """Record that whatloads gave up on a part of a file or folder. It becomes a notice and a finding too.

        `limit` is a clause that reads on from "because".
        """
        hit = LimitHit(self.show(path), limit)
        self._limits_hit.setdefault(hit, line)
        return hit

    def give_up(self, path: str, limit: str, line: int | None = None) -> None:
        """Record a limit that leaves the status of the whole file or folder unknown."""
        hit = self.hit_limit(path, limit, line)
        self.set_status(path, Status.BROKEN, f"line {line}: {hit.explanation}" if line else hit.explanation, line=line)

    def give_up_if_over_limit(self, path: str, parsed: object) -> None:
        """Give up on a file if `parsed`, a parser's result, is a limit of whatloads.

        The agent's code goes on as if the file did not parse. What it then reports about the file is dropped.
        """
        if isinstance(parsed, front_matter.OverLimit) and self.show(path) not in self._unparsed:
            self._unparsed.add(self.show(path))
            self.give_up(path, parsed.cause, parsed.line)

    # Parts of the prompt. These only make a part; the agent appends it to `ContextBuilder.parts`.

    def part(
        self,
        layer: str,
        path: str | None,
        text: str,
        *,
        label: str = "",
        note: str = "",
        depth: int = 0,
        trigger: str | None = None,
        cut: str = "",
    ) -> Part:
        """Make a part that holds the user's own text. `layer` is the heading under which it is shown."""
        shown_path = self.show(path) if path else None
        shown_trigger = self.show(trigger) if trigger else None
        return Part(text, Owner.USER, layer, shown_path, label, note, depth, shown_trigger, cut)

    def entry(
        self, layer: str, path: str, text: str, name: str = "", *, trigger: str | None = None, cut: str = ""
    ) -> Part:
        """Make the part for a file's line in an index."""
        shown_trigger = self.show(trigger) if trigger else None
        return Part(text, Owner.USER, layer, self.show(path), name, trigger=shown_trigger, cut=cut, is_entry=True)

    def chat(self, text: str, path: str | None = None, *, cut: str = "") -> Part:
        """Make the part for the message, or for an attachment's own contents."""
        if path is None:
            return Part(text, Owner.CHAT, "", label="Your message", cut=cut)
        return Part(text, Owner.CHAT, "", self.show(path), cut=cut)

    # Sharing records between scenarios

    def add_records_of(self, other: "Recorder") -> None:
        """Add what another recorder holds, as if it had been recorded here just now."""
        own, added = self._file_statuses, other._file_statuses
        outranking = {
            path: own[path]
            for path in own.keys() & added.keys()
            if STATUS_RANK[own[path].status] <= STATUS_RANK[added[path].status]
        }
        own |= added
        own |= outranking
        self._link_targets |= other._link_targets
        self._text_links |= other._text_links
        self._lookups |= other._lookups
        self._notices |= other._notices
        self._plugins |= other._plugins
        self._unmeasured |= other._unmeasured
        self._assumptions |= other._assumptions
        self._limits_hit |= other._limits_hit
        self._unreadable |= other._unreadable
        self._unparsed |= other._unparsed
        self.skills += other.skills
        reported_first = {key: self._problems[key] for key in self._problems.keys() & other._problems.keys()}
        self._problems |= other._problems
        self._problems |= reported_first
