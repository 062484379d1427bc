"""Puts the parts in their order, which differs between the main chat, a subagent's chat and a compacted chat."""

from dataclasses import replace

from whatloads.agents.claude_code import memory, output_styles, system_prompt
from whatloads.agents.claude_code.agent_definitions import Subagents
from whatloads.agents.claude_code.chat import READS_LAYER, SKILLS_LAYER, Chat
from whatloads.agents.claude_code.compaction import CompactedChat
from whatloads.agents.claude_code.launch import Launch
from whatloads.engine.builtin_parts import placeholder, tag
from whatloads.engine.main_chat import SUMMARY
from whatloads.model import Owner, Part

_TASK = Part("[The task, which the main chat writes]\n", Owner.CHAT, "", label="The task")


def main_chat(chat: Chat, subagents: Subagents) -> list[Part]:
    builder, launch = chat.builder, chat.launch
    mentions, message = chat.message()
    listings = [*_environment(chat), *subagents.listing(builder, launch), *chat.skills.first_listing()]
    opening = [*_start_files(chat), *_on_git(launch), *message]
    parts = [*_system_prompt(chat), *mentions, *_in_order(launch, opening, listings)]
    return parts + [part for turn in _turns(chat) for part in turn]


def subagent_chat(chat: Chat, subagents: Subagents) -> list[Part]:
    builder, launch, role = chat.builder, chat.launch, chat.role
    chat.leave_message_to_parent()
    gets_git_status = bool(role.definition) or not role.why_no_start_files
    opening = [*_start_files(chat), *_on_git(launch, with_status=gets_git_status), _TASK]
    if role.definition:
        opening += chat.preload(role.definition)
    listings = [*_environment(chat), *chat.skills.first_listing()]
    parts = [*system_prompt.of_subagent(builder, launch, role), *_in_order(launch, opening, listings)]

    turns = _turns(chat)
    if turns:
        # The listing follows the first tool call, so it stands inside the layer of that call.
        layer = READS_LAYER if builder.scenario.attachments else SKILLS_LAYER
        turns[0] += [replace(part, layer=layer) if part.path else part for part in subagents.listing(builder, launch)]
    else:
        subagents.explain_no_listing_yet(builder, launch)
    return parts + [part for turn in turns for part in turn]


def compacted_chat(chat: CompactedChat, subagents: Subagents) -> list[Part]:
    builder, launch = chat.builder, chat.launch
    chat.message()
    _turns(chat)
    chat.skills.skip_announcements()
    return [
        *_system_prompt(chat),
        *chat.restored_files(),
        *_start_files(chat),
        *_on_git(launch),
        SUMMARY,
        *chat.restored_skills(),
        *subagents.listing(builder, launch),
        *chat.skills.first_listing(),
        *_environment(chat),
    ]


def _turns(chat: Chat) -> list[list[Part]]:
    """Play each read and each use of a skill."""
    scenario = chat.builder.scenario
    return [*map(chat.read, scenario.attachments), *map(chat.use_skill, scenario.skills)]


def _in_order(launch: Launch, opening: list[Part], listings: list[Part]) -> list[Part]:
    return listings + opening if launch.model.listings_first else opening + listings


def _system_prompt(chat: Chat) -> list[Part]:
    return system_prompt.build(chat.builder, chat.launch, chat.role, chat.instructions.real_paths_sent_at_start)


def _start_files(chat: Chat) -> list[Part]:
    auto_memory = memory.load(chat.builder, chat.launch, chat.role.why_no_start_files)
    return [
        *_reminder(placeholder("Preamble of the instruction files", 35), chat.instructions.start_parts),
        *_reminder(placeholder("Preamble of the memory", 25), auto_memory),
    ]


def _environment(chat: Chat) -> list[Part]:
    launch, is_subagent = chat.launch, chat.role.is_dispatched
    sizes = launch.model.in_print_mode if is_subagent else launch.builtin_tokens
    parts = _builtin(launch, "Environment, deferred tools and date", sizes.environment)
    if launch.settings.strongest("language") and not is_subagent:
        parts += _builtin(launch, "Language of the answers", 93)
    return parts + output_styles.chosen(chat.builder, launch, is_for_subagent=is_subagent)


def _on_git(launch: Launch, *, with_status: bool = True) -> list[Part]:
    is_off = launch.is_on("CLAUDE_CODE_DISABLE_GIT_INSTRUCTIONS")
    if is_off or (is_off is None and launch.settings.strongest("includeGitInstructions") is False):
        return []
    git_status = _builtin(launch, "Git status", 125) if launch.git_root and with_status else []
    return [*git_status, *_builtin(launch, "Commit attribution", 134)]


def _reminder(preamble: Part, parts: list[Part]) -> list[Part]:
    return [tag("<system-reminder>\n"), preamble, *parts, tag("</system-reminder>\n")] if parts else []


def _builtin(launch: Launch, label: str, tokens: int) -> list[Part]:
    return [] if launch.bare_switch else [placeholder(label, tokens)]
