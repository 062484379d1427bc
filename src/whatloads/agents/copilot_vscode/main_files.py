"""Finds what every request holds: copilot-instructions.md, AGENTS.md, the CLAUDE files, and text in the settings."""

from collections.abc import Iterator
from typing import NamedTuple

from whatloads import paths
from whatloads.agents.copilot_vscode import PROFILE, checks, document, lookup_groups
from whatloads.agents.copilot_vscode.instructions_block import Inclusion
from whatloads.agents.copilot_vscode.workspace import INLINE_INSTRUCTIONS, Switch, Workspace
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.instruction_files import mark_same_file
from whatloads.engine.sources import FileKind, Root
from whatloads.formats.text import dictionary_order
from whatloads.model import Part, Status

_SWITCH_BY_NAME = {
    "copilot-instructions.md": Switch.COPILOT_INSTRUCTIONS,
    "AGENTS.md": Switch.AGENTS_MD,
    "CLAUDE.md": Switch.CLAUDE_MD,
    "CLAUDE.local.md": Switch.CLAUDE_MD,
}


class MainFiles(NamedTuple):
    copilot: list[Inclusion]
    """The copilot-instructions.md files, which come first, and whose links can be followed."""
    others: list[Inclusion]


class _Location(NamedTuple):
    path: str
    switch: Switch
    is_personal: bool
    exists: bool


def discover(builder: ContextBuilder, workspace: Workspace) -> MainFiles:
    locations = list(_locations(builder, workspace))
    for location in sorted(locations, key=_prompt_order):
        group = lookup_groups.GLOBAL if location.is_personal else lookup_groups.PROJECT
        builder.record_lookup(group.title, location.path)

    enabled = {}
    for location in locations:
        if location.exists and workspace.is_on(location.switch):
            enabled[location.path] = location
        elif location.exists:
            workspace.mark_turned_off(location.path, location.switch)

    main_files = MainFiles([], [])
    kept = [enabled[path] for path in _without_duplicate_links(builder, list(enabled))]
    for location in sorted(kept, key=_prompt_order):
        owner = "the user" if location.is_personal else "a root of the workspace"
        inclusions = main_files.copilot if location.switch is Switch.COPILOT_INSTRUCTIONS else main_files.others
        inclusions.append(Inclusion(location.path, f"it is a main file of {owner}, and all of those are sent."))
    return main_files


def _locations(builder: ContextBuilder, workspace: Workspace) -> Iterator[_Location]:
    """Yield each main file in whichever letter case it exists, or else under its usual name."""
    bases = [(folder, Root.WORKING_DIR) for folder in workspace.roots]
    if builder.machine.home:
        bases.append((builder.machine.home, Root.HOME))
    for base, root in bases:
        for source in PROFILE.sources_of(FileKind.INSTRUCTIONS):
            if root not in source.roots:
                continue
            usual_path = paths.child(base, source.pattern)
            folder, usual_name = paths.parent(usual_path), paths.name(usual_path)
            names = [name for name in builder.disk.names(folder) if name.lower() == usual_name.lower()]
            for name in names or [usual_name]:
                path = paths.child(folder, name)
                yield _Location(path, _SWITCH_BY_NAME[usual_name], is_personal=root is Root.HOME, exists=bool(names))


def _prompt_order(location: _Location) -> tuple[object, ...]:
    return location.switch is not Switch.COPILOT_INSTRUCTIONS, dictionary_order(location.path)


def _without_duplicate_links(builder: ContextBuilder, files: list[str]) -> list[str]:
    """Drop each symlink to a file that is sent anyway, and mark it as shadowed."""
    first_by_target: dict[str, str] = {}
    duplicates = set()
    for path in sorted(files, key=builder.disk.is_link):
        first = first_by_target.setdefault(builder.disk.real(path), path)
        if first != path and builder.disk.is_link(path):
            mark_same_file(builder, path, first)
            duplicates.add(path)
    return [path for path in files if path not in duplicates]


def from_settings(builder: ContextBuilder, workspace: Workspace) -> list[Part]:
    """Return the files that the settings name, and then the texts that they hold."""
    value = workspace.value(INLINE_INSTRUCTIONS)
    if not isinstance(value, list):
        return []
    entries = [entry for entry in value if isinstance(entry, dict)]
    settings_file = workspace.file_that_sets(INLINE_INSTRUCTIONS)
    parts = []
    for entry in entries:
        written = entry.get("file")
        if isinstance(written, str):
            parts += _named_file(builder, settings_file, written, is_for_one_language=bool(entry.get("language")))
    for entry in entries:
        text = entry.get("text")
        if isinstance(text, str) and text.strip() and not entry.get("language"):
            builder.set_status(settings_file, Status.LOADED, f"{INLINE_INSTRUCTIONS} holds text of its own.")
            parts.append(builder.part("From settings", settings_file, f"{text.strip()}\n"))
    return parts


def _named_file(builder: ContextBuilder, settings_file: str, written: str, *, is_for_one_language: bool) -> list[Part]:
    path, shown_settings = paths.join(builder.working_dir, written), builder.show(settings_file)
    builder.check_later(checks.check_named_file, builder, settings_file, written, path)
    if not builder.record_lookup(lookup_groups.PROJECT.title, path):
        builder.notice(f"{INLINE_INSTRUCTIONS} names {builder.show(path)}, which does not exist.", settings_file)
        return []
    if is_for_one_language:
        builder.set_status(path, Status.EXCLUDED, f"its entry in {shown_settings} is for one language only.")
        return []
    file = document.read(builder, path)
    if file is None or not file.whole:
        return []
    builder.set_status(path, Status.LOADED, f"{INLINE_INSTRUCTIONS} in {shown_settings} names it.", cause=settings_file)
    return [builder.part("From settings", path, f"{file.whole}\n")]
