"""Runs an audit for `check` and `report`, and keeps what their readers need to know about how it was run."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from whatloads import config, paths
from whatloads.analysis import several
from whatloads.checks import expectations, stray_config
from whatloads.checks.audit import audit
from whatloads.checks.budget.budget import are_cheap
from whatloads.checks.finding import Audit, Progress
from whatloads.checks.path_mistakes import mistake_in_attachment
from whatloads.errors import UsageError
from whatloads.model import Notice
from whatloads.project import Project
from whatloads.scenario import Scenario


@dataclass(frozen=True, slots=True)
class CheckRun:
    audit: Audit
    scenario: Scenario
    chosen_because: str
    """Why these agents were checked. It is empty if the user named them."""
    budget: int | None
    tests: int
    """How many `[[expect]]` tables were run."""
    notices: tuple[Notice, ...]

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
) -> CheckRun:
    """Audit the `named` agents, or those that the repository uses.

    A budget always needs the costs. Otherwise `costs` decides, and None leaves them out where they are slow.
    """
    team = config.load(project.disk(), project.root)
    if budget is None:
        budget = team.budget
    notices = [*team.notices, *stray_config.check(project)]
    notices += _check_attachments(project, scenario, has_budget=budget is not None)
    agents, chosen_because = _agents_to_check(project, team, named)
    scenario = several.spread_options(scenario, agents)
    if costs is None:
        costs = are_cheap(project, agents)
    result = audit(project, scenario, agents, budget=budget, costs=costs, are_named=bool(named), progress=progress)
    tests = [test for test in team.expect if (test.loads or test.skips) and expectations.agents_of(test, agents)]
    notices += expectations.not_run(team.expect, agents)
    notices += _notices_caused_by_flags(project, scenario, agents)
    return CheckRun(result, scenario, chosen_because, budget, len(tests), tuple(notices))


def _agents_to_check(project: Project, team: config.Config, named: Sequence[str]) -> several.Covered:
    chosen = several.covered(project, named)
    # An agent that a test names is checked too, or the test would stop running just when the agent's last file is lost.
    only_tested = dict.fromkeys(agent for test in team.expect for agent in test.agents if agent not in chosen.agents)
    if only_tested and not named and not team.agents:
        return several.Covered((*chosen.agents, *only_tested), "the repository has files or tests for them")
    return chosen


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
    unflagged = replace(scenario, attachments=(), skills=(), message="", without=())
    if unflagged == scenario:
        return []
    agent_counts: Counter[Notice] = Counter()
    for agent in agents:
        usual = set(project.context(several.for_agent(unflagged, agent), explain_unread=False).notices)
        asked = project.context(several.for_agent(scenario, agent), explain_unread=False)
        agent_counts.update(notice for notice in asked.notices if notice not in usual)
    return [notice for notice, count in agent_counts.items() if count == len(agents) or not notice.is_routine]
