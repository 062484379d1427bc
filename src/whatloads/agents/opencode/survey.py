"""Why the repository's other files do not reach OpenCode, or not yet."""

from whatloads import paths
from whatloads.agents.opencode import reads
from whatloads.agents.opencode.layout import NAMES, Layout
from whatloads.agents.opencode.settings import FILE_NAMES
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.source_table import Candidate
from whatloads.engine.sources import FileKind
from whatloads.model import Status


def explain(builder: ContextBuilder, layout: Layout) -> None:
    for folder in layout.walk if layout.no_project else ():
        for name in FILE_NAMES:
            if builder.disk.kind(path := paths.child(folder, name)):
                builder.set_status(path, Status.EXCLUDED, f"{layout.no_project} is set.")
    for candidate in builder.unread_candidates():
        path, base = candidate.path, candidate.base
        folder = paths.parent(path)
        if paths.name(path) in NAMES and base == folder and layout.is_nested(folder):
            _nested(builder, layout, path)
        elif layout.no_project and base in layout.walk and builder.agent.id in candidate.owners:
            builder.set_status(path, Status.EXCLUDED, f"{layout.no_project} is set.")
        elif reason := _why_never(builder, layout, candidate):
            builder.set_status(
                path, Status.IGNORED, reason + builder.sources.who_reads(builder.agent.id, candidate.readers)
            )


def _nested(builder: ContextBuilder, layout: Layout, path: str) -> None:
    folder = paths.parent(path)
    if reads.first_in(builder, layout, folder) != path:
        return
    if not builder.disk.is_file(path):
        builder.read(path)
    elif not builder.disk.size(path):
        builder.set_status(path, Status.EXCLUDED, "it is empty, yet it counts as found.")
    elif paths.name(folder) == ".opencode":
        builder.set_status(
            path, Status.IGNORED, "it is not read at start-up; only reading a file in .opencode would bring it."
        )
    else:
        builder.set_status(path, Status.WAITING, f"it comes when a text file in {builder.show(folder)}/ is read.")


def _why_never(builder: ContextBuilder, layout: Layout, candidate: Candidate) -> str | None:
    path, base = candidate.path, candidate.base
    name = paths.name(path)
    if name in NAMES:
        if layout.is_nested(paths.parent(path)):
            return (
                f"it is not read at start-up; only reading a file in {builder.show(paths.parent(path))}/ would bring it"
            )
        return "it lies neither on the walk up from the start folder nor below that folder"
    if builder.agent.id not in candidate.readers:
        if candidate.kind is FileKind.RULE:
            return "OpenCode has no rule folders, and no instructions entry in opencode.json matches it"
        if candidate.kind is FileKind.SKILL and name != "SKILL.md":
            return "a skill's file must be named SKILL.md, in that letter case"
        return None
    if base not in layout.walk:
        return "only the start folder and its parents up to the git root are searched, even after a read here"
    return {
        FileKind.SKILL: "dot folders are skipped among OpenCode's own skills",
        FileKind.AGENT_DEFINITION: "a mode must lie directly in the modes folder",
    }.get(candidate.kind)
