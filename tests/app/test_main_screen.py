"""The main screen's state reaches every pane, and its layout follows the size of the window."""

import pytest
from scenes import NARROW, press, running, screen_text, settle

from whatloads.tui import edits
from whatloads.tui.keys import actions_by_key, parse_keymap
from whatloads.tui.tabs import Tab


async def test_a_tab_is_made_when_first_opened_and_then_follows_the_screen():
    async with running() as (app, pilot):
        screen = app.main
        assert list(screen.panes.tabs) == [Tab.PROMPT]
        await press(pilot, "]")
        assert list(screen.panes.tabs) == [Tab.PROMPT, Tab.SKILLS]
        screen.edit_scenario(edits.toggle_home)
        await settle(pilot)
        assert not screen.snapshot.context.scenario.home
        assert all(pane.snapshot is screen.snapshot for pane in screen.panes.all)
        assert [tab for tab, pane in screen.panes.tabs.items() if pane.display] == [Tab.SKILLS]


async def test_the_layout_follows_the_size_of_the_window():
    async with running(size=NARROW) as (app, pilot):
        for size, shows_side, is_too_small in [
            ((100, 14), True, False),
            ((99, 14), False, False),
            ((49, 14), False, True),
            ((50, 13), False, True),
            ((50, 14), False, False),
        ]:
            await pilot.resize_terminal(*size)
            await settle(pilot)
            text = screen_text(app)
            assert ("─ 1 Files" in text, "needs at least" in text) == (shows_side, is_too_small), size


@pytest.mark.parametrize(
    ("setting", "keys"),
    [("", {"1"}), ("pane-1=f5,#", {"f5", "number_sign"}), ("agent=1", set()), ("pane-1= unknown=x1", {"1"})],
)
def test_the_chat_line_follows_the_users_keymap(setting, keys):
    assert actions_by_key(["pane-1"], parse_keymap(setting)) == dict.fromkeys(keys, "focus_files")
