"""The Precedence tab and what-if, driven by their keys."""

from pathlib import Path

from sandbox import statuses
from scenes import NARROW, context, on, press, reason, running, screen_text

from whatloads.tui.tabs import Tab

FILES = {"AGENTS.md": "For the team", "CLAUDE.md": "For Claude", "~/.claude/CLAUDE.md": "My habits"}


def built(app):
    return "".join(block.text for block in app.main.panes.preview.document.blocks)


async def go_to(pilot, place):
    pilot.app.main.panes.tabs[Tab.LADDER].reveal(place)
    await press(pilot, "down", "up")


async def test_stepping_builds_the_prompt_row_by_row(box):
    async with running(on(box, FILES)) as (app, pilot):
        await press(pilot, "L", "o", "home")
        assert "none of your files yet" in built(app)
        await go_to(pilot, "~/.claude/CLAUDE.md")
        assert "My habits" in built(app)
        assert "For Claude" not in built(app)
        await go_to(pilot, "AGENTS.md")
        assert "For Claude" in built(app)
        assert "AGENTS.md  shadowed by CLAUDE.md" in screen_text(app)
        assert f"so far ≈{context(app).tokens} of ≈{context(app).tokens}" in screen_text(app)


async def test_hiding_shows_who_takes_over_and_one_key_resets(box):
    async with running(on(box, FILES)) as (app, pilot):
        await press(pilot, "L")
        await go_to(pilot, "CLAUDE.md")
        await press(pilot, "x")
        assert statuses(context(app))["AGENTS.md"] == "loaded"
        assert reason(app) == "CLAUDE.md is hidden, as if it were gone. Now AGENTS.md loads. Press x to restore it."
        assert "What if (not on disk; X resets): without CLAUDE.md" in screen_text(app)
        await press(pilot, "1")
        assert "CLAUDE.md  hidden" in screen_text(app)
        await press(pilot, "X")
        assert statuses(context(app))["AGENTS.md"] == "shadowed"
        assert "What if" not in screen_text(app)
    assert Path(box.path("CLAUDE.md")).read_text() == "For Claude"


async def test_an_imaginary_file_takes_over_in_every_pane_and_is_never_written(box, monkeypatch):
    monkeypatch.setenv("EDITOR", "touch")
    async with running(on(box, {"AGENTS.md": "For the team"}, agent="codex"), NARROW) as (app, pilot):
        await press(pilot, "L")
        await go_to(pilot, "AGENTS.override.md")
        await press(pilot, "i", "e")
        assert statuses(context(app)) == {"AGENTS.override.md": "loaded", "AGENTS.md": "shadowed"}
        assert "loaded (imaginary)" in screen_text(app)
        await press(pilot, "[", "[")
        assert app.main.snapshot.comparison.file_status("codex", "AGENTS.md").status == "shadowed"
        await press(pilot, "L")
        await go_to(pilot, "AGENTS.override.md")
        await press(pilot, "x")
        assert statuses(context(app)) == {"AGENTS.md": "loaded"}
    assert not Path(box.path("AGENTS.override.md")).exists()


async def test_the_ladder_is_saved_as_markdown(box):
    async with running(on(box, FILES)) as (_, pilot):
        await press(pilot, "L", "M", *str(box.root / "ladder.md"), "enter")
    assert "**`AGENTS.md`** (shadowed by `CLAUDE.md`)" in (box.root / "ladder.md").read_text(encoding="utf-8")


async def test_the_ladder_opens_on_the_selected_file_and_an_export_names_the_what_if(box):
    async with running(on(box, FILES)) as (_, pilot):
        await press(pilot, "down", "down", "L", "x", "M", *str(box.root / "ladder.md"), "enter")
    assert "What if: without `CLAUDE.md`." in (box.root / "ladder.md").read_text(encoding="utf-8")
