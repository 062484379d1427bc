"""Taking something out of the app: to the editor, the clipboard or a file."""

import threading
from pathlib import Path

from textual.app import App

from whatloads.analysis.support import file_text
from whatloads.disk.disk import Disk
from whatloads.disk.store import Store
from whatloads.tui import editor
from whatloads.tui.panes.preview import Preview
from whatloads.tui.screens.dialogs import Question

_CUSTOMARY_CLIPBOARD_CAP = 75_000


class Handoff:
    """Of what the preview shows."""

    def __init__(self, preview: Preview, source: Store) -> None:
        self._preview = preview
        self._source = source

    def copy(self, *, whole: bool) -> None:
        _copy(self._preview.app, *self._text(whole))

    def save(self, *, whole: bool) -> None:
        save(self._preview.app, *self._text(whole))

    def copy_path(self) -> None:
        selection = self._preview.selection
        if path := selection.file or selection.path:
            _copy(self._preview.app, path, "the path")
        else:
            self._preview.notify("Select a file first.", severity="warning")

    def edit(self, stop: threading.Event) -> str | None:
        """The file that the editor was given."""
        preview = self._preview
        context, path, text = preview.snapshot.context, preview.selection.file, ""
        if preview.has_focus_within and not preview.selection.finding and (in_view := preview.document.line_in_view()):
            path, text = in_view[0].path or path, in_view[1].strip()
        if not (context and path):
            preview.notify("Select a file first.", severity="warning")
            return None
        verdict, absolute = context.verdicts.get(path), context.naming.locate(path)
        if absolute in dict(context.situation.imagined):
            preview.notify("This file is imaginary. To keep it, create it yourself.", severity="warning")
            return None
        before, found, _ = (file_text(Disk(self._source), absolute) or "").partition(text) if text else ("", "", "")
        line = before.count("\n") + 1 if found else preview.selection.line or (verdict and verdict.line) or 1
        editor.open_file(preview.app, absolute, line, stop)
        return absolute

    def _text(self, whole: bool) -> tuple[str, str]:
        context = self._preview.snapshot.context
        prompt = context.prompt if context else ""
        text = prompt if whole else self._preview.selected_text
        return text, "the whole prompt" if text == prompt else "the selected part"


def _copy(app: App[None], text: str, what: str) -> None:
    data = text.encode("utf-8", "replace")
    app.copy_to_clipboard(data.decode())
    # The terminal never confirms it, and some drop it.
    if len(data) > _CUSTOMARY_CLIPBOARD_CAP:
        app.notify(
            f"Sent {what} to the clipboard, but many terminals drop so much. W saves to a file.", severity="warning"
        )
    else:
        app.notify(f"Sent {what} to the clipboard.")


def save(app: App[None], text: str, what: str, name: str = "~/whatloads-prompt.md", trouble: str = "") -> None:
    """Never over an existing file. After a failure it asks again, with what was typed."""

    def write(typed: str | None) -> None:
        if not typed:
            return
        try:
            with Path(typed).expanduser().open("xb") as file:
                file.write(text.encode("utf-8", "replace"))
        except (OSError, ValueError, RuntimeError) as error:
            save(app, text, what, typed, f"{getattr(error, 'strerror', None) or error}. Try another name.")
        else:
            app.notify(f"Saved {what} as {typed}.")

    app.push_screen(Question(f"Save {what} as", trouble or "A new file; no file is overwritten.", name), write)
