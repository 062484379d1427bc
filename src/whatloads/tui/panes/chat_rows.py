"""Builds the rows of the Attached pane: each item of the chat, and the files that it loaded."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass

from whatloads import paths
from whatloads.model import Context, Owner, Part
from whatloads.presentation.signs import GLYPHS, glyph_status, signed
from whatloads.tui import edits
from whatloads.tui.edits import Edit
from whatloads.tui.selection import Selection
from whatloads.tui.widgets.outline import Row, wrapped_rows

_NAMES_SHOWN_WITH_PATH = ("AGENTS.md", "CLAUDE.md", "CLAUDE.local.md", "SKILL.md")
"""Many files have these names, so the name alone would not say which one is meant."""


@dataclass(frozen=True)
class ChatItem:
    """An attachment, the message or a skill in use. `parts` are the parts of the prompt that it loaded."""

    key: Hashable
    title: str
    glyph: str
    selection: Selection
    removal: Edit
    parts: Sequence[Part]
    remark: str = ""


def chat_items(context: Context, message_parts: Sequence[Part]) -> Iterator[ChatItem]:
    for attachment in context.attachments:
        path = attachment.path
        remark = "" if attachment.exists else "A new file. "
        if attachment.why_no_effect:
            remark += f"It loads nothing: {attachment.why_no_effect}."
        yield ChatItem(
            key=path,
            title=path,
            glyph="+",
            selection=Selection("attachment", path),
            removal=edits.toggle_attachment(context.naming.locate(path)),
            parts=context.triggered_by(path),
            remark=remark,
        )
    if context.scenario.message:
        yield ChatItem(
            key=("message",),
            title=context.scenario.message,
            glyph="›",
            selection=Selection("attachment"),  # An attachment without a path stands for the message.
            removal=edits.set_message(""),
            parts=message_parts,
        )
    for name in context.scenario.skills:
        yield _skill_item(context, name)


def _skill_item(context: Context, name: str) -> ChatItem:
    skill = next((skill for skill in context.skills if skill.name == name and skill.active), None)
    remark = "" if skill else "This skill cannot be used."
    return ChatItem(
        key=("skill", name),
        title=f"skill {name}",
        glyph="›",
        selection=Selection("file", skill.path) if skill else Selection("text", detail=remark),
        removal=edits.toggle_skill(name),
        parts=_body(context, skill.path) if skill else [],
        remark=remark,
    )


def item_rows(context: Context, item: ChatItem, width: int) -> Iterator[Row]:
    figures = (signed(sum(part.tokens for part in item.parts)),)
    yield Row(
        item.key, item.title, item.selection, glyph=item.glyph, glyph_tone="changed", tone="strong", figures=figures
    )
    for part in item.parts:
        status, name = glyph_status(context, part), paths.name(part.title)
        yield Row(
            (item.key, part.path, part.is_entry),
            part.title if name in _NAMES_SHOWN_WITH_PATH else name,
            Selection("file", part.path, part.layer),
            depth=2,
            glyph=GLYPHS[status],
            glyph_tone=status,
            figures=(f"{part.tokens:,}",),
            figure_tone="dim",
        )
    yield from wrapped_rows(item.remark, 2, width)


def _body(context: Context, path: str) -> list[Part]:
    return [part for part in context.parts_of(path) if not part.is_entry and part.owner is Owner.USER]
