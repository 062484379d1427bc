"""Names the typo over which an agent misreads a file.

Agents forgive different typos, so the agent is asked again with the file corrected. Only a difference is told.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace

from whatloads import paths
from whatloads.agents.registry import AGENTS, SOURCES
from whatloads.disk.disk import Disk
from whatloads.engine.problems import typos
from whatloads.engine.problems.typos import Typo
from whatloads.engine.scoping import Reach, Role
from whatloads.errors import UsageError
from whatloads.formats import kinds
from whatloads.model import Code, Context, Evidence, Notice, Problem, Status
from whatloads.scenario import Scenario

_SETTINGS = tuple(f".{ending}" for ending in kinds.SETTINGS)
_WORDS_OF = {
    "front-matter-position": re.compile(r"blank line|space stands|stands? (?:above|before)|open on line 1"),
    "key-case": re.compile("letter case"),
    "line-ends": re.compile("lone CR"),
    "key-space": re.compile("its colon"),
    "key-colon": re.compile("no colon follows|no space follows"),
    "odd-character": re.compile(r"\(U\+[0-9A-F]{4}\)"),
}
"""How an agent's own status or problem shows that it names the typo already."""
_A_GUESS = " (a guess, since the agent has not been recorded and its documents do not say)"


def explained(context: Context, disk: Disk, ask: Callable[[Scenario], Context], *, audit: bool) -> Context:
    """`ask` gives a context as `context` was made."""
    typo_of = dict(_typos(context, disk))
    # A settings file bears on all others, so each is tried alone.
    trials = [[path for path in typo_of if not path.endswith(_SETTINGS)]]
    trials += ([path] for path in typo_of if path.endswith(_SETTINGS))
    told = context
    for files in filter(None, trials):
        drafts = tuple((context.naming.locate(path), typo_of[path].corrected) for path in files)
        try:
            corrected = ask(replace(context.scenario, drafts=context.scenario.drafts + drafts))
        except UsageError:
            continue
        for path in files:
            read, meant = _scopes(context, disk, path, typo_of[path])
            is_unscoped = read[0] is Reach.ALWAYS and meant[0] is Reach.MATCHING
            if read != meant or _effect(context, path) != _effect(corrected, path):
                told = _in_the_file_status(told, path, typo_of[path])
                told = _in_a_problem(told, corrected, path, typo_of[path], is_unscoped=is_unscoped) if audit else told
    return told


def _typos(context: Context, disk: Disk) -> Iterator[tuple[str, Typo]]:
    judged = (
        file_status.path
        for file_status in context.files
        if file_status.status is not Status.IGNORED and not file_status.link
    )
    settings = (lookup.path for lookup in context.lookups if lookup.present and lookup.path.endswith(_SETTINGS))
    given_up = {hit.path for hit in context.limits_hit}
    for path in dict.fromkeys(path for path in (*settings, *judged) if path not in given_up):
        parser = typos.in_settings if path.endswith(_SETTINGS) else typos.in_header
        try:
            if typo := disk.content(context.naming.locate(path)).parsed(parser):
                yield path, typo
        except OSError:
            continue


def _effect(context: Context, path: str) -> object:
    """Less the typo itself, which shows wherever front matter is sent as it is."""
    if path.endswith(_SETTINGS):
        return context.prompt.lower(), [file_status.status for file_status in context.files]
    file_status = context.file_statuses.get(path)
    texts = [part.text for part in context.parts_of(path)] or [(file_status and file_status.text) or ""]
    return file_status and file_status.status, re.sub(
        r"[\s:=]+", "", typos.without_odd_characters("".join(texts)).lower()
    )


def _scopes(context: Context, disk: Disk, path: str, typo: Typo) -> list[tuple[Reach | None, tuple[str, ...]]]:
    """A rule's reach and patterns, as it is written and as it was meant."""
    scoping, absolute = AGENTS[context.agent].scoping, context.naming.locate(path)
    standing = scoping.standing(context, absolute) if scoping and path in context.file_statuses else None
    if not scoping or not standing or standing.role is not Role.RULE:
        return [(None, ())] * 2
    scopes = (scoping.read(absolute, data) for data in (disk.content(absolute).data, typo.corrected))
    return [(scope.reach, scope.patterns) for scope in scopes]


def _in_the_file_status(context: Context, path: str, typo: Typo) -> Context:
    cause = typo.cause.replace("`", "")
    if not (file_status := context.file_statuses.get(path)):
        notice = Notice(f"A setting has no effect: {cause}.", path, typo.line)
        return replace(context, notices=(*context.notices, notice))
    if _WORDS_OF[typo.kind].search(file_status.reason):
        return context
    told = replace(file_status, reason=f"{file_status.reason} It is misread because {cause} (line {typo.line}).")
    return replace(context, files=tuple(told if each is file_status else each for each in context.files))


def _in_a_problem(context: Context, corrected: Context, path: str, typo: Typo, *, is_unscoped: bool) -> Context:
    """A problem that the typo causes gets the true cause and fix; without one, the typo is a problem of its own."""
    staying = {(problem.code, problem.key) for problem in corrected.problems if problem.path == path}
    caused = [
        problem for problem in context.problems if problem.path == path and (problem.code, problem.key) not in staying
    ]
    if any(_WORDS_OF[typo.kind].search(problem.message + problem.fix) for problem in caused):
        return context
    owners = () if paths.is_outside(path) else SOURCES.meant_for(context.naming.root, path)
    is_borrowed = bool(owners) and context.agent not in owners
    lost = "A setting" if path.endswith(_SETTINGS) else "Its front matter, or a part of it,"
    own = Problem(Code.IGNORED_SETTING, path, typo.kind, f"{lost} has no effect.", "", is_hint=is_borrowed)
    to_reword = caused or [own]
    if is_unscoped:
        to_reword = [replace(own, code=Code.UNSCOPED_RULE, effect="This rule is sent on every turn")]
    is_assumption = AGENTS[context.agent].evidence in (Evidence.DOCUMENTED, Evidence.ASSUMED)
    others = (problem for problem in context.problems if problem not in caused)
    return replace(
        context, problems=(*others, *(_traced_to(typo, problem, is_assumption=is_assumption) for problem in to_reword))
    )


def _traced_to(typo: Typo, problem: Problem, *, is_assumption: bool) -> Problem:
    effect = problem.effect.removesuffix(".").partition(", because ")[0]
    cause = typo.cause + _A_GUESS if is_assumption else typo.cause
    return replace(
        problem, effect=effect, cause=cause, fix=typo.fix, line=typo.line, is_hint=problem.is_hint or is_assumption
    )
