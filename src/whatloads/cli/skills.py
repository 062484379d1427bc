"""`whatloads skills` lists the skills and agent definitions, with what each costs and which are shadowed."""

import argparse
from collections.abc import Sequence
from typing import NamedTuple

from whatloads.analysis import support
from whatloads.analysis.support import SupportFile
from whatloads.cli import common
from whatloads.cli.arguments import Flags, question
from whatloads.cli.output import JsonObject, as_json, dim, line, section
from whatloads.cli.progress import counted, progress_line
from whatloads.engine.agent import Holds
from whatloads.formats.tokens import count_tokens
from whatloads.model import AgentDefinition, Context, Skill, Status
from whatloads.presentation.signs import persona_facts, places_for, sentence, unusable_definitions

_MIN_NAME_WIDTH = 20


class _SkillWithFiles(NamedTuple):
    skill: Skill
    support_files: tuple[SupportFile, ...]


def declare(flags: Flags) -> None:
    flags.folder()
    flags.formats()
    flags.scenario()


def run(options: argparse.Namespace) -> None:
    project, scenario = question(options)
    with progress_line() as set_activity:
        context = project.context(scenario)
        disk = project.disk(context.scenario)
        skills = [
            _SkillWithFiles(skill, support.support_files(disk, context, skill))
            for skill in counted(set_activity, "Skill", context.skills)
        ]
    if options.format == "json":
        as_json(_json(context, skills))
    else:
        common.print_heading(context)
        _print_skills(context, skills)
        _print_unusable_files(context)
        _print_agent_definitions(context)
    common.print_notices(context)


def _json(context: Context, skills: Sequence[_SkillWithFiles]) -> JsonObject:
    return {
        **common.context_json(context),
        "skills": [_skill_json(context, skill, support_files) for skill, support_files in skills],
        "personas": [_agent_definition_json(context, definition) for definition in context.agent_definitions],
        "unusable": [common.file_status_json(context, file_status) for file_status in unusable_definitions(context)],
    }


def _skill_json(context: Context, skill: Skill, support_files: tuple[SupportFile, ...]) -> JsonObject:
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
        "support_tokens": support.total(support_files),
        "support_files": [{"path": file.path, "tokens": file.tokens} for file in support_files],
    }


def _agent_definition_json(context: Context, definition: AgentDefinition) -> JsonObject:
    return {
        "id": definition.id,
        "path": definition.path,
        "description": definition.description,
        "status": context.file_statuses[definition.path].status if definition.path else None,
        "contexts": definition.contexts,
        "tools": definition.tools,
        "overrides": definition.overrides,
        "selected": definition.selected,
        "subagent": definition.is_subagent,
        "body_tokens": count_tokens(definition.body) if definition.path else None,
    }


def _print_skills(context: Context, skills: Sequence[_SkillWithFiles]) -> None:
    if not skills:
        locations = ", ".join(places_for(context, Holds.SKILLS))
        section("No skills.", f" Looked in: {locations}" if locations else " This agent does not read any.")
        return
    name_width = max(_MIN_NAME_WIDTH, *(len(skill.name) for skill, _ in skills))
    title = f"Skills ({len(skills)})"
    section(f"{title:{name_width + 4}} {'index':>7} {'body':>7} {'support':>8}  source")
    for skill, support_files in skills:
        file_status = context.file_statuses[skill.path]
        costs = f"{count_tokens(skill.entry):>7,} {count_tokens(skill.body):>7,} {support.total(support_files):>8,}"
        line("  ", common.glyph(file_status.status), f"{skill.name:{name_width}} {costs}  ", dim(skill.source))
        if file_status.status is not Status.LISTED:
            line(dim(f"      {sentence(file_status)}"))


def _print_unusable_files(context: Context) -> None:
    file_statuses = unusable_definitions(context)
    if file_statuses:
        section(f"Not usable ({len(file_statuses)})")
    for file_status in file_statuses:
        line("  ", common.glyph(file_status.status), f"{file_status.path}  ", dim(sentence(file_status)))


def _print_agent_definitions(context: Context) -> None:
    definitions = context.agent_definitions
    if not definitions:
        return
    id_width = max(_MIN_NAME_WIDTH, *(len(definition.id) for definition in definitions))
    title = f"Agent definitions ({len(definitions)})"
    section(f"{title:{id_width + 4}} {'body':>7}")
    for definition in definitions:
        glyph = common.glyph(context.file_statuses[definition.path].status) if definition.path else "  "
        body_tokens = f"{count_tokens(definition.body):,}" if definition.path else ""
        facts = [definition.path or "built in", *persona_facts(definition)]
        if definition.selected:
            facts.insert(0, "chosen")
        line("  ", glyph, f"{definition.id:{id_width}} {body_tokens:>7}  ", dim("; ".join(facts)))
