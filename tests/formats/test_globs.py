import csv
import random
import shutil
import subprocess
from pathlib import Path
from unittest.mock import Mock

import pytest
import regex

from whatloads.agents.registry import SOURCES
from whatloads.disk.ignore import IgnoreFiles
from whatloads.disk.store import RealStore
from whatloads.disk.tree import Scanner
from whatloads.formats.globs import claude, gitignore, intent, vscode
from whatloads.formats.globs.engine import GlobError, compile_regex

with (Path(__file__).parents[1] / "data" / "copilot-vscode.tsv").open(encoding="utf-8", newline="") as file:
    VSCODE_ANSWERS = list(csv.reader(file, delimiter="\t", quoting=csv.QUOTE_NONE))[1:]


def vscode_matches(value, path):
    return any(vscode.matches(pattern, f"/ws/{path}") for pattern in vscode.patterns(value))


@pytest.mark.parametrize(("value", "path", "answer"), VSCODE_ANSWERS)
def test_vscode_agrees_with_its_own_matcher(value, path, answer):
    assert vscode_matches(value, path) == (answer == "true")


@pytest.mark.parametrize(
    ("value", "path", "answer"),
    [("src/**/**", "src/a.ts", False), ("src[!a]*", "src/a.ts", True), ("{,x}/**", "a", True), ("a]", "a]", False)],
)
def test_vscode_oddities(value, path, answer):
    assert vscode_matches(value, path) == answer


@pytest.mark.parametrize(
    ("pattern", "path", "answer"),
    [
        ("src/**.cs", "src/api/v1/Order.cs", True),
        ("**/*.cs", "Program.cs", False),
        ("*.cs", "src/Order.cs", False),
        ("SRC/*.CS", "src/Order.cs", True),
        ("*.{cs,ts}", "a.cs", False),
        ("[id].cs", "[id].cs", True),
        ("./a.cs", "a.cs", False),
        ("a?b", "a/b", False),
        ("É*", "é.cs", True),
    ],
)
def test_intent(pattern, path, answer):
    assert intent.matches(pattern, path) == answer


def test_claude_scope_expands_braces_and_drops_one_trailing_globstar():
    assert claude.scope(["*.{a,{b,c}}, src/**", 5]) == {
        "*.a": "*.{a,{b,c}}",
        "*.b": "*.{a,{b,c}}",
        "*.c": "*.{a,{b,c}}",
        "src": "src/**",
    }
    assert claude.scope("**") == {}


def test_claude_names_the_pattern_that_matched():
    assert gitignore.claude_match(("*.py", "src"), "x/src/a.ts") == "src"
    assert gitignore.claude_match(("src/*", "!src/a"), "src/a") is None


def test_claude_takes_a_closing_escaped_star_as_a_wildcard():
    assert gitignore.claude_match(("src\\*",), "src/a.ts")


@pytest.mark.parametrize(
    "attempt",
    [
        lambda: claude.scope("{a,b}" * 11),
        lambda: vscode.matches("{a,b}" * 11, "/a"),
        lambda: claude.excludes("{a,b}" * 11, "/a"),
        lambda: claude.excludes("/+(a|aa)+(a|aa)+(a|aa)b", "/" + "a" * 200 + "bc"),
        lambda: intent.matches("a" * 5000, "a" * 5000),
    ],
)
def test_a_pattern_that_would_explode_is_given_up(attempt):
    with pytest.raises(GlobError):
        attempt()


def test_one_chance_timeout_does_not_condemn_a_pattern(monkeypatch):
    fullmatch = Mock(side_effect=[TimeoutError, "a match", "a match"])
    monkeypatch.setattr(regex, "compile", lambda _: Mock(fullmatch=fullmatch))
    test = compile_regex("a", ignore_case=False, risky=True)
    assert test("a")
    assert test("a")


@pytest.mark.skipif(not shutil.which("git"), reason="needs git to compare with")
@pytest.mark.parametrize("seed", range(12))
def test_the_file_list_without_git_follows_the_ignore_files_as_git_does(seed, box):
    chance = random.Random(seed)
    names = ["a", "b", "Obj", "x.log", "y.c", "keep.log"]
    lines = "a b/ /a a/b **/b *.log !keep.log [Oo]bj/ a/** a/**/y.c !a *.? x* */b !*.c b/* [!a] [z-a] ! #a".split()  # noqa: SIM905
    files = {
        "/".join([*chance.choices(names[:3], k=chance.randint(0, 3)), chance.choice(names[3:])]) for _ in range(40)
    }
    box.write(dict.fromkeys(files, ""))
    box.write({f"{folder}.gitignore": "\n".join(chance.sample(lines, 4)) for folder in ("", "a/", "b/a/")})
    git = ["git", "-C", str(box.repo)]
    subprocess.run([*git, "init", "-q", "--template="], check=True)
    listed = subprocess.run([*git, "ls-files", "-co", "--exclude-standard"], check=True, capture_output=True, text=True)

    scanner = Scanner(RealStore(), box.repo.as_posix(), SOURCES.interest, IgnoreFiles(RealStore(), box.repo.as_posix()))
    assert sorted(scanner.scan().files) == sorted(listed.stdout.split())
