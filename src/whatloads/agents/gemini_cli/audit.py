"""Files that are meant for Gemini CLI, and lie where it does not look."""

from whatloads import paths
from whatloads.agents.assembly import Assembly
from whatloads.agents.flaws.misplaced import flag_in_dot_folder, flag_in_subfolder, flag_misplaced, flag_wrong_case
from whatloads.agents.flaws.text import has_front_matter, text_of
from whatloads.agents.flaws.trials import try_out
from whatloads.agents.gemini_cli import imports
from whatloads.agents.gemini_cli.config_files import strings
from whatloads.agents.gemini_cli.pieces import send_as_result
from whatloads.agents.gemini_cli.session import DEFAULT_NAME, Session
from whatloads.formats.settings import commented_json, dig, line_of_key
from whatloads.model import Code


def flag_all(a: Assembly, session: Session, *, has_context: bool) -> None:
    """Call it before the survey, while the files that Gemini CLI passes over have no verdict."""
    if session.untrusted:
        return
    if session.project_folder != session.user_folder:
        _own_folder(a, session)
    _settings_above(a, session)
    for path, place, base in a.unjudged():
        name = paths.name(path)
        if base != a.start:
            continue
        if place.kind == "skill" and a.agent.id in place.readers:
            _grouped_skill(a, path)
        elif has_context or paths.parent(path) != a.naming.root:
            continue
        elif name.lower() == DEFAULT_NAME.lower():
            flag_wrong_case(a, path, DEFAULT_NAME)
        elif name == "AGENTS.md" and not session.has_faulty_settings:
            message = "A session gets no instructions at all, because `context.fileName` does not name this file."
            fix = f"Add a {DEFAULT_NAME} that holds `@AGENTS.md`."
            a.flag(Code.NEVER_LOADS, path, "missing:context.fileName", message, fix, hint=True)


def nested(a: Assembly, session: Session, path: str) -> None:
    """A waiting file, as the read of an empty file would bring it."""

    def bring(trial: Assembly) -> None:
        pieces = imports.block(trial, path, session.ceiling(paths.parent(path)), "", flat=False)
        send_as_result(trial, "", [*pieces], path)

    try_out(a, bring)


def _own_folder(a: Assembly, session: Session) -> None:
    folder = session.project_folder
    flag_in_dot_folder(a, paths.child(folder, DEFAULT_NAME))
    for extension, _ in a.disk.children(paths.child(folder, "extensions")):
        if a.disk.is_file(path := paths.child(extension, "gemini-extension.json")):
            fix = "Install it with `gemini extensions link`, or move its files into the project."
            flag_misplaced(a, path, "folder", "extensions come only from the home folder", fix)
    agents = paths.child(folder, "agents")
    for path in a.walk(agents):
        is_switched_off = "/_" in f"/{paths.relative(path, agents)}"
        if path.endswith(".md") and paths.parent(path) != agents and not is_switched_off and has_front_matter(a, path):
            flag_in_subfolder(a, path, agents)
    for path in a.walk(paths.child(folder, "commands")):
        if path.endswith(".md") and has_front_matter(a, path) and not a.disk.kind(path.removesuffix("md") + "toml"):
            fix = "Write it as a .toml file, with its text under `prompt`."
            flag_misplaced(a, path, "name", "a command must be a .toml file", fix)


def _settings_above(a: Assembly, session: Session) -> None:
    """Names that the root's settings add, and whose files a start further down loses."""
    walk = paths.upward(a.start, a.naming.root)
    for folder in walk[1:]:
        path = paths.child(folder, ".gemini/settings.json")
        if paths.parent(path) == session.user_folder or not (data := text_of(a, path).encode()):
            continue
        for name in strings(dig(commented_json(data), "context", "fileName")):
            files = (paths.join(up, name) for up in walk)
            if name not in session.names and any(a.disk.is_file(file) and not a.verdict(file) for file in files):
                message = f"{name} does not load, because only the start folder's own settings are read."
                fix = f"Put a {DEFAULT_NAME} that holds `@{name}` beside each {name}."
                line = line_of_key(a.disk.content(path).data, "fileName")
                a.flag(Code.IGNORED_SETTING, path, "start-folder", message, fix, line=line, hint=True)


def _grouped_skill(a: Assembly, path: str) -> None:
    """A skill inside another skill's folder is that skill's material, and a dot folder is hidden on purpose."""
    groups = paths.between(a.start, path)[2:-1]
    if not any(paths.name(up).startswith(".") or a.disk.kind(paths.child(up, "SKILL.md")) for up in groups):
        message = "This skill is not found, because its folder does not lie directly in the skills folder."
        a.flag(Code.SKILL_DROPPED, path, "folder", message, "Move its folder directly into the skills folder.")
