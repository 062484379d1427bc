"""Puts the files that a text imports in their place."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from whatloads import paths
from whatloads.agents.described import documents
from whatloads.agents.described.description import Imports, Step, Syntax
from whatloads.agents.described.documents import Document
from whatloads.agents.described.places import Places
from whatloads.engine import instruction_files, steps
from whatloads.engine.problems import authors
from whatloads.engine.problems.imports import leads_out
from whatloads.engine.scanning import Decoding, FileFormat, read_file
from whatloads.engine.sources import FileKind
from whatloads.formats.globs import plain
from whatloads.formats.globs.engine import GlobError
from whatloads.formats.text import decode
from whatloads.model import Code, Evidence, Status

_CODE_SPAN = r"`[^`\n]*+`"
_REFERENCES = {
    Syntax.AT_PATH: re.compile(rf"{_CODE_SPAN}|(?<![^\s(])@(?P<path>[\w.~/*][^\s`]*+)"),
    Syntax.AT_LINK: re.compile(rf"{_CODE_SPAN}|@\[[^\[\]\n]*+\]\((?P<path>[^()\n]++)\)"),
    Syntax.FILE_TAG: re.compile(rf"{_CODE_SPAN}|#\[\[file:(?P<path>[^\[\]\n]++)\]\]"),
}
_FENCE = re.compile(r"\s*+(`{3,}|~{3,})")


def _whole(data: bytes) -> Document:
    return Document(documents.with_lines(data).header, decode(data).rstrip())


_WHOLE = FileFormat(FileKind.INSTRUCTIONS, _whole, Decoding.ASSUMED)
_BODY = FileFormat(FileKind.INSTRUCTIONS, documents.with_lines, Decoding.ASSUMED)


class Piece(NamedTuple):
    """A stretch of one file's text."""

    path: str
    text: str
    depth: int = 0
    importer: str = ""
    line: int = 0
    """The line of the importer that names it."""


class ScopedImport(NamedTuple):
    piece: Piece
    scoped: documents.Scoped


class _Reference(NamedTuple):
    written: str
    line: int
    end: int


class Expansion:
    """One file with its imports. A file is imported only once."""

    def __init__(self, places: Places, step: Step, path: str, document: Document) -> None:
        self._places = places
        self._builder = places.builder
        self._step = step
        self._seen = {path}
        self.pieces: list[Piece] = []
        self.scoped: list[ScopedImport] = []
        """The imported files that wait for a match."""
        self._add(Piece(path, document.body), document.first_line)

    def _add(self, whole: Piece, first_line: int) -> None:
        imports, position = self._step.imports, 0
        for reference in _references(whole.text, imports.syntax, first_line) if imports else ():
            assert imports
            for target, document in self._imported(imports, whole, reference):
                piece = Piece(target, document.body, whole.depth + 1, whole.path, reference.line)
                globs = self._step.globs if imports.as_rules else None
                scoped = documents.scope_of(globs, document.header) if globs else None
                if scoped and scoped.patterns:
                    self.scoped.append(ScopedImport(piece, scoped))
                    continue
                if position < reference.end:
                    self.pieces.append(whole._replace(text=whole.text[position : reference.end] + "\n"))
                position = reference.end
                self._add(piece, document.first_line)
        if position < len(whole.text):
            self.pieces.append(whole._replace(text=whole.text[position:]))

    def _imported(self, imports: Imports, importer: Piece, reference: _Reference) -> Iterator[tuple[str, Document]]:
        builder = self._builder
        base = self._places.start if imports.from_start else paths.parent(importer.path)
        if builder.probe and imports.from_start:
            builder.probe.varies_by_folder = True
        targets = self._targets(imports, importer.path, base, reference)
        if builder.is_in_repository(importer.path):
            self._report(importer.path, base, reference, is_found=bool(targets))
        for target in targets:
            if target in self._seen:
                continue
            if importer.depth >= imports.depth:
                self._exclude_too_deep(target, importer, reference)
                continue
            self._seen.add(target)
            document = read_file(builder, target, _BODY if imports.strip_front_matter else _WHOLE)
            if document and document.body:
                yield target, document
            elif document:
                instruction_files.mark_empty(builder, target)

    def _exclude_too_deep(self, target: str, importer: Piece, reference: _Reference) -> None:
        builder, written, line = self._builder, reference.written, reference.line
        assumption = self._step.assumed.get("depth")
        if not assumption:
            instruction_files.exclude_too_deep(builder, target, importer.path, written, line, deepest=importer.depth)
            return
        builder.assume(assumption)
        cause = "imports are assumed not to be followed that deep"
        reason = f"{instruction_files.imported_by(builder, importer.path, line)}, but {cause}."
        builder.set_status(target, Status.EXCLUDED, reason, evidence=Evidence.ASSUMED, cause=importer.path)
        effect, fix = f"`{written}` probably imports nothing", "Import it from a file earlier in the import chain."
        key = f"import:{written}"
        authors.report(builder, Code.BROKEN_IMPORT, importer.path, key, effect, fix, line, hint=True, cause=cause)

    def _targets(self, imports: Imports, importer: str, base: str, reference: _Reference) -> list[str]:
        builder, written = self._builder, reference.written
        if "\0" in written or (paths.is_within(written, "~") and not builder.machine.home):
            return []
        if not (imports.globs and "*" in written):
            path = builder.naming.locate(written, base)
            return [path] if builder.disk.is_file(path) else []
        fixed, slash, _ = written.partition("*")[0].rpartition("/")
        folder, pattern = builder.naming.locate(fixed + slash or ".", base), written[len(fixed + slash) :]
        files = builder.walk(folder) if "**" in pattern else builder.walk(folder, pattern.count("/"), (".git",))
        dialect = plain.dialect(plain.Bare.ROOT)
        try:
            return sorted(path for path in files if dialect.matches((pattern,), folder, path))
        except GlobError as error:
            steps.skip_pattern(builder, importer, reference.line, error)
            return []

    def _report(self, importer: str, base: str, reference: _Reference, *, is_found: bool) -> None:
        builder, written, line = self._builder, reference.written, reference.line
        if not builder.audit or "\0" in written or not (is_found or authors.is_document(written)):
            return
        key = f"import:{written}"
        if leads_out(builder, written, base):
            effect = f"`{written}` is outside the repository, so what the model gets differs from machine to machine"
            authors.report(builder, Code.OUTSIDE_IMPORT, importer, key, effect, "Move it into the repository.", line)
        elif not is_found:
            effect, cause = f"`{written}` imports nothing", "there is no such file"
            authors.report(builder, Code.BROKEN_IMPORT, importer, key, effect, "Correct the path.", line, cause=cause)


def _references(text: str, syntax: Syntax, first_line: int) -> Iterator[_Reference]:
    """Yield the imports outside code, each with the offset at which it ends."""
    offset, fence = 0, ""
    for number, line in enumerate(text.split("\n"), first_line):
        marks = _FENCE.match(line)
        if marks and marks[1].startswith(fence):
            fence = "" if fence else marks[1]
        elif not fence:
            for match in _REFERENCES[syntax].finditer(line):
                if match["path"]:
                    yield _Reference(match["path"].strip().rstrip(".,;:!?)"), number, offset + match.end())
        offset += len(line) + 1
