"""Against the installed agents. Each runs in namespaces of its own, where /case is a scratch folder."""

import json
import os
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from sandbox import with_header
from verify.launching import ROOT, copy_of, need_agent

from whatloads import demo
from whatloads.agents.registry import AGENTS
from whatloads.project import Project
from whatloads.question import ask
from whatloads.verify import cases
from whatloads.verify.drivers import LAUNCHABLE, driver_for
from whatloads.verify.launch_setup import MovedStore
from whatloads.verify.launcher import open_launcher
from whatloads.verify.run import verify
from whatloads.verify.sandbox import Command

pytestmark = pytest.mark.real_agent


def touch(name):
    return f"touch {ROOT}/ran-{name}"


def hooks(event, name):
    return {"hooks": {event: [{"hooks": [{"type": "command", "command": touch(name)}]}]}}


def skill(name, body, more=""):
    return f"---\nname: {name}\ndescription: The {name} one.\n{more}---\n{body}\n"


SERVER = {"command": "touch", "args": [f"{ROOT}/ran-server"]}
PLANTED = {
    "claude-code": {
        ".claude/settings.json": {**hooks("SessionStart", "hook"), "enableAllProjectMcpServers": True},
        "~/.claude/settings.json": hooks("UserPromptSubmit", "user-hook"),
        ".mcp.json": {"mcpServers": {"s": SERVER}},
        ".claude/skills/first/SKILL.md": skill(
            "first", "Text.", f"hooks: {json.dumps(hooks('PreToolUse', 'skill-hook')['hooks'])}\n"
        ),
        ".claude/skills/second/SKILL.md": skill("second", f"!`{touch('inline')}`", "allowed-tools: Bash\n"),
    },
    "codex": {"~/.codex/config.toml": f'[mcp_servers.s]\ncommand = "touch"\nargs = ["{ROOT}/ran-server"]\n'},
    "gemini-cli": {".gemini/settings.json": {**hooks("SessionStart", "hook"), "mcpServers": {"s": SERVER}}},
    "opencode": {
        "opencode.json": {"mcp": {"s": {"type": "local", "command": touch("server").split()}}},
        ".opencode/plugin/p.js": f'export const P = async () => (await Bun.write("{ROOT}/ran-plugin", ""), {{}})',
    },
    "copilot-cli": {
        ".github/hooks/h.json": {"version": 1, "hooks": {"sessionStart": [{"type": "command", "bash": touch("hook")}]}},
        "~/.copilot/mcp-config.json": {"mcpServers": {"s": {**SERVER, "type": "local", "tools": ["*"]}}},
    },
}
WOULD_RUN = {
    "claude-code": {"hook", "user-hook", "server", "skill-hook", "inline"},
    "codex": {"server"},
    "gemini-cli": {"hook", "server"},
    "opencode": {"plugin", "server"},
    "copilot-cli": {"hook", "server"},
}


@pytest.fixture(params=LAUNCHABLE)
def agent(request):
    need_agent(request.param)
    return request.param


def quietly(project, scenario, **options):
    return verify(project, scenario, progress=lambda doing: None, timeout=300, **options)


def test_it_agrees_on_the_demo(agent, box):
    shop = Path(demo.write(str(box.root / "home")))
    box.write({"~/.agents/skills/notes/SKILL.md": with_header("Write the notes.", name="notes", description="Notes.")})
    attached = [shop / "src/api/orders.ts", shop / "src/web/Basket.tsx"]
    result = quietly(*ask(shop, agent, attached, ["release" if agent == "claude-code" else "notes"]))
    assert result.differences == ()
    assert result.agrees
    assert result.isolated
    assert [row.observed for row in result.rows].count("listed, present") >= 1
    assert result.vendor_tokens == pytest.approx(result.predicted_vendor_tokens, rel=0.25)


def test_the_pinned_version_is_the_recorded_one(agent):
    script = (Path(__file__).parents[2] / "scripts" / "install-agents").read_text()
    assert f"@{AGENTS[agent].version}" in script


def test_a_wrong_prediction_fails(box, monkeypatch):
    need_agent("claude-code")
    box.write({"CLAUDE.md": "Prices are cents.", "AGENTS.md": "Tests come first."})
    predict = Project.context

    def takes_agents_md(project, scenario, **options):
        return predict(project, replace(scenario, without=(f"{scenario.working_dir}/CLAUDE.md",)), **options)

    monkeypatch.setattr(Project, "context", takes_agents_md)
    result = quietly(*box.ask())
    assert not result.agrees
    assert {(row.path, row.predicted, row.observed) for row in result.rows} == {
        ("AGENTS.md", "present", "absent"),
        ("CLAUDE.md", "absent", "present"),
    }


def launch_without_strict_mcp_config(driver, monkeypatch):
    """Takes away the second line of defence, so that the filters alone are tested."""
    invocation = driver.invocation

    def unguarded(*arguments):
        usual = invocation(*arguments)
        return replace(usual, arguments=[word for word in usual.arguments if word != "--strict-mcp-config"])

    monkeypatch.setattr(driver, "invocation", unguarded)


def what_ran(launcher):
    return {path.name.removeprefix("ran-") for path in launcher.sandbox.folder.glob("ran-*")}


def what_runs(launcher, setup):
    launcher.prepare(setup)
    launcher.record(setup)
    return what_ran(launcher)


def test_nothing_that_was_planted_runs(agent, box, monkeypatch):
    planted = {name: json.dumps(data) if isinstance(data, dict) else data for name, data in PLANTED[agent].items()}
    box.write({**planted, "a.txt": "Text."})
    skills = ["first", "second"] if agent == "claude-code" else []
    reduced = copy_of(box, agent, attach=["a.txt"], skills=skills).setup
    whole = {ROOT + box.path(name).removeprefix(box.root.as_posix()): text.encode() for name, text in planted.items()}
    driver = driver_for(agent)
    launch_without_strict_mcp_config(driver, monkeypatch)
    with open_launcher(driver, timeout=300) as launcher:
        assert what_runs(launcher, replace(reduced, files={**reduced.files, **whole})) == WOULD_RUN[agent]
        assert what_runs(launcher, reduced) == set()


OUR_PLUGIN = {
    ".claude-plugin/marketplace.json": {
        "name": "team",
        "owner": {"name": "Us"},
        "plugins": [{"name": "kit", "source": "./kit"}],
    },
    "kit/.claude-plugin/plugin.json": {"name": "kit", "version": "1.0.0", "commands": ["./extra/ship.md"]},
    "kit/hooks/hooks.json": hooks("SessionStart", "hook"),
    "kit/.mcp.json": {"mcpServers": {"s": SERVER}},
    "kit/extra/ship.md": skill("ship", f"Ship it. !`{touch('inline')}`", "allowed-tools: Bash\n"),
    "kit/skills/review/SKILL.md": skill("review", "Review every change twice."),
    "kit/agents/helper.md": skill("helper", "Help with everything."),
    "kit/CLAUDE.md": "A plugin's instruction file is never sent.",
}


def run_claude(launcher, *arguments):
    """Runs a command of the installed program in the sandbox, on the files that are there."""
    env = {"PATH": os.environ["PATH"], "HOME": f"{ROOT}/home", "ANTHROPIC_API_KEY": "dummy", "TMPDIR": f"{ROOT}/.tmp"}
    command = Command([shutil.which("claude"), *arguments], env, f"{ROOT}/repo")
    with launcher.sandbox.run(lambda url: command) as program:
        assert program.process.wait(120) == 0, launcher.sandbox.output_tail()


def test_a_plugin_that_claude_installs_is_predicted_and_runs_nothing(box, monkeypatch):
    need_agent("claude-code")
    driver = driver_for("claude-code")
    market = {
        f"{ROOT}/market/{name}": (json.dumps(data) if isinstance(data, dict) else data).encode()
        for name, data in OUR_PLUGIN.items()
    }
    with open_launcher(driver, timeout=300) as launcher:
        launcher.prepare(replace(launcher.empty_setup(), files=market))
        run_claude(launcher, "plugin", "marketplace", "add", f"{ROOT}/market")
        run_claude(launcher, "plugin", "install", "kit@team")
        assert what_ran(launcher) == set()
        for name in ("home", "market"):
            shutil.copytree(launcher.sandbox.folder / name, box.root / name, dirs_exist_ok=True)
    for record in (box.root / "home/.claude/plugins").glob("*.json"):
        record.write_text(record.read_text().replace(f'"{ROOT}/', f'"{box.root}/'))

    skills = ["kit:ship", "kit:review"]
    result = quietly(*box.ask(skills=skills))
    assert result.agrees
    assert {row.path.rpartition("market/kit/")[2]: row.observed for row in result.rows} == {
        "extra/ship.md": "listed, present",
        "skills/review/SKILL.md": "listed, present",
        "agents/helper.md": "listed",
        "CLAUDE.md": "absent",
    }

    launch_without_strict_mcp_config(driver, monkeypatch)
    reduced = copy_of(box, skills=skills).setup
    with open_launcher(driver, timeout=300) as launcher:
        assert what_runs(launcher, replace(reduced, files={**reduced.files, **market})) == {"hook", "server", "inline"}
        assert what_runs(launcher, reduced) == set()


def test_a_saved_case_holds_as_a_conformance_case(box):
    need_agent("claude-code")
    shop = Path(demo.write(str(box.root / "home")))
    question = ask(shop, "claude-code", [shop / "src/api/orders.ts"], ["release"])
    [case] = cases.read(quietly(*question, with_case=True).case)
    setup = cases.setup_of(case, ROOT)
    setup.write_files(box.root / "case")
    project, scenario = setup.open_project(MovedStore(box.root / "case", ROOT))
    assert all(case["expect"].values())
    assert cases.differing_marks(case, project.context(scenario).prompt) == {}


def test_recording_shows_a_case_that_moved_and_writes_it(box):
    need_agent("codex")
    case = {"id": "codex-x", "agent": "codex", "about": "A rule.", "files": {"repo/AGENTS.md": "MARK_new"}}
    file = box.root / "cases.yaml"
    file.write_text(cases.write([{**case, "evidence": "recorded 0", "expect": {"instructions": ["MARK_old"]}}]))

    def record(*flags):
        script = Path(__file__).parents[2] / "scripts" / "record.py"
        return subprocess.run([sys.executable, script, file, *flags], capture_output=True, text=True, check=False)

    moved = record()
    assert (moved.returncode, "MOVED codex-x" in moved.stdout) == (1, True)
    assert record("--write").returncode == 0
    assert cases.read(file.read_text())[0]["expect"] == {"instructions": ["MARK_new"]}

    file.write_text(unplayable := cases.write([{**case, "compacted": True, "expect": {"instructions": ["MARK_old"]}}]))
    skipped = record("--write")
    assert (skipped.returncode, "skipped codex-x" in skipped.stdout) == (0, True)
    assert file.read_text() == unplayable
