"""Reads the few settings that a description names."""

from whatloads import paths
from whatloads.agents.described.description import NamesFrom
from whatloads.agents.described.places import Places
from whatloads.engine import settings
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.problems.imports import leads_out, report_outside
from whatloads.formats import front_matter
from whatloads.formats.front_matter import ParseError
from whatloads.formats.settings import Settings, dig, json_with_comments, line_of_key, toml
from whatloads.formats.text import decode
from whatloads.model import Code


def _yaml(data: bytes) -> Settings | ParseError:
    header = front_matter.parse_yaml(decode(data), 1)
    return header.error or dict(header.values)


def _read(builder: ContextBuilder, path: str) -> Settings:
    parser = {"json": json_with_comments, "toml": toml}.get(paths.extension(path), _yaml)
    return settings.read_or_ignore(builder, path, parser) or {}


def chosen_names(places: Places, setting: NamesFrom) -> list[str] | None:
    """Return the names that the variable or the first file with the key gives, or None if nothing sets them."""
    builder = places.builder
    files = [location.folder for place in setting.files for location in places.of_place(place)]
    values = {path: dig(_read(builder, path), *setting.key.split(".")) for path in dict.fromkeys(files)}
    path = next((path for path, value in values.items() if value is not None), None)
    if written := builder.machine.variables.get(setting.variable):
        path, names = None, settings.comma_list(written.strip("[]"))
    elif path:
        items = values[path] if isinstance(values[path], list) else [values[path]]
        names = [item for item in items if isinstance(item, str) and item and "\0" not in item]
    else:
        return None
    if not setting.are_paths:
        names = [name for name in names if "*" not in name]
    if builder.probe and (setting.are_paths or any("/" in name for name in names)):
        builder.probe.varies_by_folder = True
    if path and setting.are_paths:
        builder.explain_later(_explain_paths, builder, path, setting.key, names)
    return names


def _explain_paths(builder: ContextBuilder, path: str, key: str, names: list[str]) -> None:
    lines = decode(builder.peek(path)).split("\n")
    for name in names:
        line = next((number for number, text in enumerate(lines, 1) if name in text), None)
        if leads_out(builder, name):
            report_outside(builder, path, name, f"`{name}` in `{key}`", line)
        elif builder.disk.kind(builder.naming.locate(name, builder.working_dir)) is None:
            cause = "a glob is not expanded" if "*" in name else "the working directory has no such file"
            builder.notice(f"{key} names {name}, which loads nothing, because {cause}.", path, line)
            if builder.is_in_repository(path):
                effect = f"`{name}` in `{key}` loads nothing"
                fix = "Name a file or a folder by its path from the working directory."
                builder.report(Code.BROKEN_IMPORT, path, f"import:{name}", effect, fix, cause=cause, line=line)


def name_unmodelled(places: Places) -> None:
    builder = places.builder
    for unmodelled in places.description.unmodelled:
        key, effect = unmodelled.key, unmodelled.effect
        if builder.machine.variables.get(unmodelled.variable):
            settings.note_unmodelled(builder, f"${unmodelled.variable}", effect)
        for path in (location.folder for place in unmodelled.files for location in places.of_place(place)):
            if not builder.disk.is_file(path):
                continue
            if not key:
                settings.note_unmodelled(builder, paths.name(path), effect, path)
            elif paths.extension(path):
                settings.name_unmodelled(builder, path, _read(builder, path), {key: effect})
            elif key.encode() in (data := builder.peek(path)):  # This is a file of variables, such as `.env`.
                settings.note_unmodelled(builder, key, effect, path, line_of_key(data, key))
