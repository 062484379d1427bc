"""What differs between two contexts of one agent."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field

from whatloads.model import Context, Owner, Part, Status

PartKey = tuple[str, str]
"""A layer's title, and a file's path or a part's label."""


@dataclass(frozen=True, slots=True)
class Changes:
    """Each number is a change in tokens. An edit that keeps the count is there with 0."""

    total: int = 0
    layers: Mapping[str, int] = field(default_factory=dict)
    parts: Mapping[PartKey, int] = field(default_factory=dict)
    files: Mapping[str, int] = field(default_factory=dict)

    def __bool__(self) -> bool:
        return bool(self.files or self.parts)


def between(before: Context, after: Context) -> Changes:
    old, new = _texts(before), _texts(after)
    parts = {
        key: new.get(key, _NOTHING)[1] - old.get(key, _NOTHING)[1]
        for key in old.keys() | new.keys()
        if old.get(key) != new.get(key)
    }
    layers: dict[str, int] = {}
    files: dict[str, int] = {}
    for (layer, path), change in parts.items():
        layers[layer] = layers.get(layer, 0) + change
        files[path] = files.get(path, 0) + change
    for file_status in after.files:
        known = before.file_statuses.get(file_status.path)
        if known is None and file_status.status in (Status.IGNORED, Status.LOADED):
            continue  # no concern of this agent's; or marked above, unless it is only mentioned in the chat
        if known is None or (known.status, known.text) != (file_status.status, file_status.text):
            files.setdefault(file_status.path, 0)
    return Changes(after.tokens - before.tokens, layers, parts, files)


def added_parts(before: Context, after: Context) -> tuple[Part, ...]:
    """The user's own parts that are new in `after`, whatever their frame."""
    known = Counter((part.path, part.is_entry) for part in before.owned_by(Owner.USER))
    added = []
    for part in after.owned_by(Owner.USER):
        known[part.path, part.is_entry] -= 1
        if known[part.path, part.is_entry] < 0:
            added.append(part)
    return tuple(added)


_NOTHING = ("", 0)


def _texts(context: Context) -> dict[PartKey, tuple[str, int]]:
    found: dict[PartKey, tuple[str, int]] = {}
    for part in context.owned_by(Owner.USER):
        key = (part.layer, part.path or part.label)
        text, tokens = found.get(key, _NOTHING)
        found[key] = (text + part.text, tokens + part.tokens)
    return found
