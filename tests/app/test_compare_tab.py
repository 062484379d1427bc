"""The Compare tab, driven by its keys."""

import re
import threading
from dataclasses import replace

from sandbox import with_header
from scenes import NARROW, context, on, press, reason, running, screen_text, settle

from whatloads.analysis import compare
from whatloads.scenario import Setting
from whatloads.tui.app import Inspector
from whatloads.tui.tabs import Tab

TO_COMPARE = ["equals_sign"]


def agents(app):
    return app.main.snapshot.comparison.agents


def line_of(app, title):
    return re.search(rf"│[ ▸▾]+{re.escape(title)} (.*)│", screen_text(app))[1]


def cells(app, path):
    """Return a row's signs and brackets, without its tokens."""
    return re.sub(r"[\d\s▁-▇]", "", line_of(app, path))


def titles(app):
    return [row.title for row in app.main.panes.tabs[Tab.COMPARE].outline.rows]


async def test_a_cell_gives_its_reason_and_enter_switches_to_its_agent(box):
    async with running(on(box, {"AGENTS.md": "Team", "CLAUDE.md": "Top"})) as (app, pilot):
        await press(pilot, *TO_COMPARE)
        assert agents(app) == ("claude-code", "codex", "opencode", "copilot-cli", "copilot-vscode", "cursor")
        assert cells(app, "CLAUDE.md") == "[●]·✕●●●"
        await press(pilot, "down")
        assert cells(app, "AGENTS.md") == "[✕]●●●●●"
        assert "Shadowed: CLAUDE.md turns AGENTS.md off" in reason(app)
        await press(pilot, "up", "right", "right")
        assert re.match("OpenCode .*Shadowed", reason(app))
        await press(pilot, "enter")
        assert context(app).agent == "opencode"
        assert "3 Layers" in screen_text(app)
        assert reason(app).startswith("✕ Shadowed")


async def test_a_click_picks_the_cell(box):
    async with running(on(box, {"AGENTS.md": "Team", "CLAUDE.md": "Top"})) as (app, pilot):
        await press(pilot, *TO_COMPARE)
        lines = screen_text(app).split("\n")
        row = next(number for number, line in enumerate(lines) if line.startswith("│   CLAUDE.md"))
        await pilot.click(offset=(lines[row].index("·"), row))
        await settle(pilot)
        assert re.match("Codex .*Ignored", reason(app))


async def test_the_grid_follows_attachments_and_edits_and_filters_to_disagreements(box):
    files = {"CLAUDE.md": "Top", "web/CLAUDE.md": "Web", ".whatloads.toml": 'agents = ["claude-code", "cursor"]'}
    async with running(on(box, {**files, "web/a.ts": ""})) as (app, pilot):
        await press(pilot, *TO_COMPARE)
        assert cells(app, "web/CLAUDE.md") == "○○"
        await press(pilot, "2", *"a.ts", "enter", "escape", "3")
        assert cells(app, "web/CLAUDE.md") == "●●"
        await press(pilot, "f")
        assert "The agents agree on every file." in screen_text(app)
        box.write({"AGENTS.md": "Team"})
        app.main.worker.report_changes({box.path("AGENTS.md")})
        await settle(pilot)
        assert titles(app) == ["Instruction files (1)", "AGENTS.md"]


async def test_the_columns_of_all_agents_scroll():
    async with running() as (app, pilot):
        await press(pilot, *TO_COMPARE, "A")
        assert len(agents(app)) == 27
        assert re.search(r"Intent .* Prai-", screen_text(app))
        await pilot.resize_terminal(*NARROW)
        await settle(pilot)
        assert "21 more ›" in screen_text(app)
        await press(pilot, *["right"] * 8)
        assert "‹ 5 more" in screen_text(app)
        assert "Auto-" in screen_text(app)


async def test_the_app_answers_keys_while_a_column_is_worked_out(box, monkeypatch):
    reached, released, column = threading.Event(), threading.Event(), compare.column

    def held(project, scenario, agent):
        if agent == "codex":
            reached.set()
            released.wait(20)
        return column(project, scenario, agent)

    monkeypatch.setattr(compare, "column", held)
    async with running(on(box, {"AGENTS.md": "Team"})) as (app, pilot):
        await pilot.press(*TO_COMPARE)
        assert reached.wait(20)
        await pilot.pause()
        await pilot.press("right")
        assert "comparing…" in screen_text(app)
        assert cells(app, "AGENTS.md") == "●[]"
        released.set()
        await settle(pilot)
        assert cells(app, "AGENTS.md") == "●[●]●●●●"


async def test_an_agent_that_cannot_answer_says_why_and_the_rest_show(box):
    project, scenario = box.write({"AGENTS.md": "Team"}).ask()
    scenario = replace(scenario, settings=(Setting("copilot-vscode", "agent", "deleted"),))
    async with running(Inspector(project, scenario, watch=False)) as (app, pilot):
        await press(pilot, *TO_COMPARE)
        assert "deleted" in screen_text(app)
        assert cells(app, "AGENTS.md").count("●") == 5


RULES = {f".claude/rules/r{n}.md": with_header(f"Rule {n}", paths=f"src/{n}/**") for n in range(3)}


async def test_a_cell_shows_its_tokens_and_the_legend_names_the_signs_in_use(box):
    async with running(on(box, {"CLAUDE.md": "Top", **RULES}), size=NARROW) as (app, pilot):
        await press(pilot, *TO_COMPARE)
        assert f"[{context(app).tokens_of('CLAUDE.md')} ●]" in line_of(app, "CLAUDE.md")
        assert re.search(r"│ ● loaded  ○ waiting +│", screen_text(app))


async def test_a_folded_row_opens_with_the_usual_keys_and_with_a_filter(box):
    closed = ["Instruction files (1)", "CLAUDE.md", "Rules (3)", "3 files in .claude/rules/"]
    async with running(on(box, {"CLAUDE.md": "Top", **RULES})) as (app, pilot):
        await press(pilot, *TO_COMPARE, "end")
        assert titles(app) == closed
        assert "These 3 files are waiting for Claude Code." in reason(app)
        for opening_key, closing_key in [("right", "left"), ("space", "space"), ("enter", "enter")]:
            await press(pilot, opening_key)
            assert titles(app) == [*closed, *RULES]
            await press(pilot, closing_key)
            assert titles(app) == closed
        await press(pilot, "slash", *"r1.md")
        assert titles(app) == ["Rules (1)", ".claude/rules/r1.md"]


async def test_a_narrow_screen_keeps_the_end_of_a_path_and_the_folder_of_a_fold(box):
    files = {"AGENTS.md": "Team", ".claude/rules/backend/feature-flags.md": "Flags", **RULES}
    async with running(on(box, files), size=NARROW) as (app, pilot):
        await press(pilot, *TO_COMPARE)
        assert "…ackend/feature-flags.md" in screen_text(app)
        assert "▸ 3 in .claude/rules/" in screen_text(app)
