"""From flaws to findings: one cause is one finding, however many agents, links and copies it hits."""

import re
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import replace

from whatloads import paths
from whatloads.agents.registry import SOURCES
from whatloads.disk.disk import Disk
from whatloads.findings import duplicates, skill_format
from whatloads.findings.codes import ERRORS
from whatloads.findings.finding import Finding, Severity
from whatloads.findings.gather import Raised
from whatloads.model import Code
from whatloads.wording import plural

_GRAVITY = {severity: rank for rank, severity in enumerate(Severity)}
_FEWEST_COPIES = 5
_OF_A_CROWD = ("budget", duplicates.BY_THE_AGENT)
"""Causes that lie in no one of the files that they hit."""
_CONSEQUENCES = (
    Code.AGENT_REFUSES,
    Code.SKILL_DROPPED,
    Code.NEVER_LOADS,
    Code.UNSCOPED_RULE,
    Code.TRUNCATED,
    Code.GARBLED_TEXT,
)
"""What becomes of a faulty file. A breach of the skill format that has such a consequence is reported as that."""


def merged(raised: Sequence[Raised], agents: Sequence[str], is_ignored: Callable[[Finding], bool]) -> list[Finding]:
    """Return one finding for each cause. It is as grave as it would be for any one of its agents alone."""
    by_key: dict[Hashable, list[Raised]] = {}
    for each in _traced_to_front_matter(raised):
        by_key.setdefault(each.key, []).append(each)
    groups: list[list[Raised]] = []
    by_path: dict[str, list[list[Raised]]] = {}
    by_line: dict[tuple[str, int | None], list[list[Raised]]] = {}
    for group in sorted(by_key.values(), key=lambda group: _clearest(group).is_vague):
        clearest = _clearest(group)
        in_the_file = by_path.setdefault(clearest.problem.path, [])
        on_the_line = by_line.setdefault((clearest.problem.path, clearest.problem.line), [])
        earlier = in_the_file if clearest.is_vague else on_the_line
        if same := next((other for other in earlier if _is_same_fault(other, group)), None):
            same += group
            continue
        groups.append(group)
        if clearest.problem.code in _CONSEQUENCES:
            in_the_file.append(group)
            on_the_line.append(group)
    return _without_echoes([_finding(group, agents) for group in groups], is_ignored)


def _finding(group: list[Raised], agents: Sequence[str]) -> Finding:
    problem = _clearest(group).problem
    severity = Severity.HINT if problem.is_hint else Severity.ERROR if problem.code in ERRORS else Severity.WARNING
    hit = _in_order({each.agent for each in group}, agents)
    message, fix = (re.sub(r"[\r\n]+", " ", text) for text in (problem.message, problem.fix))
    return Finding(problem.code, severity, problem.path, problem.line, hit, message, fix, problem.key)


def _clearest(group: list[Raised]) -> Raised:
    """Return the flaw that words the finding and sets its severity, so a hint never speaks for a warning."""
    return min(group, key=lambda each: (each.problem.is_hint, each.is_vague, each.problem.line is None))


def _is_same_fault(group: list[Raised], others: list[Raised]) -> bool:
    """Agents that fail alike on one line may each have their own words for it."""
    one, other = _clearest(group), _clearest(others)
    if one.problem.code not in _CONSEQUENCES or {each.agent for each in group} & {each.agent for each in others}:
        return False
    is_alike = one.problem.code is other.problem.code
    is_there = one.problem.line is not None and one.problem.line == other.problem.line
    if other.is_vague:
        return (is_alike or is_there) and not one.problem.is_hint
    return is_alike and is_there


def _traced_to_front_matter(raised: Sequence[Raised]) -> Iterator[Raised]:
    """Where a skill's front matter cannot be read, some agents say so, and others only miss its keys."""
    breaches = (each.problem for each in raised if each.problem.code is Code.SKILL_FORMAT)
    unreadable = {problem.path: problem for problem in breaches if problem.key in skill_format.UNREADABLE}
    for each in raised:
        problem, root = each.problem, unreadable.get(each.problem.path)
        if root and problem.code is Code.SKILL_DROPPED and (each.is_vague or problem.key.startswith("missing:")):
            each = each._replace(problem=replace(problem, key=root.key, fix=root.fix, line=root.line), is_vague=True)
        yield each


def _without_echoes(findings: list[Finding], is_ignored: Callable[[Finding], bool]) -> list[Finding]:
    """Drop a breach of the skill format that another finding reports with its consequence.

    If that finding is milder or is ignored, the breach stays for the agents that it does not name.
    """
    consequences: dict[Hashable, list[Finding]] = {}
    for finding in findings:
        if finding.code in (*_CONSEQUENCES, Code.IGNORED_SETTING):
            consequences.setdefault((finding.path, finding.cause), []).append(finding)
            consequences.setdefault((finding.path, finding.line or 0), []).append(finding)
        if finding.code is Code.TRUNCATED:
            consequences.setdefault((finding.path, skill_format.LENGTH), []).append(finding)
    kept = []
    for finding in findings:
        if finding.code is not Code.SKILL_FORMAT:
            kept.append(finding)
            continue
        others = [other for key in (finding.cause, finding.line) for other in consequences.get((finding.path, key), ())]
        if any(other.is_at_least(finding.severity) and not is_ignored(other) for other in others):
            continue
        told = {agent for other in others for agent in other.agents}
        if untold := tuple(agent for agent in finding.agents if agent not in told):
            kept.append(replace(finding, agents=untold))
    return kept


def without_links(
    findings: Iterable[Finding], disk: Disk, naming: paths.Naming, agents: Sequence[str]
) -> list[Finding]:
    """A link is mended with its target."""
    by_file: dict[Hashable, list[Finding]] = {}
    for finding in findings:
        by_file.setdefault((finding.code, finding.cause, disk.real(naming.locate(finding.path))), []).append(finding)
    groups = (sorted(group, key=lambda each: _is_linked(disk, naming, each.path)) for group in by_file.values())
    return [_as_one(group, agents) for group in groups]


def at_tracked_files(finding: Finding, disk: Disk, naming: paths.Naming) -> Finding:
    """Name the files that git tracks, in place of paths through a linked folder, which a code review cannot show."""
    path, *copies = dict.fromkeys(_tracked_path(disk, naming, path) for path in (finding.path, *finding.copies))
    message = finding.message
    if path != finding.path and finding.cause in ("name", "folder"):  # its message is about the agent's path
        message = f"{message.removesuffix('.')} (the agent finds it as {finding.path})."
    return replace(finding, path=path, copies=tuple(copies), message=message)


def _tracked_path(disk: Disk, naming: paths.Naming, shown: str) -> str:
    if paths.is_outside(shown):
        return shown
    own_path = disk.own_path(naming.locate(shown))
    return naming.show(own_path) if paths.is_within(own_path, naming.root) else shown


def folded(findings: Iterable[Finding], disk: Disk, naming: paths.Naming, agents: Sequence[str]) -> list[Finding]:
    """A generator's many copies are mended at their source, and a full index as a whole."""
    by_text: dict[Hashable, list[Finding]] = {}
    for finding in findings:
        by_text.setdefault(_likeness(finding, disk, naming), []).append(finding)
    found = []
    for group in by_text.values():
        if len(group) < _FEWEST_COPIES:
            found += group
        else:
            finding = _as_one(sorted(group, key=lambda each: (each.path.count("/"), each.path)), agents)
            others = plural(len(group) - 1, "other file" if _is_of_a_crowd(finding, disk, naming) else "identical file")
            found.append(replace(finding, message=f"{finding.message[:-1]} (likewise {others})."))
    return found


def ordered(findings: Iterable[Finding]) -> tuple[Finding, ...]:
    return tuple(sorted(findings, key=lambda f: (_GRAVITY[f.severity], f.path, f.line or 0, f.code, f.cause)))


def _as_one(group: list[Finding], agents: Sequence[str]) -> Finding:
    first, *others = group
    if not others:
        return first
    gravest = min(group, key=lambda each: _GRAVITY[each.severity])
    copies = (*first.copies, *(path for other in others for path in (other.path, *other.copies)))
    hit = _in_order({agent for each in group for agent in each.agents}, agents)
    return replace(gravest, path=first.path, agents=hit, copies=copies)


def _likeness(finding: Finding, disk: Disk, naming: paths.Naming) -> Hashable:
    if _is_of_a_crowd(finding, disk, naming):
        return finding.code, finding.severity, finding.agents, finding.cause in _OF_A_CROWD
    candidate = SOURCES.classify(naming.root, finding.path)
    try:
        data = disk.content(naming.locate(finding.path)).data
    except OSError:
        return finding
    place = paths.relative(candidate.path, candidate.base) if candidate else finding.path
    return finding.code, finding.cause, place, data


def _is_of_a_crowd(finding: Finding, disk: Disk, naming: paths.Naming) -> bool:
    """An agent that sends both a link and its target does so in every folder."""
    if finding.code is Code.DUPLICATE_TEXT and finding.cause.startswith("by:"):
        one, other = (disk.real(naming.locate(path)) for path in (finding.path, finding.cause.removeprefix("by:")))
        return one == other
    return finding.cause in _OF_A_CROWD


def _is_linked(disk: Disk, naming: paths.Naming, path: str) -> bool:
    return disk.real(naming.locate(path)) != naming.locate(path)


def _in_order(hit: set[str], agents: Sequence[str]) -> tuple[str, ...]:
    return tuple(agent for agent in agents if agent in hit)
