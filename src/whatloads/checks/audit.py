"""Runs every check on one repository for several agents."""

from collections.abc import Iterable, Mapping, Sequence

from whatloads import config
from whatloads.agents.registry import NAMES
from whatloads.analysis import several
from whatloads.analysis.agent_folders import folders_with_agent_files
from whatloads.analysis.skipped_folders import SkippedFolder, skipped_folder_of
from whatloads.checks import expectations, misplaced_files
from whatloads.checks.budget.budget import cost_table, not_checked_in_full, over_budget
from whatloads.checks.collect import collect_problems
from whatloads.checks.dead_globs import DeadGlobs
from whatloads.checks.finding import Audit, Finding, Progress
from whatloads.checks.ignore_list import is_ignored
from whatloads.checks.merge import FileMerger, in_display_order, merge_agents
from whatloads.checks.relevance import relevant_problems
from whatloads.model import Code, Context, Problem
from whatloads.project import Project
from whatloads.scenario import Scenario


def audit(
    project: Project,
    scenario: Scenario,
    agents: Sequence[str],
    *,
    budget: int | None = None,
    start_budget: int | None = None,
    costs: bool = False,
    are_named: bool = False,
    progress: Progress = lambda _: None,
) -> Audit:
    """Check the files, the `[[expect]]` tests and the budget.

    The two budgets override those in `.whatloads.toml`. Without any, costs are worked out only if `costs` is true.
    If the agents `are_named` by the user or by `.whatloads.toml`, each gets the findings that it would get alone.
    """
    team = config.load(project.disk(), project.root).with_flags(budget, start_budget)
    limits = {agent: team.limits_of(agent) for agent in agents}
    asked = {}
    for agent in agents:
        progress(NAMES[agent])
        asked[agent] = project.context(several.for_agent(scenario, agent), audit=True)
    merger = FileMerger(project.disk(scenario), project.naming, agents)

    def is_ignored_under_any_path(finding: Finding) -> bool:
        return is_ignored(finding, team.ignore) or is_ignored(merger.with_tracked_paths(finding), team.ignore)

    problems = _problems_by_agent(project, scenario, asked, progress, each_alone=are_named or bool(team.agents))
    about_files = merger.merge_links(merge_agents(problems, is_ignored_under_any_path))
    kept_about_files = [finding for finding in about_files if not is_ignored_under_any_path(finding)]

    wants_costs = costs or any(own.has_any for own in limits.values())
    table = cost_table(project, scenario, agents if wants_costs else (), progress)
    failures = expectations.failures(project, scenario, agents, progress)
    failures += over_budget(table, limits)
    failures += not_checked_in_full(table, limits)
    # A pattern after `over-budget` has already exempted its files. It must not also silence the budget as a whole.
    entries = [entry for entry in team.ignore if not (entry.code == Code.OVER_BUDGET and entry.pattern)]
    kept_failures = [finding for finding in failures if not is_ignored(finding, entries)]

    findings = merger.merge_copies(kept_about_files) + kept_failures
    return Audit(
        agents=tuple(agents),
        findings=in_display_order(map(merger.with_tracked_paths, findings)),
        costs=table.costs,
        ignored=len(about_files) - len(kept_about_files) + len(failures) - len(kept_failures),
        skipped=_skipped_folders(project, scenario, asked.values()),
    )


def _problems_by_agent(
    project: Project, scenario: Scenario, asked: Mapping[str, Context], progress: Progress, *, each_alone: bool
) -> dict[str, list[Problem]]:
    """Return the problems that concern the team. `asked` has each agent's context for the user's own scenario."""
    dead_globs = DeadGlobs(project, scenario, progress)
    collected = {agent: collect_problems(project, context, dead_globs, progress) for agent, context in asked.items()}
    progress("Misplaced files")
    groups = [{agent: context} for agent, context in asked.items()] if each_alone else [asked]
    relevant: dict[str, list[Problem]] = {}
    for group in groups:
        problems = {agent: list(collected[agent]) for agent in group}
        explained = {problem.path for agent in group for problem in collected[agent]}
        for agent, problem in misplaced_files.problems(project, list(group.values())):
            if problem.path not in explained:
                problems[agent].append(problem)
        relevant |= relevant_problems(project, group, problems)
    return relevant


def _skipped_folders(project: Project, scenario: Scenario, contexts: Iterable[Context]) -> tuple[SkippedFolder, ...]:
    """Return the folders of fixtures and vendored code that hold files for one of the agents."""
    working_dir = project.naming.show(scenario.working_dir)
    skipped = set()
    for context in contexts:
        for folder in folders_with_agent_files(project.tree(), project.disk(scenario), context):
            if outermost := skipped_folder_of(f"{folder}/", working_dir):
                skipped.add(outermost)
    return tuple(sorted(skipped))
