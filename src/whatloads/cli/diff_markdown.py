"""This module renders a diff as a comment for a pull request.

Text from the repository appears only in code spans and code blocks, and never in a table or an HTML tag. Long lists
are shortened so that the comment stays within GitHub's size limit.
"""

from collections.abc import Iterator, Sequence

from whatloads.agents.registry import NAMES
from whatloads.checks.finding import Finding
from whatloads.cli.diff_price import ABOUT_FILE_COUNTS, gate_sentences, price_rows
from whatloads.cli.diff_summary import AgentGroup, DiffSummary, FileRow, RuleRow, TextEdit, change_in_tokens
from whatloads.formats.inert import code_span, for_markdown_code, longest_ticks
from whatloads.wording import plural

MARKER = "<!-- whatloads diff -->"
"""A workflow finds its own comment by this first line."""

_MAX_COMMENT_BYTES = 62_000
"""GitHub allows 65,536 characters, and a text never has more characters than bytes."""
_MAX_BYTES_OF_ALL_LISTS = 30_000
_MAX_BYTES_PER_REMARK = 4_000
_MAX_BYTES_PER_EDIT = 12_000
_MAX_LINES_PER_EDIT = 200
_MAX_FILES_PER_RULE = 5


def render(summary: DiffSummary, notices: Sequence[str]) -> str:
    revisions = f"from {code_span(summary.before_label)} to {code_span(summary.after_label)}"
    if summary.working_dir != ".":
        revisions += f" (working directory: {code_span(summary.working_dir)})"
    if summary.is_no_change:
        no_change = f"No change {revisions} {summary.no_change_ending}"
        return "\n\n".join([MARKER, no_change, *_gate(summary), *_findings(summary), *_remarks(summary, notices)])

    blocks = [
        MARKER,
        "### What the agents are given",
        *_price(summary),
        *_gate(summary),
        _totals_table(summary),
        f"≈ Tokens from your files in a new chat, {revisions}.",
        *_findings(summary),
        *_remarks(summary, notices),
        *_file_lists(summary),
    ]
    if summary.text_edits:
        remaining_bytes = _MAX_COMMENT_BYTES - sum(_byte_count(block) for block in blocks)
        edits = _shortened([_text_edit(edit) for edit in summary.text_edits], remaining_bytes, "passage")
        file_count = len({edit.path for edit in summary.text_edits})
        blocks.append(_details(f"Changed text in {plural(file_count, 'file')}", "\n\n".join(edits)))
    return "\n\n".join(blocks)


def _price(summary: DiffSummary) -> Iterator[str]:
    rows = price_rows(summary.prices)
    if items := [f"- **{row.effect}** {row.details(code_span)}" for row in rows]:
        yield "\n".join(_shortened(items, _MAX_BYTES_PER_REMARK, "line"))
    if any(row.depends_on_attachment for row in rows):
        yield ABOUT_FILE_COUNTS


def _gate(summary: DiffSummary) -> list[str]:
    if summary.gate is None:
        return []
    label = "**Passed:**" if summary.gate.has_passed else "**Failed:**"
    sentences = [f"{label} {sentence}" for sentence in gate_sentences(summary.gate, code_span)]
    return _shortened(sentences, _MAX_BYTES_PER_REMARK, "failure")


def _findings(summary: DiffSummary) -> Iterator[str]:
    """New findings are never collapsed."""
    new, fixed = summary.findings
    if new:
        items = [f"{_finding_item(finding)} Fix: {code_span(finding.fix)}" for finding in new]
        yield f"**{plural(len(new), 'new finding')}**"
        yield "\n".join(_shortened(items, _MAX_BYTES_PER_REMARK, "finding"))
    if fixed:
        items = _shortened([_finding_item(finding) for finding in fixed], _MAX_BYTES_PER_REMARK, "finding")
        yield _details(plural(len(fixed), "fixed finding"), "\n".join(items))


def _finding_item(finding: Finding) -> str:
    return f"- {code_span(finding.place)}, {finding.severity} `{finding.code}`: {code_span(finding.message)}"


def _totals_table(summary: DiffSummary) -> str:
    rows = ["| Agent | Before | After | Change | What changed |", "| --- | ---: | ---: | ---: | --- |"]
    for diff in summary.diffs:
        tokens = f"{diff.here.tokens_before:,} | {diff.here.tokens_after:,} | {change_in_tokens(diff)}"
        rows.append(f"| {NAMES[diff.agent]} | {tokens} | {summary.overview(diff)} |")
    return "\n".join(rows)


def _remarks(summary: DiffSummary, notices: Sequence[str]) -> Iterator[str]:
    """Yield blocks on what the comparison leaves out. What could not be compared is never collapsed."""
    if summary.not_compared:
        items = [f"- {code_span(item.path)}: {code_span(item.reason)}" for item in summary.not_compared]
        yield "**Not compared**"
        yield "\n".join(_shortened(items, _MAX_BYTES_PER_REMARK, "item"))
    yield from _shortened([f"Note: {code_span(notice)}" for notice in notices], _MAX_BYTES_PER_REMARK, "note")
    if summary.skipped:
        items = [f"- {code_span(item.path)}: {item.reason}" for item in summary.skipped]
        title = f"Skipped {plural(len(items), 'changed file')}"
        yield _details(title, "\n".join(_shortened(items, _MAX_BYTES_PER_REMARK, "file")))


def _file_lists(summary: DiffSummary) -> Iterator[str]:
    """Yield a collapsed list for each group of agents. The lists get equal shares of the room."""
    items_by_title = {f"Files for {group.agent_names}": _group_items(group) for group in summary.agent_groups}
    if summary.new_unread_files:
        unread_items = [f"- {code_span(path)}" for path in summary.new_unread_files]
        items_by_title["New, and read by none of these agents"] = unread_items
    for title, items in items_by_title.items():
        max_bytes = _MAX_BYTES_OF_ALL_LISTS // len(items_by_title)
        yield _details(title, "\n".join(_shortened(items, max_bytes, "change")))


def _group_items(group: AgentGroup) -> list[str]:
    items = [_file_item(row) for row in group.files]
    if group.is_reordered:
        items.append("- The files are sent in a different order.")
    items += [f"- New notice: {code_span(notice)}" for notice in group.notices]
    items += [_rule_item(row) for row in group.rules]
    return items


def _file_item(row: FileRow) -> str:
    item = f"- {code_span(row.path)}"
    if row.other_working_dir:
        item += f", with working directory {code_span(row.other_working_dir)}"
    item += f": {row.description}"
    if row.moved_from:
        item += f", moved from {code_span(row.moved_from)}"
    if row.reason:
        item += f". {code_span(row.reason)}"
    return item


def _rule_item(row: RuleRow) -> str:
    item = f"- {code_span(row.path)}"
    if row.other_working_dir:
        item += f", with working directory {code_span(row.other_working_dir)},"
    item += f" {row.description}: "
    if row.scopes:
        return item + " → ".join(code_span(scope) for scope in row.scopes)
    item += ", ".join(code_span(path) for path in row.files[:_MAX_FILES_PER_RULE])
    if hidden_count := len(row.files[_MAX_FILES_PER_RULE:]):
        item += f" and {hidden_count:,} more"
    return item


def _text_edit(edit: TextEdit) -> str:
    escaped_lines = [for_markdown_code(line) for line in edit.lines[:_MAX_LINES_PER_EDIT]]
    lines = _blocks_that_fit(escaped_lines, _MAX_BYTES_PER_EDIT)
    if hidden_count := len(edit.lines) - len(lines):
        lines.append(f"@@ and {plural(hidden_count, 'more line')}")
    text = "\n".join(lines)
    fence = "`" * max(3, longest_ticks(text) + 1)
    return f"Text of {code_span(edit.path)}, {edit.description}:\n\n{fence}diff\n{text}\n{fence}"


def _details(title: str, body: str) -> str:
    return f"<details>\n<summary>{title}</summary>\n\n{body}\n\n</details>"


def _shortened(blocks: list[str], max_bytes: int, noun: str) -> list[str]:
    """Return the first blocks that fit, followed by a line that counts the rest."""
    kept = _blocks_that_fit(blocks, max_bytes)
    if hidden_count := len(blocks) - len(kept):
        return [*kept, f"- … and {plural(hidden_count, f'more {noun}')}, which `--format json` lists."]
    return kept


def _blocks_that_fit(blocks: list[str], max_bytes: int) -> list[str]:
    used_bytes = 0
    for index, block in enumerate(blocks):
        used_bytes += _byte_count(block)
        if used_bytes > max_bytes:
            return blocks[:index]
    return blocks


def _byte_count(block: str) -> int:
    """Count a block together with the line breaks that follow it."""
    return len(block.encode()) + len("\n\n")
