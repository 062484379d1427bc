"""`whatloads diff` shows how the prompt changed between two git revisions, or between one and the working tree."""

import argparse
import os
import sys
from collections.abc import Sequence
from dataclasses import replace

from whatloads import paths
from whatloads.analysis.diff import sides
from whatloads.analysis.diff.differ import AgentDiff, Comparison, FileChange
from whatloads.analysis.diff.rules import RuleChange
from whatloads.analysis.diff.sides import Side
from whatloads.analysis.diff.support_files import SupportChange
from whatloads.checks.changes.price import Price
from whatloads.checks.changes.review import Gate, review
from whatloads.cli import common, diff_markdown, diff_text
from whatloads.cli.arguments import Flags, question
from whatloads.cli.check import parse_tokens
from whatloads.cli.check_formats import finding_json
from whatloads.cli.diff_summary import DiffSummary
from whatloads.cli.output import JsonObject, as_json, as_markdown, drop_the_rest, warn
from whatloads.cli.progress import progress_line
from whatloads.errors import UsageError
from whatloads.formats.credentials import masked
from whatloads.formats.inert import inert
from whatloads.formats.tokens import TOKENIZER
from whatloads.model import Notice
from whatloads.project import Project
from whatloads.scenario import Scenario


def declare(flags: Flags) -> None:
    flags.add_argument(
        "before", metavar="REV", help="the older revision, a range A..B, or A...B to compare B with the merge base"
    )
    flags.add_argument("after", metavar="REV", nargs="?", help="the newer revision (default: the working tree)")
    flags.add_argument("--dir", metavar="DIR", default=".", help="the agent's working directory (default: .)")
    flags.formats("markdown")
    growth_help = "exit with 1 if a new chat, or a chat with any one file attached, grows by more than N tokens"
    flags.add_argument("--max-growth", metavar="N", type=parse_tokens, help=growth_help)
    flags.scenario(several_agents=True, home=False)


def run(options: argparse.Namespace) -> int:
    try:
        before, after, summary, notices = _compare(options)
    except UsageError as error:  # The message may quote the repository, and end up in a CI log.
        raise UsageError(inert(masked(str(error)))) from None
    try:
        if options.format == "json":
            as_json(_json(summary, before, after, notices))
        elif options.format == "markdown":
            as_markdown(diff_markdown.render(summary, notices))
        else:
            diff_text.print_diff(summary)
        sys.stdout.flush()
        for notice in notices:
            warn(f"notice: {inert(notice)}")
    except BrokenPipeError:
        # A reader that leaves early, such as `head`, must not turn a failure into a pass.
        drop_the_rest()
    return 1 if summary.gate and not summary.gate.has_passed else 0


def _compare(options: argparse.Namespace) -> tuple[Side, Side, DiffSummary, list[str]]:
    """Return the two sides, a summary that holds only text that may be shared, and the notices."""
    project, scenario = _project_and_scenario(options)
    with (
        progress_line() as set_activity,
        sides.opened(project, scenario, options.before, options.after) as (before, after),
    ):
        set_activity("Listing files")
        agents, chosen_because = sides.agents_of((before, after), options.agents)
        result = review(
            (before, after),
            agents,
            project.checkout,
            set_activity,
            are_named=bool(options.agents),
            max_growth=options.max_growth,
        )
    summary = DiffSummary(
        before_label=_label(before),
        after_label=_label(after),
        working_dir=after.project.naming.show(after.scenario.working_dir),
        chosen_because=chosen_because,
        diffs=result.diffs,
        not_compared=result.not_compared,
        prices=result.prices,
        findings=result.findings,
        gate=result.gate,
    )
    caveats = [f"{diff.agent}: {caveat}" for diff in result.diffs for caveat in diff.caveats]
    return before, after, summary, list(dict.fromkeys([*before.notices, *after.notices, *result.notices, *caveats]))


def _project_and_scenario(options: argparse.Namespace) -> tuple[Project, Scenario]:
    """Act like `question`, but accept a working directory that exists only in one of the revisions."""
    try:
        return question(options)
    except UsageError:
        can_be_located = os.path.isabs(options.dir) or os.path.isdir(".")
        if os.path.isdir(options.dir) or not can_be_located:
            raise
        missing_dir = paths.from_system(options.dir)
        existing_ancestor = next(filter(os.path.isdir, paths.upward(missing_dir)), missing_dir)
        project, scenario = question(argparse.Namespace(**{**vars(options), "dir": existing_ancestor}))
        if project.disk().git_root(project.working_dir) is None:
            raise
    working_dir = paths.child(project.working_dir, paths.relative(missing_dir, existing_ancestor))
    return project, replace(scenario, working_dir=working_dir)


def _label(side: Side) -> str:
    """Name a side as the user did, with the short id of its commit."""
    if side.commit is None:
        return side.name
    short_id = side.commit[:7]
    return short_id if side.commit.startswith(side.name) else f"{side.name} ({short_id})"


def _json(summary: DiffSummary, before: Side, after: Side, notices: Sequence[str]) -> JsonObject:
    return {
        "before": {"name": before.name, "commit": before.commit},
        "after": {"name": after.name, "commit": after.commit},
        "start": summary.working_dir,
        "tokenizer": TOKENIZER,
        "chosen_because": summary.chosen_because or None,
        "changed": summary.has_changed,
        "agents": [_agent_json(diff, summary.prices[diff.agent]) for diff in summary.diffs],
        "findings": {
            "new": [finding_json(finding) for finding in summary.findings.new],
            "fixed": [finding_json(finding) for finding in summary.findings.fixed],
        },
        "max_growth": _gate_json(summary.gate) if summary.gate else None,
        "not_compared": [
            {"path": item.path, "cause": item.cause, "changed": item.changed, "reason": item.reason}
            for item in summary.not_compared
        ],
        "skipped": [{"path": item.path, "reason": item.reason} for item in summary.skipped],
        "notices": [common.notice_json(Notice(notice)) for notice in notices],
    }


def _gate_json(gate: Gate) -> JsonObject:
    return {
        "limit": gate.max_growth,
        "passed": gate.has_passed,
        "largest": [
            {"agent": agent, "start": price.working_dir, **_growth_json(price)} for agent, price in gate.largest.items()
        ],
        "not_checked": [{"path": item.path, "reason": item.reason} for item in gate.unchecked],
    }


def _growth_json(price: Price) -> JsonObject:
    return {"tokens": price.growth.tokens, "attachment": price.growth.attachment}


def _price_json(price: Price) -> JsonObject:
    files = [{"tokens": each.tokens, "files": each.file_count, "example": each.example} for each in price.files]
    return {"new_chat": price.new_chat, "attachments": files, "exact": price.is_exact}


def _agent_json(diff: AgentDiff, prices: Sequence[Price]) -> JsonObject:
    return {
        "agent": diff.agent,
        **_comparison_json(diff.here, prices[0]),
        "reordered": diff.is_reordered,
        "new_notices": [common.notice_json(notice) for notice in diff.notices],
        "other_starts": [
            {"start": comparison.start, **_comparison_json(comparison, price)}
            for comparison, price in zip(diff.elsewhere, prices[1:], strict=True)
        ],
    }


def _comparison_json(comparison: Comparison, price: Price) -> JsonObject:
    return {
        "tokens_before": comparison.tokens_before,
        "tokens_after": comparison.tokens_after,
        "growth": _growth_json(price),
        "price": _price_json(price),
        "changes": [_file_json(file) for file in comparison.files],
        "rules": [_rule_json(rule) for rule in comparison.rules],
        "support_files": [_support_file_json(file) for file in comparison.support_files],
        "texts": [{"path": text.path, "sent": text.sent, "diff": "\n".join(text.lines)} for text in comparison.texts],
    }


def _file_json(file: FileChange) -> JsonObject:
    return {
        "path": file.path,
        "before": file.before,
        "after": file.after,
        "starts": file.starts,
        "stops": file.stops,
        "text_changed": file.text_changed,
        "tokens_before": file.tokens_before,
        "tokens_after": file.tokens_after,
        "reason": file.reason,
        "link": file.link,
        "edited": file.edited,
        "trigger_tokens_before": file.trigger_tokens_before,
        "trigger_tokens_after": file.trigger_tokens_after,
        "moved_from": file.moved_from,
    }


def _rule_json(rule: RuleChange) -> JsonObject:
    return {
        "path": rule.path,
        "gained": rule.gained,
        "lost": rule.lost,
        "new_files": rule.new_files,
        "scopes": rule.scopes,
        "tokens": rule.tokens,
    }


def _support_file_json(file: SupportChange) -> JsonObject:
    return {
        "path": file.path,
        "skill": file.skill,
        "change": file.change,
        "binary": file.binary,
        "tokens_before": file.tokens_before,
        "tokens_after": file.tokens_after,
    }
