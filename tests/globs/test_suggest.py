import random

import pytest
from glob_dialects import ALL

from whatloads.formats.globs.dialects import CLAUDE, COPILOT_CLI, CURSOR, INTENT, VSCODE
from whatloads.globs.advice.from_files import suggest
from whatloads.globs.index import FileIndex

ROOT = "/repo"
FILES = [
    "README.md",
    "main.ts",
    "Makefile",
    "docs/guide.md",
    "docs/Makefile",
    "docs/logo.png",
    "src/index.ts",
    "src/api/orders.ts",
    "src/api/orders.test.ts",
    "src/api/schema.json",
    "src/api/v1/users.test.ts",
    "src/web/App.tsx",
    "src/web/cart.test.ts",
    "server/OrderController.cs",
    "server/UserController.cs",
    "server/Program.cs",
]
INDEX = FileIndex(ROOT, FILES)
every_dialect = pytest.mark.parametrize("dialect", ALL, ids=lambda dialect: dialect.id)


def suggested(dialect, *attached, base=ROOT):
    return {suggestion.reason: suggestion.patterns for suggestion in suggest(INDEX, dialect, base, attached)}


@pytest.mark.parametrize("dialect", [CLAUDE, VSCODE, COPILOT_CLI, CURSOR], ids=lambda dialect: dialect.id)
def test_narrowest_first(dialect):
    assert suggest(INDEX, dialect, ROOT, ["src/api/orders.test.ts"]) == [
        ("by folder and name ending", ("src/api/**/*.test.ts",), 2),
        ("by folder and extension", ("src/api/**/*.ts",), 3),
        ("by name ending", ("**/*.test.ts",), 3),
        ("by folder", ("src/api/**",), 4),
        ("by extension", ("**/*.ts",), 6),
    ]


def test_intent_gets_a_pattern_for_the_folder_itself():
    suggestions = suggested(INTENT, "src/api/orders.ts")
    assert suggestions["by folder and extension"] == ("src/api/*.ts", "src/api/**/*.ts")
    assert suggestions["by extension"] == ("*.ts", "**/*.ts")


@every_dialect
def test_unrelated_folders_stay_apart(dialect):
    suggestions = suggested(dialect, "src/api/orders.ts", "docs/guide.md", "main.ts")
    assert suggestions["by folder"] == ("docs/**", "main.ts", "src/api/**")


def test_sibling_folders_come_apart_and_together():
    suggestions = suggest(INDEX, CURSOR, ROOT, ["src/api/orders.ts", "src/web/App.tsx"])
    assert [suggestion.patterns for suggestion in suggestions if suggestion.reason == "by folder"] == [
        ("src/api/**", "src/web/**"),
        ("src/**",),
    ]


def test_shared_words_and_names():
    controllers = suggested(CURSOR, "server/OrderController.cs", "server/UserController.cs")
    assert controllers["by name ending"] == ("**/*Controller.cs",)
    assert suggested(CURSOR, "Makefile", "docs/Makefile")["by name"] == ("**/Makefile",)
    assert "by name ending" not in suggested(CURSOR, "server/OrderController.cs")


def test_patterns_count_from_the_base():
    assert suggested(CURSOR, "src/api/orders.ts", base=f"{ROOT}/src")["by folder"] == ("api/**",)
    assert suggested(CURSOR, "docs/guide.md", base=f"{ROOT}/src") == {}
    assert suggested(VSCODE, "docs/guide.md", base="/home/me")["by folder"] == ("docs/**",)


@every_dialect
def test_nothing_attached(dialect):
    assert suggested(dialect) == suggested(dialect, "") == {}


NAMES = [
    "[id]",
    "[...all]",
    "(shop)",
    "a, b",
    "{x}",
    "{a,b}",
    "my docs",
    "!x",
    "#x",
    "a*",
    "c++",
    "a(",
    "[",
    "é",
    "a\\b",
]


@every_dialect
@pytest.mark.parametrize("name", NAMES)
def test_an_odd_folder_is_matched_and_survives_in_a_value(dialect, name):
    index = FileIndex(ROOT, [f"{name}/x.ts", "i/x.ts", "a/x.ts", "other/x.ts"])
    best = suggest(index, dialect, ROOT, [f"{name}/x.ts"])[0]
    assert (best.reason, best.file_count) == ("by folder", 1)
    assert tuple(dialect.split(best.patterns[0])) == best.patterns


@every_dialect
def test_every_suggestion_is_true(dialect, rounds=40):
    chance = random.Random(11)

    def path():
        folders = chance.choices(["src", "api", "Web", ".github", *chance.sample(NAMES, 2)], k=chance.randint(0, 3))
        name = chance.choice(["a", "b", *NAMES]) + chance.choice([".ts", ".test.ts", ".MD", "x", ".[a]", "."])
        return "/".join([*folders, name])

    for _ in range(rounds):
        files = sorted({path() for _ in range(12)})
        attached = chance.sample([*files, path()], chance.randint(1, 3))
        suggestions = suggest(FileIndex(ROOT, files), dialect, ROOT, attached)
        matched = [
            tuple(f for f in files if dialect.matches(suggestion.patterns, ROOT, f"{ROOT}/{f}"))
            for suggestion in suggestions
        ]
        assert suggestions, attached
        assert all(
            dialect.matches(suggestion.patterns, ROOT, f"{ROOT}/{file}")
            for suggestion in suggestions
            for file in attached
        )
        assert [suggestion.file_count for suggestion in suggestions] == sorted(map(len, matched))
        assert len(set(matched)) == len(matched)
