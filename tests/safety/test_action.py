"""The GitHub Action and the workflows in the docs. The scripts run against a stand-in for `gh`."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import pytest
import yaml

from whatloads.cli.diff_markdown import MARKER

ROOT = Path(__file__).parents[2]
ACTION = yaml.safe_load((ROOT / "action.yml").read_text(encoding="utf-8"))
STEPS = {step["id"]: step for step in ACTION["runs"]["steps"]}
PAGE = (ROOT / "docs/guides/ci.md").read_text(encoding="utf-8")
WORKFLOWS = [yaml.safe_load(text) for text in re.findall(r"```yaml\n(name: .*?)```", PAGE, re.DOTALL)]
BOT = "github-actions[bot]"
FAKE_GH = """
import argparse, json, os, pathlib, subprocess

parser = argparse.ArgumentParser()
parser.add_argument("command", choices=["api"])
parser.add_argument("endpoint")
parser.add_argument("--method", default="GET")
parser.add_argument("--field")
parser.add_argument("--jq")
parser.add_argument("--paginate", action="store_true")
parser.add_argument("--silent", action="store_true")
call = parser.parse_args()
state = pathlib.Path(os.environ["COMMENTS"])
comments = json.loads(state.read_text())
if call.method == "PATCH":
    [comment] = [each for each in comments if call.endpoint == f"repos/team/shop/issues/comments/{each['id']}"]
else:
    assert call.endpoint == "repos/team/shop/issues/7/comments"
if call.method == "GET":
    for first in range(0, len(comments) if call.paginate else 1, 30):
        subprocess.run(["jq", "-r", call.jq], input=json.dumps(comments[first : first + 30]).encode(), check=True)
else:
    if call.method == "POST":
        comment = {"id": 1000 + len(comments), "user": {"login": "github-actions[bot]"}}
        comments.append(comment)
    comment["body"] = pathlib.Path(call.field.removeprefix("body=@")).read_text(encoding="utf-8")
    state.write_text(json.dumps(comments))
"""


class Outcome(NamedTuple):
    code: int
    log: str
    comments: list


@pytest.fixture
def action(repo, box):
    """Return a function that runs one step as a runner would, on a pull request that adds a few tokens."""
    if os.name == "nt" or not shutil.which("jq"):
        pytest.skip("the step needs bash, and the stand-in for gh needs jq")
    repo.commit({"CLAUDE.md": "One\n"})
    repo.git("update-ref", "refs/remotes/origin/main", "HEAD")
    repo.commit({"CLAUDE.md": f"One\nTwo {MARKER}\n"})
    programs = {"gh": f"'{box.root}/gh.py'", "whatloads": "-m whatloads"}
    for name, arguments in programs.items():
        repo.write({f"../bin/{name}": f"#!/bin/sh\nexec '{sys.executable}' {arguments} \"$@\"\n"})
        (box.root / "bin" / name).chmod(0o755)
    repo.write({"../gh.py": FAKE_GH})

    def run(step, comments=(), *, is_read_only="false", **inputs):
        state = box.root / "comments.json"
        state.write_text(json.dumps(comments))
        values = {f"inputs.{name}": about["default"] for name, about in ACTION["inputs"].items()}
        values |= {f"inputs.{name.replace('_', '-')}": value for name, value in inputs.items()}
        values |= {"steps.install.outputs.command": f"{box.root}/bin/whatloads", "github.event.number": "7"}
        variables = {
            name: is_read_only if name == "IS_READ_ONLY" else values[expression.strip("${} ")]
            for name, expression in STEPS[step]["env"].items()
        }
        variables |= {
            "PATH": f"{box.root}/bin:{os.environ['PATH']}",
            "COMMENTS": str(state),
            "GITHUB_BASE_REF": "main",
            "GITHUB_REPOSITORY": "team/shop",
            "GITHUB_STEP_SUMMARY": str(box.root / "summary.md"),
            "RUNNER_TEMP": str(box.root),
        }
        command = ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", STEPS[step]["run"]]
        done = subprocess.run(command, env=os.environ | variables, stdout=subprocess.PIPE, text=True, check=False)
        return Outcome(done.returncode, done.stdout, json.loads(state.read_text()))

    return run


@pytest.fixture
def run_step(action):
    """Return a function that runs the commenting step, and returns the comments after it."""

    def run(comments, **inputs):
        outcome = action("diff", comments, comment="true", **inputs)
        assert outcome.code == 0
        return outcome.comments

    return run


def comment(number, login, body):
    return {"id": number, "user": {"login": login}, "body": body}


OTHERS = [comment(1, "someone", f"{MARKER}\nMine"), comment(2, BOT, f"Lint found this line:\n{MARKER}")]


def test_the_step_creates_one_comment_and_then_keeps_to_it(run_step):
    comments = run_step(OTHERS)
    assert comments[:-1] == OTHERS
    assert comments[-1]["body"].startswith(f"{MARKER}\n")
    assert run_step(comments) == comments


def test_the_step_edits_only_its_own_comment(run_step):
    coverage = [comment(number, BOT, "Coverage") for number in range(10, 80)]
    stale = [comment(number, BOT, f"{MARKER}\nOld") for number in (98, 99)]
    before = [*OTHERS, *coverage[:40], *stale, *coverage[40:]]
    after = run_step(before)
    assert [new["id"] for old, new in zip(before, after, strict=True) if old != new] == [99]


def test_a_fork_gets_only_the_summary(run_step, box):
    assert run_step(OTHERS, is_read_only="true") == OTHERS
    assert "CLAUDE.md" in (box.root / "summary.md").read_text(encoding="utf-8")


def test_the_marker_also_opens_a_comment_without_changes(repo):
    repo.commit({"CLAUDE.md": "One\n"})
    assert repo.text("HEAD", "--format", "markdown").startswith(f"{MARKER}\n")


def test_another_account_edits_only_its_own_comment(run_step):
    before = [comment(5, "robot", f"{MARKER}\nOld"), comment(6, BOT, f"{MARKER}\nOld")]
    after = run_step(before, comment_author="robot")
    assert (after[0] != before[0], after[1:]) == (True, before[1:])


def test_too_much_growth_fails_after_the_comment_is_written(action):
    outcome = action("diff", comment="true", max_growth="0")
    assert (outcome.code, len(outcome.comments)) == (1, 1)
    assert action("diff", max_growth="100") == Outcome(0, "", [])


def test_a_diff_that_cannot_be_made_fails_and_leaves_the_comment(action, repo):
    repo.git("update-ref", "-d", "refs/remotes/origin/main")
    before = [comment(6, BOT, f"{MARKER}\nOld")]
    outcome = action("diff", before, comment="true")
    assert (outcome.code, outcome.comments) == (2, before)
    assert "fetch-depth: 0" in outcome.log


def test_the_check_annotates_and_fails_as_asked(action, repo, box):
    repo.commit({"CLAUDE.md": "@docs/gone.md\n", "-my app/a.ts": ""})
    outcome = action("check", directory="-my app")
    assert outcome.code == 0
    assert "file=CLAUDE.md" in outcome.log
    sarif = box.root / "my findings.sarif"
    assert action("check", fail_on="hint", sarif_file=str(sarif)).code == 1
    assert json.loads(sarif.read_text())["runs"][0]["results"]


@pytest.mark.parametrize("name", ["directory", "fail_on", "comment"])
def test_a_wrong_input_is_refused_and_stays_text(action, box, name):
    assert action("check", **{name: "error $(touch ran)"}).code == 2
    assert not (box.repo / "ran").exists()


def test_no_expression_stands_in_a_script():
    scripts = [step["run"] for step in STEPS.values() if "run" in step]
    assert scripts
    assert not [script for script in scripts if "${{" in script]


def test_the_docs_name_every_input_and_use_no_other():
    assert set(re.findall(r"(?m)^\| `([a-z-]+)` \|", PAGE)) == set(ACTION["inputs"])
    for workflow in WORKFLOWS:
        [ours] = [step for step in workflow["jobs"]["check"]["steps"] if "/whatloads@" in step["uses"]]
        assert set(ours.get("with", ())) <= set(ACTION["inputs"])


def test_the_workflow_may_upload_sarif_from_a_private_repository():
    assert WORKFLOWS[-1]["permissions"].items() >= {"actions": "read", "security-events": "write"}.items()
