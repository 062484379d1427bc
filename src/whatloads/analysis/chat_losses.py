"""Finds what a subagent lacks compared with the main chat, and what a compaction loses."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from whatloads.agents.registry import AGENTS
from whatloads.engine.chat_kinds import ChatKind, chat_kind
from whatloads.model import Context, Owner, Part, Status
from whatloads.project import Project


@dataclass(frozen=True, slots=True)
class Loss:
    """The text of one file, or some entries of one index."""

    title: str
    """The file's path, the index's layer, or the label of a text that comes from no file."""
    paths: tuple[str, ...]
    is_index: bool
    tokens: int
    status: Status
    reason: str
    """It is empty if no file's status explains the loss."""


@dataclass(frozen=True, slots=True)
class ChatLosses:
    main_chat_tokens: int
    """The tokens from the user's files in the main chat, before any compaction."""
    losses: tuple[Loss, ...]

    @property
    def lost_tokens(self) -> int:
        return sum(loss.tokens for loss in self.losses)


def kind_of(context: Context) -> ChatKind:
    return chat_kind(AGENTS[context.agent], context.scenario)


def compared_with_main_chat(project: Project, context: Context) -> ChatLosses | None:
    """Return None if the context is the main chat's, before any compaction."""
    kind = kind_of(context)
    if kind.subagent is None and not kind.is_compacted:
        return None
    main_chat = project.context(replace(context.scenario, subagent=None, compacted=False), explain_unread=False)
    kept_parts = _parts_by_source(context)
    losses = []
    entries_by_layer: dict[str, list[Part]] = {}
    for source, parts in _parts_by_source(main_chat).items():
        kept = kept_parts.get(source, [])
        if parts[0].is_entry:
            if not kept:
                entries_by_layer.setdefault(parts[0].layer, []).extend(parts)
        elif not kept or (_is_cut(kept) and _tokens(kept) < _tokens(parts)):
            losses.append(_loss(context, source[0], parts, _tokens(parts) - _tokens(kept)))
    losses += [_loss(context, layer, entries, _tokens(entries)) for layer, entries in entries_by_layer.items()]
    return ChatLosses(main_chat.tokens, tuple(losses))


def _parts_by_source(context: Context) -> dict[tuple[str, bool], list[Part]]:
    """Group the user's parts by their file or label, with a file's index entry apart from its text."""
    grouped: dict[tuple[str, bool], list[Part]] = {}
    for part in context.owned_by(Owner.USER):
        if name := part.path or part.label:
            grouped.setdefault((name, part.is_entry), []).append(part)
    return grouped


def _loss(context: Context, title: str, parts: Sequence[Part], tokens: int) -> Loss:
    paths = tuple(dict.fromkeys(part.path for part in parts if part.path))
    explanations: Counter[tuple[Status, str]] = Counter()
    for file_status in filter(None, map(context.file_statuses.get, paths)):
        if file_status.status is not Status.LOADED:  # A subagent's own definition is loaded, although it is not listed.
            explanations[file_status.status, file_status.marked_reason] += 1
    status, reason = max(explanations, key=explanations.__getitem__, default=(Status.EXCLUDED, ""))
    return Loss(title, paths, is_index=parts[0].is_entry, tokens=tokens, status=status, reason=reason)


def _is_cut(parts: Sequence[Part]) -> bool:
    return any(part.cut for part in parts)


def _tokens(parts: Sequence[Part]) -> int:
    return sum(part.tokens for part in parts)
