"""Builds the prompt of GitHub Copilot Chat in VS Code, in Agent mode. The working directory is the workspace."""

from whatloads.agents.copilot_vscode import PROFILE, agent_definitions, checks, lookup_groups, main_files, rules, unread
from whatloads.agents.copilot_vscode.instructions_block import InstructionsBlock
from whatloads.agents.copilot_vscode.scoping import SCOPING
from whatloads.agents.copilot_vscode.skills import Skills
from whatloads.agents.copilot_vscode.workspace import Workspace
from whatloads.engine import steps
from whatloads.engine.agent import Agent, Option
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.builtin_parts import placeholder, tag, tagged
from whatloads.model import Evidence, Part


def assemble(builder: ContextBuilder) -> None:
    workspace = Workspace(builder)
    agents = agent_definitions.collect(builder, workspace)
    all_rules = rules.discover(builder, workspace)
    skills = Skills(builder, workspace, agents.why_no_index)
    command = skills.slash_command()

    indexes = [
        *_index("instructions", rules.index(builder, workspace, all_rules, agents.why_no_index), preamble_tokens=157),
        *_index("skills", skills.index(), preamble_tokens=75),
        *_index("agents", agents.index_entries, preamble_tokens=69),
    ]
    block = InstructionsBlock(builder, workspace)
    applied_rules = rules.applied(builder, workspace, all_rules, agents.why_no_index)
    block.add("Applied rules", applied_rules)
    block.add_linked_files("Applied rules", command.files + applied_rules)
    copilot_files, other_main_files = main_files.discover(builder, workspace)
    block.add("Main files", copilot_files)
    block.add_linked_files("Main files", copilot_files)
    block.add("Main files", other_main_files)

    builder.parts += [placeholder("Base prompt"), placeholder("Tool definitions, not all of them on", 8800)]
    builder.parts += tagged("instructions", indexes + block.parts + main_files.from_settings(builder, workspace))
    builder.parts += agents.mode_instructions
    builder.parts.append(placeholder("Workspace context"))
    for path in builder.scenario.attachments:
        builder.explain_no_effect(path, "no waiting rule has a pattern that fits it")
    builder.parts += steps.attachments_in_tags(builder, '<attachment filePath="{}">')
    builder.parts += command.parts
    if builder.scenario.message:
        builder.parts.append(builder.chat(f"<userRequest>\n{builder.scenario.message}\n</userRequest>\n"))
    for name in builder.scenario.skills:
        builder.parts += skills.read_by_model(name)

    skills.record()
    builder.credit_link_targets()
    for file in copilot_files + other_main_files:
        builder.check_later(checks.check_main_file, builder, file.path)
    unread.explain(builder, workspace)


def _index(name: str, entries: list[Part], *, preamble_tokens: int) -> list[Part]:
    preamble = placeholder(f"Preamble of the index of {name}", preamble_tokens)
    return [tag(f"<{name}>\n"), preamble, *entries, tag(f"</{name}>\n\n")] if entries else []


AGENT = Agent(
    profile=PROFILE,
    version="1.128.1",
    evidence=Evidence.SOURCE,
    options=(Option("agent", "the custom agent that is selected, by its name"),),
    definition_option="agent",
    message_hint="/skill-name or /prompt-file at the start",
    first_file=".github/copilot-instructions.md",
    assemble=assemble,
    scoping=SCOPING,
    lookup_groups=lookup_groups.ALL,
)
AGENTS = (AGENT,)
