"""Reading the files on a shelf of skills, commands, subagents or output styles."""

from whatloads import paths
from whatloads.agents.claude_code.document import Definition, definition
from whatloads.agents.claude_code.launch import Launch, Shelf
from whatloads.engine import steps
from whatloads.engine.builder import ContextBuilder
from whatloads.model import Code, Status

LARGEST_FILE = 1_048_576
_WHOSE = {
    "managed": "the managed one",
    "user": "the user's",
    "project": "the project's",
    "added": "an added folder's",
    "plugin": "a plugin's",
}


def markdown_files(builder: ContextBuilder, step: str, shelf: Shelf) -> list[str]:
    builder.record_lookup(step, shelf.folder, "**/*.md")
    return [path for path in builder.walk(shelf.folder) if path.endswith(".md")]


def why_off(launch: Launch, shelf: Shelf, what: str) -> str | None:
    source = "project" if shelf.source == "added" else shelf.source
    return f"{launch.safe} turns {what} off" if launch.safe else launch.why_dropped(source)


def why_beaten(winner: Shelf, loser: Shelf) -> str:
    if winner.source != loser.source:
        return f"{_WHOSE[winner.source]} beats {_WHOSE[loser.source]}"
    return "is found first" if winner.folder == loser.folder or winner.source != "project" else "lies nearer the start"


def read(builder: ContextBuilder, path: str, why_not: str | None, largest: int = LARGEST_FILE) -> Definition | None:
    if not why_not and (size := builder.disk.size(path)) > largest:
        why_not = f"it has {size:,} bytes, and such a file is skipped over {largest:,}"
        code = Code.SKILL_DROPPED if paths.name(path) == "SKILL.md" else Code.NEVER_LOADS
        builder.report(
            code, path, "size", f"The model never gets this file, because {why_not}.", "Move most of it to other files."
        )
    if why_not:
        builder.set_status(path, Status.EXCLUDED, f"{why_not}.")
        return None
    if not (content := builder.read(path)):
        return None
    steps.mark_if_garbled(builder, path, content.data)
    parsed = content.parsed(definition)
    builder.give_up_if_over_limit(path, parsed.header.fault)
    return parsed
