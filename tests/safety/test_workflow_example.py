"""The workflow in the docs, with its commenting step run against a stand-in for `gh`."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from whatloads.cli.diff_markdown import MARKER

PAGE = (Path(__file__).parents[2] / "docs/ci.md").read_text(encoding="utf-8")
WORKFLOW = yaml.safe_load(re.findall(r"```yaml\n(name: .*?)```", PAGE, re.DOTALL)[0])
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


@pytest.fixture
def run_step(repo, box):
    """Return a function that runs the step on a pull request with some comments, and returns its comments after."""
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

    def run(comments, is_fork="false"):
        state = box.root / "comments.json"
        state.write_text(json.dumps(comments))
        variables = {
            "PATH": f"{box.root}/bin:{os.environ['PATH']}",
            "COMMENTS": str(state),
            "GITHUB_BASE_REF": "main",
            "GITHUB_REPOSITORY": "team/shop",
            "GITHUB_STEP_SUMMARY": str(box.root / "summary.md"),
            "RUNNER_TEMP": str(box.root),
            "PR": "7",
            "IS_FORK": is_fork,
        }
        script = WORKFLOW["jobs"]["check"]["steps"][-1]["run"]
        subprocess.run(["bash", "-e", "-c", script], env=os.environ | variables, check=True)
        return json.loads(state.read_text())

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
    assert run_step(OTHERS, is_fork="true") == OTHERS
    assert "CLAUDE.md" in (box.root / "summary.md").read_text(encoding="utf-8")


def test_the_marker_also_opens_a_comment_without_changes(repo):
    repo.commit({"CLAUDE.md": "One\n"})
    assert repo.text("HEAD", "--format", "markdown").startswith(f"{MARKER}\n")


def test_the_workflow_may_upload_sarif_from_a_private_repository():
    assert WORKFLOW["permissions"].items() >= {"actions": "read", "security-events": "write"}.items()
