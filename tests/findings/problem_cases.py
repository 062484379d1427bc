"""Builds and checks the tables of problems that each agent reports.

A pitfall is a project with a mistake in it. A near miss is a project that comes close to one, and has no problem.
"""

from dataclasses import dataclass

import pytest

from whatloads.agents.registry import NAMES
from whatloads.engine.problems.authors import is_document

LOSSES = ("never-loads", "skill-dropped")


@dataclass(frozen=True)
class Case:
    files: dict
    problems: list
    """The problems that the agent must report, each written as `summary` writes it."""
    scenario: dict
    near_miss: dict | None = None
    """The changes to `files` that leave no problem. A value of None deletes the file."""
    mentions: str = ""
    """Words that the problem's message or fix must contain, where its fields do not tell enough."""


def pitfall(name, problems, files, near_miss=None, mentions="", **scenario):
    """Describe a project that has one problem, or a list of them."""
    problems = [problems] if isinstance(problems, str) else problems
    return pytest.param(Case(files, problems, scenario, near_miss, mentions), id=name)


def near_miss(name, files, **scenario):
    return pytest.param(Case(files, [], scenario), id=f"near miss: {name}")


def with_near_misses(rows):
    """Return the rows of a table, and a row for the near miss of each pitfall that has one."""
    near_misses = []
    for row in rows:
        [case] = row.values
        if case.near_miss is not None:
            files = {path: text for path, text in (case.files | case.near_miss).items() if text is not None}
            near_misses.append(near_miss(row.id, files, **case.scenario))
    return rows + near_misses


def assert_case(box, agent, case, **scenario):
    problems = problems_of(box, agent, case.files, **(scenario | case.scenario))
    summaries = [summary(problem).replace(box.root.as_posix(), "OUT") for problem in problems]
    assert sorted(summaries) == sorted(case.problems)
    if case.mentions:
        assert case.mentions in f"{problems[0].message} {problems[0].fix}"


def problems_of(box, agent, files, *, home=False, **scenario):
    """Return an agent's problems, after checking what holds for every audit. As in `check`, home is off by default."""
    project, asked = box.write(files).ask(agent, home=home, **scenario)
    audited, plain = project.context(asked, audit=True), project.context(asked)
    assert (audited.parts, audited.files, audited.notices) == (plain.parts, plain.files, plain.notices)
    assert audited.lookups == plain.lookups
    assert plain.problems == ()
    has_folder_outside = home and any(path.startswith("../") for path in files)
    for problem in audited.problems:
        for sentence in (problem.message, problem.fix):
            assert sentence.endswith(".")
            assert "\n" not in sentence
            assert NAMES[agent] not in sentence
            assert has_folder_outside or box.root.as_posix() not in sentence
    assert lost_without_a_cause(audited) == []
    lost_documents = {each.path for each in audited.problems if each.code in LOSSES and is_document(each.path)}
    assert lost_documents <= audited.file_statuses.keys()
    return audited.problems


def lost_without_a_cause(context):
    """Return the files that have the general reason, though a problem says why they are lost."""
    lost = {problem.path for problem in context.problems if problem.code in LOSSES}
    return [file.path for file in context.files if file.path in lost and "does not read this location" in file.reason]


def summary(problem):
    """Write a problem's fields as `code path:line key`, followed by `hint` if it is one."""
    place = f"{problem.path}:{problem.line}" if problem.line else problem.path
    text = f"{problem.code} {place} {problem.key}"
    return f"{text} hint" if problem.is_hint else text


def rule(*header_lines, body="Be brief."):
    return "".join(f"{line}\n" for line in ("---", *header_lines, "---", body))


def skill(name="a", *header_lines, body="Do it.", description="Does it."):
    return rule(f"name: {name}", f"description: {description}", *header_lines, body=body)


def lines(count, width=100):
    """Return `count` lines, each of `width` characters with its line break."""
    return ("x" * (width - 1) + "\n") * count
