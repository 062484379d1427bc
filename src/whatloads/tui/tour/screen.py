"""This screen plays one lesson. In each turn the learner predicts, acts with the real keys, and sees the answer."""

import asyncio
from dataclasses import dataclass
from enum import Enum
from typing import ClassVar

from textual import events, on, work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.message import Message

from whatloads.live.snapshot import Snapshot
from whatloads.project import Project
from whatloads.scenario import Scenario
from whatloads.tour.lesson import LETTERS, Lesson, Turn
from whatloads.tui.main_screen import MIN_HEIGHT, SOLUTION_ACTIONS, MainScreen
from whatloads.tui.panes.pane import Pane
from whatloads.tui.selection import Selection
from whatloads.tui.tabs import Tab
from whatloads.tui.tour.coach import Coach, styled
from whatloads.tui.tour.exhibit import Exhibit

_SECONDS_BETWEEN_KEYS = 0.35
_TYPING_SPEED_UP = 8
_FULL_HEIGHT = 32  # From this height, the coach and the preview are shown at once.
_NEED_REAL_FILES = ("edit", "save", "verify")
_WHILE_PREDICTING = ("skip", "help")


class Phase(Enum):
    PREDICT = "predict"
    ACT = "act"
    SEE = "see"


class LessonScreen(MainScreen):
    SHOWS_SUMMARY = False  # A finding could give the answer away.
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+n", "skip", priority=True, show=False),
        Binding("ctrl+t", "demonstrate", priority=True, show=False),
    ]
    VERTICAL_BREAKPOINTS = [(0, "-too-low"), (MIN_HEIGHT, "-low"), (_FULL_HEIGHT, "-high-enough")]  # noqa: RUF012

    @dataclass
    class Answered(Message):
        turn: int
        is_right: bool

    @dataclass
    class Finished(Message):
        screen: "LessonScreen"

    def __init__(self, project: Project, lesson: Lesson, lesson_count: int) -> None:
        self._start_of_turn = Scenario(project.working_dir, lesson.agent)
        """This is the scenario that the finished turns have left."""
        super().__init__(project, self._start_of_turn, watch=False, keymap={})
        self.lesson = lesson
        self.phase = Phase.PREDICT
        self.coach = Coach()
        self._exhibit = Exhibit()
        self._lesson_count = lesson_count
        self._naming = project.naming
        self._turn_index = 0
        self._chosen = 0
        self._goal_scenario: Scenario | None = None

    @property
    def turn(self) -> Turn:
        return self.lesson.turns[self._turn_index]

    def _pane_of(self, turn: Turn) -> Pane:
        """Return the pane whose id the turn gives."""
        for tab in Tab:
            if tab.pane_id == turn.pane:
                return self.panes.of_tab(tab)
        return next(pane for pane in self.panes.all if pane.id == turn.pane)

    def compose(self) -> ComposeResult:
        for turn in self.lesson.turns:
            self._pane_of(turn)  # The pane is made now, so that the main screen composes it with the others.
        header, *others = super().compose()
        yield from (header, self.coach, self._exhibit, *others)

    def on_mount(self) -> None:
        self.call_later(self._ask)  # after the main screen has placed the focus

    def on_descendant_focus(self, event: events.DescendantFocus) -> None:
        if self.phase is Phase.PREDICT and event.widget.has_focus:
            self.set_focus(self.coach)
        self._label_the_coach()

    def watch_snapshot(self, before: Snapshot, snapshot: Snapshot) -> None:
        if self.phase is Phase.PREDICT and snapshot.context is not before.context:
            self.call_later(self._set_the_scene)
        self._check_the_goal()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action == "demonstrate":
            return self.phase is Phase.ACT
        if action in (*_NEED_REAL_FILES, *SOLUTION_ACTIONS):
            return False
        return self.phase is not Phase.PREDICT or action in _WHILE_PREDICTING

    @on(Coach.Chose)
    def _accept_prediction(self, message: Coach.Chose) -> None:
        if self.phase is Phase.PREDICT:
            self._chosen, self.phase = message.choice, Phase.ACT
            self.coach.instruct(self.turn, message.choice)
            self.coach.can_focus = False
            self.remove_class("-veiled", "-predicting")
            self.focus_pane(self._pane_of(self.turn))
            if self.turn.act:
                self.call_after_refresh(self._set_the_scene)
            else:
                self._check_the_goal()

    @on(Coach.WentOn)
    def _go_on(self) -> None:
        if self.phase is Phase.SEE:  # the second of two Enters must not skip the turn that the first began
            self.action_skip()

    def action_skip(self) -> None:
        """A turn builds on the one before, so only an answered one leads to the next."""
        self.workers.cancel_group(self, "demonstration")
        if self.phase is Phase.SEE and self._turn_index + 1 < len(self.lesson.turns):
            self._turn_index += 1
            self._ask()
        else:
            self.post_message(self.Finished(self))

    def action_demonstrate(self) -> None:
        """Undo what the learner has tried in this turn, and press its keys for them."""
        self.scenario = self._start_of_turn
        self.panes.attached.entry.value = ""
        self._set_the_scene()
        self.focus_pane(self._pane_of(self.turn))
        self._press_keys(self.turn)

    @work(group="demonstration", exclusive=True)
    async def _press_keys(self, turn: Turn) -> None:
        for key in single_keys(turn):
            delay = _SECONDS_BETWEEN_KEYS
            if self.panes.attached.entry.has_focus:
                delay /= _TYPING_SPEED_UP
            await asyncio.sleep(delay)
            # Textual takes a key with a one-letter name for that character.
            self.app.post_message(events.Key(key, " " if key == "space" else None))

    def _ask(self) -> None:
        self.phase = Phase.PREDICT
        self._goal_scenario = None
        self.scenario = self._start_of_turn
        self.remove_class("-zoomed")
        self.set_class(bool(self.turn.exhibit), "-veiled")
        self._exhibit.show({path: self.lesson.files[path] for path in self.turn.exhibit})
        self.add_class("-predicting")
        self.coach.ask(self.turn)
        self.refresh_bindings()
        self._set_the_scene()
        self._focus_the_coach()

    def _set_the_scene(self) -> None:
        self._show(self.turn.look)

    def _show(self, path: str) -> None:
        pane = self._pane_of(self.turn)
        self.activate(pane)
        self.selection = pane.reveal(path) or Selection("file" if path else "prompt", path or None)

    def _check_the_goal(self) -> None:
        context = self.snapshot.context
        if self.phase is not Phase.ACT or context is None:
            return
        self._goal_scenario = self._goal_scenario or self.turn.goal.apply_if_reached(
            self._start_of_turn, context.scenario, self._naming
        )
        if self._goal_scenario and context.scenario != self._goal_scenario:
            self.scenario = self._goal_scenario
        elif self._goal_scenario:
            self.phase, self._start_of_turn = Phase.SEE, self._goal_scenario
            self.post_message(self.Answered(self._turn_index, self.coach.explain(self.turn, self._chosen, context)))
            self.call_later(self._show, self.turn.shows)
            self._focus_the_coach()
        else:
            self.coach.instruct(self.turn, self._chosen, has_strayed=context.scenario != self._start_of_turn)

    def _focus_the_coach(self) -> None:
        self.coach.can_focus = True
        self.set_focus(self.coach)
        self._label_the_coach()

    def _label_the_coach(self) -> None:
        lesson, turns = self.lesson, len(self.lesson.turns)
        part = f"  ({self._turn_index + 1} of {turns})" if turns > 1 else ""
        self.coach.border_title = Content(f"Lesson {lesson.number} of {self._lesson_count}: {lesson.title}{part}")
        letters = " ".join(f"[[{letter}]]" for letter in LETTERS[: len(self.turn.choices)])
        hints = {
            Phase.PREDICT: f"{letters} answer   [[ctrl+n]] skip",
            Phase.ACT: "[[ctrl+t]] show me   [[ctrl+n]] skip",
            Phase.SEE: f"[[{'enter' if self.coach.has_focus else 'ctrl+n'}]] continue",
        }
        self.coach.border_subtitle = styled(f"{hints[self.phase]}   [[ctrl+l]] lessons   [[ctrl+c]] quit")


def single_keys(turn: Turn) -> list[str]:
    """Return the turn's keys one by one. In a lesson, an item such as `type abc` stands for each of its letters."""
    keys: list[str] = []
    for item in turn.keys:
        if item.startswith("type "):
            keys.extend(item.removeprefix("type "))
        else:
            keys.append(item)
    return keys
