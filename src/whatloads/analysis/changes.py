"""Finds what differs between two contexts of one agent, so that the app can mark it."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from whatloads.model import Context, Owner, Part, Status

PartKey = tuple[str, str]
"""A layer's title, and a file's path or a part's label."""


@dataclass(frozen=True, slots=True)
class Changes:
    """Each number is a change in tokens. An edit that keeps the count is listed with 0."""

    total: int = 0
    layers: Mapping[str, int] = field(default_factory=dict)
    parts: Mapping[PartKey, int] = field(default_factory=dict)
    files: Mapping[str, int] = field(default_factory=dict)

    def __bool__(self) -> bool:
        return bool(self.files or self.parts)


class _Text(NamedTuple):
    text: str = ""
    tokens: int = 0


def is_same_subject(before: Context, after: Context) -> bool:
    """Whether both are about one agent and one application. Otherwise their differences are no changes."""
    if before.agent != after.agent:
        return False
    if before.target is None or after.target is None:
        return True
    return (before.target.application, before.base) == (after.target.application, after.base)


def between(before: Context, after: Context) -> Changes:
    old_texts, new_texts = _texts(before), _texts(after)
    parts: dict[PartKey, int] = {}
    layers: dict[str, int] = {}
    files: dict[str, int] = {}
    for key in old_texts.keys() | new_texts.keys():
        if old_texts.get(key) == new_texts.get(key):
            continue
        layer, path = key
        change = new_texts.get(key, _Text()).tokens - old_texts.get(key, _Text()).tokens
        parts[key] = change
        layers[layer] = layers.get(layer, 0) + change
        files[path] = files.get(path, 0) + change
    for new in after.files:
        if old := before.file_statuses.get(new.path):
            has_changed = (old.status, old.text) != (new.status, new.text)
        else:
            # A new loaded file is marked above, unless it is only mentioned in the chat.
            has_changed = new.status not in (Status.IGNORED, Status.LOADED)
        if has_changed:
            files.setdefault(new.path, 0)
    return Changes(after.tokens - before.tokens, layers, parts, files)


def added_parts(before: Context, after: Context) -> tuple[Part, ...]:
    """Return the parts from the user's files that are new in `after`. A part whose text was only edited is not new."""
    unmatched = Counter((part.path, part.is_entry) for part in before.owned_by(Owner.USER))
    added = []
    for part in after.owned_by(Owner.USER):
        if unmatched[part.path, part.is_entry]:
            unmatched[part.path, part.is_entry] -= 1
        else:
            added.append(part)
    return tuple(added)


def _texts(context: Context) -> dict[PartKey, _Text]:
    texts: dict[PartKey, _Text] = {}
    for part in context.owned_by(Owner.USER):
        key = (part.layer, part.path or part.label)
        so_far = texts.get(key, _Text())
        texts[key] = _Text(so_far.text + part.text, so_far.tokens + part.tokens)
    return texts
