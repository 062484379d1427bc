"""A diff in the order and the words in which it is told, as text or as Markdown."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from whatloads.agents.places import NAMES
from whatloads.analysis.diff.differ import AgentDiff, FileChange
from whatloads.analysis.diff.rules import RuleChange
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
    """The other start folder from which this holds."""


class RuleRow(NamedTuple):
    path: str
    what: str
    sign: str = ""
    files: tuple[str, ...] = ()
    scopes: tuple[str, str] | None = None
    """Before and after; the repository's text."""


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

    @property
    def has_changed(self) -> bool:
        return any(diff.has_changed for diff in self.diffs)

    @cached_property
    def groups(self) -> list[Group]:
        alike: dict[Hashable, list[AgentDiff]] = {}
        for diff in self.diffs:
            files = tuple(map(_essence, _read(diff)))
            far = tuple((start, _essence(file)) for start, file in _elsewhere(diff))
            if diff.has_changed and (files or far or diff.rules or diff.is_reordered or diff.notices):
                alike.setdefault((files, far, diff.rules, diff.is_reordered, diff.notices), []).append(diff)
        return [_group(diffs) for diffs in alike.values()]

    @cached_property
    def passages(self) -> list[Passage]:
        """Each edit once, however many agents send it; the prompt's own text first."""
        alike: dict[Hashable, list[tuple[str, TextChange]]] = {}
        for sent in Sent:
            for diff in self.diffs:
                for text in diff.texts:
                    if text.sent is sent:
                        alike.setdefault((text.file, text.edits), []).append((diff.agent, text))
        shown = {found[0][1].file for found in alike.values()}
        far: dict[Hashable, list[tuple[str, TextChange]]] = {}
        for diff in self.diffs:
            for text in (text for other in diff.elsewhere for text in other.texts if text.file not in shown):
                far.setdefault((text.file, text.edits), []).append((diff.agent, text))
        return [*map(_passage, alike.values()), *(_passage(found, ", from its own folder") for found in far.values())]

    @cached_property
    def unread(self) -> list[str]:
        """New files that look as if they steer an agent, and that none of these reads."""
        new = ({file.path for file in diff.files if file.is_unread and file.after} for diff in self.diffs)
        return sorted(set.intersection(*new) - {file.path for diff in self.diffs for _, file in _elsewhere(diff)})

    @property
    def nothing_changed(self) -> str:
        """The end of the one line that says so. It holds no text of the repository's."""
        new_files = {file for diff in self.diffs for rule in diff.rules for file in rule.new_files}
        remarks = [f"existing rules cover {plural(len(new_files), 'new file')}"] * bool(new_files)
        remarks += [f"none of them reads {plural(len(self.unread), 'new agent file')}"] * bool(self.unread)
        return "; ".join((f"for {names([diff.agent for diff in self.diffs])}", *remarks)) + "."


def names(agents: Sequence[str]) -> str:
    return series((NAMES[agent] for agent in agents), most=len(NAMES))


def change_in_tokens(diff: AgentDiff) -> str:
    return signed(change) if (change := diff.tokens_after - diff.tokens_before) else "0"


def summary(diff: AgentDiff) -> str:
    if not diff.has_changed:
        return "no change"
    files = _read(diff)
    starts, stops = sum(file.starts for file in files), sum(file.stops for file in files)
    steady = [file for file in files if file.before == file.after and not (file.starts or file.stops)]
    edited = sum(file.edited for file in steady)
    later = sum(map(_change_later, files))
    gain = len({file for rule in diff.rules for file in rule.gained})
    lose = len({file for rule in diff.rules for file in rule.lost})
    counts = (
        (starts, f"{_files_that(starts, 'start')} loading"),
        (stops, f"{_files_that(stops, 'stop')} loading"),
        (edited, f"{edited:,} edited"),
        (len(steady) - edited, f"{len(steady) - edited:,} sent differently"),
        (others := len(files) - starts - stops - len(steady), f"{others:,} with a new status"),
        (later, f"{_tokens([later])} on a trigger"),
        (gain, f"{_files_that(gain, 'gain')} a rule"),
        (lose, f"{_files_that(lose, 'lose')} a rule"),
        (rescoped := sum(bool(rule.scopes) for rule in diff.rules), f"{plural(rescoped, 'rule')} rescoped"),
        (len(diff.notices), plural(len(diff.notices), "new notice")),
        (diff.is_reordered, "a new order"),
        (len(diff.elsewhere), _summary_from_elsewhere(diff)),
    )
    return ", ".join(words for count, words in counts if count) or "its text changed"


def _summary_from_elsewhere(diff: AgentDiff) -> str:
    files = [file for _, file in _elsewhere(diff)]
    cut = sum(file.after is Status.TRUNCATED and file.before is not Status.TRUNCATED for file in files)
    tokens = _tokens([file.tokens_after - file.tokens_before for file in files])
    details = ", ".join(filter(None, (tokens, f"{cut:,} now cut" * bool(cut))))
    return f"{_files_that(len(files), 'change')} from another start folder" + f" ({details})" * bool(details)


def _tokens(changes: Sequence[int]) -> str:
    """The least and the greatest; nothing if all are 0."""
    if not any(changes):
        return ""
    ends = sorted({min(changes), max(changes)})
    return f"{' to '.join(map(signed, ends))} token" + "s" * (ends not in ([1], [-1]))


def _change_later(file: FileChange) -> int:
    return file.trigger_tokens_after - file.trigger_tokens_before


def _elsewhere(diff: AgentDiff) -> list[tuple[str, FileChange]]:
    """Each file once, with the start folder nearest to the root."""
    found: dict[str, tuple[str, FileChange]] = {}
    for other in diff.elsewhere:
        changed = {file.path for file in other.files}
        for file in other.files:
            if file.link not in changed:
                found.setdefault(file.path, (other.start, file))
    return list(found.values())


def _files_that(count: int, verb: str) -> str:
    return f"{plural(count, 'file')} {verb}" + "s" * (count == 1)


def _read(diff: AgentDiff) -> list[FileChange]:
    """What starts or stops loading comes first. A link stands for its target."""
    changed = {file.path for file in diff.files}
    found = (file for file in diff.files if not file.is_unread and file.link not in changed)
    return sorted(found, key=lambda file: (not file.starts, not file.stops, file.before == file.after))


def _essence(file: FileChange) -> FileChange:
    """Agents count their own frames, and word a routine reason in their own ways."""
    file = file._replace(tokens_before=0, tokens_after=0, trigger_tokens_before=0, trigger_tokens_after=0)
    return file._replace(reason=file.reason * (file.after in _WORTH_A_REASON))


def _group(diffs: list[AgentDiff]) -> Group:
    first = diffs[0]
    rows = [_file_row(same) for same in zip(*map(_read, diffs), strict=True)]
    for same in zip(*map(_elsewhere, diffs), strict=True):
        rows.append(_file_row([file for _, file in same])._replace(start=same[0][0]))
    return Group(
        names([diff.agent for diff in diffs]),
        rows,
        [row for rule in first.rules for row in _rule_rows(rule)],
        first.is_reordered,
        [notice.message for notice in first.notices],
    )


def _file_row(same: Sequence[FileChange]) -> FileRow:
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
    return FileRow(file.path, file.after, what, file.reason * (needs_reason and is_shared))


def _rule_rows(rule: RuleChange) -> Iterator[RuleRow]:
    if rule.scopes:
        before, after = (", ".join(patterns) or "no pattern" for patterns in rule.scopes)
        yield RuleRow(rule.path, "has a new scope", scopes=(before, after))
    if rule.gained:
        yield RuleRow(rule.path, f"now applies to {plural(len(rule.gained), 'more file')}", "+", rule.gained)
    if rule.lost:
        yield RuleRow(rule.path, f"no longer applies to {plural(len(rule.lost), 'file')}", "-", rule.lost)
    if rule.new_files:
        yield RuleRow(rule.path, f"covers {plural(len(rule.new_files), 'new file')}", "·", rule.new_files)


def _passage(found: list[tuple[str, TextChange]], remark: str = "") -> Passage:
    agents = {sent: list(dict.fromkeys(agent for agent, text in found if text.sent is sent)) for sent in Sent}
    where = "; ".join(f"{_WHEN[sent]} for {names(agents[sent])}" for sent in Sent if agents[sent])
    # A file that one agent sends twice has the same edit twice.
    shortest = min((text for _, text in found), key=lambda text: len(text.lines))
    return Passage(shortest.file, where + remark, shortest.lines)
