"""Finds what every request holds: copilot-instructions.md, AGENTS.md, the CLAUDE files, and text in the settings."""

from collections.abc import Iterator
from typing import NamedTuple

from whatloads import paths
from whatloads.agents.copilot_vscode import PROFILE, checks, document, lookup_groups
from whatloads.agents.copilot_vscode.instructions_block import Inclusion
from whatloads.agents.copilot_vscode.settings import INLINE_INSTRUCTIONS, Switch
from whatloads.agents.copilot_vscode.workspace import Workspace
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


class _Instruction(NamedTuple):
    """An entry of the setting for instructions."""

    value: str
    """A file's path as it is written, or a text."""
    settings_file: str
    is_for_one_language: bool


def discover(builder: ContextBuilder, workspace: Workspace) -> MainFiles:
    locations = list(_locations(builder, workspace))
    for location in sorted(locations, key=_prompt_order):
        group = lookup_groups.GLOBAL if location.is_personal else lookup_groups.PROJECT
        builder.record_lookup(group.title, location.path)

    enabled = {}
    for location in locations:
        if location.exists and workspace.settings.is_on(location.switch):
            enabled[location.path] = location
        elif location.exists:
            workspace.settings.mark_turned_off(location.path, location.switch)

    main_files = MainFiles([], [])
    kept = [enabled[path] for path in _without_duplicate_links(builder, list(enabled))]
    for location in sorted(kept, key=_prompt_order):
        owner = "the user" if location.is_personal else "a root of the workspace"
        inclusions = main_files.copilot if location.switch is Switch.COPILOT_INSTRUCTIONS else main_files.others
        inclusions.append(
            Inclusion(location.path, f"it is a main instruction file of {owner}, and all of those are sent.")
        )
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
    parts = []
    for instruction in _instructions(workspace, "file"):
        parts += _named_file(builder, workspace, instruction)
    for text, settings_file, is_for_one_language in _instructions(workspace, "text"):
        if text.strip() and not is_for_one_language:
            builder.set_status(settings_file, Status.LOADED, f"{INLINE_INSTRUCTIONS} contains inline text.")
            parts.append(builder.part("From settings", settings_file, f"{text.strip()}\n"))
    return parts


def named_files(builder: ContextBuilder, workspace: Workspace) -> list[str]:
    """Return the files that the settings name, without reading them."""
    targets = (path for named in _instructions(workspace, "file") for path in _targets(workspace, named))
    return list(filter(builder.disk.is_file, targets))


def _instructions(workspace: Workspace, field: str) -> list[_Instruction]:
    """Unlike other settings, the workspace's list does not replace the user's. Equal entries count once."""
    instructions: dict[str, _Instruction] = {}
    for layer in reversed(workspace.settings.layers):
        entries = layer.values.get(INLINE_INSTRUCTIONS)
        for entry in entries if isinstance(entries, list) else ():
            if isinstance(entry, dict) and isinstance(value := entry.get(field), str):
                instructions.setdefault(value, _Instruction(value, layer.path, bool(entry.get("language"))))
    return list(instructions.values())


def _targets(workspace: Workspace, instruction: _Instruction) -> list[str]:
    return list(dict.fromkeys(paths.join(folder, instruction.value) for folder in workspace.folders))


def _named_file(builder: ContextBuilder, workspace: Workspace, instruction: _Instruction) -> list[Part]:
    """The path is tried in each folder of the workspace."""
    settings_file, targets = instruction.settings_file, _targets(workspace, instruction)
    shown_settings = builder.show(settings_file)
    existing = [path for path in targets if builder.record_lookup(lookup_groups.PROJECT.title, path)]
    for path in existing or targets[:1]:
        builder.check_later(checks.check_named_file, builder, settings_file, instruction.value, path)
        if not existing:
            builder.notice(f"{INLINE_INSTRUCTIONS} names {builder.show(path)}, which does not exist.", settings_file)
    parts = []
    for path in existing:
        if instruction.is_for_one_language:
            builder.set_status(path, Status.EXCLUDED, f"its entry in {shown_settings} is for one language only.")
        elif (file := document.read(builder, path)) and file.whole:
            reason = f"{INLINE_INSTRUCTIONS} in {shown_settings} names it."
            builder.set_status(path, Status.LOADED, reason, evidence=workspace.evidence, cause=settings_file)
            parts.append(builder.part("From settings", path, f"{file.whole}\n"))
    return parts
