"""The text that each file gives the model, now or once it is called for."""

from collections.abc import Iterator
from typing import NamedTuple

from whatloads.model import Context, Owner, Status

_REACHES_THE_MODEL = frozenset((Status.LOADED, Status.TRUNCATED, Status.LISTED, Status.WAITING))


class Sent(NamedTuple):
    path: str
    text: str | None
    """As the agent would frame and escape it; None for a file that it has not read yet."""


def sent_by(context: Context) -> Iterator[Sent]:
    on_request = {skill.path: skill.body for skill in context.skills if skill.by_typing and not skill.shadowed_by}
    on_request |= {persona.path: persona.body for persona in context.personas if persona.path and persona.selectable}
    for verdict in context.files:
        if verdict.link or (verdict.status not in _REACHES_THE_MODEL and verdict.path not in on_request):
            continue
        parts = context.parts_of(verdict.path)
        own = [part for part in parts if part.owner is Owner.YOURS]
        if parts and not own:  # only an attachment
            continue
        texts = [part.text for part in own]
        if all(part.is_entry for part in own):
            texts.append(on_request.get(verdict.path) or verdict.text or "")
        if any(texts) or verdict.status is Status.WAITING:
            yield Sent(verdict.path, "\n".join(texts) or None)
