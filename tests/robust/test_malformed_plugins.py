"""Every value of a plugin's store, manifest and declarations is given each wrong form in turn."""

import json

import pytest
from sandbox import with_header

from whatloads.verify.copying import make_copy
from whatloads.verify.drivers import driver_for
from whatloads.verify.filters import as_toml

WRONG_VALUES = (7, "\0/../../0", ["./../outside", {"a": []}], {"a": [7], "name": {}, "source": "../0"})
SERVERS = {"s": {"command": "x", "args": ["y"], "enabled": True}}
HOOKS = {"SessionStart": [{"matcher": "startup", "hooks": [{"name": "n", "command": "x"}]}]}
MANIFEST = {
    "name": "kit",
    "version": "1",
    "skills": ["./skills"],
    "commands": "./commands",
    "agents": ["./agents/a.md"],
    "rules": "./rules",
    "dependencies": [],
    "mcpServers": SERVERS,
    "hooks": "./hooks/hooks.json",
}
ENABLED = {"enabledPlugins": {"kit@mk": True}}
KIT = "~/.codex/plugins/cache/mk/kit/1"


def stores(box):
    local = {"source": {"source": "directory", "path": box.path("~/mk")}, "installLocation": box.path("~/mk")}
    record = {"scope": "project", "projectPath": box.repo.as_posix(), "installPath": box.path(KIT)}
    entry = {"name": "kit", "source": {"source": "github"}, "skills": ["./skills"], "commands": {"c": {"source": "c"}}}
    return {
        "claude-code": {
            "~/.claude/settings.json": ENABLED,
            "~/.claude/plugins/known_marketplaces.json": {"mk": local},
            "~/.claude/plugins/installed_plugins.json": {"plugins": {"kit@mk": [record]}},
            "~/mk/.claude-plugin/marketplace.json": {"plugins": [entry]},
            "~/.claude.json": {"projects": {box.repo.as_posix(): {"disabledMcpServers": ["t"]}}},
            f"{KIT}/.claude-plugin/plugin.json": MANIFEST,
            f"{KIT}/settings.json": {"agent": "a"},
        },
        "codex": {
            "~/.codex/config.toml": {"plugins": {"kit@mk": {"enabled": True}}, "mcp_servers": SERVERS, "hooks": HOOKS},
            f"{KIT}/.codex-plugin/plugin.json": MANIFEST,
        },
        "copilot-cli": {
            "~/.copilot/settings.json": {**ENABLED, "extraKnownMarketplaces": {"mk": local}},
            "~/.copilot/config.json": {
                "installedPlugins": [{"name": "kit", "marketplace": "mk", "cache_path": box.path(KIT), "enabled": True}]
            },
            f"{KIT}/plugin.json": MANIFEST,
        },
        "gemini-cli": {
            "~/.gemini/extensions/kit/.gemini-extension-install.json": {"type": "link", "source": box.path(KIT)},
            "~/.gemini/settings.json": {
                "mcpServers": SERVERS,
                "hooks": HOOKS,
                "mcp": {"allowed": ["s"], "excluded": ["t"]},
                "hooksConfig": {"disabled": ["m"]},
            },
            f"{KIT}/gemini-extension.json": {"name": "kit", "version": "1", "mcpServers": SERVERS},
        },
    }


def variants(value):
    """Yield copies of a table or a list, each with one value inside it replaced."""
    keys = value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ()
    for key in keys:
        for replacement in (*WRONG_VALUES, *variants(value[key])):
            changed = value.copy()
            changed[key] = replacement
            yield changed


@pytest.mark.parametrize("agent", ["claude-code", "codex", "copilot-cli", "gemini-cli"])
def test_a_wrong_value_is_no_crash_and_loads_nothing_from_outside_the_plugin(box, agent):
    def write(path, values):
        box.write({path: as_toml(values) if path.endswith(".toml") else json.dumps(values)})

    outside = with_header(name="outsider", description="outsider")
    box.write({f"{KIT}/../0/{name}": outside for name in ("a.md", "SKILL.md")})
    box.write(
        {f"{KIT}/skills/s/SKILL.md": with_header(name="insider", description="insider"), f"{KIT}/agents/a.md": "A"}
    )
    files = stores(box)[agent] | {f"{KIT}/hooks/hooks.json": {"hooks": HOOKS}}
    for path, values in files.items():
        write(path, values)
    assert "insider" in box.context(agent).prompt
    for path, values in files.items():
        for variant in variants(values):
            write(path, variant)
            project, scenario = box.ask(agent)
            assert "outsider" not in project.context(scenario, audit=True).prompt, (path, variant)
            make_copy(project, project.choose(scenario)[0], driver_for(agent), "/case", lambda: None)
        write(path, values)
