"""Codex's plugins, subagents, compaction, MCP servers and hooks."""

import json

import pytest
from sandbox import notices, statuses, with_header
from verify.launching import ROOT, copy_of

from whatloads.engine.chat_kinds import UnknownSubagentError
from whatloads.verify.drivers import driver_for

USER = "~/.codex/config.toml"
PROJECT = ".codex/config.toml"
CACHE = "~/.codex/plugins/cache"
KIT = f"{CACHE}/mk/kit/1.0.0"
MANIFEST = f"{KIT}/.codex-plugin/plugin.json"
KIT_SKILL = f"{KIT}/skills/s/SKILL.md"
ENABLE = '[plugins."kit@mk"]\n'
SKILL = ".agents/skills/s/SKILL.md"
ROLE = ".codex/agents/r.toml"
ROLE_TEXT = 'name = "r"\ndescription = "d"\ndeveloper_instructions = "role text"\n'
INSTALLED = {USER: ENABLE, MANIFEST: '{"name": "kit"}', KIT_SKILL: with_header("kit body", description="d")}
START_HOOK = json.dumps({"hooks": {event: [{"hooks": [{"command": "SECRET"}]}] for event in ("SessionStart", "Stop")}})


def context_of(box, files, **scenario):
    project, asked = box.write(files).ask("codex", **scenario)
    return project.context(asked, audit=True)


def problems(context):
    return {(problem.code, problem.path, problem.key) for problem in context.problems}


def unmeasured(context):
    return {(item.kind, item.name, item.path) for item in context.unmeasured}


def test_a_plugin_is_credited_with_its_skills(box):
    context = context_of(box, INSTALLED, message="$kit:s")
    [plugin] = context.plugins
    assert (plugin.id, plugin.status, plugin.path, plugin.files) == ("kit@mk", "loaded", KIT, (KIT_SKILL,))
    assert [part.is_entry for part in context.parts if part.plugin == "kit@mk"] == [True, False]
    assert not context.problems


def test_plugins_with_one_skill_share_the_alias_of_their_marketplace(box):
    assert "/kit/1.0.0/skills/s/SKILL.md)" in context_of(box, INSTALLED).prompt
    assert (
        "- kit:s: (file: r1/s/SKILL.md)" in context_of(box, {f"{KIT}/skills/t/SKILL.md": INSTALLED[KIT_SKILL]}).prompt
    )


@pytest.mark.parametrize("settings", ["", f"{ENABLE}enabled = false", f"features.plugins = false\n{ENABLE}"])
def test_a_plugin_that_is_off_is_recorded_with_its_files(box, settings):
    context = context_of(box, INSTALLED | {USER: settings})
    assert [(plugin.status, plugin.files) for plugin in context.plugins] == [("excluded", (KIT_SKILL,))]
    assert (statuses(context), context.problems) == ({KIT_SKILL: "excluded"}, ())


def test_a_missing_plugin_is_reported_only_if_the_home_folder_is_seen(box):
    assert problems(context_of(box, {PROJECT: ENABLE})) == {("never-loads", PROJECT, "plugin:kit@mk")}
    without_home = context_of(box, {}, home=False)
    assert (without_home.problems, unmeasured(without_home)) == ((), {("setting", "plugins.kit@mk", PROJECT)})


def test_an_id_cannot_lead_out_of_the_store(box):
    files = {USER: '[plugins."kit@.."]', "~/.codex/plugins/kit/1/.codex-plugin/plugin.json": "{}"}
    assert [plugin.status for plugin in context_of(box, files).plugins] == ["excluded"]


def test_a_broken_manifest_drops_its_plugin(box):
    context = context_of(box, INSTALLED | {MANIFEST: "{"})
    assert statuses(context) == {MANIFEST: "broken", KIT_SKILL: "excluded"}
    assert (context.plugins[0].status, problems(context)) == ("broken", {("never-loads", MANIFEST, "syntax")})


def test_a_broken_store_is_one_status(box):
    context = context_of(box, {USER: f'{ENABLE}[plugins."b@mk"]', CACHE: "text"})
    assert (statuses(context), problems(context)) == ({CACHE: "broken"}, {("never-loads", CACHE, "unreadable")})


def test_what_a_plugin_never_sends_is_explained(box):
    context = context_of(box, INSTALLED | {f"{KIT}/AGENTS.md": "x", f"{KIT}/agents/a.md": "x"})
    assert statuses(context) == {KIT_SKILL: "listed", f"{KIT}/AGENTS.md": "ignored", f"{KIT}/agents/a.md": "ignored"}
    assert problems(context) == {("never-loads", f"{KIT}/AGENTS.md", "plugin")}


def test_a_plugin_that_repeats_a_skill_gets_a_hint(box):
    context = context_of(box, INSTALLED | {SKILL: with_header(description="d")})
    assert problems(context) == {("duplicate-text", KIT_SKILL, f"by:{SKILL}")}


@pytest.mark.parametrize(("budget", "is_crowded"), [(400, True), (1000, False)])
def test_a_plugin_that_pushes_descriptions_out_is_named(box, budget, is_crowded):
    settings = f"features.omit_skill_descriptions = false\nskills.max_context_tokens = {budget}\n"
    long_skill = with_header(description="x" * 1000)
    files = {USER: f"{settings}skills.bundled.enabled = false\n{ENABLE}", KIT_SKILL: long_skill}
    context = context_of(box, INSTALLED | files | {".agents/skills/own/SKILL.md": long_skill})
    assert (("truncated", MANIFEST, "budget") in problems(context)) == is_crowded


def test_verify_copies_a_plugin_without_what_can_run(box):
    manifest = '{"name": "kit", "skills": "./skills", "mcpServers": {"s": {"command": "SECRET"}}}'
    box.write(INSTALLED | {MANIFEST: manifest, f"{KIT}/hooks/hooks.json": START_HOOK})
    files = copy_of(box, "codex").setup.files
    assert b"kit body" in files[f"{ROOT}/home/{KIT_SKILL[2:]}"]
    assert json.loads(files[f"{ROOT}/home/{MANIFEST[2:]}"]) == {"name": "kit", "skills": "./skills"}
    assert b"kit@mk" in files[f"{ROOT}/home/{USER[2:]}"]
    assert "SECRET" not in repr(files)


def test_every_role_can_be_dispatched(box):
    context = context_of(box, {ROLE: ROLE_TEXT}, subagent="r")
    names = [role.id for role in context.agent_definitions if role.is_subagent]
    assert (names, statuses(context)) == (["r", "default", "explorer", "worker"], {ROLE: "loaded"})
    with pytest.raises(UnknownSubagentError, match="explorer"):
        context_of(box, {}, subagent="explore")
    with pytest.raises(UnknownSubagentError):
        context_of(box, {USER: "agents.enabled = false"}, subagent="r")


def test_a_role_with_another_model_starts_afresh(box):
    files = {USER: 'developer_instructions = "x"', SKILL: with_header(description="d")}
    context = context_of(box, files | {ROLE: f'{ROLE_TEXT}model = "gpt-5.5"'}, subagent="r", message="$s")
    assert statuses(context) == {USER: "excluded", SKILL: "listed", ROLE: "loaded"}
    assert (context.model, context.context_window) == ("gpt-5.5", 272_000)


def test_a_subagent_gets_a_mentioned_skill_and_the_one_that_it_reads(box):
    files = {SKILL: with_header("skill body", description="d"), ROLE: ROLE_TEXT}
    context = context_of(box, files, subagent="r", message="$s", skills=["s"])
    assert context.prompt.count("skill body") == 2
    assert len({layer.title for layer in context.layers}) == len(context.layers)


@pytest.mark.parametrize("use", [{"message": "$s"}, {"skills": ["s"]}])
def test_a_compaction_drops_a_skill_and_what_was_read(box, use):
    files = {SKILL: with_header("skill body", description="d"), "a.py": "source text"}
    context = context_of(box, files, compacted=True, attach=["a.py"], **use)
    assert "skill body" not in context.prompt
    assert "source text" not in context.prompt
    assert (statuses(context), context.skills[0].active) == ({SKILL: "listed"}, False)
    assert "compaction" in context.file_statuses[SKILL].reason


def test_active_servers_and_hooks_are_named_without_their_secrets(box):
    files = {
        USER: f'{ENABLE}[mcp_servers.a]\ncommand = "SECRET"\n[mcp_servers.off]\nurl = "SECRET"',
        PROJECT: "[mcp_servers.off]\nenabled = false\n[[hooks.UserPromptSubmit]]\n[[hooks.SubagentStart]]",
        ".codex/hooks.json": START_HOOK,
        ".mcp.json": '{"mcpServers": {"unread": {"command": "SECRET"}}}',
        f"{KIT}/.mcp.json": '{"p": {"command": "SECRET"}}',
    }
    context = context_of(box, INSTALLED | files)
    servers = {("mcp", "a", USER), ("mcp", "p", f"{KIT}/.mcp.json")}
    hooks = {("hook", "SessionStart", ".codex/hooks.json"), ("hook", "UserPromptSubmit", PROJECT)}
    assert unmeasured(context) == servers | hooks
    assert {item.max_tokens for item in context.unmeasured} == {63, None}
    assert "SECRET" not in repr(context)
    assert unmeasured(context_of(box, {}, subagent="worker")) == servers | hooks | {("hook", "SubagentStart", PROJECT)}
    assert unmeasured(context_of(box, {}, options={"interactive": "false"})) == servers | {("mcp", "off", USER)}
    assert unmeasured(context_of(box, {USER: "features.hooks = false"})) == set()


def test_a_file_of_hooks_that_does_not_parse_is_broken(box):
    context = context_of(box, {"~/.codex/hooks.json": '{"hooks": SECRET'})
    assert (statuses(context), len(context.problems)) == ({"~/.codex/hooks.json": "broken"}, 1)
    assert "SECRET" not in repr(context)


@pytest.mark.parametrize(("personality", "tokens"), [("none", 2747), ("friendly", 3471), ("pragmatic", 3471)])
def test_the_personality_changes_the_base_prompt(box, personality, tokens):
    context = context_of(box, {USER: f'personality = "{personality}"'})
    assert [part.tokens for part in context.parts if part.label == "Base prompt"] == [tokens]
    assert ("personality" in notices(context)) == (personality == "pragmatic")


@pytest.mark.parametrize("has_plugin", [True, False])
def test_verify_keeps_codex_from_downloading_its_list_of_plugins(box, has_plugin):
    setup = copy_of(box.write(INSTALLED if has_plugin else {}), "codex").setup
    recorder_url = "http://127.0.0.1:1"
    invocation = driver_for("codex").invocation(setup, None, recorder_url)
    assert invocation.variables.get("https_proxy") == (recorder_url if has_plugin else None)
    assert ("features.plugins=false" in invocation.arguments) is not has_plugin
