"""Links that git has checked out as text files, as it does on Windows unless `core.symlinks` is on."""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from whatloads import paths
from whatloads.disk.disk import Disk
from whatloads.disk.store import Kind
from whatloads.model import Code, Problem

if TYPE_CHECKING:
    from whatloads.engine.builder import ContextBuilder

_LONGEST_TARGET = 260
_DOCUMENTS = ("md", "mdc", "txt", "json", "jsonc", "toml")


class TextLink(NamedTuple):
    path: str
    target: str
    """As it is written."""
    is_folder: bool
    is_by_git: bool
    """Git ends such a file with no line end, and an editor mostly does."""

    @property
    def cause(self) -> str:
        origin = ", like a link that git has checked out as text" * self.is_by_git
        loss = "the agent finds no folder here" if self.is_folder else "the agent reads those words and not that file"
        return f"This file holds only the path {self.target}{origin}, so {loss}."

    def fix(self, shown: str) -> str:
        if not self.is_by_git:
            return f"Replace it with a link to {self.target}, or with a copy."
        return (
            f"If git has it as a link, do not edit it: run `git config core.symlinks true`, then "
            f"`git checkout -- {shown}` at the root. Windows needs Developer Mode for links."
        )


def point_out(builder: "ContextBuilder", read: Iterable[str], places: Iterable[tuple[str, bool]]) -> None:
    """Among the files that the agent has read, and the places where it looked, each with whether it searched there."""
    for link in _text_links(builder.disk, builder.naming.root, (*read, *_in_places(builder.disk, places))):
        fix = link.fix(shown := builder.show(link.path))
        builder.notice(f"{link.cause} {fix}", link.path)
        builder.report(Code.NEVER_LOADS, link.path, "text-link", link.cause, fix)
        if link.is_by_git:  # which would commit an edit of this file as the link's new target
            builder.overrule_fixes(partial(_advises_an_edit, builder, shown), fix)


def _advises_an_edit(builder: "ContextBuilder", shown: str, problem: Problem) -> bool:
    file_status = builder.status_of(builder.naming.locate(problem.path)) if problem.code is Code.SHADOWED else None
    return problem.path == shown or (file_status is not None and file_status.cause == shown)


def _in_places(disk: Disk, places: Iterable[tuple[str, bool]]) -> Iterator[str]:
    """What may stand for a folder on the way to these places, or in those of them that are searched."""
    for place, is_searched in places:
        if disk.kind(place) is None:
            yield next((up for up in paths.upward(place) if disk.kind(up)), place)
        elif is_searched:
            yield place
            yield from (
                path for path, kind in disk.children(place) if kind is Kind.FILE and "." not in paths.name(path)
            )


def _text_links(disk: Disk, root: str, files: Iterable[str]) -> Iterator[TextLink]:
    for path in dict.fromkeys(files):
        if 0 < disk.size(path) <= _LONGEST_TARGET and (link := _text_link(disk, root, disk.real(path))):
            yield link


def _text_link(disk: Disk, root: str, path: str) -> TextLink | None:
    try:
        text = disk.content(path).data.decode() if paths.is_within(path, root) else ""
    except (OSError, UnicodeDecodeError):
        return None
    written = text.rstrip("\r\n")
    if not written.strip("./") or not written.isprintable():
        return None
    target = paths.join(paths.parent(path), written)
    if target == path or not paths.is_within(target, root):
        return None
    # A word that happens to name a neighbour is no link: a document leads to a document, and a bare name to a folder.
    is_folder = not paths.extension(path) and disk.is_folder(target)
    if is_folder or (paths.extension(target) in _DOCUMENTS and disk.is_file(target)):
        return TextLink(path, written, is_folder, written == text)
    return None
