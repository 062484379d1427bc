"""Taking something out of the app: to the editor, the clipboard or a file."""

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
    """Of what the preview shows."""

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
            self._save(ladder_text.markdown(context, ladder_of(context)), "the ladder", "~/whatloads-ladder.md")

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
        file_status, absolute = context.file_statuses.get(path), context.naming.locate(path)
        if absolute in dict(context.scenario.imagined):
            preview.notify("This file is imaginary. To keep it, create it yourself.", severity="warning")
            return None
        before, found, _ = (
            (file_text(Disk(self._project.source), absolute) or "").partition(text) if text else ("", "", "")
        )
        line = before.count("\n") + 1 if found else preview.selection.line or (file_status and file_status.line) or 1
        editor.open_file(preview.app, absolute, line, stop)
        return absolute

    def _save(self, text: str, what: str, name: str, error_message: str = "") -> None:
        """Ask for a file's name and write to it. After a failure, ask again with what was typed."""
        app = self._preview.app

        def write(typed: str | None) -> None:
            if not typed:
                return
            try:
                Export(self._project, os.path.expanduser(typed)).write(text)
            except UsageError as error:
                self._save(text, what, typed, f"{error}\nTry another name.")
            else:
                app.notify(f"Saved {what} as {typed}.")

        app.push_screen(
            Question(f"Save {what} as", error_message or "A new file; no file is overwritten.", name), write
        )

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
