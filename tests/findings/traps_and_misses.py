"""Tables of traps and near misses, each put to one agent as `check` puts it unless the case says otherwise."""

from typing import NamedTuple

import pytest

from whatloads.agents.registry import NAMES


class Case(NamedTuple):
    files: dict
    problems: list
    scenario: dict


def trap(name, files, *problems, **scenario):
    """Each flaw is "code path:line", and ends in " hint" if it is one."""
    return pytest.param(Case(files, sorted(problems), scenario), id=name)


def sound(name, files, **scenario):
    return pytest.param(Case(files, [], scenario), id=f"sound: {name}")


def problems_of(box, agent, files, **scenario):
    project, asked = box.write(files).ask(agent, **{"home": False, **scenario})
    audited, plain = project.context(asked, audit=True), project.context(asked)
    assert (audited.parts, audited.files, audited.notices, ()) == (
        plain.parts,
        plain.files,
        plain.notices,
        plain.problems,
    )
    for text in (text for problem in audited.problems for text in (problem.message, problem.fix)):
        assert text.endswith(".") and "\n" not in text and NAMES[agent] not in text
        assert box.root.as_posix() not in text
    return audited.problems


def hold(box, agent, case):
    problems = problems_of(box, agent, case.files, **case.scenario)
    assert (
        sorted(f"{f.code} {f.path}" + f":{f.line}" * bool(f.line) + " hint" * f.is_hint for f in problems)
        == case.problems
    )


def skill(name="deploy", body="Do it.", description="Ships it."):
    return f"---\nname: {name}\ndescription: {description}\n---\n{body}\n"


def lines(count, width=100):
    return ("x" * (width - 1) + "\n") * count
