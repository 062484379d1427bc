"""`whatloads show` prints the layers of the prompt and the status of every file, or the prompt itself."""

import argparse

from whatloads.agents.registry import AGENTS
from whatloads.analysis import applications
from whatloads.analysis.descriptions import description_of
from whatloads.cli import common, overview
from whatloads.cli.arguments import Flags, question
from whatloads.cli.output import JsonObject, Styled, as_json, as_prompt, bold, dim, line, section
from whatloads.cli.progress import progress_line
from whatloads.disk.disk import Disk
from whatloads.formats.tokens import TOKENIZER
from whatloads.model import Context, Evidence, FileStatus, Part, Status
from whatloads.presentation import signs
from whatloads.presentation.signs import Fold, about
from whatloads.project import Project
from whatloads.scenario import Scenario
from whatloads.wording import clipped, plural, series

_BAR_WIDTH = 20
_LONGEST_DESCRIPTION = 100


def declare(flags: Flags) -> None:
    flags.folder()
    declare_output(flags)
    flags.scenario()


def declare_output(flags: Flags) -> None:
    flags.formats("prompt")
    flags.add_argument("--all", action="store_true", help="list all of Intent Architect's solutions and applications")


def run(options: argparse.Namespace) -> None:
    project, scenario = question(options)
    show(project, scenario, options.format, all_applications=options.all)


def show(project: Project, scenario: Scenario, output_format: str | None, *, all_applications: bool = False) -> None:
    is_prompt = output_format == "prompt"
    with progress_line():
        context = project.context(scenario, explain_unread=not is_prompt)
        rows = []
        wants_overview = all_applications or output_format == "json"
        if context.target and not is_prompt and (wants_overview or context.target.is_arbitrary):
            rows = applications.overview(project, context.scenario)
    disk = project.disk(context.scenario)
    if is_prompt:
        as_prompt(context.prompt)
    elif output_format == "json":
        answer = _json(context, disk)
        if context.target:
            answer["applications"] = [overview.application_json(row) for row in rows]
        as_json(answer)
    else:
        if rows:
            overview.print_overview(rows, unfold=all_applications)
        _print_text(context, disk)
    common.print_notices(context, explain_agent=is_prompt)


def _json(context: Context, disk: Disk) -> JsonObject:
    return {
        **common.context_json(context),
        "tokenizer": TOKENIZER,
        "tokens": context.tokens,
        "vendor_tokens": context.vendor_tokens,
        "chat_tokens": context.chat_tokens,
        "layers": [
            {"title": layer.title, "tokens": layer.tokens, "parts": [common.part_json(part) for part in layer.parts]}
            for layer in context.layers
        ],
        "files": [common.described_file_json(disk, context, file_status) for file_status in context.files],
        "guesses": context.assumptions,
    }


def _print_text(context: Context, disk: Disk) -> None:
    common.print_heading(context)
    _print_totals(context)
    if context.layers:
        _print_layers(context, disk)
    else:
        _print_where_the_agent_looked(context)
    _print_attachments(context)
    _print_not_loaded(context, disk)
    if context.assumptions:
        section("Guesses")
    for assumption in context.assumptions:
        line(dim(f"  {assumption}"))


def _print_totals(context: Context) -> None:
    other_totals = f"   vendor {about(context.vendor_tokens)}"
    if context.chat_tokens:
        other_totals += f"   message and attachments {about(context.chat_tokens)}"
    line(bold(f"yours {about(context.tokens)} tokens"), other_totals)


def _print_layers(context: Context, disk: Disk) -> None:
    largest_layer_tokens = max(layer.tokens for layer in context.layers)
    for layer in context.layers:
        bar = signs.bar(layer.tokens, largest_layer_tokens, _BAR_WIDTH)
        section(f"{layer.tokens:>8,}  {layer.title:23} ", Styled(bar, "blue"))
        for part in layer.parts:
            _print_part(context, part)
            if part.path and not part.is_entry:  # The description is all that an index entry holds.
                _print_description(description_of(disk, context, part.path), indent=12 + 2 * part.depth)


def _print_part(context: Context, part: Part) -> None:
    remarks = signs.part_remarks(part)
    file_status = context.file_statuses.get(part.path or "")
    if file_status and file_status.evidence is Evidence.ASSUMED:
        remarks.append("a guess")
    indent = "  " * part.depth
    glyph = common.glyph(signs.glyph_status(context, part))
    line(f"{part.tokens:>8,}  {indent}", glyph, f"{part.title}  ", dim("; ".join(remarks)))


def _print_where_the_agent_looked(context: Context) -> None:
    agent = AGENTS[context.agent]
    section(f"Nothing of yours loads. Create {signs.first_file(context)} to start. {agent.name} looked in:")
    for group_title, lookups in signs.lookups_by_step(context).items():
        line(f"  {group_title}: ", dim(", ".join(lookup.place for lookup in lookups)))


def _print_attachments(context: Context) -> None:
    if context.attachments:
        section("Attached")
    for attachment in context.attachments:
        if attachment.why_no_effect:
            effect = f"nothing: {attachment.why_no_effect}"
        else:
            parts = context.triggered_by(attachment.path)
            effect = f"+{sum(part.tokens for part in parts):,} from {series(part.title for part in parts)}"
        line(f"  {attachment.path}  ", dim(effect))


def _print_not_loaded(context: Context, disk: Disk) -> None:
    considered, ignored = signs.not_loaded(context)
    if considered or ignored:
        section(f"Not loaded ({len(considered) + len(ignored):,})")
    for item in (*considered, *signs.fold(ignored)):
        if isinstance(item, Fold):
            file_count = plural(len(item.file_statuses), "file")
            line("  ", common.glyph(Status.IGNORED), f"ignored   {item.folder}/  ", dim(file_count))
        else:
            _print_file_status(item)
            if item.status is Status.WAITING:
                _print_description(description_of(disk, context, item.path), indent=14)


def _print_description(description: str | None, *, indent: int) -> None:
    if description:
        line(" " * indent, dim(f'"{clipped(description, _LONGEST_DESCRIPTION)}"'))


def _print_file_status(file_status: FileStatus) -> None:
    reason = file_status.reason
    if file_status.evidence is Evidence.ASSUMED:
        reason += " (a guess)"
    line("  ", common.glyph(file_status.status), f"{file_status.status:10}{file_status.path}  ", dim(reason))
