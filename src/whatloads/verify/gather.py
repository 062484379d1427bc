"""Finds the real files that the scratch copy needs.

These are the files that the prediction read, plus every file that could load if the prediction is wrong. The search for
the second kind is deliberately separate from the agents' own code, so that it does not share their blind spots.
"""

import re
from collections.abc import Callable, Iterable
from urllib.parse import unquote

from whatloads import config, paths
from whatloads.agents.registry import SOURCES
from whatloads.disk.disk import DEEPEST_SEARCH
from whatloads.disk.store import Content, Kind, Listing, Node, Store
from whatloads.formats.text import decode
from whatloads.project import Project
from whatloads.scenario import Scenario

PROSE_FILE = re.compile(r"(?i:\.(?:md|mdc|mdx|markdown|txt)|/\.\w+rules)\Z")
IMPORT = re.compile(r"(?<![\w@])@((?:\\ |[^\s`\"'<>*|])+)")
_MARKDOWN_LINK = re.compile(r"\]\(<?([^\s()<>#:]+\.md)\b")
_AGENT_FOLDERS = (".agents", ".claude", ".codex", ".copilot", ".cursor", ".gemini", ".github", ".opencode")
_DEFINITIONS_FOLDER = re.compile(r"(?:agent|command|mode|skill)s?|chatmodes|instructions|output-styles|prompts|rules")
_DEFINITION_SUFFIX = re.compile(r"(?i:\.(?:md|mdc|markdown|txt|toml))\Z")
_MANIFEST_FOLDER = re.compile(r"\.\w+-plugin")
_SETTINGS_NAME = re.compile(r"\.?(?:settings|config|opencode|mcp|lsp|hooks|env|plugins?|tools?|extensions)\b.*")
_PROJECT_CONFIG = (".git", ".gitignore", ".geminiignore", ".env", ".mcp.json", "opencode.json", "opencode.jsonc")
_SKIPPED_FOLDERS = ("node_modules", ".git", ".system")  # Codex writes its bundled skills to .system at each start.


def imported_path(word: str) -> str:
    """Returns the path in a word that `IMPORT` captured, without an anchor or the punctuation of its sentence."""
    return word.replace("\\ ", " ").partition("#")[0].rstrip(".,;:!?)]}")


def _may_load(agent: str | None, folder: str, relative_path: str) -> bool:
    """Of other agents' files only prose is wanted, because no filter takes the secrets out of their settings."""
    candidate = SOURCES.classify(folder, relative_path)
    return candidate is not None and (agent in candidate.readers or bool(PROSE_FILE.search(f"/{relative_path}")))


class _LoggingStore:
    """Wraps a store, and records which paths were looked up, listed and read."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self.existing: set[str] = set()
        self.listed: set[str] = set()
        self.read: set[str] = set()

    def node(self, path: str) -> Node | None:
        if node := self._store.node(path):
            self.existing.add(path)
        return node

    def listing(self, folder: str) -> Listing:
        self.listed.add(folder)
        return self._store.listing(folder)

    def content(self, path: str) -> Content:
        self.read.add(path)
        return self._store.content(path)


class GatheredFiles:
    """Searches for the files when it is created, and holds the result.

    Symlinks among a path's parent folders are resolved, so each path names exactly one entry of the real file system.
    """

    def __init__(
        self, project: Project, scenario: Scenario, config_paths: Iterable[str], check_stopped: Callable[[], None]
    ) -> None:
        """`config_paths` are the agent's configuration files and folders, which can lie outside the project."""
        log = _LoggingStore(project.source)
        self.context = Project(scenario.working_dir, project.machine, log).context(scenario, explain_unread=False)
        """The prediction for the real project."""
        self.disk = project.disk(scenario)
        self._naming = project.naming
        self._working_dir = scenario.working_dir
        self.folders: set[str] = set()
        self.links: set[str] = set()
        self.files: set[str] = set()
        self.name_only_files: set[str] = set()
        """The name of such a file can reach the prompt, but its content cannot."""
        self.used_by_prediction: set[str] = set()

        self._add(scenario.working_dir)
        self._add_used_by_prediction(log, scenario.attachments)
        check_stopped()
        self._add_candidates(project, scenario, config_paths)
        self._add_plugins()
        self._add_support_files()
        for git_file in [path for path in self.files if paths.name(path) == ".git"]:
            self._add(self.git_folder_of(git_file) or git_file)
        self._add_imports_in(scenario.message, self._working_dir)
        self._follow_imports(check_stopped)
        self.name_only_files -= self.files
        own_config = paths.child(project.root, config.FILE_NAME)
        self.files.discard(own_config)
        self.name_only_files.discard(own_config)

    def plugin_folders(self) -> set[str]:
        """Returns the real path of each plugin that the prediction knows, or whose manifest may be in the copy."""
        known = [self._naming.locate(plugin.path) for plugin in self.context.plugins if plugin.path]
        beside_manifests = [
            paths.parent(path) for path in self.folders | self.links if _MANIFEST_FOLDER.fullmatch(paths.name(path))
        ]
        return set(map(self.disk.real, (*known, *beside_manifests)))

    def git_folder_of(self, git_file: str) -> str | None:
        """Returns the folder that a `.git` file points to. Worktrees and submodules have such a file."""
        try:
            pointer = re.match(r"gitdir:\s*(.+)", decode(self.disk.content(git_file).data))
        except OSError:
            return None
        return paths.join(paths.parent(git_file), pointer[1].strip().replace("\\", "/")) if pointer else None

    def _add(self, path: str, *, name_only: bool = False) -> None:
        """Adds a file or folder, together with its parent folders and every symlink on the way to it."""
        for ancestor in reversed(paths.upward(path)):
            if self.disk.is_link(ancestor):
                link = self.disk.own_path(ancestor)
                self.links.add(link)
                self.folders.update(paths.upward(paths.parent(link)))
        real_path, kind = self.disk.real(path), self.disk.kind(path)
        if kind is Kind.FOLDER:
            self.folders.update(paths.upward(real_path))
        elif kind is Kind.FILE:
            self.folders.update(paths.upward(paths.parent(real_path)))
            if name_only:
                self.name_only_files.add(real_path)
            else:
                self.files.add(real_path)

    def _add_used_by_prediction(self, log: _LoggingStore, attachments: Iterable[str]) -> None:
        for path in (*log.read, *attachments):
            self._add(path)
            self.used_by_prediction.add(self.disk.real(path))
        for path in log.existing:
            # A glob looks up every file in the folders that it lists, and those lookups do not affect the prompt.
            folder = paths.parent(path)
            if folder not in log.listed or paths.is_within(self._working_dir, folder):
                self._add(path, name_only=not PROSE_FILE.search(path))
                self.used_by_prediction.add(path)

    def _add_candidates(self, project: Project, scenario: Scenario, config_paths: Iterable[str]) -> None:
        """Adds every file that any agent might load, whatever the prediction says."""
        for path in project.tree().candidate_files:
            if PROSE_FILE.search(f"/{path}") or _may_load(scenario.agent, project.root, path):
                self._add(paths.child(project.root, path))
        origins = [scenario.working_dir, *map(paths.parent, scenario.attachments), project.machine.home]
        for folder in {ancestor for origin in origins if origin for ancestor in paths.upward(origin)}:
            in_repository = paths.is_within(folder, project.root)
            for name in self.disk.names(folder):
                path = paths.child(folder, name)
                if name in _AGENT_FOLDERS:
                    self._add_agent_folder(path)
                elif _may_load(scenario.agent, folder, name) or (in_repository and name in _PROJECT_CONFIG):
                    self._add(path)
        for path in config_paths:
            self._add_agent_folder(path)

    def _add_agent_folder(self, folder: str) -> None:
        """Adds a folder such as `.claude`. All settings are added, so that the result can name those left out."""
        self._add(folder)
        for path, kind in self.disk.children(folder):
            name = paths.name(path)
            if kind is not Kind.FOLDER:
                if PROSE_FILE.search(path) or _SETTINGS_NAME.fullmatch(name):
                    self._add(path)
            elif _DEFINITIONS_FOLDER.fullmatch(name):
                self._add_definitions(path, ancestors=set(), holds_skills=name in ("skill", "skills"))
            elif _SETTINGS_NAME.fullmatch(name):
                self._add(path)

    def _add_plugins(self) -> None:
        """Adds what each plugin could give, whether the prediction takes it to be on or off."""
        for plugin in self.context.plugins:
            for path in plugin.files:
                self._add(self._naming.locate(path))
            if not plugin.path:
                continue
            folder = self._naming.locate(plugin.path)
            self._add(folder)
            for path, kind in self.disk.children(folder):
                name = paths.name(path)
                if kind is Kind.FOLDER and _DEFINITIONS_FOLDER.fullmatch(name):
                    self._add_definitions(path, ancestors=set(), holds_skills=name in ("skill", "skills"))
                elif kind is Kind.FILE and SOURCES.classify(folder, name) and PROSE_FILE.search(path):
                    self._add(path)

    def _add_definitions(self, folder: str, ancestors: set[str], *, holds_skills: bool) -> None:
        """Adds a folder of rules, skills, commands or agent definitions, with its subfolders.

        `ancestors` are the real paths of the folders that this search has entered on its way to `folder`.
        """
        real_path = self.disk.real(folder)
        is_subfolder = bool(ancestors)
        is_cycle = real_path in ancestors
        links_to_known_folder = is_subfolder and real_path in self.folders and self.disk.is_link(folder)
        self._add(folder)
        if is_cycle or links_to_known_folder:
            return
        in_a_skill = is_subfolder and holds_skills
        for path, kind in self.disk.children(folder):
            name = paths.name(path)
            if kind is Kind.FOLDER:
                if name not in _SKIPPED_FOLDERS and len(ancestors) <= DEEPEST_SEARCH:
                    self._add_definitions(path, ancestors | {real_path}, holds_skills=holds_skills)
            elif name.upper() == "SKILL.MD" or (not in_a_skill and _DEFINITION_SUFFIX.search(name)):
                self._add(path)

    def _add_support_files(self) -> None:
        """Adds the names of the other files in each active skill's folder, because some agents list them."""
        for skill in self.context.skills:
            if skill.has_folder and skill.active:
                folder = paths.parent(self._naming.locate(skill.path))
                for path in self.disk.walk(folder, skip=_SKIPPED_FOLDERS):
                    self._add(path, name_only=True)

    def _follow_imports(self, check_stopped: Callable[[], None]) -> None:
        """Follows more references than any agent does: every @word that names a file, and one hop of Markdown links."""
        links_by_target: dict[str, list[str]] = {}
        for link in self.links:
            links_by_target.setdefault(self.disk.real(link), []).append(link)
        searched: set[str] = set()
        while pending := self.files - searched:
            is_first_hop = not searched
            for path in pending:
                check_stopped()
                try:
                    text = decode(self.disk.content(path).data) if PROSE_FILE.search(path) else ""
                except OSError:
                    continue
                link_targets = _MARKDOWN_LINK.findall(text) if is_first_hop else []
                # An agent may resolve a relative path from the file's own folder, or from that of a symlink to it.
                for folder in {paths.parent(name) for name in (path, *links_by_target.get(path, ()))}:
                    self._add_imports_in(text, folder)
                    for target in link_targets:
                        self._add_referenced_file(unquote(target), folder)
            searched |= pending

    def _add_imports_in(self, text: str, folder: str) -> None:
        for word in set(IMPORT.findall(text)):
            for reference in {word.replace("\\ ", " "), imported_path(word)}:
                for base in {folder, self._working_dir, self._naming.root}:
                    self._add_referenced_file(reference, base)

    def _add_referenced_file(self, reference: str, base: str) -> None:
        path = self._naming.locate(reference, base)
        real_path = self.disk.real(path)
        # The repository is untrusted, so a reference in it can bring in nothing but prose from outside.
        is_safe = paths.is_within(real_path, self._naming.root) or PROSE_FILE.search(real_path)
        if is_safe and self.disk.is_file(path):
            self._add(path)
