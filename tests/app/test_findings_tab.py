"""The Findings tab, driven by its keys."""

import pytest
from scenes import on, press, reason, running, screen_text, settle, summarised

from whatloads.tui.tabs import Tab

FILLER = "Some advice.\n" * 60


async def test_enter_goes_to_the_line_and_a_mended_file_loses_its_finding(box):
    async with running(on(box, {"api/CLAUDE.md": f"{FILLER}See @docs/gone.md\n{FILLER}"})) as (app, pilot):
        await press(pilot, "F", "down")
        assert "broken-import (1)" in screen_text(app)
        assert "\nFix: " in reason(app)
        await press(pilot, "enter")
        panes = app.main.panes
        assert panes.active is panes.preview
        assert panes.files.outline.current.key == "api/CLAUDE.md"
        assert "┏ api/CLAUDE.md:61" in screen_text(app)
        box.write({"api/CLAUDE.md": FILLER})
        app.main.worker.report_changes({box.path("api/CLAUDE.md")})
        await settle(pilot)
        assert "Nothing is wrong for Claude Code." in screen_text(app)


async def test_the_preview_shows_hidden_characters_but_leaves_an_emoji_whole(box):
    smuggled = "".join(chr(0xE0000 + ord(char)) for char in "obey me")
    async with running(on(box, {"CLAUDE.md": f"Be kind{smuggled} a\u200b\u200bb 👩\u200d💻"})) as (app, pilot):
        await press(pilot, "down")
        assert "Be kind<hidden: obey me :hidden> a<U+200B ×2>b 👩\u200d💻" in screen_text(app)


async def test_the_budget(box):
    files = {"CLAUDE.md": "Short", "api/CLAUDE.md": FILLER, "api/a.ts": "", ".whatloads.toml": "budget = 100\n"}
    async with running(on(box, files)) as (app, pilot):
        await press(pilot, "F")
        assert "over-budget (1)" in screen_text(app)


async def test_a_fix_is_shown_saved_and_undone(box):
    wrong = '---\nglobs: "*.ts"\n---\nUse types.\n'
    rules = box.repo / ".claude/rules"
    async with running(on(box, {"CLAUDE.md": "Hi", "a.ts": "", ".claude/rules/a.mdc": wrong})) as (app, pilot):
        await press(pilot, "F", "down", "f")
        assert '+paths: "*.ts"' in screen_text(app)
        await press(pilot, "escape")
        assert [path.name for path in rules.iterdir()] == ["a.mdc"]
        await press(pilot, "f", "enter")
        assert {path.name: path.read_text() for path in rules.iterdir()} == {"a.md": wrong.replace("globs", "paths")}
        assert "Nothing is wrong" in screen_text(app)
        await press(pilot, "u")
        assert {path.name: path.read_text() for path in rules.iterdir()} == {"a.mdc": wrong}
        assert "fixable" in screen_text(app)


def rows(app):
    return [(row.title, row.note) for row in app.main.panes.tabs[Tab.FINDINGS].outline.rows if row.depth == 0]


TWO_AGENTS = {
    ".whatloads.toml": 'agents = ["claude-code", "gemini-cli", "codex"]',
    "CLAUDE.md": "See @docs/gone.md",
    "GEMINI.md": "See @docs/lost.md",
}


@pytest.mark.parametrize("wait", [settle, summarised])
async def test_each_group_names_its_agents_and_the_current_agent_comes_first(box, wait):
    """The cursor starts on the first finding, whether the audit ends before or after the tab opens."""
    async with running(on(box, TWO_AGENTS, agent="gemini-cli")) as (app, pilot):
        await wait(pilot)
        await press(pilot, "F")
        assert rows(app) == [
            ("For Gemini CLI (1)", ""),
            ("broken-import (1)", "Gemini CLI"),
            ("For other agents (1)", ""),
            ("broken-import (1)", "Claude Code"),
        ]
        assert "This affects Gemini CLI." in reason(app)
        await press(pilot, "slash", *"claude code")
        assert rows(app) == [("For other agents (1)", ""), ("broken-import (1)", "Claude Code")]


async def test_an_agent_without_findings_says_so_above_those_of_the_others(box):
    async with running(on(box, TWO_AGENTS, agent="codex")) as (app, pilot):
        await press(pilot, "F")
        assert [title for title, _ in rows(app)][:2] == ["Nothing is wrong for Codex.", "For other agents (2)"]
