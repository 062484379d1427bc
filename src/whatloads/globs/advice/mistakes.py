"""This is the catalogue of common mistakes in a pattern.

Each function proposes corrections for one kind of mistake. It need not check that the pattern has the mistake:
`fixes.py` drops corrections that change nothing, and lets the matcher decide which of the others were needed.
"""

import re
from collections.abc import Callable, Iterator
from enum import IntEnum
from typing import NamedTuple

from whatloads.formats.globs.dialects import Dialect, Patterns
from whatloads.globs import syntax
from whatloads.globs.advice import dialect_features
from whatloads.globs.advice.matcher import RuleMatcher
from whatloads.globs.advice.suggestion import quote
from whatloads.globs.vocabulary import Vocabulary, is_extension_typo, is_typo

SPACE_IN_BRACES = "a space in braces is part of the name"

_WORD = re.compile(r"[^/*?{},\[\]\\]+")
_WHOLE_NAME = re.compile(r"(?<![^/{,])[^/*?{},\[\]\\]+(?![^/},])")
_CLASS = re.compile(r"\[([^\[\]/]+)\]")
_EXTENSION = re.compile(r"(?<=[^/])\.(\w+|\{[\w, ]*\})$")
_GLOBSTAR_SEGMENT = re.compile(r"(?<![^/])\*\*/")
_MOST_GLOBSTARS_TRIED = 3


class Cost(IntEnum):
    """The less a correction changes the author's meaning, the less it costs and the likelier it is the right one."""

    NOTATION = 2
    DEPTH = 3
    ANCHOR = 4
    SPELLING = 5
    FILE_TYPE = 6


class TargetFile:
    """The file that a pattern should match."""

    def __init__(self, matcher: RuleMatcher, absolute_path: str) -> None:
        self.matcher = matcher
        self.absolute_path = absolute_path
        self.path = matcher.path_in_pattern(absolute_path)
        self.names = self.path.split("/")

    @property
    def dialect(self) -> Dialect:
        return self.matcher.dialect

    @property
    def vocabulary(self) -> Vocabulary:
        return self.matcher.index.vocabulary

    def is_matched_by(self, patterns: Patterns) -> bool:
        return self.matcher.matches(patterns, self.absolute_path)


class Correction(NamedTuple):
    cause: str
    """This clause names the mistake."""
    patterns: Patterns
    """These replace the pattern."""
    cost: Cost = Cost.NOTATION
    keeps_original: bool = False
    """If this is set, the old pattern was not wrong, and stays beside the new ones."""


Corrector = Callable[[str, TargetFile], Iterator[Correction]]


def _quotes_and_separators(pattern: str, _: TargetFile) -> Iterator[Correction]:
    yield Correction("quotes are part of the pattern here", (pattern.strip(syntax.QUOTES),))
    for separator, name in ((",", "a comma"), (";", "a semicolon"), (" ", "a space")):
        outside_braces = rf"{separator}(?![^{{]*\}})"
        parts = tuple(part.strip() for part in re.split(outside_braces, pattern) if part.strip())
        if len(parts) > 1 and all("*" in part for part in parts):
            yield Correction(f"{name} does not separate patterns here", parts)
            break


def _backslashes(pattern: str, target: TargetFile) -> Iterator[Correction]:
    if "\\]" in pattern:
        corrected = _escape_target_names(syntax.unescape_brackets(pattern), target)
        yield Correction("a backslash escapes nothing here", (corrected,))
    else:
        yield Correction("a backslash does not separate folders", (re.sub(r"\\+", "/", pattern),))


def _wrong_start(pattern: str, target: TargetFile) -> Iterator[Correction]:
    base, root = target.matcher.base, target.matcher.index.root
    if pattern.startswith(f"{base}/"):
        yield Correction("an absolute path never matches here", (pattern.removeprefix(f"{base}/"),))
    elif target.dialect.anchor(pattern).folder != ".":
        cause = 'a pattern that begins with "./" or "../" is relative to the folder of this rule'
        yield Correction(cause, (target.dialect.anchor(pattern).glob,))
    elif start := re.match(r"\.?/", pattern):
        is_disk_root = start[0] == "/" and dialect_features.ignores_base(target.dialect)
        effect = "means the root of the file system" if is_disk_root else "never matches"
        yield Correction(f"a leading {quote(start[0])} {effect} here", (syntax.strip_leading_slashes(pattern),))
    if base.startswith(f"{root}/"):
        folder = base.removeprefix(f"{root}/") + "/"
        yield Correction(
            f"this rule's patterns are already relative to {quote(folder)}", (pattern.removeprefix(folder),)
        )


def _empty_segment(pattern: str, _: TargetFile) -> Iterator[Correction]:
    yield Correction('no path has "//"', (re.sub(r"//+", "/", pattern),))


def _unbalanced(pattern: str, _: TargetFile) -> Iterator[Correction]:
    yield Correction("a brace is never closed", (syntax.close_braces(pattern),))
    if "{" not in pattern:
        yield Correction("a brace is never opened", (pattern.replace("}", ""),))
    yield Correction("a bracket is never closed", (re.sub(r"\[[^\[\]/]+(?=/|$)", r"\g<0>]", pattern),))


def _regex_alternatives(pattern: str, _: TargetFile) -> Iterator[Correction]:
    braced = re.sub(r"[@+]?\(([^()|]+(?:\|[^()|]+)+)\)", alternatives_as_braces, pattern)
    if braced != pattern:
        yield Correction('"(a|b)" does not mean "a or b" here', syntax.expand(braced))


def alternatives_as_braces(match: re.Match[str]) -> str:
    """Turn a match whose first group is `a|b` into `{a,b}`."""
    return "{" + match[1].replace("|", ",") + "}"


def _braces(pattern: str, target: TargetFile) -> Iterator[Correction]:
    if not dialect_features.has_braces(target.dialect):
        yield Correction("braces are literal characters here", syntax.expand(pattern))
        return
    yield Correction(SPACE_IN_BRACES, (syntax.trim_braces(pattern),))
    if re.search(r"\{[^}]*\{", pattern):
        yield Correction("braces do not nest here", syntax.expand(pattern))
    yield Correction("braces without a comma are literal characters here", (re.sub(r"\{([^{},]+)\}", r"\1", pattern),))


def _brackets(pattern: str, target: TargetFile) -> Iterator[Correction]:
    if dialect_features.has_classes(target.dialect):
        yield from _unescaped_name(pattern, target)
    elif "[[]" in pattern:
        yield Correction("brackets need no escape here", (re.sub(r"\[([\[\]])\]", r"\1", pattern),))
    elif _CLASS.search(pattern):
        yield Correction("brackets are literal characters here", syntax.expand(_CLASS.sub(_class_as_braces, pattern)))


def _class_as_braces(match: re.Match[str]) -> str:
    members = match[1]
    return "{" + ",".join(members) + "}" if members.isalnum() else "?"


def _unescaped_name(pattern: str, target: TargetFile) -> Iterator[Correction]:
    """The pattern spells out a name such as `[id]`, which the dialect reads as syntax."""
    for name in target.names:
        if re.search(r"[\[{]", name) and name in pattern:
            brackets = _CLASS.search(name)
            cause = _read_as_class(brackets[0]) if brackets else "braces are read as alternatives"
            yield Correction(cause, (_escape_target_names(pattern, target),))
            return
    brackets = _CLASS.search(pattern)
    if brackets and brackets[0] in target.path:
        corrected = pattern.replace(brackets[0], target.matcher.escape(brackets[0]))
        yield Correction(_read_as_class(brackets[0]), (corrected,))


def _read_as_class(text: str) -> str:
    return f"{quote(text)} is read as a character class"


def _escape_target_names(pattern: str, target: TargetFile) -> str:
    segments = pattern.split("/")
    return "/".join(target.matcher.escape(segment) if segment in target.names else segment for segment in segments)


def _letter_case(pattern: str, target: TargetFile) -> Iterator[Correction]:
    by_lower_case = {name.lower(): name for name in target.names}

    def as_in_path(word: str) -> str:
        if word in target.names:
            return word
        if word.lower() in by_lower_case:
            return by_lower_case[word.lower()]
        # The word may be part of a name, most likely of the file's own.
        for name in reversed(target.names):
            spellings: list[str] = re.findall(re.escape(word), name, re.IGNORECASE)
            if spellings:
                return word if word in spellings else spellings[-1]
        return word

    wrong_words = [word for word in _WORD.findall(pattern) if as_in_path(word) != word]
    if wrong_words:
        cause = f"letter case matters: {quote(wrong_words[0])} is not {quote(as_in_path(wrong_words[0]))}"
        yield Correction(cause, (_WORD.sub(lambda word: as_in_path(word[0]), pattern),))


def _misspelt_name(pattern: str, target: TargetFile) -> Iterator[Correction]:
    intended: dict[str, str] = {}
    for typed in _WHOLE_NAME.findall(pattern):
        if target.vocabulary.has(typed) or typed.lower() in target.path.lower().split("/"):
            continue
        for real in target.names:
            is_other_file_type = real == target.names[-1] and _differ_only_in_extension(typed, real)
            if is_typo(typed, real) and not is_other_file_type:
                intended[typed] = real
    if intended:
        escaped = {typed: target.matcher.escape(real) for typed, real in intended.items()}
        corrected = _WHOLE_NAME.sub(lambda name: escaped.get(name[0], name[0]), pattern)
        typed, real = next(iter(intended.items()))
        yield Correction(_misspelling(typed, real), (corrected,), Cost.SPELLING)


def _misspelling(typed: str, real: str) -> str:
    return f"{quote(typed)} may be a misspelling of {quote(real)}"


def _differ_only_in_extension(typed: str, real: str) -> bool:
    return "." in typed and typed.rpartition(".")[0] == real.rpartition(".")[0]


def _wrong_extension(pattern: str, target: TargetFile) -> Iterator[Correction]:
    stem, _, real = target.names[-1].rpartition(".")
    extension = _EXTENSION.search(pattern)
    if not (stem and real.isalnum() and extension):
        return
    choices = re.findall(r"\w+", extension[1])
    if real.lower() in map(str.lower, choices):
        return
    head = pattern[: extension.start(1)]
    for typed in choices:
        if typed.lower() not in target.vocabulary.extensions and is_extension_typo(typed, real):
            corrected = head + re.sub(rf"\b{typed}\b", real, extension[1])
            yield Correction(_misspelling(f".{typed}", f".{real}"), (corrected,), Cost.SPELLING)
            return
    cause = f"the file ends in {quote('.' + real)}, not {quote(extension[0])}"
    yield Correction(cause, (head + real,), Cost.FILE_TYPE, keeps_original=True)


def _extension_without_star(pattern: str, target: TargetFile) -> Iterator[Correction]:
    head, slash, last = pattern.rpartition("/")
    if last.startswith(".") and target.names[-1].endswith(last) and not target.vocabulary.has(last):
        cause = f'{quote(last)} must match the whole name unless a "*" comes before it'
        yield Correction(cause, (f"{head}{slash}*{last}",), Cost.DEPTH)


def _folder_without_globstar(pattern: str, _: TargetFile) -> Iterator[Correction]:
    if pattern.endswith("**/"):
        yield Correction('no file ends in "/"', (pattern[:-1],))
    elif not pattern.endswith(("/*", "**")) and pattern != "*":
        cause = 'a folder needs "/**" after it to match its files'
        yield Correction(cause, (pattern.rstrip("/") + "/**",), Cost.DEPTH)


def _star_for_globstar(pattern: str, target: TargetFile) -> Iterator[Correction]:
    if dialect_features.star_crosses_folders(target.dialect):
        return
    *folders, last = pattern.split("/")
    parent = folders[-1] if folders else None
    not_crossing = '"*" does not cross "/"'
    not_whole = '"**" crosses "/" only as a whole segment'
    if re.match(r"\*\*[^*]", last):
        yield Correction(not_whole, ("/".join([*folders, "**", last[1:]]),))
    elif re.search(r"[^*]\*\*$", last):
        yield Correction(not_whole, (pattern[:-2] + "/**",))
    elif "*" in last and "**" not in (last, parent):
        head = folders[:-1] if parent == "*" else folders
        tail = ["**"] if last == "*" else ["**", last]
        yield Correction(not_crossing, ("/".join(head + tail),), Cost.DEPTH)
    if "*" in folders:
        is_deep_enough = len(target.names) > len(folders)
        cause = not_crossing if is_deep_enough else '"*/" needs a folder, and the path has none there'
        widened = ["**" if folder == "*" else folder for folder in folders]
        yield Correction(cause, ("/".join([*widened, last]),))


def _anchored(pattern: str, target: TargetFile) -> Iterator[Correction]:
    if not pattern.startswith(("**", "/", "./")) and len(target.names) > 1:
        first = pattern.partition("/")[0]
        cause = f"{quote(first)} must match the start of the path, which is {quote(target.names[0])}"
        yield Correction(cause, (f"**/{pattern}",), Cost.ANCHOR)


def _globstar_without_folder(pattern: str, target: TargetFile) -> Iterator[Correction]:
    if not dialect_features.globstar_needs_folder(target.dialect):
        return
    globstars = list(_GLOBSTAR_SEGMENT.finditer(pattern))[:_MOST_GLOBSTARS_TRIED]
    without_one = [pattern[: globstar.start()] + pattern[globstar.end() :] for globstar in globstars]
    without_any = _GLOBSTAR_SEGMENT.sub("", pattern)
    for shorter in dict.fromkeys([*without_one, without_any]):
        yield Correction('"**/" needs at least one folder here', (shorter,), Cost.DEPTH, keeps_original=True)


CORRECTORS: tuple[Corrector, ...] = (
    _quotes_and_separators,
    _backslashes,
    _wrong_start,
    _empty_segment,
    _unbalanced,
    _regex_alternatives,
    _braces,
    _misspelt_name,
    _letter_case,
    _brackets,
    _wrong_extension,
    _extension_without_star,
    _globstar_without_folder,
    _folder_without_globstar,
    _star_for_globstar,
    _anchored,
)
"""They are applied in this order: notation first, then names, then depth."""
