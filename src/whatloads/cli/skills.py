"""`whatloads skills`: skills and agent definitions, with shadowing and the cost of each level."""

import argparse
from typing import Any

from whatloads.agents.spec import Holds
from whatloads.analysis import support
from whatloads.analysis.support import SupportFile
from whatloads.cli import common
from whatloads.cli.arguments import Flags, question
from whatloads.cli.output import as_json, line
from whatloads.cli.progress import counted, progress_line
from whatloads.formats.tokens import count_tokens
from whatloads.model import Context, Persona, Skill, Status
from whatloads.presentation.signs import persona_facts, places_for, sentence, unusable_definitions

_Costed = list[tuple[Skill, tuple[SupportFile, ...]]]


def declare(flags: Flags) -> None:
    flags.folder()
    flags.formats()
    flags.situation()


def run(options: argparse.Namespace) -> None:
    project, situation = question(options)
    with progress_line() as tell:
        context = project.context(situation)
        disk = project.disk(context.situation)
        each = counted(tell, "Skill", context.skills)
        skills = [(skill, support.support_files(disk, context, skill)) for skill in each]
    if options.format == "json":
        as_json(
            {
                **common.context_json(context),
                "skills": [_skill_json(context, skill, files) for skill, files in skills],
                "personas": [_persona_json(context, persona) for persona in context.personas],
                "unusable": [common.verdict_json(context, verdict) for verdict in unusable_definitions(context)],
            }
        )
    else:
        common.heading(context)
        _skills(context, skills)
        _personas(context)
    common.report_notices(context)


def _skill_json(context: Context, skill: Skill, files: tuple[SupportFile, ...]) -> dict[str, Any]:
    verdict = context.verdicts[skill.path]
    return {
        "name": skill.name,
        "path": skill.path,
        "source": skill.source,
        "description": skill.description,
        "status": verdict.status,
        "reason": verdict.reason,
        "shadowed_by": skill.shadowed_by,
        "index_tokens": count_tokens(skill.entry),
        "body_tokens": count_tokens(skill.body),
        "support_tokens": support.total(files),
        "support_files": [{"path": file.path, "tokens": file.tokens} for file in files],
    }


def _persona_json(context: Context, persona: Persona) -> dict[str, Any]:
    return {
        "id": persona.id,
        "path": persona.path,
        "description": persona.description,
        "status": context.verdicts[persona.path].status if persona.path else None,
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
        verdict = context.verdicts[skill.path]
        costs = f"{count_tokens(skill.entry):>7,} {count_tokens(skill.body):>7,} {support.total(files):>8,}"
        line("  ", common.glyph(verdict.status), f"{skill.name:{width}} {costs}  ", (skill.source, "dim"))
        if verdict.status is not Status.LISTED:
            line((f"      {sentence(verdict)}", "dim"))
    if left_out := unusable_definitions(context):
        line()
        line((f"Not usable ({len(left_out)})", "bold"))
    for verdict in left_out:
        line("  ", common.glyph(verdict.status), f"{verdict.path}  ", (sentence(verdict), "dim"))


def _personas(context: Context) -> None:
    if not context.personas:
        return
    line()
    width = max(20, *(len(persona.id) for persona in context.personas))
    line((f"{f'Agent definitions ({len(context.personas)})':{width + 4}} {'body':>7}", "bold"))
    for persona in context.personas:
        mark = common.glyph(context.verdicts[persona.path].status) if persona.path else "  "
        body = f"{count_tokens(persona.body):,}" if persona.path else ""
        facts = "; ".join(["chosen"] * persona.selected + [persona.path or "built in", *persona_facts(persona)])
        line("  ", mark, f"{persona.id:{width}} {body:>7}  ", (facts, "dim"))
