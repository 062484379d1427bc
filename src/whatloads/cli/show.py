"""`whatloads show` prints what loads and what does not, as text or JSON, or the prompt itself."""

import argparse

from whatloads.analysis import applications
from whatloads.analysis.chat_losses import ChatLosses, compared_with_main_chat
from whatloads.cli import common
from whatloads.cli.arguments import Flags, question
from whatloads.cli.output import JsonObject, as_json, as_prompt
from whatloads.disk.disk import Disk
from whatloads.formats.tokens import TOKENIZER
from whatloads.model import Context
from whatloads.project import Project
from whatloads.scenario import Scenario


def declare(flags: Flags) -> None:
    flags.folder()
    declare_output(flags)
    flags.scenario()


def declare_output(flags: Flags) -> None:
    flags.formats("prompt")
    flags.add_argument(
        "--all",
        action="store_true",
        help="list every file and notice, in the order of the prompt",
    )


def run(options: argparse.Namespace) -> None:
    project, scenario = question(options)
    show(project, scenario, options.format, unfold=options.all)


def show(project: Project, scenario: Scenario, output_format: str | None, *, unfold: bool = False) -> None:
    is_prompt = output_format == "prompt"
    context = project.context(scenario, explain_unread=not is_prompt)
    main_chat = None if is_prompt else compared_with_main_chat(project, context)
    rows = []
    wants_overview = unfold or output_format == "json"
    if context.target and not is_prompt and (wants_overview or context.target.is_arbitrary):
        rows = applications.overview(project, context.scenario)
    disk = project.disk(context.scenario)
    if is_prompt:
        as_prompt(context.prompt)
        common.print_notices(context, explain_agent=True)
    elif output_format == "json":
        answer = _json(context, disk, main_chat)
        if context.target:
            from whatloads.cli.overview import application_json

            answer["applications"] = [application_json(row) for row in rows]
        as_json(answer)
        common.print_notices(context)
    else:
        from whatloads.cli.folding import print_page
        from whatloads.cli.show_text import ShowText

        text = ShowText(context=context, disk=disk, main_chat=main_chat, applications=rows, unfold=unfold)
        print_page(text.page(), unfold=unfold)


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
