"""`whatloads why`: one file's verdict, or what attaching it would load."""

import argparse
from dataclasses import replace

from whatloads.analysis.why import Story, explain
from whatloads.cli import common
from whatloads.cli.arguments import Flags, question
from whatloads.cli.output import as_json, line
from whatloads.cli.progress import progress_line
from whatloads.formats.tokens import count_tokens
from whatloads.model import FileStatus
from whatloads.presentation.signs import EVIDENCE, about, glyph_status, sentence
from whatloads.wording import series


def declare(flags: Flags) -> None:
    flags.add_argument("path", metavar="PATH", help="an instruction file, or any file to attach")
    flags.folder()
    flags.formats()
    flags.scenario()


def run(options: argparse.Namespace) -> None:
    project, scenario = question(options)
    with progress_line():
        story = explain(project, scenario, project.locate(options.path))
    # Notices about other files would bury the answer.
    concerned = (None, story.path, *(part.path for part in story.brought))
    context = replace(story.context, notices=tuple(n for n in story.context.notices if n.path in concerned))
    if options.format == "json":
        as_json({**common.context_json(context), **_json(story)})
    else:
        common.heading(context)
        line()
        if story.file_status:
            _file_status(story, story.file_status)
        else:
            _attachment(story)
            context = replace(context, notices=tuple(context.warnings))  # the answer has just said the rest
    common.report_notices(context)


def _json(story: Story) -> dict[str, object]:
    loads = [common.part_json(part) for part in story.brought]
    if story.file_status:
        return {**common.file_status_json(story.context, story.file_status), "loads": loads}
    return {
        **dict.fromkeys(("status", "evidence", "line", "cause")),
        "path": story.path,
        "reason": story.idle or None,
        "tokens": sum(part.tokens for part in story.brought),
        "loads": loads,
    }


def _file_status(story: Story, file_status: FileStatus) -> None:
    line(common.glyph(file_status.status), (story.path, "bold"))
    line(f"  {sentence(file_status)} ", (f"({EVIDENCE[file_status.evidence]})", "dim"))
    for part in story.context.parts_of(story.path):
        line(f"  {about(part.tokens)} tokens in {part.layer or 'the chat'}")
    if file_status.text:
        line(f"  {about(count_tokens(file_status.text))} tokens if its text loads")


def _attachment(story: Story) -> None:
    context = story.context
    if not story.exists:
        meant = f" Did you mean {series(story.lookalikes, 'or', most=3)}?" * bool(story.lookalikes)
        line((story.path, "bold"), f" does not exist.{meant}")
    if story.step:
        line((story.path, "bold"), f" is read in the step {story.step}, and adds no text itself.")
    if story.idle:
        line("Attaching ", (story.path, "bold"), f" loads nothing: {story.idle}.")
        return
    line("Attaching ", (story.path, "bold"), f" loads {about(sum(part.tokens for part in story.brought))} tokens:")
    for part in story.brought:
        reason = context.file_statuses[part.path].reason if part.path else ""
        line("  ", common.glyph(glyph_status(context, part)), f"{part.path}  {part.tokens:,}  ", (reason, "dim"))
