"""Finds what some corrections make worse, for every agent that reads the files, whether or not it is being checked."""

import re
from collections.abc import Collection, Iterator
from urllib.parse import quote

from whatloads import config, paths
from whatloads.agents.registry import AGENTS, SOURCES
from whatloads.checks.fixes.draft import Draft
from whatloads.edits.file_changes import FileChange, is_name_taken
from whatloads.engine.scoping import Reach
from whatloads.formats import kinds
from whatloads.formats.text import decode
from whatloads.globs.rules import rules_of
from whatloads.model import Code, Problem, Status
from whatloads.project import Project

_LOSSES = (Code.NEVER_LOADS, Code.SKILL_DROPPED)
"""A file that an agent does not get at all is no worse off if the cause changes."""
_WASTE = (Code.UNSCOPED_RULE, Code.DUPLICATE_TEXT)
_LONGEST_REFERENCE = 1000


def harmed_files(before: Draft, after: Draft, changed: Collection[str]) -> set[str]:
    """Return the files that are worse off. A test that begins to fail counts for the configuration file."""
    harmed: set[str] = set()
    for agent in _readers(before, after, changed):
        harmed.update(_harmed_for(agent, before, after, changed))
    if after.failed_tests - before.failed_tests:
        harmed.add(config.FILE_NAME)
    return harmed


def pushes_a_file_out(before: Draft, after: Draft, changed: Collection[str]) -> bool:
    """Whether another file is lost from a new chat, as when an index is full. It is far quicker than `harmed_files`."""
    for agent in before.inspection.agents:
        known = _problems(before, agent)
        for problem in after.inspection.context(agent).problems:
            file = after.file_at(problem.path)
            if problem.code in _LOSSES and file not in changed and (problem.code, file, "") not in known:
                return True
    return False


def _readers(before: Draft, after: Draft, changed: Collection[str]) -> list[str]:
    """Return the checked agents, and those that read a changed file from any folder, by either name or by a link."""
    project = before.project
    files = {*changed, *(after.changes[file].new_path for file in changed)}
    names = set(files)
    for link in project.tree().possible_links:
        target = before.file_at(link)
        names.update(link + file.removeprefix(target) for file in files if paths.is_within(file, target))
    candidates = filter(None, (SOURCES.classify(project.root, name) for name in names))
    by_place = {*before.inspection.agents, *(agent for candidate in candidates for agent in candidate.readers)}

    def reads_by_setting_or_import(agent: str) -> bool:
        context = before.inspection.context(agent)
        read = {file.path for file in context.files if file.status is not Status.IGNORED}
        return not names.isdisjoint(read | {lookup.path for lookup in context.lookups})

    return [agent for agent in AGENTS if agent in by_place or reads_by_setting_or_import(agent)]


def _harmed_for(agent: str, before: Draft, after: Draft, changed: Collection[str]) -> Iterator[str]:
    old_problems, new_problems = _problems(before, agent), _problems(after, agent)
    is_agent_in_use = agent in before.agents_in_use or agent in after.agents_in_use
    reached_before = _files_that_reach_the_model(before, agent)
    # The agent misread these files, so it is the purpose of the fix that it now treats them differently.
    repaired = {file for _, file, _ in old_problems.keys() - new_problems.keys() if file in changed}

    for identity, problem in new_problems.items():
        _, file, _ = identity
        if identity in old_problems and (problem.is_hint or not old_problems[identity].is_hint):
            continue
        was_hidden = file in repaired or (file in changed and file not in reached_before)
        if not (was_hidden and _is_tolerable(problem, is_agent_in_use=is_agent_in_use)):
            yield file

    yield from reached_before - _files_that_reach_the_model(after, agent) - repaired
    new_scopes = _scopes(after, agent)
    for file, patterns in _scopes(before, agent).items():
        if file not in repaired and new_scopes.get(file) != patterns:
            yield file


def _is_tolerable(problem: Problem, *, is_agent_in_use: bool) -> bool:
    """Whether a problem may take the place of a worse one, which kept the agent from reading the file properly."""
    if problem.code is Code.SKILL_FORMAT:  # The file had this fault all along.
        return True
    return problem.is_hint and not (is_agent_in_use and problem.code in (*_LOSSES, *_WASTE))


def _problems(draft: Draft, agent: str) -> dict[tuple[Code, str, str], Problem]:
    hints_first = sorted(draft.inspection.problems(agent), key=lambda problem: not problem.is_hint)
    return {
        (problem.code, draft.file_at(problem.path), "" if problem.code in _LOSSES else problem.key): problem
        for problem in hints_first
    }


def _files_that_reach_the_model(draft: Draft, agent: str) -> set[str]:
    files = draft.inspection.context(agent).files
    return {draft.file_at(file.path) for file in files if file.status.reaches_the_model}


def _scopes(draft: Draft, agent: str) -> dict[str, tuple[str, ...]]:
    """Return the patterns of each rule whose patterns decide when it loads."""
    rules = rules_of(draft.project, draft.inspection.context(agent), with_tokens=False)
    scoped = (rule for rule in rules if rule.scope.reach is Reach.MATCHING and rule.scope.patterns)
    return {draft.file_at(rule.path): tuple(rule.scope.patterns) for rule in scoped}


def can_be_renamed(project: Project, change: FileChange) -> bool:
    """Whether the new name is free, git treats both names alike, and no link or text refers to the old one."""
    disk, tree, path = project.disk(), project.tree(), paths.child(project.root, change.path)
    if is_name_taken(paths.name(path), paths.name(change.new_path), disk.names(paths.parent(path))):
        return False
    if bool(tree.ignored_part(change.path)) != bool(tree.ignored_part(change.new_path)):
        return False
    if any(disk.real(paths.child(project.root, link)) == path for link in tree.possible_links):
        return False
    texts = (file for file in tree.files if paths.extension(file) in (*kinds.PROSE, *kinds.SETTINGS))
    others = {*texts, *tree.candidate_files} - {change.path}
    return not any(_refers_to(project, other, change.path) for other in sorted(others))


def _refers_to(project: Project, file: str, target: str) -> bool:
    """Whether a file names the target from its own folder or the root, or by the last few names of its path."""
    try:
        data = project.disk().content(paths.child(project.root, file)).data
    except OSError:
        return False
    text, name, absolute = decode(data), paths.name(target), paths.child(project.root, target)
    folder = paths.parent(paths.child(project.root, file))
    for spelling in {name, quote(name, errors="replace")}:
        for match in re.finditer(rf"{re.escape(spelling)}(?![\w-]|\.\w)", text):
            text_before = text[max(0, match.start() - _LONGEST_REFERENCE) : match.start()]
            written = re.split(r"[^\w./-]", text_before)[-1] + name
            is_the_end_of_its_path = "/" in written and f"/{target}".endswith(paths.join("/", written))
            places = (project.disk().real(paths.join(base, written)) for base in (folder, project.root))
            if is_the_end_of_its_path or absolute in places:
                return True
    return False
