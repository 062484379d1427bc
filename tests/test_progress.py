import io
import sys
import threading

import pytest

from whatloads.cli import main, progress
from whatloads.project import Project

COMMANDS = ["show", "compare", "globs", "find text", "why CLAUDE.md", "skills", "ladder", "check", "report -o a.html"]


class Terminal(io.StringIO):
    encoding = "utf-8"

    def __init__(self):
        super().__init__()
        self.written = threading.Event()

    def isatty(self):
        return True

    def write(self, text):
        count = super().write(text)
        self.written.set()
        return count


@pytest.fixture(autouse=True)
def every_command_is_long(box, monkeypatch):
    box.write({"CLAUDE.md": "text"})
    monkeypatch.chdir(box.repo)
    monkeypatch.setattr(progress, "QUIET_SECONDS", 0)


@pytest.mark.parametrize("command", COMMANDS)
def test_a_terminal_sees_a_line_that_is_wiped(command, monkeypatch):
    terminal, tree = Terminal(), Project.tree
    monkeypatch.setattr(sys, "stderr", terminal)
    monkeypatch.setattr(Project, "tree", lambda project: terminal.written.wait(10) and tree(project))
    assert main(command.split()) == 0
    *drawn, wiped = filter(None, terminal.getvalue().rpartition("\r")[0].split("\r"))
    assert " s  " in drawn[0]
    assert wiped == " " * len(drawn[-1].rstrip())


@pytest.mark.parametrize("command", COMMANDS)
def test_a_pipe_gets_no_progress(command, capsys):
    assert main(command.split()) == 0
    assert "\r" not in "".join(capsys.readouterr())


def test_items_are_counted_as_they_are_taken():
    told = []
    assert list(progress.counted(told.append, "Rule", "ab")) == ["a", "b"]
    assert told == ["Rule 1 of 2", "Rule 2 of 2"]
