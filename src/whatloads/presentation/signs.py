"""Statuses, figures and lists of files, as they are shown."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from whatloads import paths
from whatloads.agents.registry import AGENTS
from whatloads.engine.agent import Holds
from whatloads.model import AgentDefinition, Context, Evidence, FileStatus, Lookup, Part, Status
from whatloads.wording import series

GLYPHS = {
    Status.BROKEN: "!",
    Status.TRUNCATED: "◐",
    Status.LOADED: "●",
    Status.SHADOWED: "✕",
    Status.EXCLUDED: "⊘",
    Status.WAITING: "○",
    Status.LISTED: "≡",
    Status.IGNORED: "·",
}
MEANINGS = {
    Status.LOADED: "its text is in the prompt",
    Status.TRUNCATED: "part of its text is lost",
    Status.LISTED: "only its name or description is in the prompt",
    Status.WAITING: "its trigger has not happened",
    Status.SHADOWED: "another file won, or brought the same text",
    Status.EXCLUDED: "a setting or a limit keeps it out, or it is empty",
    Status.BROKEN: "the agent would read it and cannot",
    Status.IGNORED: "this agent does not read this place",
}
SEVERITY_GLYPHS = {"error": "✖", "warning": "▲", "hint": "◇"}
EVIDENCE = {
    Evidence.RECORDED: "recorded",
    Evidence.SOURCE: "from source",
    Evidence.DOCUMENTED: "documented",
    Evidence.ASSUMED: "a guess",
}
_MOST_UNFOLDED = 12
_DEFINITION = re.compile(r"/SKILL\.md$|/(?:agent|command|mode|prompt)s?/.*\.(?:md|toml)$")


class Fold(NamedTuple):
    folder: str
    file_statuses: list[FileStatus]


def sentence(file_status: FileStatus) -> str:
    return f"{file_status.status.capitalize()}: {file_status.reason}"


def about(tokens: int | None) -> str:
    """o200k stands in for the vendors' own tokenizers."""
    return "unknown" if tokens is None else f"≈{tokens:,}"


def signed(change: int) -> str:
    return f"{change:+,}".replace("-", "−")


def bar(tokens: int, most: int, width: int) -> str:
    halves = max(round(2 * width * tokens / most), 1) if tokens and most else 0
    return "━" * (halves // 2) + "╸" * (halves % 2)


def glyph_status(context: Context, part: Part) -> Status:
    """A part's own state: an index entry is `listed` even when the file's body is in the prompt too."""
    file_status = context.file_statuses.get(part.path or "")
    if part.cut:
        return Status.TRUNCATED
    if part.is_entry:
        return Status.LISTED
    return Status.BROKEN if file_status and file_status.status is Status.BROKEN else Status.LOADED


def not_loaded(context: Context) -> tuple[list[FileStatus], list[FileStatus]]:
    """The files whose text is not in the prompt, most urgent first; and apart from them, the ignored ones."""
    order = (Status.BROKEN, Status.SHADOWED, Status.EXCLUDED, Status.WAITING)
    considered = [file_status for status in order for file_status in context.files if file_status.status is status]
    return considered, [file_status for file_status in context.files if file_status.status is Status.IGNORED]


def fold(file_statuses: Sequence[FileStatus], below: str = "") -> list[Fold | FileStatus]:
    """Many files as the few folders, directly below their common one, that hold them."""
    if len(file_statuses) <= _MOST_UNFOLDED:
        return list(file_statuses)
    groups: dict[str, list[FileStatus]] = {}
    for file_status in file_statuses:
        end = file_status.path.find("/", len(below) + 1)
        groups.setdefault(file_status.path[:end] if end > 0 else file_status.path, []).append(file_status)
    return [
        Fold(paths.common_folder([file_status.path for file_status in group]), group) if len(group) > 1 else group[0]
        for group in groups.values()
    ]


def lookups_by_step(context: Context) -> dict[str, list[Lookup]]:
    """In the ladder's order."""
    order = [step.title for step in AGENTS[context.agent].steps]
    steps: dict[str, list[Lookup]] = {}
    for lookup in sorted(context.lookups, key=lambda lookup: order.index(lookup.step)):
        steps.setdefault(lookup.step, []).append(lookup)
    return steps


def supposition(context: Context, quote: Callable[[str], str] = str) -> str:
    """What a what-if supposes; empty without one."""
    scenario = context.scenario
    groups = {"without": scenario.without, "with": [path for path, _ in scenario.imagined]}
    named = {word: [quote(context.naming.show(path)) for path in files] for word, files in groups.items() if files}
    return ", ".join(f"{word} {series(files, most=2)}" for word, files in named.items())


def first_file(context: Context) -> str:
    """What to create where nothing loads."""
    return paths.child(context.base, AGENTS[context.agent].first_file).removeprefix("./")


def persona_facts(persona: AgentDefinition) -> list[str]:
    facts = [f"overrides {persona.overrides}"] if persona.overrides else []
    facts += [f"context {series(persona.contexts)}"] if persona.contexts else []
    if persona.tools is not None:
        facts.append(f"tools {', '.join(persona.tools) or 'none'}")
    return facts + ["all tools"] * (persona.tools is None and persona.path is not None)


def places_for(context: Context, holds: Holds) -> list[str]:
    titles = {step.title for step in AGENTS[context.agent].steps if step.holds is holds}
    return [lookup.place for lookup in context.lookups if lookup.step in titles]


def unusable_definitions(context: Context) -> list[FileStatus]:
    """The files that the agent looks at, but that do not get as far as being a skill or an agent definition."""
    usable = {skill.path for skill in context.skills} | {persona.path for persona in context.agent_definitions}
    failed = (file_status for file_status in context.files if file_status.status in (Status.BROKEN, Status.EXCLUDED))
    return [
        file_status for file_status in failed if file_status.path not in usable and _DEFINITION.search(file_status.path)
    ]
