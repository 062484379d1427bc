"""Works out the Codex home, the project root, which folders are trusted, and the layers of settings."""

from typing import Any, NamedTuple

from whatloads import paths
from whatloads.agents.codex import PROFILE, ROLES, SETTINGS, lookup_groups, schema, shell
from whatloads.disk.store import Kind
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.interactive import is_interactive, note_unanswered
from whatloads.engine.problems import parse_errors
from whatloads.engine.problems.files import report_link
from whatloads.engine.recorder import Recorder
from whatloads.engine.scanning import matching_files
from whatloads.engine.settings import read_settings, refuse_to_start, strongest_layer
from whatloads.engine.sources import Source
from whatloads.formats.front_matter import ParseError
from whatloads.formats.settings import Settings, dig, line_of_toml_key, toml_1_1
from whatloads.formats.text import as_utf8
from whatloads.model import Code, Status

REFUSAL = "Codex would refuse to start"
MOVE_TO_THE_TOP = "Move it above the file's first [header]."
TRUSTED, UNTRUSTED = "trusted", "untrusted"
HOOKS_FILE = "hooks.json"
_DEFAULT_ROOT_MARKERS = [".git"]
_PROFILE_ENDING = ".config.toml"


class Layer(NamedTuple):
    """One settings file. It has no values if the file is absent or does not parse."""

    path: str
    values: Settings
    data: bytes = b""

    @property
    def folder(self) -> str:
        return paths.parent(self.path)

    def line(self, key: str) -> int | None:
        return line_of_toml_key(self.data, key)

    def report_no_effect(self, recorder: Recorder, key: str, cause: str, fix: str) -> None:
        effect = f"`{key}` has no effect"
        recorder.report(Code.IGNORED_SETTING, self.path, f"key:{key}", effect, fix, cause=cause, line=self.line(key))

    def report_misplaced_key(self, recorder: Recorder, key: str, table: str) -> None:
        self.report_no_effect(recorder, key, below_header(table), MOVE_TO_THE_TOP)


def below_header(table: str) -> str:
    return f"it comes after a [{table}] header and so belongs to that table"


def in_dot_folder(dot_folder: str, source: Source) -> str:
    """Return a source's place in a project's `.codex` folder or in the Codex home, which may have any name."""
    return paths.child(dot_folder, paths.relative(source.folder, PROFILE.dot_folder))


class Config:
    """Creating one reads the settings, and records what is wrong with them."""

    def __init__(self, builder: ContextBuilder) -> None:
        self._builder = builder
        self.home = self._find_codex_home()
        self.system_folder = builder.machine.system_folder("etc/codex", win32="ProgramData/OpenAI/Codex")
        system_layers = self._read_system_layer("config.toml")
        self.user_layers = self._read_user_layers()
        self.layers = [*system_layers, *self.user_layers]
        """The weakest comes first. Each trusted `.codex` folder has a layer, even without a settings file."""

        markers = self.get("project_root_markers", _DEFAULT_ROOT_MARKERS)
        self.root = builder.base = builder.disk.nearest_with(builder.working_dir, markers) or builder.working_dir
        self.folders = paths.upward(builder.working_dir, self.root)[::-1]
        """The folders from the project root down to the working directory."""
        dot_folders = [paths.child(folder, PROFILE.dot_folder) for folder in self.folders]
        self.dot_folders = [folder for folder in dot_folders if folder != self.home]

        self._git_root = _git_root_for_trust(builder)
        self._trust_levels = self._read_trust_levels()
        if builder.probe:
            builder.probe.landmarks.update(self._trust_levels)
            builder.probe.varies_by_folder = markers != _DEFAULT_ROOT_MARKERS
        stored_level = self._first_trust_level(builder.working_dir, self.root, self._git_root)
        self.is_distrusted = stored_level == UNTRUSTED
        """Whether the user's settings mark the project as untrusted, so that `--trust` is refused."""
        self.has_trust_flag = builder.options.get("trust") == "true"
        if self.has_trust_flag:
            self._grant_trust()
        elif stored_level is None and self._asks_for_trust():
            self._answer_trust_dialog()
        self.trust_level = self._first_trust_level(builder.working_dir, self._git_root)
        """The level of the working directory, which decides for every AGENTS.md."""
        self.awaiting_trust: list[str] = []
        """The settings files and folders of roles that would count once the user trusts the project."""
        for dot_folder in self.dot_folders:
            self._add_project_layer(dot_folder)
        self.layers += self._read_system_layer("managed_config.toml")
        self.output_limit = shell.bytes_at_each_end(self.get("tool_output_token_limit"))
        """How many bytes are kept at each end of a file that the model prints."""

    def get(self, key: str, default: Any = None) -> Any:
        """Return a dotted key's value, which has the type that the schema gives it."""
        layer = self.layer_with(key)
        return schema.value_of(layer.values, key) if layer else default

    def layer_with(self, key: str) -> Layer | None:
        """Return the strongest layer that sets a dotted key."""
        return strongest_layer(self.layers, *key.split("."))

    def why_not_trusted(self, dot_folder: str) -> str | None:
        level = self._trust_level_of(dot_folder)
        if level == UNTRUSTED:
            return "the user's settings mark its folder as untrusted"
        return None if level else "the project is not trusted yet; --set trust=true shows it trusted"

    def refuse(self, error: ParseError, path: str | None = None) -> None:
        refuse_to_start(self._builder, error, path)

    def _find_codex_home(self) -> str | None:
        builder = self._builder
        written = builder.machine.variables.get("CODEX_HOME")
        if not written:
            return paths.child(builder.machine.home, PROFILE.dot_folder) if builder.machine.home else None
        home = paths.join(builder.working_dir, written)
        if not builder.disk.is_folder(home):
            cause = f"CODEX_HOME names {builder.show(home)}, which is not a folder"
            self.refuse(ParseError(None, cause, "variable:CODEX_HOME", "Create that folder, or unset the variable."))
        return builder.disk.real(home)

    def _read_system_layer(self, name: str) -> list[Layer]:
        """Most machines have no system folder, so its files show as locations only where it exists."""
        if not self._builder.disk.is_folder(self.system_folder):
            return []
        return [self._read_layer(paths.child(self.system_folder, name))]

    def _read_user_layers(self) -> list[Layer]:
        builder = self._builder
        if not self.home:
            return []
        profile_files = [name for name in builder.disk.names(self.home) if name.endswith(_PROFILE_ENDING)]
        builder.choices["profile"] = tuple(name.removesuffix(_PROFILE_ENDING) for name in profile_files)
        user = self._read_layer(in_dot_folder(self.home, SETTINGS))
        if "profile" in user.values:
            cause = "the key profile is no longer supported"
            self.refuse(parse_errors.wrong_key(user.line("profile"), cause, "profile"), user.path)
        name = builder.options.get("profile")
        if not name:
            return [user]
        profile = self._read_layer(paths.join(self.home, name + _PROFILE_ENDING))
        if dig(user.values, "profiles", name) is not None:
            cause = f"[profiles.{name}] must move to {builder.show(profile.path)}"
            fix = "Move the table's keys to that file."
            self.refuse(ParseError(user.line(name), cause, f"key:profiles.{name}", fix), user.path)
        elif not builder.disk.kind(profile.path):
            builder.notice(f'The profile "{name}" changes nothing: there is no {builder.show(profile.path)}.')
        return [user, profile]

    def _read_trust_levels(self) -> dict[str, str]:
        """Return the level of each folder in the `[projects]` tables of the layers so far."""
        levels = {}
        for layer in self.layers:
            for folder, entry in layer.values.get("projects", {}).items():
                if not isinstance(entry, dict):
                    continue
                level = entry.get("trust_level")
                if level in (TRUSTED, UNTRUSTED):
                    levels[folder] = level
                elif level is not None:
                    self.refuse(
                        parse_errors.wrong_type(None, "trust_level", f'"{TRUSTED}" or "{UNTRUSTED}"'), layer.path
                    )
                for key in entry:
                    if key in schema.SETTINGS:
                        text = f"{key} does nothing below a [projects] header; move it to the top of the file."
                        self._builder.notice(text, layer.path, layer.line(key))
                        layer.report_misplaced_key(self._builder, key, "projects")
        return levels

    def _grant_trust(self) -> None:
        if self.is_distrusted:
            cause = "--trust cannot be used where the user's settings mark the project as untrusted"
            self.refuse(ParseError(None, cause, "trust", "Remove the project's entry from your own settings."))
        else:
            self._trust_levels[self._builder.working_dir] = self._trust_levels[self.root] = TRUSTED

    def _asks_for_trust(self) -> bool:
        """Whether a chat begins with the trust dialog, if no answer is stored. `--set trust=false` skips it."""
        builder = self._builder
        if not is_interactive(builder) or builder.options.get("trust") == "false":
            return False
        return bool(builder.disk.git_root(builder.working_dir)) or any(map(builder.disk.is_folder, self.dot_folders))

    def _answer_trust_dialog(self) -> None:
        """Trust is the only answer that starts a chat."""
        builder = self._builder
        undecided = [folder for folder in self.dot_folders if self._trust_level_of(folder) is None]
        self._trust_levels[self._git_root or self.root] = TRUSTED
        self._trust_levels[builder.working_dir] = TRUSTED
        builder.explain_later(_note_trust_dialog, builder, undecided)

    def _trust_level_of(self, dot_folder: str) -> str | None:
        return self._first_trust_level(paths.parent(dot_folder), self.root, self._git_root)

    def _first_trust_level(self, *folders: str | None) -> str | None:
        for folder in folders:
            if folder and folder in self._trust_levels:
                return self._trust_levels[folder]
        return None

    def _add_project_layer(self, dot_folder: str) -> None:
        builder = self._builder
        path = in_dot_folder(dot_folder, SETTINGS)
        if why := self.why_not_trusted(dot_folder):
            if builder.record_lookup(lookup_groups.SETTINGS.title, path):
                builder.set_status(path, Status.EXCLUDED, f"{why}.")
            if self._trust_level_of(dot_folder) is None:
                self.awaiting_trust += filter(builder.disk.kind, (path, in_dot_folder(dot_folder, ROLES)))
            return
        layer = self._read_layer(path)
        self.layers.append(layer)
        for key in ("project_root_markers", "skills.config"):
            if schema.value_of(layer.values, key) is not None:
                builder.notice(f"{key} does nothing here; only the user's settings can set it.", path, layer.line(key))
                cause = "a project's settings cannot set it"
                layer.report_no_effect(builder, key, cause, "Move it to ~/.codex/config.toml.")

    def _read_layer(self, path: str) -> Layer:
        """Leave out whatever would stop Codex, so that the rest can still be shown."""
        builder = self._builder
        report_link(builder, path, Code.IGNORED_SETTING)
        values = read_settings(builder, path, toml_1_1, REFUSAL)
        if isinstance(values, ParseError) and builder.disk.kind(path) in (Kind.FILE, Kind.FOLDER):
            self.refuse(values, path)
        if not isinstance(values, dict):
            return Layer(path, {})
        data = builder.peek(path)
        for key, expected in list(schema.wrong_types(values, schema.SETTINGS)):
            line = line_of_toml_key(data, key)
            builder.set_status(path, Status.BROKEN, f"{key} must be {expected}, so {REFUSAL}.", line=line)
            self.refuse(parse_errors.wrong_type(line, key, expected), path)
            values = schema.without(values, key)
        return Layer(path, values, data)


def _note_trust_dialog(recorder: Recorder, dot_folders: list[str]) -> None:
    files: list[str] = []
    for folder in filter(recorder.disk.is_folder, dot_folders):
        files += filter(recorder.disk.is_file, [in_dot_folder(folder, SETTINGS), paths.child(folder, HOOKS_FILE)])
        files += matching_files(recorder, in_dot_folder(folder, ROLES), ROLES.names)
    note_unanswered(recorder, "whether to trust this project", "yes", files)


def _git_root_for_trust(builder: ContextBuilder) -> str | None:
    """A worktree counts as its main repository, and a submodule as no repository at all."""
    root = builder.disk.git_root(builder.working_dir)
    if not root:
        return None
    dot_git = paths.child(root, ".git")
    if builder.disk.is_folder(dot_git):
        return root
    content = builder.read(dot_git)
    git_dir = content.parsed(as_utf8).strip().removeprefix("gitdir:").strip() if content else ""
    worktrees = paths.parent(paths.join(root, git_dir))
    if not worktrees.endswith("/.git/worktrees"):
        return None
    return paths.parent(paths.parent(worktrees))
