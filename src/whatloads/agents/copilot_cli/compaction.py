"""A compaction keeps the system prompt, the user's messages and the last skill that was used."""

from whatloads.agents.copilot_cli import message
from whatloads.agents.copilot_cli.skill_use import SkillUse
from whatloads.engine import main_chat
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.builtin_parts import tagged
from whatloads.engine.main_chat import Loss
from whatloads.engine.skill_steps import IN_USE_LAYER
from whatloads.model import Part, Status

_SKILL = Loss(Status.LISTED, "Only the last skill that was used is restored; using this one again sends its body.")
_LOSSES = {
    "Loaded by attachments": Loss(
        Status.WAITING,
        (
            "Viewing a file loads it again in a new chat, but whether it does in this chat is not known. The main "
            "instruction files that load at startup, and always-on rules, are never lost."
        ),
    ),
    "Typed skills": _SKILL,
    IN_USE_LAYER: _SKILL,
}


def mark_lost(builder: ContextBuilder) -> None:
    main_chat.mark_lost_in_compaction(builder, _LOSSES)
    builder.assume("The chat was compacted by typing /compact. What an automatic compaction keeps is not known.")


def conversation(builder: ContextBuilder, skills: SkillUse) -> list[Part]:
    text = builder.scenario.message
    parts = tagged("user_message", [builder.chat(f"{text}\n")] if text else [])
    parts += tagged("summary", [main_chat.summary(builder)])
    last_skill = skills.restore_last(message.typed_skills(builder), builder.scenario.skills)
    return parts + tagged("invoked_skills", last_skill)
