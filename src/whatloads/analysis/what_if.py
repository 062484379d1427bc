"""Changes a scenario so that a file is hidden, or an imaginary one is added. Nothing is written to disk."""

import re
from dataclasses import replace

from whatloads import paths
from whatloads.analysis.ladder import Ladder, Location
from whatloads.engine.agent import Combine, Holds
from whatloads.model import Context
from whatloads.scenario import Scenario

_PLAIN_SAMPLE = "An imaginary file. It exists only to show what would happen.\n"
_NAMED_SAMPLE = f"---\nname: {{name}}\ndescription: An imaginary one.\n---\n{_PLAIN_SAMPLE}"
_KINDS_WITH_NAMES = (Holds.SKILLS, Holds.COMMANDS, Holds.AGENT_DEFINITIONS)


def toggle_hidden(scenario: Scenario, path: str) -> Scenario:
    """Hide a file, or show it again. An imaginary file is removed instead."""
    imagined = dict(scenario.imagined)
    if path in imagined:
        del imagined[path]
        return replace(scenario, imagined=tuple(imagined.items()))
    if path in scenario.without:
        return replace(scenario, without=tuple(other for other in scenario.without if other != path))
    return replace(scenario, without=(*scenario.without, path))


def imagine(scenario: Scenario, path: str, data: bytes) -> Scenario:
    imagined = dict(scenario.imagined) | {path: data}
    return replace(scenario, imagined=tuple(imagined.items()))


def reset(scenario: Scenario) -> Scenario:
    return replace(scenario, without=(), imagined=())


def file_for(context: Context, ladder: Ladder, location: Location) -> tuple[str, bytes] | None:
    """Return the path and contents of a file that would load at a location.

    A location for settings gets None, because a sample file would show nothing there.
    """
    group = location.group
    if group.holds is Holds.SETTINGS:
        return None
    name = _competing_name(context, ladder, location) or "example"
    path = paths.join(context.naming.locate(location.lookup.path), _path_matching(location.lookup.names, name))
    sample = group.sample or (_NAMED_SAMPLE if group.holds in _KINDS_WITH_NAMES else _PLAIN_SAMPLE)
    return path, sample.replace("{name}", name).encode()


def _path_matching(glob: str, name: str) -> str:
    """Make a path from a glob, by taking the first choice in braces and writing `name` for each wildcard."""
    without_braces = re.sub(r"\{([^,}]*)[^}]*\}", r"\1", glob)
    without_spare_folders = re.sub(r"\*\*/(?=\*)", "", without_braces)
    return re.sub(r"\*+", lambda _: name, without_spare_folders)


def _competing_name(context: Context, ladder: Ladder, location: Location) -> str | None:
    """Return a name that is in use in a group where names compete. A new file of that name shows which one wins."""
    if location.group.holds not in _KINDS_WITH_NAMES or location.group.combine is Combine.ADD:
        return None
    name_of = {skill.path: skill.name for skill in context.skills}
    name_of |= {definition.path: definition.id for definition in context.agent_definitions if definition.path}
    names = (name_of.get(file.path, "") for other in ladder.groups[location.group] for file in other.files)
    return next((name for name in names if re.fullmatch(r"[\w-]+", name)), None)
