"""The MCP servers, hooks and plugins of VS Code and Cursor."""

import json

import pytest
from sandbox import statuses, with_header

from whatloads.cli import main

VSCODE = "copilot-vscode"
SECRET = "hunter2"
SERVER = {"command": SECRET, "args": [SECRET], "env": {"KEY": SECRET}}
PROFILE = "~/.config/Code/User"
KIT = "~/.copilot/installed-plugins/team/kit"
SETTINGS = ".vscode/settings.json"


def servers(key, *names):
    return json.dumps({key: dict.fromkeys(names, SERVER)})


def hooks(*events, **more):
    return json.dumps({"hooks": {event: [{"type": "command", "command": SECRET}] for event in events}, **more})


def unmeasured(context):
    assert SECRET not in repr(context)
    assert all(source.max_tokens is None for source in context.unmeasured)
    return [(source.kind, source.name, source.path) for source in context.unmeasured]


def test_vscode_takes_the_first_server_of_a_name(box):
    files = {
        ".vscode/mcp.json": "\ufeff// ours\r\n" + servers("servers", "db"),
        ".mcp.json": servers("mcpServers", "db", "docs"),
        f"{PROFILE}/mcp.json": servers("servers", "docs", "notes"),
        f"{KIT}/.mcp.json": json.dumps({"kit": SERVER}),
    }
    assert unmeasured(box.write(files).context(VSCODE)) == [
        ("mcp", "db", ".vscode/mcp.json"),
        ("mcp", "docs", ".mcp.json"),
        ("mcp", "notes", f"{PROFILE}/mcp.json"),
        ("mcp", "kit", f"{KIT}/.mcp.json"),
    ]
    assert unmeasured(box.write({SETTINGS: '{"chat.mcp.access": "none"}'}).context(VSCODE)) == []


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({}, [".github/hooks/a.json"]),
        ({"chat.useHooks": False}, []),
        ({"chat.useClaudeHooks": True}, [".github/hooks/a.json", ".claude/settings.json"]),
        ({"chat.hookFilesLocations": {".github/hooks": False, "tools": True}}, ["tools/b.json"]),
    ],
)
def test_vscode_settings_decide_which_hooks_run(box, settings, expected):
    files = dict.fromkeys((".github/hooks/a.json", ".claude/settings.json", "tools/b.json"), hooks("sessionStart"))
    files |= {
        ".github/hooks/silent.json": hooks("PreCompact"),
        ".github/hooks/off.json": hooks("SessionStart", disableAllHooks=True),
        ".github/hooks/data.json": "[1, 2]",
        SETTINGS: json.dumps(settings),
    }
    context = box.write(files).context(VSCODE)
    assert unmeasured(context) == [("hook", "sessionStart", path) for path in expected]
    assert (context.notices, context.files) == ((), ())


def test_the_hooks_of_an_agent_definition_count_while_it_is_selected(box):
    path = ".github/agents/a.md"
    box.write({path: f"---\nhooks:\n  PostToolUse:\n    - command: {SECRET}\n---\nText.\n"})
    assert box.context(VSCODE).unmeasured == ()
    sources = box.context(VSCODE, options={"agent": "a"}).unmeasured
    assert [(source.name, source.path) for source in sources] == [("PostToolUse", path)]


def test_cursor(box):
    files = {
        ".cursor/mcp.json": servers("mcpServers", "db"),
        "~/.cursor/mcp.json": servers("mcpServers", "db", "notes"),
        ".cursor/hooks.json": hooks("sessionStart", "afterFileEdit"),
        "~/.cursor/hooks.json": hooks("sessionStart"),
        ".claude/settings.json": hooks("PostToolUse", "Notification"),
    }
    assert unmeasured(box.write(files).context("cursor")) == [
        ("mcp", "db", ".cursor/mcp.json"),
        ("mcp", "notes", "~/.cursor/mcp.json"),
        ("hook", "sessionStart", ".cursor/hooks.json"),
        ("hook", "sessionStart", "~/.cursor/hooks.json"),
        ("hook", "PostToolUse", ".claude/settings.json"),
    ]


@pytest.mark.parametrize(
    ("agent", "path"),
    [(VSCODE, ".vscode/mcp.json"), (VSCODE, ".github/hooks/a.json"), ("cursor", ".cursor/hooks.json")],
)
def test_a_file_that_does_not_parse_is_broken_and_is_not_quoted(box, agent, path):
    project, scenario = box.write({path: f'{{"hooks":\n{SECRET}}}'}).ask(agent)
    context = project.context(scenario, audit=True)
    assert unmeasured(context) == []
    assert statuses(context) == {path: "broken"}
    assert [(problem.path, problem.line, problem.key) for problem in context.problems] == [(path, 2, "syntax")]


@pytest.mark.parametrize("form", ["text", "json"])
@pytest.mark.parametrize(
    ("path", "text"),
    [
        (".vscode/mcp.json", f'{{"servers": {{"zebra": {{"command": "{SECRET}"'),
        (".github/agents/a.md", f"---\nmcp-servers: {{zebra: {{command: {SECRET}}}}}\n---\nText.\n"),
        ("a.code-workspace", json.dumps({"folders": [], "settings": {"mcp": {"servers": {"zebra": SERVER}}}})),
    ],
)
def test_find_quotes_no_declaration(box, capsys, path, text, form):
    box.write({path: text})
    assert main(["find", "zebra", str(box.repo), "--agent", VSCODE, "--format", form]) == 0
    output = capsys.readouterr().out
    assert path in output
    assert SECRET not in output


def test_a_plugin_is_credited_with_its_parts_unless_plugins_are_off(box):
    names = ("rules/a.instructions.md", "rules/b.md", "skills/s/SKILL.md", "agents/plain.md")
    files = {f"{KIT}/{name}": with_header(description=name) for name in names}
    box.write(files | {f"{KIT}/rules/deep/c.md": "Deep.", f"{KIT}/hooks/hooks.json": hooks("SessionStart")})
    context = box.write({"~/.copilot/installed-plugins/_direct/bare/plugin.json": "{}"}).context(VSCODE)
    assert [(plugin.id, plugin.status) for plugin in context.plugins] == [("bare", "loaded"), ("kit@team", "loaded")]
    assert [part.path for part in context.parts if part.plugin == "kit@team"] == list(files)
    assert unmeasured(context) == [("hook", "SessionStart", f"{KIT}/hooks/hooks.json")]

    context = box.write({SETTINGS: '{"chat.plugins.enabled": false}'}).context(VSCODE)
    assert {plugin.status for plugin in context.plugins} == {"excluded"}
    assert statuses(context) == dict.fromkeys(files, "excluded")
    assert unmeasured(context) == []


@pytest.mark.parametrize(("options", "model"), [({}, "claude-sonnet-4.6"), ({"model": "gpt-5.4"}, "gpt-5.4")])
def test_vscode_names_its_model(box, options, model):
    assert box.context(VSCODE, options=options).model == model
