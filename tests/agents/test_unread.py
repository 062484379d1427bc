"""The reasons for unread files that the engine derives from an agent's sources."""

import pytest

TEXT = "---\nname: x\ndescription: Does it.\n---\nWords.\n"


@pytest.mark.parametrize(
    ("agent", "path", "words"),
    [
        ("claude-code", "claude.md", "must be CLAUDE.md, in that letter case"),
        ("codex", ".codex/agents/a.md", "must be a .toml file"),
        ("praisonai", ".claude/rules/a.MD", "only .md, .mdc or .txt files"),
        ("opencode", ".opencode/skills/a/skill.md", "a file named SKILL.md"),
        ("copilot-vscode", ".claude/skills/loose.md", "a file named SKILL.md"),
        ("claude-code", ".claude/skills/group/a/SKILL.md", "exactly one folder below .claude/skills"),
        ("opencode", ".opencode/modes/team/a.md", "subfolders of .opencode/modes"),
        ("cursor", "web/.cursorrules", "working directory's own .cursorrules"),
        ("automaker", "web/.automaker/memory/a.md", "working directory's own instruction files"),
        ("copilot-cli", "web/.github/agents/a.md", "working directory and its parents"),
        # The name is right in these, so it must not be blamed.
        ("codex", ".agents/AGENTS.md", "does not read this location"),
        ("codex", ".claude/skills/a/.agents/skills/b/SKILL.md", "does not read this location"),
    ],
)
def test_the_sources_explain_an_unread_file(box, agent, path, words):
    file_status = box.write({path: TEXT}).context(agent).file_statuses[path]
    assert file_status.status == "ignored"
    assert words in file_status.reason
