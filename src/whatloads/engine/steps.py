"""Steps that several agents take in the same way."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import NamedTuple

from whatloads import paths
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.cost_probe import ScopedFile
from whatloads.engine.recorder import Recorder
from whatloads.errors import UsageError
from whatloads.formats.globs.engine import GlobError
from whatloads.formats.text import as_utf8, decode, is_binary, is_utf16, line_count
from whatloads.model import Part, Status
from whatloads.wording import did_you_mean, nearest, plural, series

LONGEST_ATTACHMENT = 1024 * 1024
SORTED_ORDER = "The agent reads the files of a folder in file system order. whatloads sorts them by name."


class Match(NamedTuple):
    attachment: str
    pattern: str


def folder_name(skill_file: str) -> str:
    return paths.name(paths.parent(skill_file))


def mark_if_garbled(recorder: Recorder, path: str, data: bytes) -> None:
    """Mark a UTF-16 file as broken, for an agent that reads every file as UTF-8."""
    if is_utf16(data):
        reason = "line 1: it is saved as UTF-16 and read as UTF-8, so the model gets garbled text; save it as UTF-8."
        recorder.set_status(path, Status.BROKEN, reason, line=1)


def utf8_text(recorder: Recorder, path: str) -> str | None:
    """Read a file as an agent does that takes every file for UTF-8. A BOM stays."""
    if not (content := recorder.read(path)):
        return None
    mark_if_garbled(recorder, path, content.data)
    return content.parsed(as_utf8)


def mark_truncated(recorder: Recorder, path: str, whole: str, kept: str, limit: str) -> str:
    """Mark a file of whose text only the start is sent, and return a clause that says what is lost."""
    lines = line_count(kept)
    lost = line_count(whole) - lines
    cut = f"{plural(lost, 'line')} lost after line {lines:,}" if lost > 0 else f"the end of line {lines:,} is lost"
    if lost > 0 and _ends_in_mid_line(whole, kept):
        cut = f"the end of line {lines:,} and {plural(lost, 'more line')} are lost"
    recorder.set_status(path, Status.TRUNCATED, f"{limit}: {cut}.", line=lines)
    return cut


def _ends_in_mid_line(whole: str, kept: str) -> bool:
    kept = kept.rstrip("\ufffd")  # what is left of a character that the cut splits
    return not kept.endswith("\n") and whole.startswith(kept) and bool(whole[len(kept) :].partition("\n")[0].strip())


def first_match(
    builder: ContextBuilder, rule: str, line: int | None, match: Callable[[str], str | None]
) -> Match | None:
    """Return the first attachment that a rule matches, and the pattern that `match` gave for it."""
    first: Match | None = None
    try:
        for attachment in builder.scenario.attachments:
            pattern = match(attachment)
            if pattern and first:
                why = f"it matches {builder.show(rule)}, which {builder.show(first.attachment)} already loaded"
                builder.explain_no_effect(attachment, why)
            elif pattern:
                first = Match(attachment, pattern)
    except GlobError as error:
        give_up(builder, rule, line, error)
    return first


def match_scoped_file(
    builder: ContextBuilder, scoped: ScopedFile, line: int | None, match: Callable[[str], str | None] | None = None
) -> Match | None:
    """Return the first attachment that loads a scoped file, and tell the budget's search about its patterns.

    `match` is as for `first_match`. Without it, the file's dialect decides.
    """
    if builder.probe:
        builder.probe.scoped_files.append(scoped)
        if builder.probe.skips_scoped_files:
            return None
    return first_match(builder, scoped.path, line, match or scoped.matching_pattern)


def give_up(recorder: Recorder, path: str, line: int | None, error: GlobError) -> None:
    """Give up on a rule or a skill, because its patterns pass a limit of whatloads."""
    recorder.give_up(path, error.limit, line)


def skip_pattern(recorder: Recorder, settings: str | None, line: int | None, error: GlobError) -> None:
    """Give up on one pattern of a settings file. One that an option or a variable gave is reported at the root."""
    recorder.hit_limit(settings or recorder.naming.root, error.limit, line)


def quoted(patterns: Iterable[str]) -> str:
    """Write patterns for a sentence, each in quotes, with "or" before the last."""
    return series((f'"{pattern}"' for pattern in dict.fromkeys(patterns)), "or", most=4)


def attached_text(recorder: Recorder, path: str) -> str | None:
    """Return an attachment's own contents, or None unless it is a text file of a size that a chat would take."""
    if not recorder.disk.is_file(path):
        return None
    with suppress(OSError):
        if recorder.disk.size(path) <= LONGEST_ATTACHMENT:
            content = recorder.disk.content(path)
            if not is_binary(content.data):
                return content.parsed(decode)
    recorder.notice("Its own contents are not counted: it is unreadable, binary or over 1 MiB.", path)
    return None


def attachments_in_tags(builder: ContextBuilder) -> list[Part]:
    """Return the attachments' own contents in `<attachment>` tags, for an agent that sends them whole."""
    parts = []
    for path in builder.scenario.attachments:
        text = attached_text(builder, path)
        if text is not None:
            parts.append(builder.chat(f'<attachment path="{path}">\n{text}\n</attachment>\n', path))
    return parts


def unknown_agent_definition(recorder: Recorder, name: str, known: Iterable[str]) -> UsageError:
    names = list(dict.fromkeys(known))
    sentences = [f'{recorder.agent.name} has no agent definition "{name}" here.']
    if nearest(name, names):
        sentences.append(did_you_mean(name, names))
    if names:
        sentences.append(f"It has {series(names, most=20)}.")
    return UsageError(" ".join(sentences))
