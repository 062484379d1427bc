"""The app: themes, style sheets, remapped keys and the command palette."""

import os
import re
from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import Any, ClassVar

from textual.app import App, SystemCommand
from textual.binding import Binding, BindingType
from textual.screen import Screen

from whatloads.formats.text import visible_line
from whatloads.live.head_start import FirstAnswer
from whatloads.project import Project
from whatloads.situation import Situation
from whatloads.tui.main_screen import MainScreen
from whatloads.tui.theme import DARK, LIGHT
from whatloads.wording import offer

_PACKAGE = Path(__file__).parents[1]
# A wheel carries the sheets inside the package; in a checkout they lie at the top.
_SHEETS = _PACKAGE / "tcss" if (_PACKAGE / "tcss").is_dir() else _PACKAGE.parents[1] / "tcss"

_COMMANDS = {
    "Prompt: copy all of it": "copy(True)",
    "Prompt: copy the selected part": "copy(False)",
    "Prompt: save all of it": "save(True)",
    "Prompt: save the selected part": "save(False)",
    "File: open in the editor": "edit",
    "File: copy its path": "copy_path",
    "What if: hide the selected file, or bring it back": "hide",
    "What if: reset": "reset",
    "Verify: check the prediction against the installed agent": "verify",
    "Go: Files": "go('files')",
    "Go: Attached": "go('attached')",
    "Go: Prompt": "go('layers')",
    "Go: Skills": "go('skills')",
    "Go: Globs": "go('globs')",
    "Go: Compare": "go('compare')",
    "Go: Findings": "go('findings')",
    "Go: Ladder": "go('ladder')",
    "Go: notices": "notices",
    "App: read everything again": "reread",
    "App: help": "help",
    "App: change the theme": "app.change_theme",
    "App: quit": "app.quit",
}


class Shell(App[None]):
    """What the inspector and the tour share."""

    TITLE = "whatloads"
    CSS_PATH: ClassVar = [_SHEETS / f"{name}.tcss" for name in ("main", "tones", "dialogs", "tour")]
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+c", "quit", show=False, priority=True)]

    main: MainScreen

    def __init__(self) -> None:
        super().__init__()
        self.register_theme(DARK)
        self.register_theme(LIGHT)
        wanted = os.environ.get("WHATLOADS_THEME") or os.environ.get("TEXTUAL_THEME") or "dark"
        self._wanted_theme = f"whatloads-{wanted}" if wanted in ("dark", "light") else wanted
        self.theme = self._wanted_theme if self._wanted_theme in self.available_themes else DARK.name

    def get_theme_variable_defaults(self) -> dict[str, str]:
        """For Textual's own themes."""
        return {"text-shadowed": "ansi_magenta" if self.current_theme.ansi else "#b76fd4"}

    def on_mount(self) -> None:
        if self.theme != self._wanted_theme:
            nearest = offer(self._wanted_theme, ("dark", "light", *self.available_themes))
            self.notify(f'There is no theme "{self._wanted_theme}". {nearest}', severity="warning")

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
                yield from (
                    SystemCommand(f"{topic}: {choice.title}", "", choice.value) for choice in choices if choice.value
                )
        for title, action in _COMMANDS.items():
            yield SystemCommand(title, "", partial(self.main.run_action, action))


class Inspector(Shell):
    def __init__(
        self, project: Project, situation: Situation, *, watch: bool = True, first_answer: FirstAnswer | None = None
    ) -> None:
        super().__init__()
        pairs = (word.partition("=") for word in os.environ.get("WHATLOADS_KEYS", "").split())
        self._remapped = {name: keys for name, _, keys in pairs if keys}
        self.main = MainScreen(project, situation, watch=watch, keymap=self._remapped, first_answer=first_answer)

    def get_default_screen(self) -> Screen[None]:
        return self.main

    def on_mount(self) -> None:
        if self._remapped:
            self.set_keymap(self._remapped)
