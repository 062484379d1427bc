"""Finds problems that show only in work that the scenario does not call for."""

from collections.abc import Callable

from whatloads.engine.builder import ContextBuilder
from whatloads.scenario import Scenario


def try_out(
    builder: ContextBuilder, work: Callable[[ContextBuilder], object], scenario: Scenario | None = None
) -> None:
    """Do some work on a builder of its own, and keep only the problems that it reports."""
    trial = builder.for_trial(scenario or builder.scenario)
    work(trial)
    for problem in trial.finish("").problems:
        path = builder.naming.locate(problem.path)
        builder.report(
            problem.code,
            path,
            problem.key,
            problem.effect,
            problem.fix,
            cause=problem.cause,
            line=problem.line,
            hint=problem.is_hint,
            related=builder.naming.locate(problem.related) if problem.related else None,
            correction=problem.correction,
        )
