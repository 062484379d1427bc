"""Flaws that show only in work that the question does not call for."""

from collections.abc import Callable

from whatloads.engine.builder import ContextBuilder
from whatloads.scenario import Scenario


def try_out(
    builder: ContextBuilder, work: Callable[[ContextBuilder], object], scenario: Scenario | None = None
) -> None:
    """Keeps the flaws that some work finds, but none of its verdicts."""
    trial = ContextBuilder(builder.surroundings, scenario or builder.scenario, survey=False, audit=True)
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
        )
