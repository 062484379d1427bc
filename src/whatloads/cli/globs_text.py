"""The text that `whatloads globs` prints, for the rules or for the patterns that the user tries."""

import re
from collections.abc import Mapping, Sequence

from whatloads.cli.folding import Folded, Listing, Page, count_of, shows_every_item
from whatloads.cli.output import Row, Span, Styled, bold, dim, paragraph, titled
from whatloads.engine.scoping import Reach
from whatloads.globs.advice.dead_patterns import diagnose
from whatloads.globs.coverage import Coverage, CoverageFlag, RuleCoverage
from whatloads.globs.file_groups import FileGrouper, FileGroups
from whatloads.globs.index import FileIndex
from whatloads.model import Context
from whatloads.presentation import file_groups
from whatloads.presentation.lists import split_off_rest
from whatloads.presentation.signs import sentence
from whatloads.wording import plural

_FLAG_COLOURS = {
    CoverageFlag.DEAD: "red",
    CoverageFlag.EVERYTHING: "yellow",
    CoverageFlag.REDUNDANT: "cyan",
    CoverageFlag.IGNORED: "dim",
    CoverageFlag.GIVEN_UP: "red",
}
_FLAG_MEANINGS = {
    CoverageFlag.DEAD: "no file loads the rule",
    CoverageFlag.EVERYTHING: "every file loads it",
    CoverageFlag.REDUNDANT: "a pattern adds nothing",
    CoverageFlag.IGNORED: "it is for files that git ignores",
    CoverageFlag.GIVEN_UP: "a pattern is too complex to match",
}
_URGENCY = {CoverageFlag.GIVEN_UP: 3, CoverageFlag.DEAD: 2, CoverageFlag.EVERYTHING: 1}
"""When the list is folded, rules with these flags are shown before the largest ones."""
_MAX_MATCHES = 20
_MOST_SUMMARY_ROWS = 3
_MOST_PATTERNS_FOLDED = 3
_PATTERN_COUNT_COLUMN = 20
_NOTE_COLUMN = 31


def trial(grouper: FileGrouper, value: str, result: RuleCoverage, *, unfold: bool) -> Page:
    """Say what the value of one `--pattern` matches."""
    index, match_count = grouper.index, len(result.selected)
    flag = Styled(f"  [{result.flag}]", _FLAG_COLOURS[result.flag]) if result.flag else ""
    rows = titled(value or '""', f"  {match_count:,} of {plural(len(index.files), 'file')}", flag)
    if len(result.counts) > 1:
        rows += _pattern_rows(result, indent=2)
    if result.flag in (CoverageFlag.GIVEN_UP, CoverageFlag.IGNORED):
        rows.append(paragraph(dim(result.note), indent=2))
    else:
        rows += _suggestions(index, value, result)
    has_many_matches = match_count > _MAX_MATCHES
    if has_many_matches:
        rows += _groups(grouper.group(result.selected))
        if unfold:
            rows.append(paragraph(dim("every file"), indent=2))
    matches = Listing(
        items=index.paths(result.selected),
        rows_of=lambda path: [Row([f"  {path}"])],
        summarise=lambda folded: paragraph(dim(folded.label("file")), indent=2),
        most=0 if has_many_matches else None,
    )
    return [*rows, matches]


def _groups(groups: FileGroups) -> list[Row]:
    by_name, by_folder = file_groups.titled(groups)
    rows = [paragraph(dim(by_name.heading), indent=2)]
    for title, group in by_name.groups.items():
        rows.append(Row([f"{group.file_count:>8,}  {title}"], [dim(f"  such as {group.first_paths[0]}")], indent=12))
    rows.append(paragraph(dim(by_folder.heading), indent=2))
    rows += [Row([f"{group.file_count:>8,}  {title}"]) for title, group in by_folder.groups.items()]
    return rows


def _suggestions(index: FileIndex, value: str, result: RuleCoverage) -> list[Row]:
    rule = result.rule
    rows = []
    for explanation, patterns, match_count in diagnose(index, rule.dialect, rule.scope.patterns, rule.base):
        advice = f" Try {', '.join(patterns)} ({plural(match_count, 'file')})." if patterns else ""
        rows.append(paragraph(Styled(explanation, "yellow"), advice, indent=2))
    if not rows and len(result.selected) == 0:
        rows.append(paragraph(Styled(_why_nothing_matches(value), "yellow"), indent=2))
    return rows


def _why_nothing_matches(value: str) -> str:
    """Explain a dead pattern for which there is no suggestion that would match a file."""
    without_escapes = re.sub(r"\\.", "", value)
    if re.search(r"\[[^\]]*$", without_escapes):
        return 'A bracket is never closed: "[" opens a set of characters, as in [abc].'
    if without_escapes.count("{") > without_escapes.count("}"):
        return 'A brace is never closed: "{" opens a choice, as in {ts,tsx}.'
    return "No file matches this pattern." if value.strip() else "The pattern is empty."


def rules(context: Context, coverage: Coverage, results: Sequence[RuleCoverage], *, around: Page, unfold: bool) -> Page:
    """List the rules and what they reach. `around` is the rest of the output, which needs room too."""
    if not results:
        return titled("No rule has patterns.", " Use --pattern to try one.")
    scoped = [result for result in results if not result.rule.loads_anyway]
    always_loaded = [result for result in results if result.rule.loads_anyway]
    if not scoped:
        return [_always_loaded_rules(context, always_loaded, has_scoped_rules=False)]
    title = _title(coverage.index, scoped)
    below = [
        _always_loaded_rules(context, always_loaded, has_scoped_rules=True),
        *_unreached_files(coverage),
        _costliest_files(coverage),
    ]
    table = _scoped_rules(scoped, with_all_patterns=True)
    if unfold or shows_every_item([*around, *title, table, *below], table):
        return [*title, table, *below]
    hint = paragraph(dim("Patterns are shown only for dead rules; --all shows every one."))
    return [*title, _scoped_rules(scoped, with_all_patterns=False), hint, *below]


def _title(index: FileIndex, results: Sequence[RuleCoverage]) -> list[Row]:
    flags = [result.flag for result in results]
    used_flags = [flag for flag in CoverageFlag if flag in flags]
    title = f"{plural(len(results), 'scoped rule')} over {plural(len(index.files), 'file')}"
    if not used_flags:
        return titled(title)
    counts = ", ".join(count_of(flags.count(flag), flag) for flag in used_flags)
    legend = "; ".join(f"{flag}: {_FLAG_MEANINGS[flag]}" for flag in used_flags)
    return [*titled(title, f": {counts}"), paragraph(dim(f"({legend})"))]


def _scoped_rules(results: Sequence[RuleCoverage], *, with_all_patterns: bool) -> Listing[RuleCoverage]:
    def rows_of(result: RuleCoverage) -> list[Row]:
        rule = result.rule
        flag = Styled(f"{result.flag:11}", _FLAG_COLOURS[result.flag]) if result.flag else " " * 11
        rows = [Row([flag, f" {rule.tokens:>7,} {len(result.selected):>7,}  ", bold(rule.path)])]
        if with_all_patterns:
            rows += _pattern_rows(result, indent=_PATTERN_COUNT_COLUMN)
        elif result.flag in (CoverageFlag.DEAD, CoverageFlag.GIVEN_UP):
            shown, hidden = split_off_rest(_pattern_rows(result, indent=_PATTERN_COUNT_COLUMN), _MOST_PATTERNS_FOLDED)
            rows += shown
            if hidden:
                rows.append(paragraph(dim(Folded(hidden, is_whole_list=False).label("pattern")), indent=_NOTE_COLUMN))
        # In the other cases, the note would only repeat the flag and the remarks on the patterns.
        if rule.scope.reach is not Reach.MATCHING or result.flag is CoverageFlag.GIVEN_UP:
            rows.append(paragraph(dim(result.note), indent=_NOTE_COLUMN))
        return rows

    def summarise(folded: Folded[RuleCoverage]) -> Row:
        flags = [result.flag for result in folded.items]
        return paragraph(
            dim(folded.label("rule", *(count_of(flags.count(flag), flag) for flag in _URGENCY))), indent=29
        )

    def importance(result: RuleCoverage) -> tuple[int, bool, int]:
        urgency = _URGENCY.get(result.flag, 0) if result.flag else 0
        return urgency, len(result.selected) > 0, result.rule.tokens

    last_heading = "rule, and its patterns" if with_all_patterns else "rule"
    return Listing(
        title=[Row([dim(f"{'':11} {'tokens':>7} {'files':>7}  {last_heading}")])],
        items=results,
        rows_of=rows_of,
        summarise=summarise,
        importance=importance,
        share=8,
    )


def _always_loaded_rules(
    context: Context, results: Sequence[RuleCoverage], *, has_scoped_rules: bool
) -> Listing[RuleCoverage]:
    """List the rules that have patterns, or were meant to, but that load whichever files are attached."""

    def rows_of(result: RuleCoverage) -> list[Row]:
        rows = [Row([f"{result.rule.tokens:>8,}  ", bold(result.rule.path)])]
        if file_status := context.file_statuses.get(result.rule.path):
            rows.append(paragraph(dim(sentence(file_status)), indent=12))
        return rows

    verb = "is" if len(results) == 1 else "are"
    title = f"{plural(len(results), 'rule')} with patterns {verb} sent on every turn"
    return Listing(
        title=titled(title, ", and so not counted as scoped" if has_scoped_rules else ", and no rule is scoped"),
        items=results,
        rows_of=rows_of,
        summarise=lambda folded: paragraph(dim(folded.label("rule")), indent=10),
        importance=lambda result: result.rule.tokens,
        share=2,
    )


def _pattern_rows(result: RuleCoverage, *, indent: int) -> list[Row]:
    rows = []
    for position, (pattern, match_count) in enumerate(zip(result.rule.scope.patterns, result.counts, strict=True)):
        if position not in result.redundant:
            remark = ""
        elif match_count == 0 and not pattern.startswith("!"):
            remark = "  (matches no file)"
        else:
            remark = "  (adds nothing)"
        # The count of an only pattern would repeat the rule's own.
        count = f"{match_count:,}" if len(result.counts) > 1 else ""
        head: list[Span] = [" " * indent, dim(f"{count:>7}"), f"    {pattern}"]
        rows.append(Row(head, [Styled(remark, _FLAG_COLOURS[CoverageFlag.REDUNDANT])], indent + 13))
    return rows


def _unreached_files(coverage: Coverage) -> Page:
    unreached_count = len(coverage.index.files) - len(coverage.reached)
    if not unreached_count:
        return titled("Scoped rules reach every file.")
    folders = {f"{path}/": count for path, count in coverage.unreached_folders}
    file_types = {f".{name}" if name else "no extension": count for name, count in coverage.unreached_types}
    return [
        *titled(
            f"No scoped rule reaches {plural(unreached_count, 'file')}",
            dim(", including these whole folders and types"),
        ),
        _largest(folders, "folder"),
        _largest(file_types, "file type"),
    ]


def _costliest_files(coverage: Coverage) -> Listing[str]:
    title = titled("Files that load the most", dim(", in tokens of scoped rules"))
    return _largest(dict(coverage.costliest), "file", title)


def _largest(figures: Mapping[str, int], noun: str, title: Sequence[Row] = ()) -> Listing[str]:
    """List names with their figures. `figures` has the largest first."""
    return Listing(
        title=title,
        items=list(figures),
        rows_of=lambda name: [Row([f"{figures[name]:>8,}  {name}"])],
        summarise=lambda folded: paragraph(dim(folded.label(noun)), indent=10),
        most=_MOST_SUMMARY_ROWS,
    )
