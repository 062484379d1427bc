"""Builds the prompt of OpenAI's Codex CLI. Everything but the bodies of skills is settled when it starts."""

from whatloads.agents.codex import (
    AGENTS_MD,
    PROFILE,
    checks,
    instructions,
    lookup_groups,
    memories,
    models,
    prompt,
    skill_index,
    skill_search,
    unmeasured,
    unmodelled,
    unread,
    void_settings,
)
from whatloads.agents.codex.agent_definitions import Roles
from whatloads.agents.codex.config import Config
from whatloads.agents.codex.plugins import Plugins
from whatloads.agents.codex.skill_use import SkillUse
from whatloads.agents.codex.subagent import Subagent
from whatloads.engine import interactive, main_chat
from whatloads.engine.agent import Agent, Option
from whatloads.engine.builder import ContextBuilder
from whatloads.model import Evidence


def assemble(builder: ContextBuilder) -> None:
    config = Config(builder)
    # This check must come first. Of two equal problems the first is kept, and it finds those that trust does not fix.
    builder.check_later(checks.check_as_if_trusted, builder, config)
    main_model = models.chosen(builder, config)
    # These are read first, so that an AGENTS.md that is also the base prompt keeps its usual reason.
    instruction_parts = instructions.load(builder, config)
    roles = Roles(builder, config, main_model)
    subagent = None
    if builder.chat_kind.subagent is not None:
        subagent = Subagent(builder, config, roles, builder.chat_kind.subagent, main_model)
    model = subagent.model if subagent else main_model
    builder.model = model.name
    if model.is_recorded or config.get("model_context_window"):
        builder.context_window = max(1, models.context_window(config, model))
    is_summarised = subagent.is_summarised if subagent else builder.chat_kind.is_compacted
    # An inherited history stays as it was written for the main chat's model.
    history_model = model if is_summarised else main_model

    builder.parts.append(prompt.tools(config, history_model))
    builder.parts += roles.index(history_model)
    builder.parts.append(prompt.base_prompt(builder, config, main_model))
    builder.parts += subagent.developer_instructions() if subagent else prompt.developer_instructions(builder, config)
    builder.parts += memories.load(builder, config)

    plugins = Plugins(builder, config)
    skills = skill_search.discover(builder, config, plugins.active)
    index = skill_index.build(builder, config, history_model, skills)
    builder.parts += index.parts
    builder.parts += prompt.builtin_rules(builder, config, history_model)
    builder.parts += instruction_parts
    builder.parts += prompt.environment(config)

    skill_use = SkillUse(builder, skills, index, config.output_limit)
    builder.parts += skill_use.message(is_summarised=is_summarised)
    if subagent:
        builder.parts += subagent.handover()
    if builder.chat_kind.is_compacted:
        builder.parts += [prompt.SUMMARY_PREAMBLE, main_chat.summary(builder)]
    else:
        builder.parts += prompt.attachments(builder, config)
    for name in builder.scenario.skills:
        builder.parts += skill_use.read_by_model(name)

    builder.explain_later(skill_use.record)
    builder.explain_later(plugins.record, skills)
    builder.explain_later(unmeasured.record, builder, config, plugins.active)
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
    models_subagents=True,
    models_compaction=True,
)
AGENTS = (AGENT,)
