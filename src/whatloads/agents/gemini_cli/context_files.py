"""Context files such as GEMINI.md. Some load at the start, and the others when the model reads a file below them."""

import re
from collections.abc import Callable, Hashable
from typing import NamedTuple

from whatloads import paths
from whatloads.agents.gemini_cli import PROJECT_LIST, imports, lookup_groups
from whatloads.agents.gemini_cli.extensions import Extension
from whatloads.agents.gemini_cli.pieces import Piece, send
from whatloads.agents.gemini_cli.session import DEFAULT_NAME, Session
from whatloads.engine.agent import LookupGroup
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.instruction_files import mark_same_file
from whatloads.formats.settings import dig
from whatloads.model import Code, Part, Status


class LoadedAtStart(NamedTuple):
    user: list[Part]
    private_memory: list[Part]
    extensions: list[Part]
    project: list[Part]


class ContextFiles:
    """Loads context files, and remembers them so that each real file loads only once."""

    def __init__(self, builder: ContextBuilder, session: Session) -> None:
        self._builder = builder
        self._session = session
        self._loaded: dict[Hashable, str] = {}
        """The path under which each real file was loaded, by the file's identity."""

    def load_at_start(self, extensions: list[Extension]) -> LoadedAtStart:
        user_folder = self._session.user_folder
        user = self._find_in(lookup_groups.GLOBAL, user_folder) if user_folder else []
        private = self._find_private_memory(user_folder) if user_folder else []
        from_extensions = self._find_in_extensions(extensions)
        project = self._find_in_project()

        # This order decides which of two links to one file counts. It is not the order of the prompt.
        user = self._claim(user)
        from_extensions = self._claim(from_extensions)
        project = self._claim(project)
        private = self._claim(private)

        project.sort(key=lambda path: path.encode("utf-16-be", "surrogatepass"))  # JavaScript sorts strings so.
        self._report_order(project)
        is_flat = self._session.settings.get("context.importFormat") == "flat"

        def load(layer: str, files: list[str], reason_for: Callable[[str], str]) -> list[Part]:
            return send(self._builder, layer, self._expand(files, reason_for, is_flat=is_flat))

        return LoadedAtStart(
            load("Global", user, lambda path: self._reason("the user's own file loads everywhere", path)),
            load("Private memory", private, lambda _: "it is the private memory of this working directory."),
            load("Extensions", from_extensions, lambda _: "it is the context file of an active extension."),
            load("Project", project, lambda path: self._reason(self._where_in_project(path), path)),
        )

    def load_for(self, file: str, event: str) -> list[Piece]:
        """Load the context files on the way to a file. `event` is a clause such as "the model reads a.ts"."""
        workspace_folder = self._session.workspace_folder_of(file)
        if workspace_folder is None or self._session.why_untrusted:
            return []
        folders = paths.upward(paths.parent(file), workspace_folder)[:-1]
        on_the_way = self._find_along(lookup_groups.ON_ATTACHMENT, folders)
        files = self._claim([path for path in on_the_way if self._loaded_as(path) != path])
        pieces = self._expand(files, lambda path: self._reason(f"{event}, which is below it", path), is_flat=False)
        for piece in pieces:
            piece.cause = piece.cause or file
        return pieces

    def nearest_loaded(self, file: str) -> str | None:
        """Return the nearest nested context file that covers a file and is already loaded."""
        workspace_folder = self._session.workspace_folder_of(file)
        if workspace_folder is None:
            return None
        for folder in reversed(paths.between(workspace_folder, file)):
            for name in self._session.file_names:
                if path := self._loaded_as(paths.join(folder, name)):
                    return path
        return None

    # Finding the files

    def _find_in(self, group: LookupGroup, folder: str) -> list[str]:
        files = (paths.join(folder, name) for name in self._session.file_names)
        return [path for path in files if self._builder.record_lookup(group.title, path)]

    def _find_along(self, group: LookupGroup, upward: list[str]) -> list[str]:
        """Return the files in some folders, the outermost first. The search stops short of the user's `.gemini`."""
        user_folder = self._session.user_folder
        if user_folder and user_folder in upward:
            upward = upward[: upward.index(user_folder)]
        return [path for folder in reversed(upward) for path in self._find_in(group, folder)]

    def _find_private_memory(self, user_folder: str) -> list[str]:
        folder = paths.join(user_folder, f"tmp/{self._project_slug()}/memory")
        index = paths.child(folder, "MEMORY.md")
        has_index = self._builder.record_lookup(lookup_groups.MEMORY.title, index)
        others = self._find_in(lookup_groups.MEMORY, folder)
        if not has_index:
            return others
        reason = "MEMORY.md in the same folder is read instead."
        for path in others:
            self._builder.set_status(path, Status.SHADOWED, reason, cause=index)
        return [index]

    def _project_slug(self) -> str:
        """Return the name that Gemini CLI has given this working directory, or would give it."""
        working_dir = self._builder.working_dir
        projects = self._session.read_state(PROJECT_LIST).get("projects")
        if isinstance(stored_slug := dig(projects, working_dir), str):
            return stored_slug
        taken = list(projects.values()) if isinstance(projects, dict) else []
        stem = re.sub("[^a-z0-9]+", "-", paths.name(working_dir).lower()).strip("-") or "project"
        slug, number = stem, 0
        while slug in taken:
            number += 1
            slug = f"{stem}-{number}"
        return slug

    def _find_in_extensions(self, extensions: list[Extension]) -> list[str]:
        files = sorted({path for extension in extensions for path in extension.context_files})
        return [path for path in files if self._builder.record_lookup(lookup_groups.GLOBAL.title, path)]

    def _find_in_project(self) -> list[str]:
        session = self._session
        files = []
        for folder in session.workspace_folders:
            files += self._find_along(lookup_groups.PROJECT, paths.upward(folder, session.boundary(folder)))
        if not session.why_untrusted:
            return files
        for path in files:
            self._builder.set_status(path, Status.EXCLUDED, f"{session.why_untrusted}.")
        return []

    # Loading them

    def _loaded_as(self, path: str) -> str | None:
        return self._loaded.get(self._builder.disk.identity(path))

    def _claim(self, files: list[str]) -> list[str]:
        """Mark files as loaded, and leave out those that are already loaded under another path."""
        claimed = []
        for path in dict.fromkeys(files):
            first = self._loaded.setdefault(self._builder.disk.identity(path), path)
            if first == path:
                claimed.append(path)
            else:
                mark_same_file(self._builder, path, first)
        return claimed

    def _expand(self, files: list[str], reason_for: Callable[[str], str], *, is_flat: bool) -> list[Piece]:
        """Return the files with their imports, and with a blank line between two files."""
        pieces: list[Piece] = []
        for path in files:
            boundary = self._session.boundary(paths.parent(path))
            block = imports.expand(self._builder, path, boundary, reason_for(path), is_flat=is_flat)
            if not block:
                continue
            if pieces:
                pieces[-1].closing += "\n"
            block[-1].closing += "\n"
            pieces += block
        return pieces

    # Explaining them

    def _reason(self, clause: str, path: str) -> str:
        """Make a reason of a clause, and name the setting without which the file would not count."""
        settings_file = self._session.settings.deciding_file("context.fileName")
        if settings_file and paths.name(path) != DEFAULT_NAME:
            return f"{clause}, and context.fileName in {self._builder.show(settings_file)} names it."
        return f"{clause}."

    def _where_in_project(self, path: str) -> str:
        working_dir = self._builder.working_dir
        for folder in paths.upward(working_dir, self._session.boundary(working_dir)):
            if any(paths.join(folder, name) == path for name in self._session.file_names):
                if folder == working_dir:
                    return "it is in the working directory"
                return "it is above the working directory, within the project"
        return "it is in or above an included folder"

    def _report_order(self, files: list[str]) -> None:
        """Point out a file that the sorting puts before a more general one."""
        builder = self._builder
        for index, inner in enumerate(files):
            folders_above = paths.upward(paths.parent(inner))[1:]
            outer = next((path for path in files[index + 1 :] if paths.parent(path) in folders_above), None)
            if outer is None:
                continue
            shown = builder.show(outer)
            builder.notice(f"Files are sorted by path, so it comes before the more general {shown}.", inner)
            effect, cause = f"The more general {shown} comes last in the prompt", "files are sorted by path"
            fix = "Say in this file that it overrides the general one, or begin the folder's name in lower case."
            builder.report(Code.GARBLED_TEXT, inner, "order", effect, fix, cause=cause, hint=True, related=outer)
