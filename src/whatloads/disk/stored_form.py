"""The form in which git would store a file of the working tree, worked out without running a filter.

git is not asked, because every command that converts a file would also run the file's filter.
"""

import hashlib
import re
from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum, auto

ATTRIBUTES = ("filter", "text", "crlf", "eol", "ident", "working-tree-encoding")
LFS = "lfs"

_EXPANDED_ID = re.compile(rb"\$Id:[^$\n]*\$")
_LONE_CARRIAGE_RETURN = re.compile(rb"\r(?!\n)")
_UNPRINTABLE = bytes(code for code in (*range(32), 127) if code not in b"\b\t\n\f\r\x1b")
_LFS_VERSION = b"version https://git-lfs.github.com/spec/v1\n"


class LineEnds(Enum):
    KEPT = auto()
    NORMALISED = auto()
    NORMALISED_IF_TEXT = auto()


@dataclass(frozen=True, slots=True)
class Conversion:
    """What git does to one file when it is added."""

    filter: str | None
    encoding: str | None
    line_ends: LineEnds
    collapses_id: bool

    @classmethod
    def of(cls, attributes: Mapping[str, str], *, autocrlf: bool) -> "Conversion":
        return cls(
            filter=filter_of(attributes),
            encoding=_value(attributes, "working-tree-encoding"),
            line_ends=_line_ends(attributes, autocrlf),
            collapses_id=attributes.get("ident") == "set",
        )

    def apply(self, data: bytes, indexed: bytes) -> bytes:
        """Apply every step but the filter. `indexed` is the file as the index has it.

        Raises `LookupError` for an encoding that Python does not know.
        """
        if self.encoding:
            data = _as_utf8(data, self.encoding)
        if b"\r\n" in data and self._normalises(data, indexed):
            data = data.replace(b"\r\n", b"\n")
        if self.collapses_id:
            data = _EXPANDED_ID.sub(b"$Id$", data)
        return data

    def _normalises(self, data: bytes, indexed: bytes) -> bool:
        if self.line_ends is LineEnds.NORMALISED_IF_TEXT:
            is_stored_with_crlf = b"\r\n" in indexed and _is_text(indexed)
            return _is_text(data) and not is_stored_with_crlf
        return self.line_ends is LineEnds.NORMALISED


def filter_of(attributes: Mapping[str, str]) -> str | None:
    return _value(attributes, "filter")


def is_lfs_pointer(data: bytes) -> bool:
    return data.startswith(_LFS_VERSION) and len(data) < 1024


def lfs_pointer(path: str, size: int) -> bytes:
    """Return the pointer that Git LFS would store for a file."""
    if size == 0:
        return b""
    with open(path, "rb") as file:
        digest = hashlib.file_digest(file, "sha256").hexdigest()
    return _LFS_VERSION + f"oid sha256:{digest}\nsize {size}\n".encode()


def blob_id(data: bytes, algorithm: str) -> str:
    return hashlib.new(algorithm, b"blob %d\0%b" % (len(data), data)).hexdigest()


def blob_id_of_file(path: str, size: int, algorithm: str) -> str:
    """Like `blob_id`, for a file that is too large to hold in memory."""
    with open(path, "rb") as file:
        return hashlib.file_digest(file, lambda: hashlib.new(algorithm, b"blob %d\0" % size)).hexdigest()


def _value(attributes: Mapping[str, str], name: str) -> str | None:
    value = attributes.get(name)
    return None if value in ("set", "unset", "") else value


def _line_ends(attributes: Mapping[str, str], autocrlf: bool) -> LineEnds:
    for name in ("text", "crlf"):
        match attributes.get(name):
            case "unset":
                return LineEnds.KEPT
            case "set" | "input":
                return LineEnds.NORMALISED
            case "auto":
                return LineEnds.NORMALISED_IF_TEXT
    if attributes.get("eol") in ("lf", "crlf"):
        return LineEnds.NORMALISED
    return LineEnds.NORMALISED_IF_TEXT if autocrlf else LineEnds.KEPT


def _is_text(data: bytes) -> bool:
    """Apply git's test: no NUL, no lone carriage return, and at most one unprintable byte in 128."""
    if b"\0" in data or _LONE_CARRIAGE_RETURN.search(data):
        return False
    data = data.removesuffix(b"\x1a").translate(None, b"\r\n")
    printable = len(data.translate(None, _UNPRINTABLE))
    return len(data) - printable <= printable // 128


def _as_utf8(data: bytes, encoding: str) -> bytes:
    """Bytes that are not in the encoding stay as they are. git refuses to add such a file."""
    if encoding.upper().endswith("-BOM"):  # git's own names, such as UTF-16LE-BOM
        encoding = "utf-16"
    try:
        return data.decode(encoding).encode()
    except UnicodeError:
        return data
