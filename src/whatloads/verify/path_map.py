"""Translates paths between the real machine and the scratch copy. A file keeps its full path, below the copy's root."""

import posixpath
import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from whatloads import paths
from whatloads.scenario import Machine

# This matches an absolute path at the start of a glob, or of an alternative in `{a,b}` or `@(a|b)`.
_ABSOLUTE_ALTERNATIVE = re.compile(r"(?:^|(?<=^!)|(?<=[{,|])|(?<=@\())(?:[A-Za-z]:[/\\]|/)[^,|{}]*")


class Rename(NamedTuple):
    """Replaces one or more whole segments of a path."""

    old: str
    new: str


@dataclass(frozen=True)
class PathMap:
    """`root` is the top of the copy. The other fields describe the real machine."""

    root: str
    machine: Machine
    working_dir: str
    repository: str
    renames: tuple[Rename, ...] = ()
    """Some agents name a folder after the project's path, so that folder has another name in the copy."""

    def to_copy(self, path: str) -> str:
        """Returns the path in the copy for a real, absolute path."""
        relative = paths.relative_if_within(_apply_first(self.renames, path), self.machine.system_root)
        if paths.is_absolute(relative):
            # Another drive on Windows becomes a folder that is named after its letter.
            relative = relative.replace(":/", "/", 1)
        return paths.join(self.root, relative.lstrip("/"))

    def to_original(self, path: str) -> str:
        """Reverses `to_copy`, so that a path can be shown to the user."""
        if not paths.is_within(path, self.root):
            return path
        reversed_renames = [Rename(old=rename.new, new=rename.old) for rename in self.renames]
        relative = paths.relative(_apply_first(reversed_renames, path), self.root)
        system_root = self.machine.system_root
        if ":" in system_root:
            # On Windows, a path on another drive than the system's begins with that drive's letter.
            relative = re.sub(r"^([A-Za-z])/", r"\1:/", relative)
        return paths.join(system_root, relative)

    def rewrite_path(self, text: str, base: str | None = None) -> str:
        """Points a path from a setting or an import into the copy, if it would otherwise lead out of the copy.

        `base` is the real folder that a relative path starts from.
        """
        path = text.strip()
        if self.machine.platform == "win32":
            path = path.replace("\\", "/")
        if paths.is_absolute(path):
            rewritten = self.to_copy(paths.join("/", path))
            has_trailing_slash = path.endswith("/") and len(path) > 1
            return f"{rewritten}/" if has_trailing_slash else rewritten
        levels_up = path.split("/").count("..")
        if levels_up == 0:
            return text
        if path.startswith("~/") and self.machine.home:
            base, path = self.machine.home, path[2:]
        depth_of_base = paths.relative(self.to_copy(base or self.repository), self.root).count("/") + 1
        if levels_up <= depth_of_base:
            return text
        return self.to_copy(paths.join(base or self.working_dir, path))

    def rewrite_glob(self, glob: str) -> str:
        """Points an absolute glob into the copy. Each of its alternatives can be absolute too."""
        without_prefix = glob.lstrip("!{@(")
        if not without_prefix.startswith("/") and not paths.is_absolute(without_prefix):
            return glob
        if glob.lstrip("!").startswith(("{", "@(")):
            return _ABSOLUTE_ALTERNATIVE.sub(lambda match: self.rewrite_path(match[0]), glob)
        negation = "!" if glob.startswith("!") else ""
        return negation + self.rewrite_path(glob.removeprefix("!"))

    def link_target(self, link: str, real_target: str) -> str:
        """Returns the relative target that a symlink has in the copy."""
        return posixpath.relpath("/" + self.to_copy(real_target), "/" + paths.parent(self.to_copy(link)))

    def path_variable(self, name: str) -> str:
        """Returns an environment variable if it is an absolute path, else "". Any other value could be a secret."""
        value = self.machine.home if name == "HOME" else self.machine.variables.get(name)
        return value if value and paths.is_absolute(value) else ""


def _apply_first(renames: Iterable[Rename], path: str) -> str:
    for rename in renames:
        if f"/{rename.old}/" in f"{path}/":
            return f"{path}/".replace(f"/{rename.old}/", f"/{rename.new}/", 1)[:-1]
    return path
