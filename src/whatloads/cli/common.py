"""The pieces that several commands print."""

from typing import Any

from whatloads.agents.registry import AGENTS
from whatloads.cli.output import Span, line, warn
from whatloads.model import Context, FileStatus, Notice, Part, Status
from whatloads.presentation.signs import EVIDENCE, GLYPHS
from whatloads.wording import capitalised

COLOURS = {
    Status.BROKEN: "red",
    Status.TRUNCATED: "yellow",
    Status.LOADED: "green",
    Status.SHADOWED: "magenta",
    Status.EXCLUDED: "yellow",
    Status.WAITING: "blue",
    Status.LISTED: "cyan",
    Status.IGNORED: "dim",
}


def glyph(status: Status) -> Span:
    return f"{GLYPHS[status]} ", COLOURS[status]


def heading(context: Context) -> None:
    agent = AGENTS[context.agent]
    start = context.naming.from_home(context.scenario.working_dir)
    line((agent.name, "bold"), f" ({agent.id} {agent.version}, {EVIDENCE[agent.evidence]}) in {start}")
    if context.chosen_because:
        line((f"Chosen because {context.chosen_because}; --agent picks another.", "dim"))
    if context.scope:
        line((f"{capitalised(context.scope)}.", "dim"))


def report_notices(context: Context, *, name_choice: bool = False) -> None:
    if name_choice and context.chosen_because:
        warn(f"notice: Showing {context.agent}, because {context.chosen_because}; --agent picks another.")
    for notice in context.notices:
        warn(f"notice: {notice.message}")


def context_json(context: Context) -> dict[str, Any]:
    return {
        "agent": context.agent,
        "chosen_because": context.chosen_because or None,
        "notices": [notice_json(notice) for notice in context.notices],
    }


def part_json(part: Part) -> dict[str, Any]:
    return {
        "path": part.path,
        "tokens": part.tokens,
        "text": part.text,
        "trigger": part.trigger,
        "cut": part.cut or None,
    }


def file_status_json(context: Context, file_status: FileStatus) -> dict[str, Any]:
    return {
        "path": file_status.path,
        "status": file_status.status,
        "reason": file_status.reason,
        "evidence": file_status.evidence,
        "line": file_status.line,
        "cause": file_status.cause,
        "tokens": context.tokens_of(file_status.path),
    }


def notice_json(notice: Notice) -> dict[str, Any]:
    return {"message": notice.message, "path": notice.path, "line": notice.line}
