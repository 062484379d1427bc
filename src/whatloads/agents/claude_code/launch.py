"""All that is fixed when Claude Code starts: its folders, settings, variables, switches and model."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from whatloads import paths
from whatloads.agents.claude_code.settings import Layers
from whatloads.engine.builder import ContextBuilder
from whatloads.formats.settings import dig, strict_json
from whatloads.formats.text import decode
from whatloads.model import Status

SOURCES = ("user", "project", "local")
_SECONDS_IN_A_WEEK = 7 * 24 * 3600


class Model(NamedTuple):
    window: int
    listings_first: bool
    base_tokens: int
    tool_tokens: int

    @property
    def longest_on_read(self) -> int:
        return 150_000 if self.window > 200_000 else 40_000


class Shelf(NamedTuple):
    """A folder of skills, commands, subagents or output styles."""

    source: str
    """managed, user, project, added or plugin."""
    folder: str
    owner: str = ""
    """The added folder's name, or the plugin's."""


class Launch:
    def __init__(self, builder: ContextBuilder) -> None:
        self._builder = builder
        home, variables = builder.machine.home, builder.machine.variables
        moved = variables.get("CLAUDE_CONFIG_DIR")
        usual_config = home and paths.child(home, ".claude")
        self.config = builder.naming.locate(moved, builder.working_dir) if moved else usual_config
        self.replaced_config = usual_config if usual_config != self.config else None
        self.managed = builder.machine.system_folder(
            "etc/claude-code", darwin="Library/Application Support/ClaudeCode", win32="Program Files/ClaudeCode"
        )
        self.git_root = builder.disk.git_root(builder.working_dir)
        self.main_checkout = self._main_checkout()
        self.project_key = self.main_checkout or self.git_root or builder.working_dir
        self.sources = [word.strip() for word in builder.options.get("setting-sources", ",".join(SOURCES)).split(",")]
        self.added = self._folders("add-dir")
        self.plugins = [(folder, self._plugin_name(folder)) for folder in self._folders("plugin-dir")]
        self.settings = self._settings()
        self._variables = dict(variables)
        for table, _ in self.settings.each("env"):
            self._variables |= {name: str(value) for name, value in table.items()}
        self.bare = self._switch("bare", "CLAUDE_CODE_SIMPLE")
        self.safe = self.bare or self._switch("safe-mode", "CLAUDE_CODE_SAFE_MODE")
        """The name of the switch that turns all customisation off, if one does."""
        self.files_off = self.safe or self._switch("", "CLAUDE_CODE_DISABLE_CLAUDE_MDS")
        self.model = self._model()
        state_folder = self.config if moved else home
        self._state_file = state_folder and paths.child(state_folder, ".claude.json")

    def variable(self, name: str) -> str:
        return self._variables.get(name, "")

    def is_on(self, name: str) -> bool | None:
        value = self.variable(name).strip().lower()
        return True if value in ("1", "true", "yes", "on") else False if value in ("0", "false", "no", "off") else None

    @cached_property
    def _state(self) -> object:
        """Read only when it matters: Claude Code rewrites this file all the time, and it would be watched."""
        return self._json(self._state_file) if self._state_file else None

    def _json(self, path: str) -> object:
        content = self._builder.read(path)
        return self._builder.parse(path, content, strict_json) if content else None

    def externals_approved(self) -> bool:
        return dig(self._state, "projects", self.project_key, "hasClaudeMdExternalIncludesApproved") is True

    @cached_property
    def skill_overrides(self) -> dict[str, str]:
        return {name: value for table, _ in self.settings.each("skillOverrides") for name, value in table.items()}

    @cached_property
    def _skill_usage(self) -> dict[str, object]:
        return uses if isinstance(uses := dig(self._state, "skillUsage"), dict) else {}

    def usage(self, skill: str) -> float:
        """How often a skill was used. The count halves with each week since its last use, down to a tenth."""
        if not (use := self._skill_usage.get(skill)):
            return 0
        count, last = dig(use, "usageCount"), dig(use, "lastUsedAt")
        if not all(isinstance(value, int | float) and abs(value) < 1e18 for value in (count, last)):
            return 0
        weeks = max(self._builder.machine.now - last / 1000, 0) / _SECONDS_IN_A_WEEK
        return float(count * max(0.5**weeks, 0.1))

    def why_dropped(self, source: str) -> str | None:
        """Why `setting-sources` keeps a source out, if it does."""
        return f"setting-sources leaves out {source}" if source in SOURCES and source not in self.sources else None

    def is_outer_checkout(self, folder: str) -> bool:
        """Whether a folder lies in the main checkout around the worktree that the agent starts in."""
        main, top = self.main_checkout, self.git_root
        return bool(main and top and paths.is_within(folder, main) and not paths.is_within(folder, top))

    def shelves(self, kind: str) -> list[Shelf]:
        """Managed, user, project from the start folder upward, added folders, plugins."""
        return [
            Shelf("managed", f"{self.managed}/.claude/{kind}"),
            *([Shelf("user", paths.child(self.config, kind))] if self.config else ()),
            *(Shelf("project", folder) for folder in self._project_shelves(kind)),
            *(Shelf("added", paths.child(folder, f".claude/{kind}"), paths.name(folder)) for folder in self.added),
            *(Shelf("plugin", paths.child(folder, kind), name) for folder, name in self.plugins),
        ]

    def _project_shelves(self, kind: str) -> Iterator[str]:
        builder = self._builder
        for folder in paths.upward(builder.working_dir, self.git_root):
            if folder == builder.machine.home:
                return
            yield (shelf := paths.child(folder, f".claude/{kind}"))
            if folder == self.git_root and self.main_checkout and not builder.disk.is_folder(shelf):
                yield paths.child(self.main_checkout, f".claude/{kind}")

    def _main_checkout(self) -> str | None:
        disk = self._builder.disk
        if not self.git_root or not disk.is_file(marker := paths.child(self.git_root, ".git")):
            return None
        content = self._builder.read(marker)
        pointer = re.match(r"gitdir:\s*(.+)", content.parsed(decode) if content else "")
        target = paths.join(self.git_root, pointer[1].strip().replace("\\", "/")) if pointer else ""
        found = re.fullmatch(r"(.+)/\.git/worktrees/[^/]+", target)
        return disk.real(found[1]) if found else None

    def _folders(self, key: str) -> list[str]:
        builder = self._builder
        written = filter(None, map(str.strip, builder.options.get(key, "").split(",")))
        folders = list(dict.fromkeys(builder.naming.locate(folder, builder.working_dir) for folder in written))
        for folder in folders:
            if not builder.disk.is_folder(folder):
                cause = "--no-home leaves it out" if builder.is_fenced_off(folder) else "there is no such folder"
                builder.notice(f"The option {key} names it, but {cause}.", folder)
        return folders

    def _plugin_name(self, folder: str) -> str:
        name = dig(self._json(paths.child(folder, ".claude-plugin/plugin.json")), "name")
        return name if isinstance(name, str) else paths.name(folder)

    def _settings(self) -> Layers:
        builder = self._builder
        layers = Layers(builder)
        places = [("user", paths.child(self.config, "settings.json"))] if self.config else []
        places.append(("project", paths.child(builder.working_dir, ".claude/settings.json")))
        for folder in dict.fromkeys((self.project_key, builder.working_dir)):
            places.append(("local", paths.child(folder, ".claude/settings.local.json")))
        for source, path in places:
            if source in self.sources:
                layers.add_file(source, path)
        if value := builder.options.get("settings"):
            layers.add_option(value)
        layers.add_file("managed", paths.child(self.managed, "managed-settings.json"))

        at_root = paths.child(self.git_root or builder.working_dir, ".claude/settings.json")
        if at_root not in (path for _, path in places) and builder.disk.is_file(at_root):
            builder.set_status(
                at_root, Status.IGNORED, "only the start folder's settings.json counts, not one above it."
            )
        return layers

    def _switch(self, option: str, variable: str) -> str | None:
        return option if self._builder.options.get(option) == "true" else variable if self.is_on(variable) else None

    def _model(self) -> Model:
        name = (
            self._builder.options.get("model") or self.variable("ANTHROPIC_MODEL") or self.settings.strongest("model")
        )
        name = (name or "opus").lower()
        if name in ("opus", "default", "claude-opus-5-6"):
            return Model(1_000_000, False, 1550, 7550)
        if name.startswith("claude-sonnet-4-5"):
            return Model(1_000_000 if name.endswith("[1m]") else 200_000, True, 5220, 11090)
        older = re.search(r"claude-(?:3|\w+-4)", name) is not None
        kin = "claude-sonnet-4-5" if older else "the default model"
        self._builder.notice(
            f"The model {name} was not measured; it is given the budgets and order of {kin}.", guess=True
        )
        return Model(200_000 if older and not name.endswith("[1m]") else 1_000_000, older, 0, 0)
