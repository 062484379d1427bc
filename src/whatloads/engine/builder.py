"""What an agent builds its context with: its inputs, and where its steps record what they find."""

import errno
from collections.abc import Callable, Container, Iterable, Iterator, Sequence, Sized
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from typing import NoReturn, TypeVar, TypeVarTuple

from whatloads import paths
from whatloads.disk.disk import DEEPEST_SEARCH, Disk
from whatloads.disk.store import Content, Kind
from whatloads.engine import text_links
from whatloads.engine.agent import Agent
from whatloads.engine.cost_probe import CostProbe
from whatloads.engine.memo import Memo
from whatloads.engine.source_table import Candidate, SourceTable
from whatloads.formats import front_matter, kinds
from whatloads.model import (
    AgentDefinition,
    Attachment,
    Code,
    Context,
    Evidence,
    FileStatus,
    LimitHit,
    Lookup,
    Notice,
    Owner,
    Part,
    Problem,
    Skill,
    Status,
)
from whatloads.scenario import Machine, Scenario
from whatloads.wording import did_you_mean

T = TypeVar("T")
Inputs = TypeVarTuple("Inputs")

_RANK = {status: rank for rank, status in enumerate(Status)}
_SHARED_BY_LINK = (Status.TRUNCATED, Status.LOADED, Status.WAITING, Status.LISTED)
_READ = (Status.BROKEN, *_SHARED_BY_LINK)


class ContextBuilder:
    """Takes absolute paths, and stores shown ones."""

    def __init__(
        self,
        agent: Agent,
        scenario: Scenario,
        machine: Machine,
        disk: Disk,
        naming: paths.Naming,
        sources: SourceTable,
        candidate_files: Callable[[], Sequence[str]],
        *,
        survey: bool,
        audit: bool,
        only_counted: bool = False,
        memo: Memo | None = None,
        probe: CostProbe | None = None,
    ) -> None:
        self.agent = agent
        self.scenario = scenario
        self.working_dir = scenario.working_dir
        self.options = scenario.options
        self.machine = machine
        self.disk = disk
        self.naming = naming
        self.sources = sources
        self._show = _remembering(naming)
        self.explain_unread = survey
        """Whether files that the agent never reaches get verdicts too, which takes a scan of the repository."""
        self.audit = audit
        """Whether flaws are wanted. Work that only finds flaws is done only then."""
        self.only_counted = only_counted
        """Whether only the parts are wanted and, with nothing attached, the verdicts of files that patterns scope."""
        self.probe = probe
        """Where to record what the prompt's size depends on, if the budget asks. A step run by `once` has none."""
        self.base = scenario.working_dir
        self.scope = ""
        self.parts: list[Part] = []
        self.skills: list[Skill] = []
        self.agent_definitions: list[AgentDefinition] = []
        self.choices: dict[str, tuple[str, ...]] = {}
        self._candidate_files = candidate_files
        self._memo = memo
        self._sees_home = scenario.home
        self._file_statuses: dict[str, FileStatus] = {}
        self._lookups: dict[tuple[str, str, str], Lookup] = {}
        self._notices: dict[Notice, None] = {}
        self._assumptions: dict[str, None] = {}
        self._idle: dict[str, str] = {}
        self._problems: dict[tuple[Code, str, str], Problem] = {}
        self._limits_hit: dict[LimitHit, int | None] = {}  # each with its line
        self._unparsed: set[str] = set()  # shown paths of the files that a limit kept whatloads from parsing

    def once(self, step: Callable[["ContextBuilder", *Inputs], T], *inputs: *Inputs) -> T:
        """`step(self, *inputs)`, which is taken only once while the disk stays as it is. For steps over many files.

        Its result and its records serve other questions too. So it finds nothing attached, asked for or typed unless
        `inputs` tell it, and returns its parts; and no one may change what it returns. If it turns out to need the
        start folder, the options or what other steps have found, it is taken afresh each time.
        """
        if self._memo is None:
            return step(self, *inputs)
        key = (self.disk, self.agent.id, self.audit, self.only_counted, step, inputs)
        if not (known := self._memo.get(key)):
            bench, found = _Bench(self), None
            with suppress(_NotToShareError):
                found = step(bench, *inputs)
                bench.is_complete = True
            sizes = (
                len(each) for each in (found, bench._file_statuses, bench.skills, *inputs) if isinstance(each, Sized)
            )
            self._memo.keep(key, known := (bench, found), max(sizes))
        if not known[0].is_complete:
            return step(self, *inputs)
        self._take_over(known[0])
        result: T = known[1]
        return result

    def _take_over(self, other: "ContextBuilder") -> None:
        mine, theirs = self._file_statuses, other._file_statuses
        both = mine.keys() & theirs.keys()
        standing = {path: mine[path] for path in both if _RANK[mine[path].status] <= _RANK[theirs[path].status]}
        mine |= theirs
        mine |= standing
        self._lookups |= other._lookups
        self._notices |= other._notices
        self._assumptions |= other._assumptions
        self._limits_hit |= other._limits_hit
        self._unparsed |= other._unparsed
        self.skills += other.skills
        for key, problem in other._problems.items():
            self._problems.setdefault(key, problem)

    def show(self, path: str) -> str:
        return self._show(self.disk.spelt_as_seen(path))

    def record_lookup(self, step: str, path: str, names: str = "") -> bool:
        """Record a rung; true if anything is there."""
        present = self.disk.kind(path) is not None
        if (step, path, names) not in self._lookups and not self.is_fenced_off(path):
            self._lookups[step, path, names] = Lookup(step, self.show(path), names, present)
        for gap in self.disk.gaps(path, names) if names and present else ():
            if gap.is_our_limit:
                self.give_up(gap.folder, gap.cause)
            else:
                self.set_status(gap.folder, Status.BROKEN, f"this folder cannot be read: {gap.cause}.")
        return present

    def walk(self, folder: str, depth: int = DEEPEST_SEARCH, skip: Container[str] = ()) -> Iterator[str]:
        """Search as `Disk.walk` does, and record any limit of whatloads that ends the search."""
        return self.disk.walk(folder, depth, skip, on_limit=self.give_up)

    def read(self, path: str) -> Content | None:
        """None for a file that is absent, or that cannot be read and gets its verdict here."""
        try:
            content = self.disk.content(path)
        except OSError as error:
            kind = self.disk.kind(path)
            if kind is Kind.LINK and self.is_fenced_off(self.disk.real(path)):
                self.set_status(path, Status.EXCLUDED, "it links out of the repository, and --no-home leaves that out.")
            elif error.errno == errno.EFBIG:
                self.give_up_if_over_limit(path, front_matter.OverLimit(None, str(error.strerror)))
            elif kind:
                cause = error.strerror or str(error)
                self.set_status(path, Status.BROKEN, f"it cannot be read: {cause[:1].lower()}{cause[1:]}.")
            return None
        if paths.extension(path) not in kinds.SETTINGS and (fault := content.parsed(front_matter.over_limit)):
            self.give_up_if_over_limit(path, replace(fault, cause=f"its front matter is too complex ({fault.cause})"))
        return content

    def parse(self, path: str, content: Content, parser: Callable[[bytes], T]) -> T:
        """Parse a file, and give up on it if the parser stops at a limit of whatloads."""
        result = content.parsed(parser)
        self.give_up_if_over_limit(path, result)
        return result

    def peek(self, path: str) -> bytes:
        """Unlike `read`, it gives no verdict. Empty for a file that cannot be read."""
        try:
            return self.disk.content(path).data
        except OSError:
            return b""

    def is_in_repository(self, path: str | None) -> bool:
        """Whether it lies in the repository."""
        return path is not None and paths.is_within(path, self.naming.root)

    def is_fenced_off(self, path: str) -> bool:
        return not self._sees_home and not self.is_in_repository(path)

    def find(self, wanted: Callable[[str], bool]) -> list[str]:
        """The repository's notable files whose name is wanted."""
        found = (path for path in self._candidate_files() if wanted(paths.name(path)))
        return [path for path in (paths.child(self.naming.root, path) for path in found) if self.disk.kind(path)]

    def unread_candidates(self) -> Iterator[Candidate]:
        """The repository's candidates that have no verdict yet."""
        if not self.explain_unread:
            return
        for path in self._candidate_files():
            candidate = self.sources.classify(self.naming.root, path)
            if candidate and candidate.path not in self._file_statuses and candidate.path not in self.scenario.without:
                yield candidate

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
        """Of several verdicts on one file, the first with the first status that fits stands."""
        asked, path = path, self.disk.spelt_as_seen(path)
        if status is Status.SHADOWED and cause and cause != asked and self.disk.spelt_as_seen(cause) == path:
            return  # two spellings of one file
        known = self._file_statuses.get(path)
        if known is None or _RANK[status] < _RANK[known.status]:
            if asked != path and status in _SHARED_BY_LINK:
                only = "which works only on a disk that ignores letter case"
                self.notice(f"The agent asks for it as {self.naming.show(asked)}, {only}.", path)
            evidence = evidence or self.agent.evidence
            cause = cause and self.show(cause)
            self._file_statuses[path] = FileStatus(self.show(path), status, reason, evidence, line, cause, text)

    def notice(self, text: str, path: str | None = None, line: int | None = None, *, guess: bool = False) -> None:
        self._notices[Notice(text, path and self.show(path), line, guess)] = None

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

    def report(
        self, code: Code, path: str, cause: str, message: str, fix: str, *, line: int | None = None, hint: bool = False
    ) -> None:
        """Record a flaw. Of several with one code, path and cause, the first stands."""
        if self.audit:
            self._problems.setdefault(
                (code, path, cause), Problem(code, self.show(path), cause, message, fix, line, hint)
            )

    def overrule_fixes(self, wanted: Callable[[Problem], bool], fix: str) -> None:
        self._problems = {
            key: replace(problem, fix=fix) if wanted(problem) else problem for key, problem in self._problems.items()
        }

    def status_of(self, path: str) -> FileStatus | None:
        return self._file_statuses.get(self.disk.spelt_as_seen(path))

    def assume(self, text: str) -> None:
        self._assumptions[text] = None

    def explain_no_effect(self, attachment: str, why: str) -> None:
        """Say why an attachment pulls in nothing, should that be the outcome. The first reason stands."""
        self._idle.setdefault(attachment, why)

    def unknown_skill(self, name: str, usable: Iterable[str]) -> None:
        self.notice(f'No skill "{name}" can be used here, so nothing loads. {did_you_mean(name, usable)}')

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
        """A piece of the user's own text."""
        trigger = trigger and self.show(trigger)
        return Part(text, Owner.USER, layer, path and self.show(path), label, note, depth, trigger, cut)

    def entry(
        self, layer: str, path: str, text: str, name: str = "", *, trigger: str | None = None, cut: str = ""
    ) -> Part:
        """A file's line in an index."""
        trigger = trigger and self.show(trigger)
        return Part(text, Owner.USER, layer, self.show(path), name, trigger=trigger, cut=cut, is_entry=True)

    def chat(self, text: str, path: str | None = None, *, cut: str = "") -> Part:
        """The message, or an attachment's own contents."""
        return Part(text, Owner.CHAT, "", path and self.show(path), "" if path else "Your message", cut=cut)

    def finish(self, chosen_because: str) -> Context:
        if not self.only_counted:
            read = (path for path, file_status in self._file_statuses.items() if file_status.status in _READ)
            text_links.point_out(self, read, ((path, bool(names)) for _, path, names in self._lookups))
        if left := tuple(self.unread_candidates()):
            self.once(_judge_unread, left)
        triggers = {part.trigger for part in self.parts}
        attachments = tuple(self._outcome(path, triggers) for path in self.scenario.attachments)
        notices = [notice for notice in self._notices if notice.path not in self._unparsed]
        problems = [problem for problem in self._problems.values() if problem.path not in self._unparsed]
        for hit, line in self._limits_hit.items():
            notices.append(Notice(hit.explanation, hit.path, line))
            if self.audit:
                problems.append(hit.as_problem(line))
        return Context(
            agent=self.agent.id,
            chosen_because=chosen_because,
            scenario=self.scenario,
            naming=self.naming,
            base=self.show(self.base),
            scope=self.scope,
            parts=tuple(self.parts),
            files=tuple(sorted(self._file_statuses.values(), key=lambda file_status: file_status.path)),
            lookups=tuple(self._lookups.values()),
            skills=tuple(self.skills),
            agent_definitions=tuple(self.agent_definitions),
            attachments=attachments,
            notices=tuple(notices),
            assumptions=tuple(self._assumptions),
            choices=self.choices,
            problems=tuple(problems),
            limits_hit=tuple(self._limits_hit),
        )

    def credit_link_targets(self) -> None:
        """A file that the agent reaches through a link shares the link's fate. Call it before the survey."""
        for path, file_status in list(self._file_statuses.items()):
            real = self.disk.real(path)
            if real != path and file_status.status in _SHARED_BY_LINK and self.is_in_repository(real):
                known = self._file_statuses.get(real)
                if known is None or _RANK[file_status.status] < _RANK[known.status]:
                    reason = f"the agent reaches it through the link {file_status.path}, whose status it shares."
                    self._file_statuses[real] = replace(
                        file_status, path=self.show(real), reason=reason, link=file_status.path
                    )

    def _outcome(self, path: str, triggers: set[str | None]) -> Attachment:
        shown = self.show(path)
        exists = self.disk.kind(path) is not None
        if not exists:
            self._notices[Notice("This attachment does not exist yet.", shown, is_routine=True)] = None
        idle = ""
        if shown not in triggers:
            idle = self._idle.get(path, "no scoped rule or nested file covers it")
            self._notices[Notice(f"This attachment pulls in nothing: {idle}.", shown, is_routine=True)] = None
        return Attachment(shown, exists, idle)


class _NotToShareError(Exception):
    pass


class _Bench(ContextBuilder):
    """Where a step is taken for all questions. It lacks what differs between them."""

    def __init__(self, builder: ContextBuilder) -> None:
        nowhere = Scenario(builder.naming.root, builder.agent.id, home=builder.scenario.home)
        super().__init__(
            builder.agent,
            nowhere,
            builder.machine,
            builder.disk,
            builder.naming,
            builder.sources,
            tuple,
            survey=False,
            audit=builder.audit,
        )
        self.only_counted = builder.only_counted
        self.is_complete = False
        del (
            self.working_dir,
            self.base,
            self.options,
            self.explain_unread,
            self.parts,
            self.agent_definitions,
            self.choices,
        )
        del self._candidate_files, self._idle
        if builder.audit:  # a search for flaws may look at the attachments of its own accord
            del self.scenario

    def status_of(self, path: str) -> FileStatus | None:
        raise _NotToShareError

    def __getattr__(self, name: str) -> NoReturn:
        raise _NotToShareError


def _judge_unread(builder: ContextBuilder, candidates: Iterable[Candidate]) -> None:
    for candidate in candidates:
        builder.set_status(
            candidate.path, Status.IGNORED, builder.sources.not_read_here(builder.agent.id, candidate.readers)
        )


@lru_cache(maxsize=2)
def _remembering(naming: paths.Naming) -> Callable[[str], str]:
    """`naming.show`, which every context asks about the same few thousand paths."""
    return lru_cache(maxsize=16384)(naming.show)
