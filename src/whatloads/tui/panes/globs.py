"""Pane 3 of the Globs tab: what the scoped rules cover, and a line on which to change one."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.message import Message
from textual.reactive import var
from textual.widgets import Input, Static

from whatloads import paths
from whatloads.agents.registry import AGENTS
from whatloads.disk.disk import Disk
from whatloads.disk.store import Store
from whatloads.formats.text import visible_line
from whatloads.globs.offer import Offer
from whatloads.globs.rules import Rule
from whatloads.globs.trial import Draft, Trial, as_typed, written_patterns
from whatloads.globs.workbench import Bench
from whatloads.tui import edits
from whatloads.tui.messages import Change, Light, Select
from whatloads.tui.panes.chat_rows import sentence_rows
from whatloads.tui.panes.glob_rows import NEW, CoverageRows, Key
from whatloads.tui.panes.pane import ListPane
from whatloads.tui.panes.trial_rows import TrialRows
from whatloads.tui.saving import Saver
from whatloads.tui.screens.dialogs import Question
from whatloads.tui.widgets.entry import Entry
from whatloads.tui.widgets.outline import Row
from whatloads.wording import plural

_WHILE_EDITING = ("choose", "save", "probe", "discard", "page")
_WHILE_LISTING = ("open", "new", "undo", "search", "toggle_fold")


class Globs(ListPane):
    TITLE = "3 Globs"
    HELP = "What each scoped rule matches. Edit one, and the matches, the tree and the prompt follow each key."
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+s", "save", "save", id="save-pattern", tooltip="show the diff, then save"),
        Binding("tab", "take", "take offer", id="take-offer", tooltip="put the first or chosen offer on the line"),
        Binding("enter", "open", "edit", id="edit-pattern", tooltip="edit the rule's patterns", priority=True),
        Binding("enter", "choose", "while editing: save, take an offer, fold, or attach", show=False, priority=True),
        Binding("ctrl+t", "probe", "why not…", id="explain-path", tooltip="explain why the pattern misses a path"),
        Binding("escape", "discard", "discard", tooltip="leave the pattern unsaved"),
        Binding("n", "new", "new pattern", id="new-pattern", tooltip="start from nothing", priority=True),
        Binding("u", "undo", "undo save", id="undo-save", tooltip="take back the last save"),
        Binding("space", "toggle_fold", "fold", show=False, id="toggle-fold"),
        Binding("pagedown", "page(1)", show=False, system=True),
        Binding("pageup", "page(-1)", show=False, system=True),
    ]

    bench: var[Bench | None] = var(None)
    picked: var[str | None] = var(None)
    """The file last chosen in the tree."""

    @dataclass
    class Drafted(Message):
        draft: Draft | None

    @dataclass
    class Written(Message):
        path: str

    def __init__(self, source: Store) -> None:
        super().__init__("globs")
        self.line = Entry("a pattern, or several with commas between")
        self.draft: Draft | None = None
        self._source = source
        self._heading = Static(classes="edge")
        self._saver = Saver(self, self._written, self._rebase)
        self._save_is_due = False
        self._place_in_list = 0

    def compose(self) -> ComposeResult:
        self._heading.display = self.line.display = False
        yield from (self._heading, self.line, self.outline, self.entry)

    @property
    def trial(self) -> Trial | None:
        """Of this rule, though it may lag a key behind."""
        trial = self.bench and self.bench.trial
        return trial if trial and self.draft and trial.draft.path == self.draft.path else None

    def take_focus(self) -> None:
        self.screen.set_focus(self.line if self.draft else self.outline)

    def watch_bench(self) -> None:
        had_offer = any(isinstance(row.key, Offer) for row in self.outline.rows)
        self.redraw()
        if had_offer != (self._offer() is not None):
            self.refresh_bindings()
        if self._save_is_due:
            self.action_save()

    def watch_picked(self, path: str | None) -> None:
        if self.draft:
            self._redraft(replace(self.draft, probe=path))
        self.redraw()

    def watch_snapshot(self) -> None:
        if not self.outline.rows or (self.snapshot.context and not AGENTS[self.snapshot.context.agent].scoping):
            self.redraw()

    def on_resize(self) -> None:
        self.redraw()

    def on_select(self, _: Select) -> None:
        if not self.draft and (row := self.outline.current):
            self.post_message(Light(row.key.rule if isinstance(row.key, Key) else None))

    def on_input_changed(self, event: Input.Changed) -> None:
        if event.input is self.line:
            event.stop()
            event.prevent_default()
            if self.draft and event.value != self.draft.typed:
                self._save_is_due = False
                self._redraft(replace(self.draft, typed=event.value))
                self.outline.move_to(0)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if self.entry.has_focus and action == "open":
            return False
        if action == "take":
            return self._offer() is not None
        if action in _WHILE_EDITING + _WHILE_LISTING:
            return bool(self.draft) == (action in _WHILE_EDITING) and (action != "undo" or self._saver.can_undo)
        return super().check_action(action, parameters)

    def action_open(self) -> None:
        key = self.outline.current and self.outline.current.key
        if key == NEW:
            self.action_new()
        elif isinstance(key, Key) and (not key.item or key.item in self._patterns_of(key.rule)):
            self._edit(key.rule)
        else:
            self._fold_or_attach()

    def action_choose(self) -> None:
        if self.outline.cursor == 0:
            self.action_save()
        elif self.outline.current and isinstance(self.outline.current.key, Offer):
            self.action_take()
        else:
            self._fold_or_attach()

    def action_toggle_fold(self) -> None:
        self.outline.toggle_fold()

    def action_page(self, direction: int) -> None:
        self.outline.action_step(direction * self.outline.size.height)

    def action_new(self) -> None:
        context = self.snapshot.context
        if context and (scoping := AGENTS[context.agent].scoping):
            names = (f"new-rule-{number}" if number else "new-rule" for number in range(1000))
            places = (paths.child(context.naming.locate(context.base), scoping.new_rule.format(name)) for name in names)
            path = next(path for path in places if not Disk(self._source).kind(path))
            self._begin(Draft(context.naming.show(path), None, "", self.picked))

    def action_take(self) -> None:
        if (offer := self._offer()) and offer.patterns is not None:
            self.line.value = as_typed(offer.patterns)
            self.line.cursor_position = len(self.line.value)

    def action_probe(self) -> None:
        def explain(path: str | None) -> None:
            if path is not None and self.draft:
                self._redraft(replace(self.draft, probe=path.strip().removeprefix("./") or None))

        hint = "A path from the repository's root; it need not exist. Choosing a file in the tree does the same."
        self.app.push_screen(Question("Why does the pattern miss…", hint, self.picked or ""), explain)

    def action_save(self) -> None:
        trial, context = self.trial, self.snapshot.context
        # The key may come before the trial of the last letter has.
        self._save_is_due = bool(self.draft) and not (trial and trial.draft.typed == self.line.value)
        if trial and context and not self._save_is_due:
            self._saver.offer(trial, context.naming)

    def action_discard(self) -> None:
        self._heading.display = self.line.display = self.outline.looks_focused = self._save_is_due = False
        self._redraft(None)
        self.redraw()
        self.take_focus()
        self.outline.move_to(self._place_in_list)

    def action_undo(self) -> None:
        self._saver.undo()

    def status(self) -> str:
        coverage = self.bench and self.bench.coverage
        if self.draft:
            return "not saved"
        if not (self.bench and coverage):
            return "counting…"
        flagged = sum(covered.flag is not None for covered in coverage.rules)
        return f"{plural(len(self.bench.index.files), 'file')}" + f", {flagged:,} flagged" * bool(flagged)

    def rows(self) -> Iterable[Row]:
        bench, context, width = self.bench, self.snapshot.context, self.content_size.width or 60
        if self.draft:
            return (
                TrialRows(bench.index, trial, self.outline.is_open, width).all()
                if bench and (trial := self.trial)
                else ()
            )
        if context and not AGENTS[context.agent].scoping:
            sentence = f"{AGENTS[context.agent].name} has no rules that patterns scope. Press a for another agent."
            return sentence_rows(sentence, 0, width)
        if not (bench and bench.coverage):
            return ()
        return CoverageRows(bench.index, bench.coverage, self.outline.is_open, self.typed).all(self.picked)

    def _offer(self) -> Offer | None:
        """The one under the cursor, else the first; none that was made for other text."""
        if not (self.trial and self.trial.draft.typed == self.line.value):
            return None
        rows = filter(None, (self.outline.current, *self.outline.rows))
        return next((row.key for row in rows if isinstance(row.key, Offer)), None)

    def _fold_or_attach(self) -> None:
        selection, context = self.outline.current and self.outline.current.selection, self.snapshot.context
        if not self.outline.toggle_fold() and context and selection and selection.kind == "file" and selection.path:
            self.post_message(Change(edits.toggle_attachment(context.naming.locate(selection.path))))

    def _rule(self, path: str) -> Rule | None:
        covered = self.bench.coverage.rules if self.bench and self.bench.coverage else ()
        return next((found.rule for found in covered if found.rule.path == path), None)

    def _patterns_of(self, path: str) -> tuple[str, ...]:
        return rule.scope.patterns if (rule := self._rule(path)) else ()

    def _edit(self, path: str) -> None:
        if (rule := self._rule(path)) and (saved := self._read(path)) is not None:
            self._begin(Draft(path, saved, as_typed(written_patterns(rule, saved)), self.picked))

    def _begin(self, draft: Draft) -> None:
        self.action_end_search()
        self._place_in_list, self.outline.cursor = self.outline.cursor, 0
        self._heading.update(Content(f" {'A new rule' if draft.saved is None else visible_line(draft.path)}"))
        self._heading.display = self.line.display = self.outline.looks_focused = True
        self._redraft(draft)
        self.line.value = draft.typed
        self.line.cursor_position = len(draft.typed)
        self.redraw()
        self.take_focus()

    def _redraft(self, draft: Draft | None) -> None:
        self.draft = draft
        self.post_message(self.Drafted(draft))

    def _read(self, path: str) -> bytes | None:
        assert self.snapshot.context
        try:
            return Disk(self._source).content(self.snapshot.context.naming.locate(path)).data
        except OSError as error:
            self.notify(f"{path} cannot be read: {error.strerror}.", severity="error")
            return None

    def _written(self, path: str) -> None:
        self.post_message(self.Written(path))
        if self.draft:
            self.action_discard()
        self.refresh_bindings()

    def _rebase(self) -> None:
        """After a failed save, what was typed stays, and applies to the file as it is now."""
        if self.draft and self.draft.saved is not None and (saved := self._read(self.draft.path)) is not None:
            self._redraft(replace(self.draft, saved=saved))
