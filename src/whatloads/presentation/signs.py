"""Statuses, figures and lists of files, as they are shown."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from whatloads import paths
from whatloads.agents.registry import AGENTS
from whatloads.agents.spec import Holds
from whatloads.model import Context, Evidence, Part, Persona, Rung, Status, Verdict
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
    verdicts: list[Verdict]


def sentence(verdict: Verdict) -> str:
    return f"{verdict.status.capitalize()}: {verdict.reason}"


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
    verdict = context.verdicts.get(part.path or "")
    if part.cut:
        return Status.TRUNCATED
    if part.is_entry:
        return Status.LISTED
    return Status.BROKEN if verdict and verdict.status is Status.BROKEN else Status.LOADED


def not_loaded(context: Context) -> tuple[list[Verdict], list[Verdict]]:
    """The files whose text is not in the prompt, most urgent first; and apart from them, the ignored ones."""
    order = (Status.BROKEN, Status.SHADOWED, Status.EXCLUDED, Status.WAITING)
    considered = [verdict for status in order for verdict in context.files if verdict.status is status]
    return considered, [verdict for verdict in context.files if verdict.status is Status.IGNORED]


def fold(verdicts: Sequence[Verdict], below: str = "") -> list[Fold | Verdict]:
    """Many files as the few folders, directly below their common one, that hold them."""
    if len(verdicts) <= _MOST_UNFOLDED:
        return list(verdicts)
    groups: dict[str, list[Verdict]] = {}
    for verdict in verdicts:
        end = verdict.path.find("/", len(below) + 1)
        groups.setdefault(verdict.path[:end] if end > 0 else verdict.path, []).append(verdict)
    return [
        Fold(paths.common_folder([verdict.path for verdict in group]), group) if len(group) > 1 else group[0]
        for group in groups.values()
    ]


def rungs_by_step(context: Context) -> dict[str, list[Rung]]:
    """In the ladder's order."""
    order = [step.title for step in AGENTS[context.agent].steps]
    steps: dict[str, list[Rung]] = {}
    for rung in sorted(context.rungs, key=lambda rung: order.index(rung.step)):
        steps.setdefault(rung.step, []).append(rung)
    return steps


def supposition(context: Context, quote: Callable[[str], str] = str) -> str:
    """What a what-if supposes; empty without one."""
    situation = context.situation
    groups = {"without": situation.without, "with": [path for path, _ in situation.imagined]}
    named = {word: [quote(context.naming.show(path)) for path in files] for word, files in groups.items() if files}
    return ", ".join(f"{word} {series(files, most=2)}" for word, files in named.items())


def first_file(context: Context) -> str:
    """What to create where nothing loads."""
    return paths.child(context.base, AGENTS[context.agent].first_file).removeprefix("./")


def persona_facts(persona: Persona) -> list[str]:
    facts = [f"overrides {persona.overrides}"] if persona.overrides else []
    facts += [f"context {series(persona.contexts)}"] if persona.contexts else []
    if persona.tools is not None:
        facts.append(f"tools {', '.join(persona.tools) or 'none'}")
    return facts + ["all tools"] * (persona.tools is None and persona.path is not None)


def places_for(context: Context, holds: Holds) -> list[str]:
    titles = {step.title for step in AGENTS[context.agent].steps if step.holds is holds}
    return [rung.place for rung in context.rungs if rung.step in titles]


def unusable_definitions(context: Context) -> list[Verdict]:
    """The files that the agent looks at, but that do not get as far as being a skill or an agent definition."""
    usable = {skill.path for skill in context.skills} | {persona.path for persona in context.personas}
    failed = (verdict for verdict in context.files if verdict.status in (Status.BROKEN, Status.EXCLUDED))
    return [verdict for verdict in failed if verdict.path not in usable and _DEFINITION.search(verdict.path)]
