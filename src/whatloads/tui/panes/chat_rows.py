"""The rows of the Attached pane: each thing in the chat, with what it pulled in."""

import textwrap
from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

from whatloads import paths
from whatloads.model import Context, Owner, Part
from whatloads.presentation.signs import GLYPHS, glyph_status, signed
from whatloads.tui import edits
from whatloads.tui.edits import Edit
from whatloads.tui.selection import Selection
from whatloads.tui.widgets.outline import Row

_NAMES_THAT_SAY_LITTLE = ("AGENTS.md", "CLAUDE.md", "CLAUDE.local.md", "SKILL.md")


class Item(NamedTuple):
    key: Hashable
    title: str
    glyph: str
    selection: Selection
    removal: Edit
    parts: Sequence[Part]
    remark: str = ""


def items(context: Context, message_parts: Sequence[Part]) -> Iterator[Item]:
    scenario = context.scenario
    for path, exists, idle in ((found.path, found.exists, found.idle) for found in context.attachments):
        remark = "A new file. " * (not exists) + f"Pulls in nothing: {idle}." * bool(idle)
        removal = edits.toggle_attachment(context.naming.locate(path))
        yield Item(path, path, "+", Selection("attachment", path), removal, context.brought_by(path), remark)
    if scenario.message:
        yield Item(("message",), scenario.message, "›", Selection("attachment"), edits.say(""), message_parts)
    for name in scenario.skills:
        skill = next((skill for skill in context.skills if skill.name == name and skill.active), None)
        selection = Selection("file", skill.path) if skill else Selection("text", detail="This skill cannot be used.")
        parts, remark = (_body(context, skill.path), "") if skill else ([], "This skill cannot be used.")
        yield Item(("skill", name), f"skill {name}", "›", selection, edits.toggle_skill(name), parts, remark)


def item_rows(context: Context, item: Item, width: int) -> Iterator[Row]:
    figures = (signed(sum(part.tokens for part in item.parts)),)
    yield Row(item.key, item.title, item.selection, 0, None, item.glyph, "changed", "strong", figures=figures)
    for part in item.parts:
        status, name = glyph_status(context, part), paths.name(part.title)
        yield Row(
            (item.key, part.path, part.is_entry),
            part.title if name in _NAMES_THAT_SAY_LITTLE else name,
            Selection("file", part.path, part.layer),
            depth=2,
            glyph=GLYPHS[status],
            glyph_tone=status,
            figures=(f"{part.tokens:,}",),
            figure_tone="dim",
        )
    yield from sentence_rows(item.remark, 2, width)


def sentence_rows(text: str, depth: int, width: int) -> Iterator[Row]:
    lines = textwrap.wrap(text, max(width - depth - 4, 10), break_on_hyphens=False)
    return (Row(None, line, depth=depth, tone="dim") for line in lines)


def _body(context: Context, path: str) -> list[Part]:
    return [part for part in context.parts_of(path) if not part.is_entry and part.owner is Owner.USER]
