"""The worker thread owns the project and builds every context, so that the screen never waits for a scan."""

import threading
import time
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from contextvars import copy_context
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

from whatloads import paths
from whatloads.analysis import applications, changes, chat_losses, several
from whatloads.analysis.changes import Changes
from whatloads.errors import UsageError
from whatloads.formats.tokens import load_vocabulary
from whatloads.live import extras
from whatloads.live.change_monitor import ChangeMonitor
from whatloads.live.extras import Extras
from whatloads.live.inbox import Inbox, Work
from whatloads.live.snapshot import Snapshot
from whatloads.live.summary import Setup
from whatloads.model import Context, Part
from whatloads.project import Project
from whatloads.scenario import Scenario

if TYPE_CHECKING:
    from whatloads.globs.trial import Draft
    from whatloads.globs.workbench import GlobResults, Workbench

_TYPING_PAUSE_SECONDS = 0.25
_SUMMARY_PAUSE_SECONDS = 0.3
"""The summary waits this long after a key or a new context, because it competes with drawing for the interpreter."""
_LARGE_REPOSITORY_FILES = 10_000
_LARGE_REPOSITORY_PAUSE_SECONDS = 2.0
"""There, one step of the summary can take a second, which must not fall between two keys or two saves."""


class _Interrupted(Exception):
    """More urgent work has arrived while the extras were being computed, or the summary is out of date already."""


class Worker:
    """Turns scenarios and changes on disk into snapshots.

    Any thread may call the public methods, which return at once. The two callbacks run on the worker's thread.
    With `summary`, it works out the worst case and the findings whenever it has nothing else to do.
    """

    def __init__(
        self,
        project: Project,
        on_snapshot: Callable[[Snapshot], object],
        on_glob_results: "Callable[[GlobResults], None]" = lambda _: None,
        *,
        watch: bool = True,
        summary: bool = False,
    ) -> None:
        self._project = project
        self._on_snapshot = on_snapshot
        self._on_glob_results = on_glob_results
        self._inbox = Inbox()
        self._monitor = ChangeMonitor(project, self._inbox, watch=watch)
        self._extras = Extras()
        self._draft: Draft | None = None
        self._has_summary = summary
        self._screen_active_at = 0.0

        # Only the worker's thread uses the rest.
        self._snapshot = Snapshot()
        self._scenario: Scenario | None = None
        self._audit_scenario: Scenario | None = None
        """The context's scenario, started in the application's folder if one was picked from a folder above."""
        self._revision = 0
        self._is_blocked = False
        """Whether an error, such as a broken configuration file, keeps the scenario's context from being built."""
        self._draft_files: tuple[tuple[str, bytes], ...] = ()
        self._context_before_draft: Context | None = None

    @property
    def is_idle(self) -> bool:
        """Whether every request has been answered. The summary may still be on its way."""
        return self._inbox.is_idle

    def start(self) -> None:
        threading.Thread(target=copy_context().run, args=(self._run,), daemon=True).start()

    def stop(self) -> None:
        self._inbox.close()
        self._monitor.stop()

    def set_scenario(self, scenario: Scenario) -> None:
        with self._inbox.posting() as work:
            work.scenario = scenario

    def set_extras(self, wanted: Extras) -> None:
        """Choose the extras that are kept up to date from now on."""
        if wanted != self._extras:
            with self._inbox.posting() as work:
                self._extras = wanted
                work.needs_extras = True
                # If nothing else is wanted, the last tab's extras are finished, and are ready when the user returns.
                work.has_new_extras = wanted != Extras()

    def set_draft(self, draft: "Draft | None") -> None:
        """Build every context as if the edited pattern were saved. None ends the edit."""
        with self._inbox.posting() as work:
            self._draft = draft
            work.has_new_draft = True

    def note_input(self) -> None:
        """Hold back the summary for a moment, so that the screen answers the user's key or click first."""
        self._screen_active_at = time.monotonic()

    def report_changes(self, changed_paths: Collection[str]) -> None:
        self._monitor.report_changes(changed_paths)

    def reread(self) -> None:
        """Treat every file as changed."""
        file_system_root = paths.upward(self._project.root)[-1]
        self.report_changes({file_system_root, self._project.root})

    @cached_property
    def _workbench(self) -> "Workbench":
        from whatloads.globs.workbench import Workbench

        return Workbench(self._project, self._on_glob_results, self._inbox.should_interrupt)

    def _run(self) -> None:
        while not self._inbox.is_closed:
            self._serve(self._inbox.take(timeout=self._monitor.seconds_until_poll))
            while self._is_summary_due():
                with self._publishing_errors(), suppress(_Interrupted):
                    self._update_summary()
                    self._monitor.update_watches()

    def _serve(self, work: Work) -> None:
        if self._inbox.is_closed:
            return
        with self._publishing_errors():
            self._process(work)
        with self._publishing_errors():
            self._monitor.update_watches()

    @contextmanager
    def _publishing_errors(self) -> Iterator[None]:
        """The thread must outlive any error, or the screen would freeze without an explanation."""
        try:
            yield
        except UsageError as error:
            self._publish(replace(self._snapshot, error=str(error), rejected_scenario=None))
        except Exception as error:
            self._publish(replace(self._snapshot, error=f"Internal error: {error!r}", rejected_scenario=None))

    def _process(self, work: Work) -> None:
        if work.watch_error is not None and work.watch_error != self._snapshot.watch_error:
            self._publish(replace(self._snapshot, watch_error=work.watch_error))

        changed_paths = self._monitor.collect_changes(work)
        is_outdated = self._project.changed(changed_paths) if changed_paths else False
        if is_outdated:
            self._revision += 1
        scenario = work.scenario
        if scenario is None and is_outdated:
            scenario = self._scenario
        if scenario is not None:
            self._update_context(scenario, is_requested=work.scenario is not None)

        if self._is_blocked:
            return  # The extras would meet the same error. They are computed with the next context.
        if scenario is not None or work.needs_extras or work.has_new_draft:
            if self._extras.coverage or self._has_open_edit() or work.has_new_draft:
                self._update_glob_results()
            with suppress(_Interrupted):
                self._update_extras()

    def _has_open_edit(self) -> bool:
        """Return whether a pattern is being edited, or the context has not yet caught up with the end of an edit."""
        context = self._snapshot.context
        return bool(self._draft or self._draft_files or (context and context.scenario.drafts))

    def _update_context(self, scenario: Scenario, *, is_requested: bool) -> None:
        """Build and publish the scenario's context. `is_requested` is false if a change on disk is the cause."""
        previous = self._snapshot
        try:
            if self._project.scanned is None and previous.context is None:
                # The prompt needs no file list, so it is shown while the repository is being scanned.
                first = self._project.context(scenario, explain_unread=False).counted()
                self._publish(replace(previous, context=first, has_solutions=applications.is_in_solution(first)))
            load_vocabulary()
            context = self._project.context(replace(scenario, drafts=self._draft_files)).counted()
            agents_in_use = previous.agents_in_use
            if not (is_requested and agents_in_use):
                agents_in_use = several.covered(self._project).agents
        except UsageError as error:
            self._publish_failure(scenario, error, is_requested=is_requested)
            return
        self._scenario = context.scenario
        self._is_blocked = False
        self._screen_active_at = time.monotonic()

        latest_changes = Changes()
        changed_at = previous.changed_at
        if previous.context and previous.tree and changes.is_same_subject(previous.context, context):
            # While a pattern is edited, the changes are those of the whole edit, and not of the last keystroke.
            baseline = self._context_before_draft or previous.context
            self._context_before_draft = baseline if self._draft else None
            latest_changes = changes.between(baseline, context)
            if not is_requested:
                if latest_changes:
                    changed_at = time.time()
                else:
                    latest_changes = previous.changes
        else:
            self._context_before_draft = None

        self._audit_scenario = applications.from_its_root(self._project, context)
        self._publish(
            replace(
                self._snapshot,
                context=context,
                setup=Setup(self._audit_scenario.new_chat(), self._revision, applications.chosen_target(context)),
                tree=self._project.tree(),
                changes=latest_changes,
                message_parts=self._message_parts(context),
                chat_losses=chat_losses.compared_with_main_chat(self._project, context),
                has_solutions=applications.has_any(self._project, context),
                agents_in_use=agents_in_use,
                error="",
                rejected_scenario=None,
                changed_at=changed_at,
            )
        )

    def _publish_failure(self, scenario: Scenario, error: UsageError, *, is_requested: bool) -> None:
        """Reject the scenario if the error lies in it alone. Otherwise keep it, to try again when a file changes."""
        if is_requested and self._previous_scenario_works():
            rejected = scenario
        else:
            rejected = None
            self._scenario = scenario
        self._is_blocked = rejected is None
        self._publish(replace(self._snapshot, error=str(error), rejected_scenario=rejected, tree=self._project.tree()))

    def _previous_scenario_works(self) -> bool:
        if self._snapshot.context is None:
            return False
        try:
            self._project.context(self._snapshot.context.scenario, explain_unread=False)
        except UsageError:
            return False
        return True

    def _message_parts(self, context: Context) -> tuple[Part, ...]:
        if not context.scenario.message:
            return ()
        without_message = self._project.context(replace(context.scenario, message=""), explain_unread=False)
        return changes.added_parts(without_message, context)

    def _update_glob_results(self) -> None:
        """Match the edited pattern and rebuild the context with it, or compute the coverage if none is edited."""
        context = self._snapshot.context
        if context is None:
            return
        draft = self._draft
        self._workbench.try_out(context, draft)
        self._draft_files = self._workbench.drafts
        if self._draft_files != context.scenario.drafts:
            if draft:  # A new context redraws every pane, which would delay the next keystroke.
                self._inbox.wait_for_new_draft(_TYPING_PAUSE_SECONDS)
            if self._inbox.should_interrupt():
                return
            self._update_context(context.scenario, is_requested=True)
        if not draft:
            self._context_before_draft = None
            self._workbench.cover(self._snapshot.context or context)

    def _update_extras(self) -> None:
        """Publish each wanted extra as soon as it is ready. Raises `_Interrupted`."""
        context = self._snapshot.context
        if context is None:
            return
        wanted = self._extras
        if wanted.applications:
            previous = self._snapshot.applications
            for rows in extras.list_applications(self._project, context.scenario, previous, self._checkpoint):
                if rows != self._snapshot.applications:
                    self._publish(replace(self._snapshot, applications=rows))
        if wanted.comparison:
            for comparison in extras.compare_agents(
                self._project,
                context.scenario,
                self._snapshot.comparison,
                self._checkpoint,
                wanted,
            ):
                self._publish(replace(self._snapshot, comparison=comparison))
        if wanted.support:
            support = extras.find_support_files(self._project, context, self._checkpoint)
            if support != self._snapshot.support:
                self._publish(replace(self._snapshot, support=support))
        if wanted.audit and self._snapshot.audited_context is not context:
            self._update_audit(self._audit_scenario or context.scenario, self._checkpoint)
        if wanted.breakdown and self._snapshot.broken_down_context is not context:
            self._update_breakdown(context)

    def _update_audit(self, scenario: Scenario, checkpoint: extras.Checkpoint) -> None:
        try:
            audit, error = extras.run_audit(self._project, scenario, checkpoint), ""
        except UsageError as cause:
            audit, error = None, str(cause)
        context, setup = self._snapshot.context, self._snapshot.setup
        self._publish(
            replace(
                self._snapshot,
                audit=audit,
                audit_error=error,
                audited_context=context if self._audit_scenario == scenario else None,
                audited_setup=setup if setup and setup.scenario == scenario else None,
            )
        )

    def _update_breakdown(self, context: Context) -> None:
        try:
            breakdown, error = extras.break_down_costs(self._project, context, self._checkpoint), ""
        except UsageError as cause:
            breakdown, error = None, str(cause)
        self._publish(replace(self._snapshot, breakdown=breakdown, broken_down_context=context, breakdown_error=error))

    def _is_summary_due(self) -> bool:
        snapshot = self._snapshot
        if not self._has_summary or self._inbox.is_closed or snapshot.setup is None:
            return False
        if snapshot.blocking_error or self._has_open_edit():
            return False
        return not (snapshot.is_worst_case_current and snapshot.is_audit_current)

    def _update_summary(self) -> None:
        """Work out the worst case, or else the findings. Raises `_Interrupted`."""
        setup = self._snapshot.setup
        assert setup is not None

        def checkpoint() -> None:
            self._serve_until_a_pause()
            if self._snapshot.setup != setup or not self._is_summary_due():
                raise _Interrupted

        checkpoint()
        if self._snapshot.is_worst_case_current:
            self._update_audit(setup.scenario, checkpoint)
        else:
            worst_case = extras.find_worst_case(self._project, setup, checkpoint)
            self._publish(replace(self._snapshot, worst_case=worst_case))

    def _serve_until_a_pause(self) -> None:
        """Answer requests in the middle of the summary, which need not start again unless they change its setup."""
        tree = self._snapshot.tree
        is_large = tree is not None and tree.file_count >= _LARGE_REPOSITORY_FILES
        pause = _LARGE_REPOSITORY_PAUSE_SECONDS if is_large else _SUMMARY_PAUSE_SECONDS
        while not self._inbox.is_closed:
            pause_ends_in = self._screen_active_at + pause - time.monotonic()
            work = self._inbox.take(timeout=max(pause_ends_in, 0))
            if not work.is_empty or self._monitor.seconds_until_poll == 0:
                self._serve(work)
            elif pause_ends_in <= 0:
                return

    def _checkpoint(self) -> None:
        if self._inbox.should_interrupt():
            raise _Interrupted

    def _publish(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        if not self._inbox.is_closed:
            self._on_snapshot(snapshot)
