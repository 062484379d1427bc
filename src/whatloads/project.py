"""A folder under inspection. It keeps what it has read, so the next scenario is cheap. It is not thread-safe."""

import os
from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import replace
from functools import partial

from whatloads import config, paths, typo_trials
from whatloads.agents import registry
from whatloads.disk import overlay
from whatloads.disk.cache import CachedStore
from whatloads.disk.checkout import Checkout
from whatloads.disk.deduplicating import DeduplicatingStore
from whatloads.disk.disk import Disk
from whatloads.disk.ignore import IgnoreFiles
from whatloads.disk.store import Kind, RealStore, Store
from whatloads.disk.tree import DEEPEST_FOLDER, MOST_FILES, Scanner, Tree
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.cost_probe import CostProbe
from whatloads.engine.memo import Memo
from whatloads.engine.recorder import Surroundings
from whatloads.errors import UsageError
from whatloads.model import Context, Measurement, Notice
from whatloads.scenario import Machine, Scenario
from whatloads.wording import series


class Project:
    def __init__(
        self,
        folder: str | os.PathLike[str],
        machine: Machine,
        source: Store | None = None,
        checkout: Checkout | None = None,
        roster: registry.Roster | None = None,
    ) -> None:
        """With a `source`, `folder` is a path of that store, and `checkout` is the real folder that the store shows."""
        self.machine = machine
        self.source = source or RealStore()
        self._contents = DeduplicatingStore(self.source)
        self.store = CachedStore(self._contents)
        self._disks: dict[tuple[bool, tuple[str, ...]], Disk] = {}
        self._memos: defaultdict[str, Memo] = defaultdict(Memo)
        self._tree: Tree | None = None
        disk = self.disk()
        try:
            self.working_dir = disk.real(os.fspath(folder) if source else paths.from_system(folder))
        except OSError:
            raise UsageError("The current folder no longer exists.") from None
        if (kind := disk.kind(self.working_dir)) is not Kind.FOLDER:
            raise UsageError(f"{os.fspath(folder)}: {'this is not a folder' if kind else 'no such folder'}.")
        try:
            self.source.listing(self.working_dir)
        except OSError as error:
            raise UsageError(f"{os.fspath(folder)}: this folder cannot be read ({error.strerror}).") from None
        self.root = disk.git_root(self.working_dir) or self.working_dir
        self.naming = paths.Naming(self.root, machine.home)
        if checkout is None and isinstance(self.source, RealStore):
            checkout = Checkout(self.root, _git_variables(machine))
        self.checkout = checkout
        self.roster = roster or registry.roster_in(disk, self.root)
        self._membership = checkout or IgnoreFiles(self.source, self.root)
        self._scanner = Scanner(self.source, self.root, self.roster.sources.interest, self._membership)

    def reopened(self) -> "Project":
        """Return the same folder with nothing read yet, for use on another thread."""
        return Project(self.working_dir, self.machine, self.source)

    def with_files(self, written: Mapping[str, bytes], removed: Collection[str]) -> "Project":
        """Return the project as it would be after these changes to real paths. It shares what has been read."""
        store = overlay.DraftStore(overlay.without(self.store, frozenset(removed)), written)
        project = Project(self.working_dir, self.machine, store, self.checkout, self.roster)
        project._tree = project._scanner.update(self.tree(), {*written, *removed})
        return project

    def locate(self, path: str | os.PathLike[str]) -> str:
        """Make a path from the shell absolute. If it reaches the repository through a link, that link is resolved."""
        written = os.fspath(path)
        if "\\" in written and not os.path.lexists(written):  # A script from Windows must work everywhere.
            written = written.replace("\\", "/")
        absolute = paths.from_system(self.naming.locate(written) if written.startswith("~/") else written)
        absolute = self.disk().spelt(absolute)
        if not paths.is_within(absolute, self.root):
            for folder in reversed(paths.upward(paths.parent(absolute))):
                if paths.is_within(real := self.disk().real(folder), self.root):
                    return paths.child(real, paths.relative(absolute, folder))
        return absolute

    def disk(self, scenario: Scenario | None = None) -> Disk:
        """Return the files as a scenario sees them. Without a scenario, nothing is hidden or added."""
        key = (scenario.home, scenario.without) if scenario else (True, ())
        if key not in self._disks:
            sees_home, hidden = key
            store = overlay.without(self.store, frozenset(self.disk().own_path(path) for path in hidden))
            self._disks[key] = Disk(store if sees_home else overlay.fenced(store, self.root))
        return self._disks[key].with_drafts(scenario.unsaved if scenario else ())

    @property
    def scanned(self) -> Tree | None:
        """The file list, or None if nothing has needed it yet."""
        return self._tree

    def tree(self) -> Tree:
        if self._tree is None:
            self._tree = self._scanner.scan()
        return self._tree

    def file_list_notices(self) -> list[Notice]:
        """Say where the file list is not what git would give for a full checkout."""
        notices = []
        if absent := self.tree().not_checked_out:
            text = f"This checkout is sparse and lacks {series(absent, most=3)}, so no answer takes that into account."
            notices.append(Notice(text))
        if self.checkout and self.checkout.problem:
            notices.append(Notice(f"The file list follows only the .gitignore files: {self.checkout.problem}"))
        return notices

    def choose(self, scenario: Scenario) -> tuple[Scenario, str]:
        """Return the scenario with an agent and checked options, and why that agent was chosen if none was named."""
        team = config.load(self.disk(), self.root).agents
        if scenario.agent is not None:
            name, because = scenario.agent, scenario.chosen_because
        elif team:
            name, because = team[0], f"{config.FILE_NAME} names it"
        else:
            name, because = registry.likeliest(
                self.disk(scenario), self.root, scenario.working_dir, self.tree().candidate_files
            )
        return registry.with_agent(scenario, registry.agent_named(name)), because

    def context(
        self, scenario: Scenario, *, explain_unread: bool = True, audit: bool = False, probe: CostProbe | None = None
    ) -> Context:
        """Answer a scenario.

        With `explain_unread`, the files that the agent never reaches get a status too. With `audit`, problems are
        reported. The agent fills in the `probe`, if there is one.
        """
        build = partial(self._build_context, explain_unread=explain_unread, audit=audit)
        context = build(scenario, probe=probe)
        if not (explain_unread or audit):
            return context
        return typo_trials.explained(context, self.disk(context.scenario), build, audit=audit)

    def measure(self, scenario: Scenario, probe: CostProbe | None = None) -> Measurement:
        """Build only the prompt of a scenario. The agent fills in the `probe`, if there is one."""
        scenario, _ = self.choose(scenario)
        builder = self._assemble(scenario, explain_unread=False, audit=False, probe=probe)
        self._record_limits_of_the_file_list(builder)
        return builder.measure()

    def _build_context(
        self, scenario: Scenario, *, explain_unread: bool, audit: bool, probe: CostProbe | None = None
    ) -> Context:
        scenario, chosen_because = self.choose(scenario)
        builder = self._assemble(scenario, explain_unread=explain_unread, audit=audit, probe=probe)
        if explain_unread or audit:
            builder.explain_later(self._record_limits_of_the_file_list, builder)
        if explain_unread:
            builder.explain_later(self._explain_gaps_in_the_file_list, builder)
            builder.explain_later(self._explain_bad_descriptions, builder)
        builder.explain_later(self._explain_missing_hidden_files, builder)
        return builder.finish(chosen_because)

    def _assemble(
        self, scenario: Scenario, *, explain_unread: bool, audit: bool, probe: CostProbe | None
    ) -> ContextBuilder:
        """Run the agent's code for a scenario that has been through `choose`."""
        disk = self.disk(scenario)
        if not disk.is_folder(scenario.working_dir):
            raise UsageError(f"The working directory {self.naming.show(scenario.working_dir)} is gone.")
        agent = self.roster.agent(scenario.agent or "")
        machine = self.machine if scenario.home else replace(self.machine, home=None, variables={})
        memo = None
        if not scenario.unsaved:  # A scenario with drafts has a disk of its own, so it can share no step.
            memo = self._memos[agent.id]
            memo.start_prompt()
        sources = self.roster.sources
        builder = ContextBuilder(
            Surroundings(agent, machine, disk, self.naming, sources, sees_home=scenario.home, store=self.store),
            scenario,
            partial(self._candidate_files, scenario),
            explain_unread=explain_unread,
            audit=audit,
            probe=probe,
            memo=memo,
        )
        agent.assemble(builder)
        return builder

    def _explain_gaps_in_the_file_list(self, builder: ContextBuilder) -> None:
        for folder, cause in self.tree().gaps:
            if not builder.status_of(folder):
                builder.notice(f"The files in this folder are not listed: {cause}.", folder)
        for notice in self.file_list_notices():
            builder.notice(notice.text)

    def _explain_bad_descriptions(self, builder: ContextBuilder) -> None:
        for error in self.roster.errors.values():
            path = paths.child(self.root, error.file)
            builder.notice(f"This agent is left out: {error.cause}", path, error.line, essential=True)

    def _explain_missing_hidden_files(self, builder: ContextBuilder) -> None:
        for path in builder.scenario.without:
            if self.disk().kind(path) is None:
                builder.notice("--without names it, but there is no such file.", path)

    def _record_limits_of_the_file_list(self, builder: ContextBuilder) -> None:
        """Record where the list ends early, because a nested file or an attachment may lie beyond."""
        if not self.tree().complete:
            builder.hit_limit(self.root, f"it contains more than the {MOST_FILES:,} entries that whatloads lists")
        for folder, _ in self.tree().gaps:
            if paths.relative(folder, self.root).count("/") >= DEEPEST_FOLDER:
                builder.give_up(folder, f"it is below the {DEEPEST_FOLDER} levels of folders that whatloads lists")

    def _candidate_files(self, scenario: Scenario) -> list[str]:
        """Return the candidate files of the file list, and the scenario's imaginary files, as paths from the root."""
        if not scenario.imagined:
            return self.tree().candidate_files
        inside = (paths.relative(path, self.root) for path, _ in scenario.imagined if paths.is_within(path, self.root))
        return sorted({*self.tree().candidate_files, *inside})

    def changed(self, changed: Collection[str]) -> bool:
        """Take note of paths that changed on disk, and return whether any answer may differ."""
        outdated = self.store.forget(changed)
        if outdated:
            self._disks.clear()
            self._contents.clear()
            self._memos.clear()
        if outdated and (roster := registry.roster_in(self.disk(), self.root)) is not self.roster:
            self.roster = roster
            registry.bind(roster)
            self._membership.refresh()
            self._scanner = Scanner(self.source, self.root, roster.sources.interest, self._membership)
            self._tree = None  # Other files are candidates now.
            return True
        before = self._tree
        if before is not None:
            self._tree = self._scanner.update(before, changed)
        return outdated or self._tree is not before


def _git_variables(machine: Machine) -> dict[str, str]:
    """Return this process's environment, with git's configuration in the machine's home folder."""
    variables = {name: value for name, value in os.environ.items() if name not in ("HOME", "XDG_CONFIG_HOME")}
    if machine.home:
        variables["HOME"] = paths.native(machine.home)
    if config_home := machine.variables.get("XDG_CONFIG_HOME"):
        variables["XDG_CONFIG_HOME"] = config_home
    return variables
