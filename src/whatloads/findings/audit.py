"""An audit of one repository for several agents."""

from collections.abc import Sequence

from whatloads import config
from whatloads.findings import expectations, merge, near_misses
from whatloads.findings.cost import budget as budgeting
from whatloads.findings.dead_globs import DeadGlobs
from whatloads.findings.finding import Audit, Finding, Progress
from whatloads.findings.gather import Raised, gather
from whatloads.findings.ignoring import is_ignored
from whatloads.findings.relevance import relevant
from whatloads.findings.sweep import sweep
from whatloads.model import Context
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
    in_files = _in_files(project, situation, agents, progress)
    table = budgeting.costs(project, situation, agents, progress) if costs or budget is not None else ()
    of_the_gate = expectations.failures(project, situation, agents, progress)
    if budget is not None:
        of_the_gate += budgeting.over_budget(table, budget, project)

    kept = [finding for finding in in_files if not is_ignored(finding, team.ignore)]
    gated = [finding for finding in of_the_gate if not is_ignored(finding, team.ignore)]
    ignored = len(in_files) + len(of_the_gate) - len(kept) - len(gated)
    kept = merge.folded(kept, project.disk(situation), project.naming, agents)
    return Audit(tuple(agents), merge.ordered(kept + gated), table, ignored)


def _in_files(project: Project, situation: Situation, agents: Sequence[str], progress: Progress) -> list[Finding]:
    asked: dict[str, Context] = {}
    raised: list[Raised] = []
    dead_globs = DeadGlobs(project, situation, progress)
    for agent in agents:
        views = list(sweep(project, situation, agent, progress))
        asked[agent] = views[0].context
        raised += gather(project.disk(situation), views, dead_globs, progress)
    explained = {each.flaw.path for each in raised}
    progress("Misplaced files")
    misplaced = near_misses.flaws(project, list(asked.values()))
    raised += (Raised(flaw, agent) for flaw, agent in misplaced if flaw.path not in explained)
    findings = merge.merged(relevant(project, asked, raised), agents)
    return merge.without_links(findings, project.disk(situation), project.naming, agents)
