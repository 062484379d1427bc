"""PraisonAI's three tests. Their wildcards ignore where names end, so they run on the paths that hold their text."""

import fnmatch
import re
import warnings
from collections.abc import Callable
from itertools import compress

from whatloads.formats.globs import praisonai
from whatloads.formats.globs.dialects import Patterns
from whatloads.formats.globs.engine import check_length, escape
from whatloads.globs.search import bits
from whatloads.globs.search.names import SIMPLE_CLASS, Segment
from whatloads.globs.search.view import View, union

_FEW = 300
"""So many paths are tested sooner than narrowed further."""
_PLAIN_BRACE = r"\{(?=[^{}:]*\Z|[\w,. ]*[a-cf-hj-rt-zA-Z][\w,. ]*\})"
"""One that is no count of repeats or, to the `regex` package, of errors."""


def search(patterns: Patterns, view: View) -> int:
    found = 0
    for pattern in patterns:
        check_length(pattern)
        if "**/" in pattern:
            found |= _by_name(pattern.partition("**/")[2], view, view.files & ~found)
        found |= _by_path(pattern, view, view.files & ~found)
        if "**" in pattern and (remaining := view.files & ~found):
            found |= _by_expression(pattern, view, remaining)
    return found


def _by_path(pattern: str, view: View, among: int) -> int:
    if pattern and not pattern.strip("*"):
        return among
    texts = re.split(r"[*?]|\[.*\]", pattern, flags=re.DOTALL)
    among = _starting_with(texts[0], view, among)
    if pattern.endswith("/"):
        return 0
    ending = escape(texts[-1].rpartition("/")[2])
    among = view.tree.named(Segment(ending if "/" in texts[-1] else f"*{ending}", False), among, view.pace)
    among = _holding(texts[1:-1], view, among)
    return _scan(re.compile(fnmatch.translate(pattern)).match, view, among) if among else 0


def _by_name(pattern: str, view: View, among: int) -> int:
    if re.fullmatch(rf"(?:{SIMPLE_CLASS}|[^\[\\/])++", pattern):
        return view.tree.named(Segment(pattern, False), among, view.pace)
    if not re.search(r"\[.*\]", pattern, re.DOTALL):
        if "/" in pattern or not pattern:
            return 0
        return view.tree.named(Segment(re.sub(r"([\[\\])", r"\\\1", pattern), False), among, view.pace)
    outline = re.sub(r"\[.*\]", "*", pattern, flags=re.DOTALL)
    match = re.compile(fnmatch.translate(pattern)).match
    return _scan(lambda path: match(path, path.rfind("/") + 1), view, _by_name(outline, view, among))


def _by_expression(pattern: str, view: View, among: int) -> int:
    guarded = praisonai.as_expression(pattern)
    # Plain braces are set aside. From the first syntax that is not understood here, nothing is relied on.
    outline = re.sub(SIMPLE_CLASS, ".", re.sub(_PLAIN_BRACE, "\1", pattern))
    understood = re.split(r".?\?*[\[({\\]", outline, maxsplit=1, flags=re.DOTALL)[0]
    if "|" not in pattern and "(?" not in pattern:
        texts = re.split(r"[^*]?[?]|[.*+^$]", understood.replace("\1", "{"))
        among = _holding(texts[1:], view, _starting_with(texts[0], view, among))
    repeats = [len(re.findall(r"\*\*?|[?]", part)) for part in outline.split("/")]
    if understood != outline or re.search("[|+]", outline) or max(repeats) > 2 or sum(repeats) > 5:
        return _scan(guarded, view, among, batch=1)
    # This one cannot explode, and a time limit on each path would cost more than the match.
    with warnings.catch_warnings(action="ignore"):
        return _scan(re.compile(f"(?:{praisonai.expression_of(pattern)})(?=.*+\\Z)").match, view, among)


def _starting_with(text: str, view: View, among: int) -> int:
    above = "".join(f"{name}/" for name in view.above)
    if not text.startswith(above):
        return among if above.startswith(text) else 0
    return among & view.tree.starting_with(view.inside + text[len(above) :])


def _holding(texts: list[str], view: View, among: int) -> int:
    for text in sorted(texts, key=len, reverse=True):
        # What stands before a slash ends a folder's name, and what follows one starts a name.
        *folders, last = f"*{escape(text)}*".split("/")
        for glob in [*folders, last]:
            segment = Segment(glob, ignore_case=False)
            if glob.strip("*") and among.bit_count() > _FEW and not any(map(segment.fits, view.above)):
                named = view.tree.named(segment, among, view.pace) if glob == last else 0
                among = named | among & union(view.tree.below(segment, view.pace))
    return among


def _scan(test: Callable[[str], object], view: View, among: int, batch: int = 1000) -> int:
    files, above, cut = view.tree.files, "".join(f"{name}/" for name in view.above), len(view.inside)
    found: list[int] = []
    for numbers in view.pace.over(bits.numbers(among), batch):
        words = [above + files[n][cut:] for n in numbers] if above or cut else map(files.__getitem__, numbers)
        found += compress(numbers, map(test, words))
    return bits.of(found, among.bit_length())
