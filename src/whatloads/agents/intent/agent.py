"""Builds the prompt of Intent Architect's coding context or modeling context."""

from functools import partial

from whatloads.agents.intent import (
    agent_definitions,
    costs,
    instructions,
    lookup_groups,
    misplaced,
    scoping,
    skills,
    unread,
)
from whatloads.agents.intent.contexts import CODING, MODELING, IntentContext
from whatloads.agents.intent.roots import find_roots
from whatloads.engine import steps
from whatloads.engine.agent import Agent, Option
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.builtin_parts import placeholder, tagged
from whatloads.model import Evidence


def assemble(context: IntentContext, builder: ContextBuilder) -> None:
    roots = find_roots(builder, context)
    builder.base = roots.root
    if builder.probe and not builder.scenario.attachments:
        costs.record(builder, builder.probe, context, roots)

    system_prompt, message = agent_definitions.choose(builder, context, roots.solution_folder)
    builder.parts.append(system_prompt)
    builder.parts += tagged("instructions", instructions.collect(builder, context, roots.root))
    manifest, bodies = skills.collect(builder, roots.root, message)
    builder.parts += tagged("skills", manifest)
    builder.parts += bodies
    builder.parts.append(placeholder("Tool definitions"))
    if message:
        builder.parts.append(builder.chat(f"{message}\n"))
    builder.parts += steps.attachments_in_tags(builder)
    if context is MODELING:
        builder.parts.append(placeholder("Designer snapshots"))

    builder.assume("The order of the layers, and of the files in them, is not documented.")
    builder.assume("A file is shown as its body under its path; the text that really wraps it is not documented.")
    builder.assume("Agents' descriptions and Intent's built-in skills may be in the prompt too; they are not shown.")
    builder.credit_link_targets()
    unread.explain(builder, context, roots)
    builder.check_later(misplaced.check, builder, context, roots)


def _agent(context: IntentContext) -> Agent:
    return Agent(
        profile=context.profile,
        version="5.2.4",
        evidence=Evidence.DOCUMENTED,
        options=(
            Option("persona", f"the agent definition, by its id (default: {context.built_in_agents[0]})"),
            Option("application", "the application, by its name in the .isln or its configuration file"),
        ),
        definition_option="persona",
        message_hint="/skill-name anywhere, /agent-id at the start",
        first_file=next(name for name in context.main_files if name.endswith("AGENTS.md")),
        assemble=partial(assemble, context),
        scoping=scoping.for_context(context),
        lookup_groups=lookup_groups.for_context(context),
    )


AGENTS = (_agent(CODING), _agent(MODELING))
