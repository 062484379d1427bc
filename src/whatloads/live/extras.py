"""The work beyond the answer itself. Each piece calls `pause` often, which raises when a question is waiting."""

from collections.abc import Callable, Iterator

from whatloads.agents.registry import AGENTS
from whatloads.analysis import compare, several, support
from whatloads.analysis.compare import Comparison
from whatloads.analysis.support import SupportFile
from whatloads.errors import UsageError
from whatloads.findings.finding import Audit
from whatloads.formats.tokens import count_tokens
from whatloads.model import Context
from whatloads.project import Project
from whatloads.scenario import Scenario

Pause = Callable[[], None]


def comparisons(
    project: Project, scenario: Scenario, before: Comparison, pause: Pause, *, all_agents: bool
) -> Iterator[Comparison]:
    agents = tuple(AGENTS) if all_agents else _in_use(project, scenario)
    # Earlier columns stand in until their turn, so that the grid does not flicker.
    columns = {agent: column for agent, column in before.columns.items() if agent in agents}
    faults = {}
    for agent in agents:
        pause()
        is_new = agent not in columns
        try:
            columns[agent] = compare.column(project, scenario, agent)
            columns[agent].context.counted()
        except UsageError as error:
            faults[agent] = str(error)
            columns.pop(agent, None)
        if is_new or agent == agents[-1]:
            comparison = Comparison(agents, dict(columns), dict(faults))
            _ = comparison.unread
            yield comparison


def support_files(project: Project, context: Context, pause: Pause) -> dict[str, tuple[SupportFile, ...]]:
    disk = project.disk(context.scenario)
    found = {}
    for skill in context.skills:
        pause()
        count_tokens(skill.body)
        found[skill.path] = support.support_files(disk, context, skill)
    return found


def findings(project: Project, scenario: Scenario, pause: Pause) -> Audit:
    from whatloads.findings.audit import audit

    return audit(project, scenario, _in_use(project, scenario), costs=True, progress=lambda _: pause())


def _in_use(project: Project, scenario: Scenario) -> tuple[str, ...]:
    in_use = (*several.covered(project).agents, scenario.agent)
    return tuple(agent for agent in AGENTS if agent in in_use)
