"""What the team's own text costs in the worst case, and whether that is within the budget."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from whatloads import config
from whatloads.analysis import compare
from whatloads.findings.finding import Cost, Finding, Severity
from whatloads.model import Code
from whatloads.project import Project
from whatloads.situation import Situation


def costs(
    project: Project, situation: Situation, agents: Sequence[str], progress: Callable[[str], None] = lambda _: None
) -> tuple[Cost, ...]:
    found = []
    for agent in agents:
        progress(agent)
        tokens = project.context(replace(compare.put_to(situation, agent)), survey=False).tokens
        found.append(Cost(agent, project.naming.show(situation.start), tokens, tokens))
    return tuple(found)


def over_budget(costs: Sequence[Cost], budget: int, project: Project) -> list[Finding]:
    line = config.load(project.disk(), project.root).budget_line
    return [
        Finding(
            Code.OVER_BUDGET,
            Severity.ERROR,
            config.FILE_NAME,
            line,
            (cost.agent,),
            f"The team's own text comes to {cost.worst:,} tokens, over the budget of {budget:,}.",
            "Shorten the dearest files, or raise the budget.",
            cost.agent,
        )
        for cost in costs
        if cost.worst > budget
    ]
