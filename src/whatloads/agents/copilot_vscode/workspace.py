"""Works out what is open in the editor: the working directory, or the folders of a `.code-workspace` file."""

from whatloads import paths
from whatloads.agents.copilot_vscode import WORKSPACE_SETTINGS, workspace_file
from whatloads.agents.copilot_vscode.settings import EditorSettings, Switch
from whatloads.agents.copilot_vscode.workspace_file import WorkspaceFile
from whatloads.engine.builder import ContextBuilder
from whatloads.model import Evidence
from whatloads.wording import series


class Workspace:
    def __init__(self, builder: ContextBuilder) -> None:
        self._builder = builder
        self.file = workspace_file.open_chosen(builder)
        self.folders = tuple(folder.path for folder in self.file.folders) if self.file else (builder.working_dir,)
        self.settings = EditorSettings(builder, self.file)
        self.roots = self._roots()
        """The folders from which relative locations count: each open folder, and then its parents if they count."""
        self.evidence = Evidence.SOURCE if self.file else None
        """The evidence for what loads, where it is not the agent's. Only a single open folder has been recorded."""
        if self.file:
            self._describe(self.file)

    @property
    def shown_settings(self) -> str:
        """The file in which a user would change a setting for this workspace."""
        return self._builder.show(self.file.path) if self.file else WORKSPACE_SETTINGS.pattern

    def folder_of(self, path: str) -> str | None:
        return workspace_file.folder_of(path, self.folders)

    def places(self, written: str) -> tuple[str, ...]:
        """Return the absolute path or glob that a location of the settings names in each root."""
        if written.startswith("~/"):
            return (self._builder.naming.locate(written),) if self._builder.machine.home else ()
        roots = (self._builder.working_dir,) if paths.is_absolute(written) else self.roots
        return tuple(dict.fromkeys(paths.join(root, written) for root in roots))

    def _describe(self, file: WorkspaceFile) -> None:
        builder = self._builder
        builder.base = self.folder_of(builder.working_dir) or next(iter(self.folders), builder.working_dir)
        labels = []
        for folder in file.folders:
            shown = builder.show(folder.path)
            labels.append(shown if folder.name == paths.name(folder.path) else f"{folder.name} ({shown})")
        builder.scope = f"workspace {builder.show(file.path)}, with {series(labels, most=4) or 'no folder'}"
        builder.assume("Workspace files are modelled from VS Code's source; no request from one has been recorded.")

    def _roots(self) -> tuple[str, ...]:
        roots: dict[str, None] = {}
        for folder in self.folders:
            roots[folder] = None
            parents = self._parents(folder)
            # VS Code gives up on the way to the git root when it meets home, or a folder that it already has.
            if self._builder.machine.home not in parents and roots.keys().isdisjoint(parents):
                roots |= dict.fromkeys(parents)
        return tuple(roots)

    def _parents(self, folder: str) -> list[str]:
        if self.settings.value(Switch.PARENT_FOLDERS) is not True:
            return []
        git_root = self._builder.disk.git_root(folder)
        return paths.upward(folder, git_root)[1:] if git_root else []
