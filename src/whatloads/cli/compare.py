"""`whatloads compare` prints a table of tokens and statuses, with a row for each file and a column for each agent."""

import argparse
import sys
from collections.abc import Mapping, Sequence

from whatloads.agents.registry import AGENTS
from whatloads.analysis import compare, several
from whatloads.analysis.compare import Comparison
from whatloads.cli import common, compare_table, console
from whatloads.cli.arguments import Flags, question
from whatloads.cli.output import (
    JsonObject,
    Row,
    Styled,
    as_json,
    bold,
    dim,
    height,
    message_row,
    paragraph,
    print_rows,
    warn,
)
from whatloads.cli.progress import counted, progress_line
from whatloads.disk.disk import Disk
from whatloads.formats.tokens import TOKENIZER
from whatloads.model import Notice
from whatloads.presentation import grid
from whatloads.presentation.chat_text import chat_title
from whatloads.presentation.lists import split_off_rest
from whatloads.wording import plural, series

_WIDTH_OF_A_PIPE = 120
_MAX_LINES = 50
_MAX_REPEATS = 2
_MAX_NOTICES = 2
_MAIN_CHAT = "Main chat"


def declare(flags: Flags) -> None:
    flags.folder()
    flags.formats()
    all_help = "compare all agents, including those that the repository has no files for; implies --unfold"
    flags.add_argument("--all", action="store_true", help=all_help)
    flags.add_argument("--unfold", action="store_true", help="print a row for every file, and every notice")
    flags.add_argument("--disagree", action="store_true", help="show only the files on which the agents disagree")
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
    unfold = options.unfold or options.all
    messages = [notice.message for notice in left_out] + _notice_messages(comparison, agents_by_notice, unfold=unfold)
    notices = [f"notice: {message}" for message in messages]
    if options.format == "json":
        as_json(_json(comparison, rows, left_out | agents_by_notice, project.disk(scenario)))
    else:
        print_rows(*_text(comparison, rows, notices, unfold=unfold))
    for notice in notices:
        warn(notice)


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
    comparison: Comparison, rows: Sequence[compare.Row], agents_by_notice: Mapping[Notice, list[str]], disk: Disk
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


def _row_json(comparison: Comparison, row: compare.Row, disk: Disk) -> JsonObject:
    statuses = {
        agent: common.described_file_json(disk, column.context, comparison.file_status(agent, row.path))
        for agent, column in comparison.columns.items()
    }
    return {"path": row.path, "disagree": row.disagrees, "verdicts": statuses}


def _text(comparison: Comparison, rows: Sequence[compare.Row], notices: Sequence[str], *, unfold: bool) -> list[Row]:
    """Return the lines of the answer. Unless it is unfolded, the table gets the room that the other lines leave."""
    width = console.width(sys.stdout) or _WIDTH_OF_A_PIPE
    above = [*_chats(comparison), *_targets(comparison)]
    below = _repeats(comparison, unfold=unfold)
    if not rows:
        table = [paragraph("The agents agree on every file." if comparison.rows else "No agent has files here.")]
    elif unfold:
        table = compare_table.unfolded(comparison, rows, width)
    else:
        other_lines = [*above, *below, *map(message_row, notices)]
        room = _MAX_LINES - sum(height(line, width) for line in other_lines)
        table = compare_table.folded(comparison, rows, width, room)
    return [*above, *table, *below]


def _chats(comparison: Comparison) -> list[Row]:
    """Say which columns are about a subagent or a compacted chat. The others have the main chat."""
    agents_by_title: dict[str, list[str]] = {}
    for agent, column in comparison.columns.items():
        agents_by_title.setdefault(chat_title(column.context) or _MAIN_CHAT, []).append(AGENTS[agent].name)
    if list(agents_by_title) == [_MAIN_CHAT]:
        return []
    lines = [
        Row([Styled(title, "magenta"), ": "], [series(names, most=len(names))], indent=2)
        for title, names in agents_by_title.items()
    ]
    return [*lines, Row()]


def _targets(comparison: Comparison) -> list[Row]:
    """Say which solution or application a column is about."""
    contexts = [column.context for column in comparison.columns.values()]
    in_a_solution = [context for context in contexts if context.target and context.target.solution and context.scope]
    lines = [paragraph(dim(f"{AGENTS[context.agent].name}: {context.scope}.")) for context in in_a_solution]
    return [*lines, Row()] if lines else []


def _repeats(comparison: Comparison, *, unfold: bool) -> list[Row]:
    if not comparison.repeats:
        return []
    shown, hidden = split_off_rest(comparison.repeats, None if unfold else _MAX_REPEATS)
    lines = [Row(), Row([bold(grid.repeats_title(comparison.repeats))])]
    lines += [Row(["  "], [grid.repeat_sentence(repeat)], indent=4) for repeat in shown]
    if hidden:
        lines.append(paragraph(dim(f"--unfold lists {len(hidden):,} more."), indent=2))
    return lines


def _notice_messages(
    comparison: Comparison, agents_by_notice: Mapping[Notice, list[str]], *, unfold: bool
) -> list[str]:
    """Return the first few notices. Those about a limit of whatloads lead, and then those that more agents give."""
    limited_paths = {hit.path for column in comparison.columns.values() for hit in column.context.limits_hit}
    notices = sorted(
        agents_by_notice, key=lambda notice: (notice.path not in limited_paths, -len(agents_by_notice[notice]))
    )
    shown, hidden = split_off_rest(notices, None if unfold else _MAX_NOTICES)
    messages = []
    for notice in shown:
        agents = agents_by_notice[notice]
        prefix = "" if len(agents) == len(comparison.agents) else f"{series(agents)}: "
        messages.append(prefix + notice.message)
    if hidden:
        messages.append(f"--unfold lists {plural(len(hidden), 'more notice')}.")
    return messages
