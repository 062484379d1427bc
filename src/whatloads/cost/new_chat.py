"""Divides the tokens of a new chat by file and by index."""

from collections import defaultdict

from whatloads.analysis.descriptions import description_of
from whatloads.analysis.own_text import normalized
from whatloads.cost.result import FileCost, Index, IndexEntry
from whatloads.cost.sections import sections_of
from whatloads.disk.disk import Disk
from whatloads.formats.tokens import count_tokens
from whatloads.model import Context, Owner, Part


def file_costs(disk: Disk, context: Context) -> tuple[FileCost, ...]:
    parts_by_path: defaultdict[str | None, list[Part]] = defaultdict(list)
    for part in context.owned_by(Owner.USER):
        parts_by_path[part.path].append(part)
    files = []
    for path, parts in parts_by_path.items():
        text_parts = [part for part in parts if not _is_entry(part)]
        files.append(
            FileCost(
                path,
                text_tokens=sum(part.tokens for part in text_parts),
                index_tokens=sum(part.tokens for part in parts if _is_entry(part)),
                sections=sections_of(disk, context, path, text_parts) if path and text_parts else (),
            )
        )
    return tuple(sorted(files, key=lambda file: -file.tokens))


def indexes(disk: Disk, context: Context) -> tuple[Index, ...]:
    entries_by_layer: defaultdict[str, list[IndexEntry]] = defaultdict(list)
    for part in context.owned_by(Owner.USER):
        if part.path and part.is_entry:
            description_tokens = _sent_tokens(description_of(disk, context, part.path) or "", part)
            entries_by_layer[part.layer].append(IndexEntry(part.path, part.tokens, description_tokens))
    unsorted = (
        Index(title, tuple(sorted(entries, key=lambda entry: -entry.tokens)))
        for title, entries in entries_by_layer.items()
    )
    return tuple(sorted(unsorted, key=lambda index: -index.tokens))


def _is_entry(part: Part) -> bool:
    return part.is_entry and part.path is not None


def _sent_tokens(description: str, entry: Part) -> int:
    """Count the words of a description that an entry holds. An agent may cut it short, or send only the name."""
    entry_text = normalized(entry.text).replace("\\", "")
    sent_words = []
    position = 0
    for word in description.split():
        position = entry_text.find(normalized(word).replace("\\", ""), position)
        if position < 0:
            break
        sent_words.append(word)
    return min(count_tokens(" ".join(sent_words)), entry.tokens)
