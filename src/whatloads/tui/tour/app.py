"""The tour's app moves from lesson to lesson, and keeps the learner's score."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import ClassVar

from textual import on
from textual.binding import Binding, BindingType
from textual.content import Content

from whatloads import demo
from whatloads.agents.registry import AGENTS
from whatloads.model import Evidence
from whatloads.tour.lesson import Lesson
from whatloads.tui.app import Shell
from whatloads.tui.screens.dialogs import Choice, Page, Picker
from whatloads.tui.tour.coach import styled
from whatloads.tui.tour.screen import LessonScreen
from whatloads.wording import series

_NEXT_STEPS = (
    "Run `whatloads` in your own repository to see what your agent loads.",
    "Press [[L]] there to see where the agent looks, and which file wins.",
    "Run `whatloads check` to list the problems, and how to fix them.",
    "Run `whatloads tour --agent ID` for a short track about another agent.",
)


class Tour(Shell):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+l", "list", "lessons", priority=True, show=False)]

    def __init__(self, lessons: Sequence[Lesson], first: int) -> None:
        super().__init__()
        self._lessons = lessons
        self.is_finished = False
        self.number = first
        self._score: dict[tuple[int, int], bool] = {}
        self._new_screen()

    def on_mount(self) -> None:
        self.push_screen(self.main)

    @on(LessonScreen.Answered)
    def _record_answer(self, message: LessonScreen.Answered) -> None:
        self._score[self.number, message.turn] = message.is_right

    @on(LessonScreen.Finished)
    def _leave_lesson(self, message: LessonScreen.Finished) -> None:
        if message.screen is not self.screen:
            return
        if self.number < len(self._lessons):
            self._begin(self.number + 1)
        else:
            self.confirm_discard("Leave the lesson", self._finish)

    def _finish(self) -> None:
        self.is_finished = True
        self.push_screen(_End(list(self._score.values()), self._lessons), lambda _: self.discard_and_exit())

    def action_list(self) -> None:
        done = {number for number, _ in self._score}
        choices = [
            Choice(
                f"{lesson.number:>2}  {lesson.title}",
                "✓" if lesson.number in done else "",
                lesson.number,
                is_current=lesson.number == self.number,
            )
            for lesson in self._lessons
        ]
        if self.screen is self.main:
            self.push_screen(Picker("Lessons", choices), self._begin)

    def _begin(self, number: int | None) -> None:
        if number:
            self.confirm_discard("Leave the lesson", partial(self._switch_to, number))

    def _switch_to(self, number: int) -> None:
        if self.screen is self.main:
            self.number = number
            self.switch_screen(self._new_screen())

    def _new_screen(self) -> LessonScreen:
        lesson = self._lessons[self.number - 1]
        files = {_path_from_home(name): text for name, text in lesson.files.items()}
        self.main = screen = LessonScreen(demo.in_memory(files), lesson, len(self._lessons))
        return screen


def _path_from_home(name: str) -> str:
    return name.removeprefix("~/") if name.startswith("~") else f"{demo.FOLDER}/{name}"


class _End(Page):
    def __init__(self, score: list[bool], lessons: Sequence[Lesson]) -> None:
        super().__init__("End of the tour", "enter quits")
        self._score = score
        self._agents = [AGENTS[name] for name in dict.fromkeys(lesson.agent for lesson in lessons)]

    def key_enter(self) -> None:
        self.dismiss()

    def lines(self) -> Iterator[Content]:
        if self._score:
            yield Content(f"You predicted {sum(self._score)} of {len(self._score)} answers correctly.\n")
        yield from map(styled, _NEXT_STEPS)
        if names := [agent.name for agent in self._agents if agent.evidence is not Evidence.RECORDED]:
            note = f"\nThe answers for {series(names)} come from documentation. They were not recorded from a real run."
            yield Content.styled(note, "$text-muted")
