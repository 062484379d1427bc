"""Plugins, subagents, compaction, MCP servers and hooks, as far as the conformance cases cannot see them."""

import json

import pytest
from sandbox import notices, statuses, with_header

from whatloads.engine.chat_kinds import UnknownSubagentError

STATE = "~/.copilot/config.json"
USER = "~/.copilot/settings.json"
PROJECT = ".github/copilot/settings.json"
KIT = "~/.copilot/installed-plugins/mk/kit"
SKILL = ".github/skills/s/SKILL.md"
AGENT = ".github/agents/a.agent.md"
ALWAYS_ON = ".github/instructions/always.instructions.md"
SCOPED = ".github/instructions/ts.instructions.md"
A_SKILL = with_header("body", description="d")
SERVERS = {"mcpServers": {"db": {"command": "SECRET", "env": {"TOKEN": "SECRET"}}}}
HOOK = [{"type": "command", "bash": "SECRET"}]
UNTRUSTED = {"interactive": "false", "trust-folder": "false"}
INSTRUCTIONS = {
    "AGENTS.md": "@docs/more.md",
    "docs/more.md": "more",
    ALWAYS_ON: "always",
    SCOPED: with_header(applyTo="'**/*.ts'"),
    SKILL: A_SKILL,
}


def context_of(box, files, **scenario):
    box.write({name: json.dumps(value) if isinstance(value, dict) else value for name, value in files.items()})
    project, scenario = box.ask("copilot-cli", **scenario)
    return project.context(scenario, audit=True)


def installed(box, *names, marketplace="mk", enabled=True):
    records = [
        {"name": name, "marketplace": marketplace, "cache_path": box.path(f"{KIT}/../{name}"), "enabled": enabled}
        for name in names
    ]
    return {STATE: {"installedPlugins": records}}


def plugins(context):
    return {plugin.id: plugin.status for plugin in context.plugins}


def problems(context):
    return {(problem.code, problem.path, problem.key) for problem in context.problems}


def unmeasured(context):
    return {(source.kind, source.name, source.path) for source in context.unmeasured}


def test_a_plugin_is_credited_with_its_parts(box):
    own = dict.fromkeys((f"{KIT}/skills/k/SKILL.md", f"{KIT}/commands/c.md", f"{KIT}/agents/a.md"), A_SKILL)
    context = context_of(box, {**installed(box, "kit"), **own, SKILL: A_SKILL})
    assert plugins(context) == {"kit@mk": "loaded"}
    assert {part.path for part in context.parts if part.plugin == "kit@mk"} == own.keys()

    context = context_of(box, installed(box, "kit", enabled=False))
    assert plugins(context) == {"kit@mk": "excluded"}
    assert {statuses(context)[path] for path in own} == {"excluded"}


def test_a_direct_install_needs_no_switch(box):
    files = {**installed(box, "kit", marketplace=""), f"{KIT}/plugin.json": {}, USER: {"enabledPlugins": {}}}
    assert plugins(context_of(box, files)) == {"kit": "loaded"}


def test_a_project_switches_a_plugin_only_if_it_is_trusted(box):
    files = {**installed(box, "kit", enabled=False), f"{KIT}/skills/k/SKILL.md": A_SKILL}
    context = context_of(box, {**files, PROJECT: {"enabledPlugins": {"kit@mk": True}}})
    assert plugins(context) == {"kit@mk": "loaded"}
    assert f"{KIT}/skills/k/SKILL.md" in notices(context)
    assert plugins(context_of(box, {}, options=UNTRUSTED)) == {"kit@mk": "excluded"}


def test_a_plugin_that_is_not_installed_is_reported_only_if_that_is_known(box):
    files = {PROJECT: {"enabledPlugins": {"kit@mk": True}}, ".claude/settings.json": {"enabledPlugins": {"c@mk": True}}}
    assert problems(context_of(box, files)) == {("never-loads", PROJECT, "plugin:kit@mk")}
    assert problems(context_of(box, {}, home=False)) == set()
    assert problems(context_of(box, installed(box, "kit"))) == {("never-loads", STATE, "plugin:kit@mk")}


@pytest.mark.parametrize("state", ["{", {"installedPlugins": 3}])
def test_a_broken_store_is_one_status_and_one_problem(box, state):
    context = context_of(box, {STATE: state, USER: {"enabledPlugins": {"kit@mk": True}}})
    assert statuses(context) == {STATE: "broken"}
    assert [problem.path for problem in context.problems] == [STATE]


@pytest.mark.parametrize("value", [None, 3, "", "\0", [3, None, {}], {"a": []}, "/", "../.."])
def test_odd_values_in_a_store_or_manifest_do_no_harm(box, value):
    manifest = dict.fromkeys(("name", "skills", "agents", "commands", "rules", "hooks", "mcpServers"), value)
    records = [value, {"name": value}, {"name": "kit", "marketplace": "mk", "enabled": True}]
    settings = {"extraKnownMarketplaces": {"m": value}, "enabledPlugins": {"kit@mk": True, "x@m": value}}
    context = context_of(box, {STATE: {"installedPlugins": records}, USER: settings, f"{KIT}/plugin.json": manifest})
    assert (plugins(context)["kit@mk"], context.tokens) == ("loaded", 0)


def test_a_plugins_instruction_files_get_one_hint(box):
    unsent = {f"{KIT}/AGENTS.md": "a", f"{KIT}/rules/r.md": "r"}
    context = context_of(box, {**installed(box, "kit"), **unsent})
    assert statuses(context) == dict.fromkeys(unsent, "ignored")
    assert [(problem.key, problem.is_hint) for problem in context.problems] == [("plugin", True)]


def test_a_plugins_skill_that_is_lost_or_doubled_is_reported(box):
    other = KIT.replace("kit", "other")
    files = {f"{KIT}/skills/s/SKILL.md": A_SKILL, f"{other}/skills/s/SKILL.md": A_SKILL}
    context = context_of(box, {**installed(box, "kit", "other"), **files})
    assert [skill.name for skill in context.skills] == ["kit:s", "other:s"]
    assert problems(context) == {("duplicate-text", f"{other}/skills/s/SKILL.md", "plugin")}
    context = context_of(box, {SKILL: with_header("own", description="d")})
    assert problems(context) == {("shadowed", path, f"by:{SKILL}") for path in files}


def test_plugins_push_the_projects_commands_out_of_the_index(box):
    skills = {f"{KIT}/skills/s{number}/SKILL.md": with_header(description="d" * 1000) for number in range(14)}
    context = context_of(box, {**installed(box, "kit"), **skills, ".claude/commands/c.md": "text"})
    assert ("skill-dropped", ".claude/commands/c.md", "budget") in problems(context)
    assert "plugins take" in context.file_statuses[".claude/commands/c.md"].reason


def test_a_custom_subagent_lacks_the_start_files_and_is_told_the_key(box):
    context = context_of(box, {**INSTRUCTIONS, AGENT: with_header(description="d", model="m")}, subagent="a")
    lacking = {file.path: file.status for file in context.files if "include-custom-instructions" in file.reason}
    assert lacking == dict.fromkeys(("AGENTS.md", "docs/more.md", ALWAYS_ON), "excluded")
    assert (statuses(context)[SCOPED], context.parts_of(SCOPED), context.model) == ("waiting", [], "m")


def test_explore_gets_no_index_and_no_message(box):
    files = {**INSTRUCTIONS, AGENT: with_header(description="d")}
    context = context_of(box, files, subagent="explore", persona="a", skills=["s"], message="/s")
    assert (context.tokens, context.chat_tokens) == (0, 0)
    assert statuses(context)[SKILL] == statuses(context)[AGENT] == "excluded"


def test_only_listed_agents_can_be_dispatched(box):
    files = {
        AGENT: with_header(description="d", disable_model_invocation="true"),
        USER: {"subagents": {"disabledSubagents": ["research"]}},
    }
    names = {definition.id for definition in context_of(box, files).agent_definitions if definition.is_subagent}
    assert names == {"explore", "task", "general-purpose", "code-review", "security-review"}
    for name in ("a", "research", "nobody"):
        with pytest.raises(UnknownSubagentError, match="general-purpose"):
            context_of(box, {}, subagent=name)


def test_a_subagent_that_misses_the_instructions_or_a_skill_gets_a_hint(box):
    agent = with_header(description="d", user_invocable="false", skills="[deplyo, personal]")
    context = context_of(box, {"AGENTS.md": "x", AGENT: agent, ".github/skills/deploy/SKILL.md": A_SKILL})
    assert problems(context) == {("no-instructions", AGENT, "default"), ("skill-dropped", AGENT, "name:deplyo")}


def test_a_compaction_loses_what_views_loaded_and_all_skills_but_the_last(box):
    last = ".github/skills/last/SKILL.md"
    files = {**INSTRUCTIONS, last: A_SKILL, "src/AGENTS.md": "nested", "src/a.ts": "x"}
    context = context_of(box, files, compacted=True, attach=["src/a.ts"], skills=["last", "typo"], message="/s")
    changed = {file.path: file.status for file in context.files if "compaction" in file.reason}
    assert changed == {SCOPED: "waiting", "src/AGENTS.md": "waiting", SKILL: "listed", last: "loaded"}


def test_servers_have_one_winner_and_the_projects_need_trust(box):
    files = {"~/.copilot/mcp-config.json": SERVERS, ".mcp.json": SERVERS, ".github/mcp.json": {"x": {"url": "u"}}}
    context = context_of(box, files)
    assert unmeasured(context) == {("mcp", "db", ".mcp.json")}
    assert "SECRET" not in repr(context)
    assert unmeasured(context_of(box, {}, options=UNTRUSTED)) == {("mcp", "db", "~/.copilot/mcp-config.json")}
    assert unmeasured(context_of(box, {}, subagent="explore")) == set()
    with_plugin = context_of(box, {**installed(box, "kit"), f"{KIT}/.mcp.json": SERVERS})
    assert unmeasured(with_plugin) == {("mcp", "db", f"{KIT}/.mcp.json")}


def test_only_hooks_that_can_add_text_to_this_chat_count(box):
    files = {
        **installed(box, "kit"),
        ".github/hooks/a.json": {"hooks": {"sessionStart": HOOK, "sessionEnd": HOOK}},
        f"{KIT}/hooks/hooks.json": {"hooks": {"SessionStart": [{"hooks": HOOK}]}},
        "~/.copilot/hooks/broken.json": '{"hooks": SECRET}',
    }
    context = context_of(box, files)
    of_plugin = ("hook", "SessionStart", f"{KIT}/hooks/hooks.json")
    assert unmeasured(context) == {("hook", "sessionStart", ".github/hooks/a.json"), of_plugin}
    assert statuses(context) == {"~/.copilot/hooks/broken.json": "broken"}
    assert "SECRET" not in repr(context)
    assert unmeasured(context_of(box, {}, options=UNTRUSTED)) == {of_plugin}
    assert unmeasured(context_of(box, {}, subagent="general-purpose")) == set()


def test_the_option_names_the_model_before_the_variable_and_the_setting(box):
    assert context_of(box, {}).model is None
    assert context_of(box, {USER: {"model": "a"}}).model == "a"
    assert context_of(box, {}, env={"COPILOT_MODEL": "b"}).model == "b"
    assert context_of(box, {}, env={"COPILOT_MODEL": "b"}, options={"model": "c"}).model == "c"
