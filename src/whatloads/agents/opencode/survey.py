"""Why the repository's other files do not reach OpenCode, or not yet."""

from whatloads import paths
from whatloads.agents.assembly import Assembly
from whatloads.agents.opencode import reads
from whatloads.agents.opencode.layout import NAMES, Layout
from whatloads.agents.opencode.settings import FILE_NAMES
from whatloads.agents.places import Candidate, who_reads
from whatloads.model import Status


def explain(a: Assembly, layout: Layout) -> None:
    for folder in layout.walk if layout.no_project else ():
        for name in FILE_NAMES:
            if a.disk.kind(path := paths.child(folder, name)):
                a.judge(path, Status.EXCLUDED, f"{layout.no_project} is set.")
    for candidate in a.unjudged():
        path, place, base = candidate
        folder = paths.parent(path)
        if paths.name(path) in NAMES and base == folder and layout.is_nested(folder):
            _nested(a, layout, path)
        elif layout.no_project and base in layout.walk and place.own and place.readers[0] == a.agent.id:
            a.judge(path, Status.EXCLUDED, f"{layout.no_project} is set.")
        elif reason := _why_never(a, layout, candidate):
            a.judge(path, Status.IGNORED, reason + who_reads(a.agent.id, place.readers))


def _nested(a: Assembly, layout: Layout, path: str) -> None:
    folder = paths.parent(path)
    if reads.first_in(a, layout, folder) != path:
        return
    if not a.disk.is_file(path):
        a.read(path)
    elif not a.disk.size(path):
        a.judge(path, Status.EXCLUDED, "it is empty, yet it counts as found.")
    elif paths.name(folder) == ".opencode":
        a.judge(path, Status.IGNORED, "it is not read at start-up; only reading a file in .opencode would bring it.")
    else:
        a.judge(path, Status.WAITING, f"it comes when a text file in {a.show(folder)}/ is read.")


def _why_never(a: Assembly, layout: Layout, candidate: Candidate) -> str | None:
    path, place, base = candidate
    name = paths.name(path)
    if name in NAMES:
        if layout.is_nested(paths.parent(path)):
            return f"it is not read at start-up; only reading a file in {a.show(paths.parent(path))}/ would bring it"
        return "it lies neither on the walk up from the start folder nor below that folder"
    if a.agent.id not in place.readers:
        if place.kind == "rule":
            return "OpenCode has no rule folders, and no instructions entry in opencode.json matches it"
        if place.kind == "skill" and name != "SKILL.md":
            return "a skill's file must be named SKILL.md, in that letter case"
        return None
    if base not in layout.walk:
        return "only the start folder and its parents up to the git root are searched, even after a read here"
    return {
        "skill": "dot folders are skipped among OpenCode's own skills",
        "persona": "a mode must lie directly in the modes folder",
    }.get(place.kind)
