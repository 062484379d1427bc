"""Explains the files that the main chat gets, and that a subagent or a compacted chat lacks.

The main chat is built on a builder of its own, so an agent only says why each layer of it is missing.
"""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from whatloads.engine.builder import ContextBuilder
from whatloads.model import Owner, Part, Status

SUMMARY = Part("[The model's own summary of the chat: size not known]\n", Owner.CHAT, "", label="Summary of the chat")


class Loss(NamedTuple):
    """What becomes of the files of one layer in a compaction."""

    status: Status
    way_back: str
    """A sentence that says what sends such a file again."""


def exclude_from_subagent(builder: ContextBuilder, why_by_layer: Mapping[str, str]) -> None:
    """Exclude the main chat's files that have no part in the subagent's prompt. Call it once that prompt is whole."""
    sent = {part.path for part in builder.parts if part.owner is Owner.USER}
    for part in _parts(builder):
        if part.path and part.path not in sent and (why := why_by_layer.get(part.layer)):
            builder.set_status(builder.naming.locate(part.path), Status.EXCLUDED, f"{why}.")


def mark_lost_in_compaction(builder: ContextBuilder, loss_by_layer: Mapping[str, Loss]) -> None:
    """Call it before anything else gives a status, so that these reasons stand in place of the usual ones."""
    for part in _parts(builder):
        if part.path and (loss := loss_by_layer.get(part.layer)):
            reason = f"its text was in the conversation, which the compaction replaced with a summary. {loss.way_back}"
            builder.set_status(builder.naming.locate(part.path), loss.status, reason, text=part.text)


def summary(builder: ContextBuilder) -> Part:
    """Return the part that takes the conversation's place, and with it that of the attachments."""
    for path in builder.scenario.attachments:
        builder.explain_no_effect(path, "the compaction replaced the read, and all that it loaded, with a summary")
    return SUMMARY


def _parts(builder: ContextBuilder) -> list[Part]:
    main_chat = builder.for_trial(replace(builder.scenario, subagent=None, compacted=False))
    builder.agent.assemble(main_chat)
    return [part for part in main_chat.measure().parts if part.owner is Owner.USER]
