"""The app on the demo project, for pilot tests, snapshots and the screenshots."""

import asyncio
import contextlib
import time

from whatloads import demo
from whatloads.scenario import Scenario
from whatloads.tui.app import Inspector

WIDE, NARROW = (120, 36), (80, 24)

SCENES = {
    "prompt": ("dark", WIDE, ["2", *"orders.ts", "enter", "3", *["down"] * 10]),
    "prompt-light": ("light", WIDE, ["down"]),
    "skills": ("dark", WIDE, ["S", "down", "down", "right", "space"]),
    "globs": ("light", WIDE, ["asterisk", "down", "down", "right"]),
    "globs-edit": (
        "dark",
        WIDE,
        ["2", *"Basket", "enter", "escape", "asterisk", "down", "down", "enter", *["backspace"] * 11, *"**/*.ts"],
    ),
    "compare": ("dark", WIDE, ["equals_sign", "right"]),
    "findings": ("dark", WIDE, ["F"]),
    "ladder": ("dark", WIDE, ["L", *["down"] * 4]),
    "cost": ("dark", WIDE, ["dollar_sign", "down", "down", "down", "right", "down"]),
    "what-if": ("light", WIDE, ["L", *["down"] * 4, "x"]),
    "subagent": ("dark", WIDE, ["D", "down", "down", "down", "enter", "3", "down", "down"]),
    "compacted": ("light", NARROW, ["2", *"orders.ts", "enter", "escape", "a", *"copilot-cli", "enter", "K", "3"]),
    "picker": ("dark", WIDE, ["a"]),
    "applications": ("dark", WIDE, ["I"]),
    "help": ("light", WIDE, ["question_mark"]),
    "narrow": ("dark", NARROW, ["down", "down", "down", "down"]),
    "narrow-compare": ("light", NARROW, ["equals_sign", "A", "down", *["right"] * 6]),
    "narrow-light": ("light", NARROW, ["2", *"Basket", "enter"]),
}


def demo_question(files=None, **scenario):
    project = demo.in_memory(files or demo.files())
    return project, Scenario(project.working_dir, **scenario)


def demo_app(files=None):
    return Inspector(*demo_question(files), watch=False)


def on(box, files, **scenario):
    return Inspector(*box.write(files).ask(**scenario), watch=False)


@contextlib.asynccontextmanager
async def running(app=None, size=WIDE):
    app = app or demo_app()
    async with app.run_test(size=size, notifications=True) as pilot:
        await settle(pilot)
        yield app, pilot


def context(app):
    return app.main.snapshot.context


def reason(app):
    return str(app.main.panes.preview.reason.content)


async def settle(pilot):
    """Wait until the worker is idle and the screen has drawn its results."""
    app, deadline = pilot.app, time.monotonic() + 20
    quiet = 0
    while quiet < 2:
        assert time.monotonic() < deadline
        await pilot.pause()
        await app.workers.wait_for_complete()
        quiet = quiet + 1 if app.main.worker.is_idle else 0
        await asyncio.sleep(0.005)


async def summarised(pilot):
    """Wait until the header has the worst case and the number of findings."""
    deadline = time.monotonic() + 60
    await settle(pilot)
    while not ((snapshot := pilot.app.main.snapshot).is_worst_case_current and snapshot.is_audit_current):
        assert time.monotonic() < deadline
        await pilot.pause(0.02)
    await settle(pilot)


async def press(pilot, *keys):
    await settle(pilot)
    for key in keys:
        await pilot.press(key)
        is_typing = len(key) == 1 and key.islower()  # Capitals such as F open a tab, whose rows come later.
        if not is_typing or key == keys[-1]:
            await settle(pilot)


async def play(pilot, name):
    theme, _, keys = SCENES[name]
    pilot.app.theme = f"whatloads-{theme}"
    await summarised(pilot)
    await press(pilot, *keys)
    if not pilot.app.main.panes.unsaved_draft:
        await summarised(pilot)


def screen_text(app):
    return "\n".join(strip.text for strip in app.screen._compositor.render_strips())
