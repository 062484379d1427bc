"""`whatloads find` says whether a phrase reaches the model, for each line that holds the phrase."""

import argparse
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from whatloads.agents.registry import NAMES
from whatloads.analysis.find.hits import Hit, Outcome
from whatloads.analysis.find.phrase import Phrase
from whatloads.analysis.find.search import Answer, search
from whatloads.cli import common
from whatloads.cli.arguments import Flags, question
from whatloads.cli.output import (
    JsonObject,
    Row,
    Span,
    Styled,
    as_json,
    bold,
    dim,
    line,
    log_line,
    log_rows,
    paragraph,
    print_rows,
)
from whatloads.model import Context, Evidence, Notice, Status, UnmeasuredKind
from whatloads.presentation.signs import EVIDENCE
from whatloads.wording import plural, series

_GLYPH_STATUSES = {
    Outcome.NOW: Status.LOADED,
    Outcome.LATER: Status.WAITING,
    Outcome.UNKNOWN: Status.BROKEN,
    Outcome.LOST: Status.SHADOWED,
}
"""Each match borrows the glyph of a file status."""
_LABELS = {
    Outcome.NOW: "Reaches the model",
    Outcome.LATER: "On a trigger",
    Outcome.UNKNOWN: "Unknown",
    Outcome.LOST: "Not sent",
}
_CAUSES_OF_LOSS = ("cut", "comment", "front-matter", "left-out")
"""For these causes the file is sent, but the line is not."""
_SOURCE_LABELS = {
    UnmeasuredKind.MCP: "the MCP server",
    UnmeasuredKind.HOOK: "the hook",
    UnmeasuredKind.REMOTE: "the remote",
}
_MAX_MATCHES = 20
_MAX_EXCERPT_LENGTH = 160


def declare(flags: Flags) -> None:
    flags.add_argument(
        "text", metavar="TEXT", help="the phrase to find; letter case, white space and markup are ignored"
    )
    flags.folder()
    flags.formats()
    flags.scenario()


def run(options: argparse.Namespace) -> None:
    phrase = options.text
    project, scenario = question(options)
    answer = search(project, scenario, phrase)
    context = replace(answer.context, notices=tuple(_relevant_notices(answer)))
    if options.format == "json":
        as_json(_json(context, answer, phrase))
    else:
        print_rows(paragraph(*_headline(answer)))
        common.print_heading(context)
        for outcome in Outcome:
            _print_matches([hit for hit in answer.hits if hit.outcome is outcome], Phrase(phrase))
        _print_matches_in_ordinary_files(answer)
        _print_what_cannot_be_searched(answer)
    common.print_notices(context)


def _relevant_notices(answer: Answer) -> list[Notice]:
    """Drop the notices about other files, which would bury the answer. Add one for each limit that the search hit."""
    context = answer.context
    relevant_paths = {path for hit in answer.hits for path in (hit.path, *hit.links)}
    relevant_paths |= {attachment.path for attachment in context.attachments}
    # A broken settings file may keep the agent from starting at all.
    relevant_paths |= {file_status.path for file_status in context.files if file_status.status is Status.BROKEN}
    notices = common.notices_about(context, relevant_paths)

    already_listed = {(notice.path, notice.text) for notice in notices}
    for limit in answer.limits_hit:
        if (limit.path, limit.explanation) not in already_listed:
            notices.append(Notice(limit.explanation, limit.path))
    return notices


def _json(context: Context, answer: Answer, phrase: str) -> JsonObject:
    return {
        **common.context_json(context),
        "text": phrase,
        "reaches": answer.outcome is Outcome.NOW,
        "matches": [_match_json(context, hit) for hit in answer.hits],
        "elsewhere": [{"path": path, "line": line_number} for path, line_number in answer.elsewhere],
    }


def _match_json(context: Context, hit: Hit) -> JsonObject:
    file_status = context.file_statuses.get(hit.path or "")
    return {
        "path": hit.path,
        "line": hit.line,
        "last_line": hit.last_line,
        "text": hit.text,
        "fate": hit.outcome,
        "cause": hit.cause,
        "reason": hit.reason,
        "assumed": hit.is_assumption,
        "links": hit.links,
        "reaches": hit.outcome is Outcome.NOW,
        "file_status": file_status.status if file_status else None,
    }


def _headline(answer: Answer) -> list[Span]:
    agent = NAMES[answer.context.agent]
    no = Styled("No", "red")
    mark = _assumption_mark(answer.is_assumption)
    if answer.outcome is Outcome.NOW:
        return [Styled("Yes", "green"), f": {agent} sends it to the model.", mark]
    if answer.outcome is Outcome.LATER:
        return [Styled("No, not yet", "blue"), f": {agent} sends it only on a trigger.", mark]
    if answer.outcome is Outcome.UNKNOWN or answer.limits_hit:
        reason = f"whatloads reached one of its own limits, so it cannot tell whether {agent} sends it"
        return [Styled("Unknown", "yellow"), f": {reason}."]
    if answer.outcome is Outcome.LOST:
        return [no, f": it is in a file, but {agent} does not send it.", mark]
    if answer.elsewhere:
        return [no, f": it is only in ordinary files, which {agent} does not load by itself."]
    return [no, f": it is in no instruction file ({plural(answer.searched, 'file')} searched)."]


def _assumption_mark(is_assumption: bool) -> Styled:
    return dim(f" ({EVIDENCE[Evidence.ASSUMED]})" if is_assumption else "")


def _print_matches(hits: Sequence[Hit], phrase: Phrase) -> None:
    for _, same_file_and_reason in groupby(hits[:_MAX_MATCHES], lambda hit: (hit.path, hit.reason)):
        _print_group(list(same_file_and_reason), phrase)
    if hidden_count := len(hits[_MAX_MATCHES:]):
        line()
        line(dim(f"and {plural(hidden_count, 'more line')} like these; --format json lists all"))


def _print_group(hits: Sequence[Hit], phrase: Phrase) -> None:
    """Print matches that share a file and a reason."""
    first = hits[0]
    location = first.path or "The prompt"
    if first.line:
        location += ":" + ", ".join(str(hit.line) for hit in hits)
    other_names = f"  also as {series(first.links, most=3)}" if first.links else ""
    label = "Lost" if first.cause in _CAUSES_OF_LOSS else _LABELS[first.outcome]
    line()
    log_rows(Row([common.glyph(_GLYPH_STATUSES[first.outcome])], [bold(location), dim(other_names)], indent=4))
    log_rows(paragraph(f"{label}: {first.reason}", _assumption_mark(first.is_assumption), indent=2))
    if first.line:
        for hit in hits:
            gutter = f"{hit.line:>7} │ "
            log_rows(Row([dim(gutter)], [_excerpt(hit.text, phrase)], indent=len(gutter)))


def _print_matches_in_ordinary_files(answer: Answer) -> None:
    if answer.elsewhere:
        line()
    for path, line_number in answer.elsewhere[:_MAX_MATCHES]:
        log_line(common.glyph(Status.IGNORED), f"{path}:{line_number}")
    if hidden_count := len(answer.elsewhere[_MAX_MATCHES:]):
        line(dim(f"  and {hidden_count:,} more; --format json lists all"))


def _print_what_cannot_be_searched(answer: Answer) -> None:
    """A setting that is not modelled has a notice already."""
    names = dict.fromkeys(
        f"{_SOURCE_LABELS[source.kind]} {source.name}"
        for source in answer.context.unmeasured
        if source.kind in _SOURCE_LABELS
    )
    if names and answer.outcome is not Outcome.NOW:
        line()
        sources = series(names, "or", most=4)
        print_rows(paragraph(dim(f"It may still come from {sources}, whose text cannot be searched.")))


def _excerpt(text: str, phrase: Phrase) -> str:
    """Return the line with its white space collapsed. Cut a long line down to the stretch around the phrase."""
    text = " ".join(text.split())
    preferred_start = phrase.offset_in(text) - _MAX_EXCERPT_LENGTH // 4
    latest_start = len(text) - _MAX_EXCERPT_LENGTH
    start = max(min(preferred_start, latest_start), 0)
    end = start + _MAX_EXCERPT_LENGTH
    prefix = "…" if start > 0 else ""
    suffix = "…" if end < len(text) else ""
    return prefix + text[start:end] + suffix
