import contextlib
import json
from dataclasses import replace

import pytest
from scenes import NARROW, WIDE, context, press, screen_text, settle

from whatloads.agents.registry import expanded
from whatloads.cli import main
from whatloads.errors import UsageError
from whatloads.tour import lesson as lessons
from whatloads.tour.lesson import LETTERS, builtin_lessons
from whatloads.tour.tracks import lessons_of_track, tracks
from whatloads.tui.tour import screen
from whatloads.tui.tour.app import Tour
from whatloads.tui.tour.screen import Phase, single_keys

ALL_LESSONS = [*builtin_lessons(), *(lesson for agent in tracks() for lesson in lessons_of_track(agent))]
DISTINCT_LESSONS = {f"{lesson.agent}: {lesson.title}": replace(lesson, number=1) for lesson in ALL_LESSONS}
each_lesson = pytest.mark.parametrize("lesson", DISTINCT_LESSONS.values(), ids=DISTINCT_LESSONS.keys())


@contextlib.asynccontextmanager
async def touring(series=None, size=NARROW):
    app = Tour(series or builtin_lessons(), 1)
    async with app.run_test(size=size) as pilot:
        await settle(pilot)
        yield app, pilot


def coach_fits(app):
    """It leaves the panes room for a few rows."""
    return app.main.coach.outer_size.height <= 10


@each_lesson
async def test_each_stated_answer_is_the_engines(lesson):
    async with touring([lesson]) as (app, pilot):
        for turn in lesson.turns:
            assert (app.main.lesson, app.main.turn, app.main.phase) == (lesson, turn, Phase.PREDICT)
            assert f"Lesson {lesson.number} of" in screen_text(app)
            assert coach_fits(app)
            await press(pilot, turn.answer)
            if turn.act:
                assert app.main.phase is Phase.ACT
                await press(pilot, *single_keys(turn))
            else:
                assert turn.exhibit, "The panes would give the answer away."
            assert app.main.phase is Phase.SEE
            holding = [
                letter for letter, choice in zip(LETTERS, turn.choices, strict=False) if choice.holds(context(app))
            ]
            assert holding == [turn.answer]
            assert "✓ Right." in screen_text(app)
            assert f"{turn.shows} is {context(app).file_statuses[turn.shows].status}" in screen_text(app)
            assert coach_fits(app)
            await press(pilot, "enter")


@each_lesson
def test_a_claim_names_only_what_its_lesson_holds(lesson):
    """A mistyped path in `skips`, or phrase in `omits`, would hold for ever."""
    imagined = {turn.goal.imagine for turn in lesson.turns}
    for choice in (choice for turn in lesson.turns for choice in turn.choices):
        assert {*choice.loads, *choice.skips} <= lesson.files.keys() | imagined
        assert all(phrase in "".join(lesson.files.values()) for phrase in (*choice.sends, *choice.omits))


async def test_a_wrong_guess_and_a_stray_attachment_still_get_the_right_answer():
    async with touring(size=WIDE) as (app, pilot):
        await press(pilot, "2", "down", "down", "enter")
        assert "Your answer: CLAUDE.md and both rules." in screen_text(app)
        await press(pilot, "2", *"basket", "enter")
        assert app.main.phase is Phase.ACT
        assert "That is a different change." in screen_text(app)
        await press(pilot, *"orders", "enter")
        assert "✕ Not quite. The answer is: CLAUDE.md and the rule api.md." in screen_text(app)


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
        assert "You predicted 0 of 1 answers correctly." in screen_text(app)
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


def test_every_lesson_file_is_played():
    """The tests tell lessons apart by their agent and title, so two different ones must not share both."""
    for path in lessons.LESSONS_FOLDER.rglob("*.toml"):
        assert lessons.read(path, 1).turns in [lesson.turns for lesson in DISTINCT_LESSONS.values()], path.name
    for lesson in ALL_LESSONS:
        assert replace(lesson, number=1) in DISTINCT_LESSONS.values()


@pytest.mark.parametrize("agent", tracks())
def test_a_track_is_short_and_stays_with_its_agent(agent, capsys):
    track = lessons_of_track(agent)
    turns = [turn for lesson in track for turn in lesson.turns]
    assert len(turns) <= 6
    assert {lesson.agent for lesson in track} | {turn.goal.agent for turn in turns} == {*expanded([agent]), ""}
    assert main(["tour", "--agent", agent, "--format", "json"]) == 0
    assert [lesson["number"] for lesson in json.loads(capsys.readouterr().out)["lessons"]] == [1, 2, 3, 4, 5]


async def test_a_track_is_played_to_its_end_and_names_its_evidence():
    track = lessons_of_track("cursor")
    async with touring(track) as (app, pilot):
        for lesson in track:
            assert f"Lesson {lesson.number} of 5" in screen_text(app)
            for turn in lesson.turns:
                await press(pilot, turn.answer)
                await press(pilot, *single_keys(turn))
                await press(pilot, "enter")
        assert "You predicted 5 of 5 answers correctly." in screen_text(app)
        assert "The answers for Cursor come from documentation." in screen_text(app)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("--agent gemini-cli", 'There is no track for "gemini-cli". These agents have one: intent, intent-coding,'),
        ("--agent cursr", "Did you mean cursor?"),
        ("--agent codex 6", "Choose a number from 1 to 5."),
        ("codex", "use --agent ID"),
    ],
)
def test_a_missing_track_or_lesson_is_explained(words, message, capsys):
    assert main(["tour", *words.split()]) == 2
    assert message in capsys.readouterr().err


def test_a_faulty_lesson_names_its_file(tmp_path):
    (tmp_path / "mine.toml").write_text('title = "Mine"\n')
    with pytest.raises(UsageError, match=r"mine\.toml cannot be used: 'turn' is missing"):
        lessons.read(tmp_path / "mine.toml", 1)
