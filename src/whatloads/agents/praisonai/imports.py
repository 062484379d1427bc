"""Puts the files that a rule imports with `@path` in place of their mentions."""

import posixpath
import re

from whatloads import paths
from whatloads.agents.praisonai import RULE_SUFFIXES, checks, near_misses
from whatloads.agents.praisonai.files import decode, mark_not_utf8, resolve, resolve_from_working_dir
from whatloads.agents.praisonai.pieces import Origin, Piece
from whatloads.agents.praisonai.rule_file import Rule
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.instruction_files import exclude_too_deep, import_note, imported_by, mark_empty
from whatloads.formats.front_matter import ParseError
from whatloads.model import Status

MAX_RULE_LENGTH = 12_000
MOST_IMPORTS = 20_000
"""A limit of whatloads, not of the agent."""
_MAX_DEPTH = 6
# The search is quick because the pattern starts with a literal.
_MENTION = re.compile(r"@(?<!`@)((?:~/)?[\w./-]+)(?!`)")


def expand(builder: ContextBuilder, rule: Rule, origin: Origin, start: int, end: int) -> list[Piece]:
    """Return the rule's text between two offsets, with its imports in place."""
    folder = paths.parent(builder.disk.real(rule.path) if rule.is_root_file else rule.path)
    expansion = _Expansion(builder, rule.path)
    expansion.add(origin, folder, start, end)
    return expansion.pieces


class _Expansion:
    """Expands one rule.

    The agent detects neither repeats nor cycles. They change nothing past the rule's size limit, so there they are
    skipped.
    """

    def __init__(self, builder: ContextBuilder, rule_path: str) -> None:
        self._builder = builder
        self._rule_path = rule_path
        self._seen = {rule_path}
        self._mention_count = 0
        self._length = 0
        self.pieces: list[Piece] = []

    def add(self, origin: Origin, folder: str, start: int, end: int) -> None:
        line, counted_to = 1, 0
        for match in _MENTION.finditer(origin.text, start, end):
            written = match[1]
            line += origin.text.count("\n", counted_to, match.start())
            counted_to = match.start()
            is_path = "/" in written or "." in written
            if is_path:
                self._mention_count += 1
            if self._mention_count > MOST_IMPORTS:
                self._give_up()
                break
            self._explain_a_miss(origin, folder, match, line)
            if is_path and (imported := self._import(origin, folder, written, line)):
                self._add_text(origin, start, match.start())
                self.add(imported, paths.parent(imported.path), 0, len(imported.text))
                start = match.end()
        self._add_text(origin, start, end)

    def _explain_a_miss(self, origin: Origin, folder: str, mention: re.Match[str], line: int) -> None:
        builder, start = self._builder, mention.start(1)
        is_inside_a_word = origin.text[max(start - 2, 0) : start - 1].isalnum()
        if (builder.explain_unread or builder.audit) and not is_inside_a_word:
            path = self._resolve(folder, mention[1])
            if path and not builder.disk.is_file(path):
                near_misses.explain_mention(builder, origin.path, mention[1], origin.text[start : start + 256], line)

    def _give_up(self) -> None:
        if self._length <= MAX_RULE_LENGTH:
            self._builder.give_up(
                self._rule_path, f"it has more than the {MOST_IMPORTS:,} imports that whatloads expands"
            )

    def _add_text(self, origin: Origin, start: int, end: int) -> None:
        if end > start:
            self.pieces.append(Piece(origin.text[start:end], origin, start))
            self._length += end - start

    def _import(self, importer: Origin, folder: str, written: str, line: int) -> Origin | None:
        """Return the file that a mention imports, or None if the mention stays as text."""
        builder = self._builder
        path = self._resolve(folder, written)
        builder.check_later(checks.check_mention, builder, importer.path, written, line, path)
        if not path:
            return None
        if not builder.disk.is_file(path):
            if written.rstrip(".").endswith(RULE_SUFFIXES) and not builder.is_fenced_off(path):
                has_full_stop = written.endswith(".")
                why = (
                    "the full stop is treated as part of it" if has_full_stop else f"{builder.show(path)} is not there"
                )
                builder.notice(f"The import @{written} stays as text: {why}.", importer.path, line)
            return None
        if importer.depth >= _MAX_DEPTH:
            is_lost = path not in self._seen
            exclude_too_deep(builder, path, importer.path, written, line, deepest=_MAX_DEPTH, is_lost=is_lost)
            return None
        if path in self._seen and self._length > MAX_RULE_LENGTH:
            return None
        self._seen.add(path)
        why_loaded = imported_by(builder, importer.path, line)
        if (text := self._read(path, why_loaded)) is None:
            return None
        return Origin(path, text, why_loaded, note=import_note(line), depth=importer.depth + 1, cause=importer.path)

    def _read(self, path: str, why_loaded: str) -> str | None:
        builder = self._builder
        if not (content := builder.read(path)):
            return None
        text = content.parsed(decode)
        if isinstance(text, ParseError):
            mark_not_utf8(builder, path, text, "its import stays as text")
            return None
        if not text.strip():
            mark_empty(builder, path)
        elif not _MENTION.sub("", text).strip():
            builder.set_status(path, Status.SHADOWED, f"{why_loaded}, and it contains nothing but imports of its own.")
        return text

    def _resolve(self, folder: str, written: str) -> str | None:
        """Only a path that starts with `./` counts from the importer's folder."""
        builder = self._builder
        if builder.probe and not written.startswith(("./", "~/")):
            builder.probe.varies_by_folder = True
        path = (
            resolve(builder, folder, written)
            if written.startswith("./")
            else resolve_from_working_dir(builder, written)
        )
        if path and not builder.disk.kind(path) and not posixpath.splitext(path)[1]:
            return f"{path}.md"
        return path
