"""An entry is a compact input of one line."""

from textual import events
from textual.binding import Binding
from textual.geometry import Size
from textual.reactive import Reactive
from textual.widgets import Input

_EDITING_ACTIONS = {
    binding.key: binding.action for binding in Binding.make_bindings(Input.BINDINGS) if binding.key != "enter"
}


class Entry(Input):
    virtual_size = Reactive(Size(0, 0))
    """This replaces Textual's reactive, which lays out the whole screen on each key for the sake of scroll bars."""

    def __init__(self, placeholder: str, value: str = "") -> None:
        super().__init__(value, placeholder, compact=True, select_on_focus=False)
        self.cursor_blink = False  # a blinking cursor would redraw the screen twice a second for ever

    async def on_key(self, event: events.Key) -> None:
        """Edit in the order of the keys.

        Textual inserts a letter at once, but runs a binding only after its key has bubbled up to the app. Ctrl+U or
        Backspace would then erase the letters that were typed just after it.
        """
        action = _EDITING_ACTIONS.get(event.key)
        if action and await self.app.run_action(action, self):
            event.stop()
            event.prevent_default()
