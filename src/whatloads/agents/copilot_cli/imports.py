"""`@path` imports: a main file as a run of pieces, each from one file."""

import re
from typing import NamedTuple

from whatloads import paths
from whatloads.agents.copilot_cli import audit
from whatloads.agents.copilot_cli.document import text_of
from whatloads.engine import steps
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.problems.authors import is_document
from whatloads.engine.problems.files import report_encoding
from whatloads.engine.problems.imports import report_too_deep
from whatloads.model import Status

DEEPEST = 8
_TAG = "imported_custom_instruction"
_FENCE = re.compile(r"\s*(```|~~~)")
# A code span that is never closed runs to the end of its line. A path may hold the start of another mention.
_SPAN_OR_MENTION = re.compile(r"(`++)(?:[^`]++|(?!\1(?!`))`++)*+`*+|(?<![A-Za-z0-9_.+-])@(?=(?P<path>[^\s`]{1,4096}))")
_CLOSING_SIGNS = ".,;:!?)]}>\"'"


class Mention(NamedTuple):
    written: str
    line: int
    end: int


class Piece(NamedTuple):
    path: str
    text: str
    depth: int = 0
    importer: str | None = None
    line: int | None = None
    """The importer's."""


def mentions(data: bytes) -> tuple[Mention, ...]:
    if b"@" not in data:
        return ()
    found, fence, offset = [], "", 0
    for number, line in enumerate(text_of(data).split("\n"), 1):
        marks = _FENCE.match(line)
        if fence:
            fence = "" if marks and marks[1] == fence else fence
        elif marks:
            fence = marks[1]
        elif "@" in line:
            for match in _SPAN_OR_MENTION.finditer(line):
                written = (match["path"] or "").rstrip(_CLOSING_SIGNS)
                if "." in written or "/" in written:
                    found.append(Mention(written, number, offset + match.start("path") + len(written)))
        offset += len(line) + 1
    return tuple(found)


def expand(builder: ContextBuilder, path: str, folder: str, fence: str) -> list[Piece] | None:
    """A file with its imports, which count from `folder` and must lie inside `fence`. None if it cannot be read."""
    seen = {builder.disk.real(path)}
    fence = builder.disk.real(fence)

    def pieces_of(file: Piece, folder: str) -> list[Piece] | None:
        if not (content := builder.read(file.path)):
            return None
        if is_document(file.path):
            report_encoding(builder, file.path)
        steps.mark_if_garbled(builder, file.path, content.data)
        text = content.parsed(text_of)
        pieces, pending, done = [], "", 0
        for mention in content.parsed(mentions):
            target = _target(builder, file.path, mention, folder, fence)
            if target is None or mention.end <= done:
                continue
            if target in seen and file.depth < DEEPEST:
                pending += text[done : mention.end] + f'\n\n<{_TAG} source="{target}" skipped="already-loaded" />'
                done = mention.end
                continue
            if file.depth == DEEPEST:
                place = f"{builder.show(file.path)} (line {mention.line})"
                reason = f"{place} imports it, but imports stop after {DEEPEST} levels."
                builder.set_status(target, Status.EXCLUDED, reason, cause=file.path)
                if target not in seen:
                    report_too_deep(builder, file.path, mention.written, mention.line, DEEPEST)
                continue
            seen.add(target)
            inner = pieces_of(Piece(target, "", file.depth + 1, file.path, mention.line), paths.parent(target))
            if inner is not None:
                inner[-1] = inner[-1]._replace(text=inner[-1].text.rstrip())
                opening = f'\n\n<{_TAG} source="{target}">\n'
                pieces.append(file._replace(text=pending + text[done : mention.end]))
                pieces += framed(opening, inner, f"\n</{_TAG}>")
                pending, done = "", mention.end
        rest = pending + text[done:]
        return framed("", pieces, rest) if pieces and not rest.strip() else [*pieces, file._replace(text=rest)]

    return pieces_of(Piece(path, ""), folder)


def framed(opening: str, pieces: list[Piece], closing: str) -> list[Piece]:
    pieces = [pieces[0]._replace(text=opening + pieces[0].text), *pieces[1:]]
    return [*pieces[:-1], pieces[-1]._replace(text=pieces[-1].text + closing)]


def note_unexpanded(builder: ContextBuilder, path: str, kind: str) -> None:
    """For a file whose `@path` stays text, though it names a Markdown file that exists."""
    content = builder.read(path)
    for written, line, _ in content.parsed(mentions) if content else ():
        if written.endswith(".md") and builder.disk.is_file(paths.join(paths.parent(path), written)):
            builder.notice(f"@{written} stays plain text: imports never expand in {kind}.", path, line)


def _target(builder: ContextBuilder, importer: str, mention: Mention, folder: str, fence: str) -> str | None:
    written = mention.written
    if written.startswith("~/") or paths.is_absolute(written):
        why = "only relative paths expand"
    elif not builder.disk.kind(target := paths.join(folder, written)):
        why = f"there is no {builder.show(target)}"
    elif builder.disk.is_folder(target) or written.endswith("/"):
        return None
    elif not paths.is_within(target := builder.disk.real(target), fence):
        why = f"it leads out of {'the repository' if fence == builder.disk.real(builder.base) else builder.show(fence)}"
    else:
        return target
    if builder.audit:
        audit.failed_import(builder, importer, written, mention.line, folder)
    if written.endswith(".md"):  # anything else is more likely a package's or a person's name
        builder.notice(f"@{written} imports nothing: {why}.", importer, mention.line)
    return None
