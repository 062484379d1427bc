"""Claude Code: what it loads at the start, and what each turn of the chat adds."""

from whatloads import paths
from whatloads.agents.assembly import Assembly
from whatloads.agents.claude_code import ladder, memory, styles, subagents, survey
from whatloads.agents.claude_code.chat import Chat
from whatloads.agents.claude_code.instructions import Instructions
from whatloads.agents.claude_code.launch import SOURCES, Launch
from whatloads.agents.claude_code.scoping import SCOPING
from whatloads.agents.claude_code.skills import Skills
from whatloads.agents.spec import Agent, Option
from whatloads.agents.vendor_parts import placeholder, tag
from whatloads.model import Evidence, Part

_TOKENS_ON_MEMORY = 460  # the part of the base prompt that explains auto memory


def assemble(a: Assembly) -> None:
    launch = Launch(a)
    # What loads at the start is settled first, though the message's mentions stand ahead of it.
    instructions = Instructions(a, launch)
    start_files = instructions.at_start()
    team = subagents.collect(a, launch)
    skills = Skills(a, launch, team)
    chat = Chat(a, launch, instructions, skills)
    if a.probe:
        a.probe.reach = (paths.child(a.start, ""),)
        a.probe.nested_names = ("CLAUDE.md", "CLAUDE.local.md", "AGENTS.md", ".claude")
        a.probe.refuses = chat.loads_nothing_for
    mentions, message = chat.message()
    listings = [
        *_vendor(launch, "Environment, deferred tools and date", 322),
        *styles.chosen(a, launch),
        *team.listing,
        *skills.listing(),
    ]
    reminders = [
        *_reminder(placeholder("Preamble of the instruction files", 35), start_files),
        *_reminder(placeholder("Preamble of the memory", 25), memory.load(a, launch)),
        *(_vendor(launch, "Git status", 125) if launch.git_root else ()),
        *_vendor(launch, "Commit attribution", 134),
    ]

    a.parts += _system(a, launch, team)
    a.parts += mentions
    a.parts += listings + reminders + message if launch.model.listings_first else reminders + message + listings
    for path in a.situation.attachments:
        a.parts += chat.read(path)
    for name in a.situation.skills:
        a.parts += chat.use_skill(name)

    survey.explain(a, launch, instructions, skills)
    skills.record()
    if a.audit:
        from whatloads.agents.claude_code import audit

        audit.flag_all(a, launch, instructions, skills)


def _system(a: Assembly, launch: Launch, team: subagents.Team) -> list[Part]:
    def option(key: str) -> list[Part]:
        return [a.part("System prompt", None, f"{a.options[key]}\n\n", label=key)] if a.options.get(key) else []

    base_size = max(launch.model.base_tokens - _TOKENS_ON_MEMORY * bool(memory.why_off(launch)), 0)
    base = placeholder("Base prompt", 0 if launch.bare else base_size)
    tools = placeholder("Tool definitions", 0 if launch.bare or team.limits_tools else launch.model.tool_tokens)
    return [*(option("system-prompt") or [team.system_prompt or base]), *option("append-system-prompt"), tools]


def _reminder(preamble: Part, parts: list[Part]) -> list[Part]:
    return [tag("<system-reminder>\n"), preamble, *parts, tag("</system-reminder>\n")] if parts else []


def _vendor(launch: Launch, label: str, tokens: int) -> list[Part]:
    return [] if launch.bare else [placeholder(label, tokens)]


AGENT = Agent(
    id="claude-code",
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
    persona_key="agent",
    message_hint="/skill-name at the start, @path anywhere",
    first_file="CLAUDE.md",
    assemble=assemble,
    scoping=SCOPING,
    steps=ladder.STEPS,
)
