"""The working tree is compared as git would commit it, and no filter runs."""

import hashlib
import json
import os
import random
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from diff_repository import CLAUDE, edits, moves, omissions
from sandbox import with_header

from whatloads.disk.git import Git
from whatloads.disk.revision import Blobs
from whatloads.disk.store import LARGEST_FILE
from whatloads.disk.working_tree import WorkingTree

ROT13 = "tr a-zA-Z n-za-mN-ZA-M"


def touch(path):
    os.utime(path, (1_000_000_000.5, 1_000_000_000.5))


def check_out_again(repo, path):
    os.remove(path)
    repo.git("checkout", "--", path)


@pytest.fixture
def filtered(repo, box):
    """Markdown files have a filter, which leaves the file `ran` behind."""
    for kind in ("clean", "smudge"):
        repo.git("config", f"filter.rot.{kind}", f"touch '{box.root}/ran'; {ROT13}")
    repo.commit({".gitattributes": "*.md filter=rot\n", "CLAUDE.md": "Zebra one\n", "docs/other.md": "Zebra\n"})
    check_out_again(repo, "CLAUDE.md")
    (box.root / "ran").unlink()
    return repo


@pytest.mark.parametrize(
    ("attributes", "data"),
    [
        ("ident", b"Version $Id$\n"),
        ("text eol=crlf", b"One\nTwo\n"),
        ("text=auto eol=crlf ident", b"One $Id$\nTwo\n"),
        ("-text", b"One\r\nTwo\n"),
        ("working-tree-encoding=UTF-16 text eol=crlf", "Größe\n".encode("utf-16")),
        ("working-tree-encoding=UTF-16LE-BOM", "Größe\n".encode("utf-16")),
        ("working-tree-encoding=ISO-8859-1", "Größe\n".encode("latin-1")),
    ],
)
def test_a_clean_tree_is_no_change_whatever_its_attributes(repo, attributes, data):
    repo.commit({".gitattributes": f"CLAUDE.md {attributes}\n", "CLAUDE.md": data})
    check_out_again(repo, "CLAUDE.md")
    assert repo.is_no_change("HEAD")
    touch("CLAUDE.md")
    assert repo.is_no_change("HEAD")


def test_the_stored_form_of_every_file_is_the_one_that_git_adds(repo):
    choose = random.Random(7).choice
    pieces = [b"word", b"\r\n", b"\n", b"\r\n", b"$Id$", b"$Id: 12 $", b"$Id: a\nb $", b"\r", b"\x01", b"x" * 200]
    choices = ["", "text", "-text", "text=auto", "eol=lf", "text=auto eol=crlf", "crlf", "-crlf", "ident", "binary"]
    names = [f"f{number}" for number in range(150)]

    def contents():
        return {name: b"".join(choose(pieces) for _ in range(5)) for name in names}

    for autocrlf in ("false", "true", "input"):
        repo.git("config", "core.autocrlf", autocrlf)
        repo.write({**contents(), ".gitattributes": "".join(f"{name} {choose(choices)}\n" for name in names)})
        with closing(Git(Path.cwd().as_posix())) as git:
            ours = {name: file.id for name, file in WorkingTree(Blobs(git)).snapshot().files.items()}
        repo.git("add", "-A")
        staged = (line.split() for line in repo.git("ls-files", "--stage").splitlines())
        assert ours == {fields[3]: fields[1] for fields in staged}


def test_an_edit_is_shown_in_the_stored_form(repo):
    repo.commit({".gitattributes": "CLAUDE.md ident text eol=crlf\n", "CLAUDE.md": "Version $Id$\n"})
    check_out_again(repo, "CLAUDE.md")
    repo.write({"CLAUDE.md": Path("CLAUDE.md").read_bytes() + b"More\r\n"})
    assert edits(repo.claude("HEAD")) == {("CLAUDE.md", "prompt"): ["+More"]}


def test_touched_files_of_a_windows_checkout_are_no_change(repo, box, monkeypatch):
    repo.commit({"AGENTS.md": "One\nTwo\n", "CLAUDE.md": Path("AGENTS.md")})
    repo.git("clone", "-c", "core.autocrlf=true", "-c", "core.symlinks=false", ".", box.root / "windows")
    monkeypatch.chdir(box.root / "windows")
    touch("AGENTS.md")
    touch("CLAUDE.md")
    assert repo.is_no_change("HEAD")


def test_a_clean_file_with_a_filter_is_no_change(filtered, box):
    assert filtered.is_no_change("HEAD")
    assert "CLAUDE.md" in filtered.json("HEAD")["notices"][0]["message"]
    assert not (box.root / "ran").exists()


@pytest.mark.parametrize(
    ("files", "changed"),
    [
        ({"CLAUDE.md": "Zebra one\nZebra two\n"}, True),
        ({"CLAUDE.md": "Zebra two\n"}, None),
        ({".claude/rules/new.md": with_header("Zebra", paths="Zebra/**")}, True),
        ({".claude/skills/new/SKILL.md": with_header(name="new", description="Zebra")}, True),
    ],
)
def test_an_edit_behind_a_filter_is_named_and_never_printed(filtered, box, files, changed):
    filtered.write(files)
    assert omissions(filtered.json("HEAD")) == dict.fromkeys(files, ("filter", changed))
    for out in filtered.outputs("HEAD"):
        assert next(iter(files)) in out
        assert "Zebra" not in out
        assert "no change" not in out.lower()
    assert not (box.root / "ran").exists()


def test_an_edited_file_with_a_filter_is_among_the_agents_changes(filtered):
    filtered.write({"CLAUDE.md": "Zebra one\nZebra two\n"})
    uncommitted = filtered.claude("HEAD")
    filtered.commit({})
    for agent in (uncommitted, filtered.claude("HEAD~", "HEAD")):
        assert [(change["path"], change["edited"]) for change in agent["changes"]] == [("CLAUDE.md", True)]
        assert agent["texts"] == []


def test_a_filter_that_only_the_revisions_had_is_noticed(filtered):
    filtered.commit({"CLAUDE.md": "Zebra two, and more\n"})
    filtered.commit({".gitattributes": ""})
    assert omissions(filtered.json("HEAD~2", "HEAD~")) == {"CLAUDE.md": ("filter", True)}


def test_git_status_settles_a_touched_file_with_a_filter(filtered):
    touch("CLAUDE.md")
    assert omissions(filtered.json("HEAD")) == {"CLAUDE.md": ("filter", None)}
    assert filtered.git("status", "--porcelain") == ""
    assert filtered.is_no_change("HEAD")


def test_a_filtered_file_that_no_agent_reads_is_of_no_interest(filtered):
    filtered.write({"docs/other.md": "Zebra, edited\n", "notes.md": "Zebra\n"})
    assert filtered.is_no_change("HEAD")


def test_an_lfs_file_is_compared_by_its_checksum(repo):
    text = b"Zebra one\n"
    pointer = f"version https://git-lfs.github.com/spec/v1\noid sha256:{hashlib.sha256(text).hexdigest()}\nsize 10\n"
    repo.commit({".gitattributes": "CLAUDE.md filter=lfs -text\n", "CLAUDE.md": pointer})
    repo.write({"CLAUDE.md": text})
    assert repo.is_no_change("HEAD")
    repo.write({"CLAUDE.md": "Zebra two\n"})
    assert omissions(repo.json("HEAD")) == {"CLAUDE.md": ("filter", True)}
    assert "Zebra" not in "".join(repo.outputs("HEAD"))


@pytest.mark.parametrize("flag", ["--skip-worktree", "--assume-unchanged"])
def test_edits_that_git_overlooks_are_left_out(repo, flag):
    repo.commit({"CLAUDE.md": "Team\n"})
    repo.git("update-index", flag, "CLAUDE.md")
    repo.write({"CLAUDE.md": "Team\nZebra\n"})
    assert repo.is_no_change("HEAD")
    os.remove("CLAUDE.md")
    assert repo.is_no_change("HEAD")


def test_an_ignored_link_in_a_folders_place_is_not_followed(repo, box):
    repo.commit({".claude/rules/a.md": "Team\n"})
    os.rename(".claude/rules", box.root / "mine")
    repo.write({".claude/rules": box.root / "mine", "../mine/a.md": "Zebra\n", ".git/info/exclude": "rules\n"})
    assert edits(repo.claude("HEAD")) == {(".claude/rules/a.md", "prompt"): ["-Team"]}


def test_a_file_that_is_moved_without_git_gains_a_rule(repo):
    repo.commit({".claude/rules/web.md": with_header(paths="web/**"), "api/a.ts": "code"})
    os.rename("api", "web")
    assert repo.claude("HEAD")["rules"][0]["gained"] == ["web/a.ts"]


def test_a_changed_file_that_is_too_large_is_named(repo):
    repo.commit({"AGENTS.md": b"x" * (LARGEST_FILE + 1)})
    touch("AGENTS.md")
    assert repo.is_no_change("HEAD", "--agent", "opencode")
    repo.write({"AGENTS.md": b"y" * (LARGEST_FILE + 1)})
    assert omissions(repo.json("HEAD", "--agent", "opencode")) == {"AGENTS.md": ("limit", True)}


def test_a_repository_with_sha256_ids(repo, box, monkeypatch):
    repo.git("init", "--object-format=sha256", box.root / "other")
    monkeypatch.chdir(box.root / "other")
    skill = {"SKILL.md": with_header(name="s", description="d"), "steps.md": "Steps\n"}
    repo.commit({f"../other/.claude/skills/s/{name}": text for name, text in skill.items()})
    touch(".claude/skills/s/steps.md")
    assert repo.is_no_change("HEAD")


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere, file names do not depend on the locale")
def test_the_answer_is_the_same_under_a_locale_that_is_not_utf8(repo):
    def in_ascii(*words):
        variables = {**os.environ, "LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
        command = [sys.executable, "-m", "whatloads", "diff", *words, "--format", "json"]
        return json.loads(subprocess.run(command, env=variables, capture_output=True, check=True).stdout)

    files = {".claude/rules/règles.md": "Rule\n", "été/größe.md": "Import\n", "été/CLAUDE.md": "Nested\n"}
    repo.commit({**files, "CLAUDE.md": "@./été/größe.md\n"})
    assert not in_ascii("HEAD")["changed"]
    repo.write({name: f"{text}More\n" for name, text in files.items()})
    answer = in_ascii("HEAD", "--dir", "été", *CLAUDE)
    assert moves(answer["agents"][0]).keys() == files.keys()
    assert answer == repo.json("HEAD", "--dir", "été", *CLAUDE)
