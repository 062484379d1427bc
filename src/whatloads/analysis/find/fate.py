"""What becomes of each line of a file that holds a phrase."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from enum import StrEnum
from functools import cache, partial
from typing import NamedTuple

from whatloads import paths
from whatloads.agents.registry import NAMES, SOURCES
from whatloads.analysis.find.phrase import MOST_PAIRS, Phrase, Source, Spot, fold
from whatloads.analysis.reach import ANY_FILE, held_back, nested_folder, own_text
from whatloads.errors import UsageError
from whatloads.formats import kinds
from whatloads.model import Context, LimitHit, Owner, Part, Skill, Status
from whatloads.project import Project

_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n.*?^---[ \t]*$", re.DOTALL | re.MULTILINE)
_COMMENT = re.compile(r"<!(?=--).*?(?:-->|\Z)", re.DOTALL)
_TOO_MANY_PLACES = f"the phrase stands in so many places that they make more than {MOST_PAIRS:,} pairs to compare"


class Fate(StrEnum):
    NOW = "now"
    LATER = "later"
    UNKNOWN = "unknown"
    LOST = "lost"


class Hit(NamedTuple):
    path: str | None
    line: int | None
    """None, as is the path at times, where the phrase is in the prompt but on no line of a file."""
    last_line: int | None
    text: str
    fate: Fate
    cause: str
    """A stable word, for programs."""
    reason: str
    links: tuple[str, ...] = ()
    """Other names of the file."""


class Outcome(NamedTuple):
    fate: Fate
    cause: str
    reason: str


class Fates:
    def __init__(self, project: Project, context: Context, phrase: Phrase, supported: Mapping[str, Skill]) -> None:
        """`supported` has the skill in whose folder a file lies."""
        self._project, self._context, self._phrase, self._supported = project, context, phrase, supported
        self._disk = project.disk(context.scenario)
        self._held_back = held_back(context)
        self._skills = {skill.path: skill for skill in context.skills}
        self._limits_hit = {hit.path: hit for hit in context.limits_hit}
        self._trials: dict[str, Context] = {}
        self._starts: dict[str, Context] = {}

    def of(self, path: str) -> Iterator[Hit]:
        text = own_text(self._disk, self._context, path)
        if not (spots := self._phrase.spots(folded := fold(text))):
            return
        lines = re.split(r"\r\n?|\n", text)
        header = match[0].count("\n") + 1 if (match := _FRONT_MATTER.match(folded)) else 0
        source = Source(self._phrase, folded, spots, len(lines) if paths.extension(path) in kinds.SETTINGS else header)
        outcomes: dict[Spot, Outcome] = {}
        parts = self._context.parts_of(path)
        later_parts = self._on_a_read(path)
        keys = {spot for spot in spots if spot.line <= header}
        commented = _in_comments(folded, spots)
        prose = {spot for spot in spots if spot.line > header and spot not in commented}
        for sent, outcome in (*_sent_now(parts), *self._sent_later(path, text, later_parts)):
            if len(outcomes) < len(spots):
                likely = keys if outcome.cause == "index" else prose - outcomes.keys()
                outcomes = dict.fromkeys(source.spots_in(sent, likely), outcome) | outcomes
        all_parts, shown = [*parts, *(later_parts or ())], cache(partial(_joined, lines))
        limit = LimitHit(path, _TOO_MANY_PLACES) if source.has_untried_places else self._limits_hit.get(path)
        for spot in spots:
            if spot in outcomes:
                outcome = outcomes[spot]
            elif limit:
                outcome = Outcome(Fate.UNKNOWN, "limit", limit.explanation)
            else:
                outcome = self._loss(path, all_parts, folded, spot, header, is_in_comment=spot in commented)
            yield Hit(path, spot.line, spot.last_line, shown(spot.line, spot.last_line), *outcome)

    def _sent_later(self, path: str, own: str, on_a_read: Sequence[Part] | None) -> Iterator[tuple[str, Outcome]]:
        file_status = self._context.file_statuses.get(path)
        if file_status and path in self._held_back:
            held, skill = self._held_back[path], self._skills.get(file_status.link or path)
            reason = self._context.file_statuses.get(file_status.link or path, file_status).reason
            if skill and file_status.status is not Status.WAITING:
                yield skill.body, Outcome(Fate.LATER, "on-request", _skill_trigger(skill))
            elif on_a_read is not None:
                yield "".join(part.text for part in on_a_read), Outcome(Fate.LATER, "waiting", reason)
            else:
                outcome = Outcome(
                    Fate.LATER, "waiting" if file_status.status is Status.WAITING else "on-request", reason
                )
                yield own if held is None else held, outcome
                if skill and skill.has_folder:
                    yield f"{skill.name}\n{skill.description}", outcome
        elif (skill := self._supported.get(path)) and skill.is_usable and path not in self._skills:
            reason = f"it is sent only if the model reads this file, which lies in the skill {skill.name}."
            yield own, Outcome(Fate.LATER, "support-file", reason)

    def _on_a_read(self, path: str) -> list[Part] | None:
        """What a nested file that the agent has not opened yet would send, found by reading a file beside it."""
        if self._held_back.get(path, "") is not None or not (folder := nested_folder(self._context, path)):
            return None
        if folder not in self._trials:
            file, asked = paths.child(folder, ANY_FILE), self._context.scenario
            asked = replace(asked, attachments=(file,), drafts=(*asked.drafts, (file, b"text\n")))
            self._trials[folder] = self._project.context(asked, survey=False)
        return self._trials[folder].parts_of(path) or None

    def _from_its_folder(self, path: str) -> str:
        """A further sentence, if the agent sends the phrase when it starts in the folder that holds the file."""
        context = self._context
        candidate = None if paths.is_outside(path) else SOURCES.classify(context.naming.root, path)
        if not candidate or context.agent not in candidate.readers or candidate.base == context.scenario.working_dir:
            return ""
        if (folder := candidate.base) not in self._starts:
            with suppress(UsageError):
                self._starts[folder] = self._project.context(
                    replace(context.scenario, working_dir=folder), survey=False
                )
        parts = self._starts[folder].parts_of(path) if folder in self._starts else []
        if not self._phrase.is_in("".join(part.text for part in parts)):
            return ""
        where = "the root" if folder == context.naming.root else f"{context.naming.show(folder)}/"
        return f" Starting in {where} would bring it."

    def _loss(
        self, path: str, parts: Sequence[Part], folded: str, spot: Spot, header: int, *, is_in_comment: bool
    ) -> Outcome:
        file_status = self._context.file_statuses.get(path)
        is_sent = any(not part.is_entry for part in parts) or path in self._held_back
        if not is_sent and (skill := self._supported.get(path)) and path not in self._skills:
            return _lost("support-file", f"it lies in the skill {skill.name}, which cannot be used here.")
        if file_status is None and not parts:
            return _lost(Status.IGNORED, f"{NAMES[self._context.agent]} does not read this place.")
        if file_status and (file_status.status is Status.BROKEN or not (is_sent or parts)):
            elsewhere = self._from_its_folder(path) if file_status.status is Status.IGNORED else ""
            return _lost(file_status.status, f"the file is {file_status.status}: {file_status.reason}{elsewhere}")
        index_cut = next((part.cut for part in parts if part.is_entry and part.cut), "")
        if spot.line <= header:
            if index_cut and _key_at(folded, spot) in ("description", "when_to_use"):
                return _lost("cut", f"it lies past a cut in the index: {index_cut.rstrip('.')}.")
            return _lost("front-matter", "it is in the front matter, and this line of it is not sent.")
        if not is_sent:
            return _lost(
                Status.LISTED, f"the file is only listed: {file_status.reason if file_status else 'it is not sent.'}"
            )
        cut = next((part.cut for part in parts if part.cut and not part.is_entry), "")
        last_sent = (file_status.line or 0) if file_status and file_status.status is Status.TRUNCATED else 0
        if is_in_comment and (not cut or spot.line < last_sent):
            return _lost("comment", "it is inside an HTML comment, which the agent strips.")
        if cut:
            why = file_status.reason if file_status and file_status.status is Status.TRUNCATED else f"{cut}."
            return _lost("cut", f"it lies past a cut: {why}")
        return _lost("left-out", "the agent sends the file without these words: it cuts, fills in or drops them.")


def _joined(lines: Sequence[str], first: int, last: int) -> str:
    return " ".join(line.strip() for line in lines[first - 1 : last])


def _sent_now(parts: Sequence[Part]) -> Iterator[tuple[str, Outcome]]:
    """An import splits a file into several parts, and a file may be sent more than once."""
    texts: dict[Outcome, str] = {}
    for part in sorted(parts, key=lambda part: (part.is_entry, part.owner is not Owner.USER)):
        if part.owner is Owner.CHAT:
            outcome = Outcome(Fate.NOW, "attached", "it is in the chat, as the file's own contents.")
        else:
            brought = f", brought by {part.trigger}" * bool(part.trigger)
            cause = "index" if part.is_entry else "sent"
            outcome = Outcome(Fate.NOW, cause, f"it is in the prompt, under {part.layer}{brought}.")
        texts[outcome] = texts.get(outcome, "") + part.text
    return ((text, outcome) for outcome, text in texts.items())


def _skill_trigger(skill: Skill) -> str:
    ways = ["the model asks for it"] * skill.by_model + ["you name it in a message"] * skill.by_typing
    listed = "only the skill's line in the index is sent now; " * bool(skill.entry)
    return f"{listed}this comes once {skill.name} is used" + f", when {' or '.join(ways)}" * bool(ways) + "."


def _lost(cause: str, reason: str) -> Outcome:
    return Outcome(Fate.LOST, str(cause), reason)


def _in_comments(folded: str, spots: Sequence[Spot]) -> set[Spot]:
    """Return the places that begin inside an HTML comment."""
    edges = [edge for comment in _COMMENT.finditer(folded) for edge in comment.span()]
    return {spot for spot in spots if bisect_right(edges, spot.offset) % 2 == 1}


def _key_at(folded: str, spot: Spot) -> str:
    keys: list[str] = re.findall(r"(?m)^([\w-]+):", folded[: spot.offset])
    return keys[-1] if keys else ""
