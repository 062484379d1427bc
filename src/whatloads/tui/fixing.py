"""Fixes a finding: it shows the diff, writes the files if the user confirms, and can undo that."""

from codecs import BOM_UTF8
from collections.abc import Iterator, Sequence

from whatloads import paths
from whatloads.checks.finding import Finding
from whatloads.edits import file_changes
from whatloads.edits.file_changes import FileChange
from whatloads.edits.rewrite import diff
from whatloads.errors import SaveError
from whatloads.tui.messages import FilesWritten
from whatloads.tui.panes.pane import Pane
from whatloads.tui.screens.confirm import ConfirmDiff
from whatloads.wording import plural


class Fixer:
    def __init__(self, pane: Pane) -> None:
        self._pane = pane
        self._history: list[list[FileChange]] = []
        """For each fix, the changes that would undo it."""

    @property
    def can_undo(self) -> bool:
        return bool(self._history)

    def fix(self, finding: Finding, root: str) -> None:
        changes = finding.changes
        if self._pane.is_in_memory:
            self._pane.notify("This project exists only in memory.", title="Not fixed", severity="error")
        elif not changes:
            self._pane.notify("whatloads has no safe correction for this finding.", title="Not fixed")
        else:
            title = changes[0].path if len(changes) == 1 else plural(len(changes), "file")
            dialog = ConfirmDiff(title, list(_diff_lines(changes)), warnings=())
            self._pane.app.push_screen(dialog, lambda is_confirmed: self._save(changes, root) if is_confirmed else None)

    def undo(self, root: str) -> None:
        changes = self._history.pop()
        written = self._write(changes, root, title_if_refused="Not undone")
        if remaining := changes[len(written) :]:
            self._history.append(remaining)
        else:
            self._pane.notify(f"The fix of {_named(written)} is undone.")

    def _save(self, changes: Sequence[FileChange], root: str) -> None:
        if written := self._write(changes, root, title_if_refused="Not fixed"):
            self._history.append([change.reversed() for change in written])
            self._pane.notify(f"Fixed {_named(written)}. Press u to undo.")

    def _write(self, changes: Sequence[FileChange], root: str, *, title_if_refused: str) -> list[FileChange]:
        """Write the changes until one is refused, and return those that were written."""
        self._pane.app.clear_notifications()
        written = []
        for change in changes:
            try:
                file_changes.write(root, change)
            except SaveError as error:
                self._pane.notify(str(error), title=title_if_refused, severity="error")
                break
            written.append(change)
        # A file that was refused is read again too, since it has probably changed.
        touched = {paths.child(root, path) for change in changes for path in (change.path, change.new_path)}
        self._pane.post_message(FilesWritten(touched))
        return written


def _diff_lines(changes: Sequence[FileChange]) -> Iterator[str]:
    for change in changes:
        if change.is_rename:
            yield f"Rename {change.path} to {paths.name(change.new_path)}"
        elif len(changes) > 1:
            yield change.path
        if change.before.startswith(BOM_UTF8) and not change.after.startswith(BOM_UTF8):
            yield "Remove the byte order mark"  # The diff compares text, in which it does not show.
        yield from diff(change.before, change.after)


def _named(changes: Sequence[FileChange]) -> str:
    return paths.name(changes[0].new_path) if len(changes) == 1 else plural(len(changes), "file")
