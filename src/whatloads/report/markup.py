"""This module builds HTML in which a plain string is always escaped.

Only an `Html` value is written as it is, and only this module creates such values.
"""

import re
from collections.abc import Iterable
from html import escape
from typing import TypeAlias

from whatloads.formats.reveal import STAND_IN, revealed
from whatloads.formats.text import visible_line

_VOID_ELEMENTS = frozenset(("meta",))
_ELEMENTS_THAT_END_A_LINE = frozenset(("article", "details", "div", "h2", "h3", "li", "meta", "p", "section", "tr"))


class Html(str):
    """A string of markup that is safe to write into the page."""

    __slots__ = ()


Child: TypeAlias = "str | Iterable[Child] | None"
"""The content of an element. Iterables are flattened, and None writes nothing."""


def tag(selector: str, /, *children: Child, **attributes: str | None) -> Html:
    """Return an element. `selector` is its name with optional classes, as in `p.note`.

    In an attribute's name, `_` stands for `-`. An attribute whose value is None is left out.
    """
    name, *classes = selector.split(".")
    if classes:
        attributes = {"class": " ".join(classes), **attributes}
    markup = f"<{name}"
    for key, value in attributes.items():
        if value is not None:
            markup += f' {key.replace("_", "-")}="{escape(visible_line(value))}"'
    markup += ">"
    if name not in _VOID_ELEMENTS:
        markup += f"{fragment(*children)}</{name}>"
    if name in _ELEMENTS_THAT_END_A_LINE:
        markup += "\n"
    return Html(markup)


def fragment(*children: Child) -> Html:
    """Join some content without an element around it."""
    return Html("".join(_render(child) for child in children))


def style_sheet(css: str) -> Html:
    """Return a style element for our own CSS. It is not escaped, because a browser would not unescape it there."""
    return Html(f"<style>{css}</style>")


def prose(sentence: str) -> Html:
    """Return a message, with the text between backticks as code."""
    pieces = re.split("`([^`]+)`", sentence)  # The pieces at odd positions stood between backticks.
    return fragment(tag("code", piece) if index % 2 else piece for index, piece in enumerate(pieces))


def path(shown_path: str) -> Html:
    """Return a path as code that may wrap after each slash."""
    names = [_render(name) for name in visible_line(shown_path).split("/")]
    return tag("code.path", Html("/<wbr>".join(names)))


def details(summary: Child, *children: Child) -> Html:
    """Return a collapsed section."""
    return tag("details", tag("summary", summary), *children)


def table(css_class: str, headings: Child, rows: Child, footer: Child = None) -> Html:
    """Return a table that scrolls sideways if the screen is too narrow."""
    sections = [tag("thead", tag("tr", headings)), tag("tbody", rows)]
    if footer:
        sections.append(tag("tbody.foot", footer))
    return tag("div.scroll", tag(f"table.{css_class}", sections), tabindex="0")


def more_item(hidden_count: int) -> Html | None:
    """Return the last item of a shortened list, or None if nothing was left out."""
    return tag("li.muted", f"and {hidden_count:,} more") if hidden_count > 0 else None


def _render(child: Child) -> str:
    if child is None:
        return ""
    if isinstance(child, Html):
        return child
    if isinstance(child, str):
        return _escape_text(child)
    return fragment(*child)


def _escape_text(text: str) -> str:
    """Escape text. Invisible characters are spelt out and highlighted."""
    revealed_text = revealed(text)
    if revealed_text == text:
        return escape(text, quote=False)
    pieces = re.split(f"({STAND_IN.pattern})", revealed_text)  # The pieces at odd positions are the stand-ins.
    return "".join(
        f"<mark>{escape(piece)}</mark>" if index % 2 else escape(piece) for index, piece in enumerate(pieces)
    )
