"""The user's extensions, and which of them are active."""

import re
from typing import NamedTuple

from whatloads import paths
from whatloads.agents import steps
from whatloads.agents.assembly import Assembly
from whatloads.agents.flaws import defects
from whatloads.agents.flaws.defects import Defect
from whatloads.agents.gemini_cli import ladder
from whatloads.agents.gemini_cli.config_files import strings
from whatloads.agents.gemini_cli.session import DEFAULT_NAME, Session
from whatloads.formats.settings import Settings, dig, plain_json
from whatloads.model import Code, Evidence, Status
from whatloads.wording import offer

_MANIFEST = "gemini-extension.json"
_ENABLEMENT = "extensions/extension-enablement.json"


class Extension(NamedTuple):
    name: str
    folder: str
    context_files: list[str]


def active(a: Assembly, session: Session) -> list[Extension]:
    shelf = session.user_folder and paths.child(session.user_folder, "extensions")
    installed = []
    if shelf and a.look(ladder.SETTINGS.title, shelf, f"*/{_MANIFEST}"):
        installed = [found for folder, _ in a.disk.children(shelf) if (found := _read(a, folder))]
    only = [name.strip().lower() for name in a.options.get("extensions", "").split(",") if name.strip()]
    names = [extension.name for extension in installed]
    a.choices["extensions"] = (*names, "none")
    for name in only:
        if name not in map(str.lower, a.choices["extensions"]):
            a.notice(f'No extension "{name}" is installed. {offer(name, names)}')

    enablement = session.stored(_ENABLEMENT) if installed and not only else {}
    found_active = []
    for extension in installed:
        if only:
            why = None if extension.name.lower() in only else "the option extensions does not name it"
        else:
            why = _why_disabled(a, extension, enablement)
        if why is None:
            found_active.append(extension)
            continue
        for path in (paths.child(extension.folder, _MANIFEST), *filter(a.disk.kind, extension.context_files)):
            a.judge(path, Status.EXCLUDED, f"the extension {extension.name} is off: {why}.")
    return found_active


def _read(a: Assembly, folder: str) -> Extension | None:
    path = paths.child(folder, _MANIFEST)
    if not a.disk.kind(path):
        return None
    if (manifest := steps.settings_file(a, path, plain_json, "the extension is skipped")) is None:
        _flag(a, path, defects.unparsed(a, path))
        return None
    name = manifest.get("name")
    if not name or not manifest.get("version"):
        key = "version" if name else "name"
        a.judge(path, Status.BROKEN, f'it has no "{key}", so the extension is skipped.')
        _flag(a, path, defects.missing(None, f"it has no {key}", key))
        return None
    if not isinstance(name, str) or not re.fullmatch(r"[A-Za-z0-9-]+", name):
        reason = "its name may hold only letters, digits and dashes, so the extension is skipped."
        a.judge(path, Status.BROKEN, reason, evidence=Evidence.SOURCE)
        _flag(a, path, defects.wrong_type(None, "name", "letters, digits and dashes"))
        return None
    files = (paths.join(folder, file) for file in strings(manifest.get("contextFileName") or DEFAULT_NAME))
    empty_list = manifest.get("contextFileName") == []
    return Extension(name, folder, [] if empty_list else [file for file in files if paths.is_within(file, folder)])


def _flag(a: Assembly, path: str, defect: Defect) -> None:
    defects.flag(a, Code.NEVER_LOADS, path, defect, "This extension is skipped")


def _why_disabled(a: Assembly, extension: Extension, enablement: Settings) -> str | None:
    start = paths.child(a.start, "")
    for rule in reversed(strings(dig(enablement, extension.name, "overrides"))):
        folder = rule.removeprefix("!")
        if folder == start or (folder.endswith("*") and (start.startswith(folder[:-1]))):
            return f'{paths.name(_ENABLEMENT)} has "{rule}"' if rule.startswith("!") else None
    return None
