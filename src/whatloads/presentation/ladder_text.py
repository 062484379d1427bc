"""The words of the ladder, which the command line and the app share."""

import re
from collections import Counter
from collections.abc import Callable, Sequence

from whatloads import paths
from whatloads.agents.registry import AGENTS
from whatloads.analysis.ladder import Ladder, State, Stop, above, runs
from whatloads.engine.agent import LookupGroup
from whatloads.formats.inert import code_span
from whatloads.model import Context, FileStatus, Status
from whatloads.presentation.signs import GLYPHS, about, supposition
from whatloads.wording import plural

ABSENT = "□"
NO_PLACES = "no place counts at present"
_READ = "✓"
"""For a file that the agent reads and does not send, such as its settings."""

Quote = Callable[[str], str]


def sign(stop: Stop) -> str:
    return ABSENT if stop.state is State.ABSENT else GLYPHS[stop.status] if stop.status else _READ


def fate(file_status: FileStatus) -> str:
    return (
        f"beaten by {file_status.cause}"
        if file_status.status is Status.SHADOWED and file_status.cause
        else file_status.status
    )


def outcome(context: Context, stop: Stop, quote: Quote = str) -> str:
    """Found, absent or beaten by which file."""
    if stop.state is State.ABSENT:
        return "hidden" if stop.hidden else "absent"
    counts = Counter(file_status.status for file_status in stop.files)
    said = [(counts[status], str(status)) for status in Status if counts[status] and status is not Status.SHADOWED]
    said += [(len(stop.beaten), f"beaten{_by(stop.winners, quote)}")] * bool(stop.beaten)
    words = [f"{count:,} {word}" if stop.lookup.names else word for count, word in said] or ["found"]
    imagined = dict(context.scenario.imagined)
    is_imaginary = any(context.naming.locate(file_status.path) in imagined for file_status in stop.files)
    return ", ".join(words + _imports(context, stop, quote)) + " (imaginary)" * is_imaginary


def empty_places(context: Context, ladder: Ladder, run: Sequence[Stop], quote: Quote = str) -> str:
    repeats = above(context, ladder.steps[run[0].step])
    named = [quote(stop.lookup.place) for stop in run if stop.lookup not in repeats]
    counted = [f"{plural(len(run) - len(named), 'place')} above the repository"] * (len(named) < len(run))
    return ", ".join(counted + named if run[0].lookup in repeats else named + counted)


def markdown(context: Context, ladder: Ladder) -> str:
    """A row for each step, so that it fits a slide."""
    return "\n".join(
        [
            f"# Where {AGENTS[context.agent].name} looks",
            "",
            *([f"What if: {supposed}.", ""] if (supposed := supposition(context, _cell)) else ()),
            "| Step | How its files combine | Places, in order (bold: found) | Tokens |",
            "| --- | --- | --- | ---: |",
            *(_row(context, ladder, step) for step in ladder.steps),
            f"| **Your text** | | | **{about(context.tokens)}** |",
            "",
        ]
    )


def _by(winners: Sequence[str], quote: Quote) -> str:
    if len(winners) < 2:
        return "".join(f" by {quote(winner)}" for winner in winners)
    common = paths.common_folder(winners)
    return f" by files in {quote(common + '/')}" if common else f" by {plural(len(winners), 'other file')}"


def _imports(context: Context, stop: Stop, quote: Quote) -> list[str]:
    """An import's tokens stand on the rung of its importer, and both rungs say so."""
    if imported := len({context.parts[index].path for index in stop.parts if context.parts[index].depth}):
        return [f"with {plural(imported, 'import')}"]
    file_status = stop.files[0] if len(stop.files) == 1 and not stop.parts else None
    if file_status and file_status.cause and any(part.depth for part in context.parts_of(file_status.path)):
        return [f"as an import of {quote(file_status.cause)}"]
    return [f"through the link {quote(file_status.link)}"] if file_status and file_status.link else []


def _row(context: Context, ladder: Ladder, step: LookupGroup) -> str:
    places = [
        empty_places(context, ladder, run, _cell)
        if run[0].is_empty
        else f"**{_cell(run[0].lookup.place)}** ({outcome(context, run[0], _cell)})"
        for run in runs(ladder.steps[step])
    ]
    sentence = re.sub(r"[*_<|]", r"\\\g<0>", step.sentence)
    tokens = sum(stop.tokens for stop in ladder.steps[step])
    return f"| **{step.title}**, for {step.purpose} | {sentence} | {', '.join(places) or NO_PLACES} | {tokens:,} |"


def _cell(path: str) -> str:
    return code_span(path).replace("|", r"\|")
