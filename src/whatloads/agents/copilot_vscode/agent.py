"""Builds the prompt of GitHub Copilot Chat in VS Code, for its Local agent in Agent mode."""

from whatloads import paths
from whatloads.agents.copilot_vscode import (
    PROFILE,
    agent_definitions,
    builtin,
    checks,
    definition_files,
    lookup_groups,
    main_files,
    rules,
    servers_and_hooks,
    slash_commands,
    unread,
    workspace_file,
)
from whatloads.agents.copilot_vscode.instructions_block import InstructionsBlock
from whatloads.agents.copilot_vscode.locations import Locations
from whatloads.agents.copilot_vscode.scoping import SCOPING
from whatloads.agents.copilot_vscode.skills import Skills
from whatloads.agents.copilot_vscode.workspace import Workspace
from whatloads.engine import steps
from whatloads.engine.agent import Agent, Option
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.builtin_parts import placeholder, tag, tagged
from whatloads.engine.sources import FileKind
from whatloads.model import Evidence, Part


def assemble(builder: ContextBuilder) -> None:
    workspace = Workspace(builder)
    locations = Locations(builder, workspace)
    all_agents = builder.shared(definition_files.read_agents, locations.files(FileKind.AGENT_DEFINITION))
    all_rules = rules.discover(builder, locations)
    all_skills = builder.shared(definition_files.read_skills, locations.files(FileKind.SKILL), workspace.evidence)
    prompts = builder.shared(definition_files.read_prompt_files, locations.files(FileKind.COMMAND), workspace.evidence)

    # A typed prompt file can select an agent and tools, and those decide what is indexed.
    command = slash_commands.typed(builder, prompts, all_skills)
    agents = agent_definitions.collect(
        builder, all_agents, command.file if command and command.is_prompt_file else None
    )
    skills = Skills(builder, workspace, all_skills, prompts, agents.why_no_index)
    indexes = [
        *_index("instructions", rules.index(builder, workspace, all_rules, agents.why_no_index), preamble_tokens=153),
        *_index("skills", skills.index(), preamble_tokens=71),
        *_index("agents", agents.index_entries, preamble_tokens=65),
    ]

    block = InstructionsBlock(builder, workspace)
    applied_rules = rules.applied(builder, workspace, all_rules, agents.why_no_index)
    block.add("Applied rules", applied_rules)
    block.add_linked_files("Applied rules", [command.inclusion, *applied_rules] if command else applied_rules)
    copilot_files, other_main_files = main_files.discover(builder, workspace)
    block.add("Main files", copilot_files)
    block.add_linked_files("Main files", copilot_files)
    block.add("Main files", other_main_files)

    model = builtin.chosen_model(builder)
    builder.parts += [placeholder("Base prompt", model.base_prompt), placeholder("The default tools", model.tools)]
    builder.parts += tagged("instructions", indexes + block.parts + main_files.from_settings(builder, workspace))
    builder.parts += [*agents.mode_instructions, builtin.EDITOR_FOLDERS, builtin.WORKSPACE_CONTEXT]
    builder.parts += _attachments(builder)
    builder.parts.append(placeholder("The date and reminders", model.reminders))
    builder.parts += slash_commands.user_request(builder, command)
    for name in builder.scenario.skills:
        builder.parts += skills.read_by_model(name)

    skills.record(command.file if command else None)
    builder.credit_link_targets()
    for file in copilot_files + other_main_files:
        builder.check_later(checks.check_main_file, builder, file.path)
    builder.check_later(builder.shared, agent_definitions.check_prompt_files, prompts, all_agents)
    builder.explain_later(servers_and_hooks.record, builder, workspace, locations.plugins, agents.selected)
    builder.explain_later(unread.explain, builder, workspace, locations)


def _index(name: str, entries: list[Part], *, preamble_tokens: int) -> list[Part]:
    preamble = placeholder(f"Preamble of the index of {name}", preamble_tokens)
    return [tag(f"<{name}>\n"), preamble, *entries, tag(f"</{name}>\n\n")] if entries else []


def _attachments(builder: ContextBuilder) -> list[Part]:
    parts = []
    for path in builder.scenario.attachments:
        builder.explain_no_effect(path, "no waiting rule has a pattern that matches it")
        text = steps.attached_text(builder, path)
        if text is not None:
            opening = f'<attachment id="{paths.name(path)}" filePath="{path}">'
            parts.append(builder.chat(f"{opening}\n{text}\n</attachment>\n", path))
    return tagged("attachments", parts)


AGENT = Agent(
    profile=PROFILE,
    version="1.139.1",
    evidence=Evidence.RECORDED,
    options=(
        Option("agent", "the custom agent that is selected, by its name"),
        workspace_file.OPTION,
        builtin.MODEL_OPTION,
    ),
    definition_option="agent",
    message_hint="/skill-name or /prompt-file at the start",
    first_file=".github/copilot-instructions.md",
    assemble=assemble,
    scoping=SCOPING,
    lookup_groups=lookup_groups.ALL,
)
AGENTS = (AGENT,)
