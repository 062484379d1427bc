"""One thread owns the project and answers questions in turn, so whoever listens never waits for a scan."""

import threading
import time
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

from whatloads import paths
from whatloads.analysis import changes
from whatloads.analysis.changes import Changes
from whatloads.errors import UsageError
from whatloads.formats.tokens import load_vocabulary
from whatloads.live import extras
from whatloads.live.inbox import Inbox, Work
from whatloads.live.lookout import Lookout
from whatloads.live.snapshot import Snapshot, Wanted
from whatloads.model import Context, Part
from whatloads.project import Project
from whatloads.scenario import Scenario

if TYPE_CHECKING:
    from whatloads.globs.trial import Draft
    from whatloads.globs.workbench import GlobResults, Workbench

_PAUSE_IN_TYPING = 0.25


class _GaveWay(Exception):
    pass


class Live:
    def __init__(
        self,
        project: Project,
        publish: Callable[[Snapshot], None],
        publish_bench: "Callable[[GlobResults], None]" = lambda _: None,
        *,
        watch: bool = True,
    ) -> None:
        self._project = project
        self._publish = publish
        self._inbox = Inbox()
        self._lookout = Lookout(project, self._inbox, watch=watch)
        self._publish_bench = publish_bench
        self._drafts: tuple[tuple[str, bytes], ...] = ()
        self._wanted = Wanted()
        self._draft: Draft | None = None
        self._before_the_edit: Context | None = None
        self._scenario: Scenario | None = None
        self._has_no_answer = False
        self._snapshot = Snapshot()

    @property
    def is_idle(self) -> bool:
        return self._inbox.is_idle

    @cached_property
    def _workbench(self) -> "Workbench":
        from whatloads.globs.workbench import Workbench

        return Workbench(self._project, self._publish_bench, self._inbox.gives_way)

    def start(self) -> None:
        threading.Thread(target=self._run, daemon=True).start()

    def stop(self) -> None:
        self._inbox.close()
        self._lookout.stop()

    def ask(self, scenario: Scenario) -> None:
        with self._inbox.posting() as work:
            work.scenario = scenario

    def changed(self, changed: Collection[str]) -> None:
        self._lookout.report(changed)

    def reread(self) -> None:
        self.changed({paths.upward(self._project.root)[-1], self._project.root})

    def want(self, wanted: Wanted) -> None:
        if wanted != self._wanted:
            with self._inbox.posting() as work:
                self._wanted, work.extras = wanted, True

    def try_draft(self, draft: "Draft | None") -> None:
        """Until it is None, every answer is as if the draft were saved."""
        with self._inbox.posting() as work:
            self._draft, work.redrafted = draft, True

    def _run(self) -> None:
        while (work := self._inbox.take(self._lookout.seconds_until_check)) and not self._inbox.is_closed:
            with self._showing_errors():
                self._do(work)
            with self._showing_errors():
                self._lookout.cover()

    @contextmanager
    def _showing_errors(self) -> Iterator[None]:
        """The thread must outlive any error, or the screen would freeze unexplained."""
        try:
            yield
        except UsageError as error:
            self._update(error=str(error), refused=None)
        except Exception as error:
            self._update(error=f"Internal error: {error!r}", refused=None)

    def _do(self, work: Work) -> None:
        if work.watch_fault is not None and work.watch_fault != self._snapshot.watch_fault:
            self._update(watch_fault=work.watch_fault)
        changed = self._lookout.changes_in(work)
        outdated = self._project.changed(changed) if changed else False
        if scenario := work.scenario or (self._scenario if outdated else None):
            self._answer(scenario, is_new=work.scenario is not None)
        if self._has_no_answer:
            return  # the extras would meet the same error, and are worked out with the next answer
        if scenario or work.extras or work.redrafted:
            if self._wanted.coverage or self._draft or self._drafts or work.redrafted:
                self._tune()
            with suppress(_GaveWay):
                self._add_extras()

    def _context(self, scenario: Scenario) -> Context:
        return self._project.context(replace(scenario, drafts=self._drafts)).counted()

    def _answer(self, scenario: Scenario, *, is_new: bool) -> None:
        project, before = self._project, self._snapshot
        try:
            if project.scanned is None and before.context is None:
                self._update(context=project.context(scenario, survey=False).counted())
            load_vocabulary()
            context = self._context(scenario)
        except UsageError as error:
            refused = scenario if is_new and self._can_go_back() else None
            self._scenario = self._scenario if refused else scenario
            self._has_no_answer = refused is None
            self._update(error=str(error), refused=refused, tree=project.tree())
            return
        self._scenario, self._has_no_answer = context.scenario, False
        latest, changed_at = Changes(), before.changed_at
        if not (before.context and before.tree and before.context.agent == context.agent):
            self._before_the_edit = None
        else:
            # While a pattern is edited, the change is that of the whole edit, not of its last key.
            earlier = self._before_the_edit or before.context
            latest = changes.between(earlier, context)
            self._before_the_edit = earlier if self._draft else None
            if not is_new:
                latest, changed_at = (latest, time.time()) if latest else (before.changes, changed_at)
        self._update(
            context=context,
            tree=project.tree(),
            changes=latest,
            by_message=self._by_message(context),
            error="",
            refused=None,
            changed_at=changed_at,
        )

    def _can_go_back(self) -> bool:
        """Whether the question on show still has an answer, so that an error lies in the new question alone."""
        if self._snapshot.context is None:
            return False
        try:
            self._project.context(self._snapshot.context.scenario, survey=False)
        except UsageError:
            return False
        return True

    def _by_message(self, context: Context) -> tuple[Part, ...]:
        if not context.scenario.message:
            return ()
        silent = self._project.context(replace(context.scenario, message=""), survey=False)
        return changes.added_parts(silent, context)

    def _tune(self) -> None:
        if not (context := self._snapshot.context):
            return
        draft = self._draft
        self._workbench.try_out(context, draft)
        self._drafts = self._workbench.drafts
        if self._drafts != context.scenario.drafts:
            if draft:  # a new prompt redraws every pane, which would hold up the next key
                self._inbox.wait_for_a_key(_PAUSE_IN_TYPING)
            if self._inbox.gives_way():
                return
            self._answer(context.scenario, is_new=True)
        if not draft:
            self._before_the_edit = None
            self._workbench.cover(self._snapshot.context or context)

    def _add_extras(self) -> None:
        project, wanted, before = self._project, self._wanted, self._snapshot
        if not (context := before.context):
            return
        scenario = context.scenario
        if wanted.comparison:
            stages = extras.comparisons(project, scenario, before.comparison, self._pause, all_agents=wanted.all_agents)
            for comparison in stages:
                self._update(comparison=comparison)
        if wanted.support and (support := extras.support_files(project, context, self._pause)) != before.support:
            self._update(support=support)
        if wanted.audit and before.audited is not context:
            try:
                self._update(audit=extras.findings(project, scenario, self._pause), audited=context, audit_fault="")
            except UsageError as error:
                self._update(audit=None, audited=context, audit_fault=str(error))

    def _pause(self) -> None:
        if self._inbox.gives_way():
            raise _GaveWay

    def _update(self, **fields: Any) -> None:
        self._snapshot = replace(self._snapshot, **fields)
        if not self._inbox.is_closed:
            self._publish(self._snapshot)
