"""Works out how one agent's context differs between two revisions."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from whatloads import paths
from whatloads.analysis import support
from whatloads.analysis.diff.omissions import Cause, NotCompared, not_compared
from whatloads.analysis.diff.other_starts import OtherStarts, Skipped
from whatloads.analysis.diff.rules import RuleChange, SourceFiles
from whatloads.analysis.diff.sides import Side, changed_files, differs
from whatloads.analysis.diff.support_files import SupportChange, skills_of, support_changes
from whatloads.analysis.diff.text import Sent, TextChange, Texts, is_reordered, renames, text_changes, text_pairs
from whatloads.analysis.diff.unaffected import UnaffectedFolders
from whatloads.analysis.several import for_agent
from whatloads.disk.git import GitError
from whatloads.engine.chat_kinds import UnknownSubagentError
from whatloads.errors import UsageError
from whatloads.model import Context, Notice, Owner, Skill, Status
from whatloads.scenario import Setting

_UNREAD = (None, Status.IGNORED)


class FileChange(NamedTuple):
    path: str
    before: Status | None
    """It is None where the file is absent."""
    after: Status | None
    starts: bool
    """Whether its own text, and not just its line in an index, comes into the prompt."""
    stops: bool
    text_changed: bool
    """Whether the text that it sends, now or on a trigger, differs."""
    tokens_before: int
    tokens_after: int
    reason: str
    """The reason for its status afterwards."""
    link: str | None
    """The link through which the agent reaches it, or did."""
    edited: bool
    """Whether the file's own text differs."""
    trigger_tokens_before: int
    """The tokens that the file would add after a trigger."""
    trigger_tokens_after: int
    moved_from: str | None
    """The deleted file that had this new file's text."""

    @property
    def is_unread(self) -> bool:
        """Whether it was added or removed in a place that this agent does not read."""
        return self.before in _UNREAD and self.after in _UNREAD


@dataclass(frozen=True, slots=True)
class Comparison:
    """What differs for an agent that starts in one folder."""

    start: str
    tokens_before: int
    tokens_after: int
    files: tuple[FileChange, ...]
    rules: tuple[RuleChange, ...]
    support_files: tuple[SupportChange, ...]
    texts: tuple[TextChange, ...]

    @property
    def has_changes(self) -> bool:
        return bool(
            self.texts
            or self.support_files
            or any(not file.is_unread for file in self.files)
            or any(rule.gained or rule.lost or rule.scopes for rule in self.rules)
        )

    @property
    def paths(self) -> set[str]:
        """The files whose change this comparison reports."""
        read = [file for file in self.files if not file.is_unread]
        return {
            *(file.path for file in read),
            *(rule.path for rule in self.rules),
            *(file.path for file in self.support_files),
            *(text.path for text in self.texts),
        }

    def only(self, wanted: Collection[str]) -> "Comparison":
        return replace(
            self,
            files=tuple(file for file in self.files if file.path in wanted and not file.is_unread),
            rules=tuple(rule for rule in self.rules if rule.path in wanted),
            support_files=tuple(file for file in self.support_files if file.path in wanted),
            texts=tuple(text for text in self.texts if text.path in wanted),
        )


@dataclass(frozen=True, slots=True)
class AgentDiff:
    agent: str
    here: Comparison
    """The changes from the working directory that was asked for."""
    elsewhere: tuple[Comparison, ...]
    """The further changes that the agent meets when it starts in another folder."""
    is_reordered: bool
    notices: tuple[Notice, ...]
    """The notices that only the second side gives."""
    caveats: tuple[str, ...]
    """What could not be answered as it was asked."""
    skipped: tuple[Skipped, ...]

    @property
    def has_changed(self) -> bool:
        return bool(
            self.here.has_changes
            or self.here.tokens_before != self.here.tokens_after
            or self.elsewhere
            or self.notices
            or self.is_reordered
        )


class Differ:
    def __init__(self, before: Side, after: Side, settings: tuple[Setting, ...]) -> None:
        self._sides = before, after
        self._settings = settings
        self._source_files = SourceFiles(before, after)
        self._changed_files = changed_files(before, after)
        self._not_compared: dict[str, NotCompared] = {}
        self.asked: dict[str, Sequence[Context]] = {}
        """For each agent that has been compared, its context on both sides from the asked working directory."""

    def of(self, agent: str) -> AgentDiff:
        contexts, caveats = self._contexts(agent)
        before, after = self.asked[agent] = contexts
        old, new = Texts(self._sides[0], before), Texts(self._sides[1], after)
        here = self._compare(old, new, known_skills=(), reported=())
        other_starts = OtherStarts(self._sides, contexts)
        known_skills = skills_of(before, after)
        elsewhere = []
        for folder in self._maybe_affected(other_starts.to_compare(), contexts):
            comparison = self._compare_from(folder, contexts, here, known_skills)
            if comparison and comparison.has_changes:
                elsewhere.append(comparison)
        covered = here.paths.union(*(comparison.paths for comparison in elsewhere))
        unread = [path for path in self._changed_files if path not in covered and _is_out_of_reach(path, contexts)]
        known_notices = {(notice.path, notice.text) for notice in before.notices}
        return AgentDiff(
            agent=agent,
            here=here,
            elsewhere=tuple(elsewhere),
            is_reordered=is_reordered(old, new),
            notices=tuple(notice for notice in after.warnings if (notice.path, notice.text) not in known_notices),
            caveats=(*caveats, *self._unusable_skills(before, after)),
            skipped=tuple(other_starts.skipped(unread)),
        )

    def not_compared(self) -> list[NotCompared]:
        """Return what could not be compared for the agents that were asked so far."""
        by_path = self._source_files.given_up | self._not_compared
        by_path |= {omission.path: omission for omission in not_compared(*self._sides)}
        return sorted(by_path.values())

    def _maybe_affected(self, folders: list[str], asked: Sequence[Context]) -> list[str]:
        """Leave out the working directories from which the agent is certain to meet no change."""
        if not self._changed_files:
            return []
        if self._source_files.has_moves:
            return folders
        unaffected = UnaffectedFolders(self._sides, asked, self._changed_files)
        return [folder for folder in folders if not unaffected.includes(folder)]

    def _unusable_skills(self, before: Context, after: Context) -> Iterator[str]:
        """Yield why a `--use-skill` loads nothing on both sides, or a mistyped name would pass for no change."""
        if not after.scenario.skills:
            return
        project = self._sides[1].project
        empty_chat = replace(after.scenario, skills=(), message="")
        without_skill = project.context(empty_chat, explain_unread=False)
        for name in after.scenario.skills:
            with_skill = project.context(replace(empty_chat, skills=(name,)), explain_unread=False)
            if with_skill.owned_by(Owner.USER) != without_skill.owned_by(Owner.USER):
                continue
            for notice in with_skill.notices:
                if notice not in without_skill.notices and notice in before.notices:
                    yield notice.message

    def _compare(self, old: Texts, new: Texts, known_skills: Collection[str], reported: Collection[str]) -> Comparison:
        """The lines of the `reported` files are not compared again."""
        before, after = old.context, new.context
        rules = tuple(self._source_files.changes(old, new))
        rescoped = {rule.path: (*rule.scopes.before, *rule.scopes.after) for rule in rules if rule.scopes}
        pairs = list(text_pairs(old, new, rescoped))
        resent = {pair.path for pair in pairs}
        skills = [skill for path, skill in skills_of(before, after).items() if path not in known_skills]
        self._record_limits(old, skills)
        self._record_limits(new, skills)
        support_files = []
        for support_file, pair in support_changes(old, new, skills):
            support_files.append(support_file)
            pairs.append(pair)

        origins = renames(old, new, pairs)
        renamed = {*origins, *origins.values()}
        pairs = [pair for pair in pairs if pair.path not in renamed or pair.sent is Sent.INDEX]
        return Comparison(
            start=after.naming.show(after.scenario.working_dir),
            tokens_before=before.tokens,
            tokens_after=after.tokens,
            files=tuple(_file_changes(old, new, resent, origins)),
            rules=rules,
            support_files=tuple(support_files),
            texts=tuple(text_changes(old, new, (pair for pair in pairs if pair.path not in reported))),
        )

    def _record_limits(self, side: Texts, skills: Sequence[Skill]) -> None:
        """Name each file or folder that has changed, and that a limit of whatloads kept out of the comparison."""
        hits = list(side.context.limits_hit)
        for skill in skills:
            if self._has_changes_in(side.file(paths.parent(skill.path))):
                hits += support.limits_hit(side.disk, side.context, skill)
        for hit in hits:
            if self._has_changes_in(side.file(hit.path)):
                reason = f"It changed, but whatloads could not analyse it, because {hit.limit}."
                self._not_compared[hit.path] = NotCompared(hit.path, Cause.LIMIT, True, reason)

    def _has_changes_in(self, file_or_folder: str) -> bool:
        place = "" if file_or_folder == "." else file_or_folder
        return any(paths.is_within(path, place) for path in self._changed_files)

    def _compare_from(
        self, folder: str, asked: Sequence[Context], here: Comparison, known_skills: Collection[str]
    ) -> Comparison | None:
        """Return the changes that `here` does not report. A side that lacks the folder starts in the nearest above."""
        shown = asked[1].naming.show(folder)
        texts = []
        for side, context in zip(self._sides, asked, strict=True):
            working_dir = next(filter(side.disk.is_folder, paths.upward(folder)))
            scenario = replace(context.scenario, working_dir=working_dir)
            try:
                texts.append(Texts(side, side.project.context(scenario, explain_unread=False)))
            except GitError:
                raise
            except UsageError as error:
                if self._has_changes_in(shown):
                    reason = f"Files changed here, but the options do not apply in this folder: {error}"
                    self._not_compared[shown] = NotCompared(shown, Cause.OPTION, None, reason)
                return None
        old, new = texts
        comparison = self._compare(old, new, known_skills, reported=here.paths)
        further_paths = comparison.paths - here.paths
        if old.context.scenario.working_dir != new.context.scenario.working_dir:
            # The files that are read from both folders differ only because the two sides start in different ones.
            further_paths = {path for path in further_paths if _is_out_of_reach(path, asked)}
        return replace(comparison.only(further_paths), start=shown)

    def _contexts(self, agent: str) -> tuple[list[Context], list[str]]:
        """Return both contexts and any caveats. A side that rejects the scenario options is built without them."""
        contexts: list[Context] = []
        caveats: list[str] = []
        for side in self._sides:
            scenario = for_agent(replace(side.scenario, settings=self._settings), agent)
            try:
                contexts.append(side.project.context(scenario))
            except UnknownSubagentError as error:
                if caveats:
                    raise
                contexts.append(side.project.context(replace(scenario, subagent=None)))
                caveats.append(f"In {side.name}, the main chat is used instead of the subagent: {error}")
            except UsageError as error:
                if caveats or isinstance(error, GitError):
                    raise
                contexts.append(side.project.context(replace(scenario, persona=None, settings=())))
                caveats.append(f"In {side.name}, --persona and --set are ignored: {error}")
        return contexts, caveats


def _file_changes(old: Texts, new: Texts, resent: set[str], origins: dict[str, str]) -> Iterator[FileChange]:
    """`resent` are the files whose sent text differs, and `origins` maps a renamed file to its old path."""
    before, after = old.context, new.context
    for path in sorted(before.file_statuses.keys() | after.file_statuses.keys() | resent):
        old_status, new_status = _status(old, path), _status(new, path)
        file_status = after.file_statuses.get(path)
        is_edited_behind_filter = (
            new_status not in (*_UNREAD, Status.SHADOWED, Status.EXCLUDED)
            and new.has_filter(path)
            and bool(differs(old.side, old.file(path), new.side, new.file(path)))
        )
        text_changed = (
            is_edited_behind_filter or path in resent or (file_status is not None and file_status.link in resent)
        )
        if old_status == new_status and not (text_changed and file_status):
            continue
        did_load, does_load = _loads(before, path, old_status), _loads(after, path, new_status)
        latest_file_status = file_status or before.file_statuses.get(path)
        reason = ""
        if file_status:
            reason = file_status.reason
        elif new_status:
            reason = "the agent never looks for this file."
        yield FileChange(
            path=path,
            before=old_status,
            after=new_status,
            starts=does_load and not did_load,
            stops=did_load and not does_load,
            text_changed=text_changed,
            tokens_before=before.tokens_of(path),
            tokens_after=after.tokens_of(path),
            reason=reason,
            link=latest_file_status.link if latest_file_status else None,
            edited=is_edited_behind_filter or old.own(path) != new.own(path),
            trigger_tokens_before=old.tokens_later(path),
            trigger_tokens_after=new.tokens_later(path),
            moved_from=origins.get(path),
        )


def _is_out_of_reach(path: str, asked: Sequence[Context]) -> bool:
    """Whether the agent reads a file on neither side, from the working directory that was asked for."""
    file_statuses = filter(None, (context.file_statuses.get(path) for context in asked))
    return all(file_status.status is Status.IGNORED for file_status in file_statuses)


def _loads(context: Context, path: str, status: Status | None) -> bool:
    """Whether a file's own text is in the prompt. A skill can be truncated although only its description is."""
    if status is Status.TRUNCATED:
        return any(not part.is_entry for part in context.parts_of(path))
    return status is Status.LOADED


def _status(side: Texts, path: str) -> Status | None:
    """A file that nothing imports any longer has no status, but is still there."""
    if file_status := side.context.file_statuses.get(path):
        return file_status.status
    return Status.IGNORED if side.exists(path) else None
