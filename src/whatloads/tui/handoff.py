"""Taking something out of the app: to the editor, the clipboard or a file."""

import os
import subprocess
from pathlib import Path

from textual.app import App, SuspendNotSupported

from whatloads.errors import UsageError
from whatloads.tui import editor
from whatloads.tui.screens.dialogs import Question

_CUSTOMARY_CLIPBOARD_CAP = 75_000


def edit(app: App[None], path: str, line: int) -> None:
    try:
        command = editor.command(os.environ, path, line)
        failure = None
        with app.suspend():
            try:  # an exception that left this block would leave the terminal suspended
                subprocess.run(command, check=True)
            except (OSError, subprocess.CalledProcessError, KeyboardInterrupt) as error:
                failure = error
        if failure:
            app.notify(f"The editor failed: {failure}", severity="error")
    except (UsageError, SuspendNotSupported) as error:
        app.notify(str(error), severity="error")


def copy(app: App[None], text: str, what: str) -> None:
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
