"""A rule's text: its body with `@path` imports put in place, cut at the size of one rule."""

import posixpath
import re

from whatloads import paths
from whatloads.agents.praisonai import audit
from whatloads.agents.praisonai.files import decoded, locate
from whatloads.agents.praisonai.pieces import Origin, Piece, head, stripped
from whatloads.agents.praisonai.rules import ENDINGS, Rule
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.problems.imports import report_too_deep
from whatloads.model import Status

LARGEST_RULE = 12_000
DEEPEST = 6
_KEPT_OF_A_LARGE_RULE = 11_950
_MARKER = f"\n\n... (truncated, exceeded {LARGEST_RULE} char limit)"
MOST_IMPORTS = 20_000
_IMPORT = re.compile(r"@(?<!`@)((?:~/)?[\w./-]+)(?!`)")  # with a plain first character, the search is quick


def body(builder: ContextBuilder, rule: Rule, origin: Origin) -> list[Piece]:
    """Trimmed; none if it has no text."""
    start, end = rule.document.start, rule.document.end
    if rule.is_root_file and start == end:
        start, end = 0, len(origin.text)  # a root file that is all front matter is sent whole
    expansion = _Expansion(builder, rule.path)
    expansion.add(origin, paths.parent(builder.disk.real(rule.path) if rule.is_root_file else rule.path), start, end)
    pieces = expansion.pieces
    if expansion.length > LARGEST_RULE:
        limit = f"a rule ends at {LARGEST_RULE:,} characters, imports included"
        pieces = [*head(pieces, _KEPT_OF_A_LARGE_RULE, limit), Piece(_MARKER)]
    pieces = stripped(pieces)
    if any(piece.text for piece in pieces):
        return pieces
    builder.set_status(rule.path, Status.EXCLUDED, "it has no text.")
    return []


class _Expansion:
    """The agent detects neither repeats nor cycles. Past the cut they change nothing, so there they are skipped."""

    def __init__(self, builder: ContextBuilder, rule: str) -> None:
        self._builder = builder
        self._rule = rule
        self._seen = {rule}
        self._imports = 0
        self.pieces: list[Piece] = []
        self.length = 0

    def add(self, origin: Origin, folder: str, start: int, end: int) -> None:
        line, counted = 1, 0
        for match in _IMPORT.finditer(origin.text, start, end):
            if "/" not in match[1] and "." not in match[1]:
                continue
            if self._gives_up():
                break
            line, counted = line + origin.text.count("\n", counted, match.start()), match.start()
            if imported := self._imported(origin, folder, match[1], line):
                self._keep(origin, start, match.start())
                self.add(imported, paths.parent(imported.path), 0, len(imported.text))
                start = match.end()
        self._keep(origin, start, end)

    def _gives_up(self) -> bool:
        self._imports += 1
        if self._imports > MOST_IMPORTS and self.length <= LARGEST_RULE:
            self._builder.give_up(self._rule, f"it has more than the {MOST_IMPORTS:,} imports that whatloads expands")
        return self._imports > MOST_IMPORTS

    def _keep(self, origin: Origin, start: int, end: int) -> None:
        if end > start:
            self.pieces.append(Piece(origin.text[start:end], origin, start))
            self.length += end - start

    def _imported(self, importer: Origin, folder: str, written: str, line: int) -> Origin | None:
        builder = self._builder
        path = self._target(folder, written)
        if builder.audit:
            audit.mention(builder, importer.path, written, line, path)
        if not path:
            return None
        if not builder.disk.is_file(path):
            if written.rstrip(".").endswith(ENDINGS) and not builder.is_fenced_off(path):
                cause = (
                    "the full stop counts as part of it"
                    if written.endswith(".")
                    else f"{builder.show(path)} is not there"
                )
                builder.notice(f"The import @{written} stays as text: {cause}.", importer.path, line)
            return None
        place = f"{builder.show(importer.path)} imports it on line {line}"
        if importer.depth >= DEEPEST:
            builder.set_status(
                path, Status.EXCLUDED, f"{place}, past the {DEEPEST} levels that are inlined.", cause=importer.path
            )
            if path not in self._seen:
                report_too_deep(builder, importer.path, written, line, DEEPEST)
            return None
        if path in self._seen and self.length > LARGEST_RULE:
            return None
        self._seen.add(path)
        if (
            not (content := builder.read(path))
            or (text := decoded(builder, path, content, "its import stays as text")) is None
        ):
            return None
        if not text.strip():
            builder.set_status(path, Status.EXCLUDED, "it is empty.")
        elif not _IMPORT.sub("", text).strip():
            builder.set_status(path, Status.SHADOWED, f"{place}, and it holds nothing but imports of its own.")
        return Origin(path, text, place, f"imported, line {line}", importer.depth + 1, cause=importer.path)

    def _target(self, folder: str, written: str) -> str | None:
        builder = self._builder
        if written.startswith("~/"):
            path = builder.machine.home and locate(builder, builder.machine.home, written[2:])
        else:
            if builder.probe and not written.startswith("./"):
                builder.probe.varies_by_folder = True
            path = locate(builder, folder if written.startswith("./") else builder.working_dir, written)
        if path and not builder.disk.kind(path) and not posixpath.splitext(path)[1]:
            return f"{path}.md"
        return path
