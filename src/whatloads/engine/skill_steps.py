"""Steps that list skills in an index, send their bodies, and record what becomes of skills and commands."""

from collections.abc import Callable, Container
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from whatloads.engine.catalog import Catalog, Definition, mark_unlisted, record_skill
from whatloads.engine.recorder import Recorder
from whatloads.model import Part, Status

T = TypeVar("T")

INDEX_LAYER = "Skill index"
IN_USE_LAYER = "Skills in use"
HIDING_KEY = "disable-model-invocation"
"""The key of the front matter with which most agents keep a skill from the model."""


@dataclass(frozen=True, slots=True, eq=False)
class SkillIndex(Generic[T]):
    """The skills that the model is told about. One shared step fills it, and later ones can take it as an input."""

    catalog: Catalog[T]
    typed_names: Container[str] = ()
    """The names with which the user can send a skill by typing `/name`."""
    layer: str = INDEX_LAYER
    sign: str = "/"
    """What the user types before a skill's name."""
    entries: dict[Definition[T], Part] = field(default_factory=dict)
    why_unlisted: dict[Definition[T], str] = field(default_factory=dict)

    def add(
        self,
        recorder: Recorder,
        skill: Definition[T],
        entry: str,
        *,
        cut: str = "",
        line: int | None = None,
        trigger: str | None = None,
    ) -> Part:
        """List a skill. If its entry is incomplete, `cut` is a clause that says why, and `line` says where."""
        if cut:
            recorder.set_status(skill.path, Status.TRUNCATED, f"{cut}.", line=line, text=skill.body)
        else:
            reason = "its name and description are in the index; its body is sent when the model asks for it"
            if skill.name in self.typed_names:
                reason += f" or the user types {self.sign}{skill.name}"
            recorder.set_status(
                skill.path, Status.LISTED, f"{reason}.", evidence=skill.evidence, cause=trigger, text=skill.body
            )
        self.entries[skill] = recorder.entry(self.layer, skill.path, entry, skill.name, trigger=trigger, cut=cut)
        return self.entries[skill]

    def leave_out(
        self, recorder: Recorder, skill: Definition[T], why: str, *, line: int | None = None, cause: str | None = None
    ) -> None:
        """Keep a skill from the model. `why` is a clause."""
        self.why_unlisted[skill] = why
        other_way = f"typing {self.sign}{skill.name} still sends it" if skill.name in self.typed_names else ""
        mark_unlisted(recorder, skill, why, other_way=other_way, line=line, cause=cause)

    def explain_unlisted(self, recorder: Recorder, skill: Definition[T], *, assumed: bool = False) -> None:
        """Say why nothing loads when the model asks for a skill that is not listed."""
        text = f'The model cannot use the skill "{skill.name}": {self.why_unlisted.get(skill, "it is not listed")}.'
        if skill.name in self.typed_names:
            text += f" Typing {self.sign}{skill.name} sends it."
        recorder.notice(text, skill.path, assumed=assumed)

    def record(
        self,
        recorder: Recorder,
        body_of: Callable[[Definition[T]], str],
        active: Container[Definition[T]],
        *,
        for_model: Container[Definition[T]] | None = None,
    ) -> None:
        """Add every skill to the context. Give `for_model` if the model can also use skills that are not listed."""
        for skill in self.catalog.definitions:
            winner, entry = self.catalog.winner_over(skill), self.entries.get(skill)
            record_skill(
                recorder,
                skill,
                body=body_of(skill),
                entry=entry.text if entry else "",
                by_model=skill in (self.entries if for_model is None else for_model),
                by_typing=winner is None and skill.name in self.typed_names,
                active=skill in active,
                beaten_by=winner,
            )


def send_skill(recorder: Recorder, skill: Definition[T], text: str, reason: str, *, cut: str = "") -> Part:
    """Mark a skill or command as loaded, and return the part that holds its text."""
    recorder.set_status(skill.path, Status.LOADED, reason, evidence=skill.evidence)
    return recorder.part(IN_USE_LAYER, skill.path, text, label=skill.name, cut=cut)


def mark_waiting_command(recorder: Recorder, command: Definition[T]) -> None:
    reason = f"it is never listed, and is sent only when the message begins with /{command.name}."
    recorder.set_status(command.path, Status.WAITING, reason, text=command.body)


def record_commands(
    recorder: Recorder,
    catalog: Catalog[T],
    body_of: Callable[[Definition[T]], str],
    active: Container[Definition[T]],
) -> None:
    """Add commands that only the user can type to the context, and give the winners their status."""
    for command in catalog.definitions:
        winner = catalog.winner_over(command)
        if winner is None:
            mark_waiting_command(recorder, command)
        record_skill(
            recorder,
            command,
            body=body_of(command),
            has_folder=False,
            by_typing=winner is None,
            active=command in active,
            beaten_by=winner,
        )
