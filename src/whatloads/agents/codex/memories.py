"""Sends the summary of Codex's memories, the notes that it writes about earlier chats."""

from whatloads import paths
from whatloads.agents.codex import lookup_groups, shell
from whatloads.agents.codex.config import Config
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.builtin_parts import placeholder
from whatloads.engine.instruction_files import PLAIN_TEXT, mark_empty
from whatloads.engine.scanning import read_file
from whatloads.model import Code, Part, Status

_KEPT_AT_EACH_END = 5_000
_GUIDE_TOKENS = 1_616


def load(builder: ContextBuilder, config: Config) -> list[Part]:
    if not config.home:
        return []
    path = paths.child(config.home, "memories/memory_summary.md")
    if why := _why_off(config):
        if builder.disk.is_file(path):
            builder.set_status(path, Status.EXCLUDED, f"{why}.")
        return []
    notes = paths.child(config.home, "memories/MEMORY.md")
    if builder.disk.is_file(notes):
        builder.set_status(notes, Status.IGNORED, "of the memories, only memory_summary.md is put into the prompt.")
    builder.record_lookup(lookup_groups.MEMORY.title, path)
    text = read_file(builder, path, PLAIN_TEXT)
    if text is None:
        return []
    if not text.strip():
        mark_empty(builder, path)
        return []

    summary = shell.without_middle(text.strip(), _KEPT_AT_EACH_END)
    if summary.cut:
        cause = f"the summary keeps only {_KEPT_AT_EACH_END:,} bytes at each end"
        line = summary.first_lost_line
        builder.set_status(path, Status.TRUNCATED, f"{cause}: {summary.cut}.", line=line)
        effect = f"This file is cut ({summary.cut})"
        builder.report(Code.TRUNCATED, path, "size", effect, "Shorten the summary.", cause=cause, line=line)
    else:
        builder.set_status(path, Status.LOADED, "it is the summary of the memories, and features.memories is on.")
    guide = placeholder("How to use memories", _GUIDE_TOKENS)
    return [guide, builder.part("Memory", path, f"{summary.text}\n", cut=summary.cut)]


def _why_off(config: Config) -> str | None:
    if not config.get("features.memories", False):
        return "memories are off unless features.memories is true"
    return None if config.get("memories.use_memories", True) else "memories.use_memories is false"
