"""Describes where the agents' YAML parsers differ, and rewrites a text so that libyaml reads it as they do.

A character that only libyaml trips over is replaced by a mask, one of Unicode's noncharacters, and put back in the
values. No rewriting moves a line.
"""

import re
from typing import NamedTuple

_C0_CONTROLS = "\x00-\x08\x0b\x0c\x0e-\x1f"
_HIGH_CONTROLS = "\x7f-\x84\x86-\x9f\ufffe\uffff"


class Dialect(NamedTuple):
    """The defaults are the widest reading of YAML 1.2, for a parser that is not known."""

    is_libyaml: bool = False
    """Whether the parser is libyaml or a port of it. It then refuses all that this module would rewrite."""
    refuses_controls: bool = False
    """Unless it is libyaml, such a parser still allows the controls from DEL on within quotes."""
    refuses_repeated_keys: bool = False
    refuses_lone_surrogates: bool = False
    checks_number_tags: bool = False
    """Whether it refuses a value such as `!!int a`."""
    allows_empty_items: bool = False
    """Whether it reads `[a,,b]`, which YAML does not allow."""
    allows_empty_keys: bool = False


YAML_1_2 = Dialect()
LIBYAML = Dialect(is_libyaml=True, refuses_controls=True, checks_number_tags=True)
BUN = Dialect(refuses_lone_surrogates=True, allows_empty_keys=True)
JS_YAML = Dialect(refuses_controls=True, refuses_repeated_keys=True, checks_number_tags=True)
JS_YAML_3 = JS_YAML._replace(allows_empty_items=True)

_BACKSLASH, _TAB, _COLON, _CONTROL = "\ufdd0\ufdd1\ufdd2\ufdd3"
_OLD_LINE_BREAKS = {"\x85": "\ufdd4", "\u2028": "\ufdd5", "\u2029": "\ufdd6"}
"""These end a line in YAML 1.1, and are plain text in YAML 1.2."""
_MASKS = "\ufdd0-\ufdd6"
_ANY_MASK = re.compile(f"[{_MASKS}]")
_ORIGINALS = str.maketrans(
    {_BACKSLASH: "\\", _TAB: "\t", _COLON: ":", _CONTROL: "\ufffd"}
    | {mask: original for original, mask in _OLD_LINE_BREAKS.items()}
)
_UNPRINTABLE = re.compile(f"[{_C0_CONTROLS}{_HIGH_CONTROLS}{_MASKS}]")
# An escaped backslash is matched too, so that its second half does not begin an escape.
_SURROGATE_ESCAPE = re.compile(r"(\\\\)|\\(?=u[dD][89a-fA-F][0-9a-fA-F]{2})")
_ANCHOR_NAME = re.compile(r"[^\s,\[\]{}]+")
_MASKED_ESCAPE = f"{_BACKSLASH}u([0-9a-fA-F]{{4}})"


def first_refused_control(block: str, dialect: Dialect) -> int | None:
    """Return the offset of the first control character that the parser refuses even within quotes."""
    if not dialect.refuses_controls:
        return None
    refused = _C0_CONTROLS + _HIGH_CONTROLS if dialect.is_libyaml else _C0_CONTROLS
    match = re.search(f"[{refused}]", block)
    return match.start() if match else None


def masked(block: str, dialect: Dialect) -> str:
    block = _UNPRINTABLE.sub(_CONTROL, block)
    if dialect.is_libyaml:
        return block
    for line_break, mask in _OLD_LINE_BREAKS.items():
        block = block.replace(line_break, mask)
    return _SURROGATE_ESCAPE.sub(lambda match: match[1] or _BACKSLASH, block)


def holds_control(scalar: str) -> bool:
    """Whether a masked scalar stands for one with a control character."""
    return _CONTROL in scalar


def unmasked(scalar: str, style: str | None, dialect: Dialect) -> str:
    """Return a scalar's real text. Raise `UnicodeDecodeError` for half of a surrogate pair, if that is refused."""
    if not _ANY_MASK.search(scalar):
        return scalar
    if style == '"':
        code_units = re.sub(_MASKED_ESCAPE, lambda match: chr(int(match[1], 16)), scalar)
        errors = "strict" if dialect.refuses_lone_surrogates else "replace"
        scalar = code_units.encode("utf-16", "surrogatepass").decode("utf-16", errors)
    return scalar.translate(_ORIGINALS)


def repaired(line: str, column: int, dialect: Dialect) -> str | None:
    """Rewrite a line at which libyaml stopped, or return None if the dialect has an error there too."""
    before, character, after = line[:column], line[column : column + 1], line[column + 1 :]
    if character == "\t":
        if not line.strip(" \t"):
            return ""
        if before.rstrip(" ").endswith("-"):
            return f"{before} {after}"
    elif character == "," and dialect.allows_empty_items and before.rstrip(" ").endswith(("[", ",")):
        return f"{before}~,{after}"
    elif character == ":" and dialect.allows_empty_keys and not before.strip(" ") and not after[:1].strip():
        return f'{before}"":{after}'
    elif character == ":" and after[:1].strip():
        if after[0] in ",]}":  # `[a:, b]`
            return f"{before}: {after}"
        if before.rstrip(" ").endswith(("[", ",")):  # `[:a]`
            return before + _COLON + after
    return None


def with_plain_anchor(line: str, column: int, block: str) -> str | None:
    """Respell the anchor or alias at a column in the letters and digits that libyaml wants.

    Return None for a value such as `*.ts`, which names no anchor of the original `block`.
    """
    name = _ANCHOR_NAME.match(line, column + 1)
    if name is None or f"&{name[0]}" not in block or re.fullmatch(r"[\w-]+", name[0], re.ASCII):
        return None
    return f"{line[: name.start()]}x{name[0].encode(errors='replace').hex()}{line[name.end() :]}"


def with_tab_as_text(line: str, column: int) -> str | None:
    """Rewrite the first line of a block scalar whose text begins with a tab, which libyaml takes for indentation."""
    if column and line[column : column + 1] == "\t":
        return line[:column] + _TAB + line[column + 1 :]
    return None
