"""Lists the subagents. Only their descriptions reach the main chat."""

from whatloads import paths
from whatloads.agents.cursor import lenient_yaml, lookup_groups
from whatloads.agents.cursor.lenient_yaml import Document
from whatloads.agents.cursor.locations import Location
from whatloads.engine.agent_definition_steps import describe_agent, list_agent
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.catalog import Catalog, Definition, mark_losers
from whatloads.engine.recorder import Recorder
from whatloads.engine.scanning import FileFormat, ScannedFile, scan_sources
from whatloads.engine.sources import FileKind
from whatloads.model import AgentDefinition, Part

_DEFINITION_FILE = FileFormat(FileKind.AGENT_DEFINITION, lenient_yaml.parse)


def index(builder: ContextBuilder, locations: list[Location]) -> list[Part]:
    files: list[ScannedFile[Document]] = []
    for location in locations:
        sources = location.sources_of(FileKind.AGENT_DEFINITION)
        files += scan_sources(
            builder, lookup_groups.AGENT_DEFINITIONS.title, sources, location.folder, _DEFINITION_FILE
        )
    definitions, entries = builder.shared(_list_all, tuple(files))
    builder.agent_definitions += definitions
    return entries


def _list_all(recorder: Recorder, files: tuple[ScannedFile[Document], ...]) -> tuple[list[AgentDefinition], list[Part]]:
    catalog = Catalog(map(_define, files))
    mark_losers(recorder, catalog, "subagent")
    entries = []
    for subagent in catalog.winners:
        if error := subagent.header.error:
            text = f"Its front matter is not YAML ({error.cause}), so it is probably read key by key."
            recorder.notice(text, subagent.path, error.line, assumed=True)
        entries.append(list_agent(recorder, subagent, "Subagent index", f"- {subagent.name}: {subagent.description}\n"))
    return [describe_agent(recorder, subagent) for subagent in catalog.definitions], entries


def _define(file: ScannedFile[Document]) -> Definition[None]:
    header, body = file.value
    name = header.scalar("name") or paths.name(file.path).removesuffix(".md")
    description = (header.scalar("description") or "").strip()
    return Definition(name, file.path, file.folder, description, details=None, header=header, body=body)
