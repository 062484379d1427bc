"""The scenarios that together load every one of an agent's instruction files, rules and imports."""

import re
from collections.abc import Hashable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from whatloads import paths
from whatloads.agents.registry import NAMES, SOURCES
from whatloads.analysis.agent_folders import folders_with_agent_files
from whatloads.analysis.decoys import in_decoy_folder
from whatloads.analysis.reach import ANY_FILE
from whatloads.engine.cost_probe import CostProbe
from whatloads.engine.scoping import Reach
from whatloads.errors import UsageError
from whatloads.findings.finding import Progress
from whatloads.formats.globs.engine import GlobError
from whatloads.formats.text import is_binary
from whatloads.globs.file_set import FileSet
from whatloads.globs.rules import Rule, index_of, rules_of
from whatloads.model import Context, Status
from whatloads.project import Project

_MAY_NAME_A_FILE = re.compile(rb"@|\]\(|\]:|#file:")
_SMALL_FILE_BYTES = 8 * 1024
_SENT = (Status.LOADED, Status.TRUNCATED, Status.LISTED)


class View(NamedTuple):
    context: Context
    rules: list[Rule]
    """The scoped rules that no earlier view had."""
    start: str = ""
    """The start folder, as shown, unless it is the one that was asked for."""


class _Trigger(NamedTuple):
    """An attachment, and the files that it was chosen to load."""

    attachment: str
    loads: Sequence[str]
    is_imaginary: bool = False
    shares_a_parent: bool = False
    """Whether a folder above these files has nested files too, which another attachment may load first."""


def sweep(project: Project, asked: Context, progress: Progress) -> Iterator[View]:
    """Yield the scenario as it was asked, then with attachments, then from each folder that holds agent files."""
    seen: set[str] = set()
    rules = _new_rules(project, asked, seen)
    yield View(asked, rules)
    holders = _holders(project, asked)
    yield from _with_attachments(project, asked, holders, rules, progress)
    yield from _from_other_folders(project, asked, holders, seen, progress)


def _from_other_folders(
    project: Project, asked: Context, holders: dict[str, list[str]], seen: set[str], progress: Progress
) -> Iterator[View]:
    plain = replace(asked.scenario, attachments=(), skills=(), message="")
    harmless_layouts: set[Hashable] = set()
    for folder in holders:
        layout = _package_layout(project, asked, holders, folder)
        # What lies in a skill's folder, say, is that skill's material. It is checked if an attachment loads it.
        is_material = any(map(SOURCES.is_agents_folder, paths.relative(folder, plain.working_dir).split("/")))
        if is_material or layout in harmless_layouts:
            continue
        start = project.naming.show(folder)
        progress(f"{NAMES[asked.agent]}, from {start}")
        try:
            context = project.context(replace(plain, working_dir=folder), survey=False, audit=True)
        except UsageError:  # An option names something that is not found from there.
            continue
        if layout and not any(paths.is_within(problem.path, start) for problem in context.problems):
            harmless_layouts.add(layout)
        new_rules = _new_rules(project, context, seen)
        yield View(context, new_rules, start)
        for view in _with_attachments(project, context, {}, new_rules, progress):
            yield view._replace(start=start)


def _package_layout(project: Project, asked: Context, holders: dict[str, list[str]], folder: str) -> Hashable:
    """Return a value that sibling packages share if starting in one of them shows as much as starting in the others.

    Their only agent files are instruction files that import nothing, whose text attachments have already loaded.
    Any other folder gets None.
    """
    files, parent = holders[folder], paths.parent(folder)
    if not files or parent == asked.scenario.working_dir or any(above in holders for above in paths.upward(parent)):
        return None
    disk = project.disk(asked.scenario)
    names = {paths.name(path) for path in files}
    sought = {lookup.path.partition("/")[0] for lookup in asked.lookups}
    if any(name in sought or SOURCES.is_agents_folder(name) for name in disk.names(folder) if name not in names):
        return None
    if not all(_is_waiting(asked, path) and not _may_name_a_file(project, asked, path) for path in files):
        return None
    return parent, frozenset(names)


def _with_attachments(
    project: Project, base: Context, holders: dict[str, list[str]], rules: list[Rule], progress: Progress
) -> Iterator[View]:
    """Attach a file for every waiting file at once. Then attach alone each one that the others may have affected."""
    if not holders and not rules:
        return
    plain = replace(base.scenario, attachments=(), skills=(), message="")
    probe = CostProbe()
    project.context(plain, survey=False, only_counted=True, probe=probe)
    triggers = [*_for_folders(project, base, holders, probe), *_for_rules(project, base, rules, probe, progress)]

    def attach(chosen: Sequence[_Trigger]) -> Context:
        progress(f"{NAMES[base.agent]}, with attachments")
        drafts = (*plain.drafts, *((each.attachment, b"text") for each in chosen if each.is_imaginary))
        attachments = tuple(dict.fromkeys(each.attachment for each in chosen))
        return project.context(replace(plain, attachments=attachments, drafts=drafts), survey=False, audit=True)

    if not triggers:
        return
    together = attach(triggers)
    yield View(together, [])
    for trigger in triggers if len(triggers) > 1 else ():
        if _may_be_affected(project, together, trigger):
            yield View(attach([trigger]), [])


def _may_be_affected(project: Project, together: Context, trigger: _Trigger) -> bool:
    """An agent sends a file, a text or an import only once, and may run out of room, so attachments hide each other."""
    if trigger.shares_a_parent:
        return True
    for path in trigger.loads:
        file_status = together.file_statuses.get(path)
        if file_status is None or file_status.status not in _SENT or _may_name_a_file(project, together, path):
            return True
    return False


def _may_name_a_file(project: Project, context: Context, path: str) -> bool:
    """Whether a file has anything that an agent could take for an import or a link."""
    try:
        data = project.disk(context.scenario).content(project.naming.locate(path)).data
    except OSError:
        return False
    return _MAY_NAME_A_FILE.search(data) is not None


def _new_rules(project: Project, context: Context, seen: set[str]) -> list[Rule]:
    """Rules from outside the repository serve other projects too, and are not held to this one's files."""
    unseen = tuple(file for file in context.files if file.path not in seen and not paths.is_outside(file.path))
    rules = rules_of(project, replace(context, files=unseen), with_tokens=False)
    seen.update(rule.path for rule in rules)
    return [rule for rule in rules if rule.scope.reach is Reach.MATCHING and rule.scope.patterns]


def _holders(project: Project, asked: Context) -> dict[str, list[str]]:
    """The folders below the start that hold files for the agent, the shallowest first, each with those files."""
    tree, start = project.tree(), asked.scenario.working_dir
    shown_start = project.naming.show(start)
    holders: dict[str, list[str]] = {}
    for path in sorted(folders_with_agent_files(tree, project.disk(asked.scenario), asked), key=_shallow_first):
        folder = paths.join(project.root, path)
        if folder == start or not paths.is_within(folder, start) or in_decoy_folder(f"{path}/", shown_start):
            continue
        holders[folder] = []
    for path in tree.candidate_files:
        candidate = SOURCES.classify(project.root, path)
        if candidate and candidate.base in holders and asked.agent in candidate.readers:
            holders[candidate.base].append(path)
    return holders


def _shallow_first(path: str) -> tuple[int, str]:
    return path.count("/"), path


def _for_folders(project: Project, base: Context, holders: dict[str, list[str]], probe: CostProbe) -> list[_Trigger]:
    """Choose a file in each folder with waiting files. The deepest come first, and load all that is on their way."""
    index = index_of(project.tree())
    triggers = []
    for folder, files in reversed(holders.items()):
        waiting = [path for path in files if _is_waiting(base, path)]
        if not waiting:
            continue
        shares_a_parent = any(above in holders for above in paths.upward(folder)[1:])
        readable = _readable(project, base, index.under(paths.relative(folder, project.root)), probe)
        attachment = _first_ordinary(project, base, readable)
        is_imaginary = attachment is None
        triggers.append(_Trigger(attachment or paths.child(folder, ANY_FILE), waiting, is_imaginary, shares_a_parent))
    return triggers


def _for_rules(
    project: Project, base: Context, rules: list[Rule], probe: CostProbe, progress: Progress
) -> list[_Trigger]:
    """Choose a file for each waiting rule that no earlier file loads."""
    index = index_of(project.tree())
    loaded_by: dict[str, list[str]] = {}
    chosen = FileSet()
    for rule in rules:
        if rule.scope.why or not _is_waiting(base, rule.path):  # With a `why`, attachments do not decide.
            continue
        progress(rule.path)
        try:
            matching = rule.select(index)
        except GlobError:
            continue
        candidates = matching & chosen or matching
        ordinary = _first_ordinary(project, base, _readable(project, base, candidates, probe))
        if attachment := ordinary or next(_readable(project, base, candidates, probe), None):
            loaded_by.setdefault(attachment, []).append(rule.path)
            chosen |= index.of([paths.relative(attachment, project.root)])
    return [_Trigger(attachment, loads) for attachment, loads in loaded_by.items()]


def _readable(project: Project, base: Context, files: FileSet, probe: CostProbe) -> Iterator[str]:
    """Yield the absolute paths of the files that the agent may read, outside fixtures and vendored code."""
    start = project.naming.show(base.scenario.working_dir)
    for path in index_of(project.tree()).paths(files):
        absolute = paths.child(project.root, path)
        is_in_reach = absolute.startswith(probe.reach) and not in_decoy_folder(path, start)
        if is_in_reach and not (probe.refuses and probe.refuses(absolute)):
            yield absolute


def _first_ordinary(project: Project, base: Context, files: Iterable[str]) -> str | None:
    """An agent may load less for a file that is large, binary, a link, or itself an instruction file or import."""
    disk = project.disk(base.scenario)
    for path in files:
        shown = project.naming.show(path)
        if shown in base.file_statuses or SOURCES.classify(project.root, shown):
            continue
        if not disk.is_link(path) and disk.size(path) <= _SMALL_FILE_BYTES:
            with suppress(OSError):
                if not is_binary(disk.content(path).data):
                    return path
    return None


def _is_waiting(context: Context, path: str) -> bool:
    file_status = context.file_statuses.get(path)
    return file_status is not None and file_status.status is Status.WAITING
