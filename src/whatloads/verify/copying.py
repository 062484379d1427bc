"""The scratch copy of a project and its home: all that bears on loading, and nothing that runs."""

import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import NamedTuple

from whatloads import paths
from whatloads.model import Context, Status
from whatloads.project import Project
from whatloads.situation import Machine, Situation
from whatloads.verify import disarm
from whatloads.verify.copy_policy import Guard
from whatloads.verify.drivers.driver import Driver
from whatloads.verify.filters import DROP, Reduction, Rule
from whatloads.verify.gather import IMPORT, PROSE, Gathering, imported_path
from whatloads.verify.launch_setup import DEFAULT_MESSAGE, Entry, Link, Scene, git_folder
from whatloads.verify.path_map import Mirror

_RUNS = re.compile(r"/\.\w+/(?:hooks|plugins?|tools?|extensions)\Z")


class Copy(NamedTuple):
    scene: Scene
    mirror: Mirror
    left_out: tuple[str, ...]
    texts: Mapping[str, bytes]
    """The files whose text could reach the prompt, as they are in the scene."""
    settings: frozenset[str]
    decisive: frozenset[str]
    """What the prediction for the real project rests on."""
    context: Context
    """That prediction."""


def make(project: Project, situation: Situation, driver: Driver, root: str, go_on: Callable[[], None]) -> Copy:
    return _Copier(project, situation, driver, root, go_on).copy()


class _Copier:
    def __init__(
        self, project: Project, situation: Situation, driver: Driver, root: str, go_on: Callable[[], None]
    ) -> None:
        self._situation, self._driver, self._go_on, self._naming = situation, driver, go_on, project.naming
        machine = project.machine
        self._machine = machine if situation.home else Machine(None, {}, machine.platform, machine.system_root)
        own = [
            (path, name) for path, name in driver.own_places(self._machine, situation.start, situation.options) if path
        ]
        self._found = found = Gathering(project, situation, (path for path, _ in own), go_on)
        self._disk = disk = found.disk
        mirror = Mirror(root, self._machine, situation.start, project.root)
        projects = [situation.start, *(paths.parent(path) for path in found.folders if paths.name(path) == ".git")]
        names = ((driver.stored_under(path), driver.stored_under(mirror.place(path))) for path in projects)
        self._mirror = replace(mirror, renamed=tuple((old, new) for old, new in names if old and new))
        ways = [(disk.real(link), link) for link in found.links]
        ways += [(disk.real(path), f"/-/{name}") for path, name in own]
        self._guard = Guard(driver.settings, ways, machine.home, project.root)
        self._files: dict[str, Entry] = {}
        self._texts: dict[str, bytes] = {}
        self._settings: set[str] = set()
        self._withheld: set[str] = set()
        self._left_out: dict[str, str] = {}

    def copy(self) -> Copy:
        found, place, situation = self._found, self._mirror.place, self._situation
        self._files |= dict.fromkeys(map(place, found.folders))
        for path in found.names_only:
            if self._guard.treatments(path) == []:
                self._files[place(path)] = b""
        for path in sorted(found.files):
            self._go_on()
            self._file(path)
        for path in found.links:
            target = self._mirror.link_target(path, self._disk.real(path))
            self._files[place(path)] = Link(target, self._disk.is_folder(path))
        for path in sorted(found.folders | found.links | found.files | found.names_only):
            if paths.name(path) == ".git":
                self._git(path)
            elif _RUNS.search(path) and self._disk.names(path):
                self._left_out[self._naming.show(path)] = "left out whatever in this folder could run"

        variables = self._reduced("$", self._machine.variables, self._driver.variables)
        options = {**situation.options, **self._reduced("--set ", situation.options, self._driver.options)}
        message = self._message()
        for path in map(self._disk.real, self._withheld):
            if self._texts.pop(place(path), None) is not None:
                self._files[place(path)] = b""
                self._left_out[self._naming.show(path)] = "emptied, as only settings that are left out name it"
        home = place(self._machine.home) if self._machine.home else f"{self._mirror.root}/no-home"
        scene = Scene(
            self._driver.agent,
            self._mirror.root,
            place(situation.start),
            home,
            self._files,
            variables,
            options,
            tuple(map(place, situation.attachments)),
            situation.skills,
            message,
        )
        left_out = tuple(f"{name}: {what}." for name, what in sorted(self._left_out.items()))
        decisive = frozenset(map(place, found.decisive))
        return Copy(scene, self._mirror, left_out, self._texts, frozenset(self._settings), decisive, found.context)

    def _file(self, path: str) -> None:
        placed, shown = self._mirror.place(path), self._naming.show(path)
        if (treatments := self._guard.treatments(path)) is None:
            if path in self._found.decisive:
                self._files[placed] = b""
                self._left_out[shown] = "emptied, as such a file can run something or hold a secret"
            elif "/skill" not in path:
                self._left_out[shown] = "left out"
            return
        try:
            data = self._disk.content(path).data
        except OSError as error:
            self._left_out[shown] = f"left out, as it cannot be read ({(error.strerror or str(error)).lower()})"
            return
        verdict = self._found.context.verdicts.get(shown)
        reduction = self._reduction(path, is_broken=bool(verdict and verdict.status is Status.BROKEN))
        for treat in treatments:
            data = treat(data, reduction)
        if any(treat is not disarm.definition for treat in treatments):
            self._settings.add(placed)
        elif b"@" in data and (PROSE.search(path) or path in self._found.decisive):
            data = self._imports(data.decode("utf-8", "surrogateescape"), path).encode("utf-8", "surrogateescape")
        self._files[placed] = self._texts[placed] = data
        self._finish(shown, reduction)

    def _imports(self, text: str, path: str) -> str:
        """An import that would lead out of the copy is pointed at its place there. Other paths are only text."""

        def pointed(match: re.Match[str]) -> str:
            word, folder = match[1], paths.parent(path)
            if (moved := self._mirror.written(word, folder)) == word:
                return match[0]
            target = self._naming.locate(imported_path(word), folder)
            return f"@{moved}" if self._disk.is_file(target) else match[0]

        return IMPORT.sub(pointed, text)

    def _git(self, path: str) -> None:
        """A bare skeleton stands in for it. A worktree's lies in that of the main checkout."""
        place = self._mirror.place
        if self._disk.is_folder(path):
            self._files |= git_folder(place(self._disk.real(path)))
            if self._disk.kind(f"{path}/config") or self._disk.names(f"{path}/hooks"):
                self._left_out[self._naming.show(path)] = "left out git's settings, hooks and history"
            return
        if not (named := self._found.git_folder_of(path)):
            return
        own = place(named)
        self._texts.pop(place(path), None)
        self._files |= {place(self._disk.real(path)): f"gitdir: {own}\n".encode(), **git_folder(own)}
        if paths.name(paths.parent(own)) == "worktrees":
            self._files |= {f"{own}/commondir": b"../..\n", f"{own}/gitdir": f"{place(path)}\n".encode()}
            self._files |= git_folder(paths.parent(paths.parent(own)))

    def _reduced(self, prefix: str, values: Mapping[str, str], rules: Mapping[str, Rule]) -> dict[str, str]:
        kept = {}
        for name in filter(values.get, rules):
            reduction = self._reduction(paths.child(self._situation.start, name))
            if (value := rules[name](values[name], reduction)) is not DROP:
                kept[name] = value
            self._finish(prefix + name, reduction)
        return kept

    def _message(self) -> str:
        reduction = self._reduction(path := paths.child(self._situation.start, "message"))
        message = self._situation.message if self._situation.message.strip() else DEFAULT_MESSAGE
        # The arguments of a typed command are filled into its body.
        if message.lstrip().startswith("/"):
            message = disarm.inline_commands(message, reduction)
        self._finish("--message", reduction)
        return self._imports(message, path)

    def _reduction(self, path: str, *, is_broken: bool = False) -> Reduction:
        return Reduction(self._mirror, path, lambda folder: self._disk.real(folder) in self._found.folders, is_broken)

    def _finish(self, name: str, reduction: Reduction) -> None:
        self._withheld |= reduction.withheld
        if reduction.summary:
            self._left_out[name] = reduction.summary
