"""An audit of one repository for several agents."""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial

from whatloads import config
from whatloads.agents.registry import NAMES
from whatloads.analysis import several
from whatloads.analysis.agent_folders import folders_with_agent_files
from whatloads.analysis.decoys import SkippedFolder, decoy_folder
from whatloads.findings import expectations, merge, near_misses
from whatloads.findings.cost import budget as budgeting
from whatloads.findings.dead_globs import DeadGlobs
from whatloads.findings.finding import Audit, Finding, Progress
from whatloads.findings.gather import Raised, gather
from whatloads.findings.ignoring import is_ignored
from whatloads.findings.relevance import relevant
from whatloads.findings.sweep import sweep
from whatloads.model import Code, Context
from whatloads.project import Project
from whatloads.scenario import Scenario


def audit(
    project: Project,
    scenario: Scenario,
    agents: Sequence[str],
    *,
    budget: int | None = None,
    costs: bool = False,
    are_named: bool = False,
    progress: Progress = lambda _: None,
) -> Audit:
    """`budget` beats that of `.whatloads.toml`. Without a budget, costs are worked out only if `costs` asks.

    If the agents `are_named` by the user or by `.whatloads.toml`, each gets the findings that it would get alone.
    """
    team = config.load(project.disk(), project.root)
    budget = team.budget if budget is None else budget
    asked = {agent: _as_asked(project, scenario, agent, progress) for agent in agents}
    disk = project.disk(scenario)
    at_tracked_files = partial(merge.at_tracked_files, disk=disk, naming=project.naming)

    def is_silenced(finding: Finding) -> bool:
        return any(is_ignored(each, team.ignore) for each in (finding, at_tracked_files(finding)))

    raised = _problems(project, scenario, asked, progress, each_alone=are_named or bool(team.agents))
    in_files = merge.without_links(merge.merged(raised, agents, is_silenced), disk, project.naming, agents)
    skipped = _skipped(project, scenario, asked.values())
    wants_costs = costs or budget is not None
    table = budgeting.cost_table(project, scenario, agents if wants_costs else (), progress)
    of_the_gate = expectations.failures(project, scenario, agents, progress)
    if budget is not None:
        of_the_gate += budgeting.over_budget(table.costs, budget, project)
        of_the_gate += budgeting.not_checked_in_full(table, budget)

    kept = [finding for finding in in_files if not is_silenced(finding)]
    # A pattern after `over-budget` has already exempted its files. It must not also silence the budget as a whole.
    silencing = [entry for entry in team.ignore if not (entry.code == Code.OVER_BUDGET and entry.pattern)]
    gated = [finding for finding in of_the_gate if not is_ignored(finding, silencing)]
    ignored = len(in_files) + len(of_the_gate) - len(kept) - len(gated)
    kept = merge.folded(kept, disk, project.naming, agents)
    return Audit(tuple(agents), merge.ordered(map(at_tracked_files, kept + gated)), table.costs, ignored, skipped)


def _as_asked(project: Project, scenario: Scenario, agent: str, progress: Progress) -> Context:
    progress(NAMES[agent])
    return project.context(several.put_to(scenario, agent), audit=True)


def _skipped(project: Project, scenario: Scenario, contexts: Iterable[Context]) -> tuple[SkippedFolder, ...]:
    """Return the folders of fixtures and vendored code that hold files for one of the agents."""
    start, skipped = project.naming.show(scenario.working_dir), set()
    for context in contexts:
        for folder in folders_with_agent_files(project.tree(), project.disk(scenario), context):
            if skipped_folder := decoy_folder(f"{folder}/", start):
                skipped.add(skipped_folder)
    return tuple(sorted(skipped))


def _problems(
    project: Project, scenario: Scenario, asked: Mapping[str, Context], progress: Progress, *, each_alone: bool
) -> list[Raised]:
    raised: list[Raised] = []
    dead_globs = DeadGlobs(project, scenario, progress)
    for context in asked.values():
        raised += gather(project, context, sweep(project, context, progress), dead_globs, progress)
    progress("Misplaced files")
    if not each_alone:
        return _of_concern(project, asked, raised)
    problems: list[Raised] = []
    for agent, context in asked.items():
        problems += _of_concern(project, {agent: context}, [each for each in raised if each.agent == agent])
    return problems


def _of_concern(project: Project, asked: Mapping[str, Context], raised: list[Raised]) -> list[Raised]:
    """Add the files that these agents miss, and drop or soften what is no concern of a team that uses them."""
    explained = {each.problem.path for each in raised}
    misplaced = near_misses.problems(project, list(asked.values()))
    raised += (Raised(problem, agent) for problem, agent in misplaced if problem.path not in explained)
    return relevant(project, asked, raised)
