"""`copilot-instructions.md`, `AGENTS.md`, `CLAUDE.md` and `GEMINI.md`."""

import posixpath
from collections.abc import Iterator

from whatloads import paths
from whatloads.agents.copilot_cli import imports, ladder, rules
from whatloads.agents.copilot_cli.imports import Piece
from whatloads.agents.copilot_cli.layout import EXTRA_FOLDERS, SWITCHED_OFF, Layout
from whatloads.engine import steps
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.builtin_parts import placeholder, tag
from whatloads.engine.problems.files import report_encoding, report_link
from whatloads.formats.text import BOM
from whatloads.model import Part, Status

_COPILOT = ".github/copilot-instructions.md"
FIVE_FILES = (_COPILOT, "AGENTS.md", "CLAUDE.md", ".claude/CLAUDE.md", "GEMINI.md")
_LAYER = "Main files"


def at_start(builder: ContextBuilder, where: Layout) -> list[Part]:
    parts: list[Part] = []
    first_with: dict[str, str] = {}
    first_path: dict[tuple[str, str], str] = {}
    senders: dict[str, str] = {}
    for path, fence, why in _in_order(builder, where):
        if where.instructions_off:
            builder.set_status(path, Status.EXCLUDED, f"{SWITCHED_OFF}.")
            continue
        identity = fence, builder.disk.real(path)  # the user's file is told from the project's only by its text
        if winner := first_path.get(identity):
            rules.same_file(builder, path, winner)
            continue
        first_path[identity] = path
        if (pieces := read(builder, path, paths.parent(path), fence)) is None:
            continue
        text = "".join(piece.text for piece in pieces)
        if winner := first_with.get(text):
            builder.set_status(
                path, Status.SHADOWED, f"{builder.show(winner)} already brought the same text.", cause=winner, text=text
            )
            continue
        first_with[text] = path
        builder.set_status(
            path, Status.LOADED, f"{why}." if text.strip() else "it is empty, and still sent as an empty block."
        )
        for file in dict.fromkeys(builder.disk.real(piece.path) for piece in pieces):
            if (earlier := senders.setdefault(file, path)) != path:
                builder.notice(
                    f"Its text is sent more than once: through {builder.show(earlier)} and {builder.show(path)}.", file
                )
        parts += as_parts(
            builder, _LAYER, imports.framed("<custom_instruction>\n", pieces, "\n</custom_instruction>\n\n")
        )
    return parts


def extra_table(builder: ContextBuilder, where: Layout) -> list[Part]:
    rows = []
    for folder in where.extra:
        if folder == where.root or not (path := find(builder, ladder.PROJECT.title, folder, "AGENTS.md")):
            continue
        if where.instructions_off:
            builder.set_status(path, Status.EXCLUDED, f"{SWITCHED_OFF}.")
            continue
        builder.set_status(
            path, Status.LISTED, f"its folder is in {EXTRA_FOLDERS}, so a table names it; its text is not sent."
        )
        place = posixpath.relpath(folder, where.root)
        row = f"| {place}/ | '{place}/{paths.name(path)}' | Agent instructions for {place}/**/* |\n"
        rows.append(builder.entry("Extra folders", path, row))
    heading = tag("| Directory | File Path | Description |\n| --------- | --------- | ----------- |\n")
    return [placeholder("Preamble of the table of extra folders", 84), heading, *rows] if rows else []


def find(builder: ContextBuilder, step: str, folder: str, name: str) -> str | None:
    """The file of that name, else one of the same name in another letter case."""
    path = paths.child(folder, name)
    if builder.record_lookup(step, path):
        return paths.child(paths.parent(path), paths.name(builder.disk.own_path(path)))
    folder, wanted = paths.parent(path), paths.name(path).lower()
    found = [paths.child(folder, entry) for entry in builder.disk.names(folder) if entry.lower() == wanted]
    if len(found) > 1:
        builder.assume(steps.SORTED_ORDER)
    return found[0] if found and builder.record_lookup(step, found[0]) else None


def read(builder: ContextBuilder, path: str, folder: str, fence: str) -> list[Piece] | None:
    report_link(builder, path)
    if paths.name(path).lower() != "gemini.md":
        return imports.expand(builder, path, folder, fence)
    if (text := steps.utf8_text(builder, path)) is None:
        return None
    report_encoding(builder, path)
    imports.note_unexpanded(builder, path, "GEMINI.md")
    return [Piece(path, text.removeprefix(BOM))]


def as_parts(builder: ContextBuilder, layer: str, pieces: list[Piece], trigger: str | None = None) -> list[Part]:
    """Gives the imported files their verdicts too."""
    parts, begun = [], set()
    for path, text, depth, importer, line in pieces:
        if importer:
            builder.set_status(
                path, Status.LOADED, f"{builder.show(importer)} imports it (line {line}).", cause=importer
            )
        note = "continued" if path in begun else f"imported, line {line}" if importer else ""
        parts.append(builder.part(layer, path, text, note=note, depth=depth, trigger=trigger))
        begun.add(path)
    return parts


def _in_order(builder: ContextBuilder, where: Layout) -> Iterator[tuple[str, str, str]]:
    """Each file, the folder that its imports must stay in, and why it loads."""
    if where.home and (path := find(builder, ladder.GLOBAL.title, where.home, "copilot-instructions.md")):
        yield path, where.home, "it is the user's own main file, which every session gets"
    ends = {where.root: "the git root"} | {builder.working_dir: "the start folder"}
    places = [(folder, _COPILOT) for folder in ends]
    places += [(folder, name) for folder in ends for name in ("AGENTS.md", "CLAUDE.md", "GEMINI.md")]
    places += [(folder, name) for folder in paths.upward(builder.working_dir, where.root)[1:-1] for name in FIVE_FILES]
    for folder, name in places:
        if path := find(builder, ladder.PROJECT.title, folder, name):
            owner = ends.get(folder, "a folder between the start folder and the git root")
            yield path, where.root, f"it is a main file of {owner}"
