"""What the team's own text costs in the worst case, and whether that is within the budget."""

from collections import Counter
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from whatloads import config, paths
from whatloads.agents import places
from whatloads.agents.places import NAMES
from whatloads.analysis import several
from whatloads.analysis.decoys import in_decoy_folder
from whatloads.errors import UsageError
from whatloads.findings.cost import groups
from whatloads.findings.cost.worst_case import MOST_GROUPS, Search, WorstCase
from whatloads.findings.finding import Cost, Finding, Severity
from whatloads.findings.ignoring import gitignore_lines
from whatloads.formats.globs.dialects import CLAUDE
from whatloads.formats.globs.engine import GlobError
from whatloads.globs.index import FileIndex
from whatloads.globs.rules import index_of
from whatloads.globs.search.view import union
from whatloads.model import Code, Context, Owner
from whatloads.project import Project
from whatloads.situation import Situation
from whatloads.wording import series

MOST_UNASKED_STARTS = 100
"""Counted for each agent apart."""
_MOST_NAMED = 3


def costs(
    project: Project, situation: Situation, agents: Sequence[str], progress: Callable[[str], None] = lambda _: None
) -> tuple[Cost, ...]:
    """For each agent: from the root, from the situation's start, and from each folder that holds a file of its own."""
    index = index_of(project.tree())
    return tuple(cost for agent in agents for cost in _costs(project, situation, agent, index, progress))


def are_cheap(project: Project, agents: Sequence[str]) -> bool:
    """Whether the costs take so little work that they are worth having without a budget."""
    candidates = filter(None, (places.classify(project.root, path) for path in project.tree().notable))
    starts = {(each.base, agent) for each in candidates for agent in each.place.readers if agent in agents}
    return len(starts) <= MOST_UNASKED_STARTS


def _costs(
    project: Project, situation: Situation, agent: str, index: FileIndex, progress: Callable[[str], None]
) -> Iterator[Cost]:
    situation = several.put_to(situation, agent)
    own_start = paths.relative(situation.start, project.root)
    surveyed = project.context(replace(situation, attachments=()))
    folders = groups.steering_folders(project.tree(), project.disk(situation), surveyed) | {own_start}
    exempt = _exempt(project, index, folders, own_start)
    # No one starts an agent in `.claude`, or in a skill's folder.
    workplaces = (at for at in folders if not any(map(places.is_agents_folder, at.split("/"))))
    starts = {"", own_start} | {at for at in workplaces if not (files := index.under(at)) or files & ~exempt}
    alike_below: set[Hashable] = set()
    doing = ""
    search = Search(project, surveyed, index, folders, index.everything & ~exempt, lambda: progress(doing))
    pending = sorted(starts, key=lambda folder: folder.split("/"), reverse=True)
    while pending:
        start = pending.pop()
        doing = f"{NAMES[agent]}, the cost from {start or 'the root'}"
        try:
            case = search.worst_from(start)
            if start in starts:
                pending += _dearer_below(project, case.at_start, folders, alike_below)
        except UsageError:
            # An agent definition or an application that the situation names need not exist from every folder.
            if start == own_start:
                raise
            continue
        if start == own_start and situation.attachments:
            asked = project.context(situation, survey=False)
            case = case._replace(worst=max(case.worst, asked, key=lambda context: context.tokens))
        yield _cost(agent, start or ".", case)


def _dearer_below(project: Project, context: Context, steering: Collection[str], alike: set[Hashable]) -> list[str]:
    """One plain subfolder, if the agent sends more from there: it may take a parent's file twice, and its own once.

    `alike` gathers the layouts whose subfolder has got the very same text, and which are not tried again.
    """
    if (layout := groups.layout(context)) in alike:
        return []
    folders, start = project.tree().folders, paths.relative(context.situation.start, project.root)
    below = (paths.child(start, name) for name in folders[start].folders if name[0] != ".") if start in folders else ()
    for path in below:
        if path not in steering and path in folders and not folders[path].ignored:
            situation = replace(context.situation, start=paths.join(project.root, path))
            try:
                there = project.context(situation, survey=False, only_counted=True)
            except UsageError:  # the folder has gone since the scan
                continue
            if there.layers == context.layers:
                alike.add(layout)
            return [path] * (there.tokens > context.tokens)
    return []


def _exempt(project: Project, index: FileIndex, folders: Iterable[str], start: str) -> int:
    """The files beside a fixture's or a template's instructions, and those that `ignore` names for this code."""
    files = union(index.under(at) for at in folders if in_decoy_folder(f"{at}/", start or "."))
    for code, pattern in config.load(project.disk(), project.root).ignore:
        if code == Code.OVER_BUDGET and pattern:
            with suppress(GlobError):
                files |= index.select(CLAUDE, gitignore_lines(pattern), project.root)
    return files


def _cost(agent: str, start: str, case: WorstCase) -> Cost:
    attachment = series(attached.path for attached in case.worst.attachments) or None
    worst = max(case.worst.tokens, case.bound or 0)
    is_bound = worst > case.worst.tokens
    return Cost(agent, start, case.at_start.tokens, worst, attachment, is_bound, _dearest(case.worst))


def _dearest(context: Context) -> tuple[tuple[str, int], ...]:
    by_file: Counter[str] = Counter()
    for part in context.owned_by(Owner.YOURS):
        if part.path:
            by_file[part.path] += part.tokens
    return tuple(by_file.most_common(_MOST_NAMED))


def worst_of_each(costs: Sequence[Cost]) -> list[Cost]:
    """One for each agent. Of equal ones, the first."""
    by_agent: dict[str, list[Cost]] = {}
    for cost in costs:
        by_agent.setdefault(cost.agent, []).append(cost)
    return [max(own, key=lambda cost: cost.worst) for own in by_agent.values()]


def by_folder(costs: Sequence[Cost], most: int | None = None) -> dict[str, dict[str, Cost]]:
    """By start folder and agent. Of more than `most` folders, the root and the dearest stay."""
    rows: dict[str, dict[str, Cost]] = {}
    for cost in costs:
        rows.setdefault(cost.start, {})[cost.agent] = cost
    ranked = sorted(rows, key=lambda start: (start != ".", -max(cost.worst for cost in rows[start].values())))
    return {start: rows[start] for start in sorted(ranked[:most], key=lambda start: (start != ".", start.split("/")))}


def over_budget(costs: Sequence[Cost], budget: int, project: Project) -> list[Finding]:
    """Agents that the same dearest file takes over the budget share a finding."""
    by_cause: dict[str, list[Cost]] = {}
    for cost in worst_of_each(costs):
        if cost.worst > budget:
            by_cause.setdefault(next((path for path, _ in cost.dearest), ""), []).append(cost)
    team = config.load(project.disk(), project.root)
    found = []
    for dearest, over in by_cause.items():
        is_teams = team.budget == budget or not dearest
        path, line = (config.FILE_NAME, team.budget_line) if is_teams else (dearest, None)
        agents = tuple(cost.agent for cost in over)
        worst, *others = sorted(over, key=lambda cost: -cost.worst)
        message, fix = _message(worst, others, budget), _fix(worst)
        found.append(Finding(Code.OVER_BUDGET, Severity.ERROR, path, line, agents, message, fix, f"by:{dearest}"))
    return found


def _message(cost: Cost, others: Sequence[Cost], budget: int) -> str:
    where = "the root" if cost.start == "." else cost.start
    chat = f"{cost.attachment or 'nothing'} attached"
    if cost.is_bound:
        story = (
            f"Started in {where}, {NAMES[cost.agent]} may get up to {cost.worst:,} tokens of the team's text, against "
            f"a budget of {budget:,} (an upper bound; the dearest of {MOST_GROUPS} cases tried has {chat})"
        )
    else:
        story = (
            f"Started in {where} with {chat}, {NAMES[cost.agent]} gets {cost.worst:,} tokens of the team's text, "
            f"{cost.worst - budget:,} over the budget of {budget:,}"
        )
    rest = series((f"{NAMES[other.agent]} gets up to {other.worst:,}" for other in others), most=len(NAMES))
    return f"{story}; {rest}." if rest else f"{story}."


def _fix(cost: Cost) -> str:
    files = series(f"{path} ({tokens:,})" for path, tokens in cost.dearest)
    return f"Shorten or scope {files}, or raise the budget." if files else "Raise the budget."
