"""What only Windows itself can show."""

import os
import subprocess
import sys

import pytest
from sandbox import statuses

from whatloads import paths
from whatloads.disk.store import RealStore
from whatloads.edits.safe_write import save
from whatloads.errors import SaveError
from whatloads.question import portable
from whatloads.scenario import Machine

pytestmark = pytest.mark.skipif(os.name != "nt", reason="needs Windows")


def test_the_system_folders_are_on_the_system_drive():
    machine = Machine.current({"SystemDrive": "e:", "AppData": r"\\host\profiles\ann"})
    assert machine.system_root == "E:/"
    assert machine.variables["APPDATA"] == r"\\host\profiles\ann"
    assert not paths.is_on_strange_share("//host/profiles/ann/Code")


def test_a_share_that_only_a_file_names_is_not_looked_at(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(os, "lstat", lambda path: pytest.fail(f"looked at {path}"))
        assert RealStore().node("//host.invalid/share/a.md") is None


def test_the_repo_view_takes_no_backslash_for_a_separator(box):
    box.write({"GEMINI.md": "@./docs\\a.md\n@./..\\home\\b.md\n", "docs/a.md": "MARK", "~/b.md": "MARK"})
    assert statuses(box.context("gemini-cli"))["docs/a.md"] == "loaded"
    project, scenario = portable(*box.ask("gemini-cli", home=False))
    assert "MARK" not in project.context(scenario).prompt


def test_a_junction_is_a_link(box):
    import _winapi

    box.write({"shared/a.md": "MARK", ".claude/CLAUDE.md": ""})
    junction = str(box.repo / ".claude" / "rules")
    try:
        _winapi.CreateJunction(str(box.repo / "shared"), junction)
    except OSError:
        pytest.skip("this disk has no junctions")
    project, scenario = box.ask()
    assert "MARK" in project.context(scenario).prompt
    assert project.disk().real(box.path(".claude/rules")) == box.path("shared")
    assert ".claude/rules" not in project.tree().folders


def test_a_file_that_another_program_holds_is_left_as_it_was(box):
    path = box.write({"a.md": "old"}).path("a.md")
    with open(path, "rb"), pytest.raises(SaveError, match="was not saved"):
        save(path, b"old", b"new")
    assert sorted(os.listdir(box.repo)) == [".git", "a.md"]
    assert (box.repo / "a.md").read_bytes() == b"old"


def test_a_closed_pipe_leaves_the_exit_code_of_check(box):
    box.write({"CLAUDE.md": "Be brief."})
    command = [sys.executable, "-m", "whatloads", "check", str(box.repo), "--budget", "1"]
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as child:
        child.stdout.close()
        assert (child.stderr.read(), child.wait()) == (b"", 1)
