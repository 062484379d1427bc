"""An audit as `check` and `report` run it, with what their readers need to know about how it was run."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from whatloads import config
from whatloads.agents import places
from whatloads.analysis import compare
from whatloads.findings import budget as budgeting
from whatloads.findings import expectations
from whatloads.findings.audit import audit
from whatloads.findings.finding import Audit, Finding, Progress, Severity
from whatloads.model import Code, Notice
from whatloads.project import Project
from whatloads.situation import Situation
from whatloads.wording import plural


@dataclass(frozen=True, slots=True)
class Outcome:
    audit: Audit
    situation: Situation
    chosen_because: str
    budget: int | None
    tests: int
    """How many `[[expect]]` tables were run."""
    notices: tuple[Notice, ...]

    @property
    def counts(self) -> dict[Severity, int]:
        found = Counter(finding.severity for finding in self.audit.findings)
        return {severity: found[severity] for severity in Severity}

    @property
    def tally(self) -> str:
        counted = ", ".join(plural(count, severity) for severity, count in self.counts.items() if count)
        ignored = f" ({self.audit.ignored:,} ignored by {config.FILE_NAME})" * bool(self.audit.ignored)
        return (counted or "no findings") + ignored

    def fails(self, level: Severity) -> bool:
        return any(is_at_least(finding, level) for finding in self.audit.findings)


def is_at_least(finding: Finding, level: Severity) -> bool:
    return list(Severity).index(finding.severity) <= list(Severity).index(level)


def place(finding: Finding) -> str:
    return f"{finding.path}:{finding.line}" if finding.line else finding.path


def by_kind(findings: Sequence[Finding]) -> dict[tuple[Severity, Code], list[Finding]]:
    """The gravest first."""
    kinds: dict[tuple[Severity, Code], list[Finding]] = {(severity, code): [] for severity in Severity for code in Code}
    for finding in findings:
        kinds[finding.severity, finding.code].append(finding)
    return {kind: found for kind, found in kinds.items() if found}


def alike(findings: Sequence[Finding]) -> list[list[Finding]]:
    """In groups that differ only in their place."""
    groups: dict[tuple[str, ...], list[Finding]] = {}
    for finding in findings:
        groups.setdefault((finding.message, finding.fix, *finding.agents), []).append(finding)
    return list(groups.values())


def outcome(
    project: Project,
    situation: Situation,
    named: Sequence[str],
    budget: int | None,
    costs: bool | None,
    progress: Progress,
) -> Outcome:
    """A budget always needs the costs. Otherwise `costs` decides, and None leaves them out where they are slow."""
    team = config.load(project.disk(), project.root)
    agents, because = _covered(project, team, named)
    situation = compare.for_each(situation, agents)
    costs = budgeting.are_cheap(project, agents) if costs is None else costs
    found = audit(project, situation, agents, budget=budget, costs=costs, progress=progress)
    tests = sum(bool(test.loads or test.skips) for test in team.expect if expectations.agents_of(test, agents))
    notices = (*team.notices, *expectations.not_run(team.expect, agents), *_about_flags(project, situation, agents))
    return Outcome(found, situation, because, team.budget if budget is None else budget, tests, notices)


def _covered(project: Project, team: config.Config, named: Sequence[str]) -> tuple[tuple[str, ...], str]:
    agents = compare.covered(project, named)
    them = "it" if len(agents) == 1 else "them"
    if named or team.agents:
        return agents, f"{'--agent' if named else config.FILE_NAME} names {them}"
    # Otherwise a test would stop running just when its agent's last file is lost.
    if tested := {agent: None for test in team.expect for agent in test.agents if agent not in agents}:
        return (*agents, *tested), "the repository has files or tests for them"
    if places.agents_with_files(project.root, project.tree().notable):
        return agents, f"the repository has files for {them}"
    return agents, "no agent has files of its own here"


def _about_flags(project: Project, situation: Situation, agents: Sequence[str]) -> Iterator[Notice]:
    """What the agents say only because of the flags, such as that a skill in use does not exist."""
    plain = replace(situation, attachments=(), skills=(), message="", without=())
    givers: Counter[Notice] = Counter()
    for agent in agents if plain != situation else ():
        usual, asked = (project.context(compare.put_to(each, agent), survey=False) for each in (plain, situation))
        givers.update(notice for notice in asked.notices if notice not in usual.notices)
    return (notice for notice, count in givers.items() if count == len(agents) or not notice.is_routine)
