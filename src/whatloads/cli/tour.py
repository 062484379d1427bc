"""`whatloads tour [N]` runs the lessons in the app, or lists them."""

import argparse

from whatloads.cli.arguments import Flags
from whatloads.cli.output import as_json, dim, has_terminal, line
from whatloads.errors import UsageError
from whatloads.tour.lesson import builtin_lessons

_MAX_DIGITS = 8


def declare(flags: Flags) -> None:
    flags.add_argument("number", metavar="N", nargs="?", default="1", help="the lesson to begin with (default: 1)")
    flags.add_argument("--list", action="store_true", help="list the lessons instead of starting one")
    flags.formats()


def run(options: argparse.Namespace) -> int:
    lessons = builtin_lessons()
    if not (
        options.number.isdecimal() and len(options.number) <= _MAX_DIGITS and 1 <= int(options.number) <= len(lessons)
    ):
        raise UsageError(f"There is no lesson {options.number}. Choose from 1 to {len(lessons)}; --list names them.")
    if options.format == "json":
        as_json(
            {"lessons": [{"number": lesson.number, "title": lesson.title, "agent": lesson.agent} for lesson in lessons]}
        )
        return 0
    if options.list or options.format or not has_terminal():
        for lesson in lessons:
            line(dim(f"Lesson {lesson.number:<2}  "), lesson.title)
        line(dim("In a terminal, whatloads tour N begins with lesson N."))
        return 0

    from whatloads.cli.app import run_app
    from whatloads.tui.tour.app import Tour

    app = Tour(lessons, int(options.number))
    run_app(app)
    if not app.is_finished:
        line(f"whatloads tour {app.number} goes on from here.")
    return 2 if app.return_code else 0
