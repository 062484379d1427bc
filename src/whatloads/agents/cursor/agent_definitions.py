"""Lists the subagents. Only their descriptions reach the main chat."""

from whatloads import paths
from whatloads.agents.cursor import lenient_yaml, lookup_groups
from whatloads.agents.cursor.lenient_yaml import Document
from whatloads.agents.cursor.locations import Location
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.catalog import Catalog, Definition, mark_losers
from whatloads.engine.recorder import Recorder
from whatloads.engine.scanning import FileFormat, ScannedFile, scan
from whatloads.engine.sources import FileKind
from whatloads.model import AgentDefinition, Part, Status

_DEFINITION_FILE = FileFormat(FileKind.AGENT_DEFINITION, lenient_yaml.parse)


def index(builder: ContextBuilder, locations: list[Location]) -> list[Part]:
    files: list[ScannedFile[Document]] = []
    for location in locations:
        for source in location.sources_of(FileKind.AGENT_DEFINITION):
            files += scan(builder, lookup_groups.AGENT_DEFINITIONS.title, source, location.folder, _DEFINITION_FILE)
    catalog = builder.shared(_catalog, tuple(files))
    builder.agent_definitions += builder.shared(_describe_all, catalog)
    return builder.shared(_entries, catalog)


def _catalog(recorder: Recorder, files: tuple[ScannedFile[Document], ...]) -> Catalog[Document]:
    catalog = Catalog(map(_define, files))
    mark_losers(recorder, catalog, "subagent")
    return catalog


def _define(file: ScannedFile[Document]) -> Definition[Document]:
    header = file.value.header
    name = header.scalar("name") or paths.name(file.path).removesuffix(".md")
    description = (header.scalar("description") or "").strip()
    return Definition(name, file.path, file.folder, description, file.value)


def _describe_all(recorder: Recorder, catalog: Catalog[Document]) -> list[AgentDefinition]:
    return [
        AgentDefinition(
            subagent.name,
            recorder.show(subagent.path),
            subagent.description,
            body=subagent.details.body,
            selectable=False,
        )
        for subagent in catalog.definitions
    ]


def _entries(recorder: Recorder, catalog: Catalog[Document]) -> list[Part]:
    entries = []
    for subagent in catalog.winners:
        if error := subagent.details.header.error:
            text = f"Its front matter is not YAML ({error.cause}), so it is probably read key by key."
            recorder.notice(text, subagent.path, error.line, assumed=True)
        reason = "its description is a hint of the Task tool; its body is its own prompt."
        recorder.set_status(subagent.path, Status.LISTED, reason, text=subagent.details.body)
        entry = f"- {subagent.name}: {subagent.description}\n"
        entries.append(recorder.entry("Subagent index", subagent.path, entry, subagent.name))
    return entries
