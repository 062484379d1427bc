"""Questions about files that are not as they are on disk."""

import re
from dataclasses import replace

from whatloads import paths
from whatloads.analysis.ladder import Ladder, Stop
from whatloads.engine.agent import Combine, Holds
from whatloads.model import Context
from whatloads.scenario import Scenario

_PROSE = "An imaginary file. It stands here only to show what would happen.\n"
_NAMED = f"---\nname: {{name}}\ndescription: An imaginary one.\n---\n{_PROSE}"
_HAVE_NAMES = (Holds.SKILLS, Holds.COMMANDS, Holds.AGENT_DEFINITIONS)


def toggle_hidden(scenario: Scenario, path: str) -> Scenario:
    """An imaginary file is simply taken away again."""
    if path in dict(scenario.imagined):
        return replace(scenario, imagined=tuple(item for item in scenario.imagined if item[0] != path))
    others = tuple(other for other in scenario.without if other != path)
    return replace(scenario, without=others if path in scenario.without else (*others, path))


def imagine(scenario: Scenario, path: str, data: bytes) -> Scenario:
    return replace(scenario, imagined=tuple({**dict(scenario.imagined), path: data}.items()))


def reset(scenario: Scenario) -> Scenario:
    return replace(scenario, without=(), imagined=())


def file_for(context: Context, ladder: Ladder, stop: Stop) -> tuple[str, bytes] | None:
    """A file that would load on this rung; None on a step of settings, where an empty file would show nothing."""
    step = stop.step
    if step.holds is Holds.SETTINGS:
        return None
    name = _rival(context, ladder, stop) or "example"
    names = re.sub(r"\{([^,}]*)[^}]*\}", r"\1", stop.lookup.names)
    below = re.sub(r"\*+", lambda _: name, re.sub(r"\*\*/(?=\*)", "", names))
    text = step.sample or (_NAMED if step.holds in _HAVE_NAMES else _PROSE)
    return paths.join(context.naming.locate(stop.lookup.path), below), text.replace("{name}", name).encode()


def _rival(context: Context, ladder: Ladder, stop: Stop) -> str | None:
    """Where names compete, the name of one that is there already: a newcomer of that name shows who wins."""
    if stop.step.holds not in _HAVE_NAMES or stop.step.combine is Combine.ADD:
        return None
    named = {skill.path: skill.name for skill in context.skills}
    named |= {persona.path: persona.id for persona in context.agent_definitions if persona.path}
    names = (named.get(file_status.path, "") for other in ladder.steps[stop.step] for file_status in other.files)
    return next((name for name in names if re.fullmatch(r"[\w-]+", name)), None)
