"""The index gives what the plain matcher gives, in every dialect."""

import itertools
import operator
import random
import sys
import warnings

import pytest
from glob_dialects import ALL

from whatloads import paths
from whatloads.formats.globs import dialects
from whatloads.formats.globs.engine import GlobError
from whatloads.globs.file_set import FileSet, FileTotals
from whatloads.globs.index import FileIndex, Interrupted
from whatloads.globs.search import evaluate, limits
from whatloads.globs.search.names import fold_case

every_dialect = pytest.mark.parametrize("dialect", ALL, ids=lambda dialect: dialect.id)

FOLDERS = ["src", "Src", "a", "b", "ab", "a.b", "a-b", "a0", "[id]", ".git", "x y", "repo", "a.ts", "(a)", "{a,b}"]
NAMES = ["a", "b", "A", "a.ts", "b.TS", "ab.tsx", "a.b.ts", ".env", "..a", "src", "!a", "#a", "a]", "[a", "*", "a\\b"]
ODD_NAMES = [
    "é",
    "É.ts",
    "\u0130",
    "\u0131.ts",
    "i",
    "I.ts",
    "\u017frc",
    "\u212a",
    "k",
    "ß",
    "ΑΣ",
    "ας",
    "日本",
    "a\nb",
    "-",
]
ROOTS = ["/", "/repo", "/src/repo", "/a/Src/b", "/é/a"]
SYNTAX = [
    *["*", "**", "***", "?", "/", "//", "/**/", "**/", "/**", "./", "../", "!", "#", " ", ",", ".", "+", "|", "^", "$"],
    *[
        "{",
        "}",
        "{a,b}",
        "{a, b}",
        "{,a}",
        "{ts,tsx}",
        "{a/b,src}",
        "{*,**}",
        "{a,{b,src}}",
        "{a}",
        "{}",
        "{0..2}",
        "{1}",
    ],
    *["[", "]", "[ab]", "[!a]", "[^a]", "[a-z]", "[A-Z]", "[z-a]", "[]", "[]a]", "[!]", "[/]", "[a/]", "[+-9]", "[id]"],
    *["[[:alpha:]]", "[:", "[-]", "[à-ÿ]", "\\", "\\*", "\\[", "\\/", "\\a", "\\\\", "(", ")", "@(a|b)", "+(a)", "{e}"],
]


def some_files(rng):
    def name(usual):
        return rng.choice(ODD_NAMES if rng.random() < 0.15 else usual)

    depths = rng.choices(range(6), k=rng.choice([1, 15, 60]))
    return sorted({"/".join([*(name(FOLDERS) for _ in range(depth)), name(NAMES)]) for depth in depths})


def some_pattern(rng, path):
    """Mostly a real path, blurred and damaged, since a pattern of random pieces seldom fits anything."""
    if rng.random() < 0.15:
        return "".join(rng.choices(SYNTAX + NAMES, k=rng.randint(0, 4)))
    steps = []
    for name in path.split("/")[: rng.choice([None, None, -1])]:
        cut = rng.randrange(len(name) + 1)
        wild = rng.choice(["*", "*", "**", "?", "[!q]", "[a-z]", "[[:alpha:]]", rng.choice(SYNTAX)])
        blurred = [
            name[:cut] + wild,
            wild + name[cut:],
            name[:cut] + wild + name[cut + 1 :],
            f"*{name[cut : cut + 1]}*",
        ]
        steps.append(rng.choice([name, name, name.swapcase(), "*", "**", "**", f"{{{name},b}}", *blurred]))
    pattern = rng.choice(["", "", "", "", "**/", "**/", "/", "./", "!", "!!"]) + "/".join(
        steps[rng.choice([0, 0, 1, -1]) :]
    )
    pattern += rng.choice(["", "", "", "", "/", "/**", "/*", "/**/*"])
    if rng.random() < 0.3:
        cut = rng.randint(0, len(pattern))
        pattern = pattern[:cut] + rng.choice(SYNTAX) + pattern[cut:]
    return pattern[: rng.randint(0, len(pattern))] if rng.random() < 0.2 else pattern


def plainly(index, dialect, patterns, base):
    return [path for path in index.files if dialect.matches(patterns, base, paths.child(index.root, path))]


def compare(dialect, seed):
    """Returns how many of the rules tried fit some files and not all."""
    rng = random.Random(seed)
    index = FileIndex(rng.choice(ROOTS), some_files(rng))
    telling = 0
    for _ in range(25):
        path = paths.child(index.root, rng.choice(index.files))
        base = rng.choice([index.root, index.root, rng.choice(paths.upward(path)), rng.choice(["/", "/other", path])])
        start = base if paths.is_within(path, base) and rng.random() < 0.9 else ""
        patterns = [some_pattern(rng, paths.relative(path, start)) for _ in range(rng.choice([1, 1, 1, 2, 3]))]
        if len(patterns) > 1 and rng.random() < 0.4:
            patterns[1] = f"!{patterns[1]}"
        try:
            expected = plainly(index, dialect, tuple(patterns), base)
        except GlobError:
            with pytest.raises(GlobError):
                index.select(dialect, tuple(patterns), base)
            continue
        assert index.paths(index.select(dialect, tuple(patterns), base)) == expected, (patterns, index.root, base)
        telling += 0 < len(expected) < len(index.files)
    return telling


@every_dialect
def test_select_equals_the_plain_matcher(dialect, monkeypatch):
    monkeypatch.setattr(evaluate, "_FEW_PATHS", 0)  # narrow these short lists as if they were long
    assert sum(compare(dialect, seed) for seed in range(16)) > 30


@pytest.fixture(scope="module")
def large():
    """Enough files for the ways of searching that a short list never takes."""
    rng = random.Random(1)
    folders = ["/".join(rng.choices(FOLDERS, k=rng.randint(1, 4))) for _ in range(300)]
    return FileIndex("/repo", list({f"{rng.choice(folders)}/{n % 90 or ''}{rng.choice(NAMES)}" for n in range(700)}))


@every_dialect
def test_every_prefix_of_a_typed_pattern(dialect, large):
    for typed in ["src/**/[0-9]*.{ts,tsx}", "**/a*/*7?.ts"]:
        for length in range(len(typed) + 1):
            try:
                expected = plainly(large, dialect, (typed[:length],), "/repo")
            except GlobError:
                continue
            first = large.first_matches(dialect, (typed[:length],), "/repo", 5)
            assert first == expected[: min(5, len(first))]
            assert large.paths(large.select(dialect, (typed[:length],), "/repo")) == expected


@every_dialect
def test_so_many_wildcards_that_the_plain_matcher_decides(dialect, large):
    for pattern in ["**/" * 7 + "src/*.ts", "**/" * 7 + "{a,b}", "**" + "?**" * 7 + "x"]:
        assert large.paths(large.select(dialect, (pattern,), "/repo")) == plainly(large, dialect, (pattern,), "/repo")


def test_sets_of_files(large):
    rng = random.Random(2)
    for size in [0, 1, 30, 500, len(large.files)] * 5:
        chosen = set(rng.sample(large.files, size))
        selected = large.of([*chosen, *chosen, "absent"])
        assert large.paths(selected) == sorted(chosen)
        assert large.paths(selected, 7) == sorted(chosen)[:7]
        assert {path for path in [*large.files, "absent", "~"] if large.contains(selected, path)} == chosen
    for folder in [*FOLDERS, "a/b", "absent"]:
        assert large.paths(large.under(folder)) == [path for path in large.files if path.startswith(f"{folder}/")]
    assert large.under("") == large.everything
    extensions = {path: extension for extension, files in large.by_extension.items() for path in large.paths(files)}
    assert extensions == {path: paths.extension(path) for path in large.files}


def test_file_sets_behave_like_frozensets(large):
    rng = random.Random(3)
    for _ in range(30):
        left, right = (frozenset(rng.sample(large.files, rng.choice([0, 1, 400]))) for _ in range(2))
        for operation in (operator.and_, operator.or_, operator.sub):
            result, expected = operation(large.of(left), large.of(right)), operation(left, right)
            assert (large.paths(result), len(result), bool(result)) == (sorted(expected), len(expected), bool(expected))
            assert large.paths(result.first()) == sorted(expected)[:1]


def test_totals_agree_with_a_plain_sum(large):
    rng = random.Random(4)
    weighted = [(set(rng.sample(large.files, 200)), rng.choice([0, 1, 7, 4000])) for _ in range(8)]
    sets = [(large.of(files), weight) for files, weight in weighted]
    earlier = FileTotals(sets[:5])
    for totals, included in ((FileTotals(sets[5:], onto=earlier), weighted), (earlier, weighted[:5])):
        expected = {path: sum(weight for files, weight in included if path in files) for path in large.files}
        groups = list(totals.largest_first(large.everything))
        assert {path: total for files, total in groups for path in large.paths(files)} == expected
        assert [total for _, total in groups] == sorted(set(expected.values()), reverse=True)


@every_dialect
def test_no_files(dialect):
    index = FileIndex("/repo", [])
    assert index.select(dialect, ("**/a*/*.ts",), "/") == FileSet()
    assert index.first_matches(dialect, ("**",), "/repo", 5) == []


@pytest.mark.parametrize(
    ("dialect", "pattern"),
    [
        (dialects.CLAUDE, "{a,b}" * 20),
        (dialects.VSCODE, "{a,b}" * 20),
        (dialects.COPILOT_CLI, "{a,b}" * 20),
        (dialects.CURSOR, "{1..99999999}"),
        (dialects.PRAISONAI, "**/(a|aa)+(a|aa)+[bc]x"),
    ],
)
def test_an_exploding_pattern_is_given_up(dialect, pattern):
    index = FileIndex("/repo", [f"cb/{'a' * 80}b{number:03}" for number in range(200)])
    with pytest.raises(GlobError):
        index.select(dialect, (pattern,), "/repo")


def test_a_search_that_is_slow_only_in_all_is_given_up(large, monkeypatch):
    monkeypatch.setattr(limits.time, "thread_time", itertools.count(step=0.01).__next__)
    with pytest.raises(GlobError, match="takes too long"):
        large.select(dialects.INTENT, ("*?" * 8,), "/repo")


@every_dialect
def test_stopping_leaves_no_half_answer_behind(dialect, large):
    index, patterns = FileIndex("/repo", large.files), ("**/a*/*.t?",)
    for patience in itertools.count():
        asked = itertools.count()
        try:
            selected = index.select(dialect, patterns, "/repo", should_stop=lambda: next(asked) >= patience)  # noqa: B023
        except Interrupted:
            continue
        break
    assert patience > 0
    assert index.paths(selected) == plainly(index, dialect, patterns, "/repo")


def test_a_full_cache_starts_afresh():
    cache = limits.BitSetCache()
    for number in range(100):
        cache.put(number, 1 << (8_000_000 + number))
    assert cache.get(0) is None
    assert cache.get(99) == (1 << 8_000_099,)


def test_equal_sets_take_room_in_the_cache_once():
    cache, width = limits.BitSetCache(), 8_000_000
    for number in range(100):
        cache.put(number, 1 << width)
    assert cache.get(0)[0] is cache.get(99)[0]


def test_folding_the_letter_case_keeps_the_length_of_any_text():
    every_character = "".join(map(chr, range(sys.maxunicode + 1)))
    assert len(fold_case(every_character)) == len(every_character)


@every_dialect
def test_first_matches_are_those_of_the_plain_matcher(dialect, large, monkeypatch):
    monkeypatch.setattr("whatloads.globs.index._PREVIEW_SECONDS", 60)
    expected = plainly(large, dialect, ("**/*.ts",), "/repo")
    assert large.first_matches(dialect, ("**/*.ts",), "/repo", 3) == expected[:3] != []


@every_dialect
@pytest.mark.parametrize("pattern", ["[!][!]]*", "**/a?[a[[:alpha:]]", "**/[[:alpha:]]", "a\\"])
def test_classes_and_escapes_that_two_readers_end_in_different_places(dialect, pattern):
    index = FileIndex("/repo", ["src/!a", "src/A", "é/b", "a", "é/a"])
    with warnings.catch_warnings(action="ignore"):
        assert index.paths(index.select(dialect, (pattern,), "/repo")) == plainly(index, dialect, (pattern,), "/repo")
