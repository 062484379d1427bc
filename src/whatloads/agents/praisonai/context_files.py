"""The context loader, which the Context Files page describes: the global file, then the walk from the git root."""

from collections.abc import Hashable, Iterable

from whatloads import paths
from whatloads.agents.praisonai import ladder
from whatloads.agents.praisonai.files import NotUtf8Error, context_text, locate
from whatloads.agents.praisonai.launch import Launch
from whatloads.agents.praisonai.pieces import Origin, Piece, head, joined, text_of
from whatloads.engine.builder import ContextBuilder
from whatloads.model import Status

NAMES = ("AGENTS.md", "agents.md", ".agents/AGENTS.md", "CLAUDE.md")
MOST_LEVELS_OUTSIDE_GIT = 10
_MARKER = "\n... [project context truncated]"


def global_file(builder: ContextBuilder) -> str | None:
    return builder.machine.home and paths.join(builder.machine.home, ".praisonai/AGENTS.md")


def walk(builder: ContextBuilder, folder: str) -> list[str]:
    """Outermost first."""
    root = builder.disk.git_root(folder)
    return (paths.upward(folder, root) if root else paths.upward(folder)[: MOST_LEVELS_OUTSIDE_GIT + 1])[::-1]


def files_in(folders: Iterable[str]) -> list[str]:
    return [paths.child(folder, name) for folder in folders for name in NAMES]


def load(builder: ContextBuilder, launch: Launch) -> list[Piece]:
    """Raises `NotUtf8Error` where nothing would catch it."""
    wanted = [
        (path, why) for path, why in _choose(builder, launch) if builder.record_lookup(ladder.CONTEXT.title, path)
    ]
    try:
        pieces = joined(each_once(builder, wanted))
    except NotUtf8Error as error:
        lose_all(builder, (path for path, _ in wanted), error, "the project context")
        if launch.id == "library":
            raise
        return []
    if launch.id != "library" and 0 < launch.budget < len(text_of(pieces)):
        limit = f"the project context ends at {launch.budget:,} characters (context_token_budget)"
        return [*head(pieces, launch.budget, limit), Piece(_MARKER)]
    return pieces


def each_once(builder: ContextBuilder, wanted: Iterable[tuple[str, str]]) -> list[Origin]:
    """Takes each path with why it is wanted. Raises `NotUtf8Error`."""
    found: dict[Hashable, Origin] = {}
    for path, why in wanted:
        if (text := context_text(builder, path)) is None:
            continue
        origin = found.setdefault(builder.disk.identity(path), Origin(path, text, why))
        if origin.path != path:
            reason = f"it is the same physical file as {builder.show(origin.path)}, which is read first."
            builder.set_status(path, Status.SHADOWED, reason, cause=origin.path)
        elif not text.strip():
            builder.set_status(path, Status.EXCLUDED, "it is empty.")
    return list(found.values())


def lose_all(builder: ContextBuilder, files: Iterable[str], error: NotUtf8Error, what: str) -> None:
    for path in files:
        reason = f"{builder.show(error.path)} is not UTF-8, which empties {what}."
        builder.set_status(path, Status.EXCLUDED, reason, cause=error.path)


def _choose(builder: ContextBuilder, launch: Launch) -> list[tuple[str, str]]:
    usual = _discover(builder)
    if launch.opt_out:
        chosen, cause = [], f"{launch.opt_out} turns the context loader off"
    elif "context_paths" in launch.options:
        chosen, cause = _explicit(builder, launch.options["context_paths"]), "context_paths replaces discovery"
    elif launch.options.get("walk_up") == "false":
        chosen = [(path, "it is a context file of the start folder") for path in files_in([builder.working_dir])]
        cause = "walk_up=false reads the start folder alone"
    else:
        _judge_beyond_cap(builder)
        return usual
    for path in {path for path, _ in usual} - {path for path, _ in chosen}:
        if builder.disk.is_file(path):
            later = "" if launch.opt_out or path == global_file(builder) else ", though a read below it would attach it"
            builder.set_status(path, Status.EXCLUDED, f"{cause}{later}.")
    return chosen


def _discover(builder: ContextBuilder) -> list[tuple[str, str]]:
    found = [(path, "it is the global context file") for path in filter(None, [global_file(builder)])]
    top = (
        "the git root"
        if builder.disk.git_root(builder.working_dir)
        else f"up to {MOST_LEVELS_OUTSIDE_GIT} folders above"
    )
    for folder in walk(builder, builder.working_dir):
        where = "of the start folder" if folder == builder.working_dir else f"on the way from {top} to the start folder"
        found += [(path, f"it is a context file {where}") for path in files_in([folder])]
    return found


def _explicit(builder: ContextBuilder, written: str) -> list[tuple[str, str]]:
    found = []
    for name in filter(None, written.split(",")):
        path = locate(builder, builder.working_dir, name)
        found.append((path, "context_paths names it"))
        if not builder.disk.kind(path) and not builder.is_fenced_off(path):
            builder.notice(
                f'"{name}" in context_paths is skipped: it counts from the start folder, with no globs and no ~.'
            )
    return found


def _judge_beyond_cap(builder: ContextBuilder) -> None:
    if not builder.explain_unread or builder.disk.git_root(builder.working_dir):
        return
    for path in filter(
        builder.disk.is_file, files_in(paths.upward(builder.working_dir)[MOST_LEVELS_OUTSIDE_GIT + 1 :])
    ):
        reason = f"outside git the walk stops {MOST_LEVELS_OUTSIDE_GIT} folders above the start folder."
        builder.set_status(path, Status.EXCLUDED, reason)
