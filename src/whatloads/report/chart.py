"""This module draws bars of tokens. They are SVG, because SVG prints in colour and needs no inline style."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from enum import StrEnum

from whatloads.model import Part
from whatloads.report.markup import Html, tag


class Segment(StrEnum):
    """A coloured stretch of a bar. Each value is a class in the style sheet.

    Bars are not divided by layer, because each agent names its layers differently.
    """

    TEXT = "text"
    INDEX = "index"
    TRIGGERED = "triggered"
    WORST_CASE = "worst"


_MEANINGS = {
    Segment.TEXT: "text of loaded files",
    Segment.INDEX: "index of names and descriptions",
    Segment.TRIGGERED: "text loaded by an attachment",
    Segment.WORST_CASE: "added in the worst case",
}


def tokens_by_segment(parts: Iterable[Part]) -> dict[Segment, int]:
    """Add up the tokens of the parts, in the order in which the segments are drawn. Empty segments are left out."""
    tokens: Counter[Segment] = Counter()
    for part in parts:
        tokens[_segment_of(part)] += part.tokens
    return {segment: tokens[segment] for segment in Segment if tokens[segment]}


def bar(tokens: Mapping[Segment, int], full_width_tokens: int, budget: int | None = None) -> Html:
    """Draw one bar, with a vertical line at the budget if there is one."""

    def percent(count: int) -> str:
        return f"{100 * count / max(full_width_tokens, 1):.2f}%"

    least_visible_tokens = full_width_tokens // 400
    shapes = []
    offset = 0
    for segment, count in tokens.items():
        tooltip = tag("title", f"{count:,} tokens: {_MEANINGS[segment]}")
        width = percent(max(count, least_visible_tokens))
        shapes.append(tag(f"rect.{segment}", tooltip, x=percent(offset), y="15%", width=width, height="70%"))
        offset += count
    if budget is not None:
        shapes.append(tag("line.limit", x1=percent(budget), x2=percent(budget), y1="-25%", y2="125%"))
    return tag("svg.bar", shapes, aria_hidden="true")


def legend(segments: Collection[Segment], budget: int | None) -> Html:
    items = [
        _legend_item(tag(f"rect.{segment}", width="100%", height="100%"), _MEANINGS[segment])
        for segment in Segment
        if segment in segments
    ]
    if budget is not None:
        budget_line = tag("line.limit", x1="50%", x2="50%", y1="0", y2="100%")
        items.append(_legend_item(budget_line, f"budget of {budget:,} (▲ marks a figure over it)"))
    return tag("ul.legend", items)


def _legend_item(shape: Html, meaning: str) -> Html:
    return tag("li", tag("svg.swatch", shape, aria_hidden="true"), meaning)


def _segment_of(part: Part) -> Segment:
    if part.trigger:
        return Segment.TRIGGERED
    return Segment.INDEX if part.is_entry else Segment.TEXT
