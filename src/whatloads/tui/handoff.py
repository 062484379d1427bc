"""Hands what the preview shows to the user's editor, to the clipboard or to a file."""

import os
import threading

from textual.app import App

from whatloads.analysis.ladder import ladder_of
from whatloads.analysis.support import file_text
from whatloads.disk.disk import Disk
from whatloads.edits.export import Export
from whatloads.errors import UsageError
from whatloads.presentation import ladder_text
from whatloads.project import Project
from whatloads.tui import editor
from whatloads.tui.panes.preview import Preview
from whatloads.tui.screens.dialogs import Question

_CUSTOMARY_CLIPBOARD_CAP = 75_000


class Handoff:
    def __init__(self, preview: Preview, project: Project) -> None:
        self._preview = preview
        self._project = project

    def copy(self, *, whole: bool) -> None:
        _copy(self._preview.app, *self._text(whole))

    def save(self, *, whole: bool) -> None:
        self._save(*self._text(whole), "~/whatloads-prompt.md")

    def save_handout(self) -> None:
        from whatloads.analysis.sharing import Sharing

        if not (shown := self._preview.snapshot.context):
            return
        project = self._project.reopened()
        try:
            context = project.context(shown.scenario)
            context = Sharing(project, with_home=False).context(context)
        except UsageError as error:
            self._preview.notify(str(error), severity="error")
        else:
            self._save(
                ladder_text.markdown(context, ladder_of(context)), "the precedence table", "~/whatloads-ladder.md"
            )

    def copy_path(self) -> None:
        selection = self._preview.selection
        if path := selection.file or selection.path:
            _copy(self._preview.app, path, "the path")
        else:
            self._preview.notify("Select a file first.", severity="warning")

    def edit(self, stop: threading.Event) -> str | None:
        """Open the selected file in the editor, at the line in view. Return its absolute path if it was opened."""
        preview = self._preview
        context, path = preview.snapshot.context, preview.selection.file
        line_text = ""
        if preview.has_focus_within and not preview.selection.finding and (in_view := preview.document.line_in_view()):
            block, line_text = in_view
            path = block.path or path
        if not (context and path):
            preview.notify("Select a file first.", severity="warning")
            return None
        absolute = context.naming.locate(path)
        if absolute in dict(context.scenario.imagined):
            preview.notify("This file is imaginary. To keep it, create it yourself.", severity="warning")
            return None
        line = self._find_line(absolute, line_text.strip()) or preview.selection.line
        if not line and path in context.file_statuses:
            line = context.file_statuses[path].line
        editor.open_file(preview.app, absolute, line or 1, stop)
        return absolute

    def _find_line(self, path: str, text: str) -> int | None:
        """Return the number of the first line of the file that contains the text."""
        if not text:
            return None
        content = file_text(Disk(self._project.source), path) or ""
        offset = content.find(text)
        return None if offset < 0 else content.count("\n", 0, offset) + 1

    def _save(self, text: str, description: str, name: str, error_message: str = "") -> None:
        """Ask for a file's name and write to it. After a failure, ask again with what was typed."""
        app = self._preview.app

        def write(typed: str | None) -> None:
            if not typed:
                return
            try:
                Export(self._project, os.path.expanduser(typed)).write(text)
            except UsageError as error:
                self._save(text, description, typed, f"{error}\nTry another name.")
            else:
                app.notify(f"Saved {description} as {typed}.")

        app.push_screen(
            Question(f"Save {description} as", error_message or "A new file; no file is overwritten.", name), write
        )

    def _text(self, whole: bool) -> tuple[str, str]:
        """Return the text to hand over, and the words that describe it."""
        context = self._preview.snapshot.context
        prompt = context.prompt if context else ""
        text = prompt if whole else self._preview.selected_text
        return text, "the whole prompt" if text == prompt else "the selected part"


def _copy(app: App[None], text: str, description: str) -> None:
    data = text.encode("utf-8", "replace")
    app.copy_to_clipboard(data.decode())
    # The terminal never confirms it, and some drop it.
    if len(data) > _CUSTOMARY_CLIPBOARD_CAP:
        app.notify(
            f"Sent {description} to the clipboard, but many terminals drop so much. W saves to a file.",
            severity="warning",
        )
    else:
        app.notify(f"Sent {description} to the clipboard.")
