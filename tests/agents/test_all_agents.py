import os
from pathlib import Path

import pytest
from sample_agents import SAMPLE_AGENTS
from sandbox import statuses, with_header

from whatloads.agents.registry import SOURCES

# A place from which each agent reads many files.
FILES = {
    **dict.fromkeys(("claude-code", "copilot-vscode", "copilot-cli", "intent-coding"), ".claude/rules/{}.md"),
    **dict.fromkeys(("codex", "gemini-cli", "opencode", "windsurf"), ".agents/skills/{}/SKILL.md"),
    "intent-modeling": ".agents/instructions/{}.md",
    "cursor": ".cursor/rules/{}.mdc",
    "qwen-code": ".qwen/rules/{}.md",
    "praisonai": ".praisonai/rules/{}.md",
    "automaker": ".automaker/context/{}.md",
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


def folder_of(agent):
    return FILES[agent].partition("/{}")[0]


@pytest.mark.parametrize("agent", SAMPLE_AGENTS)
def test_other_agents_files_are_ignored_unread_and_their_readers_named(box, agent):
    others = {path: reader for path, reader in OTHERS.items() if agent not in SOURCES.classify("/", path).readers}
    project, scenario = box.write(dict.fromkeys([*others, "README.md"], "text")).ask(agent)
    read = []
    content = project.source.content
    project.source.content = lambda path: read.append(path) or content(path)
    context = project.context(scenario)
    assert statuses(context) == dict.fromkeys(others, "ignored")
    assert all(reader in context.file_statuses[path].reason for path, reader in others.items())
    assert not set(read) & set(map(box.path, others))


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs pipes")
@pytest.mark.parametrize("agent", SAMPLE_AGENTS)
def test_each_bad_file_is_one_verdict_and_the_rest_shows(box, agent):
    files = {name: FILES[agent].format(name) for name in ("good", "loop", "huge", "device", "pipe")}
    box.write({files["good"]: with_header(name="good", description="d", alwaysApply="true"), files["huge"]: ""})
    box.write({files["loop"]: Path(Path(files["loop"]).name), files["device"]: Path("/dev/zero"), files["pipe"]: ""})
    box.write({f"{folder_of(agent)}/around": Path(".")})
    os.remove(box.path(files["pipe"]))
    os.mkfifo(box.path(files["pipe"]))
    os.truncate(box.path(files["huge"]), 4 << 30)
    file_statuses = box.context(agent).file_statuses
    found = {name: file_statuses[path].status for name, path in files.items()}
    assert found.pop("good") in ("loaded", "listed")
    assert found.pop("pipe") == "broken"
    assert found.pop("loop") == ("excluded" if agent == "codex" else "broken")  # Codex skips every linked SKILL.md
    assert set(found.values()) <= {"broken", "excluded"}


@pytest.mark.parametrize("agent", SAMPLE_AGENTS)
def test_a_folder_that_cannot_be_read_is_broken(box, agent):
    project, scenario = box.write({FILES[agent].format("r"): "text"}).ask(agent)
    listing = project.source.listing

    def refuse(folder):
        if folder == box.path(folder_of(agent)):
            raise PermissionError(13, "Permission denied")
        return listing(folder)

    project.source.listing = refuse
    (file_status,) = project.context(scenario).files
    assert (file_status.path, file_status.reason) == (
        folder_of(agent),
        "this folder cannot be read: permission denied.",
    )


@pytest.mark.parametrize("agent", ["claude-code", "copilot-vscode"])
def test_an_exploding_pattern_is_broken_with_its_line(box, agent):
    box.write({".claude/rules/r.md": with_header(description="d", paths=f'"{"{a,b}" * 20}"')})
    (file_status,) = box.context(agent, attach=["a.ts"]).files
    assert (file_status.status, file_status.line) == ("broken", 3)


@pytest.mark.parametrize("agent", ["claude-code", "copilot-vscode"])
def test_utf16_is_named_as_the_cause(box, agent):
    (file_status,) = box.write({"CLAUDE.md": "text".encode("utf-16")}).context(agent).files
    assert file_status.status == "broken"
    assert "UTF-16" in file_status.reason


@pytest.mark.parametrize(
    ("files", "agent"),
    [
        ({}, "claude-code"),
        ({"CLAUDE.md": "", ".github/copilot-instructions.md": ""}, "claude-code"),
        ({"CLAUDE.md": "", ".github/copilot-instructions.md": "", ".github/agents/a.md": ""}, "copilot-vscode"),
        ({"CLAUDE.md": "", "intent/A.isln": "<solution/>"}, "intent-coding"),
        ({"intent/A.isln": "<solution/>", ".whatloads.toml": 'agents = ["codex", "copilot-vscode"]'}, "codex"),
        ({"AGENTS.md": "", ".cursor/rules/a.mdc": ""}, "cursor"),
    ],
)
def test_the_choice_of_agent(box, files, agent):
    context = box.write(files).context(None)
    assert context.agent == agent
    assert context.chosen_because


@pytest.mark.parametrize(
    ("agent", "first", "second", "options"),
    [
        ("gemini-cli", "~/.gemini/GEMINI.md", "GEMINI.md", {}),
        ("praisonai", "AGENTS.md", "CLAUDE.md", {"surface": "library"}),
    ],
)
def test_two_hard_links_are_one_file_to_the_agents_that_go_by_inode(box, agent, first, second, options):
    os.link(box.write({first: "text"}).path(first), box.path(second))
    assert statuses(box.context(agent, options=options)) == {first: "loaded", second: "shadowed"}
