"""Reads skills, prompt files and agent definitions, and gives each its name. The first of a name wins."""

import string
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby

from whatloads import paths
from whatloads.agents.copilot_vscode import document
from whatloads.agents.copilot_vscode.document import Document
from whatloads.engine import steps
from whatloads.engine.catalog import Catalog, Definition
from whatloads.engine.recorder import Recorder
from whatloads.formats.text import without_spans
from whatloads.model import Evidence

_COMMAND_SIGNS = f"{string.digits}_-.:"


def read_skills(recorder: Recorder, files: Iterable[str], evidence: Evidence | None) -> Catalog[Document]:
    """A skill always has its folder's name, and the model reads its whole file."""
    return Catalog(
        replace(skill, name=steps.folder_name(skill.path), folder=paths.parent(skill.folder), body=skill.details.whole)
        for skill in map(_without_tags, _read(recorder, files, evidence))
    )


def read_prompt_files(recorder: Recorder, files: Iterable[str], evidence: Evidence | None) -> Catalog[Document]:
    return Catalog(map(_as_command, map(_without_tags, _read(recorder, files, evidence))))


def read_agents(recorder: Recorder, files: Iterable[str]) -> Catalog[Document]:
    return Catalog(_read(recorder, files))


def command_name(name: str) -> str:
    """Return the name that the user types. Each run of spaces and other signs becomes one hyphen."""
    runs = groupby(name, lambda character: character.isalpha() or character in _COMMAND_SIGNS)
    return "".join("".join(run) if is_allowed else "-" for is_allowed, run in runs)


def _read(recorder: Recorder, files: Iterable[str], evidence: Evidence | None = None) -> Iterator[Definition[Document]]:
    for path in files:
        if file := document.read(recorder, path):
            name, description = file.header.string("name") or stem(path), file.header.string("description") or ""
            yield Definition(
                name, path, paths.parent(path), description, file, header=file.header, body=file.body, evidence=evidence
            )


def _as_command(prompt: Definition[Document]) -> Definition[Document]:
    name = command_name(prompt.name)
    return prompt if name == prompt.name else replace(prompt, name=name, evidence=Evidence.SOURCE)


def _without_tags(definition: Definition[Document]) -> Definition[Document]:
    return replace(definition, description=without_spans(definition.description, "<", ">"))


def stem(path: str) -> str:
    name = paths.name(path).removesuffix(".md")
    return name.rpartition(".")[0] if name.endswith((".agent", ".chatmode", ".prompt")) else name
