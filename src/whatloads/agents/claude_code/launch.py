"""Works out what is fixed when Claude Code starts: its folders, settings, variables, switches and model."""

import copy
import re
from collections.abc import Iterator, Mapping
from enum import Enum, auto
from typing import NamedTuple

from whatloads import paths
from whatloads.agents.claude_code import MANAGED_FOLDER, models, settings
from whatloads.agents.claude_code.exclusions import Exclusions
from whatloads.agents.claude_code.plugin_manifest import Plugin
from whatloads.agents.claude_code.settings import LayeredSettings, Origin
from whatloads.engine.recorder import Recorder
from whatloads.engine.settings import comma_list
from whatloads.engine.sources import Source
from whatloads.formats.settings import dig, strict_json
from whatloads.formats.text import decode
from whatloads.model import Status

SETTING_SOURCES = (Origin.USER.value, Origin.PROJECT.value, Origin.LOCAL.value)
PROJECT_SETTINGS = ".claude/settings.json"
UNTRUSTED = (
    'a chat asks whether to trust this added folder, and the preselected "no" drops its files '
    '(interactive=false shows the outcome of "yes")'
)
_SECONDS_IN_A_WEEK = 7 * 24 * 3600


class Approval(Enum):
    """The answer that is stored for the dialog about imports from outside the working directory."""

    GIVEN = auto()
    DECLINED = auto()
    UNANSWERED = auto()


class DefinitionFolder(NamedTuple):
    """A folder of skills, commands, subagents or output styles. A plugin may name a single file instead."""

    origin: Origin
    path: str
    owner: str = ""
    """The name of the added folder or the plugin."""
    why_off: str | None = None
    """Why its files are not read, if they are not."""
    plugin: Plugin | None = None
    plugin_data: str = ""
    """The folder in which the plugin keeps its data."""
    command_name: str = ""
    """The name that a plugin's manifest gives to this one file."""


class Launch:
    """Every chat with the same working directory and options shares one, so nothing may change it."""

    def __init__(
        self, recorder: Recorder, working_dir: str, options: tuple[tuple[str, str], ...], is_interactive: bool
    ) -> None:
        self.working_dir = working_dir
        self.is_interactive = is_interactive
        self.options = dict(options)
        self._home = home = recorder.machine.home
        moved_config = recorder.machine.variables.get("CLAUDE_CONFIG_DIR")
        usual_config = paths.child(home, ".claude") if home else None
        self.config_dir = recorder.naming.locate(moved_config, working_dir) if moved_config else usual_config
        self.replaced_config_dir = usual_config if usual_config != self.config_dir else None
        """It is ~/.claude if CLAUDE_CONFIG_DIR names another folder."""
        state_folder = self.config_dir if moved_config else home
        self.state_file = paths.child(state_folder, ".claude.json") if state_folder else None
        self.managed_dir = recorder.machine.system_folder(
            MANAGED_FOLDER, darwin="Library/Application Support/ClaudeCode", win32="Program Files/ClaudeCode"
        )
        self.git_root = recorder.disk.git_root(working_dir)
        self._main_checkout = _main_checkout(recorder, self.git_root)
        self.project_dir = self._main_checkout or self.git_root or working_dir
        """The folder under which Claude Code keeps this project's memory and approvals."""
        self.added_dirs = self._folders_in_option(recorder, "add-dir")
        self.untrusted_dirs = [folder for folder in self.added_dirs if self._asks_for_trust(recorder, folder)]
        """The added folders about which a chat asks. The preselected answer drops all their files."""
        self.plugin_dirs = self._folders_in_option(recorder, "plugin-dir")
        self.plugins: tuple[Plugin, ...] = ()
        """The plugins that are on. They depend on the rest, so `with_plugins` adds them."""

        self._setting_sources = comma_list(self.options.get("setting-sources", ",".join(SETTING_SOURCES)))
        self.settings = self._read_settings(recorder)
        self.exclusions = Exclusions(recorder, self.settings, working_dir)
        self.variables = dict(recorder.machine.variables)
        for table, _ in self.settings.each("env"):
            self.variables |= {name: str(value) for name, value in table.items()}
        self.plugin_store = paths.child(self.config_dir, "plugins") if self.config_dir else None
        if moved_store := self.variables.get("CLAUDE_CODE_PLUGIN_CACHE_DIR"):
            self.plugin_store = recorder.naming.locate(moved_store, working_dir)

        # Each of these is the name of the option or variable that is on, or None. Each implies the next.
        self.bare_switch = self._switch("CLAUDE_CODE_SIMPLE", option="bare")
        self.safe_switch = self.bare_switch or self._switch("CLAUDE_CODE_SAFE_MODE", option="safe-mode")
        self.no_files_switch = self.safe_switch or self._switch("CLAUDE_CODE_DISABLE_CLAUDE_MDS")
        self.no_attachments_switch = self._switch("CLAUDE_CODE_DISABLE_ATTACHMENTS")
        """With it, mentions and reads load nothing, and no skill is listed."""
        name = self.options.get("model") or self.variables.get("ANTHROPIC_MODEL") or self.settings.strongest("model")
        self.model = self._model_named(name or "opus")

    def with_model(self, name: str) -> "Launch":
        changed = copy.copy(self)
        changed.model = self._model_named(name)
        return changed

    def with_plugins(self, plugins: tuple[Plugin, ...]) -> "Launch":
        changed = copy.copy(self)
        changed.plugins = plugins
        return changed

    @property
    def builtin_tokens(self) -> models.BuiltinTokens:
        return self.model.in_chat if self.is_interactive else self.model.in_print_mode

    def is_on(self, variable: str) -> bool | None:
        return as_switch(self.variables.get(variable, "").strip())

    def why_left_out(self, origin: Origin) -> str | None:
        """Say why the option setting-sources keeps out the files of an origin, if it does."""
        if origin in SETTING_SOURCES and origin not in self._setting_sources:
            return f"setting-sources leaves out {origin}"
        return None

    def is_outer_checkout(self, folder: str) -> bool:
        """Whether a folder lies in the main checkout around the worktree that the agent starts in."""
        main, worktree = self._main_checkout, self.git_root
        return bool(main and worktree and paths.is_within(folder, main) and not paths.is_within(folder, worktree))

    def definition_folders(self, recorder: Recorder, source: Source) -> Iterator[DefinitionFolder]:
        """Yield the folders in which to look for skills, commands, subagents or output styles."""
        name = paths.name(source.folder)
        yield DefinitionFolder(Origin.MANAGED, paths.child(self.managed_dir, source.folder))
        if self.config_dir:
            yield DefinitionFolder(Origin.USER, paths.child(self.config_dir, name))
        for parent in paths.upward(self.working_dir, self.git_root):
            if parent == self._home:
                break
            folder = paths.child(parent, source.folder)
            yield DefinitionFolder(Origin.PROJECT, folder)
            if parent == self.git_root and self._main_checkout and not recorder.disk.is_folder(folder):
                yield DefinitionFolder(Origin.PROJECT, paths.child(self._main_checkout, source.folder))
        for added in self.added_dirs:
            why_off = UNTRUSTED if added in self.untrusted_dirs else None
            yield DefinitionFolder(Origin.ADDED, paths.child(added, source.folder), paths.name(added), why_off)
        for plugin in self.plugins:
            data = f"{self.plugin_store}/data/{re.sub(r'[^A-Za-z0-9_-]', '-', plugin.id)}" if self.plugin_store else ""
            for place in plugin.places:
                if place.source is source:
                    yield DefinitionFolder(
                        Origin.PLUGIN, place.path, plugin.name, plugin=plugin, plugin_data=data, command_name=place.name
                    )

    def trusts_project(self, recorder: Recorder) -> bool:
        """Every chat has had a "yes" to its dialog. Print mode knows only the answer that is stored."""
        if self.is_interactive:
            return True
        return dig(self._state(recorder), "projects", self.project_dir, "hasTrustDialogAccepted") is True

    def approval_of_external_imports(self, recorder: Recorder) -> Approval:
        project = dig(self._state(recorder), "projects", self.project_dir)
        if dig(project, "hasClaudeMdExternalIncludesApproved") is True:
            return Approval.GIVEN
        was_asked = dig(project, "hasClaudeMdExternalIncludesWarningShown") is True
        return Approval.DECLINED if was_asked else Approval.UNANSWERED

    def skill_usage(self, recorder: Recorder) -> Mapping[str, float]:
        """Return how often each skill was used. A count halves with each week since the last use, down to a tenth."""
        uses = dig(self._state(recorder), "skillUsage")
        usage = {}
        for name, use in uses.items() if isinstance(uses, dict) else ():
            count, last_used = dig(use, "usageCount"), dig(use, "lastUsedAt")
            if all(isinstance(value, int | float) and abs(value) < 1e18 for value in (count, last_used)):
                weeks = max(recorder.machine.now - last_used / 1000, 0) / _SECONDS_IN_A_WEEK
                usage[name] = count * max(0.5**weeks, 0.1)
        return usage

    def _state(self, recorder: Recorder) -> object:
        return _read_json(recorder, self.state_file) if self.state_file else None

    def _asks_for_trust(self, recorder: Recorder, folder: str) -> bool:
        """The project itself is taken to be trusted, and trust in a folder covers the folders in it."""
        if not self.is_interactive or paths.is_within(folder, self.git_root or self.working_dir):
            return False
        projects = dig(self._state(recorder), "projects")
        return not any(dig(projects, parent, "hasTrustDialogAccepted") is True for parent in paths.upward(folder))

    def _folders_in_option(self, recorder: Recorder, key: str) -> list[str]:
        written = comma_list(self.options.get(key, ""))
        folders = list(dict.fromkeys(recorder.naming.locate(folder, self.working_dir) for folder in written))
        for folder in folders:
            if not recorder.disk.is_folder(folder):
                cause = "--no-home leaves it out" if recorder.is_fenced_off(folder) else "there is no such folder"
                recorder.notice(f"The option {key} names it, but {cause}.", folder)
        return folders

    def _read_settings(self, recorder: Recorder) -> LayeredSettings:
        places = [(Origin.USER, paths.child(self.config_dir, "settings.json"))] if self.config_dir else []
        places.append((Origin.PROJECT, paths.child(self.working_dir, PROJECT_SETTINGS)))
        for folder in dict.fromkeys((self.project_dir, self.working_dir)):
            places.append((Origin.LOCAL, paths.child(folder, ".claude/settings.local.json")))
        files = [settings.from_file(recorder, origin, path) for origin, path in places if not self.why_left_out(origin)]
        if value := self.options.get("settings"):
            files.append(settings.from_option(recorder, value, self.working_dir))
        files += settings.from_managed_folder(recorder, self.managed_dir)

        at_root = paths.child(self.git_root or self.working_dir, PROJECT_SETTINGS)
        if all(path != at_root for _, path in places) and recorder.disk.is_file(at_root):
            reason = "only the working directory's settings.json is read, not one above it."
            recorder.set_status(at_root, Status.IGNORED, reason)
        return LayeredSettings(tuple(filter(None, files)))

    def _switch(self, variable: str, option: str = "") -> str | None:
        if self.options.get(option) == "true":
            return option
        return variable if self.is_on(variable) else None

    def _model_named(self, name: str) -> models.Model:
        return models.named(name, allows_large_window=not self.is_on("CLAUDE_CODE_DISABLE_1M_CONTEXT"))


def as_switch(word: str) -> bool | None:
    """Read a variable or a key of front matter as on or off. Return None for any other word."""
    if word.lower() in ("1", "true", "yes", "on"):
        return True
    return False if word.lower() in ("0", "false", "no", "off") else None


def _main_checkout(recorder: Recorder, git_root: str | None) -> str | None:
    """Return the main checkout if `git_root` is a linked worktree."""
    if not git_root or not recorder.disk.is_file(marker := paths.child(git_root, ".git")):
        return None
    content = recorder.read(marker)
    pointer = re.match(r"gitdir:\s*(.+)", content.parsed(decode) if content else "")
    git_dir = paths.join(git_root, pointer[1].strip().replace("\\", "/")) if pointer else ""
    match = re.fullmatch(r"(.+)/\.git/worktrees/[^/]+", git_dir)
    return recorder.disk.real(match[1]) if match else None


def _read_json(recorder: Recorder, path: str) -> object:
    content = recorder.read(path)
    return recorder.parse(path, content, strict_json) if content else None
