"""`@path` imports: a main file as a run of pieces, each from one file."""

import re
from typing import NamedTuple

from whatloads import paths
from whatloads.agents import steps
from whatloads.agents.assembly import Assembly
from whatloads.formats.text import as_utf8
from whatloads.model import Status

DEEPEST = 8
_FENCE = re.compile(r"\s*(`{3,}|~{3,})")
_SPAN_OR_MENTION = re.compile(r"(?<!`)(`++)(?!`).{0,1000}?(?<!`)\1(?!`)|(?<![^\s(\[])@(?P<path>\S+)")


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
    for number, line in enumerate(as_utf8(data).split("\n"), 1):
        marks = _FENCE.match(line)
        if fence:
            fence = "" if marks and marks[1].startswith(fence) else fence
        elif marks:
            fence = marks[1]
        elif "@" in line:
            for match in _SPAN_OR_MENTION.finditer(line):
                written = (match["path"] or "").rstrip(".,)]")
                if "." in written or "/" in written:
                    found.append(Mention(written, number, offset + match.start("path") + len(written)))
        offset += len(line) + 1
    return tuple(found)


def expand(a: Assembly, path: str, folder: str, fence: str) -> list[Piece] | None:
    """A file with its imports, which count from `folder` and must lie inside `fence`. None if it cannot be read."""
    seen = {a.disk.real(path)}
    fence = a.disk.real(fence)

    def pieces_of(file: Piece, folder: str) -> list[Piece] | None:
        if not (content := a.read(file.path)):
            return None
        steps.judge_if_garbled(a, file.path, content.data)
        text = content.parsed(as_utf8)
        pieces, done = [], 0
        for mention in content.parsed(mentions):
            target = _target(a, file.path, mention, folder, fence)
            if target is None or target in seen:
                continue
            if file.depth == DEEPEST:
                place = f"{a.show(file.path)} (line {mention.line})"
                reason = f"{place} imports it, but imports stop after {DEEPEST} levels."
                a.judge(target, Status.EXCLUDED, reason, cause=file.path)
                continue
            seen.add(target)
            inner = pieces_of(Piece(target, "", file.depth + 1, file.path, mention.line), paths.parent(target))
            if inner is not None:
                inner[-1] = inner[-1]._replace(text=inner[-1].text.rstrip())
                opening = f'\n\n<imported_custom_instruction source="{target}">\n'
                pieces.append(file._replace(text=text[done : mention.end]))
                pieces += framed(opening, inner, "\n</imported_custom_instruction>")
                done = mention.end
        if pieces and not text[done:].strip():
            return framed("", pieces, text[done:])
        return [*pieces, file._replace(text=text[done:])]

    return pieces_of(Piece(path, ""), folder)


def framed(opening: str, pieces: list[Piece], closing: str) -> list[Piece]:
    pieces = [pieces[0]._replace(text=opening + pieces[0].text), *pieces[1:]]
    return [*pieces[:-1], pieces[-1]._replace(text=pieces[-1].text + closing)]


def note_unexpanded(a: Assembly, path: str, kind: str) -> None:
    """For a file whose `@path` stays text, though it names a Markdown file that exists."""
    content = a.read(path)
    for written, line, _ in content.parsed(mentions) if content else ():
        if written.endswith(".md") and a.disk.is_file(paths.join(paths.parent(path), written)):
            a.notice(f"@{written} stays plain text: imports never expand in {kind}.", path, line)


def _target(a: Assembly, importer: str, mention: Mention, folder: str, fence: str) -> str | None:
    written = mention.written
    if written.startswith("~/") or paths.is_absolute(written):
        why = "only relative paths expand"
    elif not a.disk.kind(target := paths.join(folder, written)):
        why = f"there is no {a.show(target)}"
    elif a.disk.is_folder(target):
        return None
    elif not paths.is_within(target := a.disk.real(target), fence):
        why = f"it leads out of {'the repository' if fence == a.disk.real(a.base) else a.show(fence)}"
    else:
        return target
    if written.endswith(".md"):  # anything else is more likely a package's or a person's name
        a.notice(f"@{written} imports nothing: {why}.", importer, mention.line)
    return None
