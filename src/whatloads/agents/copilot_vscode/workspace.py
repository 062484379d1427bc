"""The workspace: its settings, its roots, and the folders that they name."""

import re
from collections.abc import Iterator
from typing import Any

from whatloads import paths
from whatloads.agents import steps
from whatloads.agents.assembly import Assembly
from whatloads.agents.copilot_vscode import audit_settings, document, ladder
from whatloads.agents.flaws import defects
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
_STEPS = {"rule": ladder.RULES.title, "agent": ladder.PERSONAS.title, "prompt": ladder.COMMANDS.title}
_NAMES = {"rule": "*.instructions.md", "agent": "*.{agent,chatmode}.md", "prompt": "*.prompt.md"}
_RELATIVE_TO_WORKSPACE = (
    *(key for key, _ in _LOCATIONS.values()),
    "chat.useNestedAgentsMdFiles",
    "github.copilot.chat.codeGeneration.instructions",
)
"""The user's settings that name different files in each working directory."""
RULE_DEPTH = 5


class Workspace:
    def __init__(self, a: Assembly) -> None:
        self._a = a
        home = a.machine.home
        self._profile = home and paths.child(home, _PROFILES.get(a.machine.platform, ".config/Code/User"))
        if a.machine.platform == "win32" and (roaming := a.machine.variables.get("APPDATA")):
            self._profile = paths.child(paths.join(a.start, roaming), "Code/User")
        self._settings: dict[str, Any] = {}
        self._set_by: dict[str, str] = {}
        if self._profile:
            self._add_settings(paths.child(self._profile, "settings.json"))
        if a.probe and any(key in self._settings for key in _RELATIVE_TO_WORKSPACE):
            a.probe.varies_by_folder = True
        self._add_settings(paths.child(a.start, ".vscode/settings.json"))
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
        self._a.judge(path, Status.EXCLUDED, f"{key} in {self._a.show(file)} turns it off.", cause=file)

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
            for path in steps.skill_files(self._a, folder):
                if is_on and self.is_on("chat.useAgentSkills"):
                    found[path] = None
                else:
                    self.exclude(path, "chat.useAgentSkills" if is_on else _LOCATIONS["skill"][0])
        return list(found)

    def _add_settings(self, path: str) -> None:
        found = steps.settings_file(self._a, path, json_with_comments, "none of its settings is applied here") or {}
        if self._a.audit:
            # Without a setting for the chat, a broken file changes nothing for the model.
            defects.flag_if_unparsed(self._a, path, hint=b"chat." not in self._a.peek(path))
        for key, value in found.items():
            known = self._settings.get(key)
            self._settings[key] = known | value if isinstance(known, dict) and isinstance(value, dict) else value
            self._set_by[key] = path

    def _roots(self) -> list[str]:
        a = self._a
        top = a.disk.git_root(a.start)
        if top and self.value("chat.useCustomizationsInParentRepositories") is True:
            roots = paths.upward(a.start, top)
            if a.machine.home not in roots[1:]:
                return roots
        return [a.start]

    def _folders(self, kind: str) -> tuple[list[tuple[str, bool]], list[tuple[str, bool]]]:
        """Those of the workspace and those of the user, each with whether it is on."""
        a = self._a
        key, defaults = _LOCATIONS[kind]
        switches = dict.fromkeys(defaults.split(), True)
        chosen = self.value(key)
        if a.audit and chosen and not isinstance(chosen, dict):
            audit_settings.not_a_map(a, self._set_by[key], key)
        for written, value in chosen.items() if isinstance(chosen, dict) else ():
            word = str(value).strip().lower()
            if written.strip() and (word == "true" or (word == "false" and written.strip() in switches)):
                switches[written.strip()] = word == "true"
        of_workspace, of_user = [], []
        for written, is_on in switches.items():
            if kind in ("skill", "agent") and (paths.is_absolute(written) or re.search(r"[*?\[\]{}\\]", written)):
                a.notice(f'{key} takes no absolute path or glob, so "{written}" is skipped.', self._set_by[key])
                if a.audit:
                    audit_settings.refused_location(a, self._set_by[key], key, written)
                continue
            if a.audit and written not in defaults.split():
                target = None if written.startswith("~/") else paths.join(a.start, written)
                audit_settings.outside(a, self._set_by[key], written, target)
            if not written.startswith("~/"):
                of_workspace += [(paths.join(root, written), is_on) for root in self.roots]
            elif a.machine.home:
                of_user.append((a.naming.locate(written), is_on))
        return of_workspace, of_user

    def _files_at(self, location: str, kind: str) -> Iterator[str]:
        a = self._a
        if kind != "agent" and "*" in location and not a.disk.kind(location):
            found = self._files_by_glob(location, kind)
        elif a.disk.is_file(location):
            a.look(_STEPS[kind], location)
            found = iter([location])
        else:
            names = "*.md" if document.kind(paths.child(location, "any.md")) == kind else _NAMES[kind]
            depth = RULE_DEPTH if kind == "rule" and location != a.start else 0
            a.look(_STEPS[kind], location, f"**/{names}" if depth else names)
            found = a.walk(location, depth)
        return (path for path in found if document.kind(path) == kind)

    def _files_by_glob(self, location: str, kind: str) -> Iterator[str]:
        a = self._a
        folder = paths.parent(location[: location.index("*") + 1])
        pattern = paths.relative(location, folder)
        if not pattern.endswith(("*", ".md")):
            pattern += "/*"
        a.guess("A glob among the location settings is taken to match from its first folder without a wildcard.")
        a.look(_STEPS[kind], folder, pattern)
        # In the repository the file list answers, which spares a walk through node_modules.
        found = a.find(lambda name: True) if a.is_ours(folder) else a.walk(folder)
        try:
            for path in found:
                if paths.is_within(path, folder) and vscode.matches_from_top(pattern, paths.relative(path, folder)):
                    yield path
        except GlobError as error:
            steps.skip_pattern(a, folder, None, error)
