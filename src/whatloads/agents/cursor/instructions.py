"""Loads the plain instruction files, such as AGENTS.md. Cursor sends them as rules that always apply."""

from whatloads.agents.cursor import AGENTS_MD, CLAUDE_LOCAL_MD, CLAUDE_MD, LEGACY_RULES, RULES, lookup_groups, rules
from whatloads.agents.cursor.cursorignore import IgnoreFiles
from whatloads.agents.cursor.locations import Location, is_known_only_from_the_sdk
from whatloads.engine import steps
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.instruction_files import mark_empty, mark_same_file, mark_same_text
from whatloads.engine.recorder import Recorder
from whatloads.engine.scanning import Decoding, FileFormat, read_file
from whatloads.engine.sources import FileKind, Root, Source
from whatloads.formats.text import decode, line_count
from whatloads.model import Code, Evidence, Part, Status

MOST_BYTES = 102_400
_INSTRUCTION_FILE = FileFormat(FileKind.INSTRUCTIONS, decode, Decoding.ASSUMED)


def load(builder: ContextBuilder, location: Location, ignore_files: IgnoreFiles) -> list[Part]:
    group = lookup_groups.ON_ATTACHMENT if location.trigger else lookup_groups.PROJECT
    parts = []
    texts: dict[Source, str] = {}
    for source in location.sources_of(FileKind.INSTRUCTIONS):
        path = source.folder_in(location.folder)
        if not builder.record_lookup(group.title, path) or ignore_files.exclude(builder, path):
            continue
        text = read_file(builder, path, _INSTRUCTION_FILE)
        if text is None:
            continue
        texts[source] = text
        if not text.strip():
            mark_empty(builder, path)
        elif source is CLAUDE_MD and text == texts.get(AGENTS_MD):
            _mark_repeat(builder, path, AGENTS_MD.folder_in(location.folder))
        else:
            parts.append(_send(builder, source, location, text))
    return parts


def _mark_repeat(recorder: Recorder, path: str, first: str) -> None:
    if recorder.disk.identity(path) == recorder.disk.identity(first):
        mark_same_file(recorder, path, first)
    else:
        mark_same_text(recorder, path, first)


def _send(recorder: Recorder, source: Source, location: Location, text: str) -> Part:
    path, cut = source.folder_in(location.folder), ""
    kept = text if source is LEGACY_RULES else _within_the_limit(text)
    if text[len(kept) :].strip():
        cut = _mark_truncated(recorder, path, text, kept)
    if location.trigger:
        reason = f"{recorder.show(location.trigger)} is under {recorder.show(location.folder)}/."
    else:
        reason = "it is in the root, so it always loads."
    evidence = _evidence(recorder, source, location)
    recorder.set_status(path, Status.LOADED, reason, evidence=evidence, cause=location.trigger)
    return recorder.part(rules.LAYER, path, rules.framed(path, kept.strip()), trigger=location.trigger, cut=cut)


def _within_the_limit(text: str) -> str:
    return text.encode(errors="replace")[:MOST_BYTES].decode(errors="ignore")


def _mark_truncated(recorder: Recorder, path: str, text: str, kept: str) -> str:
    limit = f"Cursor's SDK cuts it at {MOST_BYTES:,} bytes"
    cut = steps.mark_truncated(recorder, path, text, kept, limit)
    effect, fix = "The model misses the end of this file", "Shorten it, or move the rest to rules."
    cause = f"it is cut at {MOST_BYTES:,} bytes: {cut}"
    recorder.report(Code.TRUNCATED, path, "size", effect, fix, cause=cause, line=line_count(kept))
    return cut


def _evidence(recorder: Recorder, source: Source, location: Location) -> Evidence | None:
    """Cursor's documents cover neither a nested CLAUDE.md nor a .cursorrules beside a folder of rules."""
    if source is LEGACY_RULES and recorder.disk.is_folder(RULES.folder_in(location.folder)):
        return Evidence.ASSUMED
    if source in (CLAUDE_MD, CLAUDE_LOCAL_MD) and location.root is Root.NESTED:
        return Evidence.ASSUMED
    return Evidence.SOURCE if is_known_only_from_the_sdk(source, location.root) else None
