"""Flaws that show only in work that the question does not call for."""

from collections.abc import Callable

from whatloads.engine.builder import ContextBuilder
from whatloads.scenario import Scenario


def try_out(
    builder: ContextBuilder, work: Callable[[ContextBuilder], object], scenario: Scenario | None = None
) -> None:
    """Keeps the flaws that some work finds, but none of its verdicts."""
    trial = ContextBuilder(
        builder.agent,
        scenario or builder.scenario,
        builder.machine,
        builder.disk,
        builder.naming,
        builder.sources,
        tuple,
        survey=False,
        audit=True,
    )
    work(trial)
    for problem in trial.finish("").problems:
        path = builder.naming.locate(problem.path)
        builder.report(
            problem.code, path, problem.cause, problem.message, problem.fix, line=problem.line, hint=problem.is_hint
        )
