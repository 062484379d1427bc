"""Sends the output style that the settings pick."""

from whatloads import paths
from whatloads.agents.claude_code import OUTPUT_STYLES, definition_files, lookup_groups
from whatloads.agents.claude_code.document import parse_definition
from whatloads.agents.claude_code.launch import DefinitionFolder, Launch
from whatloads.agents.claude_code.settings import Origin
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.catalog import Catalog, Definition, mark_shadowed
from whatloads.engine.recorder import Recorder
from whatloads.engine.scanning import Decoding, FileFormat, matching_files
from whatloads.engine.sources import FileKind
from whatloads.formats.text import trim
from whatloads.model import Part, Status
from whatloads.wording import did_you_mean

_STYLE_FILE = FileFormat(FileKind.OUTPUT_STYLE, parse_definition, Decoding.UTF8)
_BUILT_IN = ("default", "Explanatory", "Learning")


def chosen(builder: ContextBuilder, launch: Launch, *, is_for_subagent: bool) -> list[Part]:
    catalog = builder.shared(_read_styles, _folders(builder, launch))
    name = launch.settings.strongest("outputStyle")
    if not name:
        return []
    if style := catalog.get(name):
        if is_for_subagent:
            reason = "it is the main chat's output style, and a subagent gets none."
            builder.set_status(style.path, Status.EXCLUDED, reason, text=style.body)
            return []
        reason = f"outputStyle in {launch.settings.strongest_file('outputStyle').name} picks it."
        builder.set_status(style.path, Status.LOADED, reason)
        return [builder.part("Output style", style.path, style.body)]
    if name not in _BUILT_IN and not launch.safe_switch:
        builder.notice(f'outputStyle is "{name}", and no style has that name. {did_you_mean(name, catalog.names)}')
        launch.settings.report_unknown_name(builder, "outputStyle", "output style", (*catalog.names, *_BUILT_IN))
    return []


def _folders(recorder: Recorder, launch: Launch) -> tuple[DefinitionFolder, ...]:
    """Return the folders strongest first. Their lookups are recorded weakest first, as those of the settings are."""
    nearest_last = list(launch.definition_folders(recorder, OUTPUT_STYLES))[::-1]
    weakest_first = [
        folder for origin in (Origin.USER, Origin.PROJECT) for folder in nearest_last if folder.origin is origin
    ]
    folders = definition_files.existing(recorder, lookup_groups.SETTINGS, OUTPUT_STYLES, weakest_first)
    return tuple(definition_files.with_switches(launch, folder, "output styles") for folder in reversed(folders))


def _read_styles(recorder: Recorder, folders: tuple[DefinitionFolder, ...]) -> Catalog[None]:
    styles: dict[str, Definition[None]] = {}
    for folder in folders:
        for path in matching_files(recorder, folder.path, OUTPUT_STYLES.names):
            if parsed := definition_files.read(recorder, folder, path, _STYLE_FILE):
                name = parsed.header.scalar("name") or paths.name(path).removesuffix(".md")
                text = f"# Output Style: {name}\n{trim(parsed.body)}\n\n"
                styles.setdefault(path, Definition(name, path, folder.path, description="", details=None, body=text))
    catalog = Catalog(styles.values())
    for loser, winner in catalog.losers():
        mark_shadowed(recorder, loser, winner)
    for style in catalog.winners:
        reason = f'it is sent once the setting outputStyle is "{style.name}".'
        recorder.set_status(style.path, Status.WAITING, reason, text=style.body)
    return catalog
