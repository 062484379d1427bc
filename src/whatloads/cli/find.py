"""`whatloads find`: whether a phrase reaches the model, line by line."""

import argparse
from dataclasses import replace
from itertools import groupby

from whatloads.agents.registry import NAMES
from whatloads.analysis.find.fate import Fate, Hit
from whatloads.analysis.find.search import Answer, search
from whatloads.cli import common
from whatloads.cli.arguments import Flags, question
from whatloads.cli.output import as_json, line
from whatloads.cli.progress import progress_line
from whatloads.cli.workflow_log import say
from whatloads.model import Notice, Status
from whatloads.wording import plural, series

_MARKS = {
    Fate.NOW: (Status.LOADED, "Reaches the model"),
    Fate.LATER: (Status.WAITING, "On a trigger"),
    Fate.UNKNOWN: (Status.BROKEN, "Unknown"),
    Fate.LOST: (Status.SHADOWED, "Not sent"),
}
_LOSSES = ("cut", "comment", "front-matter", "left-out")
"""The causes by which a line drops out of a file that is sent."""
_MOST_HITS = 20
_LONGEST_LINE = 160


def declare(flags: Flags) -> None:
    flags.add_argument("text", metavar="TEXT", help="the phrase; letter case and white space do not count")
    flags.folder()
    flags.formats()
    flags.scenario()


def run(options: argparse.Namespace) -> None:
    with progress_line():
        answer = search(*question(options), options.text)
    # Notices about other files would bury the answer.
    concerned = {None, *(path for hit in answer.hits for path in (hit.path, *hit.links))}
    concerned |= {attachment.path for attachment in answer.context.attachments}
    # A broken settings file may keep the agent from starting at all.
    concerned |= {file_status.path for file_status in answer.context.files if file_status.status is Status.BROKEN}
    notices = [notice for notice in answer.context.notices if notice.path in concerned]
    told = {(notice.path, notice.text) for notice in notices}
    notices += [
        Notice(hit.explanation, hit.path) for hit in answer.limits_hit if (hit.path, hit.explanation) not in told
    ]
    context = replace(answer.context, notices=tuple(notices))
    if options.format == "json":
        as_json({**common.context_json(context), **_json(answer, options.text)})
    else:
        _headline(answer)
        common.heading(context)
        for fate in Fate:
            _show([hit for hit in answer.hits if hit.fate is fate], options.text)
        _show_elsewhere(answer.elsewhere)
    common.report_notices(context)


def _json(answer: Answer, text: str) -> dict[str, object]:
    statuses = {path: file_status.status for path, file_status in answer.context.file_statuses.items()}
    return {
        "text": text,
        "reaches": answer.fate is Fate.NOW,
        "matches": [
            {
                "path": hit.path,
                "line": hit.line,
                "last_line": hit.last_line,
                "text": hit.text,
                "fate": hit.fate,
                "cause": hit.cause,
                "reason": hit.reason,
                "links": hit.links,
                "reaches": hit.fate is Fate.NOW,
                "file_status": statuses.get(hit.path or ""),
            }
            for hit in answer.hits
        ],
        "elsewhere": [{"path": path, "line": number} for path, number in answer.elsewhere],
    }


def _headline(answer: Answer) -> None:
    agent = NAMES[answer.context.agent]
    if answer.fate is Fate.NOW:
        line(("Yes", "green"), f": {agent} sends it to the model.")
    elif answer.fate is Fate.LATER:
        line(("No, not yet", "blue"), f": {agent} sends it only on a trigger.")
    elif answer.fate is Fate.UNKNOWN or answer.limits_hit:
        line(
            ("Unknown", "yellow"),
            f": whatloads reached a limit of its own, so it cannot tell whether {agent} sends it.",
        )
    elif answer.fate is Fate.LOST:
        line(("No", "red"), f": it is written down, but {agent} does not send it.")
    elif answer.elsewhere:
        line(("No", "red"), f": it is only in ordinary files, which {agent} does not load by itself.")
    else:
        line(("No", "red"), f": it is in no file that steers an agent ({plural(answer.searched, 'file')} searched).")


def _show(hits: list[Hit], phrase: str) -> None:
    for (path, reason), alike in groupby(hits[:_MOST_HITS], lambda hit: (hit.path, hit.reason)):
        first, *others = alike
        status, words = _MARKS[first.fate]
        numbers = ", ".join(str(hit.line) for hit in (first, *others))
        place = (path or "The prompt") + f":{numbers}" * bool(first.line)
        line()
        say(
            common.glyph(status),
            (place, "bold"),
            (f"  also as {series(first.links, most=3)}" * bool(first.links), "dim"),
        )
        say(f"  {'Lost' if first.cause in _LOSSES else words}: {reason}")
        for hit in (first, *others) if first.line else ():
            say((f"{hit.line:>7} │ ", "dim"), _excerpt(hit.text, phrase))
    if more := len(hits[_MOST_HITS:]):
        line()
        line((f"and {plural(more, 'more line')} with this fate; --format json lists all", "dim"))


def _show_elsewhere(places: list[tuple[str, int]]) -> None:
    if places:
        line()
    for path, number in places[:_MOST_HITS]:
        say(common.glyph(Status.IGNORED), f"{path}:{number}")
    if more := len(places[_MOST_HITS:]):
        line((f"  and {more:,} more; --format json lists all", "dim"))


def _excerpt(text: str, phrase: str) -> str:
    """Of a long line, the stretch around the phrase."""
    text, lower = " ".join(text.split()), phrase.lower().split()
    at = next((at for words in (lower, lower[:1]) if (at := text.lower().find(" ".join(words))) >= 0), 0)
    start = max(min(at - _LONGEST_LINE // 4, len(text) - _LONGEST_LINE), 0)
    return "…" * bool(start) + text[start : start + _LONGEST_LINE] + "…" * (start + _LONGEST_LINE < len(text))
