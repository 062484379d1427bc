"""A rule's bytes as text that turns back into the very same bytes, and where its front matter lies."""

import codecs
import re
from typing import NamedTuple

from whatloads.errors import SaveError
from whatloads.formats.front_matter import LARGEST_HEADER

LINE_END = re.compile(r"\r\n?|\n")
_ENCODINGS = ((codecs.BOM_UTF8, "utf-8"), (codecs.BOM_UTF16_LE, "utf-16-le"), (codecs.BOM_UTF16_BE, "utf-16-be"))
_FENCE = re.compile(r"---[ \t]*+(?:\r\n?|\n|\Z)")
_DASHES = re.compile(r"(?<=[\r\n])---")
_MISPLACED = re.compile(r"\s++(?=---[ \t]*+[\r\n]++[\w-]++:)")
_SURROGATE = re.compile("[\ud800-\udfff]")
_WIDE = re.compile("[^\x00-\x7f\ud800-\udfff]")


class RuleText(NamedTuple):
    text: str
    bom: bytes
    encoding: str
    odd_byte: bytes
    """The half character at the end of a UTF-16 file that was cut short."""

    def encode(self, text: str) -> bytes:
        return self.bom + text.encode(self.encoding, _errors(self.encoding)) + self.odd_byte

    def check_holds(self, addition: str, at: int) -> None:
        if _SURROGATE.search(addition):
            raise self.refusal(at, "a pattern holds a byte that is no character")
        wide = _WIDE.search(addition)
        if wide and not self.bom and _SURROGATE.search(self.text) and not _WIDE.search(self.text):
            raise self.refusal(at, f'the file is not UTF-8, so it cannot hold "{wide[0]}"')

    def front_matter(self) -> tuple[int, int] | None:
        """The span between the two `---` lines."""
        if not (opening := _FENCE.match(self.text)):
            if (nul := self.text.find("\0", 0, 8)) >= 0:
                raise self.refusal(nul, "the file is neither UTF-8 nor UTF-16 with a BOM")
            if blank := _MISPLACED.match(self.text):
                raise self.refusal(blank.end(), "blank space stands before the front matter, which must open the file")
            return None
        if not (closing := _DASHES.search(self.text, opening.end())):
            raise self.refusal(0, "no second --- closes the front matter")
        if not _FENCE.match(self.text, closing.start()):
            raise self.refusal(closing.start(), "more follows the ---, so agents differ on where the front matter ends")
        if closing.start() > LARGEST_HEADER:
            raise self.refusal(0, f"the front matter is over {LARGEST_HEADER:,} characters long")
        return opening.end(), closing.start()

    def refusal(self, at: int, cause: str) -> SaveError:
        line = 1 + len(LINE_END.findall(self.text, 0, at))
        return SaveError(f"The patterns cannot be written (line {line}): {cause}.")


def read(data: bytes) -> RuleText:
    bom, encoding = next((pair for pair in _ENCODINGS if data.startswith(pair[0])), (b"", "utf-8"))
    end = len(data) - (encoding != "utf-8" and len(data) % 2)
    return RuleText(data[len(bom) : end].decode(encoding, _errors(encoding)), bom, encoding, data[end:])


def _errors(encoding: str) -> str:
    return "surrogateescape" if encoding == "utf-8" else "surrogatepass"
