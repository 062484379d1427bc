"""Works out the price of a change for one agent: in some working directories, or in all of them for a gate."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from whatloads import paths
from whatloads.agents.registry import NAMES
from whatloads.analysis.agent_folders import folders_with_agent_files
from whatloads.analysis.deferred_files import ANY_FILE
from whatloads.analysis.diff.other_starts import why_no_agent_starts_in
from whatloads.analysis.diff.relevance import Relevance
from whatloads.analysis.diff.sides import Side
from whatloads.checks.budget.budget import exempt_files
from whatloads.checks.budget.layout import Layout
from whatloads.checks.budget.plain_folders import PlainFolder, may_share
from whatloads.checks.changes.attachments import AttachmentSearch, ChangedFiles, Chats, Detail, TooManyTrialsError
from whatloads.checks.changes.price import FilesChange, Price
from whatloads.checks.finding import Progress
from whatloads.disk.git import GitError
from whatloads.errors import UsageError
from whatloads.globs.file_set import FileSet
from whatloads.globs.rules import index_of
from whatloads.model import Context, LimitHit
from whatloads.scenario import Scenario

_MOST_TRIALS = 400
_MOST_FILES = 20_000
"""Beyond these two numbers, a price that no gate depends on is estimated."""
_MARKDOWN = ("md", "mdc")


class Pricing:
    """`asked` has the agent's context on each side. Folders count from the root, which is `""`."""

    def __init__(
        self, sides: tuple[Side, Side], asked: Sequence[Context], relevance: Relevance, progress: Progress
    ) -> None:
        self._sides = sides
        self._asked = asked
        self._relevance = relevance
        self._progress = progress
        self._root = sides[1].project.root
        self._own_folder = paths.relative(asked[1].scenario.working_dir, self._root)

    def quickly(self, folder: str) -> Price:
        """Return the exact price if that takes little work, or else an estimate."""
        before, after = self._chats(folder)
        if len(self._sides[1].store.files) <= _MOST_FILES:
            try:
                return self._exactly(before, after, _MOST_TRIALS)
            except TooManyTrialsError:
                pass
        try:
            return self._price(before, after, Detail.CHANGES, _MOST_TRIALS)
        except TooManyTrialsError:
            return replace(_price_of_new_chat(before, after), is_exact=False)

    def everywhere(self) -> Iterator[Price]:
        """Yield exact prices, that of the asked working directory first. No folder that is left out grows more."""
        yield self._exactly(*self._chats(self._own_folder))
        can_share = all(may_share(side.project, asked.scenario) for side, asked in self._sides_with_contexts)
        plain_below: dict[str, list[PlainFolder]] = {}
        """For each folder, the new chats that stand for its plain subfolders."""
        plain_folders: set[str] = set()
        for folder in self._working_dirs():
            parent = folder.rpartition("/")[0]
            stand_ins = plain_below.get(parent)
            if stand_ins and self._is_plain(folder, stand_ins):
                plain_below[folder] = stand_ins
                plain_folders.add(folder)
                if self._shows_nothing_new(folder, stand_ins, is_parent_plain=parent in plain_folders):
                    continue
            try:
                chats = self._chats(folder)
                if folder != self._own_folder:
                    yield self._exactly(*chats)
            except GitError:
                raise
            except UsageError:  # An agent definition or an application that the scenario names need not exist here.
                continue
            if can_share and folder and not stand_ins:
                stand_ins = [PlainFolder(side.new, side.layout) for side in chats]
                if self._is_plain(folder, stand_ins):
                    plain_below[parent] = plain_below[folder] = stand_ins
                    plain_folders.add(folder)

    @property
    def _sides_with_contexts(self) -> Iterator[tuple[Side, Context]]:
        return zip(self._sides, self._asked, strict=True)

    def _working_dirs(self) -> list[str]:
        folders = [
            folder
            for folder in self._sides[1].project.tree().folders
            if paths.name(folder) != ".git" and not why_no_agent_starts_in(folder, self._own_folder)
        ]
        return sorted(folders, key=lambda folder: folder.split("/"))

    def _is_plain(self, folder: str, stand_ins: Sequence[PlainFolder]) -> bool:
        is_on_both_sides = folder in self._sides[0].project.tree().folders
        return is_on_both_sides and all(plain.stands_for(paths.join(self._root, folder)) for plain in stand_ins)

    def _shows_nothing_new(self, folder: str, stand_ins: Sequence[PlainFolder], *, is_parent_plain: bool) -> bool:
        """Whether each chat in a plain folder costs the same as one in a plain folder that has been searched."""
        if any(plain.has_relative_patterns for plain in stand_ins):
            return not self._relevance.agent_files  # What those patterns load has been read, and is unchanged.
        return is_parent_plain or all(plain.probe_in(paths.join(self._root, folder)) is None for plain in stand_ins)

    def _exactly(self, before: Chats, after: Chats, most_trials: int | None = None) -> Price:
        has_changed = self._relevance.agent_files or before.new.prompt.parts != after.new.prompt.parts
        return self._price(before, after, Detail.EVERYTHING if has_changed else Detail.UNREAD_TEXT, most_trials)

    def _price(self, before: Chats, after: Chats, detail: Detail, most_trials: int | None) -> Price:
        price = _price_of_new_chat(before, after)
        activity = f"{NAMES[after.new.prompt.agent]}, measuring {price.working_dir}/"
        limits_hit: list[LimitHit] = [*price.limits_hit]
        files_by_change: dict[int, FileSet] = {}
        for older, files in self._older_chats(before, after):
            search = AttachmentSearch(
                older, after, self._changed_files, detail, most_trials, lambda: self._progress(activity)
            )
            for group, tokens in search.changes(files):
                files_by_change[tokens] = files_by_change.get(tokens, FileSet()) | group
            limits_hit += search.limits_hit
        changes = [
            FilesChange(tokens, len(files), next(after.layout.plainest_first(files)))
            for tokens, files in files_by_change.items()
            if tokens != price.new_chat
        ]
        return replace(
            price,
            files=tuple(sorted(changes, reverse=True)),
            is_exact=detail is not Detail.CHANGES,
            limits_hit=tuple(dict.fromkeys(limits_hit)),
        )

    def _older_chats(self, before: Chats, after: Chats) -> Iterator[tuple[Chats, FileSet]]:
        """Yield the chats to compare with, and for which files. A new file counts as if the older side had it too."""
        index, attachable = after.layout.index, after.layout.attachable
        yield before, attachable - index.of(self._relevance.added)
        if new_files := attachable & index.of(paths.relative(path, self._root) for path, _ in self._new_files):
            scenario = before.new.prompt.scenario
            with_new_files = replace(scenario, drafts=(*scenario.drafts, *self._new_files))
            yield Chats.started(before.project, before.layout, with_new_files), new_files

    @cached_property
    def _new_files(self) -> tuple[tuple[str, bytes], ...]:
        """The added files with their contents, other than links and those that an agent reads by itself."""
        before, after = self._sides
        new_files = []
        for name in sorted(self._relevance.added - self._relevance.read_files):
            path = paths.child(self._root, name)
            is_in_the_way = any(folder in before.store.files for folder in paths.upward(name))
            if after.disk.is_link(path) or before.disk.kind(path) or is_in_the_way:
                continue
            try:
                new_files.append((path, after.disk.content(path).data))
            except OSError:
                new_files.append((path, b"\0"))  # Agents treat a file that is too large to read like a binary one.
        return tuple(new_files)

    def _chats(self, folder: str) -> tuple[Chats, Chats]:
        chats = []
        for (side, asked), layout in zip(self._sides_with_contexts, self._layouts, strict=True):
            scenario = _started_in(paths.join(self._root, folder), side, asked.scenario)
            chats.append(Chats.started(side.project, layout, scenario))
        return chats[0], chats[1]

    @cached_property
    def _layouts(self) -> list[Layout]:
        """Both use the newer side's index, so that their sets of files can be combined."""
        project = self._sides[1].project
        index = index_of(project.tree())
        folders: set[str] = set()
        for side, asked in self._sides_with_contexts:
            folders |= folders_with_agent_files(side.project.tree(), side.disk, asked)
        attachable = index.everything - exempt_files(project, index, folders, self._own_folder)
        return [Layout(side.project.tree(), index, side.disk, attachable, has_drafts=False) for side in self._sides]

    @cached_property
    def _changed_files(self) -> ChangedFiles:
        changed = self._relevance.agent_files
        return ChangedFiles(
            folders=frozenset(folder for path in changed for folder in paths.upward(path)),
            may_include_settings=any(paths.extension(path) not in _MARKDOWN for path in changed),
            links=self._layouts[1].index.of(link for side in self._sides for link in side.store.links()),
        )


def _started_in(folder: str, side: Side, scenario: Scenario) -> Scenario:
    """A side that lacks the folder gets it without agent files, since the folder above may give another prompt.

    Only if a file has the folder's name does the agent start further up.
    """
    nearest = next(path for path in paths.upward(folder) if side.disk.kind(path))
    if not side.disk.is_folder(nearest):
        return replace(scenario, working_dir=paths.parent(nearest))
    if nearest == folder:
        return replace(scenario, working_dir=folder)
    return replace(scenario, working_dir=folder, drafts=((paths.child(folder, ANY_FILE), b""),))


def _price_of_new_chat(before: Chats, after: Chats) -> Price:
    old, new = before.new.prompt, after.new.prompt
    working_dir = new.naming.show(new.scenario.working_dir)
    return Price(working_dir, new.tokens - old.tokens, limits_hit=(*old.limits_hit, *new.limits_hit))
