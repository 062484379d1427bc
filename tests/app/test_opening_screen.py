"""What a newcomer sees first: the three figures, the keys to the tabs, and a preview that follows the cursor."""

import os
from dataclasses import replace
from pathlib import Path

import pytest
from sandbox import with_header
from scenes import NARROW, WIDE, context, on, press, reason, running, screen_text, summarised

from whatloads.checks.audit import audit
from whatloads.formats.tokens import count_tokens
from whatloads.live import extras
from whatloads.model import LimitHit
from whatloads.tui.tabs import Tab

FILES = {
    "CLAUDE.md": "Words for every chat.",
    "AGENTS.md": "Words that lose.",
    ".claude/rules/web.md": with_header("word " * 100, paths="web/**"),
    ".claude/rules/dead.md": with_header("Never sent.", paths="gone/**"),
    ".claude/rules/style.md": "A rule without patterns.",
    "web/a.ts": "let source;",
}


def header(app):
    return screen_text(app).splitlines()[1]


def previewed(app):
    return "".join(block.text for block in app.main.panes.preview.document.blocks)


@pytest.mark.parametrize("size", [WIDE, NARROW])
async def test_the_figures_are_those_of_check_and_stand_beside_their_keys(box, size):
    async with running(on(box, FILES), size) as (app, pilot):
        await summarised(pilot)
        checked = audit(*box.ask(), ["claude-code"], costs=True)
        worst = max(cost.worst for cost in checked.costs)
        assert worst > context(app).tokens + 100
        assert f"P New chat ≈{context(app).tokens} tokens" in header(app)
        assert f"$ Worst case ≈{worst}" in header(app)
        assert f"F {len(checked.findings)} findings" in header(app)
        assert "2 attach a file" in screen_text(app).splitlines()[-1]

        await press(pilot, "dollar_sign")
        assert f"attaching web/a.ts raises that to ≈{worst}" in reason(app)
        await press(pilot, "2", *"a.ts", "enter")
        assert f"This chat ≈{worst}" in header(app)
        assert app.main.snapshot.is_worst_case_current


async def test_the_figures_follow_a_save(box):
    async with running(on(box, {"CLAUDE.md": "Text.", "a.ts": ""})) as (app, pilot):
        await summarised(pilot)
        assert "No findings" in header(app)
        box.write({".claude/rules/dead.md": FILES[".claude/rules/dead.md"], "CLAUDE.md": "word " * 50})
        app.main.worker.report_changes({box.path(".claude"), box.path("CLAUDE.md")})
        await summarised(pilot)
        assert "1 finding " in header(app)
        assert f"Worst case ≈{context(app).tokens} " in header(app)


async def test_a_broken_configuration_marks_the_figures_as_out_of_date_until_it_is_fixed(box):
    async with running(on(box, {"CLAUDE.md": "Text."})) as (app, pilot):
        await summarised(pilot)
        for configuration, pending_count in (("budget = [", 2), ("", 0)):
            box.write({".whatloads.toml": configuration})
            app.main.worker.report_changes({box.path(".whatloads.toml")})
            await summarised(pilot)
            assert header(app).count("…") == pending_count


async def test_the_figures_follow_a_what_if_and_outlast_a_rejected_scenario(box):
    async with running(on(box, FILES)) as (app, pilot):
        await summarised(pilot)
        at_first = app.main.snapshot.worst_case.costs[0].worst
        app.main.edit_scenario(lambda scenario: replace(scenario, without=(box.path(".claude/rules/web.md"),)))
        await summarised(pilot)
        assert context(app).tokens < at_first
        assert f"Worst case ≈{context(app).tokens} " in header(app)
        app.main.edit_scenario(lambda scenario: replace(scenario, subagent="nobody"))
        await summarised(pilot)
        assert context(app).scenario.subagent is None
        assert f"Worst case ≈{context(app).tokens} " in header(app)


async def test_the_figures_are_out_of_date_while_a_pattern_is_edited(box):
    async with running(on(box, FILES)) as (app, pilot):
        await summarised(pilot)
        at_first = header(app)
        await press(pilot, "asterisk", "enter", *"web/**")
        assert context(app).scenario.drafts
        assert header(app).count("…") == 2
        await press(pilot, "escape")
        await summarised(pilot)
        assert header(app).partition("$")[2] == at_first.partition("$")[2]


async def test_a_worst_case_that_hit_a_limit_is_marked_as_incomplete(box, monkeypatch):
    find_worst_case = extras.find_worst_case
    limits_hit = (LimitHit("web", "it is too deep"),)
    monkeypatch.setattr(extras, "find_worst_case", lambda *args: replace(find_worst_case(*args), limits_hit=limits_hit))
    async with running(on(box, FILES)) as (app, pilot):
        await summarised(pilot)
        await press(pilot, "dollar_sign")
        figure = f"≈{app.main.snapshot.worst_case.costs[0].worst}+"
        assert figure in header(app)
        assert app.main.tab_pane.outline.current.figures == (figure,)
        assert "it is too deep" in reason(app)


@pytest.mark.parametrize("size", [WIDE, NARROW, (50, 14)])
async def test_each_tab_opens_by_its_key_and_by_a_click(box, size):
    async with running(on(box, FILES), size) as (app, pilot):
        for tab in reversed(Tab):
            await press(pilot, tab.key)
            assert app.main.panes.active.own_tab is tab
        for tab in reversed(Tab):
            await pilot.click(f"#tab-{tab.pane_id}")
            await press(pilot)
            assert app.main.panes.active.own_tab is tab


async def test_a_click_on_a_figure_opens_its_tab(box):
    async with running(on(box, FILES)) as (app, pilot):
        for figure, tab in (("findings", Tab.FINDINGS), ("Worst", Tab.COST), ("New", Tab.PROMPT)):
            await summarised(pilot)
            await pilot.click(offset=(header(app).index(figure), 1))
            await press(pilot)
            assert app.main.tab is tab


async def test_the_header_shows_the_users_own_keys(box, monkeypatch):
    monkeypatch.setenv("WHATLOADS_KEYS", "cost-tab=E,f7")
    async with running(on(box, FILES)) as (app, _):
        assert "E Worst case" in header(app)
        assert "E Cost" in screen_text(app)


@pytest.mark.parametrize("key", ["1", "P", "asterisk", "L"])
async def test_the_preview_has_the_text_of_no_other_file_than_the_selected_one(box, key):
    async with running(on(box, FILES)) as (app, pilot):
        await press(pilot, key)
        files_seen = set()
        for _ in range(16):
            await press(pilot, "down")
            selection = app.main.selection
            if selection.kind not in ("prompt", "layer") and (selection.path or selection.kind != "lookup"):
                shown = {path for path, text in FILES.items() if text.splitlines()[-1] in previewed(app)}
                assert shown <= {selection.path}, selection
                files_seen |= shown
        assert files_seen


async def test_passing_over_a_file_shows_no_secret_and_counts_no_placeholder(box):
    servers = '{"mcpServers": {"db": {"command": "run", "env": {"KEY": "hunter2"}}}}'
    files = {".env": "KEY=hunter2", "link.txt": Path(".env"), ".mcp.json": servers, "a.bin": b"\0", "a.ts": "let a;"}
    async with running(on(box, files)) as (app, pilot):
        figures = {}
        for _ in files:
            await press(pilot, "down")
            assert "hunter2" not in previewed(app)
            figures[app.main.selection.path] = app.main.panes.preview.document.blocks[0].figure
    counted = {path: str(count_tokens(files[path])) for path in (".mcp.json", "a.ts")}
    assert figures == {".env": "", "link.txt": "", "a.bin": "", **counted}


@pytest.mark.skipif(os.name == "nt", reason="Windows allows no line break in a name")
async def test_a_folder_lists_each_instruction_file_on_one_line(box):
    async with running(on(box, {".claude/rules/a\nb.md": "One.", ".claude/rules/c.md": "Two."})) as (app, pilot):
        await press(pilot, "down")
        assert [line.split()[:2] for line in previewed(app).splitlines()] == [["●", "loaded"]] * 2


async def test_a_key_shows_the_selection_within_the_whole_prompt(box):
    async with running(on(box, FILES)) as (app, pilot):
        await press(pilot, "P", "down", "down")
        assert FILES[".claude/rules/style.md"] not in previewed(app)
        await press(pilot, "o")
        assert previewed(app) == context(app).prompt


@pytest.mark.parametrize(("key", "path"), [("L", "CLAUDE.md"), ("asterisk", ".claude/rules/style.md")])
@pytest.mark.parametrize("size", [WIDE, NARROW])
async def test_precedence_opens_on_the_first_loaded_file_and_globs_on_the_first_rule(box, key, path, size):
    async with running(on(box, FILES), size) as (app, pilot):
        await press(pilot, key)
        outline = app.main.tab_pane.outline
        assert app.main.selection.path == outline.current.selection.path == path
        assert 0 <= outline.cursor - outline.scroll_y < outline.size.height
