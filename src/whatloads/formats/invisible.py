"""Finds characters that a model sees and a reader does not, other than those that ordinary writing needs."""

import re
import unicodedata
from collections.abc import Iterator

_JOINERS = "\u200c\u200d"
_DIRECTION_MARKS = "\u061c\u200e\u200f"
_EMBEDDINGS = "\u202a\u202b\u202c\u2066\u2067\u2068\u2069"
_SELECTORS = "\ufe00-\ufe0f\U000e0100-\U000e01ef"
_RUN = re.compile(
    f"[{_JOINERS}{_DIRECTION_MARKS}{_EMBEDDINGS}{_SELECTORS}\u202d\u202e"
    "\xad\u034f\u115f\u1160\u180e\u200b\u2060-\u2064\u206a-\u206f\u3164\ufeff\uffa0\ufff9-\ufffb\U000e0000-\U000e007f]+"
)
_SELECTOR = re.compile(f"[{_SELECTORS}]")
_EMOJI_GLUE = re.compile("[\ufe0e\ufe0f]{0,2}\u200d?")
_BLACK_FLAG = "\U0001f3f4"
# A region's code, as in the flag of Wales, is too short to carry a message.
_REGION = re.compile("[\U000e0061-\U000e007a]{2}[\U000e0030-\U000e0039\U000e0061-\U000e007a]{1,4}\U000e007f")
_RIGHT_TO_LEFT = re.compile("[\u05d0-\u05f2\u0620-\u064a\u066e-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
# Arabic to Myanmar, Khmer and Mongolian: scripts that are spelt with joiners, or separate their words invisibly.
_SHAPED_SCRIPT = re.compile("[\u0590-\u061b\u061d-\u109f\u1780-\u180d\u1810-\u18af\ufb1d-\ufdff\ufe70-\ufefc]")
_NEAR = 200
"""A direction mark is ordinary if right-to-left text stands within this many characters of it, on its line."""


def invisible_spans(text: str) -> Iterator[tuple[int, int]]:
    """Yield the start and end of each run of invisible characters that no emoji or script accounts for."""
    if text.isascii():
        return
    for run in _RUN.finditer(text):
        start, end = run.span()
        if start == 0 and text[0] == "\ufeff":
            start = 1
        if start < end and not _is_ordinary(text, start, end):
            yield start, end


def all_runs(text: str) -> set[str]:
    """Return the distinct runs of invisible characters, the ordinary ones too."""
    return set(_RUN.findall(text))


def spelt_in_tags(run: str) -> str:
    """Return the message that a run spells in tag characters, which mirror ASCII and which models can read."""
    return "".join(chr(ord(char) - 0xE0000) for char in run if 0xE0020 <= ord(char) <= 0xE007E)


def _is_ordinary(text: str, start: int, end: int) -> bool:
    """Whether an emoji, a flag or a script needs the invisible characters between `start` and `end`."""
    run = text[start:end]
    before = text[start - 1] if start else ""
    after = text[end : end + 1]
    if before == _BLACK_FLAG and _REGION.fullmatch(run):
        return True
    if len(run) > 3:
        return False
    if _is_pictograph(before) and _EMOJI_GLUE.fullmatch(run):
        return True
    # A lone selector picks a glyph, or is left over from a deleted emoji; a soft hyphen only offers a break.
    if run == "\xad" or run == "\ufe0f" or (_SELECTOR.fullmatch(run) and not before.isascii()):
        return True
    if not run.strip(f"{_JOINERS}\u200b\u180e") and len(run) <= 2 and _SHAPED_SCRIPT.search(before + after):
        return True
    if not run.strip(_DIRECTION_MARKS + _EMBEDDINGS + _JOINERS):
        line = text[max(start - _NEAR, 0) : start].rpartition("\n")[2] + text[end : end + _NEAR].partition("\n")[0]
        return _RIGHT_TO_LEFT.search(line) is not None
    return False


def _is_pictograph(char: str) -> bool:
    """The Unicode block counts too, since the newest emoji are not in Python's tables."""
    return not char.isascii() and (unicodedata.category(char)[0] in "SP" or "\U0001f000" <= char <= "\U0001faff")
