"""A signal or a closed terminal leaves no process, no scratch folder and no broken terminal behind."""

import contextlib
import os
import re
import select
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from verify.launching import on_linux, pose_as_claude

from whatloads.cli import signals

termios = pytest.importorskip("termios")
pytestmark = on_linux
ENTER_FULL_SCREEN, LEAVE_FULL_SCREEN = b"\x1b[?1049h", b"\x1b[?1049l"
ENDINGS = ["SIGTERM", "SIGHUP", "closed terminal"]
# The editor is a wrapper script whose child leaves the terminal raw.
EDITOR = '#!/bin/sh\nstty raw -echo\nsh -c \'{trap}"{python}" "{wait}"\'\n'
# The process that waits also announces itself. A shell could miss a signal between an `echo` and a `sleep`.
WAIT = """import signal, time
signal.signal(signal.SIGINT, signal.SIG_DFL)
print("EDITING", flush=True)
time.sleep(600)
"""
# If the tests run under nohup, the app would inherit the ignored signal and rightly keep ignoring it.
START = """import os, signal, sys
signal.signal(signal.SIGHUP, signal.SIG_DFL)
os.login_tty(0)
os.execv(sys.executable, [sys.executable, *sys.argv[1:]])
"""


class Session:
    """whatloads in a pseudo-terminal, as the leader of its session."""

    def __init__(self, box, arguments):
        self.scratch = box.root / "scratch"
        self.scratch.mkdir(exist_ok=True)
        self.output = b""
        self.master, self.slave = os.openpty()
        termios.tcsetwinsize(self.slave, (36, 120))
        self.modes = termios.tcgetattr(self.slave)
        self.process = subprocess.Popen(
            [sys.executable, "-c", START, "-m", "whatloads", *map(str, arguments)],
            stdin=self.slave,
            env={**os.environ, "TMPDIR": str(self.scratch), "TERM": "xterm-256color", "COLUMNS": "120", "LINES": "36"},
            cwd=box.repo,
        )

    def until(self, condition):
        deadline = time.monotonic() + 60
        while not condition():
            assert time.monotonic() < deadline, self.output[-2000:]
            self.read()

    def read(self):
        if select.select([] if self.master is None else [self.master], [], [], 0.005)[0]:
            self.output += os.read(self.master, 1 << 16)

    def sees(self, text):
        self.until(lambda: text.encode() in re.sub(rb"\x1b\[[0-9;]*m", b"", self.output))

    def press(self, keys, then):
        self.output = b""
        os.write(self.master, keys.encode())
        self.sees(then)

    def processes(self):
        """Return all that it started, by the scratch folder in their environment."""
        running = []
        for folder in Path("/proc").glob("[0-9]*"):
            with contextlib.suppress(OSError):
                if f"TMPDIR={self.scratch}".encode() in (folder / "environ").read_bytes():
                    running.append(int(folder.name))
        return running

    def end_cleanly(self, how):
        if how == "closed terminal":
            os.close(self.master)
            self.master = None
        else:
            self.process.send_signal(getattr(signal, how))
        self.until(lambda: self.process.poll() is not None)
        self.until(lambda: not self.processes())
        assert list(self.scratch.iterdir()) == []
        if self.master is not None:
            self.read()
            assert self.process.returncode == 128 + getattr(signal, how)
            assert self.output.rfind(LEAVE_FULL_SCREEN) >= self.output.rfind(ENTER_FULL_SCREEN)
            assert termios.tcgetattr(self.slave) == self.modes
            assert b"Traceback" not in self.output


@pytest.fixture
def start(box):
    box.write({"CLAUDE.md": "Walrus"})
    sessions = []

    def start(*arguments):
        sessions.append(Session(box, arguments))
        return sessions[-1]

    yield start
    for session in sessions:
        session.process.kill()
        session.process.wait()
        for descriptor in filter(None, (session.master, session.slave)):
            os.close(descriptor)


@pytest.mark.parametrize("how", ENDINGS)
@pytest.mark.parametrize("command", [".", "demo", "tour"])
def test_the_running_app(start, command, how):
    session = start(command)
    session.sees("tokens")
    session.end_cleanly(how)


@pytest.mark.parametrize("how", ENDINGS)
@pytest.mark.parametrize("moment", ["the folder is made", "the terminal is taken"])
def test_during_start_up(start, moment, how):
    session = start("demo")
    if moment == "the folder is made":
        session.until(lambda: any(session.scratch.glob("whatloads-*")))
    else:
        session.until(lambda: ENTER_FULL_SCREEN in session.output)
    session.end_cleanly(how)


def open_editor(start, box, monkeypatch, trap=""):
    editor = EDITOR.format(trap=trap, python=sys.executable, wait=box.path("~/wait.py"))
    box.write({"~/ed": editor, "~/wait.py": WAIT})
    os.chmod(box.path("~/ed"), 0o755)
    monkeypatch.setenv("EDITOR", "~/ed")
    session = start("demo")
    session.sees("GEMINI.md")
    session.press("jj", then="Loaded")
    session.press("e", then="EDITING")
    return session


@pytest.mark.parametrize(("how", "trap"), [*((how, "") for how in ENDINGS), ("SIGTERM", 'trap "" TERM HUP; ')])
def test_while_the_editor_is_open(start, box, monkeypatch, how, trap):
    open_editor(start, box, monkeypatch, trap).end_cleanly(how)


def test_ctrl_c_in_the_editor_does_not_end_the_app(start, box, monkeypatch):
    session = open_editor(start, box, monkeypatch, "stty isig; ")
    session.press("\x03", then="The editor")
    session.press("?", then="Help")
    session.end_cleanly("SIGTERM")


@pytest.mark.parametrize("how", ENDINGS)
@pytest.mark.parametrize("command", [[], ["verify"]], ids=["app", "command"])
def test_while_verifying(start, box, monkeypatch, command, how):
    pose_as_claude(box, monkeypatch, "time.sleep(600)")
    session = start(*command, "--agent", "claude-code")
    if not command:
        session.sees("Walrus")
        session.press("v", then="◌")
    session.sees("Waiting for")
    session.end_cleanly(how)


def test_an_unsaved_pattern_is_printed(start):
    session = start("--agent", "claude-code")
    session.sees("Walrus")
    session.press("]", then="3 Skills")
    session.press("]", then="3 Globs")
    session.press("n", then="A new rule")
    session.press("lib/TYPED", then="lib/TYPED")
    session.end_cleanly("SIGTERM")
    assert b"lib/TYPED" in session.output.rpartition(LEAVE_FULL_SCREEN)[2]


def test_signals_wait_for_the_end_of_a_deferred_block():
    steps = []
    with pytest.raises(signals.Terminated) as raised, signals.handled(), signals.deferred():
        signal.raise_signal(signal.SIGTERM)
        signal.raise_signal(signal.SIGINT)
        steps.append("cleaned up")
    assert (steps, raised.value.exit_code) == (["cleaned up"], 143)
