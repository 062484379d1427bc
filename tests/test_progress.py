import io
import sys
import threading
from types import SimpleNamespace

import pytest

from whatloads.cli import arguments, main, progress
from whatloads.cli.output import as_prompt, line, warn
from whatloads.errors import UsageError
from whatloads.project import Project

COMMANDS = ["show", "compare", "globs", "find text", "why CLAUDE.md", "skills", "ladder", "cost", "init", "check"]
COMMANDS += ["report -o a.html"]


class Terminal(io.StringIO):
    encoding = "utf-8"

    def __init__(self):
        super().__init__()
        self.has_progress = threading.Event()

    def isatty(self):
        return True

    def write(self, text):
        count = super().write(text)
        if text.startswith("\r") and text.strip():
            self.has_progress.set()
        return count

    def draws_progress(self, within=10):
        self.has_progress.clear()
        return self.has_progress.wait(within)

    def rows(self):
        """Return what is left on the screen, where a carriage return goes back to the start of the row."""
        rows = []
        for written in self.getvalue().split("\n"):
            row = ""
            for piece in written.split("\r"):
                row = piece + row[len(piece) :]
            rows.append(row.rstrip())
        return rows


@pytest.fixture(autouse=True)
def every_command_is_long(box, monkeypatch):
    box.write({"CLAUDE.md": "text"})
    monkeypatch.chdir(box.repo)
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("NO_COLOR", "1")
    monkeypatch.setattr(progress, "QUIET_SECONDS", 0)
    monkeypatch.setattr(progress, "_REDRAW_SECONDS", 0.005)
    monkeypatch.setattr(progress.console, "is_terminal", lambda stream: stream.isatty())  # Windows asks for a console.


@pytest.fixture
def run_in_terminal(monkeypatch):
    """Run a function as a command that knows nothing about progress, and return the screen."""

    def run(command, stdout=None):
        terminal = Terminal()
        monkeypatch.setattr(sys, "stderr", terminal)
        monkeypatch.setattr(sys, "stdout", stdout or terminal)
        monkeypatch.setattr(arguments, "parse", lambda _: (SimpleNamespace(run=command), terminal))
        main([])
        return terminal.rows()

    return run


@pytest.mark.parametrize("command", COMMANDS)
def test_a_terminal_sees_a_line_that_is_erased(command, monkeypatch):
    terminal, tree = Terminal(), Project.tree
    monkeypatch.setattr(sys, "stderr", terminal)
    monkeypatch.setattr(Project, "tree", lambda project: terminal.has_progress.wait(10) and tree(project))
    assert main(command.split()) == 0
    assert terminal.has_progress.is_set()
    assert not any(" s  " in row for row in terminal.rows())


@pytest.mark.parametrize("command", COMMANDS)
def test_a_pipe_gets_no_progress(command, capsys):
    assert main(command.split()) == 0
    assert not {"\r", "\x1b"} & set("".join(capsys.readouterr()))


def test_the_line_makes_way_for_output_and_errors_and_comes_back(run_in_terminal):
    def command(terminal):
        for write in (line, warn):
            assert terminal.draws_progress()
            write("ok")
        assert terminal.draws_progress()
        raise UsageError("no")

    assert run_in_terminal(command) == ["ok", "ok", "whatloads: no", ""]


def test_the_line_does_not_draw_over_a_question(run_in_terminal):
    def command(terminal):
        assert terminal.draws_progress()
        sys.stdout.write("Go on?")
        assert not terminal.draws_progress(within=0.1)

    assert run_in_terminal(command) == ["Go on?"]


@pytest.mark.parametrize("write", [line, as_prompt])
def test_the_line_ends_when_a_pager_gets_the_output(write, run_in_terminal):
    def command(terminal):
        assert terminal.draws_progress()
        write("ok")
        assert not terminal.draws_progress(within=0.1)

    assert run_in_terminal(command, stdout=io.TextIOWrapper(io.BytesIO())) == [""]


def test_a_step_is_named_in_one_harmless_row_until_it_ends(run_in_terminal):
    def command(terminal):
        with progress.progress_line() as set_activity:
            set_activity("\x1b[2J\n" + "long " * 50)
            assert terminal.draws_progress() and terminal.draws_progress()
            [row] = terminal.rows()
            assert "long" in row and "\x1b" not in row and len(row) < 80
        assert terminal.draws_progress() and terminal.draws_progress()
        assert terminal.rows()[0].endswith("Reading the repository...")

    assert run_in_terminal(command) == [""]


def test_a_quick_command_draws_nothing(run_in_terminal, monkeypatch):
    def command(terminal):
        assert not terminal.draws_progress(within=0.1)

    monkeypatch.setattr(progress, "QUIET_SECONDS", 60)
    assert run_in_terminal(command) == [""]


def test_items_are_counted_as_they_are_taken():
    activities = []
    assert list(progress.counted(activities.append, "Rule", "ab")) == ["a", "b"]
    assert activities == ["Rule 1 of 2", "Rule 2 of 2"]
