"""Usual mistakes in a file's name or folder, each with the place that was probably meant."""

import re
from functools import cache

from whatloads.agents.registry import SOURCES
from whatloads.engine.near_misses import OTHER_TOOLS_FILE, with_right_name

_ANY = r"(?P<at>(?:[^/]+/)*?)"
_STEM = r"(?P<stem>[^/]+?)"
_TEXT = r"(?i:\.(?:md|mdc|markdown|txt))"
_SKILLS = r"(?P<own>\.(?:claude|github|agents|cursor|codex|gemini|opencode))"
_BESIDE = r"(?:\.github/(?:(?:rules|instruction|copilot|agent|prompt|chatmodes)/)?|\.vscode/|\.copilot/)?"

# The first that fits wins. Paths count from the repository's root.
_MISTAKES = (
    (rf"{_ANY}{_SKILLS}/skills/{_STEM}/(?i:skill\.md)", r"\g<at>\g<own>/skills/\g<stem>/SKILL.md"),
    (rf"{_ANY}{_SKILLS}/(?:skills?/)?(?i:skill\.md)", r"\g<at>\g<own>/skills/<name>/SKILL.md"),
    (rf"{_ANY}{_SKILLS}/skills/{_STEM}\.md", r"\g<at>\g<own>/skills/\g<stem>/SKILL.md"),
    (rf"{_ANY}{_SKILLS}/(?:skill/|Skills/)?{_STEM}/SKILL\.md", r"\g<at>\g<own>/skills/\g<stem>/SKILL.md"),
    (rf"{_ANY}\.claude/rules/(?P<stem>.+){_TEXT}", r"\g<at>.claude/rules/\g<stem>.md"),
    (rf"{_ANY}\.cursor/rules/(?P<stem>.+){_TEXT}", r"\g<at>.cursor/rules/\g<stem>.mdc"),
    (rf"{_ANY}\.cursor/(?:rule/)?{_STEM}\.mdc", r"\g<at>.cursor/rules/\g<stem>.mdc"),
    (rf"{_ANY}\.cursorrules/{_STEM}\.mdc", r"\g<at>.cursor/rules/\g<stem>.mdc"),
    (
        rf"{_ANY}\.github/instructions/(?P<stem>.+?)(?i:[-_.]instructions?)?{_TEXT}",
        r"\g<at>.github/instructions/\g<stem>.instructions.md",
    ),
    (rf"{_ANY}\.agents/instructions/(?P<stem>.+){_TEXT}", r"\g<at>.agents/instructions/\g<stem>.md"),
    (rf"{_ANY}\.agents/agents/(?:.+/)?{_STEM}(?:\.agent)?\.md", r"\g<at>.agents/agents/\g<stem>.agent.md"),
    (rf"{_BESIDE}(?i:copilot-instructions\.md)", ".github/copilot-instructions.md"),
    (rf"{_BESIDE}{_STEM}\.instructions\.md", r".github/instructions/\g<stem>.instructions.md"),
    (rf"{_BESIDE}{_STEM}\.agent\.md", r".github/agents/\g<stem>.agent.md"),
    (rf"\.github/(?:prompt/)?{_STEM}\.prompt\.md", r".github/prompts/\g<stem>.prompt.md"),
    (rf"{_ANY}(?P<stem>AGENTS|GEMINI)\.(?:local|override)\.md", r"\g<at>\g<stem>.md"),
    (rf"{_ANY}{re.escape(OTHER_TOOLS_FILE)}", r"\g<at>AGENTS.md"),
    (r"INTENT\.md", ".agents/INTENT.md"),
)


def likely_place(path: str) -> str | None:
    """For a file that no agent reads. None where it may as well be a catalogue's entry, or a document."""
    if right := with_right_name(path):
        candidate = SOURCES.classify("/", right)
        return right if candidate and candidate.readers else likely_place(right)
    for pattern, meant in _compiled():
        if match := pattern.fullmatch(path):
            return match.expand(meant)
    return None


@cache
def _compiled() -> list[tuple[re.Pattern[str], str]]:
    return [(re.compile(pattern), meant) for pattern, meant in _MISTAKES]
