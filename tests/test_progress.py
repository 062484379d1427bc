import io
import re
import sys
import threading

import pytest

from whatloads.cli import main, progress
from whatloads.project import Project

COMMANDS = ["show", "compare", "globs", "find text", "why CLAUDE.md", "skills", "ladder", "check", "report -o a.html"]
SHOW_CURSOR = "\x1b[?25h"
UP_AND_ERASE = "\x1b[1A\x1b[2K"


class Terminal(io.StringIO):
    encoding = "utf-8"

    def __init__(self):
        super().__init__()
        self.has_progress = threading.Event()

    def isatty(self):
        return True

    def write(self, text):
        count = super().write(text)
        if " s  " in text:
            self.has_progress.set()
        return count


@pytest.fixture(autouse=True)
def every_command_is_long(box, monkeypatch):
    box.write({"CLAUDE.md": "text"})
    monkeypatch.chdir(box.repo)
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(progress, "QUIET_SECONDS", 0)


@pytest.mark.parametrize("command", COMMANDS)
def test_a_terminal_sees_a_line_that_is_wiped(command, monkeypatch):
    terminal, tree = Terminal(), Project.tree
    monkeypatch.setattr(sys, "stderr", terminal)
    monkeypatch.setattr(Project, "tree", lambda project: terminal.has_progress.wait(10) and tree(project))
    assert main(command.split()) == 0
    *_, last_drawing = re.finditer(r"\d s  .*?\.\.\.", terminal.getvalue())
    afterwards = terminal.getvalue()[last_drawing.end() :]
    assert SHOW_CURSOR in afterwards
    assert UP_AND_ERASE in afterwards


@pytest.mark.parametrize("command", COMMANDS)
def test_a_pipe_gets_no_progress(command, capsys):
    assert main(command.split()) == 0
    assert not {"\r", "\x1b"} & set("".join(capsys.readouterr()))


def test_items_are_counted_as_they_are_taken():
    activities = []
    assert list(progress.counted(activities.append, "Rule", "ab")) == ["a", "b"]
    assert activities == ["Rule 1 of 2", "Rule 2 of 2"]
