"""An audit of one repository for several agents."""

from collections.abc import Callable, Sequence

from whatloads.analysis import compare
from whatloads.findings.finding import Audit, Finding, Severity
from whatloads.model import Code
from whatloads.project import Project
from whatloads.situation import Situation

Progress = Callable[[str], None]
"""Told what is done next, often. It may raise to abandon the work."""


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
    found = []
    for agent in agents:
        progress(agent)
        for flaw in project.context(compare.put_to(situation, agent), audit=True).flaws:
            severity = Severity.ERROR if flaw.code is Code.AGENT_REFUSES else Severity.WARNING
            severity = Severity.HINT if flaw.is_hint else severity
            found.append(
                Finding(flaw.code, severity, flaw.path, flaw.line, (agent,), flaw.message, flaw.fix, flaw.cause)
            )
    return Audit(tuple(agents), tuple(found))
