"""`whatloads skills`: skills and agent definitions, with shadowing and the cost of each level."""

import argparse
from typing import Any

from whatloads.analysis import support
from whatloads.analysis.support import SupportFile
from whatloads.cli import common
from whatloads.cli.arguments import Flags, question
from whatloads.cli.output import as_json, line
from whatloads.cli.progress import counted, progress_line
from whatloads.engine.agent import Holds
from whatloads.formats.tokens import count_tokens
from whatloads.model import AgentDefinition, Context, Skill, Status
from whatloads.presentation.signs import persona_facts, places_for, sentence, unusable_definitions

_Costed = list[tuple[Skill, tuple[SupportFile, ...]]]


def declare(flags: Flags) -> None:
    flags.folder()
    flags.formats()
    flags.scenario()


def run(options: argparse.Namespace) -> None:
    project, scenario = question(options)
    with progress_line() as tell:
        context = project.context(scenario)
        disk = project.disk(context.scenario)
        each = counted(tell, "Skill", context.skills)
        skills = [(skill, support.support_files(disk, context, skill)) for skill in each]
    if options.format == "json":
        as_json(
            {
                **common.context_json(context),
                "skills": [_skill_json(context, skill, files) for skill, files in skills],
                "personas": [_persona_json(context, persona) for persona in context.agent_definitions],
                "unusable": [
                    common.file_status_json(context, file_status) for file_status in unusable_definitions(context)
                ],
            }
        )
    else:
        common.heading(context)
        _skills(context, skills)
        _personas(context)
    common.report_notices(context)


def _skill_json(context: Context, skill: Skill, files: tuple[SupportFile, ...]) -> dict[str, Any]:
    file_status = context.file_statuses[skill.path]
    return {
        "name": skill.name,
        "path": skill.path,
        "source": skill.source,
        "description": skill.description,
        "status": file_status.status,
        "reason": file_status.reason,
        "shadowed_by": skill.shadowed_by,
        "index_tokens": count_tokens(skill.entry),
        "body_tokens": count_tokens(skill.body),
        "support_tokens": support.total(files),
        "support_files": [{"path": file.path, "tokens": file.tokens} for file in files],
    }


def _persona_json(context: Context, persona: AgentDefinition) -> dict[str, Any]:
    return {
        "id": persona.id,
        "path": persona.path,
        "description": persona.description,
        "status": context.file_statuses[persona.path].status if persona.path else None,
        "contexts": persona.contexts,
        "tools": persona.tools,
        "overrides": persona.overrides,
        "selected": persona.selected,
        "body_tokens": count_tokens(persona.body) if persona.path else None,
    }


def _skills(context: Context, skills: _Costed) -> None:
    line()
    width = max([20, *(len(skill.name) for skill, _ in skills)])
    if skills:
        line((f"{f'Skills ({len(skills)})':{width + 4}} {'index':>7} {'body':>7} {'support':>8}  source", "bold"))
    else:
        places = ", ".join(places_for(context, Holds.SKILLS))
        line(("No skills.", "bold"), f" Looked in: {places}" if places else " This agent does not read any.")
    for skill, files in skills:
        file_status = context.file_statuses[skill.path]
        costs = f"{count_tokens(skill.entry):>7,} {count_tokens(skill.body):>7,} {support.total(files):>8,}"
        line("  ", common.glyph(file_status.status), f"{skill.name:{width}} {costs}  ", (skill.source, "dim"))
        if file_status.status is not Status.LISTED:
            line((f"      {sentence(file_status)}", "dim"))
    if left_out := unusable_definitions(context):
        line()
        line((f"Not usable ({len(left_out)})", "bold"))
    for file_status in left_out:
        line("  ", common.glyph(file_status.status), f"{file_status.path}  ", (sentence(file_status), "dim"))


def _personas(context: Context) -> None:
    if not context.agent_definitions:
        return
    line()
    width = max(20, *(len(persona.id) for persona in context.agent_definitions))
    line((f"{f'Agent definitions ({len(context.agent_definitions)})':{width + 4}} {'body':>7}", "bold"))
    for persona in context.agent_definitions:
        mark = common.glyph(context.file_statuses[persona.path].status) if persona.path else "  "
        body = f"{count_tokens(persona.body):,}" if persona.path else ""
        facts = "; ".join(["chosen"] * persona.selected + [persona.path or "built in", *persona_facts(persona)])
        line("  ", mark, f"{persona.id:{width}} {body:>7}  ", (facts, "dim"))
