"""The coach is the box above the panes. It asks a question, says what to press, and explains the answer."""

import re
from dataclasses import dataclass
from typing import ClassVar

from textual import events
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.message import Message
from textual.style import Style
from textual.widgets import Static

from whatloads.formats.text import visible_line
from whatloads.model import Context
from whatloads.presentation.signs import GLYPHS
from whatloads.tour.lesson import LETTERS, Turn
from whatloads.tui.theme import colour_of

_MARKS = re.compile(r"`([^`]+)`|\[\[(.+?)\]\]")


class Coach(Static, can_focus=True):
    ALLOW_SELECT = False
    BINDINGS: ClassVar[list[BindingType]] = [
        *(Binding(letter, f"choose({index})", show=False) for index, letter in enumerate(LETTERS)),
        Binding("down,j", "move(1)", show=False),
        Binding("up,k", "move(-1)", show=False),
        Binding("enter,space", "go_on", show=False),
    ]

    @dataclass
    class Chose(Message):
        choice: int

    class WentOn(Message):
        """The learner has pressed Enter after reading the explanation."""

    def __init__(self) -> None:
        super().__init__()
        self._asked: Turn | None = None
        self._cursor = 0

    def ask(self, turn: Turn) -> None:
        self._asked, self._cursor = turn, 0
        self._draw_question(turn)

    def instruct(self, turn: Turn, chosen: int, *, has_strayed: bool = False) -> None:
        self._asked = None
        lines = [
            Content.assemble(("Your answer: ", "$text-muted"), styled(turn.choices[chosen].text)),
            Content(),
            Content.assemble(("Now try it. ", "bold"), styled(turn.act)),
        ]
        if has_strayed:
            warning = ("That is a different change. ", "$text-warning")
            lines += [Content(), Content.assemble(warning, styled("Try again, or press [[ctrl+t]] to see it done."))]
        self._show_lines(*lines)

    def explain(self, turn: Turn, chosen: int, context: Context) -> bool:
        """Show the answer and its reason, and return whether the prediction was right."""
        right = [choice for choice in turn.choices if choice.holds(context)]
        is_right = turn.choices[chosen] in right
        head = (
            ("✓ Right. ", "bold $text-success") if is_right else ("✕ Not quite. The answer is: ", "bold $text-warning")
        )
        lines = [Content.assemble(head, styled(right[0].text if right else "none of these.")), styled(turn.reason)]
        if file_status := context.file_statuses.get(turn.shows):
            status = (
                f"{GLYPHS[file_status.status]} {file_status.path} is {file_status.status}: ",
                colour_of(file_status.status),
            )
            lines.append(Content.assemble(status, (visible_line(file_status.reason), "$text-muted")))
        self._show_lines(*lines)
        return is_right

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return action not in ("choose", "move") or self._asked is not None

    def action_choose(self, choice: int) -> None:
        if self._asked and choice < len(self._asked.choices):
            self.post_message(self.Chose(choice))

    def action_move(self, step: int) -> None:
        if turn := self._asked:
            self._cursor = (self._cursor + step) % len(turn.choices)
            self._draw_question(turn)

    def action_go_on(self) -> None:
        self.post_message(self.Chose(self._cursor) if self._asked else self.WentOn())

    def on_click(self, event: events.Click) -> None:
        if (choice := event.style.meta.get("choice")) is not None:
            self.action_choose(choice)

    def _draw_question(self, turn: Turn) -> None:
        choices = (
            Content.assemble(
                (f"{'›' if index == self._cursor else ' '} {LETTERS[index]}  ", "bold $text-accent"),
                styled(choice.text),
            ).stylize(Style.from_meta({"choice": index}))
            for index, choice in enumerate(turn.choices)
        )
        self._show_lines(styled(turn.scene), styled(turn.question).stylize("bold"), *choices)

    def _show_lines(self, *lines: Content) -> None:
        self.update(Content("\n").join(lines))


def styled(text: str) -> Content:
    """Highlight the `code` and the [[keys]] in a lesson's text."""
    pieces: list[str | tuple[str, str]] = []
    position = 0
    for match in _MARKS.finditer(text):
        pieces.append(text[position : match.start()])
        code, key = match.groups()
        pieces.append((code, "$text-secondary") if code else (key, "bold $text-accent"))
        position = match.end()
    return Content.assemble(*pieces, text[position:])
