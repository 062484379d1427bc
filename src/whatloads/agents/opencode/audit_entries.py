"""Flaws in the paths that the settings give: `instructions` and `skills.paths`."""

import re

from whatloads import paths
from whatloads.agents.opencode.settings import Entry
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.problems.imports import leads_out, report_outside
from whatloads.model import Code

_FIXES = {
    "only the last segment": "Give one entry for each folder, or end the entry in `/**`.",
    "names a folder": "Add `/*.md` to the entry.",
    "a leading !": "Remove the entry, and narrow the others.",
    "variables": "Write the variable as `{env:NAME}`, or begin with `~/`.",
    "never beside": "Write the path from the project's root, or as an absolute one.",
}
_PERSONAL = re.compile(r"\blocal\b", re.IGNORECASE)


def unmatched(builder: ContextBuilder, entry: Entry, diagnosis: str) -> None:
    """The user's own entries are meant for many projects, and a personal file need not exist."""
    path = entry.source.path
    is_optional = not builder.is_in_repository(path) or _PERSONAL.search(entry.text)
    if not path or entry.is_filled_in(builder) or (is_optional and not diagnosis):
        return
    fix = next((fix for sign, fix in _FIXES.items() if sign in diagnosis), "Correct the entry, or remove it.")
    if not diagnosis and "," in entry.text and "{" not in entry.text:
        diagnosis, fix = ": a comma does not part patterns", "Give each pattern as an entry of its own."
    elif not diagnosis and _fits_further_down(builder, entry.text):
        return
    message = f'The instructions entry "{entry.text}" loads nothing, because it matches no file{diagnosis}.'
    builder.report(Code.DEAD_GLOB, path, f"pattern:{entry.text}", message, fix, line=entry.line)


def remote(builder: ContextBuilder, entry: Entry) -> None:
    if (path := entry.source.path) and builder.is_in_repository(path):
        message = "The model gets text from a URL, which can change without any change to the repository."
        fix = "Keep a copy of the text in the repository."
        builder.report(Code.OUTSIDE_IMPORT, path, f"import:{entry.text}", message, fix, line=entry.line, hint=True)


def is_outside(builder: ContextBuilder, entry: Entry, key: str) -> bool:
    """An entry of the repository's own that leads out of it, which is flagged here."""
    path = entry.source.path
    if not path or not builder.is_in_repository(path) or entry.is_filled_in(builder):
        return False
    folder = paths.parent(path)
    base = paths.parent(folder) if paths.name(folder) == ".opencode" else folder
    if is_out := leads_out(builder, entry.text, base):
        report_outside(builder, path, entry.text, f"An entry of `{key}`", entry.line)
    return is_out


def no_skill_folder(builder: ContextBuilder, entry: Entry) -> None:
    path = entry.source.path
    if (
        not path
        or not builder.is_in_repository(path)
        or entry.is_filled_in(builder)
        or is_outside(builder, entry, "skills.paths")
    ):
        return
    if any(
        builder.disk.is_folder(paths.join(up, entry.text))
        for up in paths.upward(builder.working_dir, builder.naming.root)
    ):
        message = f'The entry "{entry.text}" brings no skill, because it counts from the start folder.'
        fix = "Move the skills to .agents/skills, or link that folder to them."
        builder.report(
            Code.IGNORED_SETTING, path, f"start-folder:{entry.text}", message, fix, line=entry.line, hint=True
        )
    else:
        message = f'The `skills.paths` entry "{entry.text}" brings no skill, because it names no folder.'
        fix = "Name a folder, without wildcards, counted from where the agent starts."
        builder.report(Code.IGNORED_SETTING, path, f"pattern:{entry.text}", message, fix, line=entry.line)


def _fits_further_down(builder: ContextBuilder, text: str) -> bool:
    """An entry such as `GEMINI.md` is matched in each folder of the walk, so it may be meant for a start below."""
    return any(file.endswith(f"/{text}") for file in builder.find(paths.name(text).__eq__))
