"""Text that the model gets and a reviewer does not see: invisible characters, and HTML comments."""

import html
import re
import unicodedata
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from whatloads import paths
from whatloads.analysis import support
from whatloads.disk.disk import Disk
from whatloads.findings.comments import hidden_comments
from whatloads.findings.sent import Sent
from whatloads.formats.credentials import looks_secret
from whatloads.formats.invisible import all_runs, invisible_spans, spelt_in_tags
from whatloads.formats.text import BOM, decode, is_binary
from whatloads.model import Code, Context, Problem, Skill
from whatloads.wording import plural

_RENDERED = ("md", "mdc", "markdown")
_LONGEST_QUOTE = 60
_COMPARED_OF_A_RUN = 8
_COMPARED_OF_A_COMMENT = 200
_SENT_COMMENT = re.compile(rf"<!--(?=(.{{0,{_COMPARED_OF_A_COMMENT}}}))")
_OVERRIDES = re.compile("[\u202a-\u202e\u2066-\u2069]")
_DIRECTIVE = re.compile(
    r"(?:prettier-ignore|markdownlint-|markdown-link-check|cspell:|spell-?checker:|vale |textlint-|lint (?:dis|en)able"
    r"|eslint-|deno-fmt-|dprint-|biome-|oxfmt-|rumdl-|pyml |editorconfig-checker|spdx-|copyright\b|omit (?:in|from) toc"
    r"|(?:start|end) doctoc|don't edit this section, instead|mdformat-toc|all-contributors-)",
    re.IGNORECASE,
)
_NOTICE = re.compile(
    r"(?:this (?:file|section|block) (?:is|was) )?(?:auto(?:matically)?[- ]?)?"
    r"(?:generated|managed by|do not edit|source:)",
    re.IGNORECASE,
)
_BOUNDARY = re.compile(r"(?i:^(?:begin|end|start)\b|(?:\b|_)(?:begin|end|start)\W*$|:(?:begin|end|start)\b)")
# In words. A longer comment says more than a tool needs.
_LONGEST_DIRECTIVE = 25
_LONGEST_BOUNDARY = 6


class _Spot(NamedTuple):
    line: int
    text: str


def problems(disk: Disk, context: Context, sent: Sent) -> Iterator[Problem]:
    try:
        content = disk.content(context.naming.locate(sent.path))
    except OSError:
        return
    may_quote = not looks_secret(sent.path)
    runs = content.parsed(_invisible_runs)
    if runs and sent.text:
        sent_runs = sorted(run.lstrip(BOM) or BOM for run in all_runs(sent.text))
        runs = [run for run in runs if _begins_one_of(sent_runs, (run.text.lstrip(BOM) or BOM)[:_COMPARED_OF_A_RUN])]
    if runs:
        yield _invisible(sent.path, runs, may_quote=may_quote)
    if sent.text and "!--" in sent.text and paths.extension(sent.path) in _RENDERED:
        comments = content.parsed(_comments)
        sent_comments = sorted(_SENT_COMMENT.findall(_squeezed(sent.text))) if comments else []
        comments = [
            comment
            for comment in comments
            if _begins_one_of(sent_comments, _squeezed(comment.text)[:_COMPARED_OF_A_COMMENT])
        ]
        if comments:
            yield _commented(sent.path, comments, may_quote=may_quote)


def in_support_files(disk: Disk, context: Context, skill: Skill) -> Iterator[Problem]:
    """Check the other files of a skill, which the model reads as they are written."""
    for path in support.beside(disk, context, skill):
        if text := support.parsed(disk, path, _as_text):
            yield from problems(disk, context, Sent(context.naming.show(path), text))
    for hit in support.limits_hit(disk, context, skill):
        yield hit.as_problem()


def _begins_one_of(ordered: Sequence[str], beginning: str) -> bool:
    """Only a beginning is compared, since an agent may cut the rest. `ordered` must be sorted."""
    index = bisect_left(ordered, beginning)
    return index < len(ordered) and ordered[index].startswith(beginning)


def _as_text(data: bytes) -> str | None:
    """Return None for a binary file. A NUL in valid UTF-8 does not make one, or it could hide what follows."""
    if not is_binary(data):
        return decode(data)
    try:
        return data.decode()
    except UnicodeDecodeError:
        return None


def _invisible(path: str, runs: list[_Spot], *, may_quote: bool) -> Problem:
    worst = max(runs, key=lambda run: (bool(spelt_in_tags(run.text)), _can_mislead(run.text)))
    count = sum(len(run.text) for run in runs)
    first = worst.text[0]
    what = f"{'such as ' * (count > 1)}U+{ord(first):04X} {unicodedata.name(first, '').lower()}".rstrip()
    if may_quote and (spelt := spelt_in_tags(worst.text).strip()):
        what = f"which spell {_quoted(spelt)}"
    lines = len({run.line for run in runs})
    where = f" on {lines:,} lines" * (lines > 1)
    amount = plural(count, "invisible character")
    message = f"The model gets {amount}{where} that a reviewer does not see, {what}."
    fix = "Delete the invisible text, which the app's preview marks."
    return Problem(Code.HIDDEN_TEXT, path, "invisible", message, fix, worst.line, not _can_mislead(worst.text))


def _can_mislead(run: str) -> bool:
    """A lone direction mark or word joiner is most likely left over from pasting."""
    return len(run) > 1 or run in "\u200b\u200c\u200d" or run > "\uffff" or bool(_OVERRIDES.match(run))


def _commented(path: str, comments: list[_Spot], *, may_quote: bool) -> Problem:
    what = "an HTML comment" if len(comments) == 1 else f"{len(comments):,} HTML comments"
    quote = f"{':' if len(comments) == 1 else ', the first being'} {_quoted(comments[0].text)}" * may_quote
    message = f"The model gets {what} that the rendered page does not show{quote}."
    fix = "Make it plain text if it is meant for the model, and delete it if not."
    return Problem(Code.HIDDEN_TEXT, path, "comment", message, fix, comments[0].line)


def _invisible_runs(data: bytes) -> list[_Spot]:
    text = None if data.isascii() else _as_text(data)
    if not text:
        return []
    found, line, at = [], 1, 0
    for start, end in invisible_spans(text):
        line, at = line + text.count("\n", at, start), start
        found.append(_Spot(line, text[start:end]))
    return found


def _comments(data: bytes) -> list[_Spot]:
    return [_Spot(line, text) for line, text in hidden_comments(decode(data)) if _says_something(text.strip())]


def _says_something(comment: str) -> bool:
    words = comment.split()
    if len(words) <= _LONGEST_DIRECTIVE and (_DIRECTIVE.match(comment) or _NOTICE.match(comment)):
        return False
    if len(words) <= _LONGEST_BOUNDARY and _BOUNDARY.search(comment):
        return False
    # Some scripts have no spaces between words.
    return sum(any(map(str.isalpha, word)) for word in words) > 1 or (len(comment) > 5 and not comment.isascii())


def _squeezed(text: str) -> str:
    """Agents escape, indent and trim in their own ways."""
    return "".join(html.unescape(html.unescape(text)).split())


def _quoted(text: str) -> str:
    words = "".join(char for char in " ".join(text[: 4 * _LONGEST_QUOTE].split()) if char.isprintable())
    return f'"{words}"' if len(words) <= _LONGEST_QUOTE else f'"{words[: _LONGEST_QUOTE - 1].rstrip()}…"'
