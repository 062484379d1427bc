"""Lists what a diff could not compare, so that it is never taken for no change."""

from collections.abc import Iterator
from contextlib import suppress
from enum import StrEnum
from typing import NamedTuple

from whatloads.analysis.diff.relevance import may_concern_an_agent
from whatloads.analysis.diff.sides import Side, differs
from whatloads.disk.revision import Doubt, MissingBlobError
from whatloads.wording import series


class Cause(StrEnum):
    SUBMODULE = "submodule"
    NESTED_REPOSITORY = "nested-repository"
    FILTER = "filter"
    ENCODING = "encoding"
    LIMIT = "limit"
    OPTION = "option"


class NotCompared(NamedTuple):
    path: str
    cause: Cause
    changed: bool | None
    """True if it is known to have changed, and None if that is unknown."""
    reason: str


def not_compared(before: Side, after: Side) -> Iterator[NotCompared]:
    """Call this after the agents were asked, because only the files that they consulted are of interest."""
    yield from _submodules(before, after)
    consulted = before.store.consulted | after.store.consulted
    for path in sorted(consulted):
        if omission := _file(before, after, path):
            yield omission
    for path in sorted(after.store.snapshot.new_filtered):
        if path in consulted or may_concern_an_agent(after, path):
            reason = "It is new and has a git filter, which whatloads does not run. Stage it to count its stored form."
            yield NotCompared(path, Cause.FILTER, True, reason)


def notices(before: Side, after: Side) -> Iterator[str]:
    """Name what both sides lack or hold in another form, since the totals leave it out."""
    consulted = before.store.consulted | after.store.consulted
    old, new = before.store.snapshot, after.store.snapshot
    if filtered := sorted(consulted & (old.filtered | new.filtered)):
        yield f"Files with a git filter are compared and counted in the form that git stores: {series(filtered)}."
    for path in sorted(consulted & new.submodules.keys()):
        if old.submodules.get(path) == new.submodules[path]:
            yield f"The submodule {path} is unchanged. It counts as empty, because its commit is not on this machine."


def _submodules(before: Side, after: Side) -> Iterator[NotCompared]:
    old, new = before.store.snapshot.submodules, after.store.snapshot.submodules
    for path in sorted(old.keys() | new.keys()):
        if old.get(path) == new.get(path):
            continue
        if new.get(path) == "":
            yield NotCompared(path, Cause.SUBMODULE, None, "git cannot tell which commit this submodule is at.")
            continue
        change = "changed"
        if path not in new:
            change = "was removed"
        elif path not in old:
            change = "was added"
        commits = " to ".join(side[path][:7] for side in (old, new) if path in side)
        reason = (
            f"This submodule {change} ({commits}), but this machine lacks a commit of it. "
            "Initialise and fetch the submodule to compare it."
        )
        yield NotCompared(path, Cause.SUBMODULE, True, reason)
    for path in sorted(after.store.snapshot.untracked_repositories):
        reason = "This is a separate git repository. Add it as a submodule to compare it, or have git ignore it."
        yield NotCompared(path, Cause.NESTED_REPOSITORY, None, reason)


def _file(before: Side, after: Side, path: str) -> NotCompared | None:
    changed = differs(before, path, after, path)
    if changed is False:
        return None
    file = after.store.files.get(path)
    doubt = file.doubt if file else None
    if doubt is Doubt.UNKNOWN_ENCODING:
        reason = "It may have been edited, but whatloads cannot convert from its working-tree-encoding."
        return NotCompared(path, Cause.ENCODING, changed, reason)
    if doubt is Doubt.TOUCHED_BEHIND_FILTER:
        reason = (
            "It may have been edited. Only its git filter can tell, and whatloads does not run filters. Run git "
            "status, which clears this if the text is unchanged."
        )
        return NotCompared(path, Cause.FILTER, changed, reason)
    if doubt is Doubt.EDITED_BEHIND_FILTER:
        reason = (
            "It was edited, but the edit cannot be compared without its git filter, and whatloads does not run filters."
        )
        return NotCompared(path, Cause.FILTER, True, reason)
    if any(path in side.store.snapshot.filtered for side in (before, after)):
        reason = "It changed, but it has a git filter. Only its stored form is compared, and its text is not shown."
        return NotCompared(path, Cause.FILTER, True, reason)
    for side in (before, after):
        try:
            with suppress(KeyError, MissingBlobError):
                side.store.files[path].content()
        except OSError as error:
            return NotCompared(path, Cause.LIMIT, True, f"It changed, but it cannot be read: {error.strerror}.")
    return None
