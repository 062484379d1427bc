"""Pane 2: the simulated chat."""

import textwrap
from collections.abc import Iterator
from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import Input

from whatloads import paths
from whatloads.agents.registry import AGENTS
from whatloads.disk.disk import Disk
from whatloads.disk.store import Store
from whatloads.live import Snapshot
from whatloads.model import Attachment, Context, Part
from whatloads.presentation import GLYPHS, glyph_status, signed
from whatloads.tui import edits
from whatloads.tui.edits import Edit
from whatloads.tui.messages import Change, Select
from whatloads.tui.panes.pane import Pane
from whatloads.tui.panes.suggestions import Suggestion, suggest
from whatloads.tui.selection import Selection
from whatloads.tui.widgets.entry import Entry
from whatloads.tui.widgets.outline import Outline, Row

_WAYS_OUT = {"1": "go('files')", "2": "go('attached')", "3": "go('tab')", "4": "go('preview')", "question_mark": "help"}


class ChatLine(Entry):
    """While it is empty, the keys that lead elsewhere still do."""

    async def on_key(self, event: events.Key) -> None:
        # Not bindings: those are chosen before this line has taken in the keys typed just ahead.
        if not self.value and (action := _WAYS_OUT.get(event.key)):
            event.stop()
            event.prevent_default()
            await self.screen.run_action(action)


class Attached(Pane):
    TITLE = "2 Attached"
    HELP = "Type a path, or part of one, and Enter attaches it. Text that starts with / or has spaces is the message."
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("x,space,delete,backspace", "remove", "remove", id="remove", tooltip="take this off the chat"),
        Binding("c", "clear", "clear", id="clear", tooltip="clear the chat"),
        Binding("m", "edit_message", "edit message", id="message"),
        Binding("up", "offer(-1)", "list", key_display="↑", tooltip="choose an offer, or go up to the list"),
        Binding("down", "offer(1)", show=False, system=True),
        Binding("tab", "complete", "complete", tooltip="put the chosen offer on the line"),
        Binding("escape", "leave", "leave the line", tooltip="empty the line, then leave it"),
    ]

    def __init__(self, source: Store) -> None:
        self.entry = ChatLine("a path, or a message")
        super().__init__("attached", self.entry)
        self.outline = Outline(self._rows)
        self._source = source
        self._suggested: tuple[str, list[Suggestion]] = ("", [])
        self._early: list[str] = []
        """Lines entered before there was a file list to complete them from."""
        self._removals: dict[object, Edit] = {}

    def compose(self) -> ComposeResult:
        yield self.outline
        yield self.entry

    def watch_snapshot(self, before: Snapshot, snapshot: Snapshot) -> None:
        self.outline.rebuild()
        while self._early and snapshot.tree:
            self._submit(next(iter(self._suggest(self._early.pop(0))), None))
        old, new = before.context, snapshot.context
        if old and new and len(new.attachments) > len(old.attachments):
            first = self.outline.index_of(new.attachments[-1].path) or 0
            self.call_after_refresh(self.outline.bring_into_view, first, len(self.outline.rows) - 1)
        if new:
            added = sum(part.tokens for attachment in new.attachments for part in new.brought_by(attachment.path))
            self.say(f"{signed(added)} tokens" if new.attachments else "")

    def on_input_blurred(self) -> None:
        self.outline.looks_focused = False
        self._suggested = ("", [])
        self.outline.rebuild()

    def on_resize(self) -> None:
        self.outline.rebuild()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action == "complete":
            return self.entry.has_focus and bool(self.entry.value)
        return self.entry.has_focus == (action in ("offer", "leave"))

    def on_input_changed(self, event: Input.Changed) -> None:
        event.stop()
        typed = event.value

        def work() -> None:
            self.app.call_from_thread(self._offer, typed, self._suggest(typed))

        if typed.strip():
            self.run_worker(work, thread=True, exit_on_error=False)
        else:
            self._offer(typed, [])

    def on_input_submitted(self, event: Input.Submitted) -> None:
        event.stop()
        typed, chosen = event.value, self._chosen()
        self.entry.value = ""
        self._offer("", [])
        if self.snapshot.tree is None:
            self._early.append(typed)
        else:
            self._submit(chosen)

    def _submit(self, chosen: Suggestion | None) -> None:
        if not (chosen and (context := self.snapshot.context)):
            return
        if chosen.is_path:
            self.post_message(Change(edits.attach(context.naming.locate(chosen.text))))
            self.post_message(Select(Selection("attachment", chosen.text)))
        else:
            self.post_message(Change(edits.say(chosen.text)))
            self.post_message(Select(Selection("attachment")))

    def action_offer(self, step: int) -> None:
        if self._suggested[1]:
            self.outline.action_step(step)
        elif step < 0:
            self.screen.set_focus(self.outline)

    def action_complete(self) -> None:
        if chosen := self._chosen():
            self._type(chosen.text)

    def action_leave(self) -> None:
        if self.entry.value:
            self.entry.value = ""
        else:
            self.screen.set_focus(self.outline)

    def action_remove(self) -> None:
        above = (row.key for row in self.outline.rows[self.outline.cursor :: -1] if not row.depth)
        if edit := self._removals.get(next(above, None)):
            self.post_message(Change(edit))
        else:
            self.notify("Nothing is in the chat. Press 2 and type a path.")

    def action_clear(self) -> None:
        self.post_message(Change(edits.clear_chat))

    def action_edit_message(self) -> None:
        self._type(self.snapshot.context.situation.message if self.snapshot.context else "")
        self.take_focus()

    def _type(self, text: str) -> None:
        self.entry.value = text
        self.entry.cursor_position = len(text)

    def _suggest(self, typed: str) -> list[Suggestion]:
        context, tree = self.snapshot.context, self.snapshot.tree
        return suggest(typed, context, tree.files if tree else [], Disk(self._source)) if context else []

    def _chosen(self) -> Suggestion | None:
        """Enter may come before the offers for the last key have."""
        typed, offers = self._suggested
        if typed == self.entry.value and offers:
            return offers[self.outline.cursor]
        return next(iter(self._suggest(self.entry.value)), None)

    def _offer(self, typed: str, offers: list[Suggestion]) -> None:
        if typed == self.entry.value and (typed, offers) != self._suggested:
            self._suggested = (typed, offers)
            self.outline.looks_focused = bool(offers)
            self.outline.rebuild()
            if offers:
                self.outline.move_to(0)
            self.refresh_bindings()

    def _offer_rows(self) -> Iterator[Row]:
        for offer in self._suggested[1]:
            verb = "attaches" if offer.is_path else "sends the message"
            about = Selection("text", detail=f"Enter {verb} {offer.text}")
            yield Row(offer, offer.text, about, glyph="+" if offer.is_path else "›", glyph_tone="dim", note=offer.note)

    def _rows(self) -> Iterator[Row]:
        self._removals = {}
        if self._suggested[1]:
            yield from self._offer_rows()
            return
        if not (context := self.snapshot.context):
            return
        situation, agent = context.situation, AGENTS[context.agent]
        for attachment in context.attachments:
            self._removals[attachment.path] = edits.toggle_attachment(context.naming.locate(attachment.path))
            yield from self._attachment_rows(context, attachment)
        if situation.message:
            self._removals["\0message"] = edits.say("")
            yield Row("\0message", situation.message, Selection("attachment"), glyph="›", glyph_tone="changed")
        for name in situation.skills:
            self._removals[name, "skill"] = edits.toggle_skill(name)
            skill = next((skill for skill in context.skills if skill.name == name and skill.active), None)
            about = Selection("file", skill.path) if skill else Selection("text", detail="This skill cannot be used.")
            note = "skill" if skill else "no effect"
            yield Row((name, "skill"), name, about, glyph="›", glyph_tone="changed", note=note)
        if not self._removals:
            yield from self._sentence(f"Press 2, then type a path to attach, or a message: {agent.message_hint}.", 0)

    def _attachment_rows(self, context: Context, attachment: Attachment) -> Iterator[Row]:
        parts = context.brought_by(attachment.path)
        yield Row(
            attachment.path,
            attachment.path,
            Selection("attachment", attachment.path),
            glyph="+",
            glyph_tone="changed",
            tone="strong",
            note="new" * (not attachment.exists),
            figures=(signed(sum(part.tokens for part in parts)),),
        )
        yield from (_part_row(context, attachment, part) for part in parts)
        if attachment.idle:
            yield from self._sentence(f"Nothing: {attachment.idle}.", 2)

    def _sentence(self, text: str, depth: int) -> Iterator[Row]:
        width = max((self.content_size.width or 34) - depth - 4, 10)
        return (Row(None, line, depth=depth, tone="dim") for line in textwrap.wrap(text, width, break_on_hyphens=False))


def _part_row(context: Context, attachment: Attachment, part: Part) -> Row:
    status = glyph_status(context, part)
    name = paths.name(part.title)
    title = part.title if name in ("AGENTS.md", "CLAUDE.md", "CLAUDE.local.md") else name
    selection = Selection("file", part.path, part.layer)
    figures = (f"{part.tokens:,}",)
    return Row(
        (attachment.path, part.path),
        title,
        selection,
        2,
        None,
        GLYPHS[status],
        status,
        figures=figures,
        figure_tone="dim",
    )
