"""`whatloads cost` shows what every chat pays for, what scoped rules cost in practice, and how to pay less."""

import argparse
from collections.abc import Sequence
from dataclasses import asdict

from whatloads.agents.registry import NAMES
from whatloads.analysis.sharing import Sharing
from whatloads.cli.arguments import Flags, question
from whatloads.cli.common import notice_json
from whatloads.cli.output import (
    JsonObject,
    Row,
    Span,
    as_json,
    bold,
    dim,
    line,
    log_line,
    log_rows,
    paragraph,
    section,
    warn,
)
from whatloads.cli.progress import progress_line
from whatloads.cost.breakdown import DEFAULT_COMMITS, break_down
from whatloads.cost.result import Breakdown, FileCost, Index, RuleCost, Suggestion, SuggestionKind
from whatloads.cost.shareable import shareable_breakdown
from whatloads.errors import UsageError
from whatloads.formats.credentials import masked
from whatloads.formats.inert import inert
from whatloads.model import Context
from whatloads.presentation import chat_text, cost_text
from whatloads.presentation.lists import split_off_rest
from whatloads.question import portable
from whatloads.wording import capitalised, clipped, plural

_MOST_COMMITS = 10_000
_MOST_FILES = 5
_MOST_BELOW_A_ROW = 3
_MOST_RULES = 8
_LONGEST_HEADING = 60


def declare(flags: Flags) -> None:
    flags.folder()
    commits_help = f"estimate how often scoped rules load from this many recent commits (default: {DEFAULT_COMMITS})"
    flags.add_argument("--commits", metavar="N", type=_parse_commits, default=DEFAULT_COMMITS, help=commits_help)
    flags.add_argument("--all", action="store_true", help="list every file, heading, index entry and rule")
    flags.formats()
    flags.scenario(home=False)


def run(options: argparse.Namespace) -> None:
    try:
        project, scenario = portable(*question(options))
        with progress_line() as set_activity:
            context = project.context(scenario)
            breakdown = break_down(project, context, options.commits, set_activity)
    except UsageError as error:  # The message may quote the repository, and end up in a CI log.
        raise UsageError(inert(masked(str(error)))) from None
    sharing = Sharing(project, with_home=scenario.home)
    breakdown = shareable_breakdown(breakdown, sharing)
    if options.format == "json":
        as_json(_breakdown_json(breakdown, context))
        return
    _print_heading(context, sharing.share(context.scope, is_message=True))
    _print_breakdown(breakdown, show_all=options.all)
    for notice in breakdown.notices:
        warn(inert(f"notice: {notice.message}"))


def _parse_commits(text: str) -> int:
    if not text.isdecimal() or len(text) > len(str(_MOST_COMMITS)) or not 1 <= int(text) <= _MOST_COMMITS:
        raise argparse.ArgumentTypeError(f'give a whole number from 1 to {_MOST_COMMITS}, not "{text}"')
    return int(text)


def _breakdown_json(breakdown: Breakdown, context: Context) -> JsonObject:
    return {
        "agent": breakdown.agent,
        "chosen_because": context.chosen_because or None,
        "start_tokens": breakdown.start_tokens,
        "scenario_tokens": breakdown.scenario_tokens,
        "expected_tokens": breakdown.expected_tokens,
        "commits": breakdown.basis.commits,
        "weighed_by": "commits" if breakdown.basis.commits else "files",
        "basis": cost_text.about_shares(breakdown.basis),
        "files": [{**asdict(file), "tokens": file.tokens} for file in breakdown.files],
        "indexes": [{**asdict(index), "tokens": index.tokens} for index in breakdown.indexes],
        "rules": [{**asdict(rule), "expected_tokens": rule.expected_tokens} for rule in breakdown.rules],
        "suggestions": [asdict(suggestion) for suggestion in breakdown.suggestions],
        "notices": [notice_json(notice) for notice in breakdown.notices],
    }


def _print_heading(context: Context, scope: str) -> None:
    working_dir = context.naming.show(context.scenario.working_dir)
    where = "the repository's root" if working_dir == "." else f"{working_dir}/"
    log_line(bold(NAMES[context.agent]), f" ({context.agent}) in {where}")
    if title := chat_text.chat_title(context):
        log_line(title)
    if context.chosen_because:
        _print_paragraph(f"Chosen because {context.chosen_because}; --agent picks another.")
    if context.unmeasured:
        _print_paragraph(f"The figures leave out {chat_text.unknown_text(context.unmeasured)}.")
    if not context.scenario.home:
        _print_paragraph(chat_text.PORTABLE_COUNTS)
    if scope:
        _print_paragraph(f"{capitalised(scope)}.")


def _print_breakdown(breakdown: Breakdown, *, show_all: bool) -> None:
    line()
    for sentence in cost_text.summary(breakdown):
        log_rows(paragraph(bold(sentence)))
    most_below_a_row = None if show_all else _MOST_BELOW_A_ROW
    if breakdown.files:
        section(cost_text.NEW_CHAT, dim("" if show_all else "  with the largest headings and entries"))
        files, other_files = split_off_rest(breakdown.text_files, None if show_all else _MOST_FILES)
        for file in files:
            _print_file(file, most_below_a_row)
        if other_files:
            _print_row(sum(file.text_tokens for file in other_files), dim(_more(len(other_files), "file")))
        for index in breakdown.indexes:
            _print_index(index, most_below_a_row)
    if breakdown.rules:
        section(cost_text.RULES)
        _print_paragraph(f"A rule's average is its tokens times its share. {cost_text.about_shares(breakdown.basis)}")
        _print_rules(breakdown.rules, None if show_all else _MOST_RULES)
    section(cost_text.SUGGESTIONS)
    _print_paragraph(cost_text.ABOUT_SAVINGS if breakdown.suggestions else cost_text.NO_SUGGESTIONS)
    for rank, suggestion in enumerate(breakdown.suggestions, 1):
        _print_suggestion(rank, suggestion)


def _print_file(file: FileCost, most_sections: int | None) -> None:
    _print_row(file.text_tokens, cost_text.file_name(file))
    sections = cost_text.largest_sections(file)
    for shown in sections[:most_sections]:
        name = clipped(cost_text.section_name(shown), _LONGEST_HEADING)
        _print_subrow(shown.tokens, name, dim(f"  line {shown.line:,}"))


def _print_index(index: Index, most_entries: int | None) -> None:
    _print_row(index.tokens, cost_text.index_name(index))
    for entry in index.entries[:most_entries]:
        _print_subrow(entry.tokens, entry.path)


def _print_rules(rules: Sequence[RuleCost], most: int | None) -> None:
    line(dim(f"{'average':>8}  {'tokens':>7}  {'share':>5}  {'files':>6}"))
    shown, others = split_off_rest(rules, most)
    for rule in shown:
        figures = f"{rule.tokens:>7,}  {cost_text.percent(rule.share):>5}  {rule.file_count:>6,}"
        _print_row(rule.expected_tokens, f"{figures}  {rule.path}")
    if others:
        _print_row(sum(rule.expected_tokens for rule in others), dim(_more(len(others), "rule")))


def _print_suggestion(rank: int, suggestion: Suggestion) -> None:
    where = "descriptions" if suggestion.kind is SuggestionKind.SHORTEN_DESCRIPTIONS else suggestion.place
    title: list[Span] = [bold(f"Save {cost_text.saving(suggestion)} tokens"), f" in {where}"]
    log_rows(Row([f"{rank:>2}. "], title, indent=4), paragraph(suggestion.message, indent=4))


def _print_row(tokens: int, *spans: Span) -> None:
    log_line(f"{tokens:>8,}  ", *spans)


def _print_subrow(tokens: int, *spans: Span) -> None:
    figure = f"{tokens:>15,}  "
    log_rows(Row([dim(figure)], spans, indent=len(figure)))


def _print_paragraph(text: str) -> None:
    log_rows(paragraph(dim(text)))


def _more(count: int, noun: str) -> str:
    return f"{plural(count, f'more {noun}')}; --all lists them"
