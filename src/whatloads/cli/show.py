"""`whatloads show` prints the layers of the prompt and the status of every file, or the prompt itself."""

import argparse
from collections.abc import Collection

from whatloads.agents.registry import AGENTS
from whatloads.analysis import applications
from whatloads.analysis.chat_losses import ChatLosses, compared_with_main_chat
from whatloads.analysis.descriptions import description_of
from whatloads.cli import common, overview
from whatloads.cli.arguments import Flags, question
from whatloads.cli.output import JsonObject, Styled, as_json, as_prompt, bold, dim, line, section
from whatloads.cli.progress import progress_line
from whatloads.disk.disk import Disk
from whatloads.formats.tokens import TOKENIZER
from whatloads.model import Context, Evidence, FileStatus, Part, Status
from whatloads.presentation import chat_text, signs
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
        main_chat = None if is_prompt else compared_with_main_chat(project, context)
        rows = []
        wants_overview = all_applications or output_format == "json"
        if context.target and not is_prompt and (wants_overview or context.target.is_arbitrary):
            rows = applications.overview(project, context.scenario)
    disk = project.disk(context.scenario)
    if is_prompt:
        as_prompt(context.prompt)
    elif output_format == "json":
        answer = _json(context, disk, main_chat)
        if context.target:
            answer["applications"] = [overview.application_json(row) for row in rows]
        as_json(answer)
    else:
        if rows:
            overview.print_overview(rows, unfold=all_applications)
        _print_text(context, disk, main_chat)
    common.print_notices(context, explain_agent=is_prompt)


def _json(context: Context, disk: Disk, main_chat: ChatLosses | None) -> JsonObject:
    return {
        **common.context_json(context),
        "tokenizer": TOKENIZER,
        "tokens": context.tokens,
        "vendor_tokens": context.vendor_tokens,
        "chat_tokens": context.chat_tokens,
        **common.beside_the_total_json(context),
        "layers": [
            {"title": layer.title, "tokens": layer.tokens, "parts": [common.part_json(part) for part in layer.parts]}
            for layer in context.layers
        ],
        "files": [common.described_file_json(disk, context, file_status) for file_status in context.files],
        "plugins": [
            {
                "id": plugin.id,
                "status": plugin.status,
                "reason": plugin.reason,
                "path": plugin.path,
                "tokens": context.plugin_tokens[plugin.id],
            }
            for plugin in context.plugins
        ],
        "main_chat": _main_chat_json(main_chat) if main_chat else None,
        "guesses": context.assumptions,
    }


def _main_chat_json(main_chat: ChatLosses) -> JsonObject:
    lost = [
        {"title": loss.title, "paths": loss.paths, "index": loss.is_index, "tokens": loss.tokens, "reason": loss.reason}
        for loss in main_chat.losses
    ]
    return {"tokens": main_chat.main_chat_tokens, "lost": lost}


def _print_text(context: Context, disk: Disk, main_chat: ChatLosses | None) -> None:
    common.print_heading(context)
    _print_totals(context)
    losses = main_chat.losses if main_chat else ()
    if main_chat:
        _print_losses(context, main_chat)
    if context.layers:
        _print_layers(context, disk)
    elif not losses:
        _print_where_the_agent_looked(context)
    _print_plugins(context)
    _print_unmeasured(context)
    _print_attachments(context)
    _print_not_loaded(context, disk, already_shown={loss.title for loss in losses})
    if context.assumptions:
        section("Guesses")
    for assumption in context.assumptions:
        line(dim(f"  {assumption}"))


def _print_totals(context: Context) -> None:
    other_totals = f"   vendor {about(context.vendor_tokens)}"
    if context.chat_tokens:
        other_totals += f"   message and attachments {about(context.chat_tokens)}"
    line(bold(f"yours {about(context.tokens)} tokens"), other_totals)
    if context.model_tokens and context.tokens:
        line(dim(f"That is {chat_text.model_count(context.model_tokens)}."))
    if context.unmeasured:
        line(Styled(f"The totals leave out {chat_text.unknown_text(context.unmeasured)}.", "yellow"))


def _print_losses(context: Context, main_chat: ChatLosses) -> None:
    section(chat_text.losses_title(context), dim(f"  {chat_text.losses_summary(context, main_chat)}"))
    for loss in main_chat.losses:
        figure = signs.signed(-loss.tokens)
        line(f"{figure:>8}  ", common.glyph(loss.status), f"{chat_text.loss_title(loss)}  ", dim(loss.reason))


def _print_plugins(context: Context) -> None:
    if context.plugins:
        section(f"Plugins ({len(context.plugins):,})", dim("  with their share of the tokens above"))
    for plugin in context.plugins:
        tokens = context.plugin_tokens[plugin.id]
        figure = f"{tokens:,}" if tokens else "-"
        line(f"{figure:>8}  ", common.glyph(plugin.status), f"{plugin.id}  ", dim(signs.sentence(plugin)))


def _print_unmeasured(context: Context) -> None:
    if context.unmeasured:
        section(f"Not measured ({len(context.unmeasured):,})")
    for source in context.unmeasured:
        title = chat_text.source_title(source)
        line(f"{chat_text.source_size(source):>8}  {title}  ", dim(chat_text.source_sentence(source)))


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


def _print_not_loaded(context: Context, disk: Disk, already_shown: Collection[str]) -> None:
    considered, ignored = signs.not_loaded(context)
    considered = [file_status for file_status in considered if file_status.path not in already_shown]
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
    reason = file_status.marked_reason
    line("  ", common.glyph(file_status.status), f"{file_status.status:10}{file_status.path}  ", dim(reason))
