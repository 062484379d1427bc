"""This module decides how statuses, token counts and lists of files are shown."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from whatloads import paths
from whatloads.agents.registry import AGENTS
from whatloads.analysis.applications import Application
from whatloads.engine.agent import Holds
from whatloads.model import AgentDefinition, Context, Evidence, FileStatus, Lookup, Part, Plugin, Status
from whatloads.wording import plural, series

GLYPHS = {
    Status.BROKEN: "!",
    Status.TRUNCATED: "◐",
    Status.LOADED: "●",
    Status.SHADOWED: "✕",
    Status.EXCLUDED: "⊘",
    Status.WAITING: "○",
    Status.LISTED: "≡",
    Status.IGNORED: "·",
}
MEANINGS = {
    Status.LOADED: "its text is in the prompt",
    Status.TRUNCATED: "part of its text is cut off",
    Status.LISTED: "only its name or description is in the prompt",
    Status.WAITING: "it loads later, for example when a matching file is attached",
    Status.SHADOWED: "another file takes precedence, or has the same text",
    Status.EXCLUDED: "a setting or a limit keeps it out, or it is empty",
    Status.BROKEN: "the agent tries to read it and fails",
    Status.IGNORED: "this agent does not read this location",
}
SEVERITY_GLYPHS = {"error": "✖", "warning": "▲", "hint": "◇"}
EVIDENCE = {
    Evidence.RECORDED: "recorded",
    Evidence.SOURCE: "from source",
    Evidence.DOCUMENTED: "documented",
    Evidence.ASSUMED: "assumed",
}
_MAX_FILES_WITHOUT_FOLDING = 12
_DEFINITION_PATH = re.compile(r"/SKILL\.md$|/(?:agent|command|mode|prompt)s?/.*\.(?:md|toml)$")


class Fold(NamedTuple):
    """Several files that are shown as one row for their folder."""

    folder: str
    file_statuses: list[FileStatus]


class NotLoaded(NamedTuple):
    considered: list[FileStatus]
    """The files that the agent knows of but does not send, with the most urgent status first."""
    ignored: list[FileStatus]


def sentence(subject: FileStatus | Plugin) -> str:
    """Return a file's or a plugin's status and its reason, as in "Shadowed: CLAUDE.md turns AGENTS.md off."."""
    return f"{subject.status.capitalize()}: {subject.reason}"


def about(tokens: int | None) -> str:
    """Format a token count as an estimate. It is one, because o200k stands in for each model's own tokenizer."""
    return "unknown" if tokens is None else f"≈{tokens:,}"


def signed(change: int) -> str:
    """Format a number with a plus sign or a typographic minus sign."""
    return f"{change:+,}".replace("-", "−")


def token_change(least: int, greatest: int | None = None) -> str:
    """Return a text such as "+3 tokens" or "+3 to +5 tokens". A range of savings begins with the smallest saving."""
    if greatest is None or greatest == least:
        return f"{signed(least)} {'token' if abs(least) == 1 else 'tokens'}"
    first, last = (greatest, least) if greatest < 0 else (least, greatest)
    return f"{signed(first)} to {signed(last)} tokens"


def bar(tokens: int, most: int, width: int) -> str:
    """Return a bar that is `width` characters long for `most` tokens. Any count above 0 gets at least half of one."""
    if not tokens or not most:
        return ""
    half_characters = max(round(2 * width * tokens / most), 1)
    full_characters, has_half = divmod(half_characters, 2)
    return "━" * full_characters + ("╸" if has_half else "")


def glyph_status(context: Context, part: Part) -> Status:
    """Return the status whose glyph is shown beside a part.

    It can differ from the file's status: an index entry is `listed` even if the file's body is in the prompt too.
    """
    if part.cut:
        return Status.TRUNCATED
    if part.is_entry:
        return Status.LISTED
    file_status = context.file_statuses.get(part.path or "")
    return Status.BROKEN if file_status and file_status.status is Status.BROKEN else Status.LOADED


def part_remarks(part: Part, *, with_trigger: bool = True) -> list[str]:
    """Return the short notes that are shown beside a part, such as its trigger."""
    trigger = f"for {part.trigger}" if part.trigger and with_trigger else ""
    return [remark for remark in (part.note, trigger, part.cut) if remark]


def not_loaded(context: Context) -> NotLoaded:
    """Return the files that add nothing to the prompt."""
    by_urgency = (Status.BROKEN, Status.SHADOWED, Status.EXCLUDED, Status.WAITING)
    return NotLoaded(
        considered=[file for status in by_urgency for file in context.files if file.status is status],
        ignored=[file for file in context.files if file.status is Status.IGNORED],
    )


def fold(file_statuses: Sequence[FileStatus], below: str = "") -> list[Fold | FileStatus]:
    """Shorten a long list of files. Those in the same subfolder of `below` become one `Fold`."""
    if len(file_statuses) <= _MAX_FILES_WITHOUT_FOLDING:
        return list(file_statuses)
    by_subfolder: dict[str, list[FileStatus]] = {}
    for file_status in file_statuses:
        next_slash = file_status.path.find("/", len(below) + 1)
        subfolder_or_file = file_status.path[:next_slash] if next_slash > 0 else file_status.path
        by_subfolder.setdefault(subfolder_or_file, []).append(file_status)
    rows: list[Fold | FileStatus] = []
    for group in by_subfolder.values():
        if len(group) == 1:
            rows.append(group[0])
        else:
            rows.append(Fold(paths.common_folder([file_status.path for file_status in group]), group))
    return rows


def group_lookups(context: Context) -> dict[str, list[Lookup]]:
    """Return the lookups by the title of their group, in the agent's order of precedence."""
    titles = [group.title for group in AGENTS[context.agent].lookup_groups]
    by_title: dict[str, list[Lookup]] = {}
    for lookup in sorted(context.lookups, key=lambda lookup: titles.index(lookup.group)):
        by_title.setdefault(lookup.group, []).append(lookup)
    return by_title


def what_if_text(context: Context, quote: Callable[[str], str] = str) -> str:
    """Name the files that the scenario hides or imagines, as in "without CLAUDE.md". Usually this is empty."""
    hidden = [quote(context.naming.show(path)) for path in context.scenario.without]
    imagined = [quote(context.naming.show(path)) for path, _ in context.scenario.imagined]
    clauses = []
    if hidden:
        clauses.append(f"without {series(hidden, most=2)}")
    if imagined:
        clauses.append(f"with {series(imagined, most=2)}")
    return ", ".join(clauses)


def first_file(context: Context) -> str:
    """Return the path of the file that the user should create if nothing loads."""
    return paths.child(context.base, AGENTS[context.agent].first_file).removeprefix("./")


def solution_title(folder: str, count: int = 1) -> str:
    solutions = "Solution" if count == 1 else f"{count:,} solutions"
    return f"{solutions} at the root" if folder == "." else f"{solutions} in {folder}"


def application_title(application: Application) -> str:
    return "modeling" if application.name is None else application.name


def application_files(application: Application) -> str:
    """Return words such as "1 rule, 8 skills". They are empty if the application has no files of its own."""
    return ", ".join(plural(count, kind) for kind, count in application.own_files.items())


def agent_definition_facts(definition: AgentDefinition) -> list[str]:
    """Return short notes on an agent definition: what it overrides, its contexts and its tools."""
    facts = []
    if definition.overrides:
        facts.append(f"overrides {definition.overrides}")
    if definition.contexts:
        facts.append(f"context: {series(definition.contexts)}")
    if definition.tools is not None:
        facts.append(f"tools: {', '.join(definition.tools) or 'none'}")
    elif definition.path is not None:
        facts.append("all tools")
    return facts


def searched_locations(context: Context, holds: Holds) -> list[str]:
    """Return the locations in which the agent looked for one kind of file."""
    titles = {group.title for group in AGENTS[context.agent].lookup_groups if group.holds is holds}
    return [lookup.place for lookup in context.lookups if lookup.group in titles]


def unusable_definitions(context: Context) -> list[FileStatus]:
    """Return the files that are meant as skills or agent definitions, but that the agent rejects or excludes."""
    usable_paths = {skill.path for skill in context.skills} | {item.path for item in context.agent_definitions}
    return [
        file_status
        for file_status in context.files
        if file_status.status in (Status.BROKEN, Status.EXCLUDED)
        and file_status.path not in usable_paths
        and _DEFINITION_PATH.search(file_status.path)
    ]
