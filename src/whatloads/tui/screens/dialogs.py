"""The general dialogs are a list to choose from, a line to type on, and a page to read."""

from collections.abc import Iterable, Sequence
from typing import ClassVar, Generic, NamedTuple, TypeVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical, VerticalScroll
from textual.content import Content
from textual.widgets import Input, OptionList, Static
from textual.widgets.option_list import Option

from whatloads.formats.text import visible_line
from whatloads.tui.screens.modal import Dialog, can_move
from whatloads.tui.widgets.entry import Entry

T = TypeVar("T")

_WIDEST_TITLE_COLUMN = 56


class Choice(NamedTuple, Generic[T]):
    title: str
    note: str
    value: T | None
    """This is None for a heading, which cannot be chosen."""
    is_current: bool = False
    keywords: str = ""
    """Typing searches these in place of the title."""

    def fits(self, typed: str) -> bool:
        searched = (self.keywords or self.title).lower()
        return all(word in searched for word in typed.lower().split())


class Picker(Dialog[T | None]):
    """Returns the chosen value, or None if it is closed. With `filtered`, typing narrows the list."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape,q", "dismiss"),
        Binding("down,j", "move('cursor_down')"),
        Binding("up,k", "move('cursor_up')"),
        Binding("pagedown", "move('page_down')"),
        Binding("pageup", "move('page_up')"),
    ]

    def __init__(self, title: str, choices: Sequence[Choice[T]], *, filtered: bool = False) -> None:
        super().__init__()
        self._title = title
        self._all = self._shown = choices
        self._filtered = filtered
        self._typed = ""
        self._list = OptionList(compact=True)
        self._list.can_focus = not filtered

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog") as dialog:
            dialog.border_title = Content(self._title)
            dialog.border_subtitle = "enter chooses, esc closes"
            if self._filtered:
                yield Entry("type to narrow the list")
            yield self._list

    def on_mount(self) -> None:
        self._fill()

    @on(Input.Changed)
    def _filter_choices(self, event: Input.Changed) -> None:
        self._typed = event.value
        self._fill()

    def replace_choices(self, choices: Sequence[Choice[T]]) -> None:
        """Keep what is typed, and the highlighted value if it is still there."""
        highlighted = self._list.highlighted
        value = None if highlighted is None else self._shown[highlighted].value
        self._all = choices
        self._fill()
        values = [choice.value for choice in self._shown]
        if value is not None and value in values:
            self._list.highlighted = values.index(value)

    @on(Input.Submitted)
    def _choose_highlighted(self) -> None:
        if self._list.highlighted is not None:
            self._choose(self._list.highlighted)

    @on(OptionList.OptionSelected)
    def _choose_selected(self, event: OptionList.OptionSelected) -> None:
        if event.option in self._list.options:  # typing may have replaced the options since the click
            self._choose(event.option_index)

    async def action_move(self, action: str) -> None:
        if can_move(self._list, action):
            await self._list.run_action(action)

    def _choose(self, index: int) -> None:
        if (value := self._shown[index].value) is not None:
            self.dismiss(value)

    def _fill(self) -> None:
        self._shown = self._all
        if any(choice.value is not None for choice in self._all):  # Otherwise a heading says why there is none.
            fitting = [choice for choice in self._all if choice.fits(self._typed)]
            self._shown = fitting or [Choice("No match.", "", None)]
        width = max((len(choice.title) for choice in self._shown if choice.value is not None), default=0)
        width = min(width, _WIDEST_TITLE_COLUMN)
        self._list.set_options([Option(_label(choice, width), disabled=choice.value is None) for choice in self._shown])
        usable = [index for index, choice in enumerate(self._shown) if choice.value is not None]
        current = [index for index in usable if self._shown[index].is_current]
        self._list.highlighted = next(iter(current or usable), None)


def _label(choice: Choice[T], width: int) -> Content:
    if choice.value is None:
        return Content.styled(visible_line(choice.title), "bold $text-primary")
    mark = "● " if choice.is_current else "  "
    return Content.assemble(mark, visible_line(f"{choice.title:{width}}  "), (visible_line(choice.note), "dim"))


class Question(Dialog[str | None]):
    """Returns the typed text, or None if it is cancelled."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "dismiss")]

    def __init__(self, title: str, hint: str, value: str) -> None:
        super().__init__()
        self._title, self._hint, self._value = title, hint, value

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog") as dialog:
            dialog.border_title = Content(visible_line(self._title))
            dialog.border_subtitle = "enter confirms, esc cancels"
            yield Static(Content("\n".join(map(visible_line, self._hint.split("\n")))), classes="hint")
            entry = Entry("", self._value)
            entry.select_on_focus = True  # so that typing replaces the suggestion
            yield entry

    @on(Input.Submitted)
    def _submit(self, event: Input.Submitted) -> None:
        self.dismiss(event.value.strip())


class Page(Dialog[None]):
    """Shows the `lines` that a subclass supplies."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape,q,question_mark,f1", "dismiss"),
        Binding("j", "scroll(1)"),
        Binding("k", "scroll(-1)"),
    ]

    def __init__(self, title: str, keys: str = "↓ for more, esc closes") -> None:
        super().__init__()
        self._title, self._keys_hint = title, keys

    def lines(self) -> Iterable[Content]:
        raise NotImplementedError

    def compose(self) -> ComposeResult:
        with VerticalScroll(classes="dialog") as dialog:
            dialog.border_title = self._title
            dialog.border_subtitle = self._keys_hint
            yield Static(Content("\n").join(self.lines()))

    def action_scroll(self, lines: int) -> None:
        self.query_one(VerticalScroll).scroll_relative(y=lines, animate=False)
