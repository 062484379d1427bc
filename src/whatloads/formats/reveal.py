"""Text for a reader who must see all that the model does."""

import re

from whatloads.formats.invisible import invisible_spans, spelt_in_tags
from whatloads.formats.text import visible

STAND_IN = re.compile(r"<U\+[0-9A-F]{4,5}(?: ×[\d,]+)?>|<hidden: [^\n]*?:hidden>")
_RUN_OF_ONE = re.compile(r"(.)\1*", re.DOTALL)


def revealed(text: str) -> str:
    pieces, at = [], 0
    for start, end in invisible_spans(text):
        pieces += [text[at:start], _stand_ins(text[start:end])]
        at = end
    return visible("".join([*pieces, text[at:]]))


def _stand_ins(run: str) -> str:
    if message := spelt_in_tags(run):
        return f"<hidden: {message} :hidden>"
    return _RUN_OF_ONE.sub(lambda same: f"<U+{ord(same[1]):04X}{f' ×{len(same[0]):,}' * (len(same[0]) > 1)}>", run)
