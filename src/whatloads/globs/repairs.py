"""The usual mistakes in a pattern, each with its repair. Only the matcher says which of them is the cause."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from whatloads.formats.globs.dialects import Dialect, Patterns
from whatloads.globs import habits, syntax
from whatloads.globs.offer import quote
from whatloads.globs.vocabulary import Vocabulary, is_extension_slip, is_slip

# What a repair costs: the less it changes the author's meaning, the likelier it is the cause.
NOTATION, DEPTH, ANCHOR, SPELLING, FILE_TYPE = 2, 3, 4, 5, 6

SPACE_IN_BRACES = "a space in braces is part of the name"

_WORD = re.compile(r"[^/*?{},\[\]\\]+")
_WHOLE_NAME = re.compile(r"(?<![^/{,])[^/*?{},\[\]\\]+(?![^/},])")
_CLASS = re.compile(r"\[([^\[\]/]+)\]")


class Target(NamedTuple):
    """The file that a pattern should fit."""

    dialect: Dialect
    root: str
    base: str
    path: str
    """As one would write it in a pattern."""
    vocabulary: Vocabulary

    @property
    def names(self) -> list[str]:
        return self.path.split("/")


class Repair(NamedTuple):
    cause: str
    """A clause."""
    patterns: Patterns
    cost: int = NOTATION
    adds: bool = False
    """The old pattern is no mistake, and stays beside the new."""


Repairs = Iterator[Repair]
Step = Callable[[str, Target], Repairs]


def _separators(pattern: str, _: Target) -> Repairs:
    yield Repair("quotes are part of the pattern here", (pattern.strip("\"'`"),))
    for mark, name in ((",", "a comma"), (";", "a semicolon"), (" ", "a space")):
        parts = tuple(filter(None, map(str.strip, re.split(rf"{mark}(?![^{{]*\}})", pattern))))
        if len(parts) > 1 and all("*" in part for part in parts):
            yield Repair(f"{name} does not separate patterns here", parts)
            break


def _backslashes(pattern: str, target: Target) -> Repairs:
    if "\\]" in pattern:
        bare = re.sub(r"\\([\[\]])", r"\1", pattern)
        yield Repair("a backslash escapes nothing here", (_with_literal_names(bare, target),))
    else:
        yield Repair("a backslash does not separate folders", (re.sub(r"\\+", "/", pattern),))


def _start(pattern: str, target: Target) -> Repairs:
    if pattern.startswith(f"{target.base}/"):
        yield Repair("an absolute path never matches here", (pattern[len(target.base) + 1 :],))
    elif lead := re.match(r"\.?/", pattern):
        is_top = lead[0] == "/" and habits.ignores_base(target.dialect)
        effect = "means the top of the disk" if is_top else "never matches"
        yield Repair(f"a leading {quote(lead[0])} {effect} here", (re.sub(r"^(?:\.?/)+", "", pattern),))
    if target.base.startswith(f"{target.root}/"):
        folder = target.base[len(target.root) + 1 :] + "/"
        yield Repair(f"this rule's patterns already count from {quote(folder)}", (pattern.removeprefix(folder),))


def _empty_segment(pattern: str, _: Target) -> Repairs:
    yield Repair('no path has "//"', (re.sub(r"//+", "/", pattern),))


def _unbalanced(pattern: str, _: Target) -> Repairs:
    yield Repair("a brace is never closed", (syntax.close_braces(pattern),))
    if "{" not in pattern:
        yield Repair("a brace is never opened", (pattern.replace("}", ""),))
    yield Repair("a bracket is never closed", (re.sub(r"\[[^\[\]/]+(?=/|$)", r"\g<0>]", pattern),))


def _alternatives(pattern: str, _: Target) -> Repairs:
    braced = re.sub(r"[@+]?\(([^()|]+(?:\|[^()|]+)+)\)", lambda group: f"{{{group[1].replace('|', ',')}}}", pattern)
    yield Repair('"(a|b)" is no choice here', syntax.expand(braced) if braced != pattern else (pattern,))


def _braces(pattern: str, target: Target) -> Repairs:
    if not habits.has_braces(target.dialect):
        yield Repair("braces are plain characters here", syntax.expand(pattern))
        return
    yield Repair(SPACE_IN_BRACES, (syntax.trim_braces(pattern),))
    if re.search(r"\{[^}]*\{", pattern):
        yield Repair("braces do not nest here", syntax.expand(pattern))
    yield Repair("braces without a comma are plain characters here", (re.sub(r"\{([^{},]+)\}", r"\1", pattern),))


def _brackets(pattern: str, target: Target) -> Repairs:
    if habits.has_classes(target.dialect):
        if name := next((name for name in target.names if re.search(r"[\[{]", name) and name in pattern), None):
            found = _CLASS.search(name)
            cause = f"{quote(found[0])} is read as a class of characters" if found else "braces are read as a choice"
            yield Repair(cause, (_with_literal_names(pattern, target),))
        elif (found := _CLASS.search(pattern)) and found[0] in target.path:
            plain = pattern.replace(found[0], habits.literal(target.dialect, found[0]))
            yield Repair(f"{quote(found[0])} is read as a class of characters", (plain,))
    elif "[[]" in pattern:
        yield Repair("brackets need no escape here", (re.sub(r"\[([\[\]])\]", r"\1", pattern),))
    elif _CLASS.search(pattern):
        braced = _CLASS.sub(lambda found: f"{{{','.join(found[1])}}}" if found[1].isalnum() else "?", pattern)
        yield Repair("brackets are plain characters here", syntax.expand(braced))


def _with_literal_names(pattern: str, target: Target) -> str:
    parts = pattern.split("/")
    return "/".join(habits.literal(target.dialect, part) if part in target.names else part for part in parts)


def _letter_case(pattern: str, target: Target) -> Repairs:
    by_folded = {name.lower(): name for name in target.names}

    def real(word: str) -> str:
        if word in target.names or word.lower() in by_folded:
            return word if word in target.names else by_folded[word.lower()]
        # Part of a name: the file's own is the likeliest.
        for name in reversed(target.names):
            if found := re.findall(re.escape(word), name, re.IGNORECASE):
                return word if word in found else str(found[-1])
        return word

    if wrong := next((word for word in _WORD.findall(pattern) if real(word) != word), None):
        cause = f"letter case counts: {quote(wrong)} is not {quote(real(wrong))}"
        yield Repair(cause, (_WORD.sub(lambda word: real(word[0]), pattern),))


def _spelling(pattern: str, target: Target) -> Repairs:
    slips = {
        typed: real
        for typed in _WHOLE_NAME.findall(pattern)
        if not target.vocabulary.has(typed) and typed.lower() not in target.path.lower().split("/")
        for real in target.names
        if is_slip(typed, real) and not (real == target.names[-1] and _differ_in_type(typed, real))
    }
    if slips:
        typed, real = next(iter(slips.items()))
        written = {typed: habits.literal(target.dialect, real) for typed, real in slips.items()}
        fixed = _WHOLE_NAME.sub(lambda name: written.get(name[0], name[0]), pattern)
        yield Repair(f"{quote(typed)} may be a misspelling of {quote(real)}", (fixed,), SPELLING)


def _differ_in_type(typed: str, real: str) -> bool:
    return "." in typed and typed.rpartition(".")[0] == real.rpartition(".")[0]


def _extension(pattern: str, target: Target) -> Repairs:
    stem, _, real = target.names[-1].rpartition(".")
    if not (stem and real.isalnum() and (found := syntax.EXTENSION.search(pattern))):
        return
    choices = re.findall(r"\w+", found[1])
    if real.lower() in map(str.lower, choices):
        return
    head = pattern[: found.start(1)]
    for typed in choices:
        if typed.lower() not in target.vocabulary.extensions and is_extension_slip(typed, real):
            fixed = head + re.sub(rf"\b{typed}\b", real, found[1])
            yield Repair(f"{quote('.' + typed)} may be a misspelling of {quote('.' + real)}", (fixed,), SPELLING)
            return
    cause = f"the file ends in {quote('.' + real)}, not {quote(found[0])}"
    yield Repair(cause, (head + real,), FILE_TYPE, adds=True)


def _bare_ending(pattern: str, target: Target) -> Repairs:
    head, slash, last = pattern.rpartition("/")
    if last.startswith(".") and target.names[-1].endswith(last) and not target.vocabulary.has(last):
        yield Repair(f'{quote(last)} is a whole name without a "*" before it', (f"{head}{slash}*{last}",), DEPTH)


def _bare_folder(pattern: str, _: Target) -> Repairs:
    if pattern.endswith("**/"):
        yield Repair('no file ends in "/"', (pattern[:-1],))
    elif not pattern.endswith(("/*", "**")) and pattern != "*":
        yield Repair('a folder needs "/**" after it to take in its files', (pattern.rstrip("/") + "/**",), DEPTH)


def _depth(pattern: str, target: Target) -> Repairs:
    if habits.star_crosses_folders(target.dialect):
        return
    parts = pattern.split("/")
    *folders, last = parts
    crossing = '"*" does not cross "/"'
    if re.match(r"\*\*[^*]", last):
        yield Repair('"**" crosses "/" only as a whole segment', ("/".join([*folders, "**", last[1:]]),), NOTATION)
    elif re.search(r"[^*]\*\*$", last):
        yield Repair('"**" crosses "/" only as a whole segment', (pattern[:-2] + "/**",), NOTATION)
    elif "*" in last and "**" not in (last, *folders[-1:]):
        deep = ["**"] if last == "*" else ["**", last]
        yield Repair(crossing, ("/".join(folders[: -1 if folders[-1:] == ["*"] else None] + deep),), DEPTH)
    if "*" in folders:
        cause = crossing if len(target.names) >= len(parts) else '"*/" needs a folder, and the path has none there'
        yield Repair(cause, ("/".join([*("**" if part == "*" else part for part in folders), last]),), DEPTH - 1)


def _anchor(pattern: str, target: Target) -> Repairs:
    if not pattern.startswith(("**", "/", "./")) and len(target.names) > 1:
        cause = f"{quote(pattern.partition('/')[0])} is anchored at the top, where the path has"
        yield Repair(f"{cause} {quote(target.names[0])}", (f"**/{pattern}",), ANCHOR)


def _no_folder(pattern: str, target: Target) -> Repairs:
    if habits.globstar_needs_folder(target.dialect):
        places = [found.start() for found in re.finditer(r"(?<![^/])\*\*/", pattern)][:3]
        shorter = [pattern[:at] + pattern[at + 3 :] for at in places] + [re.sub(r"(?<![^/])\*\*/", "", pattern)]
        for each in dict.fromkeys(shorter):
            yield Repair('"**/" needs at least one folder here', (each,), DEPTH, adds=True)


# In the order in which they are applied: notation, then names, then depth. Each yields its alternatives.
STEPS: tuple[Step, ...] = (
    _separators,
    _backslashes,
    _start,
    _empty_segment,
    _unbalanced,
    _alternatives,
    _braces,
    _spelling,
    _letter_case,
    _brackets,
    _extension,
    _bare_ending,
    _no_folder,
    _bare_folder,
    _depth,
    _anchor,
)
