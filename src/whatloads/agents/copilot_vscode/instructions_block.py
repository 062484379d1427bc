"""Collects the files inside `<instructions>`. Each is sent whole, and equal text is sent only once."""

import html
import re
from collections.abc import Iterable
from typing import NamedTuple

from whatloads import paths
from whatloads.agents.copilot_vscode import checks, document
from whatloads.agents.copilot_vscode.settings import Switch
from whatloads.agents.copilot_vscode.workspace import Workspace
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.instruction_files import mark_empty, mark_same_text
from whatloads.model import Part, Status

_URL = re.compile(r"[A-Za-z]+:/")


class Inclusion(NamedTuple):
    """A file that VS Code means to send. The fields become those of its status and its part."""

    path: str
    reason: str
    line: int | None = None
    trigger: str | None = None
    linked_from: str | None = None
    note: str = ""
    depth: int = 0


def as_attachment(path: str, text: str) -> str:
    return f'<attachment filePath="{path}">\n{text}\n</attachment>\n'


def index_entry(tag: str, **fields: str | None) -> str:
    """Write an entry of an index, without its empty fields. All but a path is escaped."""
    lines = [f"<{tag}>"]
    for name, value in fields.items():
        if value:
            lines.append(f"<{name}>{value if name == 'file' else html.escape(value, quote=False)}</{name}>")
    return "\n".join((*lines, f"</{tag}>\n"))


class InstructionsBlock:
    def __init__(self, builder: ContextBuilder, workspace: Workspace) -> None:
        self._builder = builder
        self._workspace = workspace
        self._added_paths: set[str] = set()
        self._first_with_text: dict[str, str] = {}
        self.parts: list[Part] = []

    def add(self, layer: str, inclusions: Iterable[Inclusion]) -> None:
        for inclusion in inclusions:
            if inclusion.path not in self._added_paths and (file := document.read(self._builder, inclusion.path)):
                self._added_paths.add(inclusion.path)
                self._add_text(layer, inclusion, file.whole)

    def add_linked_files(self, layer: str, sources: list[Inclusion]) -> None:
        """Add what these files link to, if the settings ask for that. Only VS Code's own kinds of file link further."""
        if not self._workspace.settings.is_on(Switch.FOLLOW_LINKS):
            return
        builder = self._builder
        pending = list(sources)
        seen = {source.path for source in sources}
        while pending:
            source = pending.pop()
            content = builder.read(source.path)
            if content is None:
                continue
            for link in content.parsed(document.links):
                path = paths.join(paths.parent(source.path), link.path)
                builder.check_later(checks.check_link, builder, source.path, link, path, self._workspace.folders)
                if _URL.match(link.path) or path in seen or not builder.disk.is_file(path):
                    continue
                seen.add(path)
                linked = Inclusion(
                    path,
                    f"{builder.show(source.path)} links to it on line {link.line}.",
                    trigger=source.trigger,
                    linked_from=source.path,
                    note=f"linked from {paths.name(source.path)}, line {link.line}",
                    depth=source.depth + 1,
                )
                self.add(layer, [linked])
                if document.kind_of(path):
                    pending.append(linked)

    def _add_text(self, layer: str, inclusion: Inclusion, text: str) -> None:
        builder, path, trigger = self._builder, inclusion.path, inclusion.trigger
        if not text:
            mark_empty(builder, path)
            return
        first = self._first_with_text.setdefault(text, path)
        if first != path:
            mark_same_text(builder, path, first)
            if trigger:
                why = f"it matches {builder.show(path)}, whose text is already sent from {builder.show(first)}"
                builder.explain_no_effect(trigger, why)
            return
        cause = inclusion.linked_from or trigger
        evidence = self._workspace.evidence
        builder.set_status(path, Status.LOADED, inclusion.reason, evidence=evidence, line=inclusion.line, cause=cause)
        framed = as_attachment(path, text)
        self.parts.append(
            builder.part(layer, path, framed, note=inclusion.note, depth=inclusion.depth, trigger=trigger)
        )
