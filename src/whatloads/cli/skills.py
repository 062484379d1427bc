"""`whatloads skills` lists the skills and agent definitions, with what each costs and which are shadowed."""

import argparse
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from whatloads.analysis import support
from whatloads.analysis.support import SupportFile
from whatloads.cli import common
from whatloads.cli.arguments import Flags, question
from whatloads.cli.folding import (
    COLUMNS,
    Folded,
    Listing,
    Page,
    assumed_count,
    broken_paths,
    notice_listing,
    print_page,
    status_counts,
)
from whatloads.cli.heading import heading
from whatloads.cli.output import JsonObject, Row, Span, as_json, dim, paragraph, titled
from whatloads.cli.progress import counted, progress_line
from whatloads.engine.agent import Holds
from whatloads.formats.tokens import count_tokens
from whatloads.model import AgentDefinition, Context, FileStatus, Skill, Status
from whatloads.presentation.signs import agent_definition_facts, searched_locations, sentence, unusable_definitions

_NAME_COLUMN = 29
_ID_COLUMN = 11
_STATUSES_TO_KEEP = (Status.BROKEN, Status.TRUNCATED, Status.SHADOWED)
"""When the list is folded, skills with these statuses are shown before the largest ones."""
_COLUMNS_EXPLAINED = (
    "Tokens: the index entry is in every chat, the body is sent when the skill is used, and support files only if "
    "the model reads them."
)


class _SkillWithFiles(NamedTuple):
    skill: Skill
    support_files: tuple[SupportFile, ...]

    @property
    def index_tokens(self) -> int:
        return count_tokens(self.skill.entry)

    @property
    def body_tokens(self) -> int:
        return count_tokens(self.skill.body)

    @property
    def support_tokens(self) -> int:
        return support.total(self.support_files)


def declare(flags: Flags) -> None:
    flags.folder()
    flags.formats()
    flags.add_argument("--all", action="store_true", help="list every skill, agent definition and notice")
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
        common.print_notices(context)
        return
    page = [
        *heading(context),
        *_skills(context, skills),
        _agent_definitions(context),
        _unusable_files(context),
        notice_listing(context),
    ]
    print_page(page, unfold=options.all)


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


def _skills(context: Context, skills: Sequence[_SkillWithFiles]) -> Page:
    if not skills:
        locations = ", ".join(searched_locations(context, Holds.SKILLS))
        remark = f" The agent looked in {locations}" if locations else " This agent does not read any."
        return titled("No skills.", remark)

    name_width = _aligned_width({item.skill.name: item.skill.source for item in skills}, _NAME_COLUMN)

    def status_of(item: _SkillWithFiles) -> FileStatus:
        return context.file_statuses[item.skill.path]

    def rows_of(item: _SkillWithFiles) -> list[Row]:
        file_status = status_of(item)
        head: list[Span] = [
            _token_columns([item]),
            common.glyph(file_status.status),
            f"{item.skill.name.ljust(name_width)}  ",
        ]
        rows = [Row(head, [dim(item.skill.source)], _NAME_COLUMN)]
        if file_status.status is not Status.LISTED:
            rows.append(paragraph(dim(sentence(file_status)), indent=_NAME_COLUMN))
        return rows

    def summarise(folded: Folded[_SkillWithFiles]) -> Row:
        files = [status_of(item) for item in folded.items]
        label = folded.label("skill", assumed_count(files)) + broken_paths(files)
        return Row([dim(f"{_token_columns(folded.items)}… ")], [dim(label)], _NAME_COLUMN)

    def importance(item: _SkillWithFiles) -> tuple[bool, bool, int, int]:
        needs_attention = status_of(item).status in _STATUSES_TO_KEEP
        return item.skill.active, needs_attention, item.index_tokens, item.body_tokens

    return [
        *titled(f"Skills ({len(skills):,})", f"  {status_counts(status_of(item).status for item in skills)}"),
        paragraph(dim(_COLUMNS_EXPLAINED)),
        Row([dim(f"{'index':>7} {'body':>7} {'support':>9}    {'name'.ljust(name_width)}  source")]),
        Listing(items=skills, rows_of=rows_of, summarise=summarise, importance=importance, share=4),
    ]


def _aligned_width(paths_by_name: Mapping[str, str], first_column: int) -> int:
    """Return the width to pad the names to. It is 0 if aligning the paths would push some onto a second line."""
    name_width = max(map(len, paths_by_name), default=0)
    path_width = max(map(len, paths_by_name.values()), default=0)
    return name_width if first_column + name_width + 2 + path_width <= COLUMNS else 0


def _token_columns(skills: Sequence[_SkillWithFiles]) -> str:
    index = sum(item.index_tokens for item in skills)
    body = sum(item.body_tokens for item in skills)
    support_files = sum(item.support_tokens for item in skills)
    return f"{index:>7,} {body:>7,} {support_files:>9,}  "


def _unusable_files(context: Context) -> Listing[FileStatus]:
    files = unusable_definitions(context)
    return Listing(
        title=titled(f"Not usable ({len(files):,})"),
        items=files,
        rows_of=lambda file: [Row(["  ", common.glyph(file.status), f"{file.path}  "], [dim(sentence(file))], 4)],
        summarise=lambda folded: paragraph(dim(folded.label("file") + broken_paths(folded.items)), indent=2),
        importance=lambda file: file.status is Status.BROKEN,
        share=2,
    )


def _agent_definitions(context: Context) -> Listing[AgentDefinition]:
    definitions = context.agent_definitions
    id_width = _aligned_width({definition.id: definition.path or "" for definition in definitions}, _ID_COLUMN)

    def rows_of(definition: AgentDefinition) -> list[Row]:
        glyph = common.glyph(context.file_statuses[definition.path].status) if definition.path else "  "
        body_tokens = f"{count_tokens(definition.body):,}" if definition.path else ""
        facts = [definition.path or "built in", *agent_definition_facts(definition)]
        if definition.selected:
            facts.insert(0, "chosen")
        head: list[Span] = [f"{body_tokens:>7}  ", glyph, f"{definition.id.ljust(id_width)}  "]
        return [Row(head, [dim("; ".join(facts))], _ID_COLUMN)]

    def summarise(folded: Folded[AgentDefinition]) -> Row:
        files = [context.file_statuses[definition.path] for definition in folded.items if definition.path]
        label = folded.label("agent definition", assumed_count(files)) + broken_paths(files)
        return paragraph(dim(label), indent=_ID_COLUMN)

    return Listing(
        title=titled(f"Agent definitions ({len(definitions):,})", dim("  with the tokens of each body")),
        items=definitions,
        rows_of=rows_of,
        summarise=summarise,
        importance=lambda definition: (definition.selected, count_tokens(definition.body)),
    )
