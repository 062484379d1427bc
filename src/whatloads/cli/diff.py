"""`whatloads diff` shows how the prompt changed between two git revisions, or between one and the working tree."""

import argparse
import os
from collections.abc import Sequence
from dataclasses import replace

from whatloads import paths
from whatloads.agents.registry import NAMES
from whatloads.analysis import several
from whatloads.analysis.diff import omissions, sides
from whatloads.analysis.diff.differ import AgentDiff, Comparison, Differ, FileChange
from whatloads.analysis.diff.rules import RuleChange
from whatloads.analysis.diff.shareable import SharedDiffs
from whatloads.analysis.diff.sides import Side
from whatloads.analysis.diff.support_files import SupportChange
from whatloads.cli import common, diff_markdown, diff_text
from whatloads.cli.arguments import Flags, question
from whatloads.cli.diff_summary import DiffSummary
from whatloads.cli.output import JsonObject, as_json, as_markdown, warn
from whatloads.cli.progress import progress_line
from whatloads.errors import UsageError
from whatloads.formats.credentials import masked
from whatloads.formats.inert import inert
from whatloads.formats.tokens import TOKENIZER
from whatloads.model import Notice
from whatloads.project import Project
from whatloads.scenario import Scenario


def declare(flags: Flags) -> None:
    flags.add_argument("before", metavar="REV", help="the older revision; or A..B; or A...B, from their merge base")
    flags.add_argument("after", metavar="REV", nargs="?", help="the newer revision (default: the working tree)")
    flags.add_argument("--dir", metavar="DIR", default=".", help="where the agent starts (default: .)")
    flags.formats("markdown")
    flags.scenario(several_agents=True, home=False)


def run(options: argparse.Namespace) -> None:
    try:
        before, after, summary = _compare(options)
    except UsageError as error:  # The message may quote the repository, and end up in a CI log.
        raise UsageError(inert(masked(str(error)))) from None
    caveats = [f"{diff.agent}: {caveat}" for diff in summary.diffs for caveat in diff.caveats]
    notices = list(dict.fromkeys([*before.notices, *after.notices, *omissions.notices(before, after), *caveats]))
    if options.format == "json":
        as_json(_json(summary, before, after, notices))
    elif options.format == "markdown":
        as_markdown(diff_markdown.render(summary, notices))
    else:
        diff_text.print_diff(summary)
    for notice in notices:
        warn(f"notice: {inert(notice)}")


def _compare(options: argparse.Namespace) -> tuple[Side, Side, DiffSummary]:
    """Return the two sides, and a summary that holds only text that may be shared."""
    project, scenario = _project_and_scenario(options)
    with (
        progress_line() as set_activity,
        sides.opened(project, scenario, options.before, options.after) as (before, after),
    ):
        set_activity("Listing files")
        agents, chosen_because = sides.agents_of((before, after), options.agents)
        differ = Differ(before, after, several.spread_options(scenario, agents).settings)
        diffs = []
        for agent in agents:
            set_activity(f"Comparing for {NAMES[agent]}")
            diffs.append(differ.of(agent))
        not_compared = differ.not_compared()

        # `SharedDiffs` considers the files that have been read so far, so it must be made last.
        sharing = SharedDiffs(before, after, project.checkout)
        summary = DiffSummary(
            before_label=_label(before),
            after_label=_label(after),
            working_dir=after.project.naming.show(after.scenario.working_dir),
            chosen_because=chosen_because,
            diffs=[sharing.agent(diff) for diff in diffs],
            not_compared=[item._replace(reason=sharing.message(item.reason)) for item in not_compared],
        )
        return before, after, summary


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
        "agents": [_agent_json(diff) for diff in summary.diffs],
        "not_compared": [
            {"path": item.path, "cause": item.cause, "changed": item.changed, "reason": item.reason}
            for item in summary.not_compared
        ],
        "skipped": [{"path": item.path, "reason": item.reason} for item in summary.skipped],
        "notices": [common.notice_json(Notice(notice)) for notice in notices],
    }


def _agent_json(diff: AgentDiff) -> JsonObject:
    return {
        "agent": diff.agent,
        **_comparison_json(diff.here),
        "reordered": diff.is_reordered,
        "new_notices": [common.notice_json(notice) for notice in diff.notices],
        "other_starts": [{"start": comparison.start, **_comparison_json(comparison)} for comparison in diff.elsewhere],
    }


def _comparison_json(comparison: Comparison) -> JsonObject:
    return {
        "tokens_before": comparison.tokens_before,
        "tokens_after": comparison.tokens_after,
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
