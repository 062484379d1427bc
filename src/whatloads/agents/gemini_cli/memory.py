"""Context files: those that load at the start, and those that a read brings."""

import re
from collections.abc import Hashable, Iterable
from itertools import count
from typing import NamedTuple

from whatloads import paths
from whatloads.agents.gemini_cli import imports, ladder
from whatloads.agents.gemini_cli.extensions import Extension
from whatloads.agents.gemini_cli.pieces import Piece, send
from whatloads.agents.gemini_cli.session import DEFAULT_NAME, Session
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.problems.files import report_link
from whatloads.formats.settings import dig
from whatloads.model import Code, Part, Status


class AtStart(NamedTuple):
    user: list[Part]
    private: list[Part]
    extensions: list[Part]
    project: list[Part]


class Memory:
    def __init__(self, builder: ContextBuilder, session: Session) -> None:
        self._builder = builder
        self._session = session
        self._met: dict[Hashable, str] = {}
        """Each real file, and the path under which it was met first."""

    def at_start(self, extensions: list[Extension]) -> AtStart:
        builder, session = self._builder, self._session
        user = self._named_in(ladder.GLOBAL.title, session.user_folder) if session.user_folder else []
        private = self._private()
        listed = {path for extension in extensions for path in extension.context_files}
        from_extensions = [path for path in sorted(listed) if builder.record_lookup(ladder.GLOBAL.title, path)]
        walks = (paths.upward(folder, session.ceiling(folder)) for folder in session.folders)
        project = [path for walk in walks for path in self._chain(ladder.PROJECT.title, walk)]
        if session.untrusted:
            for path in project:
                builder.set_status(path, Status.EXCLUDED, f"{session.untrusted}.")
            project = []

        # Which of two links to one file counts is settled in this order, which is not the prompt's.
        user, from_extensions, project, private = map(self._claim, (user, from_extensions, project, private))
        project.sort(key=lambda path: path.encode("utf-16-be", "surrogatepass"))
        self._warn_of_order(project)
        flat = session.get("context.importFormat") == "flat"

        def layer(title: str, files: Iterable[tuple[str, str]]) -> list[Part]:
            return send(builder, title, self._blocks(files, flat=flat))

        return AtStart(
            layer("Global", ((path, f"the user's own file loads everywhere{self._named(path)}.") for path in user)),
            layer("Private memory", ((path, "it is the private memory of this start folder.") for path in private)),
            layer("Extensions", ((path, "it is the context file of an active extension.") for path in from_extensions)),
            layer("Project", ((path, self._why_project(path)) for path in project)),
        )

    def on_read(self, file: str, how: str) -> list[Piece]:
        """The files not yet loaded on the way to a file of the workspace."""
        root = self._session.root_of(file)
        if root is None or self._session.untrusted:
            return []
        chain = self._chain(ladder.ON_ATTACHMENT.title, paths.upward(paths.parent(file), root)[:-1])
        files = self._claim([path for path in chain if self._met.get(self._builder.disk.identity(path)) != path])
        pieces = self._blocks(((path, f"{how}, which lies below it{self._named(path)}.") for path in files), flat=False)
        for piece in pieces:
            piece.cause = piece.cause or file
        return pieces

    def nearest_met(self, file: str) -> str | None:
        """The nearest context file below the workspace's top that covers a file and has been met."""
        root = self._session.root_of(file)
        for folder in reversed(paths.between(root, file) if root else []):
            for name in self._session.names:
                if path := self._met.get(self._builder.disk.identity(paths.join(folder, name))):
                    return path
        return None

    def _named_in(self, step: str, folder: str) -> list[str]:
        files = (paths.join(folder, name) for name in self._session.names)
        return [path for path in files if self._builder.record_lookup(step, path)]

    def _chain(self, step: str, folders: list[str]) -> list[str]:
        """The files along a walk up, outer ones first. The walk never enters the user's own folder."""
        if (own := self._session.user_folder) and own in folders:
            folders = folders[: folders.index(own)]
        return [path for up in reversed(folders) for path in self._named_in(step, up)]

    def _private(self) -> list[str]:
        builder = self._builder
        if not self._session.user_folder:
            return []
        folder = paths.join(self._session.user_folder, f"tmp/{self._slug()}/memory")
        has_index = builder.record_lookup(ladder.MEMORY.title, index := paths.child(folder, "MEMORY.md"))
        others = self._named_in(ladder.MEMORY.title, folder)
        for path in others if has_index else ():
            builder.set_status(path, Status.SHADOWED, "MEMORY.md in the same folder is read instead.", cause=index)
        return [index] if has_index else others

    def _slug(self) -> str:
        projects = self._session.stored("projects.json").get("projects")
        if isinstance(known := dig(projects, self._builder.working_dir), str):
            return known
        taken = list(projects.values()) if isinstance(projects, dict) else []
        base = re.sub("[^a-z0-9]+", "-", paths.name(self._builder.working_dir).lower()).strip("-") or "project"
        return next(slug for number in count() if (slug := f"{base}-{number}" if number else base) not in taken)

    def _claim(self, files: list[str]) -> list[str]:
        """One real file loads once."""
        kept = []
        for path in dict.fromkeys(files):
            first = self._met.setdefault(self._builder.disk.identity(path), path)
            if first == path:
                kept.append(path)
            else:
                reason = f"it is the same file as {self._builder.show(first)}, which is met first."
                self._builder.set_status(path, Status.SHADOWED, reason, cause=first)
        return kept

    def _blocks(self, files: Iterable[tuple[str, str]], *, flat: bool) -> list[Piece]:
        pieces: list[Piece] = []
        for path, why in files:
            report_link(self._builder, path)
            if block := imports.block(self._builder, path, self._session.ceiling(paths.parent(path)), why, flat=flat):
                if pieces:
                    pieces[-1].closing += "\n"
                block[-1].closing += "\n"
                pieces += block
        return pieces

    def _named(self, path: str) -> str:
        source = self._session.source_of("context.fileName") if paths.name(path) != DEFAULT_NAME else None
        return f", and context.fileName in {self._builder.show(source)} names it" if source else ""

    def _why_project(self, path: str) -> str:
        builder = self._builder
        for folder in paths.upward(builder.working_dir, self._session.ceiling(builder.working_dir)):
            if any(paths.join(folder, name) == path for name in self._session.names):
                place = (
                    "in the start folder"
                    if folder == builder.working_dir
                    else "above the start folder, within the project"
                )
                return f"it lies {place}{self._named(path)}."
        return f"it lies in or above an included folder{self._named(path)}."

    def _warn_of_order(self, project: list[str]) -> None:
        for index, inner in enumerate(project):
            above = paths.upward(paths.parent(inner))[1:]
            if outer := next((path for path in project[index + 1 :] if paths.parent(path) in above), None):
                shown = self._builder.show(outer)
                self._builder.notice(f"Files are sorted by path, so it comes before the more general {shown}.", inner)
                message = f"The more general {shown} has the last word, because files are sorted by path."
                fix = "Say in this file that it overrides the general one, or begin the folder's name in lower case."
                self._builder.report(Code.GARBLED_TEXT, inner, "order", message, fix, hint=True)
