"""Helps the tests of verify to make a copy, to fake an agent with a small program, and to find the real agents."""

import os
import shutil
import sys
import textwrap
from pathlib import Path

import pytest

from whatloads.verify.copying import make_copy
from whatloads.verify.drivers import driver_for
from whatloads.verify.sandbox import ProcessSandbox

ROOT = "/case"
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="the fake programs and their checks need Linux")

_PRELUDE = """
import json, os, subprocess, sys, time, urllib.request

def post(body, path="/v1/messages"):
    data = body if isinstance(body, bytes) else json.dumps(body).encode()
    try:
        return urllib.request.urlopen(os.environ["ANTHROPIC_BASE_URL"] + path, data).read()
    except urllib.error.HTTPError:
        return b""

def send(text):
    return post({"model": "m", "system": "Vendor text.", "tools": [], "messages": [{"role": "user", "content": text}]})

def framed(name):
    label = "project instructions, checked into the codebase"
    return f"Contents of {os.path.abspath(name)} ({label}):\\n\\n{open(name).read()}" if os.path.exists(name) else ""

if "--version" in sys.argv:
    print("9.8.7 (Fake)")
    sys.exit()
"""


def copy_of(box, agent="claude-code", **scenario):
    project, scenario = box.ask(agent, **scenario)
    return make_copy(project, project.choose(scenario)[0], driver_for(agent), ROOT, lambda: None)


def pose_as_claude(box, monkeypatch, code):
    """Puts a program on PATH that runs `code`, and has scratch folders made in the folder that is returned."""
    python = Path(sys.executable).resolve()
    program = box.root / "bin" / "claude"
    program.parent.mkdir(exist_ok=True)
    program.write_text(f"#!{python} -IS\n{_PRELUDE}\n{textwrap.dedent(code)}")
    program.chmod(0o755)
    monkeypatch.setenv("PATH", os.pathsep.join((str(program.parent), str(python.parent))))
    scratch = box.root / "scratch"
    scratch.mkdir(exist_ok=True)
    monkeypatch.setenv("TMPDIR", str(scratch))
    monkeypatch.setattr("tempfile.tempdir", str(scratch))
    return scratch


def without_namespaces(monkeypatch):
    monkeypatch.setattr(ProcessSandbox, "_try_namespaces", lambda self: "the test says so")


def need_namespaces():
    with ProcessSandbox([], [], []) as sandbox:
        if sandbox.why_not_isolated:
            _lack(f"there is no network namespace: {sandbox.why_not_isolated}")


def need_agent(agent):
    if not shutil.which(program := driver_for(agent).program):
        _lack(f"{program} is not on PATH; scripts/install-agents installs it")
    need_namespaces()


def _lack(reason):
    if os.environ.get("WHATLOADS_REQUIRE_AGENTS"):
        pytest.fail(reason)
    pytest.skip(reason)
