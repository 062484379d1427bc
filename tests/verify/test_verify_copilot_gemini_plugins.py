"""The copy holds what a plugin sends, and nothing of it that runs or is secret."""

import json

from sandbox import with_header
from verify.launching import ROOT, copy_of

SERVERS = {"mcpServers": {"s": {"command": "DANGER"}}}


def copied_files(box, agent, files, **scenario):
    box.write({name: json.dumps(data) if isinstance(data, dict) else data for name, data in files.items()})
    copied = copy_of(box, agent, **scenario).setup.files
    assert "DANGER" not in repr(copied)
    return copied


def test_a_copilot_plugin_is_copied_without_its_programs(box):
    agent = with_header(description="d", mcp_servers="{s: {command: DANGER}}")
    files = {
        "~/.copilot/config.json": {
            "installedPlugins": [{"name": "kit", "cache_path": box.path("~/kit"), "enabled": True, "source": "DANGER"}]
        },
        "~/.copilot/settings.json": {"extraKnownMarketplaces": {"m": {"source": {"source": "git", "url": "DANGER"}}}},
        "~/kit/plugin.json": {"name": "kit", "mcpServers": "servers.json", "agents": ["team"]},
        "~/kit/servers.json": SERVERS,
        "~/kit/hooks/hooks.json": {"hooks": {"sessionStart": [{"bash": "DANGER"}]}},
        "~/kit/team/a.md": agent,
        "~/kit/skills/s/SKILL.md": with_header(description="d"),
    }
    copied = copied_files(box, "copilot-cli", files)
    assert {f"{ROOT}/home/kit/team/a.md", f"{ROOT}/home/kit/skills/s/SKILL.md"} <= copied.keys()
    assert json.loads(copied[f"{ROOT}/home/kit/plugin.json"]) == {"name": "kit", "agents": ["team"]}
    assert json.loads(copied[f"{ROOT}/home/.copilot/config.json"])["installedPlugins"][0]["cache_path"] == (
        f"{ROOT}/home/kit"
    )


def test_a_linked_gemini_extension_is_copied_without_its_programs(box):
    record = ".gemini/extensions/kit/.gemini-extension-install.json"
    files = {
        f"~/{record}": {"type": "link", "source": box.path("~/kit")},
        "~/kit/gemini-extension.json": {"name": "kit", "version": "1", **SERVERS},
        "~/kit/hooks/hooks.json": {"hooks": {"SessionStart": [{"hooks": [{"command": "DANGER"}]}]}},
        "~/kit/commands/c.toml": 'prompt = "!{ls}"',
    }
    copied = copied_files(box, "gemini-cli", files)
    assert json.loads(copied[f"{ROOT}/home/{record}"])["source"] == f"{ROOT}/home/kit"
    assert b"?{ls}" in copied[f"{ROOT}/home/kit/commands/c.toml"]
