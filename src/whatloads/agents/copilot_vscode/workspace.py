"""The workspace: its settings, its roots, and the folders that they name."""

import re
from collections.abc import Iterator
from typing import Any

from whatloads import paths
from whatloads.agents.copilot_vscode import audit_settings, document, ladder
from whatloads.engine import steps
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.problems import defects
from whatloads.formats.globs import vscode
from whatloads.formats.globs.engine import GlobError
from whatloads.formats.settings import json_with_comments
from whatloads.model import Status

_OFF_BY_DEFAULT = (
    "chat.includeReferencedInstructions",
    "chat.useNestedAgentsMdFiles",
    "chat.useCustomizationsInParentRepositories",
    "github.copilot.chat.skillTool.enabled",
)
_PROFILES = {"darwin": "Library/Application Support/Code/User", "win32": "AppData/Roaming/Code/User"}
_LOCATIONS = {
    "rule": (
        "chat.instructionsFilesLocations",
        ".github/instructions .claude/rules ~/.copilot/instructions ~/.claude/rules",
    ),
    "agent": ("chat.agentFilesLocations", ".github/agents .claude/agents ~/.copilot/agents ~/.claude/agents"),
    "prompt": ("chat.promptFilesLocations", ".github/prompts"),
    "skill": (
        "chat.agentSkillsLocations",
        ".agents/skills .github/skills .claude/skills ~/.agents/skills ~/.copilot/skills ~/.claude/skills",
    ),
}
_STEPS = {"rule": ladder.RULES.title, "agent": ladder.AGENT_DEFINITIONS.title, "prompt": ladder.COMMANDS.title}
_NAMES = {"rule": "*.instructions.md", "agent": "*.{agent,chatmode}.md", "prompt": "*.prompt.md"}
_RELATIVE_TO_WORKSPACE = (
    *(key for key, _ in _LOCATIONS.values()),
    "chat.useNestedAgentsMdFiles",
    "github.copilot.chat.codeGeneration.instructions",
)
"""The user's settings that name different files in each working directory."""
RULE_DEPTH = 5


class Workspace:
    def __init__(self, builder: ContextBuilder) -> None:
        self._builder = builder
        home = builder.machine.home
        self._profile = home and paths.child(home, _PROFILES.get(builder.machine.platform, ".config/Code/User"))
        if builder.machine.platform == "win32" and (roaming := builder.machine.variables.get("APPDATA")):
            self._profile = paths.child(paths.join(builder.working_dir, roaming), "Code/User")
        self._settings: dict[str, Any] = {}
        self._set_by: dict[str, str] = {}
        if self._profile:
            self._add_settings(paths.child(self._profile, "settings.json"))
        if builder.probe and any(key in self._settings for key in _RELATIVE_TO_WORKSPACE):
            builder.probe.varies_by_folder = True
        self._add_settings(paths.child(builder.working_dir, ".vscode/settings.json"))
        self.roots = self._roots()

    def value(self, key: str) -> Any:
        return self._settings.get(key)

    def set_by(self, key: str) -> str:
        return self._set_by[key]

    def is_on(self, key: str) -> bool:
        return bool(self._settings.get(key, key not in _OFF_BY_DEFAULT))

    def exclude(self, path: str, key: str) -> None:
        """The verdict on a file that a setting turns off."""
        file = self._set_by[key]
        self._builder.set_status(
            path, Status.EXCLUDED, f"{key} in {self._builder.show(file)} turns it off.", cause=file
        )

    def files(self, kind: str) -> list[str]:
        """The rules, agents or prompt files, the user's first."""
        of_workspace, of_user = self._folders(kind)
        if self._profile:
            of_user.append((paths.child(self._profile, "prompts"), True))
        met = [(path, is_on) for location, is_on in of_user + of_workspace for path in self._files_at(location, kind)]
        found = dict.fromkeys(path for path, is_on in met if is_on)
        for path, _ in met:
            if path not in found:
                self.exclude(path, _LOCATIONS[kind][0])
        return list(found)

    def skill_files(self) -> list[str]:
        """Strongest first."""
        of_workspace, of_user = self._folders("skill")
        found: dict[str, None] = {}
        for folder, is_on in of_workspace + of_user:
            for path in steps.skill_files(self._builder, folder):
                if is_on and self.is_on("chat.useAgentSkills"):
                    found[path] = None
                else:
                    self.exclude(path, "chat.useAgentSkills" if is_on else _LOCATIONS["skill"][0])
        return list(found)

    def _add_settings(self, path: str) -> None:
        found = (
            steps.settings_file(self._builder, path, json_with_comments, "none of its settings is applied here") or {}
        )
        if self._builder.audit:
            # Without a setting for the chat, a broken file changes nothing for the model.
            defects.report_if_unparsed(self._builder, path, hint=b"chat." not in self._builder.peek(path))
        for key, value in found.items():
            known = self._settings.get(key)
            self._settings[key] = known | value if isinstance(known, dict) and isinstance(value, dict) else value
            self._set_by[key] = path

    def _roots(self) -> list[str]:
        builder = self._builder
        top = builder.disk.git_root(builder.working_dir)
        if top and self.value("chat.useCustomizationsInParentRepositories") is True:
            roots = paths.upward(builder.working_dir, top)
            if builder.machine.home not in roots[1:]:
                return roots
        return [builder.working_dir]

    def _folders(self, kind: str) -> tuple[list[tuple[str, bool]], list[tuple[str, bool]]]:
        """Those of the workspace and those of the user, each with whether it is on."""
        builder = self._builder
        key, defaults = _LOCATIONS[kind]
        switches = dict.fromkeys(defaults.split(), True)
        chosen = self.value(key)
        if builder.audit and chosen and not isinstance(chosen, dict):
            audit_settings.not_a_map(builder, self._set_by[key], key)
        for written, value in chosen.items() if isinstance(chosen, dict) else ():
            word = str(value).strip().lower()
            if written.strip() and (word == "true" or (word == "false" and written.strip() in switches)):
                switches[written.strip()] = word == "true"
        of_workspace, of_user = [], []
        for written, is_on in switches.items():
            if kind in ("skill", "agent") and (paths.is_absolute(written) or re.search(r"[*?\[\]{}\\]", written)):
                builder.notice(f'{key} takes no absolute path or glob, so "{written}" is skipped.', self._set_by[key])
                if builder.audit:
                    audit_settings.refused_location(builder, self._set_by[key], key, written)
                continue
            if builder.audit and written not in defaults.split():
                target = None if written.startswith("~/") else paths.join(builder.working_dir, written)
                audit_settings.outside(builder, self._set_by[key], written, target)
            if not written.startswith("~/"):
                of_workspace += [(paths.join(root, written), is_on) for root in self.roots]
            elif builder.machine.home:
                of_user.append((builder.naming.locate(written), is_on))
        return of_workspace, of_user

    def _files_at(self, location: str, kind: str) -> Iterator[str]:
        builder = self._builder
        if kind != "agent" and "*" in location and not builder.disk.kind(location):
            found = self._files_by_glob(location, kind)
        elif builder.disk.is_file(location):
            builder.record_lookup(_STEPS[kind], location)
            found = iter([location])
        else:
            names = "*.md" if document.kind(paths.child(location, "any.md")) == kind else _NAMES[kind]
            depth = RULE_DEPTH if kind == "rule" and location != builder.working_dir else 0
            builder.record_lookup(_STEPS[kind], location, f"**/{names}" if depth else names)
            found = builder.walk(location, depth)
        return (path for path in found if document.kind(path) == kind)

    def _files_by_glob(self, location: str, kind: str) -> Iterator[str]:
        builder = self._builder
        folder = paths.parent(location[: location.index("*") + 1])
        pattern = paths.relative(location, folder)
        if not pattern.endswith(("*", ".md")):
            pattern += "/*"
        builder.assume("A glob among the location settings is taken to match from its first folder without a wildcard.")
        builder.record_lookup(_STEPS[kind], folder, pattern)
        # In the repository the file list answers, which spares a walk through node_modules.
        found = builder.find(lambda name: True) if builder.is_in_repository(folder) else builder.walk(folder)
        try:
            for path in found:
                if paths.is_within(path, folder) and vscode.matches_from_top(pattern, paths.relative(path, folder)):
                    yield path
        except GlobError as error:
            steps.skip_pattern(builder, folder, None, error)
