"""Defines `View`, and builds the blocks of text that views are made of."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from whatloads.analysis.support import file_text
from whatloads.disk.disk import Disk
from whatloads.formats.credentials import looks_secret
from whatloads.formats.secrets import without_declarations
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
    """These are the indexes of the blocks that belong to the selection, in `blocks` or else in the prompt."""
    blocks: Sequence[Block] | None = None
    """These blocks are shown in place of the prompt."""
    is_whole_prompt: bool = False
    """Whether the selection stands for all of the prompt."""
    in_context: "View | None" = None
    """If the user asks for the whole prompt, this view's text is shown."""
    speaker: str = ""
    """This name is shown before the sentence, such as the agent of a column in the Compare tab."""
    fix: str = ""
    description: str | None = None
    """The selected file describes itself with this."""
    caption: str = "not the prompt"
    """The caption says what `blocks` show."""


def prompt_blocks(snapshot: Snapshot, context: Context) -> list[Block]:
    """Return one block for each part of the prompt."""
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
                heading=heading,
                figure=figure,
                cut=part.cut,
                changed=context is snapshot.context and key in snapshot.changes.parts,
                path=part.path,
            )
        )
    return blocks


def on_disk(path: str, context: Context, disk: Disk) -> Block:
    """Return a file as it is saved. The cursor may only be passing over it, so secrets stay off the screen."""
    heading, absolute = f"{path}, not in the prompt", context.naming.locate(path)
    if looks_secret(path) or looks_secret(context.naming.show(disk.real(absolute))):
        return Block(path, "(This file is not shown, because its name says that it holds secrets.)", "dim", heading)
    text = file_text(disk, absolute)
    if text is None:
        return Block(path, "(no text to show)", "dim", heading)
    return Block(path, without_declarations(absolute, text), "dim", heading, f"{count_tokens(text):,}")


def outside_prompt(key: str, heading: str, text: str, tone: str = "dim") -> Block:
    return Block(key, text, tone, heading, f"{count_tokens(text):,}")


def hidden_sentence(path: str, snapshot: Snapshot) -> str:
    file_statuses = snapshot.context.file_statuses if snapshot.context else {}
    replacements = [
        other
        for other in snapshot.changes.files
        if other in file_statuses and file_statuses[other].status in _IN_THE_PROMPT
    ]
    takes_over = ""
    if replacements:
        verb = "loads" if len(replacements) == 1 else "load"
        takes_over = f" Now {series(replacements, most=2)} {verb}."
    return f"{path} is hidden, as if it were gone.{takes_over} Press x to restore it."
