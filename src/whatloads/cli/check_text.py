"""The outcome of `check` for people: findings by kind, what the text costs, and a last line with the counts."""

import shutil
import sys
import textwrap
from collections.abc import Sequence

from whatloads import config
from whatloads.agents.registry import PROFILES
from whatloads.cli.output import Span
from whatloads.cli.workflow_log import say
from whatloads.findings.cost.budget import COSTS_LEFT_OUT, by_folder, worst_of_each
from whatloads.findings.finding import Cost, Finding, Severity
from whatloads.findings.grouping import alike, by_kind
from whatloads.findings.outcome import Outcome
from whatloads.wording import plural, series

_COLOURS = {Severity.ERROR: "red", Severity.WARNING: "yellow", Severity.HINT: "blue"}
_MOST_TOLD = 6
_MOST_PLACES = 12
_MOST_ROWS = 12
_CELL = 8
_WIDEST_FOLDER = 44
_WIDEST_PROSE = 110


def write(outcome: Outcome, fail_on: Severity, *, in_full: bool) -> None:
    heading(outcome)
    for (severity, code), findings in by_kind(outcome.audit.findings).items():
        say()
        count = f"  {len(findings):,}" * (len(findings) > 1)
        say((severity, _COLOURS[severity]), " ", (code, "bold"), (count, "dim"))
        # What fails the run is never folded away.
        _kind(findings, in_full=in_full or findings[0].is_at_least(fail_on))
    _skipped(outcome, in_full=in_full)
    say()
    _costs(outcome, in_full=in_full)
    say()
    file_status(outcome, fail_on)


def heading(outcome: Outcome) -> None:
    agents = series(outcome.audit.agents, most=len(outcome.audit.agents))
    _prose("", f"Checked for {agents}{outcome.why_these}.")


def file_status(outcome: Outcome, fail_on: Severity) -> None:
    word: Span = ("Failed", "red") if outcome.audit.fails(fail_on) else ("Passed", "green")
    tests = f"; {plural(outcome.tests, 'test')} of {config.FILE_NAME} run" * bool(outcome.tests)
    say(word, f": {outcome.audit.tally}{tests}.")


def _kind(findings: Sequence[Finding], *, in_full: bool) -> None:
    groups = alike(findings)
    told = groups if in_full or len(groups) <= _MOST_TOLD + 1 else groups[:_MOST_TOLD]
    for number, group in enumerate(told):
        if number:
            say()
        _places(group, in_full=in_full)
        _prose("    ", group[0].message)
        _prose("    ", f"Fix: {group[0].fix}")
        _prose("    ", f"Agents: {', '.join(group[0].agents)}", "dim")
    if rest := [finding for group in groups[len(told) :] for finding in group]:
        say()
        say((f"  {len(rest):,} more of this kind; --all gives each in full:", "dim"))
        _places(rest, in_full=False)


def _places(findings: Sequence[Finding], *, in_full: bool) -> None:
    shown = findings if in_full or len(findings) <= _MOST_PLACES + 1 else findings[:_MOST_PLACES]
    for finding in shown:
        also = f"  and {plural(len(finding.copies), 'other')} like it" * bool(finding.copies)
        say("  ", (finding.place, "cyan"), (also, "dim"))
        for path in finding.copies if in_full else ():
            say("  ", (path, "dim"))
    if more := len(findings) - len(shown):
        say((f"  and {more:,} more; --all lists them", "dim"))


def _skipped(outcome: Outcome, *, in_full: bool) -> None:
    folders = outcome.audit.skipped
    if not folders:
        return
    say()
    say(("Skipped folders", "bold"), (" (to check one, name it as DIR)", "dim"))
    shown = folders if in_full or len(folders) <= _MOST_PLACES + 1 else folders[:_MOST_PLACES]
    for folder in shown:
        say("  ", (f"{folder.path}/", "cyan"), (f"  {folder.reason}", "dim"))
    if more := len(folders) - len(shown):
        say((f"  and {more:,} more; --all lists them", "dim"))


def _prose(indent: str, text: str, style: str = "") -> None:
    """A log or a pipe gets whole lines, which can be searched and are the same on every machine."""
    pieces = [text]
    if sys.stdout.isatty():
        width = max(min(shutil.get_terminal_size().columns - 1, _WIDEST_PROSE) - len(indent), 20)
        pieces = textwrap.wrap(text, width, break_long_words=False, break_on_hyphens=False)
    for piece in pieces:
        say(indent, (piece, style))


def _costs(outcome: Outcome, *, in_full: bool) -> None:
    costs, budget = outcome.audit.costs, outcome.budget
    if not costs:
        _prose("", f"{COSTS_LEFT_OUT} Run with --all or --budget to get it.", "dim")
        return
    say(("Tokens of the team's own text", "bold"), f", against a budget of {budget:,}" if budget is not None else "")
    if len(costs) <= _MOST_ROWS or (in_full and len(outcome.audit.agents) == 1):
        _rows(costs, budget)
    elif len(outcome.audit.agents) == 1:
        kept = by_folder(costs, _MOST_ROWS)
        _rows([cost for cost in costs if cost.start in kept], budget)
        _left_out(len(costs) - len(kept))
    else:
        _rows(worst_of_each(costs), budget)
        say()
        _grid(costs, outcome.audit.agents, budget, None if in_full else _MOST_ROWS)
    if budget is not None and any(cost.worst > budget for cost in costs):
        say(("  ! marks a cost over the budget.", "dim"))


def _rows(costs: Sequence[Cost], budget: int | None) -> None:
    agent_width = max(len(cost.agent) for cost in costs)
    width = min(max(len("started in"), *(len(cost.start) for cost in costs)), _WIDEST_FOLDER)
    say((f"  {'agent':{agent_width}}  {'started in':{width}}  at start    worst   with this file attached", "dim"))
    for before, cost in zip((None, *costs), costs, strict=False):
        agent = "" if before and before.agent == cost.agent else cost.agent
        start = _shortened(cost.start, width)
        figures = f"  {agent:{agent_width}}  {start:{width}}  {cost.at_start:8,} "
        say(figures, _worst(cost, budget), " ", (cost.attachment or "", "dim"))


def _grid(costs: Sequence[Cost], agents: Sequence[str], budget: int | None, most: int | None) -> None:
    rows = by_folder(costs, most)
    width = min(max(len("worst from"), *map(len, rows)), _WIDEST_FOLDER)
    for row, label in enumerate(("", "worst from")):
        words = "".join(f"{_heading(agent)[row]:>{_CELL}}  " for agent in agents)
        say((f"  {label:{width}}{words}", "dim"))
    for start, cells in rows.items():
        if len(start) > width:
            say("  ", start)
        blank: Span = (f"{'·':>{_CELL}}  ", "dim")
        figures = (_worst(cells[agent], budget) if agent in cells else blank for agent in agents)
        say(f"  {start if len(start) <= width else '':{width}}", *figures)
    _left_out(len({cost.start for cost in costs}) - len(rows))


def _left_out(count: int) -> None:
    if count:
        say((f"  and {plural(count, 'folder')} no dearer than these; --all lists them", "dim"))


def _heading(agent: str) -> tuple[str, str]:
    top, bottom = PROFILES[agent].heading
    return (top, bottom) if bottom else ("", top)


def _worst(cost: Cost, budget: int | None) -> Span:
    is_over = budget is not None and cost.worst > budget
    return f"{cost.worst:,}".rjust(_CELL) + (" !" if is_over else "  "), "red" * is_over


def _shortened(path: str, width: int) -> str:
    return path if len(path) <= width else f"{path[: width // 3]}…{path[width // 3 + 1 - width :]}"
