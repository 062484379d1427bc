"""Keeps the second half of a double key or click from acting on the screen behind a dialog."""

from textual import events

_SECONDS_OF_A_DOUBLE_PRESS = 0.4
# These keys close a dialog. Behind it, they quit the app and discard a pattern.
_CLOSING_KEYS = ("q", "escape")


class RepeatFilter:
    def __init__(self) -> None:
        self._latest_press: events.InputEvent | None = None
        self._last_press_in_dialog: events.InputEvent | None = None

    def note_dialog_closed(self) -> None:
        self._last_press_in_dialog = self._latest_press

    def is_repeat(self, event: events.InputEvent) -> bool:
        """Whether the event was meant for a dialog that has closed. Give it every input event, in order."""
        if not isinstance(event, events.Key | events.MouseDown):
            return False
        in_dialog = self._last_press_in_dialog
        if event.is_forwarded:  # it has passed through the widgets, and is about to be looked up in the bindings
            return in_dialog is not None and _is_closing_key(event) and event.time <= in_dialog.time
        is_repeat = in_dialog is not None and in_dialog is self._latest_press and _is_double(in_dialog, event)
        self._latest_press = event
        if is_repeat:
            self._last_press_in_dialog = event  # a key that is held down goes on repeating
        return is_repeat


def _is_closing_key(event: events.InputEvent) -> bool:
    return isinstance(event, events.Key) and event.key in _CLOSING_KEYS


def _is_double(first: events.InputEvent, second: events.InputEvent) -> bool:
    if second.time - first.time > _SECONDS_OF_A_DOUBLE_PRESS:
        return False
    if isinstance(first, events.Key) and isinstance(second, events.Key):
        return first.key == second.key and _is_closing_key(first)
    if isinstance(first, events.MouseDown) and isinstance(second, events.MouseDown):
        return first.screen_offset == second.screen_offset
    return False
