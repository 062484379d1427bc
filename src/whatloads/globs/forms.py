"""The ways to write patterns as a key's value, around the comments that stand there."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import NamedTuple

from whatloads.formats.front_matter import parse_yaml
from whatloads.formats.globs.dialects import Patterns
from whatloads.globs.entries import QUOTED, Entry, Row, Shape

_BARE_KEY = "globs"  # documented as bare text, YAML or not
_LIST_KEY = "paths"  # documented as a block list
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]")
_NOT_PLAIN = re.compile(
    r"""^[\s*&!|>'"%@`#,\[\]{}]|^[-?:](?:\s|$)|:(?:\s|$)|\s#|\s$"""
    r"|^(?:~|=|<<|null|true|false|yes|no|on|off|[-+]?\.(?:inf|nan)|[-+.]*\d[\da-fox_.:+-]*|)$",
    re.IGNORECASE,
)
_NOT_PLAIN_IN_FLOW = re.compile(r"[,\[\]{}?]|^:")
_NOT_BARE = re.compile(r"""^[#'"]|\s#""")
_QUOTED = re.compile(QUOTED)


class Form(NamedTuple):
    shape: Shape
    quote: str
    keeps_items: bool = False
    """Whether a list's unchanged items stay as they are written."""
    mends_items: bool = False
    """Whether those among them that are not YAML get quotes."""


def candidates(key: str, entry: Entry) -> Iterator[Form]:
    """In order of least surprise."""
    shape, usual = entry.shape, "" if key == _BARE_KEY else '"'
    written = entry.items[-1] if entry.items else entry.value if shape is Shape.STRING else ""
    quote = written[0] if written.startswith(("'", '"')) else "" if written and written[0] not in "|>" else usual
    if shape is Shape.EMPTY:
        shape = Shape.BLOCK if key == _LIST_KEY else Shape.STRING
    if shape is not Shape.STRING:
        quote = quote if entry.items else '"'
        yield Form(shape, quote, keeps_items=True)
        yield Form(shape, quote, keeps_items=True, mends_items=True)
    for other in dict.fromkeys((shape, Shape.STRING, Shape.FLOW if key == _BARE_KEY else Shape.BLOCK, *Shape)):
        if other is not Shape.EMPTY:
            yield from (Form(other, mark) for mark in dict.fromkeys((quote, '"', "'", "")))


def is_proper(key: str, entry: Entry, form: Form, patterns: Patterns) -> bool:
    """Whether it is YAML that means what it says, or the key's documented form."""
    if not patterns:
        return True
    if form.shape is Shape.STRING:
        text = _separator(entry).join(patterns)
        return bool(form.quote) or _is_plain(text) or (key == _BARE_KEY and not _NOT_BARE.search(text))
    kept = _kept(entry, form)
    return key == _BARE_KEY or all(_is_sound(kept[pattern], form.shape) for pattern in patterns if pattern in kept)


def write(entry: Entry, form: Form, patterns: Patterns) -> str:
    """All that stands between the key's colon and the line after its value."""
    if form.shape is Shape.STRING:
        return _on_one_line(entry, _quoted(_separator(entry).join(patterns), form.quote))
    if not patterns:
        return _on_one_line(entry, "[]")
    kept = _kept(entry, form)
    items = [kept.get(pattern) or _item(pattern, form) for pattern in patterns]
    if form.shape is entry.shape and _has_a_row_for_each_item(entry):
        return _joined(_edited_rows(entry, patterns, items))
    if form.shape is Shape.BLOCK:
        head = entry.rows[0]
        lead = entry.rows[1].lead if entry.shape is Shape.BLOCK else ""
        lead = f"{lead.partition('-')[0] if '-' in lead else entry.indent + '  '}- "
        rows = [Row(lead, item, "", "", head.end) for item in items]
        return _joined([Row("", "", "", _spaced(head.comment), head.end), *_remarks(entry.rows[1:]), *rows])
    is_flow = entry.shape is Shape.FLOW
    padding = " " * (is_flow and bool(entry.items) and entry.value.startswith("[ "))
    is_tight = is_flow and len(entry.items) > 1 and f"{entry.items[0]},{entry.items[1]}" in entry.value
    return _on_one_line(entry, f"[{padding}{(',' if is_tight else ', ').join(items)}{padding}]")


def _on_one_line(entry: Entry, value: str) -> str:
    head = entry.rows[0]
    before, comment = head.lead + head.item + head.rest, head.comment
    if not before and "#" not in comment and value:
        before, comment = comment, ""
    if "#" in comment and value.endswith(comment):
        comment = ""  # an agent that knows no comments gave it as a part of the last pattern
    gap = before[: len(before) - len(before.lstrip(" \t"))] or " "
    return _joined([Row(gap if value else "", value, "", _spaced(comment), head.end), *_remarks(entry.rows[1:])])


def _remarks(rows: tuple[Row, ...]) -> Iterator[Row]:
    """What stays of lines that go: their comments, each on a line of its own."""
    for row in rows:
        if "#" in row.comment:
            indent = row.lead[: len(row.lead) - len(row.lead.lstrip(" \t"))]
            yield row if row.is_remark else Row("", "", "", indent + row.comment.lstrip(" \t"), row.end)


def _has_a_row_for_each_item(entry: Entry) -> bool:
    rows = [row for row in entry.rows if row.item]
    if entry.shape is Shape.BLOCK:
        return bool(rows) and all(row.item or row.is_remark for row in entry.rows[1:])
    are_alone = all(not row.lead.strip() and row.rest.strip() in ("", ",") for row in rows)
    return 0 < len(rows) == len(entry.items) and are_alone and all(row.rest for row in rows[:-1])


def _edited_rows(entry: Entry, patterns: Patterns, items: list[str]) -> list[Row]:
    """An item that stays or moves takes its line along, and one that is changed takes over the line in its place."""
    places = [at for at, row in enumerate(entry.rows) if row.item]
    old = [entry.rows[at] for at in places]
    meanings = [_meaning(row.item) for row in old]
    steps = SequenceMatcher(None, meanings, patterns, autojunk=False).get_opcodes()
    source = {j + n: i + n for kind, i, end, j, _ in steps if kind == "equal" for n in range(end - i)}
    free = set(range(len(old))) - set(source.values())
    for near_only in (False, True):
        for _, i, i_end, j, j_end in steps:
            for new in (new for new in range(j, j_end) if new not in source):
                fitting = range(i, i_end) if near_only else (n for n in free if meanings[n] == patterns[new])
                if (found := min(free.intersection(fitting), default=None)) is not None:
                    source[new] = found
                    free.remove(found)

    at_place: dict[int, list[Row]] = {at: [] for at in places}
    for _, i, i_end, j, j_end in steps:
        for new in range(j, j_end):
            # An added item follows the one before it, since a comment belongs to the item below.
            near = max(0, min(i + new - j, i_end - 1))
            row = old[source[new]] if new in source else old[near]._replace(comment="")
            if entry.shape is Shape.FLOW:
                row = row._replace(rest=old[-1].rest if new == len(items) - 1 else row.rest or ",")
            at_place[places[near]].append(row._replace(item=items[new], comment=_spaced(row.comment)))
    for gone in free:
        at_place[places[gone]][:0] = _remarks((old[gone],))
    return [row for at, kept in enumerate(entry.rows) for row in at_place.get(at, [kept])]


def _kept(entry: Entry, form: Form) -> dict[str | None, str]:
    """Each present item's pattern, and how it is written."""
    items = entry.items if form.keeps_items and form.shape is entry.shape else ()
    return {
        _meaning(item): item
        for item in items
        if not _UNPRINTABLE.search(item) and (not form.mends_items or _is_sound(item, form.shape))
    }


def _meaning(item: str) -> str | None:
    if not _QUOTED.fullmatch(item):
        return item
    if item[0] == "'":
        return item[1:-1].replace("''", "'")
    return parse_yaml(f"item: {item}").string("item") if "\\" in item else item[1:-1]


def _is_sound(item: str, shape: Shape) -> bool:
    return bool(_QUOTED.fullmatch(item)) or _is_plain(item, shape)


def _is_plain(text: str, shape: Shape = Shape.STRING) -> bool:
    return not (_NOT_PLAIN.search(text) or (shape is Shape.FLOW and _NOT_PLAIN_IN_FLOW.search(text)))


def _item(pattern: str, form: Form) -> str:
    return _quoted(pattern, form.quote or ("" if _is_plain(pattern, form.shape) else '"'))


def _quoted(text: str, quote: str) -> str:
    if quote != '"' and not _UNPRINTABLE.search(text):
        return quote + text.replace("'", "''") + quote if quote else text
    escaped = _UNPRINTABLE.sub(lambda found: f"\\u{ord(found[0]):04x}", re.sub(r'["\\]', r"\\\g<0>", text))
    # Some agents end the front matter at any three dashes.
    return '"' + escaped.replace("---", r"--\x2d") + '"'


def _separator(entry: Entry) -> str:
    comma = re.search(r",\s?", re.sub(r"\{[^{}]*\}", "", entry.value)) if entry.shape is Shape.STRING else None
    return ", " if comma and comma[0] != "," else ","


def _spaced(comment: str) -> str:
    return f" {comment}" if comment.startswith("#") else comment


def _joined(rows: list[Row]) -> str:
    return "".join(map("".join, rows))
