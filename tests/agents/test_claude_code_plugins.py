"""Claude Code's plugins, MCP servers and hooks: their statuses, their problems, and the rules that have no case."""

import json

import pytest
from sandbox import statuses, with_header

from whatloads.model import Code, Status

STORE = "~/.claude/plugins"
KIT = f"{STORE}/cache/mk/kit/1"
MANIFEST = f"{KIT}/.claude-plugin/plugin.json"
SKILL = f"{KIT}/skills/s/SKILL.md"
ENABLED = {"enabledPlugins": {"kit@mk": True}}


def write(box, files):
    return box.write({name: json.dumps(data) if isinstance(data, dict) else data for name, data in files.items()})


def install(box, files=None, store=STORE):
    marketplace = {"source": {"source": "github"}, "installLocation": box.path("~/mk")}
    installed = {
        "~/.claude/settings.json": ENABLED,
        "~/mk/.claude-plugin/marketplace.json": {"plugins": [{"name": "kit", "source": "./kit"}]},
        f"{store}/known_marketplaces.json": {"mk": marketplace},
        f"{store}/installed_plugins.json": {"plugins": {"kit@mk": [{"scope": "user", "installPath": box.path(KIT)}]}},
        SKILL: with_header("In ${CLAUDE_PLUGIN_ROOT} and ${CLAUDE_PLUGIN_DATA}.", description="Does it."),
    }
    return write(box, installed | (files or {}))


def audit(box, **scenario):
    project, asked = box.ask(**scenario)
    return project.context(asked, audit=True)


def problems(context):
    return {(problem.code, problem.path, problem.key) for problem in context.problems}


def plugins(context):
    return {plugin.id: plugin.status for plugin in context.plugins}


def unmeasured(context):
    return {(source.name, source.path): source.max_tokens for source in context.unmeasured}


def hook(*commands, matcher=""):
    return [{"matcher": matcher, "hooks": [{"type": "command", "command": command} for command in commands]}]


def test_a_plugin_is_credited_with_its_parts(box):
    context = audit(install(box), skills=["kit:s"])
    [plugin] = context.plugins
    assert (plugin.status, plugin.path, plugin.files) == (Status.LOADED, KIT, (SKILL,))
    assert sum(part.tokens for part in context.parts if part.plugin == "kit@mk") == context.tokens > 0
    assert f"In {box.path(KIT)} and {box.path(STORE)}/data/kit-mk." in context.prompt
    assert problems(context) == set()


def test_a_variable_moves_the_store(box):
    install(box, store="~/store")
    assert plugins(box.context()) == {"kit@mk": Status.EXCLUDED}
    assert plugins(box.context(env={"CLAUDE_CODE_PLUGIN_CACHE_DIR": box.path("~/store")})) == {"kit@mk": Status.LOADED}


@pytest.mark.parametrize(
    ("files", "options"),
    [
        ({"~/.claude/settings.json": {}}, {}),
        ({".claude/settings.local.json": {"enabledPlugins": {"kit@mk": False}}}, {}),
        ({"~/.claude/settings.json": {"enabledPlugins": {"kit@mk": ["1"]}}}, {}),
        ({}, {"setting-sources": "project"}),
        ({}, {"safe-mode": "true"}),
        ({}, {"bare": "true"}),
    ],
)
def test_a_plugin_that_is_off_keeps_its_files_out_and_is_no_problem(box, files, options):
    context = audit(install(box, files), options=options)
    assert (plugins(context), statuses(context)[SKILL]) == ({"kit@mk": Status.EXCLUDED}, Status.EXCLUDED)
    assert (context.tokens, problems(context)) == (0, set())


def test_a_plugin_that_is_not_installed_is_reported_only_with_the_home_folder(box):
    write(box, {".claude/settings.json": ENABLED})
    assert problems(audit(box)) == {(Code.NEVER_LOADS, ".claude/settings.json", "plugin:kit@mk")}
    without_home = audit(box, home=False)
    assert (problems(without_home), plugins(without_home)) == (set(), {"kit@mk": Status.EXCLUDED})


def test_the_plugins_of_the_root_are_lost_in_a_subfolder(box):
    install(box, {"~/.claude/settings.json": {}, ".claude/settings.json": ENABLED})
    context = audit(box, start="web")
    assert plugins(context) == {"kit@mk": Status.EXCLUDED}
    assert problems(context) == {(Code.IGNORED_SETTING, ".claude/settings.json", "subfolder")}


@pytest.mark.parametrize(
    "path",
    [f"{STORE}/known_marketplaces.json", f"{STORE}/installed_plugins.json", "~/mk/.claude-plugin/marketplace.json"],
)
@pytest.mark.parametrize("content", ["{", "[]", b"\xff\0"])
def test_a_broken_store_is_one_broken_status(box, path, content):
    context = audit(install(box, {path: content}))
    assert statuses(context) == {path: Status.BROKEN}
    assert problems(context) == {(Code.IGNORED_SETTING, path, "syntax")}


@pytest.mark.parametrize(
    ("manifest", "key"),
    [
        ('{"name": "kit",}', "syntax"),
        ({}, "missing:name"),
        ({"name": ["kit"]}, "type:name"),
        ({"name": "kit", "skills": "skills"}, "type:skills"),
        ({"name": "kit", "agents": "./agents"}, "type:agents"),
        ({"name": "kit", "dependencies": [{"name": "absent"}]}, "key:dependencies"),
    ],
)
def test_a_mistake_in_the_manifest_drops_the_plugin(box, manifest, key):
    context = audit(install(box, {MANIFEST: manifest}))
    assert plugins(context) == {"kit@mk": Status.BROKEN}
    assert statuses(context) == {MANIFEST: Status.BROKEN, SKILL: Status.EXCLUDED}
    assert problems(context) == {(Code.NEVER_LOADS, MANIFEST, key)}


def test_a_manifest_cannot_name_a_file_outside_its_plugin(box):
    install(box, {MANIFEST: {"name": "kit", "commands": ["./../x.md"]}, f"{STORE}/cache/mk/kit/x.md": "Outside."})
    assert "Outside" not in box.context().prompt


@pytest.mark.parametrize(
    ("files", "problem"),
    [
        ({f"{KIT}/CLAUDE.md": "Text."}, (Code.NEVER_LOADS, f"{KIT}/CLAUDE.md", "plugin")),
        ({f"{KIT}/rules/a.md": "Text."}, (Code.NEVER_LOADS, f"{KIT}/rules/a.md", "plugin")),
        ({SKILL: with_header(description="Does it.", paths="a.ts")}, (Code.UNSCOPED_RULE, SKILL, "key:paths")),
        (
            {".claude/settings.json": {"skillOverrides": {"kit:s": "off"}}},
            (Code.IGNORED_SETTING, ".claude/settings.json", "key:kit:s"),
        ),
        (
            {".claude/settings.json": {"skillListingBudgetFraction": 0.0001}},
            (Code.SKILL_DROPPED, SKILL, "budget"),
        ),
        (
            {".claude/skills/s/SKILL.md": with_header(description="Does it.")},
            (Code.DUPLICATE_TEXT, SKILL, "by:.claude/skills/s/SKILL.md"),
        ),
        (
            {f"{KIT}/output-styles/o.md": with_header(force_for_plugin="true")},
            (Code.SHADOWED, f"{KIT}/output-styles/o.md", "key:force-for-plugin"),
        ),
        (
            {f"{KIT}/settings.json": {"agent": "a"}, f"{KIT}/agents/a.md": "Text."},
            (Code.SHADOWED, f"{KIT}/settings.json", "key:agent"),
        ),
    ],
)
def test_what_is_worth_a_warning(box, files, problem):
    assert problems(audit(install(box, files))) == {problem}


def test_without_plugins_no_location_is_added(box):
    context = box.context()
    assert [lookup for lookup in context.lookups if lookup.path.startswith(STORE) or ".mcp" in lookup.path] == []
    assert (context.plugins, context.unmeasured) == ((), ())


def test_one_server_wins_each_name_and_none_shows_a_secret(box):
    def servers(*names):
        return {"mcpServers": {name: {"command": f"SECRET-{name}", "env": {"KEY": "SECRET"}} for name in names}}

    state = {
        **servers("a", "b", "c", "off"),
        "projects": {box.path("."): {**servers("a"), "disabledMcpServers": ["off"]}},
    }
    files = {
        "~/.claude.json": state,
        ".mcp.json": servers("a", "b", "refused"),
        "../.mcp.json": {"mcpServers": {"above": {"url": "SECRET", "alwaysLoad": True}}},
        ".claude/settings.json": {"disabledMcpjsonServers": ["refused"], **servers("misplaced")},
        f"{KIT}/.mcp.json": servers("c", "own")["mcpServers"],
    }
    context = audit(install(box, files))
    assert unmeasured(context) == {
        ("a", "~/.claude.json"): 1024,
        ("b", ".mcp.json"): 1024,
        ("c", "~/.claude.json"): 1024,
        ("above", context.naming.show(f"{box.root.as_posix()}/.mcp.json")): None,
        ("plugin:kit:own", f"{KIT}/.mcp.json"): 1024,
    }
    assert "SECRET" not in repr(context)


@pytest.mark.parametrize("path", [".mcp.json", f"{KIT}/hooks/hooks.json"])
def test_a_declaration_that_does_not_parse_is_broken(box, path):
    context = audit(install(box, {path: '{"a": SECRET}'}))
    assert statuses(context)[path] is Status.BROKEN
    assert problems(context) == {(Code.IGNORED_SETTING, path, "syntax")}
    assert "SECRET" not in repr(context)


def test_only_hooks_that_can_add_text_to_this_chat_are_named(box):
    settings, of_plugin = ".claude/settings.json", f"{KIT}/hooks/hooks.json"
    hooks = {
        "SessionStart": hook("SECRET-a", "SECRET-b", matcher="startup"),
        "UserPromptSubmit": hook("SECRET-a"),
        "SubagentStart": hook("SECRET-a", matcher="Plan"),
        "Stop": hook("SECRET-a"),
    }
    install(box, {settings: {"hooks": hooks}, of_plugin: {"hooks": {"SessionStart": hook("SECRET-a")}}})
    assert unmeasured(box.context()) == {("SessionStart", settings): 5000, ("UserPromptSubmit", settings): 2500}
    assert unmeasured(box.context(compacted=True)) == {("SessionStart", of_plugin): 2500}
    assert unmeasured(box.context(subagent="Plan")) == {("SubagentStart", settings): 2500}
    assert unmeasured(box.context(subagent="Explore")) == {}
    assert unmeasured(box.context(options={"settings": '{"disableAllHooks": true}'})) == {}
    assert "SECRET" not in repr(audit(box))


def test_a_plugin_is_dropped_with_the_one_that_it_depends_on(box):
    needs = {"a": ["b"], "b": ["c@skills-dir"], "c": ["absent"], "d": ["e"], "e": ["d"]}
    for name, dependencies in needs.items():
        manifest = {"name": name, "dependencies": dependencies}
        write(box, {f"~/.claude/skills/{name}/.claude-plugin/plugin.json": manifest})
    assert list(plugins(box.context()).values()) == [Status.BROKEN] * 3 + [Status.LOADED] * 2


@pytest.mark.parametrize("path", [SKILL, f"{KIT}/commands/s.md"])
@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("# Title\nThe body.", "excluded"),
        (with_header("The body.", description='"  "'), "excluded"),
        (with_header("The body.", description="[a, b]"), "excluded"),
        (with_header("The body.", description="12"), "listed"),
        ("---\nwhen_to_use: When asked.\n---\nThe body.\n", "listed"),
    ],
)
def test_a_plugins_skill_is_listed_only_with_a_description_but_can_always_be_used(box, path, text, status):
    """Claude Code 2.1.358 was recorded with each of these forms."""
    install(box, {path: text})
    context = audit(box)
    assert statuses(context)[path] == status
    is_reported = (Code.SKILL_DROPPED, path, "missing:description") in problems(context)
    assert is_reported == (status == "excluded" and path == SKILL)
    assert "The body." in box.context(skills=["kit:s"]).prompt
    assert "The body." in box.context(message="/kit:s").prompt
