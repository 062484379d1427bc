"""Carries out a correction on a file's bytes, and keeps all the others. It touches no file."""

import re
from codecs import BOM_UTF8
from dataclasses import replace

from whatloads import paths
from whatloads.edits.file_changes import FileChange
from whatloads.edits.rule_text import LINE_END, RuleText
from whatloads.errors import SaveError
from whatloads.formats import front_matter, late_front_matter
from whatloads.formats.corrections import (
    Correction,
    CorrectTypo,
    QuoteValues,
    RaiseFrontMatter,
    RemoveBom,
    RenameFile,
    RenameKey,
)

_VALUE_LINE = re.compile(r"(?P<start>(?P<key>[\w-]++):(?:[ \t]++|\Z)|[ \t]*+-[ \t]++)(?P<value>.*)")
_COMMENT = re.compile(r"[ \t]#")
_BRACKETED_LIST = re.compile(r"\[(?P<items>[^\[\]]*+)\]")
_LIST_ITEM = re.compile(r"""\"[^"]*+"|'[^']*+'|(?:\{[^{}]*+\}|[^\s,])++(?: ++(?:\{[^{}]*+\}|[^\s,])++)*+""")
_OTHER_SYNTAX = ("'", '"', "|", ">", "&", "#", "- ", "? ")
"""A value that begins like this was meant as YAML, so quotes around all of it would change its meaning."""
_TEXT_KEYS = ("name", "description")
_KEY_THAT_TAKES_NO_LIST = "applyTo"


def corrected(change: FileChange, correction: Correction) -> FileChange:
    """Return the change with one more correction. It is returned as it is if the file leaves room for doubt."""
    if isinstance(correction, RenameFile):
        return replace(change, new_path=paths.child(paths.parent(change.path), correction.new_name))
    try:
        data = _corrected_bytes(change.after, correction)
    except SaveError:  # It is unclear where the front matter lies.
        return change
    repeats_a_key = front_matter.read(data)[0].repeated - front_matter.read(change.after)[0].repeated
    return change if repeats_a_key else replace(change, after=data)


def _corrected_bytes(data: bytes, correction: Correction) -> bytes:
    if isinstance(correction, RemoveBom):
        return data.removeprefix(BOM_UTF8)
    if isinstance(correction, CorrectTypo):
        return correction.corrected
    source = RuleText.decode(data)
    if isinstance(correction, RaiseFrontMatter):
        return source.encode(_with_front_matter_first(source.text))
    head, block, tail = source.split()
    new_block = block
    if isinstance(correction, RenameKey):
        new_block = _with_key_renamed(block, correction)
    elif isinstance(correction, QuoteValues):
        new_block = _with_quotes(block, correction.key)
    return data if new_block == block else source.encode(head + new_block + tail)


def _with_front_matter_first(text: str) -> str:
    late = late_front_matter.find(text)
    if late is None:
        return text
    block = late.block
    if late.above and not block.endswith("\n"):
        block += LINE_END.findall(block)[0]
    return block + late.above + late.below


def _with_key_renamed(block: str, rename: RenameKey) -> str:
    def key_pattern(name: str) -> re.Pattern[str]:
        return re.compile(rf"^{re.escape(name)}(?=[ \t]*+:)", re.MULTILINE)

    if key_pattern(rename.new_name).search(block):
        return block
    renamed = key_pattern(rename.name).sub(rename.new_name, block)
    if rename.new_name != _KEY_THAT_TAKES_NO_LIST:
        return renamed
    joined = _with_list_as_string(renamed, rename.new_name)
    return block if joined is None else joined


def _with_list_as_string(block: str, key: str) -> str | None:
    """Join the items of a key's list with commas. Return None if that would lose something, such as a comment."""
    pattern = rf"^{re.escape(key)}[ \t]*+:(?P<value>[^\r\n]*+(?:(?:\r?\n)++[ \t#-][^\r\n]*+)*+)"
    match = re.search(pattern, block, re.MULTILINE)
    if match is None or not match["value"].lstrip().startswith(("[", "- ", "#")):
        return block
    items = front_matter.parse_yaml(_with_quotes(match[0], only_key=None)).values.get(key)
    if "#" in match["value"] or not isinstance(items, list) or not all(isinstance(item, str) for item in items):
        return None
    return f"{block[: match.start('value')]} {_quoted(','.join(map(str, items)))}{block[match.end() :]}"


def _with_quotes(block: str, only_key: str | None) -> str:
    """Look at each value that stands on one line, behind a top-level key or in the list below one."""
    lines = block.split("\n")
    key, is_in_a_list = "", False
    for index, line in enumerate(lines):
        match = _VALUE_LINE.fullmatch(line.rstrip())
        if match and match["key"]:
            key, is_in_a_list = match["key"], not match["value"] or match["value"].startswith("#")
        elif not match and line.strip() and not line.lstrip().startswith("#"):
            is_in_a_list = False
        if not match or not (match["key"] or is_in_a_list) or only_key not in (None, key):
            continue
        if _goes_on(lines, index):
            continue
        value = _COMMENT.split(match["value"])[0].rstrip()
        may_be_no_comment = value != match["value"] and " " in value and not value.startswith("[")
        is_alias = value.startswith("*") and re.search(rf"&{re.escape(value[1:])}\s", block)
        if value and not (may_be_no_comment or is_alias or value.startswith(_OTHER_SYNTAX)):
            quoted = _as_text(key, value) if only_key else _readable(key, value, is_item=not match["key"])
            lines[index] = match["start"] + quoted + line[match.start("value") + len(value) :]
    return "\n".join(lines)


def _goes_on(lines: list[str], index: int) -> bool:
    """Whether the next line with any text is indented further."""

    def indent(line: str) -> int:
        return len(line) - len(line.lstrip())

    later = (lines[later] for later in range(index + 1, len(lines)))
    following = next((line for line in later if line.strip() and not line.lstrip().startswith("#")), "")
    return indent(following) > indent(lines[index])


def _readable(key: str, value: str, *, is_item: bool) -> str:
    """Return a value in a form that YAML can read."""
    if not front_matter.parse_yaml(f"key:\n- {value}" if is_item else f"key: {value}").error:
        return value
    if key not in _TEXT_KEYS and (bracketed := _BRACKETED_LIST.fullmatch(value)):
        items = _LIST_ITEM.sub(lambda item: item[0] if item[0][0] in "'\"" else _quoted(item[0]), bracketed["items"])
        return f"[{items}]"
    opened, closed = value.count("[") + value.count("{"), value.count("]") + value.count("}")
    is_unclosed = value.startswith(("[", "{")) and opened > closed
    is_two_keys = key == "name" and ": " in value
    return value if is_unclosed or is_two_keys else _quoted(value)


def _as_text(key: str, value: str) -> str:
    """Quote a value that was evidently meant as text, although YAML takes it for a number, a list or a map."""
    is_pattern = value.startswith(("*", "{")) and ": " not in value
    is_prose = key in _TEXT_KEYS and value not in ("~", "null", "[]", "{}")
    return _quoted(value) if is_pattern or is_prose else value


def _quoted(text: str) -> str:
    """Choose quotes that need no escape if there are any, because some agents only strip the quotes off."""
    if '"' not in text and "\\" not in text:
        return f'"{text}"'
    return "'" + text.replace("'", "''") + "'"
