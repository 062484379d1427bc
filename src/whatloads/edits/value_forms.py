"""This module writes patterns as a key's value in each possible form, and keeps the comments that stand there."""

import re
from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher
from typing import NamedTuple

from whatloads.edits.key_values import QUOTED, KeyValue, ValueLine, ValueStyle
from whatloads.formats.front_matter import parse_yaml
from whatloads.formats.globs.dialects import Patterns

_BARE_KEY = "globs"
"""The value of this key is documented as unquoted text, whether or not that is valid YAML."""
_LIST_KEY = "paths"
"""The value of this key is documented as a block list."""
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]")
_NEEDS_QUOTES = re.compile(
    r"""^[\s*&!|>'"%@`#,\[\]{}]|^[-?:](?:\s|$)|:(?:\s|$)|\s#|\s$"""
    r"|^(?:~|=|<<|null|true|false|yes|no|on|off|[-+]?\.(?:inf|nan)|[-+.]*\d[\da-fox_.:+-]*|)$",
    re.IGNORECASE,
)
"""This finds text that YAML would read as syntax, or as a value other than a string."""
_NEEDS_QUOTES_IN_FLOW_LIST = re.compile(r"[,\[\]{}?]|^:")
_NEEDS_QUOTES_UNDER_BARE_KEY = re.compile(r"""^[#'"]|\s#""")
_QUOTED = re.compile(QUOTED)


class ValueForm(NamedTuple):
    """One way to write a list of patterns."""

    style: ValueStyle
    quote: str
    """This is the quotation mark, or empty for none."""
    keeps_items: bool = False
    """If this is set, the unchanged items of a list stay as they are written."""
    quotes_invalid_items: bool = False
    """If this is set, kept items that are not valid YAML are written anew."""


def candidates(key: str, value: KeyValue) -> Iterator[ValueForm]:
    """Yield every form, starting with those that change the least."""
    style, quote = value.style, _present_quote(key, value)
    if style is ValueStyle.EMPTY:
        style = ValueStyle.BLOCK_LIST if key == _LIST_KEY else ValueStyle.STRING
    if style is not ValueStyle.STRING:
        if not value.items:
            quote = '"'
        yield ValueForm(style, quote, keeps_items=True)
        yield ValueForm(style, quote, keeps_items=True, quotes_invalid_items=True)
    if key == _BARE_KEY:
        list_styles = (ValueStyle.FLOW_LIST, ValueStyle.BLOCK_LIST)
    else:
        list_styles = (ValueStyle.BLOCK_LIST, ValueStyle.FLOW_LIST)
    for other_style in dict.fromkeys((style, ValueStyle.STRING, *list_styles)):
        for other_quote in dict.fromkeys((quote, '"', "'", "")):
            yield ValueForm(other_style, other_quote)


def _present_quote(key: str, value: KeyValue) -> str:
    """Return the quotation mark of the string or the last item, or the key's usual one if there is no example."""
    example = ""
    if value.items:
        example = value.items[-1]
    elif value.style is ValueStyle.STRING:
        example = value.text
    if not example or example.startswith(("|", ">")):
        return "" if key == _BARE_KEY else '"'
    return example[0] if example.startswith(("'", '"')) else ""


def is_well_formed(key: str, value: KeyValue, form: ValueForm, patterns: Patterns) -> bool:
    """Return whether the result would be YAML that means the patterns, or else the key's documented form."""
    if not patterns:
        return True
    if form.style is ValueStyle.STRING:
        text = _separator(value).join(patterns)
        is_documented = key == _BARE_KEY and not _NEEDS_QUOTES_UNDER_BARE_KEY.search(text)
        return bool(form.quote) or not _needs_quotes(text, form.style) or is_documented
    kept = _kept_items(value, form)
    return key == _BARE_KEY or all(_is_valid_item(kept[pattern], form.style) for pattern in patterns if pattern in kept)


def write(value: KeyValue, form: ValueForm, patterns: Patterns) -> str:
    """Return the text that replaces all between the key's colon and the line after its value."""
    if form.style is ValueStyle.STRING:
        return _on_the_keys_line(value, _quoted(_separator(value).join(patterns), form.quote))
    if not patterns:
        return _on_the_keys_line(value, "[]")
    kept = _kept_items(value, form)
    items = [kept.get(pattern) or _new_item(pattern, form) for pattern in patterns]
    if form.style is value.style and _has_a_line_for_each_item(value):
        return _joined(_edit_item_lines(value, patterns, items))
    if form.style is ValueStyle.BLOCK_LIST:
        return _new_block_list(value, items)
    return _new_flow_list(value, items)


def _new_block_list(value: KeyValue, items: list[str]) -> str:
    key_line, *other_lines = value.lines
    indent = value.key_indent + "  "
    if value.style is ValueStyle.BLOCK_LIST and "-" in other_lines[0].before:
        indent = other_lines[0].before.partition("-")[0]
    item_lines = [ValueLine(before=f"{indent}- ", item=item, end=key_line.end) for item in items]
    new_key_line = ValueLine(comment=_spaced(key_line.comment), end=key_line.end)
    return _joined([new_key_line, *_comments_of(other_lines), *item_lines])


def _new_flow_list(value: KeyValue, items: list[str]) -> str:
    """An existing flow list keeps its spacing."""
    padding, separator = "", ", "
    if value.style is ValueStyle.FLOW_LIST:
        if value.items and value.text.startswith("[ "):
            padding = " "
        if len(value.items) > 1 and f"{value.items[0]},{value.items[1]}" in value.text:
            separator = ","
    return _on_the_keys_line(value, f"[{padding}{separator.join(items)}{padding}]")


def _on_the_keys_line(value: KeyValue, text: str) -> str:
    key_line, *other_lines = value.lines
    old_text, comment = key_line.without_comment, key_line.comment
    if text and not old_text and "#" not in comment:
        old_text, comment = comment, ""  # The spaces after the colon go before the new text.
    if "#" in comment and text.endswith(comment):
        comment = ""  # An agent that knows no comments has reported this one as part of the last pattern.
    gap = _leading_space(old_text) or " "
    new_key_line = ValueLine(before=gap if text else "", item=text, comment=_spaced(comment), end=key_line.end)
    return _joined([new_key_line, *_comments_of(other_lines)])


def _comments_of(removed_lines: Iterable[ValueLine]) -> Iterator[ValueLine]:
    """Yield the comments of lines that are removed, each on a line of its own."""
    for line in removed_lines:
        if "#" not in line.comment:
            continue
        if line.is_blank_or_comment:
            yield line
        else:
            yield ValueLine(comment=_leading_space(line.before) + line.comment.lstrip(" \t"), end=line.end)


def _has_a_line_for_each_item(value: KeyValue) -> bool:
    item_lines = [line for line in value.lines if line.item]
    if not item_lines:
        return False
    if value.style is ValueStyle.BLOCK_LIST:
        return all(line.item or line.is_blank_or_comment for line in value.lines[1:])
    are_alone = all(not line.before.strip() and line.after.strip() in ("", ",") for line in item_lines)
    have_commas = all(line.after for line in item_lines[:-1])
    return len(item_lines) == len(value.items) and are_alone and have_commas


class _Change(NamedTuple):
    """One step of the diff between the old and the new patterns, as positions in the two lists."""

    is_equal: bool
    old: range
    new: range


def _edit_item_lines(value: KeyValue, patterns: Patterns, items: list[str]) -> list[ValueLine]:
    """Return the lines of a list that has one line for each item, so that each comment stays with its item."""
    line_numbers = [number for number, line in enumerate(value.lines) if line.item]
    old_lines = [value.lines[number] for number in line_numbers]
    old_patterns = [_pattern_of(line.item) for line in old_lines]
    opcodes = SequenceMatcher(None, old_patterns, patterns, autojunk=False).get_opcodes()
    changes = [
        _Change(tag == "equal", range(old_start, old_end), range(new_start, new_end))
        for tag, old_start, old_end, new_start, new_end in opcodes
    ]
    origins = _match_items(old_patterns, patterns, changes)

    replacements: dict[int, list[ValueLine]] = {number: [] for number in line_numbers}
    for removed, line in enumerate(old_lines):
        if removed not in origins.values():
            replacements[line_numbers[removed]] += _comments_of([line])
    for change in changes:
        for offset, new in enumerate(change.new):
            # An added item goes right after the item before it, because a comment line belongs to the item below.
            nearest = max(0, min(change.old.start + offset, change.old.stop - 1))
            line = old_lines[origins[new]] if new in origins else old_lines[nearest]._replace(comment="")
            if value.style is ValueStyle.FLOW_LIST:
                is_last = new == len(items) - 1
                line = line._replace(after=old_lines[-1].after if is_last else line.after or ",")
            replacements[line_numbers[nearest]].append(line._replace(item=items[new], comment=_spaced(line.comment)))
    return [line for number, old_line in enumerate(value.lines) for line in replacements.get(number, [old_line])]


def _match_items(old_patterns: list[str | None], patterns: Patterns, changes: list[_Change]) -> dict[int, int]:
    """Map the position of each new item to that of the old item whose line it takes over, if there is one."""
    origins: dict[int, int] = {}
    for change in changes:
        if change.is_equal:
            origins.update(zip(change.new, change.old, strict=True))
    unused = set(range(len(old_patterns))) - set(origins.values())

    def take_first(new: int, options: Iterable[int]) -> None:
        if available := unused.intersection(options):
            origins[new] = min(available)
            unused.remove(origins[new])

    # An item that has moved takes its own line along.
    for new, pattern in enumerate(patterns):
        if new not in origins:
            take_first(new, (old for old, old_pattern in enumerate(old_patterns) if old_pattern == pattern))
    # An item that was edited takes over the line in its place.
    for change in changes:
        for new in change.new:
            if new not in origins:
                take_first(new, change.old)
    return origins


def _kept_items(value: KeyValue, form: ValueForm) -> dict[str | None, str]:
    """Map the pattern of each item that can stay as it is to the item's text."""
    if not form.keeps_items or form.style is not value.style:
        return {}
    return {
        _pattern_of(item): item
        for item in value.items
        if not _UNPRINTABLE.search(item) and (not form.quotes_invalid_items or _is_valid_item(item, form.style))
    }


def _pattern_of(item: str) -> str | None:
    """Remove an item's quotes and escapes. Return None if an escape is invalid."""
    if not _QUOTED.fullmatch(item):
        return item
    if item[0] == "'":
        return item[1:-1].replace("''", "'")
    return parse_yaml(f"item: {item}").string("item") if "\\" in item else item[1:-1]


def _is_valid_item(item: str, style: ValueStyle) -> bool:
    return bool(_QUOTED.fullmatch(item)) or not _needs_quotes(item, style)


def _needs_quotes(text: str, style: ValueStyle) -> bool:
    if style is ValueStyle.FLOW_LIST and _NEEDS_QUOTES_IN_FLOW_LIST.search(text):
        return True
    return bool(_NEEDS_QUOTES.search(text))


def _new_item(pattern: str, form: ValueForm) -> str:
    if not form.quote and _needs_quotes(pattern, form.style):
        return _quoted(pattern, '"')
    return _quoted(pattern, form.quote)


def _quoted(text: str, quote: str) -> str:
    """Quote the text. Unprintable characters force double quotes, because only those allow escapes."""
    if quote == '"' or _UNPRINTABLE.search(text):
        escaped = re.sub(r'["\\]', r"\\\g<0>", text)
        escaped = _UNPRINTABLE.sub(lambda match: f"\\u{ord(match[0]):04x}", escaped)
        # Some agents end the front matter at any three dashes.
        return '"' + escaped.replace("---", r"--\x2d") + '"'
    if quote == "'":
        return "'" + text.replace("'", "''") + "'"
    return text


def _separator(value: KeyValue) -> str:
    """Return a comma, with a space if the present string has one after its first comma outside braces."""
    if value.style is not ValueStyle.STRING:
        return ","
    _, _, rest = re.sub(r"\{[^{}]*\}", "", value.text).partition(",")
    return ", " if rest[:1].isspace() else ","


def _leading_space(text: str) -> str:
    return text[: len(text) - len(text.lstrip(" \t"))]


def _spaced(comment: str) -> str:
    return f" {comment}" if comment.startswith("#") else comment


def _joined(lines: list[ValueLine]) -> str:
    return "".join("".join(line) for line in lines)
