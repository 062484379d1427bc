"""Random keys, clicks and resizes, doubled and in bursts, never end the app. WHATLOADS_SEEDS=50 makes a longer run."""

import asyncio
import os
import random

import pytest
from bursts import send_clicks, send_keys, send_mouse
from scenes import NARROW, WIDE, demo_app
from textual import events
from textual.geometry import Size

from whatloads import demo
from whatloads.scenario import Scenario
from whatloads.tour.lesson import builtin_lessons
from whatloads.tui.app import Inspector
from whatloads.tui.tour.app import Tour
from whatloads.verify import run

SEEDS = range(int(os.environ.get("WHATLOADS_FIRST_SEED", "0")), int(os.environ.get("WHATLOADS_SEEDS", "1")))
STEPS = 150
LETTERS = [*"1234abcdefghijklmnopqrstuvwxyzACFGLMNWXY", "slash", "asterisk", "question_mark", "exclamation_mark"]
MOVES = ["up", "down", "left", "right", "pageup", "pagedown", "home", "end", "tab", "shift+tab", "ctrl+end"]
COMMON = ["enter", "escape", "space", "down", "backspace", "right_square_bracket", "left_square_bracket"]
CHORDS = ["ctrl+p", "ctrl+s", "ctrl+t", "ctrl+n", "ctrl+l", "ctrl+u", "ctrl+c", "f1"]
KEYS = LETTERS + MOVES * 2 + COMMON * 6 + CHORDS * 2
OPENINGS = [["ctrl+p"], ["a"], ["W"], ["3", "right_square_bracket", "right_square_bracket", "n", "x"], ["F"], ["L"]]
SIZES = [WIDE, WIDE, NARROW, (50, 14), (20, 5)]


def act(app, chance):
    roll, times = chance.random(), chance.choice([1, 1, 2, 2, 3])
    x, y = chance.randrange(app.size.width), chance.choice([0, 1, *range(app.size.height)])
    if roll < 0.45:
        send_keys(app, *[chance.choice(KEYS)] * times)
    elif roll < 0.6:
        send_keys(app, *chance.choices(KEYS, k=6))
    elif roll < 0.72:
        send_keys(app, *chance.choice(OPENINGS) * times, *chance.choices(MOVES + COMMON, k=2))
    elif roll < 0.92:
        send_clicks(app, x, y, times)
    elif roll < 0.97:
        for kind in chance.choices([events.MouseDown, events.MouseMove, events.MouseScrollDown], k=3):
            send_mouse(app, kind, chance.randrange(app.size.width), y)
        send_mouse(app, events.MouseUp, x, y)
    else:
        size = Size(*chance.choice(SIZES))
        app.post_message(events.Resize(size, size))


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("kind", ["demo", "on disk", "tour"])
async def test_no_input_raises(kind, seed, tmp_path, monkeypatch):
    chance = random.Random(f"{kind} {seed}")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(run, "verify", lambda *_, stop, **__: stop.wait())
    if kind == "tour":
        app = Tour(builtin_lessons(), chance.randint(1, len(builtin_lessons())))
    elif kind == "demo":
        app = demo_app()
    else:
        demo.write(tmp_path / "home")
        project = demo.written_in(str(tmp_path / "home"))
        app = Inspector(project, Scenario(project.working_dir))
    monkeypatch.setattr(app, "discard_and_exit", lambda: None)
    async with app.run_test(size=WIDE, notifications=True) as pilot:
        for _ in range(STEPS):
            act(app, chance)
            await asyncio.sleep(chance.choice([0, 0, 0.001, 0.01, 0.05, 0.1]))
            assert app.return_code is None
            assert "Internal error" not in app.main.snapshot.error
        await pilot.pause()
        assert [screen for screen in app.screen_stack if screen.is_modal] == app.screen_stack[
            app.screen_stack.index(app.main) + 1 :
        ]
