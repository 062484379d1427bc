"""The files inside `<instructions>`: each whole, each text once, with the files that they link to."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from whatloads import paths
from whatloads.agents.copilot_vscode import audit, document
from whatloads.agents.copilot_vscode.workspace import Workspace
from whatloads.engine.builder import ContextBuilder
from whatloads.model import Part, Status


class Inclusion(NamedTuple):
    path: str
    why: str
    line: int | None = None
    trigger: str | None = None
    linked_from: str | None = None
    note: str = ""
    depth: int = 0


def framed(path: str, text: str) -> str:
    return f'<attachment filePath="{path}">\n{text}\n</attachment>\n'


class Block:
    def __init__(self, builder: ContextBuilder, workspace: Workspace) -> None:
        self._builder = builder
        self._follows_links = workspace.is_on("chat.includeReferencedInstructions")
        self._paths: set[str] = set()
        self._texts: dict[str, str] = {}
        self.parts: list[Part] = []

    def add(self, layer: str, inclusions: Iterable[Inclusion]) -> None:
        builder = self._builder
        for path, why, line, trigger, linked_from, note, depth in inclusions:
            if path in self._paths or not (found := document.read(builder, path)):
                continue
            self._paths.add(path)
            if not found.whole:
                builder.set_status(path, Status.EXCLUDED, "it is empty.")
            elif (twin := self._texts.setdefault(found.whole, path)) != path:
                builder.set_status(
                    path, Status.SHADOWED, f"{builder.show(twin)} already brought the same text.", cause=twin
                )
                if trigger:
                    builder.explain_no_effect(
                        trigger, f"it fits {builder.show(path)}, whose text {builder.show(twin)} already brought"
                    )
            else:
                builder.set_status(path, Status.LOADED, why, line=line, cause=linked_from or trigger)
                self.parts.append(
                    builder.part(layer, path, framed(path, found.whole), note=note, depth=depth, trigger=trigger)
                )

    def add_with_links(self, layer: str, inclusions: list[Inclusion], also_from: Iterable[Inclusion] = ()) -> None:
        self.add(layer, inclusions)
        if self._follows_links:
            self.add(layer, self._linked([*also_from, *inclusions]))

    def _linked(self, stack: list[Inclusion]) -> Iterator[Inclusion]:
        builder = self._builder
        seen = {inclusion.path for inclusion in stack}
        while stack:
            source = stack.pop()
            content = builder.read(source.path)
            for link in content.parsed(document.links) if content else ():
                path = paths.join(paths.parent(source.path), link.path)
                if builder.audit:
                    audit.link(builder, source.path, link, path)
                if re.match(r"[A-Za-z]+:/", link.path) or path in seen or not builder.disk.is_file(path):
                    continue
                seen.add(path)
                why = f"{builder.show(source.path)} links to it on line {link.line}."
                note = f"linked from {paths.name(source.path)}, line {link.line}"
                linked = Inclusion(path, why, None, source.trigger, source.path, note, source.depth + 1)
                yield linked
                if document.kind(path):
                    stack.append(linked)
