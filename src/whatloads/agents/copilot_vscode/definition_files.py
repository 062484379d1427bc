"""Reads skills, prompt files and agent definitions, and gives each its name. The first of a name wins."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from whatloads import paths
from whatloads.agents.copilot_vscode import document
from whatloads.agents.copilot_vscode.document import Document
from whatloads.engine import steps
from whatloads.engine.catalog import Catalog, Definition
from whatloads.engine.recorder import Recorder
from whatloads.formats.text import without_spans


def read_skills(recorder: Recorder, files: Iterable[str]) -> Catalog[Document]:
    """A skill always has its folder's name, and the model reads its whole file."""
    return Catalog(
        replace(skill, name=steps.folder_name(skill.path), folder=paths.parent(skill.folder), body=skill.details.whole)
        for skill in map(_without_tags, _read(recorder, files))
    )


def read_prompt_files(recorder: Recorder, files: Iterable[str]) -> Catalog[Document]:
    return Catalog(map(_without_tags, _read(recorder, files)))


def read_agents(recorder: Recorder, files: Iterable[str]) -> Catalog[Document]:
    return Catalog(_read(recorder, files))


def _read(recorder: Recorder, files: Iterable[str]) -> Iterator[Definition[Document]]:
    for path in files:
        if file := document.read(recorder, path):
            name, description = file.header.string("name") or _stem(path), file.header.string("description") or ""
            yield Definition(name, path, paths.parent(path), description, file, header=file.header, body=file.body)


def _without_tags(definition: Definition[Document]) -> Definition[Document]:
    return replace(definition, description=without_spans(definition.description, "<", ">"))


def _stem(path: str) -> str:
    name = paths.name(path).removesuffix(".md")
    return name.rpartition(".")[0] if name.endswith((".agent", ".chatmode", ".prompt")) else name
