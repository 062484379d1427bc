"""A one-line input."""

from textual.widgets import Input


class Entry(Input):
    def __init__(self, placeholder: str, value: str = "") -> None:
        super().__init__(value, placeholder, compact=True, select_on_focus=False)
        self.cursor_blink = False  # a blinking cursor would redraw the screen twice a second for ever
