"""Sends the output style that the settings pick, or that a plugin forces."""

from whatloads import paths
from whatloads.agents.claude_code import OUTPUT_STYLES, definition_files, lookup_groups
from whatloads.agents.claude_code.document import parse_definition
from whatloads.agents.claude_code.launch import DefinitionFolder, Launch
from whatloads.agents.claude_code.settings import Origin
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.catalog import Catalog, Definition, mark_shadowed
from whatloads.engine.recorder import Recorder
from whatloads.engine.scanning import Decoding, FileFormat
from whatloads.engine.sources import FileKind
from whatloads.formats.text import trim
from whatloads.model import Code, Part, Status
from whatloads.wording import did_you_mean

_STYLE_FILE = FileFormat(FileKind.OUTPUT_STYLE, parse_definition, Decoding.UTF8)
_BUILT_IN = ("default", "Explanatory", "Learning")
_FORCING_KEY = "force-for-plugin"

_Style = Definition[DefinitionFolder]


def chosen(builder: ContextBuilder, launch: Launch, *, is_for_subagent: bool) -> list[Part]:
    catalog = builder.shared(_read_styles, _folders(builder, launch))
    name = launch.settings.strongest("outputStyle")
    forced = next((style for style in catalog.winners if _is_forced(style)), None)
    if style := forced or catalog.get(name or ""):
        if is_for_subagent:
            reason = "it is the main chat's output style, and a subagent gets none."
            builder.set_status(style.path, Status.EXCLUDED, reason, text=style.body)
            return []
        if forced:
            reason = "it has force-for-plugin, so it is sent regardless of outputStyle."
            _explain_forced(builder, forced, catalog.get(name or ""))
        else:
            reason = f"outputStyle in {launch.settings.strongest_file('outputStyle').name} picks it."
        builder.set_status(style.path, Status.LOADED, reason)
        return [builder.part("Output style", style.path, style.body)]
    if name and name not in _BUILT_IN and not launch.safe_switch:
        builder.notice(f'outputStyle is "{name}", and no style has that name. {did_you_mean(name, catalog.names)}')
        launch.settings.report_unknown_name(builder, "outputStyle", "output style", (*catalog.names, *_BUILT_IN))
    return []


def _is_forced(style: _Style) -> bool:
    return style.details.plugin is not None and style.header.scalar(_FORCING_KEY) == "true"


def _explain_forced(recorder: Recorder, forced: _Style, picked: _Style | None) -> None:
    if picked and picked is not forced:
        reason = f"outputStyle picks it, but the plugin {forced.details.owner} forces a style of its own."
        recorder.set_status(picked.path, Status.SHADOWED, reason, cause=forced.path, text=picked.body)
    effect, fix = "This style overrides any that you choose", "Turn its plugin off, unless this is intended."
    cause, line = f"`{_FORCING_KEY}` is on", forced.header.lines[_FORCING_KEY]
    recorder.report(Code.SHADOWED, forced.path, f"key:{_FORCING_KEY}", effect, fix, cause=cause, line=line, hint=True)


def _folders(recorder: Recorder, launch: Launch) -> tuple[DefinitionFolder, ...]:
    """Return the folders strongest first. Their lookups are recorded weakest first, as those of the settings are."""
    nearest_last = list(launch.definition_folders(recorder, OUTPUT_STYLES))[::-1]
    weakest_first = [
        folder
        for origin in (Origin.PLUGIN, Origin.USER, Origin.PROJECT)
        for folder in nearest_last
        if folder.origin is origin
    ]
    folders = definition_files.existing(recorder, lookup_groups.SETTINGS, OUTPUT_STYLES, weakest_first)
    return tuple(definition_files.with_switches(launch, folder, "output styles") for folder in reversed(folders))


def _read_styles(recorder: Recorder, folders: tuple[DefinitionFolder, ...]) -> Catalog[DefinitionFolder]:
    styles: dict[str, _Style] = {}
    for folder in folders:
        for path in definition_files.files_in(recorder, OUTPUT_STYLES, folder):
            if parsed := definition_files.read(recorder, folder, path, _STYLE_FILE):
                name = parsed.header.scalar("name") or paths.name(path).removesuffix(".md")
                if folder.plugin:
                    name = f"{folder.owner}:{name}"
                text = f"# Output Style: {name}\n{trim(parsed.body)}\n\n"
                style = Definition(name, path, folder.path, "", folder, header=parsed.header, body=text)
                styles.setdefault(path, style)
    catalog = Catalog(styles.values())
    for loser, winner in catalog.losers():
        mark_shadowed(recorder, loser, winner)
    for style in catalog.winners:
        reason = f'it is sent once the setting outputStyle is "{style.name}".'
        recorder.set_status(style.path, Status.WAITING, reason, text=style.body)
    return catalog
