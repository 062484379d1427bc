"""A few questions that together reach all of one agent's files."""

from collections.abc import Hashable, Iterator
from dataclasses import replace
from typing import NamedTuple

from whatloads import paths
from whatloads.agents import places
from whatloads.agents.scoping import Reach
from whatloads.analysis import several
from whatloads.analysis.decoys import in_decoy_folder
from whatloads.analysis.reach import ANY_FILE
from whatloads.errors import UsageError
from whatloads.findings.cost.groups import steering_folders
from whatloads.findings.finding import Progress
from whatloads.formats.globs.engine import GlobError
from whatloads.globs.rules import Rule, index_of, rules_of
from whatloads.model import Context, Status
from whatloads.project import Project
from whatloads.situation import Situation

# A file that no question brings is still judged by its verdict and its text, so these limits cost little.
_MOST_NESTED = 200
_MOST_FOR_RULES = 16
_MOST_NEEDED_STARTS = 300
_MOST_OTHER_STARTS = 4


class View(NamedTuple):
    context: Context
    rules: list[Rule]
    """The scoped rules that no earlier view had."""
    start: str = ""
    """The start folder, as shown, unless it is the one that was asked for."""


def sweep(project: Project, situation: Situation, agent: str, progress: Progress) -> Iterator[View]:
    """The question as asked; then with many attachments; then from other start folders."""
    name = places.NAMES[agent]
    progress(name)
    asked = project.context(several.put_to(situation, agent), audit=True)
    seen: set[str] = set()
    rules = _new_rules(project, asked, seen)
    yield View(asked, rules)

    plain = replace(asked.situation, attachments=(), skills=(), message="")
    holders = _holders(project, asked)
    probes = _for_folders(asked, holders)
    if attachments := (*probes, *_for_rules(project, asked, rules, progress)):
        progress(f"{name}, with attachments")
        drafts = (*plain.drafts, *((path, b"text") for path in probes))
        crowded = replace(plain, attachments=attachments, drafts=drafts)
        yield View(project.context(crowded, survey=False, audit=True), [])

    for folder in _starts(asked, holders):
        start = project.naming.show(folder)
        progress(f"{name}, from {start}")
        try:
            context = project.context(replace(plain, start=folder), survey=False, audit=True)
        except UsageError:  # an option names something that is not to be found from there
            continue
        yield View(context, _new_rules(project, context, seen), start)


def _new_rules(project: Project, context: Context, seen: set[str]) -> list[Rule]:
    """Rules from outside the repository serve other projects too, and are not held to this one's files."""
    unseen = tuple(found for found in context.files if found.path not in seen and not paths.is_outside(found.path))
    rules = rules_of(project, replace(context, files=unseen), priced=False)
    seen.update(rule.path for rule in rules)
    return [rule for rule in rules if rule.scope.reach is Reach.MATCHING and rule.scope.patterns]


def _holders(project: Project, asked: Context) -> dict[str, list[str]]:
    """The folders below the start that hold files for the agent, the shallowest first, each with those files."""
    tree, start = project.tree(), asked.situation.start
    shown_start = project.naming.show(start)
    found: dict[str, list[str]] = {}
    for path in sorted(steering_folders(tree, project.disk(asked.situation), asked), key=_shallow_first):
        folder = paths.join(project.root, path)
        if folder == start or not paths.is_within(folder, start) or in_decoy_folder(f"{path}/", shown_start):
            continue
        # What lies in a skill's folder, say, is that skill's material.
        if not any(map(places.is_agents_folder, paths.relative(folder, start).split("/"))):
            found[folder] = []
    for path in tree.notable:
        candidate = places.classify(project.root, path)
        if candidate and candidate.base in found and asked.agent in candidate.place.readers:
            found[candidate.base].append(path)
    return found


def _shallow_first(path: str) -> tuple[int, str]:
    return path.count("/"), path


def _for_folders(asked: Context, holders: dict[str, list[str]]) -> list[str]:
    """The deepest first, so that one attachment is credited with all that lies on its way."""
    waiting = [folder for folder, files in holders.items() if any(_has(asked, path, Status.WAITING) for path in files)]
    return [paths.child(folder, ANY_FILE) for folder in reversed(waiting[:_MOST_NESTED])]


def _for_rules(project: Project, asked: Context, rules: list[Rule], progress: Progress) -> list[str]:
    """A file for each rule that no earlier file brings. The longest rules have most to lose, and come first."""
    disk = project.disk(asked.situation)
    waiting = [rule for rule in rules if _has(asked, rule.path, Status.WAITING)]
    found: list[str] = []
    chosen = 0
    for rule in sorted(waiting, key=lambda rule: -disk.size(project.naming.locate(rule.path))):
        if len(found) == _MOST_FOR_RULES:
            break
        progress(rule.path)
        index = index_of(project.tree())
        try:
            selected = rule.select(index)
        except GlobError:
            continue
        if not selected & chosen:
            start = project.naming.show(asked.situation.start)
            files = (path for path in index.paths(selected, 50) if not places.classify(project.root, path))
            if file := next((path for path in files if not in_decoy_folder(path, start)), None):
                found.append(paths.child(project.root, file))
                chosen |= index.of([file])
    return found


def _starts(asked: Context, holders: dict[str, list[str]]) -> list[str]:
    """Each folder with files that count only from there, and a few of the others."""
    needed: list[str] = []
    others: dict[Hashable, str] = {}
    for folder, files in holders.items():
        if not files or any(_has(asked, path, Status.IGNORED) for path in files):  # no files: it holds settings
            needed.append(folder)
        else:
            others.setdefault(tuple(map(paths.name, files)), folder)
    return [*needed[:_MOST_NEEDED_STARTS], *list(others.values())[:_MOST_OTHER_STARTS]]


def _has(context: Context, path: str, status: Status) -> bool:
    verdict = context.verdicts.get(path)
    return verdict is not None and verdict.status is status
