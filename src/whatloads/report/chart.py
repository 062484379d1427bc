"""Bars of tokens. They are SVG, which prints in colour and needs no inline style."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from enum import StrEnum

from whatloads.model import Part
from whatloads.report.markup import Html, tag


class Share(StrEnum):
    """Agents name their layers differently; these kinds are common to all. A value is a class of the style sheet."""

    TEXT = "text"
    INDEX = "index"
    CHAT = "brought"
    WORST = "worst"


_MEANINGS = {
    Share.TEXT: "instructions, sent in full",
    Share.INDEX: "index of skills and rules: names and descriptions",
    Share.CHAT: "brought by an attached file",
    Share.WORST: "more in the worst case",
}


def shares(parts: Iterable[Part]) -> dict[Share, int]:
    found: Counter[Share] = Counter()
    for part in parts:
        found[Share.CHAT if part.trigger else Share.INDEX if part.is_entry else Share.TEXT] += part.tokens
    return {share: found[share] for share in Share if found[share]}


def bar(tokens: Mapping[Share, int], most: int, limit: int | None = None) -> Html:
    def percent(count: int) -> str:
        return f"{100 * count / max(most, 1):.2f}%"

    shapes, at = [], 0
    for share, count in tokens.items():
        hint = tag("title", f"{count:,} tokens: {_MEANINGS[share]}")
        width = percent(max(count, most // 400))
        shapes.append(tag(f"rect.{share}", hint, x=percent(at), y="15%", width=width, height="70%"))
        at += count
    if limit is not None:
        shapes.append(tag("line.limit", x1=percent(limit), x2=percent(limit), y1="-25%", y2="125%"))
    return tag("svg.bar", shapes, aria_hidden="true")


def legend(shown: Collection[Share], limit: int | None) -> Html:
    def swatch(shape: Html) -> Html:
        return tag("svg.swatch", shape, aria_hidden="true")

    keys = [
        tag("li", swatch(tag(f"rect.{share}", width="100%", height="100%")), _MEANINGS[share])
        for share in Share
        if share in shown
    ]
    if limit is not None:
        mark = tag("line.limit", x1="50%", x2="50%", y1="0", y2="100%")
        keys.append(tag("li", swatch(mark), f"the budget, {limit:,}; ▲ is over it"))
    return tag("ul.legend", keys)
