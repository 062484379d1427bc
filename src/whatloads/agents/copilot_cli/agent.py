"""GitHub Copilot CLI, given one `-p` prompt. An attachment is a file that the model views."""

from whatloads.agents.copilot_cli import PROFILE, audit, ladder, layout, main_files, personas, rules, survey
from whatloads.agents.copilot_cli.reading import Reader
from whatloads.agents.copilot_cli.scoping import SCOPING
from whatloads.agents.copilot_cli.skills import Skills
from whatloads.engine.agent import Agent, Option
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.builtin_parts import placeholder
from whatloads.model import Evidence


def assemble(builder: ContextBuilder) -> None:
    where = layout.locate(builder)
    main = main_files.at_start(builder, where)
    known_rules = rules.at_start(builder, where)
    extra_table = main_files.extra_table(builder, where)
    skills = Skills(builder, where)
    team = personas.collect(builder, where)

    builder.parts.append(placeholder("Base prompt", 4050))
    builder.parts += skills.index()
    builder.parts += main
    builder.parts += builder.once(rules.always_on, tuple(known_rules))
    builder.parts += extra_table
    builder.parts += builder.once(rules.table, tuple(known_rules))
    builder.parts.append(placeholder("Base prompt, continued", 540))
    builder.parts += team.instructions
    builder.parts.append(placeholder("Tool definitions", 5760))
    builder.parts += team.entries

    if builder.scenario.message:
        builder.parts.append(builder.chat(f"{builder.scenario.message}\n"))
    reader = Reader(builder, where, known_rules, team.cannot_view)
    reader.note_mentions()
    for path in builder.scenario.attachments:
        builder.parts += reader.view(path)
    for name in builder.scenario.skills:
        builder.parts += skills.use(name)

    reader.judge_unsent()
    skills.record()
    builder.credit_link_targets()
    survey.explain(builder, where)
    if builder.audit:
        audit.unexpanded_imports(builder)


AGENT = Agent(
    profile=PROFILE,
    version="1.0.102",
    evidence=Evidence.RECORDED,
    options=(
        Option("agent", "the custom agent that is selected, by its id or name"),
        Option("add-dir", "further folders whose .github/skills and .github/agents count", is_list=True),
        Option("no-custom-instructions", "send no main file, rule or nested file", switch=True),
        Option("model", "the model; it changes nothing in what loads"),
        Option("trust-folder", "trust the folder; it changes nothing in what loads", switch=True),
    ),
    definition_option="agent",
    message_hint="plain text: @path and /name load nothing in a -p prompt",
    first_file=".github/copilot-instructions.md",
    assemble=assemble,
    scoping=SCOPING,
    steps=ladder.STEPS,
)
AGENTS = (AGENT,)
