"""The folders that the agent works from, as git, the options, the environment and the settings give them."""

from collections.abc import Iterator
from dataclasses import dataclass

from whatloads import paths
from whatloads.agents import steps
from whatloads.agents.assembly import Assembly
from whatloads.agents.copilot_cli import audit
from whatloads.agents.flaws import defects
from whatloads.disk.store import Kind
from whatloads.formats import settings
from whatloads.formats.front_matter import Fault
from whatloads.model import Code, Status

EXTRA_FOLDERS = "COPILOT_CUSTOM_INSTRUCTIONS_DIRS"
SWITCHED_OFF = "the option no-custom-instructions is on"


@dataclass(frozen=True, slots=True)
class Layout:
    root: str
    home: str | None
    """`~/.copilot`, or what replaces it."""
    shared_skills: str | None
    climb: list[str]
    """Where the project's skills and agents are looked for, nearest first."""
    extra: list[str]
    added: list[str]
    custom_skills: list[str]
    disabled_skills: frozenset[str]
    settings_file: str | None
    instructions_off: bool


def locate(a: Assembly) -> Layout:
    git_root = a.disk.git_root(a.start)
    a.base = root = git_root or a.start
    a.scope = "the git root" if root != a.start else ""
    user, variables = a.machine.home, a.machine.variables
    moved = variables.get("COPILOT_HOME")
    home = paths.join(a.start, moved) if moved else user and paths.child(user, ".copilot")

    added = _folders(a, a.options.get("add-dir", ""))
    for folder in added:
        if not a.disk.is_folder(folder) and not a.is_fenced_off(folder):
            a.notice(f"{a.agent.name} would refuse to start: add-dir names {a.show(folder)}, which is no folder.")
            message = "The agent would refuse to start, because `--add-dir` names this path, which is no folder."
            a.flag(Code.AGENT_REFUSES, folder, "key:add-dir", message, "Create the folder, or leave the option out.")

    settings_file = home and paths.child(home, "settings.json")
    values = (steps.settings_file(a, settings_file, _settings) if settings_file else None) or {}
    if settings_file:
        defects.flag_if_unparsed(a, settings_file)
    custom_skills = _folders(a, variables.get("COPILOT_SKILLS_DIRS", ""))
    for written in filter(None, values.get("skillDirectories") or ()):
        custom_skills.append(paths.join(a.start, written))
        if a.probe and not paths.is_absolute(written):
            a.probe.varies_by_folder = True
        if written.startswith("~/"):
            a.notice(f'The ~ of "{written}" in skillDirectories is not expanded; write the whole path.', settings_file)
            message = f"No skill loads from `{written}`, because `~` is not expanded in `skillDirectories`."
            a.flag(Code.IGNORED_SETTING, settings_file or "", f"pattern:{written}", message, "Write the whole path.")
    return Layout(
        root,
        home,
        shared_skills=paths.child(user, ".agents/skills") if user and not moved else None,
        climb=paths.upward(a.start, git_root or user),
        extra=_folders(a, variables.get(EXTRA_FOLDERS, "")),
        added=added,
        custom_skills=custom_skills,
        disabled_skills=frozenset(values.get("disabledSkills") or ()),
        settings_file=settings_file,
        instructions_off=a.options.get("no-custom-instructions") == "true",
    )


def project_folders(a: Assembly, where: Layout, name: str) -> Iterator[tuple[str, bool]]:
    """`name` in each folder of the climb, and whether that is the start folder. `~/.claude` is never the project's."""
    for folder in where.climb:
        if folder != a.machine.home or not name.startswith(".claude/"):
            yield paths.child(folder, name), folder == a.start


def walk(a: Assembly, folder: str) -> Iterator[str]:
    """Depth first by code point, without dot names and linked subfolders."""
    for path, kind in a.disk.children(folder):
        if paths.name(path).startswith("."):
            continue
        if kind is not Kind.FOLDER:
            yield path
        elif a.disk.is_link(path):
            a.judge(path, Status.IGNORED, "it is a link to a folder, and linked subfolders are not followed.")
            audit.linked_folder(a, path)
        else:
            yield from walk(a, path)


def _folders(a: Assembly, written: str) -> list[str]:
    return list(dict.fromkeys(paths.join(a.start, name) for part in written.split(",") if (name := part.strip())))


def _settings(data: bytes) -> settings.Settings | Fault:
    found = settings.json_with_comments(data)
    for key in ("skillDirectories", "disabledSkills"):
        value = settings.dig(found, key)
        if value is not None and not (isinstance(value, list) and all(isinstance(item, str) for item in value)):
            return Fault(settings.line_of_key(data, key), f"{key} is not a list of strings")
    return found
