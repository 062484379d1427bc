"""Finds the few changes that save the most tokens. Every saving is for an average chat, so they can be ranked."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from whatloads.checks import forgotten_scopes
from whatloads.checks.finding import Progress
from whatloads.cost.activity import Activity
from whatloads.cost.result import FileCost, Index, Section, Suggestion, SuggestionKind
from whatloads.cost.scoped import Scoped
from whatloads.cost.sections import sections_of
from whatloads.formats.globs.engine import GlobError
from whatloads.globs.file_set import FileSet
from whatloads.globs.rules import Rule
from whatloads.model import Context
from whatloads.project import Project
from whatloads.wording import clipped, plural, series

_MOST_SUGGESTIONS = 6
_MOST_OF_A_KIND = 2
_SHORT_DESCRIPTION_TOKENS = 40
_LEAST_SAVED_IN_DESCRIPTIONS = 100
_LONGEST_DESCRIPTIONS_NAMED = 3
_LEAST_SAVED_BY_A_SECTION = 300
_LEAST_SAVED_BY_HALVING = 500
_LEAST_TOKENS_OF_RIVAL_RULES = 500
_LONGEST_QUOTE = 60


def ranked(*kinds: Iterable[Suggestion]) -> tuple[Suggestion, ...]:
    """Keep the best of each kind, so that no kind crowds out another. The runners-up fill the remaining places."""
    best: list[Suggestion] = []
    runners_up: list[Suggestion] = []
    for kind in map(_largest_first, kinds):
        best += kind[:1]
        runners_up += kind[1:_MOST_OF_A_KIND]
    kept = [*best, *_largest_first(runners_up)][:_MOST_SUGGESTIONS]
    return tuple(_largest_first(kept))


def _largest_first(suggestions: Iterable[Suggestion]) -> list[Suggestion]:
    return sorted(suggestions, key=lambda suggestion: -suggestion.saves)


def _quoted(text: str) -> str:
    """Keep the beginning of a long text, by which `Sharing` recognizes a credential."""
    return f'"{clipped(text, _LONGEST_QUOTE)}"'


def rules_to_scope(project: Project, new_chat: Context) -> Iterator[Suggestion]:
    forgotten = forgotten_scopes.find(project, new_chat)
    total = sum(rule.tokens for rule in forgotten.rules)
    for rule in forgotten.rules:
        key = rule.scope.key
        if len(forgotten.rules) == 1:
            subject = f"this unscoped one takes {total:,}"
        else:
            subject = f"the {len(forgotten.rules)} unscoped ones take {total:,}"
        message = (
            f"Add `{key}` to this rule. {forgotten.scoped_count:,} rules are scoped, and {subject} of the "
            f"{new_chat.tokens:,} tokens in a new chat."
        )
        yield Suggestion(SuggestionKind.SCOPE_RULE, rule.path, 1, rule.tokens, message, is_upper_bound=True)


def descriptions_to_shorten(indexes: Sequence[Index], start_tokens: int) -> Iterator[Suggestion]:
    entries = [entry for index in indexes for entry in index.entries]
    too_long = [entry for entry in entries if entry.description_tokens > _SHORT_DESCRIPTION_TOKENS]
    too_long.sort(key=lambda entry: -entry.description_tokens)
    saves = sum(entry.description_tokens - _SHORT_DESCRIPTION_TOKENS for entry in too_long)
    if saves < _LEAST_SAVED_IN_DESCRIPTIONS:
        return
    longest = [f"{entry.path} ({entry.description_tokens:,})" for entry in too_long[:_LONGEST_DESCRIPTIONS_NAMED]]
    message = (
        f"Shorten {plural(len(too_long), 'description')} to {_SHORT_DESCRIPTION_TOKENS} tokens, or about 30 "
        f"words. Indexes take {sum(index.tokens for index in indexes):,} of the {start_tokens:,} tokens in a new "
        f"chat. The longest {'is' if len(longest) == 1 else 'are'} in {series(longest)}."
    )
    yield Suggestion(SuggestionKind.SHORTEN_DESCRIPTIONS, too_long[0].path, None, saves, message, is_upper_bound=False)


def sections_to_move(
    project: Project, new_chat: Context, files: Sequence[FileCost], scoped: Sequence[Scoped], skipped: Collection[str]
) -> Iterator[Suggestion]:
    """Suggest the largest section of each file whose path is not among `skipped`."""
    for file in files:
        if file.path and file.path not in skipped:
            yield from _move_largest(file.path, file.sections, share=1)
    disk = project.disk(new_chat.scenario)
    for cost, parts, _ in scoped:
        if cost.expected_tokens >= _LEAST_SAVED_BY_A_SECTION:
            yield from _move_largest(cost.path, sections_of(disk, new_chat, cost.path, parts), cost.share)


def _move_largest(path: str, sections: Sequence[Section], share: float) -> Iterator[Suggestion]:
    headed = [section for section in sections if section.heading]
    if len(headed) < 2:  # Its only section is the whole file.
        return
    largest = max(headed, key=lambda section: section.tokens)
    saves = round(largest.tokens * share)
    if saves >= _LEAST_SAVED_BY_A_SECTION:
        chats = "every chat" if share == 1 else f"about {share:.0%} of chats"
        message = (
            f"Shorten the section {_quoted(largest.heading or '')}, or move it to a file that loads "
            f"only when it is needed. It adds {largest.tokens:,} tokens to {chats}."
        )
        yield Suggestion(SuggestionKind.MOVE_SECTION, path, largest.line, saves, message, is_upper_bound=True)


def rules_to_halve(scoped: Sequence[Scoped], skipped: Collection[str]) -> Iterator[Suggestion]:
    """Point to the expensive rules for which there is no more exact advice. Those for which there is are `skipped`."""
    for cost, _, _ in scoped:
        saves = cost.expected_tokens // 2
        if saves >= _LEAST_SAVED_BY_HALVING and cost.path not in skipped:
            message = (
                f"Make this rule half as long, or make it load half as often. It adds {cost.tokens:,} tokens to "
                f"about {cost.share:.0%} of chats, and matches {plural(cost.file_count, 'file')}."
            )
            yield Suggestion(SuggestionKind.HALVE_RULE, cost.path, cost.line, saves, message, is_upper_bound=False)


class _WeighedRule(NamedTuple):
    rule: Rule
    tokens: int
    share: float


def patterns_to_narrow(scoped: Sequence[Scoped], activity: Activity, progress: Progress) -> Iterator[Suggestion]:
    """Find a pattern that loads several rules which are otherwise about different files, such as `**/*.json`."""
    rules_by_pattern: defaultdict[str, list[_WeighedRule]] = defaultdict(list)
    for cost, _, rule in scoped:
        if rule and not any(pattern.startswith("!") for pattern in rule.scope.patterns):
            for pattern in dict.fromkeys(rule.scope.patterns):
                rules_by_pattern[pattern].append(_WeighedRule(rule, cost.tokens, cost.share))

    patterns_by_rules: defaultdict[tuple[_WeighedRule, ...], list[str]] = defaultdict(list)
    for pattern, rules in rules_by_pattern.items():
        if len(rules) > 1:
            patterns_by_rules[tuple(rules)].append(pattern)
    for rivals, shared_patterns in patterns_by_rules.items():
        progress(rivals[0].rule.path)
        with suppress(GlobError):  # Only a part of a rule's patterns is too slow to match, so its cost stands.
            if _are_otherwise_disjoint(rivals, shared_patterns, activity):
                yield from _narrow_widest(rivals, shared_patterns, activity)


def _are_otherwise_disjoint(rivals: Sequence[_WeighedRule], shared: Collection[str], activity: Activity) -> bool:
    """Whether each rule has files of its own beyond the shared patterns, and none of those loads another of them."""
    taken = FileSet()
    for rival in rivals:
        own_patterns = tuple(pattern for pattern in rival.rule.scope.patterns if pattern not in shared)
        own_files = rival.rule.matching(activity.today, own_patterns) if own_patterns else FileSet()
        if not own_files or own_files & taken:
            return False
        taken |= own_files
    return True


def _narrow_widest(rivals: Sequence[_WeighedRule], shared: Sequence[str], activity: Activity) -> Iterator[Suggestion]:
    """Suggest taking the shared pattern with the most files out of the rule in which it costs the most."""

    def common_files(pattern: str) -> FileSet:
        files = activity.today.everything
        for rival in rivals:
            files &= rival.rule.matching(activity.today, (pattern,))
        return files

    widest = max(shared, key=lambda pattern: len(common_files(pattern)))

    def saving(rival: _WeighedRule) -> int:
        kept = tuple(pattern for pattern in rival.rule.scope.patterns if pattern != widest)
        return round(rival.tokens * (rival.share - activity.share(rival.rule.matching(activity.touched, kept))))

    costliest = max(rivals, key=saving)
    tokens, file_count = sum(rival.tokens for rival in rivals), len(common_files(widest))
    if file_count and tokens >= _LEAST_TOKENS_OF_RIVAL_RULES and saving(costliest) > 0:
        others = series((rival.rule.path for rival in rivals if rival is not costliest), most=2)
        message = (
            f"Narrow or remove {_quoted(widest)}. It loads both this rule and {others}, "
            f"{tokens:,} tokens in all, for {plural(file_count, 'file')}, though they are otherwise about different "
            "files."
        )
        rule = costliest.rule
        yield Suggestion(
            SuggestionKind.NARROW_PATTERN, rule.path, rule.scope.line, saving(costliest), message, is_upper_bound=True
        )
