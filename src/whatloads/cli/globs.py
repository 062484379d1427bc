"""`whatloads globs` shows which files each scoped rule matches. With `--pattern`, it tries patterns of the user's."""

import argparse
import re
from collections.abc import Sequence
from dataclasses import replace

from whatloads.agents.registry import AGENTS
from whatloads.cli import common
from whatloads.cli.arguments import Flags, question
from whatloads.cli.output import JsonObject, Styled, as_json, bold, dim, line, section
from whatloads.cli.progress import counted, progress_line
from whatloads.engine.scoping import Reach, Scope, agents_root
from whatloads.errors import UsageError
from whatloads.globs.advice.dead_patterns import diagnose
from whatloads.globs.coverage import Coverage, CoverageFlag, RuleCoverage, measure
from whatloads.globs.file_groups import FileGroup, FileGrouper, FileGroups
from whatloads.globs.index import FileIndex
from whatloads.globs.rules import Rule, counted_folder, index_below, rules_of
from whatloads.model import Context, Notice
from whatloads.presentation.file_groups import titled
from whatloads.presentation.signs import sentence
from whatloads.wording import plural, series

_FLAG_COLOURS = {
    CoverageFlag.DEAD: "red",
    CoverageFlag.EVERYTHING: "yellow",
    CoverageFlag.REDUNDANT: "cyan",
    CoverageFlag.IGNORED: "dim",
    CoverageFlag.GIVEN_UP: "red",
}
_MAX_MATCHES = 20
_MAX_SUMMARY_ROWS = 5
_MAX_TABLE_LINES = 80
"""If the table of rules would be longer, it leaves out the patterns of the rules that work."""
_NOTE_INDENT = " " * 31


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
    with progress_line() as set_activity:
        context = project.context(scenario)
        if options.pattern:
            rules: Sequence[Rule] = [_trial_rule(context, value) for value in options.pattern]
        else:
            rules = rules_of(project, context)
        index = index_below(project.tree(), counted_folder(context))
        results = [measure(index, rule, project.tree()) for rule in counted(set_activity, "Rule", rules)]
        coverage = None
        if not options.pattern:
            if AGENTS[context.agent].scoping:
                coverage = Coverage(index, results)
            results = [result for result in results if result.rule.is_scoped]

    context = replace(context, notices=(*context.notices, *_notices(context, results)))
    if options.format == "json":
        as_json(_json(context, index, results, coverage))
    else:
        common.print_heading(context)
        if options.pattern:
            grouper = FileGrouper(index)
            for value, result in zip(options.pattern, results, strict=True):
                _print_trial(grouper, value, result)
        elif coverage:
            _print_rules(context, coverage, results, show_all=options.all)
    common.print_notices(context)


def _trial_rule(context: Context, value: str) -> Rule:
    """Return a rule that has no file, with the value of one `--pattern` as its scope."""
    agent = AGENTS[context.agent]
    if not agent.scoping:
        raise UsageError(f"{agent.name} has no scoped rules to try a pattern for. {_which_agents_have_scopes()}")
    dialect = agent.scoping.dialect
    scope = Scope(key="", line=None, patterns=tuple(dialect.split(value)), reach=Reach.MATCHING)
    return Rule(path="", agent=agent.id, dialect=dialect, base=agents_root(context), scope=scope, tokens=0)


def _which_agents_have_scopes() -> str:
    return f"These have them: {series(agent.id for agent in AGENTS.values() if agent.scoping)}."


def _notices(context: Context, results: Sequence[RuleCoverage]) -> list[Notice]:
    agent = AGENTS[context.agent]
    if not agent.scoping:
        return [Notice(f"{agent.name} scopes no rule by patterns. {_which_agents_have_scopes()}")]
    notices = [
        Notice(result.note, result.rule.path or None, result.rule.scope.line)
        for result in results
        if result.flag is CoverageFlag.GIVEN_UP
    ]
    if results and agent.scoping.caveat:
        notices.append(Notice(agent.scoping.caveat))
    return notices


def _json(context: Context, index: FileIndex, results: Sequence[RuleCoverage], coverage: Coverage | None) -> JsonObject:
    grouper = FileGrouper(index)
    unreached, costliest = None, None
    if coverage:
        unreached = {
            "folders": [{"path": path, "count": count} for path, count in coverage.unreached_folders],
            "types": [{"extension": extension, "count": count} for extension, count in coverage.unreached_types],
        }
        costliest = [{"path": path, "tokens": tokens} for path, tokens in coverage.costliest]
    return {
        **common.context_json(context),
        "files": len(index.files),
        "rules": [_rule_json(grouper, result) for result in results],
        "unreached": unreached,
        "dearest": costliest,
    }


def _rule_json(grouper: FileGrouper, result: RuleCoverage) -> JsonObject:
    rule = result.rule
    return {
        "path": rule.path or None,
        "key": rule.scope.key or None,
        "line": rule.scope.line,
        "patterns": rule.scope.patterns,
        "counts": result.counts,
        "count": len(result.selected),
        "tokens": rule.tokens if rule.path else None,
        "flag": result.flag,
        "note": result.note or None,
        "matches": grouper.index.paths(result.selected),
        **({} if rule.path else {"groups": _groups_json(grouper.group(result.selected))}),
    }


def _groups_json(groups: FileGroups) -> JsonObject:
    def listed(some: Sequence[FileGroup]) -> list[JsonObject]:
        return [{"label": each.label or None, "count": each.file_count, "rest": each.is_remainder} for each in some]

    return {"by_name": listed(groups.by_name), "by_folder": listed(groups.by_folder)}


def _print_trial(grouper: FileGrouper, value: str, result: RuleCoverage) -> None:
    """Print what the value of one `--pattern` matches."""
    index, match_count = grouper.index, len(result.selected)
    flag = Styled(f"  [{result.flag}]", _FLAG_COLOURS[result.flag]) if result.flag else ""
    section(value or '""', f"  {match_count:,} of {plural(len(index.files), 'file')}", flag)
    if len(result.counts) > 1:
        _print_patterns(result, indent=2)
    if result.flag in (CoverageFlag.GIVEN_UP, CoverageFlag.IGNORED):
        line(dim(f"  {result.note}"))
    else:
        _print_suggestions(index, value, result)
    if match_count > _MAX_MATCHES:
        _print_groups(grouper.group(result.selected))
    else:
        for path in index.paths(result.selected):
            line(f"  {path}")


def _print_groups(groups: FileGroups) -> None:
    by_name, by_folder = titled(groups)
    line(dim(f"  {by_name.heading}"))
    for title, group in by_name.groups.items():
        line(f"{group.file_count:>8,}  {title}", dim(f"  such as {group.first_paths[0]}"))
    line(dim(f"  {by_folder.heading}"))
    for title, group in by_folder.groups.items():
        line(f"{group.file_count:>8,}  {title}")
    line(dim("  --format json lists every file."))


def _print_suggestions(index: FileIndex, value: str, result: RuleCoverage) -> None:
    rule = result.rule
    suggestions = diagnose(index, rule.dialect, rule.scope.patterns, rule.base)
    for explanation, patterns, match_count in suggestions:
        advice = f" Try {', '.join(patterns)} ({plural(match_count, 'file')})." if patterns else ""
        line(Styled(f"  {explanation}", "yellow"), advice)
    if not suggestions and len(result.selected) == 0:
        line(Styled(f"  {_why_nothing_matches(value)}", "yellow"))


def _why_nothing_matches(value: str) -> str:
    """Explain a dead pattern for which there is no suggestion that would match a file."""
    without_escapes = re.sub(r"\\.", "", value)
    if re.search(r"\[[^\]]*$", without_escapes):
        return 'A bracket is never closed: "[" opens a set of characters, as in [abc].'
    if without_escapes.count("{") > without_escapes.count("}"):
        return 'A brace is never closed: "{" opens a choice, as in {ts,tsx}.'
    return "No file here has such a path." if value.strip() else "The pattern is empty."


def _print_rules(context: Context, coverage: Coverage, results: Sequence[RuleCoverage], *, show_all: bool) -> None:
    if not results:
        section("No rule has patterns.", " --pattern tries one.")
        return
    scoped = [result for result in results if not result.rule.loads_anyway]
    always_loaded = [result for result in results if result.rule.loads_anyway]
    if scoped:
        _print_scoped_rules(coverage.index, scoped, show_all=show_all)
    if always_loaded:
        _print_always_loaded_rules(context, always_loaded, has_scoped_rules=bool(scoped))
    if scoped:
        _print_unreached_files(coverage)
        _print_costliest_files(coverage)


def _print_scoped_rules(index: FileIndex, results: Sequence[RuleCoverage], *, show_all: bool) -> None:
    flags = [result.flag for result in results]
    flag_counts = [f"{flags.count(flag)} {flag}" for flag in CoverageFlag if flag in flags]
    title = f"{plural(len(results), 'scoped rule')} over {plural(len(index.files), 'file')}"
    section(title, f": {', '.join(flag_counts)}" if flag_counts else "")
    line()

    full_length = sum(1 + len(result.counts) for result in results)
    show_all_patterns = show_all or full_length <= _MAX_TABLE_LINES
    last_heading = "rule, and its patterns" if show_all_patterns else "rule"
    line(dim(f"{'':11} {'tokens':>7} {'files':>7}  {last_heading}"))
    for result in results:
        rule = result.rule
        flag = Styled(f"{result.flag:11}", _FLAG_COLOURS[result.flag]) if result.flag else " " * 11
        line(flag, f" {rule.tokens:>7,} {len(result.selected):>7,}  ", bold(rule.path))
        if show_all_patterns or result.flag in (CoverageFlag.DEAD, CoverageFlag.GIVEN_UP):
            _print_patterns(result, indent=20)
        # In the other cases, the note would only repeat the flag and the remarks on the patterns.
        if rule.scope.reach is not Reach.MATCHING or result.flag is CoverageFlag.GIVEN_UP:
            line(_NOTE_INDENT, dim(result.note))
    if not show_all_patterns:
        line(dim("Patterns are shown only for dead rules; --all shows every one."))


def _print_always_loaded_rules(context: Context, results: Sequence[RuleCoverage], *, has_scoped_rules: bool) -> None:
    """Print the rules that have patterns, or were meant to, but that load whichever files are attached."""
    verb = "is" if len(results) == 1 else "are"
    title = f"{plural(len(results), 'rule')} with patterns {verb} sent on every turn"
    section(title, ", and so not counted as scoped" if has_scoped_rules else ", and no rule is scoped")
    for result in results:
        line(f"{'':11} {result.rule.tokens:>7,} {'':7}  ", bold(result.rule.path))
        if file_status := context.file_statuses.get(result.rule.path):
            line(_NOTE_INDENT, dim(sentence(file_status)))


def _print_patterns(result: RuleCoverage, *, indent: int) -> None:
    for position, (pattern, match_count) in enumerate(zip(result.rule.scope.patterns, result.counts, strict=True)):
        if position not in result.redundant:
            remark = ""
        elif match_count == 0 and not pattern.startswith("!"):
            remark = "  (matches no file)"
        else:
            remark = "  (adds nothing)"
        # The count of an only pattern would repeat the rule's own.
        count = f"{match_count:,}" if len(result.counts) > 1 else ""
        line(" " * indent, dim(f"{count:>7}"), f"    {pattern}", Styled(remark, _FLAG_COLOURS[CoverageFlag.REDUNDANT]))


def _print_unreached_files(coverage: Coverage) -> None:
    if unreached_count := len(coverage.index.files) - len(coverage.reached):
        section(f"No scoped rule reaches {plural(unreached_count, 'file')}")
    else:
        section("Scoped rules reach every file.")
    _print_largest("whole folder", {f"{path}/": count for path, count in coverage.unreached_folders})
    file_types = {f".{name}" if name else "no extension": count for name, count in coverage.unreached_types}
    _print_largest("whole file type", file_types)


def _print_largest(noun: str, file_counts: dict[str, int]) -> None:
    """Print the first few entries of `file_counts`, which has the largest first."""
    if not file_counts:
        return
    heading = plural(len(file_counts), noun)
    if len(file_counts) > _MAX_SUMMARY_ROWS:
        heading += ", the biggest:"
    line(dim(f"  {heading}"))
    for name, count in list(file_counts.items())[:_MAX_SUMMARY_ROWS]:
        line(f"{count:>8,}  {name}")


def _print_costliest_files(coverage: Coverage) -> None:
    if coverage.costliest:
        section("Files that pull in the most", dim(", in tokens of scoped rules"))
    for path, tokens in coverage.costliest[:_MAX_SUMMARY_ROWS]:
        line(f"{tokens:>8,}  {path}")
