"""`whatloads init`."""

import random
import tomllib
from pathlib import Path

import pytest
from sandbox import with_header
from test_worst_case import random_repository

CONFIG, RULE = ".whatloads.toml", '.claude/rules/é "api" [1].md'


def written(clone):
    return tomllib.loads((clone.box.repo / CONFIG).read_text(encoding="utf-8"))


def test_the_file_passes_today_and_catches_growth_and_a_lost_rule(clone):
    clone.write({"CLAUDE.md": "word " * 1000, RULE: with_header(paths='"src/**"'), "src/a.ts": "a"})
    clone.write({"src/a.c": "a", "src/bb.ts": "b"})
    assert clone.run("init", "src").code == 0
    result, settings = clone.json("check"), written(clone)
    assert (result["passed"], result["tests"], result["notices"]) == (True, 1, [])
    assert settings["expect"] == [{"agents": ["claude-code"], "attach": ["src/a.ts"], "loads": [RULE]}]
    assert 1.1 < settings["start_budget"] / result["costs"][0]["at_start"] < 1.2
    clone.write({"CLAUDE.md": "word " * 1300, RULE: with_header(paths='"*.md"')})
    codes = sorted(finding["code"] for finding in clone.json("check")["findings"] if finding["severity"] == "error")
    assert codes == ["expectation", "over-budget", "over-budget"]


@pytest.mark.parametrize("seed", range(2))
def test_no_budget_or_test_fails_in_a_random_repository(clone, seed):
    clone.write({path: text for path, text in random_repository(random.Random(seed)).items() if ".git/" not in path})
    shown = clone.json("show")["agent"]
    assert clone.run("init").code == 0
    result = clone.json("check")
    assert not [finding for finding in result["findings"] if finding["code"] in ("over-budget", "expectation")]
    assert all(limits["budget"] and limits["start_budget"] for limits in result["limits"].values())
    assert clone.json("show")["agent"] == shown


def test_an_empty_repository_gets_only_examples(clone):
    assert [clone.run(command).code for command in ("init", "check")] == [0, 0]
    assert written(clone) == {"fail_on": "error"}


def test_the_test_names_no_personal_file(clone):
    clone.write({"CLAUDE.local.md": "Mine", ".claude/settings.json": "{}"})
    clone.run("init")
    assert "expect" not in written(clone)


def test_with_an_error_today_it_says_what_makes_the_check_pass(clone):
    clone.write({"AGENTS.md": "Top", ".codex/config.toml": "not toml"})
    out = clone.run("init").out
    assert "currently fails, because of 1 error in .codex/config.toml:1" in out
    assert "whatloads check --write-baseline" in out
    assert [clone.run("check", *flags).code for flags in ([], ["--write-baseline"], [])] == [1, 0, 0]


def test_an_agent_that_cannot_be_measured_in_full_gets_no_budget(clone):
    clone.write({"CLAUDE.md": "Top", ".claude/rules/a.md": "---\npaths: " + "[" * 500 + "]" * 500 + "\n---\n"})
    assert ".claude/rules/a.md" in clone.run("init").err
    assert ("budget" in written(clone), clone.run("check").code) == (False, 0)


@pytest.mark.parametrize("files", [{CONFIG: "# mine"}, {CONFIG: Path("gone.toml")}, {"whatloads.toml": "budget = 1"}])
def test_nothing_is_written_if_there_are_settings(clone, files):
    clone.write(files)
    assert clone.run("init").code == 2
    left = {path.name: path.read_text() for path in clone.box.repo.iterdir() if path.is_file()}
    assert left == {name: text for name, text in files.items() if isinstance(text, str)}
