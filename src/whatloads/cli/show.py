"""`whatloads show`: the layers and the verdicts, or the prompt itself."""

import argparse

from whatloads.agents.registry import AGENTS
from whatloads.cli import common
from whatloads.cli.arguments import Flags, question
from whatloads.cli.output import as_json, as_prompt, line
from whatloads.cli.progress import progress_line
from whatloads.formats.tokens import TOKENIZER
from whatloads.model import Context, Evidence, FileStatus, Status
from whatloads.presentation.signs import Fold, about, bar, first_file, fold, glyph_status, lookups_by_step, not_loaded
from whatloads.project import Project
from whatloads.scenario import Scenario
from whatloads.wording import plural, series

_BAR = 20


def declare(flags: Flags) -> None:
    flags.folder()
    flags.formats("prompt")
    flags.scenario()


def run(options: argparse.Namespace) -> None:
    show(*question(options), options.format)


def show(project: Project, scenario: Scenario, form: str | None) -> None:
    with progress_line():
        context = project.context(scenario, survey=form != "prompt")
    if form == "prompt":
        as_prompt(context.prompt)
    elif form == "json":
        _json(context)
    else:
        _text(context)
    common.report_notices(context, name_choice=form == "prompt")


def _json(context: Context) -> None:
    as_json(
        {
            **common.context_json(context),
            "tokenizer": TOKENIZER,
            "tokens": context.tokens,
            "vendor_tokens": context.vendor_tokens,
            "chat_tokens": context.chat_tokens,
            "layers": [
                {
                    "title": layer.title,
                    "tokens": layer.tokens,
                    "parts": [common.part_json(part) for part in layer.parts],
                }
                for layer in context.layers
            ],
            "files": [common.file_status_json(context, file_status) for file_status in context.files],
            "guesses": context.assumptions,
        }
    )


def _text(context: Context) -> None:
    common.heading(context)
    chat = f"   message and attachments {about(context.chat_tokens)}" * bool(context.chat_tokens)
    line((f"yours {about(context.tokens)} tokens", "bold"), f"   vendor {about(context.vendor_tokens)}{chat}")
    if context.layers:
        _layers(context)
    else:
        _nothing_loads(context)
    if context.attachments:
        _section("Attached")
    for attachment in context.attachments:
        parts = context.brought_by(attachment.path)
        outcome = f"+{sum(part.tokens for part in parts):,} from {series(part.title for part in parts)}"
        line(f"  {attachment.path}  ", (f"nothing: {attachment.idle}" if attachment.idle else outcome, "dim"))
    considered, ignored = not_loaded(context)
    if considered or ignored:
        _section(f"Not loaded ({len(considered) + len(ignored):,})")
    for item in (*considered, *fold(ignored)):
        _absent(item)
    if context.assumptions:
        _section("Guesses")
    for guess in context.assumptions:
        line((f"  {guess}", "dim"))


def _section(title: str) -> None:
    line()
    line((title, "bold"))


def _layers(context: Context) -> None:
    most = max(layer.tokens for layer in context.layers)
    for layer in context.layers:
        line()
        line((f"{layer.tokens:>8,}  {layer.title:23} ", "bold"), (bar(layer.tokens, most, _BAR), "blue"))
        for part in layer.parts:
            file_status = context.file_statuses.get(part.path or "")
            guessed = file_status and file_status.evidence is Evidence.ASSUMED
            remarks = (part.note, part.trigger and f"for {part.trigger}", part.cut, guessed and "a guess")
            line(
                f"{part.tokens:>8,}  " + "  " * part.depth,
                common.glyph(glyph_status(context, part)),
                f"{part.title}  ",
                ("; ".join(remark for remark in remarks if remark), "dim"),
            )


def _nothing_loads(context: Context) -> None:
    agent = AGENTS[context.agent]
    _section(f"Nothing of yours loads. Create {first_file(context)} to start. {agent.name} looked in:")
    for step, lookups in lookups_by_step(context).items():
        line(f"  {step}: ", (", ".join(lookup.place for lookup in lookups), "dim"))


def _absent(item: FileStatus | Fold) -> None:
    if isinstance(item, Fold):
        line(
            "  ",
            common.glyph(Status.IGNORED),
            f"ignored   {item.folder}/  ",
            (plural(len(item.file_statuses), "file"), "dim"),
        )
        return
    guess = " (a guess)" * (item.evidence is Evidence.ASSUMED)
    line("  ", common.glyph(item.status), f"{item.status:10}{item.path}  ", (item.reason + guess, "dim"))
