"""This module words which chat is shown, what it lacks, the model's own count, and the text that cannot be measured."""

from collections.abc import Sequence

from whatloads.analysis.chat_losses import ChatLosses, Loss, kind_of
from whatloads.formats.model_tokens import ModelTokens
from whatloads.model import Context, Unmeasured, UnmeasuredKind
from whatloads.presentation.signs import about
from whatloads.wording import plural, series

MORE_MARK_MEANING = "A + marks a total that leaves out unknown text, such as that of MCP servers and hooks."
PORTABLE_COUNTS = (
    "The app's counts can differ: it includes your home folder and the repository's real path, as --home does."
)

_MOST_NAMES = 4
_SOURCE_NOUNS = {
    UnmeasuredKind.MCP: "MCP server",
    UnmeasuredKind.HOOK: "hook",
    UnmeasuredKind.SETTING: "setting",
    UnmeasuredKind.REMOTE: "remote source",
}


def chat_title(context: Context) -> str:
    """Name the chat. The result is empty for the main chat before any compaction, which is the usual one."""
    kind = kind_of(context)
    if kind.subagent is not None:
        return f"Subagent {kind.subagent}"
    return "After a compaction" if kind.is_compacted else ""


def subagents_unknown(agent_name: str) -> str:
    return f"whatloads does not know what {agent_name} gives a subagent."


def losses_title(context: Context) -> str:
    return "Lost in the compaction" if kind_of(context).is_compacted else "Only in the main chat"


def losses_summary(context: Context, comparison: ChatLosses) -> str:
    """Return a sentence such as "The subagent lacks ≈900 of the main chat's ≈1,200 tokens."."""
    lost = about(comparison.lost_tokens) if comparison.losses else "none"
    total = about(comparison.main_chat_tokens)
    if kind_of(context).is_compacted:
        return f"The chat has lost {lost} of the {total} tokens that it had."
    return f"The subagent lacks {lost} of the main chat's {total} tokens."


def lost_share(comparison: ChatLosses) -> str:
    """Return the same in a few words, for the app's header."""
    if not comparison.losses:
        return "nothing from your files is missing"
    return f"{about(comparison.lost_tokens)} of {about(comparison.main_chat_tokens)} tokens are missing"


def loss_title(loss: Loss) -> str:
    return f"{loss.title} ({len(loss.paths):,})" if loss.is_index and loss.paths else loss.title


def about_the_total(context: Context) -> list[str]:
    """Return the sentences that follow a total: what the model itself counts, and what the total leaves out."""
    sentences = []
    if context.model_tokens and context.tokens:
        sentences.append(model_count(context.model_tokens))
    if context.unmeasured:
        sentences.append(f"The count leaves out {unknown_text(context.unmeasured)}.")
    return sentences


def model_count(count: ModelTokens) -> str:
    """Return a sentence on how many tokens the model itself makes of the user's files."""
    text = f"The model, {count.model}, counts the same text as {about(count.estimate)}"
    if count.low != count.high:
        text += f" ({count.low:,} to {count.high:,})"
    if count.window:
        text += f", {_percentage(count.estimate / count.window)} of its context window of {count.window:,}"
    return f"{text}."


def _percentage(share: float) -> str:
    return "under 0.1%" if share < 0.001 else f"{share:.1%}"


def source_title(source: Unmeasured) -> str:
    return f"{_SOURCE_NOUNS[source.kind]} {source.name}"


def source_size(source: Unmeasured) -> str:
    return "?" if source.max_tokens is None else f"≤{source.max_tokens:,}"


def source_sentence(source: Unmeasured) -> str:
    declared = f" {source.path} declares it." if source.path else ""
    return f"It can {source.effect}.{declared}"


def unknown_text(sources: Sequence[Unmeasured], *, with_names: bool = False) -> str:
    """Return words such as "unknown text from 2 hooks". Their limits do not add up, since a hook can run often."""
    counts = []
    for kind, noun in _SOURCE_NOUNS.items():
        names = [source.name for source in sources if source.kind is kind]
        if names and with_names:
            counts.append(f"{plural(len(names), noun)} ({series(dict.fromkeys(names), most=_MOST_NAMES)})")
        elif names:
            counts.append(plural(len(names), noun))
    return f"unknown text from {series(counts)}"


def more_mark(context: Context) -> str:
    """Return the sign that follows a total to which unmeasured sources may add."""
    return "+" if context.unmeasured else ""
