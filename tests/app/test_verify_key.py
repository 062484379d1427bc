"""The key that verifies, with a stand-in for the run itself, which tests/verify covers."""

import threading

import pytest
from scenes import on, press, running, screen_text, settle

from whatloads.errors import UsageError
from whatloads.verify import run
from whatloads.verify.result import CopyChange, FileResult, VerificationResult


class HeldRun:
    def __init__(self):
        self.released, self.ended = threading.Event(), threading.Event()
        self.row = FileResult("CLAUDE.md", "present", "present", True)

    def __call__(self, project, scenario, *, progress, stop):
        progress("waiting for the agent")
        try:
            while not self.released.wait(0.01):
                if stop.is_set():
                    raise UsageError("Stopped.")
            left_out = (CopyChange(".claude/settings.json", "left out hooks"),)
            return VerificationResult(
                scenario.agent, self.row.agrees, "9.9", "2.1", (self.row,), 100, left_out, True, ""
            )
        finally:
            self.ended.set()

    async def finish(self, pilot):
        self.released.set()
        assert self.ended.wait(20)
        await pilot.pause(0.05)
        await settle(pilot)


@pytest.fixture
def held(monkeypatch):
    monkeypatch.setattr(run, "verify", held := HeldRun())
    return held


async def test_the_header_shows_progress_then_the_outcome_until_a_file_changes(box, held):
    async with running(on(box, {"CLAUDE.md": "Top"})) as (app, pilot):
        await press(pilot, "v")
        assert "◌ waiting for the agent" in screen_text(app)
        await held.finish(pilot)
        await press(pilot, "r")
        assert "✓ verified 9.9" in screen_text(app)
        box.write({"CLAUDE.md": "Changed"})
        app.main.worker.report_changes({box.path("CLAUDE.md")})
        await settle(pilot)
        assert "✓ verified" not in screen_text(app)


async def test_a_difference_is_named_and_the_key_opens_it(box, held):
    held.row = FileResult("CLAUDE.md", "present", "absent", False)
    async with running(on(box, {"CLAUDE.md": "Top"})) as (app, pilot):
        await press(pilot, "v")
        await held.finish(pilot)
        assert "✕ the agent differs" in screen_text(app)
        await press(pilot, "v")
        assert "✕ CLAUDE.md  predicted present, observed absent" in screen_text(app)


async def test_quitting_stops_the_run_and_waits_for_it(box, held):
    async with running(on(box, {"CLAUDE.md": "Top"})) as (_, pilot):
        await press(pilot, "v")
    assert held.ended.is_set()


async def test_an_agent_that_cannot_be_launched_says_so(box):
    async with running(on(box, {"AGENTS.md": "Top"}, agent="cursor")) as (app, pilot):
        await press(pilot, "v")
        while not app._notifications:
            await pilot.pause(0.02)
        assert "cannot be launched" in next(iter(app._notifications)).message
