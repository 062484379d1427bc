"""The extras are results that only some tabs show, and that can each cost more than the context itself.

Each function calls its `checkpoint` often. That raises an exception when more urgent work is waiting.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from whatloads.agents.registry import AGENTS, FAMILIES, expanded
from whatloads.analysis import applications, compare, several, support
from whatloads.analysis.applications import Application
from whatloads.analysis.compare import Comparison
from whatloads.analysis.support import SupportFile
from whatloads.checks.finding import Audit
from whatloads.cost.result import Breakdown
from whatloads.engine.chat_kinds import UnknownSubagentError
from whatloads.errors import UsageError
from whatloads.formats.tokens import count_tokens
from whatloads.live.summary import Setup, WorstCase
from whatloads.model import Context
from whatloads.project import Project
from whatloads.scenario import Scenario

Checkpoint = Callable[[], None]


@dataclass(frozen=True)
class Extras:
    """Says which extras are on the screen. The worker keeps only those up to date."""

    support: bool = False
    coverage: bool = False
    comparison: bool = False
    all_agents: bool = False
    """Whether the comparison includes the agents that have no files in the repository."""
    both_contexts: bool = False
    """Whether the comparison has only the contexts of a solution."""
    audit: bool = False
    breakdown: bool = False
    applications: bool = False


def compare_agents(
    project: Project, scenario: Scenario, previous: Comparison, checkpoint: Checkpoint, wanted: Extras
) -> Iterator[Comparison]:
    """Yield the comparison each time that it gains a column, and when it is complete."""
    if wanted.both_contexts:
        agents = expanded(FAMILIES)
    else:
        agents = tuple(AGENTS) if wanted.all_agents else _agents_in_use(project, scenario)
    # The previous columns stay until they are replaced, so that the grid does not flicker.
    columns = {agent: column for agent, column in previous.columns.items() if agent in agents}
    errors = {}
    for agent in agents:
        checkpoint()
        is_new = agent not in columns
        try:
            columns[agent] = compare.column(project, scenario, agent)
            columns[agent].context.counted()
        except UsageError as error:
            is_lacking = isinstance(error, UnknownSubagentError)
            errors[agent] = several.why_left_out(agent, scenario) if is_lacking else str(error)
            columns.pop(agent, None)
        if is_new or agent == agents[-1]:
            comparison = Comparison(agents, dict(columns), dict(errors))
            _ = comparison.unread  # It is cached now, so that the screen does not have to compute it.
            yield comparison


def list_applications(
    project: Project, scenario: Scenario, previous: tuple[Application, ...] | None, checkpoint: Checkpoint
) -> Iterator[tuple[Application, ...]]:
    """Yield the list at once, with the tokens that were known before, and again when all are counted."""
    known = {row.destination: row.tokens for row in previous or ()}
    rows = tuple(replace(row, tokens=known.get(row.destination)) for row in applications.listed(project, scenario))
    yield rows
    measured = []
    for row in rows:
        checkpoint()
        measured.append(applications.measured(project, scenario, row))
    yield tuple(measured)


def find_support_files(
    project: Project, context: Context, checkpoint: Checkpoint
) -> dict[str, tuple[SupportFile, ...]]:
    disk = project.disk(context.scenario)
    files_by_skill = {}
    for skill in context.skills:
        checkpoint()
        count_tokens(skill.body)  # The count is cached, and the Skills tab shows it.
        files_by_skill[skill.path] = support.support_files(disk, context, skill)
    return files_by_skill


def run_audit(project: Project, scenario: Scenario, checkpoint: Checkpoint) -> Audit:
    from whatloads.checks.audit import audit

    in_use = _agents_in_use(project, scenario)
    lacking = several.lacking_subagent(project, scenario, in_use)
    agents = [agent for agent in in_use if agent not in lacking]
    return audit(project, scenario, agents, progress=lambda _: checkpoint())


def find_worst_case(project: Project, setup: Setup, checkpoint: Checkpoint) -> WorstCase:
    from whatloads.checks.budget.budget import cost_in_working_dir, cost_table

    try:
        if setup.target:
            scenario = applications.with_application_named(setup.target, setup.scenario)
            cost, limits_hit = cost_in_working_dir(project, scenario, progress=lambda _: checkpoint())
            return WorstCase(setup, (cost,), tuple(limits_hit))
        table = cost_table(project, setup.scenario, [setup.scenario.agent or ""], progress=lambda _: checkpoint())
    except UsageError as error:
        return WorstCase(setup, error=str(error))
    return WorstCase(setup, tuple(sorted(table.costs, key=lambda cost: -cost.worst)), tuple(table.limits_hit))


def break_down_costs(project: Project, context: Context, checkpoint: Checkpoint) -> Breakdown:
    from whatloads.cost.breakdown import break_down

    return break_down(project, context, progress=lambda _: checkpoint())


def _agents_in_use(project: Project, scenario: Scenario) -> tuple[str, ...]:
    in_use = (*several.covered(project).agents, scenario.agent)
    return tuple(agent for agent in AGENTS if agent in in_use)
