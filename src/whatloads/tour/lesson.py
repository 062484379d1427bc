"""A lesson as its file describes it. Which choice is right is always asked of the engine."""

import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Any

from whatloads.errors import UsageError
from whatloads.model import Context, Status
from whatloads.paths import Naming
from whatloads.situation import Situation

LETTERS = "abcd"
_FOLDER = Path(__file__).parent / "lessons"


@dataclass(frozen=True)
class Choice:
    """A prediction, in words and as a claim on the engine's answer."""

    text: str
    loads: Sequence[str] = ()
    skips: Sequence[str] = ()
    sends: Sequence[str] = ()
    omits: Sequence[str] = ()

    def holds(self, context: Context) -> bool:
        loaded = {verdict.path for verdict in context.files if verdict.status in (Status.LOADED, Status.TRUNCATED)}
        prompt = context.prompt
        return (
            loaded.issuperset(self.loads)
            and loaded.isdisjoint(self.skips)
            and all(phrase in prompt for phrase in self.sends)
            and not any(phrase in prompt for phrase in self.omits)
        )


@dataclass(frozen=True)
class Goal:
    """What the learner's keys must bring about."""

    agent: str = ""
    start: str = ""
    attach: str = ""
    skill: str = ""
    hide: str = ""
    imagine: str = ""

    def reached(self, before: Situation, now: Situation, naming: Naming) -> Situation | None:
        """`before` with just this change, so that whatever else the learner tried does not spoil the answer."""
        agent, start = self.agent or before.agent, naming.locate(self.start) if self.start else before.start
        attached, hidden, imagined = (
            (naming.locate(path),) * bool(path) for path in (self.attach, self.hide, self.imagine)
        )
        skills, placed = (self.skill,) * bool(self.skill), dict(now.imagined)
        sets = ((attached, now.attachments), (hidden, now.without), (imagined, placed), (skills, now.skills))
        if (self.agent and now.agent != agent) or (self.start and now.start != start):
            return None
        if not all(item in found for wanted, found in sets for item in wanted):
            return None
        return replace(
            before,
            agent=agent,
            start=start,
            attachments=before.attachments + attached,
            skills=before.skills + skills,
            without=before.without + hidden,
            imagined=before.imagined + tuple((path, placed[path]) for path in imagined),
        )


@dataclass(frozen=True)
class Turn:
    """Predict, act, see."""

    scene: str
    question: str
    choices: tuple[Choice, ...]
    answer: str
    """The letter that the author expects. Only the tests use it."""
    act: str
    keys: Sequence[str]
    goal: Goal
    reason: str
    shows: str
    """The file whose verdict explains the answer."""
    pane: str = "files"
    look: str = ""
    """The file that the cursor starts on."""
    exhibit: Sequence[str] = ()
    """Files to show in place of the panes until the learner has guessed."""


@dataclass(frozen=True)
class Lesson:
    number: int
    title: str
    agent: str
    turns: tuple[Turn, ...]
    files: Mapping[str, str] = field(hash=False)


@cache
def shipped() -> tuple[Lesson, ...]:
    return tuple(read(path, number) for number, path in enumerate(sorted(_FOLDER.glob("*.toml")), 1))


def read(path: Path, number: int) -> Lesson:
    try:
        top = tomllib.loads(path.read_text(encoding="utf-8-sig"))
        turns = tuple(map(_turn, top.pop("turn")))
        files = {name: _text(content) for name, content in top.pop("files").items()}
        return Lesson(number, turns=turns, files=files, **top)
    except (OSError, ValueError, KeyError, TypeError) as error:
        cause = f"{error} is missing" if isinstance(error, KeyError) else error
        raise UsageError(f"The lesson {path.name} cannot be used: {cause}.") from None


def _turn(table: dict[str, Any]) -> Turn:
    choices = tuple(Choice(**choice) for choice in table["choices"])
    return Turn(**{**table, "choices": choices, "goal": Goal(**table["goal"])})


def _text(content: str | list[str | dict[str, Any]]) -> str:
    """A long file is a list of pieces, of which some repeat."""
    pieces = [content] if isinstance(content, str) else content
    return "".join(piece if isinstance(piece, str) else piece["repeat"] * piece["times"] for piece in pieces)
