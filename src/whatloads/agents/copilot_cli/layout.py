"""The folders that the agent works from, as git, the options, the environment and the settings give them."""

from collections.abc import Iterator
from dataclasses import dataclass

from whatloads import paths
from whatloads.agents.copilot_cli import audit
from whatloads.disk.store import Kind
from whatloads.engine import steps
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.problems import defects
from whatloads.formats import settings
from whatloads.formats.front_matter import ParseError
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


def locate(builder: ContextBuilder) -> Layout:
    git_root = builder.disk.git_root(builder.working_dir)
    builder.base = root = git_root or builder.working_dir
    builder.scope = "the git root" if root != builder.working_dir else ""
    user, variables = builder.machine.home, builder.machine.variables
    moved = variables.get("COPILOT_HOME")
    home = paths.join(builder.working_dir, moved) if moved else user and paths.child(user, ".copilot")

    added = _folders(builder, builder.options.get("add-dir", ""))
    for folder in added:
        if not builder.disk.is_folder(folder) and not builder.is_fenced_off(folder):
            builder.notice(
                f"{builder.agent.name} would refuse to start: add-dir names {builder.show(folder)}, which is no folder."
            )
            message = "The agent would refuse to start, because `--add-dir` names this path, which is no folder."
            builder.report(
                Code.AGENT_REFUSES, folder, "key:add-dir", message, "Create the folder, or leave the option out."
            )

    settings_file = home and paths.child(home, "settings.json")
    values = (steps.settings_file(builder, settings_file, _settings) if settings_file else None) or {}
    if settings_file:
        defects.report_if_unparsed(builder, settings_file)
    custom_skills = _folders(builder, variables.get("COPILOT_SKILLS_DIRS", ""))
    for written in filter(None, values.get("skillDirectories") or ()):
        custom_skills.append(paths.join(builder.working_dir, written))
        if builder.probe and not paths.is_absolute(written):
            builder.probe.varies_by_folder = True
        if written.startswith("~/"):
            builder.notice(
                f'The ~ of "{written}" in skillDirectories is not expanded; write the whole path.', settings_file
            )
            message = f"No skill loads from `{written}`, because `~` is not expanded in `skillDirectories`."
            builder.report(
                Code.IGNORED_SETTING, settings_file or "", f"pattern:{written}", message, "Write the whole path."
            )
    return Layout(
        root,
        home,
        shared_skills=paths.child(user, ".agents/skills") if user and not moved else None,
        climb=paths.upward(builder.working_dir, git_root or user),
        extra=_folders(builder, variables.get(EXTRA_FOLDERS, "")),
        added=added,
        custom_skills=custom_skills,
        disabled_skills=frozenset(values.get("disabledSkills") or ()),
        settings_file=settings_file,
        instructions_off=builder.options.get("no-custom-instructions") == "true",
    )


def project_folders(builder: ContextBuilder, where: Layout, name: str) -> Iterator[tuple[str, bool]]:
    """`name` in each folder of the climb, and whether that is the start folder. `~/.claude` is never the project's."""
    for folder in where.climb:
        if folder != builder.machine.home or not name.startswith(".claude/"):
            yield paths.child(folder, name), folder == builder.working_dir


def walk(builder: ContextBuilder, folder: str) -> Iterator[str]:
    """Depth first by code point, without dot names and linked subfolders."""
    for path, kind in builder.disk.children(folder):
        if paths.name(path).startswith("."):
            continue
        if kind is not Kind.FOLDER:
            yield path
        elif builder.disk.is_link(path):
            builder.set_status(
                path, Status.IGNORED, "it is a link to a folder, and linked subfolders are not followed."
            )
            audit.linked_folder(builder, path)
        else:
            yield from walk(builder, path)


def _folders(builder: ContextBuilder, written: str) -> list[str]:
    return list(
        dict.fromkeys(paths.join(builder.working_dir, name) for part in written.split(",") if (name := part.strip()))
    )


def _settings(data: bytes) -> settings.Settings | ParseError:
    found = settings.json_with_comments(data)
    for key in ("skillDirectories", "disabledSkills"):
        value = settings.dig(found, key)
        if value is not None and not (isinstance(value, list) and all(isinstance(item, str) for item in value)):
            return ParseError(settings.line_of_key(data, key), f"{key} is not a list of strings")
    return found
