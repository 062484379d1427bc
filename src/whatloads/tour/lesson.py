"""Reads the tour's lessons. The fields of these classes have the names of the keys in a lesson's TOML file."""

import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from whatloads.errors import UsageError
from whatloads.model import Context, Status
from whatloads.paths import Naming
from whatloads.scenario import Scenario

LETTERS = "abcd"
LESSONS_FOLDER = Path(__file__).parent / "lessons"


@dataclass(frozen=True)
class Choice:
    """A choice is one answer to a question. The tour marks it as right if its claims hold for the computed prompt.

    `loads` and `skips` are paths that must and must not be loaded. `sends` and `omits` are phrases that must and must
    not be in the prompt.
    """

    text: str
    loads: Sequence[str] = ()
    skips: Sequence[str] = ()
    sends: Sequence[str] = ()
    omits: Sequence[str] = ()

    def holds(self, context: Context) -> bool:
        loaded = {
            file_status.path for file_status in context.files if file_status.status in (Status.LOADED, Status.TRUNCATED)
        }
        prompt = context.prompt
        return (
            loaded.issuperset(self.loads)
            and loaded.isdisjoint(self.skips)
            and all(phrase in prompt for phrase in self.sends)
            and not any(phrase in prompt for phrase in self.omits)
        )


@dataclass(frozen=True)
class Goal:
    """Describes the change that the learner must make to the scenario. An empty field asks for no change."""

    agent: str = ""
    start: str = ""
    attach: str = ""
    skill: str = ""
    hide: str = ""
    imagine: str = ""
    subagent: str = ""
    compacted: bool = False

    def apply_if_reached(self, before: Scenario, current: Scenario, naming: Naming) -> Scenario | None:
        """Returns `before` with this goal's changes, or None if `current` does not have them all yet.

        Any other change in `current` is discarded, so that the learner's experiments do not alter the answer.
        """
        result = before
        if self.agent:
            if current.agent != self.agent:
                return None
            result = replace(result, agent=self.agent)
        if self.start:
            working_dir = naming.locate(self.start)
            if current.working_dir != working_dir:
                return None
            result = replace(result, working_dir=working_dir)
        if self.attach:
            path = naming.locate(self.attach)
            if path not in current.attachments:
                return None
            result = replace(result, attachments=(*before.attachments, path))
        if self.skill:
            if self.skill not in current.skills:
                return None
            result = replace(result, skills=(*before.skills, self.skill))
        if self.hide:
            path = naming.locate(self.hide)
            if path not in current.without:
                return None
            result = replace(result, without=(*before.without, path))
        if self.imagine:
            path = naming.locate(self.imagine)
            content = dict(current.imagined).get(path)
            if content is None:
                return None
            result = replace(result, imagined=(*before.imagined, (path, content)))
        if self.subagent:
            if current.subagent != self.subagent:
                return None
            result = replace(result, subagent=self.subagent)
        if self.compacted:
            if not current.compacted:
                return None
            result = replace(result, compacted=True)
        return result


@dataclass(frozen=True)
class Turn:
    """In a turn, the learner answers a question, tries it with the app's keys, and sees the result."""

    scene: str
    """This text introduces the question."""
    question: str
    choices: tuple[Choice, ...]
    answer: str
    """The letter that the author expects. Only the tests use it."""
    reason: str
    """This text explains the answer."""
    shows: str
    """The file whose status explains the answer."""
    act: str = ""
    """This text tells the learner what to press. Without it, the answer is shown as soon as they have chosen."""
    keys: Sequence[str] = ()
    """These keys reach the goal. The tour presses them when the learner asks for a demonstration."""
    goal: Goal = field(default_factory=Goal)
    pane: str = "files"
    look: str = ""
    """The file that the cursor starts on."""
    exhibit: Sequence[str] = ()
    """These files are shown in place of the panes until the learner has chosen an answer."""


@dataclass(frozen=True)
class Lesson:
    number: int
    title: str
    agent: str
    turns: tuple[Turn, ...]
    files: Mapping[str, str] = field(hash=False)


def builtin_lessons() -> tuple[Lesson, ...]:
    """Reads the lessons of the general tour. They are numbered from 1 in the order of their file names."""
    files = sorted(LESSONS_FOLDER.glob("*.toml"))
    return tuple(read(path, number) for number, path in enumerate(files, start=1))


def read(path: Path, number: int) -> Lesson:
    """Reads one lesson, or raises `UsageError` with the file's name and the cause."""
    try:
        table = tomllib.loads(path.read_text(encoding="utf-8-sig"))
        turns = tuple(map(_parse_turn, table.pop("turn")))
        files = {name: _file_text(content) for name, content in table.pop("files").items()}
        return Lesson(number, turns=turns, files=files, **table)
    except (OSError, ValueError, KeyError, TypeError) as error:
        cause = f"{error} is missing" if isinstance(error, KeyError) else error
        raise UsageError(f"The lesson {path.name} cannot be used: {cause}.") from None


def _parse_turn(table: dict[str, Any]) -> Turn:
    choices = tuple(Choice(**choice) for choice in table["choices"])
    return Turn(**{**table, "choices": choices, "goal": Goal(**table.get("goal", {}))})


def _file_text(content: str | list[str | dict[str, Any]]) -> str:
    """Returns a file's text. A lesson can write a long file as a list of strings and `{repeat, times}` tables."""
    pieces = [content] if isinstance(content, str) else content
    return "".join(piece if isinstance(piece, str) else piece["repeat"] * piece["times"] for piece in pieces)
