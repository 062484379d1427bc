"""Finds the files that are not in the prompt now, but that a trigger or a request would load."""

from whatloads import paths
from whatloads.agents.registry import SOURCES
from whatloads.engine.sources import FileKind
from whatloads.model import Context, Status

ANY_FILE = "any-file.txt"
"""The name of an imaginary file, which is attached to see what a file in its folder would load."""


def on_request(context: Context) -> dict[str, str]:
    """Return by path the text of each skill and agent definition that the user or the model can ask for."""
    bodies = {skill.path: skill.body for skill in context.skills if skill.is_usable}
    for definition in context.agent_definitions:
        if definition.path and definition.selectable:
            bodies[definition.path] = definition.body
    return bodies


def held_back(context: Context) -> dict[str, str | None]:
    """Return by path the text that a trigger or a request would add. It is None if the agent has not read it yet."""
    bodies = on_request(context)
    texts: dict[str, str | None] = {}
    for file in context.files:
        parts = context.parts_of(file.path)
        is_sent_already = any(not part.is_entry for part in parts)
        if is_sent_already or file.status is Status.SHADOWED:
            continue
        name_for_agent = file.link or file.path
        is_listed = bool(parts) or file.status is Status.LISTED
        if name_for_agent in bodies:
            texts[file.path] = file.text or bodies[name_for_agent]
        elif file.status is Status.WAITING or (is_listed and file.text):
            texts[file.path] = file.text
    return texts


def nested_folder(context: Context, path: str) -> str | None:
    """Return the absolute folder to which an instruction file such as `web/AGENTS.md` applies."""
    candidate = None if paths.is_outside(path) else SOURCES.classify(context.naming.root, path)
    return candidate.base if candidate and candidate.kind is FileKind.INSTRUCTIONS else None
