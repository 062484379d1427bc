"""Files that are meant for Gemini CLI, and lie where it does not look."""

from whatloads import paths
from whatloads.agents.gemini_cli import imports
from whatloads.agents.gemini_cli.config_files import strings
from whatloads.agents.gemini_cli.pieces import send_as_result
from whatloads.agents.gemini_cli.session import DEFAULT_NAME, Session
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.problems.misplaced import (
    report_in_dot_folder,
    report_in_subfolder,
    report_misplaced,
    report_wrong_case,
)
from whatloads.engine.problems.text import has_front_matter, text_of
from whatloads.engine.problems.trials import try_out
from whatloads.engine.sources import FileKind
from whatloads.formats.settings import commented_json, dig, line_of_key
from whatloads.model import Code


def report_all(builder: ContextBuilder, session: Session, *, has_context: bool) -> None:
    """Call it before the survey, while the files that Gemini CLI passes over have no verdict."""
    if session.untrusted:
        return
    if session.project_folder != session.user_folder:
        _own_folder(builder, session)
    _settings_above(builder, session)
    for candidate in builder.unread_candidates():
        path, base = candidate.path, candidate.base
        name = paths.name(path)
        if base != builder.working_dir:
            continue
        if candidate.kind is FileKind.SKILL and builder.agent.id in candidate.readers:
            _grouped_skill(builder, path)
        elif has_context or paths.parent(path) != builder.naming.root:
            continue
        elif name.lower() == DEFAULT_NAME.lower():
            report_wrong_case(builder, path, DEFAULT_NAME)
        elif name == "AGENTS.md" and not session.has_faulty_settings:
            message = "A session gets no instructions at all, because `context.fileName` does not name this file."
            fix = f"Add a {DEFAULT_NAME} that holds `@AGENTS.md`."
            builder.report(Code.NEVER_LOADS, path, "missing:context.fileName", message, fix, hint=True)


def nested(builder: ContextBuilder, session: Session, path: str) -> None:
    """A waiting file, as the read of an empty file would bring it."""

    def bring(trial: ContextBuilder) -> None:
        pieces = imports.block(trial, path, session.ceiling(paths.parent(path)), "", flat=False)
        send_as_result(trial, "", [*pieces], path)

    try_out(builder, bring)


def _own_folder(builder: ContextBuilder, session: Session) -> None:
    folder = session.project_folder
    report_in_dot_folder(builder, paths.child(folder, DEFAULT_NAME))
    for extension, _ in builder.disk.children(paths.child(folder, "extensions")):
        if builder.disk.is_file(path := paths.child(extension, "gemini-extension.json")):
            fix = "Install it with `gemini extensions link`, or move its files into the project."
            report_misplaced(builder, path, "folder", "extensions come only from the home folder", fix)
    agents = paths.child(folder, "agents")
    for path in builder.walk(agents):
        is_switched_off = "/_" in f"/{paths.relative(path, agents)}"
        if (
            path.endswith(".md")
            and paths.parent(path) != agents
            and not is_switched_off
            and has_front_matter(builder, path)
        ):
            report_in_subfolder(builder, path, agents)
    for path in builder.walk(paths.child(folder, "commands")):
        if (
            path.endswith(".md")
            and has_front_matter(builder, path)
            and not builder.disk.kind(path.removesuffix("md") + "toml")
        ):
            fix = "Write it as a .toml file, with its text under `prompt`."
            report_misplaced(builder, path, "name", "a command must be a .toml file", fix)


def _settings_above(builder: ContextBuilder, session: Session) -> None:
    """Names that the root's settings add, and whose files a start further down loses."""
    walk = paths.upward(builder.working_dir, builder.naming.root)
    for folder in walk[1:]:
        path = paths.child(folder, ".gemini/settings.json")
        if paths.parent(path) == session.user_folder or not (data := text_of(builder, path).encode()):
            continue
        for name in strings(dig(commented_json(data), "context", "fileName")):
            files = (paths.join(up, name) for up in walk)
            if name not in session.names and any(
                builder.disk.is_file(file) and not builder.status_of(file) for file in files
            ):
                message = f"{name} does not load, because only the start folder's own settings are read."
                fix = f"Put a {DEFAULT_NAME} that holds `@{name}` beside each {name}."
                line = line_of_key(builder.disk.content(path).data, "fileName")
                builder.report(Code.IGNORED_SETTING, path, "start-folder", message, fix, line=line, hint=True)


def _grouped_skill(builder: ContextBuilder, path: str) -> None:
    """A skill inside another skill's folder is that skill's material, and a dot folder is hidden on purpose."""
    groups = paths.between(builder.working_dir, path)[2:-1]
    if not any(paths.name(up).startswith(".") or builder.disk.kind(paths.child(up, "SKILL.md")) for up in groups):
        message = "This skill is not found, because its folder does not lie directly in the skills folder."
        builder.report(Code.SKILL_DROPPED, path, "folder", message, "Move its folder directly into the skills folder.")
