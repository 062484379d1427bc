"""Skills, commands and agent definitions go by name. This module chooses among those that share one."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import KW_ONLY, dataclass
from typing import Generic, Protocol, TypeVar

from whatloads.engine.problems.rivals import report_namesake
from whatloads.engine.recorder import Recorder
from whatloads.formats.front_matter import NO_HEADER, Header
from whatloads.model import Evidence, Skill, Status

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
    _: KW_ONLY
    header: Header = NO_HEADER
    body: str = ""
    """The text that the file adds to a prompt when it is used."""
    evidence: Evidence | None = None
    """The evidence for its status, if that differs from the agent's."""


class Named(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def path(self) -> str: ...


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

    def __contains__(self, name: object) -> bool:
        return isinstance(name, str) and self.get(name) is not None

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

    def losers_by_winner(self) -> dict[Definition[T], list[Definition[T]]]:
        """Return every winner, with the definitions that it beats."""
        beaten: dict[Definition[T], list[Definition[T]]] = {winner: [] for winner in self._winners.values()}
        for loser, winner in self.losers():
            beaten[winner].append(loser)
        return beaten


def mark_shadowed(
    recorder: Recorder,
    loser: Named,
    winner: Named,
    why: str = "is found first",
    *,
    evidence: Evidence | None = None,
    text: str | None = None,
) -> None:
    """`why` reads on from "The winner has the same name, and"."""
    reason = f'{recorder.show(winner.path)} has the same name, "{loser.name}", and {why}.'
    recorder.set_status(loser.path, Status.SHADOWED, reason, evidence=evidence, cause=winner.path, text=text)


def mark_losers(
    recorder: Recorder,
    catalog: Catalog[T],
    noun: str,
    why: str = "is found first",
    *,
    is_intended: Callable[[Definition[T], Definition[T]], bool] | None = None,
) -> None:
    """Give each loser its status, and report those whose text is lost. `noun` is "skill", for example.

    `is_intended` takes a loser and its winner, and tells whether the one overrides the other on purpose.
    """
    for loser, winner in catalog.losers():
        mark_shadowed(recorder, loser, winner, why)
        if not (is_intended and is_intended(loser, winner)):
            report_namesake(recorder, loser.path, winner.path, noun)


def mark_unlisted(
    recorder: Recorder,
    definition: Definition[T],
    why: str,
    *,
    other_way: str = "",
    line: int | None = None,
    cause: str | None = None,
) -> None:
    """Mark a definition that is left out of its index. `other_way` is a clause on how it can still be used."""
    reason = f"{why}, so it is not listed; {other_way}." if other_way else f"{why}, so it is not listed."
    recorder.set_status(definition.path, Status.EXCLUDED, reason, line=line, cause=cause, text=definition.body)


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
