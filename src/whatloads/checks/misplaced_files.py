"""Finds files that look like instruction files, but have a name or lie in a folder where no agent looks."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from whatloads import paths
from whatloads.agents.registry import SOURCES
from whatloads.disk.disk import Disk
from whatloads.engine.near_misses import OTHER_TOOLS_FILE, with_right_name
from whatloads.engine.problems.authors import is_about_its_folder
from whatloads.engine.source_table import Candidate
from whatloads.engine.sources import FileKind
from whatloads.formats import front_matter
from whatloads.model import Code, Context, Problem, Status
from whatloads.project import Project

KEYS = ("name", "folder")
"""The keys of problems about where a file lies. Agents use them too, for the mistakes that they know of."""

_ANY_FOLDER = r"(?P<at>(?:[^/]+/)*?)"
_STEM = r"(?P<stem>[^/]+?)"
_TEXT_EXTENSION = r"(?i:\.(?:md|mdc|markdown|txt))"
_AGENT_FOLDER = r"(?P<own>\.(?:claude|github|agents|cursor|codex|gemini|opencode))"
_NEAR_GITHUB = r"(?:\.github/(?:(?:rules|instruction|copilot|agent|prompt|chatmodes)/)?|\.vscode/|\.copilot/)?"

_MISTAKES = {
    rf"{_ANY_FOLDER}{_AGENT_FOLDER}/skills/{_STEM}/(?i:skill\.md)": r"\g<at>\g<own>/skills/\g<stem>/SKILL.md",
    rf"{_ANY_FOLDER}{_AGENT_FOLDER}/(?:skills?/)?(?i:skill\.md)": r"\g<at>\g<own>/skills/<name>/SKILL.md",
    rf"{_ANY_FOLDER}{_AGENT_FOLDER}/skills/{_STEM}\.md": r"\g<at>\g<own>/skills/\g<stem>/SKILL.md",
    rf"{_ANY_FOLDER}{_AGENT_FOLDER}/(?:skill/|Skills/)?{_STEM}/SKILL\.md": r"\g<at>\g<own>/skills/\g<stem>/SKILL.md",
    rf"{_ANY_FOLDER}\.claude/rules/(?P<stem>.+){_TEXT_EXTENSION}": r"\g<at>.claude/rules/\g<stem>.md",
    rf"{_ANY_FOLDER}\.cursor/rules/(?P<stem>.+){_TEXT_EXTENSION}": r"\g<at>.cursor/rules/\g<stem>.mdc",
    rf"{_ANY_FOLDER}\.cursor/(?:rule/)?{_STEM}\.mdc": r"\g<at>.cursor/rules/\g<stem>.mdc",
    rf"{_ANY_FOLDER}\.cursorrules/{_STEM}\.mdc": r"\g<at>.cursor/rules/\g<stem>.mdc",
    rf"{_ANY_FOLDER}\.github/instructions/(?P<stem>.+?)(?i:[-_.]instructions?)?{_TEXT_EXTENSION}": (
        r"\g<at>.github/instructions/\g<stem>.instructions.md"
    ),
    rf"{_ANY_FOLDER}\.agents/instructions/(?P<stem>.+){_TEXT_EXTENSION}": r"\g<at>.agents/instructions/\g<stem>.md",
    rf"{_ANY_FOLDER}\.agents/agents/(?:.+/)?{_STEM}(?:\.agent)?\.md": r"\g<at>.agents/agents/\g<stem>.agent.md",
    rf"{_NEAR_GITHUB}(?i:copilot-instructions\.md)": ".github/copilot-instructions.md",
    rf"{_NEAR_GITHUB}{_STEM}\.instructions\.md": r".github/instructions/\g<stem>.instructions.md",
    rf"{_NEAR_GITHUB}{_STEM}\.agent\.md": r".github/agents/\g<stem>.agent.md",
    rf"\.github/(?:prompt/)?{_STEM}\.prompt\.md": r".github/prompts/\g<stem>.prompt.md",
    rf"{_ANY_FOLDER}(?P<stem>AGENTS|GEMINI)\.(?:local|override)\.md": r"\g<at>\g<stem>.md",
    rf"{_ANY_FOLDER}{re.escape(OTHER_TOOLS_FILE)}": r"\g<at>AGENTS.md",
    r"INTENT\.md": ".agents/INTENT.md",
}
"""Each usual mistake as a pattern for a path from the root, with the path that was meant. The first match wins."""


def is_misplaced(problem: Problem) -> bool:
    """Whether the problem is that a file has the wrong name or folder."""
    return problem.code in (Code.NEVER_LOADS, Code.SKILL_DROPPED) and problem.key in KEYS


def problems(project: Project, asked: Sequence[Context]) -> Iterator[tuple[str, Problem]]:
    """Yield the id of each agent that misses a file which was meant for it, with the problem."""
    for path in project.tree().candidate_files:
        candidate = SOURCES.classify(project.root, path)
        if candidate is None:
            continue
        is_misspelt = with_right_name(path) is not None
        if not is_misspelt and (candidate.readers or is_about_its_folder(path)):
            continue
        missing_it = [context for context in asked if not _is_read(context, path)]
        if len(missing_it) < len(asked) and not candidate.readers:  # A setting points one agent at it.
            continue
        meant_path = _path_that_was_meant(path)
        meant = SOURCES.classify(project.root, meant_path) if meant_path else None
        if meant_path is None or meant is None:
            continue
        readers = SOURCES.meant_for(project.root, meant_path) or meant.readers
        is_main_file = is_misspelt or paths.name(path) == OTHER_TOOLS_FILE
        for context in missing_it:
            disk, working_dir = project.disk(context.scenario), context.scenario.working_dir
            if is_main_file and (context.agent in candidate.readers or _is_harmless(disk, candidate, meant)):
                continue
            is_in_reach = paths.is_within(meant.base, working_dir) or paths.is_within(working_dir, meant.base)
            if context.agent in readers and is_in_reach and disk.is_file(candidate.path):
                yield context.agent, _problem(disk, candidate, path, meant_path, is_taken=disk.is_file(meant.path))


def _path_that_was_meant(path: str) -> str | None:
    """Return None where the file may just as well be a document, or an entry in a collection of examples."""
    if corrected := with_right_name(path):
        candidate = SOURCES.classify("/", corrected)
        return corrected if candidate and candidate.readers else _path_that_was_meant(corrected)
    for pattern, replacement in _MISTAKES.items():
        if match := re.fullmatch(pattern, path):
            return match.expand(replacement)
    return None


def _is_read(context: Context, path: str) -> bool:
    file_status = context.file_statuses.get(path)
    return file_status is not None and file_status.status is not Status.IGNORED


def _is_harmless(disk: Disk, misnamed: Candidate, meant: Candidate) -> bool:
    """Whether a file with nearly the name of a main instruction file loses nothing by being unread.

    That holds for a skill's support file, an agent definition, and a file that the rightly named one covers.
    """
    folders = paths.parent(misnamed.path).split("/")
    if any(SOURCES.is_agents_folder(name) and below == "skills" for name, below in pairwise(folders)):
        return True
    try:
        content = disk.content(misnamed.path)
        header, _ = content.parsed(front_matter.read)
        if "name" in header.values:
            return True
        meant_text = disk.content(meant.path).data
    except OSError:
        return False
    text = content.data.strip()
    is_repeated_there = text in meant_text
    is_named_there = paths.name(misnamed.path).encode() in meant_text
    is_only_an_import = text == b"@" + paths.name(meant.path).encode()
    return is_repeated_there or is_named_there or is_only_an_import


def _problem(disk: Disk, candidate: Candidate, path: str, meant_path: str, *, is_taken: bool) -> Problem:
    """`is_taken` says whether there already is a file at `meant_path`."""
    if paths.parent(meant_path) == paths.parent(path):
        key, where, fix = "name", "of this name", f"Rename it to {paths.name(meant_path)}."
    else:
        key, where, fix = "folder", "in this place", f"Move it to {meant_path}."
    if is_taken:
        fix = f"Move its text into {meant_path}."

    is_for_other_tools = paths.name(path) == OTHER_TOOLS_FILE
    if is_for_other_tools:
        effect, cause = f"None of these agents reads a file named {OTHER_TOOLS_FILE}, though some other tools do", ""
    elif candidate.readers:
        effect = "This file does not load where letter case counts"
        cause = f"its name is not `{paths.name(meant_path)}`"
    else:
        effect, cause = "This file is never sent", f"no agent looks for one {where}"

    is_personal = ".local." in paths.name(path)
    may_be_a_spare = is_taken and with_right_name(path) is not None
    may_be_notes = candidate.kind is FileKind.SKILL and _may_be_notes(disk, candidate.path)
    may_be_intended = is_personal or is_for_other_tools or may_be_a_spare or may_be_notes
    return Problem(Code.NEVER_LOADS, path, key, effect, fix, is_hint=may_be_intended, cause=cause)


def _may_be_notes(disk: Disk, path: str) -> bool:
    """Whether a file among skills has neither a skill's name nor front matter."""
    if paths.name(path).lower() == "skill.md":
        return False
    try:
        header, _ = disk.content(path).parsed(front_matter.read)
    except OSError:
        return True
    return not header.present
