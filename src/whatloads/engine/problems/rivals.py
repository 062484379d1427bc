"""Files that lose to another."""

import re

from whatloads import paths
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.problems import authors
from whatloads.engine.problems.text import text_of
from whatloads.model import Code

_ONLY_IMPORTS = re.compile(r"(?:\s*+@\S++)*+\s*+")


def adds_to(builder: ContextBuilder, loser: str, winner: str) -> bool:
    """Whether a beaten file says anything that the winner does not."""
    text = text_of(builder, loser)
    return not _ONLY_IMPORTS.fullmatch(text) and text not in text_of(builder, winner)


def report_empty_winner(builder: ContextBuilder, loser: str, winner: str) -> None:
    shown = builder.show(winner)
    message = f"This file never reaches the model, because {shown} wins although it is empty."
    builder.report(Code.SHADOWED, loser, f"by:{shown}", message, f"Delete {shown}.")


def report_namesake(builder: ContextBuilder, loser: str, winner: str, what: str, *, hint: bool = False) -> None:
    """Quiet for a copy, for another agent's version, and where the project overrides the user."""
    if not builder.audit or builder.peek(loser).split() == builder.peek(winner).split():
        return
    in_project = [builder.is_in_repository(loser), builder.is_in_repository(winner)]
    if in_project == [False, True] or (authors.is_for_others(builder, loser) and _shelf(loser) != _shelf(winner)):
        return
    shown = builder.show(winner)
    whose = "the personal " * (in_project == [True, False])
    message = f"The model never gets this {what}, because {whose}{shown} has the same name and wins."
    authors.report(
        builder, Code.SHADOWED, loser, f"by:{shown}", message, "Rename one of the two, or delete one.", hint=hint
    )


def _shelf(path: str) -> str:
    return paths.parent(paths.parent(path) if paths.name(path) == "SKILL.md" else path)
