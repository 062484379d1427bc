"""Intent Architect: one procedure, run on the layout of the modeling context or of the coding context."""

from functools import partial

from whatloads.agents import steps
from whatloads.agents.assembly import Assembly
from whatloads.agents.intent import instructions, ladder, layout, personas, roots, scoping, skills, survey
from whatloads.agents.intent.audit_misplaced import Misplaced
from whatloads.agents.intent.layout import Layout
from whatloads.agents.spec import Agent, Option
from whatloads.agents.vendor_parts import placeholder, tagged
from whatloads.model import Evidence


def assemble(context: Layout, a: Assembly) -> None:
    found = roots.find(a, context)
    a.base = found.root
    persona, message = personas.choose(a, context, found.solution_folder)
    a.parts.append(persona)
    a.parts += tagged("instructions", instructions.collect(a, context, found.root))
    manifest, bodies = skills.collect(a, context, found.root, message)
    a.parts += tagged("skills", manifest)
    a.parts += bodies
    a.parts.append(placeholder("Tool definitions"))
    if message:
        a.parts.append(a.chat(f"{message}\n"))
    a.parts += steps.attachments_in_tags(a, '<attachment path="{}">')
    if context is layout.MODELING:
        a.parts.append(placeholder("Designer snapshots"))

    a.guess("The order of the layers, and of the files in them, is not documented.")
    a.guess("A file is shown as its body under its path; the real frames are not published.")
    a.guess("Agents' descriptions and Intent's built-in skills may be in the prompt too; they are not shown.")
    a.credit_link_targets()
    if a.audit:
        Misplaced(a, context, found).flag_all()
    survey.explain(a, context, found)


def _agent(context: Layout) -> Agent:
    return Agent(
        id=f"intent-{context.name}",
        version="5.2.4",
        evidence=Evidence.DOCUMENTED,
        options=(
            Option("persona", f"the agent definition, by its id (default: {context.built_in[0]})"),
            Option("application", "the application, by its name in the .isln"),
        ),
        persona_key="persona",
        message_hint="/skill-name anywhere, /agent-id at the start",
        first_file=next(name for name in context.single_files if name.endswith("AGENTS.md")),
        assemble=partial(assemble, context),
        scoping=scoping.of(context),
        steps=ladder.of(context),
    )


CODING = _agent(layout.CODING)
MODELING = _agent(layout.MODELING)
