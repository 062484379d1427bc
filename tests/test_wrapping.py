import sys

import pytest

from whatloads.cli.output import Row, dim, height, log_rows, paragraph, print_rows, warn

REASON = "it loads once a file that matches src/very-long-name/**/*.ts is read."


@pytest.fixture
def terminal(capsys, monkeypatch):
    def open_terminal(columns):
        monkeypatch.setenv("COLUMNS", str(columns))
        monkeypatch.setenv("NO_COLOR", "1")
        monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
        monkeypatch.setattr(sys.stderr, "isatty", lambda: True)

    return open_terminal


def test_a_reason_wraps_with_a_hanging_indent(terminal, capsys):
    terminal(40)
    row = Row(["  my rules/a b.md  "], [dim(REASON)], indent=4)
    print_rows(row)
    assert capsys.readouterr().out.splitlines() == [
        "  my rules/a b.md  it loads once a file",
        "    that matches",
        "    src/very-long-name/**/*.ts is read.",
    ]
    assert height(row, 40) == 3


def test_a_pipe_gets_one_line_for_each_row(capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "20")
    print_rows(Row(["a.md  "], [REASON], indent=4))
    warn(REASON)
    assert tuple(capsys.readouterr()) == (f"a.md  {REASON}\n", f"{REASON}\n")


def test_a_path_that_is_longer_than_the_line_stays_whole(terminal, capsys):
    terminal(20)
    path = "deep-folder/" * 3 + "a.md"
    warn(f"notice: {path} is empty.")
    assert capsys.readouterr().err.splitlines() == [f"notice: {path}", "  is empty."]
    assert height(Row([path]), 19) == 3


def test_wide_characters_and_stand_ins_count_as_they_are_shown(terminal, capsys):
    terminal(12)
    print_rows(paragraph("日本語 日本語 a\u202e b", indent=2))
    assert capsys.readouterr().out.splitlines() == ["  日本語", "  日本語", "  a<U+202E>", "  b"]


def test_each_line_closes_its_own_colour(terminal, capsys, monkeypatch):
    terminal(10)
    monkeypatch.delenv("NO_COLOR")
    monkeypatch.setenv("TERM", "xterm")
    print_rows(paragraph("one ", dim("two three"), "."))
    assert capsys.readouterr().out == "one \x1b[2mtwo\x1b[0m\n\x1b[2mthree\x1b[0m.\n"


@pytest.mark.parametrize("write", [print_rows, log_rows])
@pytest.mark.parametrize("space", ["", "\u00a0", "\u3000"])
def test_no_line_begins_with_a_workflow_command(write, space, terminal, capsys):
    terminal(14)
    command = f"{space}::error::x"
    write(paragraph(f"0123456789 {command}"), Row(["0123456789 "], [command]), Row([f"  {command}"]))
    out = capsys.readouterr().out
    assert out.count("::error::") == 3
    assert not any(line.lstrip().startswith("::") for line in out.splitlines())
