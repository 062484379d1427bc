"""Turns problems into findings. One mistake is one finding, however many agents, links and copies it affects."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from whatloads import paths
from whatloads.agents.registry import SOURCES
from whatloads.checks import duplicate_text, misplaced_files, skill_format
from whatloads.checks.finding import Finding
from whatloads.checks.grouping import alike
from whatloads.disk.disk import Disk
from whatloads.model import Code, Problem
from whatloads.wording import plural

_FEWEST_TO_SUMMARIZE = 5
"""From this many files on, one file's words stand for all, even if the others' would name other paths or figures."""
_COLLECTIVE_KEYS = ("budget", "default", duplicate_text.REPEATED_BY_THE_AGENT)
"""The keys of problems that none of the affected files causes alone: a full index, say, or an agent's default."""
_CONSEQUENCES = (
    Code.AGENT_REFUSES,
    Code.SKILL_DROPPED,
    Code.NEVER_LOADS,
    Code.UNSCOPED_RULE,
    Code.TRUNCATED,
    Code.GARBLED_TEXT,
)
"""The codes that say what becomes of a file with a mistake, rather than what the mistake is."""
_WHOLE_OUTCOMES = (Code.AGENT_REFUSES, Code.SKILL_DROPPED, Code.NEVER_LOADS, Code.UNSCOPED_RULE)
"""With these codes the outcome is the same for every agent, however it is worded."""
_KEYS_OF_AN_AGENTS_RULES = ("name", "folder", "size", "budget", "by")
"""The cause of a problem with one of these keys is a rule of the agent's, rather than a fact about the file."""


def _claim(problem: Problem) -> Hashable:
    """Return what a problem says that may be false of another agent. Only problems with equal claims are merged."""
    is_about_the_file = problem.key.partition(":")[0] not in _KEYS_OF_AN_AGENTS_RULES
    if problem.code in _WHOLE_OUTCOMES and is_about_the_file:
        return problem.cause if problem.is_quirk else None, problem.working_dir
    return problem.effect, problem.cause, problem.working_dir, problem.attachment is None


def _merge_agents(problems: Mapping[str, Sequence[Problem]]) -> list[Finding]:
    """Return one finding for each mistake, given each agent's problems in the order in which agents are shown.

    A finding is as severe as it would be for any one of its agents alone.
    """
    groups = _join_same_mistakes(_group_by_key(problems))
    return [Finding(group.clearest_with_correction, _in_order(group.agents, problems)) for group in groups]


def in_display_order(findings: Iterable[Finding]) -> tuple[Finding, ...]:
    def order(finding: Finding) -> tuple[int, str, int, Code, str]:
        return finding.severity.rank, finding.path, finding.line or 0, finding.code, finding.problem.key

    return tuple(sorted(findings, key=order))


@dataclass(slots=True)
class _Group:
    """The problems that several agents have because of one mistake."""

    problems: list[Problem]
    agents: set[str]

    @property
    def clearest(self) -> Problem:
        """The problem that words the finding and sets its severity, so a hint never speaks for a warning."""
        return min(self.problems, key=lambda problem: (problem.is_hint, problem.is_vague, problem.line is None))

    @property
    def clearest_with_correction(self) -> Problem:
        """Another agent's problem may name the correction, since the mistake is the same."""
        clearest = self.clearest
        corrections = filter(None, (problem.correction for problem in (clearest, *self.problems)))
        return replace(clearest, correction=next(corrections, None))

    def has_same_mistake(self, other: "_Group") -> bool:
        """Whether `other` has different agents' words for the same mistake in the same file."""
        ours, theirs = self.clearest, other.clearest
        if ours.code not in _CONSEQUENCES or self.agents & other.agents:
            return False
        has_same_code = ours.code is theirs.code
        has_same_line = ours.line is not None and ours.line == theirs.line
        if theirs.is_vague:
            return (has_same_code or has_same_line) and not ours.is_hint
        return has_same_code and has_same_line and _claim(ours) == _claim(theirs)


def _group_by_key(problems: Mapping[str, Sequence[Problem]]) -> list[_Group]:
    unreadable_headers = {
        problem.path: problem
        for agents_problems in problems.values()
        for problem in agents_problems
        if problem.code is Code.SKILL_FORMAT and problem.key in skill_format.UNREADABLE_KEYS
    }
    groups: dict[Hashable, _Group] = {}
    for agent, agents_problems in problems.items():
        for problem in agents_problems:
            if header_problem := unreadable_headers.get(problem.path):
                problem = _traced_to_front_matter(problem, header_problem)
            group = groups.setdefault((problem.code, problem.path, problem.key, _claim(problem)), _Group([], set()))
            group.problems.append(problem)
            group.agents.add(agent)
    return list(groups.values())


def _traced_to_front_matter(problem: Problem, header_problem: Problem) -> Problem:
    """Give the true cause's key to an agent that only misses the keys of front matter that cannot be read."""
    if problem.code is Code.SKILL_DROPPED and (problem.is_vague or problem.key.startswith("missing:")):
        return replace(
            problem,
            key=header_problem.key,
            fix=header_problem.fix,
            correction=header_problem.correction,
            line=header_problem.line,
            is_vague=True,
        )
    return problem


def _join_same_mistakes(groups: Iterable[_Group]) -> list[_Group]:
    """Join groups whose keys differ though their mistake is the same. A vague one may join any in its file."""
    joined: list[_Group] = []
    by_path: dict[str, list[_Group]] = {}
    by_line: dict[tuple[str, int | None], list[_Group]] = {}
    for group in sorted(groups, key=lambda group: group.clearest.is_vague):
        problem = group.clearest
        in_the_file = by_path.setdefault(problem.path, [])
        on_the_line = by_line.setdefault((problem.path, problem.line), [])
        candidates = in_the_file if problem.is_vague else on_the_line
        if earlier := next((other for other in candidates if other.has_same_mistake(group)), None):
            earlier.problems += group.problems
            earlier.agents |= group.agents
            continue
        joined.append(group)
        if problem.code in _CONSEQUENCES:
            in_the_file.append(group)
            on_the_line.append(group)
    return joined


class FileMerger:
    """Merges the findings of different files that one edit would fix."""

    def __init__(self, disk: Disk, naming: paths.Naming, agents: Sequence[str]) -> None:
        self._disk = disk
        self._naming = naming
        self._agents = agents

    def merge_problems(
        self, problems: Mapping[str, Sequence[Problem]], is_ignored: Callable[[Finding], bool]
    ) -> list[Finding]:
        """Return one finding for each mistake in each real file, given each agent's problems."""
        return self._merge_links(self._merge_format_errors(_merge_agents(problems), is_ignored))

    def _merge_format_errors(self, findings: list[Finding], is_ignored: Callable[[Finding], bool]) -> list[Finding]:
        """Drop a `skill-format` finding if another finding reports the same mistake with its consequence.

        A `skill-dropped` hint takes its place as a warning, so that a real loss never ranks below a possible one. If
        another kind of finding is less severe, or is ignored, this one stays for the agents that it does not name.
        """
        format_errors = [finding for finding in findings if finding.code is Code.SKILL_FORMAT]
        kept = [finding for finding in findings if finding.code is not Code.SKILL_FORMAT]
        consequences: dict[str, list[Finding]] = {}
        for finding in kept:
            if finding.code in (*_CONSEQUENCES, Code.IGNORED_SETTING):
                consequences.setdefault(self._real(finding.path), []).append(finding)
        raised_to_warning: set[Finding] = set()
        for error in format_errors:
            others = [other for other in consequences.get(self._real(error.path), ()) if _results_from(other, error)]
            reported = [other for other in others if not is_ignored(other)]
            covered = {agent for other in others for agent in other.agents}
            remaining = tuple(agent for agent in error.agents if agent not in covered)
            if not remaining or any(other.is_at_least(error.severity) for other in reported):
                continue
            losses = [other for other in reported if other.code is Code.SKILL_DROPPED]
            if losses and not is_ignored(error):
                raised_to_warning.update(losses)
            else:
                kept.append(replace(error, agents=remaining))
        return [_as_warning(finding) if finding in raised_to_warning else finding for finding in kept]

    def _merge_links(self, findings: Iterable[Finding]) -> list[Finding]:
        """Report a problem that links share with their target once, at the target."""
        by_file: dict[tuple[Code, str, str], list[list[Finding]]] = {}
        for finding in findings:
            groups = by_file.setdefault((finding.code, finding.problem.key, self._real(finding.path)), [])
            if group := next((group for group in groups if _may_stand_for(group[0], finding)), None):
                group.append(finding)
            else:
                groups.append([finding])
        return [
            self._as_one(sorted(group, key=self._is_behind_a_link)) for groups in by_file.values() for group in groups
        ]

    def merge_copies(self, findings: Iterable[Finding]) -> list[Finding]:
        """Report once what identical copies share, and what affects several files together."""
        groups: dict[Hashable, list[Finding]] = {}
        for finding in findings:
            groups.setdefault(self._merge_key(finding), []).append(finding)
        merged: list[Finding] = []
        for group in groups.values():
            subgroups = [group] if len(group) >= _FEWEST_TO_SUMMARIZE else alike(group)
            merged += map(self._summarized, subgroups)
        return merged

    def with_tracked_paths(self, finding: Finding) -> Finding:
        """Name the files that git tracks instead of paths through a linked folder, which a code review cannot show."""
        path, *copies = dict.fromkeys(map(self._tracked_path, (finding.path, *finding.copies)))
        remarks = finding.remarks
        if path != finding.path and finding.problem.key in misplaced_files.KEYS:
            remarks = (*remarks, f"The agent finds it as {finding.path}.")
        return replace(finding, problem=replace(finding.problem, path=path), copies=tuple(copies), remarks=remarks)

    def _summarized(self, group: list[Finding]) -> Finding:
        """Return the finding of the shallowest file, with a remark that counts the others."""
        if len(group) == 1:
            return group[0]
        shallowest = self._as_one(sorted(group, key=lambda finding: (finding.path.count("/"), finding.path)))
        noun = "other file" if self._is_collective(shallowest.problem) else "identical file"
        remark = f"The same applies to {plural(len(group) - 1, noun)}."
        return replace(shallowest, remarks=(*shallowest.remarks, remark))

    def _as_one(self, group: list[Finding]) -> Finding:
        """Return the most severe of the findings, placed in the file of the first."""
        first, *others = group
        if not others:
            return first
        most_severe = min(group, key=lambda finding: finding.severity.rank)
        other_paths = (path for other in others for path in (other.path, *other.copies))
        return replace(
            most_severe,
            problem=replace(most_severe.problem, path=first.path),
            agents=_in_order({agent for finding in group for agent in finding.agents}, self._agents),
            copies=(*first.copies, *other_paths),
        )

    def _merge_key(self, finding: Finding) -> Hashable:
        """Return a value that is equal for findings that `merge_copies` may merge."""
        problem = finding.problem
        if self._is_collective(problem):
            return problem.code, finding.severity, finding.agents, problem.key in _COLLECTIVE_KEYS
        try:
            data = self._disk.content(self._naming.locate(problem.path)).data
        except OSError:
            return finding
        candidate = SOURCES.classify(self._naming.root, problem.path)
        path_in_package = paths.relative(candidate.path, candidate.base) if candidate else problem.path
        what_it_says = problem.effect if problem.code not in _WHOLE_OUTCOMES else None
        return problem.code, finding.severity, finding.agents, problem.key, what_it_says, path_in_package, data

    def _is_collective(self, problem: Problem) -> bool:
        if other_file := duplicate_text.file_with_same_text(problem):
            # An agent that sends both a link and its target does so in every folder.
            return self._real(problem.path) == self._real(other_file)
        return problem.key in _COLLECTIVE_KEYS

    def _tracked_path(self, shown: str) -> str:
        if paths.is_outside(shown):
            return shown
        own_path = self._disk.own_path(self._naming.locate(shown))
        return self._naming.show(own_path) if paths.is_within(own_path, self._naming.root) else shown

    def _is_behind_a_link(self, finding: Finding) -> bool:
        return self._real(finding.path) != self._naming.locate(finding.path)

    def _real(self, shown: str) -> str:
        return self._disk.real(self._naming.locate(shown))


def _results_from(finding: Finding, format_error: Finding) -> bool:
    """Whether a finding about the same file gives a consequence of the format error."""
    if finding.code is Code.TRUNCATED and format_error.key == skill_format.LENGTH_KEY:
        return True
    return finding.key == format_error.key or (finding.line is not None and finding.line == format_error.line)


def _as_warning(finding: Finding) -> Finding:
    return replace(finding, problem=replace(finding.problem, is_hint=False))


def _may_stand_for(finding: Finding, other: Finding) -> bool:
    """Whether one finding's words are true of the agents of another, which is about the same file."""
    return finding.agents == other.agents or _claim(finding.problem) == _claim(other.problem)


def _in_order(agents: set[str], order: Iterable[str]) -> tuple[str, ...]:
    return tuple(agent for agent in order if agent in agents)
