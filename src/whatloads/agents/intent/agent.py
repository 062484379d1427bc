"""Intent Architect: one procedure, run on the layout of the modeling context or of the coding context."""

from functools import partial

from whatloads.agents.intent import (
    CODING,
    MODELING,
    instructions,
    ladder,
    layout,
    personas,
    roots,
    scoping,
    skills,
    survey,
)
from whatloads.agents.intent.audit_misplaced import Misplaced
from whatloads.agents.intent.layout import Layout
from whatloads.engine import steps
from whatloads.engine.agent import Agent, Option
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.builtin_parts import placeholder, tagged
from whatloads.engine.sources import Profile
from whatloads.model import Evidence


def assemble(context: Layout, builder: ContextBuilder) -> None:
    found = roots.find(builder, context)
    builder.base = found.root
    persona, message = personas.choose(builder, context, found.solution_folder)
    builder.parts.append(persona)
    builder.parts += tagged("instructions", instructions.collect(builder, context, found.root))
    manifest, bodies = skills.collect(builder, found.root, message)
    builder.parts += tagged("skills", manifest)
    builder.parts += bodies
    builder.parts.append(placeholder("Tool definitions"))
    if message:
        builder.parts.append(builder.chat(f"{message}\n"))
    builder.parts += steps.attachments_in_tags(builder, '<attachment path="{}">')
    if context is layout.MODELING:
        builder.parts.append(placeholder("Designer snapshots"))

    builder.assume("The order of the layers, and of the files in them, is not documented.")
    builder.assume("A file is shown as its body under its path; the real frames are not published.")
    builder.assume("Agents' descriptions and Intent's built-in skills may be in the prompt too; they are not shown.")
    builder.credit_link_targets()
    if builder.audit:
        Misplaced(builder, context, found).report_all()
    survey.explain(builder, context, found)


def _agent(profile: Profile, context: Layout) -> Agent:
    return Agent(
        profile=profile,
        version="5.2.4",
        evidence=Evidence.DOCUMENTED,
        options=(
            Option("persona", f"the agent definition, by its id (default: {context.built_in[0]})"),
            Option("application", "the application, by its name in the .isln"),
        ),
        definition_option="persona",
        message_hint="/skill-name anywhere, /agent-id at the start",
        first_file=next(name for name in context.single_files if name.endswith("AGENTS.md")),
        assemble=partial(assemble, context),
        scoping=scoping.of(context),
        steps=ladder.of(context),
    )


AGENTS = (_agent(CODING, layout.CODING), _agent(MODELING, layout.MODELING))
