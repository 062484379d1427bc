"""Runs the `[[expect]]` tests of `.whatloads.toml`."""

import difflib
import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from whatloads import config, paths
from whatloads.agents.registry import NAMES
from whatloads.analysis import several
from whatloads.checks.finding import Finding, Progress
from whatloads.checks.path_mistakes import locate, mistake_in_attachment, mistake_in_path
from whatloads.config import Expectation
from whatloads.model import Code, Context, FileStatus, LimitHit, Notice, Problem, Status
from whatloads.project import Project
from whatloads.scenario import Scenario
from whatloads.wording import series

_SENT = (Status.TRUNCATED, Status.LOADED)


@dataclass(frozen=True, slots=True)
class _WrongStatus:
    """A file has a status that the test does not allow."""

    expected: str
    """What the test says, such as "a.md should load with b.ts attached"."""
    status: Status
    reason: str
    other_name: str | None = None
    """The link or target under whose name the file has this status."""


@dataclass(frozen=True, slots=True)
class _Failure:
    """One way in which a test fails for one agent."""

    key: str
    """The key in the test, the path and its status. Agents that agree on these share a finding."""
    fix: str
    effect: str = ""
    cause: str = ""
    wrong_status: _WrongStatus | None = None
    """If this is given, it takes the place of the effect and the cause."""
    line: int | None = None
    """The line of the key at fault, if the test itself is wrong."""

    @property
    def is_unread(self) -> bool:
        """Whether the agent does not read the file at all."""
        return self.wrong_status is not None and self.wrong_status.status is Status.IGNORED


def failures(
    project: Project, scenario: Scenario, agents: Sequence[str], progress: Progress = lambda _: None
) -> list[Finding]:
    """Run every test. A test has its own working directory and chat, and takes the rest from `scenario`."""
    runners = {agent: _TestRunner(project, several.for_agent(scenario, agent)) for agent in agents}
    findings = []
    for test in config.load(project.disk(), project.root).expect:
        tested = agents_of(test, agents)
        by_key: dict[str, dict[str, _Failure]] = {}
        without_the_files = set()
        for agent in tested:
            progress(f"{agent}: the test at line {test.line}")
            for failure in runners[agent].run(test):
                by_key.setdefault(failure.key, {})[agent] = failure
                if failure.is_unread:
                    without_the_files.add(agent)
        readers = [agent for agent in tested if agent not in without_the_files]
        findings += [_finding(test, by_agent, readers) for by_agent in by_key.values()]
    return findings


def not_run(tests: Sequence[Expectation], agents: Sequence[str]) -> Iterator[Notice]:
    """Yield a notice for each test that names an agent which is not being checked."""
    for test in tests:
        if left_out := [agent for agent in test.agents if agent not in agents]:
            text = f"This [[expect]] was not run for {series(left_out)}, which this check does not cover."
            yield Notice(text, config.FILE_NAME, test.line)


def agents_of(test: Expectation, checked: Sequence[str]) -> list[str]:
    """Return those of the checked agents to which a test applies."""
    return [agent for agent in checked if not test.agents or agent in test.agents]


def _finding(test: Expectation, by_agent: Mapping[str, _Failure], readers: Sequence[str]) -> Finding:
    """Word a failure that some agents share. `readers` are the agents that read all the files in `loads`."""
    first_agent, failure = next(iter(by_agent.items()))
    effect, remarks = failure.effect, []
    if wrong := failure.wrong_status:
        names = series((NAMES[agent] for agent in by_agent), most=len(NAMES))
        if all(other.wrong_status == wrong for other in by_agent.values()):
            effect = f"{wrong.expected}, but it is {wrong.status}"
            if wrong.other_name:
                effect += f" as {wrong.other_name}"
            remarks = [f"Reason: {wrong.reason}"]
        elif failure.is_unread:
            effect = f"{wrong.expected}, but {names} do not read it"
        else:
            effect = f"{wrong.expected}, but for {names} it is {wrong.status}"
            remarks = [f"For {NAMES[first_agent]}, {wrong.reason}"]

    fix = failure.fix
    if failure.is_unread and readers:
        setting = f"`agents = {json.dumps(readers)}`"
        fix = f"Add {setting} to this test; without it, it holds for all."
        if test.agents:
            fix = f"Write {setting} in this test."
    key = f"{failure.key} from:{test.start} with:{','.join(test.attach)}"
    line = failure.line or test.line
    problem = Problem(Code.EXPECTATION, config.FILE_NAME, key, effect, fix, line, cause=failure.cause)
    return Finding(problem, tuple(by_agent), remarks=tuple(remarks))


class _TestRunner:
    """Runs tests for one agent."""

    def __init__(self, project: Project, scenario: Scenario) -> None:
        self._project = project
        self._scenario = replace(scenario, attachments=(), skills=(), message="")
        self._disk = project.disk(scenario)
        self._is_known_to_be_within_limits = False
        """Whether a context with the unread files has been built, and the latest one hit no limit of whatloads."""

    def run(self, test: Expectation) -> Iterator[_Failure]:
        project = self._project
        working_dir = self._disk.real(locate(project, test.start))
        if not paths.is_within(working_dir, project.root) or not self._disk.is_folder(working_dir):
            yield _Failure(
                key="start",
                effect="This test cannot run",
                cause=f'its start "{test.start}" is no folder of the repository',
                fix="Give `start` a folder, counted from the repository's root.",
                line=test.key_lines.get("start"),
            )
            return
        if mistakes := list(self._path_mistakes(test, working_dir)):
            yield from mistakes
            return
        attachments = tuple(dict.fromkeys(locate(project, written) for written in test.attach))
        scenario = replace(self._scenario, working_dir=working_dir, attachments=attachments)
        yield from self._check(test, scenario)
        # For some agents a missing file loads nothing, so `skips` would pass whatever the patterns say.
        missing = tuple((path, b"text\n") for path in attachments if self._disk.kind(path) is None)
        if missing and test.skips:
            yield from self._check(test._replace(loads=()), replace(scenario, drafts=(*scenario.drafts, *missing)))

    def _path_mistakes(self, test: Expectation, working_dir: str) -> Iterator[_Failure]:
        for key, listed in (("attach", test.attach), ("loads", test.loads), ("skips", test.skips)):
            for written in listed:
                if key == "attach":
                    mistake = mistake_in_attachment(self._project, written, working_dir, home=self._scenario.home)
                else:
                    mistake = mistake_in_path(self._project, written)
                if mistake:
                    yield _Failure(
                        key=f"{key}:{written}",
                        effect="This test cannot run",
                        cause=f'"{written}" in `{key}` {mistake.cause}',
                        fix=mistake.fix,
                        line=test.key_lines.get(key),
                    )

    def _check(self, test: Expectation, scenario: Scenario) -> list[_Failure]:
        """Check `loads` and `skips`, without explaining the unread files where that is enough to pass.

        Explaining them does not change the prompt. It is needed to word a failure, to list the files of a folder,
        and, once, to learn whether the repository is within the limits of whatloads.
        """
        listed = (locate(self._project, written) for written in (*test.loads, *test.skips))
        if self._is_known_to_be_within_limits and not any(map(self._disk.is_folder, listed)):
            context = self._project.context(scenario, explain_unread=False)
            if not any(_failures_in(self._project, context, test)):
                return []
        context = self._project.context(scenario)
        self._is_known_to_be_within_limits = not context.limits_hit
        return list(_failures_in(self._project, context, test))


def _failures_in(project: Project, context: Context, test: Expectation) -> Iterator[_Failure]:
    if context.limits_hit:
        yield from map(_not_checked, context.limits_hit)
        return
    conditions = ""
    if test.attach:
        conditions += f" with {series(test.attach, most=3)} attached"
    if context.scenario.working_dir != project.root:
        conditions += f" from {project.naming.show(context.scenario.working_dir)}"
    for check, listed in ((_check_loads, test.loads), (_check_skips, test.skips)):
        for written in dict.fromkeys(listed):
            for path in _files_at(project, context, locate(project, written)):
                if failure := check(project, context, path, conditions):
                    yield failure


def _not_checked(hit: LimitHit) -> _Failure:
    return _Failure(
        key=f"limit:{hit.path}",
        effect=f"This test cannot be checked: whatloads gave up on {hit.path}",
        cause=hit.limit,
        fix=f"Make {hit.path} smaller or simpler, so that whatloads can check it.",
    )


def _files_at(project: Project, context: Context, path: str) -> list[str]:
    """Return the path itself, or for a folder the files in it that have a status."""
    if not project.disk(context.scenario).is_folder(path):
        return [path]
    with_status = (context.naming.locate(file_status.path) for file_status in context.files)
    return [file for file in with_status if paths.is_within(file, path)] or [path]


def _check_loads(project: Project, context: Context, path: str, conditions: str) -> _Failure | None:
    shown = context.naming.show(path)
    file_status = _status_under_any_name(project, context, path)
    if file_status is None and project.disk().kind(path) is None:
        return _no_such_file(context, "loads", shown, "so it cannot load")
    if file_status and (file_status.status is Status.LOADED or _is_listed_skill(context, file_status)):
        return None
    wrong = _wrong_status(f"{shown} should load{conditions}", shown, file_status)
    fix = "Fix what keeps it out, or narrow the test with `agents` or `start`."
    return _Failure(f"loads:{shown}:{wrong.status}", fix, wrong_status=wrong)


def _check_skips(project: Project, context: Context, path: str, conditions: str) -> _Failure | None:
    shown = context.naming.show(path)
    file_status = _status_under_any_name(project, context, path)
    if file_status is None:
        if project.disk().kind(path) is None and not _may_be_absent(project, path):
            return _no_such_file(context, "skips", shown, "so skipping it proves nothing")
        return None
    if not _is_sent(context, file_status):
        return None
    wrong = _wrong_status(f"{shown} should stay out{conditions}", shown, file_status)
    fix = "Narrow what loads it, or take it out of `skips`."
    return _Failure(f"skips:{shown}:{wrong.status}", fix, wrong_status=wrong)


def _wrong_status(expected: str, shown: str, file_status: FileStatus | None) -> _WrongStatus:
    if file_status is None:
        return _WrongStatus(expected, Status.IGNORED, "nothing leads the agent to it.")
    other_name = file_status.path if file_status.path != shown else None
    return _WrongStatus(expected, file_status.status, file_status.reason, other_name)


def _no_such_file(context: Context, key: str, shown: str, consequence: str) -> _Failure:
    fix = f"Correct the path in `{key}`; it counts from the repository's root."
    if similar := difflib.get_close_matches(shown, context.file_statuses, n=1, cutoff=0.8):
        fix = f"Write {similar[0]} in `{key}`, if that is the file you mean."
    return _Failure(f"{key}:{shown}:{Status.IGNORED}", fix, effect=f"There is no file {shown}, {consequence}")


def _status_under_any_name(project: Project, context: Context, path: str) -> FileStatus | None:
    """Return a file's status. A link and its target are one file, which is sent if either name is."""
    own_status = context.file_statuses.get(context.naming.show(path))
    if own_status and own_status.status in _SENT:
        return own_status
    disk = project.disk(context.scenario)
    target = disk.real(path)
    for file_status in context.files:
        may_be_sent = file_status.status in (*_SENT, Status.LISTED)
        if (
            may_be_sent
            and disk.real(context.naming.locate(file_status.path)) == target
            and _is_sent(context, file_status)
        ):
            return file_status
    return own_status


def _is_sent(context: Context, file_status: FileStatus) -> bool:
    return file_status.status in _SENT or _is_listed_skill(context, file_status)


def _is_listed_skill(context: Context, file_status: FileStatus) -> bool:
    """A skill counts as sent once it is in the index, which is as far as it gets before the model asks for it."""
    names = (file_status.path, file_status.link)
    return file_status.status is Status.LISTED and any(skill.entry and skill.path in names for skill in context.skills)


def _may_be_absent(project: Project, path: str) -> bool:
    """Whether the file is personal. Such a file is on some machines only, and a test must pass on all."""
    if not paths.is_within(path, project.root):
        return True
    return project.tree().ignored_part(paths.relative(path, project.root)) is not None
