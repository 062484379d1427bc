"""`whatloads compare`: files down, agents across."""

import argparse
import shutil
from collections.abc import Iterator

from whatloads.agents.registry import AGENTS
from whatloads.analysis import compare, several
from whatloads.analysis.compare import Comparison, Row
from whatloads.cli import common
from whatloads.cli.arguments import Flags, question
from whatloads.cli.output import as_json, line, warn
from whatloads.cli.progress import counted, progress_line
from whatloads.formats.tokens import TOKENIZER
from whatloads.model import Notice, Status
from whatloads.presentation import grid
from whatloads.presentation.signs import GLYPHS

_NARROWEST = 14
_WIDTH = 120
_NOTICES_PER_AGENT = 3


def declare(flags: Flags) -> None:
    flags.folder()
    flags.formats()
    flags.add_argument(
        "--all", action="store_true", help="all agents (default: those that the repository has files for)"
    )
    flags.add_argument("--disagree", action="store_true", help="only the files on which the agents disagree")
    flags.scenario(several_agents=True)


def run(options: argparse.Namespace) -> None:
    project, scenario = question(options)
    with progress_line() as tell:
        agents = tuple(AGENTS) if options.all else several.covered(project, options.agents).agents
        scenario = several.for_each(scenario, agents)
        columns = {agent: compare.column(project, scenario, agent) for agent in counted(tell, "Agent", agents)}
    comparison = Comparison(agents, columns)
    rows = [row for row in comparison.rows if row.disagrees or not options.disagree]
    notices = _notices(comparison)
    if options.format == "json":
        listed = [{**common.notice_json(notice), "agents": found} for notice, found in notices.items()]
        as_json({**_json(comparison, rows), "notices": listed})
    else:
        _table(comparison, rows)
        _remarks(comparison)
    for message in _in_brief(notices, agents):
        warn(f"notice: {message}")


def _notices(comparison: Comparison) -> dict[Notice, list[str]]:
    """Each with the agents that give it. What is routine for one agent is worth a line only if it holds for all."""
    found: dict[Notice, list[str]] = {}
    for agent, column in comparison.columns.items():
        for notice in column.context.notices:
            found.setdefault(notice, []).append(agent)
    everyone = list(comparison.agents)
    return {notice: agents for notice, agents in found.items() if agents == everyone or not notice.is_routine}


def _in_brief(notices: dict[Notice, list[str]], agents: tuple[str, ...]) -> Iterator[str]:
    shared = [notice for notice, givers in notices.items() if len(givers) == len(agents)]
    yield from (notice.message for notice in shared)
    for agent in agents:
        own = [notice for notice, givers in notices.items() if agent in givers and len(givers) < len(agents)]
        yield from (f"{agent}: {notice.message}" for notice in own[:_NOTICES_PER_AGENT])
        if more := len(own[_NOTICES_PER_AGENT:]):
            yield f"{agent}: {more} more; whatloads show --agent {agent} lists them."


def _json(comparison: Comparison, rows: list[Row]) -> dict[str, object]:
    contexts = {agent: column.context for agent, column in comparison.columns.items()}
    return {
        "tokenizer": TOKENIZER,
        "agents": [
            {"agent": agent, "tokens": context.tokens, "vendor_tokens": context.vendor_tokens}
            for agent, context in contexts.items()
        ],
        "files": [
            {
                "path": row.path,
                "disagree": row.disagrees,
                "verdicts": {
                    agent: common.file_status_json(context, comparison.file_status(agent, row.path))
                    for agent, context in contexts.items()
                },
            }
            for row in rows
        ],
        "unread": comparison.unread,
        "repeated": [
            {"agent": repeat.agent, "paths": repeat.paths, "times": repeat.times} for repeat in comparison.repeats
        ],
    }


def _table(comparison: Comparison, rows: list[Row]) -> None:
    agents = comparison.agents
    # The many files that every agent ignores are named below.
    rows = [row for row in rows if set(row.statuses.values()) != {Status.IGNORED}]
    room = max(_WIDTH, shutil.get_terminal_size().columns) - 1 - grid.CELL * len(agents)
    width = min(max([_NARROWEST, *(len(row.path) for row in rows)]), room)
    for heading in grid.headings(agents):
        line(" " * (width + 1), (heading, "bold"))
    for row in rows:
        if len(row.path) > width:
            line(row.path)
        cells = ((GLYPHS[status].center(grid.CELL), common.COLOURS[status]) for status in row.statuses.values())
        line(f"{row.path if len(row.path) <= width else '':{width}} ", *cells)
    line((f"{'your tokens ≈':{width}} {grid.totals(comparison, agents)}", "bold"))
    line()
    line(*_legend({status for row in rows for status in row.statuses.values()}))
    line(("whatloads why PATH --agent ID gives the reason for a cell.", "dim"))


def _legend(statuses: set[Status]) -> Iterator[str | tuple[str, str]]:
    for status in Status:
        if status in statuses:
            yield from (common.glyph(status), f"{status}   ")


def _remarks(comparison: Comparison) -> None:
    if comparison.unread:
        line()
        line((f"Read by none of these agents ({len(comparison.unread):,})", "bold"))
    for path in comparison.unread:
        line(f"  {path}")
    if comparison.repeats:
        line()
        line(("Sent more than once", "bold"))
    for repeat in comparison.repeats:
        line(f"  {grid.repeat_sentence(repeat)}")
