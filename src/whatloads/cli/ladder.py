"""`whatloads ladder` lists every location in which the agent looks, in order of precedence."""

import argparse
import sys
from dataclasses import replace

from whatloads.analysis.ladder import Ladder, Location, State, ladder_of, runs
from whatloads.analysis.sharing import Sharing
from whatloads.cli import common, console
from whatloads.cli.arguments import Flags, question
from whatloads.cli.output import (
    JsonObject,
    Row,
    Styled,
    as_json,
    as_markdown,
    bold,
    dim,
    line,
    paragraph,
    print_rows,
    warn,
)
from whatloads.engine.agent import Holds
from whatloads.model import Context, Status
from whatloads.presentation import chat_text, ladder_text
from whatloads.presentation.signs import about
from whatloads.wording import plural

_MAX_NOTICES = 3
_MAX_WIDTH = 110
_MAX_PATH_WIDTH = 34
_LONGEST_WHOLE_GROUP = 10
_ROWS_BEFORE_THE_FOLD = 5


def declare(flags: Flags) -> None:
    flags.folder()
    flags.formats("markdown")
    flags.add_argument("--all", action="store_true", help="list every location on a line of its own")
    flags.scenario()


def run(options: argparse.Namespace) -> None:
    project, scenario = question(options)
    context = project.context(scenario)
    ladder = ladder_of(context)
    if options.format == "json":
        as_json(_json(context, ladder))
    elif options.format == "markdown":
        context = Sharing(project, with_home=False).context(context)
        as_markdown(ladder_text.markdown(context, ladder_of(context)).removesuffix("\n"))
    else:
        _print_text(context, ladder, show_all=options.all)
    _print_first_notices(context, explain_agent=options.format == "markdown")


def _json(context: Context, ladder: Ladder) -> JsonObject:
    groups = [
        {
            "title": group.title,
            "holds": group.holds,
            "combine": group.combine,
            "sentence": group.sentence,
            "purpose": group.purpose,
            "rungs": [_location_json(context, location) for location in locations],
        }
        for group, locations in ladder.groups.items()
    ]
    return {**common.context_json(context), "tokens": context.tokens, "steps": groups}


def _location_json(context: Context, location: Location) -> JsonObject:
    return {
        "place": location.lookup.place,
        "state": location.state,
        "beaten_by": location.winners,
        "tokens": location.tokens,
        "files": [common.file_status_json(context, file_status) for file_status in location.files],
    }


def _print_text(context: Context, ladder: Ladder, *, show_all: bool) -> None:
    width = min(console.width(sys.stdout) or _MAX_WIDTH, _MAX_WIDTH)
    common.print_heading(context)
    for group, locations in ladder.groups.items():
        print_rows(Row([bold(group.title)], [dim(f"  for {group.purpose}")], indent=2))
        print_rows(paragraph(Styled(group.sentence, "cyan"), indent=2))
        if not locations:
            line(dim(f"  ({ladder_text.NO_PLACES})"))
        # Neighbouring locations that are empty share a row.
        rows = [[location] for location in locations] if show_all else list(runs(locations))
        folded: list[Location] = []
        may_fold = not show_all and group.holds is not Holds.INSTRUCTIONS and len(rows) > _LONGEST_WHOLE_GROUP
        for number, row in enumerate(rows):
            if may_fold and number >= _ROWS_BEFORE_THE_FOLD and not any(map(_has_a_lost_file, row)):
                folded += row
            elif len(row) > 1:
                empty_locations = ladder_text.empty_places(context, ladder, row)
                print_rows(Row([dim(f"  {ladder_text.ABSENT} ")], [dim(empty_locations)], indent=4))
            else:
                print_rows(_location_row(context, row[0], width))
        if folded:
            tokens = sum(location.tokens for location in folded)
            size = f", with {about(tokens)} tokens" if tokens else ""
            line(dim(f"  … {plural(len(folded), 'more location')}{size} (--all lists them)"))
    total = bold(f"{about(context.tokens)} tokens from your files.")
    print_rows(paragraph(total, dim(f" {ladder_text.ABSENT} marks a location that has no file.")))
    if context.unmeasured:
        print_rows(paragraph(dim(f"The total leaves out {chat_text.unknown_text(context.unmeasured)}.")))


def _has_a_lost_file(location: Location) -> bool:
    return any(file_status.status in (Status.SHADOWED, Status.BROKEN) for file_status in location.files)


def _location_row(context: Context, location: Location, width: int) -> Row:
    path = location.lookup.place.ljust(min(_MAX_PATH_WIDTH, width // 2 - 6))
    result = ladder_text.outcome(context, location)
    if location.state is State.ABSENT:
        return Row([dim(f"  {ladder_text.ABSENT} {path} ")], [dim(result)], indent=6)
    glyph = common.glyph(location.status) if location.status else f"{ladder_text.sign(location)} "
    tokens = f"{location.tokens:>7,}" if location.tokens else ""
    # The indent, the glyph, one space and the tokens take 12 columns.
    return Row(["  ", glyph, f"{path} "], [result.ljust(width - len(path) - 12), tokens], indent=6)


def _print_first_notices(context: Context, *, explain_agent: bool) -> None:
    """Print only a few notices. The output should fit a slide, and a notice for each skill would push it off."""
    first = [notice for notice in context.notices if not notice.is_assumption][:_MAX_NOTICES]
    shown = tuple(notice for notice in context.notices if notice.is_essential or notice in first)
    common.print_notices(replace(context, notices=shown), explain_agent=explain_agent)
    if hidden_count := len(context.notices) - len(shown):
        warn(f"notice: whatloads show --all --agent {context.agent} lists {plural(hidden_count, 'more notice')}.")
