"""`whatloads why`: one file's verdict, or what attaching it would load."""

import argparse
from dataclasses import replace

from whatloads.analysis.why import Story, explain
from whatloads.cli import common
from whatloads.cli.arguments import Flags, question
from whatloads.cli.output import as_json, line
from whatloads.cli.progress import progress_line
from whatloads.formats.tokens import count_tokens
from whatloads.model import Verdict
from whatloads.presentation.signs import EVIDENCE, about, glyph_status, sentence
from whatloads.wording import series


def declare(flags: Flags) -> None:
    flags.add_argument("path", metavar="PATH", help="an instruction file, or any file to attach")
    flags.folder()
    flags.formats()
    flags.situation()


def run(options: argparse.Namespace) -> None:
    project, situation = question(options)
    with progress_line():
        story = explain(project, situation, project.locate(options.path))
    # Notices about other files would bury the answer.
    concerned = (None, story.path, *(part.path for part in story.brought))
    context = replace(story.context, notices=tuple(n for n in story.context.notices if n.path in concerned))
    if options.format == "json":
        as_json({**common.context_json(context), **_json(story)})
    else:
        common.heading(context)
        line()
        if story.verdict:
            _verdict(story, story.verdict)
        else:
            _attachment(story)
            context = replace(context, notices=tuple(context.warnings))  # the answer has just said the rest
    common.report_notices(context)


def _json(story: Story) -> dict[str, object]:
    loads = [common.part_json(part) for part in story.brought]
    if story.verdict:
        return {**common.verdict_json(story.context, story.verdict), "loads": loads}
    return {
        **dict.fromkeys(("status", "evidence", "line", "cause")),
        "path": story.path,
        "reason": story.idle or None,
        "tokens": sum(part.tokens for part in story.brought),
        "loads": loads,
    }


def _verdict(story: Story, verdict: Verdict) -> None:
    line(common.glyph(verdict.status), (story.path, "bold"))
    line(f"  {sentence(verdict)} ", (f"({EVIDENCE[verdict.evidence]})", "dim"))
    for part in story.context.parts_of(story.path):
        line(f"  {about(part.tokens)} tokens in {part.layer or 'the chat'}")
    if verdict.text:
        line(f"  {about(count_tokens(verdict.text))} tokens if its text loads")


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
        reason = context.verdicts[part.path].reason if part.path else ""
        line("  ", common.glyph(glyph_status(context, part)), f"{part.path}  {part.tokens:,}  ", (reason, "dim"))
