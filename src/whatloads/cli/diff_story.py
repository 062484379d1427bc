"""A diff in the order and the words in which it is told, as text or as Markdown."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from whatloads.agents.registry import NAMES
from whatloads.analysis.diff.differ import AgentDiff, Comparison, FileChange
from whatloads.analysis.diff.omissions import NotCompared
from whatloads.analysis.diff.other_starts import Skipped
from whatloads.analysis.diff.rules import RuleChange
from whatloads.analysis.diff.support_files import Edit, SupportChange
from whatloads.analysis.diff.text import Sent, TextChange
from whatloads.model import Status
from whatloads.presentation.signs import signed
from whatloads.wording import plural, series

_WORTH_A_REASON = (Status.BROKEN, Status.TRUNCATED, Status.SHADOWED, Status.EXCLUDED)
_WHEN = {Sent.PROMPT: "in the prompt", Sent.INDEX: "in an index", Sent.LATER: "sent on a trigger"}


class FileRow(NamedTuple):
    path: str
    status: Status | None
    what: str
    reason: str
    """It may quote the repository."""
    start: str = ""
    """The other working directory from which this holds."""
    moved_from: str | None = None


class RuleRow(NamedTuple):
    path: str
    what: str
    sign: str = ""
    files: tuple[str, ...] = ()
    scopes: tuple[str, str] | None = None
    """Before and after; the repository's text."""
    start: str = ""


class Group(NamedTuple):
    """Agents with the same changes."""

    agents: str
    files: list[FileRow]
    rules: list[RuleRow]
    is_reordered: bool
    notices: list[str]


class Passage(NamedTuple):
    path: str
    where: str
    lines: tuple[str, ...]


@dataclass(frozen=True)
class Story:
    before: str
    after: str
    start: str
    because: str
    diffs: Sequence[AgentDiff]
    not_compared: Sequence[NotCompared]

    @property
    def has_changed(self) -> bool:
        """Whether anything changed for an agent, or is known to have changed but could not be compared."""
        return any(diff.has_changed for diff in self.diffs) or any(item.changed for item in self.not_compared)

    @property
    def is_no_change(self) -> bool:
        """Whether everything was compared, and nothing differs."""
        return not self.has_changed and not self.not_compared

    @cached_property
    def groups(self) -> list[Group]:
        alike: dict[Hashable, list[AgentDiff]] = {}
        for diff in self.diffs:
            changes = (
                tuple((start, _essence(file)) for start, file in _file_changes(diff)),
                tuple(_support_rows(diff)),
                tuple(_rule_rows(diff)),
                diff.is_reordered,
                diff.notices,
            )
            if diff.has_changed and any(changes):
                alike.setdefault(changes, []).append(diff)
        return [_group(diffs) for diffs in alike.values()]

    @cached_property
    def passages(self) -> list[Passage]:
        """Each edit once, however many agents send it. The prompt's own text comes first."""
        here: dict[Hashable, list[tuple[str, TextChange]]] = {}
        for sent in Sent:
            for diff in self.diffs:
                for text in diff.here.texts:
                    if text.sent is sent:
                        here.setdefault((text.file, text.edits), []).append((diff.agent, text))
        elsewhere: dict[Hashable, list[tuple[str, TextChange]]] = {}
        for diff in self.diffs:
            for text in (text for other in diff.elsewhere for text in other.texts):
                if (text.file, text.edits) not in here:
                    elsewhere.setdefault((text.file, text.edits), []).append((diff.agent, text))
        passages = [_passage(texts) for texts in here.values()]
        return passages + [_passage(texts, ", from another working directory") for texts in elsewhere.values()]

    @cached_property
    def unread(self) -> list[str]:
        """New files that look like instruction files, and that none of these agents reads."""
        new = ({file.path for file in diff.here.files if file.is_unread and file.after} for diff in self.diffs)
        return sorted(set.intersection(*new) - self._told - {item.path for item in self.skipped})

    @cached_property
    def skipped(self) -> list[Skipped]:
        """The changed files that were compared for no agent, because of the folder that they lie in."""
        return sorted({item for diff in self.diffs for item in diff.skipped if item.path not in self._told})

    @cached_property
    def _told(self) -> set[str]:
        return {path for diff in self.diffs for comparison in _comparisons(diff) for path in comparison.paths}

    @property
    def nothing_changed(self) -> str:
        """The end of the one line that says so. It holds no text of the repository's."""
        remarks = [f"for {names([diff.agent for diff in self.diffs])}"]
        if new_files := {file for diff in self.diffs for rule in diff.here.rules for file in rule.new_files}:
            remarks.append(f"existing rules cover {plural(len(new_files), 'new file')}")
        if self.unread:
            remarks.append(f"none of them reads {plural(len(self.unread), 'new agent file')}")
        return "; ".join(remarks) + "."

    def summary(self, diff: AgentDiff) -> str:
        if diff.has_changed:
            return _summary(diff)
        return "the same as far as it was compared" if self.not_compared else "no change"


def names(agents: Sequence[str]) -> str:
    return series((NAMES[agent] for agent in agents), most=len(NAMES))


def change_in_tokens(diff: AgentDiff) -> str:
    change = diff.here.tokens_after - diff.here.tokens_before
    return signed(change) if change else "0"


def _summary(diff: AgentDiff) -> str:
    files, rules = _read(diff.here), diff.here.rules
    starts, stops = sum(file.starts for file in files), sum(file.stops for file in files)
    steady = [file for file in files if file.before == file.after and not (file.starts or file.stops)]
    edited = sum(file.edited for file in steady)
    others = len(files) - starts - stops - len(steady)
    support = len(diff.here.support_files)
    later = sum(map(_change_later, files))
    gain = len({file for rule in rules for file in rule.gained})
    lose = len({file for rule in rules for file in rule.lost})
    rescoped = sum(bool(rule.scopes) for rule in rules)
    counts = (
        (starts, f"{_files_that(starts, 'start')} loading"),
        (stops, f"{_files_that(stops, 'stop')} loading"),
        (edited, f"{edited:,} edited"),
        (len(steady) - edited, f"{len(steady) - edited:,} sent differently"),
        (others, f"{others:,} with a new status"),
        (later, f"{_tokens([later])} on a trigger"),
        (support, f"{plural(support, 'support file')} changed"),
        (gain, f"{_files_that(gain, 'gain')} a rule"),
        (lose, f"{_files_that(lose, 'lose')} a rule"),
        (rescoped, f"{plural(rescoped, 'rule')} rescoped"),
        (len(diff.notices), plural(len(diff.notices), "new notice")),
        (diff.is_reordered, "a new order"),
        (len(diff.elsewhere), _summary_from_elsewhere(diff)),
    )
    return ", ".join(words for count, words in counts if count) or "its text changed"


def _summary_from_elsewhere(diff: AgentDiff) -> str:
    files = [file for start, file in _file_changes(diff) if start]
    other_rows: list[FileRow | RuleRow] = [*_support_rows(diff), *_rule_rows(diff)]
    count = len({file.path for file in files} | {row.path for row in other_rows if row.start})
    details = []
    if tokens := _tokens([file.tokens_after - file.tokens_before for file in files]):
        details.append(tokens)
    if cut := sum(file.after is Status.TRUNCATED and file.before is not Status.TRUNCATED for file in files):
        details.append(f"{cut:,} now cut")
    words = f"{_files_that(count, 'change') if count else 'its text changes'} from another start folder"
    return f"{words} ({', '.join(details)})" if details else words


def _tokens(changes: Sequence[int]) -> str:
    """Word the least and the greatest change. Return nothing if all are 0."""
    if not any(changes):
        return ""
    ends = sorted({min(changes), max(changes)})
    return f"{' to '.join(map(signed, ends))} {'token' if ends in ([1], [-1]) else 'tokens'}"


def _change_later(file: FileChange) -> int:
    return file.trigger_tokens_after - file.trigger_tokens_before


def _files_that(count: int, verb: str) -> str:
    return f"1 file {verb}s" if count == 1 else f"{count:,} files {verb}"


def _comparisons(diff: AgentDiff) -> tuple[Comparison, ...]:
    return diff.here, *diff.elsewhere


def _by_start(diff: AgentDiff) -> list[tuple[str, Comparison]]:
    """Pair each comparison with the working directory to name for it. The one that was asked for goes unnamed."""
    return [("", diff.here), *((other.start, other) for other in diff.elsewhere)]


def _file_changes(diff: AgentDiff) -> list[tuple[str, FileChange]]:
    """Return each file once, with the working directory nearest to the root from which it changes."""
    changes: dict[str, tuple[str, FileChange]] = {}
    for start, comparison in _by_start(diff):
        for file in _read(comparison):
            changes.setdefault(file.path, (start, file))
    return list(changes.values())


def _read(comparison: Comparison) -> list[FileChange]:
    """What starts or stops loading comes first. A link stands for its target."""
    changed = {file.path for file in comparison.files}
    files = (file for file in comparison.files if not file.is_unread and file.link not in changed)
    return sorted(files, key=lambda file: (not file.starts, not file.stops, file.before == file.after))


def _essence(file: FileChange) -> FileChange:
    """Drop what differs between agents: each counts its own frames, and words a routine reason in its own way."""
    reason = file.reason if file.after in _WORTH_A_REASON else ""
    return file._replace(
        tokens_before=0, tokens_after=0, trigger_tokens_before=0, trigger_tokens_after=0, reason=reason
    )


def _group(diffs: list[AgentDiff]) -> Group:
    first = diffs[0]
    rows = []
    for same in zip(*map(_file_changes, diffs), strict=True):
        rows.append(_file_row([file for _, file in same], start=same[0][0]))
    return Group(
        agents=names([diff.agent for diff in diffs]),
        files=[*rows, *_support_rows(first)],
        rules=_rule_rows(first),
        is_reordered=first.is_reordered,
        notices=[notice.message for notice in first.notices],
    )


def _file_row(same: Sequence[FileChange], start: str) -> FileRow:
    """Word one file's change for several agents."""
    file = same[0]
    move = f"{file.before or 'absent'} → {file.after or 'absent'}"
    if file.starts or file.stops:
        what = f"{'starts' if file.starts else 'stops'} loading ({move})"
    elif file.before == file.after:
        what = f"{'edited' if file.edited else 'not edited, but sent differently'} ({file.after})"
    else:
        what = move
    if now := _tokens([each.tokens_after - each.tokens_before for each in same]):
        what += f", {now}"
    if later := _tokens([_change_later(each) for each in same]):
        what += f", {later} on a trigger"
    needs_reason = file.after in _WORTH_A_REASON or (file.before not in (None, file.after) and file.after is not None)
    is_shared = all(each.reason == file.reason for each in same)
    reason = file.reason if needs_reason and is_shared else ""
    return FileRow(file.path, file.after, what, reason, start, file.moved_from)


def _support_rows(diff: AgentDiff) -> list[FileRow]:
    rows: dict[str, FileRow] = {}
    for start, comparison in _by_start(diff):
        for file in comparison.support_files:
            rows.setdefault(file.path, _support_row(file, start))
    return list(rows.values())


def _support_row(file: SupportChange, start: str) -> FileRow:
    what = f"{file.change} ({'binary ' if file.binary else ''}support file of a skill)"
    if tokens := _tokens([file.tokens_after - file.tokens_before]):
        what += f", {tokens} if it is read"
    status = None if file.change is Edit.REMOVED else Status.WAITING
    return FileRow(file.path, status, what, reason="", start=start)


def _rule_rows(diff: AgentDiff) -> list[RuleRow]:
    rules: dict[str, tuple[str, RuleChange]] = {}
    for start, comparison in _by_start(diff):
        for rule in comparison.rules:
            rules.setdefault(rule.path, (start, rule))
    return [row._replace(start=start) for start, rule in rules.values() for row in _rows_of_rule(rule)]


def _rows_of_rule(rule: RuleChange) -> Iterator[RuleRow]:
    if rule.scopes:
        before, after = (", ".join(patterns) or "no pattern" for patterns in rule.scopes)
        yield RuleRow(rule.path, "has a new scope", scopes=(before, after))
    if rule.gained:
        yield RuleRow(rule.path, f"now applies to {plural(len(rule.gained), 'more file')}", "+", rule.gained)
    if rule.lost:
        yield RuleRow(rule.path, f"no longer applies to {plural(len(rule.lost), 'file')}", "-", rule.lost)
    if rule.new_files:
        yield RuleRow(rule.path, f"covers {plural(len(rule.new_files), 'new file')}", "·", rule.new_files)


def _passage(texts: list[tuple[str, TextChange]], remark: str = "") -> Passage:
    """Word one edit for the agents that send it."""
    agents = {sent: list(dict.fromkeys(agent for agent, text in texts if text.sent is sent)) for sent in Sent}
    where = "; ".join(f"{_WHEN[sent]} for {names(agents[sent])}" for sent in Sent if agents[sent])
    # A file that one agent sends twice has the same edit twice.
    shortest = min((text for _, text in texts), key=lambda text: len(text.lines))
    return Passage(shortest.file, where + remark, shortest.lines)
