"""Which flaws are the team's concern. An agent that stumbles over a file written for another is mostly a hint."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from whatloads import config, paths
from whatloads.agents.registry import SOURCES
from whatloads.analysis.decoys import in_decoy_folder, is_build_output, is_decoy, may_be_a_sample
from whatloads.engine.near_misses import with_right_name
from whatloads.findings.duplicates import AGAIN
from whatloads.findings.gather import Raised
from whatloads.findings.sent import sent_by
from whatloads.model import Code, Context, Problem, Status
from whatloads.project import Project

_MATTERS_OF_DIALECT = (Code.DEAD_GLOB, Code.WIDE_GLOB, Code.UNSCOPED_RULE)


def relevant(project: Project, asked: Mapping[str, Context], raised: Sequence[Raised]) -> list[Raised]:
    """`asked` has each agent's answer to the question as it was put."""
    if not raised:
        return []
    used = _surely_used(project, asked)
    live = [each for each in raised if not _is_out_of_sight(project, each.problem, asked[each.agent])]
    kept = {each.key for each in live if _is_concern(project, asked, each)}
    # Once a flaw stands, it names all the agents that it hits.
    live = [each for each in live if each.key in kept]
    named = _named_in_texts(asked, {each.problem.path for each in live if _is_misplaced(each.problem)})
    return [
        each._replace(problem=replace(each.problem, is_hint=True))
        if (_is_misplaced(each.problem) and each.problem.path in named)
        or _is_price_of_a_bridge(project, asked, each)
        or _is_comment_in_a_skills_template(each.problem, asked[each.agent])
        or (each.agent not in used and _involves_anothers_file(project, each))
        else each
        for each in live
    ]


def _named_in_texts(asked: Mapping[str, Context], files: set[str]) -> set[str]:
    """A file that no agent loads may be one that another file tells the model to read."""
    texts = {sent for context in asked.values() for sent in sent_by(context)} if files else set()
    named = set()
    for path in files:
        ending = "/".join(path.split("/")[-2:])  # a bare name may be another file's
        if any(ending in (sent.text or "") and not sent.path.endswith(ending) for sent in texts):
            named.add(path)
    return named


def _is_price_of_a_bridge(project: Project, asked: Mapping[str, Context], raised: Raised) -> bool:
    """Whether a text comes twice only through an import or a link that another of the agents relies on."""
    if raised.problem.code is not Code.DUPLICATE_TEXT or not raised.other:
        return False
    disk, files = project.disk(asked[raised.agent].scenario), (raised.problem.path, raised.other)
    is_copy = raised.problem.key != AGAIN and len({disk.real(project.naming.locate(path)) for path in files}) > 1
    owners = {owner for path in files for owner in SOURCES.meant_for(project.root, path)}
    return not is_copy and raised.agent not in owners and not owners.isdisjoint(asked)


def _is_comment_in_a_skills_template(problem: Problem, context: Context) -> bool:
    """A template uses comments to tell the model what to fill in, and they are meant not to show on the page."""
    if problem.code is not Code.HIDDEN_TEXT or problem.key == "invisible":
        return False
    return any(map(SOURCES.is_agents_folder, problem.path.split("/"))) and may_be_a_sample(problem.path, context)


def _is_misplaced(problem: Problem) -> bool:
    return problem.code in (Code.NEVER_LOADS, Code.SKILL_DROPPED) and problem.key in ("name", "folder")


def _surely_used(project: Project, asked: Mapping[str, Context]) -> set[str]:
    """Those that someone named, or that have files of their own. An AGENTS.md alone shows none to be in use."""
    candidate_files = project.tree().candidate_files
    presumed = set(SOURCES.agents_with_files(project.root, candidate_files))
    if config.load(project.disk(), project.root).agents or not presumed <= set(asked):
        return set(asked)
    start = project.naming.show(project.working_dir)
    real = [path for path in candidate_files if not in_decoy_folder(path, start)]
    return set(SOURCES.agents_with_files(project.root, real, shared=False)) | (set(asked) - presumed)


def _is_out_of_sight(project: Project, problem: Problem, context: Context) -> bool:
    path = problem.path
    if paths.is_outside(path):
        return not context.scenario.home
    if _is_misplaced(problem) and may_be_a_sample(path, context):
        return True
    return is_decoy(path, context) or is_build_output(project.tree(), path, context)


def _involves_anothers_file(project: Project, raised: Raised) -> bool:
    problem = raised.problem
    is_invisible_text = problem.code is Code.HIDDEN_TEXT and problem.key == "invisible"
    if is_invisible_text or problem.code is Code.CREDENTIAL:  # a danger, whoever reads it
        return False
    other = raised.other or (problem.key.removeprefix("by:") if problem.key.startswith("by:") else "")
    involved = (SOURCES.meant_for(project.root, path) for path in (problem.path, other))
    return any(meant and raised.agent not in meant for meant in involved)


def _is_concern(project: Project, asked: Mapping[str, Context], raised: Raised) -> bool:
    problem, agent = raised.problem, raised.agent
    owners = SOURCES.meant_for(project.root, problem.path)
    if agent in owners or with_right_name(problem.path):
        return True
    if problem.code in _MATTERS_OF_DIALECT:
        return not any(owner in asked for owner in owners)
    if _is_misplaced(problem):
        file_statuses = (context.file_statuses.get(problem.path) for name, context in asked.items() if name != agent)
        return all(file_status is None or file_status.status is Status.IGNORED for file_status in file_statuses)
    return True
