"""The settings also add described references to the system prompt."""

from typing import Any, NamedTuple

from whatloads import paths
from whatloads.agents.opencode.layout import Layout
from whatloads.agents.opencode.settings import Config
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.builtin_parts import placeholder, tag
from whatloads.formats.settings import dig
from whatloads.formats.text import dictionary_order
from whatloads.model import Evidence, Part, Status


class _Reference(NamedTuple):
    value: Any
    settings_file: str | None


def index(builder: ContextBuilder, layout: Layout, config: Config) -> list[Part]:
    declared: dict[str, _Reference] = {}
    for layer in config.layers:
        for name, value in (layer.table("references") or layer.table("reference")).items():
            if name and not any(char in "/`," or char.isspace() for char in name):
                declared[name] = _Reference(value, layer.path)
    entries = []
    for name in sorted(declared, key=dictionary_order):
        reference, path = declared[name]
        description, written = dig(reference, "description"), dig(reference, "path")
        if not isinstance(description, str):
            continue
        folder = "[where OpenCode clones it]"
        if isinstance(written, str):
            folder = layout.resolve(written, paths.parent(path) if path else builder.working_dir) or written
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
