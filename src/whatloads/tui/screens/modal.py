"""What every dialog shares, so that keys and clicks that arrive together cannot end the app.

Textual queues input for each widget. The second half of a double key or click can therefore reach a dialog that the
first half has closed, and Textual would then close whichever screen is on top, or raise an exception.
"""

from typing import TYPE_CHECKING, Any, TypeVar

from textual import events, on
from textual.await_complete import AwaitComplete
from textual.command import CommandPalette
from textual.message import Message
from textual.screen import ModalScreen
from textual.widgets import Input, OptionList
from textual.widgets.option_list import Option

T = TypeVar("T")

# Textual takes a screen's styles from its first base class that is a widget, so the mixin must not be one.
if TYPE_CHECKING:
    _Screen = ModalScreen[Any]
else:
    _Screen = object


class BurstSafe(_Screen):
    """A mixin for modal screens, which then close only while on top, and ignore a click on a vanished option."""

    _pressed_option: Option | None = None

    def dismiss(self, result: Any = None) -> AwaitComplete:
        if not self.is_active:
            return AwaitComplete()
        return super().dismiss(result)

    def on_mount(self) -> None:
        # Textual's own handler raises if the list has shrunk since it was drawn. The two below stand in for it.
        for options in self.query(OptionList):
            options.disable_messages(events.Click)

    def on_mouse_down(self, event: events.MouseDown) -> None:
        self._pressed_option = self._option_under(event)

    def on_mouse_up(self, event: events.MouseUp) -> None:
        pressed, self._pressed_option = self._pressed_option, None
        if pressed is not None and pressed is self._option_under(event) and not pressed.disabled:
            options = self.query_one(OptionList)
            options.highlighted = options.options.index(pressed)
            options.action_select()

    def _option_under(self, event: events.MouseEvent) -> Option | None:
        index: int | None = event.style.meta.get("option")
        if index is None or not self.is_active:
            return None
        options = self.query_one(OptionList).options
        return options[index] if index < len(options) else None


class Dialog(BurstSafe, ModalScreen[T]):
    """The base class of the app's own dialogs."""


class Palette(BurstSafe, CommandPalette):
    """Textual's command palette, made safe in the same way."""

    @on(events.Click)
    @on(Input.Changed)
    @on(Input.Submitted)
    @on(OptionList.OptionSelected)
    def _drop_if_closed(self, message: Message) -> None:
        """Textual's handlers would run the chosen command a second time."""
        if not self.is_active:
            message.prevent_default()
            message.stop()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return action != "command_list" or can_move(self.query_one(OptionList), str(parameters[0]))


def can_move(options: OptionList, action: str) -> bool:
    """Whether the list can take this cursor action. Textual fails to page a list that it has not laid out yet."""
    return not action.startswith("page_") or bool(options.scrollable_content_region)
