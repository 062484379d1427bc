"""Files that lose to another."""

import re

from whatloads import paths
from whatloads.agents.assembly import Assembly
from whatloads.agents.flaws import authors
from whatloads.agents.flaws.text import text_of
from whatloads.model import Code

_ONLY_IMPORTS = re.compile(r"(?:\s*+@\S++)*+\s*+")


def adds_to(a: Assembly, loser: str, winner: str) -> bool:
    """Whether a beaten file says anything that the winner does not."""
    text = text_of(a, loser)
    return not _ONLY_IMPORTS.fullmatch(text) and text not in text_of(a, winner)


def flag_empty_winner(a: Assembly, loser: str, winner: str) -> None:
    shown = a.show(winner)
    message = f"This file never reaches the model, because {shown} wins although it is empty."
    a.flag(Code.SHADOWED, loser, f"by:{shown}", message, f"Delete {shown}.")


def flag_namesake(a: Assembly, loser: str, winner: str, what: str, *, hint: bool = False) -> None:
    """Quiet for a copy, for another agent's version, and where the project overrides the user."""
    if not a.audit or a.peek(loser).split() == a.peek(winner).split():
        return
    in_project = [a.is_ours(loser), a.is_ours(winner)]
    if in_project == [False, True] or (authors.is_for_others(a, loser) and _shelf(loser) != _shelf(winner)):
        return
    shown = a.show(winner)
    whose = "the personal " * (in_project == [True, False])
    message = f"The model never gets this {what}, because {whose}{shown} has the same name and wins."
    authors.flag(a, Code.SHADOWED, loser, f"by:{shown}", message, "Rename one of the two, or delete one.", hint=hint)


def _shelf(path: str) -> str:
    return paths.parent(paths.parent(path) if paths.name(path) == "SKILL.md" else path)
