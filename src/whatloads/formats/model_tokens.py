"""Estimates what a model's own tokenizer counts, from the count in o200k and the model's name."""

import re
from dataclasses import dataclass
from typing import NamedTuple


class _Tokenizer(NamedTuple):
    """How many tokens it makes of one o200k token: typically, and at the 5th and the 95th percentile of files."""

    ratio: float
    low: float
    high: float
    window: int | None
    """The usual context window of the models that use it."""


_CLAUDE_FROM_4_7 = _Tokenizer(1.64, 1.49, 1.76, 1_000_000)
_CLAUDE_UP_TO_4_6 = _Tokenizer(1.16, 1.10, 1.25, 200_000)
_GEMINI = _Tokenizer(1.08, 1.03, 1.13, 1_048_576)
_O200K = _Tokenizer(1, 1, 1, None)

# The version stands before or after the family, and a date may follow: claude-3-5-haiku, claude-sonnet-4-20250514.
_CLAUDE_VERSION = r"claude-(?:[a-z]+-)?(\d{1,2})(?:[-.](\d{1,2}))?(?!\d)"
# An alias stands for the newest model of its family. `[1m]` asks for the large window.
_CLAUDE_ALIAS = r"(?:fable|opus|opusplan|sonnet|haiku)(?:\[1m\])?"
_GEMINI_NAME = r"\bgemini-(?:\d|auto|pro|flash)"
_O200K_NAME = r"\bgpt-(?:4o|4\.\d|[5-9]|oss)|(?:^|/)o[1-9]\b"


@dataclass(frozen=True, slots=True)
class ModelTokens:
    model: str
    estimate: int
    low: int
    high: int
    window: int | None
    """The model's context window in its own tokens, if that is known."""


def estimate(o200k_tokens: int, model: str, window: int | None = None) -> ModelTokens | None:
    """Return None if the name does not tell the tokenizer. `window` replaces the model's usual one."""
    tokenizer = _tokenizer_of(model.lower())
    if tokenizer is None:
        return None
    return ModelTokens(
        model,
        estimate=round(o200k_tokens * tokenizer.ratio),
        low=round(o200k_tokens * tokenizer.low),
        high=round(o200k_tokens * tokenizer.high),
        window=window or tokenizer.window,
    )


def _tokenizer_of(model: str) -> _Tokenizer | None:
    if match := re.search(_CLAUDE_VERSION, model):
        version = (int(match[1]), int(match[2] or 0))
        return _CLAUDE_FROM_4_7 if version >= (4, 7) else _CLAUDE_UP_TO_4_6
    if re.fullmatch(_CLAUDE_ALIAS, model):
        return _CLAUDE_FROM_4_7
    if re.search(_GEMINI_NAME, model):
        return _GEMINI
    return _O200K if re.search(_O200K_NAME, model) else None
