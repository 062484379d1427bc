"""The user's extensions, each of which may add context files, skills, agent definitions and commands."""

import re
from typing import NamedTuple

from whatloads import paths
from whatloads.agents.gemini_cli import ENABLED_EXTENSIONS, EXTENSIONS, lookup_groups
from whatloads.agents.gemini_cli.config_files import strings
from whatloads.agents.gemini_cli.session import DEFAULT_NAME, Session
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.problems import parse_errors
from whatloads.engine.recorder import Recorder
from whatloads.engine.scanning import matching_files
from whatloads.engine.settings import comma_list, read_settings
from whatloads.formats.front_matter import ParseError
from whatloads.formats.settings import Settings, dig, plain_json
from whatloads.model import Code, Evidence, Status
from whatloads.wording import did_you_mean


class Extension(NamedTuple):
    name: str
    manifest: str
    context_files: tuple[str, ...]

    @property
    def folder(self) -> str:
        return paths.parent(self.manifest)


def active_extensions(builder: ContextBuilder, session: Session) -> list[Extension]:
    installed = builder.shared(_read_installed, EXTENSIONS.folder_in(session.home)) if session.home else []
    requested = _requested_names(builder, installed)
    enablement = session.read_state(ENABLED_EXTENSIONS) if installed and not requested else {}
    active = []
    for extension in installed:
        if requested and extension.name.lower() not in requested:
            _exclude(builder, extension, "the option extensions does not name it")
        elif rule := _disabling_rule(builder.working_dir, extension, enablement):
            _exclude(builder, extension, f'{paths.name(ENABLED_EXTENSIONS.pattern)} has "{rule}"')
        else:
            active.append(extension)
    return active


def _read_installed(recorder: Recorder, folder: str) -> list[Extension]:
    if not recorder.record_lookup(lookup_groups.SETTINGS.title, folder, EXTENSIONS.names):
        return []
    installed = []
    for path in matching_files(recorder, folder, EXTENSIONS.names):
        extension = _read_manifest(recorder, path)
        if isinstance(extension, ParseError):
            parse_errors.report(recorder, Code.NEVER_LOADS, path, extension, "This extension is skipped")
        else:
            installed.append(extension)
    return installed


def _read_manifest(recorder: Recorder, path: str) -> Extension | ParseError:
    manifest = read_settings(recorder, path, plain_json, "the extension is skipped") or {}
    if isinstance(manifest, ParseError):
        return manifest
    for key in ("name", "version"):
        if not manifest.get(key):
            recorder.set_status(path, Status.BROKEN, f'it has no "{key}", so the extension is skipped.')
            return parse_errors.missing(None, f"it has no {key}", key)
    name = manifest["name"]
    if not isinstance(name, str) or not re.fullmatch(r"[A-Za-z0-9-]+", name):
        reason = "its name may hold only letters, digits and dashes, so the extension is skipped."
        recorder.set_status(path, Status.BROKEN, reason, evidence=Evidence.SOURCE)
        return parse_errors.wrong_type(None, "name", "letters, digits and dashes")

    written = manifest.get("contextFileName")
    file_names = [] if written == [] else strings(written or DEFAULT_NAME)
    folder = paths.parent(path)
    files = (paths.join(folder, file_name) for file_name in file_names)
    return Extension(name, path, tuple(file for file in files if paths.is_within(file, folder)))


def _requested_names(builder: ContextBuilder, installed: list[Extension]) -> list[str]:
    """Return the names in the option `extensions`, in lower case."""
    installed_names = [extension.name for extension in installed]
    builder.choices["extensions"] = (*installed_names, "none")
    requested = comma_list(builder.options.get("extensions", "").lower())
    for name in requested:
        if name not in map(str.lower, builder.choices["extensions"]):
            builder.notice(f'No extension "{name}" is installed. {did_you_mean(name, installed_names)}')
    return requested


def _disabling_rule(working_dir: str, extension: Extension, enablement: Settings) -> str | None:
    """The last rule that covers the working directory decides, and one that begins with `!` disables."""
    here = paths.child(working_dir, "")
    for rule in reversed(strings(dig(enablement, extension.name, "overrides"))):
        folder = rule.removeprefix("!")
        if folder == here or (folder.endswith("*") and here.startswith(folder.removesuffix("*"))):
            return rule if rule.startswith("!") else None
    return None


def _exclude(recorder: Recorder, extension: Extension, why: str) -> None:
    for path in (extension.manifest, *filter(recorder.disk.kind, extension.context_files)):
        recorder.set_status(path, Status.EXCLUDED, f"the extension {extension.name} is off: {why}.")
