"""Decides which problems concern the team.

A problem is dropped if nobody would want it fixed, as in a test's fixtures. It becomes a hint if it is probably
intended, or if an agent that the team may not use stumbles over a file that was written for another agent.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property

from whatloads import config, paths
from whatloads.agents.registry import SOURCES
from whatloads.checks import duplicate_text, hidden_text
from whatloads.checks.misplaced_files import is_misplaced
from whatloads.checks.sent_text import SentText, sent_texts
from whatloads.engine.sources import FileKind
from whatloads.model import Code, Context, Problem, Status
from whatloads.project import Project
from whatloads.skipped_folders import is_build_output, is_in_skipped_folder, is_skipped_file, may_be_a_sample

_GLOB_DIALECT_CODES = (Code.DEAD_GLOB, Code.WIDE_GLOB, Code.NARROW_GLOB, Code.UNSCOPED_RULE)
"""A rule can have these problems for one agent only because it is written in another agent's dialect."""


def relevant_problems(
    project: Project, asked: Mapping[str, Context], problems: Mapping[str, Sequence[Problem]]
) -> dict[str, list[Problem]]:
    """Filter and soften each agent's problems. `asked` has each agent's context for the user's own scenario."""
    relevance = _Relevance(project, asked)
    visible = [
        (agent, problem)
        for agent in problems
        for problem in problems[agent]
        if not relevance.is_skipped(agent, problem)
    ]
    # A problem that matters for one agent is kept for all that have it, so that its finding names them all.
    kept = {_identity(problem) for agent, problem in visible if relevance.matters(agent, problem)}
    relevant: dict[str, list[Problem]] = {agent: [] for agent in problems}
    for agent, problem in visible:
        if _identity(problem) in kept:
            if problem.working_dir == project.naming.show(asked[agent].scenario.working_dir):
                problem = replace(problem, working_dir=None)  # The reader is there already.
            relevant[agent].append(replace(problem, is_hint=True) if relevance.is_minor(agent, problem) else problem)
    return relevant


def _identity(problem: Problem) -> tuple[Code, str, str]:
    return problem.code, problem.path, problem.key


class _Relevance:
    def __init__(self, project: Project, asked: Mapping[str, Context]) -> None:
        self._project = project
        self._asked = asked

    def is_skipped(self, agent: str, problem: Problem) -> bool:
        """Whether the file is one that is not checked: a personal file, a sample, a fixture or build output."""
        path, context = problem.path, self._asked[agent]
        if paths.is_outside(path):
            return not context.scenario.home
        if is_misplaced(problem) and may_be_a_sample(path, context):
            return True
        return is_skipped_file(path, context) or is_build_output(self._project.tree(), path, context)

    def matters(self, agent: str, problem: Problem) -> bool:
        """Whether the problem is more than a sign that the file was written for another of the checked agents."""
        owners = self._owners(problem.path)
        if agent in owners or self._is_misspelt_main_file(problem.path):
            return True
        if problem.code in _GLOB_DIALECT_CODES:
            return not any(owner in self._asked for owner in owners)
        if is_misplaced(problem):
            others = (context.file_statuses.get(problem.path) for name, context in self._asked.items() if name != agent)
            return all(file_status is None or file_status.status is Status.IGNORED for file_status in others)
        return True

    def is_minor(self, agent: str, problem: Problem) -> bool:
        return (
            (is_misplaced(problem) and self._is_named_in_a_prompt(problem.path))
            or self._is_duplicate_that_another_agent_needs(agent, problem)
            or self._is_comment_in_a_skill_template(agent, problem)
            or (agent not in self._agents_in_use and self._involves_another_agents_file(agent, problem))
        )

    def _is_misspelt_main_file(self, path: str) -> bool:
        candidate = SOURCES.classify(self._project.root, path)
        is_main_file = candidate is not None and candidate.kind is FileKind.INSTRUCTIONS
        return is_main_file and SOURCES.with_right_name(self._project.root, path) is not None

    def _is_named_in_a_prompt(self, path: str) -> bool:
        """Whether another file may tell the model to read this one, which then need not load by itself."""
        ending = "/".join(path.split("/")[-2:])  # A bare name may be that of another file.
        return any(ending in (sent.text or "") and not sent.path.endswith(ending) for sent in self._sent_texts)

    def _is_duplicate_that_another_agent_needs(self, agent: str, problem: Problem) -> bool:
        """Whether a text is sent twice only through an import or a link on which another checked agent relies."""
        if problem.code is not Code.DUPLICATE_TEXT or not problem.related:
            return False
        disk = self._project.disk(self._asked[agent].scenario)
        files = (problem.path, problem.related)
        real_files = {disk.real(self._project.naming.locate(path)) for path in files}
        if problem.key != duplicate_text.IMPORTED_AGAIN and len(real_files) > 1:
            return False  # The text was copied, and no import or link is involved.
        owners = {owner for path in files for owner in self._owners(path)}
        return agent not in owners and not owners.isdisjoint(self._asked)

    def _is_comment_in_a_skill_template(self, agent: str, problem: Problem) -> bool:
        """A template uses comments to tell the model what to fill in, and they are meant not to show on the page."""
        if problem.code is not Code.HIDDEN_TEXT or problem.key == hidden_text.INVISIBLE_KEY:
            return False
        is_in_agents_folder = any(map(SOURCES.is_agents_folder, problem.path.split("/")))
        return is_in_agents_folder and may_be_a_sample(problem.path, self._asked[agent])

    def _involves_another_agents_file(self, agent: str, problem: Problem) -> bool:
        is_invisible_text = problem.code is Code.HIDDEN_TEXT and problem.key == hidden_text.INVISIBLE_KEY
        if is_invisible_text or problem.code is Code.CREDENTIAL:
            return False  # These are dangerous, whichever agent reads them.
        files = filter(None, (problem.path, _competing_file(problem)))
        return any(owners and agent not in owners for owners in map(self._owners, files))

    def _owners(self, path: str) -> Sequence[str]:
        """Return the agents for which a file was written, going by its name and folder."""
        return SOURCES.meant_for(self._project.root, path)

    @cached_property
    def _agents_in_use(self) -> set[str]:
        """The agents that someone named, or that have files of their own. An AGENTS.md alone proves none in use."""
        project, checked = self._project, set(self._asked)
        candidate_files = project.tree().candidate_files
        presumed = set(SOURCES.agents_with_files(project.root, candidate_files))
        if config.load(project.disk(), project.root).agents or not presumed <= checked:
            return checked
        working_dir = project.naming.show(project.working_dir)
        real_files = [path for path in candidate_files if not is_in_skipped_folder(path, working_dir)]
        return set(SOURCES.agents_with_files(project.root, real_files, shared=False)) | (checked - presumed)

    @cached_property
    def _sent_texts(self) -> set[SentText]:
        return {sent for context in self._asked.values() for sent in sent_texts(context)}


def _competing_file(problem: Problem) -> str | None:
    """Return the file that wins over the problem's own, or that sends its text again."""
    return problem.related if problem.code in (Code.SHADOWED, Code.DUPLICATE_TEXT) else None
