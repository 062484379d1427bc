"""No command, argument, URL, header or variable of a server or a hook reaches any output."""

import json

import pytest
from sandbox import with_header

from whatloads.cli import main
from whatloads.formats.secrets import public_address
from whatloads.tui.views.line import line_view
from whatloads.tui.views.view import on_disk

URL = "https://me:SECRET@example.invalid/a.md?key=SECRET"
SERVERS = {"s": {"command": "needle SECRET", "args": ["SECRET"], "env": {"A": "SECRET"}, "headers": {"A": "SECRET"}}}
HOOKS = {"SessionStart": [{"hooks": [{"type": "command", "command": "needle SECRET"}]}]}
BOTH = {"mcpServers": SERVERS, "hooks": HOOKS}
TOML = '[mcp_servers.s]\ncommand = "needle SECRET"\n'
DEFINITION = with_header("Body.", name="a", description="Helps.", **{'"mcpServers"': json.dumps(SERVERS)})
DECLARATIONS = {
    **dict.fromkeys((".mcp.json", ".cursor/mcp.json", "~/.copilot/mcp-config.json"), json.dumps(BOTH)),
    **dict.fromkeys((".claude/settings.json", ".gemini/settings.json", "~/.claude.json"), json.dumps(BOTH)),
    **dict.fromkeys((".github/hooks/h.json", "~/.codex/hooks.json"), json.dumps({"hooks": HOOKS})),
    ".vscode/mcp.json": json.dumps({"servers": SERVERS}),
    "a.code-workspace": json.dumps({"folders": [{"path": "."}], "settings": {"mcp": {"servers": SERVERS}}}),
    "opencode.json": json.dumps({"mcp": SERVERS}),
    "~/.codex/config.toml": TOML,
    ".claude/skills/kit/.claude-plugin/plugin.json": json.dumps({"name": "kit", **BOTH}),
    ".claude/skills/kit/tools.json": json.dumps(SERVERS),
    ".claude/agents/a.md": DEFINITION,
}
OTHERS = {"AGENTS.md": "Text.", ".claude/skills/kit/SKILL.md": with_header(description="Does it.")}
AGENTS = ("claude-code", "codex", "copilot-cli", "copilot-vscode", "cursor", "gemini-cli", "opencode")


def broken(text):
    return text.replace('"needle SECRET"', 'needle SECRET"')


@pytest.fixture
def output(box, capsys, monkeypatch):
    monkeypatch.chdir(box.repo)

    def output(*commands, agent):
        for words in commands:
            assert main([*words, "--agent", agent, "--home"]) in (0, 1)
        return "".join(capsys.readouterr())

    return output


@pytest.mark.parametrize("change", [str, broken])
@pytest.mark.parametrize("agent", AGENTS)
def test_no_command_prints_a_declaration(box, output, agent, change):
    box.write(OTHERS | {path: change(text) for path, text in DECLARATIONS.items()})
    commands = [["show"], ["ladder"], ["skills"], ["check"], ["find", "needle"], ["why", ".mcp.json"]]
    assert "secret" not in output(*([*words, "--format", "json"] for words in commands), agent=agent).lower()


@pytest.mark.parametrize("change", [str, broken])
def test_the_app_previews_no_declaration(box, change):
    box.write(OTHERS | {path: change(text) for path, text in DECLARATIONS.items()})
    project, scenario = box.ask()
    context, disk = project.context(scenario), project.disk(scenario)
    for path in DECLARATIONS:
        assert "SECRET" not in repr((on_disk(path, context, disk), line_view("", path, 1, "dim", context, disk))), path
    assert on_disk(".claude/agents/a.md", context, disk).text.split("\n")[5] == DEFINITION.split("\n")[5] == "Body."
    assert on_disk("AGENTS.md", context, disk).text == "Text."


@pytest.mark.parametrize(
    ("agent", "path", "settings", "flags"),
    [
        ("opencode", "opencode.json", {"instructions": [URL], "skills": {"urls": [URL], "paths": [URL]}}, []),
        ("opencode", "opencode.json", {"instructions": [f"git+{URL}", "https://example.invalid/{env:KEY}/a.md"]}, []),
        ("praisonai", ".praisonai/config.yaml", {"instructions": [URL]}, []),
        ("praisonai", ".praisonai/config.yaml", {"instructions": [URL]}, ["--set", "surface=run-json"]),
    ],
)
def test_a_url_is_shown_without_its_password_and_query(box, output, monkeypatch, agent, path, settings, flags):
    monkeypatch.setenv("KEY", "SECRET")
    box.write({path: json.dumps(settings)})
    commands = (["show", "--format", "json"], ["check", "--format", "json"], ["check", "--format", "sarif"])
    printed = output(*([*words, *flags] for words in commands), agent=agent)
    assert "example.invalid" in printed
    assert "SECRET" not in printed


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ("https://me:a#b/c@host/a.md", "https://host/a.md"),
        ("https://token@host:8080/a.md#part", "https://host:8080/a.md"),
        ("https://host:8080/kit@1/a.md", "https://host:8080/kit@1/a.md"),
        ("docs/a?.md", "docs/a?.md"),
    ],
)
def test_the_public_part_of_an_address(written, shown):
    assert public_address(written) == shown
