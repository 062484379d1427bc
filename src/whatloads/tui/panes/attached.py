"""The Attached pane simulates a chat: it has a line to type on, and lists what has been added."""

from collections.abc import Iterator
from functools import partial
from typing import ClassVar

from textual import events, on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import Input

from whatloads.agents.registry import AGENTS
from whatloads.disk.disk import Disk
from whatloads.disk.store import Store
from whatloads.live.snapshot import Snapshot
from whatloads.presentation.signs import signed
from whatloads.tui import edits
from whatloads.tui.keys import Keymap, actions_by_key
from whatloads.tui.latest import LatestJob
from whatloads.tui.messages import EditScenario
from whatloads.tui.panes import chat_rows
from whatloads.tui.panes.pane import Pane
from whatloads.tui.panes.suggestions import Suggestion, suggest
from whatloads.tui.selection import Selection
from whatloads.tui.widgets.entry import Entry
from whatloads.tui.widgets.outline import Outline, Row, path_rows, wrapped_rows

_NAVIGATION_BINDINGS = ("pane-1", "pane-2", "pane-3", "pane-4", "next-tab", "help")
_PLACEHOLDER = "a path, or a message"
_PLACEHOLDER_WITH_FOCUS = "type a path; Esc leaves"


class ChatLine(Entry):
    """The line on which a path or a message is typed. While it is empty, the keys that lead elsewhere still work."""

    def __init__(self, keymap: Keymap) -> None:
        super().__init__(_PLACEHOLDER)
        self._navigation_actions = actions_by_key(_NAVIGATION_BINDINGS, keymap)

    def on_focus(self) -> None:
        self.placeholder = _PLACEHOLDER_WITH_FOCUS

    def on_blur(self) -> None:
        self.placeholder = _PLACEHOLDER

    async def on_key(self, event: events.Key) -> None:
        # Not bindings: those are chosen before this line has taken in the keys typed just ahead.
        if event.key == "enter":
            self.post_message(self.Submitted(self, self.value))
            self.value = ""
        elif not self.value and (action := self._navigation_actions.get(event.key)):
            await self.screen.run_action(action)
        else:
            return
        event.stop()
        event.prevent_default()


class Attached(Pane):
    TITLE = "2 Attached"
    HELP = "Type a path, or part of one, and Enter attaches it. Text that starts with / or has spaces is the message."
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("space,delete,backspace", "remove", "remove", id="remove", tooltip="remove this from the chat"),
        Binding("C", "clear", "clear", id="clear", tooltip="clear the chat"),
        Binding("m", "edit_message", "edit message", id="message"),
        Binding("up", "move(-1)", "list", key_display="↑", tooltip="choose a suggestion, or go up to the list"),
        Binding("down", "move(1)", show=False, system=True),
        Binding("tab", "complete", "complete", tooltip="put the chosen suggestion on the line"),
        Binding("escape", "leave", "leave the line", tooltip="empty the line, then leave it"),
    ]

    def __init__(self, store: Store, keymap: Keymap) -> None:
        self.entry = ChatLine(keymap)
        super().__init__(store, self.entry, id="attached")
        self.outline = Outline(self._rows)
        self._suggestions: list[Suggestion] = []
        self._suggested_for = ""
        self._search_job = LatestJob(self)
        self._queued_lines: list[str] = []
        """These lines were entered before there was a file list to complete them from."""
        self._items: list[chat_rows.ChatItem] = []

    def compose(self) -> ComposeResult:
        yield self.outline
        yield self.entry

    def watch_snapshot(self, previous: Snapshot, snapshot: Snapshot) -> None:
        previous_items = {(item.key, item.title) for item in self._items}
        self._items = list(chat_rows.chat_items(snapshot.context, snapshot.message_parts)) if snapshot.context else []
        self.outline.rebuild()
        for item in self._items:
            if (item.key, item.title) not in previous_items and (first := self.outline.index_of(item.key)) is not None:
                self.outline.cursor = first
                self.outline.bring_into_view(first, min(first + len(item.parts) + 3, len(self.outline.rows) - 1))
        added = sum(part.tokens for item in self._items for part in item.parts)
        self.show_status(f"{signed(added)} tokens" if self._items else "")
        while self._queued_lines and self._can_suggest:
            self._submit(self._chosen_suggestion(self._queued_lines.pop(0)))
        if self.entry.has_focus and snapshot.context is not previous.context:
            self._update_suggestions(self.entry.value)

    @property
    def _can_suggest(self) -> bool:
        """Without the file list, part of a real file's name would be taken for a new file."""
        return self.snapshot.context is not None and self.snapshot.tree is not None

    @on(Input.Blurred)
    def _hide_suggestions(self) -> None:
        self.outline.looks_focused = False
        self._suggestions = []
        self._suggested_for = ""
        self.outline.rebuild()

    def on_resize(self) -> None:
        self.outline.rebuild()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action == "complete":
            return self.entry.has_focus and bool(self.entry.value)
        if action in ("move", "leave"):
            return self.entry.has_focus
        return not self.entry.has_focus

    @on(Input.Changed)
    def _line_changed(self, event: Input.Changed) -> None:
        event.stop()
        self._update_suggestions(event.value)

    def _update_suggestions(self, typed: str) -> None:
        if typed.strip() and self._can_suggest:
            self._search_job.run(partial(self._suggest, typed), partial(self._show_suggestions, typed))
        else:
            self._search_job.cancel()
            self._show_suggestions(typed, [])

    @on(Input.Submitted)
    def _line_submitted(self, event: Input.Submitted) -> None:
        event.stop()
        if self._can_suggest:
            self._submit(self._chosen_suggestion(event.value))
        else:
            self._queued_lines.append(event.value)

    def _submit(self, chosen: Suggestion | None) -> None:
        if not (chosen and (context := self.snapshot.context)):
            return
        if chosen.is_path:
            self.post_message(
                EditScenario(edits.attach(context.naming.locate(chosen.text)), Selection("attachment", chosen.text))
            )
        else:
            self.post_message(EditScenario(edits.set_message(chosen.text), Selection("attachment")))

    def action_move(self, step: int) -> None:
        if self._suggestions:
            self.outline.action_step(step)
        elif step < 0:
            self.screen.set_focus(self.outline)

    def action_complete(self) -> None:
        if chosen := self._chosen_suggestion(self.entry.value):
            self._set_line(chosen.text)

    def action_leave(self) -> None:
        if self.entry.value:
            self.entry.value = ""
        else:
            self.screen.set_focus(self.outline)

    def action_remove(self) -> None:
        above = (row.key for row in self.outline.rows[self.outline.cursor :: -1] if not row.depth)
        key = next(above, None)
        if item := next((item for item in self._items if item.key == key), None):
            self.post_message(EditScenario(item.removal))
        else:
            self.notify("Nothing is in the chat. Press 2 and type a path.")

    def action_clear(self) -> None:
        self.post_message(EditScenario(edits.clear_chat))

    def action_edit_message(self) -> None:
        self._set_line(self.snapshot.context.scenario.message if self.snapshot.context else "")
        self.take_focus()

    def _set_line(self, text: str) -> None:
        self.entry.value = text
        self.entry.cursor_position = len(text)

    def _suggest(self, typed: str, *, first_only: bool = False) -> list[Suggestion]:
        context, tree = self.snapshot.context, self.snapshot.tree
        if context is None or tree is None:
            return []
        disk = Disk(self._store)
        names_a_file = first_only and disk.is_file(context.naming.locate(typed.strip()))
        return suggest(typed, context, [] if names_a_file else tree.files, disk)

    def _chosen_suggestion(self, typed: str) -> Suggestion | None:
        """Return the suggestion under the cursor, or the first for this text if the list is still out of date."""
        row = self.outline.current
        if typed == self._suggested_for and row and isinstance(row.key, Suggestion):
            return row.key
        return next(iter(self._suggest(typed, first_only=True)), None)

    def _show_suggestions(self, typed: str, suggestions: list[Suggestion]) -> None:
        if typed == self.entry.value and (typed, suggestions) != (self._suggested_for, self._suggestions):
            has_moved_cursor = typed == self._suggested_for and bool(self._suggestions) and self.outline.cursor > 0
            self._suggested_for = typed
            self._suggestions = suggestions
            self.outline.looks_focused = bool(suggestions)
            self.outline.rebuild()
            if suggestions and not has_moved_cursor:
                self.outline.move_to(0)
            self.refresh_bindings()

    def _rows(self) -> Iterator[Row]:
        context, width = self.snapshot.context, self.content_size.width or 34
        for suggestion in self._suggestions:
            selection = Selection(
                "text", detail=f"Enter {'attaches' if suggestion.is_path else 'sends the message'} {suggestion.text}"
            )
            row = Row(
                suggestion,
                suggestion.text,
                selection,
                glyph="+" if suggestion.is_path else "›",
                glyph_tone="dim",
                note=suggestion.note,
            )
            yield from path_rows(row, width) if suggestion.is_path else [row]
        if not self._can_suggest and (self._queued_lines or self.entry.value.strip()):
            yield Row(None, "Reading the file list…", tone="dim")
            return
        if not context or self._suggestions:
            return
        for item in self._items:
            yield from chat_rows.item_rows(context, item, width)
        if not self._items:
            hint = f"Press 2, then type a path to attach, or a message: {AGENTS[context.agent].message_hint}."
            yield from wrapped_rows(hint, 0, width)
