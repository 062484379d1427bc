"""The user's extensions, and which of them are active."""

import re
from typing import NamedTuple

from whatloads import paths
from whatloads.agents.gemini_cli import ladder
from whatloads.agents.gemini_cli.config_files import strings
from whatloads.agents.gemini_cli.session import DEFAULT_NAME, Session
from whatloads.engine import steps
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.problems import defects
from whatloads.engine.problems.defects import Defect
from whatloads.formats.settings import Settings, dig, plain_json
from whatloads.model import Code, Evidence, Status
from whatloads.wording import did_you_mean

_MANIFEST = "gemini-extension.json"
_ENABLEMENT = "extensions/extension-enablement.json"


class Extension(NamedTuple):
    name: str
    folder: str
    context_files: list[str]


def active(builder: ContextBuilder, session: Session) -> list[Extension]:
    shelf = session.user_folder and paths.child(session.user_folder, "extensions")
    installed = []
    if shelf and builder.record_lookup(ladder.SETTINGS.title, shelf, f"*/{_MANIFEST}"):
        installed = [found for folder, _ in builder.disk.children(shelf) if (found := _read(builder, folder))]
    only = [name.strip().lower() for name in builder.options.get("extensions", "").split(",") if name.strip()]
    names = [extension.name for extension in installed]
    builder.choices["extensions"] = (*names, "none")
    for name in only:
        if name not in map(str.lower, builder.choices["extensions"]):
            builder.notice(f'No extension "{name}" is installed. {did_you_mean(name, names)}')

    enablement = session.stored(_ENABLEMENT) if installed and not only else {}
    found_active = []
    for extension in installed:
        if only:
            why = None if extension.name.lower() in only else "the option extensions does not name it"
        else:
            why = _why_disabled(builder, extension, enablement)
        if why is None:
            found_active.append(extension)
            continue
        for path in (paths.child(extension.folder, _MANIFEST), *filter(builder.disk.kind, extension.context_files)):
            builder.set_status(path, Status.EXCLUDED, f"the extension {extension.name} is off: {why}.")
    return found_active


def _read(builder: ContextBuilder, folder: str) -> Extension | None:
    path = paths.child(folder, _MANIFEST)
    if not builder.disk.kind(path):
        return None
    if (manifest := steps.settings_file(builder, path, plain_json, "the extension is skipped")) is None:
        _flag(builder, path, defects.unparsed(builder, path))
        return None
    name = manifest.get("name")
    if not name or not manifest.get("version"):
        key = "version" if name else "name"
        builder.set_status(path, Status.BROKEN, f'it has no "{key}", so the extension is skipped.')
        _flag(builder, path, defects.missing(None, f"it has no {key}", key))
        return None
    if not isinstance(name, str) or not re.fullmatch(r"[A-Za-z0-9-]+", name):
        reason = "its name may hold only letters, digits and dashes, so the extension is skipped."
        builder.set_status(path, Status.BROKEN, reason, evidence=Evidence.SOURCE)
        _flag(builder, path, defects.wrong_type(None, "name", "letters, digits and dashes"))
        return None
    files = (paths.join(folder, file) for file in strings(manifest.get("contextFileName") or DEFAULT_NAME))
    empty_list = manifest.get("contextFileName") == []
    return Extension(name, folder, [] if empty_list else [file for file in files if paths.is_within(file, folder)])


def _flag(builder: ContextBuilder, path: str, defect: Defect) -> None:
    defects.report(builder, Code.NEVER_LOADS, path, defect, "This extension is skipped")


def _why_disabled(builder: ContextBuilder, extension: Extension, enablement: Settings) -> str | None:
    start = paths.child(builder.working_dir, "")
    for rule in reversed(strings(dig(enablement, extension.name, "overrides"))):
        folder = rule.removeprefix("!")
        if folder == start or (folder.endswith("*") and (start.startswith(folder[:-1]))):
            return f'{paths.name(_ENABLEMENT)} has "{rule}"' if rule.startswith("!") else None
    return None
