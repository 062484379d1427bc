"""`whatloads tour [N]` runs the general tour or one agent's track in the app, or lists the lessons."""

import argparse
from collections.abc import Sequence

from whatloads.cli.arguments import Flags
from whatloads.cli.output import as_json, dim, has_terminal, line
from whatloads.errors import UsageError
from whatloads.tour.lesson import Lesson, builtin_lessons
from whatloads.tour.tracks import lessons_of_track, tracks
from whatloads.wording import series

_MAX_DIGITS = 8


def declare(flags: Flags) -> None:
    flags.add_argument("number", metavar="N", nargs="?", default="1", help="the lesson to begin with (default: 1)")
    agent_help = f"take the five-minute track for one agent: {series(tracks(), last='or')}"
    flags.add_argument("--agent", metavar="ID", dest="track", help=agent_help)
    flags.add_argument("--list", action="store_true", help="list the lessons instead of starting one")
    flags.formats()


def run(options: argparse.Namespace) -> int:
    if options.track is None:
        lessons, command_line = builtin_lessons(), "whatloads tour"
    else:
        lessons, command_line = lessons_of_track(options.track), f"whatloads tour --agent {options.track}"
    first = _lesson_number(options.number, lessons)
    if options.format == "json":
        rows = [{"number": lesson.number, "title": lesson.title, "agent": lesson.agent} for lesson in lessons]
        as_json({"lessons": rows, "tracks": list(tracks())})
        return 0
    if options.list or options.format or not has_terminal():
        for lesson in lessons:
            line(dim(f"Lesson {lesson.number:<2}  "), lesson.title)
        line(dim(f"In a terminal, {command_line} N begins with lesson N."))
        if options.track is None:
            line(dim("For a five-minute track about one agent, run whatloads tour --agent ID."))
        return 0

    from whatloads.cli.app import run_app
    from whatloads.tui.tour.app import Tour

    app = Tour(lessons, first)
    run_app(app)
    if not app.is_finished:
        line(f"To continue from here, run: {command_line} {app.number}")
    return 2 if app.return_code else 0


def _lesson_number(typed: str, lessons: Sequence[Lesson]) -> int:
    if not (typed.isdecimal() and len(typed) <= _MAX_DIGITS and 1 <= int(typed) <= len(lessons)):
        hint = "For one agent's track, use --agent ID." if typed[:1].isalpha() else "--list shows their titles."
        raise UsageError(f"There is no lesson {typed}. Choose a number from 1 to {len(lessons)}. {hint}")
    return int(typed)
