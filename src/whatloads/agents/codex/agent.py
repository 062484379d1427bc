"""Builds the prompt of OpenAI's Codex CLI. Everything but the bodies of skills is settled when it starts."""

from whatloads.agents.codex import (
    AGENTS_MD,
    PROFILE,
    agent_definitions,
    checks,
    instructions,
    lookup_groups,
    memories,
    models,
    prompt,
    skill_index,
    skill_search,
    unmodelled,
    unread,
    void_settings,
)
from whatloads.agents.codex.config import Config
from whatloads.agents.codex.skill_use import SkillUse
from whatloads.engine import interactive
from whatloads.engine.agent import Agent, Option
from whatloads.engine.builder import ContextBuilder
from whatloads.model import Evidence


def assemble(builder: ContextBuilder) -> None:
    config = Config(builder)
    # This check must come first. Of two equal problems the first is kept, and it finds those that trust does not fix.
    builder.check_later(checks.check_as_if_trusted, builder, config)
    model = models.chosen(builder, config)
    # These are read first, so that an AGENTS.md that is also the base prompt keeps its usual reason.
    instruction_parts = instructions.load(builder, config)

    builder.parts.append(prompt.tools(config, model))
    builder.parts += agent_definitions.index(builder, config, model)
    builder.parts.append(prompt.base_prompt(builder, config, model))
    builder.parts += prompt.developer_instructions(builder, config)
    builder.parts += memories.load(builder, config)

    skills = skill_search.discover(builder, config)
    index = skill_index.build(builder, config, model, skills)
    builder.parts += index.parts
    builder.parts += prompt.builtin_rules(builder, config, model)
    builder.parts += instruction_parts
    builder.parts += prompt.environment(config)

    skill_use = SkillUse(builder, skills, index, config.output_limit)
    builder.parts += skill_use.message()
    builder.parts += prompt.attachments(builder, config)
    for name in builder.scenario.skills:
        builder.parts += skill_use.read_by_model(name)

    builder.explain_later(skill_use.record)
    builder.explain_later(builder.credit_link_targets)
    builder.explain_later(unmodelled.name_settings, builder, config)
    builder.explain_later(void_settings.explain_missed_files, builder, config)
    builder.explain_later(unread.explain, builder, config)
    builder.check_later(checks.check_all, builder, config, skills, index)


AGENT = Agent(
    profile=PROFILE,
    version="0.177.3",
    evidence=Evidence.RECORDED,
    options=(
        interactive.OPTION,
        Option("trust", "true: as codex exec --trust; false: leave the trust dialog unanswered", switch=True),
        Option("profile", "add the settings in <name>.config.toml of the Codex home, as --profile does"),
        Option("model", "the model, which decides the size of the built-in prompt"),
    ),
    definition_option=None,
    message_hint="$skill-name anywhere",
    first_file=AGENTS_MD.pattern,
    assemble=assemble,
    lookup_groups=lookup_groups.ALL,
)
AGENTS = (AGENT,)
