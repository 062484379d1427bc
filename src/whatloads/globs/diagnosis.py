"""Why a pattern matches no file at all. One forgiving search finds files that it may mean; they are then explained."""

import re
from bisect import bisect_left
from collections import Counter
from itertools import islice, takewhile
from weakref import WeakKeyDictionary

from whatloads import paths
from whatloads.formats.globs.dialects import CLAUDE, Dialect, Patterns
from whatloads.globs import habits, syntax
from whatloads.globs.index import FileIndex
from whatloads.globs.mending import Mended, corrected, mend, sentence
from whatloads.globs.offer import Offer, quote
from whatloads.globs.repairs import NOTATION, SPACE_IN_BRACES, SPELLING, Target
from whatloads.globs.vocabulary import WELL_KNOWN_EXTENSIONS, Vocabulary, vocabulary_of

_MOST_OFFERS = 5
_MOST_GUESSES = 3
_MOST_REMEMBERED = 512
_SAMPLE = 200
_SIBLINGS_SEEN = 5000

# A key changes one pattern of a list; the others' answers stand.
_REMEMBERED: WeakKeyDictionary[FileIndex, dict[tuple[Dialect, str, Patterns], Mended | None]] = WeakKeyDictionary()


def diagnose(index: FileIndex, dialect: Dialect, patterns: Patterns, base: str) -> list[Offer]:
    """For each pattern that matches no file, the cause and the corrected list, where a repair does match files."""
    remembered = _REMEMBERED.setdefault(index, {})
    if len(remembered) > _MOST_REMEMBERED:
        remembered.clear()
    offers: list[Offer] = []
    for place, pattern in syntax.as_written(patterns):
        offer = None
        if not pattern.startswith("!"):
            key = (dialect, base, patterns[place])
            mended = remembered[key] if key in remembered else revive(index, dialect, base, patterns[place])
            remembered[key] = mended
            offer = corrected(index, dialect, base, patterns, place, mended) if mended else None
        elif pattern != "!" and not habits.has_negation(dialect):
            offer = Offer(sentence((f'"!" is a plain character here, so {quote(pattern)} takes nothing out',)), None, 0)
        if offer and offer not in offers and (offer.count or offer.patterns is None):
            offers.append(offer)
        if len(offers) == _MOST_OFFERS:
            break
    return offers


def revive(index: FileIndex, dialect: Dialect, base: str, pieces: Patterns) -> Mended | None:
    pattern = ",".join(pieces)
    if len(pattern) > syntax.LONGEST_REPAIRED:
        return None
    if selected := habits.select(index, dialect, pieces, base):
        # The first choice of `{ts, tsx}` works, which hides that the second is dead.
        trimmed = syntax.trim_braces(pattern)
        gains = trimmed != pattern and (habits.select(index, dialect, (trimmed,), base) or 0) & ~selected
        return Mended(NOTATION, (SPACE_IN_BRACES,), (trimmed,)) if gains else None
    meant = syntax.tidy(pattern.removeprefix(f"{base}/"))
    if not meant.strip("."):
        return None
    exact = _by_example(index, dialect, base, pattern, meant, respell=False)
    return (
        exact
        or _complete(index, dialect, base, pattern)
        or _by_example(index, dialect, base, pattern, meant, respell=True)
    )


def _by_example(
    index: FileIndex, dialect: Dialect, base: str, pattern: str, meant: str, *, respell: bool
) -> Mended | None:
    vocabulary = vocabulary_of(index)
    folder = paths.relative(base, index.root) if paths.is_within(base, index.root) else ""
    choices = syntax.expand(re.split(r"(?<=[\w*])[,; ]+(?=\S*\*)(?![^{]*\})", meant.removeprefix(f"{folder}/"))[0])
    loose = [each for choice in choices if (each := _loosen(choice, vocabulary, respell=respell))]
    if not loose or not (found := habits.select(index, CLAUDE, tuple(loose), base)):
        return None
    start = "/".join(takewhile(syntax.is_plain, meant.split("/")))
    found = found & index.under(paths.child(folder, start)) or found
    mends = []
    for file in sorted(index.paths(found, _SAMPLE), key=lambda file: file.count("/"))[:_MOST_GUESSES]:
        path = paths.child(index.root, file)
        target = Target(dialect, index.root, base, habits.subject(dialect, index.root, base, path), vocabulary)
        mends.append(mend(pattern, target, path, other_types=False))
    return min(filter(None, mends), key=lambda mended: mended.cost, default=None)


def _loosen(pattern: str, vocabulary: Vocabulary, *, respell: bool) -> str | None:
    """A pattern in the most forgiving dialect for all that this one may mean. None if a search would be in vain."""
    *folders, last = segments = pattern.split("/")
    guessed = False
    loose = ["**"]
    for number, segment in enumerate(segments):
        is_last = number == len(folders)
        near = None
        if is_last and re.fullmatch(r"\.\w+", last) and not vocabulary.has(last) and last[1:] in vocabulary.extensions:
            segment = f"*{last}"
        elif syntax.is_plain(segment) and "|" not in segment and not vocabulary.has(segment):
            near = [habits.literal(CLAUDE, name) for name in vocabulary.names_near(segment, files_too=is_last)]
        elif is_last and "*" in last and (ending := re.search(r"\.(\w+)$", last)):
            if ending[1].lower() not in vocabulary.extensions:
                near = [last[: ending.start(1)] + real for real in vocabulary.extensions_near(ending[1])]
        elif "[" in segment and vocabulary.has(segment):
            segment = habits.literal(CLAUDE, segment)
        if near is not None:
            if not (near and respell):
                return None
            guessed, segment = True, f"{{{','.join(near[:_MOST_GUESSES])}}}"
        segment = re.sub(r"[@+]?\(([^()]*\|[^()]*)\)", lambda group: f"{{{group[1].replace('|', ',')}}}", segment)
        if loose[-1] != "**" and (not segment.strip("*") or (is_last and "*" in segment)):
            loose.append("**")
        if segment.strip("*"):
            loose.append(re.sub(r"\*+", "*", segment))
    return "/".join(loose) if guessed == respell else None


def _complete(index: FileIndex, dialect: Dialect, base: str, pattern: str) -> Mended | None:
    """For a pattern whose last name or extension is half typed."""
    vocabulary = vocabulary_of(index)
    head, slash, typed = pattern.rpartition("/")
    head += slash
    endings: list[tuple[str, str]] = []
    if ending := re.fullmatch(r"(.*\*.*)\.(\w+)", typed):
        head, typed = head + ending[1], f".{ending[2]}"
        if ending[2] not in WELL_KNOWN_EXTENSIONS and ending[2] not in vocabulary.extensions:
            endings = [(f".{real}", "") for real, _ in vocabulary.extensions.most_common()]
    elif syntax.is_plain(pattern) and typed and paths.is_within(base, index.root):
        endings = _children(index, paths.child(paths.relative(base, index.root), head), typed)
    elif syntax.is_plain(typed) and len(typed) > 1:
        endings = [(vocabulary.spelling[name], "/**") for name, _ in vocabulary.folders.most_common()]
    longer = (each for each in endings if each[0].startswith(typed) and each[0] != typed)
    for name, rest in islice(longer, _MOST_GUESSES):
        whole = head + habits.literal(dialect, name) + rest
        if habits.select(index, dialect, (whole,), base):
            return Mended(SPELLING, (f"{quote(typed)} may be the start of {quote(name)}",), (whole,))
    return None


def _children(index: FileIndex, folder: str, start: str) -> list[tuple[str, str]]:
    """A folder's entries with this start, the fullest first, each with what must follow it in a pattern."""
    first = bisect_left(index.files, folder + start)
    files = takewhile(lambda file: file.startswith(folder + start), index.files[first : first + _SIBLINGS_SEEN])
    entries = Counter(file[len(folder) :].partition("/")[:2] for file in files)
    return [(name, "/**" if slash else "") for (name, slash), _ in entries.most_common()]
