"""The command, with small programs that pose as Claude Code."""

import json
import os
import re
import signal
import subprocess
import sys
import threading
import time
import uuid
from functools import partial
from pathlib import Path

import pytest
from verify.launching import need_namespaces, on_linux, pose_as_claude, without_namespaces

from whatloads.agents.registry import AGENTS
from whatloads.cli import main
from whatloads.errors import UsageError
from whatloads.project import Project
from whatloads.scenario import Machine, Scenario
from whatloads.verify import cases
from whatloads.verify.drivers import LAUNCHABLE
from whatloads.verify.launch_setup import MovedStore
from whatloads.verify.run import verify

TEXT = "Prices are whole cents, and never floats.\n"
HONEST = 'send(framed("CLAUDE.md"))'
READS_BOTH = 'send(framed("CLAUDE.md") + framed("AGENTS.md"))'


@pytest.fixture(params=["namespaces", "plain"])
def either_way(request, monkeypatch):
    need_namespaces() if request.param == "namespaces" else without_namespaces(monkeypatch)
    return request.param


@pytest.fixture
def run(box, capsys):
    def run(*flags, agent="claude-code"):
        code = main(["verify", str(box.repo), "--agent", agent, *map(str, flags)])
        return code, *capsys.readouterr()

    box.write({"CLAUDE.md": TEXT, "AGENTS.md": "Our confidential plan is to buy the competitor in May.\n"})
    return run


def hanging(marker):
    return f'subprocess.Popen([sys.executable, "-IS", "-c", "import time; time.sleep(60)", "{marker}"]); time.sleep(60)'


def is_running(marker):
    def command(process):
        try:
            return (process / "cmdline").read_bytes()
        except OSError:
            return b""

    return any(marker.encode() in command(process) for process in Path("/proc").glob("[0-9]*"))


def until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@pytest.mark.parametrize("agent", [agent for agent in AGENTS if agent not in LAUNCHABLE])
def test_the_other_agents_cannot_be_launched(run, agent):
    code, out, err = run(agent=agent)
    assert (code, out) == (2, "")
    assert f"{AGENTS[agent].name} cannot be launched" in err


def test_a_missing_program_is_named_and_the_repository_cannot_supply_one(box, run, monkeypatch):
    box.write({"claude": "#!/bin/sh\n"})
    (box.repo / "claude").chmod(0o755)
    monkeypatch.chdir(box.repo)
    monkeypatch.setenv("PATH", ".")
    assert run() == (2, "", 'whatloads: Claude Code is not installed: there is no program "claude" on PATH.\n')


@on_linux
def test_agreement(box, run, monkeypatch, either_way):
    scratch = pose_as_claude(box, monkeypatch, HONEST)
    code, out, _ = run("--format", "json", "--save-prompt", box.root / "prompt.txt")
    answer = json.loads(out)
    assert (code, answer["agrees"], answer["isolated"]) == (0, True, either_way == "namespaces")
    assert (answer["installed_version"], answer["recorded_version"]) == ("9.8.7", AGENTS["claude-code"].version)
    assert [(row["path"], row["observed"]) for row in answer["files"]] == [
        ("CLAUDE.md", "present"),
        ("AGENTS.md", "absent"),
    ]
    assert 0 < answer["vendor_tokens"] < 10
    assert TEXT in (box.root / "prompt.txt").read_text()
    assert list(scratch.iterdir()) == []


@on_linux
def test_the_agent_does_not_see_the_folder_where_services_listen(box, run, monkeypatch):
    need_namespaces()
    if not os.listdir("/run"):
        pytest.skip("/run is empty on this system anyway")
    pose_as_claude(box, monkeypatch, 'send(framed("CLAUDE.md") + f"Entries: {len(os.listdir(\'/run\'))}.")')
    run("--save-prompt", box.root / "prompt.txt")
    assert "Entries: 0." in (box.root / "prompt.txt").read_text()


@on_linux
def test_a_difference_is_shown_and_saved_as_a_case_without_prose(box, run, monkeypatch):
    pose_as_claude(box, monkeypatch, READS_BOTH)
    code, out, err = run("--save-case", box.root / "case.yaml")
    assert (code, err) == (1, "")
    assert "✕ AGENTS.md  absent     present" in out
    assert "Differs in 1 file." in out

    written = (box.root / "case.yaml").read_text()
    assert not any(word in written for word in ("confidential", "cents", f"{box.root.name}/home"))
    [case] = cases.read(written)
    setup = cases.setup_of(case, "/case")
    setup.write_files(box.root / "case")
    project, scenario = setup.open_project(MovedStore(box.root / "case", "/case"))
    assert case["expect"]["instructions"] == ["MARK_f2", "MARK_f1"]
    assert cases.differing_marks(case, project.context(scenario).prompt) == {"instructions": ["MARK_f2"]}


@on_linux
@pytest.mark.parametrize("with_home", [True, False])
def test_a_saved_case_does_not_name_the_user(box, monkeypatch, with_home):
    pose_as_claude(box, monkeypatch, HONEST)
    home = box.root / "users" / "annlee"
    memory_folder = re.sub(r"[^A-Za-z0-9]", "-", f"{home}/shop")
    files = {"shop/CLAUDE.md": TEXT, f".claude/projects/{memory_folder}/memory/MEMORY.md": "A note that is not sent."}
    box.write({f"../users/annlee/{name}": text for name, text in {**files, "shop/.git/HEAD": ""}.items()})
    project = Project(home / "shop", Machine(home.as_posix()))
    scenario = Scenario(project.working_dir, "claude-code", home=with_home)
    result = verify(project, scenario, progress=lambda doing: None, with_case=True)
    assert result.agrees is not with_home
    assert "users/xxxxxx/shop" in result.case
    assert "annlee" not in result.case


@on_linux
@pytest.mark.parametrize(
    ("code", "message"),
    [
        ('sys.exit("Please log in.")', "ended with code 1 before it sent a prompt. It said: Please log in."),
        ("pass", "ended with code 0 before it sent a prompt."),
        (HONEST, "ended with code 0 at the read of a.ts."),
        ('post({}, "/v2/chat")', "does not know: it posted to /v2/chat, not /v1/messages."),
        ('post({"tools": [], "turns": []})', "does not know: its request has an unexpected format"),
        ('post(b"\\x1f\\x8b")', "does not know: its request has an unexpected format"),
    ],
)
def test_a_failed_launch_is_never_agreement(box, run, monkeypatch, code, message):
    scratch = pose_as_claude(box, monkeypatch, code)
    status, out, err = run("--attach", box.repo / "a.ts")
    assert (status, out, list(scratch.iterdir())) == (2, "", [])
    assert message in err


@on_linux
def test_a_hang_ends_with_nothing_left(box, run, monkeypatch, either_way):
    scratch = pose_as_claude(box, monkeypatch, hanging(marker := uuid.uuid4().hex))
    code, out, err = run("--timeout", "1")
    assert (code, out, list(scratch.iterdir())) == (2, "", [])
    assert "within 1 s. Use --timeout to wait longer." in err
    until(lambda: not is_running(marker))


@on_linux
def test_stop_ends_it_with_nothing_left(box, monkeypatch, either_way):
    scratch = pose_as_claude(box, monkeypatch, hanging(marker := uuid.uuid4().hex))
    stop = threading.Event()
    threading.Thread(target=lambda: (until(lambda: is_running(marker)), stop.set()), daemon=True).start()
    with pytest.raises(UsageError, match="stopped"):
        verify(*box.ask(), progress=lambda doing: None, stop=stop)
    assert list(scratch.iterdir()) == []
    until(lambda: not is_running(marker))


@on_linux
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_ends_it_with_nothing_left(box, monkeypatch, number):
    scratch = pose_as_claude(box, monkeypatch, hanging(marker := uuid.uuid4().hex))
    argv = [sys.executable, "-m", "whatloads", "verify", str(box.repo), "--agent", "claude-code"]
    # A test run in the background inherits an ignored SIGINT, which whatloads would respect.
    heed_signal = partial(signal.signal, number, signal.SIG_DFL)
    with subprocess.Popen(argv, stdout=subprocess.PIPE, stderr=subprocess.PIPE, preexec_fn=heed_signal) as process:
        until(lambda: is_running(marker))
        process.send_signal(number)
        assert process.communicate() == (b"", b"")
    assert (process.returncode, list(scratch.iterdir())) == (128 + number, [])
    until(lambda: not is_running(marker))


@on_linux
def test_the_agent_gets_a_dummy_key_and_a_scratch_home(box, monkeypatch, either_way):
    pose_as_claude(box, monkeypatch, 'open(os.environ["HOME"] + "/new", "w"); send(json.dumps(dict(os.environ)))')
    for name in ("ANTHROPIC_API_KEY", "GITHUB_TOKEN", "HTTPS_PROXY"):
        monkeypatch.setenv(name, "SECRET")
    result = verify(*box.ask(env=dict(os.environ)), progress=lambda doing: None)
    env = json.loads(result.prompt.splitlines()[-1])
    assert "SECRET" not in result.prompt
    assert (env["ANTHROPIC_API_KEY"], env["DISABLE_TELEMETRY"], env["DISABLE_AUTOUPDATER"]) == ("dummy", "1", "1")
    assert env["GIT_ALLOW_PROTOCOL"] == "none"
    assert env["ANTHROPIC_BASE_URL"].startswith("http://127.0.0.1:")
    assert list((box.root / "home").iterdir()) == []


@on_linux
def test_in_namespaces_there_is_only_loopback_and_the_real_project_is_hidden(box, monkeypatch):
    need_namespaces()
    box.write({"CLAUDE.md": TEXT})
    look = f'import socket; send(json.dumps([socket.if_nameindex(), os.listdir("{box.repo}")]))'
    pose_as_claude(box, monkeypatch, look)
    interfaces, files = json.loads(verify(*box.ask(), progress=lambda doing: None).prompt.splitlines()[-1])
    assert ([name for _, name in interfaces], files) == (["lo"], [])


@on_linux
def test_without_namespaces_real_system_settings_stop_it(box, monkeypatch):
    pose_as_claude(box, monkeypatch, HONEST)
    without_namespaces(monkeypatch)
    box.write({"../etc/claude-code/managed-settings.json": "{}"})
    with pytest.raises(UsageError, match="etc/claude-code contains settings that could run something"):
        verify(*box.ask(), progress=lambda doing: None)
