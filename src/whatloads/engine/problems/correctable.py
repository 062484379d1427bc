"""Works out the correction of a problem, so that no agent has to name one."""

from dataclasses import replace

from whatloads import paths
from whatloads.engine.problems import headers, parse_errors
from whatloads.engine.recorder import Recorder
from whatloads.formats import front_matter, late_front_matter
from whatloads.formats.corrections import Correction, QuoteValues, RaiseFrontMatter, RemoveBom, RenameFile, RenameKey
from whatloads.formats.text import decode
from whatloads.model import Problem

_BY_KEY: dict[str, Correction] = {
    parse_errors.BEHIND_BOM.key: RemoveBom(),
    parse_errors.LATE.key: RaiseFrontMatter(),
    "yaml": QuoteValues(),
}
_PLAIN_TEXT = ("md", "mdc", "markdown", "txt")
"""A file with another ending was switched off on purpose, as `.md.bak` is, or needs converting, as `.rtf` does."""


def correction_for(problem_key: str) -> Correction | None:
    """Return the correction that a problem's key implies for every agent."""
    kind, _, name = problem_key.partition(":")
    return QuoteValues(name) if kind == "type" else _BY_KEY.get(problem_key)


def with_correction(recorder: Recorder, problem: Problem) -> Problem:
    if problem.correction:
        return problem
    path, scoping = recorder.naming.locate(problem.path), recorder.agent.scoping
    kind, _, name = problem.key.partition(":")
    correction = correction_for(problem.key)
    if kind == "key" and scoping and recorder.sources.familiar_keys(recorder.agent.id).is_like_a_pattern_key(name):
        right_key = scoping.read(path, recorder.peek(path)).key
        if right_key != name and headers.of(recorder, path).has_one_scope:
            correction = RenameKey(name, right_key)
    misses_front_matter = kind == "missing" or problem.key == parse_errors.HEADLESS.key
    if misses_front_matter and late_front_matter.find(decode(recorder.peek(path))):
        return replace(problem, fix=parse_errors.LATE.fix, correction=RaiseFrontMatter())
    return replace(problem, correction=correction) if correction else problem


def rename(data: bytes, name: str, right_name: str, *, may_be_notes: bool) -> RenameFile | None:
    """Return the correction of a file's name, unless the file may have been meant to stay out."""
    if paths.extension(name.rstrip()) not in (*_PLAIN_TEXT, paths.extension(right_name)):
        return None
    has_an_extra_ending = name.startswith(f"{right_name}.")
    if may_be_notes and not has_an_extra_ending and not front_matter.read(data)[0].present:
        return None
    return RenameFile(right_name)
