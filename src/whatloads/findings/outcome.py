"""An audit as `check` and `report` run it, with what their readers need to know about how it was run."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from whatloads import config, paths
from whatloads.analysis import several
from whatloads.errors import UsageError
from whatloads.findings import expectations, stray_config
from whatloads.findings.audit import audit
from whatloads.findings.cost import budget as budgeting
from whatloads.findings.finding import Audit, Progress
from whatloads.findings.written_paths import mistake_in_attachment
from whatloads.model import Notice
from whatloads.project import Project
from whatloads.scenario import Scenario


@dataclass(frozen=True, slots=True)
class Outcome:
    audit: Audit
    scenario: Scenario
    chosen_because: str
    budget: int | None
    tests: int
    """How many `[[expect]]` tables were run."""
    notices: tuple[Notice, ...]

    @property
    def why_these(self) -> str:
        """It reads on from the agents' names."""
        return f", because {self.chosen_because}" if self.chosen_because else ""


def outcome(
    project: Project,
    scenario: Scenario,
    named: Sequence[str],
    budget: int | None,
    costs: bool | None,
    progress: Progress,
) -> Outcome:
    """A budget always needs the costs. Otherwise `costs` decides, and None leaves them out where they are slow."""
    team = config.load(project.disk(), project.root)
    about_the_gate = stray_config.check(project)
    about_the_gate += _about_attachments(project, scenario, has_budget=budget is not None or team.budget is not None)
    agents, because = _covered(project, team, named)
    scenario = several.for_each(scenario, agents)
    costs = budgeting.are_cheap(project, agents) if costs is None else costs
    found = audit(project, scenario, agents, budget=budget, costs=costs, are_named=bool(named), progress=progress)
    tests = sum(bool(test.loads or test.skips) for test in team.expect if expectations.agents_of(test, agents))
    notices = (
        *team.notices,
        *about_the_gate,
        *expectations.not_run(team.expect, agents),
        *_about_flags(project, scenario, agents),
    )
    return Outcome(found, scenario, because, team.budget if budget is None else budget, tests, notices)


def _covered(project: Project, team: config.Config, named: Sequence[str]) -> tuple[tuple[str, ...], str]:
    agents, because = several.covered(project, named)
    # Otherwise a test would stop running just when its agent's last file is lost.
    tested = {agent: None for test in team.expect for agent in test.agents if agent not in agents}
    if tested and not (named or team.agents):
        return (*agents, *tested), "the repository has files or tests for them"
    return agents, because


def _about_attachments(project: Project, scenario: Scenario, *, has_budget: bool) -> list[Notice]:
    """Return notices for attachments that are no file. With a budget, which would pass without them, raise instead."""
    notices = []
    for shown in map(project.naming.show, scenario.attachments):
        if paths.is_outside(shown):
            continue
        if mistake := mistake_in_attachment(project, shown, scenario.working_dir, home=scenario.home):
            notices.append(Notice(f'--attach "{shown}" {mistake.cause}. {mistake.fix}'))
    if notices and has_budget:
        raise UsageError(notices[0].message)
    return notices


def _about_flags(project: Project, scenario: Scenario, agents: Sequence[str]) -> Iterator[Notice]:
    """What the agents say only because of the flags, such as that a skill in use does not exist."""
    plain = replace(scenario, attachments=(), skills=(), message="", without=())
    givers: Counter[Notice] = Counter()
    for agent in agents if plain != scenario else ():
        usual, asked = (project.context(several.put_to(each, agent), survey=False) for each in (plain, scenario))
        givers.update(notice for notice in asked.notices if notice not in usual.notices)
    return (notice for notice, count in givers.items() if count == len(agents) or not notice.is_routine)
