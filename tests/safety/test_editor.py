"""VISUAL and EDITOR are read as git reads them, and nothing from the repository is run."""

import contextlib
import os
import sys
import threading
from pathlib import Path

import pytest

from whatloads.tui import editor

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="it needs a POSIX shell")
RECORDER = '#!/bin/sh\nprintf "%s\\0" "$@" > "$HOME/arguments"\n'


class FakeApp:
    suspend = contextlib.nullcontext

    def __init__(self):
        self.errors = []

    def notify(self, message, severity):
        self.errors.append(message)


@pytest.fixture
def edit(box, monkeypatch):
    """Open a file with the given setting. Return the arguments that the editor got, or None if it did not run."""
    for name in ("~/bin/ed", "~/bin/code", "~/bin/hx", "~/my tools/ed", "planted"):
        box.write({name: RECORDER})
        os.chmod(box.path(name), 0o755)
    monkeypatch.chdir(box.repo)
    monkeypatch.setenv("PATH", os.pathsep.join(["", ".", box.path("~/bin"), os.environ["PATH"]]))

    def edit(setting, path="/a.md"):
        monkeypatch.setenv("EDITOR", setting)
        app = FakeApp()
        editor.open_file(app, path, 3, threading.Event())
        record = Path(box.path("~/arguments"))
        assert bool(app.errors) != record.exists()
        return record.read_text().split("\0")[:-1] if record.exists() else None

    return edit


@pytest.mark.parametrize(
    ("setting", "arguments"),
    [
        ("""~/bin/ed -c 'set x="a"'""", ["-c", 'set x="a"', "+3", "/a.md"]),
        ('"$HOME/my tools/ed"', ["+3", "/a.md"]),
        ("~/my\\ tools/ed", ["+3", "/a.md"]),
        ("code -w", ["-w", "--goto", "/a.md:3"]),
        ("TERM=a/b $HOME/bin/code -w", ["-w", "--goto", "/a.md:3"]),
        ("env A=b hx", ["/a.md:3"]),
        ("$(command -v ed) -x", ["-x", "+3", "/a.md"]),
        ("true && ed", ["+3", "/a.md"]),
        ('f() { ed "$1"; }; f', ["/a.md"]),
    ],
)
def test_the_shell_reads_the_setting(edit, setting, arguments):
    assert edit(setting) == arguments


def test_an_unquoted_path_with_spaces(edit, box):
    assert edit(box.path("~/my tools/ed")) == ["+3", "/a.md"]


def test_visual_comes_first(edit, monkeypatch):
    monkeypatch.setenv("VISUAL", "hx")
    assert edit("ed") == ["/a.md:3"]


def test_a_file_name_is_never_code(edit, box):
    name = "/a b'\"; touch made; $(touch made) `touch made`\n*.md"
    assert edit("ed -x", name) == ["-x", "+3", name]
    assert not (box.repo / "made").exists()


@pytest.mark.parametrize("setting", ["planted", "./planted", "env planted -x", "true && planted", "gone", "ed 'open"])
def test_a_missing_editor_or_one_in_the_repository_is_an_error(edit, setting):
    assert edit(setting) is None
