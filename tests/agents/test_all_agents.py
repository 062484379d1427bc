import os
from pathlib import Path

import pytest
from sandbox import statuses, with_header

from whatloads.agents.registry import AGENTS

RULES = {
    "claude-code": ".claude/rules",
    "copilot-vscode": ".claude/rules",
    "intent-coding": ".claude/rules",
    "intent-modeling": ".agents/instructions",
}
OTHERS = {
    "AGENTS.override.md": "Codex",
    "sub/GEMINI.md": "Gemini CLI",
    ".codex/agents/a.toml": "Codex",
    ".gemini/skills/s/SKILL.md": "Gemini CLI",
    ".opencode/agent/a.md": "OpenCode",
    ".cursor/skills/s/SKILL.md": "Cursor",
    ".praisonai/rules/r.txt": "PraisonAI",
    ".windsurfrules": "PraisonAI",
    ".automaker/context/a.TXT": "Automaker",
    "CONTEXT.md": "OpenCode",
}


@pytest.mark.parametrize("agent", AGENTS)
def test_other_agents_files_are_ignored_unread_and_their_readers_named(box, agent):
    project, situation = box.write(dict.fromkeys([*OTHERS, "README.md"], "text")).ask(agent)
    read = []
    content = project.source.content
    project.source.content = lambda path: read.append(path) or content(path)
    context = project.context(situation)
    assert statuses(context) == dict.fromkeys(OTHERS, "ignored")
    assert all(reader in context.verdicts[path].reason for path, reader in OTHERS.items())
    assert not set(read) & set(map(box.path, OTHERS))


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs pipes")
@pytest.mark.parametrize("agent", AGENTS)
def test_each_bad_file_is_one_verdict_and_the_rest_shows(box, agent):
    folder = RULES[agent]
    box.write({f"{folder}/good.md": "fine", f"{folder}/loop.md": Path("loop.md"), f"{folder}/huge.md": ""})
    box.write({f"{folder}/device.md": Path("/dev/zero"), f"{folder}/around": Path(".")})
    os.mkfifo(box.path(f"{folder}/pipe.md"))
    os.truncate(box.path(f"{folder}/huge.md"), 4 << 30)
    context = box.context(agent)
    found = {Path(path).stem: status for path, status in statuses(context).items()}
    assert found.pop("good") == "loaded"
    assert found.pop("loop") == found.pop("pipe") == "broken"
    assert set(found) == {"huge", "device"}
    assert set(found.values()) <= {"broken", "excluded"}


@pytest.mark.parametrize("agent", AGENTS)
def test_a_folder_that_cannot_be_read_is_broken(box, agent):
    project, situation = box.write({f"{RULES[agent]}/r.md": "text"}).ask(agent)
    listing = project.source.listing

    def refuse(folder):
        if folder == box.path(RULES[agent]):
            raise PermissionError(13, "Permission denied")
        return listing(folder)

    project.source.listing = refuse
    (verdict,) = project.context(situation).files
    assert (verdict.path, verdict.reason) == (RULES[agent], "this folder cannot be read: permission denied.")


@pytest.mark.parametrize("agent", ["claude-code", "copilot-vscode"])
def test_an_exploding_pattern_is_broken_with_its_line(box, agent):
    box.write({".claude/rules/r.md": with_header(description="d", paths=f'"{"{a,b}" * 20}"')})
    (verdict,) = box.context(agent, attach=["a.ts"]).files
    assert (verdict.status, verdict.line) == ("broken", 3)


@pytest.mark.parametrize("agent", ["claude-code", "copilot-vscode"])
def test_utf16_is_named_as_the_cause(box, agent):
    (verdict,) = box.write({"CLAUDE.md": "text".encode("utf-16")}).context(agent).files
    assert verdict.status == "broken"
    assert "UTF-16" in verdict.reason


@pytest.mark.parametrize(
    ("files", "agent"),
    [
        ({}, "claude-code"),
        ({"CLAUDE.md": "", ".github/copilot-instructions.md": ""}, "claude-code"),
        ({"CLAUDE.md": "", ".github/copilot-instructions.md": "", ".github/agents/a.md": ""}, "copilot-vscode"),
        ({"CLAUDE.md": "", "intent/A.isln": "<solution/>"}, "intent-coding"),
        ({"intent/A.isln": "<solution/>", ".whatloads.toml": 'agents = ["codex", "copilot-vscode"]'}, "copilot-vscode"),
    ],
)
def test_the_choice_of_agent(box, files, agent):
    context = box.write(files).context(None)
    assert context.agent == agent
    assert context.chosen_because
