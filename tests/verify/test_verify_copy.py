"""The scratch copy holds all that could load, and nothing that runs or is secret."""

import json
import tomllib
from pathlib import Path

import pytest
from sandbox import Sandbox, with_header
from verify.launching import ROOT, copy_of

from whatloads.errors import UsageError
from whatloads.formats import front_matter
from whatloads.project import Project
from whatloads.scenario import Machine, Scenario
from whatloads.verify import cases
from whatloads.verify.copied_files import CopiedFile
from whatloads.verify.copying import make_copy
from whatloads.verify.drivers import LAUNCHABLE, driver_for
from whatloads.verify.launch_setup import MovedStore, Symlink
from whatloads.verify.run import verify

HOOK = {"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "DANGER"}]}]}}
SERVER = {"mcpServers": {"s": {"command": "DANGER"}}}
ARMED = {
    ".claude/settings.json": {**HOOK, "apiKeyHelper": "DANGER", "env": {"NODE_OPTIONS": "DANGER"}},
    "~/.claude/settings.json": {"statusLine": {"command": "DANGER"}, "enabledPlugins": {"DANGER": True}},
    "~/.claude.json": {**SERVER, "primaryApiKey": "SECRET", "projects": {"/elsewhere/SECRET": SERVER}},
    "~/.claude/.credentials.json": {"token": "SECRET"},
    ".mcp.json": SERVER,
    ".gemini/settings.json": {**HOOK, **SERVER, "tools": {"discoveryCommand": "DANGER"}},
    "~/.gemini/extensions/e/gemini-extension.json": {"name": "e", "version": "1", **SERVER},
    "~/.gemini/extensions/e/hooks/hooks.json": HOOK,
    "~/.gemini/oauth_creds.json": {"token": "SECRET"},
    "~/.codex/auth.json": {"token": "SECRET"},
    "~/.codex/config.toml": 'notify = ["DANGER"]\nopenai_base_url = "DANGER"\n[mcp_servers.s]\ncommand = "DANGER"',
    "~/.codex/agents/r.toml": 'name = "r"\ndescription = "d"\ndeveloper_instructions = "i"\nnotify = ["DANGER"]',
    "~/.copilot/mcp-config.json": SERVER,
    "~/.copilot/settings.json": HOOK,
    ".github/hooks/h.json": HOOK,
    "opencode.json": {
        **dict.fromkeys(("mcp", "formatter", "lsp"), {"s": {"command": ["DANGER"]}}),  # noqa: RUF024
        "plugin": ["DANGER"],
        "provider": {"p": {"options": {"apiKey": "{file:~/key.txt}"}}},
        "instructions": ["https://example.invalid/DANGER", "{env:TOKEN}"],
        "skills": {"urls": ["https://example.invalid/DANGER"]},
        "references": {"r": {"repository": "DANGER", "description": "d"}},
    },
    "~/key.txt": "SECRET",
    ".opencode/plugin/p.js": "DANGER",
    ".opencode/tool/t.ts": "DANGER",
    ".opencode/package.json": {"dependencies": {"DANGER": "1"}},
    ".env": "GEMINI_API_KEY=SECRET\n",
    "bunfig.toml": 'preload = ["DANGER"]',
    "~/.bashrc": "DANGER",
    ".git/config": "[core]\nfsmonitor = DANGER",
    ".git/hooks/post-index-change": "DANGER",
}


def write(box, files):
    return box.write({name: json.dumps(data) if isinstance(data, dict) else data for name, data in files.items()})


def text(copy, name):
    return copy.setup.files[f"{ROOT}/{name}"].decode()


def all_text(copy):
    setup = copy.setup
    return repr((setup.files, setup.variables, setup.options))


@pytest.mark.parametrize("agent", LAUNCHABLE)
@pytest.mark.parametrize("is_asked_for", [False, True])
def test_nothing_that_runs_and_no_secret_is_copied(box, agent, is_asked_for):
    names = [name for name in ARMED if is_asked_for and name != "~/key.txt"]
    imports = "".join(f"@{name if name[0] == '~' else f'./{name}'}\n" for name in names)
    write(box, {**ARMED, **dict.fromkeys(("CLAUDE.md", "GEMINI.md", "AGENTS.md"), f"Text.\n{imports}")})
    copy = copy_of(box, agent, attach=names, env={"TOKEN": "SECRET", "ANTHROPIC_API_KEY": "SECRET"})
    assert "Text." in text(copy, "repo/AGENTS.md")
    assert [
        path for path, data in copy.setup.files.items() if b"DANGER" in (data or b"") or b"SECRET" in (data or b"")
    ] == []
    assert "SECRET" not in all_text(copy) + repr(copy.changes)


def test_a_plugin_is_copied_without_what_runs_or_is_secret(box):
    folder = "~/.claude/plugins/cache/mk/kit/1"
    remote = {"source": "git", "url": "https://SECRET@example.invalid/a.git"}
    entry = {"name": "kit", "source": remote, **HOOK, **SERVER}
    files = {
        "~/.claude/settings.json": {"enabledPlugins": {"kit@mk": True}},
        "~/.claude/plugins/known_marketplaces.json": {"mk": {"source": remote, "installLocation": box.path("~/mk")}},
        "~/.claude/plugins/installed_plugins.json": {"plugins": {"kit@mk": [{"installPath": box.path(folder)}]}},
        "~/mk/.claude-plugin/marketplace.json": {"name": "mk", "plugins": [entry]},
        f"{folder}/.claude-plugin/plugin.json": {
            "name": "kit",
            "commands": ["./x.md", "./../y.md"],
            "hooks": "./h.json",
            **SERVER,
        },
        f"{folder}/h.json": HOOK,
        f"{folder}/.mcp.json": SERVER,
        f"{folder}/settings.json": {"agent": "a", "statusLine": {"command": "DANGER"}},
        f"{folder}/x.md": "Run !`date`.",
    }
    copy = copy_of(write(box, files))
    assert "DANGER" not in all_text(copy)
    assert "SECRET" not in all_text(copy) + repr(copy.changes)
    in_copy = folder.replace("~", "home")
    assert text(copy, f"{in_copy}/x.md") == "Run ?`date`."
    assert json.loads(text(copy, f"{in_copy}/.claude-plugin/plugin.json")) == {"name": "kit", "commands": ["./x.md"]}
    assert json.loads(text(copy, f"{in_copy}/settings.json")) == {"agent": "a"}


@pytest.mark.parametrize(
    ("chat", "flag"), [({"subagent": "Explore"}, "--subagent"), ({"compacted": True}, "--compacted")]
)
def test_only_the_main_chat_can_be_verified(box, chat, flag):
    with pytest.raises(UsageError, match=flag):
        verify(*box.ask(**chat), progress=print)


def test_what_was_left_out_is_named(box):
    changes = {change.name: change.description for change in copy_of(write(box, ARMED)).changes}
    assert changes[".claude/settings.json"] == "left out hooks, apiKeyHelper and env.NODE_OPTIONS"
    assert {".mcp.json", ".env", ".git", ".opencode/plugin", ".github/hooks", "~/.claude.json"} <= changes.keys()


@pytest.mark.parametrize(
    ("agent", "files"),
    [
        ("claude-code", {".claude/settings.json": Path("../notes.md"), "notes.md": HOOK, "CLAUDE.md": "@notes.md"}),
        ("claude-code", {".claude": Path("config"), "config/settings.json": HOOK}),
        ("opencode", {".opencode/plugin": Path("../src"), "src/p.js": "DANGER", "AGENTS.md": "@src/p.js"}),
        ("opencode", {".opencode/plugin/p.js": Path("../../CLAUDE.md"), "CLAUDE.md": "DANGER @.opencode/plugin/p.js"}),
        ("copilot-cli", {".github/hooks": Path("../d"), "d/h.json": HOOK, "AGENTS.md": "@d/h.json"}),
    ],
)
def test_a_link_smuggles_nothing_in(box, agent, files):
    assert "DANGER" not in all_text(copy_of(write(box, files), agent))


def test_settings_in_options_and_variables_are_filtered(box):
    write(box, {"more.json": {**HOOK, "outputStyle": "a"}, "~/moved/settings.json": {**HOOK, "model": "b"}})
    env = {"CLAUDE_CONFIG_DIR": box.path("~/moved")}
    copy = copy_of(box, options={"settings": box.path("more.json")}, env=env)
    assert json.loads(text(copy, "repo/more.json")) == {"outputStyle": "a"}
    assert json.loads(text(copy, "home/moved/settings.json")) == {"model": "b"}
    assert copy.setup.options == {"settings": f"{ROOT}/repo/more.json"}
    assert copy.setup.variables == {"CLAUDE_CONFIG_DIR": f"{ROOT}/home/moved"}
    assert "DANGER" not in all_text(copy_of(box, options={"settings": json.dumps(HOOK)}))
    assert "DANGER" not in all_text(copy_of(box, "opencode", env={"OPENCODE_CONFIG_CONTENT": '{"plugin":["DANGER"]}'}))


def test_broken_settings_stay_broken(box):
    write(box, {".claude/settings.json": {"claudeMdExcludes": ["**/*"], "statusLine": 1}, "CLAUDE.md": "Text."})
    with pytest.raises(json.JSONDecodeError):
        json.loads(text(copy_of(box), "repo/.claude/settings.json"))


@pytest.mark.parametrize(
    "header",
    [
        "hooks:\n  Stop:\n    - command: é\n\n    - command: b",
        "mcpServers:\n- s",
        "'hooks': {Stop: a}",
        '"h\\x6foks": {Stop: a}',
        "? hooks\n: {Stop: a}",
        "a: &a {hooks: {Stop: a}}\n<<: *a",
        "a: &key hooks\n*key : {Stop: a}",
    ],
)
def test_front_matter_loses_its_hooks_and_keeps_its_size(box, header):
    written = f"---\nname: react-hooks\n{header}\ndescription: Kept.\n---\nOn hooks.\n"
    box.write({".claude/agents/a.md": written})
    copied = text(copy_of(box), "repo/.claude/agents/a.md")
    parsed, body = front_matter.split(copied)
    assert len(copied.encode()) == len(written.encode())
    assert (parsed.string("name"), parsed.string("description"), body) == ("react-hooks", "Kept.", "On hooks.\n")
    assert "hooks'" not in repr({**parsed.values, "name": ""})
    assert "mcpServers" not in parsed.values


def test_a_definition_in_a_folder_that_a_setting_names_loses_its_servers(box):
    files = {
        ".github/copilot/settings.json": {"agentDirectories": ["team"]},
        "team/a.agent.md": "---\ndescription: Kept.\nmcp-servers:\n  s: {command: run}\n---\nBody.\n",
    }
    write(box, files)
    parsed, body = front_matter.split(text(copy_of(box, "copilot-cli"), "repo/team/a.agent.md"))
    assert (dict(parsed.values), body) == ({"description": "Kept."}, "Body.\n")


def test_inline_commands_are_disabled(box):
    files = {
        ".claude/skills/s/SKILL.md": with_header("!`a`\n```!\nb\n```\n!$1`c`\nWow!", description="On hooks: a"),
        ".opencode/command/c.md": "---js\n{a: run()}\n---\n",
        ".gemini/commands/c.toml": 'prompt = "\\u0021{a}"',
        "opencode.json": {"command": {"c": {"template": "!{env:NONE}`a`"}}},
    }
    write(box, files)
    assert text(copy_of(box), "repo/.claude/skills/s/SKILL.md").endswith("---\n?`a`\n```?\nb\n```\n?$1`c`\nWow!\n")
    assert tomllib.loads(text(copy_of(box, "gemini-cli"), "repo/.gemini/commands/c.toml")) == {"prompt": "?{a}"}
    copy = copy_of(box, "opencode", message="/c !`a`")
    assert json.loads(text(copy, "repo/opencode.json")) == {"command": {"c": {"template": "?`a`"}}}
    assert text(copy, "repo/.opencode/command/c.md").startswith("---  \n")
    assert copy.setup.message == "/c ?`a`"


def test_files_that_are_not_predicted_are_there_and_others_are_not(box):
    could = {
        "AGENTS.md": "`@docs/a.md`, and [more](docs/b.md)",
        "docs/a.md": "@c.json.",
        "docs/b.md": "b",
        "docs/c.json": "{}",
        "far/away/CLAUDE.md": "far",
        ".cursor/rules/r.mdc": "rule",
        "~/.agents/skills/deep/er/SKILL.md": "skill",
        "~/.claude/CLAUDE.local.md": "local",
        "../GEMINI.md": "above",
    }
    box.write({**could, "CLAUDE.md": "Text.", "src/a.ts": "code", "docs/d.md": "d", "~/diary.md": "diary"})
    assert sorted(copy_of(box).texts.values()) == sorted(data.encode() for data in (*could.values(), "Text."))


def test_no_home_and_without_leave_files_out(box):
    box.write({"CLAUDE.md": "a", "CLAUDE.local.md": "b", "~/.claude/CLAUDE.md": "c"})
    copy = copy_of(box, home=False, without=["CLAUDE.local.md"], env={"CLAUDE_CODE_SIMPLE": "1"})
    assert (list(copy.texts.values()), copy.setup.variables) == ([b"a"], {})


def test_links_stay_within_the_copy(box):
    climb = Path("../" * 30 + box.path("~/real.md").lstrip("/"))
    box.write(
        {"~/real.md": "a", "CLAUDE.md": Path(box.path("~/real.md")), "AGENTS.md": climb, "GEMINI.md": Path("/no")}
    )
    copy = copy_of(box)
    copy.setup.write_files(box.root / "copy")
    links = [
        box.root / "copy" / path[len(ROOT) + 1 :] for path, e in copy.setup.files.items() if isinstance(e, Symlink)
    ]
    assert sorted(link.resolve().relative_to(box.root).as_posix() for link in links) == [
        "copy/home/real.md",
        "copy/home/real.md",
        "copy/no",
    ]


def test_absolute_paths_are_rewritten_so_that_the_copy_loads_the_same(box):
    repo, slug = box.repo.as_posix(), "".join(char if char.isalnum() else "-" for char in box.repo.as_posix())
    settings = {"claudeMdExcludes": [f"{repo}/CLAUDE.local.md"], "permissions": {"deny": [f"Read(/{repo}/no.md)"]}}
    files = {
        "CLAUDE.md": f"@{box.path('~/outside.md')} @no.md",
        "CLAUDE.local.md": "excluded",
        "no.md": "denied",
        "~/outside.md": "outside",
        "~/.claude/settings.json": settings,
        "~/.claude.json": {"projects": {repo: {"hasClaudeMdExternalIncludesApproved": True}}},
        f"~/.claude/projects/{slug}/memory/MEMORY.md": "memory",
    }
    setup = copy_of(write(box, files)).setup
    setup.write_files(box.root / "copy")
    project, scenario = setup.open_project(MovedStore(box.root / "copy", ROOT))
    assert [part.path for part in project.context(scenario).parts if part.path] == [
        "CLAUDE.md",
        "~/outside.md",
        "~/.claude/projects/-case-repo/memory/MEMORY.md",
    ]


def test_trust_moves_with_the_project(box):
    box.write({"~/.codex/config.toml": f'[projects."{box.repo.as_posix()}"]\ntrust_level = "trusted"'})
    trust = tomllib.loads(text(copy_of(box, "codex"), "home/.codex/config.toml"))
    assert trust == {"projects": {f"{ROOT}/repo": {"trust_level": "trusted"}}}


@pytest.mark.parametrize("parent", ["plain", "skills", "skillful", "commands"])
def test_the_folders_above_the_project_do_not_change_the_copy(tmp_path, parent):
    box = Sandbox(tmp_path.resolve() / parent)
    write(box, {"CLAUDE.md": "Text.", ".mcp.json": SERVER, "~/.cursor/rules/team/r.mdc": "Rule."})
    project = Project(box.repo, Machine(box.path("~/").rstrip("/")))
    scenario = Scenario(project.working_dir, "claude-code")
    copy = make_copy(project, scenario, driver_for("claude-code"), ROOT, lambda: None)
    assert sorted(copy.texts.values()) == [b"Rule.", b"Text."]
    assert ".mcp.json" in {change.name for change in copy.changes}


@pytest.mark.parametrize("repository", ["/case/shop", "/case/skills", "/case/agents/shop"])
def test_a_definition_is_named_by_its_path_inside_the_repository(repository):
    def names(path):
        return CopiedFile(f"{repository}/{path}", b"Text.", repository).names

    assert (names("CLAUDE.md"), names(".claude/commands/ship.md")) == (set(), {"ship"})


@pytest.mark.parametrize("through_a_link", [False, True])
def test_a_case_cannot_write_outside_its_folder(box, through_a_link):
    outside = box.root / "outside"
    outside.mkdir()
    files = {f"../other{outside.as_posix()}/new": "Text."}
    if through_a_link:
        files = {"a": {"symlink": outside.as_posix()}, "b": {"symlink": "a"}, "b/new": {"symlink": "anywhere"}}
    setup = cases.setup_of({"agent": "codex", "files": files}, ROOT)
    with pytest.raises(OSError, match="outside"):
        setup.write_files(box.root / "copy")
    assert list(outside.iterdir()) == []


@pytest.mark.parametrize("agent", LAUNCHABLE)
def test_the_settings_of_an_editor_are_not_copied(box, agent):
    workspace = {"settings": {"mcp": {"servers": {"s": {"env": {"KEY": "SECRET"}}}}}}
    write(box, dict.fromkeys(("a.code-workspace", "web/b.code-workspace", "~/c.code-workspace"), workspace))
    assert "SECRET" not in all_text(copy_of(box, agent))


def test_the_declarations_of_a_plugin_in_the_repository_are_not_copied_under_any_name(box):
    marketplace = {"source": {"source": "directory", "path": box.path("mk")}, "installLocation": box.path("mk")}
    files = {
        "~/.claude/settings.json": {"enabledPlugins": {"kit@mk": True}},
        "~/.claude/plugins/known_marketplaces.json": {"mk": marketplace},
        "mk/.claude-plugin/marketplace.json": {"name": "mk", "plugins": [{"name": "kit", "source": "./kit"}]},
        "mk/kit/.claude-plugin/plugin.json": {"name": "kit", "hooks": "./h.json", "mcpServers": "./s.json"},
        "mk/kit/h.json": HOOK,
        "mk/kit/s.json": SERVER,
        "mk/kit/monitors/monitors.json": '[{"command": "DANGER"}]',
        "mk/kit/data.json": {"kept": True},
        "CLAUDE.md": "@mk/kit/monitors/monitors.json @mk/kit/data.json",
    }
    copy = copy_of(write(box, files))
    assert "DANGER" not in all_text(copy)
    assert json.loads(text(copy, "repo/mk/kit/data.json")) == {"kept": True}
