"""One context file with its imports expanded, in the tree format or the flat one."""

import re

from whatloads import paths
from whatloads.agents.gemini_cli import audit_imports
from whatloads.agents.gemini_cli.import_syntax import Document, Import, document
from whatloads.agents.gemini_cli.pieces import Piece
from whatloads.engine import steps
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.problems.files import report_encoding
from whatloads.engine.problems.imports import report_too_deep
from whatloads.formats.text import trim
from whatloads.model import Status
from whatloads.wording import series

_DEEPEST = 5
MOST_IMPORTS = 5000
MOST_CHARACTERS = 32 * 1024 * 1024
LIMIT = f"it brings in more than the {MOST_IMPORTS:,} files or {MOST_CHARACTERS >> 20} MiB that whatloads expands"


def block(builder: ContextBuilder, path: str, bound: str, why: str, *, flat: bool) -> list[Piece]:
    """Nothing for a file that is blank or cannot be read. Imports may not leave `bound`."""
    if (top := _read(builder, path)) is None:
        return []
    expansion = _Expansion(builder, path, bound)
    first = Piece(path, "", top.text, why)
    pieces = expansion.flat(first, top) if flat else expansion.tree(first, top, ())
    expansion.report()
    if not flat:
        _trim(pieces)
    if not any(piece.framed for piece in pieces):
        builder.set_status(path, Status.EXCLUDED, "it is blank.")
        return []
    pieces[0].opening = f"--- Context from: {path} ---\n{pieces[0].opening}"
    pieces[-1].closing += f"\n--- End of Context from: {path} ---"
    if len(pieces) > 1 and not pieces[-1].text and not flat:
        last = pieces.pop()  # a frame alone would show as one more part of the file
        pieces[-1].closing += last.closing
    return pieces


def _read(builder: ContextBuilder, path: str) -> Document | None:
    if not (content := builder.read(path)):
        return None
    steps.mark_if_garbled(builder, path, content.data)
    found = content.parsed(document)
    if builder.audit:
        report_encoding(builder, path)
        audit_imports.not_taken(builder, path, found.text)
    return found


def _trim(pieces: list[Piece]) -> None:
    """Both ends are the top file's own text."""
    first, last = pieces[0], pieces[-1]
    kept = trim(first.text + ".")[:-1]
    first.line += first.text.count("\n") - kept.count("\n")
    first.text = kept
    last.text = trim("." + last.text)[1:]


class _Expansion:
    def __init__(self, builder: ContextBuilder, top: str, bound: str) -> None:
        self._builder = builder
        self._top = top
        self._bound = builder.disk.real(bound)
        self._imports_left = MOST_IMPORTS
        self._characters_left = MOST_CHARACTERS
        self._failures: dict[tuple[str, str], dict[str, int]] = {}
        self._failed: dict[str, list[Import]] = {}
        self._is_flat = False

    def tree(self, piece: Piece, found: Document, chain: tuple[str, ...]) -> list[Piece]:
        """`piece` is the file's first, still without text. The top file is not on the chain."""
        path, pieces, at = piece.path, [piece], 0
        if len(chain) == _DEEPEST:
            self._too_deep(path, found)
        for word in found.imports if len(chain) < _DEEPEST else ():
            if not self._can_afford(path, word):
                break
            piece.text += found.text[at : word.start]
            at = word.end
            target = paths.join(paths.parent(path), word.written)
            if target in chain:
                piece.text += f"<!-- File already processed: {word.written} -->"
            elif isinstance(imported := self._open(path, word, target), str):
                piece.text += f"<!-- Import failed: {word.written} - {imported} -->"
            else:
                inner = self.tree(self._imported(piece, word, target, imported), imported, (*chain, target))
                inner[0].opening = f"<!-- Imported from: {word.written} -->\n"
                inner[-1].closing += f"\n<!-- End of import from: {word.written} -->"
                piece = Piece(path, "", found.text, piece.why, word.line, depth=piece.depth, cause=piece.cause)
                piece.note, piece.continues = "continued", True
                pieces += [*inner, piece]
        piece.text += found.text[at:]
        return pieces

    def flat(self, first: Piece, top: Document) -> list[Piece]:
        """The top file goes by its folder's name, so a cycle through it brings it once more."""
        self._is_flat = True
        pieces = {paths.parent(first.path): first}
        pending = [(first, word) for word in top.imports]
        while pending:
            importer, word = pending.pop()
            target = paths.join(paths.parent(importer.path), word.written)
            if not self._can_afford(importer.path, word):
                break
            if target not in pieces and not isinstance(found := self._open(importer.path, word, target), str):
                pieces[target] = self._imported(importer, word, target, found)
                pending += [(pieces[target], inner) for inner in found.imports]
        for number, (label, piece) in enumerate(pieces.items(), 1):
            piece.opening, piece.text = f"--- File: {label} ---\n", trim(piece.source)
            piece.closing = f"\n--- End of File: {label} ---" + "\n\n" * (number < len(pieces))
        return list(pieces.values())

    def report(self) -> None:
        """One notice for a file's failures of one kind: prose may be full of handles and package scopes."""
        for (path, cause), lines in self._failures.items():
            words = series((f'"@{word}"' for word in lines), most=3)
            outcome = "" if self._is_flat else ", and an error comment is sent instead; backticks keep a word as it is"
            self._builder.notice(f"{words} cannot be imported ({cause}){outcome}.", path, min(lines.values()))
        for path, failed in self._failed.items() if self._builder.audit else ():
            audit_imports.failed(self._builder, path, failed, self._bound, flat=self._is_flat)

    def _imported(self, importer: Piece, word: Import, target: str, found: Document) -> Piece:
        why = f"{self._builder.show(importer.path)} imports it on line {word.line}."
        note = f"imported, line {word.line}"
        return Piece(target, "", found.text, why, depth=importer.depth + 1, note=note, cause=importer.path)

    def _open(self, path: str, word: Import, target: str) -> Document | str:
        """The imported file, or the error that the agent gives."""
        builder = self._builder
        if re.match("(?:file|https?)://", word.written):
            cause, error = "a URL is not fetched", "Path traversal attempt"
        elif not paths.is_within(builder.disk.real(target), self._bound):
            bound = "the repository" if self._bound == builder.naming.root else builder.show(self._bound)
            cause, error = f"imports may not leave {bound}, even through a link", "Path traversal attempt"
            if builder.disk.is_file(target):
                reason = f"{builder.show(path)} imports it on line {word.line}, but {cause}."
                builder.set_status(target, Status.EXCLUDED, reason, cause=path)
        elif builder.disk.is_folder(target):
            cause, error = "it is a folder", "EISDIR: illegal operation on a directory, read"
        elif found := _read(builder, target):
            self._characters_left -= len(found.text)
            return found
        else:
            cause = "it cannot be read" if builder.disk.kind(target) else "no such file"
            error = f"ENOENT: no such file or directory, access '{target}'"
            bare = audit_imports.without_punctuation(word.written)
            if bare != word.written and builder.disk.is_file(meant := paths.join(paths.parent(path), bare)):
                cause = f'"{word.written[len(bare) :]}" counts as part of the path'
                reason = f"{builder.show(path)} tries to import it on line {word.line}, but {cause}."
                builder.set_status(meant, Status.EXCLUDED, reason, cause=path)
        self._failures.setdefault((path, cause), {}).setdefault(word.written, word.line)
        self._failed.setdefault(path, []).append(word)
        return error

    def _too_deep(self, path: str, found: Document) -> None:
        for word in found.imports:
            if not self._can_afford(path, word):
                break
            if self._builder.disk.is_file(target := paths.join(paths.parent(path), word.written)):
                reason = (
                    f"{self._builder.show(path)} imports it on line {word.line}, but imports nest only {_DEEPEST} deep."
                )
                self._builder.set_status(target, Status.EXCLUDED, reason, cause=path)
                report_too_deep(self._builder, path, word.written, word.line, _DEEPEST)

    def _can_afford(self, path: str, word: Import) -> bool:
        self._imports_left -= 1
        if self._imports_left >= 0 and self._characters_left >= 0:
            return True
        self._builder.give_up(self._top, LIMIT, word.line if path == self._top else None)
        return False
