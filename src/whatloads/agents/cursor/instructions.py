"""Loads the plain instruction files, such as AGENTS.md. Cursor sends them as rules that always apply."""

from whatloads.agents.cursor import CLAUDE_MD, LEGACY_RULES, RULES, lookup_groups, rules
from whatloads.agents.cursor.locations import Location
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.instruction_files import mark_empty
from whatloads.engine.scanning import Decoding, FileFormat, read_file
from whatloads.engine.sources import FileKind, Root, Source
from whatloads.formats.text import decode
from whatloads.model import Evidence, Part, Status

_INSTRUCTION_FILE = FileFormat(FileKind.INSTRUCTIONS, decode, Decoding.ASSUMED)


def load(builder: ContextBuilder, location: Location) -> list[Part]:
    group = lookup_groups.ON_ATTACHMENT if location.trigger else lookup_groups.PROJECT
    parts = []
    for source in location.sources_of(FileKind.INSTRUCTIONS):
        path = source.folder_in(location.folder)
        if not builder.record_lookup(group.title, path):
            continue
        text = read_file(builder, path, _INSTRUCTION_FILE)
        if text is None:
            continue
        if not text.strip():
            mark_empty(builder, path)
            continue
        if location.trigger:
            reason = f"{builder.show(location.trigger)} lies under {builder.show(location.folder)}/."
        else:
            reason = "it lies in the root, so it always loads."
        evidence = Evidence.ASSUMED if _is_undocumented(builder, source, location) else None
        builder.set_status(path, Status.LOADED, reason, evidence=evidence, cause=location.trigger)
        parts.append(builder.part(rules.LAYER, path, rules.framed(path, text.strip()), trigger=location.trigger))
    return parts


def _is_undocumented(builder: ContextBuilder, source: Source, location: Location) -> bool:
    """Cursor's documents cover neither a nested CLAUDE.md nor a .cursorrules beside a folder of rules."""
    if source is LEGACY_RULES:
        return builder.disk.is_folder(RULES.folder_in(location.folder))
    return source is CLAUDE_MD and location.root is Root.NESTED
