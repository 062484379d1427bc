"""Instruction files. One with patterns waits for a matching attachment, unless `alwaysApply` is true."""

from collections.abc import Iterator
from dataclasses import dataclass

from whatloads import paths
from whatloads.agents.intent import checks, lookup_groups, scoping
from whatloads.agents.intent.contexts import IntentContext
from whatloads.agents.intent.scoping import Pattern
from whatloads.engine import steps
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.cost_probe import ScopedFile
from whatloads.engine.recorder import Recorder
from whatloads.engine.scanning import Decoding, FileFormat, read_file
from whatloads.engine.sources import FileKind, Source
from whatloads.formats import front_matter
from whatloads.formats.front_matter import Header
from whatloads.formats.globs import dialects
from whatloads.formats.globs import intent as dialect
from whatloads.formats.globs.engine import GlobError
from whatloads.model import Evidence, Part, Status
from whatloads.wording import series

_INSTRUCTION_FILE = FileFormat(FileKind.RULE, front_matter.read, Decoding.ASSUMED)
_TEXT_EXTENSIONS = ("md", "mdc", "markdown", "txt")


@dataclass(frozen=True, slots=True, eq=False)
class _File:
    path: str
    header: Header
    text: str
    """The body in its frame, as it is sent."""
    patterns: tuple[Pattern, ...]
    """An attachment must match one of these. The file loads on every turn if there are none."""
    is_main_file: bool

    def set_status(
        self,
        recorder: Recorder,
        status: Status,
        reason: str,
        *,
        line: int | None = None,
        is_assumed: bool = False,
        trigger: str | None = None,
    ) -> None:
        # Intent's documents describe a main file only without front matter.
        is_undocumented = self.is_main_file and self.header.present
        evidence = Evidence.ASSUMED if is_assumed or is_undocumented else None
        recorder.set_status(self.path, status, reason, evidence=evidence, line=line, cause=trigger, text=self.text)


def collect(builder: ContextBuilder, context: IntentContext, root: str) -> list[Part]:
    files = builder.shared(_read_files, context, root)
    parts = []
    for file in files:
        trigger = _find_trigger(builder, file, root) if file.patterns and builder.scenario.attachments else None
        if trigger or not file.patterns:
            parts.append(builder.part("Instructions", file.path, file.text, trigger=trigger))
        elif builder.probe:
            patterns = tuple(pattern.text for pattern in file.patterns)
            builder.probe.scoped_files.append(ScopedFile(file.path, dialects.INTENT, patterns, root, file.text))
    # This comes second, so that a file keeps the status that an attachment has given it.
    builder.shared(_mark_scoped_files_waiting, files)

    for attachment in builder.scenario.attachments:
        why = "no instruction file has a pattern that matches it"
        is_outside = not paths.is_within(attachment, root)
        if is_outside:
            why = f"it is outside the {context.root_name}, and {why}"
        # It is only assumed how a file outside the root is matched, and what a pattern of another dialect means.
        is_assumed = any(is_outside or pattern.is_assumed for file in files for pattern in file.patterns)
        builder.explain_no_effect(attachment, why, assumed=is_assumed)
    builder.check_later(lambda: builder.shared(_check_files, files, root))
    return parts


# What is the same in every scenario


def patterns_by_file(recorder: Recorder, context: IntentContext, root: str) -> dict[str, tuple[str, ...]]:
    files = _read_files(recorder, context, root)
    return {file.path: tuple(pattern.text for pattern in file.patterns) for file in files if file.patterns}


def _read_files(recorder: Recorder, context: IntentContext, root: str) -> tuple[_File, ...]:
    files = []
    for source in context.profile.sources_of(FileKind.RULE):
        files += [_read(recorder, path, root, is_main_file=False) for path in _find_rules(recorder, source, root)]
    for name in context.main_files:
        path = paths.child(root, name)
        if recorder.record_lookup(lookup_groups.PROJECT, path):
            files.append(_read(recorder, path, root, is_main_file=True))
    return tuple(filter(None, files))


def _find_rules(recorder: Recorder, source: Source, root: str) -> Iterator[str]:
    """Yield the rules in a source's folder, and explain why its other text files are ignored."""
    folder, endings = source.folder_in(root), source.endings
    recorder.record_lookup(lookup_groups.RULES, folder, source.names)
    for path in recorder.walk(folder):
        if path.endswith(endings) and paths.parent(path) == folder:
            yield path
        elif path.endswith(endings):
            reason = f"it is in a subfolder of {source.folder}, and subfolders are probably not searched."
            recorder.set_status(path, Status.IGNORED, reason, evidence=Evidence.ASSUMED)
        elif paths.extension(path) in _TEXT_EXTENSIONS:
            reason = f"only names that end in {series(endings, 'or')} are read in {source.folder}."
            recorder.set_status(path, Status.IGNORED, reason)


def _read(recorder: Recorder, path: str, root: str, *, is_main_file: bool) -> _File | None:
    document = read_file(recorder, path, _INSTRUCTION_FILE)
    if document is None:
        return None
    header, body = document
    if not body:
        recorder.set_status(path, Status.EXCLUDED, "it has no text.", evidence=Evidence.ASSUMED)
        return None
    text = f'<instruction path="{paths.relative(path, root)}">\n{body}\n</instruction>\n'
    patterns: tuple[Pattern, ...] = ()
    if not header.error and not scoping.always_applies(header):
        patterns = scoping.patterns_of(header)
        _note_assumptions(recorder, path, header, patterns)
    file = _File(path, header, text, patterns, is_main_file)
    if not patterns:
        _mark_always_loaded(recorder, file)
    return file


def _note_assumptions(recorder: Recorder, path: str, header: Header, patterns: tuple[Pattern, ...]) -> None:
    for key in scoping.PATTERN_KEYS:
        if scoping.is_comma_separated(header, key):
            text = f"{key} is one string, which is split at its commas; a list is safer."
            recorder.notice(text, path, header.lines[key], assumed=True)
    for pattern in patterns:
        if syntax := dialect.foreign_syntax(pattern.text):
            text = f'"{pattern.text}" contains {syntax}, which Intent treats as literal characters.'
            recorder.notice(text, path, pattern.line, assumed=True)
            break


def _mark_always_loaded(recorder: Recorder, file: _File) -> None:
    header = file.header
    if error := header.error:
        text = f"Its front matter is not YAML ({error.cause}), so it has no patterns and loads on every turn."
        recorder.notice(text, file.path, error.line, assumed=True)
        reason = f"its front matter is not YAML ({error}), so nothing scopes it."
        file.set_status(recorder, Status.LOADED, reason, line=error.line, is_assumed=True)
    elif scoping.always_applies(header):
        line = header.lines["alwaysApply"]
        is_quoted = header.values["alwaysApply"] is not True
        reason = f"alwaysApply is true (line {line}), so it loads regardless of attachments."
        file.set_status(recorder, Status.LOADED, reason, line=line, is_assumed=is_quoted)
    elif key := scoping.first_pattern_key(header):
        line = header.lines[key]
        recorder.notice(f"{key} has no value, so the file is not scoped and loads on every turn.", file.path, line)
        reason = f"{key} (line {line}) is empty, so it applies on every turn."
        file.set_status(recorder, Status.LOADED, reason, line=line)
    else:
        despite = "; alwaysApply: false does not turn it off" if header.scalar("alwaysApply") else ""
        file.set_status(recorder, Status.LOADED, f"it has no patterns, so it applies on every turn{despite}.")


def _mark_scoped_files_waiting(recorder: Recorder, files: tuple[_File, ...]) -> None:
    for file in files:
        if file.patterns:
            _mark_waiting(recorder, file, is_assumed=any(pattern.is_assumed for pattern in file.patterns))


def _mark_waiting(recorder: Recorder, file: _File, *, is_assumed: bool) -> None:
    first = file.patterns[0]
    quoted = steps.quoted(pattern.text for pattern in file.patterns)
    reason = f"it loads once an attachment matches {first.key} {quoted} (line {first.line})."
    file.set_status(recorder, Status.WAITING, reason, line=first.line, is_assumed=is_assumed)


def _check_files(recorder: Recorder, files: tuple[_File, ...], root: str) -> None:
    for source in recorder.agent.profile.sources_of(FileKind.RULE):
        checks.check_rule_folder(recorder, source, root)
    for file in files:
        checks.check_front_matter(recorder, file.path, file.header, root)


# What depends on the attachments


def _find_trigger(builder: ContextBuilder, file: _File, root: str) -> str | None:
    """Return the first attachment that loads a scoped file, and mark the file as loaded."""

    def matching_pattern(attachment: str) -> str | None:
        name = paths.relative_if_within(attachment, root)
        return next((pattern.text for pattern in file.patterns if dialect.matches(pattern.text, name)), None)

    match = steps.first_match(builder, file.path, file.patterns[0].line, matching_pattern)
    if match is None:
        _explain_near_misses(builder, file, root)
        return None
    attachment, text = match
    pattern = next(pattern for pattern in file.patterns if pattern.text == text)
    has_several_keys = any(other.key != pattern.key for other in file.patterns)
    is_exact = paths.is_within(attachment, root) and dialect.matches(
        text, paths.relative_if_within(attachment, root), ignore_case=False
    )
    is_assumed = has_several_keys or pattern.is_assumed or not is_exact
    reason = f'{pattern.key} "{text}" (line {pattern.line}) matches {builder.show(attachment)}.'
    file.set_status(builder, Status.LOADED, reason, line=pattern.line, is_assumed=is_assumed, trigger=attachment)
    return attachment


def _explain_near_misses(builder: ContextBuilder, file: _File, root: str) -> None:
    for attachment in builder.scenario.attachments:
        name = paths.relative_if_within(attachment, root)
        for pattern in file.patterns:
            why = _why_just_missed(pattern.text, name)
            if why is None:
                continue
            _mark_waiting(builder, file, is_assumed=True)
            text = f'"{pattern.text}" misses {builder.show(attachment)}: {why}.'
            builder.notice(text, file.path, pattern.line, assumed=True)
            why_no_effect = f'"{pattern.text}" in {builder.show(file.path)} just misses it, because {why}'
            builder.explain_no_effect(attachment, why_no_effect, assumed=True)
            builder.check_later(checks.check_near_miss, builder, file.path, pattern, attachment)


def _why_just_missed(pattern: str, path: str) -> str | None:
    """Explain a miss if the pattern would match by the usual rules of globs, which the documents do not rule out."""
    try:
        if "**/" in pattern and any(dialect.matches(variant, path) for variant in _without_globstars(pattern)):
            return "**/ needs a folder in its place"
        if "/" not in pattern and dialect.matches(pattern, paths.name(path)):
            return "a pattern is matched against the whole path, not the file's name"
    except GlobError:
        pass  # The match itself has already reported this limit, if it matters.
    return None


def _without_globstars(pattern: str) -> list[str]:
    without_any = pattern.replace("**/", "")
    without_first = pattern.replace("**/", "", 1)
    without_last = "".join(pattern.rsplit("**/", 1))
    return list(dict.fromkeys([without_any, without_first, without_last]))
