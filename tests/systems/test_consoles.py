"""Pipes with Windows' code pages, and the editor."""

import io
import json
import os
import sys

import pytest

from whatloads.cli import console, main, output
from whatloads.errors import UsageError
from whatloads.presentation.signs import GLYPHS, SEVERITY_GLYPHS
from whatloads.tui import editor


@pytest.fixture
def piped(monkeypatch):
    def piped(write):
        stream = io.TextIOWrapper(io.BytesIO(), "cp1252", newline="\r\n", write_through=True)
        with monkeypatch.context() as patch:
            patch.setattr(sys, "stdout", stream)
            write()
        return stream.buffer.getvalue()

    return piped


@pytest.mark.parametrize("command", ["show", "skills", "compare", "ladder", "globs", "check", "agents"])
def test_our_own_signs_are_ascii_in_a_code_page(piped, tmp_path, monkeypatch, command):
    from whatloads import demo

    monkeypatch.chdir(demo.write(str(tmp_path / "home")))
    printed = piped(lambda: main([command]))
    assert len(printed) > 100
    assert printed.isascii()
    assert b"\\u" not in printed


def test_no_two_statuses_or_severities_share_a_plain_sign():
    for signs in (GLYPHS, SEVERITY_GLYPHS):
        plain = {console.legible(sign, "ascii") for sign in signs.values()}
        assert len(plain) == len("".join(plain)) == len(signs)


def test_names_outside_the_code_page_stay_distinct(piped):
    assert piped(lambda: output.line("é 規.md")) == b"\xe9 \\u898f.md\r\n"


def test_a_piped_prompt_and_markdown_are_utf8_with_their_own_line_ends(piped):
    assert piped(lambda: output.as_prompt("規\r\n→\n")) == "規\r\n→\n".encode()
    assert piped(lambda: output.as_markdown("規\n→")) == "規\n→\n".encode()


def test_json_holds_nothing_that_a_workflow_log_obeys(piped):
    text = "##[error]a ###[group]b ##VSO[task]c \\##[d"
    printed = piped(lambda: output.as_json({"text": text}))
    assert b"#\\u0023[error]" in printed
    assert b"##[" not in printed and b"##VSO[" not in printed
    assert json.loads(printed)["text"] == text


@pytest.fixture
def programs(tmp_path, monkeypatch):
    """Windows' way to find an editor."""
    monkeypatch.setattr(editor, "_WINDOWS", True)
    folder = tmp_path / "Program Files"
    folder.mkdir()
    for name in ("code", "code.cmd", "notepad.exe", "notepad++.exe"):
        (folder / name).touch()
    return folder


@pytest.mark.parametrize(
    ("written", "program", "words"),
    [
        ("", "notepad.exe", ["/a.md"]),
        ("code --wait", "code.cmd", ["--wait", "--goto", "/a.md:3"]),
        ("{}/notepad++.exe", "notepad++.exe", ["-n3", "/a.md"]),
        ('"{}/notepad++" -multiInst', "notepad++.exe", ["-multiInst", "-n3", "/a.md"]),
    ],
)
def test_editors_on_windows(programs, written, program, words):
    editor_path, *rest = editor.command({"PATH": str(programs), "EDITOR": written.format(programs)}, "/a.md", 3)
    assert (os.path.normpath(editor_path), rest) == (str(programs / program), words)


def test_the_editor_never_comes_from_the_repository(programs, monkeypatch):
    monkeypatch.chdir(programs)
    with pytest.raises(UsageError, match="was not found"):
        editor.command({"PATH": f".{os.pathsep}", "EDITOR": "code"}, "/a.md", 1)


def test_a_batch_file_is_given_no_name_that_it_would_run(programs):
    with pytest.raises(UsageError, match="would take the &"):
        editor.command({"PATH": str(programs), "EDITOR": "code"}, "/q&a.md", 1)
