"""Builds the scratch copy of a project and its home folder, in memory.

The copy has every file that affects what the agent loads, and nothing that could run or is secret.
"""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

from whatloads import paths
from whatloads.engine import interactive
from whatloads.model import Context, Status
from whatloads.project import Project
from whatloads.scenario import Machine, Scenario
from whatloads.verify import disarm
from whatloads.verify.copy_policy import PLUGIN_FOLDER, Alias, CopyPolicy
from whatloads.verify.drivers.driver import Driver
from whatloads.verify.filters import DROP, FilterState, ValueFilter
from whatloads.verify.gather import IMPORT, PROSE_FILE, GatheredFiles, imported_path
from whatloads.verify.launch_setup import DEFAULT_MESSAGE, FileEntry, LaunchSetup, Symlink, empty_git_folder
from whatloads.verify.path_map import PathMap, Rename
from whatloads.verify.result import CopyChange

_FOLDER_OF_PROGRAMS = re.compile(r"/\.\w+/(?:hooks|plugins?|tools?|extensions)\Z")
_IN_SKILLS_FOLDER = re.compile(r"(?:\A|/)skills?/")


@dataclass(frozen=True)
class ScratchCopy:
    """The paths in `texts`, `settings_files` and `used_by_prediction` are those of the copy."""

    setup: LaunchSetup
    path_map: PathMap
    changes: tuple[CopyChange, ...]
    texts: Mapping[str, bytes]
    """The filtered content of each file whose text could reach the prompt."""
    settings_files: frozenset[str]
    used_by_prediction: frozenset[str]
    """The files and folders that `original_context` depends on."""
    original_context: Context
    """The prediction for the real project."""

    @property
    def repository(self) -> str:
        """The path of the repository in the copy."""
        return self.path_map.to_copy(self.path_map.repository)


def make_copy(
    project: Project, scenario: Scenario, driver: Driver, root: str, check_stopped: Callable[[], None]
) -> ScratchCopy:
    """Returns a copy whose paths lie below `root`. `check_stopped` is called often, and can raise to cancel."""
    return _Copier(project, scenario, driver, root, check_stopped).copy()


class _Copier:
    def __init__(
        self, project: Project, scenario: Scenario, driver: Driver, root: str, check_stopped: Callable[[], None]
    ) -> None:
        self._scenario = scenario
        self._driver = driver
        self._check_stopped = check_stopped
        self._naming = project.naming
        self._machine = project.machine
        if not scenario.home:
            self._machine = Machine(None, {}, project.machine.platform, project.machine.system_root)

        locations = driver.config_locations(self._machine, scenario.working_dir, scenario.options)
        config_locations = [(location.path, location.usual_name) for location in locations if location.path]
        self._gathered = GatheredFiles(project, scenario, [path for path, _ in config_locations], check_stopped)
        self._disk = self._gathered.disk
        self._path_map = self._with_renames(PathMap(root, self._machine, scenario.working_dir, project.root))

        aliases = [Alias(self._disk.real(link), link) for link in self._gathered.links]
        # The policy recognises configuration by name, so it also gets the usual name, below a made-up folder.
        aliases += [Alias(self._disk.real(path), f"/-/{usual_name}") for path, usual_name in config_locations]
        aliases += [Alias(folder, PLUGIN_FOLDER) for folder in self._gathered.plugin_folders()]
        self._policy = CopyPolicy(driver.settings_filters, aliases, project.machine.home, project.root)

        self._files: dict[str, FileEntry] = {}
        self._texts: dict[str, bytes] = {}
        self._settings_files: set[str] = set()
        self._files_to_empty: set[str] = set()
        self._changes: dict[str, str] = {}

    def copy(self) -> ScratchCopy:
        scenario, to_copy = self._scenario, self._path_map.to_copy
        self._copy_gathered_files()
        variables = self._filter_values(self._machine.variables, self._driver.variable_filters, label_prefix="$")
        filtered_options = self._filter_values(scenario.options, self._driver.option_filters, label_prefix="--set ")
        message = self._filter_message()
        self._empty_files_of_dropped_settings()
        options = {**scenario.options, **filtered_options}
        options.pop(interactive.OPTION.key, None)  # It is no flag of the agent: every launch is in print mode.
        setup = LaunchSetup(
            agent=self._driver.agent,
            root=self._path_map.root,
            working_dir=to_copy(scenario.working_dir),
            home=to_copy(self._machine.home) if self._machine.home else f"{self._path_map.root}/no-home",
            files=self._files,
            variables=variables,
            options=options,
            attachments=tuple(map(to_copy, scenario.attachments)),
            skills=scenario.skills,
            message=message,
        )
        return ScratchCopy(
            setup=setup,
            path_map=self._path_map,
            changes=tuple(CopyChange(name, description) for name, description in sorted(self._changes.items())),
            texts=self._texts,
            settings_files=frozenset(self._settings_files),
            used_by_prediction=frozenset(map(to_copy, self._gathered.used_by_prediction)),
            original_context=self._gathered.context,
        )

    def _with_renames(self, path_map: PathMap) -> PathMap:
        """Adds a rename for each folder that the agent names after the working directory or a repository."""
        repositories = [paths.parent(folder) for folder in self._gathered.folders if paths.name(folder) == ".git"]
        renames = []
        for folder in (self._scenario.working_dir, *repositories):
            old = self._driver.project_data_folder(folder)
            new = self._driver.project_data_folder(path_map.to_copy(folder))
            if old and new:
                renames.append(Rename(old, new))
        return replace(path_map, renames=tuple(renames))

    def _copy_gathered_files(self) -> None:
        gathered, to_copy = self._gathered, self._path_map.to_copy
        for folder in gathered.folders:
            self._files[to_copy(folder)] = None
        for path in gathered.name_only_files:
            if self._policy.is_ordinary(path):
                self._files[to_copy(path)] = b""
        for path in sorted(gathered.files):
            self._check_stopped()
            self._copy_file(path)
        for link in gathered.links:
            target = self._path_map.link_target(link, self._disk.real(link))
            self._files[to_copy(link)] = Symlink(target, to_folder=self._disk.is_folder(link))
        for path in sorted(gathered.folders | gathered.links | gathered.files | gathered.name_only_files):
            if paths.name(path) == ".git":
                self._replace_git_folder(path)
            elif _FOLDER_OF_PROGRAMS.search(path) and self._disk.names(path):
                self._changes[self._naming.show(path)] = "left out everything in this folder that could run"

    def _copy_file(self, path: str) -> None:
        copy_path, shown_path = self._path_map.to_copy(path), self._naming.show(path)
        is_used = path in self._gathered.used_by_prediction
        filters = self._policy.filters_for(path)
        is_sent = bool(self._gathered.context.parts_of(shown_path))
        # A plugin's manifest can declare servers and hooks in a file of any name.
        may_declare_programs = not filters and not is_sent and self._policy.is_json_of_a_plugin(path)
        if filters is None or may_declare_programs:
            if is_used:
                self._files[copy_path] = b""
                self._changes[shown_path] = "emptied, because such a file can run something or contain a secret"
            elif not _IN_SKILLS_FOLDER.search(shown_path):  # A skill's support files are too many to name.
                self._changes[shown_path] = "left out"
            return
        try:
            data = self._disk.content(path).data
        except OSError as error:
            self._changes[shown_path] = (
                f"left out, because it cannot be read ({(error.strerror or str(error)).lower()})"
            )
            return

        file_status = self._gathered.context.file_statuses.get(shown_path)
        state = self._new_filter_state(path, is_broken=file_status is not None and file_status.status is Status.BROKEN)
        for file_filter in filters:
            data = file_filter(data, state)
        is_settings = any(file_filter not in (disarm.definition_file, disarm.other_markdown) for file_filter in filters)
        if is_settings:
            self._settings_files.add(copy_path)
        elif b"@" in data and (PROSE_FILE.search(path) or is_used):
            text = self._rewrite_imports(data.decode("utf-8", "surrogateescape"), paths.parent(path))
            data = text.encode("utf-8", "surrogateescape")
        self._files[copy_path] = data
        self._texts[copy_path] = data
        self._record_changes(shown_path, state)

    def _rewrite_imports(self, text: str, folder: str) -> str:
        """Points each import that would lead out of the copy at the copied file. Other paths in the text stay."""

        def rewrite(match: re.Match[str]) -> str:
            word = match[1]
            rewritten = self._path_map.rewrite_path(word, folder)
            if rewritten != word and self._disk.is_file(self._naming.locate(imported_path(word), folder)):
                return f"@{rewritten}"
            return match[0]

        return IMPORT.sub(rewrite, text)

    def _replace_git_folder(self, path: str) -> None:
        """Puts an empty repository in the place of `.git`, since git's settings and hooks can run programs."""
        to_copy = self._path_map.to_copy
        if self._disk.is_folder(path):
            self._files |= empty_git_folder(to_copy(self._disk.real(path)))
            if self._disk.kind(f"{path}/config") or self._disk.names(f"{path}/hooks"):
                self._changes[self._naming.show(path)] = "left out git's settings, hooks and history"
            return

        # In a worktree or a submodule, `.git` is a file that points to the folder.
        real_git_folder = self._gathered.git_folder_of(path)
        if not real_git_folder:
            return
        git_folder = to_copy(real_git_folder)
        self._texts.pop(to_copy(path), None)
        self._files[to_copy(self._disk.real(path))] = f"gitdir: {git_folder}\n".encode()
        self._files |= empty_git_folder(git_folder)
        if paths.name(paths.parent(git_folder)) == "worktrees":
            # A worktree's folder is `.git/worktrees/NAME` in the main checkout, which must be a repository too.
            self._files[f"{git_folder}/commondir"] = b"../..\n"
            self._files[f"{git_folder}/gitdir"] = f"{to_copy(path)}\n".encode()
            self._files |= empty_git_folder(paths.parent(paths.parent(git_folder)))

    def _filter_values(
        self, values: Mapping[str, str], filters: Mapping[str, ValueFilter], *, label_prefix: str
    ) -> dict[str, str]:
        """Returns the filtered value of each variable or option that is set and has a filter."""
        kept = {}
        for name, value_filter in filters.items():
            if not values.get(name):
                continue
            state = self._new_filter_state(paths.child(self._scenario.working_dir, name))
            value = value_filter(values[name], state)
            if value is not DROP:
                kept[name] = value
            self._record_changes(label_prefix + name, state)
        return kept

    def _filter_message(self) -> str:
        state = self._new_filter_state(paths.child(self._scenario.working_dir, "message"))
        message = self._scenario.message if self._scenario.message.strip() else DEFAULT_MESSAGE
        # The agent fills the arguments of a slash command into the command's body, where inline commands run.
        if message.lstrip().startswith("/"):
            message = disarm.inline_commands(message, state)
        self._record_changes("--message", state)
        return self._rewrite_imports(message, self._scenario.working_dir)

    def _empty_files_of_dropped_settings(self) -> None:
        for path in map(self._disk.real, self._files_to_empty):
            copy_path = self._path_map.to_copy(path)
            if copy_path in self._texts:
                del self._texts[copy_path]
                self._files[copy_path] = b""
                self._changes[self._naming.show(path)] = "emptied, because only settings that were left out refer to it"

    def _new_filter_state(self, path: str, *, is_broken: bool = False) -> FilterState:
        def is_copied_folder(folder: str) -> bool:
            return self._disk.real(folder) in self._gathered.folders

        return FilterState(self._path_map, path, is_copied_folder, is_broken=is_broken)

    def _record_changes(self, name: str, state: FilterState) -> None:
        self._files_to_empty |= state.files_to_empty
        if state.summary:
            self._changes[name] = state.summary
