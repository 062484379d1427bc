"""Keeps the answer current. One thread owns the project, so whoever listens never waits for a scan."""

import os
import threading
import time
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, replace

from whatloads import paths
from whatloads.agents.registry import AGENTS
from whatloads.analysis import changes, compare, support
from whatloads.analysis.changes import Changes
from whatloads.analysis.compare import Comparison
from whatloads.analysis.support import SupportFile
from whatloads.disk.tree import Tree
from whatloads.disk.watch import Listener, Watcher
from whatloads.errors import UsageError
from whatloads.formats.tokens import count_tokens, load_vocabulary
from whatloads.globs.trial import Draft
from whatloads.globs.workbench import Bench, Workbench
from whatloads.model import Context, Part
from whatloads.project import Project
from whatloads.situation import Situation

TIMER_SECONDS = 2.0
_PAUSE_IN_TYPING = 0.25
_COARSEST_CLOCK = 2.0  # FAT keeps times to two seconds


@dataclass(frozen=True, eq=False)
class Snapshot:
    context: Context | None = None
    tree: Tree | None = None
    """None until the repository has been scanned; until then, files that the agent never reaches have no verdict."""
    changes: Changes = field(default_factory=Changes)
    """The latest change. It stands until there is another."""
    support: Mapping[str, tuple[SupportFile, ...]] = field(default_factory=dict)
    """By the skill's path, once asked for."""
    comparison: Comparison = field(default_factory=Comparison)
    """Kept current only while it is asked for. It fills in agent by agent."""
    by_message: tuple[Part, ...] = ()
    """The user's own parts that would not be there without the message."""
    error: str = ""
    """Why `context` is not the answer to the question at hand, but an earlier one."""
    refused: Situation | None = None
    """The new question that caused the error, if it was not a change on disk."""
    watch_fault: str = ""
    changed_at: float | None = None
    """When a change on disk last altered the answer."""


@dataclass
class _Work:
    situation: Situation | None = None
    changed: set[str] = field(default_factory=set)
    unseen: set[str] = field(default_factory=set)
    """Folders in which changes may have gone unreported."""
    watch_fault: str = ""
    extras: bool = False
    """Whether the support files, the comparison or the coverage may be wanted and out of date."""
    redrafted: bool = False


class Live:
    def __init__(
        self,
        project: Project,
        publish: Callable[[Snapshot], None],
        publish_bench: Callable[[Bench], None] = lambda _: None,
        *,
        watch: bool = True,
    ) -> None:
        self._workbench = Workbench(project, publish_bench, self._gives_way)
        self._wants_globs = False
        self._draft: Draft | None = None
        self._project = project
        self._publish = publish
        self._watcher = Watcher(Listener(self.changed, self._may_have_missed, self._watch_failed)) if watch else None
        self._signal = threading.Condition()
        self._work = _Work()
        self._busy = False
        self._stopped = False
        self._yielded_to_a_change = False
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._situation: Situation | None = None
        self._snapshot = Snapshot()
        self._wants_support = False
        self._compares_all: bool | None = None
        self._tree_folders: tuple[Tree | None, frozenset[str]] = (None, frozenset())
        self._read_since = time.time()

    @property
    def is_idle(self) -> bool:
        with self._signal:
            return not self._busy and self._work == _Work()

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        with self._signal:
            self._stopped = True
            self._signal.notify()
        if self._watcher:
            self._watcher.stop()

    def ask(self, situation: Situation) -> None:
        with self._signal:
            self._work.situation = situation
            self._signal.notify()

    def changed(self, changed: Collection[str]) -> None:
        with self._signal:
            self._work.changed.update(changed)
            self._signal.notify()

    def reread(self) -> None:
        self.changed({paths.upward(self._project.root)[-1], self._project.root})

    def want_support(self) -> None:
        """Skills' support files are read only from now on: they can outnumber all else."""
        if not self._wants_support:
            self._wants_support = True
            self._queue_extras()

    def want_comparison(self, all_agents: bool | None) -> None:
        """Of all agents, or of those in use; None ends it."""
        if all_agents != self._compares_all:
            self._compares_all = all_agents
            self._queue_extras()

    def want_globs(self, is_wanted: bool) -> None:
        if is_wanted != self._wants_globs:
            self._wants_globs = is_wanted
            self._queue_extras()

    def try_draft(self, draft: Draft | None) -> None:
        """Until it is None, every answer is as if the draft were saved."""
        with self._signal:
            self._draft, self._work.redrafted = draft, True
            self._signal.notify()

    def _queue_extras(self) -> None:
        with self._signal:
            self._work.extras = True
            self._signal.notify()

    def _gives_way(self) -> bool:
        """A question goes before the extras, which then start again; what they had read is remembered."""
        work = self._work
        # A change on disk goes first only once in a row, or a busy folder would hold the extras up for ever.
        is_changed = work.changed and not self._yielded_to_a_change
        if is_waiting := bool(work.situation or is_changed or work.redrafted or self._stopped):
            self._queue_extras()
        return is_waiting

    def _may_have_missed(self, folders: Collection[str]) -> None:
        with self._signal:
            self._work.unseen.update(folders)
            self._signal.notify()

    def _watch_failed(self, cause: str) -> None:
        with self._signal:
            self._work.watch_fault = cause
            self._signal.notify()

    def _run(self) -> None:
        while True:
            with self._signal:
                self._busy = False
                timeout = TIMER_SECONDS if self._snapshot.watch_fault else None
                if not self._signal.wait_for(lambda: self._stopped or self._work != _Work(), timeout):
                    self._work.unseen.update(self._tree_folders[1] or [self._project.root])
                if self._stopped:
                    return
                work, self._work, self._busy = self._work, _Work(), True
            try:
                self._do(work)
            except (
                Exception
            ) as error:  # the thread must outlive a fault of ours, or the screen would freeze unexplained
                self._update(error=f"Internal error: {error!r}")

    def _do(self, work: _Work) -> None:
        self._yielded_to_a_change = work.extras and bool(work.changed)
        if work.watch_fault:
            self._update(watch_fault=work.watch_fault)
        changed = work.changed | self._find_unreported(work.unseen)
        outdated = self._project.changed(changed) if changed else False
        if situation := work.situation or (self._situation if outdated else None):
            self._answer(situation, is_new=work.situation is not None)
        is_due = situation or work.extras or work.redrafted
        if is_due and (self._wants_globs or self._draft or self._workbench.drafts or work.redrafted):
            self._tune()
        if is_due and (context := self._snapshot.context):
            if self._compares_all is not None:
                self._compare(context.situation)
            if self._wants_support:
                self._count_support(context)
        if self._watcher and not self._snapshot.watch_fault and not self._stopped:
            self._watcher.cover(self._project.store.folders_asked(), self._folders_of_tree())

    def _answer(self, situation: Situation, *, is_new: bool) -> None:
        project, before = self._project, self._snapshot
        try:
            if project.scanned is None:
                self._update(context=_counted(project.context(situation, survey=False)))
            context = _counted(project.context(replace(situation, drafts=self._workbench.drafts)))
        except UsageError as error:
            was_sound = before.context and (before.refused or not before.error)
            refused = situation if is_new and was_sound else None
            self._situation = self._situation if refused else situation
            self._update(error=str(error), refused=refused, tree=project.tree())
            return
        self._situation = context.situation
        latest, changed_at = Changes(), before.changed_at
        if before.context and before.tree and before.context.agent == context.agent:
            latest = changes.between(before.context, context)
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

    def _by_message(self, context: Context) -> tuple[Part, ...]:
        if not context.situation.message:
            return ()
        silent = self._project.context(replace(context.situation, message=""), survey=False)
        return changes.added_parts(silent, context)

    def _tune(self) -> None:
        if not (context := self._snapshot.context):
            return
        draft = self._draft
        self._workbench.try_out(context, draft)
        if self._workbench.drafts != context.situation.drafts:
            if draft:
                with self._signal:  # a new prompt redraws every pane, which would hold up the next key
                    self._signal.wait_for(lambda: self._work.redrafted, _PAUSE_IN_TYPING)
            if self._gives_way():
                return
            self._answer(context.situation, is_new=True)
        if not draft:
            self._workbench.cover(self._snapshot.context or context)

    def _compare(self, situation: Situation) -> None:
        in_use = AGENTS if self._compares_all else (*compare.agents_in_use(self._project), situation.agent)
        agents = tuple(agent for agent in AGENTS if agent in in_use)
        # Earlier columns stand in until their turn, so that the grid does not flicker.
        columns = {agent: column for agent, column in self._snapshot.comparison.columns.items() if agent in agents}
        faults = {}
        for agent in agents:
            if self._gives_way():
                return
            is_new = agent not in columns
            try:
                columns[agent] = compare.column(self._project, situation, agent)
                _counted(columns[agent].context)
            except UsageError as error:
                faults[agent] = str(error)
                columns.pop(agent, None)
            if is_new or agent == agents[-1]:
                comparison = Comparison(agents, dict(columns), dict(faults))
                _ = comparison.unread
                self._update(comparison=comparison)

    def _count_support(self, context: Context) -> None:
        disk = self._project.disk(context.situation)
        found = {}
        for skill in context.skills:
            if self._gives_way():
                return
            count_tokens(skill.body)
            found[skill.path] = support.support_files(disk, context, skill)
        if found != self._snapshot.support:
            self._update(support=found)

    def _find_unreported(self, folders: set[str]) -> set[str]:
        if not folders:
            return set()
        found = self._project.store.outdated()
        for folder in folders:
            try:
                if os.stat(folder).st_mtime >= self._read_since - _COARSEST_CLOCK:
                    found.add(paths.child(folder, "."))  # stands for any entry of the folder
            except OSError:
                found.add(folder)
        if self._snapshot.watch_fault:
            self._read_since = time.time() - TIMER_SECONDS
        return found

    def _folders_of_tree(self) -> frozenset[str]:
        tree = self._project.scanned
        if tree and tree is not self._tree_folders[0]:
            found = frozenset(paths.child(tree.root, path) if path else tree.root for path in tree.folders)
            self._tree_folders = tree, found
        return self._tree_folders[1]

    def _update(self, **fields: object) -> None:
        self._snapshot = replace(self._snapshot, **fields)  # type: ignore[arg-type]
        if not self._stopped:
            self._publish(self._snapshot)


def _counted(context: Context) -> Context:
    """Count here what the screen will ask for, so that drawing never waits."""
    load_vocabulary()
    _ = context.tokens, context.vendor_tokens, context.chat_tokens, context.verdicts
    return context
