"""Extensions, subagents, compression, MCP servers and hooks, as far as the conformance cases cannot see them."""

import json

import pytest
from sandbox import notices, statuses, with_header

from whatloads.engine.chat_kinds import UnknownSubagentError

USER = "~/.gemini/settings.json"
PROJECT = ".gemini/settings.json"
SKILL = ".gemini/skills/s/SKILL.md"
AGENT = ".gemini/agents/a.md"
KIT = "~/.gemini/extensions/kit"
A_SKILL = with_header("body", name="s", description="d")
SERVER = {"command": "SECRET", "env": {"TOKEN": "SECRET"}}
HOOK = [{"hooks": [{"type": "command", "command": "SECRET"}]}]
EXTENSION = {
    f"{KIT}/gemini-extension.json": {"name": "kit", "version": "1"},
    f"{KIT}/GEMINI.md": "context @more.md",
    f"{KIT}/more.md": "more",
    f"{KIT}/skills/s/SKILL.md": A_SKILL,
}


def context_of(box, files, **scenario):
    box.write({name: json.dumps(value) if isinstance(value, dict) else value for name, value in files.items()})
    project, scenario = box.ask("gemini-cli", **scenario)
    return project.context(scenario, audit=True)


def unmeasured(context):
    return {(source.kind, source.name, source.path) for source in context.unmeasured}


def problems(context):
    return {(problem.code, problem.path, problem.key) for problem in context.problems}


def test_an_extension_is_credited_with_its_files_and_their_imports(box):
    context = context_of(box, {**EXTENSION, "GEMINI.md": "own"})
    assert [(plugin.id, plugin.status, plugin.path) for plugin in context.plugins] == [("kit", "loaded", KIT)]
    credited = {part.path for part in context.parts if part.plugin == "kit"}
    assert credited == {f"{KIT}/GEMINI.md", f"{KIT}/more.md", f"{KIT}/skills/s/SKILL.md"}


def test_all_files_of_an_extension_that_is_off_are_excluded(box):
    context = context_of(box, EXTENSION, options={"extensions": "none"})
    assert context.plugins[0].status == statuses(context)[f"{KIT}/skills/s/SKILL.md"] == "excluded"
    assert context.tokens == 0


def test_an_extension_with_a_bad_manifest_is_broken(box):
    context = context_of(box, {**EXTENSION, f"{KIT}/gemini-extension.json": "{"})
    assert [(plugin.id, plugin.status) for plugin in context.plugins] == [("kit", "broken")]
    assert [file.path for file in context.files if file.status == "broken"] == [f"{KIT}/gemini-extension.json"]


def test_a_linked_extension_is_read_at_its_source(box):
    record = f"{KIT}/.gemini-extension-install.json"
    context = context_of(box, {record: {"type": "link", "source": box.path("~/kit")}})
    assert problems(context) == {("never-loads", record, "link")}
    context = context_of(box, {"~/kit/gemini-extension.json": {"name": "kit", "version": "1"}, "~/kit/GEMINI.md": "x"})
    assert [part.plugin for part in context.parts_of("~/kit/GEMINI.md")] == ["kit"]
    assert "trust" not in notices(context)


def test_an_extensions_agents_md_is_reported_only_if_nothing_is_sent_in_its_place(box):
    files = {f"{KIT}/gemini-extension.json": {"name": "kit", "version": "1"}, f"{KIT}/AGENTS.md": "x"}
    assert problems(context_of(box, files)) == {("never-loads", f"{KIT}/AGENTS.md", "missing:contextFileName")}
    context = context_of(box, {f"{KIT}/GEMINI.md": "y"})
    assert (problems(context), statuses(context)[f"{KIT}/AGENTS.md"]) == (set(), "ignored")


def test_a_subagent_lacks_what_its_tools_do_not_reach(box):
    files = {
        AGENT: with_header("own", name="a", description="d", tools="[glob]", model="flash"),
        ".gemini/agents/b.md": with_header(name="b", description="d"),
        SKILL: A_SKILL,
        "src/GEMINI.md": "nested",
        "src/a.ts": "x",
    }
    context = context_of(box, files, subagent="a", attach=["src/a.ts"], skills=["s"], message="for the main chat")
    assert statuses(context) == {**dict.fromkeys(files.keys() - {"src/a.ts"}, "excluded"), AGENT: "loaded"}
    assert "tools" in context.file_statuses[SKILL].reason
    assert not context.skills[0].by_model
    assert "for the main chat" not in context.prompt
    assert context.model == "gemini-flash"


def test_only_the_generalist_gets_a_custom_system_prompt(box):
    files, env = {".gemini/system.md": "custom", SKILL: A_SKILL}, {"GEMINI_SYSTEM_MD": "1"}
    generalist = context_of(box, files, env=env, subagent="generalist")
    assert statuses(generalist) == {".gemini/system.md": "loaded", SKILL: "listed"}
    assert statuses(context_of(box, {}, env=env, subagent="cli_help"))[".gemini/system.md"] == "excluded"


def test_a_disabled_subagent_cannot_be_dispatched(box):
    off = {"agents": {"overrides": {"a": {"enabled": False}, "cli_help": {"enabled": False}}}}
    context = context_of(box, {AGENT: with_header(name="a", description="d"), USER: off})
    names = [definition.id for definition in context.agent_definitions if definition.is_subagent]
    assert names == ["codebase_investigator", "generalist"]
    for name in ("a", "cli_help", "nobody"):
        with pytest.raises(UnknownSubagentError, match="generalist"):
            context_of(box, {}, subagent=name)


def test_an_unknown_variable_in_a_body_is_reported(box):
    context = context_of(box, {AGENT: with_header("${query} $HOME ${a.b}\n${HOME}", name="a", description="d")})
    assert [(problem.key, problem.line) for problem in context.problems] == [("variable:${HOME}", 6)]


def test_a_compression_loses_nested_files_with_their_imports_and_skill_bodies(box):
    files = {"GEMINI.md": "root", "src/GEMINI.md": "@more.md", "src/more.md": "more", "src/a.ts": "x", SKILL: A_SKILL}
    context = context_of(box, files, compacted=True, attach=["src/a.ts"], skills=["s", "typo"])
    lost = {file.path: file.status for file in context.files if "compaction" in file.reason}
    assert lost == {"src/GEMINI.md": "waiting", "src/more.md": "waiting", SKILL: "listed"}
    assert statuses(context)["GEMINI.md"] == "loaded"
    assert '"typo"' in notices(context)


def test_servers_have_one_winner_and_obey_their_switches(box):
    files = {
        USER: {"mcpServers": dict.fromkeys(("both", "user", "excluded", "Off"), SERVER)},
        PROJECT: {"mcpServers": {"both": SERVER}, "mcp": {"excluded": ["excluded"]}},
        "~/.gemini/mcp-server-enablement.json": {"off": {"enabled": False}},
        f"{KIT}/gemini-extension.json": {"name": "kit", "version": "1", "mcpServers": {"user": SERVER, "kit": SERVER}},
    }
    context = context_of(box, files)
    assert unmeasured(context) == {
        ("mcp", "both", PROJECT),
        ("mcp", "user", USER),
        ("mcp", "kit", f"{KIT}/gemini-extension.json"),
    }
    assert "SECRET" not in repr(context)
    assert unmeasured(context_of(box, {}, options={"trusted": "false"})) == set()


@pytest.mark.parametrize(
    ("scenario", "events"),
    [
        ({}, {"SessionStart", "BeforeAgent", "AfterTool"}),
        ({"compacted": True}, {"BeforeAgent", "AfterTool"}),
        ({"subagent": "generalist"}, {"AfterTool"}),
    ],
)
def test_only_hooks_that_can_add_text_to_this_chat_count(box, scenario, events):
    files = {
        **EXTENSION,
        PROJECT: {"hooks": dict.fromkeys(("SessionStart", "BeforeAgent", "SessionEnd"), HOOK)},
        f"{KIT}/hooks/hooks.json": {"hooks": {"AfterTool": HOOK}},
    }
    context = context_of(box, files, **scenario)
    assert {source.name for source in context.unmeasured} == events
    assert "SECRET" not in repr(context)


@pytest.mark.parametrize("switches", [{"enabled": False}, {"disabled": ["SECRET"]}])
def test_hooks_can_be_switched_off(box, switches):
    assert unmeasured(context_of(box, {USER: {"hooks": {"SessionStart": HOOK}, "hooksConfig": switches}})) == set()


def test_the_variable_names_the_model_before_the_setting(box):
    assert context_of(box, {}).model == "gemini-auto"
    assert context_of(box, {USER: {"model": {"name": "gemini-2.5-pro"}}}).model == "gemini-2.5-pro"
    assert context_of(box, {}, env={"GEMINI_MODEL": "pro"}).model == "gemini-pro"
