"""`whatloads globs`: what each scoped rule matches, or what some patterns would."""

import argparse
import re
from dataclasses import replace
from typing import Any

from whatloads.agents.registry import AGENTS
from whatloads.cli import common
from whatloads.cli.arguments import Flags, question
from whatloads.cli.output import Span, as_json, line
from whatloads.cli.progress import counted, progress_line
from whatloads.engine.scoping import Reach, Scope, agents_root
from whatloads.errors import UsageError
from whatloads.globs.advice.dead_patterns import diagnose
from whatloads.globs.coverage import Coverage, CoverageFlag, RuleCoverage, measure
from whatloads.globs.index import FileIndex
from whatloads.globs.rules import Rule, index_of, rules_of
from whatloads.model import Context, Notice
from whatloads.wording import plural, series

_COLOURS = {
    CoverageFlag.DEAD: "red",
    CoverageFlag.EVERYTHING: "yellow",
    CoverageFlag.REDUNDANT: "cyan",
    CoverageFlag.IGNORED: "dim",
    CoverageFlag.GIVEN_UP: "red",
}
_MOST_MATCHES = 20
_MOST_ROWS = 5
_MOST_LINES = 80


def declare(flags: Flags) -> None:
    flags.folder()
    flags.formats()
    flags.add_argument(
        "--pattern", metavar="P", action="append", default=[], help="a value of the agent's pattern key; repeats"
    )
    flags.add_argument("--all", action="store_true", help="every pattern of every rule, however many there are")
    flags.scenario()


def run(options: argparse.Namespace) -> None:
    project, scenario = question(options)
    with progress_line() as tell:
        context = project.context(scenario)
        is_trial = bool(options.pattern)
        rules = [_trial(context, value) for value in options.pattern] or rules_of(project, context)
        index = index_of(project.tree())
        measured = [measure(index, rule, project.tree()) for rule in counted(tell, "Rule", rules)]
        listed = [covered for covered in measured if is_trial or covered.rule.is_scoped]
        coverage = None if is_trial or not AGENTS[context.agent].scoping else Coverage(index, measured)
    context = replace(context, notices=(*context.notices, *_notices(context, listed)))
    if options.format == "json":
        entries = [_rule_json(index, covered) for covered in listed]
        as_json({**common.context_json(context), "files": len(index.files), "rules": entries, **_sums_json(coverage)})
    else:
        common.heading(context)
        for value, covered in zip(options.pattern, listed, strict=False):
            _show_trial(index, value, covered)
        if coverage:
            scoped = [covered for covered in listed if not covered.rule.loads_anyway]
            always = [covered for covered in listed if covered.rule.loads_anyway]
            if scoped or not always:
                _show_rules(index, scoped, in_full=options.all)
            _show_always_on(context, always, is_all=not scoped)
            if scoped:
                _show_sums(coverage)
    common.report_notices(context)


def _trial(context: Context, value: str) -> Rule:
    """A rule without a file."""
    agent = AGENTS[context.agent]
    if not agent.scoping:
        raise UsageError(f"{agent.name} has no scoped rules to try a pattern for. {_agents_with_scopes()}")
    dialect = agent.scoping.dialect
    scope = Scope("", None, tuple(dialect.split(value)), Reach.MATCHING)
    return Rule("", agent.id, dialect, agents_root(context), scope, 0)


def _agents_with_scopes() -> str:
    return f"These have them: {series(agent.id for agent in AGENTS.values() if agent.scoping)}."


def _notices(context: Context, listed: list[RuleCoverage]) -> list[Notice]:
    agent = AGENTS[context.agent]
    if not agent.scoping:
        return [Notice(f"{agent.name} scopes no rule by patterns. {_agents_with_scopes()}")]
    notices = [
        Notice(c.note, c.rule.path or None, c.rule.scope.line) for c in listed if c.flag is CoverageFlag.GIVEN_UP
    ]
    return notices + [Notice(agent.scoping.caveat)] * bool(listed and agent.scoping.caveat)


def _rule_json(index: FileIndex, covered: RuleCoverage) -> dict[str, Any]:
    rule = covered.rule
    return {
        "path": rule.path or None,
        "key": rule.scope.key or None,
        "line": rule.scope.line,
        "patterns": rule.scope.patterns,
        "counts": covered.counts,
        "count": len(covered.selected),
        "tokens": rule.tokens if rule.path else None,
        "flag": covered.flag,
        "note": covered.note or None,
        "matches": index.paths(covered.selected),
    }


def _sums_json(coverage: Coverage | None) -> dict[str, Any]:
    if coverage is None:
        return {"unreached": None, "dearest": None}
    return {
        "unreached": {
            "folders": [{"path": path, "count": count} for path, count in coverage.unreached_folders],
            "types": [{"extension": name, "count": count} for name, count in coverage.unreached_types],
        },
        "dearest": [{"path": path, "tokens": tokens} for path, tokens in coverage.costliest],
    }


def _show_trial(index: FileIndex, value: str, covered: RuleCoverage) -> None:
    count = len(covered.selected)
    line()
    line((value or '""', "bold"), f"  {count:,} of {plural(len(index.files), 'file')}", _flag(covered))
    if len(covered.counts) > 1:
        _show_patterns(covered, indent=2)
    rule = covered.rule
    if covered.flag in (CoverageFlag.GIVEN_UP, CoverageFlag.IGNORED):
        line((f"  {covered.note}", "dim"))
    else:
        offers = diagnose(index, rule.dialect, rule.scope.patterns, rule.base)
        for why, patterns, matches in offers:
            line((f"  {why}", "yellow"), f" Try {', '.join(patterns)} ({plural(matches, 'file')})." if patterns else "")
        if not offers and not count:
            line((f"  {_why_dead(value)}", "yellow"))
    for path in index.paths(covered.selected, _MOST_MATCHES):
        line(f"  {path}")
    if count > _MOST_MATCHES:
        line((f"  and {count - _MOST_MATCHES:,} more; --format json lists all", "dim"))


def _why_dead(value: str) -> str:
    """The cause where no repair would match a file."""
    plain = re.sub(r"\\.", "", value)
    if re.search(r"\[[^\]]*$", plain):
        return 'A bracket is never closed: "[" opens a set of characters, as in [abc].'
    if plain.count("{") > plain.count("}"):
        return 'A brace is never closed: "{" opens a choice, as in {ts,tsx}.'
    return "No file here has such a path." if value.strip() else "The pattern is empty."


def _show_rules(index: FileIndex, listed: list[RuleCoverage], *, in_full: bool) -> None:
    line()
    if not listed:
        line(("No rule has patterns.", "bold"), " --pattern tries one.")
        return
    tally = [f"{count} {flag}" for flag in CoverageFlag if (count := sum(covered.flag is flag for covered in listed))]
    title = f"{plural(len(listed), 'scoped rule')} over {plural(len(index.files), 'file')}"
    line((title, "bold"), f": {', '.join(tally)}" * bool(tally))
    line()
    is_brief = not in_full and sum(1 + len(covered.counts) for covered in listed) > _MOST_LINES
    line((f"{'':11} {'tokens':>7} {'files':>7}  rule" + ", and its patterns" * (not is_brief), "dim"))
    for covered in listed:
        rule = covered.rule
        flag = f"{covered.flag or '':11}", _COLOURS[covered.flag] if covered.flag else ""
        line(flag, f" {rule.tokens:>7,} {len(covered.selected):>7,}  ", (rule.path, "bold"))
        if not is_brief or covered.flag in (CoverageFlag.DEAD, CoverageFlag.GIVEN_UP):
            _show_patterns(covered, indent=20)
        # The flag and the marks on the patterns say all that the other notes do.
        if rule.scope.reach is not Reach.MATCHING or covered.flag is CoverageFlag.GIVEN_UP:
            line(" " * 31, (covered.note, "dim"))
    if is_brief:
        line(("Patterns are shown only for dead rules; --all shows every one.", "dim"))


def _show_always_on(context: Context, listed: list[RuleCoverage], *, is_all: bool) -> None:
    """They have patterns, or were meant to, and yet no file brings them."""
    if not listed:
        return
    line()
    title = f"{plural(len(listed), 'rule')} with patterns {'is' if len(listed) == 1 else 'are'} sent on every turn"
    line((title, "bold"), ", and no rule is scoped" if is_all else ", and so not counted as scoped")
    for covered in listed:
        line(f"{'':11} {covered.rule.tokens:>7,} {'':7}  ", (covered.rule.path, "bold"))
        if file_status := context.file_statuses.get(covered.rule.path):
            line(" " * 31, (f"{file_status.status.capitalize()}: {file_status.reason}", "dim"))


def _show_patterns(covered: RuleCoverage, *, indent: int) -> None:
    for at, (pattern, count) in enumerate(zip(covered.rule.scope.patterns, covered.counts, strict=True)):
        is_dead = not count and not pattern.startswith("!")
        mark = "" if at not in covered.redundant else "  (matches no file)" if is_dead else "  (adds nothing)"
        shown = f"{count:,}" * (len(covered.counts) > 1)
        line(" " * indent, (f"{shown:>7}", "dim"), f"    {pattern}", (mark, _COLOURS[CoverageFlag.REDUNDANT]))


def _show_sums(coverage: Coverage) -> None:
    left = len(coverage.index.files) - len(coverage.reached)
    line()
    line((f"No scoped rule reaches {plural(left, 'file')}" if left else "Scoped rules reach every file.", "bold"))
    folders = [(f"{path}/", count) for path, count in coverage.unreached_folders]
    types = [(f".{name}" if name else "no extension", count) for name, count in coverage.unreached_types]
    for heading, rows in (("folder", folders), ("file type", types)):
        if rows:
            line((f"  {plural(len(rows), f'whole {heading}')}" + ", the biggest:" * (len(rows) > _MOST_ROWS), "dim"))
        for name, count in rows[:_MOST_ROWS]:
            line(f"{count:>8,}  {name}")
    if coverage.costliest:
        line()
        line(("Files that pull in the most", "bold"), (", in tokens of scoped rules", "dim"))
    for path, tokens in coverage.costliest[:_MOST_ROWS]:
        line(f"{tokens:>8,}  {path}")


def _flag(covered: RuleCoverage) -> Span:
    return (f"  [{covered.flag}]", _COLOURS[covered.flag]) if covered.flag else ""
