"""Counts o200k tokens offline. tiktoken's own loaders download, so the encoding is built from the shipped file."""

import itertools
import os
import threading
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tiktoken import Encoding

TOKENIZER = "o200k_base"
_VOCABULARY = os.path.join(os.path.dirname(os.path.dirname(__file__)), "data", "o200k_base.gz")
_SEPARATOR = b"\xff\xfe"

_LEAD = r"[^\r\n\p{L}\p{N}]?"
_UPPER = r"[\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}]"
_LOWER = r"[\p{Ll}\p{Lm}\p{Lo}\p{M}]"
_ENDING = r"(?i:'s|'t|'re|'ve|'m|'ll|'d)?"
PATTERN = "|".join(
    (
        f"{_LEAD}{_UPPER}*{_LOWER}+{_ENDING}",
        f"{_LEAD}{_UPPER}+{_LOWER}*{_ENDING}",
        r"\p{N}{1,3}",
        r" ?[^\s\p{L}\p{N}]+[\r\n/]*",
        r"\s*[\r\n]+",
        r"\s+(?!\S)",
        r"\s+",
    )
)

_SLICE = 100_000
_MOST_REMEMBERED = 50_000
_known_counts: dict[tuple[int, int], int] = {}
_loading = threading.Lock()


def count_tokens(text: str) -> int:
    """Return the number of tokens. Counts are remembered, because every prompt repeats most parts of the last."""
    key = (len(text), hash(text))  # the text itself would keep every old version of a file alive
    count = _known_counts.get(key)
    if count is None:
        if len(_known_counts) > _MOST_REMEMBERED:
            _known_counts.clear()
        count = _known_counts[key] = _count(text)
    return count


def load_vocabulary() -> "Encoding":
    """Return the encoding. The first call takes about a quarter of a second, and other threads wait for it."""
    with _loading:
        return _encoding()


def ranked_tokens() -> list[bytes]:
    """Return the tokens by rank. The file joins them by a separator, which is twice as quick to read as base64."""
    import gzip

    with open(_VOCABULARY, "rb") as file:
        return gzip.decompress(file.read()).split(_SEPARATOR)


def _count(text: str) -> int:
    if not text:
        return 0
    encode = load_vocabulary().encode
    try:
        return len(encode(text))
    except ValueError:  # a million blanks in a row overflow the splitter; slices are off by a token each at most
        return sum(len(encode(text[start : start + _SLICE])) for start in range(0, len(text), _SLICE))


@cache
def _encoding() -> "Encoding":
    from tiktoken import Encoding

    ranks = dict(zip(ranked_tokens(), itertools.count()))
    encoding = Encoding(TOKENIZER, pat_str=PATTERN, mergeable_ranks=ranks, special_tokens={})
    ranks.clear()  # the native side has its own copy; this one is 30 MB
    return encoding
