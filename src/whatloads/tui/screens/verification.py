"""This dialog shows the result of `verify`, with each file as predicted and as observed."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from textual.content import Content

from whatloads.agents.registry import NAMES
from whatloads.formats.text import visible_line
from whatloads.presentation.signs import about
from whatloads.tui.screens.dialogs import Page

if TYPE_CHECKING:
    from whatloads.verify.result import VerificationResult


class Verification(Page):
    def __init__(self, result: "VerificationResult") -> None:
        super().__init__("The agent agrees" if result.agrees else "The agent differs")
        self._result = result

    def lines(self) -> Iterator[Content]:
        result = self._result
        versions = f"{result.installed_version} is installed; the rules were recorded from {result.recorded_version}"
        yield Content(visible_line(f"{NAMES[result.agent]} {versions}."))
        network = "It had only loopback" if result.isolated else "No network namespace was available"
        yield Content.styled(f"{network}. The built-in prompt has {about(result.vendor_tokens)} tokens.", "$text-muted")
        yield Content()
        for row in sorted(result.rows, key=lambda row: row.agrees):
            sign = ("✓ ", "$text-success") if row.agrees else ("✕ ", "$text-error")
            detail = row.observed if row.agrees else f"predicted {row.predicted}, observed {row.observed}. {row.detail}"
            yield Content.assemble(sign, visible_line(row.path), (f"  {visible_line(detail)}", "$text-muted"))
        if result.left_out:
            yield Content.styled("\nLeft out of the copy, so that nothing runs", "bold")
            yield from (Content.styled(visible_line(item.sentence), "$text-muted") for item in result.left_out)
