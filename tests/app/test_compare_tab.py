"""The Compare tab, driven by its keys."""

import re
import threading
from dataclasses import replace

from scenes import NARROW, context, on, press, reason, running, screen_text, settle

from whatloads.analysis import compare
from whatloads.scenario import Setting
from whatloads.tui.app import Inspector
from whatloads.tui.tabs import Tab

TO_COMPARE = ["]"] * 3


def agents(app):
    return app.main.snapshot.comparison.agents


def cells(app, path):
    return "".join(re.search(rf"│ +{re.escape(path)} (.*)│", screen_text(app))[1].split()).strip("▁▂▃▄▅▆▇")


async def test_a_cell_gives_its_reason_and_enter_switches_to_its_agent(box):
    async with running(on(box, {"AGENTS.md": "Team", "CLAUDE.md": "Top"})) as (app, pilot):
        await press(pilot, *TO_COMPARE)
        assert agents(app) == ("claude-code", "codex", "opencode", "copilot-cli", "copilot-vscode", "cursor")
        assert cells(app, "AGENTS.md") == "[✕]●●●●●"
        assert "Shadowed: CLAUDE.md turns AGENTS.md off" in reason(app)
        await press(pilot, "down", "right", "right")
        assert re.match("OpenCode .*Shadowed", reason(app))
        await press(pilot, "enter")
        assert context(app).agent == "opencode"
        assert "3 Layers" in screen_text(app)
        assert reason(app).startswith("✕ Shadowed")


async def test_a_click_picks_the_cell(box):
    async with running(on(box, {"AGENTS.md": "Team", "CLAUDE.md": "Top"})) as (app, pilot):
        await press(pilot, *TO_COMPARE)
        lines = screen_text(app).split("\n")
        row = next(number for number, line in enumerate(lines) if line.startswith("│ CLAUDE.md"))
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
        assert [row.key for row in app.main.panes.tabs[Tab.COMPARE].outline.rows] == ["AGENTS.md"]


async def test_the_columns_of_all_agents_scroll():
    async with running() as (app, pilot):
        await press(pilot, *TO_COMPARE, "A")
        assert len(agents(app)) == 27
        assert re.search(r"Intent .* Auto-", screen_text(app))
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
