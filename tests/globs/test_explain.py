import gc
import random
import weakref

import pytest
from glob_dialects import ALL

from whatloads.formats.globs.dialects import CLAUDE, COPILOT_CLI, CURSOR, INTENT, PRAISONAI, VSCODE
from whatloads.globs.advice.dead_patterns import diagnose
from whatloads.globs.advice.missed_file import explain
from whatloads.globs.advice.suggestion import PatternSuggestion
from whatloads.globs.index import FileIndex, Interrupted

ROOT = "/repo"
ORDERS, APP, PAGE, C_FILE = "src/api/orders.ts", "src/web/App.tsx", "app/[id]/page.tsx", "packages/ui/lib/x.c"
JSON = "packages/ui/components/b.json"
FILES = [ORDERS, APP, PAGE, C_FILE, JSON, "README.md", "main.ts", "src/api/v1/users.ts", "docs/guide.md", "docs/a.css"]
INDEX = FileIndex(ROOT, FILES)
PLAIN = [dialect for dialect in ALL if dialect.id.startswith("plain-")]
PREFIXED = [dialect for dialect in PLAIN if dialect.id.startswith("plain-prefix")]


def but(*dialects):
    return tuple(dialect for dialect in ALL if dialect not in dialects)


def each(rows):
    return [pytest.param(d, *row, id=f"{d.id} {row[0]}") for dialects, *row in rows for d in dialects]


def plain_count(dialect, patterns, base=ROOT):
    return sum(dialect.matches(patterns, base, f"{ROOT}/{file}") for file in FILES)


def explained(dialect, value, path, base=ROOT):
    return explain(INDEX, dialect, tuple(dialect.split(value)), base, path)


def diagnosed(dialect, value, base=ROOT):
    return diagnose(INDEX, dialect, tuple(dialect.split(value)), base)


# These patterns match nothing at all, so the cause is found without the path too.
DEAD = [
    (but(COPILOT_CLI, *PLAIN), "./src/**", ORDERS, 'leading "./"', ["src/**"]),
    (but(CLAUDE), "/src/api/**", ORDERS, 'leading "/"', ["src/api/**"]),
    (but(VSCODE), "/repo/src/**", ORDERS, "absolute path", ["src/**"]),
    ((COPILOT_CLI, CURSOR, PRAISONAI), "SRC/**", ORDERS, '"SRC" is not "src"', ["src/**"]),
    ((COPILOT_CLI, CURSOR, PRAISONAI), "**/*.JSON", JSON, '".JSON" is not ".json"', ["**/*.json"]),
    (but(PRAISONAI), "src/*.ts", ORDERS, '"*" does not cross "/"', ["src/**/*.ts"]),
    (but(CLAUDE, PRAISONAI), "src/*", ORDERS, '"*" does not cross "/"', ["src/**"]),
    (but(PRAISONAI), "packages/*/x.c", C_FILE, '"*" does not cross "/"', ["packages/**/x.c"]),
    ((CURSOR,), "**.c", C_FILE, "only as a whole segment", ["**/*.c"]),
    ((VSCODE, COPILOT_CLI, CURSOR), "**/*.{ts, tsx}", APP, "space in braces", ["**/*.{ts,tsx}"]),
    ((INTENT, PRAISONAI), "src/**/*.{ts,tsx}", APP, "Braces are literal", ["src/**/*.ts", "src/**/*.tsx"]),
    ((CLAUDE, VSCODE, COPILOT_CLI, CURSOR), "**/*.{ts,tsx", APP, "never closed", ["**/*.{ts,tsx}"]),
    ((INTENT, PRAISONAI), "**/*.{ts,tsx", APP, "never closed; braces are literal", ["**/*.ts", "**/*.tsx"]),
    ((INTENT,), "**/*.[ch]", C_FILE, "Brackets are literal", ["**/*.c", "**/*.h"]),
    (but(INTENT, CLAUDE), "app/[id]/*.tsx", PAGE, '"[id]" is read as a character class', ["app/[[]id[]]/*.tsx"]),
    ((CLAUDE,), "app/[id]/*.tsx", PAGE, '"[id]" is read as a character class', ["app/[[]id]/*.tsx"]),
    ((VSCODE, CURSOR), r"app/\[id\]/*.tsx", PAGE, "escapes nothing", ["app/[[]id[]]/*.tsx"]),
    ((INTENT,), r"app/\[id\]/*.tsx", PAGE, "escapes nothing", ["app/[id]/*.tsx"]),
    ((INTENT,), "app/[[]id[]]/*.tsx", PAGE, "need no escape", ["app/[id]/*.tsx"]),
    ((INTENT,), "docs/**/*.md", "docs/guide.md", "at least one folder", ["docs/**/*.md", "docs/*.md"]),
    (but(VSCODE, *PREFIXED), "ui/lib/**", C_FILE, 'start of the path, which is "packages"', ["**/ui/lib/**"]),
    (but(CLAUDE), "src/api", ORDERS, 'needs "/**"', ["src/api/**"]),
    (but(CLAUDE), "src/api/", ORDERS, 'needs "/**"', ["src/api/**"]),
    ((CURSOR,), "src/**/", ORDERS, 'ends in "/"', ["src/**"]),
    (ALL, r"src\api\*.ts", ORDERS, "backslash", ["src/api/*.ts"]),
    (ALL, "**/.json", JSON, 'unless a "*"', ["**/*.json"]),
    (but(PRAISONAI), "**/*.(c|h)", C_FILE, "does not mean", ["**/*.c", "**/*.h"]),
    (but(PRAISONAI), "src/**;docs/**", ORDERS, "semicolon", ["src/**", "docs/**"]),
    (ALL, "scr/**", ORDERS, '"scr" may be a misspelling of "src"', ["src/**"]),
    (ALL, "**/compnoets/**", JSON, 'misspelling of "components"', ["**/components/**"]),
    (ALL, "**/*.jsno", JSON, 'misspelling of ".json"', ["**/*.json"]),
    ((CURSOR,), "./Src/*.ts", ORDERS, 'here; letter case matters: "Src" is not "src"; "*" does', ["src/**/*.ts"]),
]
ALIVE = [
    ((INTENT,), "**/*.ts", "main.ts", "at least one folder", ["**/*.ts", "*.ts"]),
    ((CURSOR,), "*.ts", ORDERS, '"*" does not cross "/"', ["**/*.ts"]),
    (but(INTENT, PRAISONAI), "docs/*/guide.md", "docs/guide.md", '"*/" needs a folder', ["docs/**/guide.md"]),
    (ALL, "src/api/*.ts", "src/api/new.js", 'ends in ".js", not ".ts"', ["src/api/*.ts", "src/api/*.js"]),
    ((CURSOR,), "docs/*.md", "docs/NEW.MD", "Letter case", ["docs/*.md", "docs/*.MD"]),
    (ALL, "src/api/**", APP, '"api" does not match "web"', ["src/api/**", "src/web/*.tsx"]),
    (ALL, "app/**", "api/x.ts", '"app" does not match "api"', ["app/**", "api/*.ts"]),
    (ALL, "**/test/**", APP, '"test" matches no folder of "src/web"', ["**/test/**", "src/web/*.tsx"]),
    (ALL, "**/*.test.ts", ORDERS, 'does not match "orders.ts"', ["**/*.test.ts", "src/api/*.ts"]),
    ((CLAUDE,), "**/*.ts, !src/api/*.ts", ORDERS, '"!src/api/*.ts" excludes the file', ["**/*.ts"]),
    ((COPILOT_CLI,), "!**/*.ts", ORDERS, 'starts with "!"', ["!**/*.ts", "src/api/*.ts"]),
    (ALL, "", ORDERS, "no pattern yet", ["src/api/*.ts"]),
]


@pytest.mark.parametrize(("dialect", "value", "path", "cause", "fixed"), each(DEAD + ALIVE))
def test_the_cause_and_its_repair(dialect, value, path, cause, fixed):
    best = explained(dialect, value, path)[0]
    assert cause in best.reason
    assert best[1:] == (tuple(fixed), plain_count(dialect, tuple(fixed)))


@pytest.mark.parametrize(("dialect", "value", "path", "cause", "fixed"), each(DEAD))
def test_the_cause_without_a_path(dialect, value, path, cause, fixed):
    [suggestion] = diagnosed(dialect, value)
    assert cause in suggestion.reason
    assert suggestion[1:] == (tuple(fixed), plain_count(dialect, tuple(fixed)))


@pytest.mark.parametrize("dialect", ALL, ids=lambda dialect: dialect.id)
def test_nothing_is_said_of_what_works(dialect):
    assert explained(dialect, "src/**", ORDERS) == []
    assert explained(dialect, "src/**", f"{ROOT}/src/not/yet.ts") == []
    assert diagnosed(dialect, "src/**") == []


def test_only_the_nearest_pattern_changes():
    assert explained(CURSOR, "docs/**, ./src/**, app/**", ORDERS)[0].patterns == ("docs/**", "src/**", "app/**")
    assert explained(CURSOR, "docs/**, src/api/**, app/**", APP)[0].reason == '"api" does not match "web".'


def test_a_negation_can_stay():
    assert explained(CLAUDE, "**/*.ts, !src/api/*.ts", ORDERS)[1].patterns == ("**/*.ts", "!src/api/*.ts", ORDERS)


def test_a_negation_that_the_dialect_lacks():
    [suggestion] = diagnosed(VSCODE, "src/**, !src/api/**")
    assert (suggestion.patterns, "excludes nothing" in suggestion.reason) == (None, True)
    assert diagnosed(CLAUDE, "**/*.ts, !main.ts") == []


@pytest.mark.parametrize("dialect", but(VSCODE, INTENT), ids=lambda dialect: dialect.id)
def test_a_path_outside_the_base(dialect):
    assert explained(dialect, "**", "docs/guide.md", f"{ROOT}/src") == [
        PatternSuggestion('The path is outside "src", to which the patterns are relative.', None, 0)
    ]
    assert "outside the repository" in explained(dialect, "**", "/elsewhere/a.ts")[0].reason


def test_a_pattern_written_from_the_root_in_a_nested_rule():
    expected = PatternSuggestion('This rule\'s patterns are already relative to "src/".', ("api/**",), 2)
    assert explained(CURSOR, "src/api/**", ORDERS, f"{ROOT}/src")[0] == expected
    assert diagnosed(CURSOR, "src/api/**", f"{ROOT}/src") == [expected]


@pytest.mark.parametrize("path", ["", ".", "src/api", "/"])
def test_a_folder_is_no_file(path):
    assert "is a folder" in explained(CURSOR, "docs/*.md", path)[0].reason


def test_an_exploding_pattern_is_named():
    [suggestion] = explained(VSCODE, "{a,b}" * 12, ORDERS)
    assert (suggestion.patterns, "cannot be used: its braces expand" in suggestion.reason) == (None, True)


def test_an_invalid_expression_is_quoted_once():
    [suggestion] = explained(PRAISONAI, "**/zz(", ORDERS)
    assert suggestion.reason.count("**/zz(") == 1
    assert "regular expression" in suggestion.reason


@pytest.mark.parametrize("dialect", ALL, ids=lambda dialect: dialect.id)
@pytest.mark.parametrize(
    ("typed", "whole"),
    [
        ("src/ap", "src/api/**"),
        ("pa", "packages/**"),
        ("**/comp", "**/components/**"),
        ("docs/gu", "docs/guide.md"),
        ("**/*.jso", "**/*.json"),
    ],
)
def test_a_half_typed_name_is_completed(dialect, typed, whole):
    assert [suggestion.patterns for suggestion in diagnosed(dialect, typed)] == [(whole,)]


@pytest.mark.parametrize("dialect", ALL, ids=lambda dialect: dialect.id)
@pytest.mark.parametrize("value", ["**/*.py", "**/*.cs", "**/*.js", "src/zz", "src/api/v2/**", "vendor/**", "{", "!"])
def test_what_the_repository_lacks_is_no_mistake(dialect, value):
    assert diagnosed(dialect, value) == []


def test_each_dead_pattern_has_its_own_suggestion():
    assert [suggestion.patterns for suggestion in diagnosed(CURSOR, "./src/**, main.ts, dcos/**")] == [
        ("src/**", "main.ts", "dcos/**"),
        ("./src/**", "main.ts", "docs/**"),
    ]


class Watched(FileIndex):
    selects = 0
    interrupts = False

    def select(self, *args, **options):
        self.selects += 1
        if self.interrupts:
            raise Interrupted
        return super().select(*args, **options)


def test_a_key_costs_a_handful_of_searches():
    index, others = Watched(ROOT, FILES), tuple(f"gone{number}/**" for number in range(20))
    cache = {}
    diagnose(index, CURSOR, others, ROOT, cache)
    typed = "./pakcages/ui/*.{c, json}"
    for length in range(1, len(typed) + 1):
        index.selects = 0
        diagnose(index, CURSOR, (*others, typed[:length]), ROOT, cache)
        assert index.selects <= 6


def test_an_interruption_passes_and_is_not_remembered():
    index = Watched(ROOT, FILES)
    cache = {}
    index.interrupts = True
    with pytest.raises(Interrupted):
        diagnose(index, CURSOR, ("scr/**",), ROOT, cache)
    index.interrupts = False
    assert diagnose(index, CURSOR, ("scr/**",), ROOT, cache)[0].patterns == ("src/**",)


def test_an_index_is_not_kept_alive():
    index = FileIndex(ROOT, FILES)
    diagnose(index, CURSOR, ("scr/**",), ROOT)
    reference = weakref.ref(index)
    del index
    gc.collect()
    assert reference() is None


PIECES = [
    *'/////**?{},[]\\!( .|;"',
    "**",
    "**/",
    "./",
    "src",
    "SRC",
    "scr",
    "api",
    "docs",
    "[id]",
    ".ts",
    "*.md",
    "{ts, c}",
]


def odd_value(chance):
    if chance.random() < 0.4:
        return "".join(chance.choices(PIECES, k=chance.randint(1, 7)))
    value = chance.choice(["src/**/*.{ts,tsx}", "docs/*.md, app/[id]/**", "**/lib/*.[ch]", "packages/ui/**, !**/*.c"])
    at = chance.randrange(len(value))
    return chance.choice(
        [value[: at + 1], value[:at] + value[at + 1 :], value[:at] + chance.choice(PIECES) + value[at:]]
    )


@pytest.mark.parametrize("dialect", ALL, ids=lambda dialect: dialect.id)
@pytest.mark.filterwarnings("ignore::FutureWarning")
def test_every_suggestion_is_true(dialect, rounds=150):
    chance = random.Random(7)
    confirmed = 0
    for _ in range(rounds):
        value, base = odd_value(chance), chance.choice([ROOT, ROOT, ROOT, f"{ROOT}/src"])
        path = chance.choice([*FILES, "src/a, b/{c} (d).ts", "src/!x/#y", "src/a*b/[.md", "../out/x.ts"])
        whole = "/out/x.ts" if path.startswith("..") else f"{ROOT}/{path}"
        suggestions = explained(dialect, value, path, base)
        assert len(suggestions) <= 3
        assert suggestions or dialect.matches(tuple(dialect.split(value)), base, whole)
        assert all(
            dialect.matches(suggestion.patterns, base, whole) for suggestion in suggestions if suggestion.patterns
        )
        for suggestion in suggestions + diagnosed(dialect, value, base):
            assert suggestion.reason.endswith(".")
            if suggestion.patterns:
                assert suggestion.file_count == plain_count(dialect, suggestion.patterns, base)
                confirmed += 1
    assert confirmed > rounds / 2
