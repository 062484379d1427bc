"""GitHub Copilot Chat in VS Code, in Agent mode. The start folder is the workspace."""

from whatloads.agents.copilot_vscode import PROFILE, ladder, main_files, personas, rules, survey
from whatloads.agents.copilot_vscode.block import Block
from whatloads.agents.copilot_vscode.scoping import SCOPING
from whatloads.agents.copilot_vscode.skills import Skills
from whatloads.agents.copilot_vscode.workspace import Workspace
from whatloads.engine import steps
from whatloads.engine.agent import Agent, Option
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.builtin_parts import placeholder, tag, tagged
from whatloads.engine.problems.imports import report_plain_imports
from whatloads.model import Evidence, Part, Status


def assemble(builder: ContextBuilder) -> None:
    workspace = Workspace(builder)
    team = personas.collect(builder, workspace)
    found_rules = rules.discover(builder, workspace)
    skills = Skills(builder, workspace, team.cannot_read)
    command = skills.slash_command()

    index = [
        *_index("instructions", 157, rules.index(builder, workspace, found_rules, team.cannot_read)),
        *_index("skills", 75, skills.index()),
        *_index("agents", 69, team.entries),
    ]
    block = Block(builder, workspace)
    block.add_with_links(
        "Applied rules", rules.applying(builder, workspace, found_rules, team.cannot_read), also_from=command.files
    )
    copilot_files, other_files = main_files.discover(builder, workspace)
    block.add_with_links("Main files", copilot_files)
    block.add("Main files", other_files)
    instructions = index + block.parts + main_files.from_settings(builder, workspace)

    builder.parts += [placeholder("Base prompt"), placeholder("Tool definitions, not all of them on", 8800)]
    builder.parts += tagged("instructions", instructions)
    builder.parts += team.mode_instructions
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
    if builder.audit:
        for inclusion in copilot_files + other_files:
            if (file_status := builder.status_of(inclusion.path)) and file_status.status is Status.LOADED:
                report_plain_imports(builder, inclusion.path, is_assumption=True)
    survey.explain(builder, workspace)


def _index(name: str, preamble_tokens: int, entries: list[Part]) -> list[Part]:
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
    steps=ladder.STEPS,
)
AGENTS = (AGENT,)
