"""Saves an edited pattern: it asks for a new rule's name, shows the diff, writes the file, and can undo that."""

from collections.abc import Callable
from itertools import count

from whatloads import paths
from whatloads.agents.registry import AGENTS
from whatloads.disk.disk import Disk
from whatloads.disk.store import Store
from whatloads.edits import safe_write
from whatloads.edits.rewrite import diff
from whatloads.edits.safe_write import Saved
from whatloads.errors import SaveError
from whatloads.globs.trial import Trial
from whatloads.model import Context
from whatloads.tui.panes.pane import Pane
from whatloads.tui.screens.confirm import ConfirmDiff
from whatloads.tui.screens.dialogs import Question


class Saver:
    """Its methods take paths as they are shown on the screen. `on_written` is given absolute paths."""

    def __init__(self, pane: Pane, source: Store, on_written: Callable[[set[str]], None]) -> None:
        self.source = source
        self._pane = pane
        self._on_written = on_written
        self._history: list[tuple[Saved, str]] = []

    @property
    def can_undo(self) -> bool:
        return bool(self._history)

    def read(self, path: str, context: Context) -> bytes | None:
        try:
            return Disk(self.source).content(context.naming.locate(path)).data
        except OSError as error:
            self._pane.notify(f"{path} cannot be read: {error.strerror}.", severity="error")
            return None

    def unused_rule_path(self, context: Context) -> str:
        candidates = (_rule_path(context, f"new-rule-{number}" if number else "new-rule") for number in count())
        return next(path for path in candidates if not Disk(self.source).kind(context.naming.locate(path)))

    def save(
        self, trial: Trial, context: Context, on_saved: Callable[[], None], rebase: Callable[[bytes], None]
    ) -> None:
        """Show the diff, and write it if the user confirms. If the file has changed, pass its new bytes to `rebase`."""
        draft, app = trial.draft, self._pane.app

        def confirm(path: str) -> None:
            dialog = ConfirmDiff(path, diff(draft.saved or b"", trial.data), trial.warnings)
            app.push_screen(dialog, lambda is_confirmed: write(path) if is_confirmed else None)

        def write(path: str) -> None:
            try:
                saved = safe_write.save_within(
                    context.naming.root, context.naming.locate(path), draft.saved, trial.data
                )
            except SaveError as error:
                self._refuse(str(error))
                if draft.saved is not None and (current := self.read(path, context)) is not None:
                    rebase(current)
            else:
                self._history.append((saved, path))
                self._report(saved, f"Saved {paths.name(path)}. Press u to undo.")
                on_saved()

        def confirm_name(name: str | None) -> None:
            if name and (name.startswith(".") or any(sign in name for sign in "/\\:")):
                self._refuse("Give a plain name, without a folder; the agent looks only in its own.")
            elif name:
                confirm(_rule_path(context, name))

        if self._pane.is_in_memory:
            self._refuse("This project exists only in memory.")
        elif trial.error:
            self._refuse(trial.error)
        elif trial.data == draft.saved or draft.is_blank:
            self._pane.notify("Nothing has changed. Esc leaves.")
        elif draft.saved is None:
            app.push_screen(
                Question("The new rule's name", f"It is saved as {_rule_path(context, 'NAME')}.", ""), confirm_name
            )
        elif (current := self.read(draft.path, context)) == draft.saved:
            confirm(draft.path)
        elif current is not None:
            self._refuse(f"{draft.path} has changed since the edit began; saving again starts from its new text.")
            rebase(current)

    def undo(self) -> None:
        saved, path = self._history[-1]
        try:
            safe_write.undo(saved)
        except SaveError as error:
            self._pane.notify(str(error), title="Not undone", severity="error")
        else:
            self._history.pop()
            self._report(saved, f"{paths.name(path)} is {'gone again' if saved.before is None else 'as it was'}.")

    def _refuse(self, reason: str) -> None:
        self._pane.notify(f"{reason} What you typed is still there.", title="Not saved", severity="error")

    def _report(self, saved: Saved, message: str) -> None:
        self._pane.app.clear_notifications()
        self._pane.notify(message)
        self._on_written({paths.from_system(path) for path in (saved.path, saved.target, *saved.folders)})


def _rule_path(context: Context, name: str) -> str:
    """Return where the agent looks for a rule of this name. The name may already have its extension."""
    scoping = AGENTS[context.agent].scoping
    template = scoping.new_rule if scoping else "{}"
    stem = name.removesuffix(template.partition("{}")[2]).removesuffix(".md")
    return context.naming.show(paths.child(context.naming.locate(context.base), template.format(stem)))
