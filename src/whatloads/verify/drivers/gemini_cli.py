"""Gemini CLI, headless. What the launch needs is added to the user's settings."""

import hashlib
import re
from collections.abc import Iterator, Mapping
from typing import Any

from whatloads import paths
from whatloads.agents.gemini_cli.config_files import env_file, with_variables
from whatloads.disk.disk import Disk
from whatloads.formats.settings import Settings, commented_json, merged, plain_json, toml
from whatloads.formats.text import as_utf8
from whatloads.model import Context, Part
from whatloads.situation import Machine
from whatloads.verify.drivers.api import Call, GenerateContent
from whatloads.verify.drivers.driver import DUMMY_KEY, Driver, Launch, Step, at_home, located
from whatloads.verify.filters import (
    PATH,
    PATHS,
    PATTERN,
    PLAIN,
    Reduction,
    as_json,
    as_toml,
    by_folder,
    each,
    plain,
    settings,
    table,
)
from whatloads.verify.launch_setup import Scene

_SYSTEM_FOLDERS = ("etc/gemini-cli", "Library/Application Support/GeminiCli", "ProgramData/gemini-cli")
_SYSTEM_SETTINGS, _SYSTEM_DEFAULTS = "GEMINI_CLI_SYSTEM_SETTINGS_PATH", "GEMINI_CLI_SYSTEM_DEFAULTS_PATH"
_TRUST = "GEMINI_CLI_TRUST_WORKSPACE"
_NAME = re.compile(r"""^name: *["']?([\w-]+)""", re.MULTILINE)
_FLAGS = {"extensions": "--extensions", "include_directories": "--include-directories"}
_FOR_THE_LAUNCH: Settings = {
    "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
    "privacy": {"usageStatisticsEnabled": False},
    "telemetry": {"enabled": False},
    "security": {"auth": {"selectedType": "gemini-api-key"}},
    "tools": {"useRipgrep": False, "allowed": ["activate_skill"]},
}


def _folder(text: str, reduction: Reduction) -> str:
    known = {name: value for name in re.findall(r"\$\{?(\w+)", text) if (value := reduction.mirror.variable(name))}
    return reduction.mirror.written(with_variables(text, known))


def _prompt(text: str, reduction: Reduction) -> str:
    if "!{" in text:
        reduction.remark("its inline commands are made inert")
    return text.replace("!{", "?{")


def _env_file(data: bytes, reduction: Reduction) -> bytes:
    """The first such file ends the search, so one with nothing to keep stays as an empty file."""
    kept: dict[str, Any] = table({"GEMINI_CLI_HOME": PATH, "GEMINI_SYSTEM_MD": PATH})(env_file(data), reduction)
    return "".join(f"{name}={value}\n" for name, value in kept.items()).encode()


_SWITCH = table(plain("enabled"))
_CONTEXT = {
    **plain("fileName importFormat memoryBoundaryMarkers"),
    "includeDirectories": each(_folder),
    "fileFiltering": table(plain("respectGitIgnore respectGeminiIgnore")),
}
_KEYS = {
    "context": table(_CONTEXT),
    "skills": table(plain("enabled disabled")),
    "experimental": table(plain("enableAgents")),
    "agents": table({"overrides": table({}, _SWITCH)}),
    "security": table({"folderTrust": _SWITCH}),
}


class GeminiCli(Driver):
    agent = "gemini-cli"
    program = "gemini"
    api = GenerateContent()
    settings = {
        r"\.gemini/(?:settings|system-defaults)\.json": settings(commented_json, table(_KEYS)),
        r"\.gemini/trustedFolders\.json": settings(commented_json, by_folder(PLAIN)),
        r"\.gemini/projects\.json": settings(plain_json, table({"projects": by_folder(PLAIN)})),
        r"\.gemini/acknowledgments/agents\.json": settings(plain_json, by_folder(table({}, PLAIN))),
        r"extension-enablement\.json": settings(plain_json, table({}, table({"overrides": PATTERN}))),
        r"gemini-extension\.json": settings(plain_json, table(plain("name version contextFileName"))),
        r"\.gemini/(?:.+/)?commands/.+\.toml": settings(
            toml, table({"description": PLAIN, "prompt": each(_prompt)}), as_toml
        ),
        r"\.env": _env_file,
    }
    variables = {
        **dict.fromkeys(("GEMINI_CLI_HOME", "GEMINI_SYSTEM_MD", _SYSTEM_SETTINGS, _SYSTEM_DEFAULTS), PATH),
        _TRUST: PLAIN,
    }
    options = {"include_directories": PATHS}
    system_folders = _SYSTEM_FOLDERS
    cut_slack = 100  # the notice of a cut counts toward the limit, and holds a path
    entries = (r"<name>(.+)</name>",)

    def launch(self, scene: Scene, disk: Disk, url: str) -> Launch:
        home = paths.join(scene.start, scene.variables.get("GEMINI_CLI_HOME") or scene.home)
        files = _users_settings(disk, home) | _last_env_file(disk, scene.root, home)
        if scene.options.get("agents_acknowledged") != "false":
            files |= _acceptance(disk, scene.start, home)

        variables = {"GEMINI_API_KEY": DUMMY_KEY, "GOOGLE_GEMINI_BASE_URL": url, "GEMINI_CLI_NO_RELAUNCH": "true"}
        if (trusted := scene.options.get("trusted", "true").strip().lower()) != "stored":
            variables[_TRUST] = scene.variables.get(_TRUST, trusted)
        options = [f"{flag}={scene.options[key]}" for key, flag in _FLAGS.items() if key in scene.options]
        return Launch(["--model=pro", f"--prompt={scene.message}", *options], variables, files)

    def call(self, step: Step, prompt: str) -> Call:
        if step.is_skill:
            return Call("activate_skill", {"name": step.subject})
        return Call("read_file", {"file_path": step.subject})

    def own_places(self, machine: Machine, start: str, options: Mapping[str, str]) -> Iterator[tuple[str | None, str]]:
        moved = located(machine, start, machine.variables.get("GEMINI_CLI_HOME"))
        yield paths.child(moved, ".gemini") if moved else at_home(machine, ".gemini"), ".gemini"
        yield paths.child(machine.system_root, _SYSTEM_FOLDERS[0]), ".gemini"
        for name in (_SYSTEM_SETTINGS, _SYSTEM_DEFAULTS):
            if file := located(machine, start, machine.variables.get(name)):
                yield file, ".gemini/settings.json"
                yield f"{paths.parent(file)}/system-defaults.json", ".gemini/settings.json"

    def shuffle(self, context: Context, part: Part) -> str | None:
        return part.layer if part.is_entry else None


def _bytes(disk: Disk, path: str) -> bytes | None:
    return disk.content(path).data if disk.is_file(path) else None


def _users_settings(disk: Disk, home: str) -> dict[str, bytes]:
    path = f"{home}/.gemini/settings.json"
    theirs = commented_json(_bytes(disk, path) or b"{}")
    return {path: as_json(merged(theirs, _FOR_THE_LAUNCH))} if isinstance(theirs, dict) else {}


def _last_env_file(disk: Disk, root: str, home: str) -> dict[str, bytes]:
    """The search for an env file climbs to the very top before it tries home. This ends it within the copy."""
    places = (f"{root}/.env", f"{home}/.gemini/.env", f"{home}/.env")
    return {places[0]: next((data for place in places if (data := _bytes(disk, place)) is not None), b"")}


def _acceptance(disk: Disk, start: str, home: str) -> dict[str, bytes]:
    """What the dialog stores when the user accepts a project's agents, those that we take for broken too."""
    texts = (as_utf8(_bytes(disk, path) or b"") for path, _ in disk.children(f"{start}/.gemini/agents"))
    digests = {name[1]: hashlib.sha256(text.encode()).hexdigest() for text in texts if (name := _NAME.search(text))}
    return {f"{home}/.gemini/acknowledgments/agents.json": as_json({start: digests})} if digests else {}


DRIVER = GeminiCli()
