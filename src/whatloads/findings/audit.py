"""An audit of one repository for several agents."""

from collections.abc import Iterable, Mapping, Sequence

from whatloads import config
from whatloads.agents.places import NAMES
from whatloads.analysis import several
from whatloads.analysis.decoys import SkippedFolder, decoy_folder
from whatloads.findings import expectations, merge, near_misses
from whatloads.findings.cost import budget as budgeting
from whatloads.findings.cost.agent_folders import folders_with_agent_files
from whatloads.findings.dead_globs import DeadGlobs
from whatloads.findings.finding import Audit, Finding, Progress
from whatloads.findings.gather import Raised, gather
from whatloads.findings.ignoring import is_ignored
from whatloads.findings.relevance import relevant
from whatloads.findings.sweep import sweep
from whatloads.model import Code, Context
from whatloads.project import Project
from whatloads.situation import Situation


def audit(
    project: Project,
    situation: Situation,
    agents: Sequence[str],
    *,
    budget: int | None = None,
    costs: bool = False,
    progress: Progress = lambda _: None,
) -> Audit:
    """`budget` beats that of `.whatloads.toml`. Without a budget, costs are worked out only if `costs` asks."""
    team = config.load(project.disk(), project.root)
    budget = team.budget if budget is None else budget
    asked = {agent: _as_asked(project, situation, agent, progress) for agent in agents}
    in_files = _in_files(project, situation, asked, progress)
    skipped = _skipped(project, situation, asked.values())
    wants_costs = costs or budget is not None
    table = budgeting.cost_table(project, situation, agents if wants_costs else (), progress)
    of_the_gate = expectations.failures(project, situation, agents, progress)
    if budget is not None:
        of_the_gate += budgeting.over_budget(table.costs, budget, project)
        of_the_gate += budgeting.not_checked_in_full(table, budget)

    kept = [finding for finding in in_files if not is_ignored(finding, team.ignore)]
    # A pattern after `over-budget` has already exempted its files. It must not also silence the budget as a whole.
    silencing = [entry for entry in team.ignore if not (entry.code == Code.OVER_BUDGET and entry.pattern)]
    gated = [finding for finding in of_the_gate if not is_ignored(finding, silencing)]
    ignored = len(in_files) + len(of_the_gate) - len(kept) - len(gated)
    kept = merge.folded(kept, project.disk(situation), project.naming, agents)
    return Audit(tuple(agents), merge.ordered(kept + gated), table.costs, ignored, skipped)


def _as_asked(project: Project, situation: Situation, agent: str, progress: Progress) -> Context:
    progress(NAMES[agent])
    return project.context(several.put_to(situation, agent), audit=True)


def _skipped(project: Project, situation: Situation, contexts: Iterable[Context]) -> tuple[SkippedFolder, ...]:
    """Return the folders of fixtures and vendored code that hold files for one of the agents."""
    start, skipped = project.naming.show(situation.start), set()
    for context in contexts:
        for folder in folders_with_agent_files(project.tree(), project.disk(situation), context):
            if skipped_folder := decoy_folder(f"{folder}/", start):
                skipped.add(skipped_folder)
    return tuple(sorted(skipped))


def _in_files(
    project: Project, situation: Situation, asked: Mapping[str, Context], progress: Progress
) -> list[Finding]:
    agents = list(asked)
    raised: list[Raised] = []
    dead_globs = DeadGlobs(project, situation, progress)
    for context in asked.values():
        raised += gather(project.disk(situation), context, sweep(project, context, progress), dead_globs, progress)
    explained = {each.flaw.path for each in raised}
    progress("Misplaced files")
    misplaced = near_misses.flaws(project, list(asked.values()))
    raised += (Raised(flaw, agent) for flaw, agent in misplaced if flaw.path not in explained)
    findings = merge.merged(relevant(project, asked, raised), agents)
    return merge.without_links(findings, project.disk(situation), project.naming, agents)
