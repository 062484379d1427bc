"""Builds the rows that the Globs tab shows while no pattern is being edited."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple, TypeVar

from whatloads import paths
from whatloads.globs.coverage import Coverage, CoverageFlag, RuleCoverage
from whatloads.globs.file_set import FileSet
from whatloads.globs.index import FileIndex
from whatloads.tui.selection import Selection
from whatloads.tui.widgets.outline import Row
from whatloads.wording import plural

T = TypeVar("T")

MOST_LISTED = 500
NEW, PICKED = "new", "picked"
_HEADINGS = ("files", "tokens")
_TONES = {CoverageFlag.EVERYTHING: "excluded", CoverageFlag.REDUNDANT: "excluded", CoverageFlag.IGNORED: "dim"}
IsOpen = Callable[[Hashable, bool], bool]


class Key(NamedTuple):
    """Identifies a row that belongs to a rule. `item` is one of its patterns or files."""

    rule: str
    group: str = ""
    item: str = ""


def text_selection(sentence: str) -> Selection:
    return Selection("text", detail=sentence)


def file_rows(
    index: FileIndex, selected: FileSet, key: Key, depth: int, glyph: str = "", tone: str = ""
) -> Iterator[Row]:
    return path_rows(index.paths(selected, MOST_LISTED), len(selected), key, depth, glyph, tone)


def path_rows(first_paths: Sequence[str], count: int, key: Key, depth: int, glyph: str, tone: str) -> Iterator[Row]:
    """Yield a row for each of the first of `count` files, and one for the rest."""
    for path in first_paths:
        yield Row(
            Key(key.rule, key.group, path), path, Selection("file", path), depth=depth, glyph=glyph, glyph_tone=tone
        )
    if (more := count - len(first_paths)) > 0:
        yield Row(None, f"and {more:,} more; the tree marks them all", depth=depth, tone="dim")


class CoverageRows:
    def __init__(self, coverage: Coverage, is_open: IsOpen, filter_text: str, too_narrow: Mapping[str, str]) -> None:
        """`too_narrow` has the message of each rule whose pattern misses the files that it is about."""
        self._too_narrow = too_narrow
        self._index = coverage.index
        self._coverage = coverage
        self._names = Counter(paths.name(covered.rule.path) for covered in coverage.rules)
        self._is_open = is_open
        self._filter_text = filter_text.lower()

    def all(self, picked: str | None, *, by_size: bool) -> Iterator[Row]:
        rules = [covered for covered in self._coverage.rules if self._is_wanted(covered)]
        if by_size:
            rules.sort(key=lambda covered: -covered.rule.tokens)
        if picked and not self._filter_text:
            yield from self._picked(picked)
        always = [covered for covered in rules if covered.rule.loads_anyway]
        scoped = [covered for covered in rules if covered.rule.is_scoped and not covered.rule.loads_anyway]
        others = [covered for covered in rules if not (covered.rule.is_scoped or covered.rule.loads_anyway)]
        sentence = "Every chat pays for these rules, whatever is attached. Press Enter on one to give it a pattern."
        yield from self._group("Always loaded", always, sentence, self._rule, _HEADINGS)
        sentence = "These rules have patterns. Enter edits one, and → lists its patterns and files."
        yield from self._group("Scoped rules", scoped, sentence, self._rule, _HEADINGS)
        sentence = "These rules have no patterns, and load in some other way or never. Enter gives one a pattern."
        yield from self._group("Other rules", others, sentence, self._rule, _HEADINGS, is_open=not (scoped or always))
        if not self._filter_text:
            sentence = "Press Enter and type a pattern to see what it matches. Nothing is saved unless you ask."
            yield Row(NEW, "Try a new pattern", text_selection(sentence), glyph="+", glyph_tone="changed")
            yield from self._summaries()

    def _summaries(self) -> Iterator[Row]:
        coverage = self._coverage
        sentence = "These files load the most tokens of scoped rules. In Files, c shows that cost for every file."
        yield from self._group(
            "Files that load the most", coverage.costliest, sentence, self._costly_file, is_open=False
        )
        sentence = "No scoped rule matches any of their files."
        yield from self._group("Folders without a rule", coverage.unreached_folders, sentence, _folder, is_open=False)
        yield from self._group("File types without a rule", coverage.unreached_types, sentence, _type, is_open=False)

    def _is_wanted(self, covered: RuleCoverage) -> bool:
        texts = (covered.rule.path, *covered.rule.scope.patterns, covered.flag or "")
        return any(self._filter_text in text.lower() for text in texts)

    def _picked(self, path: str) -> Iterator[Row]:
        rules = [covered for covered in self._coverage.rules_for(path) if not covered.rule.loads_anyway]
        title = f"{path} loads {plural(len(rules), 'rule') if rules else 'no scoped rule'}"
        figures = ("", f"{self._coverage.cost(path):,}")
        yield Row(PICKED, title, Selection("file", path), tone="strong", figures=figures)
        for covered in rules:
            yield from self._rule(covered, PICKED)

    def _group(
        self,
        title: str,
        items: list[T],
        sentence: str,
        rows: Callable[[T], Iterable[Row]],
        headings: tuple[str, ...] = (),
        *,
        is_open: bool = True,
    ) -> Iterator[Row]:
        if items:
            is_open = bool(self._filter_text) or self._is_open(title, is_open)
            head = f"{title} ({len(items):,})"
            yield Row(
                title,
                head,
                text_selection(sentence),
                is_open=is_open,
                tone="strong",
                figures=headings,
                figure_tone="dim",
            )
            if is_open:
                for item in items:
                    yield from rows(item)

    def _rule(self, covered: RuleCoverage, group: str = "") -> Iterator[Row]:
        rule, key = covered.rule, Key(covered.rule.path, group)
        is_open = self._is_open(key, False)
        is_ambiguous = self._names[paths.name(rule.path)] > 1 or paths.name(rule.path) == "SKILL.md"
        name = "/".join(rule.path.split("/")[-2:]) if is_ambiguous else paths.name(rule.path)
        selection = Selection("file", rule.path, line=rule.scope.line)
        if covered.note:
            selection = Selection("text", rule.path, detail=covered.note, line=rule.scope.line)
        badge = (f" {covered.flag}", _TONES.get(covered.flag, "broken")) if covered.flag else None
        if not covered.flag and (message := self._too_narrow.get(rule.path)):
            selection = Selection("text", rule.path, detail=message, line=rule.scope.line)
            badge = (" misses files", "excluded")
        figures = (f"{len(covered.selected):,}", f"{rule.tokens:,}")
        note = "" if is_open else ", ".join(rule.scope.patterns)
        yield Row(
            key, name, selection, depth=1, is_open=is_open, note=note, figures=figures, badge=badge, opens_here=True
        )
        if is_open:
            for pattern, count in zip(rule.scope.patterns, covered.counts, strict=False):
                tone = "strong" if count else "broken"
                own = Key(rule.path, f"{group} patterns", pattern)
                yield Row(own, pattern, selection, depth=3, tone=tone, figures=(f"{count:,}", ""))
            yield from file_rows(self._index, covered.selected, key, 3)

    def _costly_file(self, item: tuple[str, int]) -> Iterator[Row]:
        path, tokens = item
        yield Row(("costly", path), path, Selection("file", path), depth=2, figures=("", f"{tokens:,}"))


def _folder(item: tuple[str, int]) -> Iterator[Row]:
    folder, count = item
    yield Row(
        ("folder", folder), f"{folder or '.'}/", Selection("folder", folder or "."), depth=2, figures=(f"{count:,}", "")
    )


def _type(item: tuple[str, int]) -> Iterator[Row]:
    extension, count = item
    title = f"*.{extension}" if extension else "no extension"
    sentence = f"No scoped rule matches any of these {plural(count, 'file')}."
    yield Row(("type", extension), title, text_selection(sentence), depth=2, figures=(f"{count:,}", ""))
