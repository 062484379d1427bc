"""OpenCode's subagents, compaction, MCP servers, plugins and remote sources."""

import json

import pytest
from sandbox import notices, statuses, with_header

from whatloads.engine.chat_kinds import UnknownSubagentError

SKILL = ".opencode/skills/s/SKILL.md"
OWN = ".opencode/agents/own.md"
MAIN = ".opencode/agents/build.md"
COMMAND = ".opencode/commands/go.md"
FILES = {
    SKILL: with_header("skill body", name="s", description="d"),
    OWN: with_header("own body", description="d", mode="subagent", model="p/small"),
}


def context_of(box, files, settings=None, **scenario):
    box.write(files | ({"opencode.json": json.dumps(settings)} if settings else {}))
    return box.context("opencode", **scenario)


def test_what_only_the_main_chat_gets_is_excluded(box):
    files = FILES | {MAIN: "main body", COMMAND: "command body"}
    context = context_of(box, files, subagent="explore", message="/go")
    assert statuses(context) == dict.fromkeys(files, "excluded")
    assert all("subagent" in file.reason for file in context.files)
    assert context.tokens == 0
    sizes = {part.label: part.tokens for part in context.parts}
    assert (sizes["Prompt of the agent explore"], sizes["Tool definitions"]) == (170, 2468)


def test_a_subagent_has_its_own_model_or_the_main_chats(box):
    assert context_of(box, FILES, {"model": "p/big"}, subagent="own").model == "p/small"
    assert context_of(box, {}, subagent="general").model == "p/big"


@pytest.mark.parametrize(("agent", "names"), [("build", {"general", "explore", "own"}), ("plan", {"explore", "own"})])
def test_only_listed_agents_can_be_dispatched(box, agent, names):
    context = context_of(box, FILES, options={"agent": agent})
    assert {definition.id for definition in context.agent_definitions if definition.is_subagent} == names
    with pytest.raises(UnknownSubagentError, match="explore"):
        context_of(box, {}, options={"agent": agent}, subagent="build")


def test_a_subtask_goes_to_its_subagent(box):
    context = context_of(box, FILES | {COMMAND: with_header("task", agent="own")}, subagent="own", message="/go")
    assert statuses(context) == {COMMAND: "loaded", OWN: "loaded", SKILL: "listed"}


@pytest.mark.parametrize(
    "scenario",
    [
        {"attach": ["a/b.ts"], "skills": ["s"]},
        {"attach": ["a/b.ts"], "options": {"attach": "file"}, "skills": ["s"]},
        {"attach": ["a/b.ts"], "message": "/s"},
        {"message": "see @a/b.ts", "skills": ["s"]},
    ],
)
def test_a_compaction_drops_nested_files_and_skill_bodies(box, scenario):
    context = context_of(box, FILES | {"a/AGENTS.md": "nested", "a/b.ts": "x"}, compacted=True, **scenario)
    assert statuses(context) == {"a/AGENTS.md": "waiting", SKILL: "listed", OWN: "listed"}
    assert all("compaction" in context.file_statuses[path].reason for path in ("a/AGENTS.md", SKILL))
    assert all(part.is_entry for layer in context.layers for part in layer.parts)


def test_servers_plugins_and_urls_are_named_without_their_secrets(box):
    settings = {
        "mcp": {"on": {"url": "SECRET"}, "off": {"enabled": False}},
        "instructions": ["https://me:SECRET@example.invalid/a.md?key=SECRET"],
    }
    files = {
        "~/.config/opencode/opencode.json": json.dumps({"mcp": {"off": {"command": ["SECRET"]}}}),
        ".opencode/plugins/p.ts": "SECRET",
    }
    context = context_of(box, files, settings)
    assert {(item.kind, item.name, item.path) for item in context.unmeasured} == {
        ("mcp", "on", "opencode.json"),
        ("remote", "https://example.invalid/a.md", "opencode.json"),
        ("hook", "p.ts", ".opencode/plugins/p.ts"),
    }
    assert "SECRET" not in repr(context)
    assert "mcp" not in {item.kind for item in context_of(box, {}, subagent="explore").unmeasured}


def test_the_limit_of_the_search_for_missed_files_is_named(box, monkeypatch):
    monkeypatch.setattr("whatloads.agents.opencode.globbing.MOST_ENTRIES_IN_BRIEF", 3)
    context = context_of(box, {f"docs/a/{name}.md": "x" for name in "abcd"}, {"instructions": ["docs/*.md"]})
    assert "more than 3 files" in notices(context)
    assert context.limits_hit == ()


def test_a_compaction_drops_a_typed_command_and_the_files_that_it_names(box):
    context = context_of(box, {COMMAND: "see @notes.md", "notes.md": "x"}, compacted=True, message="/go")
    assert (statuses(context), context.tokens) == ({COMMAND: "waiting", "notes.md": "waiting"}, 0)
