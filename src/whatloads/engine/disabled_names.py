"""Points out an entry in a list of disabled skills that just misses the skill that was meant."""

from collections.abc import Callable
from typing import TypeVar

from whatloads import paths
from whatloads.engine.catalog import Catalog
from whatloads.engine.recorder import Recorder
from whatloads.formats.settings import line_of_key
from whatloads.model import Code

T = TypeVar("T")


def note_near_misses(
    recorder: Recorder,
    settings_file: str,
    setting: str,
    entry: str,
    skills: Catalog[T],
    *,
    key: Callable[[str], str] = str,
) -> None:
    """`key` gives the form in which the agent compares names. An entry that resembles no skill may be for elsewhere."""
    if key(entry) in map(key, skills.names):
        return
    for skill in skills.winners:
        if _loosely(entry) not in (_loosely(skill.name), _loosely(skill.path)):
            continue
        line = line_of_key(recorder.peek(settings_file), entry)
        effect = f'"{entry}" in {setting} disables nothing'
        cause = f'the skill in {recorder.show(skill.path)} is named "{skill.name}"'
        recorder.notice(f"{effect}, because {cause}.", settings_file, line)
        fix = f'Write "{skill.name}".'
        recorder.report(
            Code.IGNORED_SETTING, settings_file, f"name:{entry}", effect, fix, cause=cause, line=line, hint=True
        )


def _loosely(name_or_path: str) -> str:
    """Return a name, or a path's last folder, with only its letters and digits."""
    name = paths.name(name_or_path.removesuffix("SKILL.md").rstrip("/"))
    return "".join(filter(str.isalnum, name.lower()))
