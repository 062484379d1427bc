"""Builds the view of a finding: its message, its fix, and its file with the line marked."""

from whatloads.agents.registry import NAMES
from whatloads.analysis.support import file_text
from whatloads.checks.finding import Finding
from whatloads.disk.disk import Disk
from whatloads.model import Context
from whatloads.tui.theme import SEVERITY_TONES
from whatloads.tui.views.view import View
from whatloads.tui.widgets.document import Block
from whatloads.wording import series


def finding_view(finding: Finding, context: Context, disk: Disk) -> View:
    path, line = finding.path, finding.line
    affected = f"It affects {series((NAMES[agent] for agent in finding.agents), most=3)}."
    text = file_text(disk, context.naming.locate(path)) or "(no text to show)"
    lines = [f"{text_line}\n" for text_line in text.removesuffix("\n").split("\n")]
    blocks, marked = [], []
    if line and line <= len(lines):
        if before := "".join(lines[: line - 1]):
            blocks.append(Block((path, "before"), before, "dim", path, path=path))
        marked.append(len(blocks))
        blocks.append(
            Block((path, line), lines[line - 1], SEVERITY_TONES[finding.severity], f"{path}:{line}", path=path)
        )
        if after := "".join(lines[line:]):
            blocks.append(Block((path, "after"), after, "dim", path=path))
    else:
        blocks.append(Block(path, text, "dim", path, path=path))
    return View(
        finding.message,
        marked=marked,
        blocks=blocks,
        fix=f"{finding.fix} {affected}",
        caption="the file as it is saved",
    )
