"""The pattern editor is the line on which a rule's patterns are typed. It keeps the focus while the list moves."""

from dataclasses import replace
from typing import ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.content import Content
from textual.message import Message
from textual.widgets import Input, Static

from whatloads.disk.disk import Disk
from whatloads.formats.text import visible_line
from whatloads.globs.advice.suggestion import PatternSuggestion
from whatloads.globs.trial import Draft, Trial, as_typed
from whatloads.globs.workbench import GlobResults
from whatloads.model import Context
from whatloads.tui.messages import DraftChanged
from whatloads.tui.panes.suggestions import suggest
from whatloads.tui.saving import Saver
from whatloads.tui.screens.dialogs import Question
from whatloads.tui.widgets.entry import Entry
from whatloads.tui.widgets.outline import Outline


class PatternEditor(Vertical):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+s", "save", "save", id="save-pattern", key_display="⏎", tooltip="show the diff, then save"),
        Binding("tab", "take", "accept", id="take-offer", tooltip="put the first or chosen suggestion on the line"),
        Binding("tab", "stay", show=False, system=True),
        Binding("ctrl+t", "probe", "why not…", id="explain-path", tooltip="explain why the pattern misses a path"),
        Binding("escape", "end", "discard", tooltip="leave the pattern unsaved"),
        Binding("shift+tab", "screen.cycle(-1)", "other panes", tooltip="go to another pane; the edit stays open"),
        Binding("pagedown", "page(1)", show=False, system=True),
        Binding("pageup", "page(-1)", show=False, system=True),
    ]

    class RowChosen(Message):
        """The user has pressed Enter on a row of the list that is not a suggestion."""

    def __init__(self, outline: Outline, saver: Saver) -> None:
        super().__init__()
        self.display = False
        self.line = Entry("a pattern, or several with commas between")
        self.draft: Draft | None = None
        self._initial_text = ""
        self._heading = Static(classes="edge")
        self._outline = outline
        self._saver = saver
        self._glob_results: GlobResults | None = None
        self._shown_context: Context | None = None
        self._is_save_pending = self._has_suggestion = False

    def compose(self) -> ComposeResult:
        yield from (self._heading, self.line)

    @property
    def trial(self) -> Trial | None:
        """The latest results for the edited rule. They may lag a keystroke behind the line."""
        trial = self._glob_results.trial if self._glob_results else None
        return trial if trial and self.draft and trial.draft.path == self.draft.path else None

    @property
    def unsaved_draft(self) -> Draft | None:
        """The draft as it stands on the line, unless the user has not changed it."""
        if self.draft is None or self.line.value.strip() == self._initial_text.strip():
            return None
        return replace(self.draft, typed=self.line.value)

    def begin(self, draft: Draft) -> None:
        self._initial_text = draft.typed
        self._heading.update(Content(f" {'A new rule' if draft.saved is None else visible_line(draft.path)}"))
        self._set_draft(draft)
        self._set_line(draft.typed)

    def update_results(self, glob_results: GlobResults | None, context: Context | None) -> None:
        self._glob_results, self._shown_context = glob_results, context
        trial = self.trial
        suggestions = (*trial.corrections, *trial.suggestions) if trial else ()
        has_suggestion = any(suggestion.patterns is not None for suggestion in suggestions)
        if has_suggestion != self._has_suggestion:
            self._has_suggestion = has_suggestion
            self.refresh_bindings()
        if self._is_save_pending:
            self.action_save()

    def explain(self, path: str | None) -> None:
        if self.draft:
            self._set_draft(replace(self.draft, probe=path))

    @on(Input.Changed)
    def _pattern_changed(self, event: Input.Changed) -> None:
        event.stop()
        if self.draft and event.value != self.draft.typed:
            if event.value != self.line.value:  # The user has typed on since asking to save.
                self._is_save_pending = False
            self._set_draft(replace(self.draft, typed=event.value))
            self._outline.move_to(0)

    @on(Input.Submitted)
    def _pattern_submitted(self, event: Input.Submitted) -> None:
        event.stop()
        row = self._outline.current
        if not (row and self._outline.cursor):
            self.action_save()
        elif isinstance(row.key, PatternSuggestion):
            self.action_take()
        else:
            self.post_message(self.RowChosen())

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return self._has_suggestion if action == "take" else True

    def action_stay(self) -> None:
        """Without a suggestion, Tab must not hand the next letters to another pane as commands."""

    def action_page(self, direction: int) -> None:
        self._outline.action_step(direction * self._outline.size.height)

    def action_take(self) -> None:
        """Put the suggestion under the cursor, or else the first, on the line, unless it was made for other text."""
        if self.trial and self.trial.is_complete and self.trial.draft.typed == self.line.value:
            rows = filter(None, (self._outline.current, *self._outline.rows))
            if suggestion := next((row.key for row in rows if isinstance(row.key, PatternSuggestion)), None):
                self._set_line(as_typed(suggestion.patterns or ()))

    def action_probe(self) -> None:
        def explain(typed: str | None) -> None:
            if typed is not None and self._shown_context and self._glob_results:
                suggestions = suggest(
                    typed, self._shown_context, self._glob_results.index.files, Disk(self._saver.source)
                )
                self.explain(next((suggestion.text for suggestion in suggestions if suggestion.is_path), None))

        hint = "A path from the repository's root, or part of one. It need not exist. Empty ends the explanation."
        self.app.push_screen(Question("Why does the pattern miss…", hint, ""), explain)

    def action_save(self) -> None:
        draft, trial, context = self.draft, self.trial, self._shown_context
        # The key may come before the trial of the last letter has.
        is_current = draft and trial and (trial.draft.typed, trial.draft.saved) == (self.line.value, draft.saved)
        self._is_save_pending = bool(draft) and not is_current
        if trial and context and is_current:
            self._saver.save(trial, context, self.action_end, self._rebase)

    def action_end(self) -> None:
        self._is_save_pending = False
        self._set_draft(None)

    def _rebase(self, saved: bytes) -> None:
        """Keep what was typed, and apply it to the file as it is now."""
        if self.draft:
            self._set_draft(replace(self.draft, saved=saved))

    def _set_line(self, text: str) -> None:
        self.line.value = text
        self.line.cursor_position = len(text)

    def _set_draft(self, draft: Draft | None) -> None:
        self.draft = draft
        self.post_message(DraftChanged(draft).set_sender(self))
