"""Expands the `@path` imports of a main file into pieces of text, each of which comes from one file."""

import re
from typing import NamedTuple

from whatloads import paths
from whatloads.agents.copilot_cli import document
from whatloads.engine import missed_imports, steps
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.instruction_files import exclude_too_deep
from whatloads.engine.problems import authors
from whatloads.engine.problems.imports import leads_out, path_from
from whatloads.engine.recorder import Recorder
from whatloads.engine.scanning import Decoding, FileFormat, read_file
from whatloads.engine.sources import FileKind
from whatloads.formats.text import is_utf16
from whatloads.model import Code

MAX_DEPTH = 8
_TAG = "imported_custom_instruction"
_CODE_FENCE = re.compile(r"\s*(```|~~~)")
# A code span that is never closed runs to the end of its line. A path may hold the start of another mention.
_SPAN_OR_MENTION = re.compile(r"(`++)(?:[^`]++|(?!\1(?!`))`++)*+`*+|(?<![A-Za-z0-9_.+-])@(?=(?P<path>[^\s`]{1,4096}))")
_TRAILING_PUNCTUATION = ".,;:!?)]}>\"'"


class Mention(NamedTuple):
    written: str
    """The path after the `@`."""
    line: int
    end: int
    """The offset in the text at which the path ends."""


class TextWithMentions(NamedTuple):
    text: str
    mentions: tuple[Mention, ...]
    other_words: tuple[Mention, ...] = ()
    """The `@words` that have no `.` or `/`, and so are not taken for paths."""


class Piece(NamedTuple):
    path: str
    text: str
    depth: int = 0
    importer: str | None = None
    import_line: int = 0


def parse(data: bytes) -> TextWithMentions:
    """Find each `@path` outside code."""
    text = document.decode(data)
    if "@" not in text:
        return TextWithMentions(text, ())
    mentions, other_words = [], []
    open_fence, offset = "", 0
    for number, line in enumerate(text.split("\n"), 1):
        fence = _CODE_FENCE.match(line)
        if open_fence:
            if fence and fence[1] == open_fence:
                open_fence = ""
        elif fence:
            open_fence = fence[1]
        elif "@" in line:
            for match in _SPAN_OR_MENTION.finditer(line):
                written = (match["path"] or "").rstrip(_TRAILING_PUNCTUATION)
                mention = Mention(written, number, offset + match.start("path") + len(written))
                if "." in written or "/" in written:
                    mentions.append(mention)
                elif written:
                    other_words.append(mention)
        offset += len(line) + 1
    return TextWithMentions(text, tuple(mentions), tuple(other_words))


INSTRUCTION_FILE = FileFormat(FileKind.INSTRUCTIONS, parse, Decoding.UTF8)


def expand(builder: ContextBuilder, path: str, folder: str, boundary: str) -> list[Piece] | None:
    """Return a file with its imports, or None if it cannot be read.

    Its imports count from `folder`, and all imported files must lie inside `boundary`.
    """
    return _Expansion(builder, path, boundary).pieces_of(Piece(path, ""), folder)


def framed(opening: str, pieces: list[Piece], closing: str) -> list[Piece]:
    """Put text before the first piece and after the last."""
    pieces = list(pieces)
    pieces[0] = pieces[0]._replace(text=opening + pieces[0].text)
    pieces[-1] = pieces[-1]._replace(text=pieces[-1].text + closing)
    return pieces


def point_out_unexpanded(recorder: Recorder, path: str, file_kind: str) -> None:
    """Add a notice for each existing Markdown file that is mentioned in a file whose imports do not expand."""
    if not (content := recorder.read(path)):
        return
    for written, line, _ in content.parsed(parse).mentions:
        if written.endswith(".md") and recorder.disk.is_file(paths.join(paths.parent(path), written)):
            recorder.notice(f"@{written} stays plain text: imports never expand in {file_kind}.", path, line)


class _Expansion:
    """Expands one main file. Within it, each file is imported only once."""

    def __init__(self, builder: ContextBuilder, path: str, boundary: str) -> None:
        self._builder = builder
        self._boundary = builder.disk.real(boundary)
        self._seen = {builder.disk.real(path)}

    def pieces_of(self, file: Piece, folder: str) -> list[Piece] | None:
        """Expand the file that an empty piece stands for."""
        if (parsed := self._read(file.path)) is None:
            return None
        text = parsed.text
        pieces: list[Piece] = []
        pending, consumed = "", 0
        for word in parsed.other_words:
            self._explain_if_missed(file.path, word, folder, text)
        for mention in parsed.mentions:
            if self._explain_if_missed(file.path, mention, folder, text):
                continue
            target = self._resolve(file.path, mention, folder)
            if target is None or mention.end <= consumed:
                continue
            if file.depth == MAX_DEPTH:
                is_lost = target not in self._seen
                exclude_too_deep(
                    self._builder, target, file.path, mention.written, mention.line, deepest=MAX_DEPTH, is_lost=is_lost
                )
            elif target in self._seen:
                pending += text[consumed : mention.end] + f'\n\n<{_TAG} source="{target}" skipped="already-loaded" />'
                consumed = mention.end
            elif imported := self._import(target, file, mention):
                pieces += [file._replace(text=pending + text[consumed : mention.end]), *imported]
                pending, consumed = "", mention.end
        rest = pending + text[consumed:]
        if pieces and not rest.strip():
            return framed("", pieces, rest)
        return [*pieces, file._replace(text=rest)]

    def _explain_if_missed(self, importer: str, word: Mention, folder: str, text: str) -> bool:
        """Return whether the word names no file only because of a space or a sign in or after the path."""
        builder = self._builder
        if "#" in word.written or builder.disk.kind(paths.join(folder, word.written)):
            return False
        missed = missed_imports.find(builder, folder, text, word.end - len(word.written))
        if missed:
            builder.explain_later(missed_imports.explain, builder, importer, word.line, missed)
        return missed is not None

    def _import(self, target: str, importer: Piece, mention: Mention) -> list[Piece] | None:
        self._seen.add(target)
        file = Piece(target, "", depth=importer.depth + 1, importer=importer.path, import_line=mention.line)
        if (pieces := self.pieces_of(file, paths.parent(target))) is None:
            return None
        pieces[-1] = pieces[-1]._replace(text=pieces[-1].text.rstrip())
        return framed(f'\n\n<{_TAG} source="{target}">\n', pieces, f"\n</{_TAG}>")

    def _read(self, path: str) -> TextWithMentions | None:
        builder = self._builder
        if authors.is_document(path):
            return read_file(builder, path, INSTRUCTION_FILE)
        # Source code or data may have another encoding on purpose, so only a file that is wholly garbled is reported.
        if not (content := builder.read(path)):
            return None
        steps.mark_if_garbled(builder, path, content.data)
        if is_utf16(content.data):
            effect, cause = "This file does not reach the model as written", "it is saved as UTF-16 and read as UTF-8"
            builder.report(Code.NEVER_LOADS, path, "unreadable", effect, "Save the file as UTF-8.", cause=cause, line=1)
        return content.parsed(parse)

    def _resolve(self, importer: str, mention: Mention, folder: str) -> str | None:
        """Return the real path of the file that a mention imports, if it imports one."""
        builder, written = self._builder, mention.written
        target = paths.join(folder, written)
        without_anchor = paths.join(folder, written.partition("#")[0])
        if not _is_relative(written):
            why = "only relative paths expand"
        elif not builder.disk.kind(target) and builder.disk.is_file(without_anchor):
            target, why = without_anchor, "an anchor is treated as part of the path"
        elif not builder.disk.kind(target):
            why = f"there is no {builder.show(target)}"
        elif builder.disk.is_folder(target) or written.endswith("/"):
            return None
        elif paths.is_within(builder.disk.real(target), self._boundary):
            return builder.disk.real(target)
        elif self._boundary == builder.disk.real(builder.base):
            why = "it points outside the repository"
        else:
            why = f"it points outside {builder.show(self._boundary)}"
        if builder.disk.is_file(target):
            builder.explain_later(missed_imports.mark_not_imported, builder, target, importer, mention.line, why)
        builder.check_later(_check_failed_import, builder, importer, mention, folder)
        if written.endswith(".md"):  # Anything else is more likely the name of a package or a person.
            builder.notice(f"@{written} imports nothing: {why}.", importer, mention.line)
        return None


def _is_relative(written: str) -> bool:
    return not written.startswith("~/") and not paths.is_absolute(written)


def _check_failed_import(builder: ContextBuilder, importer: str, mention: Mention, folder: str) -> None:
    """Report a mention that imports nothing, if it looks as though it was meant to."""
    written, line = mention.written, mention.line
    without_anchor = written.partition("#")[0]
    if not authors.is_document(without_anchor) and not written.startswith(("./", "../", "~/")):
        return
    target, key = paths.join(folder, written), f"import:{written}"
    is_in_repository = builder.is_in_repository(importer)
    if not _is_relative(written) or (is_in_repository and leads_out(builder, target)):
        code = Code.OUTSIDE_IMPORT if is_in_repository else Code.BROKEN_IMPORT
        cause = "only relative paths that stay inside the project are expanded"
        fix = "Copy the file beside this one, and import it by a relative path."
        authors.report(builder, code, importer, key, f"`@{written}` is not expanded", fix, line, cause=cause)
        return

    cause, fix = (
        f"there is no {builder.show(target)}",
        "Correct the path, which is relative to the folder of this file.",
    )
    if builder.disk.kind(target):
        cause, fix = "it is outside the folder that imports must stay in", "Copy the file beside this one."
    elif without_anchor != written and builder.disk.is_file(paths.join(folder, without_anchor)):
        fix = f"Write `@{without_anchor}`, without the anchor."
    elif builder.disk.is_file(from_root := paths.join(builder.base, without_anchor)):
        fix = f"Write `@{path_from(folder, from_root)}`."
    is_personal = ".local." in written  # Such a file is absent from most clones on purpose.
    effect = f"`@{written}` imports nothing"
    authors.report(builder, Code.BROKEN_IMPORT, importer, key, effect, fix, line, hint=is_personal, cause=cause)
