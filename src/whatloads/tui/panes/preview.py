"""The Preview pane explains what the cursor is on, and shows its text."""

from collections.abc import Sequence
from typing import ClassVar, NamedTuple

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.reactive import var
from textual.widgets import Static

from whatloads.analysis.changes import Changes
from whatloads.disk.disk import Disk
from whatloads.disk.store import Store
from whatloads.formats.text import visible_line
from whatloads.model import Context
from whatloads.presentation.signs import EVIDENCE, GLYPHS
from whatloads.tui.panes.pane import SearchablePane
from whatloads.tui.selection import Selection
from whatloads.tui.theme import colour_of
from whatloads.tui.views.selection import view_of
from whatloads.tui.views.view import View, prompt_blocks
from whatloads.tui.widgets.document import Block, Document
from whatloads.wording import clipped

_LINES_ABOVE_THE_MARK = 2
_LOWEST_WITH_LINES_ABOVE = 12
"""In a lower preview, those lines could push the marked line out of view."""
_USUAL_EXPLANATION_LINES = 3
_LONGEST_DESCRIPTION = 160
_MOST_REMARKS = 2
_NO_BREAK_SPACE = "\u00a0"


class _Text(NamedTuple):
    blocks: Sequence[Block]
    marked: Sequence[int]
    caption: str


class Preview(SearchablePane):
    TITLE = "4 Preview"
    HELP = "The selection as it is sent. whatloads draws the dividers; [brackets] stand for the built-in prompt."
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("slash", "search", "search", id="search", tooltip="search the prompt, or the file", priority=True),
        Binding("n", "next_match(1)", "next", id="next-match", tooltip="go to the next match"),
        Binding("N", "next_match(-1)", "previous match", show=False, id="previous-match"),
    ]

    selection: var[Selection] = var(Selection())

    def __init__(self, store: Store) -> None:
        self.document = Document()
        super().__init__(store, self.document, "search", id="preview")
        self.reason = Static(Content("Reading…"), id="reason")
        self.view = View("")
        self._prompt: list[Block] = []
        self._prompt_context: Context | None = None
        self._prompt_changes: Changes | None = None
        self._explained = Content()
        self._shows_whole_prompt = False
        self._caption = ""
        self._target: object = None

    @property
    def selected_text(self) -> str:
        """The text of the selection, or the whole prompt if the selection has no text of its own."""
        blocks = self.view.blocks or [self._prompt[index] for index in self.view.marked] or self._prompt
        return "".join(block.text for block in blocks)

    def compose(self) -> ComposeResult:
        yield self.reason
        yield self.document
        yield self.entry

    def watch_snapshot(self) -> None:
        self._show(jump=False)

    def watch_selection(self) -> None:
        self._show(jump=True)

    def apply_search(self) -> None:
        self._show(jump=False)
        self.document.search(self.search_text)
        self._update_status()

    def toggle_whole_prompt(self) -> None:
        self._shows_whole_prompt = not self._shows_whole_prompt
        self._show(jump=True)

    def action_next_match(self, step: int) -> None:
        if not self.search_text:
            self.notify("Press / to search first.")
        self.document.next_match(step)
        self._update_status()

    def _show(self, *, jump: bool) -> None:
        snapshot = self.snapshot
        column = snapshot.comparison.columns.get(self.selection.agent or "")
        context = column.context if column else snapshot.context
        if context is None:
            return
        if self._prompt_context is not context or self._prompt_changes is not snapshot.changes:
            self._prompt = prompt_blocks(snapshot, context)
            self._prompt_context, self._prompt_changes = context, snapshot.changes
        view = self.view = view_of(
            self.selection, snapshot, context, Disk(self._store).with_drafts(context.scenario.unsaved)
        )
        if self._shows_whole_prompt and view.in_context:
            view = view.in_context
        blocks, marked, self._caption = self._text_of(view)
        explanation = _explanation(view)
        is_long = explanation.get_height({}, self.content_size.width or 1) > _USUAL_EXPLANATION_LINES
        self.set_class(is_long and not blocks, "-only-words")
        self._explain(explanation)
        # The same selection can come to mean other text, as when a waiting rule loads.
        target = (context.agent, view.blocks is None, blocks[marked[0]].key if marked else None)
        jump = jump or target != self._target
        self._target = target
        has_lead = view.blocks is not None and self.size.height >= _LOWEST_WITH_LINES_ABOVE
        self.document.show(blocks, marked, jump=jump, lead=_LINES_ABOVE_THE_MARK if has_lead else 0)
        self._update_status()

    def _text_of(self, view: View) -> _Text:
        if view.blocks is not None:
            return _Text(view.blocks, view.marked, view.caption)
        if view.is_whole_prompt:
            return _Text(self._prompt, view.marked, "the whole prompt")
        if self._shows_whole_prompt or self.search_text:
            return _Text(self._prompt, view.marked, "the whole prompt; o shows only the selection")
        blocks = [self._prompt[index] for index in view.marked]
        return _Text(blocks, range(len(blocks)), "as sent; o shows the whole prompt" if blocks else "")

    def _explain(self, content: Content) -> None:
        """Show the explanation. A layout redraws every pane, so it is asked for only if the height must change."""
        if content.is_same(self._explained):
            return
        self._explained = content
        size, styles = self.reason.content_size, self.reason.styles
        # The limits in the style sheet include the border below the text.
        min_lines, max_lines = (
            int(limit.value) - 1 if limit else 0 for limit in (styles.min_height, styles.max_height)
        )
        needed = min(max(content.get_height({}, size.width or 1), min_lines), max_lines)
        fits = needed <= size.height <= needed + 1
        self.reason.update(content, layout=not fits)

    def _update_status(self) -> None:
        document = self.document
        if self.search_text:
            self.show_status(
                f"match {document.match + 1:,} of {len(document.matches):,}" if document.matches else "no match"
            )
        else:
            self.show_status(self._caption)


def _explanation(view: View) -> Content:
    pieces: list[str | tuple[str, str]] = []
    if view.speaker:
        pieces.append((f"{view.speaker}  ", "bold"))
    if view.status:
        pieces.append((f"{GLYPHS[view.status]} {view.status.capitalize()}: ", f"bold {colour_of(view.status)}"))
    pieces.append(visible_line(view.sentence))
    if view.evidence:
        pieces.append((f"  {EVIDENCE[view.evidence].replace(' ', _NO_BREAK_SPACE)}", "italic $text-muted"))
    if view.description:
        pieces.append((f"\n“{visible_line(clipped(view.description, _LONGEST_DESCRIPTION))}”", "italic $text-muted"))
    if view.fix:
        pieces += [("\nFix: ", "bold $text-success"), visible_line(view.fix)]
    pieces += [(f"\n⚠ {visible_line(remark)}", "$text-warning") for remark in view.remarks[:_MOST_REMARKS]]
    return Content.assemble(*pieces)
