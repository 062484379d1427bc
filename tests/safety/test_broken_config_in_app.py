"""A .whatloads.toml that breaks while the app is open is the user's message, and fixing it is enough."""

import pytest
from scenes import context, on, press, running, screen_text, settle

from whatloads.tui.tabs import Tab

FILES = {"CLAUDE.md": "Top", "src/a.ts": "", ".whatloads.toml": 'agents = ["claude-code"]'}


async def write_config(pilot, box, text):
    box.write({".whatloads.toml": text})
    pilot.app.main.worker.report_changes({box.path(".whatloads.toml")})
    await settle(pilot)


@pytest.mark.parametrize("opened", ["before", "after"])
@pytest.mark.parametrize("tab", Tab)
async def test_every_tab_shows_the_message_and_recovers(box, tab, opened):
    async with running(on(box, FILES)) as (app, pilot):
        keys = ["]"] * list(Tab).index(tab)
        if opened == "before":
            await press(pilot, *keys)
        await write_config(pilot, box, "agents = [")
        if opened == "after":
            await press(pilot, *keys)
        assert app.main.snapshot.error.startswith(".whatloads.toml")
        assert app.main.snapshot.error[:30] in screen_text(app)
        assert not any(waiting in screen_text(app).lower() for waiting in ("comparing…", "counting…", "checking"))

        await write_config(pilot, box, 'agents = ["claude-code", "codex"]')
        assert app.main.snapshot.error == ""
        assert "out of date" not in screen_text(app)
        if tab is Tab.COMPARE:
            assert app.main.snapshot.comparison.agents == ("claude-code", "codex")
        if tab is Tab.FINDINGS:
            assert app.main.snapshot.audited_context is context(app)


async def test_a_question_that_meets_the_broken_file_first_is_answered_after_the_fix(box):
    async with running(on(box, FILES)) as (app, pilot):
        box.write({".whatloads.toml": "agents = ["})
        with app.main.worker._inbox.posting():  # so that both arrive as one piece of work
            app.main.worker.report_changes({box.path(".whatloads.toml")})
            app.main.scenario = box.ask(attach=["src/a.ts"])[1]
        await settle(pilot)
        assert app.main.snapshot.blocking_error.startswith(".whatloads.toml")
        await write_config(pilot, box, "")
        assert [attachment.path for attachment in context(app).attachments] == ["src/a.ts"]


async def test_an_open_pattern_outlasts_it(box):
    async with running(on(box, FILES)) as (app, pilot):
        await press(pilot, "]", "]", "n", *"src")
        await write_config(pilot, box, "agents = [")
        await press(pilot, *"/**")
        assert app.main.snapshot.error.startswith(".whatloads.toml")
        await write_config(pilot, box, "")
        trial = app.main.glob_results.trial
        assert (trial.draft.typed, trial.error, len(trial.selected)) == ("src/**", "", 1)
