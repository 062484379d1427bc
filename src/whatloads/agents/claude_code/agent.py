"""Builds Claude Code's prompt: what it loads at the start, and what each turn of the chat adds.

The start of a chat comes from shared steps, as values that no scenario changes. `Instructions` and `Skills` keep only
what one chat adds to those values, so a further attachment costs little however many rules and skills there are.
"""

from whatloads import paths
from whatloads.agents.claude_code import (
    CLAUDE_MD,
    PROFILE,
    agent_definitions,
    lookup_groups,
    memory,
    output_styles,
    unread,
)
from whatloads.agents.claude_code.agent_definitions import Subagents
from whatloads.agents.claude_code.chat import Chat
from whatloads.agents.claude_code.instructions import Instructions
from whatloads.agents.claude_code.launch import SETTING_SOURCES, Launch
from whatloads.agents.claude_code.scoping import SCOPING
from whatloads.agents.claude_code.skills import Skills
from whatloads.engine.agent import Agent, Option
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.builtin_parts import placeholder, tag
from whatloads.model import Evidence, Part

_TOKENS_ON_MEMORY = 460
"""The size of the part of the base prompt that explains auto memory."""


def assemble(builder: ContextBuilder) -> None:
    launch = builder.shared(Launch, builder.working_dir, tuple(builder.options.items()))
    # What loads at the start is settled first, although the message's mentions come before it in the prompt.
    instructions = Instructions(builder, launch)
    subagents = agent_definitions.collect(builder, launch)
    skills = Skills(builder, launch, subagents.why_no_skill_tool)
    chat = Chat(builder, launch, instructions, skills)
    mentions, message = chat.message()
    listings = [
        *_builtin(launch, "Environment, deferred tools and date", 322),
        *output_styles.chosen(builder, launch),
        *subagents.listing,
        *skills.first_listing(),
    ]
    reminders = [
        *_reminder(placeholder("Preamble of the instruction files", 35), instructions.start_parts),
        *_reminder(placeholder("Preamble of the memory", 25), memory.load(builder, launch)),
        *(_builtin(launch, "Git status", 125) if launch.git_root else ()),
        *_builtin(launch, "Commit attribution", 134),
    ]

    builder.parts += _system_prompt(builder, launch, subagents)
    builder.parts += mentions
    if launch.model.listings_first:
        builder.parts += listings + reminders + message
    else:
        builder.parts += reminders + message + listings
    for path in builder.scenario.attachments:
        builder.parts += chat.read(path)
    for name in builder.scenario.skills:
        builder.parts += chat.use_skill(name)

    builder.explain_later(unread.explain, builder, launch, instructions, skills)
    builder.explain_later(skills.record)
    if probe := builder.probe:
        probe.reach = (paths.child(builder.working_dir, ""),)
        probe.nested_names = PROFILE.nested_names
        probe.refuses = chat.loads_nothing_for
        probe.landmarks |= instructions.landmarks()
    builder.check_later(_run_checks, builder, launch, instructions, skills)


def _system_prompt(builder: ContextBuilder, launch: Launch, subagents: Subagents) -> list[Part]:
    def text_of_option(key: str) -> list[Part]:
        text = builder.options.get(key)
        return [builder.part("System prompt", None, f"{text}\n\n", label=key)] if text else []

    base_tokens = 0 if launch.bare_switch else launch.model.base_tokens
    if memory.turned_off_by(launch):
        base_tokens = max(base_tokens - _TOKENS_ON_MEMORY, 0)
    tool_tokens = 0 if launch.bare_switch or subagents.limits_tools else launch.model.tool_tokens
    base = text_of_option("system-prompt") or [subagents.system_prompt or placeholder("Base prompt", base_tokens)]
    return [*base, *text_of_option("append-system-prompt"), placeholder("Tool definitions", tool_tokens)]


def _reminder(preamble: Part, parts: list[Part]) -> list[Part]:
    return [tag("<system-reminder>\n"), preamble, *parts, tag("</system-reminder>\n")] if parts else []


def _builtin(launch: Launch, label: str, tokens: int) -> list[Part]:
    return [] if launch.bare_switch else [placeholder(label, tokens)]


def _run_checks(builder: ContextBuilder, launch: Launch, instructions: Instructions, skills: Skills) -> None:
    from whatloads.agents.claude_code import checks  # Most commands never need these modules.

    checks.run(builder, launch, instructions, skills)


AGENT = Agent(
    profile=PROFILE,
    version="2.1.358",
    evidence=Evidence.RECORDED,
    options=(
        Option("agent", "the subagent that runs the main conversation"),
        Option("model", "claude-opus-5-6 (default), claude-sonnet-4-5, or another"),
        Option("add-dir", "further folders, as a comma list", is_list=True),
        Option("plugin-dir", "plugin folders, as a comma list", is_list=True),
        Option(
            "setting-sources", "which of user,project,local count (default: all)", is_list=True, members=SETTING_SOURCES
        ),
        Option("settings", "further settings, as JSON or a file"),
        Option("system-prompt", "text in place of the base prompt"),
        Option("append-system-prompt", "text after the base prompt"),
        Option("safe-mode", "no instruction files, memory, skills or subagents", switch=True),
        Option("bare", "as safe-mode, and no mentions", switch=True),
        Option("disable-slash-commands", "no skills or commands", switch=True),
    ),
    definition_option="agent",
    message_hint="/skill-name at the start, @path anywhere",
    first_file=CLAUDE_MD.pattern,
    assemble=assemble,
    scoping=SCOPING,
    lookup_groups=lookup_groups.ALL,
)
AGENTS = (AGENT,)
