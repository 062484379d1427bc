"""Tables of traps. Each row has files that raise just one flaw, and a near miss that raises none."""

from typing import NamedTuple

import pytest


class Trap(NamedTuple):
    name: str
    flaw: str
    """`code path:line cause`, and then `hint` if it is one."""
    files: dict
    mended: dict
    """Laid over `files`; None takes a file away."""
    situation: dict


def trap(name, flaw, files, mended, **situation):
    return pytest.param(Trap(name, flaw, files, mended, situation), id=name)


def flaws_of(box, agent, files, **situation):
    project, asked = box.write(files).ask(agent, **{"home": False, **situation})
    audited, plain = project.context(asked, audit=True), project.context(asked)
    assert (audited.parts, audited.files, audited.notices) == (plain.parts, plain.files, plain.notices)
    assert not plain.flaws
    for flaw in audited.flaws:
        for sentence in (flaw.message, flaw.fix):
            assert sentence.endswith(".")
            assert "\n" not in sentence
            assert box.root.as_posix() not in sentence
    return audited.flaws


def summary(flaw):
    return f"{flaw.code} {flaw.path}{f':{flaw.line}' * bool(flaw.line)} {flaw.cause}{' hint' * flaw.is_hint}"


def raised(box, agent, case):
    return [summary(flaw) for flaw in flaws_of(box, agent, case.files, **case.situation)]


def raised_by_near_miss(box, agent, case):
    files = {name: content for name, content in (case.files | case.mended).items() if content is not None}
    return [summary(flaw) for flaw in flaws_of(box, agent, files, **case.situation)]


def rule(*lines, body="Be brief."):
    return "".join(f"{line}\n" for line in ("---", *lines, "---", body))


def skill(name="a", *lines, body="Do it."):
    return rule(f"name: {name}", "description: Does it.", *lines, body=body)
