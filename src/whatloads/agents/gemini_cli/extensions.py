"""The user's extensions, each of which may add context files, skills, agent definitions and commands."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from whatloads import paths
from whatloads.agents.gemini_cli import (
    AGENT_DEFINITIONS,
    COMMANDS,
    ENABLED_EXTENSIONS,
    EXTENSIONS,
    SKILLS,
    lookup_groups,
)
from whatloads.agents.gemini_cli.config_files import strings
from whatloads.agents.gemini_cli.session import DEFAULT_NAME, Session
from whatloads.disk.store import Kind
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.problems import parse_errors
from whatloads.engine.recorder import Recorder
from whatloads.engine.scanning import exclude_all, matching_files
from whatloads.engine.settings import comma_list, read_or_ignore, read_settings
from whatloads.formats.front_matter import ParseError
from whatloads.formats.settings import Settings, dig, plain_json
from whatloads.model import Code, Evidence, Owner, Status
from whatloads.wording import did_you_mean

_INSTALL_RECORD = ".gemini-extension-install.json"
_DEFINITIONS = {"skills": SKILLS[0].names, "agents": AGENT_DEFINITIONS.names, "commands": COMMANDS.names}
_INSTRUCTION_FILES = (DEFAULT_NAME, "AGENTS.md", "CLAUDE.md")


class Extension(NamedTuple):
    name: str
    manifest: str
    context_files: tuple[str, ...]
    server_names: tuple[str, ...]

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
    for subfolder, kind in recorder.disk.children(folder):
        path = _find_manifest(recorder, subfolder) if kind is Kind.FOLDER else None
        if path is None:
            continue
        extension = _read_manifest(recorder, path)
        if isinstance(extension, ParseError):
            parse_errors.report(recorder, Code.NEVER_LOADS, path, extension, "This extension is skipped")
            why = f"the extension is skipped for its manifest: {extension.cause}"
            recorder.record_plugin(paths.name(subfolder), Status.BROKEN, f"{why}.", paths.parent(path))
            context_file = paths.child(paths.parent(path), DEFAULT_NAME)
            exclude_all(recorder, _files(recorder, paths.parent(path), [context_file]), why)
        else:
            installed.append(extension)
    return installed


def _find_manifest(recorder: Recorder, folder: str) -> str | None:
    """`gemini extensions link` leaves only a record here, which names the folder that is read."""
    name, record_file = paths.name(EXTENSIONS.pattern), paths.child(folder, _INSTALL_RECORD)
    record = read_or_ignore(recorder, record_file, plain_json) if recorder.disk.kind(record_file) else None
    source = dig(record, "source")
    is_linked = dig(record, "type") == "link" and isinstance(source, str)
    path = paths.child(paths.join(folder, source) if is_linked else folder, name)
    if recorder.disk.kind(path):
        return path
    if is_linked:
        cause = f"it is linked to {recorder.show(paths.parent(path))}, which has no {name}"
        recorder.record_plugin(paths.name(folder), Status.BROKEN, f"{cause}.")
        effect, fix = "This extension is skipped", "Link it again, or uninstall it."
        recorder.report(Code.NEVER_LOADS, record_file, "link", effect, fix, cause=cause)
    return None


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
        reason = "its name may contain only letters, digits and dashes, so the extension is skipped."
        recorder.set_status(path, Status.BROKEN, reason, evidence=Evidence.SOURCE)
        return parse_errors.wrong_type(None, "name", "letters, digits and dashes")

    written = manifest.get("contextFileName")
    file_names = [] if written == [] else strings(written or DEFAULT_NAME)
    folder = paths.parent(path)
    files = (paths.join(folder, file_name) for file_name in file_names)
    servers = manifest.get("mcpServers")
    server_names = tuple(servers) if isinstance(servers, dict) else ()
    return Extension(name, path, tuple(file for file in files if paths.is_within(file, folder)), server_names)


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
    files = _files(recorder, extension.folder, extension.context_files)
    exclude_all(recorder, [extension.manifest, *files], f"the extension {extension.name} is off: {why}")
    recorder.record_plugin(extension.name, Status.EXCLUDED, f"{why}.", extension.folder, files)


def record_active(builder: ContextBuilder, extensions: list[Extension]) -> None:
    """Add the active extensions to the context. Call it once the prompt is whole, as they may import other files."""
    if not extensions:
        return
    sent = [builder.naming.locate(part.path) for part in builder.parts if part.path and part.owner is Owner.USER]
    for extension in extensions:
        folder = extension.folder
        files = _files(builder, folder, extension.context_files)
        files += [path for path in sent if paths.is_within(path, folder) and not builder.is_in_repository(path)]
        reason = "it is installed, and nothing turns it off here."
        builder.record_plugin(extension.name, Status.LOADED, reason, folder, dict.fromkeys(files))
        _explain_unsent_instructions(builder, extension)


def _explain_unsent_instructions(builder: ContextBuilder, extension: Extension) -> None:
    has_context_file = any(map(builder.disk.is_file, extension.context_files))
    for name in _INSTRUCTION_FILES:
        path = paths.child(extension.folder, name)
        if builder.disk.is_file(path) and not builder.status_of(path):
            cause = "contextFileName in the extension's manifest does not name it"
            builder.set_status(path, Status.IGNORED, f"{cause}.", cause=extension.manifest)
            if not has_context_file:  # Otherwise this file is probably the version for another agent.
                effect, fix = "This file is never sent", f'Set `contextFileName` to "{name}".'
                builder.report(Code.NEVER_LOADS, path, "missing:contextFileName", effect, fix, cause=cause, hint=True)


def _files(recorder: Recorder, folder: str, context_files: Iterable[str]) -> list[str]:
    """Return the files of an extension that can add text."""
    files = list(filter(recorder.disk.kind, context_files))
    for subfolder, names in _DEFINITIONS.items():
        files += matching_files(recorder, paths.child(folder, subfolder), names)
    return files
