"""This module explains why a pattern matches no file at all.

A lenient search finds files that the author may have meant, and the pattern is then fixed so that it matches one.
"""

import re
from bisect import bisect_left
from collections import Counter
from dataclasses import replace
from itertools import islice, takewhile

from whatloads import paths
from whatloads.formats.globs.dialects import CLAUDE, Dialect, Patterns
from whatloads.globs import syntax
from whatloads.globs.advice import dialect_features
from whatloads.globs.advice.fixes import PatternFix, apply_fix, cheapest_fix
from whatloads.globs.advice.matcher import RuleMatcher
from whatloads.globs.advice.mistakes import SPACE_IN_BRACES, Cost, TargetFile, alternatives_as_braces
from whatloads.globs.advice.suggestion import PatternSuggestion, quote, sentence
from whatloads.globs.index import FileIndex
from whatloads.globs.vocabulary import WELL_KNOWN_EXTENSIONS, Vocabulary

_LENIENT = CLAUDE
"""This dialect ignores letter case, knows braces and classes, and matches all files below a matching folder."""
_MOST_SUGGESTIONS = 5
_MOST_CANDIDATES = 3
_MOST_CACHED_FIXES = 512
_MOST_EXAMPLES = 200
_MOST_FILES_FOR_COMPLETION = 5000
_ESCAPED_BRACKET = re.compile(r"\[([][])\]")
_SEPARATOR_BETWEEN_PATTERNS = re.compile(r"(?<=[\w*])[,; ]+(?=\S*\*)(?![^{]*\})")

FixCache = dict[tuple[Dialect, str, Patterns], PatternFix | None]


def diagnose(
    index: FileIndex, dialect: Dialect, patterns: Patterns, base: str, cache: FixCache | None = None
) -> list[PatternSuggestion]:
    """For each pattern that matches no file, suggest a corrected list if a fix makes it match some.

    A keystroke changes only one pattern of a list, so an editor can pass the same `cache` as long as the index lasts.
    """
    if cache is None:
        cache = {}
    if len(cache) > _MOST_CACHED_FIXES:
        cache.clear()
    suggestions: list[PatternSuggestion] = []
    for position, pattern in syntax.as_written(patterns):
        if pattern.startswith("!"):
            suggestion = _unsupported_negation(dialect, pattern)
        else:
            key = (dialect, base, patterns[position])
            if key not in cache:
                cache[key] = find_fix(index, dialect, base, patterns[position])
            fix = cache[key]
            suggestion = apply_fix(RuleMatcher(index, dialect, base), patterns, position, fix) if fix else None
        if suggestion and suggestion not in suggestions and (suggestion.file_count or suggestion.patterns is None):
            suggestions.append(suggestion)
        if len(suggestions) == _MOST_SUGGESTIONS:
            break
    return suggestions


def _unsupported_negation(dialect: Dialect, pattern: str) -> PatternSuggestion | None:
    if pattern == "!" or dialect_features.has_negation(dialect):
        return None
    return PatternSuggestion(sentence(f'"!" is a literal character here, so {quote(pattern)} excludes nothing'))


def find_fix(index: FileIndex, dialect: Dialect, base: str, pieces: Patterns) -> PatternFix | None:
    """Return a fix for one pattern that is dead, or that has a dead choice in braces.

    `pieces` are the parts into which the dialect has split that pattern.
    """
    matcher = RuleMatcher(index, dialect, base)
    pattern = ",".join(pieces)
    if len(pattern) > syntax.LONGEST_ANALYSED:
        return None
    if files := matcher.select(pieces):
        # The first choice of `{ts, tsx}` works, which hides that the second is dead.
        trimmed = syntax.trim_braces(pattern)
        trimmed_files = matcher.select((trimmed,)) if trimmed != pattern else None
        if trimmed_files and trimmed_files - files:
            return PatternFix(Cost.NOTATION, (SPACE_IN_BRACES,), (trimmed,))
        return None
    folder, glob = dialect.anchor(pattern)
    normalised = syntax.normalise(pattern.removeprefix(f"{base}/") if folder == "." else glob)
    if not normalised.strip("."):
        return None
    return (
        _fix_by_example(matcher, pattern, normalised, assume_typo=False)
        or _complete(matcher, pattern)
        or _fix_by_example(matcher, pattern, normalised, assume_typo=True)
    )


def _fix_by_example(matcher: RuleMatcher, pattern: str, normalised: str, *, assume_typo: bool) -> PatternFix | None:
    """Find a few files that the pattern may mean, and return the cheapest fix for any of them."""
    index = matcher.index
    base = paths.join(matcher.base, matcher.dialect.anchor(pattern).folder)
    folder = paths.relative(base, index.root) if paths.is_within(base, index.root) else ""
    first_pattern = _SEPARATOR_BETWEEN_PATTERNS.split(normalised.removeprefix(f"{folder}/"))[0]
    loosened = (_loosen(choice, index.vocabulary, assume_typo) for choice in syntax.expand(first_pattern))
    lenient_patterns = tuple(lenient for lenient in loosened if lenient)
    examples = replace(matcher, dialect=_LENIENT).select(lenient_patterns) if lenient_patterns else None
    if not examples:
        return None
    # Files in the very folder that the pattern names are the likeliest.
    named_folder = "/".join(takewhile(syntax.is_literal, normalised.split("/")))
    examples = (examples & index.under(paths.child(folder, named_folder))) or examples
    shallowest = sorted(index.paths(examples, _MOST_EXAMPLES), key=lambda path: path.count("/"))[:_MOST_CANDIDATES]
    targets = (TargetFile(matcher, paths.child(index.root, path)) for path in shallowest)
    fixes = (cheapest_fix(pattern, target, may_add_file_type=False) for target in targets)
    return min((fix for fix in fixes if fix), key=lambda fix: fix.cost, default=None)


def _loosen(pattern: str, vocabulary: Vocabulary, assume_typo: bool) -> str | None:
    """Return a pattern in the lenient dialect for all that this one may mean, or None if a search would be in vain.

    With `assume_typo`, the pattern must have a name that the repository lacks. Without it, it must have none.
    """
    segments = pattern.split("/")
    has_typo = False
    loose = ["**"]
    for number, segment in enumerate(segments, 1):
        is_last = number == len(segments)
        if is_last and _is_bare_extension(segment, vocabulary):
            segment = f"*{segment}"
        elif (respellings := _respellings(segment, vocabulary, is_last)) is not None:
            if not (respellings and assume_typo):
                return None
            has_typo = True
            segment = "{" + ",".join(respellings[:_MOST_CANDIDATES]) + "}"
        elif "[" in segment and vocabulary.has(segment) and not (is_last and _wildcard_extension(segment)):
            segment = dialect_features.escape(_LENIENT, segment)
        elif _ESCAPED_BRACKET.search(segment) and vocabulary.has(name := _ESCAPED_BRACKET.sub(r"\1", segment)):
            segment = dialect_features.escape(_LENIENT, name)
        segment = re.sub(r"[@+]?\(([^()]*\|[^()]*)\)", alternatives_as_braces, segment)
        is_only_stars = not segment.strip("*")
        if loose[-1] != "**" and (is_only_stars or (is_last and "*" in segment)):
            loose.append("**")
        if not is_only_stars:
            loose.append(re.sub(r"\*+", "*", segment))
    return "/".join(loose) if has_typo == assume_typo else None


def _is_bare_extension(segment: str, vocabulary: Vocabulary) -> bool:
    return (
        bool(re.fullmatch(r"\.\w+", segment)) and not vocabulary.has(segment) and segment[1:] in vocabulary.extensions
    )


def _wildcard_extension(segment: str) -> str | None:
    """Return the `ts` of a segment such as `*.ts`."""
    match = re.search(r"\.(\w+)$", segment)
    return match[1] if match and "*" in segment else None


def _respellings(segment: str, vocabulary: Vocabulary, is_last: bool) -> list[str] | None:
    """If the segment has a name or an extension that the repository lacks, return what it may be a typo of."""
    if syntax.is_literal(segment) and "|" not in segment and not vocabulary.has(segment):
        names = vocabulary.similar_names(segment, include_files=is_last)
        return [dialect_features.escape(_LENIENT, name) for name in names]
    extension = _wildcard_extension(segment) if is_last else None
    if extension and extension.lower() not in vocabulary.extensions:
        return [segment.removesuffix(extension) + real for real in vocabulary.similar_extensions(extension)]
    return None


def _complete(matcher: RuleMatcher, pattern: str) -> PatternFix | None:
    """Fix a pattern whose last name or extension is only half typed."""
    index, vocabulary = matcher.index, matcher.index.vocabulary
    head, slash, typed = pattern.rpartition("/")
    head += slash
    # Each completion is a name, and what must follow it in the pattern.
    completions: list[tuple[str, str]] = []
    if with_extension := re.fullmatch(r"(.*\*.*)\.(\w+)", typed):
        stem, extension = with_extension.groups()
        head, typed = head + stem, f".{extension}"
        if extension not in WELL_KNOWN_EXTENSIONS and extension not in vocabulary.extensions:
            completions = [(f".{real}", "") for real, _ in vocabulary.extensions.most_common()]
    elif syntax.is_literal(pattern) and typed and paths.is_within(matcher.base, index.root):
        folder = paths.child(paths.relative(matcher.base, index.root), head)
        completions = _entries_starting_with(index, folder, typed)
    elif syntax.is_literal(typed) and len(typed) > 1:
        completions = [(vocabulary.folder_spelling[name], "/**") for name, _ in vocabulary.folder_names.most_common()]
    longer = ((name, suffix) for name, suffix in completions if name.startswith(typed) and name != typed)
    for name, suffix in islice(longer, _MOST_CANDIDATES):
        completed = head + matcher.escape(name) + suffix
        if matcher.select((completed,)):
            return PatternFix(Cost.SPELLING, (f"{quote(typed)} may be the start of {quote(name)}",), (completed,))
    return None


def _entries_starting_with(index: FileIndex, folder: str, start: str) -> list[tuple[str, str]]:
    """Return completions from the entries of one folder, those with the most files first."""
    first = bisect_left(index.files, folder + start)
    nearby = index.files[first : first + _MOST_FILES_FOR_COMPLETION]
    completions = Counter[tuple[str, str]]()
    for path in takewhile(lambda path: path.startswith(folder + start), nearby):
        name, slash, _ = path.removeprefix(folder).partition("/")
        completions[name, "/**" if slash else ""] += 1
    return [completion for completion, _ in completions.most_common()]
