"""An export or a saved pattern never destroys a file."""

import errno
import os
from pathlib import Path

import pytest

from whatloads.edits.export import Export
from whatloads.edits.safe_write import save_within
from whatloads.errors import SaveError

OWN = "My own text."


def everything(clone):
    files = (path for path in clone.box.root.rglob("*") if path.is_file())
    return {path: path.read_bytes() for path in files}


@pytest.mark.parametrize(
    "output",
    [
        *(
            "CLAUDE.md",
            "./CLAUDE.md",
            "AGENTS.md",
            ".claude/rules/new.md",
            "../home/.claude/CLAUDE.md",
            "../alias.html",
        ),
        *("docs/style.md", "docs/imported.html", "docs/deep.html", "index.html", "notes.txt", ".whatloads.toml"),
        *("out.html", "dangling.html", "linked/new.html", "linked/../x.html", "../via.html", "hard.html", "loop.html"),
        *(".git/x.html", "docs", "nowhere/x.html", ".claude/skills/a/assets/page.html"),
    ],
)
def test_a_report_that_would_destroy_something_is_refused(clone, output):
    clone.commit({"index.html": OWN})
    clone.write({"CLAUDE.md": "@docs/style.md @docs/imported.html", "docs/style.md": "@deep.html"})
    clone.write(dict.fromkeys(["docs/imported.html", "docs/deep.html", "notes.txt", "~/notes.html"], OWN))
    clone.write({".whatloads.toml": "budget = 9000", ".claude/rules/a.md": OWN, "~/.claude/CLAUDE.md": OWN})
    clone.write({"out.html": Path("../home/notes.html"), "dangling.html": Path("../home/new.html")})
    clone.write({"linked": Path("../home"), "loop.html": Path("loop.html")})
    clone.write({"../alias.html": Path("repo/CLAUDE.md"), "../via.html": Path("repo/out.html")})
    clone.write({".claude/skills/a/SKILL.md": OWN, ".claude/skills/a/assets/page.html": OWN})
    os.link("notes.txt", "hard.html")
    before = everything(clone)
    result = clone.run("report", "-o", output, "--agent", "codex")
    assert (result.code, everything(clone)) == (2, before)
    assert output in result.err


@pytest.mark.parametrize(("name", "text"), [("old.html", "old"), ("../empty", ""), ("../link.html", Path("new.html"))])
def test_a_report_replaces_a_loose_page_and_an_earlier_report(clone, name, text):
    clone.commit({"CLAUDE.md": "First"})
    clone.write({name: text})
    assert clone.run("report", "-o", name).code == 0
    clone.commit({"CLAUDE.md": f"Second, see {name}"})
    assert clone.run("report", "-o", name).code == 0
    assert "Second" in Path(name).read_text()


@pytest.mark.parametrize("call", ["write", "fsync", "replace"])
def test_a_report_that_fails_leaves_the_earlier_one_whole(clone, monkeypatch, call):
    clone.commit({"CLAUDE.md": "First"})
    clone.run("report", "-o", "r.html")
    clone.write({"CLAUDE.md": "Second"})
    before = everything(clone)

    def fail(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(os, call, fail)
        result = clone.run("report", "-o", "r.html")
    assert (result.code, everything(clone)) == (2, before)


def test_an_export_is_refused_in_the_git_folder_in_any_letter_case(clone):
    os.makedirs(".GIT", exist_ok=True)  # On macOS and Windows, this is the repository's own .git.
    with pytest.raises(SaveError, match="git's own files"):
        Export(clone.box.ask()[0], ".GIT/page.html")


def test_a_report_can_go_to_a_device(clone):
    assert clone.run("report", "-o", os.devnull).code == 0
    assert not os.path.isfile(os.devnull)


@pytest.mark.parametrize("flag", ["--save-prompt", "--save-case"])
@pytest.mark.parametrize("output", ["CLAUDE.md", "style.txt", ".claude/settings.json", "link.txt"])
def test_verify_refuses_before_it_launches_anything(clone, flag, output):
    clone.write({"CLAUDE.md": "@style.txt", "style.txt": OWN, ".claude/settings.json": "{}", "link.txt": Path("../x")})
    result = clone.run("verify", "--agent", "claude-code", flag, output)
    assert (result.code, f"{output} cannot be written" in result.err) == (2, True)


def test_an_export_from_the_app_replaces_nothing(clone):
    clone.write({"old.md": OWN})
    with pytest.raises(SaveError, match="exists"):
        Export(clone.box.ask()[0], "old.md")


@pytest.mark.parametrize(
    ("name", "before"),
    [("~/rule.md", OWN), ("link.md", OWN), ("linked/rule.md", OWN), ("linked/new/a.md", None), ("git/new.md", None)],
)
def test_a_saved_pattern_stays_inside_the_repository(clone, name, before):
    clone.write({"~/rule.md": OWN, "link.md": Path("../home/rule.md"), "linked": Path("../home"), "git": Path(".git")})
    files = everything(clone)
    with pytest.raises(SaveError):
        save_within(clone.box.repo.as_posix(), clone.box.path(name), before and before.encode(), b"new")
    assert everything(clone) == files


def test_a_saved_pattern_follows_a_link_within_the_repository(clone):
    clone.write({"shared/rule.md": OWN, "rules": Path("shared")})
    save_within(clone.box.repo.as_posix(), clone.box.path("rules/rule.md"), OWN.encode(), b"new")
    assert Path("shared/rule.md").read_text() == "new"
