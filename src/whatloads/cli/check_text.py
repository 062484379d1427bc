"""This module prints the result of `check` for people: the findings by kind, the token costs, and a summary line."""

from collections.abc import Mapping, Sequence

from whatloads import config
from whatloads.agents.registry import PROFILES
from whatloads.checks import baseline
from whatloads.checks.budget.budget import COSTS_LEFT_OUT, by_folder, worst_of_each
from whatloads.checks.check_run import CheckRun
from whatloads.checks.expectations import FILES_NAMED
from whatloads.checks.finding import Cost, Finding, Severity
from whatloads.checks.grouping import alike, by_kind
from whatloads.cli.output import Row, Span, Styled, bold, dim, log_line, log_rows, paragraph
from whatloads.config import Limits
from whatloads.presentation import chat_text
from whatloads.presentation.lists import split_off_rest
from whatloads.wording import plural, series

_SEVERITY_COLOURS = {Severity.ERROR: "red", Severity.WARNING: "yellow", Severity.HINT: "blue"}
_MAX_MESSAGES_PER_KIND = 6
_MAX_PATHS = 12
_MAX_COST_ROWS = 12
_CELL_WIDTH = 8
_MAX_FOLDER_WIDTH = 44
_FOLDER_HEADING = "working directory"


def print_result(result: CheckRun, fail_on: Severity, *, show_all: bool) -> None:
    print_heading(result)
    for (severity, code), findings in by_kind(result.audit.findings).items():
        count = f"  {len(findings):,} findings" if len(findings) > 1 else ""
        log_line()
        log_line(Styled(severity, _SEVERITY_COLOURS[severity]), " ", bold(code), dim(count))
        # Findings that fail the run are always shown in full.
        _print_findings_of_one_kind(
            findings, show_all=show_all or findings[0].is_at_least(fail_on), lists_files=show_all
        )
    _print_skipped_folders(result, show_all=show_all)
    log_line()
    _print_costs(result, show_all=show_all)
    log_line()
    if fixable := sum(finding.is_fixable for finding in result.audit.findings):
        log_line(f"--fix can correct {plural(fixable, 'finding')}; --diff shows how.")
    errors = [finding for finding in result.audit.findings if finding.severity is Severity.ERROR]
    if errors and len(errors) < len(result.audit.findings):  # They come first, and may have scrolled away.
        kinds = series(dict.fromkeys(finding.code for finding in errors))
        _print_prose(f"The {'error is' if len(errors) == 1 else 'errors are'} at the top: {kinds}.")
    print_summary(result, fail_on)


def print_heading(result: CheckRun) -> None:
    agents = series(result.audit.agents, most=len(result.audit.agents))
    _print_prose(f"Checked for {agents}{result.why_these}.")


def print_summary(result: CheckRun, fail_on: Severity) -> None:
    """Print the last line, which says whether the run passed and counts the findings."""
    label = Styled("Failed", "red") if result.audit.fails(fail_on) else Styled("Passed", "green")
    tests = f"; {plural(result.tests, 'test')} of {config.FILE_NAME} run" if result.tests else ""
    if stale := result.stale_entries:
        entries = "1 stale entry, which matches" if stale == 1 else f"{stale:,} stale entries, which match"
        _print_prose(f"{baseline.FILE_NAME} has {entries} no finding; --write-baseline updates it.")
    log_rows(paragraph(label, f": {result.audit.tally}{tests}."))


def _print_findings_of_one_kind(findings: Sequence[Finding], *, show_all: bool, lists_files: bool) -> None:
    """Print each message once, below the files that it applies to."""
    shown_groups, other_groups = split_off_rest(alike(findings), None if show_all else _MAX_MESSAGES_PER_KIND)
    for index, group in enumerate(shown_groups):
        if index > 0:
            log_line()
        _print_locations(group, show_all=show_all)
        _print_prose(group[0].message, indent=4)
        _print_failing_files(group[0], show_all=lists_files)
        _print_prose(f"Fix: {group[0].fix}", indent=4)
        if fixable := sum(finding.is_fixable for finding in group):
            which = "this" if fixable == len(group) else f"{fixable:,} of these"
            _print_prose(f"--fix can correct {which}.", indent=4, style="dim")
        _print_prose(f"Agents: {', '.join(group[0].agents)}", indent=4, style="dim")
    if other_groups:
        other_findings = [finding for group in other_groups for finding in group]
        log_line()
        log_line(dim(f"  {len(other_findings):,} more of this kind; --all shows their messages:"))
        _print_locations(other_findings, show_all=False)


def _print_failing_files(finding: Finding, *, show_all: bool) -> None:
    """The message names the first few files itself."""
    if len(finding.failing_files) <= FILES_NAMED + 1:
        return
    for path in finding.failing_files if show_all else ["--all lists them"]:
        log_line("      ", dim(path))


def _print_locations(findings: Sequence[Finding], *, show_all: bool) -> None:
    shown, hidden = split_off_rest(findings, None if show_all else _MAX_PATHS)
    for finding in shown:
        copies = f"  and {plural(len(finding.copies), 'other')} like it" if finding.copies else ""
        log_rows(Row(["  ", Styled(finding.place, "cyan")], [dim(copies)], indent=4))
        if show_all:
            for path in finding.copies:
                log_line("  ", dim(path))
    if hidden:
        log_line(dim(f"  and {len(hidden):,} more; --all lists them"))


def _print_skipped_folders(result: CheckRun, *, show_all: bool) -> None:
    if not result.audit.skipped:
        return
    log_line()
    log_line(bold("Skipped folders"), dim(" (to check one, run whatloads check FOLDER)"))
    shown, hidden = split_off_rest(result.audit.skipped, None if show_all else _MAX_PATHS)
    for folder in shown:
        log_rows(Row(["  ", Styled(f"{folder.path}/", "cyan"), "  "], [dim(folder.reason)], indent=4))
    if hidden:
        log_line(dim(f"  and {len(hidden):,} more; --all lists them"))


def _print_prose(text: str, *, indent: int = 0, style: str = "") -> None:
    log_rows(paragraph(Styled(text, style), indent=indent))


def _print_costs(result: CheckRun, *, show_all: bool) -> None:
    costs, limits, agents = result.audit.costs, result.limits, result.audit.agents
    if not costs:
        _print_prose(f"{COSTS_LEFT_OUT} Run with --all or --budget to get it.", style="dim")
        return
    log_rows(paragraph(bold("Tokens from your files"), _against(result)))
    if len(costs) <= _MAX_COST_ROWS or (show_all and len(agents) == 1):
        _print_cost_table(costs, limits)
    elif len(agents) == 1:
        costliest_folders = by_folder(costs, _MAX_COST_ROWS)
        _print_cost_table([cost for cost in costs if cost.start in costliest_folders], limits)
        _print_hidden_folder_count(len(costs) - len(costliest_folders))
    else:
        _print_cost_table(worst_of_each(costs), limits)
        log_line()
        _print_cost_grid(result, show_all=show_all)
    if any(limits[cost.agent].is_exceeded(worst=cost.worst, at_start=cost.at_start) for cost in costs):
        log_line(dim("  ! marks a cost over the budget."))
    if not result.scenario.home:
        _print_prose(chat_text.PORTABLE_COUNTS, indent=2, style="dim")


def _against(result: CheckRun) -> str:
    """Return the words that name the limits after the table's title."""
    descriptions = {_describe(limits) for limits in result.limits.values()}
    if len(descriptions) > 1:
        return ", against each agent's own limits"
    return f", against {descriptions.pop()}" if result.has_limits else ""


def _describe(limits: Limits) -> str:
    named = (("a budget", limits.budget), ("a start budget", limits.start_budget))
    return series(f"{name} of {limit.tokens:,}" for name, limit in named if limit)


def _print_cost_table(costs: Sequence[Cost], limits: Mapping[str, Limits]) -> None:
    """Print a row for each agent and working directory. An agent is named only on its first row."""
    agent_width = max(len(cost.agent) for cost in costs)
    folder_width = min(max(len(_FOLDER_HEADING), *(len(cost.start) for cost in costs)), _MAX_FOLDER_WIDTH)
    headings = f"  {'agent':{agent_width}}  {_FOLDER_HEADING:{folder_width}}  new chat    worst   when attaching"
    log_line(dim(headings))
    previous_agent = None
    for cost in costs:
        agent = "" if cost.agent == previous_agent else cost.agent
        previous_agent = cost.agent
        folder = _shorten_in_the_middle(cost.start, folder_width)
        own = limits[cost.agent]
        at_start = Styled(f"{cost.at_start:8,} ", "")
        if own.is_exceeded(at_start=cost.at_start):
            at_start = Styled(f"{cost.at_start:8,}!", "red")
        first_columns = f"  {agent:{agent_width}}  {folder:{folder_width}}  "
        cells: list[Span] = [first_columns, at_start, _worst_case_cell(cost, own), " "]
        log_rows(Row(cells, [dim(cost.attachment or "")], indent=4))


def _print_cost_grid(result: CheckRun, *, show_all: bool) -> None:
    """Print the worst cases, with a row for each working directory and a column for each agent."""
    costs, agents = result.audit.costs, result.audit.agents
    rows = by_folder(costs, None if show_all else _MAX_COST_ROWS)
    folder_width = min(max(len(_FOLDER_HEADING), *map(len, rows)), _MAX_FOLDER_WIDTH)
    upper_heading, lower_heading = _grid_headings(agents)
    log_line(bold("Worst case in each working directory"))
    log_line(dim(f"  {'':{folder_width}}{upper_heading}"))
    log_line(dim(f"  {_FOLDER_HEADING:{folder_width}}{lower_heading}"))
    empty_cell = dim(f"{'·':>{_CELL_WIDTH}}  ")
    for folder, cost_by_agent in rows.items():
        label = folder
        if len(folder) > folder_width:  # A long path gets a line of its own, above its cells.
            log_line("  ", folder)
            label = ""
        cells = [
            _worst_case_cell(cost_by_agent[agent], result.limits[agent]) if agent in cost_by_agent else empty_cell
            for agent in agents
        ]
        log_line(f"  {label:{folder_width}}", *cells)
    if any(len(cost_by_agent) < len(agents) for cost_by_agent in rows.values()):
        log_line(dim("  · marks a folder that has no files for that agent."))
    _print_hidden_folder_count(len({cost.start for cost in costs}) - len(rows))


def _grid_headings(agents: Sequence[str]) -> tuple[str, str]:
    """Return the two lines of column headings. A name of one word goes on the lower line."""
    upper_line, lower_line = "", ""
    for agent in agents:
        upper_word, lower_word = PROFILES[agent].heading
        if not lower_word:
            upper_word, lower_word = "", upper_word
        upper_line += f"{upper_word:>{_CELL_WIDTH}}  "
        lower_line += f"{lower_word:>{_CELL_WIDTH}}  "
    return upper_line, lower_line


def _print_hidden_folder_count(count: int) -> None:
    if count:
        log_line(dim(f"  and {plural(count, 'more folder')} with the same cost or less; --all lists them"))


def _worst_case_cell(cost: Cost, limits: Limits) -> Styled:
    figure = f"{cost.worst:>{_CELL_WIDTH},}"
    if limits.is_exceeded(worst=cost.worst):
        return Styled(f"{figure} !", "red")
    return Styled(f"{figure}  ", "")


def _shorten_in_the_middle(path: str, width: int) -> str:
    if len(path) <= width:
        return path
    head_length = width // 3
    tail_length = width - head_length - 1
    return f"{path[:head_length]}…{path[-tail_length:]}"
