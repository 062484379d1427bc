"""Measures the files that load only for some attachments: scoped rules and nested instruction files."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from whatloads import paths
from whatloads.agents.registry import AGENTS
from whatloads.analysis.deferred_files import nested_folder
from whatloads.checks.finding import Progress
from whatloads.checks.probe_scenarios import probe_scenarios
from whatloads.cost.activity import Activity
from whatloads.cost.result import RuleCost
from whatloads.engine.scoping import Reach
from whatloads.formats.globs.engine import GlobError
from whatloads.globs.file_set import FileSet
from whatloads.globs.rules import Rule, rules_of
from whatloads.model import Context, Notice, Owner, Part, Status
from whatloads.project import Project


class Scoped(NamedTuple):
    cost: RuleCost
    parts: list[Part]
    """Its own text as it is sent, without its imports."""
    rule: Rule | None
    """It is None for a nested instruction file."""


@dataclass(slots=True)
class _Load:
    """What one file adds to a prompt."""

    tokens: int = 0
    """These include the tokens of its imports."""
    own_parts: list[Part] = field(default_factory=list)


def measure_scoped(
    project: Project, new_chat: Context, activity: Activity, progress: Progress
) -> tuple[list[Scoped], list[Notice]]:
    """Return the scoped files with the most expensive first, and notices on what could not be measured."""
    loads = _loads(project, new_chat, progress)
    scoped, notices = [], []

    def cost(path: str, line: int | None, tokens: int, touched: FileSet, today: FileSet) -> RuleCost:
        return RuleCost(path, line, tokens, activity.share(touched), len(today))

    for rule in _waiting_rules(project, new_chat):
        progress(rule.path)
        load = loads.pop(rule.path, None) or _Load(rule.tokens)  # No attachment has loaded it.
        try:
            touched, today = rule.select(activity.touched), rule.select(activity.today)
        except GlobError as error:
            notices.append(Notice(f"Its cost is left out, because {error.limit}.", rule.path, rule.scope.line))
            continue
        scoped.append(Scoped(cost(rule.path, rule.scope.line, load.tokens, touched, today), load.own_parts, rule))

    for path, load in loads.items():
        if (folder := _loading_folder(new_chat, path)) is not None:
            touched, today = activity.touched.under(folder), activity.today.under(folder)
            scoped.append(Scoped(cost(path, None, load.tokens, touched, today), load.own_parts, rule=None))

    scoping = AGENTS[new_chat.agent].scoping
    if scoped and scoping and scoping.caveat:
        notices.append(Notice(scoping.caveat))
    scoped.sort(key=lambda item: (-item.cost.expected_tokens, -item.cost.tokens, item.cost.path))
    return scoped, notices


def _waiting_rules(project: Project, new_chat: Context) -> Iterator[Rule]:
    for rule in rules_of(project, new_chat):
        file_status = new_chat.file_statuses.get(rule.path)
        if rule.scope.reach is not Reach.NEVER and file_status and file_status.status is Status.WAITING:
            yield rule


def _loading_folder(new_chat: Context, path: str) -> str | None:
    """Return the folder, from the root, whose files load a nested instruction file. Any other file gets None."""
    folder = nested_folder(new_chat, path)
    if folder is None:
        return None
    if paths.is_within(new_chat.scenario.working_dir, folder):
        # A new chat has skipped it, so the agent takes `.claude/CLAUDE.md` for the `CLAUDE.md` of that subfolder.
        return path.rpartition("/")[0]
    return paths.relative(folder, new_chat.naming.root)


def _loads(project: Project, new_chat: Context, progress: Progress) -> dict[str, _Load]:
    """Attach files until everything that waits has loaded, and return the most that each file adds."""
    largest: dict[str, _Load] = {}
    for probed in probe_scenarios(project, new_chat, progress):
        if probed.other_dir is not None:  # The remaining scenarios are for other working directories.
            break
        for path, load in _added_by_file(new_chat, probed.context).items():
            if path not in largest or load.tokens > largest[path].tokens:
                largest[path] = load
    return largest


def _added_by_file(new_chat: Context, attached: Context) -> dict[str, _Load]:
    """Return what the attachments add. An import counts for the file that the agent loaded first."""
    already_sent = {(part.path, part.is_entry) for part in new_chat.owned_by(Owner.USER)}
    loads: defaultdict[str, _Load] = defaultdict(_Load)
    for part in attached.owned_by(Owner.USER):
        if part.path and (part.path, part.is_entry) not in already_sent:
            load = loads[_first_importer(attached, part.path, part.depth)]
            load.tokens += part.tokens
            if not part.depth:
                load.own_parts.append(part)
    return loads


def _first_importer(context: Context, path: str, depth: int) -> str:
    for _ in range(depth):
        file_status = context.file_statuses.get(path)
        if file_status and file_status.cause:
            path = file_status.cause
    return path
