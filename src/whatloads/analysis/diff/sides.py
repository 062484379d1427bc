"""Turns the revisions that the user typed into the two sides of a diff, each with a project of its own."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, replace
from typing import NamedTuple

from whatloads import config, paths
from whatloads.agents import registry
from whatloads.agents.registry import SOURCES, Roster
from whatloads.analysis.several import Covered, choose
from whatloads.disk.disk import Disk
from whatloads.disk.git import Git, GitError
from whatloads.disk.ignore import IgnoreFiles
from whatloads.disk.overlay import without
from whatloads.disk.revision import Blobs, Doubt, RevisionStore, utf8_name
from whatloads.disk.store import Kind, Store
from whatloads.disk.submodules import Repositories, Version
from whatloads.disk.tree import Folder, Tree
from whatloads.errors import UsageError
from whatloads.project import Project
from whatloads.question import portable
from whatloads.scenario import Machine, Scenario

_WORKING_TREE = "the working tree"


class RevisionProject(Project):
    """A project with exactly the files of a revision. Each counts, even if a line of a .gitignore matches it."""

    def __init__(
        self, working_dir: str, machine: Machine, source: Store, folders: Mapping[str, Folder], roster: Roster
    ) -> None:
        super().__init__(working_dir, machine, source, roster=roster)
        # The revision's .gitignore files still say which absent paths are ignored, so that a rule for them is not dead.
        self._whole_tree = Tree(self.root, folders, complete=True, membership=IgnoreFiles(source, self.root))

    def tree(self) -> Tree:
        return self._whole_tree

    def reading_from(self, source: Store) -> "RevisionProject":
        """Return a project with the same file list, which has read nothing yet."""
        return RevisionProject(self.working_dir, self.machine, source, self._whole_tree.folders, self.roster)


@dataclass(frozen=True)
class Side:
    store: RevisionStore
    commit: str | None
    """It is None for the working tree."""
    project: RevisionProject
    scenario: Scenario
    team: tuple[str, ...]
    ignore: tuple[config.Ignore, ...]
    notices: tuple[str, ...]

    @property
    def name(self) -> str:
        return self.store.name

    @property
    def disk(self) -> Disk:
        return self.project.disk(self.scenario)


class _Revision(NamedTuple):
    name: str
    commit: str | None
    """It is None for the working tree."""


@contextmanager
def opened(project: Project, scenario: Scenario, first: str, second: str | None) -> Iterator[tuple[Side, Side]]:
    """Open both sides. The scenario's working directory need not exist in the working tree."""
    if project.disk().git_root(project.working_dir) is None:
        raise UsageError(f"{project.working_dir} is not in a git repository, so it has no revisions to compare.")
    scenario = _with_utf8_names(scenario, project.root)
    with closing(Git(project.root)) as git, ExitStack() as stack:
        blobs = Blobs(git)
        old, new = _revisions(git, first, second)
        versions = [Version(blobs, old.commit), Version(blobs, new.commit)]
        old_snapshot, new_snapshot = Repositories(stack).snapshots(versions, project.root)
        old_store, new_store = RevisionStore(git, old.name, old_snapshot), RevisionStore(git, new.name, new_snapshot)
        if not any(Disk(store).is_folder(scenario.working_dir) for store in (old_store, new_store)):
            working_dir = project.naming.show(scenario.working_dir)
            raise UsageError(f"There is no folder {working_dir} in {old.name} or in {new.name}.")
        rosters = [registry.roster_in(Disk(store), project.root) for store in (old_store, new_store)]
        old_roster, new_roster = registry.rosters_to_compare(*rosters)
        registry.bind(new_roster)
        yield (
            _side(project, scenario, old_store, old.commit, old_roster),
            _side(project, scenario, new_store, new.commit, new_roster),
        )


def differs(before: Side, old_path: str, after: Side, new_path: str) -> bool | None:
    """Whether git would store the two files differently. None means that only a filter or git's iconv could tell."""
    old, new = before.store.files.get(old_path), after.store.files.get(new_path)
    if old is None or new is None:
        return old is not new
    if old.id != new.id or new.doubt is Doubt.EDITED_BEHIND_FILTER:
        return True
    return None if new.doubt else False


def changed_files(before: Side, after: Side) -> list[str]:
    """Return every file that differs or may differ, by its path from the root."""
    files = before.store.files.keys() | after.store.files.keys()
    return sorted(path for path in files if differs(before, path, after, path) is not False)


def agents_of(sides: Sequence[Side], named: Sequence[str]) -> Covered:
    """Choose the agents from both sides, so that a change cannot hide by taking its agent off the team."""
    team = [agent for side in reversed(sides) for agent in side.team]
    if not named and not sides[-1].team:
        registry.require_all_descriptions()
    candidate_files = (path for side in sides for path in side.project.tree().candidate_files)
    return choose(named, team, sides[0].project.root, lambda: sorted(set(candidate_files)))


def _with_utf8_names(scenario: Scenario, root: str) -> Scenario:
    """Spell the paths from the command line as the stores do, which matters only if the locale is not UTF-8."""

    def converted(path: str) -> str:
        return root + utf8_name(path[len(root) :]) if paths.is_within(path, root) else path

    return replace(
        scenario,
        working_dir=converted(scenario.working_dir),
        attachments=tuple(map(converted, scenario.attachments)),
        without=tuple(map(converted, scenario.without)),
    )


def _revisions(git: Git, first: str, second: str | None) -> tuple[_Revision, _Revision]:
    """Resolve the arguments as `git diff` does: one revision, two, `a..b` or `a...b`."""

    def resolved(name: str) -> _Revision:
        return _Revision(name, git.resolve(name))

    left, dots, right = first.partition("..." if "..." in first else "..")
    if not dots:
        return resolved(first), _Revision(_WORKING_TREE, None) if second is None else resolved(second)
    if second is not None:
        raise UsageError(
            f'{first} already names both revisions, so "{second}" is not expected. To name a folder, use --dir.'
        )
    left, right = left or "HEAD", right or "HEAD"
    if dots == "..":
        return resolved(left), resolved(right)
    return _Revision(f"the merge base with {left}", git.merge_base(left, right)), resolved(right)


def _side(real: Project, scenario: Scenario, store: RevisionStore, commit: str | None, roster: Roster) -> Side:
    notices = [f"An agent description in {store.name} is ignored: {error}" for error in roster.errors.values()]
    for agent, description in roster.descriptions.items():
        if not description.steps:
            notices.append(f"{agent} has no description in {store.name}, so it loads nothing there.")
    if (kind := Disk(store).kind(scenario.working_dir)) is not Kind.FOLDER:
        store.add_folder(paths.relative(scenario.working_dir, real.root))
        problem = "is not a folder" if kind else "does not exist"
        notices.append(f"{real.naming.show(scenario.working_dir)} {problem} in {store.name}, so it counts as empty.")
    try:
        settings = config.load(Disk(store), real.root)
        # An old revision may name an agent whose description it has never had in a usable form.
        team = tuple(agent for agent in settings.agents if agent in roster.profiles or agent in registry.bound().errors)
        ignore = settings.ignore
    except UsageError as error:
        if commit is None or isinstance(error, GitError):
            raise
        team, ignore = (), ()
        notices.append(f"The whatloads settings in {store.name} are ignored: {error}")
    # With the team known, the file is hidden, so that an error in an old revision cannot stop the diff.
    source = without(store, frozenset((paths.child(real.root, config.FILE_NAME),)))
    mounted, scenario = portable(Project(scenario.working_dir, real.machine, source), scenario)
    project = RevisionProject(mounted.working_dir, mounted.machine, mounted.source, _folders_of(store), roster)
    scenario = replace(scenario, working_dir=project.working_dir)
    return Side(store, commit, project, scenario, team, ignore, tuple(notices))


def _folders_of(store: RevisionStore) -> dict[str, Folder]:
    folders = {}
    for path, listing in store.listings():
        candidate_files = SOURCES.interest.pick(path, listing.files)
        folders[path] = Folder(listing.folders, listing.files, candidate_files, possible_links=listing.possible_links)
    return folders
