"""What Gemini CLI settles at launch: the home folder, settings, trust, variables and the workspace's folders."""

import posixpath
from collections.abc import Mapping

from whatloads import paths
from whatloads.agents.gemini_cli import CONTEXT_FILE, ENV_FILES, PROFILE, lookup_groups, trust
from whatloads.agents.gemini_cli.config_files import env_file, strings, with_variables
from whatloads.agents.gemini_cli.settings import load_settings, name_denying_policies
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.interactive import is_interactive
from whatloads.engine.problems import parse_errors
from whatloads.engine.problems.imports import leads_out, report_outside
from whatloads.engine.settings import read_settings, refuse_to_start
from whatloads.engine.sources import Source
from whatloads.formats.front_matter import ParseError
from whatloads.formats.settings import Settings, line_of_key, plain_json

DEFAULT_NAME = CONTEXT_FILE.pattern
_MODEL_ALIASES = ("auto", "pro", "flash", "flash-lite")


class Session:
    def __init__(self, builder: ContextBuilder) -> None:
        self._builder = builder
        self.variables: Mapping[str, str] = builder.machine.variables
        self.settings, self.why_untrusted, self.is_trust_unanswered = load_settings(builder, self.home)
        self.why_restricted = self.why_untrusted if self.settings.is_on("security.folderTrust.enabled") else None
        """Like `why_untrusted`, unless folder trust is off. Commands and agent definitions go by this one."""
        if self.why_restricted and not is_interactive(builder):
            self._report_refusal(self.why_restricted)
        builder.explain_later(self.settings.name_unmodelled)
        if self.home:
            builder.explain_later(name_denying_policies, builder, self.home)

        # In an untrusted folder an env file sets nothing that bears on the prompt.
        self.env_file = None if self.why_untrusted else self._find_env_file()
        if self.env_file:
            self.variables = {**self._read_env_file(self.env_file), **self.variables}

        self.file_names = self._context_file_names()
        """The names that context files have."""
        self._boundary_markers = self._read_boundary_markers()
        self.workspace_folders = list(dict.fromkeys([builder.working_dir, *self._included_folders()]))

    @property
    def home(self) -> str | None:
        """The home folder. An env file can move it, but only after the settings and the trust file have been read."""
        moved = self.variables.get("GEMINI_CLI_HOME")
        return paths.join(self._builder.working_dir, moved) if moved else self._builder.machine.home

    @property
    def user_folder(self) -> str | None:
        home = self.home
        return paths.child(home, PROFILE.dot_folder) if home else None

    @property
    def project_folder(self) -> str:
        return paths.child(self._builder.working_dir, PROFILE.dot_folder)

    @property
    def is_in_home(self) -> bool:
        """Whether the working directory is the home folder, whose `.gemini` is the user's rather than a project's."""
        return self.project_folder == self.user_folder

    @property
    def may_differ_by_folder(self) -> bool:
        """Whether trust, private memory or a relative path in a setting or variable may depend on the folder."""
        has_user_folder = self.user_folder is not None and self._builder.disk.kind(self.user_folder) is not None
        has_variables = any(name.startswith(("GEMINI_CLI_", "GEMINI_SYSTEM_")) for name in self.variables)
        return has_user_folder or has_variables or not self.settings.is_empty

    def model(self, of_subagent: str | None) -> str:
        """Return the model's name. Which version an alias such as `pro` stands for depends on the account."""
        choices = (of_subagent, self.variables.get("GEMINI_MODEL"), self.settings.get("model.name"))
        name = next((name for name in strings(list(choices)) if name not in ("", "inherit")), "auto")
        return f"gemini-{name}" if name in _MODEL_ALIASES else name

    def boundary(self, folder: str) -> str:
        """Return the folder at which the search upward for context files ends, and which imports may not leave."""
        return self._builder.disk.nearest_with(folder, self._boundary_markers) or folder

    def workspace_folder_of(self, path: str) -> str | None:
        """Return the innermost folder of the workspace that holds a path."""
        enclosing = [folder for folder in self.workspace_folders if paths.is_within(path, folder)]
        return max(enclosing, key=len, default=None)

    def resolve(self, written: str) -> str:
        """Make a path from a setting or a variable absolute."""
        if self.home and paths.is_within(written, "~"):
            return paths.join(self.home, written[2:])
        return paths.join(self._builder.working_dir, written)

    def read_state(self, source: Source) -> Settings:
        """Read one of the JSON files that Gemini CLI itself keeps in the home folder."""
        if not self.home:
            return {}
        path = paths.child(self.home, source.pattern)
        values = read_settings(self._builder, path, plain_json) or {}
        if isinstance(values, ParseError):
            parse_errors.report_void_settings(self._builder, path, values)
            return {}
        return values

    def _report_refusal(self, why: str) -> None:
        builder = self._builder
        builder.notice(f"In print mode, Gemini CLI would refuse to start: {why}. A chat goes on with these files.")
        # Without the home folder trust is unknown, and with trusted=false the refusal is what was asked for.
        if builder.scenario.home and trust.trusted_option(builder) != "false":
            fix = "Trust the folder in the interactive app, or set GEMINI_CLI_TRUST_WORKSPACE=true."
            parse_errors.report_refusal(
                builder, None, ParseError(None, f"it runs in print mode and {why}", "trust", fix)
            )

    def _find_env_file(self) -> str | None:
        builder = self._builder
        folders = paths.upward(builder.working_dir)
        if self.home:
            folders = [*folders, self.home]
        places = [paths.child(folder, source.pattern) for folder in folders for source in ENV_FILES]
        if self.settings.get("advanced.ignoreLocalEnv"):
            places = [path for path in places if _is_in_dot_folder(path) or paths.parent(path) == self.home]
        present = [path for path in places if builder.record_lookup(lookup_groups.SETTINGS.title, path)]
        # A folder named .env is usually a Python environment. It ends the search, and is not a problem.
        if not present or builder.disk.is_folder(present[0]):
            return None
        return present[0]

    def _read_env_file(self, path: str) -> dict[str, str]:
        content = self._builder.read(path)
        if content is None:
            return {}
        excluded = {} if _is_in_dot_folder(path) else self.settings.combined_list("advanced.excludedEnvVars")
        return {name: value for name, value in content.parsed(env_file).items() if name not in excluded}

    def _context_file_names(self) -> list[str]:
        names = []
        for written in strings(self.settings.get("context.fileName")):
            if name := with_variables(written, self.variables).strip():
                names.append(posixpath.normpath(name).lstrip("/"))
        return list(dict.fromkeys([*names, DEFAULT_NAME]))

    def _read_boundary_markers(self) -> list[str]:
        markers = self.settings.get("context.memoryBoundaryMarkers")
        if not isinstance(markers, list):
            return [".git"]
        return [marker for marker in strings(markers) if ".." not in marker and not paths.is_absolute(marker)]

    def _included_folders(self) -> list[str]:
        folders = []
        for written, settings_file in self.settings.combined_list("context.includeDirectories").items():
            folders.append(self._include(written, settings_file))
        for written in self._builder.options.get("include_directories", "").split(","):
            folders.append(self._include(written, settings_file=None))
        return list(filter(None, folders))

    def _include(self, written: str, settings_file: str | None) -> str | None:
        """Return the real path of an included folder, or None if there is no such folder."""
        builder = self._builder
        text, line = written.strip(), None
        if settings_file:
            text = with_variables(written, self.variables).strip()
            line = line_of_key(builder.peek(settings_file), written)
        if not text:
            return None
        is_outside = text.startswith("$") or leads_out(builder, text, builder.working_dir)
        if is_outside:
            report_outside(builder, settings_file, written, "An entry of `context.includeDirectories`", line)
        folder = self.resolve(text)
        if builder.disk.is_folder(folder):
            return builder.disk.real(folder)
        if builder.scenario.home or not is_outside:  # With --no-home, a folder outside may only be hidden.
            cause = f"the included folder {builder.show(folder)} does not exist"
            error = ParseError(line, cause, f"import:{written}", "Correct the path, or remove it.")
            refuse_to_start(builder, error, settings_file)
        return None


def _is_in_dot_folder(path: str) -> bool:
    return paths.name(paths.parent(path)) == PROFILE.dot_folder
