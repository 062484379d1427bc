"""`whatloads compare` prints a table of statuses, with a row for each file and a column for each agent."""

import argparse
import shutil
from collections.abc import Mapping, Sequence

from whatloads.agents.registry import AGENTS
from whatloads.analysis import compare, several
from whatloads.analysis.compare import Comparison, Row
from whatloads.cli import common
from whatloads.cli.arguments import Flags, question
from whatloads.cli.output import JsonObject, Span, Styled, as_json, bold, dim, line, section, warn
from whatloads.cli.progress import counted, progress_line
from whatloads.disk.disk import Disk
from whatloads.formats.tokens import TOKENIZER
from whatloads.model import Notice, Status
from whatloads.presentation import grid
from whatloads.presentation.chat_text import MORE_MARK_MEANING, chat_title
from whatloads.presentation.signs import GLYPHS, Fold, fold
from whatloads.presentation.status_colours import STATUS_COLOURS
from whatloads.wording import plural, series

_MIN_PATH_WIDTH = 14
_ROOM_FOR_PATHS = 40
_MIN_SCREEN_WIDTH = 120
"""The table may be this wide even in a narrower terminal."""
_MAX_NOTICES_PER_AGENT = 3
_MAIN_CHAT = "Main chat"


def declare(flags: Flags) -> None:
    flags.folder()
    flags.formats()
    flags.add_argument("--all", action="store_true", help="all agents, also those that the repository has no files for")
    flags.add_argument("--disagree", action="store_true", help="only the files on which the agents disagree")
    flags.scenario(several_agents=True)


def run(options: argparse.Namespace) -> None:
    project, scenario = question(options, keep_agents=True)
    with progress_line() as set_activity:
        agents = tuple(AGENTS) if options.all else several.covered(project, options.agents).agents
        scenario = several.spread_options(scenario, agents)
        lacking = several.lacking_subagent(project, scenario, agents)
        agents = tuple(agent for agent in agents if agent not in lacking)
        columns = {agent: compare.column(project, scenario, agent) for agent in counted(set_activity, "Agent", agents)}
    comparison = Comparison(agents, columns)
    rows = [row for row in comparison.rows if row.disagrees or not options.disagree]
    agents_by_notice = _agents_by_notice(comparison)
    left_out = {Notice(sentence): [agent] for agent, sentence in lacking.items()}
    if options.format == "json":
        as_json(_json(comparison, rows, left_out | agents_by_notice, project.disk(scenario)))
    else:
        _print_chat(comparison)
        _print_targets(comparison)
        _print_table(comparison, rows)
        _print_unread_and_repeated(comparison)
    for notice in left_out:
        warn(f"notice: {notice.message}")
    _print_notices(agents_by_notice, agents)


def _agents_by_notice(comparison: Comparison) -> dict[Notice, list[str]]:
    """Map each notice to the agents that give it. Keep a routine notice only if every agent gives it."""
    agents_by_notice: dict[Notice, list[str]] = {}
    for agent, column in comparison.columns.items():
        for notice in column.context.notices:
            agents_by_notice.setdefault(notice, []).append(agent)
    all_agents = list(comparison.agents)
    return {
        notice: agents for notice, agents in agents_by_notice.items() if agents == all_agents or not notice.is_routine
    }


def _json(
    comparison: Comparison, rows: Sequence[Row], agents_by_notice: Mapping[Notice, list[str]], disk: Disk
) -> JsonObject:
    return {
        "tokenizer": TOKENIZER,
        "agents": [
            {
                "agent": agent,
                **common.chat_json(column.context),
                "tokens": column.context.tokens,
                "vendor_tokens": column.context.vendor_tokens,
                **common.beside_the_total_json(column.context),
            }
            for agent, column in comparison.columns.items()
        ],
        "files": [_row_json(comparison, row, disk) for row in rows],
        "unread": comparison.unread,
        "repeated": [
            {"agent": repeat.agent, "paths": repeat.paths, "times": repeat.times} for repeat in comparison.repeats
        ],
        "notices": [{**common.notice_json(notice), "agents": agents} for notice, agents in agents_by_notice.items()],
    }


def _row_json(comparison: Comparison, row: Row, disk: Disk) -> JsonObject:
    statuses = {
        agent: common.described_file_json(disk, column.context, comparison.file_status(agent, row.path))
        for agent, column in comparison.columns.items()
    }
    return {"path": row.path, "disagree": row.disagrees, "verdicts": statuses}


def _print_chat(comparison: Comparison) -> None:
    """Say which columns are about a subagent or a compacted chat. The others have the main chat."""
    agents_by_title: dict[str, list[str]] = {}
    for agent, column in comparison.columns.items():
        agents_by_title.setdefault(chat_title(column.context) or _MAIN_CHAT, []).append(AGENTS[agent].name)
    if list(agents_by_title) != [_MAIN_CHAT]:
        for title, names in agents_by_title.items():
            line(Styled(title, "magenta"), f": {series(names, most=len(names))}")
        line()


def _print_targets(comparison: Comparison) -> None:
    """Say which solution or application a column is about."""
    contexts = [column.context for column in comparison.columns.values()]
    in_a_solution = [context for context in contexts if context.target and context.target.solution and context.scope]
    for context in in_a_solution:
        line(dim(f"{AGENTS[context.agent].name}: {context.scope}."))
    if in_a_solution:
        line()


def _print_table(comparison: Comparison, rows: Sequence[Row]) -> None:
    """Print one table, or several below each other if the agents do not fit side by side."""
    # The files that every agent ignores can be many, so they are listed below the table.
    rows = [row for row in rows if not grid.is_ignored_by_all(row)]
    screen_width = max(_MIN_SCREEN_WIDTH, shutil.get_terminal_size().columns)
    most_columns = (screen_width - _ROOM_FOR_PATHS) // grid.CELL
    for first in range(0, len(comparison.agents), most_columns):
        agents = comparison.agents[first : first + most_columns]
        read_rows = [row for row in rows if any(row.statuses[agent] is not Status.IGNORED for agent in agents)]
        _print_columns(comparison, agents, read_rows, screen_width)
        line()
    _print_legend(rows)
    if any(column.context.unmeasured for column in comparison.columns.values()):
        line(dim(MORE_MARK_MEANING))
    line(dim("whatloads why PATH --agent ID gives the reason for a cell."))


def _print_columns(comparison: Comparison, agents: Sequence[str], rows: Sequence[Row], screen_width: int) -> None:
    available_width = screen_width - 1 - grid.CELL * len(agents)
    path_width = min(max([_MIN_PATH_WIDTH, *(len(row.path) for row in rows)]), available_width)

    for heading in grid.headings(agents):
        line(" " * (path_width + 1), bold(heading))
    for row in rows:
        path = row.path
        if len(path) > path_width:  # A long path gets a line of its own, above its cells.
            line(path)
            path = ""
        statuses = [row.statuses[agent] for agent in agents]
        cells = [Styled(GLYPHS[status].center(grid.CELL), STATUS_COLOURS[status].terminal) for status in statuses]
        line(f"{path:{path_width}} ", *cells)
    line(bold(f"{'your tokens ≈':{path_width}} {grid.totals(comparison, agents)}"))


def _print_legend(rows: Sequence[Row]) -> None:
    spans: list[Span] = []
    for status in grid.statuses_in(rows):
        spans += [common.glyph(status), f"{status}   "]
    line(*spans)


def _print_unread_and_repeated(comparison: Comparison) -> None:
    if comparison.unread:
        section(f"Read by none of these agents ({len(comparison.unread):,})")
    unread = [comparison.file_status(comparison.agents[0], path) for path in comparison.unread]
    # Beside one application's files, those of all the others would fill the screen.
    is_one_target = all(column.context.target for column in comparison.columns.values())
    for item in fold(unread) if is_one_target else unread:
        if isinstance(item, Fold):
            line(f"  {item.folder}/  ", dim(plural(len(item.file_statuses), "file")))
        else:
            line(f"  {item.path}")
    if comparison.repeats:
        section("Sent more than once")
    for repeat in comparison.repeats:
        line(f"  {grid.repeat_sentence(repeat)}")


def _print_notices(agents_by_notice: Mapping[Notice, list[str]], all_agents: Sequence[str]) -> None:
    """Print the notices that all agents share, and then the first few of each agent's own."""
    own_notices: dict[str, list[Notice]] = {agent: [] for agent in all_agents}
    for notice, agents in agents_by_notice.items():
        if len(agents) == len(all_agents):
            warn(f"notice: {notice.message}")
        else:
            for agent in agents:
                own_notices[agent].append(notice)
    for agent, notices in own_notices.items():
        for notice in notices[:_MAX_NOTICES_PER_AGENT]:
            warn(f"notice: {agent}: {notice.message}")
        if hidden_count := len(notices[_MAX_NOTICES_PER_AGENT:]):
            warn(f"notice: {agent}: {hidden_count} more; whatloads show --agent {agent} lists them.")
