"""An entry is a compact input of one line."""

from textual.geometry import Size
from textual.reactive import Reactive
from textual.widgets import Input


class Entry(Input):
    virtual_size = Reactive(Size(0, 0))
    """This replaces Textual's reactive, which lays out the whole screen on each key for the sake of scroll bars."""

    def __init__(self, placeholder: str, value: str = "") -> None:
        super().__init__(value, placeholder, compact=True, select_on_focus=False)
        self.cursor_blink = False  # a blinking cursor would redraw the screen twice a second for ever
