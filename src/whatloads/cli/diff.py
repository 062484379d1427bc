"""`whatloads diff`: how the context changed between git revisions, or up to the working tree."""

import argparse
import os
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from whatloads import paths
from whatloads.agents.registry import NAMES
from whatloads.analysis import several
from whatloads.analysis.diff import omissions, sides
from whatloads.analysis.diff.differ import Comparison, Differ, FileChange
from whatloads.analysis.diff.rules import RuleChange
from whatloads.analysis.diff.shareable import SharedDiffs
from whatloads.analysis.diff.sides import Side
from whatloads.analysis.diff.support_files import SupportChange
from whatloads.cli import common, diff_markdown
from whatloads.cli.arguments import Flags, question
from whatloads.cli.diff_story import Group, Passage, Story, change_in_tokens
from whatloads.cli.output import as_json, as_markdown, line, warn
from whatloads.cli.progress import progress_line
from whatloads.cli.workflow_log import say
from whatloads.errors import UsageError
from whatloads.formats.credentials import masked
from whatloads.formats.inert import inert
from whatloads.formats.tokens import TOKENIZER
from whatloads.model import Notice
from whatloads.project import Project
from whatloads.scenario import Scenario
from whatloads.wording import plural

_COLOURS = {"+": "green", "-": "red", "@": "dim", " ": ""}
_MOST_FILES = 10
_SAMPLE_FILES = 3
_MOST_LINES = 200


def declare(flags: Flags) -> None:
    flags.add_argument("before", metavar="REV", help="the older revision; or A..B; or A...B, from their merge base")
    flags.add_argument("after", metavar="REV", nargs="?", help="the newer revision (default: the working tree)")
    flags.add_argument("--dir", metavar="DIR", default=".", help="where the agent starts (default: .)")
    flags.formats("markdown")
    flags.scenario(several_agents=True, home=False)


def run(options: argparse.Namespace) -> None:
    try:
        before, after, story = _compared(options)
    except UsageError as error:  # it may quote the repository, and end in a workflow's log
        raise UsageError(inert(masked(str(error)))) from None
    caveats = (f"{diff.agent}: {caveat}" for diff in story.diffs for caveat in diff.caveats)
    notices = list(dict.fromkeys((*before.notices, *after.notices, *omissions.notices(before, after), *caveats)))
    if options.format == "json":
        as_json(_json(story, before, after, notices))
    elif options.format == "markdown":
        as_markdown(diff_markdown.render(story, notices))
    else:
        _show(story)
    for notice in notices:
        warn(f"notice: {inert(notice)}")


def _compared(options: argparse.Namespace) -> tuple[Side, Side, Story]:
    project, scenario = _question(options)
    with progress_line() as tell, sides.opened(project, scenario, options.before, options.after) as (before, after):
        tell("Listing files")
        agents, because = sides.agents_of((before, after), options.agents)
        differ = Differ(before, after, several.for_each(scenario, agents).settings)
        diffs = []
        for agent in agents:
            tell(f"Comparing for {NAMES[agent]}")
            diffs.append(differ.of(agent))
        start = after.project.naming.show(after.scenario.working_dir)
        not_compared = differ.not_compared()
        shared = SharedDiffs(before, after, project.checkout)
        not_compared = [item._replace(reason=shared.message(item.reason)) for item in not_compared]
        diffs = [shared.agent(diff) for diff in diffs]
        return before, after, Story(_label(before), _label(after), start, because, diffs, not_compared)


def _question(options: argparse.Namespace) -> tuple[Project, Scenario]:
    """The start folder may exist only in a revision."""
    try:
        return question(options)
    except UsageError:
        if os.path.isdir(options.dir) or not (os.path.isabs(options.dir) or os.path.isdir(".")):
            raise
        wanted = paths.from_system(options.dir)
        nearest = next(filter(os.path.isdir, paths.upward(wanted)), wanted)
        project, scenario = question(argparse.Namespace(**{**vars(options), "dir": nearest}))
        if project.disk().git_root(project.working_dir) is None:
            raise
    return project, replace(scenario, working_dir=paths.child(project.working_dir, paths.relative(wanted, nearest)))


def _label(side: Side) -> str:
    if side.commit is None:
        return side.name
    return side.commit[:7] if side.commit.startswith(side.name) else f"{side.name} ({side.commit[:7]})"


def _json(story: Story, before: Side, after: Side, notices: list[str]) -> dict[str, Any]:
    return {
        "before": {"name": before.name, "commit": before.commit},
        "after": {"name": after.name, "commit": after.commit},
        "start": story.start,
        "tokenizer": TOKENIZER,
        "chosen_because": story.because or None,
        "changed": story.has_changed,
        "agents": [
            {
                "agent": diff.agent,
                **_comparison_json(diff.here),
                "reordered": diff.is_reordered,
                "new_notices": [common.notice_json(notice) for notice in diff.notices],
                "other_starts": [{"start": other.start, **_comparison_json(other)} for other in diff.elsewhere],
            }
            for diff in story.diffs
        ],
        "not_compared": [
            {"path": item.path, "cause": item.cause, "changed": item.changed, "reason": item.reason}
            for item in story.not_compared
        ],
        "skipped": [{"path": item.path, "reason": item.reason} for item in story.skipped],
        "notices": [common.notice_json(Notice(notice)) for notice in notices],
    }


def _comparison_json(comparison: Comparison) -> dict[str, Any]:
    return {
        "tokens_before": comparison.tokens_before,
        "tokens_after": comparison.tokens_after,
        "changes": [_file_json(file) for file in comparison.files],
        "rules": [_rule_json(rule) for rule in comparison.rules],
        "support_files": [_support_file_json(file) for file in comparison.support_files],
        "texts": [{"path": text.path, "sent": text.sent, "diff": "\n".join(text.lines)} for text in comparison.texts],
    }


def _file_json(file: FileChange) -> dict[str, Any]:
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


def _rule_json(rule: RuleChange) -> dict[str, Any]:
    return {
        "path": rule.path,
        "gained": rule.gained,
        "lost": rule.lost,
        "new_files": rule.new_files,
        "scopes": rule.scopes,
    }


def _support_file_json(file: SupportChange) -> dict[str, Any]:
    return {
        "path": file.path,
        "skill": file.skill,
        "change": file.change,
        "binary": file.binary,
        "tokens_before": file.tokens_before,
        "tokens_after": file.tokens_after,
    }


def _show(story: Story) -> None:
    sides = f"from {story.before} to {story.after}"
    if story.start != ".":
        sides += f" (starting in {story.start})"
    if story.is_no_change:
        say(f"No change {sides} {story.nothing_changed}")
        _show_skipped(story)
        return
    say((f"{'Changes' if story.has_changed else 'Possible changes'} {sides}", "bold"))
    if story.because:
        line((f"These agents are covered because {story.because}; --agent picks others.", "dim"))
    _show_totals(story)
    if story.not_compared:
        line()
        line(("Not compared", "bold"))
        for item in story.not_compared:
            say(("  ! ", "yellow"), item.path, (f"  {item.reason}", "dim"))
    for group in story.groups:
        _show_group(group)
    if story.unread:
        line()
        line(("New, and read by none of these agents", "bold"))
        _show_files("·", story.unread, indent=2)
    _show_skipped(story)
    for passage in story.passages:
        _show_passage(passage)


def _show_totals(story: Story) -> None:
    line()
    width = max(len("your tokens ≈"), *(len(NAMES[diff.agent]) for diff in story.diffs))
    line((f"{'your tokens ≈':{width}} {'before':>8} {'after':>8} {'change':>8}", "dim"))
    for diff in story.diffs:
        tokens = f"{NAMES[diff.agent]:{width}} {diff.here.tokens_before:>8,} {diff.here.tokens_after:>8,} "
        summary = (f"  {story.summary(diff)}", "" if diff.has_changed else "dim")
        line(tokens, (f"{change_in_tokens(diff):>8}", "bold"), summary)


def _show_skipped(story: Story) -> None:
    for reason in dict.fromkeys(item.reason for item in story.skipped):
        line()
        line(("Changed, but skipped", "bold"), (f"  {reason}", "dim"))
        _show_files("·", [item.path for item in story.skipped if item.reason == reason], indent=2)


def _show_group(group: Group) -> None:
    line()
    line((group.agents, "bold"))
    for row in group.files:
        what = f"when started in {row.start}: {row.what}" if row.start else row.what
        if row.moved_from:
            what += f", moved from {row.moved_from}"
        say("  ", common.glyph(row.status) if row.status else ("− ", "red"), row.path, (f"  {what}", "dim"))
        if row.reason:
            say((f"      {row.reason}", "dim"))
    if group.is_reordered:
        line("  The files come in another order.")
    for notice in group.notices:
        say(("  New notice: ", "yellow"), notice)
    for rule in group.rules:
        what = f", when started in {rule.start}, {rule.what}" if rule.start else f" {rule.what}"
        say(f"  {rule.path}", (what, "dim"), f": {' → '.join(rule.scopes)}" if rule.scopes else "")
        _show_files(rule.sign, rule.files, indent=4)


def _show_files(sign: str, files: Sequence[str], *, indent: int) -> None:
    shown = files if len(files) <= _MOST_FILES else files[:_SAMPLE_FILES]
    for path in shown:
        say((f"{'':{indent}}{sign} {path}", _COLOURS.get(sign, "")))
    if more := len(files) - len(shown):
        line((f"{'':{indent}}  and {more:,} more; --format json lists all", "dim"))


def _show_passage(passage: Passage) -> None:
    line()
    say((passage.path, "bold"), (f"  {passage.where}", "dim"))
    for text in passage.lines[:_MOST_LINES]:
        say(("│ ", "dim"), (text, _COLOURS[text[0]]))
    if (more := len(passage.lines) - _MOST_LINES) > 0:
        line((f"│ and {plural(more, 'more line')}; --format json has all", "dim"))
