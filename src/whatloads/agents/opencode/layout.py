"""The folders in which OpenCode looks, and the variables that strike some of them."""

from whatloads import paths
from whatloads.disk.store import Kind
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.problems import defects

NAMES = ("AGENTS.md", "CLAUDE.md", "CONTEXT.md")
_NO_PROJECT = "OPENCODE_DISABLE_PROJECT_CONFIG"
_ON = ("true", "yes", "on", "1", "y")
_OFF = ("false", "no", "off", "0", "n")


class Layout:
    def __init__(self, builder: ContextBuilder) -> None:
        self._builder = builder
        self.git_root = builder.disk.git_root(builder.working_dir)
        self.walk = paths.upward(builder.working_dir, self.git_root)
        self.root = self.walk[-1]

        is_off = builder.machine.variables.get(_NO_PROJECT, "").lower() in ("1", "true")
        self.no_project = _NO_PROJECT if is_off else None
        """Like the other switches: the variable that is on, if one is."""
        self.no_claude_md = self._switch("CLAUDE_CODE", "CLAUDE_CODE_PROMPT")
        self.no_skills_in = {
            ".claude": self._switch("EXTERNAL_SKILLS", "CLAUDE_CODE", "CLAUDE_CODE_SKILLS"),
            ".agents": self._switch("EXTERNAL_SKILLS"),
        }
        self.names = tuple(name for name in NAMES if not (name == "CLAUDE.md" and self.no_claude_md))

        if builder.probe and builder.machine.variables.get("OPENCODE_CONFIG_CONTENT"):
            builder.probe.varies_by_folder = True  # The paths in these settings count from the working directory.
        self.global_folder = self._base_folder("XDG_CONFIG_HOME", ".config")
        self.cache = self._base_folder("XDG_CACHE_HOME", ".cache")
        self.custom_folder = self.named_by("OPENCODE_CONFIG_DIR")
        self.profile = self.custom_folder or self.global_folder
        self.project_folders = [] if self.no_project else self.walk
        own = (
            self.global_folder,
            *(paths.child(folder, ".opencode") for folder in self.project_folders),
            self.at_home(".opencode"),
            self.custom_folder,
        )
        self.own_folders = list(dict.fromkeys(filter(None, own)))

    def at_home(self, path: str) -> str | None:
        home = self._builder.machine.home
        return paths.join(home, path.lstrip("/")) if home else None

    def locate(self, written: str, base: str) -> str | None:
        """None for a path under `~/` where there is no home."""
        return self.at_home(written[2:]) if written.startswith("~/") else paths.join(base, written)

    def named_by(self, variable: str) -> str | None:
        value = self._builder.machine.variables.get(variable)
        return paths.join(self._builder.working_dir, value) if value else None

    def exists(self, path: str) -> bool:
        """A folder or an empty file does; a link that leads nowhere does not."""
        return self._builder.disk.kind(path) not in (None, Kind.LINK)

    def is_nested(self, folder: str) -> bool:
        """Compared as plain text, so `api-docs` counts as below `api`."""
        return folder.startswith(self._builder.working_dir) and folder != self._builder.working_dir

    def from_root(self, path: str) -> str:
        ups = paths.upward(self.root)
        depth = next((depth for depth, up in enumerate(ups) if paths.is_within(path, up)), None)
        return path if depth is None else "../" * depth + paths.relative(path, ups[depth])

    def _switch(self, *endings: str) -> str | None:
        found = None
        for name in (f"OPENCODE_DISABLE_{ending}" for ending in endings):
            value = self._builder.machine.variables.get(name)
            if value in _ON:
                found = found or name
            elif value and value not in _OFF:
                self._builder.notice(f"OpenCode would refuse to start: {name} must be true or false, in lower case.")
                defects.report_refusal(
                    self._builder, None, defects.wrong_type(None, name, "true or false, in lower case")
                )
        return found

    def _base_folder(self, variable: str, default: str) -> str | None:
        base = self.named_by(variable) or self.at_home(default)
        return base and paths.child(base, "opencode")
