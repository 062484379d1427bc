"""Spells out invisible characters, so that a reader sees everything that the model does."""

import re

from whatloads.formats.text import visible

STAND_IN = re.compile(r"<U\+[0-9A-F]{4,5}(?: ×[\d,]+)?>|<hidden: [^\n]*?:hidden>")
_RUN_OF_ONE = r"(?s)(.)\1*"


def revealed(text: str) -> str:
    """Return the text with a visible stand-in for each invisible or control character."""
    if text.isascii():
        return visible(text)
    from whatloads.formats.invisible import invisible_spans

    pieces, at = [], 0
    for start, end in invisible_spans(text):
        pieces += [text[at:start], _stand_ins(text[start:end])]
        at = end
    return visible("".join([*pieces, text[at:]]))


def _stand_ins(run: str) -> str:
    from whatloads.formats.invisible import spelt_in_tags

    if message := spelt_in_tags(run):
        return f"<hidden: {message} :hidden>"
    return re.sub(_RUN_OF_ONE, _stand_in, run)


def _stand_in(repeats: re.Match[str]) -> str:
    code, count = f"U+{ord(repeats[1]):04X}", len(repeats[0])
    return f"<{code}>" if count == 1 else f"<{code} ×{count:,}>"
