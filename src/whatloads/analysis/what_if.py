"""Questions about files that are not as they are on disk."""

import re
from dataclasses import replace

from whatloads import paths
from whatloads.agents.spec import Combine, Holds
from whatloads.analysis.ladder import Ladder, Stop
from whatloads.model import Context
from whatloads.situation import Situation

_PROSE = "An imaginary file. It stands here only to show what would happen.\n"
_NAMED = f"---\nname: {{name}}\ndescription: An imaginary one.\n---\n{_PROSE}"
_HAVE_NAMES = (Holds.SKILLS, Holds.COMMANDS, Holds.PERSONAS)


def toggle_hidden(situation: Situation, path: str) -> Situation:
    """An imaginary file is simply taken away again."""
    if path in dict(situation.imagined):
        return replace(situation, imagined=tuple(item for item in situation.imagined if item[0] != path))
    others = tuple(other for other in situation.without if other != path)
    return replace(situation, without=others if path in situation.without else (*others, path))


def imagine(situation: Situation, path: str, data: bytes) -> Situation:
    return replace(situation, imagined=tuple({**dict(situation.imagined), path: data}.items()))


def reset(situation: Situation) -> Situation:
    return replace(situation, without=(), imagined=())


def file_for(context: Context, ladder: Ladder, stop: Stop) -> tuple[str, bytes] | None:
    """A file that would load on this rung; None on a step of settings, where an empty file would show nothing."""
    step = stop.step
    if step.holds is Holds.SETTINGS:
        return None
    name = _rival(context, ladder, stop) or "example"
    names = re.sub(r"\{([^,}]*)[^}]*\}", r"\1", stop.rung.names)
    below = re.sub(r"\*+", lambda _: name, re.sub(r"\*\*/(?=\*)", "", names))
    text = step.sample or (_NAMED if step.holds in _HAVE_NAMES else _PROSE)
    return paths.join(context.naming.locate(stop.rung.path), below), text.replace("{name}", name).encode()


def _rival(context: Context, ladder: Ladder, stop: Stop) -> str | None:
    """Where names compete, the name of one that is there already: a newcomer of that name shows who wins."""
    if stop.step.holds not in _HAVE_NAMES or stop.step.combine is Combine.ADD:
        return None
    named = {skill.path: skill.name for skill in context.skills}
    named |= {persona.path: persona.id for persona in context.personas if persona.path}
    names = (named.get(verdict.path, "") for other in ladder.steps[stop.step] for verdict in other.files)
    return next((name for name in names if re.fullmatch(r"[\w-]+", name)), None)
