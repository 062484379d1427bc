"""`whatloads why` explains one file's status. For an ordinary file, it says what attaching the file would load."""

import argparse
from dataclasses import replace

from whatloads.analysis.why import FileExplanation, explain
from whatloads.checks.finding import Finding
from whatloads.checks.one_file import findings_about
from whatloads.cli import common
from whatloads.cli.arguments import Flags, question
from whatloads.cli.check_formats import finding_json
from whatloads.cli.output import JsonObject, Row, Span, as_json, bold, dim, line, paragraph, print_rows, titled
from whatloads.formats.tokens import count_tokens
from whatloads.model import Context, FileStatus
from whatloads.presentation.signs import EVIDENCE, about, glyph_status, sentence
from whatloads.wording import series

_MAX_NEAR_MISSES = 3


def declare(flags: Flags) -> None:
    flags.add_argument("path", metavar="PATH", help="an instruction file, or any file to attach")
    flags.folder()
    flags.formats()
    flags.scenario()


def run(options: argparse.Namespace) -> None:
    project, scenario = question(options)
    explanation = explain(project, scenario, project.locate(options.path), audit=True)
    findings = findings_about(project, explanation.context, explanation.path)
    context = _context_with_relevant_notices(explanation)
    if options.format == "json":
        answer = {**common.context_json(context), **_json(explanation), **_near_misses_json(explanation)}
        as_json({**answer, "findings": list(map(finding_json, findings))})
    else:
        common.print_heading(context)
        line()
        if explanation.file_status:
            _print_file_status(explanation, explanation.file_status)
        else:
            _print_attachment(explanation)
            # The routine notices about an attachment would repeat the answer.
            context = replace(context, notices=tuple(context.warnings))
        _print_near_misses(explanation)
        for finding in findings:
            _print_finding(finding)
    common.print_notices(context)


def _context_with_relevant_notices(explanation: FileExplanation) -> Context:
    """Drop the notices about other files, which would bury the answer."""
    relevant_paths = {explanation.path, *(part.path for part in explanation.triggered)}
    context = explanation.context
    return replace(context, notices=tuple(common.notices_about(context, relevant_paths)))


def _json(explanation: FileExplanation) -> JsonObject:
    loads = [common.part_json(part) for part in explanation.triggered]
    if explanation.file_status:
        return {**common.file_status_json(explanation.context, explanation.file_status), "loads": loads}
    return {
        "status": None,
        "evidence": None,
        "line": None,
        "cause": None,
        "path": explanation.path,
        "reason": explanation.why_no_effect or None,
        "tokens": sum(part.tokens for part in explanation.triggered),
        "loads": loads,
    }


def _near_misses_json(explanation: FileExplanation) -> JsonObject:
    misses = explanation.near_misses
    return {
        "suggested_pattern": misses[0].suggested_pattern if misses else None,
        "near_misses": [
            {
                "rule": miss.rule.path,
                "attachment": explanation.context.naming.show(miss.file),
                "pattern": miss.pattern,
                "suggested_pattern": miss.suggested_pattern,
                "reason": miss.cause,
            }
            for miss in misses
        ],
    }


def _print_near_misses(explanation: FileExplanation) -> None:
    for miss in explanation.near_misses[:_MAX_NEAR_MISSES]:
        file = explanation.context.naming.show(miss.file) if explanation.file_status else "this file"
        suggestion = bold(f'"{miss.suggested_pattern}"')
        print_rows(
            *titled(miss.rule.path, f" nearly matches {file}."),
            paragraph(f'"{miss.pattern}" misses it, because {miss.cause}.', indent=2),
            paragraph("If the rule is meant for this file, write ", suggestion, ".", indent=2),
        )
    if hidden_count := len(explanation.near_misses[_MAX_NEAR_MISSES:]):
        line(dim(f"and {hidden_count:,} more (--format json lists them)"))


def _print_file_status(explanation: FileExplanation, file_status: FileStatus) -> None:
    line(common.glyph(file_status.status), bold(explanation.path))
    print_rows(paragraph(f"{sentence(file_status)} ", dim(f"({EVIDENCE[file_status.evidence]})"), indent=2))
    for part in explanation.context.parts_of(explanation.path):
        where = f'under "{part.layer}"' if part.layer else "to the chat"
        line(f"  It adds {about(part.tokens)} tokens {where}.")
    if file_status.text:
        line(f"  It would add {about(count_tokens(file_status.text))} tokens if its text loaded.")


def _print_finding(finding: Finding) -> None:
    print_rows(
        Row(),
        Row(["  ", bold(f"{finding.severity} {finding.code}"), dim(f"  {finding.place}")]),
        paragraph(finding.message, indent=4),
        Row(["    Fix: "], [finding.fix], indent=9),
    )


def _print_attachment(explanation: FileExplanation) -> None:
    context, path = explanation.context, bold(explanation.path)
    if not explanation.exists:
        suggestion = f" Did you mean {series(explanation.lookalikes, 'or', most=3)}?" if explanation.lookalikes else ""
        print_rows(Row([path], [f" does not exist.{suggestion}"], indent=2))
    if explanation.group:
        print_rows(Row([path], [f' is read as part of "{explanation.group}", and adds no text itself.'], indent=2))
    if explanation.why_no_effect:
        print_rows(Row(["Attaching ", path], [f" loads nothing: {explanation.why_no_effect}."], indent=2))
        return
    parts = explanation.triggered
    print_rows(Row(["Attaching ", path], [f" loads {about(sum(part.tokens for part in parts))} tokens:"], indent=2))
    for part in parts:
        reason = context.file_statuses[part.path].reason if part.path else ""
        head: list[Span] = [
            f"{part.tokens:>8,}  ",
            common.glyph(glyph_status(context, part)),
            f"{part.path or part.label}  ",
        ]
        print_rows(Row(head, [dim(reason)], indent=12))
