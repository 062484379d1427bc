"""Builds the scenarios that together load every one of an agent's instruction files, rules and imports."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from whatloads import paths
from whatloads.agents.registry import NAMES, SOURCES
from whatloads.analysis.agent_folders import folders_with_agent_files
from whatloads.analysis.deferred_files import ANY_FILE
from whatloads.checks.finding import Progress
from whatloads.engine.cost_probe import CostProbe
from whatloads.engine.scoping import Reach
from whatloads.errors import UsageError
from whatloads.formats.globs.engine import GlobError
from whatloads.formats.text import is_binary
from whatloads.globs.file_set import FileSet
from whatloads.globs.rules import Rule, index_of, rules_of
from whatloads.model import Context, Status
from whatloads.project import Project
from whatloads.skipped_folders import is_in_skipped_folder

_IMPORT_OR_LINK = re.compile(rb"@|\]\(|\]:|#file:")
_SMALL_FILE_BYTES = 8 * 1024
_FIRST_BATCH = 32
_IN_THE_PROMPT = (Status.LOADED, Status.TRUNCATED, Status.LISTED)

_FilesByFolder = Mapping[str, Sequence[str]]
"""For each absolute folder that holds files of the agent's, the shown paths of those files."""


class ProbedScenario(NamedTuple):
    context: Context
    new_rules: Sequence[Rule] = ()
    """The scoped rules that no earlier scenario had."""
    other_dir: str | None = None
    """The working directory as a shown path, unless it is the one that was asked for."""


class _Trigger(NamedTuple):
    """An attachment, and the files that it was chosen to load."""

    attachment: str
    loads: Sequence[str]
    is_imaginary: bool = False
    shares_a_parent: bool = False
    """Whether a folder above these files has nested files too, which another attachment may load first."""


class _PackageLayout(NamedTuple):
    parent: str
    file_names: frozenset[str]


def probe_scenarios(project: Project, asked: Context, progress: Progress) -> Iterator[ProbedScenario]:
    """Yield the scenario as it was asked, then with attachments, then from each folder that holds agent files."""
    seen_rules: set[str] = set()
    rules = _new_rules(project, asked, seen_rules)
    yield ProbedScenario(asked, rules)
    folders = _subfolders_with_agent_files(project, asked)
    if folders or rules:
        probe = CostProbe()
        project.measure(asked.scenario.new_chat(), probe)
        for context in _with_attachments(project, asked, probe, folders, rules, progress):
            yield ProbedScenario(context)
    yield from _from_subfolders(project, asked, folders, seen_rules, progress)


def _new_rules(project: Project, context: Context, seen_rules: set[str]) -> list[Rule]:
    """Return the rules with patterns that are not yet in `seen_rules`, and add them to it.

    Rules from outside the repository are left out, because they serve other projects too.
    """
    unseen = tuple(file for file in context.files if file.path not in seen_rules and not paths.is_outside(file.path))
    rules = rules_of(project, replace(context, files=unseen), with_tokens=False)
    seen_rules.update(rule.path for rule in rules)
    return [rule for rule in rules if rule.scope.reach is Reach.MATCHING and rule.scope.patterns]


def _subfolders_with_agent_files(project: Project, asked: Context) -> _FilesByFolder:
    """Return the folders below the working directory that hold files for the agent, with the shallowest first."""
    tree, working_dir = project.tree(), asked.scenario.working_dir
    shown_working_dir = project.naming.show(working_dir)
    everywhere = folders_with_agent_files(tree, project.disk(asked.scenario), asked)
    folders: dict[str, list[str]] = {}
    for path in sorted(everywhere, key=lambda path: (path.count("/"), path)):
        folder = paths.join(project.root, path)
        is_below = folder != working_dir and paths.is_within(folder, working_dir)
        if is_below and not is_in_skipped_folder(f"{path}/", shown_working_dir):
            folders[folder] = []
    for path in tree.candidate_files:
        candidate = SOURCES.classify(project.root, path)
        if candidate and candidate.base in folders and asked.agent in candidate.readers:
            folders[candidate.base].append(path)
    return folders


# Other working directories


def _from_subfolders(
    project: Project, asked: Context, folders: _FilesByFolder, seen_rules: set[str], progress: Progress
) -> Iterator[ProbedScenario]:
    scenario = asked.scenario.new_chat()
    harmless_layouts: set[_PackageLayout] = set()
    for folder in folders:
        # A folder inside an agent's own, such as a skill's, is no place to start. Attachments load what is there.
        if any(map(SOURCES.is_agents_folder, paths.relative(folder, scenario.working_dir).split("/"))):
            continue
        layout = _package_layout(project, asked, folders, folder)
        if layout in harmless_layouts:
            continue
        shown = project.naming.show(folder)
        progress(f"{NAMES[asked.agent]}, from {shown}")
        from_folder, probe = replace(scenario, working_dir=folder), CostProbe()
        try:
            context = project.context(from_folder, explain_unread=False, audit=True, probe=probe)
        except UsageError:  # An option names something that is not found from there.
            continue
        if layout and not any(paths.is_within(problem.path, shown) for problem in context.problems):
            harmless_layouts.add(layout)
        rules = _new_rules(project, context, seen_rules)
        yield ProbedScenario(context, rules, other_dir=shown)
        for attached in _with_attachments(project, context, probe, {}, rules, progress):
            yield ProbedScenario(attached, other_dir=shown)


def _package_layout(project: Project, asked: Context, folders: _FilesByFolder, folder: str) -> _PackageLayout | None:
    """Return a value that sibling packages share if starting in one of them shows as much as starting in the others.

    Their only agent files are instruction files that import nothing, whose text attachments have already loaded.
    Any other folder gets None.
    """
    files, parent = folders[folder], paths.parent(folder)
    if not files or parent == asked.scenario.working_dir or any(above in folders for above in paths.upward(parent)):
        return None
    file_names = frozenset(map(paths.name, files))
    other_names = (name for name in project.disk(asked.scenario).names(folder) if name not in file_names)
    looked_up = {lookup.path.partition("/")[0] for lookup in asked.lookups}
    if any(name in looked_up or SOURCES.is_agents_folder(name) for name in other_names):
        return None
    if not all(_is_waiting(asked, path) and not _may_import(project, asked, path) for path in files):
        return None
    return _PackageLayout(parent, file_names)


# Attachments


def _with_attachments(
    project: Project,
    base: Context,
    probe: CostProbe,
    folders: _FilesByFolder,
    rules: Sequence[Rule],
    progress: Progress,
) -> Iterator[Context]:
    """Attach a file for every waiting file at once. Then attach alone each one that the others may have affected."""
    if not folders and not rules:
        return
    scenario = base.scenario.new_chat()
    chooser = _AttachmentChooser(project, base, probe)
    triggers = [*chooser.for_folders(folders), *chooser.for_rules(rules, progress)]
    if not triggers:
        return

    def attach(chosen: Sequence[_Trigger]) -> Context:
        progress(f"{NAMES[base.agent]}, with attachments")
        imaginary_files = ((trigger.attachment, b"text") for trigger in chosen if trigger.is_imaginary)
        attachments = tuple(dict.fromkeys(trigger.attachment for trigger in chosen))
        attached = replace(scenario, attachments=attachments, drafts=(*scenario.drafts, *imaginary_files))
        return project.context(attached, explain_unread=False, audit=True)

    together = attach(triggers)
    yield together
    if len(triggers) > 1:
        for trigger in triggers:
            if _may_be_affected_by_others(project, together, trigger):
                yield attach([trigger])


def _may_be_affected_by_others(project: Project, together: Context, trigger: _Trigger) -> bool:
    """Attachments can hide each other's effects, because an agent sends a text only once and may run out of room."""
    if trigger.shares_a_parent:
        return True
    for path in trigger.loads:
        file_status = together.file_statuses.get(path)
        if file_status is None or file_status.status not in _IN_THE_PROMPT or _may_import(project, together, path):
            return True
    return False


class _AttachmentChooser:
    """Chooses the files to attach so that the files which are waiting in `base` load."""

    def __init__(self, project: Project, base: Context, probe: CostProbe) -> None:
        """The agent has recorded in `probe` which files it may read in a new chat."""
        self._project = project
        self._base = base
        self._index = index_of(project.tree())
        self._probe = probe

    def for_folders(self, folders: _FilesByFolder) -> Iterator[_Trigger]:
        """Choose a file in each folder with waiting files. The deepest come first, and load all on their way."""
        for folder, files in reversed(list(folders.items())):
            waiting = [path for path in files if _is_waiting(self._base, path)]
            if not waiting:
                continue
            in_folder = self._index.under(paths.relative(folder, self._project.root))
            attachment = self._first_ordinary(self._readable(in_folder))
            yield _Trigger(
                attachment=attachment or paths.child(folder, ANY_FILE),
                loads=waiting,
                is_imaginary=attachment is None,
                shares_a_parent=any(above in folders for above in paths.upward(folder)[1:]),
            )

    def for_rules(self, rules: Sequence[Rule], progress: Progress) -> list[_Trigger]:
        """Choose a file for each waiting rule, and prefer one that has been chosen for an earlier rule."""
        rules_by_attachment: dict[str, list[str]] = {}
        chosen = FileSet()
        for rule in rules:
            if rule.scope.why or not _is_waiting(self._base, rule.path):  # With a `why`, attachments do not decide.
                continue
            progress(rule.path)
            try:
                matching = rule.select(self._index)
            except GlobError:
                continue
            candidates = (matching & chosen) or matching
            attachment = self._first_ordinary(self._readable(candidates)) or next(self._readable(candidates), None)
            if attachment:
                rules_by_attachment.setdefault(attachment, []).append(rule.path)
                chosen |= self._index.of([paths.relative(attachment, self._project.root)])
        return [_Trigger(attachment, loads) for attachment, loads in rules_by_attachment.items()]

    def _readable(self, files: FileSet) -> Iterator[str]:
        """Yield the absolute paths of the files that the agent may read, outside fixtures and vendored code."""
        probe, working_dir = self._probe, self._project.naming.show(self._base.scenario.working_dir)
        for path in self._paths_on_demand(files):
            absolute = paths.child(self._project.root, path)
            is_in_reach = absolute.startswith(probe.reach) and not is_in_skipped_folder(path, working_dir)
            if is_in_reach and not (probe.refuses and probe.refuses(absolute)):
                yield absolute

    def _paths_on_demand(self, files: FileSet) -> Iterator[str]:
        """A pattern may match the whole repository, while one of its first files nearly always serves."""
        yield from self._index.paths(files, limit=_FIRST_BATCH)
        yield from self._index.paths(files)[_FIRST_BATCH:]

    def _first_ordinary(self, files: Iterable[str]) -> str | None:
        """Return the first small text file that is no link or agent file. An agent may load less for any other."""
        disk = self._project.disk(self._base.scenario)
        for path in files:
            shown = self._project.naming.show(path)
            if shown in self._base.file_statuses or SOURCES.classify(self._project.root, shown):
                continue
            if not disk.is_link(path) and disk.size(path) <= _SMALL_FILE_BYTES:
                with suppress(OSError):
                    if not is_binary(disk.content(path).data):
                        return path
        return None


def _may_import(project: Project, context: Context, path: str) -> bool:
    """Whether a file has anything that an agent could take for an import or a link."""
    try:
        data = project.disk(context.scenario).content(project.naming.locate(path)).data
    except OSError:
        return False
    return _IMPORT_OR_LINK.search(data) is not None


def _is_waiting(context: Context, path: str) -> bool:
    file_status = context.file_statuses.get(path)
    return file_status is not None and file_status.status is Status.WAITING
