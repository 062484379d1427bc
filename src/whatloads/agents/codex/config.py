"""The Codex home, the project root, trust, and the layers of settings."""

from typing import Any, NamedTuple

from whatloads import paths
from whatloads.agents import steps
from whatloads.agents.assembly import Assembly
from whatloads.agents.codex import ladder, schema
from whatloads.agents.flaws import defects
from whatloads.agents.flaws.defects import Defect
from whatloads.agents.flaws.files import flag_link
from whatloads.disk.store import Kind
from whatloads.formats import codex_toml
from whatloads.formats.settings import Settings, dig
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

    def flag_idle(self, a: Assembly, key: str, why: str, fix: str) -> None:
        message = f"`{key}` has no effect, because {why}."
        a.flag(Code.IGNORED_SETTING, self.path, f"key:{key}", message, fix, line=self.line(key))

    def flag_misplaced_key(self, a: Assembly, key: str, table: str) -> None:
        why = f"it stands below a [{table}] header and so belongs to that table"
        self.flag_idle(a, key, why, "Move it above the file's first [header].")


class Config:
    def __init__(self, a: Assembly) -> None:
        self._a = a
        self.home = self._codex_home()
        self.user_layers = self._user_layers()
        self.layers = list(self.user_layers)
        """Weakest first. Each trusted `.codex` folder has one, even without a settings file."""

        markers = self.get("project_root_markers", [".git"])
        self.root = a.base = a.disk.nearest_with(a.start, markers) or a.start
        self.folders = paths.upward(a.start, self.root)[::-1]
        """From the root down to the start folder."""
        self.dot_folders = [dot for folder in self.folders if (dot := paths.child(folder, ".codex")) != self.home]

        self._git_root = _git_root_for_trust(a)
        self._levels = self._trust_entries()
        if a.probe:
            a.probe.landmarks.update(self._levels)
            a.probe.varies_by_folder = markers != [".git"]
        self.is_distrusted = self._level(a.start, self.root, self._git_root) == UNTRUSTED
        if a.options.get("trust") == "true":
            self._grant_trust()
        self.trust = self._level(a.start, self._git_root)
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
        self._a.notice(f"{REFUSAL}: {defect.cause}.", path, defect.line)
        defects.flag_refusal(self._a, path, defect)

    def _codex_home(self) -> str | None:
        a = self._a
        if not (written := a.machine.variables.get("CODEX_HOME")):
            return a.machine.home and paths.child(a.machine.home, ".codex")
        home = paths.join(a.start, written)
        if not a.disk.is_folder(home):
            why = f"CODEX_HOME names {a.show(home)}, which is not a folder"
            self.refuse(Defect(None, why, "variable:CODEX_HOME", "Create that folder, or unset the variable."))
        return a.disk.real(home)

    def _user_layers(self) -> list[Layer]:
        a = self._a
        if not self.home:
            return []
        suffix = ".config.toml"
        a.choices["profile"] = tuple(n.removesuffix(suffix) for n in a.disk.names(self.home) if n.endswith(suffix))
        user = self._read(paths.child(self.home, "config.toml"))
        if "profile" in user.values:
            why = "the key profile is no longer supported"
            self.refuse(defects.wrong_key(user.line("profile"), why, "profile"), user.path)
        if not (name := a.options.get("profile")):
            return [user]
        profile = self._read(paths.join(self.home, name + suffix))
        if dig(user.values, "profiles", name) is not None:
            why, fix = f"[profiles.{name}] must move to {a.show(profile.path)}", "Move the table's keys to that file."
            self.refuse(Defect(user.line(name), why, f"key:profiles.{name}", fix), user.path)
        elif not a.disk.kind(profile.path):
            a.notice(f'The profile "{name}" changes nothing: there is no {a.show(profile.path)}.')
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
                        self._a.notice(text, layer.path, layer.line(key))
                        layer.flag_misplaced_key(self._a, key, "projects")
        return levels

    def _grant_trust(self) -> None:
        if self.is_distrusted:
            why = "--trust cannot be used where the user's settings mark the project as untrusted"
            self.refuse(Defect(None, why, "trust", "Remove the project's entry from your own settings."))
        else:
            self._levels[self._a.start] = self._levels[self.root] = TRUSTED

    def _level(self, *folders: str | None) -> str | None:
        return next((self._levels[folder] for folder in folders if folder and folder in self._levels), None)

    def _add_project_layer(self, folder: str) -> None:
        a = self._a
        path = paths.child(folder, "config.toml")
        if why := self.why_distrusted(folder):
            if a.look(ladder.SETTINGS.title, path):
                a.judge(path, Status.EXCLUDED, f"{why}.")
            if not self._level(paths.parent(folder), self.root, self._git_root):
                self.awaiting_trust += filter(a.disk.kind, (path, paths.child(folder, "agents")))
            return
        layer = self._read(path)
        self.layers.append(layer)
        for key in ("project_root_markers", "skills.config"):
            if schema.value_of(layer.values, key) is not None:
                a.notice(f"{key} does nothing here; only the user's settings can set it.", path, layer.line(key))
                layer.flag_idle(a, key, "a project's settings cannot set it", "Move it to ~/.codex/config.toml.")

    def _read(self, path: str) -> Layer:
        """What is faulty is left out, so that the rest can still be shown."""
        a = self._a
        flag_link(a, path, Code.IGNORED_SETTING)
        values = steps.settings_file(a, path, codex_toml.parse, REFUSAL)
        if values is None:
            if a.disk.kind(path) in (Kind.FILE, Kind.FOLDER):
                a.notice(f"{REFUSAL}: this file cannot be read as TOML.", path)
                defects.flag_refusal(a, path, defects.unparsed(a, path))
            return Layer(path, {})
        data = a.disk.content(path).data
        for key, shape in list(schema.misfits(values, schema.SETTINGS)):
            line = schema.line_of(data, key)
            a.judge(path, Status.BROKEN, f"{key} must be {shape}, so {REFUSAL}.", line=line)
            self.refuse(defects.wrong_type(line, key, shape), path)
            values = schema.without(values, key)
        return Layer(path, values, data)


def _git_root_for_trust(a: Assembly) -> str | None:
    """A worktree counts as its main repository, and a submodule as no repository at all."""
    root = a.disk.git_root(a.start)
    if not root or a.disk.is_folder(marker := paths.child(root, ".git")):
        return root
    pointer = content.parsed(as_utf8).strip() if (content := a.read(marker)) else ""
    worktrees = paths.parent(paths.join(root, pointer.removeprefix("gitdir:").strip()))
    if not worktrees.endswith("/.git/worktrees"):
        return None
    return paths.parent(paths.parent(worktrees))
