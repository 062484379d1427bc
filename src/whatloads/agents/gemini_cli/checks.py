"""Checks for files that were meant for Gemini CLI but lie where it does not look, and for waiting context files."""

from whatloads import paths
from whatloads.agents.gemini_cli import AGENT_DEFINITIONS, COMMANDS, EXTENSIONS, SETTINGS, imports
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
from whatloads.engine.recorder import Recorder
from whatloads.engine.scanning import matching_files
from whatloads.engine.source_table import Candidate
from whatloads.engine.sources import FileKind
from whatloads.formats.settings import commented_json, dig, line_of_key
from whatloads.model import Code, Status


def schedule(builder: ContextBuilder, session: Session, *, has_project_files: bool) -> None:
    """Call it before unread files are explained, while those that Gemini CLI passes over have no status yet."""
    if session.why_untrusted:
        return
    if not session.is_in_home:
        report_in_dot_folder(builder, paths.child(session.project_folder, DEFAULT_NAME))
        if builder.explain_unread or builder.audit:
            builder.explain_later(_explain_project_folder, builder, builder.working_dir)
    builder.check_later(_check_settings_above, builder, session)
    for candidate in builder.unread_candidates():
        if candidate.base != builder.working_dir:
            continue
        if candidate.kind is FileKind.SKILL and builder.agent.id in candidate.readers:
            builder.check_later(_check_grouped_skill, builder, candidate)
        elif not has_project_files and paths.parent(candidate.path) == builder.naming.root:
            _report_only_instructions(builder, session, candidate.path)


def check_waiting_file(builder: ContextBuilder, session: Session, path: str) -> None:
    """Report the problems that a nested context file would have if the read of an empty file triggered it."""

    def load(trial: ContextBuilder) -> None:
        pieces = imports.expand(trial, path, session.boundary(paths.parent(path)), reason="", is_flat=False)
        send_as_result(trial, layer="", items=pieces, trigger=path)

    try_out(builder, load)


def settings_files_above(builder: ContextBuilder, session: Session) -> list[str]:
    """Return the settings files of the repository's folders above the working directory, the nearest first."""
    folders = paths.upward(builder.working_dir, builder.naming.root)[1:]
    files = (paths.child(folder, SETTINGS.pattern) for folder in folders if folder != session.home)
    return [path for path in files if builder.disk.kind(path)]


def _explain_project_folder(recorder: Recorder, working_dir: str) -> None:
    """Give the misplaced files in the project's `.gemini` their status and their problem."""
    for path in matching_files(recorder, EXTENSIONS.folder_in(working_dir), EXTENSIONS.names):
        if recorder.disk.is_file(path):
            cause = "extensions are read only from the home folder"
            recorder.set_status(path, Status.IGNORED, f"{cause}.")
            fix = "Install it with `gemini extensions link`, or move its files into the project."
            report_misplaced(recorder, path, "folder", cause, fix)

    agents_folder = AGENT_DEFINITIONS.folder_in(working_dir)
    for path in matching_files(recorder, agents_folder, "**/*.md"):
        is_switched_off = any(name.startswith("_") for name in paths.relative(path, agents_folder).split("/"))
        if paths.parent(path) != agents_folder and not is_switched_off and has_front_matter(recorder, path):
            reason = f"the subfolders of {recorder.show(agents_folder)} are not searched."
            recorder.set_status(path, Status.IGNORED, reason)
            report_in_subfolder(recorder, path, agents_folder)

    for path in matching_files(recorder, COMMANDS.folder_in(working_dir), "**/*.md"):
        if has_front_matter(recorder, path) and not recorder.disk.kind(f"{path.removesuffix('.md')}.toml"):
            cause = "a command must be a .toml file"
            recorder.set_status(path, Status.IGNORED, f"{cause}.")
            report_misplaced(recorder, path, "name", cause, "Write it as a .toml file, with its text under `prompt`.")


def _check_settings_above(builder: ContextBuilder, session: Session) -> None:
    """Report names of context files that are lost because they are set above the working directory."""
    for path in settings_files_above(builder, session):
        values = commented_json(text_of(builder, path).encode())
        for name in strings(dig(values, "context", "fileName")):
            if name not in session.file_names and _has_unread_file(builder, name):
                effect, cause = f"{name} does not load", "only the working directory's own settings are read"
                fix = f"Put a {DEFAULT_NAME} that contains `@{name}` beside each {name}."
                line = line_of_key(builder.peek(path), "fileName")
                builder.report(
                    Code.IGNORED_SETTING, path, "start-folder", effect, fix, cause=cause, line=line, hint=True
                )


def _has_unread_file(builder: ContextBuilder, name: str) -> bool:
    """Whether the working directory or a folder above it has a file of this name that Gemini CLI passes over."""
    for folder in paths.upward(builder.working_dir, builder.naming.root):
        path = paths.join(folder, name)
        file_status = builder.status_of(path)
        if builder.disk.is_file(path) and (file_status is None or file_status.status is Status.IGNORED):
            return True
    return False


def _check_grouped_skill(recorder: Recorder, skill: Candidate) -> None:
    groups = paths.between(skill.base, skill.path)[2:-1]  # These lie between the skills folder and the skill's own.
    is_hidden_on_purpose = any(paths.name(group).startswith(".") for group in groups)
    belongs_to_another_skill = any(recorder.disk.kind(paths.child(group, "SKILL.md")) for group in groups)
    if not is_hidden_on_purpose and not belongs_to_another_skill:
        effect, cause = "This skill is not found", "its folder is not directly in the skills folder"
        fix = "Move its folder directly into the skills folder."
        recorder.report(Code.SKILL_DROPPED, skill.path, "folder", effect, fix, cause=cause)


def _report_only_instructions(recorder: Recorder, session: Session, path: str) -> None:
    """Report an unread file at the root of a project from which no context file loads."""
    name = paths.name(path)
    if name.lower() == DEFAULT_NAME.lower():
        report_wrong_case(recorder, path, DEFAULT_NAME)
    elif name == "AGENTS.md" and not session.settings.has_problem:
        effect, cause = "A session gets no instructions at all", "`context.fileName` does not name this file"
        fix = f"Add a {DEFAULT_NAME} that contains `@AGENTS.md`."
        recorder.report(Code.NEVER_LOADS, path, "missing:context.fileName", effect, fix, cause=cause, hint=True)
