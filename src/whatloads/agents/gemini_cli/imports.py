"""Expands the imports of one context file, in the tree format or the flat one."""

from typing import NamedTuple

from whatloads import paths
from whatloads.agents.gemini_cli import import_checks
from whatloads.agents.gemini_cli.import_syntax import URL, Document, Import, document
from whatloads.agents.gemini_cli.pieces import Piece
from whatloads.engine import missed_imports
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.instruction_files import exclude_too_deep, import_note, imported_by, mark_empty
from whatloads.engine.scanning import Decoding, FileFormat, read_file
from whatloads.engine.sources import FileKind
from whatloads.formats.text import trim
from whatloads.wording import series

MOST_IMPORTS = 5000
MOST_CHARACTERS = 32 * 1024 * 1024
LIMIT = f"it imports more than the {MOST_IMPORTS:,} files or {MOST_CHARACTERS >> 20} MiB that whatloads expands"

_DEEPEST = 5
_CONTEXT_FILE = FileFormat(FileKind.INSTRUCTIONS, document, Decoding.UTF8)


class _Failure(NamedTuple):
    """Why an import fails."""

    cause: str
    agents_error: str
    """What Gemini CLI writes into the prompt in the import's place."""
    is_explained: bool = False
    """Whether it has a notice and a problem of its own."""


def expand(builder: ContextBuilder, path: str, boundary: str, reason: str, *, is_flat: bool) -> list[Piece]:
    """Return a framed context file, or nothing if it is blank or unreadable. Imports may not leave `boundary`."""
    top = _read(builder, path)
    if top is None:
        return []
    expansion = _Expansion(builder, path, boundary)
    first = Piece(path, "", top.text, reason)
    if is_flat:
        pieces = expansion.as_flat_list(first, top)
    else:
        pieces = expansion.as_tree(first, top, chain=())
        _trim_ends(pieces)
    expansion.report_failures(is_flat=is_flat)

    if not any(piece.framed for piece in pieces):
        mark_empty(builder, path)
        return []
    pieces[0].opening = f"--- Context from: {path} ---\n{pieces[0].opening}"
    pieces[-1].closing += f"\n--- End of Context from: {path} ---"
    if len(pieces) > 1 and not pieces[-1].text and not is_flat:
        only_a_frame = pieces.pop()  # It would show as one more part of the file.
        pieces[-1].closing += only_a_frame.closing
    return pieces


def _read(builder: ContextBuilder, path: str) -> Document | None:
    parsed = read_file(builder, path, _CONTEXT_FILE)
    if parsed is not None:
        builder.explain_later(import_checks.explain_near_misses, builder, path, parsed.text)
    return parsed


def _trim_ends(pieces: list[Piece]) -> None:
    """Trim the start of the first piece and the end of the last, which are both the top file's own text."""
    first, last = pieces[0], pieces[-1]
    # `trim` works on both ends of a text, so a dot protects the inner one.
    kept = trim(first.text + ".").removesuffix(".")
    first.line += first.text.count("\n") - kept.count("\n")
    first.text = kept
    last.text = trim("." + last.text).removeprefix(".")


class _Expansion:
    def __init__(self, builder: ContextBuilder, top_path: str, boundary: str) -> None:
        self._builder = builder
        self._top_path = top_path
        self._boundary = builder.disk.real(boundary)
        self._imports_left = MOST_IMPORTS
        self._characters_left = MOST_CHARACTERS
        self._failures: dict[str, dict[Import, _Failure]] = {}
        """The imports that fail, by the path of the file that holds them."""

    def as_tree(self, piece: Piece, file: Document, chain: tuple[str, ...]) -> list[Piece]:
        """Put each imported file in its import's place.

        `piece` is the file's first, still without text. `chain` holds the files on the way here, except the top one.
        """
        path = piece.path
        if len(chain) == _DEEPEST:
            self._exclude_too_deep(path, file)
            piece.text = file.text
            return [piece]
        pieces, position = [piece], 0
        for word in file.imports:
            if not self._count_against_limit(path, word):
                break
            piece.text += file.text[position : word.start]
            position = word.end
            target = _target(path, word)
            if target in chain:
                piece.text += f"<!-- File already processed: {word.written} -->"
                continue
            imported = self._open(piece, word)
            if isinstance(imported, _Failure):
                piece.text += f"<!-- Import failed: {word.written} - {imported.agents_error} -->"
                continue
            inner = self.as_tree(self._first_piece(piece, word, imported), imported, (*chain, target))
            inner[0].opening = f"<!-- Imported from: {word.written} -->\n"
            inner[-1].closing += f"\n<!-- End of import from: {word.written} -->"
            piece = piece.continuation(word.line)
            pieces += [*inner, piece]
        piece.text += file.text[position:]
        return pieces

    def as_flat_list(self, first: Piece, top: Document) -> list[Piece]:
        """List each file once and whole, after the top file."""
        # Gemini CLI labels the top file with its folder, so a cycle through that file loads it once more.
        by_label = {paths.parent(first.path): first}
        pending = [(first, word) for word in top.imports]
        while pending:
            importer, word = pending.pop()
            if not self._count_against_limit(importer.path, word):
                break
            target = _target(importer.path, word)
            if target in by_label:
                continue
            imported = self._open(importer, word)
            if not isinstance(imported, _Failure):
                by_label[target] = self._first_piece(importer, word, imported)
                pending += [(by_label[target], inner_word) for inner_word in imported.imports]

        for label, piece in by_label.items():
            piece.opening = f"--- File: {label} ---\n"
            piece.text = trim(piece.whole_text)
            piece.closing = f"\n--- End of File: {label} ---"
        pieces = list(by_label.values())
        for piece in pieces[:-1]:
            piece.closing += "\n\n"
        return pieces

    def report_failures(self, *, is_flat: bool) -> None:
        """Give one notice for each file and cause, because prose may be full of handles and package scopes."""
        builder = self._builder
        outcome = "" if is_flat else ", and an error comment is sent instead; backticks keep a word as it is"
        for path, failures in self._failures.items():
            by_cause: dict[str, list[Import]] = {}
            for word, failure in failures.items():
                by_cause.setdefault(failure.cause, []).append(word)
            for cause, words in by_cause.items():
                shown = series(dict.fromkeys(f'"@{word.written}"' for word in words), most=3)
                first_line = min(word.line for word in words)
                builder.notice(f"{shown} cannot be imported ({cause}){outcome}.", path, first_line)
            builder.check_later(import_checks.check_failures, builder, path, list(failures), self._boundary, is_flat)

    def _first_piece(self, importer: Piece, word: Import, imported: Document) -> Piece:
        return Piece(
            _target(importer.path, word),
            text="",
            whole_text=imported.text,
            reason=f"{imported_by(self._builder, importer.path, word.line)}.",
            depth=importer.depth + 1,
            note=import_note(word.line),
            cause=importer.path,
        )

    def _open(self, importer: Piece, word: Import) -> Document | _Failure:
        result = self._read_target(importer, word)
        if not isinstance(result, _Failure):
            self._characters_left -= len(result.text)
        elif not result.is_explained:
            self._failures.setdefault(importer.path, {})[word] = result
        return result

    def _read_target(self, piece: Piece, word: Import) -> Document | _Failure:
        importer = piece.path
        builder, disk, target = self._builder, self._builder.disk, _target(importer, word)
        if URL.match(word.written):
            return _Failure("a URL is not fetched", "Path traversal attempt")
        if not paths.is_within(disk.real(target), self._boundary):
            boundary = "the repository" if self._boundary == builder.naming.root else builder.show(self._boundary)
            cause = f"imports may not leave {boundary}, even through a link"
            if disk.is_file(target):
                builder.explain_later(missed_imports.mark_not_imported, builder, target, importer, word.line, cause)
            return _Failure(cause, "Path traversal attempt")
        if disk.is_folder(target):
            return _Failure("it is a folder", "EISDIR: illegal operation on a directory, read")
        if not disk.is_file(target):
            builder.read(target)  # This gives a pipe or a dangling link its status. The problem is the import's.
        elif imported := _read(builder, target):
            return imported

        error = f"ENOENT: no such file or directory, access '{target}'"
        cause = "it cannot be read" if disk.kind(target) else "no such file"
        intended = paths.join(paths.parent(importer), word.intended_path)
        if word.punctuation and disk.is_file(intended):
            cause = f'"{word.punctuation}" is treated as part of the path'
            builder.explain_later(missed_imports.mark_not_imported, builder, intended, importer, word.line, cause)
        elif missed := missed_imports.find(builder, paths.parent(importer), piece.whole_text, word.start + 1):
            builder.explain_later(missed_imports.explain, builder, importer, word.line, missed)
            return _Failure(missed.cause, error, is_explained=True)
        return _Failure(cause, error)

    def _exclude_too_deep(self, path: str, file: Document) -> None:
        for word in file.imports:
            if not self._count_against_limit(path, word):
                break
            target = _target(path, word)
            if self._builder.disk.is_file(target):
                exclude_too_deep(self._builder, target, path, word.written, word.line, deepest=_DEEPEST)

    def _count_against_limit(self, path: str, word: Import) -> bool:
        """Return whether whatloads can follow one more import. If not, it gives up on the top file."""
        self._imports_left -= 1
        if self._imports_left >= 0 and self._characters_left >= 0:
            return True
        self._builder.give_up(self._top_path, LIMIT, word.line if path == self._top_path else None)
        return False


def _target(importer: str, word: Import) -> str:
    return paths.join(paths.parent(importer), word.written)
