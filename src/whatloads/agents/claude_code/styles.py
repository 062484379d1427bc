"""The output style that the settings pick."""

from whatloads import paths
from whatloads.agents.claude_code import ladder, shelves
from whatloads.agents.claude_code.launch import Launch
from whatloads.engine import steps
from whatloads.engine.builder import ContextBuilder
from whatloads.formats.text import trim
from whatloads.model import Part, Status
from whatloads.wording import did_you_mean

_BUILT_IN = ("default", "Explanatory", "Learning")


def chosen(builder: ContextBuilder, launch: Launch) -> list[Part]:
    wanted = launch.settings.strongest("outputStyle")
    found = launch.shelves("output-styles")
    weakest_first = [shelf for source in ("user", "project") for shelf in reversed(found) if shelf.source == source]
    files = {shelf: shelves.markdown_files(builder, ladder.SETTINGS.title, shelf) for shelf in weakest_first}
    winners: dict[str, str] = {}
    parts = []
    for shelf in reversed(weakest_first):
        for path in files[shelf]:
            if not (style := shelves.read(builder, path, shelves.why_off(launch, shelf, "output styles"))):
                continue
            name = style.header.scalar("name") or paths.name(path).removesuffix(".md")
            text = f"# Output Style: {name}\n{trim(style.body)}\n\n"
            if winners.setdefault(name, path) != path:
                steps.shadow(builder, path, winners[name], name)
            elif name != wanted:
                builder.set_status(
                    path, Status.WAITING, f'it is sent once the setting outputStyle is "{name}".', text=text
                )
            else:
                builder.set_status(
                    path, Status.LOADED, f"outputStyle in {launch.settings.who_sets('outputStyle')} picks it."
                )
                parts.append(builder.part("Output style", path, text))
    if wanted and not parts and wanted not in _BUILT_IN and not launch.safe:
        builder.notice(f'outputStyle is "{wanted}", and no style has that name. {did_you_mean(wanted, winners)}')
        launch.settings.report_unknown_name("outputStyle", "output style", (*winners, *_BUILT_IN))
    return parts
