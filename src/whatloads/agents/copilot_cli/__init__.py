"""GitHub Copilot CLI, given one `-p` prompt. An attachment is a file that the model views."""

from whatloads.agents.assembly import Assembly
from whatloads.agents.copilot_cli import audit, ladder, layout, main_files, personas, rules, survey
from whatloads.agents.copilot_cli.reading import Reader
from whatloads.agents.copilot_cli.scoping import SCOPING
from whatloads.agents.copilot_cli.skills import Skills
from whatloads.agents.spec import Agent, Option
from whatloads.agents.vendor_parts import placeholder
from whatloads.model import Evidence


def assemble(a: Assembly) -> None:
    where = layout.locate(a)
    main = main_files.at_start(a, where)
    known_rules = rules.at_start(a, where)
    extra_table = main_files.extra_table(a, where)
    skills = Skills(a, where)
    team = personas.collect(a, where)

    a.parts.append(placeholder("Base prompt", 4050))
    a.parts += skills.index()
    a.parts += main
    a.parts += a.once(rules.always_on, tuple(known_rules))
    a.parts += extra_table
    a.parts += a.once(rules.table, tuple(known_rules))
    a.parts.append(placeholder("Base prompt, continued", 540))
    a.parts += team.instructions
    a.parts.append(placeholder("Tool definitions", 5760))
    a.parts += team.entries

    if a.situation.message:
        a.parts.append(a.chat(f"{a.situation.message}\n"))
    reader = Reader(a, where, known_rules, team.cannot_view)
    reader.note_mentions()
    for path in a.situation.attachments:
        a.parts += reader.view(path)
    for name in a.situation.skills:
        a.parts += skills.use(name)

    reader.judge_unsent()
    skills.record()
    a.credit_link_targets()
    survey.explain(a, where)
    if a.audit:
        audit.unexpanded_imports(a)


AGENT = Agent(
    id="copilot-cli",
    version="1.0.102",
    evidence=Evidence.RECORDED,
    options=(
        Option("agent", "the custom agent that is selected, by its id or name"),
        Option("add-dir", "further folders whose .github/skills and .github/agents count", is_list=True),
        Option("no-custom-instructions", "send no main file, rule or nested file", switch=True),
        Option("model", "the model; it changes nothing in what loads"),
        Option("trust-folder", "trust the folder; it changes nothing in what loads", switch=True),
    ),
    persona_key="agent",
    message_hint="plain text: @path and /name load nothing in a -p prompt",
    first_file=".github/copilot-instructions.md",
    assemble=assemble,
    scoping=SCOPING,
    steps=ladder.STEPS,
)
