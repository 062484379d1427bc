"""OpenAI's Codex CLI. All is settled when it starts, except the bodies of skills."""

from whatloads.agents.codex import (
    PROFILE,
    audit,
    instructions,
    ladder,
    models,
    prompt,
    roles,
    skill_index,
    skill_search,
    survey,
)
from whatloads.agents.codex.config import Config
from whatloads.agents.codex.skill_use import SkillUse
from whatloads.engine.agent import Agent, Option
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.builtin_parts import placeholder
from whatloads.model import Evidence


def assemble(builder: ContextBuilder) -> None:
    config = Config(builder)
    if builder.audit:
        audit.as_if_trusted(builder, config, assemble)
    model = models.chosen(builder, config)
    instruction_files = instructions.block(builder, config)
    skills = skill_search.discover(builder, config)
    index = skill_index.build(builder, config, model, skills)
    use = SkillUse(builder, skills, index)

    builder.parts.append(placeholder("Tool definitions", model.tools))
    builder.parts += roles.index(builder, config)
    builder.parts.append(prompt.base(builder, config, model))
    builder.parts += prompt.developer_text(builder, config)
    builder.parts += index.parts
    builder.parts += prompt.standing_rules(model)
    builder.parts += instruction_files
    builder.parts.append(prompt.environment(config))
    if builder.scenario.message:
        builder.parts.append(builder.chat(f"{builder.scenario.message}\n"))
    builder.parts += use.mentioned()
    builder.parts += prompt.attachments(builder, config)
    for name in builder.scenario.skills:
        builder.parts += use.read_by_model(name)

    use.record()
    builder.credit_link_targets()
    if builder.audit:
        audit.report_all(builder, config, skills, index)
    survey.explain(builder, config)


AGENT = Agent(
    profile=PROFILE,
    version="0.177.3",
    evidence=Evidence.RECORDED,
    options=(
        Option("trust", "count the project as trusted, as codex exec --trust does", switch=True),
        Option("profile", "add the settings in <name>.config.toml of the Codex home, as --profile does"),
        Option("model", "the model, which decides the size of the vendor's text"),
    ),
    definition_option=None,
    message_hint="$skill-name anywhere",
    first_file="AGENTS.md",
    assemble=assemble,
    steps=ladder.STEPS,
)
AGENTS = (AGENT,)
