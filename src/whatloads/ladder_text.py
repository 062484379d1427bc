"""The words of the ladder, which the command line and the app share."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence

from whatloads.agents.registry import AGENTS
from whatloads.analysis.ladder import Ladder, State, Stop, above, runs
from whatloads.formats.inert import code_span
from whatloads.model import Context, Status, Verdict
from whatloads.presentation import GLYPHS, about
from whatloads.wording import plural, series

ABSENT = "·"
_READ = "✓"
"""For a file that the agent reads and does not send, such as its settings."""
_MARKDOWN_SIGNS, _ESCAPED = re.compile(r"[*_<|]"), r"\\\g<0>"


def sign(stop: Stop) -> str:
    return ABSENT if stop.state is State.ABSENT else GLYPHS[stop.status] if stop.status else _READ


def fate(verdict: Verdict) -> str:
    return f"beaten by {verdict.cause}" if verdict.status is Status.SHADOWED and verdict.cause else verdict.status


def outcome(context: Context, stop: Stop, quote: Callable[[str], str] = str) -> str:
    """Found, absent or beaten by which file."""
    if stop.state is State.ABSENT:
        return "hidden" if stop.hidden else "absent"
    by = f" by {series(map(quote, stop.winners), most=1)}" if stop.winners else ""
    if stop.state is State.BEATEN:
        said = f"beaten{by}"
    elif stop.rung.names:
        counts = Counter(verdict.status for verdict in stop.files)
        words = {status: "beaten" if status is Status.SHADOWED else status for status in Status if counts[status]}
        said = (
            ", ".join(
                f"{counts[status]:,} {word}"
                for status, word in sorted(words.items(), key=lambda item: item[0] is Status.SHADOWED)
            )
            + by
        )
    else:
        said = stop.status or "found"
    imagined = dict(context.situation.imagined)
    return said + " (imaginary)" * any(context.naming.locate(verdict.path) in imagined for verdict in stop.files)


def empty_places(context: Context, ladder: Ladder, run: Sequence[Stop], quote: Callable[[str], str] = str) -> str:
    repeats = above(context, ladder.steps[run[0].step])
    named = [quote(stop.rung.place) for stop in run if stop.rung not in repeats]
    counted = [f"{plural(len(run) - len(named), 'place')} above the repository"] * (len(named) < len(run))
    return ", ".join(counted + named if run[0].rung in repeats else named + counted)


def markdown(context: Context, ladder: Ladder, *, unfolded: bool = False) -> str:
    agent = AGENTS[context.agent]
    lines = [f"# Where {agent.name} looks", "", "| Place | What is there | Tokens |", "| --- | --- | ---: |"]
    for step, stops in ladder.steps.items():
        lines.append(f"| **{step.title}**, for {step.purpose} | {_MARKDOWN_SIGNS.sub(_ESCAPED, step.sentence)} | |")
        lines += _rows(context, ladder, ([stop] for stop in stops) if unfolded else runs(stops))
    return "\n".join([*lines, f"| **Your text** | | **{about(context.tokens)}** |", ""])


def _rows(context: Context, ladder: Ladder, found: Iterator[Sequence[Stop]]) -> Iterator[str]:
    for run in found:
        stop = run[0]
        if len(run) > 1:
            yield f"| {empty_places(context, ladder, run, _cell)} | absent | |"
        else:
            tokens = f"{stop.tokens:,}" if stop.tokens else ""
            yield f"| {_cell(stop.rung.place)} | {sign(stop)} {outcome(context, stop, _cell)} | {tokens} |"


def _cell(path: str) -> str:
    return code_span(path).replace("|", r"\|")
