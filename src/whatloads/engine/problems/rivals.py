"""Files that lose to another."""

import re

from whatloads import paths
from whatloads.engine.problems import authors
from whatloads.engine.problems.text import text_of
from whatloads.engine.recorder import Recorder
from whatloads.model import Code

_ONLY_IMPORTS = re.compile(r"(?:\s*+@\S++)*+\s*+")


def adds_to(recorder: Recorder, loser: str, winner: str) -> bool:
    """Whether a beaten file says anything that the winner does not."""
    text = text_of(recorder, loser)
    return not _ONLY_IMPORTS.fullmatch(text) and text not in text_of(recorder, winner)


def report_empty_winner(recorder: Recorder, loser: str, winner: str) -> None:
    shown = recorder.show(winner)
    message = f"This file never reaches the model, because {shown} wins although it is empty."
    recorder.report(Code.SHADOWED, loser, f"by:{shown}", message, f"Delete {shown}.")


def report_namesake(recorder: Recorder, loser: str, winner: str, what: str, *, hint: bool = False) -> None:
    """Quiet for a copy, for another agent's version, and where the project overrides the user."""
    if not recorder.audit or recorder.peek(loser).split() == recorder.peek(winner).split():
        return
    in_project = [recorder.is_in_repository(loser), recorder.is_in_repository(winner)]
    if in_project == [False, True] or (authors.is_for_others(recorder, loser) and _shelf(loser) != _shelf(winner)):
        return
    shown = recorder.show(winner)
    whose = "the personal " * (in_project == [True, False])
    message = f"The model never gets this {what}, because {whose}{shown} has the same name and wins."
    authors.report(
        recorder, Code.SHADOWED, loser, f"by:{shown}", message, "Rename one of the two, or delete one.", hint=hint
    )


def _shelf(path: str) -> str:
    return paths.parent(paths.parent(path) if paths.name(path) == "SKILL.md" else path)
