"""GitHub Copilot CLI. An attachment is a file that the model views."""

from whatloads.agents.copilot_cli import (
    PROFILE,
    agent_definitions,
    checks,
    compaction,
    lookup_groups,
    main_files,
    message,
    plugin_store,
    plugins,
    programs,
    rules,
    skills,
    subagent,
    unread,
)
from whatloads.agents.copilot_cli.agent_definitions import CustomAgent
from whatloads.agents.copilot_cli.attachments import Viewer
from whatloads.agents.copilot_cli.layout import INSTRUCTIONS_OFF, Layout, find_layout
from whatloads.agents.copilot_cli.plugin_store import FoundPlugin
from whatloads.agents.copilot_cli.scoping import SCOPING
from whatloads.agents.copilot_cli.skill_use import SkillUse
from whatloads.engine import interactive
from whatloads.engine.agent import Agent, Option
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.builtin_parts import placeholder
from whatloads.model import Evidence


def assemble(builder: ContextBuilder) -> None:
    if builder.chat_kind.is_compacted:
        compaction.mark_lost(builder)
    layout = find_layout(builder)
    found_plugins = plugin_store.find(builder, layout)
    active_plugins = [found.plugin for found in found_plugins if found.is_on]
    agents = agent_definitions.find_all(builder, layout, active_plugins)
    delegate = subagent.dispatched(builder, layout, agents)
    custom_agents = agent_definitions.collect(builder, layout, agents, delegate.toolset if delegate else None)
    definition = delegate.definition if delegate else custom_agents.selected
    builder.model = _model(builder, layout, definition)

    why_withheld = delegate.why_no_instructions if delegate else None
    if layout.instructions_off:
        why_withheld = INSTRUCTIONS_OFF
    instructions = main_files.at_start(builder, layout, why_withheld)
    rule_set = rules.at_start(builder, layout, why_withheld)
    builder.check_later(checks.check_rules, builder, rule_set.rules, layout.root)
    instructions += [
        *rule_set.always_on,
        *main_files.extra_folder_table(builder, layout, why_withheld),
        *rule_set.table,
    ]
    why_no_skills = delegate.toolset.why_cannot_load_skills if delegate else None
    skill_index = skills.build_index(builder, layout, active_plugins, why_no_skills)
    skill_use = SkillUse(builder, skill_index)

    if delegate:
        builder.parts += [*subagent.opening(builder, delegate), *skill_index.parts, *instructions]
        builder.parts += [placeholder("Tool definitions", delegate.tool_tokens), *custom_agents.entries]
        builder.parts += agent_definitions.preloaded_skills(definition, skill_use)
        builder.explain_later(subagent.explain_missing, builder, delegate)
    else:
        builder.parts += [placeholder("Base prompt", 4050), *skill_index.parts, *instructions]
        builder.parts.append(placeholder("Base prompt, continued", 540))
        builder.parts += agent_definitions.instructions(builder, definition, skill_use)
        builder.parts.append(placeholder("Tool definitions", 8040 if interactive.is_interactive(builder) else 5760))
        builder.parts += custom_agents.entries

    if builder.chat_kind.is_compacted:
        builder.parts += compaction.conversation(builder, skill_use)
    else:
        if not delegate:
            builder.parts += message.parts(builder, skill_use)
        viewer = Viewer(builder, layout, rule_set.scoped, custom_agents.toolset.why_cannot_view)
        for path in builder.scenario.attachments:
            builder.parts += viewer.view(path)
        for name in builder.scenario.skills:
            builder.parts += skill_use.load(name)

    skill_use.record()
    builder.credit_link_targets()
    unread.explain(builder, layout)
    builder.explain_later(plugins.record, builder, found_plugins)
    builder.explain_later(programs.record, builder, layout, active_plugins, definition, custom_agents.toolset)
    builder.check_later(checks.check_unexpanded_imports, builder)
    builder.check_later(subagent.check_definitions, builder, layout, agents, skill_use)
    if layout.project_settings.is_trust_unanswered:
        builder.explain_later(_note_unanswered_trust, builder, layout, found_plugins)


def _model(builder: ContextBuilder, layout: Layout, definition: CustomAgent | None) -> str | None:
    """Without any of these, the model depends on the account."""
    user_file = layout.user_settings.file
    choices = (
        definition.header.string("model") if definition else None,
        builder.options.get("model"),
        builder.machine.variables.get("COPILOT_MODEL"),
        *(file.values.get("model") for file in reversed(layout.project_settings.files)),
        user_file.values.get("model") if user_file else None,
    )
    return next((name for name in choices if isinstance(name, str) and name not in ("", "inherit")), None)


def _note_unanswered_trust(builder: ContextBuilder, layout: Layout, found_plugins: list[FoundPlugin]) -> None:
    """Trust decides only the folders and plugins that the repository's settings add, and its servers and hooks."""
    added = [path for folder in layout.project_settings.folders for path in builder.disk.walk(folder)]
    added += [path for found in found_plugins if found.needs_trust for path in plugins.files(builder, found.plugin)]
    files = [path for path in added if plugins.reaches_the_model(builder, path)]
    files += programs.project_files(builder, layout)
    interactive.note_unanswered(builder, "whether to trust this folder", "yes", files)


AGENT = Agent(
    profile=PROFILE,
    version="1.0.102",
    evidence=Evidence.RECORDED,
    options=(
        interactive.OPTION,
        Option("agent", "the custom agent that is selected, by its id or name"),
        Option("add-dir", "additional folders whose .github/skills and .github/agents are read", is_list=True),
        Option("plugin-dir", "additional plugin folders", is_list=True),
        Option("no-custom-instructions", "send no instruction files or rules", switch=True),
        Option("model", "the model; it does not affect what loads"),
        Option(
            "trust-folder",
            "if false in print mode, the repository's settings, servers and hooks are ignored",
            switch=True,
        ),
    ),
    definition_option="agent",
    message_hint="/name sends a skill; @path sends only the path",
    first_file=".github/copilot-instructions.md",
    assemble=assemble,
    scoping=SCOPING,
    lookup_groups=lookup_groups.ALL,
    models_subagents=True,
    models_compaction=True,
)
AGENTS = (AGENT,)
