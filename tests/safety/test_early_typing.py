"""What is typed before the file list has arrived is completed from that list."""

import contextlib
import threading

import pytest
from scenes import WIDE, context, press, screen_text, settle

from whatloads.tui.app import Inspector

REAL_FILE = "src/api/orders.ts"


@contextlib.asynccontextmanager
async def typed_early(box, *keys):
    """Press the keys while the first prompt is on show and the scan is held back."""
    project, scenario = box.write({"CLAUDE.md": "Top", REAL_FILE: ""}).ask()
    may_scan, scan = threading.Event(), project.tree
    project.tree = lambda: may_scan.wait() and scan()
    app = Inspector(project, scenario, watch=False)
    async with app.run_test(size=WIDE) as pilot:
        while context(app) is None:
            await pilot.pause(0.01)
        for key in ("2", *keys):
            await pilot.press(key)
            await app.workers.wait_for_complete()
        assert app.main.snapshot.tree is None
        assert "new file" not in screen_text(app)
        may_scan.set()
        await settle(pilot)
        yield app, pilot


def attached(app):
    return [attachment.path for attachment in context(app).attachments]


@pytest.mark.parametrize("typed", ["orders", "orders.ts"])
async def test_suggestions_appear_when_the_list_arrives(box, typed):
    async with typed_early(box, *typed) as (app, pilot):
        assert app.main.panes.attached.outline.current.key.text == REAL_FILE
        await press(pilot, "enter")
        assert attached(app) == [REAL_FILE]


@pytest.mark.parametrize("keys", [["enter"], ["tab", "enter"]])
async def test_enter_waits_for_the_list(box, keys):
    async with typed_early(box, *"orders.ts", *keys) as (app, _):
        assert attached(app) == [REAL_FILE]


async def test_suggestions_follow_a_file_that_appears(box):
    async with typed_early(box, *"basket.ts") as (app, pilot):
        box.write({"src/api/basket.ts": ""})
        app.main.worker.report_changes({box.path("src/api/basket.ts")})
        await press(pilot, "enter")
        assert attached(app) == ["src/api/basket.ts"]
