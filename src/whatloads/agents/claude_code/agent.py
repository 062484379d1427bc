"""Claude Code: what it loads at the start, and what each turn of the chat adds."""

from whatloads import paths
from whatloads.agents.claude_code import PROFILE, ladder, memory, styles, subagents, survey
from whatloads.agents.claude_code.chat import Chat
from whatloads.agents.claude_code.instructions import Instructions
from whatloads.agents.claude_code.launch import SOURCES, Launch
from whatloads.agents.claude_code.scoping import SCOPING
from whatloads.agents.claude_code.skills import Skills
from whatloads.engine.agent import Agent, Option
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.builtin_parts import placeholder, tag
from whatloads.model import Evidence, Part

_TOKENS_ON_MEMORY = 460  # the part of the base prompt that explains auto memory


def assemble(builder: ContextBuilder) -> None:
    launch = Launch(builder)
    # What loads at the start is settled first, though the message's mentions stand ahead of it.
    instructions = Instructions(builder, launch)
    start_files = instructions.at_start()
    team = subagents.collect(builder, launch)
    skills = Skills(builder, launch, team)
    chat = Chat(builder, launch, instructions, skills)
    if builder.probe:
        builder.probe.reach = (paths.child(builder.working_dir, ""),)
        builder.probe.nested_names = ("CLAUDE.md", "CLAUDE.local.md", "AGENTS.md", ".claude")
        builder.probe.refuses = chat.loads_nothing_for
    mentions, message = chat.message()
    listings = [
        *_vendor(launch, "Environment, deferred tools and date", 322),
        *styles.chosen(builder, launch),
        *team.listing,
        *skills.listing(),
    ]
    reminders = [
        *_reminder(placeholder("Preamble of the instruction files", 35), start_files),
        *_reminder(placeholder("Preamble of the memory", 25), memory.load(builder, launch)),
        *(_vendor(launch, "Git status", 125) if launch.git_root else ()),
        *_vendor(launch, "Commit attribution", 134),
    ]

    builder.parts += _system(builder, launch, team)
    builder.parts += mentions
    builder.parts += listings + reminders + message if launch.model.listings_first else reminders + message + listings
    for path in builder.scenario.attachments:
        builder.parts += chat.read(path)
    for name in builder.scenario.skills:
        builder.parts += chat.use_skill(name)

    survey.explain(builder, launch, instructions, skills)
    skills.record()
    if builder.audit:
        from whatloads.agents.claude_code import audit

        audit.report_all(builder, launch, instructions, skills)


def _system(builder: ContextBuilder, launch: Launch, team: subagents.Team) -> list[Part]:
    def option(key: str) -> list[Part]:
        return (
            [builder.part("System prompt", None, f"{builder.options[key]}\n\n", label=key)]
            if builder.options.get(key)
            else []
        )

    base_size = max(launch.model.base_tokens - _TOKENS_ON_MEMORY * bool(memory.why_off(launch)), 0)
    base = placeholder("Base prompt", 0 if launch.bare else base_size)
    tools = placeholder("Tool definitions", 0 if launch.bare or team.limits_tools else launch.model.tool_tokens)
    return [*(option("system-prompt") or [team.system_prompt or base]), *option("append-system-prompt"), tools]


def _reminder(preamble: Part, parts: list[Part]) -> list[Part]:
    return [tag("<system-reminder>\n"), preamble, *parts, tag("</system-reminder>\n")] if parts else []


def _vendor(launch: Launch, label: str, tokens: int) -> list[Part]:
    return [] if launch.bare else [placeholder(label, tokens)]


AGENT = Agent(
    profile=PROFILE,
    version="2.1.358",
    evidence=Evidence.RECORDED,
    options=(
        Option("agent", "the subagent that runs the main conversation"),
        Option("model", "claude-opus-5-6 (default), claude-sonnet-4-5, or another"),
        Option("add-dir", "further folders, as a comma list", is_list=True),
        Option("plugin-dir", "plugin folders, as a comma list", is_list=True),
        Option("setting-sources", "which of user,project,local count (default: all)", is_list=True, members=SOURCES),
        Option("settings", "further settings, as JSON or a file"),
        Option("system-prompt", "text in place of the base prompt"),
        Option("append-system-prompt", "text after the base prompt"),
        Option("safe-mode", "no instruction files, memory, skills or subagents", switch=True),
        Option("bare", "as safe-mode, and no mentions", switch=True),
        Option("disable-slash-commands", "no skills or commands", switch=True),
    ),
    definition_option="agent",
    message_hint="/skill-name at the start, @path anywhere",
    first_file="CLAUDE.md",
    assemble=assemble,
    scoping=SCOPING,
    steps=ladder.STEPS,
)
AGENTS = (AGENT,)
