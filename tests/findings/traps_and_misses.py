"""Tables of traps and near misses, each put to one agent as `check` puts it unless the case says otherwise."""

from typing import NamedTuple

import pytest

from whatloads.agents.places import NAMES


class Case(NamedTuple):
    files: dict
    flaws: list
    situation: dict


def trap(name, files, *flaws, **situation):
    """Each flaw is "code path:line", and ends in " hint" if it is one."""
    return pytest.param(Case(files, sorted(flaws), situation), id=name)


def sound(name, files, **situation):
    return pytest.param(Case(files, [], situation), id=f"sound: {name}")


def flaws_of(box, agent, files, **situation):
    project, asked = box.write(files).ask(agent, **{"home": False, **situation})
    audited, plain = project.context(asked, audit=True), project.context(asked)
    assert (audited.parts, audited.files, audited.notices, ()) == (plain.parts, plain.files, plain.notices, plain.flaws)
    for text in (text for flaw in audited.flaws for text in (flaw.message, flaw.fix)):
        assert text.endswith(".") and "\n" not in text and NAMES[agent] not in text
        assert box.root.as_posix() not in text
    return audited.flaws


def hold(box, agent, case):
    flaws = flaws_of(box, agent, case.files, **case.situation)
    assert sorted(f"{f.code} {f.path}" + f":{f.line}" * bool(f.line) + " hint" * f.is_hint for f in flaws) == case.flaws


def skill(name="deploy", body="Do it.", description="Ships it."):
    return f"---\nname: {name}\ndescription: {description}\n---\n{body}\n"


def lines(count, width=100):
    return ("x" * (width - 1) + "\n") * count
