"""This module words the locations in which an agent looks, for the `ladder` command, its handout and the app."""

import re
from collections import Counter
from collections.abc import Callable, Sequence

from whatloads import paths
from whatloads.agents.registry import AGENTS
from whatloads.analysis.ladder import Ladder, Location, State, above, runs
from whatloads.engine.agent import LookupGroup
from whatloads.formats.inert import code_span
from whatloads.model import Context, FileStatus, Status
from whatloads.presentation.chat_text import chat_title, unknown_text
from whatloads.presentation.signs import GLYPHS, about, what_if_text
from whatloads.wording import plural

ABSENT = "□"
"""The glyph of a location that holds no file."""
_READ_BUT_NOT_SENT = "✓"
"""The glyph of a file that the agent reads but does not send, such as its settings."""
NO_PLACES = "no location applies at present"

QuotePath = Callable[[str], str]
"""A function that formats a path for the output, for example as a Markdown code span."""


def sign(location: Location) -> str:
    """Return the glyph of a location."""
    if location.state is State.ABSENT:
        return ABSENT
    return GLYPHS[location.status] if location.status else _READ_BUT_NOT_SENT


def fate(file_status: FileStatus) -> str:
    """Return a file's status in words. For a shadowed file, name the file that won."""
    if file_status.status is Status.SHADOWED and file_status.cause:
        return f"shadowed by {file_status.cause}"
    return file_status.status


def outcome(context: Context, location: Location, quote: QuotePath = str) -> str:
    """Say what became of the files at a location, as in "absent" or "2 loaded, 1 shadowed by CLAUDE.md"."""
    if location.state is State.ABSENT:
        return "hidden" if location.hidden else "absent"
    text = _describe_statuses(location, quote)
    if remark := _describe_imports_or_link(context, location, quote):
        text += f", {remark}"
    imagined_paths = {path for path, _ in context.scenario.imagined}
    if any(context.naming.locate(file_status.path) in imagined_paths for file_status in location.files):
        text += " (imaginary)"
    return text


def empty_places(context: Context, ladder: Ladder, locations: Sequence[Location], quote: QuotePath = str) -> str:
    """List neighbouring empty locations. Those that repeat in each folder above the repository are only counted."""
    lookups_above = above(context, ladder.groups[locations[0].group])
    items = [quote(location.lookup.place) for location in locations if location.lookup not in lookups_above]
    if count_above := len(locations) - len(items):
        position = 0 if locations[0].lookup in lookups_above else len(items)
        items.insert(position, f"{plural(count_above, 'location')} above the repository")
    return ", ".join(items)


def markdown(context: Context, ladder: Ladder) -> str:
    """Return the handout. Its table has one row for each group of locations, so that it fits a slide."""
    lines = [f"# Where {AGENTS[context.agent].name} looks", ""]
    if title := chat_title(context):
        lines += [f"Chat: {_table_code_span(title)}.", ""]
    if what_if := what_if_text(context, _table_code_span):
        lines += [f"What if: {what_if}.", ""]
    lines += [
        "| Group | How its files combine | Locations, in order (bold: found) | Tokens |",
        "| --- | --- | --- | ---: |",
        *(_markdown_row(context, ladder, group) for group in ladder.groups),
        f"| **From your files** | | | **{about(context.tokens)}** |",
    ]
    if context.unmeasured:
        lines += ["", f"The total leaves out {unknown_text(context.unmeasured)}."]
    return "\n".join(lines) + "\n"


def _describe_statuses(location: Location, quote: QuotePath) -> str:
    counts = Counter(file_status.status for file_status in location.files)
    counts_by_label = {str(status): counts[status] for status in Status if status is not Status.SHADOWED}
    counts_by_label[_describe_winners(location.winners, quote)] = len(location.beaten)
    can_hold_several_files = bool(location.lookup.names)
    clauses = [
        f"{count:,} {label}" if can_hold_several_files else label for label, count in counts_by_label.items() if count
    ]
    return ", ".join(clauses) or "found"


def _describe_winners(winners: Sequence[str], quote: QuotePath) -> str:
    if not winners:
        return "shadowed"
    if len(winners) == 1:
        return f"shadowed by {quote(winners[0])}"
    if folder := paths.common_folder(winners):
        return f"shadowed by files in {quote(folder + '/')}"
    return f"shadowed by {plural(len(winners), 'other file')}"


def _describe_imports_or_link(context: Context, location: Location, quote: QuotePath) -> str:
    """Explain why a location has the tokens of other files, or why its own file's tokens are counted elsewhere."""
    parts = [context.parts[index] for index in location.parts]
    if imported_paths := {part.path for part in parts if part.depth}:
        return f"with {plural(len(imported_paths), 'import')}"
    if parts or len(location.files) != 1:
        return ""
    file_status = location.files[0]
    if file_status.cause and any(part.depth for part in context.parts_of(file_status.path)):
        return f"as an import of {quote(file_status.cause)}"
    if file_status.link:
        return f"but only through the symlink {quote(file_status.link)}"
    return ""


def _markdown_row(context: Context, ladder: Ladder, group: LookupGroup) -> str:
    locations = ladder.groups[group]
    items = []
    for neighbours in runs(locations):
        first = neighbours[0]
        if first.is_empty:
            items.append(empty_places(context, ladder, neighbours, _table_code_span))
        else:
            items.append(f"**{_table_code_span(first.lookup.place)}** ({outcome(context, first, _table_code_span)})")
    sentence = re.sub(r"[*_<|]", r"\\\g<0>", group.sentence)
    tokens = sum(location.tokens for location in locations)
    return f"| **{group.title}**, for {group.purpose} | {sentence} | {', '.join(items) or NO_PLACES} | {tokens:,} |"


def _table_code_span(path: str) -> str:
    """In a Markdown table, a bar ends the cell even inside a code span."""
    return code_span(path).replace("|", r"\|")
