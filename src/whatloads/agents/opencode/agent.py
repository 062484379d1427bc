"""OpenCode, as `opencode run` starts it."""

from whatloads.agents.opencode import PROFILE, audit, instructions, ladder, references, settings, survey, vendor
from whatloads.agents.opencode.commands import Commands
from whatloads.agents.opencode.layout import Layout
from whatloads.agents.opencode.personas import Team
from whatloads.agents.opencode.reads import Reader
from whatloads.agents.opencode.skills import Skills
from whatloads.engine.agent import Agent, Option
from whatloads.engine.builder import ContextBuilder
from whatloads.model import Evidence


def assemble(builder: ContextBuilder) -> None:
    layout = Layout(builder)
    config = settings.load(builder, layout)
    start_up = instructions.StartUp(builder, layout, config)
    skills = Skills(builder, layout, config)
    commands = Commands(builder, layout, config, skills)
    team = Team(builder, config)
    chosen = commands.choose_agent(team)
    model = builder.options.get("model") or chosen.values.get("model") or config.values.get("model", "")

    builder.parts += team.prompt(chosen) or [vendor.base_prompt(model)]
    builder.parts.append(vendor.ENVIRONMENT)
    builder.parts += references.index(builder, layout, config)
    builder.parts += start_up.parts
    references.mention_servers(builder, config)
    builder.parts += skills.index(chosen.rules)
    builder.parts += vendor.tools(model, chosen.rules)
    builder.parts += team.index(chosen)

    by_user = builder.options.get("attach") == "file"
    user = Reader(builder, layout, start_up.paths, None)
    if commands.typed:
        builder.parts += commands.message(user, team)
        for path in builder.scenario.attachments if by_user else ():
            builder.explain_no_effect(path, "opencode run drops --file when it runs a command")
    else:
        builder.parts += user.attachments() if by_user else []
        builder.parts += commands.plain_message()
    builder.parts += vendor.reminder(chosen.name)
    if not by_user:
        builder.parts += Reader(builder, layout, start_up.paths, chosen.rules).attachments()
    for name in builder.scenario.skills:
        builder.parts += skills.use(name, chosen.rules)

    skills.record(commands.names)
    commands.record()
    team.record(chosen)
    builder.credit_link_targets()
    if builder.audit:
        audit.report_all(builder, layout, config)
    survey.explain(builder, layout)


AGENT = Agent(
    profile=PROFILE,
    version="1.19.5",
    evidence=Evidence.RECORDED,
    options=(
        Option("agent", "the agent that is chosen with --agent"),
        Option("model", "the model's id, which picks the base prompt and the tools"),
        Option("attach", "read: the model reads the attachments; file: --file sends them", members=("read", "file")),
    ),
    definition_option="agent",
    message_hint="/skill-name or /command at the start, then its arguments",
    first_file="AGENTS.md",
    assemble=assemble,
    steps=ladder.STEPS,
)
AGENTS = (AGENT,)
