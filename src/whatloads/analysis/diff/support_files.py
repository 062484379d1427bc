"""Finds the changes to a skill's support files, which the model reads when the skill tells it to."""

from collections.abc import Collection, Iterator
from contextlib import suppress
from enum import StrEnum
from typing import NamedTuple

from whatloads import paths
from whatloads.analysis.diff.sides import differs
from whatloads.analysis.diff.text import Sent, TextPair, Texts
from whatloads.analysis.support import support_paths
from whatloads.formats.secrets import without_declarations
from whatloads.formats.text import is_binary
from whatloads.formats.tokens import count_tokens
from whatloads.model import REACHES_THE_MODEL, Context, Skill


class Edit(StrEnum):
    ADDED = "added"
    REMOVED = "removed"
    EDITED = "edited"


class SupportChange(NamedTuple):
    path: str
    """The path with its folders' links resolved."""
    skill: str
    """The path of the skill's own file, with links resolved."""
    change: Edit
    binary: bool
    tokens_before: int
    tokens_after: int


def skills_of(*contexts: Context) -> dict[str, Skill]:
    """Return by path the repository's skills that have a folder and can reach the model, now or after a trigger."""
    skills = {}
    for context in contexts:
        for file_status in context.files:
            if (
                file_status.status in REACHES_THE_MODEL
                and not file_status.link
                and paths.name(file_status.path) == "SKILL.md"
            ):
                # A skill that waits in a nested folder is not among the context's skills yet.
                skills[file_status.path] = Skill(
                    name="", path=file_status.path, source="", description="", entry="", body=""
                )
        skills |= {skill.path: skill for skill in context.skills if skill.is_usable and skill.has_folder}
    return {path: skill for path, skill in skills.items() if not paths.is_outside(path)}


def support_changes(before: Texts, after: Texts, skills: Collection[Skill]) -> Iterator[tuple[SupportChange, TextPair]]:
    seen: set[str] = set()
    for skill in skills:
        files = {*support_paths(before.disk, before.context, skill), *support_paths(after.disk, after.context, skill)}
        for path in sorted(map(after.context.naming.show, files)):
            is_read_anyway = any(side.delivery(name) for side in (before, after) for name in (path, side.file(path)))
            changed = _differs(before, after, path)
            if is_read_anyway or changed is False:
                continue
            # Reading the file also has it named as not compared, if it is too large or lies behind a filter.
            old, new = before.own(path), after.own(path)
            edit = Edit.EDITED if after.exists(path) else Edit.REMOVED
            if not before.exists(path):
                edit = Edit.ADDED
            side = before if edit is Edit.REMOVED else after
            tracked_path = _tracked_path(side, path)
            if changed and tracked_path not in seen:
                seen.add(tracked_path)
                binary = _is_binary(before, path) or _is_binary(after, path)
                change = SupportChange(
                    path=tracked_path,
                    skill=side.file(skill.path),
                    change=edit,
                    binary=binary,
                    tokens_before=count_tokens(old),
                    tokens_after=count_tokens(new),
                )
                yield (
                    change,
                    TextPair(path, Sent.LATER, without_declarations(path, old), without_declarations(path, new)),
                )


def _differs(before: Texts, after: Texts, path: str) -> bool | None:
    """Compare a file. For a link, compare the link too, because its target may lie outside the repository."""
    entry_differs = differs(before.side, _tracked_path(before, path), after.side, _tracked_path(after, path))
    return entry_differs or differs(before.side, before.file(path), after.side, after.file(path))


def _tracked_path(side: Texts, path: str) -> str:
    naming = side.context.naming
    return naming.show(side.disk.own_path(naming.locate(path)))


def _is_binary(side: Texts, path: str) -> bool:
    with suppress(OSError):
        return is_binary(side.disk.content(side.context.naming.locate(path)).data)
    return False
