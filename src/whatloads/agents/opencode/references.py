"""What else the settings put in the system prompt: described references, and what MCP servers say."""

from whatloads import paths
from whatloads.agents.opencode.layout import Layout
from whatloads.agents.opencode.settings import Config
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.builtin_parts import placeholder, tag
from whatloads.formats.settings import dig
from whatloads.formats.text import dictionary_order
from whatloads.model import Evidence, Part, Status
from whatloads.wording import series


def index(builder: ContextBuilder, layout: Layout, config: Config) -> list[Part]:
    declared = {
        name: (reference, source.path)
        for source in config.sources
        if isinstance(table := source.values.get("references"), dict)
        for name, reference in table.items()
        if name and not any(char in "/`," or char.isspace() for char in name)
    }
    entries = []
    for name in sorted(declared, key=dictionary_order):
        reference, path = declared[name]
        description, written = dig(reference, "description"), dig(reference, "path")
        if not isinstance(description, str):
            continue
        folder = "[where OpenCode clones it]"
        if isinstance(written, str):
            folder = layout.locate(written, paths.parent(path) if path else builder.working_dir) or written
        text = f"  <reference>\n    <name>{name}</name>\n    <path>{folder}</path>\n"
        text += f"    <description>{description}</description>\n  </reference>\n"
        entries.append(builder.part("References", path, text, label=name))
        if path:
            builder.set_status(
                path, Status.LOADED, "its references are described to the model.", evidence=Evidence.SOURCE
            )
    if not entries:
        return []
    opening = [placeholder("Preamble of the references", 12), tag("<available_references>\n")]
    return [*opening, *entries, tag("</available_references>\n")]


def mention_servers(builder: ContextBuilder, config: Config) -> None:
    enabled: dict[str, bool] = {}
    for source in config.sources:
        table = source.values.get("mcp")
        for name, server in table.items() if isinstance(table, dict) else ():
            switch = dig(server, "enabled")
            enabled[name] = switch if isinstance(switch, bool) else enabled.get(name, True)
    if names := [name for name, on in enabled.items() if on]:
        builder.notice(
            f"MCP servers are not started, so their tools and instructions are missing here: {series(names)}."
        )
