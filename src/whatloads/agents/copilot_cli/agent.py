"""GitHub Copilot CLI. An attachment is a file that the model views."""

from whatloads.agents.copilot_cli import (
    PROFILE,
    agent_definitions,
    checks,
    lookup_groups,
    main_files,
    message,
    rules,
    skills,
    unread,
)
from whatloads.agents.copilot_cli.attachments import Viewer
from whatloads.agents.copilot_cli.layout import find_layout
from whatloads.agents.copilot_cli.scoping import SCOPING
from whatloads.agents.copilot_cli.skill_use import SkillUse
from whatloads.engine import interactive
from whatloads.engine.agent import Agent, Option
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.builtin_parts import placeholder
from whatloads.model import Evidence


def assemble(builder: ContextBuilder) -> None:
    layout = find_layout(builder)
    main_file_parts = main_files.at_start(builder, layout)
    rule_set = rules.at_start(builder, layout)
    builder.check_later(checks.check_rules, builder, rule_set.rules, layout.root)
    extra_folder_table = main_files.extra_folder_table(builder, layout)
    skill_index = skills.build_index(builder, layout)
    skill_use = SkillUse(builder, skill_index)
    custom_agents = agent_definitions.collect(builder, layout)

    builder.parts.append(placeholder("Base prompt", 4050))
    builder.parts += skill_index.parts
    builder.parts += main_file_parts
    builder.parts += rule_set.always_on
    builder.parts += extra_folder_table
    builder.parts += rule_set.table
    builder.parts.append(placeholder("Base prompt, continued", 540))
    builder.parts += agent_definitions.instructions(builder, custom_agents.selected, skill_use)
    builder.parts.append(placeholder("Tool definitions", 8040 if interactive.is_interactive(builder) else 5760))
    builder.parts += custom_agents.entries

    builder.parts += message.parts(builder, skill_use)
    viewer = Viewer(builder, layout, rule_set.scoped, custom_agents.why_cannot_view)
    for path in builder.scenario.attachments:
        builder.parts += viewer.view(path)
    for name in builder.scenario.skills:
        builder.parts += skill_use.load(name)

    skill_use.record()
    builder.credit_link_targets()
    unread.explain(builder, layout)
    builder.check_later(checks.check_unexpanded_imports, builder)
    if layout.project_settings.is_trust_unanswered:
        builder.explain_later(_note_unanswered_trust, builder, layout.project_settings.folders)


def _note_unanswered_trust(builder: ContextBuilder, folders: tuple[str, ...]) -> None:
    """Only the files of the folders that the repository's settings add depend on trust."""
    statuses = {path: builder.status_of(path) for folder in folders for path in builder.disk.walk(folder)}
    files = [path for path, file_status in statuses.items() if file_status and file_status.status.reaches_the_model]
    interactive.note_unanswered(builder, "whether to trust this folder", "yes", files)


AGENT = Agent(
    profile=PROFILE,
    version="1.0.102",
    evidence=Evidence.RECORDED,
    options=(
        interactive.OPTION,
        Option("agent", "the custom agent that is selected, by its id or name"),
        Option("add-dir", "further folders whose .github/skills and .github/agents count", is_list=True),
        Option("no-custom-instructions", "send no main file, rule or nested file", switch=True),
        Option("model", "the model; it changes nothing in what loads"),
        Option(
            "trust-folder", "false, in print mode: the folders in the repository's settings do not count", switch=True
        ),
    ),
    definition_option="agent",
    message_hint="/name sends a skill; @path sends only the path",
    first_file=".github/copilot-instructions.md",
    assemble=assemble,
    scoping=SCOPING,
    lookup_groups=lookup_groups.ALL,
)
AGENTS = (AGENT,)
