"""The Globs tab shows what the scoped rules match, or what the pattern being edited would match."""

from collections.abc import Iterable
from typing import ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.reactive import var

from whatloads.agents.registry import AGENTS
from whatloads.disk.store import Store
from whatloads.globs.rules import Rule
from whatloads.globs.trial import Draft, as_typed, written_patterns
from whatloads.globs.workbench import GlobResults
from whatloads.live.extras import Extras
from whatloads.live.snapshot import Snapshot
from whatloads.model import Code
from whatloads.tui import edits
from whatloads.tui.messages import DraftChanged, EditScenario, FilesWritten, HighlightRule, Select
from whatloads.tui.panes.glob_rows import NEW, PICKED, CoverageRows, Key
from whatloads.tui.panes.pane import FOLD, TabPane
from whatloads.tui.panes.pattern_editor import PatternEditor
from whatloads.tui.panes.trial_rows import TrialRows
from whatloads.tui.saving import Saver
from whatloads.tui.tabs import Tab
from whatloads.tui.widgets.outline import PriorityOutline, Row, wrapped_rows
from whatloads.wording import plural

_NOT_WHILE_EDITING = ("open", "new", "undo", "sort", "search", "toggle_fold")


class Globs(TabPane):
    TITLE = "3 Globs"
    OUTLINE = PriorityOutline
    HELP = "What each rule matches. As you edit a pattern, its matches, the tree and the prompt are updated."
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "open", "edit", id="edit-pattern", tooltip="edit the rule's patterns", priority=True),
        Binding("n", "new", "new pattern", id="new-pattern", tooltip="try a new pattern", priority=True),
        Binding("u", "undo", "undo save", id="undo-save", tooltip="undo the last save"),
        Binding("s", "sort", "sort by size", id="sort", tooltip="sort by size, or by path"),
        FOLD,
    ]

    glob_results: var[GlobResults | None] = var(None)
    picked_file: var[str | None] = var(None)
    """This is the file that was chosen last in the tree."""

    def __init__(self, store: Store, own_tab: Tab) -> None:
        super().__init__(store, own_tab)
        self._saver = Saver(self, store, self._written)
        self.editor = PatternEditor(self.outline, self._saver)
        self._edited_path = ""

    def compose(self) -> ComposeResult:
        yield from (self.editor, self.outline, self.entry)

    @property
    def extras(self) -> Extras:
        return Extras(coverage=True)

    @property
    def unsaved_draft(self) -> Draft | None:
        return self.editor.unsaved_draft

    def take_focus(self) -> None:
        self.screen.set_focus(self.editor.line if self.editor.draft else self.outline)

    def watch_glob_results(self) -> None:
        self.editor.update_results(self.glob_results, self.snapshot.context)
        self.redraw()
        if self.outline.has_focus or self.editor.line.has_focus:
            self.outline.announce()

    def watch_snapshot(self, previous: Snapshot, snapshot: Snapshot) -> None:
        context = self.snapshot.context
        self.editor.update_results(self.glob_results, context)
        has_no_rules = context and not AGENTS[context.agent].scoping
        has_news = snapshot.error != previous.error or _too_narrow(snapshot) != _too_narrow(previous)
        if not self.outline.rows or has_no_rules or has_news:
            self.redraw()

    def watch_picked_file(self, path: str | None) -> None:
        self.editor.explain(path)
        self.redraw()
        if (index := self.outline.index_of(PICKED)) is not None:
            self.outline.cursor = index
            self.outline.bring_into_view(0, index)

    def on_resize(self) -> None:
        self.redraw()

    @on(Select)
    def _highlight_selected_rule(self) -> None:
        if not self.editor.draft and (row := self.outline.current):
            self.post_message(HighlightRule(row.key.rule if isinstance(row.key, Key) else None))

    @on(DraftChanged)
    def _close_editor_if_done(self, message: DraftChanged) -> None:
        if message.draft is None and self.editor.draft is None:
            self._show_or_hide_editor()
            self.outline.move_to(self.outline.index_of(Key(self._edited_path)) or 0)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action in _NOT_WHILE_EDITING and self.editor.draft:
            return False
        if action == "undo":
            return self._saver.can_undo
        return not self.entry.has_focus if action == "open" else super().check_action(action, parameters)

    def action_open(self) -> None:
        key = self.outline.current.key if self.outline.current else None
        rule = self._rule(key.rule) if isinstance(key, Key) else None
        if key == NEW:
            self.action_new()
        elif not (rule and isinstance(key, Key) and key.item in ("", *rule.scope.patterns)):
            self._fold_or_attach()
        elif (context := self.snapshot.context) and (saved := self._saver.read(rule.path, context)) is not None:
            self._begin(Draft(rule.path, saved, as_typed(written_patterns(rule, saved)), self.picked_file))

    def action_new(self) -> None:
        if (context := self.snapshot.context) and AGENTS[context.agent].scoping:
            self._begin(Draft(self._saver.unused_rule_path(context), None, "", self.picked_file))

    def action_undo(self) -> None:
        self._saver.undo()

    def status(self) -> str:
        results = self.glob_results
        if self.editor.draft:
            return "not saved"
        if not (results and results.coverage):
            return "counting…"
        status = plural(len(results.index.files), "file")
        too_narrow = _too_narrow(self.snapshot)
        if flagged := sum(bool(covered.flag or covered.rule.path in too_narrow) for covered in results.coverage.rules):
            status += f", {plural(flagged, 'rule')} flagged"
        return status

    def rows(self) -> Iterable[Row]:
        glob_results, context, width = self.glob_results, self.snapshot.context, self.content_size.width or 60
        if self.editor.draft:
            trial = self.editor.trial
            if not (glob_results and trial):
                return ()
            return TrialRows(glob_results.index, trial, self.outline.is_open, width).all()
        if context and not AGENTS[context.agent].scoping:
            sentence = f"{AGENTS[context.agent].name} does not scope rules by patterns. Press a for another agent."
            return wrapped_rows(sentence, 0, width)
        if not (glob_results and glob_results.coverage):
            return ()
        rows = CoverageRows(glob_results.coverage, self.outline.is_open, self.search_text, _too_narrow(self.snapshot))
        return rows.all(self.picked_file, by_size=self._sorts_by_size)

    def _rule(self, path: str) -> Rule | None:
        rules = self.glob_results.coverage.rules if self.glob_results and self.glob_results.coverage else ()
        return next((covered.rule for covered in rules if covered.rule.path == path), None)

    @on(PatternEditor.RowChosen)
    def _fold_or_attach(self) -> None:
        row, context = self.outline.current, self.snapshot.context
        selection = row.selection if row else None
        if not self.outline.toggle_fold() and context and selection and selection.kind == "file" and selection.path:
            self.post_message(EditScenario(edits.toggle_attachment(context.naming.locate(selection.path))))

    def _begin(self, draft: Draft) -> None:
        self.action_end_search()
        self._edited_path = draft.path
        self.outline.cursor = 0
        self.editor.begin(draft)
        self._show_or_hide_editor()

    def _show_or_hide_editor(self) -> None:
        is_editing = self.editor.draft is not None
        self.editor.display = self.outline.looks_focused = is_editing
        self.outline.can_focus = not is_editing
        self.redraw()
        self.take_focus()

    def _written(self, changed: set[str]) -> None:
        self.post_message(FilesWritten(changed))
        self.refresh_bindings()


def _too_narrow(snapshot: Snapshot) -> dict[str, str]:
    """Map each rule with a `narrow-glob` finding for the current agent to the finding's words."""
    if not (snapshot.audit and snapshot.context and snapshot.is_audit_current):
        return {}
    return {
        finding.path: f"{finding.message} {finding.fix}"
        for finding in snapshot.audit.findings
        if finding.code is Code.NARROW_GLOB and snapshot.context.agent in finding.agents
    }
