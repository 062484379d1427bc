"""This module holds the pieces of text and JSON that several commands print."""

from collections.abc import Container
from dataclasses import asdict

from whatloads.analysis.chat_losses import kind_of
from whatloads.analysis.descriptions import description_of
from whatloads.cli.heading import heading
from whatloads.cli.output import JsonObject, Styled, print_rows, warn
from whatloads.disk.disk import Disk
from whatloads.model import Context, FileStatus, Notice, Part, Status
from whatloads.presentation.signs import GLYPHS
from whatloads.presentation.status_colours import STATUS_COLOURS


def glyph(status: Status) -> Styled:
    """Return the coloured symbol of a status, followed by a space."""
    return Styled(f"{GLYPHS[status]} ", STATUS_COLOURS[status].terminal)


def print_heading(context: Context) -> None:
    print_rows(*heading(context))


def notices_about(context: Context, paths: Container[str | None]) -> list[Notice]:
    """Return the notices about these shown paths, and those that concern every answer."""
    return [notice for notice in context.notices if notice.path is None or notice.is_essential or notice.path in paths]


def print_notices(context: Context, *, explain_agent: bool = False) -> None:
    """Print the notices to stderr. Pass `explain_agent` for a format with no heading to say why this agent is shown."""
    if explain_agent and context.chosen_because:
        warn(f"notice: Showing {context.agent}, because {context.chosen_because}; --agent picks another.")
    for notice in context.notices:
        warn(f"notice: {notice.message}")


def context_json(context: Context) -> JsonObject:
    """Return the keys that every answer about one agent starts with."""
    return {
        "agent": context.agent,
        "chosen_because": context.chosen_because or None,
        **chat_json(context),
        "notices": [notice_json(notice) for notice in context.notices],
    }


def chat_json(context: Context) -> JsonObject:
    """Say which chat was built. It is the main one if the agent's rules for the requested one are not known."""
    kind = kind_of(context)
    return {"subagent": kind.subagent, "compacted": kind.is_compacted}


def beside_the_total_json(context: Context) -> JsonObject:
    """Return what a reader of `tokens` also needs: the model's own count, and the sources that `tokens` lacks."""
    return {
        "model_tokens": asdict(context.model_tokens) if context.model_tokens else None,
        "unmeasured": [asdict(source) for source in context.unmeasured],
    }


def part_json(part: Part) -> JsonObject:
    return {
        "path": part.path,
        "tokens": part.tokens,
        "text": part.text,
        "trigger": part.trigger,
        "cut": part.cut or None,
        "plugin": part.plugin,
    }


def file_status_json(context: Context, file_status: FileStatus) -> JsonObject:
    return {
        "path": file_status.path,
        "status": file_status.status,
        "reason": file_status.reason,
        "evidence": file_status.evidence,
        "line": file_status.line,
        "cause": file_status.cause,
        "tokens": context.tokens_of(file_status.path),
    }


def described_file_json(disk: Disk, context: Context, file_status: FileStatus) -> JsonObject:
    return {**file_status_json(context, file_status), "description": description_of(disk, context, file_status.path)}


def notice_json(notice: Notice) -> JsonObject:
    return {"message": notice.message, "path": notice.path, "line": notice.line}
