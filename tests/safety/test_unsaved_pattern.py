"""Nothing drops a changed pattern without asking."""

import pytest
from bursts import send_keys
from sandbox import with_header
from scenes import on, press, running, screen_text, settle

from whatloads.tour.lesson import builtin_lessons
from whatloads.tui.screens.confirm import ConfirmDiff
from whatloads.tui.screens.unsaved import ConfirmDiscard
from whatloads.tui.tour.app import Tour

FILES = {".claude/rules/r.md": with_header(paths="src/**"), "src/a.ts": ""}
EDIT = ["asterisk", "enter"]
WAYS_TO_QUIT = {
    "q": ["shift+tab", "1", "q"],
    "q twice": ["shift+tab", "1", "q", "q"],
    "q in another tab": ["shift+tab", "1", "L", "q"],
    "ctrl+c": ["ctrl+c"],
    "ctrl+c twice": ["ctrl+c", "ctrl+c"],
    "ctrl+q": ["ctrl+q"],
    "the palette": ["ctrl+p", *"app quit", "enter", "enter"],
    "over a dialog": ["ctrl+t", "ctrl+c"],
}


@pytest.mark.parametrize("way", WAYS_TO_QUIT)
async def test_quitting_asks_first(box, way):
    async with running(on(box, FILES)) as (app, pilot):
        await press(pilot, *EDIT, *",lib")
        for key in WAYS_TO_QUIT[way]:
            await press(pilot, key)
        assert isinstance(app.screen, ConfirmDiscard)
        assert "src/**,lib" in screen_text(app)
        await pilot.press("y")
    assert app.return_code == 0
    assert (box.repo / ".claude/rules/r.md").read_text() == FILES[".claude/rules/r.md"]


async def test_going_back_keeps_the_pattern_and_saving_it_ends_the_question(box):
    async with running(on(box, FILES)) as (app, pilot):
        await press(pilot, *EDIT, *",lib", "ctrl+c", "escape", "enter")
        assert isinstance(app.screen, ConfirmDiff)
        await press(pilot, "enter")
        await pilot.press("q")
    assert app.return_code == 0
    assert "lib" in (box.repo / ".claude/rules/r.md").read_text()


async def test_a_letter_that_arrives_with_ctrl_c_counts(box):
    async with running(on(box, FILES)) as (app, pilot):
        await press(pilot, *EDIT)
        send_keys(app, "x", "ctrl+c")
        await settle(pilot)
        assert isinstance(app.screen, ConfirmDiscard)


async def test_an_unchanged_pattern_needs_no_question(box):
    async with running(on(box, FILES)) as (app, pilot):
        await press(pilot, *EDIT)
        assert app.main.tab_pane.editor.draft
        await pilot.press("ctrl+c")
    assert app.return_code == 0


async def test_leaving_a_lesson_asks_first():
    async with running(Tour(builtin_lessons(), 1)) as (app, pilot):
        await press(pilot, "a", "]", "]", "n", *"lib", "ctrl+n")
        assert isinstance(app.screen, ConfirmDiscard)
        await press(pilot, "y")
        assert app.main.lesson.number == 2
