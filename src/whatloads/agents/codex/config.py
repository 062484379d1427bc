"""The Codex home, the project root, trust, and the layers of settings."""

from typing import Any, NamedTuple

from whatloads import paths
from whatloads.agents.codex import ladder, schema
from whatloads.disk.store import Kind
from whatloads.engine import steps
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.problems import defects
from whatloads.engine.problems.defects import Defect
from whatloads.engine.problems.files import report_link
from whatloads.formats.settings import Settings, dig, toml_1_1
from whatloads.formats.text import as_utf8
from whatloads.model import Code, Status

REFUSAL = "Codex would refuse to start"
TRUSTED, UNTRUSTED = "trusted", "untrusted"


class Layer(NamedTuple):
    path: str
    values: Settings
    data: bytes = b""

    @property
    def folder(self) -> str:
        return paths.parent(self.path)

    def line(self, key: str) -> int | None:
        return schema.line_of(self.data, key)

    def report_idle(self, builder: ContextBuilder, key: str, why: str, fix: str) -> None:
        message = f"`{key}` has no effect, because {why}."
        builder.report(Code.IGNORED_SETTING, self.path, f"key:{key}", message, fix, line=self.line(key))

    def report_misplaced_key(self, builder: ContextBuilder, key: str, table: str) -> None:
        why = f"it stands below a [{table}] header and so belongs to that table"
        self.report_idle(builder, key, why, "Move it above the file's first [header].")


class Config:
    def __init__(self, builder: ContextBuilder) -> None:
        self._builder = builder
        self.home = self._codex_home()
        self.user_layers = self._user_layers()
        self.layers = list(self.user_layers)
        """Weakest first. Each trusted `.codex` folder has one, even without a settings file."""

        markers = self.get("project_root_markers", [".git"])
        self.root = builder.base = builder.disk.nearest_with(builder.working_dir, markers) or builder.working_dir
        self.folders = paths.upward(builder.working_dir, self.root)[::-1]
        """From the root down to the start folder."""
        self.dot_folders = [dot for folder in self.folders if (dot := paths.child(folder, ".codex")) != self.home]

        self._git_root = _git_root_for_trust(builder)
        self._levels = self._trust_entries()
        if builder.probe:
            builder.probe.landmarks.update(self._levels)
            builder.probe.varies_by_folder = markers != [".git"]
        self.is_distrusted = self._level(builder.working_dir, self.root, self._git_root) == UNTRUSTED
        if builder.options.get("trust") == "true":
            self._grant_trust()
        self.trust = self._level(builder.working_dir, self._git_root)
        """The start folder's, which decides for every AGENTS.md."""
        self.awaiting_trust: list[str] = []
        """The settings files and folders of roles that would count once the user trusts the project."""
        for folder in self.dot_folders:
            self._add_project_layer(folder)

    def get(self, key: str, default: Any = None) -> Any:
        """A dotted key's value, which has the type that the schema gives it."""
        layer = self.source(key)
        return schema.value_of(layer.values, key) if layer else default

    def source(self, key: str) -> Layer | None:
        return next((layer for layer in reversed(self.layers) if schema.value_of(layer.values, key) is not None), None)

    def why_distrusted(self, dot_folder: str) -> str | None:
        level = self._level(paths.parent(dot_folder), self.root, self._git_root)
        if level == UNTRUSTED:
            return "the user's settings mark its folder as untrusted"
        return None if level else "the project is not trusted yet; --set trust=true shows it trusted"

    def refuse(self, defect: Defect, path: str | None = None) -> None:
        self._builder.notice(f"{REFUSAL}: {defect.cause}.", path, defect.line)
        defects.report_refusal(self._builder, path, defect)

    def _codex_home(self) -> str | None:
        builder = self._builder
        if not (written := builder.machine.variables.get("CODEX_HOME")):
            return builder.machine.home and paths.child(builder.machine.home, ".codex")
        home = paths.join(builder.working_dir, written)
        if not builder.disk.is_folder(home):
            why = f"CODEX_HOME names {builder.show(home)}, which is not a folder"
            self.refuse(Defect(None, why, "variable:CODEX_HOME", "Create that folder, or unset the variable."))
        return builder.disk.real(home)

    def _user_layers(self) -> list[Layer]:
        builder = self._builder
        if not self.home:
            return []
        suffix = ".config.toml"
        builder.choices["profile"] = tuple(
            n.removesuffix(suffix) for n in builder.disk.names(self.home) if n.endswith(suffix)
        )
        user = self._read(paths.child(self.home, "config.toml"))
        if "profile" in user.values:
            why = "the key profile is no longer supported"
            self.refuse(defects.wrong_key(user.line("profile"), why, "profile"), user.path)
        if not (name := builder.options.get("profile")):
            return [user]
        profile = self._read(paths.join(self.home, name + suffix))
        if dig(user.values, "profiles", name) is not None:
            why, fix = (
                f"[profiles.{name}] must move to {builder.show(profile.path)}",
                "Move the table's keys to that file.",
            )
            self.refuse(Defect(user.line(name), why, f"key:profiles.{name}", fix), user.path)
        elif not builder.disk.kind(profile.path):
            builder.notice(f'The profile "{name}" changes nothing: there is no {builder.show(profile.path)}.')
        return [user, profile]

    def _trust_entries(self) -> dict[str, str]:
        levels = {}
        for layer in self.user_layers:
            for folder, entry in layer.values.get("projects", {}).items():
                if (level := dig(entry, "trust_level")) in (TRUSTED, UNTRUSTED):
                    levels[folder] = level
                elif level is not None:
                    self.refuse(defects.wrong_type(None, "trust_level", f'"{TRUSTED}" or "{UNTRUSTED}"'), layer.path)
                for key in entry if isinstance(entry, dict) else ():
                    if key in schema.SETTINGS:
                        text = f"{key} does nothing below a [projects] header; move it to the top of the file."
                        self._builder.notice(text, layer.path, layer.line(key))
                        layer.report_misplaced_key(self._builder, key, "projects")
        return levels

    def _grant_trust(self) -> None:
        if self.is_distrusted:
            why = "--trust cannot be used where the user's settings mark the project as untrusted"
            self.refuse(Defect(None, why, "trust", "Remove the project's entry from your own settings."))
        else:
            self._levels[self._builder.working_dir] = self._levels[self.root] = TRUSTED

    def _level(self, *folders: str | None) -> str | None:
        return next((self._levels[folder] for folder in folders if folder and folder in self._levels), None)

    def _add_project_layer(self, folder: str) -> None:
        builder = self._builder
        path = paths.child(folder, "config.toml")
        if why := self.why_distrusted(folder):
            if builder.record_lookup(ladder.SETTINGS.title, path):
                builder.set_status(path, Status.EXCLUDED, f"{why}.")
            if not self._level(paths.parent(folder), self.root, self._git_root):
                self.awaiting_trust += filter(builder.disk.kind, (path, paths.child(folder, "agents")))
            return
        layer = self._read(path)
        self.layers.append(layer)
        for key in ("project_root_markers", "skills.config"):
            if schema.value_of(layer.values, key) is not None:
                builder.notice(f"{key} does nothing here; only the user's settings can set it.", path, layer.line(key))
                layer.report_idle(
                    builder, key, "a project's settings cannot set it", "Move it to ~/.codex/config.toml."
                )

    def _read(self, path: str) -> Layer:
        """What is faulty is left out, so that the rest can still be shown."""
        builder = self._builder
        report_link(builder, path, Code.IGNORED_SETTING)
        values = steps.settings_file(builder, path, toml_1_1, REFUSAL)
        if values is None:
            if builder.disk.kind(path) in (Kind.FILE, Kind.FOLDER):
                builder.notice(f"{REFUSAL}: this file cannot be read as TOML.", path)
                defects.report_refusal(builder, path, defects.unparsed(builder, path))
            return Layer(path, {})
        data = builder.disk.content(path).data
        for key, shape in list(schema.misfits(values, schema.SETTINGS)):
            line = schema.line_of(data, key)
            builder.set_status(path, Status.BROKEN, f"{key} must be {shape}, so {REFUSAL}.", line=line)
            self.refuse(defects.wrong_type(line, key, shape), path)
            values = schema.without(values, key)
        return Layer(path, values, data)


def _git_root_for_trust(builder: ContextBuilder) -> str | None:
    """A worktree counts as its main repository, and a submodule as no repository at all."""
    root = builder.disk.git_root(builder.working_dir)
    if not root or builder.disk.is_folder(marker := paths.child(root, ".git")):
        return root
    pointer = content.parsed(as_utf8).strip() if (content := builder.read(marker)) else ""
    worktrees = paths.parent(paths.join(root, pointer.removeprefix("gitdir:").strip()))
    if not worktrees.endswith("/.git/worktrees"):
        return None
    return paths.parent(paths.parent(worktrees))
