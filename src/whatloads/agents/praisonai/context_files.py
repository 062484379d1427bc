"""The context loader, which the Context Files page describes: the global file, then the walk from the git root."""

from collections.abc import Hashable, Iterable
from typing import NamedTuple

from whatloads import paths
from whatloads.agents.praisonai import CONTEXT_FILES, lookup_groups
from whatloads.agents.praisonai.files import NotUtf8Error, read_context_file, resolve
from whatloads.agents.praisonai.launch import Launch
from whatloads.agents.praisonai.pieces import Origin, Piece, SizeLimit, join_files, text_of, truncate
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.instruction_files import mark_empty, mark_same_file
from whatloads.engine.recorder import Recorder
from whatloads.model import Status

_MAX_PARENTS_OUTSIDE_GIT = 10
_TRUNCATION_MARKER = "\n... [project context truncated]"


class WantedFile(NamedTuple):
    path: str
    why_loaded: str


def global_file(recorder: Recorder) -> str | None:
    return paths.join(recorder.machine.home, ".praisonai/AGENTS.md") if recorder.machine.home else None


def folders_down_to(recorder: Recorder, folder: str) -> list[str]:
    """Return the folders that the loader reads for a folder, outermost first."""
    if git_root := recorder.disk.git_root(folder):
        return paths.upward(folder, git_root)[::-1]
    return paths.upward(folder)[: _MAX_PARENTS_OUTSIDE_GIT + 1][::-1]


def files_in(folders: Iterable[str]) -> list[str]:
    return [paths.child(folder, name) for folder in folders for name in CONTEXT_FILES]


def load(builder: ContextBuilder, launch: Launch) -> list[Piece]:
    """Return the project context. On the surface library, nothing catches a `NotUtf8Error`, so it is raised."""
    wanted = _wanted_files(builder, launch)
    present = [file for file in wanted if builder.record_lookup(lookup_groups.CONTEXT.title, file.path)]
    try:
        pieces = join_files(read_each_once(builder, present))
    except NotUtf8Error as error:
        mark_lost(builder, (file.path for file in present), error, "the project context")
        if launch.surface == "library":
            raise
        return []
    if launch.surface != "library" and 0 < launch.budget < len(text_of(pieces)):
        limit = SizeLimit(f"the project context is cut at {launch.budget:,} characters (context_token_budget)")
        return [*truncate(pieces, launch.budget, limit), Piece(_TRUNCATION_MARKER)]
    return pieces


def read_each_once(recorder: Recorder, files: Iterable[WantedFile]) -> list[Origin]:
    """Read files, and skip a second name for the same physical file. This may raise `NotUtf8Error`."""
    by_identity: dict[Hashable, Origin] = {}
    for path, why_loaded in files:
        if (text := read_context_file(recorder, path)) is None:
            continue
        first = by_identity.setdefault(recorder.disk.identity(path), Origin(path, text, why_loaded))
        if first.path != path:
            mark_same_file(recorder, path, first.path)
        elif not text.strip():
            mark_empty(recorder, path)
    return list(by_identity.values())


def mark_lost(recorder: Recorder, files: Iterable[str], error: NotUtf8Error, section: str) -> None:
    """Exclude the files that were read together with one that is not UTF-8."""
    reason = f"{recorder.show(error.path)} is not UTF-8, which empties {section}."
    for path in files:
        recorder.set_status(path, Status.EXCLUDED, reason, cause=error.path)


def _wanted_files(builder: ContextBuilder, launch: Launch) -> list[WantedFile]:
    """Return the files to load. If an option replaces discovery, the files that it leaves out get their status."""
    discovered = _discover(builder)
    if launch.opt_out:
        wanted, why = [], f"{launch.opt_out} turns the context loader off"
    elif launch.context_paths is not None:
        wanted, why = _named_files(builder, launch.context_paths), "context_paths replaces discovery"
    elif not launch.walk_up:
        own_files = files_in([builder.working_dir])
        wanted = [WantedFile(path, "it is a context file of the working directory") for path in own_files]
        why = "walk_up=false reads only the working directory"
    else:
        _mark_too_far_above(builder)
        return discovered
    for path in {file.path for file in discovered} - {file.path for file in wanted}:
        if builder.disk.is_file(path):
            can_be_attached = not launch.opt_out and path != global_file(builder)
            remark = ", though a read below it would attach it" if can_be_attached else ""
            builder.set_status(path, Status.EXCLUDED, f"{why}{remark}.")
    return wanted


def _discover(builder: ContextBuilder) -> list[WantedFile]:
    files = []
    if global_path := global_file(builder):
        files.append(WantedFile(global_path, "it is the global context file"))
    is_in_git = builder.disk.git_root(builder.working_dir)
    top = "the git root" if is_in_git else f"up to {_MAX_PARENTS_OUTSIDE_GIT} folders above"
    for folder in folders_down_to(builder, builder.working_dir):
        place = "of" if folder == builder.working_dir else f"on the way from {top} to"
        files += [
            WantedFile(path, f"it is a context file {place} the working directory") for path in files_in([folder])
        ]
    return files


def _named_files(builder: ContextBuilder, context_paths: list[str]) -> list[WantedFile]:
    files = []
    for written in filter(None, context_paths):
        path = resolve(builder, builder.working_dir, written)
        files.append(WantedFile(path, "context_paths names it"))
        if not builder.disk.kind(path) and not builder.is_fenced_off(path):
            builder.notice(
                f'"{written}" in context_paths is skipped: it is relative to the working directory, without globs or ~.'
            )
    return files


def _mark_too_far_above(builder: ContextBuilder) -> None:
    if not builder.explain_unread or builder.disk.git_root(builder.working_dir):
        return
    reason = f"outside git the search stops {_MAX_PARENTS_OUTSIDE_GIT} folders above the working directory."
    for path in files_in(paths.upward(builder.working_dir)[_MAX_PARENTS_OUTSIDE_GIT + 1 :]):
        if builder.disk.is_file(path):
            builder.set_status(path, Status.EXCLUDED, reason)
