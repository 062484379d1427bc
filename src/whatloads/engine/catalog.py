"""Skills, commands and agent definitions, which go by name: choosing among namesakes, and recording the outcome."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Generic, TypeVar

from whatloads.engine import steps
from whatloads.engine.problems.rivals import report_namesake
from whatloads.engine.recorder import Recorder
from whatloads.model import Skill

T = TypeVar("T")


@dataclass(frozen=True, slots=True, eq=False)
class Definition(Generic[T]):
    name: str
    path: str
    folder: str
    """The folder that was searched for it."""
    description: str
    details: T
    """Whatever else the agent knows about it."""


class Catalog(Generic[T]):
    """Definitions in the order in which the agent finds them, with one winner for each name."""

    def __init__(
        self, definitions: Iterable[Definition[T]], *, last_wins: bool = False, key: Callable[[str], str] = str
    ) -> None:
        """`key` gives the form in which names are compared, such as `str.lower`."""
        self.definitions = tuple(definitions)
        self._key = key
        self._winners: dict[str, Definition[T]] = {}
        for definition in self.definitions:
            if last_wins or key(definition.name) not in self._winners:
                self._winners[key(definition.name)] = definition

    @property
    def winners(self) -> list[Definition[T]]:
        """The winners, in the order in which their names first appear."""
        return list(self._winners.values())

    @property
    def names(self) -> list[str]:
        return [winner.name for winner in self._winners.values()]

    def get(self, name: str) -> Definition[T] | None:
        return self._winners.get(self._key(name))

    def winner_over(self, definition: Definition[T]) -> Definition[T] | None:
        """Return the namesake that beats a definition, or None if the definition wins."""
        winner = self._winners[self._key(definition.name)]
        return None if winner is definition else winner

    def losers(self) -> Iterator[tuple[Definition[T], Definition[T]]]:
        """Yield each definition that loses, with the one that beats it."""
        for definition in self.definitions:
            if winner := self.winner_over(definition):
                yield definition, winner


def mark_shadowed(recorder: Recorder, loser: Definition[T], winner: Definition[T], why: str = "is found first") -> None:
    steps.shadow(recorder, loser.path, winner.path, loser.name, why)


def mark_losers(recorder: Recorder, catalog: Catalog[T], noun: str, why: str = "is found first") -> None:
    """Give each loser its status, and report those whose text is lost. `noun` is "skill", for example."""
    for loser, winner in catalog.losers():
        mark_shadowed(recorder, loser, winner, why)
        report_namesake(recorder, loser.path, winner.path, noun)


def record_skill(
    recorder: Recorder,
    skill: Definition[T],
    *,
    body: str,
    entry: str = "",
    by_model: bool = False,
    by_typing: bool = False,
    active: bool = False,
    has_folder: bool = True,
    beaten_by: Definition[T] | None = None,
) -> None:
    """Add a skill or command to the context's list. `Skill` describes the arguments."""
    recorder.skills.append(
        Skill(
            skill.name,
            recorder.show(skill.path),
            recorder.show(skill.folder),
            skill.description,
            entry=entry,
            body=body,
            has_folder=has_folder,
            by_model=by_model,
            by_typing=by_typing,
            active=active,
            shadowed_by=recorder.show(beaten_by.path) if beaten_by else None,
        )
    )
