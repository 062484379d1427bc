"""The `[[expect]]` tests of `.whatloads.toml`."""

import difflib
import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from whatloads import config, paths
from whatloads.agents.registry import NAMES
from whatloads.analysis import several
from whatloads.config import Expectation
from whatloads.findings.finding import Finding, Severity
from whatloads.findings.written_paths import locate, mistake_in_attachment, mistake_in_path
from whatloads.model import Code, Context, FileStatus, LimitHit, Notice, Status
from whatloads.project import Project
from whatloads.scenario import Scenario
from whatloads.wording import series

_SENT = (Status.TRUNCATED, Status.LOADED)


class _Failure(NamedTuple):
    subject: str
    """The table's key, the path and its status. Agents that agree on these share a finding."""
    message: str
    fix: str
    wanted: str = ""
    """The start of the message, where the rest is one agent's verdict."""
    status: Status | None = None
    line: int | None = None
    """That of the key at fault, where the test itself is wrong."""


def failures(
    project: Project, scenario: Scenario, agents: Sequence[str], progress: Callable[[str], None] = lambda _: None
) -> list[Finding]:
    """A test brings its own start folder and chat; of `situation` it takes the options, `without` and `home`."""
    found = []
    for test in config.load(project.disk(), project.root).expect:
        failed: dict[str, dict[str, _Failure]] = {}
        for agent in agents_of(test, agents):
            progress(f"{agent}: the test at line {test.line}")
            for failure in _run(project, several.put_to(scenario, agent), test):
                failed.setdefault(failure.subject, {})[agent] = failure
        blind = {agent for hit in failed.values() for agent, each in hit.items() if each.status is Status.IGNORED}
        readers = [agent for agent in agents_of(test, agents) if agent not in blind]
        for subject, hit in failed.items():
            message, fix = _message(hit), _fix(test, hit, readers)
            cause = f"{subject} from:{test.start} with:{','.join(test.attach)}"
            line = next(iter(hit.values())).line or test.line
            found.append(
                Finding(Code.EXPECTATION, Severity.ERROR, config.FILE_NAME, line, tuple(hit), message, fix, cause)
            )
    return found


def _message(hit: Mapping[str, _Failure]) -> str:
    first, failure = next(iter(hit.items()))
    if not failure.wanted or all(each.message == failure.message for each in hit.values()):
        return failure.message
    names = series((NAMES[agent] for agent in hit), most=len(NAMES))
    if failure.status is Status.IGNORED:
        return f"{failure.wanted}, but {names} do not read it."
    reason = failure.message.removeprefix(failure.wanted).partition(": ")[2]
    return f"{failure.wanted}, but for {names} it is {failure.status}. For {NAMES[first]}, {reason}"


def _fix(test: Expectation, hit: Mapping[str, _Failure], readers: Sequence[str]) -> str:
    """`readers` are the agents that read all the files which the test wants loaded."""
    failure = next(iter(hit.values()))
    if failure.status is not Status.IGNORED or not readers:
        return failure.fix
    line = f"`agents = {json.dumps(readers)}`"
    return f"Write {line} in this test." if test.agents else f"Add {line} to this test; without it, it holds for all."


def not_run(tests: Sequence[Expectation], agents: Sequence[str]) -> Iterator[Notice]:
    for test in tests:
        if left_out := [agent for agent in test.agents if agent not in agents]:
            text = f"This [[expect]] was not run for {series(left_out)}, which this check does not cover."
            yield Notice(text, config.FILE_NAME, test.line)


def agents_of(test: Expectation, covered: Sequence[str]) -> list[str]:
    return [agent for agent in covered if not test.agents or agent in test.agents]


def _run(project: Project, scenario: Scenario, test: Expectation) -> Iterator[_Failure]:
    disk = project.disk(scenario)
    start = disk.real(locate(project, test.start))
    if not paths.is_within(start, project.root) or not disk.is_folder(start):
        message = f'This test cannot run, because its start "{test.start}" is no folder of the repository.'
        fix = "Give `start` a folder, counted from the repository's root."
        yield _Failure("start", message, fix, line=test.key_lines.get("start"))
        return
    if mistakes := list(_mistakes(project, test, start, home=scenario.home)):
        yield from mistakes
        return
    attachments = tuple(dict.fromkeys(locate(project, written) for written in test.attach))
    scenario = replace(scenario, working_dir=start, attachments=attachments, skills=(), message="")
    when = f" with {series(test.attach, most=3)} attached" if test.attach else ""
    when += f" from {project.naming.show(start)}" if start != project.root else ""
    yield from _failures_in(project, project.context(scenario), {"loads": test.loads, "skips": test.skips}, when)
    # For some agents a missing file loads nothing, so `skips` would pass whatever the patterns say.
    missing = tuple((path, b"text\n") for path in attachments if disk.kind(path) is None)
    if missing and test.skips:
        once_created = project.context(replace(scenario, drafts=(*scenario.drafts, *missing)))
        yield from _failures_in(project, once_created, {"skips": test.skips}, when)


def _mistakes(project: Project, test: Expectation, start: str, *, home: bool) -> Iterator[_Failure]:
    for key, listed in (("attach", test.attach), ("loads", test.loads), ("skips", test.skips)):
        for written in listed:
            if key == "attach":
                mistake = mistake_in_attachment(project, written, start, home=home)
            else:
                mistake = mistake_in_path(project, written)
            if mistake:
                message = f'This test cannot run, because "{written}" in `{key}` {mistake.cause}.'
                yield _Failure(f"{key}:{written}", message, mistake.fix, line=test.key_lines.get(key))


def _failures_in(
    project: Project, context: Context, lists: Mapping[str, Sequence[str]], when: str
) -> Iterator[_Failure]:
    if context.limits_hit:
        yield from map(_unchecked, context.limits_hit)
        return
    for key, listed in lists.items():
        for written in dict.fromkeys(listed):
            for path in _files(project, context, locate(project, written)):
                if failure := _judged(project, context, key, path, when):
                    yield failure


def _unchecked(hit: LimitHit) -> _Failure:
    message = f"This test cannot be checked: whatloads gave up on {hit.path} because {hit.limit}."
    fix = f"Make {hit.path} smaller or simpler, so that whatloads can check it."
    return _Failure(f"limit:{hit.path}", message, fix)


def _files(project: Project, context: Context, path: str) -> list[str]:
    """A folder stands for the agents' files in it."""
    if not project.disk(context.scenario).is_folder(path):
        return [path]
    judged = (context.naming.locate(file_status.path) for file_status in context.files)
    return [file for file in judged if paths.is_within(file, path)] or [path]


def _judged(project: Project, context: Context, key: str, path: str, when: str) -> _Failure | None:
    shown = context.naming.show(path)
    file_status = _file_status(project, context, path)
    subject = f"{key}:{shown}:{file_status.status if file_status else Status.IGNORED}"
    if file_status is None and project.disk().kind(path) is None:
        if key == "skips" and _may_be_absent(project, path):
            return None
        outcome = "so it cannot load" if key == "loads" else "so skipping it proves nothing"
        return _Failure(subject, f"There is no file {shown}, {outcome}.", _mend_path(context, key, shown))
    is_listed_skill = file_status is not None and _is_listed_skill(context, file_status)
    if key == "skips" and file_status and (file_status.status in _SENT or is_listed_skill):
        fix = "Narrow what brings it in, or take it out of `skips`."
        wanted = f"{shown} should stay out{when}"
        return _Failure(subject, f"{wanted}, but {_fate(file_status, shown)}", fix, wanted, file_status.status)
    if key == "loads" and not (is_listed_skill or (file_status and file_status.status is Status.LOADED)):
        fate = _fate(file_status, shown) if file_status else "it is ignored: nothing leads the agent to it."
        fix = "Mend what keeps it out, or narrow the test with `agents` or `start`."
        wanted = f"{shown} should load{when}"
        return _Failure(
            subject, f"{wanted}, but {fate}", fix, wanted, file_status.status if file_status else Status.IGNORED
        )
    return None


def _file_status(project: Project, context: Context, path: str) -> FileStatus | None:
    """A link and its target are one file, which is sent if either name is."""
    own = context.file_statuses.get(context.naming.show(path))
    if own and own.status in _SENT:
        return own
    real = project.disk(context.scenario).real
    target = real(path)
    sent = (
        file_status
        for file_status in context.files
        if file_status.status in _SENT or _is_listed_skill(context, file_status)
    )
    return next((file_status for file_status in sent if real(context.naming.locate(file_status.path)) == target), own)


def _is_listed_skill(context: Context, file_status: FileStatus) -> bool:
    """Its line in the index is as far as a skill gets before the model asks for it."""
    names = (file_status.path, file_status.link)
    return file_status.status is Status.LISTED and any(skill.entry and skill.path in names for skill in context.skills)


def _may_be_absent(project: Project, path: str) -> bool:
    """A personal file is on some machines only, and the answer must be the same on all."""
    return not paths.is_within(path, project.root) or _is_git_ignored(project, path)


def _is_git_ignored(project: Project, path: str) -> bool:
    return project.tree().ignored_part(paths.relative(path, project.root)) is not None


def _fate(file_status: FileStatus, shown: str) -> str:
    alias = f" as {file_status.path}" if file_status.path != shown else ""
    return f"it is {file_status.status}{alias}: {file_status.reason}"


def _mend_path(context: Context, key: str, shown: str) -> str:
    if near := difflib.get_close_matches(shown, context.file_statuses, n=1, cutoff=0.8):
        return f"Write {near[0]} in `{key}`, if that is the file you mean."
    return f"Correct the path in `{key}`; it counts from the repository's root."
