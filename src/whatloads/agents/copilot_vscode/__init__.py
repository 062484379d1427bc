"""GitHub Copilot Chat in VS Code, in Agent mode. The start folder is the workspace."""

from whatloads.agents import steps
from whatloads.agents.assembly import Assembly
from whatloads.agents.copilot_vscode import ladder, main_files, personas, rules, survey
from whatloads.agents.copilot_vscode.block import Block
from whatloads.agents.copilot_vscode.scoping import SCOPING
from whatloads.agents.copilot_vscode.skills import Skills
from whatloads.agents.copilot_vscode.workspace import Workspace
from whatloads.agents.flaws.imports import flag_plain_imports
from whatloads.agents.spec import Agent, Option
from whatloads.agents.vendor_parts import placeholder, tag, tagged
from whatloads.model import Evidence, Part, Status


def assemble(a: Assembly) -> None:
    workspace = Workspace(a)
    team = personas.collect(a, workspace)
    found_rules = rules.discover(a, workspace)
    skills = Skills(a, workspace, team.cannot_read)
    command = skills.slash_command()

    index = [
        *_index("instructions", 157, rules.index(a, workspace, found_rules, team.cannot_read)),
        *_index("skills", 75, skills.index()),
        *_index("agents", 69, team.entries),
    ]
    block = Block(a, workspace)
    block.add_with_links(
        "Applied rules", rules.applying(a, workspace, found_rules, team.cannot_read), also_from=command.files
    )
    copilot_files, other_files = main_files.discover(a, workspace)
    block.add_with_links("Main files", copilot_files)
    block.add("Main files", other_files)
    instructions = index + block.parts + main_files.from_settings(a, workspace)

    a.parts += [placeholder("Base prompt"), placeholder("Tool definitions, not all of them on", 8800)]
    a.parts += tagged("instructions", instructions)
    a.parts += team.mode_instructions
    a.parts.append(placeholder("Workspace context"))
    for path in a.situation.attachments:
        a.idle(path, "no waiting rule has a pattern that fits it")
    a.parts += steps.attachments_in_tags(a, '<attachment filePath="{}">')
    a.parts += command.parts
    if a.situation.message:
        a.parts.append(a.chat(f"<userRequest>\n{a.situation.message}\n</userRequest>\n"))
    for name in a.situation.skills:
        a.parts += skills.read_by_model(name)

    skills.record()
    a.credit_link_targets()
    if a.audit:
        for inclusion in copilot_files + other_files:
            if (verdict := a.verdict(inclusion.path)) and verdict.status is Status.LOADED:
                flag_plain_imports(a, inclusion.path, is_guess=True)
    survey.explain(a, workspace)


def _index(name: str, preamble_tokens: int, entries: list[Part]) -> list[Part]:
    preamble = placeholder(f"Preamble of the index of {name}", preamble_tokens)
    return [tag(f"<{name}>\n"), preamble, *entries, tag(f"</{name}>\n\n")] if entries else []


AGENT = Agent(
    id="copilot-vscode",
    version="1.128.1",
    evidence=Evidence.SOURCE,
    options=(Option("agent", "the custom agent that is selected, by its name"),),
    persona_key="agent",
    message_hint="/skill-name or /prompt-file at the start",
    first_file=".github/copilot-instructions.md",
    assemble=assemble,
    scoping=SCOPING,
    steps=ladder.STEPS,
)
