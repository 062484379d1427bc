"""Tables of traps. Each row has files that raise just one flaw, and a near miss that raises none."""

from typing import NamedTuple

import pytest


class Trap(NamedTuple):
    name: str
    problem: str
    """`code path:line cause`, and then `hint` if it is one."""
    files: dict
    mended: dict
    """Laid over `files`; None takes a file away."""
    scenario: dict


def trap(name, problem, files, mended, **scenario):
    return pytest.param(Trap(name, problem, files, mended, scenario), id=name)


def problems_of(box, agent, files, **scenario):
    project, asked = box.write(files).ask(agent, **{"home": False, **scenario})
    audited, plain = project.context(asked, audit=True), project.context(asked)
    assert (audited.parts, audited.files, audited.notices) == (plain.parts, plain.files, plain.notices)
    assert not plain.problems
    for problem in audited.problems:
        for sentence in (problem.message, problem.fix):
            assert sentence.endswith(".")
            assert "\n" not in sentence
            assert box.root.as_posix() not in sentence
    return audited.problems


def summary(problem):
    return (
        f"{problem.code} {problem.path}{f':{problem.line}' * bool(problem.line)} "
        f"{problem.key}{' hint' * problem.is_hint}"
    )


def raised(box, agent, case):
    return [summary(problem) for problem in problems_of(box, agent, case.files, **case.scenario)]


def raised_by_near_miss(box, agent, case):
    files = {name: content for name, content in (case.files | case.mended).items() if content is not None}
    return [summary(problem) for problem in problems_of(box, agent, files, **case.scenario)]


def rule(*lines, body="Be brief."):
    return "".join(f"{line}\n" for line in ("---", *lines, "---", body))


def skill(name="a", *lines, body="Do it."):
    return rule(f"name: {name}", "description: Does it.", *lines, body=body)
