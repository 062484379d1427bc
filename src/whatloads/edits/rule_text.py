"""This module decodes a rule so that encoding it again gives the very same bytes, and finds its front matter."""

import codecs
import re
from typing import NamedTuple

from whatloads.errors import SaveError
from whatloads.formats.front_matter import LARGEST_HEADER

LINE_END = re.compile(r"\r\n?|\n")
_ENCODINGS = {codecs.BOM_UTF8: "utf-8", codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}
_FENCE = re.compile(r"---[ \t]*+(?:\r\n?|\n|\Z)")
_DASHES_AT_LINE_START = re.compile(r"(?<=[\r\n])---")
_SPACE_BEFORE_FRONT_MATTER = re.compile(r"\s++(?=---[ \t]*+[\r\n](?:\s++|#[^\r\n]*+)*+[\w-]++:)")
_UNDECODED_BYTE = re.compile("[\ud800-\udfff]")
_NOT_ASCII = re.compile("[^\x00-\x7f\ud800-\udfff]")


class RuleParts(NamedTuple):
    """A rule's text in three parts. The `---` lines belong to `head` and `tail`."""

    head: str
    front_matter: str
    tail: str


class RuleText(NamedTuple):
    """A rule's text. Bytes that cannot be decoded are kept as surrogates."""

    text: str
    bom: bytes
    encoding: str
    odd_byte: bytes
    """This is the half character at the end of a UTF-16 file that was cut short."""

    @classmethod
    def decode(cls, data: bytes) -> "RuleText":
        bom = next((bom for bom in _ENCODINGS if data.startswith(bom)), b"")
        encoding = _ENCODINGS.get(bom, "utf-8")
        end = len(data)
        if encoding != "utf-8":
            end -= len(data) % 2
        return cls(data[len(bom) : end].decode(encoding, _error_handler(encoding)), bom, encoding, data[end:])

    def encode(self, text: str) -> bytes:
        """Encode a new text as the file was encoded."""
        return self.bom + text.encode(self.encoding, _error_handler(self.encoding)) + self.odd_byte

    def check_encodable(self, addition: str, offset: int) -> None:
        """Raise `SaveError` if adding this text at the offset would leave the file in no single encoding."""
        if _UNDECODED_BYTE.search(addition):
            raise self.error(offset, "a pattern contains a byte that is not a valid character")
        character = _NOT_ASCII.search(addition)
        if character and not self.bom and _UNDECODED_BYTE.search(self.text) and not _NOT_ASCII.search(self.text):
            raise self.error(offset, f'the file is not UTF-8, so it cannot contain "{character[0]}"')

    @property
    def leading_space(self) -> str:
        """The white space above the front matter. Some agents skip it, and to others it hides the front matter."""
        space = _SPACE_BEFORE_FRONT_MATTER.match(self.text)
        return space[0] if space else ""

    def split(self) -> RuleParts:
        """Split the text at its front matter. A file that has none gets an empty one.

        Raises `SaveError` if it is unclear where the front matter lies.
        """
        text = self.text
        opening = _FENCE.match(text, len(self.leading_space))
        if not opening:
            if "\0" in text[:8]:
                raise self.error(text.index("\0"), "the file is neither UTF-8 nor UTF-16 with a BOM")
            line_end = LINE_END.search(text)
            fence = "---" + (line_end[0] if line_end else "\n")
            return RuleParts(fence, "", fence + text)
        closing = _DASHES_AT_LINE_START.search(text, opening.end())
        if not closing:
            raise self.error(opening.start(), "no second --- closes the front matter")
        start, end = opening.end(), closing.start()
        if not _FENCE.match(text, end):
            raise self.error(end, "text follows the ---, so agents disagree about where the front matter ends")
        if end > LARGEST_HEADER:
            raise self.error(0, f"the front matter is over {LARGEST_HEADER:,} characters long")
        return RuleParts(text[:start], text[start:end], text[end:])

    def error(self, offset: int, cause: str) -> SaveError:
        line = 1 + len(LINE_END.findall(self.text, 0, offset))
        return SaveError(f"The patterns cannot be written (line {line}): {cause}.")


def _error_handler(encoding: str) -> str:
    return "surrogateescape" if encoding == "utf-8" else "surrogatepass"
