"""Builds the view of a file with one line marked."""

from whatloads.analysis.support import preview_text
from whatloads.disk.disk import Disk
from whatloads.model import Context
from whatloads.tui.views.view import View
from whatloads.tui.widgets.document import Block


def line_view(sentence: str, path: str, line: int | None, tone: str, context: Context, disk: Disk) -> View:
    """Show a sentence above a file as it is saved, with the line marked in this tone."""
    text = preview_text(disk, context.naming.locate(path)) or "(no text to show)"
    lines = [f"{text_line}\n" for text_line in text.removesuffix("\n").split("\n")]
    blocks, marked = [], []
    if line and line <= len(lines):
        if before := "".join(lines[: line - 1]):
            blocks.append(Block((path, "before"), before, "dim", path, path=path))
        marked.append(len(blocks))
        blocks.append(Block((path, line), lines[line - 1], tone, f"{path}:{line}", path=path))
        if after := "".join(lines[line:]):
            blocks.append(Block((path, "after"), after, "dim", path=path))
    else:
        blocks.append(Block(path, text, "dim", path, path=path))
    return View(sentence, marked=marked, blocks=blocks, caption="the file as it is saved")
