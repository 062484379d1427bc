"""A compression keeps the system instruction and the session's context, and summarises the conversation."""

from whatloads.engine import main_chat
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.main_chat import Loss
from whatloads.engine.skill_steps import IN_USE_LAYER
from whatloads.model import Status

_NESTED_FILE = Loss(
    Status.WAITING,
    (
        "Reading a file loads it again in a new chat, but whether it does in this chat is not known. Text that the "
        "root's GEMINI.md contains or imports is never lost."
    ),
)
_LOSSES = {
    "Loaded by attachments": _NESTED_FILE,
    "Loaded by mentions": _NESTED_FILE,
    IN_USE_LAYER: Loss(Status.LISTED, "It stays in the index, and activating it again sends its body."),
    "Command": Loss(Status.WAITING, "Typing the command again sends it."),
}


def mark_lost(builder: ContextBuilder) -> None:
    main_chat.mark_lost_in_compaction(builder, _LOSSES)
    builder.assume(
        "The reads and skills are assumed to be in the older part of the chat. A compression keeps about the "
        "newest 30%."
    )
