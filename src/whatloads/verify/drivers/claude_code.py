"""Claude Code in print mode."""

import re
import sys
from collections.abc import Iterator, Mapping
from typing import Any

from whatloads import paths
from whatloads.disk.disk import Disk
from whatloads.formats.settings import strict_json
from whatloads.model import Context, Part
from whatloads.situation import Machine
from whatloads.verify.drivers.api import Call, Messages
from whatloads.verify.drivers.driver import DUMMY_KEY, Driver, Launch, Step, at_home, flags, located, split
from whatloads.verify.filters import (
    PATH,
    PATHS,
    PATTERN,
    PLAIN,
    Reduction,
    by_folder,
    each,
    plain,
    settings,
    table,
)
from whatloads.verify.launch_setup import Scene

_MANAGED = {"darwin": "Library/Application Support/ClaudeCode", "win32": "Program Files/ClaudeCode"}
_SESSION = "5e551011-0000-4000-8000-000000000000"
_QUIET = (
    "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC",
    "CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL",
    "DISABLE_AUTOUPDATER",
    "DISABLE_ERROR_REPORTING",
    "DISABLE_TELEMETRY",
)
_VARIABLES = plain(
    """ANTHROPIC_MODEL CLAUDE_CODE_ADDITIONAL_DIRECTORIES_CLAUDE_MD CLAUDE_CODE_DISABLE_AUTO_MEMORY
    CLAUDE_CODE_DISABLE_CLAUDE_MDS CLAUDE_CODE_SAFE_MODE CLAUDE_CODE_SIMPLE SLASH_COMMAND_TOOL_CHAR_BUDGET"""
)


def _denial(rule: str, reduction: Reduction) -> str:
    """`Read(//x)` names an absolute path."""
    return re.sub(r"(?<=^Read\(/)/.*(?=\)$)", lambda match: reduction.mirror.written(match[0]), rule)


_KEYS = table(
    {
        **plain("agent autoMemoryEnabled claudeMd model outputStyle"),
        **plain("skillListingBudgetFraction skillListingMaxDescChars"),
        "autoMemoryDirectory": PATH,
        "claudeMdExcludes": PATTERN,
        "env": table(_VARIABLES),
        "permissions": table({"deny": each(_denial)}),
        "pluginConfigs": table({"agents-md@builtin": table({"options": table(plain("instructionFiles"))})}),
        "skillOverrides": table({}, PLAIN),
    }
)
_STATE = table(
    {
        "projects": by_folder(table(plain("hasClaudeMdExternalIncludesApproved"))),
        "skillUsage": table({}, table(plain("usageCount lastUsedAt"))),
    }
)
_SETTINGS = settings(strict_json, _KEYS)


def _settings_option(value: str, reduction: Reduction) -> Any:
    is_json = value.lstrip().startswith("{")
    return _SETTINGS(value.encode(errors="replace"), reduction).decode() if is_json else PATH(value, reduction)


class ClaudeCode(Driver):
    agent = "claude-code"
    program = "claude"
    api = Messages()
    settings = {
        r"\.claude/(?:managed-settings|settings|settings\.local)\.json": _SETTINGS,
        r"\.claude\.json": settings(strict_json, _STATE),
        r"\.claude-plugin/plugin\.json": settings(strict_json, table(plain("name"))),
    }
    variables = _VARIABLES | {"CLAUDE_CONFIG_DIR": PATH}
    options = {"add-dir": PATHS, "plugin-dir": PATHS, "settings": _settings_option}
    system_folders = (_MANAGED.get(sys.platform, "etc/claude-code"),)
    entries = (r"^- ([^\s(]+?)(?: \(\S+\))?(?:: |$)",)

    def launch(self, scene: Scene, disk: Disk, url: str) -> Launch:
        arguments = ["--print", "--allowedTools=Read,Skill", "--strict-mcp-config", "--no-session-persistence"]
        arguments.append(f"--session-id={_SESSION}")
        arguments += flags(scene.options, ("safe-mode", "bare", "disable-slash-commands"), ("add-dir", "plugin-dir"))
        variables = {"ANTHROPIC_BASE_URL": url, "ANTHROPIC_API_KEY": DUMMY_KEY, **dict.fromkeys(_QUIET, "1")}
        return Launch([*arguments, "--", scene.message], {**variables, "CLAUDE_CODE_TMPDIR": f"{scene.root}/.tmp"})

    def call(self, step: Step, prompt: str) -> Call:
        return Call("Skill", {"skill": step.subject}) if step.is_skill else Call("Read", {"file_path": step.subject})

    def own_places(self, machine: Machine, start: str, options: Mapping[str, str]) -> Iterator[tuple[str | None, str]]:
        moved = located(machine, start, machine.variables.get("CLAUDE_CONFIG_DIR"))
        yield moved or at_home(machine, ".claude"), ".claude"
        yield paths.child(moved, ".claude.json") if moved else at_home(machine, ".claude.json"), ".claude.json"
        yield paths.child(machine.system_root, self.system_folders[0]), ".claude"
        for folder in split(options.get("plugin-dir", "")):
            yield located(machine, start, folder), ".claude"
        if not (file := options.get("settings", "")).lstrip().startswith("{"):
            yield located(machine, start, file), ".claude/settings.json"

    def stored_under(self, project: str) -> str:
        return "projects/" + re.sub(r"[^A-Za-z0-9]", "-", project)

    def as_written(self, prompt: str) -> str:
        return prompt.replace(_SESSION, "${CLAUDE_SESSION_ID}")

    def shuffle(self, context: Context, part: Part) -> str | None:
        path = part.path or ""
        if part.is_entry:  # the names of newly found skills, ahead of their listing
            return paths.parent(paths.parent(path)) if part.note else None
        for _ in range(part.depth):  # an import moves with the rule that brought it
            path = (path in context.verdicts and context.verdicts[path].cause) or path
        folder, is_rule, _name = f"/{path}".partition("/rules/")
        return folder if is_rule else None


DRIVER = ClaudeCode()
