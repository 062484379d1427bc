"""A compaction keeps the system prompt and the tools, and replaces the whole conversation with a summary."""

from whatloads.agents.opencode.commands import TYPED_LAYER
from whatloads.agents.opencode.lookup_groups import NESTED_LAYER
from whatloads.agents.opencode.skill_files import SkillDefinition
from whatloads.engine import main_chat
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.main_chat import Loss
from whatloads.engine.skill_steps import IN_USE_LAYER
from whatloads.model import Status

_LOSSES = {
    NESTED_LAYER: Loss(Status.WAITING, "The next read in its folder probably sends it again."),
    IN_USE_LAYER: Loss(Status.LISTED, "It is still listed, so the model can ask for it again."),
}
_TYPE_IT_AGAIN = Loss(Status.WAITING, "Typing the command again sends it.")


def mark_lost_files(builder: ContextBuilder, typed_skill: SkillDefinition | None) -> None:
    """Call this before the skills are listed, because the first reason for a status is kept."""
    if typed_skill is None:
        main_chat.mark_lost_in_compaction(builder, _LOSSES | {TYPED_LAYER: _TYPE_IT_AGAIN})
        return
    # Unlike a command, a typed skill is still in the index.
    reason = f"its body was the message, which the compaction drops; typing /{typed_skill.name} sends it again."
    builder.set_status(typed_skill.path, Status.LISTED, reason, text=typed_skill.body)
    main_chat.mark_lost_in_compaction(builder, _LOSSES)
