"""Runs the `[[expect]]` tests of `.whatloads.toml`."""

import difflib
import json
from collections import Counter
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from whatloads import config, paths
from whatloads.agents.registry import AGENTS, NAMES
from whatloads.analysis import several
from whatloads.checks.each_file import EachFile, files_matching
from whatloads.checks.finding import Finding, Progress
from whatloads.checks.path_mistakes import locate, mistake_in_attachment, mistake_in_path
from whatloads.config import Expectation
from whatloads.engine.chat_kinds import UnknownSubagentError, chat_kind
from whatloads.engine.cost_probe import CostProbe
from whatloads.formats.globs.engine import GlobError
from whatloads.model import Code, Context, FileStatus, LimitHit, Notice, Owner, Problem, Status
from whatloads.project import Project
from whatloads.scenario import Scenario
from whatloads.wording import did_you_mean, plural, series

FILES_NAMED = 5
"""How many of the files for which `each` fails are named in the message."""

_SENT = (Status.TRUNCATED, Status.LOADED)
_LEAVE_THE_AGENT_OUT = "If the subagent belongs to another agent, name that one in `agents`."
_CANNOT_RUN = "This test cannot run"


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

    subject: str
    """The key in the test, and the path if there is one."""
    fix: str
    effect: str = ""
    cause: str = ""
    wrong_status: _WrongStatus | None = None
    """If this is given, it takes the place of the effect and the cause."""
    line: int | None = None
    """The line of the key at fault, if the test itself is wrong."""
    is_unchecked: bool = True
    """Whether the test could not be checked, rather than that it does not hold."""
    excess: int = 0
    """The tokens over the test's budget."""
    failing_files: tuple[str, ...] = ()
    """The files of `each` for which it fails. The other fields describe one of them."""
    matching_files: int = 0

    @property
    def key(self) -> str:
        return f"{self.subject}:{self.wrong_status.status}" if self.wrong_status else self.subject

    @property
    def claim(self) -> Hashable:
        """Agents whose failures have the same claim share a finding."""
        return self.key, self.failing_files, self.effect, self.cause

    @property
    def is_unread(self) -> bool:
        """Whether the agent does not read the file at all."""
        return self.wrong_status is not None and self.wrong_status.status is Status.IGNORED


def failures(
    project: Project, scenario: Scenario, agents: Sequence[str], progress: Progress = lambda _: None
) -> list[Finding]:
    """Run every test. A test has its own working directory and chat, and takes the rest from `scenario`."""
    runners = {agent: _TestRunner(project, several.for_agent(scenario, agent), progress) for agent in agents}
    findings = []
    for test in config.load(project.disk(), project.root).expect:
        tested = agents_of(test, agents)
        by_claim: dict[Hashable, dict[str, _Failure]] = {}
        without_the_files = set()
        for agent in tested:
            progress(f"{agent}: the test at line {test.line}")
            for failure in runners[agent].run(test):
                by_claim.setdefault(failure.claim, {})[agent] = failure
                if failure.is_unread:
                    without_the_files.add(agent)
        readers = [agent for agent in tested if agent not in without_the_files]
        findings += [_finding(test, by_agent, readers) for by_agent in by_claim.values()]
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
        fix = f"Add {setting} to this test; without it, the test applies to all agents."
        if test.agents:
            fix = f"Write {setting} in this test."
    if failure.failing_files:
        remarks.append(_about_failing_files(test, failure))
    key = f"{failure.key} {_identity(test)}"
    line = failure.line or test.line
    return Finding(
        Problem(Code.EXPECTATION, config.FILE_NAME, key, effect, fix, line, cause=failure.cause),
        tuple(by_agent),
        remarks=tuple(remarks),
        failing_files=failure.failing_files,
        excess=tuple((agent, own.excess) for agent, own in by_agent.items() if own.excess),
        is_unchecked=failure.is_unchecked,
    )


def _identity(test: Expectation) -> str:
    """Return the words that tell a test's chat from those of other tests."""
    words = [f"from:{test.start}", f"with:{','.join(test.attach)}"]
    if test.each:
        words.append(f"each:{test.each}")
    if test.subagent:
        words.append(f"subagent:{test.subagent}")
    if test.compacted:
        words.append("compacted")
    return " ".join(words)


def _about_failing_files(test: Expectation, failure: _Failure) -> str:
    share = f"{len(failure.failing_files):,} of {plural(failure.matching_files, 'file')}"
    return f'The test fails for {share} matching "{test.each}": {series(failure.failing_files, most=FILES_NAMED)}.'


class _TestRunner:
    """Runs tests for one agent."""

    def __init__(self, project: Project, scenario: Scenario, progress: Progress) -> None:
        self._project = project
        self._scenario = scenario.new_chat()
        self._progress = progress
        self._disk = project.disk(scenario)
        self._is_known_to_be_within_limits = False
        """Whether a context with the unread files has been built, and the latest one hit no limit of whatloads."""

    def run(self, test: Expectation) -> Iterator[_Failure]:
        project = self._project
        working_dir = self._disk.real(locate(project, test.start))
        if not paths.is_within(working_dir, project.root) or not self._disk.is_folder(working_dir):
            yield _Failure(
                subject="start",
                effect=_CANNOT_RUN,
                cause=f'its start "{test.start}" is not a folder in the repository',
                fix="Set `start` to a folder, relative to the repository's root.",
                line=test.key_lines.get("start"),
            )
            return
        if mistakes := list(self._path_mistakes(test, working_dir)):
            yield from mistakes
            return
        attachments = tuple(dict.fromkeys(locate(project, written) for written in test.attach))
        scenario = replace(
            self._scenario,
            working_dir=working_dir,
            attachments=attachments,
            subagent=test.subagent,
            compacted=test.compacted,
        )
        if unknown_chat := _unknown_chat(test, scenario):
            yield unknown_chat
            return
        try:
            yield from self._run_each(test, test.each, scenario) if test.each else self._run_once(test, scenario)
        except UnknownSubagentError as error:
            cause = f'{error.agent.name} has no subagent "{test.subagent}" here'
            fix = f"{did_you_mean(test.subagent or '', error.known)} {_LEAVE_THE_AGENT_OUT}"
            yield _Failure("subagent", fix, _CANNOT_RUN, cause, line=test.key_lines.get("subagent"))

    def _run_once(self, test: Expectation, scenario: Scenario) -> Iterator[_Failure]:
        yield from self._check(test, scenario)
        # For some agents a missing file loads nothing, so `skips` would pass whatever the patterns say.
        missing = tuple((path, b"text\n") for path in scenario.attachments if self._disk.kind(path) is None)
        if missing and test.skips:
            with_the_files = replace(scenario, drafts=(*scenario.drafts, *missing))
            yield from self._check(test._replace(loads=(), budget=None), with_the_files)

    def _run_each(self, test: Expectation, pattern: str, scenario: Scenario) -> Iterator[_Failure]:
        """Yield one failure for each part of the test that does not hold, with all the files for which it does not."""
        project, line = self._project, test.key_lines.get("each")
        try:
            files = files_matching(project.tree().files, pattern)
        except GlobError as error:
            yield _Failure(
                "each", "Write a simpler pattern.", _CANNOT_RUN, f"`each` is too complex: {error}", line=line
            )
            return
        if not files:
            fix = "Correct the pattern. It is read as a line of a .gitignore at the repository's root."
            yield _Failure("each", fix, _CANNOT_RUN, f'"{pattern}" in `each` matches no file', line=line)
            return
        if limits_hit := project.context(scenario).limits_hit:
            yield from map(_not_checked, limits_hit)
            return

        listed = [locate(project, written) for written in (*test.loads, *test.skips)]
        needs_unread_files = any(map(self._disk.is_folder, listed))

        def attach(file: str, probe: CostProbe | None = None, *, explain_unread: bool = needs_unread_files) -> Context:
            self._progress(f"{scenario.agent}: the test at line {test.line}")
            chat = replace(scenario, attachments=(paths.child(project.root, file),))
            return project.context(chat, explain_unread=explain_unread, probe=probe)

        unexplained: dict[str, _Failure] = {}
        files_by_subject: dict[str, dict[str, int]] = {}  # Each file has the tokens by which it is over the budget.
        for context, alike in EachFile(project, scenario, listed, attach).chats(files):
            for failure in _failures_in(project, context, test):
                unexplained.setdefault(failure.subject, failure)
                files_by_subject.setdefault(failure.subject, {}).update(dict.fromkeys(alike, failure.excess))
        for subject, excess_by_file in files_by_subject.items():
            failing = tuple(sorted(excess_by_file))
            example = attach(max(failing, key=excess_by_file.__getitem__), explain_unread=True)
            explained = {failure.subject: failure for failure in _failures_in(project, example, test)}
            failure = explained.get(subject, unexplained[subject])
            if not failure.is_unchecked:
                failure = replace(failure, failing_files=failing, matching_files=len(files))
            yield failure

    def _path_mistakes(self, test: Expectation, working_dir: str) -> Iterator[_Failure]:
        for key, listed in (("attach", test.attach), ("loads", test.loads), ("skips", test.skips)):
            for written in listed:
                if key == "attach":
                    mistake = mistake_in_attachment(self._project, written, working_dir, home=self._scenario.home)
                else:
                    mistake = mistake_in_path(self._project, written)
                if mistake:
                    yield _Failure(
                        subject=f"{key}:{written}",
                        effect=_CANNOT_RUN,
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


def _unknown_chat(test: Expectation, scenario: Scenario) -> _Failure | None:
    """Return a failure if whatloads would have to test another chat than the one that the test is about."""
    agent = AGENTS[scenario.agent or ""]
    known = chat_kind(agent, scenario)
    if known.subagent != scenario.subagent:
        key, what = "subagent", f"what a subagent of {agent.name} gets"
    elif known.is_compacted == scenario.compacted:
        return None
    elif scenario.subagent:
        key, what = "compacted", "what survives a subagent's own compaction"
    else:
        key, what = "compacted", f"what survives a compaction in {agent.name}"
    fix = f"Remove `{key}` from this test, or limit `agents` to those for which that is known."
    return _Failure(key, fix, "This test cannot be checked", f"it is not known {what}", line=test.key_lines.get(key))


def _failures_in(project: Project, context: Context, test: Expectation) -> Iterator[_Failure]:
    if context.limits_hit:
        yield from map(_not_checked, context.limits_hit)
        return
    conditions = ""
    if attached := test.attach or tuple(map(project.naming.show, context.scenario.attachments)):
        conditions += f" with {series(attached, most=3)} attached"
    if context.scenario.working_dir != project.root:
        conditions += f" from {project.naming.show(context.scenario.working_dir)}"
    if test.subagent:
        conditions += f" in the subagent {test.subagent}"
    if test.compacted:
        conditions += " after a compaction"
    if test.budget is not None and context.tokens > test.budget:
        yield _over_budget(context, test.budget, conditions)
    for check, listed in ((_check_loads, test.loads), (_check_skips, test.skips)):
        for written in dict.fromkeys(listed):
            for path in _files_at(project, context, locate(project, written)):
                if failure := check(project, context, path, conditions):
                    yield failure


def _over_budget(context: Context, budget: int, conditions: str) -> _Failure:
    tokens_by_file: Counter[str] = Counter()
    for part in context.owned_by(Owner.USER):
        if part.path:
            tokens_by_file[part.path] += part.tokens
    files = series(f"{path} ({tokens:,})" for path, tokens in tokens_by_file.most_common(3))
    excess = context.tokens - budget
    return _Failure(
        subject="budget",
        effect=(
            f"{NAMES[context.agent]} gets {context.tokens:,} tokens from your files{conditions}, "
            f"{excess:,} over this test's budget of {budget:,}"
        ),
        fix=f"Shorten or scope {files}, or raise the test's budget.",
        is_unchecked=False,
        excess=excess,
    )


def _not_checked(hit: LimitHit) -> _Failure:
    return _Failure(
        subject=f"limit:{hit.path}",
        effect=f"This test cannot be checked: whatloads could not analyse {hit.path}",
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
    fix = "Fix what stops it from loading, or narrow the test with `agents` or `start`."
    return _Failure(f"loads:{shown}", fix, wrong_status=wrong, is_unchecked=False)


def _check_skips(project: Project, context: Context, path: str, conditions: str) -> _Failure | None:
    shown = context.naming.show(path)
    file_status = _status_under_any_name(project, context, path)
    if file_status is None:
        if project.disk().kind(path) is None and not _may_be_absent(project, path):
            return _no_such_file(context, "skips", shown, "so skipping it proves nothing")
        return None
    if not _is_sent(context, file_status):
        return None
    wrong = _wrong_status(f"{shown} should not load{conditions}", shown, file_status)
    fix = "Narrow the pattern or import that loads it, or remove it from `skips`."
    return _Failure(f"skips:{shown}", fix, wrong_status=wrong, is_unchecked=False)


def _wrong_status(expected: str, shown: str, file_status: FileStatus | None) -> _WrongStatus:
    if file_status is None:
        return _WrongStatus(expected, Status.IGNORED, "the agent never looks for it.")
    other_name = file_status.path if file_status.path != shown else None
    return _WrongStatus(expected, file_status.status, file_status.reason, other_name)


def _no_such_file(context: Context, key: str, shown: str, consequence: str) -> _Failure:
    fix = f"Correct the path in `{key}`; it is relative to the repository's root."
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
