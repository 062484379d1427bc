"""A one-line input."""

from textual.geometry import Size
from textual.reactive import Reactive
from textual.widgets import Input


class Entry(Input):
    virtual_size = Reactive(Size(0, 0))
    """Textual's own lays the whole screen out anew on each key, for scroll bars that a line does not have."""

    def __init__(self, placeholder: str, value: str = "") -> None:
        super().__init__(value, placeholder, compact=True, select_on_focus=False)
        self.cursor_blink = False  # a blinking cursor would redraw the screen twice a second for ever
