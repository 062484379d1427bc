"""Finds text that the model gets and a reviewer does not see: invisible characters, and HTML comments."""

import html
import re
import unicodedata
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from whatloads import paths
from whatloads.analysis import support
from whatloads.checks.html_comments import Comment, hidden_comments
from whatloads.checks.sent_text import SentText
from whatloads.disk.disk import Disk
from whatloads.formats import kinds
from whatloads.formats.credentials import looks_secret
from whatloads.formats.invisible import all_runs, invisible_spans, spelt_in_tags
from whatloads.formats.text import BOM, decode, is_binary, is_utf16
from whatloads.model import Code, Context, Problem, Skill
from whatloads.wording import clipped, plural

INVISIBLE_KEY = "invisible"

_MARKDOWN_EXTENSIONS = ("md", "mdc", "markdown")
_LONGEST_QUOTE = 60
_PRINTABLE_ASCII = re.compile(r"[\t\n\r -~]")
_LEAST_SHARE_OF_ASCII = 0.02
"""Text in any script has spaces, line breaks or signs. Of random bytes read as UTF-16, under 0.2% are ASCII."""
# An agent may cut a text short, so only this many characters are looked for in what it sends.
_RUN_PREFIX_LENGTH = 8
_COMMENT_PREFIX_LENGTH = 200
_COMMENT_PREFIX = re.compile(rf"<!--(?=(.{{0,{_COMMENT_PREFIX_LENGTH}}}))")
_DIRECTION_OVERRIDE = re.compile("[\u202a-\u202e\u2066-\u2069]")
_TOOL_DIRECTIVE = re.compile(
    r"(?:prettier-ignore|markdownlint-|markdown-link-check|cspell:|spell-?checker:|vale |textlint-|lint (?:dis|en)able"
    r"|eslint-|deno-fmt-|dprint-|biome-|oxfmt-|rumdl-|pyml |editorconfig-checker|spdx-|copyright\b|omit (?:in|from) toc"
    r"|(?:start|end) doctoc|don't edit this section, instead|mdformat-toc|all-contributors-)",
    re.IGNORECASE,
)
_GENERATED_NOTICE = re.compile(
    r"(?:this (?:file|section|block) (?:is|was) )?(?:auto(?:matically)?[- ]?)?"
    r"(?:generated|managed by|do not edit|source:)",
    re.IGNORECASE,
)
_SECTION_MARKER = re.compile(r"(?i:^(?:begin|end|start)\b|(?:\b|_)(?:begin|end|start)\W*$|:(?:begin|end|start)\b)")
# A comment with more words than these says more than a tool needs.
_MOST_WORDS_IN_A_DIRECTIVE = 25
_MOST_WORDS_IN_A_MARKER = 6


class _Run(NamedTuple):
    """Invisible characters that stand next to each other."""

    line: int
    text: str


def problems(disk: Disk, context: Context, sent: SentText, *, is_support_file: bool = False) -> Iterator[Problem]:
    """Yield at most one problem for a file's invisible characters, and one for its comments."""
    opening = "If the model reads this support file, it gets" if is_support_file else "The model gets"
    try:
        content = disk.content(context.naming.locate(sent.path))
    except OSError:
        return
    if runs := _runs_that_are_sent(content.parsed(_invisible_runs), sent.text):
        yield _invisible_problem(sent.path, runs, opening)
    if not sent.text or "!--" not in sent.text or paths.extension(sent.path) not in _MARKDOWN_EXTENSIONS:
        return
    if comments := _comments_that_are_sent(content.parsed(_meaningful_comments), sent.text):
        yield _comment_problem(sent.path, comments, opening)


def in_support_files(disk: Disk, context: Context, skill: Skill) -> Iterator[Problem]:
    """Check the other files of a skill, which the model reads as they are written."""
    for path in support.support_paths(disk, context, skill):
        text = support.parse_file(disk, path, _text_that_may_hide_something)
        extension = paths.extension(path)
        if not text or (extension not in kinds.PROSE and support.parse_file(disk, path, _is_binary_with_utf16_bom)):
            continue
        is_data = extension == "bin"  # It happens to decode, but a model is hardly meant to read it.
        for problem in problems(disk, context, SentText(context.naming.show(path), text), is_support_file=True):
            yield replace(problem, is_hint=True) if is_data else problem
    for hit in support.limits_hit(disk, context, skill):
        yield hit.as_problem()


def _text_that_may_hide_something(data: bytes) -> str | None:
    """The result is kept with the file, so this spares most files both a copy of their text and the checks."""
    text = _as_text(data)
    return text if text and ("!--" in text or any(invisible_spans(text))) else None


def _is_binary_with_utf16_bom(data: bytes) -> bool:
    """Whether data only happens to start like UTF-16, so that its invisible characters come about by chance."""
    if not is_utf16(data):
        return False
    text = decode(data)
    if spelt_in_tags(text):
        return False
    visible_count = len(text) - sum(end - start for start, end in invisible_spans(text))
    return len(_PRINTABLE_ASCII.findall(text)) < _LEAST_SHARE_OF_ASCII * visible_count


# Invisible characters


def _invisible_runs(data: bytes) -> list[_Run]:
    text = None if data.isascii() else _as_text(data)
    if not text:
        return []
    runs = []
    line, previous_start = 1, 0
    for start, end in invisible_spans(text):
        line += text.count("\n", previous_start, start)
        previous_start = start
        runs.append(_Run(line, text[start:end]))
    return runs


def _runs_that_are_sent(runs: list[_Run], sent_text: str | None) -> list[_Run]:
    """If it is not yet known what the agent sends of the file, every run counts."""
    if not runs or not sent_text:
        return runs
    sent_runs = sorted(map(_without_leading_bom, all_runs(sent_text)))
    return [run for run in runs if _any_starts_with(sent_runs, _without_leading_bom(run.text)[:_RUN_PREFIX_LENGTH])]


def _without_leading_bom(run: str) -> str:
    return run.lstrip(BOM) or BOM


def _invisible_problem(path: str, runs: list[_Run], opening: str) -> Problem:
    worst = max(runs, key=lambda run: (bool(spelt_in_tags(run.text)), _can_mislead(run.text)))
    count = sum(len(run.text) for run in runs)
    amount = plural(count, "invisible character")
    if (line_count := len({run.line for run in runs})) > 1:
        amount += f" on {line_count:,} lines"

    hidden_words = spelt_in_tags(worst.text).strip()
    character = f"U+{ord(worst.text[0]):04X} {unicodedata.name(worst.text[0], '').lower()}".rstrip()
    if hidden_words and not looks_secret(path):
        detail = f"which spell {_quoted(hidden_words)}"
    elif count > 1:
        detail = f"such as {character}"
    else:
        detail = character
    effect = f"{opening} {amount} that a reviewer does not see, {detail}"
    fix = "Delete the invisible text, which the app's preview marks."
    return Problem(Code.HIDDEN_TEXT, path, INVISIBLE_KEY, effect, fix, worst.line, is_hint=not _can_mislead(worst.text))


def _can_mislead(run: str) -> bool:
    """A lone direction mark or word joiner cannot, and is most likely left over from pasting."""
    return len(run) > 1 or run in "\u200b\u200c\u200d" or run > "\uffff" or bool(_DIRECTION_OVERRIDE.match(run))


# HTML comments


def _meaningful_comments(data: bytes) -> list[Comment]:
    return [comment for comment in hidden_comments(decode(data)) if _could_instruct_the_model(comment.text.strip())]


def _could_instruct_the_model(comment: str) -> bool:
    """Whether a comment is prose, rather than a single word or a note for a tool."""
    words = comment.split()
    if len(words) <= _MOST_WORDS_IN_A_DIRECTIVE and (
        _TOOL_DIRECTIVE.match(comment) or _GENERATED_NOTICE.match(comment)
    ):
        return False
    if len(words) <= _MOST_WORDS_IN_A_MARKER and _SECTION_MARKER.search(comment):
        return False
    words_with_letters = [word for word in words if any(map(str.isalpha, word))]
    may_be_written_without_spaces = len(comment) > 5 and not comment.isascii()
    return len(words_with_letters) > 1 or may_be_written_without_spaces


def _comments_that_are_sent(comments: list[Comment], sent_text: str) -> list[Comment]:
    if not comments:
        return []
    sent_prefixes = sorted(_COMMENT_PREFIX.findall(_comparable(sent_text)))
    return [
        comment
        for comment in comments
        if _any_starts_with(sent_prefixes, _comparable(comment.text)[:_COMMENT_PREFIX_LENGTH])
    ]


def _comparable(text: str) -> str:
    """Remove escapes and white space, because agents escape, indent and trim in their own ways."""
    return "".join(html.unescape(html.unescape(text)).split())


def _comment_problem(path: str, comments: list[Comment], opening: str) -> Problem:
    first = comments[0]
    if len(comments) == 1:
        amount, example = "an HTML comment", f": {_quoted(first.text)}"
    else:
        amount, example = f"{len(comments):,} HTML comments", f", the first being {_quoted(first.text)}"
    effect = f"{opening} {amount} that the rendered page does not show"
    if not looks_secret(path):
        effect += example
    which = "it" if len(comments) == 1 else "each"
    fix = f"Make {which} plain text if it is meant for the model, and delete it if not."
    return Problem(Code.HIDDEN_TEXT, path, "comment", effect, fix, first.line)


# Helpers for both


def _any_starts_with(sorted_texts: Sequence[str], prefix: str) -> bool:
    index = bisect_left(sorted_texts, prefix)
    return index < len(sorted_texts) and sorted_texts[index].startswith(prefix)


def _as_text(data: bytes) -> str | None:
    """Return None for a binary file. A NUL in valid UTF-8 does not make one, or it could hide what follows."""
    if not is_binary(data):
        return decode(data)
    try:
        return data.decode()
    except UnicodeDecodeError:
        return None


def _quoted(text: str) -> str:
    on_one_line = " ".join(text[: 4 * _LONGEST_QUOTE].split())
    printable = "".join(filter(str.isprintable, on_one_line))
    return f'"{clipped(printable, _LONGEST_QUOTE)}"'
