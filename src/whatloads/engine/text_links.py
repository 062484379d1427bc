"""Recognises symlinks that git has checked out as text files, as it does on Windows unless `core.symlinks` is on."""

from typing import NamedTuple

from whatloads import paths
from whatloads.disk.disk import Disk
from whatloads.disk.store import Kind

_LONGEST_TARGET = 260
_DOCUMENT_EXTENSIONS = ("md", "mdc", "txt", "json", "jsonc", "toml")


class TextLink(NamedTuple):
    """A file that holds nothing but the path of another file or of a folder."""

    path: str
    target: str
    """The path as the file spells it."""
    is_folder: bool
    is_by_git: bool
    """Whether the file has no final line break. Git writes none, while most editors do."""

    @property
    def effect(self) -> str:
        origin = ", like a link that git has checked out as text" if self.is_by_git else ""
        loss = (
            "the agent finds no folder here"
            if self.is_folder
            else "the agent reads that path as text, and not the file"
        )
        return f"This file contains only the path {self.target}{origin}, so {loss}"

    def fix(self, shown_path: str) -> str:
        if not self.is_by_git:
            return f"Replace it with a link to {self.target}, or with a copy."
        return (
            f"If git has it as a link, do not edit it: run `git config core.symlinks true`, then "
            f"`git checkout -- {shown_path}` at the root. Windows needs Developer Mode for links. "
            f"If git has it as a plain file, replace it with a link to {self.target}, or with a copy."
        )


def at(disk: Disk, root: str, path: str) -> TextLink | None:
    """Return the text link at a path, if there is one and it stays within the repository at `root`."""
    if not 0 < disk.size(path) <= _LONGEST_TARGET:
        return None
    path = disk.real(path)
    if not paths.is_within(path, root):
        return None
    try:
        text = disk.content(path).data.decode()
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
    if is_folder or (paths.extension(target) in _DOCUMENT_EXTENSIONS and disk.is_file(target)):
        return TextLink(path, written, is_folder, is_by_git=written == text)
    return None


def on_the_way_to(disk: Disk, root: str, missing_path: str) -> TextLink | None:
    """Return the text link that stands where a folder above a missing path should be."""
    path = missing_path
    while disk.kind(path) is None and (parent := paths.parent(path)) != path:
        path = parent
    return at(disk, root, path)


def in_place_of_folders(disk: Disk, root: str, folder: str) -> list[TextLink]:
    """Return the text links that stand where a searched folder, or a folder in it, should be."""
    bare_files = [path for path, kind in disk.children(folder) if kind is Kind.FILE and "." not in paths.name(path)]
    return [link for path in (folder, *bare_files) if (link := at(disk, root, path))]
