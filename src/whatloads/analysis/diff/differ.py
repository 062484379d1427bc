"""How one agent's context differs between two revisions."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from whatloads import paths
from whatloads.analysis.diff.other_starts import other_starts
from whatloads.analysis.diff.rules import RuleChange, SourceFiles
from whatloads.analysis.diff.sides import Side
from whatloads.analysis.diff.text import TextChange, Texts, is_reordered, text_changes
from whatloads.analysis.several import put_to
from whatloads.disk.git import GitError
from whatloads.errors import UsageError
from whatloads.model import Context, Notice, Status
from whatloads.situation import Setting
from whatloads.wording import plural

_UNREAD = (None, Status.IGNORED)
_MOST_OTHER_STARTS = 20


class FileChange(NamedTuple):
    path: str
    before: Status | None
    """None where the file is absent."""
    after: Status | None
    starts: bool
    """Whether its own text, and not just its line in an index, comes into the prompt."""
    stops: bool
    text_changed: bool
    """Whether the text that it sends, now or on a trigger, differs."""
    tokens_before: int
    tokens_after: int
    reason: str
    """For its status afterwards."""
    link: str | None
    """The link through which the agent reaches it, or did."""
    edited: bool
    """Whether the file's own text differs."""
    trigger_tokens_before: int
    """What it holds back until a trigger."""
    trigger_tokens_after: int

    @property
    def is_unread(self) -> bool:
        """It came or went in a place that this agent does not read."""
        return self.before in _UNREAD and self.after in _UNREAD


class FromElsewhere(NamedTuple):
    """The changes that the agent meets only when it starts in another folder."""

    start: str
    tokens_before: int
    tokens_after: int
    files: tuple[FileChange, ...]
    texts: tuple[TextChange, ...]


@dataclass(frozen=True, slots=True)
class AgentDiff:
    agent: str
    tokens_before: int
    tokens_after: int
    files: tuple[FileChange, ...]
    rules: tuple[RuleChange, ...]
    texts: tuple[TextChange, ...]
    is_reordered: bool
    notices: tuple[Notice, ...]
    """Those that only the second side gives."""
    caveats: tuple[str, ...]
    """What could not be answered as it was asked."""
    elsewhere: tuple[FromElsewhere, ...]

    @property
    def has_changed(self) -> bool:
        return bool(
            self.texts
            or self.elsewhere
            or self.notices
            or self.is_reordered
            or self.tokens_before != self.tokens_after
            or any(not file.is_unread for file in self.files)
            or any(rule.gained or rule.lost or rule.scopes for rule in self.rules)
        )


class Differ:
    def __init__(self, before: Side, after: Side, settings: tuple[Setting, ...]) -> None:
        self._sides = before, after
        self._settings = settings
        self._source_files = SourceFiles(before, after)

    def of(self, agent: str) -> AgentDiff:
        (before, after), caveats = self._contexts(agent)
        old, new = Texts(before, self._sides[0].disk), Texts(after, self._sides[1].disk)
        texts = tuple(text_changes(old, new))
        known = {(notice.path, notice.text) for notice in before.notices}
        folders = other_starts(self._sides, (before, after))
        if untried := len(folders[_MOST_OTHER_STARTS:]):
            caveats.append(f"Agent files changed in {plural(untried, 'more start folder')}; --dir compares from one.")
        elsewhere = (self._from(folder, (before, after)) for folder in folders[:_MOST_OTHER_STARTS])
        return AgentDiff(
            agent,
            before.tokens,
            after.tokens,
            tuple(self._files(old, new, texts)),
            tuple(self._source_files.changes(before, after)),
            texts,
            is_reordered(old, new),
            tuple(notice for notice in after.warnings if (notice.path, notice.text) not in known),
            (*caveats, *_unusable_skills(before, after)),
            tuple(filter(None, elsewhere)),
        )

    def _from(self, folder: str, asked: Sequence[Context]) -> FromElsewhere | None:
        """A side that lacks the folder starts in the nearest above it."""
        sides = []
        for side, context in zip(self._sides, asked, strict=True):
            start = next(filter(side.disk.is_folder, paths.upward(folder)))
            try:
                sides.append(
                    Texts(side.project.context(replace(context.situation, start=start), survey=False), side.disk)
                )
            except GitError:
                raise
            except UsageError:  # an option names something that is not to be found from there
                return None
        old, new = sides
        texts = [text for text in text_changes(old, new) if _is_out_of_reach(text.path, asked)]
        changes = self._files(old, new, texts)
        if not (files := tuple(file for file in changes if not file.is_unread and _is_out_of_reach(file.path, asked))):
            return None
        return FromElsewhere(asked[1].naming.show(folder), old.context.tokens, new.context.tokens, files, tuple(texts))

    def _contexts(self, agent: str) -> tuple[list[Context], list[str]]:
        """A side that lacks the chosen agent definition or application is asked without it."""
        contexts: list[Context] = []
        caveats: list[str] = []
        for side in self._sides:
            situation = put_to(replace(side.situation, settings=self._settings), agent)
            try:
                contexts.append(side.project.context(situation))
            except UsageError as fault:
                if caveats or isinstance(fault, GitError):
                    raise
                contexts.append(side.project.context(replace(situation, persona=None, settings=())))
                caveats.append(f"In {side.name}, --persona and --set are left out: {fault}")
        return contexts, caveats

    def _files(self, first: Texts, second: Texts, texts: Iterable[TextChange]) -> Iterator[FileChange]:
        before, after, edited = first.context, second.context, {text.path for text in texts}
        for path in sorted(before.verdicts.keys() | after.verdicts.keys() | edited):
            old, new = _status(self._sides[0], before, path), _status(self._sides[1], after, path)
            verdict = after.verdicts.get(path)
            text_changed = path in edited or (verdict is not None and verdict.link in edited)
            if old != new or (text_changed and verdict):
                reason = verdict.reason if verdict else "nothing leads the agent to this file." if new else ""
                was, now = _loads(before, path, old), _loads(after, path, new)
                tokens = before.tokens_of(path), after.tokens_of(path)
                link = known.link if (known := verdict or before.verdicts.get(path)) else None
                moves, later = (now and not was, was and not now), (first.tokens_later(path), second.tokens_later(path))
                is_edited = first.own(path) != second.own(path)
                yield FileChange(path, old, new, *moves, text_changed, *tokens, reason, link, is_edited, *later)


def _is_out_of_reach(path: str, asked: Sequence[Context]) -> bool:
    verdicts = filter(None, (context.verdicts.get(path) for context in asked))
    return all(verdict.status is Status.IGNORED for verdict in verdicts)


def _unusable_skills(before: Context, after: Context) -> Iterator[str]:
    """A mistyped --use-skill would otherwise pass for no change."""
    for notice in after.notices:
        if any(f'"{name}"' in notice.text for name in after.situation.skills) and notice in before.notices:
            yield notice.message


def _loads(context: Context, path: str, status: Status | None) -> bool:
    """A skill is truncated too where only its description is cut."""
    if status is Status.TRUNCATED:
        return any(not part.is_entry for part in context.parts_of(path))
    return status is Status.LOADED


def _status(side: Side, context: Context, path: str) -> Status | None:
    """A file that nothing imports any longer has no verdict, but is still there."""
    if verdict := context.verdicts.get(path):
        return verdict.status
    return Status.IGNORED if side.disk.kind(context.naming.locate(path)) else None
