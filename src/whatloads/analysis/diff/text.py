"""Works out how the text that an agent sends, now or on a trigger, differs between two contexts."""

import html
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from enum import StrEnum
from typing import NamedTuple

from whatloads.analysis.deferred_files import held_back
from whatloads.analysis.diff.lines import line_diff
from whatloads.analysis.diff.sides import Side
from whatloads.analysis.own_text import own_text, real_path
from whatloads.formats import front_matter
from whatloads.formats.tokens import count_tokens
from whatloads.model import Context, Owner

_FRAME = re.compile(r"\s*+(?:</?[\w-]++[^<>]*+>\s*+)*+")
_ONLY_SCOPING = re.compile(r"""(?:[\w-]++:)?(?:true|false|[\s\[\]"',-])*+""")
"""What is left of a line of front matter that only scopes a rule, once its patterns are taken out."""
_DESCRIPTIVE_KEYS = ("name", "description", "when_to_use")
"""The keys of front matter whose values an index quotes, other than patterns."""


class Sent(StrEnum):
    """How a text reaches the model: in the prompt, as a line of an index, or after a trigger."""

    PROMPT = "prompt"
    INDEX = "index"
    LATER = "later"


class TextPair(NamedTuple):
    """The two texts to compare for a file whose part in the prompt differs. They are equal if it only moved."""

    path: str
    sent: Sent
    old: str
    new: str


class TextChange(NamedTuple):
    path: str
    """The file, or the label of a part that belongs to no file."""
    file: str
    """This is `path` with its links resolved."""
    sent: Sent
    lines: tuple[str, ...]
    """These lines come from `line_diff`."""

    @property
    def edits(self) -> frozenset[str]:
        return frozenset(line for line in self.lines if line[0] in "+-")


class Texts:
    """One side's text, by file and by how it is sent."""

    def __init__(self, side: Side, context: Context) -> None:
        self.side = side
        self.context = context
        self.disk = side.disk
        self.now: dict[tuple[str, Sent], str] = {}
        for part in context.owned_by(Owner.USER):
            key = (part.path or part.label or part.layer, Sent.INDEX if part.is_entry else Sent.PROMPT)
            self.now[key] = self.now.get(key, "") + part.text
        self.later = {
            path: self.own(path) if text is None else text
            for path, text in held_back(context).items()
            if not context.file_statuses[path].link
        }

    def sent(self, path: str, sent: Sent) -> str:
        return self.later.get(path, "") if sent is Sent.LATER else self.now.get((path, sent), "")

    def delivery(self, path: str) -> Sent | None:
        """Return how the file's own text reaches the model, if it does."""
        if (path, Sent.PROMPT) in self.now:
            return Sent.PROMPT
        return Sent.LATER if path in self.later else None

    def own(self, path: str) -> str:
        return own_text(self.disk, self.context, path)

    def body(self, path: str) -> str:
        """Return the file's own text without its front matter."""
        return front_matter.split(self.own(path))[1].strip()

    def description(self, path: str) -> list[str | None]:
        header = front_matter.split(self.own(path))[0]
        return [header.scalar(key) for key in _DESCRIPTIVE_KEYS]

    def exists(self, path: str) -> bool:
        return self.disk.kind(self.context.naming.locate(path)) is not None

    def has_filter(self, path: str) -> bool:
        filtered = self.side.store.snapshot.filtered
        return bool(filtered) and self.file(path) in filtered

    def tokens_later(self, path: str) -> int:
        """Count what a trigger would add."""
        file_status = self.context.file_statuses.get(path)
        return count_tokens(self.later.get(file_status.link if file_status and file_status.link else path, ""))

    def unframed(self, path: str, text: str) -> str:
        """Remove the agent's lines before and after the file's own, so that all agents show a new file alike."""
        body = self.body(path)
        first_lines = {start.partition("\n")[0].strip() for start in (self.own(path).strip(), body)} - {""}
        last_line = body.rpartition("\n")[2].strip()
        lines = text.split("\n")
        readings = [{line, html.unescape(line)} for line in map(str.strip, lines)]
        starts = [index for index, reading in enumerate(readings) if reading & first_lines]
        ends = [index for index, reading in enumerate(readings) if last_line in reading]
        # If the file's first or last line is cut or rewritten, the frame cannot be told from the text.
        return "\n".join(lines[starts[0] : ends[-1] + 1]) if body and starts and ends else text

    def file(self, path: str) -> str:
        """Resolve the links in a path. A label stays as it is."""
        return real_path(self.disk, self.context, path) if self.exists(path) else path


def text_changes(before: Texts, after: Texts, pairs: Iterable[TextPair]) -> Iterator[TextChange]:
    """Turn pairs into the lines that are printed. Every text that `diff` shows passes through here."""
    for path, sent, old, new in pairs:
        if before.has_filter(path) or after.has_filter(path):
            continue
        if lines := line_diff(old, new):
            yield TextChange(path, (after if new else before).file(path), sent, lines)


def text_pairs(before: Texts, after: Texts, rescoped: Mapping[str, Sequence[str]]) -> Iterator[TextPair]:
    """Yield a pair for each text that differs or is sent in another way.

    `rescoped` holds the old and new patterns of each rule whose patterns differ.
    """
    later = ((path, Sent.LATER) for path in sorted(before.later.keys() | after.later.keys()))
    for path, sent in dict.fromkeys((*after.now, *before.now, *later)):
        old, new = before.sent(path, sent), after.sent(path, sent)
        if old.strip() == new.strip():
            continue
        if not _has_moved(path, before, after, is_rescoped=path in rescoped):
            if pair := _edited_pair(TextPair(path, sent, old, new), before, after):
                yield pair
        elif sent is Sent.INDEX and before.description(path) != after.description(path):
            yield TextPair(path, sent, old, new)
        elif sent is after.delivery(path):
            patterns = rescoped.get(path, ())
            old, new = _moved_text(path, before, after, patterns), _moved_text(path, after, before, patterns)
            yield TextPair(path, sent, old, new)
        else:
            yield TextPair(path, sent, "", "")


def renames(before: Texts, after: Texts, pairs: Sequence[TextPair]) -> dict[str, str]:
    """Map each new file to the deleted file that had the same text, apart from front matter."""
    whole_files = [pair for pair in pairs if pair.sent is not Sent.INDEX]
    deleted: dict[str, list[str]] = defaultdict(list)
    for pair in whole_files:
        if not pair.new and not after.exists(pair.path) and before.body(pair.path):
            deleted[before.body(pair.path)].append(pair.path)
    origins = {}
    for pair in whole_files:
        if not pair.old and not before.exists(pair.path) and deleted[after.body(pair.path)]:
            origins[pair.path] = deleted[after.body(pair.path)].pop(0)
    return origins


def is_reordered(before: Texts, after: Texts) -> bool:
    return [key for key in before.now if key in after.now] != [key for key in after.now if key in before.now]


def _has_moved(path: str, before: Texts, after: Texts, *, is_rescoped: bool) -> bool:
    """Whether a file reaches the model on both sides, but in another way or for other files."""
    old, new = before.delivery(path), after.delivery(path)
    if old is None or new is None:
        return False
    was_listed, is_listed = ((path, Sent.INDEX) in side.now for side in (before, after))
    return old is not new or was_listed != is_listed or is_rescoped


def _moved_text(path: str, side: Texts, other: Texts, patterns: Sequence[str]) -> str:
    """Return one side's text of a moved file. It comes from the file, since each way of sending has its own frame.

    Some agents send the front matter too. Of that, only the edited lines which do more than scope the file count.
    """
    own = side.own(path)
    header = own.removesuffix(front_matter.split(own)[1])
    other_lines = set(other.own(path).splitlines())
    sent = html.unescape(side.sent(path, side.delivery(path) or Sent.LATER))
    lines = []
    for line in header.splitlines():
        rest = line
        for pattern in sorted(patterns, key=len, reverse=True):
            rest = rest.replace(pattern, "")
        if line not in other_lines and line in sent and not _ONLY_SCOPING.fullmatch(rest):
            lines.append(line)
    return "\n".join([*lines, side.body(path)])


def _edited_pair(pair: TextPair, before: Texts, after: Texts) -> TextPair | None:
    if pair.sent is not Sent.INDEX and not (pair.old and pair.new):
        return pair._replace(old=before.unframed(pair.path, pair.old), new=after.unframed(pair.path, pair.new))
    if pair.sent is Sent.PROMPT and _is_only_the_frame(pair, before, after):
        return None
    return pair


def _is_only_the_frame(pair: TextPair, before: Texts, after: Texts) -> bool:
    """Whether only the agent's text around the file differs, such as a closing tag that follows the last file."""
    own = before.own(pair.path)
    if not own or own != after.own(pair.path):
        return False
    if before.unframed(pair.path, pair.old).split() == after.unframed(pair.path, pair.new).split():
        return True
    edits = {line[1:].strip() for line in line_diff(pair.old, pair.new) if line[0] in "+-"} - {""}
    return all(_FRAME.fullmatch(line) and line not in own for line in edits)
