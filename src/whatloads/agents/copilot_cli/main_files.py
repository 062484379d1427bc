"""The main files: `copilot-instructions.md`, `AGENTS.md`, `CLAUDE.md` and `GEMINI.md`."""

import posixpath
from collections.abc import Iterator
from typing import NamedTuple

from whatloads import paths
from whatloads.agents.copilot_cli import (
    AGENTS_MD,
    CLAUDE_MD,
    COPILOT_INSTRUCTIONS,
    GEMINI_MD,
    MAIN_FILES,
    USER_INSTRUCTIONS,
    imports,
    lookup_groups,
)
from whatloads.agents.copilot_cli.imports import Piece
from whatloads.agents.copilot_cli.layout import EXTRA_FOLDERS_VARIABLE, Layout, in_home
from whatloads.engine import steps
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.builtin_parts import placeholder, tag
from whatloads.engine.instruction_files import import_note, imported_by, mark_same_file, mark_same_text
from whatloads.engine.recorder import Recorder
from whatloads.engine.scanning import read_file
from whatloads.model import Part, Status


class _MainFile(NamedTuple):
    path: str
    boundary: str
    """The folder that its imports must stay in."""
    why_loaded: str


def at_start(builder: ContextBuilder, layout: Layout, why_withheld: str | None) -> list[Part]:
    """`why_withheld` is a clause, if this chat gets no main file."""
    parts: list[Part] = []
    first_with_real_path: dict[tuple[str, str], str] = {}
    first_with_text: dict[str, str] = {}
    first_sender: dict[str, str] = {}
    for path, boundary, why_loaded in _in_prompt_order(builder, layout):
        if why_withheld:
            builder.set_status(path, Status.EXCLUDED, f"{why_withheld}.")
            continue
        identity = boundary, builder.disk.real(path)  # The user's file is compared with the project's only by text.
        if winner := first_with_real_path.get(identity):
            mark_same_file(builder, path, winner)
            continue
        first_with_real_path[identity] = path
        if (pieces := read(builder, path, paths.parent(path), boundary)) is None:
            continue
        text = "".join(piece.text for piece in pieces)
        if winner := first_with_text.get(text):
            mark_same_text(builder, path, winner, text)
            continue
        first_with_text[text] = path
        reason = f"{why_loaded}." if text.strip() else "it is empty, and still sent as an empty block."
        builder.set_status(path, Status.LOADED, reason)
        for real_path in dict.fromkeys(builder.disk.real(piece.path) for piece in pieces):
            if (sender := first_sender.setdefault(real_path, path)) != path:
                senders = f"{builder.show(sender)} and {builder.show(path)}"
                builder.notice(f"Its text is sent more than once: through {senders}.", real_path)
        pieces = imports.framed("<custom_instruction>\n", pieces, "\n</custom_instruction>\n\n")
        parts += as_parts(builder, "Main files", pieces)
    return parts


def _in_prompt_order(builder: ContextBuilder, layout: Layout) -> Iterator[_MainFile]:
    home = layout.copilot_home
    if home and (path := find(builder, lookup_groups.GLOBAL.title, in_home(home, USER_INSTRUCTIONS))):
        yield _MainFile(path, home, "it is the user's own main instruction file, which every session gets")

    # If the git root is the working directory, the second name replaces the first.
    end_folders = {layout.root: "the git root", builder.working_dir: "the working directory"}
    folders_between = paths.upward(builder.working_dir, layout.root)[1:-1]
    locations = [(folder, COPILOT_INSTRUCTIONS) for folder in end_folders]
    locations += [(folder, source) for folder in end_folders for source in (AGENTS_MD, CLAUDE_MD, GEMINI_MD)]
    locations += [(folder, source) for folder in folders_between for source in MAIN_FILES]
    for folder, source in locations:
        if path := find(builder, lookup_groups.PROJECT.title, paths.child(folder, source.pattern)):
            owner = end_folders.get(folder, "a folder between the working directory and the git root")
            yield _MainFile(path, layout.root, f"it is a main instruction file of {owner}")


def extra_folder_table(builder: ContextBuilder, layout: Layout, why_withheld: str | None) -> list[Part]:
    """Return the table that names the AGENTS.md of each extra folder."""
    rows = []
    for folder in layout.extra_folders:
        if folder == layout.root:
            continue
        path = find(builder, lookup_groups.PROJECT.title, AGENTS_MD.folder_in(folder))
        if path is None:
            continue
        if why_withheld:
            builder.set_status(path, Status.EXCLUDED, f"{why_withheld}.")
            continue
        reason = f"its folder is in {EXTRA_FOLDERS_VARIABLE}, so the prompt lists it in a table; its text is not sent."
        builder.set_status(path, Status.LISTED, reason)
        relative = posixpath.relpath(folder, layout.root)
        row = f"| {relative}/ | '{relative}/{paths.name(path)}' | Agent instructions for {relative}/**/* |\n"
        rows.append(builder.entry("Extra folders", path, row))
    if not rows:
        return []
    heading = tag("| Directory | File Path | Description |\n| --------- | --------- | ----------- |\n")
    return [placeholder("Preamble of the table of extra folders", 84), heading, *rows]


def find(recorder: Recorder, group: str, path: str) -> str | None:
    """Return the file at a path, or else one whose name differs only in letter case."""
    folder = paths.parent(path)
    if recorder.record_lookup(group, path):
        return paths.child(folder, paths.name(recorder.disk.own_path(path)))
    wanted = paths.name(path).lower()
    matches = [paths.child(folder, name) for name in recorder.disk.names(folder) if name.lower() == wanted]
    if len(matches) > 1:
        recorder.assume(steps.SORTED_ORDER)
    return matches[0] if matches and recorder.record_lookup(group, matches[0]) else None


def expands_imports(path: str) -> bool:
    return paths.name(path).lower() != GEMINI_MD.pattern.lower()


def read(builder: ContextBuilder, path: str, folder: str, boundary: str) -> list[Piece] | None:
    """Read a main file. `imports.expand` describes the arguments."""
    if expands_imports(path):
        return imports.expand(builder, path, folder, boundary)
    if (parsed := read_file(builder, path, imports.INSTRUCTION_FILE)) is None:
        return None
    imports.point_out_unexpanded(builder, path, GEMINI_MD.pattern)
    return [Piece(path, parsed.text)]


def as_parts(recorder: Recorder, layer: str, pieces: list[Piece], trigger: str | None = None) -> list[Part]:
    """Make a part of each piece, and give the imported files their status."""
    parts, started = [], set()
    for piece in pieces:
        note = ""
        if piece.importer:
            note = import_note(piece.import_line)
            reason = f"{imported_by(recorder, piece.importer, piece.import_line)}."
            recorder.set_status(piece.path, Status.LOADED, reason, cause=piece.importer)
        if piece.path in started:
            note = "continued"
        started.add(piece.path)
        parts.append(recorder.part(layer, piece.path, piece.text, note=note, depth=piece.depth, trigger=trigger))
    return parts
