"""`whatloads show` prints the layers of the prompt and the status of every file, or the prompt itself."""

import argparse

from whatloads.agents.registry import AGENTS
from whatloads.cli import common
from whatloads.cli.arguments import Flags, question
from whatloads.cli.output import JsonObject, Styled, as_json, as_prompt, bold, dim, line, section
from whatloads.cli.progress import progress_line
from whatloads.formats.tokens import TOKENIZER
from whatloads.model import Context, Evidence, FileStatus, Part, Status
from whatloads.presentation import signs
from whatloads.presentation.signs import Fold, about
from whatloads.project import Project
from whatloads.scenario import Scenario
from whatloads.wording import plural, series

_BAR_WIDTH = 20


def declare(flags: Flags) -> None:
    flags.folder()
    flags.formats("prompt")
    flags.scenario()


def run(options: argparse.Namespace) -> None:
    project, scenario = question(options)
    show(project, scenario, options.format)


def show(project: Project, scenario: Scenario, output_format: str | None) -> None:
    is_prompt = output_format == "prompt"
    with progress_line():
        context = project.context(scenario, explain_unread=not is_prompt)
    if is_prompt:
        as_prompt(context.prompt)
    elif output_format == "json":
        as_json(_json(context))
    else:
        _print_text(context)
    common.print_notices(context, explain_agent=is_prompt)


def _json(context: Context) -> JsonObject:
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
        "files": [common.file_status_json(context, file_status) for file_status in context.files],
        "guesses": context.assumptions,
    }


def _print_text(context: Context) -> None:
    common.print_heading(context)
    _print_totals(context)
    if context.layers:
        _print_layers(context)
    else:
        _print_where_the_agent_looked(context)
    _print_attachments(context)
    _print_not_loaded(context)
    if context.assumptions:
        section("Guesses")
    for assumption in context.assumptions:
        line(dim(f"  {assumption}"))


def _print_totals(context: Context) -> None:
    other_totals = f"   vendor {about(context.vendor_tokens)}"
    if context.chat_tokens:
        other_totals += f"   message and attachments {about(context.chat_tokens)}"
    line(bold(f"yours {about(context.tokens)} tokens"), other_totals)


def _print_layers(context: Context) -> None:
    largest_layer_tokens = max(layer.tokens for layer in context.layers)
    for layer in context.layers:
        bar = signs.bar(layer.tokens, largest_layer_tokens, _BAR_WIDTH)
        section(f"{layer.tokens:>8,}  {layer.title:23} ", Styled(bar, "blue"))
        for part in layer.parts:
            _print_part(context, part)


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


def _print_not_loaded(context: Context) -> None:
    considered, ignored = signs.not_loaded(context)
    if considered or ignored:
        section(f"Not loaded ({len(considered) + len(ignored):,})")
    for item in (*considered, *signs.fold(ignored)):
        if isinstance(item, Fold):
            file_count = plural(len(item.file_statuses), "file")
            line("  ", common.glyph(Status.IGNORED), f"ignored   {item.folder}/  ", dim(file_count))
        else:
            _print_file_status(item)


def _print_file_status(file_status: FileStatus) -> None:
    reason = file_status.reason
    if file_status.evidence is Evidence.ASSUMED:
        reason += " (a guess)"
    line("  ", common.glyph(file_status.status), f"{file_status.status:10}{file_status.path}  ", dim(reason))
