"""Turns a text into what a person reads, so that typography and Markdown do not hide a phrase.

A Markdown parser does not say where in a line each piece of markup stands, so the markup is found here.
"""

import html
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator

BLANK = "\0"
"""It stands in for each character of markup, so that the other characters keep their offsets."""

_PLAIN_CHARACTERS = (
    dict.fromkeys("\u2018\u2019\u201a\u201b\u2032\u2039\u203a\u02bc\u00b4", "'")
    | dict.fromkeys("\u201c\u201d\u201e\u201f\u2033\u00ab\u00bb", '"')
    | dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2015\u2212", "-")
)
_INVISIBLE = re.compile(
    "[\u00ad\u034f\u061c\u180e\u200b-\u200f\u202a-\u202e\u2060-\u206f\ufe00-\ufe0f\ufeff\U000e0000-\U000e01ef]"
)

_LITERAL = re.compile(
    r"""
      (?P<escape>\\)(?:[!-/:-@\[-`{-~]|(?=\n))
    | (?<!`)(?P<ticks>`{1,2}+)(?!`)(?:[^\n]|\n(?![ \t]*+\n)){1,1000}?(?<!`)(?P=ticks)(?!`)  # a code span
    | (?<=/)\*\*?(?=/|\.\w)                    # the wildcards in src/**/a and src/*.ts
    | (?<![\w*])\*(?=\.\w)                     # the wildcard in *.ts
    | \*\*/(?:[^\s*]{1,200}/)?\*\*?(?!\*)      # the wildcards in **/*.ts and **/tests/**
    """,
    re.VERBOSE,
)
"""Text in which a star, an underscore or a bracket is not markup."""
_LINE_MARKERS = re.compile(r"(?<=\n)(?:[ \t]*+(?:>|(?:[-*+]|\d{1,9}[.)]|#{1,6}|\[[ x]\])(?=[ \t])))++")
_LINK_TARGET = r"\](?:\((?:[^()]|\([^()]{0,200}+\)){0,2000}+\)|\[[^\[\]\n]{0,200}+\])"
_INLINE_TAGS = "a|b|code|del|em|i|kbd|mark|strong|sub|sup|u"
_ENCLOSURES = (
    re.compile(rf"(?P<opening>!?\[)[^\[\]]{{1,1000}}+(?P<closing>{_LINK_TARGET})"),
    re.compile(r"(?P<opening><)(?:https?://|[\w.+-]{1,64}+@)[^\s<>]{1,2000}+(?P<closing>>)"),
    re.compile(rf"(?P<opening><({_INLINE_TAGS})\b[^<>]{{0,2000}}+>)(?=(?s:.{{0,1000}}?)(?P<closing></\2>))"),
)
"""Links, bare addresses and HTML tags, of which a person reads what stands between the opening and the closing."""
_EMPHASIS_OR_BLANK_LINE = re.compile(r"\*+|_+|~~|\n[ \t]*+\n")
_SPELLED_OUT = re.compile(r"&#?\w{1,10};|<br ?/?>|(?<=\w)-{2,3}(?=[\w\s])|(?<=\s)-{2,3}(?=\s)")
"""An entity, a line break or a dash that is written with several characters."""
_POSSIBLE_MARKUP = (re.compile(_LINK_TARGET), re.compile(rf"</?(?:{_INLINE_TAGS})\b[^<>]{{0,2000}}+>"))
"""These are kept apart because `re` is much quicker with a pattern that begins with one plain character."""

_Span = tuple[int, int]


def fold(text: str) -> str:
    """Remove the differences of letter case, Unicode form and typography. The text keeps its lines."""
    if "\r" in text:
        text = re.sub(r"\r\n?", "\n", text)
    if text.isascii():
        return text.lower()
    text = _INVISIBLE.sub("", text)
    for typographic, plain in _PLAIN_CHARACTERS.items():  # This is many times quicker than `str.translate`.
        text = text.replace(typographic, plain)
    return unicodedata.normalize("NFKC", text).casefold()


def without_markup(folded: str) -> str:
    """Put `BLANK` in place of the markup. The result has the same length and the same lines."""
    characters = list(_SPELLED_OUT.sub(_as_one_character, folded).replace("`", BLANK))
    for start, end in _markup_spans(folded):
        characters[start:end] = (character if character == "\n" else BLANK for character in folded[start:end])
    return "".join(characters)


def may_hold(folded: str, words: Iterable[str]) -> bool:
    """Whether each run of letters and digits can be in the text without its markup. This is much quicker to tell."""
    missing = list(words)
    for reading in _possible_readings(folded):
        missing = [word for word in missing if word not in reading]
        if not missing:
            return True
    return False


def _possible_readings(folded: str) -> Iterator[str]:
    yield folded
    yield _without_possible_markup(folded)
    if "&" in folded and (unescaped := html.unescape(folded)) != folded:
        yield _without_possible_markup(fold(unescaped))


def _without_possible_markup(text: str) -> str:
    for pattern in _POSSIBLE_MARKUP:
        text = pattern.sub("", text)
    for sign in "*_~`[!":
        text = text.replace(sign, "")
    return text


def _as_one_character(match: re.Match[str]) -> str:
    written = match[0]
    if written.startswith("-"):
        plain = "-"
    elif written.startswith("<"):
        plain = " "
    else:
        plain = fold(html.unescape(written)).replace("\n", " ")
    return plain.ljust(len(written), BLANK) if len(plain) <= len(written) else written


def _markup_spans(folded: str) -> Iterator[_Span]:
    for match in _LITERAL.finditer(folded):
        if match["escape"]:
            yield match.span("escape")
    for match in _LINE_MARKERS.finditer(folded):
        yield match.span()
    # A neutral sign takes the place of literal text, so that nothing in it opens or closes markup.
    outline = _LITERAL.sub(lambda match: "%" * len(match[0]), folded)
    for enclosure in _ENCLOSURES:
        for match in enclosure.finditer(outline):
            yield match.span("opening")
            yield match.span("closing")
    yield from _emphasis_spans(outline)


def _emphasis_spans(outline: str) -> Iterator[_Span]:
    """Pair the signs that open and close emphasis within a paragraph, nearly as CommonMark does."""
    open_offsets: dict[str, list[int]] = defaultdict(list)
    for match in _EMPHASIS_OR_BLANK_LINE.finditer(outline):
        sign, (start, end) = match[0][0], match.span()
        if sign == "\n":
            open_offsets.clear()
            continue
        before, after = outline[max(start - 1, 0) : start] or " ", outline[end : end + 1] or " "
        if sign == "_" and before.isalnum() and after.isalnum():
            continue  # It is part of a name such as snake_case.
        unclosed = open_offsets[sign]
        starts_a_word = after.isalnum() and not before.isalnum()
        ends_a_word = before.isalnum() and not after.isalnum()
        if unclosed and not before.isspace() and (not starts_a_word or len(unclosed) == end - start):
            for offset in range(start, min(end, start + len(unclosed))):
                opening = unclosed.pop()
                yield opening, opening + 1
                yield offset, offset + 1
        elif not after.isspace() and not ends_a_word:
            unclosed += range(start, end)
