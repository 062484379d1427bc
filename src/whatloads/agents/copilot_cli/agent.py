"""GitHub Copilot CLI, given one `-p` prompt. An attachment is a file that the model views."""

import re

from whatloads import paths
from whatloads.agents.copilot_cli import (
    PROFILE,
    agent_definitions,
    checks,
    lookup_groups,
    main_files,
    rules,
    skills,
    unread,
)
from whatloads.agents.copilot_cli.attachments import Viewer
from whatloads.agents.copilot_cli.layout import find_layout
from whatloads.agents.copilot_cli.scoping import SCOPING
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
    custom_agents = agent_definitions.collect(builder, layout)

    builder.parts.append(placeholder("Base prompt", 4050))
    builder.parts += skill_index.parts
    builder.parts += main_file_parts
    builder.parts += rule_set.always_on
    builder.parts += extra_folder_table
    builder.parts += rule_set.table
    builder.parts.append(placeholder("Base prompt, continued", 540))
    builder.parts += custom_agents.instructions
    builder.parts.append(placeholder("Tool definitions", 5760))
    builder.parts += custom_agents.entries

    _add_message(builder, skill_index)
    viewer = Viewer(builder, layout, rule_set.scoped, custom_agents.why_cannot_view)
    for path in builder.scenario.attachments:
        builder.parts += viewer.view(path)
    builder.parts += skills.use_requested(builder, skill_index)

    builder.credit_link_targets()
    unread.explain(builder, layout)
    builder.check_later(checks.check_unexpanded_imports, builder)


def _add_message(builder: ContextBuilder, skill_index: skills.SkillIndex) -> None:
    message = builder.scenario.message
    if not message:
        return
    builder.parts.append(builder.chat(f"{message}\n"))
    for mention in re.findall(r"(?<!\S)@(\S+)", message):
        if builder.disk.kind(paths.join(builder.working_dir, mention)):
            builder.notice(f"@{mention} in a -p prompt is plain text: it reads no file and loads no rule.")
    command = re.match(r"\s*/(\S+)", message)
    if command and skill_index.catalog.get(command[1]):
        builder.notice(f"/{command[1]} in a -p prompt is plain text: only the model can load the skill.")


AGENT = Agent(
    profile=PROFILE,
    version="1.0.102",
    evidence=Evidence.RECORDED,
    options=(
        Option("agent", "the custom agent that is selected, by its id or name"),
        Option("add-dir", "further folders whose .github/skills and .github/agents count", is_list=True),
        Option("no-custom-instructions", "send no main file, rule or nested file", switch=True),
        Option("model", "the model; it changes nothing in what loads"),
        Option("trust-folder", "trust the folder; it changes nothing in what loads", switch=True),
    ),
    definition_option="agent",
    message_hint="plain text: @path and /name load nothing in a -p prompt",
    first_file=".github/copilot-instructions.md",
    assemble=assemble,
    scoping=SCOPING,
    lookup_groups=lookup_groups.ALL,
)
AGENTS = (AGENT,)
