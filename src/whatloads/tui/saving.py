"""Saving a pattern: the name of a new rule, the diff, the write, and taking it back."""

from collections.abc import Callable

from textual.widget import Widget

from whatloads.globs import save
from whatloads.globs.rewrite import diff
from whatloads.globs.save import Saved, SaveError
from whatloads.globs.trial import Trial
from whatloads.paths import Naming
from whatloads.tui.screens.confirm import ConfirmDiff
from whatloads.tui.screens.dialogs import Question


class Saver:
    def __init__(self, pane: Widget, written: Callable[[str], None], failed: Callable[[], None]) -> None:
        self._pane = pane
        self._written = written
        self._failed = failed
        self._history: list[tuple[Saved, str]] = []

    @property
    def can_undo(self) -> bool:
        return bool(self._history)

    def offer(self, trial: Trial, naming: Naming) -> None:
        if trial.fault:
            self._pane.notify(trial.fault, title="It cannot be saved", severity="error")
        elif trial.data == trial.draft.saved or trial.draft.is_blank:
            self._pane.notify("Nothing has changed. Esc leaves.")
        elif trial.draft.saved is None:
            question = Question("Save the new rule as", "No file is overwritten.", trial.draft.path)
            self._pane.app.push_screen(question, lambda path: self._confirm(trial, path, naming) if path else None)
        else:
            self._confirm(trial, trial.draft.path, naming)

    def undo(self) -> None:
        saved, shown = self._history[-1]
        try:
            save.undo(saved)
        except SaveError as error:
            self._pane.notify(str(error), title="Not undone", severity="error")
        else:
            self._history.pop()
            self._pane.notify(f"{shown} is {'gone again' if saved.before is None else 'as it was'}.")
            self._written(saved.path)

    def _confirm(self, trial: Trial, shown: str, naming: Naming) -> None:
        def write(is_confirmed: bool | None) -> None:
            if not is_confirmed:
                return
            try:
                saved = save.save(naming.locate(shown), trial.draft.saved, trial.data)
            except SaveError as error:
                self._pane.notify(f"{error} What you typed is still there.", title="Not saved", severity="error")
                self._failed()
            else:
                self._history.append((saved, shown))
                self._pane.notify(f"Saved {shown}. u takes it back.")
                self._written(saved.path)

        self._pane.app.push_screen(
            ConfirmDiff(shown, diff(trial.draft.saved or b"", trial.data), trial.warnings), write
        )
