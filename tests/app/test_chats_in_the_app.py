import json

import pytest
from sandbox import with_header
from scenes import NARROW, context, on, press, reason, running, screen_text, settle
from textual import events

from whatloads.tui import edits

REVIEWER = ".claude/agents/reviewer.md"
FILES = {
    "AGENTS.md": "Run the tests before you commit.",
    "api/AGENTS.md": "Never log a card number.",
    "api/orders.ts": "code",
    REVIEWER: with_header("Look for missing tests.", name="reviewer", description="Reviews"),
}


def lost_paths(app):
    return [path for loss in app.main.snapshot.chat_losses.losses for path in loss.paths]


async def test_a_subagent_is_chosen_in_the_list_and_left_in_the_picker(box):
    async with running(on(box, FILES), NARROW) as (app, pilot):
        await press(pilot, "]", "slash", *"explore", "enter", "d")
        assert context(app).scenario.subagent == "Explore"
        assert "AGENTS.md" in lost_paths(app)
        await press(pilot, "left_square_bracket")
        assert "Subagent Explore" in screen_text(app)
        assert "Only in the main chat" in screen_text(app)
        await press(pilot, "D", "home", "enter")
        assert (context(app).scenario.subagent, app.main.snapshot.chat_losses) == (None, None)
        assert "Subagent Explore" not in screen_text(app)


async def test_a_key_toggles_the_compaction(box):
    async with running(on(box, FILES, attach=["api/orders.ts"])) as (app, pilot):
        await press(pilot, "K")
        assert lost_paths(app) == ["api/AGENTS.md"]
        assert "Lost in the compaction" in screen_text(app)
        await press(pilot, "K")
        assert "card number" in context(app).prompt


@pytest.mark.parametrize(
    ("key", "words"), [("D", "does not know what Automaker"), ("K", "does not know what survives")]
)
async def test_an_agent_without_known_rules_says_so(box, key, words):
    async with running(on(box, FILES, agent="automaker")) as (app, pilot):
        before = context(app).scenario
        await press(pilot, key)
        assert (context(app).scenario, app.screen) == (before, app.main)
        assert words in screen_text(app)


async def test_another_agent_starts_with_its_main_chat(box):
    async with running(on(box, FILES, subagent="reviewer")) as (app, pilot):
        await press(pilot, "F")
        assert not app.main.snapshot.audit_error
        app.main.edit_scenario(edits.switch_agent("opencode"))
        await settle(pilot)
        assert (context(app).agent, context(app).scenario.subagent, app.main.snapshot.error) == ("opencode", None, "")


async def test_a_subagents_chat_follows_the_disk_and_can_be_left_when_its_file_is_gone(box):
    async with running(on(box, FILES, subagent="reviewer")) as (app, pilot):
        box.write({REVIEWER: with_header("Look.", name="reviewer", description="Reviews", omitClaudeMd="true")})
        app.main.worker.report_changes({box.path(REVIEWER)})
        await settle(pilot)
        assert "AGENTS.md" in lost_paths(app)
        (box.repo / REVIEWER).unlink()
        app.main.worker.report_changes({box.path(REVIEWER)})
        await settle(pilot)
        assert 'no subagent "reviewer"' in app.main.snapshot.blocking_error
        await press(pilot, "D", "home", "enter")
        assert (context(app).scenario.subagent, app.main.snapshot.error) == (None, "")


async def test_plugins_and_servers_have_rows(box):
    files = {
        "kit/skills/tidy/SKILL.md": with_header("Body", description="Tidies"),
        ".mcp.json": json.dumps({"mcpServers": {"tickets": {"command": "hush"}}}),
    }
    async with running(on(box, files, options={"plugin-dir": "kit"})) as (app, pilot):
        assert f"≈{context(app).tokens}+" in screen_text(app)
        await press(pilot, "3", "slash", *"tickets", "enter")
        assert ".mcp.json declares it" in reason(app)
        assert "hush" not in screen_text(app)
        (plugin,) = context(app).plugins
        await press(pilot, "escape")
        outline = app.main.panes.layers.outline
        outline.move_to(outline.index_of(("plugin", plugin.id)))
        await settle(pilot)
        assert f"It adds ≈{context(app).plugin_tokens[plugin.id]} tokens" in reason(app)


@pytest.mark.parametrize(("key", "expected"), [("ctrl+u", "new"), ("backspace", "olnew"), ("home", "newold")])
async def test_keys_that_arrive_together_edit_a_line_in_their_order(box, key, expected):
    async with running(on(box, FILES)) as (app, pilot):
        await press(pilot, "2", *"old")
        for name in (key, *"new"):
            app.post_message(events.Key(name, None))
        await settle(pilot)
        assert app.main.panes.attached.entry.value == expected
