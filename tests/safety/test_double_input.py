"""A key or click that arrives twice acts once, and never ends the app."""

import asyncio

import pytest
from bursts import send_clicks, send_keys
from scenes import WIDE, context, on, press, running, screen_text, settle

from whatloads.tour.lesson import builtin_lessons
from whatloads.tui import repeats
from whatloads.tui.screens.confirm import ConfirmDiff
from whatloads.tui.tour.app import Tour
from whatloads.tui.tour.screen import Phase, single_keys

NEW_PATTERN = ["]", "]", "n", *"src"]


async def burst(pilot, *keys):
    send_keys(pilot.app, *keys)
    await settle(pilot)


def is_on_main_screen(app):
    return app.return_code is None and app.screen is app.main


@pytest.mark.parametrize(
    ("opening", "closing"),
    [
        *(("a", key) for key in ("enter", "escape")),
        *(("W", key) for key in ("enter", "escape")),
        *(("question_mark", key) for key in ("escape", "q")),
        ("ctrl+p", "escape"),
    ],
)
async def test_a_double_key_closes_only_the_dialog(opening, closing):
    async with running() as (app, pilot):
        await press(pilot, opening)
        await burst(pilot, closing, closing)
        assert is_on_main_screen(app)


async def test_a_second_q_quits_only_after_a_pause(monkeypatch):
    monkeypatch.setattr(repeats, "_SECONDS_OF_A_DOUBLE_PRESS", 1000)
    async with running() as (app, pilot):
        await press(pilot, "question_mark", "q", "q", "q")
        assert is_on_main_screen(app)
        monkeypatch.setattr(repeats, "_SECONDS_OF_A_DOUBLE_PRESS", 0)
        await pilot.press("q")
    assert app.return_code == 0


@pytest.mark.parametrize("key", ["a", "W", "ctrl+p"])
async def test_a_double_key_opens_one_dialog(key):
    async with running() as (app, pilot):
        await burst(pilot, key, key)
        assert len(app.screen_stack) == 2


async def test_a_double_click_chooses_an_agent():
    async with running() as (app, pilot):
        await press(pilot, "a")
        row = next(number for number, line in enumerate(screen_text(app).splitlines()) if "Copilot in VS" in line)
        send_clicks(app, 60, row, times=2)
        await settle(pilot)
        assert is_on_main_screen(app)
        assert context(app).agent == "copilot-vscode"


async def test_a_double_click_beside_the_palette_closes_it():
    async with running() as (app, pilot):
        await press(pilot, "ctrl+p")
        send_clicks(app, 1, WIDE[1] - 2, times=2)
        await settle(pilot)
        assert is_on_main_screen(app)


async def test_a_double_enter_runs_a_command_once():
    async with running() as (app, pilot):
        await press(pilot, "ctrl+p", *"option home")
        await burst(pilot, "enter", "enter")
        assert is_on_main_screen(app)
        assert not context(app).scenario.home


@pytest.mark.parametrize("opening", ["ctrl+p", "a"])
async def test_paging_before_a_list_is_drawn(opening):
    async with running() as (app, pilot):
        send_keys(app, opening)
        for _ in range(60):
            send_keys(app, "pageup", "pagedown")
            await asyncio.sleep(0.005)
        await press(pilot, "escape")
        assert is_on_main_screen(app)


async def test_a_double_enter_saves_a_rule_once(box):
    async with running(on(box, {"src/a.ts": ""})) as (app, pilot):
        await press(pilot, *NEW_PATTERN, "enter", *"mine", "enter")
        assert isinstance(app.screen, ConfirmDiff)
        await burst(pilot, "enter", "enter")
        assert is_on_main_screen(app)
        assert [file.name for file in (box.repo / ".claude/rules").iterdir()] == ["mine.md"]


async def test_a_double_escape_in_a_dialog_keeps_the_pattern_behind_it(box):
    async with running(on(box, {"src/a.ts": ""})) as (app, pilot):
        await press(pilot, *NEW_PATTERN, "enter")
        await burst(pilot, "escape", "escape")
        assert app.main.panes.unsaved_draft.typed == "src"


async def test_a_double_enter_in_the_tour_skips_no_turn():
    lesson = next(lesson for lesson in builtin_lessons() if len(lesson.turns) > 1)
    async with running(Tour(builtin_lessons(), lesson.number)) as (app, pilot):
        await press(pilot, lesson.turns[0].answer)
        await press(pilot, *single_keys(lesson.turns[0]))
        assert app.main.phase is Phase.SEE
        await burst(pilot, "enter", "enter")
        assert (app.main.lesson, app.main.turn) == (lesson, lesson.turns[1])


async def test_skipping_the_last_lesson_twice_shows_one_closing_page():
    async with running(Tour(builtin_lessons(), len(builtin_lessons()))) as (app, pilot):
        await burst(pilot, "ctrl+n", "ctrl+n")
        assert app.return_code is None
        assert app.screen_stack[-2] is app.main
