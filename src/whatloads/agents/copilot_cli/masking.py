"""Copilot CLI masks what looks like a secret in everything that a tool returns, even in prose such as "Bearer tokens".

The system prompt is not masked, so the same file can arrive whole at the start and masked after a view.
"""

import re

from whatloads.engine.recorder import Recorder

_MASK = "******"
_SECRET = re.compile(
    r"""
    \bBearer\s+[^\s"';]+
    | (?i:\b(?:password|pwd)=(?:"[^"]*"|[^\s";']+))
    | (?i:[a-z][a-z0-9+.-]{0,31})://[^\s/:@]+:[^\s/@]*@
    """,
    re.ASCII | re.VERBOSE,
)


def masked(text: str) -> str:
    return _SECRET.sub(_MASK, text)


def point_out(recorder: Recorder, path: str, text: str) -> None:
    """Say that a file's text is masked. The notice quotes nothing, because the secret may be real."""
    if _SECRET.search(text):
        what = 'what looks like a secret in it, such as "Bearer" and the next word'
        recorder.notice(f"Copilot CLI replaces {what}, with {_MASK}.", path)
