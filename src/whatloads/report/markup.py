"""HTML in which a plain string stays text. Only an `Html` value passes unescaped; only this module makes one."""

import re
from collections.abc import Iterable
from html import escape
from typing import TypeAlias

from whatloads.formats.reveal import STAND_IN, revealed
from whatloads.formats.text import visible_line

_VOID = frozenset(("meta",))
_ON_ITS_OWN_LINE = frozenset(("article", "details", "div", "h2", "h3", "li", "meta", "p", "section", "tr"))


class Html(str):
    __slots__ = ()


Child: TypeAlias = "str | Iterable[Child] | None"


def tag(name: str, /, *children: Child, **attributes: str | None) -> Html:
    """`name` may carry classes, as in `p.note`. In an attribute's name, `_` stands for `-`."""
    name, *classes = name.split(".")
    listed = {"class": " ".join(classes) or None, **attributes}
    written = "".join(
        f' {key.replace("_", "-")}="{escape(visible_line(value))}"'
        for key, value in listed.items()
        if value is not None
    )
    rest = "" if name in _VOID else f"{joined(*children)}</{name}>"
    return Html(f"<{name}{written}>{rest}" + "\n" * (name in _ON_ITS_OWN_LINE))


def joined(*children: Child) -> Html:
    return Html("".join(map(_written, children)))


def style_sheet(css: str) -> Html:
    """Our own; a style element's text is not unescaped by the browser."""
    return Html(f"<style>{css}</style>")


def prose(sentence: str) -> Html:
    """Findings put code between backticks."""
    return joined(tag("code", piece) if at % 2 else piece for at, piece in enumerate(re.split("`([^`]+)`", sentence)))


def path(shown: str) -> Html:
    """It may break after a slash."""
    return tag("code.path", Html("/<wbr>".join(map(_written, visible_line(shown).split("/")))))


def fold(summary: Child, *children: Child, is_open: bool = False) -> Html:
    return tag("details", tag("summary", summary), *children, open="" if is_open else None)


def table(name: str, heads: Child, rows: Child, foot: Child = None) -> Html:
    """It scrolls sideways where the screen is too narrow."""
    parts = (tag("thead", tag("tr", heads)), tag("tbody", rows), foot and tag("tbody.foot", foot))
    return tag("div.scroll", tag(f"table.{name}", parts), tabindex="0")


def _written(child: Child) -> str:
    if child is None or isinstance(child, Html):
        return child or ""
    if not isinstance(child, str):
        return joined(*child)
    shown = revealed(child)
    if shown == child:
        return escape(child, quote=False)
    pieces = re.split(f"({STAND_IN.pattern})", shown)
    return "".join(f"<mark>{escape(text)}</mark>" if at % 2 else escape(text) for at, text in enumerate(pieces))
