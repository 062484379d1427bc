"""Builds the prompt of Cursor's Agent chat and CLI, as documented. The working directory is the project's root."""

from whatloads import paths
from whatloads.agents.cursor import (
    PROFILE,
    agent_definitions,
    commands,
    cursorignore,
    instructions,
    lookup_groups,
    message,
    rules,
    servers_and_hooks,
    settings,
    skill_search,
    skills,
    unread,
)
from whatloads.agents.cursor.locations import find_locations
from whatloads.agents.cursor.scoping import SCOPING
from whatloads.engine import steps
from whatloads.engine.agent import Agent
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.builtin_parts import placeholder, tagged
from whatloads.engine.sources import Root
from whatloads.model import Evidence, Part


def assemble(builder: ContextBuilder) -> None:
    if builder.probe:
        # Tell the budget's search which attachments can load something.
        builder.probe.reach = (paths.child(builder.working_dir, ""),)
        builder.probe.nested_names = PROFILE.nested_names
    locations = find_locations(builder)

    builder.parts.append(placeholder("Base prompt and tools"))
    builder.parts += agent_definitions.index(builder, locations)

    applied: list[Part] = []
    all_rules: list[rules.Rule] = []
    for location in locations:
        ignore_files = cursorignore.NONE
        if location.root is not Root.HOME:
            ignore_files = cursorignore.in_force(builder, builder.working_dir, location.folder)
        applied += instructions.load(builder, location, ignore_files)
        local_rules = rules.find(builder, location, ignore_files)
        applied += rules.apply(builder, local_rules)
        all_rules += local_rules
        if ignore_files.lines:
            builder.explain_later(cursorignore.explain_attachment, builder, location)
    builder.parts += tagged("always_applied_workspace_rules", applied)
    builder.parts += tagged("agent_requestable_workspace_rules", rules.index(builder, all_rules))

    found_skills = skill_search.find(builder, locations)
    found_commands = commands.find(builder, locations)
    skill_parts = skills.collect(builder, found_skills, locations, command_names=found_commands)
    builder.parts += tagged("available_skills", [*skill_parts.entries, placeholder("Cursor's own skills")])

    builder.parts += steps.attachments_in_tags(builder)
    if builder.scenario.message:
        builder.parts.append(builder.chat(f"{builder.scenario.message}\n"))
    builder.parts += rules.mentioned(builder, all_rules, applied, skill_names=found_skills.catalog)
    builder.parts += skill_parts.bodies
    builder.parts += commands.send(builder, found_commands, message.names_after("/", builder.scenario.message))

    builder.notice(
        "User Rules in the settings and Team Rules on the dashboard are not files, so they cannot be seen here."
    )
    builder.assume("Neither the order of the files nor the text that wraps each one is documented.")
    builder.assume("An attachment represents any file in context: attached, read by the model, or open in a tab.")
    builder.explain_later(settings.name_unmodelled_keys, builder)
    builder.explain_later(servers_and_hooks.record, builder)
    builder.credit_link_targets()
    unread.explain(builder)


AGENT = Agent(
    profile=PROFILE,
    version="3.x",
    evidence=Evidence.DOCUMENTED,
    options=(),
    definition_option=None,
    message_hint="@rule, /skill and /command anywhere",
    first_file="AGENTS.md",
    assemble=assemble,
    scoping=SCOPING,
    lookup_groups=lookup_groups.ALL,
)
AGENTS = (AGENT,)
