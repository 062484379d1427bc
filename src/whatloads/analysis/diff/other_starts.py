"""The folders from which an agent would meet a changed file that it does not read from the start folder."""

from collections.abc import Sequence

from whatloads import paths
from whatloads.agents import places
from whatloads.analysis.decoys import in_decoy_folder
from whatloads.analysis.diff.sides import Side
from whatloads.model import Context, Status


def other_starts(sides: Sequence[Side], contexts: Sequence[Context]) -> list[str]:
    """Absolute, and the shallowest first. No one starts in a fixture, or within an agent's own folder."""
    asked = contexts[-1]
    root, start = asked.naming.root, asked.situation.start
    verdicts = [verdict for context in contexts for verdict in context.files if not paths.is_outside(verdict.path)]
    read = {verdict.path for verdict in verdicts if verdict.status is not Status.IGNORED}
    found: set[str] = set()
    for path in {verdict.path for verdict in verdicts} - read:
        candidate = places.classify(root, path)
        if not candidate or asked.agent not in candidate.place.readers or candidate.base in (start, *found):
            continue
        is_inside = any(map(places.is_agents_folder, paths.relative(candidate.base, root).split("/")))
        if not is_inside and not in_decoy_folder(path, asked.naming.show(start)):
            before, after = (_data(side, candidate.path) for side in sides)
            if before != after:
                found.add(candidate.base)
    return sorted(found, key=lambda folder: (folder.count("/"), folder))


def _data(side: Side, path: str) -> bytes | None:
    try:
        return side.disk.content(path).data
    except OSError:
        return None
