"""Runs an audit for `check` and `report`, and keeps what their readers need to know about how it was run."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from whatloads import config, paths
from whatloads.agents import registry
from whatloads.analysis import several
from whatloads.checks import baseline, expectations, stray_config
from whatloads.checks.audit import audit
from whatloads.checks.budget.budget import are_cheap
from whatloads.checks.finding import Audit, Progress, Severity
from whatloads.checks.path_mistakes import mistake_in_attachment
from whatloads.errors import UsageError
from whatloads.model import Notice
from whatloads.project import Project
from whatloads.scenario import Scenario
from whatloads.wording import series


@dataclass(frozen=True, slots=True)
class CheckRun:
    audit: Audit
    scenario: Scenario
    chosen_because: str
    """Why these agents were checked. It is empty if the user named them."""
    limits: Mapping[str, config.Limits]
    """The limits that hold for each agent."""
    fail_on: Severity
    """The level that `.whatloads.toml` sets."""
    tests: int
    """How many `[[expect]]` tables were run."""
    notices: tuple[Notice, ...]
    stale_entries: int = 0
    """How many entries of the baseline match no finding."""

    @property
    def has_limits(self) -> bool:
        return any(limits.has_any for limits in self.limits.values())

    @property
    def shared_limits(self) -> config.Limits:
        """The limits that are the same for all agents."""
        budgets = [limits.budget for limits in self.limits.values()]
        start_budgets = [limits.start_budget for limits in self.limits.values()]
        return config.Limits(_if_all_equal(budgets), _if_all_equal(start_budgets))

    @property
    def budget(self) -> int | None:
        """The budget, if it is the same for all agents."""
        limit = self.shared_limits.budget
        return limit.tokens if limit else None

    @property
    def why_these(self) -> str:
        """A clause that follows the agents' names, or nothing."""
        return f", because {self.chosen_because}" if self.chosen_because else ""


def run_check(
    project: Project,
    scenario: Scenario,
    named: Sequence[str],
    budget: int | None,
    costs: bool | None,
    progress: Progress,
    *,
    start_budget: int | None = None,
    uses_baseline: bool = True,
) -> CheckRun:
    """Audit the `named` agents, or those that the repository uses.

    A budget always needs the costs. Otherwise `costs` decides, and None leaves them out where they are slow.
    """
    team = config.load(project.disk(), project.root).with_flags(budget, start_budget)
    notices = [*team.notices, *stray_config.check(project)]
    entries = baseline.load(project, scenario) if uses_baseline else ()
    agents, chosen_because = _agents_to_check(project, team, named)
    limits = {agent: team.limits_of(agent) for agent in agents}
    notices += _check_attachments(project, scenario, has_budget=any(own.budget for own in limits.values()))
    scenario = several.spread_options(scenario, agents)
    if costs is None:
        costs = are_cheap(project, agents)
    result = audit(
        project,
        scenario,
        agents,
        budget=budget,
        start_budget=start_budget,
        costs=costs,
        are_named=bool(named),
        progress=progress,
    )
    tests = [test for test in team.expect if test.tests_anything and expectations.agents_of(test, agents)]
    notices += expectations.not_run(team.expect, agents)
    if not named:
        notices += _limits_without_effect(team, agents)
    notices += _notices_caused_by_flags(project, scenario, agents)
    run = CheckRun(result, scenario, chosen_because, limits, Severity(team.fail_on), len(tests), tuple(notices))
    return with_baseline(project, run, entries)


def with_baseline(project: Project, run: CheckRun, entries: Sequence[baseline.Entry]) -> CheckRun:
    """Take out the findings that the entries accept."""
    if not entries:
        return run
    outcome = baseline.apply(project, entries, run.audit.findings)
    # If the user has named the agents, the entries of the others were not looked for.
    stale = [entry for entry in outcome.unused if run.chosen_because or set(entry.agents) <= set(run.audit.agents)]
    remaining = replace(run.audit, findings=outcome.new, baselined=len(run.audit.findings) - len(outcome.new))
    return replace(run, audit=remaining, stale_entries=len(stale))


def _if_all_equal(limits: Sequence[config.Limit | None]) -> config.Limit | None:
    return limits[0] if len({limit.tokens if limit else None for limit in limits}) == 1 else None


def _agents_to_check(project: Project, team: config.Config, named: Sequence[str]) -> several.Covered:
    chosen = several.covered(project, named)
    if named or team.agents:
        return chosen
    registry.require_all_descriptions()
    # An agent that a test names is checked too, or the test would stop running just when the agent's last file is lost.
    added = [agent for agent in team.agents_in_tables if agent not in chosen.agents]
    if not added:
        return chosen
    signs = "files, tests or limits" if any(agent in team.agent_limits for agent in added) else "files or tests"
    return several.Covered((*chosen.agents, *added), f"the repository has {signs} for them")


def _limits_without_effect(team: config.Config, agents: Sequence[str]) -> list[Notice]:
    left_out = [agent for agent in team.agent_limits if agent not in agents]
    if not left_out:
        return []
    return [
        Notice(
            f"The limits for {series(left_out)} were not checked, because `agents` does not list them.",
            config.FILE_NAME,
        )
    ]


def _check_attachments(project: Project, scenario: Scenario, *, has_budget: bool) -> list[Notice]:
    """Return notices for attachments that are not files, or raise if a budget would pass without them."""
    notices = []
    for shown in map(project.naming.show, scenario.attachments):
        if paths.is_outside(shown):
            continue
        if mistake := mistake_in_attachment(project, shown, scenario.working_dir, home=scenario.home):
            notices.append(Notice(f'--attach "{shown}" {mistake.cause}. {mistake.fix}'))
    if notices and has_budget:
        raise UsageError(notices[0].message)
    return notices


def _notices_caused_by_flags(project: Project, scenario: Scenario, agents: Sequence[str]) -> list[Notice]:
    """Return the notices that agents give only because of the flags, such as that a skill in use does not exist.

    A routine notice, such as that an attachment loads nothing, is returned only if every agent gives it.
    """
    unflagged = replace(scenario.new_chat(), without=(), subagent=None, compacted=False)
    if unflagged == scenario:
        return []
    agent_counts: Counter[Notice] = Counter()
    for agent in agents:
        usual = set(project.context(several.for_agent(unflagged, agent), explain_unread=False).notices)
        asked = project.context(several.for_agent(scenario, agent), explain_unread=False)
        agent_counts.update(notice for notice in asked.notices if notice not in usual)
    return [notice for notice, count in agent_counts.items() if count == len(agents) or not notice.is_routine]
