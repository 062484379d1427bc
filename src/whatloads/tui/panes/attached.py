"""Pane 2: the simulated chat."""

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
from whatloads.tui.latest import Latest
from whatloads.tui.messages import EditScenario
from whatloads.tui.panes import chat_rows
from whatloads.tui.panes.pane import Pane
from whatloads.tui.panes.suggestions import Suggestion, suggest
from whatloads.tui.selection import Selection
from whatloads.tui.widgets.entry import Entry
from whatloads.tui.widgets.outline import Outline, Row, path_rows

_NAVIGATION_BINDINGS = ("pane-1", "pane-2", "pane-3", "pane-4", "next-tab", "help")


class ChatLine(Entry):
    """The line on which a path or a message is typed. While it is empty, the keys that lead elsewhere still work."""

    def __init__(self, keymap: Keymap) -> None:
        super().__init__("a path, or a message")
        self._navigation_actions = actions_by_key(_NAVIGATION_BINDINGS, keymap)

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
        Binding("space,delete,backspace", "remove", "remove", id="remove", tooltip="take this off the chat"),
        Binding("C", "clear", "clear", id="clear", tooltip="clear the chat"),
        Binding("m", "edit_message", "edit message", id="message"),
        Binding("up", "offer(-1)", "list", key_display="↑", tooltip="choose an offer, or go up to the list"),
        Binding("down", "offer(1)", show=False, system=True),
        Binding("tab", "complete", "complete", tooltip="put the chosen offer on the line"),
        Binding("escape", "leave", "leave the line", tooltip="empty the line, then leave it"),
    ]

    def __init__(self, store: Store, keymap: Keymap) -> None:
        self.entry = ChatLine(keymap)
        super().__init__(store, self.entry, id="attached")
        self.outline = Outline(self._rows)
        self._suggested: tuple[str, list[Suggestion]] = ("", [])
        self._latest = Latest(self)
        self._early: list[str] = []
        """Lines entered before there was a file list to complete them from."""
        self._items: list[chat_rows.Item] = []

    def compose(self) -> ComposeResult:
        yield self.outline
        yield self.entry

    def watch_snapshot(self, previous: Snapshot, snapshot: Snapshot) -> None:
        known = {(item.key, item.title) for item in self._items}
        self._items = list(chat_rows.items(snapshot.context, snapshot.message_parts)) if snapshot.context else []
        self.outline.rebuild()
        for item in self._items:
            if (item.key, item.title) not in known and (first := self.outline.index_of(item.key)) is not None:
                self.outline.cursor = first
                self.outline.bring_into_view(first, min(first + len(item.parts) + 3, len(self.outline.rows) - 1))
        added = sum(part.tokens for item in self._items for part in item.parts)
        self.show_status(f"{signed(added)} tokens" if self._items else "")
        while self._early and self._can_suggest:
            self._submit(self._chosen(self._early.pop(0)))
        if self.entry.has_focus and snapshot.context is not previous.context:
            self._refresh_offers(self.entry.value)

    @property
    def _can_suggest(self) -> bool:
        """Without the file list, part of a real file's name would be taken for a new file."""
        return self.snapshot.context is not None and self.snapshot.tree is not None

    @on(Input.Blurred)
    def _hide_suggestions(self) -> None:
        self.outline.looks_focused = False
        self._suggested = ("", [])
        self.outline.rebuild()

    def on_resize(self) -> None:
        self.outline.rebuild()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action == "complete":
            return self.entry.has_focus and bool(self.entry.value)
        return self.entry.has_focus == (action in ("offer", "leave"))

    @on(Input.Changed)
    def _line_changed(self, event: Input.Changed) -> None:
        event.stop()
        self._refresh_offers(event.value)

    def _refresh_offers(self, typed: str) -> None:
        if typed.strip() and self._can_suggest:
            self._latest.run(partial(self._suggest, typed), partial(self._offer, typed))
        else:
            self._latest.drop()
            self._offer(typed, [])

    @on(Input.Submitted)
    def _line_submitted(self, event: Input.Submitted) -> None:
        event.stop()
        if self._can_suggest:
            self._submit(self._chosen(event.value))
        else:
            self._early.append(event.value)

    def _submit(self, chosen: Suggestion | None) -> None:
        if not (chosen and (context := self.snapshot.context)):
            return
        if chosen.is_path:
            self.post_message(
                EditScenario(edits.attach(context.naming.locate(chosen.text)), Selection("attachment", chosen.text))
            )
        else:
            self.post_message(EditScenario(edits.say(chosen.text), Selection("attachment")))

    def action_offer(self, step: int) -> None:
        if self._suggested[1]:
            self.outline.action_step(step)
        elif step < 0:
            self.screen.set_focus(self.outline)

    def action_complete(self) -> None:
        if chosen := self._chosen(self.entry.value):
            self._type(chosen.text)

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
        self._type(self.snapshot.context.scenario.message if self.snapshot.context else "")
        self.take_focus()

    def _type(self, text: str) -> None:
        self.entry.value = text
        self.entry.cursor_position = len(text)

    def _suggest(self, typed: str, *, first_only: bool = False) -> list[Suggestion]:
        context, tree = self.snapshot.context, self.snapshot.tree
        if context is None or tree is None:
            return []
        disk = Disk(self._store)
        is_settled = first_only and disk.is_file(context.naming.locate(typed.strip()))
        return suggest(typed, context, [] if is_settled else tree.files, disk)

    def _chosen(self, typed: str) -> Suggestion | None:
        """Enter may come before the offers for the last key have."""
        row = self.outline.current
        if typed == self._suggested[0] and row and isinstance(row.key, Suggestion):
            return row.key
        return next(iter(self._suggest(typed, first_only=True)), None)

    def _offer(self, typed: str, offers: list[Suggestion]) -> None:
        if typed == self.entry.value and (typed, offers) != self._suggested:
            has_picked_one = typed == self._suggested[0] and bool(self._suggested[1]) and self.outline.cursor > 0
            self._suggested = (typed, offers)
            self.outline.looks_focused = bool(offers)
            self.outline.rebuild()
            if offers and not has_picked_one:
                self.outline.move_to(0)
            self.refresh_bindings()

    def _rows(self) -> Iterator[Row]:
        context, width = self.snapshot.context, self.content_size.width or 34
        for offer in self._suggested[1]:
            about = Selection(
                "text", detail=f"Enter {'attaches' if offer.is_path else 'sends the message'} {offer.text}"
            )
            row = Row(offer, offer.text, about, glyph="+" if offer.is_path else "›", glyph_tone="dim", note=offer.note)
            yield from path_rows(row, width) if offer.is_path else [row]
        if not self._can_suggest and (self._early or self.entry.value.strip()):
            yield Row(None, "Reading the file list…", tone="dim")
            return
        if not context or self._suggested[1]:
            return
        for item in self._items:
            yield from chat_rows.item_rows(context, item, width)
        if not self._items:
            hint = f"Press 2, then type a path to attach, or a message: {AGENTS[context.agent].message_hint}."
            yield from chat_rows.sentence_rows(hint, 0, width)
