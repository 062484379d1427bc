"""OpenCode, as `opencode run` starts it."""

from whatloads.agents.assembly import Assembly
from whatloads.agents.opencode import audit, instructions, ladder, references, settings, survey, vendor
from whatloads.agents.opencode.commands import Commands
from whatloads.agents.opencode.layout import Layout
from whatloads.agents.opencode.personas import Team
from whatloads.agents.opencode.reads import Reader
from whatloads.agents.opencode.skills import Skills
from whatloads.agents.spec import Agent, Option
from whatloads.model import Evidence


def assemble(a: Assembly) -> None:
    layout = Layout(a)
    config = settings.load(a, layout)
    start_up = instructions.StartUp(a, layout, config)
    skills = Skills(a, layout, config)
    commands = Commands(a, layout, config, skills)
    team = Team(a, config)
    chosen = commands.choose_agent(team)
    model = a.options.get("model") or chosen.values.get("model") or config.values.get("model", "")

    a.parts += team.prompt(chosen) or [vendor.base_prompt(model)]
    a.parts.append(vendor.ENVIRONMENT)
    a.parts += references.index(a, layout, config)
    a.parts += start_up.parts
    references.mention_servers(a, config)
    a.parts += skills.index(chosen.rules)
    a.parts += vendor.tools(model, chosen.rules)
    a.parts += team.index(chosen)

    by_user = a.options.get("attach") == "file"
    user = Reader(a, layout, start_up.paths, None)
    if commands.typed:
        a.parts += commands.message(user, team)
        for path in a.situation.attachments if by_user else ():
            a.idle(path, "opencode run drops --file when it runs a command")
    else:
        a.parts += user.attachments() if by_user else []
        a.parts += commands.plain_message()
    a.parts += vendor.reminder(chosen.name)
    if not by_user:
        a.parts += Reader(a, layout, start_up.paths, chosen.rules).attachments()
    for name in a.situation.skills:
        a.parts += skills.use(name, chosen.rules)

    skills.record(commands.names)
    commands.record()
    team.record(chosen)
    a.credit_link_targets()
    if a.audit:
        audit.flag_all(a, layout, config)
    survey.explain(a, layout)


AGENT = Agent(
    id="opencode",
    version="1.19.5",
    evidence=Evidence.RECORDED,
    options=(
        Option("agent", "the agent that is chosen with --agent"),
        Option("model", "the model's id, which picks the base prompt and the tools"),
        Option("attach", "read: the model reads the attachments; file: --file sends them", members=("read", "file")),
    ),
    persona_key="agent",
    message_hint="/skill-name or /command at the start, then its arguments",
    first_file="AGENTS.md",
    assemble=assemble,
    steps=ladder.STEPS,
)
