"""What is fixed at launch: the home folder, settings, trust, variables and the workspace's folders."""

import posixpath
from collections.abc import Mapping
from functools import reduce
from typing import Any

from whatloads import paths
from whatloads.agents.gemini_cli import ladder, trust
from whatloads.agents.gemini_cli.config_files import env_file, strings, with_variables
from whatloads.engine import steps
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.problems import defects
from whatloads.engine.problems.defects import Defect
from whatloads.engine.problems.files import report_link
from whatloads.engine.problems.imports import leads_out, report_outside
from whatloads.formats.settings import Settings, commented_json, dig, line_of_key, merged, plain_json
from whatloads.model import Code, Status

DEFAULT_NAME = "GEMINI.md"


class Session:
    def __init__(self, builder: ContextBuilder) -> None:
        self._builder = builder
        self.variables: Mapping[str, str] = builder.machine.variables
        self.project_folder = paths.child(builder.working_dir, ".gemini")
        self._layers: dict[str, Settings] = {}
        self.has_faulty_settings = False
        self.env_file: str | None = None
        self.untrusted = self._load_settings()
        """Why the project's files stay out, if they do."""
        self._settings: Settings = reduce(merged, self._layers.values(), {})
        self.folder_trust = self.is_on("security.folderTrust.enabled")
        if self.untrusted and self.folder_trust:
            builder.notice(
                f"Headless, Gemini CLI would refuse to start: {self.untrusted}. This is the interactive prompt."
            )
            if builder.scenario.home and builder.options.get("trusted", "").strip().lower() != "false":
                fix = "Trust the folder in the interactive app, or set GEMINI_CLI_TRUST_WORKSPACE=true."
                defects.report_refusal(
                    builder, None, Defect(None, f"it runs headless and {self.untrusted}", "trust", fix)
                )
        self.variables = {**self._from_env_file(), **self.variables}

        listed = (posixpath.normpath(name.strip()) for name in self.texts("context.fileName") if name.strip())
        self.names = list(dict.fromkeys([*(name.lstrip("/") for name in listed), DEFAULT_NAME]))
        markers = self.get("context.memoryBoundaryMarkers")
        written = strings(markers) if isinstance(markers, list) else [".git"]
        self._markers = [marker for marker in written if ".." not in marker and not paths.is_absolute(marker)]
        self.folders = list(dict.fromkeys([builder.working_dir, *self._included_folders()]))

    @property
    def home(self) -> str | None:
        """An env file can move it, but only after the settings and the trust file have been read."""
        moved = self.variables.get("GEMINI_CLI_HOME")
        return paths.join(self._builder.working_dir, moved) if moved else self._builder.machine.home

    @property
    def user_folder(self) -> str | None:
        return self.home and paths.child(self.home, ".gemini")

    @property
    def may_differ_by_folder(self) -> bool:
        """Trust, private memory and relative paths from the user's files or an env file depend on the folder."""
        if self.user_folder and self._builder.disk.kind(self.user_folder):
            return True
        has_settings = any(self._layers.values())
        return has_settings or any(name.startswith(("GEMINI_CLI_", "GEMINI_SYSTEM_")) for name in self.variables)

    def get(self, key: str) -> Any:
        return dig(self._settings, *key.split("."))

    def is_on(self, key: str) -> bool:
        return self.get(key) not in (False, "false")

    def texts(self, key: str) -> list[str]:
        return [with_variables(text, self.variables) for text in strings(self.get(key))]

    def added_up(self, key: str) -> dict[str, str]:
        """The items of a list to which every settings file adds, each with its file."""
        layers = self._layers.items()
        return {item: path for path, layer in layers for item in strings(dig(layer, *key.split(".")))}

    def source_of(self, key: str) -> str | None:
        """The settings file that decides a key."""
        layers = reversed(self._layers.items())
        return next((path for path, layer in layers if dig(layer, *key.split(".")) is not None), None)

    def switched_off(self, key: str) -> str | None:
        source = self.source_of(key)
        return f"{key} is false in {self._builder.show(source)}" if source and not self.is_on(key) else None

    def ceiling(self, folder: str) -> str:
        """Where the search for context files ends, and what imports may not leave."""
        return self._builder.disk.nearest_with(folder, self._markers) or folder

    def root_of(self, path: str) -> str | None:
        """The innermost folder of the workspace that holds a path."""
        return max((folder for folder in self.folders if paths.is_within(path, folder)), key=len, default=None)

    def locate(self, written: str) -> str:
        if self.home and paths.is_within(written, "~"):
            return paths.join(self.home, written[2:])
        return paths.join(self._builder.working_dir, written)

    def stored(self, name: str) -> Settings:
        """A JSON file that Gemini CLI keeps in the user's folder."""
        path = self.user_folder and paths.child(self.user_folder, name)
        values = steps.settings_file(self._builder, path, plain_json) if path else None
        if path and values is None and self._builder.disk.kind(path):
            defects.report_void_settings(self._builder, path, defects.unparsed(self._builder, path))
        return values or {}

    def _load_settings(self) -> str | None:
        builder = self._builder
        folder = builder.machine.system_folder(
            "etc/gemini-cli", darwin="Library/Application Support/GeminiCli", win32="ProgramData/gemini-cli"
        )
        usual = paths.child(folder, "settings.json")
        system = paths.join(builder.working_dir, self.variables.get("GEMINI_CLI_SYSTEM_SETTINGS_PATH") or usual)
        usual = paths.child(paths.parent(system), "system-defaults.json")
        defaults = paths.join(builder.working_dir, self.variables.get("GEMINI_CLI_SYSTEM_DEFAULTS_PATH") or usual)
        user = self.user_folder and paths.child(self.user_folder, "settings.json")
        project = paths.child(self.project_folder, "settings.json")
        self._layers = {path: self._read_settings(path) for path in (defaults, user, project, system) if path}

        # A project cannot vouch for itself.
        others = {path: layer for path, layer in self._layers.items() if path != project or path == user}
        outside: Settings = reduce(merged, others.values(), {})
        folder_trust = dig(outside, "security", "folderTrust", "enabled") is not False
        if not (why := trust.why_untrusted(builder, self.user_folder, folder_trust=folder_trust)):
            return None
        untrusted = f"the folder is not trusted ({why})"
        if project not in others and builder.disk.kind(project):
            builder.set_status(project, Status.EXCLUDED, f"{untrusted}.")
        self._layers = others
        return untrusted

    def _read_settings(self, path: str) -> Settings:
        builder = self._builder
        report_link(builder, path, Code.IGNORED_SETTING)
        settings = steps.settings_file(builder, path, commented_json, "Gemini CLI does not start")
        if settings is None:
            if builder.disk.is_file(path) or builder.disk.is_folder(path):
                builder.notice("Gemini CLI would refuse to start: it cannot read these settings.", path)
                defects.report_refusal(builder, path, defects.unparsed(builder, path))
                self.has_faulty_settings = True
            return {}
        section = settings.get("context")
        keys = [*settings, *(key for key in section if key != "fileName")] if isinstance(section, dict) else settings
        for key in keys:
            if key.lower() in ("contextfilename", "context.filename", "filename", "filenames"):
                line = line_of_key(builder.disk.content(path).data, key)
                builder.notice(f'The key "{key}" does nothing; write "fileName" inside "context".', path, line)
                if dig(settings, "context", "fileName") is None:  # beside the right key, it serves older versions
                    message = f"The files that `{key}` names do not load, because there is no such key."
                    fix = 'Write `"context": {"fileName": ...}`.'
                    builder.report(Code.IGNORED_SETTING, path, f"key:{key}", message, fix, line=line)
                    self.has_faulty_settings = True
        return settings

    def _from_env_file(self) -> Mapping[str, str]:
        """The first env file found. In an untrusted folder it sets nothing that bears on the prompt."""
        builder = self._builder
        if self.untrusted:
            return {}
        folders = (*paths.upward(builder.working_dir), *filter(None, [self.home]))
        places = (paths.child(folder, name) for folder in folders for name in (".gemini/.env", ".env"))
        present = [path for path in places if builder.record_lookup(ladder.SETTINGS.title, path)]
        # A folder named .env is usually a Python environment; it ends the search, and is no fault.
        content = builder.read(present[0]) if present and not builder.disk.is_folder(present[0]) else None
        self.env_file = present[0] if content else None
        return content.parsed(env_file) if content else {}

    def _included_folders(self) -> list[str]:
        builder = self._builder
        entries: list[tuple[str, str | None]] = [*self.added_up("context.includeDirectories").items()]
        entries += [(text, None) for text in builder.options.get("include_directories", "").split(",")]
        found = []
        for written, source in entries:
            if not (text := (with_variables(written, self.variables) if source else written).strip()):
                continue
            folder = self.locate(text)
            line = line_of_key(builder.disk.content(source).data, written) if source and builder.audit else None
            if is_outside := text.startswith("$") or leads_out(builder, text, builder.working_dir):
                report_outside(builder, source, written, "An entry of `context.includeDirectories`", line)
            if builder.disk.is_folder(folder):
                found.append(builder.disk.real(folder))
            elif builder.scenario.home or not is_outside:
                builder.notice("Gemini CLI would refuse to start: this included folder does not exist.", folder)
                why, fix = (
                    f"the included folder {builder.show(folder)} does not exist",
                    "Correct the path, or remove it.",
                )
                defects.report_refusal(builder, source, Defect(line, why, f"import:{written}", fix))
        return found
