"""Works out in which folders OpenCode looks, and which of them its environment variables turn off."""

from whatloads import paths
from whatloads.agents.opencode import AGENTS_SKILLS, CLAUDE_SKILLS, PROFILE
from whatloads.disk.store import Kind
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.problems import parse_errors
from whatloads.engine.settings import refuse_to_start

INSTRUCTION_NAMES = PROFILE.nested_names
"""The names of a folder's instruction file, in order of precedence."""
INLINE_CONFIG = "OPENCODE_CONFIG_CONTENT"
_DISABLE_PROJECT = "OPENCODE_DISABLE_PROJECT_CONFIG"
_ON = ("true", "yes", "on", "1", "y")
_OFF = ("false", "no", "off", "0", "n")


class Layout:
    """Each `..._disabled_by` attribute holds the name of the variable that turns something off, or None."""

    def __init__(self, builder: ContextBuilder) -> None:
        self._builder = builder
        variables = builder.machine.variables
        self.git_root = builder.disk.git_root(builder.working_dir)
        self.upward = paths.upward(builder.working_dir, self.git_root)
        """The working directory and its parents, up to the git root or the top of the file system."""
        self.root = self.upward[-1]

        is_project_disabled = variables.get(_DISABLE_PROJECT, "").lower() in ("1", "true")
        self.project_disabled_by = _DISABLE_PROJECT if is_project_disabled else None
        self.claude_md_disabled_by = self._disabled_by("CLAUDE_CODE", "CLAUDE_CODE_PROMPT")
        self.skills_disabled_by = {
            CLAUDE_SKILLS: self._disabled_by("EXTERNAL_SKILLS", "CLAUDE_CODE", "CLAUDE_CODE_SKILLS"),
            AGENTS_SKILLS: self._disabled_by("EXTERNAL_SKILLS"),
        }
        self.enabled_names = tuple(name for name in INSTRUCTION_NAMES if not self.name_disabled_by(name))

        if builder.probe and variables.get(INLINE_CONFIG):
            builder.probe.varies_by_folder = True  # The paths in these settings count from the working directory.
        self.global_folder = self._xdg_folder("XDG_CONFIG_HOME", ".config")
        self.cache_folder = self._xdg_folder("XDG_CACHE_HOME", ".cache")
        self.custom_folder = self.path_in_variable("OPENCODE_CONFIG_DIR")
        self.user_folder = self.custom_folder or self.global_folder
        """The folder of the global AGENTS.md."""
        self.project_folders = [] if is_project_disabled else self.upward
        config_folders = (
            self.global_folder,
            *(paths.child(folder, PROFILE.dot_folder) for folder in self.project_folders),
            self.in_home(PROFILE.dot_folder),
            self.custom_folder,
        )
        self.config_folders = list(dict.fromkeys(filter(None, config_folders)))
        """The folders that hold settings, agents, commands and skills. A later one overrides an earlier one."""

    def name_disabled_by(self, name: str) -> str | None:
        return self.claude_md_disabled_by if name == "CLAUDE.md" else None

    def in_home(self, path: str) -> str | None:
        home = self._builder.machine.home
        return paths.join(home, path.lstrip("/")) if home else None

    def resolve(self, written: str, base: str) -> str | None:
        """Return the absolute path, or None if it begins with `~/` and there is no home folder."""
        return self.in_home(written[2:]) if written.startswith("~/") else paths.join(base, written)

    def path_in_variable(self, variable: str) -> str | None:
        value = self._builder.machine.variables.get(variable)
        return paths.join(self._builder.working_dir, value) if value else None

    def exists(self, path: str) -> bool:
        """To OpenCode a folder or an empty file exists, but a dangling symlink does not."""
        return self._builder.disk.kind(path) not in (None, Kind.LINK)

    def is_nested(self, folder: str) -> bool:
        """Whether a folder is below the working directory. OpenCode compares text, so `api-docs` is below `api`."""
        return folder.startswith(self._builder.working_dir) and folder != self._builder.working_dir

    def is_nested_instruction_file(self, path: str) -> bool:
        return paths.name(path) in INSTRUCTION_NAMES and self.is_nested(paths.parent(path))

    def relative_to_root(self, path: str) -> str:
        for steps_up, folder in enumerate(paths.upward(self.root)):
            if paths.is_within(path, folder):
                return "../" * steps_up + paths.relative(path, folder)
        return path

    def _disabled_by(self, *features: str) -> str | None:
        """Return the first of these `OPENCODE_DISABLE_` variables that is on, and report any invalid value."""
        first_on = None
        for feature in features:
            variable = f"OPENCODE_DISABLE_{feature}"
            value = self._builder.machine.variables.get(variable)
            if value in _ON:
                first_on = first_on or variable
            elif value and value not in _OFF:
                error = parse_errors.wrong_type(None, variable, "true or false, in lower case")
                refuse_to_start(self._builder, error)
        return first_on

    def _xdg_folder(self, variable: str, default: str) -> str | None:
        base = self.path_in_variable(variable) or self.in_home(default)
        return paths.child(base, "opencode") if base else None
