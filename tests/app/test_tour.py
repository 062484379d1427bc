import contextlib
import json

import pytest
from scenes import NARROW, WIDE, context, press, screen_text, settle

from whatloads.cli import main
from whatloads.errors import UsageError
from whatloads.tour import lesson as lessons
from whatloads.tour.lesson import LETTERS, builtin_lessons
from whatloads.tui.tour import screen
from whatloads.tui.tour.app import Tour
from whatloads.tui.tour.screen import Phase, single_keys


@contextlib.asynccontextmanager
async def touring(number=1, size=NARROW):
    app = Tour(builtin_lessons(), number)
    async with app.run_test(size=size) as pilot:
        await settle(pilot)
        yield app, pilot


def coach_fits(app):
    """It leaves the panes room for a few rows."""
    return app.main.coach.outer_size.height <= 10


@pytest.mark.parametrize("lesson", builtin_lessons(), ids=lambda lesson: lesson.title)
async def test_each_stated_answer_is_the_engines(lesson):
    async with touring(lesson.number) as (app, pilot):
        for turn in lesson.turns:
            assert (app.main.lesson, app.main.turn, app.main.phase) == (lesson, turn, Phase.PREDICT)
            assert f"Lesson {lesson.number} of" in screen_text(app)
            assert coach_fits(app)
            await press(pilot, turn.answer)
            assert app.main.phase is Phase.ACT
            await press(pilot, *single_keys(turn))
            assert app.main.phase is Phase.SEE
            holding = [
                letter for letter, choice in zip(LETTERS, turn.choices, strict=False) if choice.holds(context(app))
            ]
            assert holding == [turn.answer]
            assert "✓ Right." in screen_text(app)
            assert f"{turn.shows} is {context(app).file_statuses[turn.shows].status}" in screen_text(app)
            assert coach_fits(app)
            await press(pilot, "enter")


@pytest.mark.parametrize("lesson", builtin_lessons(), ids=lambda lesson: lesson.title)
def test_a_claim_names_only_what_its_lesson_holds(lesson):
    """A mistyped path in `skips`, or phrase in `omits`, would hold for ever."""
    imagined = {turn.goal.imagine for turn in lesson.turns}
    for choice in (choice for turn in lesson.turns for choice in turn.choices):
        assert {*choice.loads, *choice.skips} <= lesson.files.keys() | imagined
        assert all(phrase in "".join(lesson.files.values()) for phrase in (*choice.sends, *choice.omits))


async def test_a_wrong_guess_and_a_stray_attachment_still_get_the_right_answer():
    async with touring(size=WIDE) as (app, pilot):
        await press(pilot, "2", "down", "down", "enter")
        assert "You say: CLAUDE.md and both rules." in screen_text(app)
        await press(pilot, "2", *"basket", "enter")
        assert app.main.phase is Phase.ACT
        assert "That was something else." in screen_text(app)
        await press(pilot, *"orders", "enter")
        assert "✕ Not so. The answer: CLAUDE.md and the rule api.md." in screen_text(app)


async def test_lessons_are_shown_skipped_listed_and_left(monkeypatch):
    monkeypatch.setattr(screen, "_SECONDS_BETWEEN_KEYS", 0.05)
    async with touring() as (app, pilot):
        await press(pilot, "a", "2", *"half", "ctrl+t")
        assert app.main.phase is Phase.SEE
        await press(pilot, "ctrl+n", "ctrl+n", "ctrl+n")
        assert app.main.lesson.number == 3
        await press(pilot, "ctrl+l", "end", "enter")
        assert app.main.lesson == builtin_lessons()[-1]
        await press(pilot, "ctrl+n")
        assert "You predicted 0 of 1 answers." in screen_text(app)
        await pilot.press("enter")
    assert app.return_code == 0


async def test_the_learners_home_is_neither_read_nor_written(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    (tmp_path / ".claude").mkdir()
    for name in ("CLAUDE.md", ".claude/CLAUDE.md"):
        (tmp_path / name).write_text("a private note")
    async with touring() as (app, pilot):
        await press(pilot, "a", "w", "enter", "L", "M", "enter")
        assert "Run the tests" in context(app).prompt
        assert "a private note" not in context(app).prompt
    assert not list(tmp_path.glob("whatloads-*"))


def test_the_list_and_a_wrong_number(capsys):
    assert main(["tour", "--list"]) == 0
    assert "Lesson 2   One star, or two" in capsys.readouterr().out
    assert main(["tour", "--format", "json"]) == 0
    assert len(json.loads(capsys.readouterr().out)["lessons"]) == len(builtin_lessons())
    assert main(["tour", "99"]) == 2
    assert "There is no lesson 99" in capsys.readouterr().err


def test_a_faulty_lesson_names_its_file(tmp_path):
    (tmp_path / "mine.toml").write_text('title = "Mine"\n')
    with pytest.raises(UsageError, match=r"mine\.toml cannot be used: 'turn' is missing"):
        lessons.read(tmp_path / "mine.toml", 1)
