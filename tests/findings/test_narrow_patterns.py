"""Rules that nearly match a file, as `why` and `check` report them."""

import json

import pytest
from auditing import findings_of
from sandbox import with_header

from whatloads.analysis.why import explain
from whatloads.cli import main
from whatloads.globs.advice.near_misses import near_miss
from whatloads.globs.rules import index_of, rules_of

RULE = ".claude/rules/api-tests.md"
TESTS = {f"app/Tests/{name}/{name}Tests.cs": "x" for name in ("Cart", "Order", "User", "Tax", "Mail")}
A_TEST = "app/Tests/Cart/CartTests.cs"
HELPERS = {"app/Tests/Seeder.cs": "x", "app/Tests/Fixture.cs": "x"}


@pytest.fixture
def ask(repo, capsys):
    def ask(*words):
        assert main([*words, "--agent", "claude-code", "--format", "json"]) == 0
        return json.loads(capsys.readouterr().out)

    return ask


def rule(*patterns):
    return with_header(paths=str(list(patterns)))


@pytest.mark.parametrize(
    ("patterns", "suggested"),
    [
        (["**/Tests/*.cs"], "**/Tests/**/*.cs"),
        (["docs/**", "Tests/**/*.cs"], "**/Tests/**/*.cs"),
        (["app/Tsets/**"], "app/Tests/**"),
        (["**/Tests/**/*.cs"], None),
        (["**/Tests/**/*.ts"], None),
        (["**/Domain/*.cs"], None),
        (["**/Tests/*.cs", "!Cart*.cs"], None),
    ],
)
def test_why_gives_the_corrected_pattern_for_the_file_and_for_the_rule(repo, ask, patterns, suggested):
    repo.write({**TESTS, **HELPERS, RULE: rule(*patterns)})
    for words in (["why", A_TEST], ["why", RULE, "--attach", A_TEST]):
        answer = ask(*words)
        assert answer["suggested_pattern"] == suggested
        expected = [(RULE, A_TEST)] if suggested else []
        assert [(miss["rule"], miss["attachment"]) for miss in answer["near_misses"]] == expected
    if suggested:
        repo.write({RULE: rule(suggested)})
        assert [part["path"] for part in ask("why", A_TEST)["loads"]] == [RULE]


def test_why_suggests_no_pattern_for_an_agent_that_does_not_match_attachments(box):
    box.write({**TESTS, ".praisonai/rules/a.md": with_header(globs='["Tests/*.cs"]', activation="glob")})
    project, scenario = box.ask("praisonai")
    [praisonai_rule] = rules_of(project, project.context(scenario))
    assert near_miss(index_of(project.tree()), praisonai_rule, box.path(A_TEST))
    assert explain(project, scenario, box.path(A_TEST)).near_misses == ()


def test_why_and_find_agree_on_a_file_deep_in_an_ignored_folder(repo, ask):
    repo.write({".gitignore": "repos/\n", "repos/api/CLAUDE.md": "Use tabs here.\n"})
    assert ask("why", "repos/api/CLAUDE.md")["status"] == "waiting"
    assert [match["fate"] for match in ask("find", "Use tabs here")["matches"]] == ["later"]


def test_a_pattern_on_the_command_line_has_its_matches_grouped(repo, ask):
    repo.write({**TESTS, **HELPERS})
    groups = ask("globs", "--pattern", "**/*.cs")["rules"][0]["groups"]
    assert groups["by_name"] == [
        {"label": "*Tests.cs", "count": 5, "rest": False},
        {"label": "*.cs", "count": 2, "rest": True},
    ]


def test_check_hints_at_a_rule_that_misses_the_files_it_is_named_after(box):
    [finding] = findings_of(box, {**TESTS, **HELPERS, RULE: rule("**/Tests/*.cs")}, "claude-code")
    assert (finding.code, finding.severity, finding.key) == ("narrow-glob", "hint", "pattern:**/Tests/*.cs")
    assert '"**/Tests/**/*.cs"' in finding.fix


@pytest.mark.parametrize(
    "files",
    [
        pytest.param({RULE: rule("**/Tests/*.cs", "**/*Tests.cs")}, id="another pattern matches them"),
        pytest.param({"app/Tests/ATests.cs": "x", "app/Tests/BTests.cs": "x"}, id="it matches files of that name"),
        pytest.param({f"app/Tests/Mocks/M{n}.cs": "x" for n in range(6)}, id="most files below are something else"),
        pytest.param({RULE: rule("**/Tests/*.cs", "!Cart*.cs")}, id="too few are missed"),
    ],
)
def test_check_is_quiet_without_strong_evidence(box, files):
    everything = {**TESTS, **HELPERS, RULE: rule("**/Tests/*.cs"), **files}
    assert findings_of(box, everything, "claude-code", code="narrow-glob") == []


@pytest.mark.parametrize(
    ("name", "folder", "is_hinted"),
    [
        ("testing", "tests/unit", True),
        ("test-helpers", "tests/unit", False),
        ("pytest-fixtures", "tests/unit", False),
        ("conftest", "tests/unit", False),
        ("testing", "tests/fixtures/project", False),
    ],
)
def test_a_rule_for_helpers_and_the_tests_of_a_fixture_are_no_evidence(box, name, folder, is_hinted):
    files = {f"{folder}/test_{letter}.py": "x" for letter in "abcde"}
    files |= {"tests/conftest.py": "x", f".claude/rules/{name}.md": rule("tests/*.py")}
    assert bool(findings_of(box, files, "claude-code", code="narrow-glob")) == is_hinted
