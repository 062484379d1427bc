"""Works out what becomes of each line of a file that holds a phrase: is it sent now, later or never, and why."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

from whatloads import paths
from whatloads.agents.registry import NAMES, SOURCES
from whatloads.analysis import why
from whatloads.analysis.deferred_files import held_back, nested_folder
from whatloads.analysis.find.nested_files import with_a_file_in
from whatloads.analysis.find.phrase import MOST_PAIRS, Aligner, Occurrence, Phrase
from whatloads.analysis.find.reading import fold
from whatloads.analysis.own_text import own_text
from whatloads.errors import UsageError
from whatloads.formats import kinds, secrets
from whatloads.model import Context, Evidence, FileStatus, LimitHit, Owner, Part, Skill, Status
from whatloads.project import Project

_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n.*?^---[ \t]*$", re.DOTALL | re.MULTILINE)
_COMMENT = re.compile(r"<!(?=--).*?(?:-->|\Z)", re.DOTALL)
_TOO_MANY_PLACES = f"the phrase occurs so often that there are more than {MOST_PAIRS:,} pairs to compare"


class Outcome(StrEnum):
    """Whether a line reaches the model. The members are in order, with the best first."""

    NOW = "now"
    LATER = "later"
    UNKNOWN = "unknown"
    LOST = "lost"


class Cause(StrEnum):
    """Why a line is or is not sent, as a stable word for programs. A file's status can be the cause too."""

    SENT = "sent"
    INDEX = "index"
    ATTACHED = "attached"
    ON_REQUEST = "on-request"
    SUPPORT_FILE = "support-file"
    LIMIT = "limit"
    CUT = "cut"
    FRONT_MATTER = "front-matter"
    COMMENT = "comment"
    LEFT_OUT = "left-out"


class Hit(NamedTuple):
    """One occurrence of the phrase."""

    path: str | None
    line: int | None
    """It is None if the phrase is in the prompt but on no line of a file. The path may then be None too."""
    last_line: int | None
    text: str
    outcome: Outcome
    cause: Cause | Status
    reason: str
    is_assumption: bool = False
    """Whether the outcome rests on an assumption about the agent."""
    links: tuple[str, ...] = ()
    """The other names of the file."""


class _Explanation(NamedTuple):
    outcome: Outcome
    cause: Cause | Status
    reason: str


class _Delivery(NamedTuple):
    """A text that the agent makes from a file, with how that text reaches the model."""

    text: str
    explanation: _Explanation


class _SearchedFile:
    """A file's text, and the occurrences of the phrase in it."""

    def __init__(self, path: str, text: str, phrase: Phrase) -> None:
        self.path = path
        self.text = text
        self.folded = fold(text)
        self.occurrences = phrase.occurrences(self.folded)
        self._excerpts: dict[tuple[int, int], str] = {}

    @cached_property
    def lines(self) -> list[str]:
        return re.split(r"\r\n?|\n", self.text)

    @cached_property
    def front_matter_lines(self) -> int:
        match = _FRONT_MATTER.match(self.folded)
        return match[0].count("\n") + 1 if match else 0

    @cached_property
    def in_front_matter(self) -> set[Occurrence]:
        return {occurrence for occurrence in self.occurrences if occurrence.line <= self.front_matter_lines}

    @cached_property
    def in_comments(self) -> set[Occurrence]:
        """The occurrences that begin inside an HTML comment, and so after an odd number of comment edges."""
        edges = [edge for comment in _COMMENT.finditer(self.folded) for edge in comment.span()]
        return {occurrence for occurrence in self.occurrences if bisect_right(edges, occurrence.offset) % 2 == 1}

    @cached_property
    def declares_programs(self) -> bool:
        return secrets.declares_programs(self.path, self.text)

    def key_at(self, occurrence: Occurrence) -> str:
        """Return the key of the front matter in whose value an occurrence stands."""
        keys: list[str] = re.findall(r"(?m)^([\w-]+):", self.folded[: occurrence.offset])
        return keys[-1] if keys else ""

    def matched_words(self, occurrence: Occurrence) -> str:
        """Return an occurrence without the rest of its lines, where a server's or a hook's secrets may stand."""
        return " ".join(self.folded[occurrence.offset : occurrence.end].split())

    def excerpt(self, occurrence: Occurrence) -> str:
        """Return the lines of an occurrence as one. It is kept, because one long line may hold thousands of them."""
        span = (occurrence.line, occurrence.last_line)
        if span not in self._excerpts:
            self._excerpts[span] = " ".join(map(str.strip, self.lines[occurrence.line - 1 : occurrence.last_line]))
        return self._excerpts[span]


class HitFinder:
    """Finds the hits of one phrase in the files of one context."""

    def __init__(self, project: Project, context: Context, phrase: Phrase, support_files: Mapping[str, Skill]) -> None:
        """`support_files` has, for each file in a skill's folder, that skill."""
        self._project = project
        self._context = context
        self._phrase = phrase
        self._support_files = support_files
        self._disk = project.disk(context.scenario)
        self._held_back = held_back(context)
        self._skills = {skill.path: skill for skill in context.skills}
        self._limits_hit = {hit.path: hit for hit in context.limits_hit}
        self._statuses_outside: dict[str, FileStatus | None] = {}
        self._contexts_after_a_read: dict[str, Context] = {}
        self._contexts_by_working_dir: dict[str, Context] = {}

    def hits_in(self, path: str) -> Iterator[Hit]:
        """Yield a hit for each occurrence of the phrase in a file, in the file's order."""
        file = _SearchedFile(path, own_text(self._disk, self._context, path), self._phrase)
        if not file.occurrences:
            return
        parts = self._context.parts_of(path)
        parts_after_a_read = self._parts_after_a_read(path)
        lines_with_keys = len(file.lines) if paths.extension(path) in kinds.SETTINGS else file.front_matter_lines
        aligner = Aligner(self._phrase, file.folded, file.occurrences, lines_with_keys)
        in_prose = set(file.occurrences) - file.in_front_matter - file.in_comments

        delivered: dict[Occurrence, _Explanation] = {}
        for text, explanation in (*_sent_now(parts), *self._sent_later(file, parts_after_a_read)):
            if len(delivered) == len(file.occurrences):
                break
            likely = file.in_front_matter if explanation.cause is Cause.INDEX else in_prose - delivered.keys()
            for occurrence in aligner.occurrences_in(text, likely):
                delivered.setdefault(occurrence, explanation)

        limit = LimitHit(path, _TOO_MANY_PLACES) if aligner.has_given_up else self._limits_hit.get(path)
        all_parts = [*parts, *parts_after_a_read]
        is_settings = self._is_settings_file(file)
        for occurrence in file.occurrences:
            if occurrence in delivered:
                explanation = delivered[occurrence]
            elif limit:
                explanation = _Explanation(Outcome.UNKNOWN, Cause.LIMIT, limit.explanation)
            else:
                explanation = self._why_lost(file, occurrence, all_parts)
            is_private = is_settings or (file.declares_programs and occurrence in file.in_front_matter)
            excerpt = file.matched_words(occurrence) if is_private else file.excerpt(occurrence)
            is_assumption = explanation.cause not in (Cause.ATTACHED, Cause.LIMIT) and self._is_assumed(path)
            yield Hit(path, occurrence.line, occurrence.last_line, excerpt, *explanation, is_assumption)

    def _is_settings_file(self, file: _SearchedFile) -> bool:
        """A command in TOML or a JSON file in a skill's folder is one only if it declares servers or hooks."""
        is_part_of_a_skill = file.path in self._skills or file.path in self._support_files
        return secrets.is_settings(file.path) and (not is_part_of_a_skill or file.declares_programs)

    def _status_of(self, path: str) -> FileStatus | None:
        """Return the status that `why` gives, which also explains the files outside the repository."""
        if path in self._context.file_statuses or not paths.is_outside(path):
            return self._context.file_statuses.get(path)
        if path not in self._statuses_outside:
            explanation = why.explain(self._project, self._context.scenario, self._context.naming.locate(path))
            self._statuses_outside[path] = explanation.file_status
        return self._statuses_outside[path]

    def _is_assumed(self, path: str) -> bool:
        skill = self._skill_supported_by(path)
        file_status = self._status_of(skill.path if skill else path)
        return file_status is not None and file_status.evidence is Evidence.ASSUMED

    def _sent_later(self, file: _SearchedFile, parts_after_a_read: Sequence[Part]) -> Iterator[_Delivery]:
        file_status = self._context.file_statuses.get(file.path)
        if file_status is None or file.path not in self._held_back:
            skill = self._skill_supported_by(file.path)
            if skill and (skill.is_usable or skill.path in self._held_back):
                reason = f"it is sent only if the model reads this file, which is in the skill {skill.name}."
                yield _Delivery(file.text, _Explanation(Outcome.LATER, Cause.SUPPORT_FILE, reason))
            return
        name_for_agent = file_status.link or file.path
        skill = self._skills.get(name_for_agent)
        reason = self._context.file_statuses.get(name_for_agent, file_status).reason
        is_waiting = file_status.status is Status.WAITING
        if skill and not is_waiting:
            yield _Delivery(skill.body, _Explanation(Outcome.LATER, Cause.ON_REQUEST, _when_skill_is_sent(skill)))
        elif parts_after_a_read:
            text = "".join(part.text for part in parts_after_a_read)
            yield _Delivery(text, _Explanation(Outcome.LATER, Status.WAITING, reason))
        else:
            explanation = _Explanation(Outcome.LATER, Status.WAITING if is_waiting else Cause.ON_REQUEST, reason)
            held_text = self._held_back[file.path]
            yield _Delivery(file.text if held_text is None else held_text, explanation)
            if skill and skill.has_folder:
                yield _Delivery(f"{skill.name}\n{skill.description}", explanation)

    def _skill_supported_by(self, path: str) -> Skill | None:
        """Return the skill in whose folder a file lies, unless the file is a skill itself."""
        return None if path in self._skills else self._support_files.get(path)

    def _parts_after_a_read(self, path: str) -> list[Part]:
        """Return what a nested file that the agent has not opened yet would send, by attaching a file beside it."""
        is_unopened = path in self._held_back and self._held_back[path] is None
        folder = nested_folder(self._context, path) if is_unopened else None
        if not folder:
            return []
        if folder not in self._contexts_after_a_read:
            self._contexts_after_a_read[folder] = with_a_file_in(self._project, self._context, [folder])
        return self._contexts_after_a_read[folder].parts_of(path)

    def _why_lost(self, file: _SearchedFile, occurrence: Occurrence, parts: Sequence[Part]) -> _Explanation:
        path = file.path
        file_status = self._status_of(path)
        sends_its_text = any(not part.is_entry for part in parts) or path in self._held_back
        if not sends_its_text and (skill := self._skill_supported_by(path)):
            skill_status = self._status_of(skill.path)
            why_unusable = f": {skill_status.reason}" if skill_status else "."
            return _lost(
                Cause.SUPPORT_FILE, f"it is in the skill {skill.name}, which cannot be used here{why_unusable}"
            )
        if file_status is None and not parts:
            return _lost(Status.IGNORED, f"{NAMES[self._context.agent]} does not read this location.")
        if file_status and (file_status.status is Status.BROKEN or not (sends_its_text or parts)):
            reason = f"the file is {file_status.status}: {file_status.reason}"
            if file_status.status is Status.IGNORED and (folder := self._working_dir_that_sends_it(path)):
                reason += f" It would load with {folder} as the working directory."
            return _lost(file_status.status, reason)

        if occurrence in file.in_front_matter:
            index_cut = next((part.cut for part in parts if part.is_entry and part.cut), "")
            if index_cut and file.key_at(occurrence) in ("description", "when_to_use"):
                return _lost(Cause.CUT, f"its index entry is cut before it: {index_cut}.")
            return _lost(Cause.FRONT_MATTER, "it is in the front matter, and this line of it is not sent.")
        if not sends_its_text:
            reason = file_status.reason if file_status else "it is not sent."
            return _lost(Status.LISTED, f"the file is only listed: {reason}")

        cut = next((part.cut for part in parts if part.cut and not part.is_entry), "")
        cut_line, cut_reason = 0, f"{cut}."
        if file_status and file_status.status is Status.TRUNCATED:
            cut_line, cut_reason = file_status.line or 0, file_status.reason
        if occurrence in file.in_comments and (not cut or occurrence.line < cut_line):
            return _lost(Cause.COMMENT, "it is inside an HTML comment, which the agent strips.")
        if cut:
            return _lost(Cause.CUT, f"the text is cut before it: {cut_reason}")
        return _lost(Cause.LEFT_OUT, "the agent sends the file without these words: it cuts, fills in or drops them.")

    def _working_dir_that_sends_it(self, path: str) -> str | None:
        """Name the folder that a file belongs to, if the agent sends the phrase when it starts there."""
        context = self._context
        candidate = None if paths.is_outside(path) else SOURCES.classify(context.naming.root, path)
        if not candidate or context.agent not in candidate.readers or candidate.base == context.scenario.working_dir:
            return None
        folder = candidate.base
        if folder not in self._contexts_by_working_dir:
            with suppress(UsageError):  # An option may name something that is not found from there.
                scenario = replace(context.scenario, working_dir=folder)
                self._contexts_by_working_dir[folder] = self._project.context(scenario, explain_unread=False)
        parts = self._contexts_by_working_dir[folder].parts_of(path) if folder in self._contexts_by_working_dir else []
        if not self._phrase.is_in("".join(part.text for part in parts)):
            return None
        return "the root" if folder == context.naming.root else f"{context.naming.show(folder)}/"


def _sent_now(parts: Sequence[Part]) -> list[_Delivery]:
    """Join the parts that are sent in the same way, because an import splits a file into several."""
    texts: dict[_Explanation, str] = {}
    for part in sorted(parts, key=lambda part: (part.is_entry, part.owner is not Owner.USER)):
        if part.owner is Owner.CHAT:
            explanation = _Explanation(Outcome.NOW, Cause.ATTACHED, "it is in the chat, as the file's own contents.")
        else:
            place = f"{part.layer}, triggered by {part.trigger}" if part.trigger else part.layer
            cause = Cause.INDEX if part.is_entry else Cause.SENT
            explanation = _Explanation(Outcome.NOW, cause, f"it is in the prompt, under {place}.")
        texts[explanation] = texts.get(explanation, "") + part.text
    return [_Delivery(text, explanation) for explanation, text in texts.items()]


def _when_skill_is_sent(skill: Skill) -> str:
    ways = []
    if skill.by_model:
        ways.append("the model asks for it")
    if skill.by_typing:
        ways.append("you name it in a message")
    reason = f"this line is sent once {skill.name} is used"
    if ways:
        reason += f", when {' or '.join(ways)}"
    if skill.entry:
        reason = f"only the skill's line in the index is sent now; {reason}"
    return f"{reason}."


def _lost(cause: Cause | Status, reason: str) -> _Explanation:
    return _Explanation(Outcome.LOST, cause, reason)
