"""The app class sets up themes, style sheets, keys and the command palette, opens dialogs, and quits."""

import os
import re
import threading
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

from textual import events
from textual.app import App, SystemCommand
from textual.await_complete import AwaitComplete
from textual.binding import Binding, BindingType
from textual.errors import NoWidget
from textual.screen import Screen
from textual.theme import ThemeProvider
from textual.widget import AwaitMount
from textual.widgets import Input

from whatloads.formats.text import visible_line
from whatloads.project import Project
from whatloads.scenario import Scenario
from whatloads.tui import terminal
from whatloads.tui.keys import parse_keymap
from whatloads.tui.main_screen import SOLUTION_ACTIONS, MainScreen
from whatloads.tui.repeats import RepeatFilter
from whatloads.tui.screens.modal import Palette
from whatloads.tui.screens.unsaved import ConfirmDiscard, describe_unsaved
from whatloads.tui.tabs import Tab
from whatloads.tui.theme import DARK, LIGHT, missing_variables
from whatloads.wording import did_you_mean

if TYPE_CHECKING:
    from whatloads.globs.trial import Draft

_PACKAGE = Path(__file__).parents[1]
# A wheel carries the sheets inside the package; in a checkout they lie at the top.
_SHEETS = _PACKAGE / "tcss" if (_PACKAGE / "tcss").is_dir() else _PACKAGE.parents[1] / "tcss"

_SECONDS_BETWEEN_STOP_CHECKS = 0.2

_COMMANDS = {
    "Prompt: copy all of it": "copy(True)",
    "Prompt: copy the selected part": "copy(False)",
    "Prompt: save all of it": "save(True)",
    "Prompt: save the selected part": "save(False)",
    "File: open in the editor": "edit",
    "File: copy its path": "copy_path",
    "Chat: show a subagent's, or the main chat": "pick_chat",
    "Chat: after a compaction, or before it": "toggle_compacted",
    "What if: hide the selected file, or restore it": "hide",
    "What if: reset": "reset",
    "Verify: check the prediction against the installed agent": "verify",
    "Intent Architect: pick a solution or an application": "pick_application",
    "Intent Architect: both contexts side by side": "both_contexts",
    "Go: Files": "focus_files",
    "Go: Attached": "focus_attached",
    **{f"Go: {tab.title}": tab.action for tab in Tab},
    "Go: notices": "notices",
    "App: read everything again": "reread",
    "App: help": "help",
    "App: change the theme": "app.change_theme",
    "App: quit": "app.quit",
}


class Shell(App[None]):
    """The base class of the inspector and the tour."""

    TITLE = "whatloads"
    CSS_PATH: ClassVar = [_SHEETS / f"{name}.tcss" for name in ("main", "tones", "dialogs", "tour")]
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+c", "quit", show=False, priority=True)]

    main: MainScreen

    def __init__(self) -> None:
        super().__init__()
        self.stop_requested = threading.Event()
        """Any thread may set this to end the app, and an open editor, without a question."""
        self._repeats = RepeatFilter()
        self._has_discarded = False
        self.register_theme(DARK)
        self.register_theme(LIGHT)
        wanted = os.environ.get("WHATLOADS_THEME") or os.environ.get("TEXTUAL_THEME") or "dark"
        self._wanted_theme = f"whatloads-{wanted}" if wanted in ("dark", "light") else wanted
        self.theme = self._wanted_theme if self._wanted_theme in self.available_themes else DARK.name

    def get_theme_variable_defaults(self) -> dict[str, str]:
        return missing_variables(self.current_theme)

    def run_in_terminal(self) -> str:
        """Run the app. If it ended without asking about an unsaved pattern, return a message that quotes it."""
        with terminal.ignoring_write_errors():
            self.run()
        draft = self._unsaved_draft()
        if draft is None or self._has_discarded:
            return ""
        return f"{describe_unsaved(draft)} {draft.typed}"

    def on_mount(self) -> None:
        if not self.is_headless:
            self.set_interval(_SECONDS_BETWEEN_STOP_CHECKS, self._exit_if_stopped)
        if self.theme != self._wanted_theme:
            nearest = did_you_mean(self._wanted_theme, ("dark", "light", *self.available_themes))
            self.notify(f'There is no theme "{self._wanted_theme}". {nearest}', severity="warning")

    def _exit_if_stopped(self) -> None:
        # A terminal can close without a SIGHUP reaching this process.
        if self.stop_requested.is_set() or not os.isatty(0):
            self.exit()

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.InputEvent):
            if self._repeats.is_repeat(event):
                return
            if not isinstance(event, events.MouseMove):
                self.main.worker.note_input()
            while self.screen_stack and not self.screen.is_mounted:  # until then it has no widgets to act on
                await AwaitMount(self.screen, [self.screen])
            if isinstance(event, events.MouseEvent) and not event.is_forwarded and self._is_over_removed_widget(event):
                return
        await super().on_event(event)

    def _is_over_removed_widget(self, event: events.MouseEvent) -> bool:
        """A notification that has gone stays in the layout until the next frame, and Textual raises on meeting it."""
        try:
            widget, _ = self.get_widget_at(event.x, event.y)
        except NoWidget:
            return False
        return not widget.is_attached

    def push_screen(self, screen: Screen[Any] | str, *args: Any, **options: Any) -> Any:
        """Open one dialog at a time, however often its key arrives. Only the question on quitting goes over another."""
        if self.screen_stack and self.screen.is_modal:
            may_cover = isinstance(screen, ConfirmDiscard) and not isinstance(self.screen, ConfirmDiscard)
            if not may_cover:
                return AwaitComplete()
        return super().push_screen(screen, *args, **options)

    def pop_screen(self) -> AwaitComplete:
        self._repeats.note_dialog_closed()
        return super().pop_screen()

    def action_command_palette(self) -> None:
        self.push_screen(Palette())

    def search_themes(self) -> None:
        self.push_screen(Palette([ThemeProvider], placeholder="Search for themes…"))

    async def action_quit(self) -> None:
        def ask_and_quit() -> None:
            self.confirm_discard("Quit", self.discard_and_exit)

        # Ctrl+C overtakes the letters that are still queued for the pattern's line, so it joins that queue.
        if not (isinstance(self.focused, Input) and self.focused.call_later(self.call_later, ask_and_quit)):
            ask_and_quit()

    def confirm_discard(self, verb: str, action: Callable[[], None]) -> None:
        """Run an action that drops the open edit, after asking if the pattern has been changed."""
        if draft := self._unsaved_draft():
            self.push_screen(ConfirmDiscard(draft, verb), lambda is_confirmed: action() if is_confirmed else None)
        else:
            action()

    def discard_and_exit(self) -> None:
        self._has_discarded = self._unsaved_draft() is not None
        self.exit()

    def _unsaved_draft(self) -> "Draft | None":
        return self.main.panes.unsaved_draft

    def get_key_display(self, binding: Binding) -> str:
        return re.sub(r"^\^(?=.)", "ctrl+", super().get_key_display(binding))

    def notify(self, message: str, **options: Any) -> None:
        """Messages quote the repository, so none is markup."""
        options["markup"] = False
        super().notify(visible_line(message), **options)

    def action_toggle_dark(self) -> None:
        self.theme = LIGHT.name if self.current_theme.dark else DARK.name

    def get_system_commands(self, screen: Screen[Any]) -> Iterable[SystemCommand]:
        if screen is not self.main:
            return
        if menu := self.main.agent_menu():
            for topic, choices in (("Agent", menu.agents()), ("Option", menu.options())):
                for choice in choices:
                    if choice.value:
                        yield SystemCommand(f"{topic}: {choice.title}", "", choice.value)
        for title, action in _COMMANDS.items():
            if action not in SOLUTION_ACTIONS or self.main.check_action(action, ()):
                yield SystemCommand(title, "", partial(self.main.run_action, action))


class Inspector(Shell):
    """The app that `whatloads` opens. Without `watch`, files are read again only on request."""

    def __init__(self, project: Project, scenario: Scenario, *, watch: bool = True) -> None:
        super().__init__()
        self._user_keymap = parse_keymap(os.environ.get("WHATLOADS_KEYS", ""))
        self.main = MainScreen(
            project,
            scenario,
            watch=watch,
            keymap=self._user_keymap,
            stop_requested=self.stop_requested,
        )

    def get_default_screen(self) -> Screen[None]:
        return self.main

    def on_mount(self) -> None:
        if self._user_keymap:
            self.set_keymap(self._user_keymap)
