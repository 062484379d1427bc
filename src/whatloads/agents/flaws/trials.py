"""Flaws that show only in work that the question does not call for."""

from collections.abc import Callable

from whatloads.agents.assembly import Assembly
from whatloads.situation import Situation


def try_out(a: Assembly, work: Callable[[Assembly], object], situation: Situation | None = None) -> None:
    """Keeps the flaws that some work finds, but none of its verdicts."""
    trial = Assembly(a.agent, situation or a.situation, a.machine, a.disk, a.naming, tuple, survey=False, audit=True)
    work(trial)
    for flaw in trial.finish("").flaws:
        path = a.naming.locate(flaw.path)
        a.flag(flaw.code, path, flaw.cause, flaw.message, flaw.fix, line=flaw.line, hint=flaw.is_hint)
