"""Gives the text that each file sends to the model, now or after a trigger."""

from collections.abc import Iterator
from typing import NamedTuple

from whatloads.analysis.deferred_files import on_request
from whatloads.model import Context, Owner, Status


class SentText(NamedTuple):
    path: str
    text: str | None
    """The text as the agent wraps and escapes it. It is None for a file that the agent has not read yet."""


def sent_texts(context: Context) -> Iterator[SentText]:
    bodies = on_request(context)
    for file in context.files:
        if file.link or not (file.status.reaches_the_model or file.path in bodies):
            continue
        parts = context.parts_of(file.path)
        user_parts = [part for part in parts if part.owner is Owner.USER]
        if parts and not user_parts:  # The file is only an attachment.
            continue
        texts = [part.text for part in user_parts]
        if all(part.is_entry for part in user_parts):  # Its own text is not in the prompt yet.
            texts.append(bodies.get(file.path) or file.text or "")
        if any(texts) or file.status is Status.WAITING:
            yield SentText(file.path, "\n".join(texts) or None)
