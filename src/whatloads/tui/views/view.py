"""A view, and the blocks of text that views are made of."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from whatloads.analysis.support import file_text
from whatloads.disk.disk import Disk
from whatloads.formats.tokens import count_tokens
from whatloads.live.snapshot import Snapshot
from whatloads.model import Context, Evidence, Owner, Status
from whatloads.presentation.signs import glyph_status
from whatloads.tui.widgets.document import Block
from whatloads.wording import series

_IN_THE_PROMPT = (Status.LOADED, Status.TRUNCATED, Status.LISTED)


@dataclass(frozen=True, slots=True)
class View:
    sentence: str
    status: Status | None = None
    evidence: Evidence | None = None
    remarks: Sequence[str] = ()
    marked: Sequence[int] = ()
    """The selection's parts, by their place in the prompt."""
    blocks: Sequence[Block] | None = None
    """A text to show in place of the prompt."""
    stays: bool = False
    """Whether the text in view is left alone."""
    speaker: str = ""
    """The agent, where it may not be the chosen one."""
    fix: str = ""
    caption: str = "not the prompt"
    """What `blocks` are."""


def prompt_blocks(snapshot: Snapshot, context: Context) -> list[Block]:
    """One for each part."""
    repeats: Counter[object] = Counter()
    blocks = []
    for part in context.parts:
        key = (part.layer, part.path or part.label)
        repeats[key] += 1
        if part.owner is Owner.BUILTIN:
            blocks.append(Block((*key, repeats[key]), part.text, "dim", faint=True))
            continue
        tone = glyph_status(context, part) if part.owner is Owner.USER else "waiting"
        heading = "" if part.is_entry else part.path or part.label
        figure = f"{part.tokens:,}" if heading else ""
        blocks.append(
            Block(
                (*key, repeats[key]),
                part.text,
                tone,
                heading,
                figure,
                part.cut,
                changed=context is snapshot.context and key in snapshot.changes.parts,
                path=part.path,
            )
        )
    return blocks


def on_disk(path: str, context: Context, disk: Disk) -> Block:
    text = file_text(disk, context.naming.locate(path))
    return outside_prompt(path, f"{path}, not in the prompt", "(no text to show)" if text is None else text)


def outside_prompt(key: str, heading: str, text: str, tone: str = "dim") -> Block:
    return Block(key, text, tone, heading, f"{count_tokens(text):,}")


def hidden_sentence(path: str, snapshot: Snapshot) -> str:
    file_statuses = snapshot.context.file_statuses if snapshot.context else {}
    heirs = [
        other
        for other in snapshot.changes.files
        if other in file_statuses and file_statuses[other].status in _IN_THE_PROMPT
    ]
    takes_over = f" Now {series(heirs, most=2)} {'loads' if len(heirs) == 1 else 'load'}." if heirs else ""
    return f"{path} is hidden, as if it were gone.{takes_over} x brings it back."
