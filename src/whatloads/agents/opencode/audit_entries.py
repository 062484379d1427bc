"""Flaws in the paths that the settings give: `instructions` and `skills.paths`."""

import re

from whatloads import paths
from whatloads.agents.assembly import Assembly
from whatloads.agents.flaws.imports import flag_outside, leads_out
from whatloads.agents.opencode.settings import Entry
from whatloads.model import Code

_FIXES = {
    "only the last segment": "Give one entry for each folder, or end the entry in `/**`.",
    "names a folder": "Add `/*.md` to the entry.",
    "a leading !": "Remove the entry, and narrow the others.",
    "variables": "Write the variable as `{env:NAME}`, or begin with `~/`.",
    "never beside": "Write the path from the project's root, or as an absolute one.",
}
_PERSONAL = re.compile(r"\blocal\b", re.IGNORECASE)


def unmatched(a: Assembly, entry: Entry, diagnosis: str) -> None:
    """The user's own entries are meant for many projects, and a personal file need not exist."""
    path = entry.source.path
    is_optional = not a.is_ours(path) or _PERSONAL.search(entry.text)
    if not path or entry.is_filled_in(a) or (is_optional and not diagnosis):
        return
    fix = next((fix for sign, fix in _FIXES.items() if sign in diagnosis), "Correct the entry, or remove it.")
    if not diagnosis and "," in entry.text and "{" not in entry.text:
        diagnosis, fix = ": a comma does not part patterns", "Give each pattern as an entry of its own."
    elif not diagnosis and _fits_further_down(a, entry.text):
        return
    message = f'The instructions entry "{entry.text}" loads nothing, because it matches no file{diagnosis}.'
    a.flag(Code.DEAD_GLOB, path, f"pattern:{entry.text}", message, fix, line=entry.line)


def remote(a: Assembly, entry: Entry) -> None:
    if (path := entry.source.path) and a.is_ours(path):
        message = "The model gets text from a URL, which can change without any change to the repository."
        fix = "Keep a copy of the text in the repository."
        a.flag(Code.OUTSIDE_IMPORT, path, f"import:{entry.text}", message, fix, line=entry.line, hint=True)


def is_outside(a: Assembly, entry: Entry, key: str) -> bool:
    """An entry of the repository's own that leads out of it, which is flagged here."""
    path = entry.source.path
    if not path or not a.is_ours(path) or entry.is_filled_in(a):
        return False
    folder = paths.parent(path)
    base = paths.parent(folder) if paths.name(folder) == ".opencode" else folder
    if is_out := leads_out(a, entry.text, base):
        flag_outside(a, path, entry.text, f"An entry of `{key}`", entry.line)
    return is_out


def no_skill_folder(a: Assembly, entry: Entry) -> None:
    path = entry.source.path
    if not path or not a.is_ours(path) or entry.is_filled_in(a) or is_outside(a, entry, "skills.paths"):
        return
    if any(a.disk.is_folder(paths.join(up, entry.text)) for up in paths.upward(a.start, a.naming.root)):
        message = f'The entry "{entry.text}" brings no skill, because it counts from the start folder.'
        fix = "Move the skills to .agents/skills, or link that folder to them."
        a.flag(Code.IGNORED_SETTING, path, f"start-folder:{entry.text}", message, fix, line=entry.line, hint=True)
    else:
        message = f'The `skills.paths` entry "{entry.text}" brings no skill, because it names no folder.'
        fix = "Name a folder, without wildcards, counted from where the agent starts."
        a.flag(Code.IGNORED_SETTING, path, f"pattern:{entry.text}", message, fix, line=entry.line)


def _fits_further_down(a: Assembly, text: str) -> bool:
    """An entry such as `GEMINI.md` is matched in each folder of the walk, so it may be meant for a start below."""
    return any(file.endswith(f"/{text}") for file in a.find(paths.name(text).__eq__))
