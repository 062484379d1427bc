"""Explains the files that a location in the settings just misses, and reports the entries that find nothing."""

import re
from collections.abc import Iterator, Sequence

from whatloads import paths
from whatloads.agents.copilot_vscode import document
from whatloads.agents.copilot_vscode.locations import RULE_DEPTH, SEARCHES, AddedLocation, Glob, as_glob, files_matching
from whatloads.agents.copilot_vscode.settings import LOCATION_SETTINGS
from whatloads.agents.copilot_vscode.workspace import Workspace
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.problems.authors import is_about_its_folder, is_inside_a_skill
from whatloads.engine.problems.text import has_front_matter
from whatloads.engine.source_table import Candidate
from whatloads.engine.sources import FileKind
from whatloads.formats.settings import line_of_key
from whatloads.model import Code, Status
from whatloads.wording import nearest

WHERE_FILES_MUST_LIE = {
    FileKind.RULE: f"rule folders are searched only {RULE_DEPTH} subfolders deep",
    FileKind.SKILL: "a skill must be one folder below a skills folder",
    FileKind.AGENT_DEFINITION: "an agent must be directly in an agents folder",
    FileKind.COMMAND: "a prompt file must be directly in a prompts folder",
}
_HOW_FILES_MUST_BE_NAMED = {
    FileKind.RULE: "a rule's name must end in .instructions.md",
    FileKind.SKILL: "a skill's file must be named SKILL.md, in that letter case",
    FileKind.AGENT_DEFINITION: "an agent's name must end in .agent.md there",
    FileKind.COMMAND: "a prompt file's name must end in .prompt.md",
}
_MISTAKEN_START = re.compile(r"^(?:\$\{workspace(?:Folder|Root)\})?/")
_MOST_TYPOS = 2


def explain(
    builder: ContextBuilder, workspace: Workspace, added: Sequence[AddedLocation], unread: Sequence[Candidate]
) -> None:
    for location in added:
        existing = [place for place in location.places if builder.disk.kind(place)]
        if location.is_refused:
            for path in _files_meant(builder, location):
                _mark(builder, path, location, "that setting does not accept absolute paths, globs or backslashes")
        elif existing:
            for place in existing:
                _explain_folder(builder, workspace, location, place)
        elif not _explain_mistyped(builder, workspace, location, unread):
            _explain_glob(builder, location)


def _files_meant(builder: ContextBuilder, location: AddedLocation) -> Iterator[str]:
    """Yield the files of the right kind that lie anywhere below what a location names."""
    for written_place in location.places:
        place = written_place.replace("\\", "/")
        glob = as_glob(builder, place) or Glob(place, "**")
        pattern = glob.pattern if glob.pattern.endswith("**") else f"{glob.pattern}/**"
        for path in files_matching(builder, Glob(glob.folder, pattern)):
            if document.kind_of(path) is location.kind:
                yield path


def _explain_glob(builder: ContextBuilder, location: AddedLocation) -> None:
    missed = [path for path in _files_meant(builder, location) if _is_unread(builder, path)]
    for path in missed:
        _mark(builder, path, location, "a glob has to match the files, and this one ends at a folder")
    if missed:
        corrected = f"{location.written.rstrip('/')}/**/{SEARCHES[location.kind].names}"
        _report(builder, location, "it matches folders, where a glob has to match the files", corrected)


def _explain_folder(builder: ContextBuilder, workspace: Workspace, location: AddedLocation, place: str) -> None:
    """Explain the files in an added folder that have the wrong name or depth."""
    if place in workspace.roots:
        return
    kind = location.kind
    files = [place] if builder.disk.is_file(place) else builder.disk.walk(place, RULE_DEPTH + 2, ("node_modules",))
    for path in files:
        if paths.extension(path) != "md" or is_about_its_folder(path) or builder.status_of(path):
            continue
        if kind is FileKind.SKILL:
            if paths.name(path).lower() != "skill.md" or is_inside_a_skill(builder, path, place):
                continue
            has_right_name = paths.name(path) == "SKILL.md"
        elif document.kind_of(path) is kind:
            has_right_name = True
        elif document.kind_of(path) is None and (
            place in (path, paths.parent(path)) or has_front_matter(builder, path)
        ):
            has_right_name = False
        else:
            continue
        _mark(builder, path, location, (WHERE_FILES_MUST_LIE if has_right_name else _HOW_FILES_MUST_BE_NAMED)[kind])


def _explain_mistyped(
    builder: ContextBuilder, workspace: Workspace, location: AddedLocation, unread: Sequence[Candidate]
) -> bool:
    """Look for a folder of unread files whose path is nearly the written one. Return whether there is one."""
    files_by_folder: dict[str, list[str]] = {}
    right_spelling: dict[str, str] = {}
    for candidate in unread:
        root = workspace.folder_of(candidate.path)
        if root is None or document.kind_of(candidate.path) is not location.kind:
            continue
        own_folder = paths.parent(candidate.path) if location.kind is FileKind.SKILL else candidate.path
        for folder in paths.between(root, own_folder):
            from_root = paths.relative(folder, root)
            files_by_folder.setdefault(from_root, []).append(candidate.path)
            # In a workspace file, people tend to count a path from that file.
            right_spelling |= dict.fromkeys((builder.show(folder), from_root), from_root)
    written = _MISTAKEN_START.sub("", location.written.replace("\\", "/")).removeprefix("./").rstrip("/")
    match = next((name for name in nearest(written, right_spelling) if _is_typo_of(written, name)), None)
    if match is None or any(as_glob(builder, place) for place in location.places if "${" not in place):
        return False
    meant = right_spelling[match]
    for path in files_by_folder[meant]:
        _mark(builder, path, location, f'the workspace has no such folder, and this file is in "{meant}"')
    _report(builder, location, "the workspace has no such folder", meant, hint=written.casefold() != match.casefold())
    return True


def _is_typo_of(written: str, folder: str) -> bool:
    """Whether two paths are equal but for letter case and a few letters in one place."""
    first, second = written.casefold(), folder.casefold()
    while first and first[:1] == second[:1]:
        first, second = first[1:], second[1:]
    while first and first[-1:] == second[-1:]:
        first, second = first[:-1], second[:-1]
    return max(len(first), len(second)) <= _MOST_TYPOS


def _is_unread(builder: ContextBuilder, path: str) -> bool:
    file_status = builder.status_of(path)
    return file_status is None or file_status.status is Status.IGNORED


def _mark(builder: ContextBuilder, path: str, location: AddedLocation, why: str) -> None:
    entry = f'{LOCATION_SETTINGS[location.kind]} in {builder.show(location.settings_file)} names "{location.written}"'
    builder.set_status(path, Status.IGNORED, f"{entry}, but {why}.", cause=location.settings_file)


def _report(
    builder: ContextBuilder, location: AddedLocation, cause: str, corrected: str, *, hint: bool = False
) -> None:
    written, path = location.written, location.settings_file
    effect, line = f"Nothing loads from `{written}`", line_of_key(builder.peek(path), written)
    fix = f"Write `{corrected}`."
    builder.report(Code.IGNORED_SETTING, path, f"pattern:{written}", effect, fix, cause=cause, line=line, hint=hint)
