"""The files that `instructions` names, which only the structured `run` loads."""

import re
from collections.abc import Iterator
from fnmatch import fnmatchcase

from whatloads import paths
from whatloads.agents.praisonai import audit, context_files, ladder, settings
from whatloads.agents.praisonai.files import NotUtf8Error, locate
from whatloads.agents.praisonai.launch import Launch
from whatloads.agents.praisonai.pieces import Piece, joined
from whatloads.agents.praisonai.settings import Entry
from whatloads.disk.disk import MOST_FOLDERS
from whatloads.disk.store import Kind
from whatloads.engine import steps
from whatloads.engine.builder import ContextBuilder
from whatloads.formats.globs.engine import GlobError, check_length
from whatloads.model import Status

_VARIABLE = re.compile(r"\$(\w+)|\$\{([^{}]*)\}", re.ASCII)
_ENV_DIRECTIVE = re.compile(r"\{env:(\w+)\}")
_WILDCARD = re.compile(r"[*?\[]")


def load(builder: ContextBuilder, launch: Launch) -> list[Piece]:
    entries = settings.instruction_entries(builder)
    if launch.id != "run-json":
        for file, line in dict.fromkeys((entry.file, entry.line) for entry in entries):
            named = steps.quoted(entry.written for entry in entries if entry.file == file)
            builder.notice(
                f"Nothing loads from its instructions ({named}): only the surface run-json uses them.", file, line
            )
            audit.unused_instructions(builder, file or builder.working_dir, line)
        return []
    if flag := launch.options.get("instructions", "").strip():
        entries.append(Entry(flag))
    named_files = [(path, _why(builder, entry)) for entry in entries for path in _files(builder, entry, launch)]
    if launch.opt_out:
        for path, _ in named_files:
            builder.set_status(path, Status.EXCLUDED, f"{launch.opt_out} turns off the instructions that name it.")
        return []
    try:
        return joined(context_files.each_once(builder, named_files))
    except NotUtf8Error as error:
        context_files.lose_all(builder, (path for path, _ in named_files), error, "the project instructions")
        return []


def _why(builder: ContextBuilder, entry: Entry) -> str:
    source = f"the instructions of {builder.show(entry.file)}" if entry.file else "--instructions"
    return f'"{entry.written}" in {source} names it'


def _files(builder: ContextBuilder, entry: Entry, launch: Launch) -> list[str]:
    def remark(text: str) -> list[str]:
        builder.notice(f'The instructions entry "{entry.written}" {text}.', entry.file, entry.line)
        return []

    def check(top: str | None, *, is_found: bool = False) -> None:
        if builder.audit and entry.file:
            audit.entry(builder, entry.file, entry.line, entry.written, top, is_found=is_found)

    written = _expanded(builder, entry)
    if written.startswith(("http://", "https://")):
        check(None)
        if launch.opt_out:
            return remark(f"is a URL, which {launch.opt_out} keeps PraisonAI from fetching")
        return remark(
            "is a URL: PraisonAI would fetch up to 256 KiB from a public address; "
            "whatloads never fetches it, so its text is not counted"
        )
    if entry.file and "{file:" in written:
        return remark("is filled in from another file, which is not modelled")
    folder: str | None = builder.working_dir
    if paths.is_within(written, "~"):
        folder, written = builder.machine.home, written[2:]
    if not folder:
        check(None)
        return []
    wildcard = _WILDCARD.search(written)
    split = written.rfind("/", 0, wildcard.start()) + 1 if wildcard else len(written)
    top, pattern = locate(builder, folder, written[:split]), written[split:]
    builder.record_lookup(ladder.CONTEXT.title, top, pattern)
    try:
        found = [path for path in _glob(builder, top, pattern) if builder.disk.kind(path) not in (None, Kind.FOLDER)]
    except GlobError as error:
        steps.skip_pattern(builder, entry.file, None, error)
        return []
    if "$" not in written:
        check(top, is_found=bool(found))
    if found or builder.is_fenced_off(top):
        return found
    return remark("names no file; " + ("braces do not expand" if "{" in written else "it counts from the start folder"))


def _expanded(builder: ContextBuilder, entry: Entry) -> str:
    variables = builder.machine.variables
    written = _ENV_DIRECTIVE.sub(lambda m: variables.get(m[1], ""), entry.written) if entry.file else entry.written
    return _VARIABLE.sub(lambda match: variables.get(match[1] or match[2], match[0]), written)


def _glob(builder: ContextBuilder, top: str, pattern: str) -> list[str]:
    """Python's recursive `glob`: a wildcard passes over names that start with a dot."""
    check_length(pattern)
    found = {top}
    segments = pattern.split("/") if pattern else []
    for segment in [*segments, "*"] if segments[-1:] == ["**"] else segments:
        if segment == "**":
            found = set(_folders_below(builder, found))
        elif _WILDCARD.search(segment):
            found = {
                paths.child(folder, name)
                for folder in found
                for name in builder.disk.names(folder)
                if (segment[0] == "." or name[0] != ".") and fnmatchcase(name, segment)
            }
        else:
            found = {locate(builder, folder, segment) for folder in found if builder.disk.is_folder(folder)}
        if len(found) > MOST_FOLDERS:
            raise GlobError(f"it fits more than {MOST_FOLDERS:,} paths")
    return sorted(found)


def _folders_below(builder: ContextBuilder, tops: set[str]) -> Iterator[str]:
    """Each real folder once, so that a link loop ends."""
    entered: set[str] = set()
    waiting = sorted(tops, reverse=True)
    while waiting:
        folder = waiting.pop()
        if (real := builder.disk.real(folder)) in entered:
            continue
        entered.add(real)
        if len(entered) > MOST_FOLDERS:
            raise GlobError(f"it searches more than {MOST_FOLDERS:,} folders")
        yield folder
        children = reversed(builder.disk.children(folder))
        waiting += [path for path, kind in children if kind is Kind.FOLDER and paths.name(path)[0] != "."]
