"""`whatloads ladder`: every place where the agent looks, in order."""

import argparse
import shutil
import textwrap
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from whatloads.analysis.ladder import Ladder, State, Stop, ladder_of, runs
from whatloads.analysis.sharing import Sharing
from whatloads.cli import common
from whatloads.cli.arguments import Flags, question
from whatloads.cli.output import Span, as_json, as_markdown, line, warn
from whatloads.cli.progress import progress_line
from whatloads.formats.text import visible_line
from whatloads.model import Context
from whatloads.presentation import ladder_text
from whatloads.presentation.signs import about
from whatloads.wording import plural

_MOST_NOTICES = 3
_WIDEST = 110
_PLACE_COLUMN = 34


def declare(flags: Flags) -> None:
    flags.folder()
    flags.formats("markdown")
    flags.add_argument("--all", action="store_true", help="each empty place on a line of its own")
    flags.scenario()


def run(options: argparse.Namespace) -> None:
    project, scenario = question(options)
    with progress_line():
        context = project.context(scenario)
        ladder = ladder_of(context)
    if options.format == "json":
        as_json({**common.context_json(context), "tokens": context.tokens, "steps": list(_steps_json(context, ladder))})
    elif options.format == "markdown":
        context = Sharing(project, with_home=False).context(context)
        as_markdown(ladder_text.markdown(context, ladder_of(context)).removesuffix("\n"))
    else:
        _print(context, ladder, unfolded=options.all)
    _report_notices(context, name_choice=options.format == "markdown")


def _report_notices(context: Context, *, name_choice: bool) -> None:
    """The ladder is meant for a slide, and a notice for each skill would push it off the screen."""
    shown = tuple(notice for notice in context.notices if not notice.guess)[:_MOST_NOTICES]
    common.report_notices(replace(context, notices=shown), name_choice=name_choice)
    if more := len(context.notices) - len(shown):
        warn(f"notice: whatloads show --agent {context.agent} has {plural(more, 'more notice')}.")


def _print(context: Context, ladder: Ladder, *, unfolded: bool) -> None:
    width = min(shutil.get_terminal_size((_WIDEST, 0)).columns, _WIDEST)
    common.heading(context)
    for step, stops in ladder.steps.items():
        line((step.title, "bold"), (f"  for {step.purpose}", "dim"))
        line("  ", (step.sentence, "cyan"))
        if not stops:
            line((f"  ({ladder_text.NO_PLACES})", "dim"))
        for run in ([stop] for stop in stops) if unfolded else runs(stops):
            if len(run) > 1:
                _print_empty(ladder_text.empty_places(context, ladder, run), width)
            else:
                line("  ", *_spans(context, run[0], width))
    line((f"Your text: {about(context.tokens)} tokens.", "bold"), (f" {ladder_text.ABSENT} marks empty places.", "dim"))


def _print_empty(places: str, width: int) -> None:
    rows = textwrap.wrap(visible_line(places), width - 4, break_long_words=False, break_on_hyphens=False)
    for number, row in enumerate(rows):
        line((f"  {' ' if number else ladder_text.ABSENT} {row}", "dim"))


def _spans(context: Context, stop: Stop, width: int) -> list[Span]:
    place, outcome = stop.lookup.place.ljust(min(_PLACE_COLUMN, width // 2 - 6)), ladder_text.outcome(context, stop)
    if stop.state is State.ABSENT:
        return [(f"{ladder_text.ABSENT} {place} {outcome}", "dim")]
    sign = common.glyph(stop.status) if stop.status else f"{ladder_text.sign(stop)} "
    tokens = f"{stop.tokens:>7,}" if stop.tokens else ""
    return [sign, f"{place} ", f"{outcome:{max(width - len(place) - 12, 0)}}", tokens]


def _steps_json(context: Context, ladder: Ladder) -> Iterator[dict[str, Any]]:
    for step, stops in ladder.steps.items():
        lookups = [
            {
                "place": stop.lookup.place,
                "state": stop.state,
                "beaten_by": stop.winners,
                "tokens": stop.tokens,
                "files": [common.file_status_json(context, file_status) for file_status in stop.files],
            }
            for stop in stops
        ]
        about_it = {"title": step.title, "holds": step.holds, "combine": step.combine}
        yield {**about_it, "sentence": step.sentence, "purpose": step.purpose, "rungs": lookups}
