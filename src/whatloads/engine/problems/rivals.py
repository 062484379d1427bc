"""Reports files that lose to another file."""

import re

from whatloads import paths
from whatloads.engine.problems import authors
from whatloads.engine.problems.text import text_of
from whatloads.engine.recorder import Recorder
from whatloads.model import Code

_ONLY_IMPORTS = re.compile(r"(?:\s*+@\S++)*+\s*+")


def adds_to(recorder: Recorder, loser: str, winner: str) -> bool:
    """Whether the loser says anything that the winner does not."""
    text = text_of(recorder, loser)
    return not _ONLY_IMPORTS.fullmatch(text) and text not in text_of(recorder, winner)


def report_empty_winner(recorder: Recorder, loser: str, winner: str) -> None:
    shown = recorder.show(winner)
    effect, cause = "This file never reaches the model", f"{shown} takes precedence although it is empty"
    recorder.report(Code.SHADOWED, loser, f"by:{shown}", effect, f"Delete {shown}.", cause=cause, related=winner)


def report_namesake(recorder: Recorder, loser: str, winner: str, noun: str, *, hint: bool = False) -> None:
    """Report a definition that loses to one of the same name, unless that is harmless or intended."""
    if not recorder.audit:
        return
    is_copy = recorder.peek(loser).split() == recorder.peek(winner).split()
    loser_is_personal, winner_is_personal = (not recorder.is_in_repository(path) for path in (loser, winner))
    project_overrides_user = loser_is_personal and not winner_is_personal
    is_another_agents_version = authors.is_for_others(recorder, loser) and _folder_of(loser) != _folder_of(winner)
    if is_copy or project_overrides_user or is_another_agents_version:
        return
    shown = recorder.show(winner)
    cause = f"{shown} has the same name and takes precedence"
    if winner_is_personal and not loser_is_personal:
        cause = f"the personal {cause}"
    effect, fix = f"The model never gets this {noun}", "Rename one of the two, or delete one."
    authors.report(recorder, Code.SHADOWED, loser, f"by:{shown}", effect, fix, hint=hint, cause=cause, related=winner)


def _folder_of(path: str) -> str:
    """Return the folder that the agent searched for a definition."""
    if paths.name(path) == "SKILL.md":
        path = paths.parent(path)
    return paths.parent(path)
