"""The files that the setting `instructions` names. Only `praisonai run --output json` loads them."""

import re
from collections.abc import Iterator
from contextlib import suppress
from fnmatch import fnmatchcase

from whatloads import paths
from whatloads.agents.praisonai import context_files, lookup_groups, settings
from whatloads.agents.praisonai.context_files import WantedFile
from whatloads.agents.praisonai.files import NotUtf8Error, resolve
from whatloads.agents.praisonai.launch import Launch
from whatloads.agents.praisonai.pieces import Piece, join_files
from whatloads.agents.praisonai.settings import InstructionsEntry
from whatloads.disk.disk import MOST_FOLDERS
from whatloads.disk.store import Kind
from whatloads.engine import steps
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.problems.imports import leads_out
from whatloads.engine.recorder import Recorder
from whatloads.formats.globs.engine import GlobError, check_length
from whatloads.model import Code, Status, UnmeasuredKind

_VARIABLE = re.compile(r"\$(\w+)|\$\{([^{}]*)\}", re.ASCII)
_ENV_DIRECTIVE = re.compile(r"\{env:(\w+)\}")
_BRACES = re.compile(r"\{([^{}]*,[^{}]*)\}")
_WILDCARD = re.compile(r"[*?\[]")
_MOST_REMOTE_TOKENS = 256 * 1024 // 4
"""PraisonAI fetches up to 256 KiB, and a token is taken to be four characters."""


def load(builder: ContextBuilder, launch: Launch) -> list[Piece]:
    entries = settings.instruction_entries(builder)
    if launch.surface != "run-json":
        _report_unused(builder, entries)
        for entry in entries:
            _explain_missed(builder, entry, builder.working_dir, "only the surface run-json uses that key")
        return []
    if launch.instructions:
        entries.append(InstructionsEntry(launch.instructions))
    files = []
    for number, entry in enumerate(entries, 1):
        source = f"the instructions of {builder.show(entry.file)}" if entry.file else "--instructions"
        named = _files(builder, entry, number, launch)
        files += [WantedFile(path, f'"{entry.shown}" in {source} names it') for path in named]
    if launch.opt_out:
        for file in files:
            builder.set_status(file.path, Status.EXCLUDED, f"{launch.opt_out} turns off the instructions that name it.")
        return []
    try:
        return join_files(context_files.read_each_once(builder, files))
    except NotUtf8Error as error:
        context_files.mark_lost(builder, (file.path for file in files), error, "the project instructions")
        return []


def _report_unused(builder: ContextBuilder, entries: list[InstructionsEntry]) -> None:
    for file, line in dict.fromkeys((entry.file, entry.line) for entry in entries):
        named = steps.quoted(entry.shown for entry in entries if entry.file == file)
        builder.notice(
            f"Nothing loads from its instructions ({named}): only the surface run-json uses them.", file, line
        )
        builder.report(
            Code.IGNORED_SETTING,
            file or builder.working_dir,
            "key:instructions",
            "The files in `instructions` are not sent",
            "Import them from a rule with `@path`, or use `praisonai run --output json`.",
            cause="only a run with structured output uses that key",
            line=line,
            hint=True,
        )


def _files(builder: ContextBuilder, entry: InstructionsEntry, number: int, launch: Launch) -> list[str]:
    """Return the files that an entry names. If there are none, a notice says why."""
    written = _expand_variables(builder, entry)
    if written.startswith(("http://", "https://")):
        _report_outside(builder, entry)
        _add_notice(builder, entry, _explain_url(launch))
        if not launch.opt_out:
            name, effect = f"instructions entry {number}", "add the text of a URL to the project instructions"
            builder.record_unmeasured(UnmeasuredKind.REMOTE, name, entry.file, effect, max_tokens=_MOST_REMOTE_TOKENS)
        return []
    if entry.file and "{file:" in written:
        _add_notice(builder, entry, "is filled in from another file, which is not modelled")
        return []
    base: str | None = builder.working_dir
    if paths.is_within(written, "~"):
        base, written = builder.machine.home, written[len("~/") :]
    if not base:
        _report_outside(builder, entry)
        return []

    wildcard = _WILDCARD.search(written)
    pattern_start = written.rfind("/", 0, wildcard.start()) + 1 if wildcard else len(written)
    top, pattern = resolve(builder, base, written[:pattern_start]), written[pattern_start:]
    builder.record_lookup(lookup_groups.CONTEXT.title, top, pattern)
    try:
        files = [path for path in _glob(builder, top, pattern) if builder.disk.kind(path) not in (None, Kind.FOLDER)]
    except GlobError as error:
        steps.skip_pattern(builder, entry.file, None, error)
        return []

    if "$" not in written:  # A variable that is unset here may be set where the agent runs.
        if builder.is_in_repository(entry.file) and leads_out(builder, top):
            _report_outside(builder, entry)
        elif not files:
            _report_missing(builder, entry, top)
    if not files and not builder.is_fenced_off(top):
        why = "braces do not expand" if "{" in written else "it is relative to the working directory"
        _add_notice(builder, entry, f"names no file; {why}")
        if "{" in written:
            _explain_missed(builder, entry, builder.working_dir, why)
        elif entry.file:
            settings_folder = paths.parent(entry.file)
            _explain_missed(builder, entry, settings_folder, why)
            if paths.name(settings_folder) == ".praisonai":
                _explain_missed(builder, entry, paths.parent(settings_folder), why)
    return files


def _explain_missed(builder: ContextBuilder, entry: InstructionsEntry, base: str, why: str) -> None:
    """Give a cause to the files that an entry would name if it counted from `base` and its braces expanded."""
    if not builder.explain_unread or not entry.file or entry.written.startswith(("/", "~")):
        return
    braces = _BRACES.search(entry.written)
    patterns = (
        [entry.written.replace(braces[0], choice) for choice in braces[1].split(",")] if braces else [entry.written]
    )
    reason = f'"{entry.shown}" in the instructions of {builder.show(entry.file)} does not load it: {why}.'
    for pattern in patterns:
        with suppress(GlobError):  # Nothing loads from the entry, so a limit changes no prompt.
            for path in filter(builder.disk.is_file, _glob(builder, base, pattern)):
                builder.set_status(path, Status.IGNORED, reason, cause=entry.file)


def _explain_url(launch: Launch) -> str:
    if launch.opt_out:
        return f"is a URL, which {launch.opt_out} keeps PraisonAI from fetching"
    return (
        "is a URL: PraisonAI would fetch up to 256 KiB from a public address; "
        "whatloads never fetches it, so its text is not counted"
    )


def _add_notice(recorder: Recorder, entry: InstructionsEntry, predicate: str) -> None:
    recorder.notice(f'The instructions entry "{entry.shown}" {predicate}.', entry.file, entry.line)


def _report_outside(recorder: Recorder, entry: InstructionsEntry) -> None:
    if entry.file and recorder.is_in_repository(entry.file):
        effect = f"`{entry.shown}` is outside the repository, so it can change what the model gets without a commit"
        fix = "Copy the text into the repository."
        recorder.report(Code.OUTSIDE_IMPORT, entry.file, f"import:{entry.shown}", effect, fix, line=entry.line)


def _report_missing(recorder: Recorder, entry: InstructionsEntry, top: str) -> None:
    if entry.file:
        effect = f"`{entry.shown}` in `instructions` loads nothing"
        cause = f"no such file is found at {recorder.show(top)}"
        fix = "Correct the path, which is relative to the working directory and cannot contain braces."
        recorder.report(
            Code.BROKEN_IMPORT, entry.file, f"import:{entry.shown}", effect, fix, cause=cause, line=entry.line
        )


def _expand_variables(recorder: Recorder, entry: InstructionsEntry) -> str:
    """Expand `$NAME` and `${NAME}`, and in a settings file also `{env:NAME}`."""
    variables, written = recorder.machine.variables, entry.written
    if entry.file:
        written = _ENV_DIRECTIVE.sub(lambda match: variables.get(match[1], ""), written)
    return _VARIABLE.sub(lambda match: variables.get(match[1] or match[2], match[0]), written)


def _glob(recorder: Recorder, top: str, pattern: str) -> list[str]:
    """Match as Python's recursive `glob` does, in which a wildcard skips names that start with a dot."""
    check_length(pattern)
    segments = pattern.split("/") if pattern else []
    if segments and segments[-1] == "**":
        segments.append("*")
    matches = {top}
    for segment in segments:
        if segment == "**":
            matches = set(_folders_below(recorder, matches))
        elif _WILDCARD.search(segment):
            matches = {
                paths.child(folder, name)
                for folder in matches
                for name in recorder.disk.names(folder)
                if (segment.startswith(".") or not name.startswith(".")) and fnmatchcase(name, segment)
            }
        else:
            matches = {resolve(recorder, folder, segment) for folder in matches if recorder.disk.is_folder(folder)}
        if len(matches) > MOST_FOLDERS:
            raise GlobError(f"it matches more than {MOST_FOLDERS:,} paths")
    return sorted(matches)


def _folders_below(recorder: Recorder, tops: set[str]) -> Iterator[str]:
    """Yield each real folder once, so that a loop of links ends."""
    entered: set[str] = set()
    pending = sorted(tops, reverse=True)
    while pending:
        folder = pending.pop()
        if (real_path := recorder.disk.real(folder)) in entered:
            continue
        entered.add(real_path)
        if len(entered) > MOST_FOLDERS:
            raise GlobError(f"it searches more than {MOST_FOLDERS:,} folders")
        yield folder
        children = reversed(recorder.disk.children(folder))
        pending += [path for path, kind in children if kind is Kind.FOLDER and not paths.name(path).startswith(".")]
