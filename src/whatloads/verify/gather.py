"""Which real files bear on loading: all that the prediction read, and all that could load if it is wrong."""

import re
from collections.abc import Callable, Iterable
from urllib.parse import unquote

from whatloads import config, paths
from whatloads.agents import places
from whatloads.disk.disk import DEEPEST_SEARCH
from whatloads.disk.store import Content, Kind, Listing, Node, Store
from whatloads.formats.text import decode
from whatloads.project import Project
from whatloads.situation import Situation

PROSE = re.compile(r"(?i:\.(?:md|mdc|mdx|markdown|txt)|/\.\w+rules)\Z")
IMPORT = re.compile(r"(?<![\w@])@((?:\\ |[^\s`\"'<>*|])+)")
_LINK = re.compile(r"\]\(<?([^\s()<>#:]+\.md)\b")
_DOT_FOLDERS = (".agents", ".claude", ".codex", ".copilot", ".cursor", ".gemini", ".github", ".opencode")
_SHELF = re.compile(r"(?:agent|command|mode|skill)s?|chatmodes|instructions|output-styles|prompts|rules")
_SETTINGS = re.compile(r"\.?(?:settings|config|opencode|mcp|lsp|hooks|env|plugins?|tools?|extensions)\b.*")
_ON_A_SHELF = re.compile(r"(?i:\.(?:md|mdc|markdown|txt|toml))\Z")
_BESIDE = (".git", ".gitignore", ".geminiignore", ".env", ".mcp.json", "opencode.json", "opencode.jsonc")
_NEVER_ENTERED = ("node_modules", ".git", ".system")  # Codex writes its bundled skills to .system at each start


def imported_path(word: str) -> str:
    """What `IMPORT` found, less an anchor and the sentence's punctuation."""
    return word.replace("\\ ", " ").partition("#")[0].rstrip(".,;:!?)]}")


class _Notes:
    """A store that notes what it is asked."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self.found: set[str] = set()
        self.listed: set[str] = set()
        self.read: set[str] = set()

    def node(self, path: str) -> Node | None:
        if node := self._store.node(path):
            self.found.add(path)
        return node

    def listing(self, folder: str) -> Listing:
        self.listed.add(folder)
        return self._store.listing(folder)

    def content(self, path: str) -> Content:
        self.read.add(path)
        return self._store.content(path)


class Gathering:
    """Paths have their folders resolved, so each names one entry of the real file system."""

    def __init__(
        self, project: Project, situation: Situation, own_places: Iterable[str], go_on: Callable[[], None]
    ) -> None:
        notes = _Notes(project.source)
        self.context = Project(situation.start, project.machine, notes).context(situation, survey=False)
        self.disk = disk = project.disk(situation)
        self._naming = project.naming
        self._start = situation.start
        self.folders: set[str] = set()
        self.links: set[str] = set()
        self.files: set[str] = set()
        self.names_only: set[str] = set()
        """Files of which only the name can reach the prompt."""
        self.decisive = {disk.real(path) for path in (*notes.read, *situation.attachments)}
        """Those that the prediction rests on."""

        self.add(situation.start)
        for path in (*notes.read, *situation.attachments):
            self.add(path)
        for path in notes.found:
            # A glob looks at every file on its way, and none of them counts.
            if paths.parent(path) not in notes.listed or paths.is_within(situation.start, paths.parent(path)):
                self.add(path, content=bool(PROSE.search(path)))
                self.decisive.add(path)
        go_on()
        self._candidates(project, situation, own_places)
        self._support_files()
        for path in [path for path in self.files if paths.name(path) == ".git"]:
            self.add(self.git_folder_of(path) or path)
        self._named_in(situation.message, self._start)
        self._imports(go_on)
        self.names_only -= self.files
        for files in (self.files, self.names_only):
            files.discard(paths.child(project.root, config.FILE_NAME))

    def add(self, path: str, *, content: bool = True) -> None:
        """With every link on the way to it."""
        for step in reversed(paths.upward(path)):
            if self.disk.is_link(step):
                self.links.add(own := self.disk.own_path(step))
                self.folders.update(paths.upward(paths.parent(own)))
        real, kind = self.disk.real(path), self.disk.kind(path)
        if kind is Kind.FILE:
            (self.files if content else self.names_only).add(real)
        if kind in (Kind.FILE, Kind.FOLDER):
            self.folders.update(paths.upward(real if kind is Kind.FOLDER else paths.parent(real)))

    def git_folder_of(self, marker: str) -> str | None:
        """In a worktree or a submodule, `.git` is a file that names the folder."""
        try:
            pointer = re.match(r"gitdir:\s*(.+)", decode(self.disk.content(marker).data))
        except OSError:
            return None
        return paths.join(paths.parent(marker), pointer[1].strip().replace("\\", "/")) if pointer else None

    def _candidates(self, project: Project, situation: Situation, own_places: Iterable[str]) -> None:
        for path in project.tree().notable:
            self.add(paths.child(project.root, path))
        anchors = [situation.start, *map(paths.parent, situation.attachments), project.machine.home]
        for folder in {up for anchor in filter(None, anchors) for up in paths.upward(anchor)}:
            is_ours = paths.is_within(folder, project.root)
            for name in self.disk.names(folder):
                path = paths.child(folder, name)
                if name in _DOT_FOLDERS:
                    self._dot_folder(path)
                elif places.classify(folder, name) or (is_ours and name in _BESIDE):
                    self.add(path)
        for path in own_places:
            self._dot_folder(path)

    def _dot_folder(self, folder: str) -> None:
        """Settings are taken too, so that what the copy leaves out can be named."""
        self.add(folder)
        for path, kind in self.disk.children(folder):
            name = paths.name(path)
            if kind is not Kind.FOLDER:
                if PROSE.search(path) or _SETTINGS.fullmatch(name):
                    self.add(path)
            elif _SHELF.fullmatch(name):
                self._shelf(path, set())
            elif _SETTINGS.fullmatch(name):
                self.add(path)

    def _shelf(self, folder: str, above: set[str]) -> None:
        if (real := self.disk.real(folder)) in above or (real in self.folders and self.disk.is_link(folder) and above):
            self.add(folder)
            return
        self.add(folder)
        in_a_skill = "/skill" in folder and len(above) > 0
        for path, kind in self.disk.children(folder):
            name = paths.name(path)
            if kind is Kind.FOLDER:
                if name not in _NEVER_ENTERED and len(above) <= DEEPEST_SEARCH:
                    self._shelf(path, above | {real})
            elif name.upper() == "SKILL.MD" or (not in_a_skill and _ON_A_SHELF.search(name)):
                self.add(path)

    def _support_files(self) -> None:
        """Some agents list the other files of a skill that is used."""
        for skill in self.context.skills:
            if skill.has_folder and skill.active:
                folder = paths.parent(self._naming.locate(skill.path))
                for path in self.disk.walk(folder, skip=_NEVER_ENTERED):
                    self.add(path, content=False)

    def _imports(self, go_on: Callable[[], None]) -> None:
        """More freely than any agent: each @word that names a file, and one hop of Markdown links."""
        spellings: dict[str, list[str]] = {}
        for link in self.links:
            spellings.setdefault(self.disk.real(link), []).append(link)
        done: set[str] = set()
        while pending := self.files - done:
            for path in pending:
                go_on()
                try:
                    text = decode(self.disk.content(path).data) if PROSE.search(path) else ""
                except OSError:
                    continue
                for folder in {paths.parent(spelling) for spelling in (path, *spellings.get(path, ()))}:
                    self._named_in(text, folder)
                    for target in _LINK.findall(text) if not done else ():
                        self._add_if_file(unquote(target), folder)
            done |= pending

    def _named_in(self, text: str, folder: str) -> None:
        for word in set(IMPORT.findall(text)):
            for spelling in {word.replace("\\ ", " "), imported_path(word)}:
                for base in {folder, self._start, self._naming.root}:
                    self._add_if_file(spelling, base)

    def _add_if_file(self, written: str, base: str) -> None:
        path = self._naming.locate(written, base)
        # Outside the repository, a stranger's word is no reason to copy more than prose.
        is_safe = paths.is_within(self.disk.real(path), self._naming.root) or PROSE.search(self.disk.real(path))
        if is_safe and self.disk.is_file(path):
            self.add(path)
