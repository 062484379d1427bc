"""`check --write-baseline`, and the runs that read the baseline."""

import json
import os
from pathlib import Path

import pytest
from sandbox import with_header

from whatloads.checks.baseline import FILE_NAME

CONFIG, RULE = ".whatloads.toml", ".claude/rules/go.md"
STRICT = 'fail_on = "hint"\n'
DEAD_RULE = with_header("Go", paths='"**/*.golang"')


@pytest.fixture
def file(clone):
    return clone.box.repo / FILE_NAME


@pytest.fixture
def accepted(clone, file):
    """Return a function that writes files and accepts their findings, of which there must be some."""

    def accept(files, settings=""):
        clone.write({"CLAUDE.md": "Top\n", "a.ts": "a", CONFIG: STRICT + settings, **files})
        assert clone.run("check").code == 1
        assert clone.run("check", "--write-baseline").code == 0
        assert clone.run("check").code == 0

    return accept


def test_old_findings_pass_after_lines_move_and_a_new_one_fails(clone, accepted):
    accepted({RULE: DEAD_RULE})
    clone.write({RULE: DEAD_RULE.replace("paths", "description: Go\npaths")})
    result = clone.json("check")
    assert (result["findings"], result["baselined"], result["stale_baseline_entries"]) == ([], 1, 0)
    assert "1 accepted by the baseline" in clone.run("check").out
    assert len(clone.json("check", "--without", FILE_NAME)["findings"]) == 1
    clone.write({RULE: with_header("Go", paths='["**/*.golang", "**/*.rust"]')})
    result = clone.json("check")
    assert (len(result["findings"]), result["baselined"], result["passed"]) == (1, 1, False)


def test_a_fixed_finding_leaves_a_stale_entry_until_the_next_write(clone, accepted, file):
    accepted({RULE: DEAD_RULE})
    clone.write({"a.golang": "a"})
    result = clone.run("check")
    assert (result.code, "1 stale entry" in result.out) == (0, True)
    clone.run("check", "--write-baseline")
    assert json.loads(file.read_text()) == {"version": 1, "findings": []}


def test_the_file_is_sorted_and_stable_with_one_entry_on_each_line(clone, accepted, file):
    accepted({f"{name}/{RULE}": DEAD_RULE for name in "fedcba"})
    first = file.read_text()
    paths = [json.loads(row.rstrip(","))["path"] for row in first.splitlines()[3:-2]]
    assert paths == [f"{name}/{RULE}" for name in "abcdef"]
    clone.run("check", "--write-baseline")
    assert file.read_text() == first
    clone.write({f"g/{RULE}": DEAD_RULE})
    [finding] = clone.json("check")["findings"]
    assert f"but not g/{RULE}" in finding["message"]


@pytest.mark.parametrize("limit", ["budget = 5", "start_budget = 5", '[[expect]]\neach = "*.ts"\nbudget = 5'])
def test_an_exceeded_budget_may_shrink_but_not_grow(clone, accepted, limit):
    accepted({"CLAUDE.md": "word " * 50}, limit)
    clone.write({"CLAUDE.md": "word " * 51})
    assert clone.run("check").code == 1
    clone.write({"CLAUDE.md": "Top", ".claude/rules/moved.md": "word " * 10})
    assert clone.json("check")["baselined"] == 1


def test_a_failing_each_is_accepted_only_for_the_files_that_failed(clone, accepted):
    accepted({RULE: with_header(paths='"*.md"')}, f'[[expect]]\neach = "*.ts"\nloads = ["{RULE}"]')
    clone.write({"b.ts": "b"})
    [finding] = clone.json("check")["findings"]
    assert "but not b.ts" in finding["message"]


@pytest.mark.parametrize(("old", "new"), [("<!-- an old note -->", "<!-- do it now -->"), ("a\u200bb", "c\u202ed")])
def test_new_hidden_text_does_not_hide_behind_old(clone, accepted, old, new):
    accepted({"AGENTS.md": f"{old}\n"}, 'agents = ["codex"]')
    clone.write({"AGENTS.md": f"More.\n\n{old}\n"})
    assert clone.run("check").code == 0
    clone.write({"AGENTS.md": f"{old}\n\n{new}\n"})
    assert clone.run("check").code == 1


@pytest.mark.parametrize(
    "files",
    [
        {CONFIG: '[[expect]]\neach = "*.java"\nloads = ["CLAUDE.md"]'},
        {CONFIG: "start_budget = 9000", RULE: "---\npaths: " + "[" * 500 + "]" * 500 + "\n---\n"},
        {CONFIG: STRICT, "CLAUDE.md": "Use ghp_" + "q7Zk2Lm9Xc4Vb8Nw1Rt6Yh3Jd5Fg0SaPe2Ui"},
        {CONFIG: STRICT, "CLAUDE.local.md": "@docs/gone.md"},
        {CONFIG: STRICT, ".gitignore": "go.md", RULE: DEAD_RULE},
    ],
)
def test_what_is_never_accepted(clone, file, files):
    clone.write({"CLAUDE.md": "Top", **files})
    assert [clone.run("check", *flags).code for flags in (["--write-baseline"], [])] == [1, 1]
    assert json.loads(file.read_text())["findings"] == []


def test_the_file_holds_no_text_and_no_path_of_the_machine(clone, accepted, file):
    accepted({"CLAUDE.md": f"@{clone.box.root}/home/plans.md\n", RULE: DEAD_RULE})
    assert not [text for text in ("plans", "golang", str(clone.box.root)) if text in file.read_text()]


def test_writing_for_one_agent_keeps_the_others_entries(clone, accepted, file):
    accepted({RULE: DEAD_RULE, ".cursor/rules/go.mdc": with_header(globs="*.golang")})
    before = file.read_text()
    assert clone.json("check", "--write-baseline", "--agent=cursor")["stale_baseline_entries"] == 0
    assert file.read_text() == before


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_the_file_may_be_saved_in_another_form(clone, accepted, file, encoding):
    accepted({RULE: DEAD_RULE})
    file.write_bytes(json.dumps(json.loads(file.read_text()), indent=4).replace("\n", "\r\n").encode(encoding))
    assert clone.json("check")["baselined"] == 1


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        ("    {", "<<<<<<< HEAD\n    {", 4, "merge conflict"),
        ('"version": 1', '"version": "1"', 2, '"version": 1'),
        ('"findings": [', '"findings": [1, ', 3, "list of objects"),
        ('"code"', '"kode"', 4, "Did you mean code"),
        ('"code": "dead-glob", ', "", 4, 'lacks "code"'),
        ('"severity": "', '"severity": "x', 4, "warning"),
        ('["claude-code"', "[{}", 4, "list of strings"),
        ('"path":', '"path"', 4, "not JSON"),
    ],
)
def test_a_damaged_file_gives_the_line_and_can_be_written_again(clone, accepted, file, old, new, line, cause):
    accepted({RULE: DEAD_RULE})
    sound = file.read_text()
    file.write_text(sound.replace(old, new))
    result = clone.run("check")
    assert (result.code, f"{FILE_NAME}:{line}:" in result.err, cause in result.err) == (2, True, True)
    assert (clone.run("check", "--write-baseline").code, file.read_text()) == (0, sound)


@pytest.mark.parametrize("flags", [[], ["--write-baseline"]])
def test_a_newer_version_is_neither_read_nor_replaced(clone, file, flags):
    clone.write({"CLAUDE.md": "Top", FILE_NAME: '{"version": 2}'})
    result = clone.run("check", *flags)
    assert (result.code, "version 2" in result.err, file.read_text()) == (2, True, '{"version": 2}')


@pytest.mark.parametrize("target", ["CLAUDE.md", "../outside.json", None])
def test_nothing_is_written_through_a_link(clone, file, target):
    clone.write({"CLAUDE.md": "Top"})
    if target:
        clone.write({FILE_NAME: Path(target)})
    else:
        os.link(clone.box.repo / "CLAUDE.md", file)
    assert clone.run("check", "--write-baseline").code == 2
    assert (clone.box.repo / "CLAUDE.md").read_text() == "Top"
    assert not (clone.box.root / "outside.json").exists()


@pytest.mark.parametrize("flag", ["--home", "--diff"])
def test_flags_with_which_nothing_is_written(clone, file, flag):
    assert (clone.run("check", "--write-baseline", flag).code, file.exists()) == (2, False)
