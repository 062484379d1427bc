"""`whatloads globs` shows which files each scoped rule matches. With `--pattern`, it tries patterns of the user's."""

import argparse
from collections.abc import Sequence
from dataclasses import replace

from whatloads.agents.registry import AGENTS
from whatloads.cli import common, globs_text
from whatloads.cli.arguments import Flags, question
from whatloads.cli.folding import Page, notice_listing, print_page
from whatloads.cli.heading import heading
from whatloads.cli.output import JsonObject, as_json
from whatloads.cli.progress import counted, progress_line
from whatloads.engine.scoping import Reach, Scope, agents_root
from whatloads.errors import UsageError
from whatloads.globs.coverage import Coverage, CoverageFlag, RuleCoverage, measure
from whatloads.globs.file_groups import FileGroup, FileGrouper, FileGroups
from whatloads.globs.index import FileIndex
from whatloads.globs.rules import Rule, counted_folder, index_below, rules_of
from whatloads.model import Context, Notice
from whatloads.wording import series


def declare(flags: Flags) -> None:
    flags.folder()
    flags.formats()
    flags.add_argument(
        "--pattern",
        metavar="P",
        action="append",
        default=[],
        help="try this pattern instead of the rules; can be repeated",
    )
    flags.add_argument(
        "--all",
        action="store_true",
        help="list every rule, pattern, matching file and notice",
    )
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

    own_notices = _notices(context, results)
    context = replace(context, notices=(*context.notices, *own_notices))
    if options.format == "json":
        as_json(_json(context, index, results, coverage))
        common.print_notices(context)
        return
    top, notices = heading(context), notice_listing(context, essential=own_notices, most=1)
    body: Page = []
    if options.pattern:
        grouper = FileGrouper(index)
        for value, result in zip(options.pattern, results, strict=True):
            body = [*body, *globs_text.trial(grouper, value, result, unfold=options.all)]
    elif coverage:
        body = globs_text.rules(context, coverage, results, around=[*top, notices], unfold=options.all)
    print_page([*top, *body, notices], unfold=options.all)


def _trial_rule(context: Context, value: str) -> Rule:
    """Return a rule that has no file, with the value of one `--pattern` as its scope."""
    agent = AGENTS[context.agent]
    if not agent.scoping:
        raise UsageError(f"{agent.name} has no scoped rules to try a pattern for. {_which_agents_have_scopes()}")
    dialect = agent.scoping.dialect
    scope = Scope(key="", line=None, patterns=tuple(dialect.split(value)), reach=Reach.MATCHING)
    return Rule(path="", agent=agent.id, dialect=dialect, base=agents_root(context), scope=scope, tokens=0)


def _which_agents_have_scopes() -> str:
    return f"The agents with scoped rules are {series(agent.id for agent in AGENTS.values() if agent.scoping)}."


def _notices(context: Context, results: Sequence[RuleCoverage]) -> list[Notice]:
    agent = AGENTS[context.agent]
    if not agent.scoping:
        return [Notice(f"{agent.name} has no rules that are scoped by patterns. {_which_agents_have_scopes()}")]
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
