"""This module prints a diff for a terminal or a CI log."""

import sys
from collections.abc import Sequence

from whatloads.agents.registry import NAMES
from whatloads.checks.finding import Finding
from whatloads.cli import common, console
from whatloads.cli.diff_price import ABOUT_FILE_COUNTS, gate_sentences, price_rows
from whatloads.cli.diff_summary import AgentGroup, DiffSummary, FileRow, RuleRow, TextEdit, change_in_tokens
from whatloads.cli.output import Row, Styled, bold, dim, height, line, log_line, log_rows, paragraph, section
from whatloads.wording import plural

_COLOURS_BY_PREFIX = {"+": "green", "-": "red", "@": "dim"}
_MAX_FILES = 10
_SAMPLE_SIZE = 3
"""A list of more than `_MAX_FILES` files shows only this many."""
_MAX_LINES_PER_EDIT = 200
_MAX_FINDINGS = 20


def print_diff(summary: DiffSummary) -> None:
    _print_changes(summary)
    _print_findings("New findings", summary.findings.new, with_fix=True)
    _print_findings("Fixed findings", summary.findings.fixed, with_fix=False)
    if gate := summary.gate:
        line()
        label = Styled("Passed", "green") if gate.has_passed else Styled("Failed", "red")
        for sentence in gate_sentences(gate, quote=str):
            log_rows(Row([label], [f": {sentence}"], indent=2))


def _print_changes(summary: DiffSummary) -> None:
    revisions = f"from {summary.before_label} to {summary.after_label}"
    if summary.working_dir != ".":
        revisions += f" (working directory: {summary.working_dir})"
    if summary.is_no_change:
        log_rows(paragraph(f"No change {revisions} {summary.no_change_ending}"))
        _print_skipped(summary)
        return

    log_rows(paragraph(bold(f"{'Changes' if summary.has_changed else 'Possible changes'} {revisions}")))
    if summary.chosen_because:
        log_rows(paragraph(dim(f"These agents are compared because {summary.chosen_because}; --agent picks others.")))
    if rows := price_rows(summary.prices):
        line()
        for row in rows:
            log_rows(Row(text=[bold(row.effect), f" {row.details(quote=str)}"], indent=4))
        if any(row.depends_on_attachment for row in rows):
            log_rows(paragraph(dim(ABOUT_FILE_COUNTS)))
    _print_totals(summary)
    if summary.not_compared:
        section("Not compared")
        for item in summary.not_compared:
            log_rows(Row([Styled("  ! ", "yellow"), f"{item.path}  "], [dim(item.reason)], indent=6))
    for group in summary.agent_groups:
        _print_agent_group(group)
    if summary.new_unread_files:
        section("New, and read by none of these agents")
        _print_files(summary.new_unread_files, bullet="·", indent=2)
    _print_skipped(summary)
    for edit in summary.text_edits:
        _print_text_edit(edit)


def _print_totals(summary: DiffSummary) -> None:
    heading = "tokens in a new chat"
    name_width = max(len(heading), *(len(NAMES[diff.agent]) for diff in summary.diffs))
    line()
    line(dim(f"{heading:{name_width}} {'before':>8} {'after':>8} {'change':>8}"))
    rows = []
    for diff in summary.diffs:
        totals = f"{NAMES[diff.agent]:{name_width}} {diff.here.tokens_before:>8,} {diff.here.tokens_after:>8,} "
        overview = Styled(summary.overview(diff), "" if summary.has_changed_for(diff) else "dim")
        rows.append(Row([totals, bold(f"{change_in_tokens(diff):>8}  ")], [overview]))

    width = console.width(sys.stdout)
    if width is None or all(height(row, width) == 1 for row in rows):
        log_rows(*rows)
        return
    # Wrapped text would run through the columns, so the overviews go below the table.
    log_rows(*(Row(row.head) for row in rows), Row())
    for diff, row in zip(summary.diffs, rows, strict=True):
        log_rows(Row([f"{NAMES[diff.agent]}: "], row.text, indent=4))


def _print_findings(title: str, findings: Sequence[Finding], *, with_fix: bool) -> None:
    if not findings:
        return
    section(title)
    for finding in findings[:_MAX_FINDINGS]:
        kind = dim(f"{finding.severity} {finding.code}")
        log_rows(Row(["  ", Styled(finding.place, "cyan"), "  "], [kind], indent=4))
        log_rows(paragraph(finding.message, indent=4))
        if with_fix:
            log_rows(paragraph(f"Fix: {finding.fix}", indent=4))
    if hidden_count := len(findings[_MAX_FINDINGS:]):
        line(dim(f"  and {hidden_count:,} more; --format json lists all"))


def _print_skipped(summary: DiffSummary) -> None:
    paths_by_reason: dict[str, list[str]] = {}
    for item in summary.skipped:
        paths_by_reason.setdefault(item.reason, []).append(item.path)
    for reason, paths in paths_by_reason.items():
        section("Changed, but skipped", dim(f"  {reason}"))
        _print_files(paths, bullet="·", indent=2)


def _print_agent_group(group: AgentGroup) -> None:
    section(group.agent_names)
    for file_row in group.files:
        _print_file_row(file_row)
    if group.is_reordered:
        line("  The files are sent in a different order.")
    for notice in group.notices:
        log_rows(Row([Styled("  New notice: ", "yellow")], [notice], indent=6))
    for rule_row in group.rules:
        _print_rule_row(rule_row)


def _print_file_row(row: FileRow) -> None:
    description = row.description
    if row.other_working_dir:
        description = f"with working directory {row.other_working_dir}: {description}"
    if row.moved_from:
        description += f", moved from {row.moved_from}"
    glyph = common.glyph(row.status) if row.status else Styled("− ", "red")
    log_rows(Row(["  ", glyph, f"{row.path}  "], [dim(description)], indent=6))
    if row.reason:
        log_rows(paragraph(dim(row.reason), indent=6))


def _print_rule_row(row: RuleRow) -> None:
    condition = f", with working directory {row.other_working_dir}," if row.other_working_dir else ""
    scopes = f": {' → '.join(row.scopes)}" if row.scopes else ""
    log_rows(Row([f"  {row.path}"], [dim(f"{condition} {row.description}"), scopes], indent=6))
    _print_files(row.files, bullet=row.bullet, indent=4)


def _print_files(paths: Sequence[str], *, bullet: str, indent: int) -> None:
    margin = " " * indent
    shown = paths if len(paths) <= _MAX_FILES else paths[:_SAMPLE_SIZE]
    for path in shown:
        log_line(Styled(f"{margin}{bullet} {path}", _COLOURS_BY_PREFIX.get(bullet, "")))
    if hidden_count := len(paths) - len(shown):
        line(dim(f"{margin}  and {hidden_count:,} more; --format json lists all"))


def _print_text_edit(edit: TextEdit) -> None:
    line()
    log_rows(Row([bold(edit.path), "  "], [dim(edit.description)], indent=4))
    for text in edit.lines[:_MAX_LINES_PER_EDIT]:
        log_line(dim("│ "), Styled(text, _COLOURS_BY_PREFIX.get(text[0], "")))
    if hidden_count := len(edit.lines[_MAX_LINES_PER_EDIT:]):
        line(dim(f"│ and {plural(hidden_count, 'more line')}; --format json has all"))
