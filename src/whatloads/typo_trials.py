"""Names the typo that makes an agent misread a file.

Agents forgive different typos, so the context is built again with the typos corrected. A typo is reported only if
its correction makes a difference to that agent.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple
from weakref import WeakKeyDictionary

from whatloads import paths
from whatloads.agents.registry import AGENTS, PROFILES, SOURCES
from whatloads.disk.disk import Disk
from whatloads.engine.problems import parse_errors, typos
from whatloads.engine.problems.headers import SENT_ON_EVERY_TURN
from whatloads.engine.problems.typos import MisspeltKey, Typo, TypoSearch
from whatloads.engine.scoping import Reach, Role
from whatloads.errors import UsageError
from whatloads.formats import kinds
from whatloads.formats.corrections import CorrectTypo
from whatloads.model import Code, Context, Evidence, FileStatus, Notice, Problem, Status
from whatloads.scenario import Scenario

_SETTINGS_ENDINGS = tuple(f".{ending}" for ending in kinds.SETTINGS)
_ASSUMPTION = "(assumed, because the agent has not been recorded and its documentation does not say)"

_files_without_typos: WeakKeyDictionary[Disk, dict[TypoSearch, set[str]]] = WeakKeyDictionary()
"""The shown paths that a search need not see again. A `Disk` is replaced when a file changes, and its entry goes."""


class _Scope(NamedTuple):
    """What decides when a rule loads. A file that is no rule has neither."""

    reach: Reach | None = None
    patterns: Sequence[Sequence[str]] = ()


@dataclass(frozen=True, slots=True)
class _MisreadFile:
    """A file with a typo that makes a difference to the agent."""

    path: str
    typo: Typo
    loses_its_scope: bool
    """Whether it is a rule that always loads because of the typo."""
    problems_once_corrected: Sequence[Problem]
    correction: CorrectTypo | None


def explained(context: Context, disk: Disk, ask: Callable[[Scenario], Context], *, audit: bool) -> Context:
    """Return the context with its typos named. `ask` must build a context in the way that `context` was built."""
    misread_files = [
        file for trial in _trials(_find_typos(context, disk)) for file in _try_correcting(context, disk, ask, trial)
    ]
    if not misread_files:
        return context
    typo_by_path = {file.path: file.typo for file in misread_files}
    statuses = (_with_typo(file_status, typo_by_path.get(file_status.path)) for file_status in context.files)
    notices = (
        Notice(f"A setting has no effect: {_without_backticks(typo.cause)}.", path, typo.line)
        for path, typo in typo_by_path.items()
        if path not in context.file_statuses
    )
    return replace(
        context,
        files=tuple(statuses),
        notices=(*context.notices, *notices),
        problems=_problems_with_typos(context, misread_files) if audit else context.problems,
    )


# Finding the typos that make a difference


def _find_typos(context: Context, disk: Disk) -> dict[str, list[Typo]]:
    """Return the typos in the files that the agent reads, by their shown paths."""
    search = typos.search_for(PROFILES[context.agent].keys, SOURCES.familiar_keys(context.agent))
    clean = _files_without_typos.setdefault(disk, {}).setdefault(search, set())
    settings_files = [
        lookup.path for lookup in context.lookups if lookup.present and lookup.path.endswith(_SETTINGS_ENDINGS)
    ]
    other_files = [
        file.path
        for file in context.files
        if file.path not in clean and file.status is not Status.IGNORED and not file.link
    ]
    over_a_limit = {hit.path for hit in context.limits_hit}
    typos_by_path = {}
    for path in (*settings_files, *other_files):
        if path in clean or path in over_a_limit:
            continue
        if in_the_file := _typos_in(search, disk, context.naming.locate(path)):
            typos_by_path[path] = in_the_file
        else:
            clean.add(path)
    return typos_by_path


def _typos_in(search: TypoSearch, disk: Disk, path: str) -> list[Typo]:
    try:
        content = disk.content(path)
    except OSError:
        return []
    return content.parsed(search.in_settings if _is_settings_file(path) else search.in_header)


def _trials(typos_by_path: Mapping[str, Sequence[Typo]]) -> list[dict[str, Typo]]:
    """Group the typos that can be corrected together. A settings file affects all other files, so it is tried alone."""
    in_front_matter: defaultdict[int, dict[str, Typo]] = defaultdict(dict)
    in_settings = []
    for path, in_the_file in typos_by_path.items():
        for position, typo in enumerate(in_the_file):
            if _is_settings_file(path):
                in_settings.append({path: typo})
            else:
                in_front_matter[position][path] = typo
    return [*in_front_matter.values(), *in_settings]


def _try_correcting(
    context: Context, disk: Disk, ask: Callable[[Scenario], Context], typo_by_path: Mapping[str, Typo]
) -> list[_MisreadFile]:
    corrected = _with_contents(context, ask, {path: typo.corrected for path, typo in typo_by_path.items()})
    if corrected is None:
        return []
    remaining_problems = _by_path(corrected.problems)
    misread_files = []
    for path, typo in typo_by_path.items():
        written = _scope(context, disk, path)
        meant = _scope(context, disk, path, typo.corrected)
        if written != meant or _outcome(context, path, typo) != _outcome(corrected, path, typo):
            loses_its_scope = written.reach is Reach.ALWAYS and meant.reach is Reach.MATCHING
            correction = _correction(disk, context.naming.locate(path), typo)
            misread_files.append(_MisreadFile(path, typo, loses_its_scope, remaining_problems[path], correction))
    real_keys = _with_real_keys(context, disk, ask, misread_files)
    return [file for file in misread_files if file.path not in real_keys]


def _correction(disk: Disk, path: str, typo: Typo) -> CorrectTypo | None:
    """Keys of settings are found by their looks alone. If several are wrong, some may not be keys at all."""
    if _is_settings_file(path):
        written, meant = (re.split(rb"[:=]", data) for data in (disk.content(path).data, typo.corrected))
        if sum(old != new for old, new in zip(written, meant, strict=True)) != 1:
            return None
    return CorrectTypo(typo.corrected)


def _with_real_keys(
    context: Context, disk: Disk, ask: Callable[[Scenario], Context], files: Iterable[_MisreadFile]
) -> set[str]:
    """Return the files whose suspected key has an effect as it is written, and so is no typo."""
    keys = {file.path: file.typo for file in files if isinstance(file.typo, MisspeltKey)}
    if not keys:
        return set()
    without = _with_contents(context, ask, {path: key.meaningless for path, key in keys.items()})
    return {
        path
        for path, key in keys.items()
        if without is None
        or _scope(context, disk, path) != _scope(context, disk, path, key.meaningless)
        or _outcome(context, path, key) != _outcome(without, path, key)
    }


def _with_contents(context: Context, ask: Callable[[Scenario], Context], files: Mapping[str, bytes]) -> Context | None:
    drafts = tuple((context.naming.locate(path), data) for path, data in files.items())
    try:
        return ask(replace(context.scenario, drafts=context.scenario.drafts + drafts))
    except UsageError:
        return None


def _scope(context: Context, disk: Disk, path: str, data: bytes | None = None) -> _Scope:
    """Return the scope of a rule, or the one that it would have if it held `data`."""
    scoping, absolute = AGENTS[context.agent].scoping, context.naming.locate(path)
    if scoping is None or not _is_rule(context, path):
        return _Scope()
    scope = scoping.read(absolute, disk.content(absolute).data if data is None else data)
    return _Scope(scope.reach, scope.patterns)


def _is_rule(context: Context, path: str) -> bool:
    scoping = AGENTS[context.agent].scoping
    if scoping is None or path not in context.file_statuses:
        return False
    location = scoping.locate(context, context.naming.locate(path))
    return location is not None and location.role is Role.RULE


def _outcome(context: Context, path: str, typo: Typo) -> object:
    """Return a value that differs between two contexts if the file has a different effect in them.

    Front matter is sometimes sent as it is written, so the characters of the typo itself are left out.
    """
    if _is_settings_file(path):
        return _with_right_keys(context.prompt, typo).lower(), [file_status.status for file_status in context.files]
    file_status = context.file_statuses.get(path)
    if file_status is None:
        return None
    parts = context.parts_of(path)
    text = "".join(part.text for part in parts) if parts else file_status.text or ""
    text = typos.without_odd_characters(_with_right_keys(text, typo))
    uses = [(skill.by_model, skill.by_typing) for skill in context.skills if skill.path == path]
    limits = [(each.tools, each.selectable) for each in context.agent_definitions if each.path == path]
    return file_status.status, re.sub(r"[\s:=]+", "", text.lower()), uses, limits


def _with_right_keys(text: str, typo: Typo) -> str:
    if not isinstance(typo, MisspeltKey):
        return text
    return re.sub(rf"\b(?:{re.escape(typo.name)}|{typos.MEANINGLESS_KEY})\b", typo.right_name, text)


# Naming them


def _with_typo(file_status: FileStatus, typo: Typo | None) -> FileStatus:
    if typo is None:
        return file_status
    if typo.key == parse_errors.LATE.key:
        # Many agents give this cause themselves. The fix names the typo too, and does not repeat them.
        remark = typo.fix
    else:
        remark = f"It is misread because {typo.cause} (line {typo.line})."
    return replace(file_status, reason=f"{file_status.reason} {_without_backticks(remark)}")


def _problems_with_typos(context: Context, misread_files: Iterable[_MisreadFile]) -> tuple[Problem, ...]:
    """Give the true cause and fix to each problem that a typo causes."""
    reported = _by_path(context.problems)
    replaced: set[Problem] = set()
    traced = []
    for file in misread_files:
        remaining = {(problem.code, problem.key) for problem in file.problems_once_corrected}
        caused = [problem for problem in reported[file.path] if (problem.code, problem.key) not in remaining]
        if own := [problem for problem in caused if problem.key == file.typo.key]:
            # The agent has found the typo itself, so its words stay.
            replaced.update(own)
            traced += [replace(problem, correction=problem.correction or file.correction) for problem in own]
            continue
        replaced.update(caused)
        consequences = [_own_problem(context, file)] if file.loses_its_scope or not caused else caused
        traced += [_traced_to(context, file, problem) for problem in consequences]
    return (*(problem for problem in context.problems if problem not in replaced), *traced)


def _own_problem(context: Context, file: _MisreadFile) -> Problem:
    """Describe what a typo does, without the agent's help."""
    if file.loses_its_scope:
        code, effect = Code.UNSCOPED_RULE, SENT_ON_EVERY_TURN
    elif _is_settings_file(file.path):
        code, effect = Code.IGNORED_SETTING, "A setting has no effect"
    else:
        code, effect = Code.IGNORED_SETTING, "Its front matter, or a part of it, has no effect"
    owners = () if paths.is_outside(file.path) else SOURCES.meant_for(context.naming.root, file.path)
    is_for_other_agents = bool(owners) and context.agent not in owners
    return Problem(code, file.path, file.typo.key, effect, file.typo.fix, is_hint=is_for_other_agents)


def _traced_to(context: Context, file: _MisreadFile, problem: Problem) -> Problem:
    typo = file.typo
    traced = replace(
        problem, cause=typo.cause, fix=typo.fix, line=typo.line, correction=file.correction, is_quirk=False
    )
    if AGENTS[context.agent].evidence in (Evidence.DOCUMENTED, Evidence.ASSUMED):
        return replace(traced, cause=f"{typo.cause} {_ASSUMPTION}", is_hint=True)
    return traced


def _by_path(problems: Iterable[Problem]) -> defaultdict[str, list[Problem]]:
    grouped = defaultdict(list)
    for problem in problems:
        grouped[problem.path].append(problem)
    return grouped


def _is_settings_file(path: str) -> bool:
    return path.endswith(_SETTINGS_ENDINGS)


def _without_backticks(text: str) -> str:
    """Problems mark code with backticks, whereas reasons and notices are plain text."""
    return text.replace("`", "")
