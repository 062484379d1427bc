"""Runs every check on one repository for several agents."""

from collections.abc import Iterable, Sequence

from whatloads import config
from whatloads.analysis.agent_folders import folders_with_agent_files
from whatloads.checks import expectations
from whatloads.checks.budget.budget import cost_table, not_checked_in_full, over_budget
from whatloads.checks.finding import Audit, Progress
from whatloads.checks.ignore_list import is_ignored
from whatloads.checks.inspection import Inspection
from whatloads.checks.merge import in_display_order
from whatloads.edits.file_changes import FileChange
from whatloads.model import Code, Context
from whatloads.project import Project
from whatloads.scenario import Scenario
from whatloads.skipped_folders import SkippedFolder, skipped_folder_of


def audit(
    project: Project,
    scenario: Scenario,
    agents: Sequence[str],
    *,
    budget: int | None = None,
    start_budget: int | None = None,
    costs: bool = False,
    are_named: bool = False,
    with_fixes: bool = True,
    ignore: Sequence[config.Ignore] | None = None,
    progress: Progress = lambda _: None,
) -> Audit:
    """Check the files, the `[[expect]]` tests and the budget.

    The two budgets and `ignore` override those in `.whatloads.toml`. Without a budget, costs are worked out only if
    `costs` is true.
    If the agents `are_named` by the user or by `.whatloads.toml`, each gets the findings that it would get alone.
    Without `with_fixes`, no correction is tried, and so no finding is fixable.
    """
    team = config.load(project.disk(), project.root).with_flags(budget, start_budget)
    limits = {agent: team.limits_of(agent) for agent in agents}
    if ignore is None:
        ignore = team.ignore
    inspection = Inspection(
        project, scenario, agents, progress, are_named=are_named or bool(team.agents), ignore=ignore
    )
    merger, about_files, kept_about_files = inspection.merger, inspection.all_findings(), inspection.findings()

    wants_costs = costs or any(own.has_any for own in limits.values())
    table = cost_table(project, scenario, agents if wants_costs else (), progress)
    failures = expectations.failures(project, scenario, agents, progress)
    failures += over_budget(table, limits)
    failures += not_checked_in_full(table, limits)
    # A pattern after `over-budget` has already exempted its files. It must not also silence the budget as a whole.
    entries = [entry for entry in ignore if not (entry.code == Code.OVER_BUDGET and entry.pattern)]
    kept_failures = [finding for finding in failures if not is_ignored(finding, entries)]

    findings = merger.merge_copies(kept_about_files)
    changes: tuple[FileChange, ...] = ()
    if with_fixes and any(finding.problem.correction for finding in kept_about_files):
        from whatloads.checks.fixes.plan import Plan

        plan = Plan(inspection)
        findings, changes = list(map(plan.with_changes, findings)), plan.changes
    findings += kept_failures
    return Audit(
        agents=tuple(agents),
        findings=in_display_order(map(merger.with_tracked_paths, findings)),
        costs=table.costs,
        ignored=len(about_files) - len(kept_about_files) + len(failures) - len(kept_failures),
        skipped=_skipped_folders(project, scenario, map(inspection.context, agents)),
        changes=changes,
    )


def _skipped_folders(project: Project, scenario: Scenario, contexts: Iterable[Context]) -> tuple[SkippedFolder, ...]:
    """Return the folders of fixtures and vendored code that hold files for one of the agents."""
    working_dir = project.naming.show(scenario.working_dir)
    skipped = set()
    for context in contexts:
        for folder in folders_with_agent_files(project.tree(), project.disk(scenario), context):
            if outermost := skipped_folder_of(f"{folder}/", working_dir):
                skipped.add(outermost)
    return tuple(sorted(skipped))
