"""Finds the imports that just miss a file that exists. Statuses, notices and findings all give this cause."""

import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import unquote

from whatloads import paths
from whatloads.agents.claude_code import AGENTS_MD
from whatloads.agents.claude_code.document import Document
from whatloads.agents.claude_code.settings import Origin
from whatloads.engine.problems.imports import path_from
from whatloads.engine.recorder import Recorder
from whatloads.formats.kinds import PROSE
from whatloads.formats.markdown import AtSign

PUNCTUATION = ".,;:!?)]}\"'\u2019\u201d"
PLACEHOLDER = re.compile(r"path/to/|[<>{}$`]|\.\.\.|^\.+/?$")
_OPENING_QUOTES = "\"'\u2018\u201c"
_EXTENSION = re.compile(r"\.[A-Za-z0-9]+")
_MOST_EXTENSIONS_TRIED = 4


class MissedImport(NamedTuple):
    importer: str
    line: int
    written: str
    """What the author wrote after the `@`."""
    parsed_as: str | None
    """The path that Claude Code takes from that, or None if it sees no import."""
    cause: str
    fix: str
    is_hint: bool = False
    meant: str | None = None
    """The file that the author wanted, if that is known."""

    def explanation(self, recorder: Recorder) -> str:
        """Return the clause for the status of the file that was meant."""
        return f"@{self.written} on line {self.line} of {recorder.show(self.importer)} misses it: {self.cause}"


class _Typo(NamedTuple):
    cause: str
    fix: str
    is_hint: bool = False
    meant: str | None = None


def find(
    recorder: Recorder, path: str, document: Document, origin: Origin, *, is_rule: bool
) -> tuple[MissedImport, ...]:
    if not document.at_signs:
        return ()
    importer = _Importer(recorder, path, origin, is_rule=is_rule)
    missed: dict[str, MissedImport] = {}
    for at_sign in document.at_signs:
        if miss := importer.examine(at_sign):
            missed.setdefault(miss.written, miss)
    return tuple(missed.values())


def import_line_for(target: str, folder: str) -> str:
    """Return the line with which a file in `folder` imports `target`."""
    return _as_import(path_from(folder, target))


def _as_import(path: str) -> str:
    start = "" if re.match(r"[A-Za-z0-9._/-]|~/", path) else "./"
    return f"@{start}{path}".replace(" ", "\\ ")


class _Importer:
    """One instruction file, whose `@` signs are examined."""

    def __init__(self, recorder: Recorder, path: str, origin: Origin, *, is_rule: bool) -> None:
        self._recorder = recorder
        self._disk = recorder.disk
        self._path = path
        self._real = recorder.disk.real(path)
        self._folder = paths.parent(self._real)
        self._origin = origin
        self._is_rule = is_rule

    def examine(self, at_sign: AtSign) -> MissedImport | None:
        word = at_sign.imported_path
        if word and self._disk.is_file(self._locate(word)):
            return None
        if word and not PLACEHOLDER.search(word) and (typo := self._wrong_path(word)):
            return MissedImport(self._path, at_sign.line, word, word, *typo)
        return self._wrong_syntax(at_sign)

    def _locate(self, word: str) -> str:
        return self._recorder.naming.locate(word, self._folder)

    def _wrong_syntax(self, at_sign: AtSign) -> MissedImport | None:
        """Explain text that holds the path of a file, though not in a form that is imported."""
        for written, path in _readings(at_sign.after):
            meant = self._locate(path)
            if not self._disk.is_file(meant) or self._disk.real(meant) == self._real:
                continue
            cause = _why_not_parsed(at_sign, written, path)
            fix = f"Write `{_as_import(path)}`, with white space before and after it."
            is_hint = paths.extension(path) not in PROSE
            return MissedImport(self._path, at_sign.line, written, at_sign.imported_path, cause, fix, is_hint, meant)
        return None

    def _wrong_path(self, word: str) -> _Typo | None:
        """Explain an import whose path comes close to that of a file."""
        recorder, target = self._recorder, self._locate(word)
        absent = f"there is no {recorder.show(target)}"
        if recorder.is_fenced_off(target):
            absent = "that points outside the repository"
        bare = re.sub(r"['\u2019]s$", "", word.rstrip(PUNCTUATION))
        if not bare.strip("./"):
            return None
        if bare != word and self._disk.is_file(meant := self._locate(bare)):
            cause = f"the punctuation is treated as part of the name, and {absent}"
            return _Typo(cause, f"Put a space after `@{bare}`.", meant=meant)
        if self._disk.is_folder(target):
            if not word.endswith("/") and not word.startswith(("./", "../")):
                return None
            fix = "Import each file of it, or drop the `@`."
            return _Typo(f"{recorder.show(target)} is a folder", fix, is_hint=True)
        if not paths.extension(bare):
            return self._no_extension(bare, absent)
        if self._origin is Origin.USER and bare.removeprefix("./") == AGENTS_MD.pattern:
            cause = f"in the global file it means {recorder.show(target)}, not the project's AGENTS.md"
            return _Typo(cause, "Move the line to the project's CLAUDE.md.")
        return self._wrong_base(bare, absent) or self._wrong_spelling(bare, absent)

    def _no_extension(self, word: str, absent: str) -> _Typo | None:
        meant = self._locate(f"{word}.md")
        may_be_prose = "/" not in word and not word.isupper()
        # A rule called `api.md` may well speak of an `@api` tag.
        if not self._disk.is_file(meant) or meant == self._real or (may_be_prose and self._is_rule):
            return None
        return _Typo(f"no extension is added automatically, and {absent}", f"Write `@{word}.md`.", may_be_prose, meant)

    def _wrong_base(self, word: str, absent: str) -> _Typo | None:
        """Try the folders from which the author may have thought that an import counts."""
        if self._origin is Origin.USER:
            return None
        recorder, is_prose = self._recorder, paths.extension(word) in PROSE
        cause = f"an import is relative to the importing file's folder, and {absent}"
        if word.startswith("/"):
            if not is_prose:
                return None
            cause = "a path that begins with / is absolute"
        above = paths.upward(self._folder, recorder.naming.root) if recorder.is_in_repository(self._folder) else []
        for base in (paths.parent(self._path), *above):
            meant = paths.join(base, word.lstrip("/"))
            if self._disk.is_file(meant) and meant != self._real:
                return _Typo(cause, f"Write `{import_line_for(meant, self._folder)}`.", not is_prose, meant)
        return None

    def _wrong_spelling(self, word: str, absent: str) -> _Typo | None:
        if paths.extension(word) not in PROSE:
            return None
        target = self._locate(word)
        wanted = unicodedata.normalize("NFC", paths.name(target))
        for name in self._disk.names(paths.parent(target)):
            composed = unicodedata.normalize("NFC", name)
            if name != paths.name(target) and composed.lower() == wanted.lower():
                meant = paths.child(paths.parent(target), name)
                difference = "the name encodes its accents differently" if composed == wanted else "letter case matters"
                fix = f"Write `{import_line_for(meant, self._folder)}`."
                return _Typo(f"{difference}, and {absent}", fix, meant=meant)
        return None


def _readings(text: str) -> Iterator[tuple[str, str]]:
    """Yield the beginnings of a text that end in an extension, longest first, each with a path that it may mean."""
    ends = [match.end() for match in _EXTENSION.finditer(text)][:_MOST_EXTENSIONS_TRIED]
    for end in reversed(ends):
        written = text[:end]
        path = written.lstrip(_OPENING_QUOTES).replace("\\ ", " ")
        if written[0] in _OPENING_QUOTES and text[end : end + 1] in PUNCTUATION:
            written = text[: end + 1]
        elif re.match(r"[_/-]|\.\w", text[end:], re.ASCII):
            continue  # The text names another file, such as `a.md.bak`.
        for reading in dict.fromkeys((path, path.replace("\\", "/"), unquote(path))):
            if "\0" not in reading:
                yield written, reading


def _why_not_parsed(at_sign: AtSign, written: str, path: str) -> str:
    if at_sign.before:
        return f"an import must follow white space, and this one follows {_character(at_sign.before)}"
    if written[0] in _OPENING_QUOTES:
        return "a path cannot be put in quotes"
    if at_sign.imported_path is None:
        return f"a path cannot begin with {_character(written[0])}, which is not an ASCII letter or digit"
    if re.search(r"(?<!\\)\s", written):
        return "a space ends the path unless a backslash comes before it"
    if "#" in written:
        return "a # ends the path"
    if written.replace("\\ ", " ") != path:
        return "a backslash does not separate folders" if "%" not in written else "escapes such as %20 are not decoded"
    following = at_sign.after[len(written) : len(written) + 1]
    return f"{_character(following)} after it is treated as part of the name"


def _character(text: str) -> str:
    return f"`{text}`" if text.isprintable() else f"the invisible U+{ord(text):04X}"
