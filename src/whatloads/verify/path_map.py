"""Where each path of the real machine lies in the copy: at the same path, below the copy's root."""

import posixpath
import re
from collections.abc import Iterable
from dataclasses import dataclass

from whatloads import paths
from whatloads.situation import Machine

_ABSOLUTE = re.compile(r"(?:^|(?<=^!)|(?<=[{,|])|(?<=@\())(?:[A-Za-z]:[/\\]|/)[^,|{}]*")


@dataclass(frozen=True)
class Mirror:
    root: str
    machine: Machine
    start: str
    repository: str
    renamed: tuple[tuple[str, str], ...] = ()
    """Stretches of a path that differ in the copy, since an agent derives them from where the project lies."""

    def place(self, path: str) -> str:
        inside = paths.relative_if_within(_with(self.renamed, path), self.machine.system_root)
        return paths.join(self.root, inside.replace(":/", "/", paths.is_absolute(inside)).lstrip("/"))

    def original(self, path: str) -> str:
        """The reverse of `place`, for showing."""
        if not paths.is_within(path, self.root):
            return path
        inside = paths.relative(_with(((new, old) for old, new in self.renamed), path), self.root)
        top = self.machine.system_root
        # On Windows, what lies on another drive than the system's begins with that drive's letter.
        return paths.join(top, re.sub(r"^([A-Za-z])/", r"\1:/", inside) if ":" in top else inside)

    def written(self, text: str, base: str | None = None) -> str:
        """A path as someone wrote it. It changes only if it would lead out of the copy."""
        plain = text.strip().replace("\\", "/") if self.machine.platform == "win32" else text.strip()
        if paths.is_absolute(plain):
            return self.place(paths.join("/", plain)) + "/" * (plain.endswith("/") and len(plain) > 1)
        if (ups := plain.split("/").count("..")) == 0:
            return text
        if plain.startswith("~/") and self.machine.home:
            base, plain = self.machine.home, plain[2:]
        if ups <= paths.relative(self.place(base or self.repository), self.root).count("/") + 1:
            return text
        return self.place(paths.join(base or self.start, plain))

    def pattern(self, glob: str) -> str:
        """A glob on whole paths, whose alternatives may each be absolute."""
        if not glob.lstrip("!{@(").startswith("/") and not paths.is_absolute(glob.lstrip("!{@(")):
            return glob
        if glob.lstrip("!").startswith(("{", "@(")):
            return _ABSOLUTE.sub(lambda match: self.written(match[0]), glob)
        return "!" * glob.startswith("!") + self.written(glob.removeprefix("!"))

    def link_target(self, link: str, real: str) -> str:
        return posixpath.relpath("/" + self.place(real), "/" + paths.parent(self.place(link)))

    def variable(self, name: str) -> str:
        """For a setting that names a variable. Only a path is given: anything else may be a secret."""
        value = self.machine.home if name == "HOME" else self.machine.variables.get(name)
        return value if value and paths.is_absolute(value) else ""


def _with(changes: Iterable[tuple[str, str]], path: str) -> str:
    for old, new in changes:
        if f"/{old}/" in f"{path}/":
            return f"{path}/".replace(f"/{old}/", f"/{new}/", 1)[:-1]
    return path
