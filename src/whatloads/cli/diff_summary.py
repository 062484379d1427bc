"""This module orders, groups and words a diff. `diff_text` and `diff_markdown` lay the same summary out.

Fields that may quote the repository are kept apart from our own wording, because each format must escape them.
"""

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
from whatloads.checks.changes.findings import FindingChanges
from whatloads.checks.changes.price import Price
from whatloads.checks.changes.review import Gate
from whatloads.model import Status
from whatloads.presentation.signs import signed, token_change
from whatloads.wording import plural, series

_STATUSES_THAT_NEED_A_REASON = (Status.BROKEN, Status.TRUNCATED, Status.SHADOWED, Status.EXCLUDED)
_HOW_SENT = {Sent.PROMPT: "in the prompt", Sent.INDEX: "in an index", Sent.LATER: "sent on a trigger"}


class FileRow(NamedTuple):
    """One line about a file that changed."""

    path: str
    status: Status | None
    """The status after the change, or None if the file is gone."""
    description: str
    reason: str = ""
    """The reason for the new status. It may quote the repository."""
    other_working_dir: str = ""
    """This is set if the change shows only when the agent starts in another folder."""
    moved_from: str | None = None


class RuleRow(NamedTuple):
    """One line about a rule whose patterns changed, or that applies to other files than before."""

    path: str
    description: str
    other_working_dir: str
    """This is empty unless the change shows only when the agent starts in another folder."""
    bullet: str = ""
    """The symbol that goes before each of the `files`."""
    files: tuple[str, ...] = ()
    scopes: tuple[str, str] | None = None
    """The patterns before and after. They quote the repository."""


class AgentGroup(NamedTuple):
    """The changes of one or more agents for which they are the same."""

    agent_names: str
    files: list[FileRow]
    rules: list[RuleRow]
    is_reordered: bool
    notices: list[str]


class TextEdit(NamedTuple):
    """The changed lines of one file."""

    path: str
    description: str
    """It says how the text is sent, and by which agents."""
    lines: tuple[str, ...]


class _AgentTextChange(NamedTuple):
    agent: str
    change: TextChange


class _LocatedFileChange(NamedTuple):
    change: FileChange
    other_working_dir: str


@dataclass(frozen=True)
class DiffSummary:
    before_label: str
    after_label: str
    working_dir: str
    chosen_because: str
    """Why these agents were compared. It is empty if the user named them."""
    diffs: Sequence[AgentDiff]
    not_compared: Sequence[NotCompared]
    prices: dict[str, list[Price]]
    findings: FindingChanges
    gate: Gate | None

    @property
    def has_changed(self) -> bool:
        """Whether anything changed for an agent, or is known to have changed but could not be compared."""
        return any(map(self.has_changed_for, self.diffs)) or any(item.changed for item in self.not_compared)

    def has_changed_for(self, diff: AgentDiff) -> bool:
        return diff.has_changed or not self.prices[diff.agent][0].is_free

    @property
    def is_no_change(self) -> bool:
        """Whether everything was compared, and nothing differs."""
        return not self.has_changed and not self.not_compared

    @cached_property
    def agent_groups(self) -> list[AgentGroup]:
        diffs_by_changes: dict[Hashable, list[AgentDiff]] = {}
        for diff in self.diffs:
            changes = (
                tuple(_without_agent_details(file) for file in _file_changes(diff)),
                tuple(_support_file_rows(diff)),
                tuple(_rule_rows(diff)),
                diff.is_reordered,
                diff.notices,
            )
            if diff.has_changed and any(changes):
                diffs_by_changes.setdefault(changes, []).append(diff)
        return [_agent_group(diffs) for diffs in diffs_by_changes.values()]

    @cached_property
    def text_edits(self) -> list[TextEdit]:
        """Each edit appears once, however many agents send it. Edits to the prompt's own text come first."""
        here = [_AgentTextChange(diff.agent, change) for diff in self.diffs for change in diff.here.texts]
        here.sort(key=lambda item: list(Sent).index(item.change.sent))
        elsewhere = [
            _AgentTextChange(diff.agent, change)
            for diff in self.diffs
            for comparison in diff.elsewhere
            for change in comparison.texts
        ]
        groups_here = _group_by_edit(here)
        edits = [_text_edit(group) for group in groups_here.values()]
        for edit_key, group in _group_by_edit(elsewhere).items():
            if edit_key not in groups_here:
                edits.append(_text_edit(group, remark=", from another working directory"))
        return edits

    @cached_property
    def new_unread_files(self) -> list[str]:
        """The new files that look like instruction files, but that none of these agents reads."""
        unread_by_each = [
            {file.path for file in diff.here.files if file.is_unread and file.after} for diff in self.diffs
        ]
        skipped_paths = {item.path for item in self.skipped}
        return sorted(set.intersection(*unread_by_each) - self._reported_paths - skipped_paths)

    @cached_property
    def skipped(self) -> list[Skipped]:
        """The changed files that were compared for no agent, because of the folder that they lie in."""
        return sorted({item for diff in self.diffs for item in diff.skipped if item.path not in self._reported_paths})

    @cached_property
    def _reported_paths(self) -> set[str]:
        comparisons = [comparison for diff in self.diffs for comparison in (diff.here, *diff.elsewhere)]
        return {path for comparison in comparisons for path in comparison.paths}

    @property
    def no_change_ending(self) -> str:
        """The end of the sentence "No change from A to B". It never quotes the repository."""
        clauses = [f"for {_agent_names([diff.agent for diff in self.diffs])}"]
        if new_files := {file for diff in self.diffs for rule in diff.here.rules for file in rule.new_files}:
            clauses.append(f"existing rules cover {plural(len(new_files), 'new file')}")
        if self.new_unread_files:
            clauses.append(f"none of them reads {plural(len(self.new_unread_files), 'new agent file')}")
        return "; ".join(clauses) + "."

    def overview(self, diff: AgentDiff) -> str:
        """Return a few words on what changed for one agent. They never quote the repository."""
        if self.has_changed_for(diff):
            return ", ".join(_overview_clauses(diff)) or "its text changed"
        return "identical in what could be compared" if self.not_compared else "no change"


def change_in_tokens(diff: AgentDiff) -> str:
    change = diff.here.tokens_after - diff.here.tokens_before
    return signed(change) if change else "0"


def _overview_clauses(diff: AgentDiff) -> Iterator[str]:
    files = _changes_of_read_files(diff.here)
    yield from _file_clauses(files)
    if trigger_growth := sum(_trigger_token_growth(file) for file in files):
        yield f"{_token_range([trigger_growth])} on a trigger"
    if diff.here.support_files:
        yield f"{plural(len(diff.here.support_files), 'support file')} changed"
    yield from _rule_clauses(diff.here.rules)
    if diff.notices:
        yield plural(len(diff.notices), "new notice")
    if diff.is_reordered:
        yield "a new order"
    if diff.elsewhere:
        yield _other_working_dirs_clause(diff)


def _file_clauses(files: Sequence[FileChange]) -> Iterator[str]:
    if starting_count := sum(file.starts for file in files):
        yield f"{_files_with_verb(starting_count, 'start')} loading"
    if stopping_count := sum(file.stops for file in files):
        yield f"{_files_with_verb(stopping_count, 'stop')} loading"
    other_files = [file for file in files if not file.starts and not file.stops]
    same_status = [file for file in other_files if file.before == file.after]
    if edited_count := sum(file.edited for file in same_status):
        yield f"{edited_count:,} edited"
    if unedited_count := len(same_status) - edited_count:
        yield f"{unedited_count:,} sent differently"
    if new_status_count := len(other_files) - len(same_status):
        yield f"{new_status_count:,} with a new status"


def _rule_clauses(rules: Sequence[RuleChange]) -> Iterator[str]:
    if gaining_files := {file for rule in rules for file in rule.gained}:
        yield f"{_files_with_verb(len(gaining_files), 'gain')} a rule"
    if losing_files := {file for rule in rules for file in rule.lost}:
        yield f"{_files_with_verb(len(losing_files), 'lose')} a rule"
    if rescoped_rules := [rule for rule in rules if rule.scopes]:
        yield f"{plural(len(rescoped_rules), 'rule')} rescoped"


def _other_working_dirs_clause(diff: AgentDiff) -> str:
    files = [file.change for file in _file_changes(diff) if file.other_working_dir]
    other_rows: list[FileRow | RuleRow] = [*_support_file_rows(diff), *_rule_rows(diff)]
    changed_paths = {file.path for file in files} | {row.path for row in other_rows if row.other_working_dir}
    subject = _files_with_verb(len(changed_paths), "change") if changed_paths else "its text changes"
    clause = f"{subject} from another working directory"

    details = []
    if tokens := _token_range([_token_growth(file) for file in files]):
        details.append(tokens)
    if cut_count := sum(file.after is Status.TRUNCATED and file.before is not Status.TRUNCATED for file in files):
        details.append(f"{cut_count:,} now cut")
    return f"{clause} ({', '.join(details)})" if details else clause


def _comparisons_by_working_dir(diff: AgentDiff) -> dict[str, Comparison]:
    """The working directory that the user asked for comes first. Its key is empty, because it is never named."""
    return {"": diff.here} | {comparison.start: comparison for comparison in diff.elsewhere}


def _file_changes(diff: AgentDiff) -> list[_LocatedFileChange]:
    """Return each changed file once, with the working directory nearest to the root from which it changes."""
    changes: dict[str, _LocatedFileChange] = {}
    for working_dir, comparison in _comparisons_by_working_dir(diff).items():
        for file in _changes_of_read_files(comparison):
            changes.setdefault(file.path, _LocatedFileChange(file, working_dir))
    return list(changes.values())


def _changes_of_read_files(comparison: Comparison) -> list[FileChange]:
    """Return the changes to files that the agent reads, beginning with those that start or stop loading.

    If both a link and its target changed, only the link is kept.
    """
    changed_paths = {file.path for file in comparison.files}
    files = [file for file in comparison.files if not file.is_unread and file.link not in changed_paths]
    return sorted(files, key=lambda file: (not file.starts, not file.stops, file.before == file.after))


def _without_agent_details(file: _LocatedFileChange) -> _LocatedFileChange:
    """Drop what always differs between agents: each adds its own tokens, and words a routine reason in its own way."""
    reason = file.change.reason if file.change.after in _STATUSES_THAT_NEED_A_REASON else ""
    change = file.change._replace(
        tokens_before=0, tokens_after=0, trigger_tokens_before=0, trigger_tokens_after=0, reason=reason
    )
    return _LocatedFileChange(change, file.other_working_dir)


def _agent_group(diffs: Sequence[AgentDiff]) -> AgentGroup:
    """Merge diffs that have the same changes in the same order."""
    first = diffs[0]
    changes_by_agent = [_file_changes(diff) for diff in diffs]
    file_rows = [_file_row(same_file) for same_file in zip(*changes_by_agent, strict=True)]
    return AgentGroup(
        agent_names=_agent_names([diff.agent for diff in diffs]),
        files=[*file_rows, *_support_file_rows(first)],
        rules=_rule_rows(first),
        is_reordered=first.is_reordered,
        notices=[notice.message for notice in first.notices],
    )


def _file_row(same_file: Sequence[_LocatedFileChange]) -> FileRow:
    """Word one file's change, given how it appears to each agent of a group."""
    changes = [located.change for located in same_file]
    file = changes[0]
    description = _describe_change(file)
    if tokens := _token_range([_token_growth(change) for change in changes]):
        description += f", {tokens}"
    if trigger_tokens := _token_range([_trigger_token_growth(change) for change in changes]):
        description += f", {trigger_tokens} on a trigger"

    has_new_status = file.before is not None and file.after is not None and file.before != file.after
    needs_reason = has_new_status or file.after in _STATUSES_THAT_NEED_A_REASON
    agents_share_reason = all(change.reason == file.reason for change in changes)
    return FileRow(
        path=file.path,
        status=file.after,
        description=description,
        reason=file.reason if needs_reason and agents_share_reason else "",
        other_working_dir=same_file[0].other_working_dir,
        moved_from=file.moved_from,
    )


def _describe_change(file: FileChange) -> str:
    transition = f"{file.before or 'absent'} → {file.after or 'absent'}"
    if file.starts:
        return f"starts loading ({transition})"
    if file.stops:
        return f"stops loading ({transition})"
    if file.before != file.after:
        return transition
    if file.edited:
        return f"edited ({file.after})"
    return f"not edited, but sent differently ({file.after})"


def _support_file_rows(diff: AgentDiff) -> list[FileRow]:
    rows: dict[str, FileRow] = {}
    for working_dir, comparison in _comparisons_by_working_dir(diff).items():
        for file in comparison.support_files:
            rows.setdefault(file.path, _support_file_row(file, working_dir))
    return list(rows.values())


def _support_file_row(file: SupportChange, other_working_dir: str) -> FileRow:
    noun = "binary support file" if file.binary else "support file"
    description = f"{file.change} ({noun} of a skill)"
    if tokens := _token_range([_token_growth(file)]):
        description += f", {tokens} if it is read"
    status = None if file.change is Edit.REMOVED else Status.WAITING
    return FileRow(file.path, status, description, other_working_dir=other_working_dir)


def _rule_rows(diff: AgentDiff) -> list[RuleRow]:
    rows_by_rule: dict[str, list[RuleRow]] = {}
    for working_dir, comparison in _comparisons_by_working_dir(diff).items():
        for rule in comparison.rules:
            rows_by_rule.setdefault(rule.path, list(_rows_of_rule(rule, working_dir)))
    return [row for rows in rows_by_rule.values() for row in rows]


def _rows_of_rule(rule: RuleChange, other_working_dir: str) -> Iterator[RuleRow]:
    if rule.scopes:
        before, after = (", ".join(patterns) or "no pattern" for patterns in rule.scopes)
        yield RuleRow(rule.path, "has a new scope", other_working_dir, scopes=(before, after))
    if rule.gained:
        description = f"now applies to {plural(len(rule.gained), 'more file')}"
        yield RuleRow(rule.path, description, other_working_dir, bullet="+", files=rule.gained)
    if rule.lost:
        description = f"no longer applies to {plural(len(rule.lost), 'file')}"
        yield RuleRow(rule.path, description, other_working_dir, bullet="-", files=rule.lost)
    if rule.new_files:
        description = f"covers {plural(len(rule.new_files), 'new file')}"
        yield RuleRow(rule.path, description, other_working_dir, bullet="·", files=rule.new_files)


def _group_by_edit(items: Sequence[_AgentTextChange]) -> dict[Hashable, list[_AgentTextChange]]:
    """Group the changes that add and remove the same lines in the same file."""
    groups: dict[Hashable, list[_AgentTextChange]] = {}
    for item in items:
        groups.setdefault((item.change.file, item.change.edits), []).append(item)
    return groups


def _text_edit(group: Sequence[_AgentTextChange], remark: str = "") -> TextEdit:
    """Word one edit for all the agents that send it."""
    clauses = []
    for sent in Sent:
        if agents := list(dict.fromkeys(item.agent for item in group if item.change.sent is sent)):
            clauses.append(f"{_HOW_SENT[sent]} for {_agent_names(agents)}")
    # If an agent sends a file twice, its diff has the same edit twice. The shortest diff has it once.
    shortest = min((item.change for item in group), key=lambda change: len(change.lines))
    return TextEdit(shortest.file, "; ".join(clauses) + remark, shortest.lines)


def _token_growth(file: FileChange | SupportChange) -> int:
    return file.tokens_after - file.tokens_before


def _trigger_token_growth(file: FileChange) -> int:
    return file.trigger_tokens_after - file.trigger_tokens_before


def _token_range(changes: Sequence[int]) -> str:
    """Return a text such as "+3 tokens" or "+3 to +5 tokens". It is empty if every change is 0."""
    return token_change(min(changes), max(changes)) if any(changes) else ""


def _files_with_verb(count: int, verb: str) -> str:
    """Return a text such as "1 file starts" or "2 files start"."""
    return f"1 file {verb}s" if count == 1 else f"{count:,} files {verb}"


def _agent_names(agents: Sequence[str]) -> str:
    return series((NAMES[agent] for agent in agents), most=len(NAMES))
