"""Explains why the repository's other files do not reach Gemini CLI, or not yet."""

from collections import deque
from collections.abc import Iterator

from whatloads import paths
from whatloads.agents.gemini_cli import EXTENSIONS, PROFILE, SYSTEM_PROMPT, checks
from whatloads.agents.gemini_cli.config_files import strings
from whatloads.agents.gemini_cli.import_syntax import document
from whatloads.agents.gemini_cli.refusals import why_refused
from whatloads.agents.gemini_cli.session import DEFAULT_NAME, Session
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.instruction_files import mark_empty
from whatloads.engine.problems.files import report_link
from whatloads.engine.source_table import Candidate
from whatloads.engine.sources import FileKind
from whatloads.engine.unread import mark_ignored
from whatloads.formats.text import trim
from whatloads.model import Status
from whatloads.wording import series


def explain(builder: ContextBuilder, session: Session) -> None:
    if not builder.explain_unread:
        return
    unread_settings = checks.settings_files_above(builder, session)
    for path in unread_settings:
        builder.set_status(path, Status.IGNORED, "only the working directory's own settings are read.")

    for candidate in builder.unread_candidates():
        if folder := _folder_if_context_file(session, candidate.path):
            _explain_context_file(builder, session, candidate.path, folder)
        else:
            mark_ignored(builder, candidate, _why_never_read(builder, session, candidate, unread_settings))
    _explain_files_above(builder, session)
    # The candidates have only the names that some agent reads by default, so other names take a search.
    custom_names = [name for name in session.file_names if not builder.sources.classify(builder.naming.root, name)]
    if not custom_names:
        return
    for folder in _readable_subfolders(builder, session):
        for name in custom_names:
            path = paths.join(folder, name)
            if builder.disk.is_file(path) and not builder.status_of(path):
                _explain_context_file(builder, session, path, folder)


def _explain_files_above(builder: ContextBuilder, session: Session) -> None:
    """Explain the context files above the repository, which are not among the candidates."""
    for folder in paths.upward(builder.naming.root)[1:]:
        for name in session.file_names:
            path = paths.join(folder, name)
            if builder.disk.is_file(path) and not builder.status_of(path):
                _explain_context_file(builder, session, path, folder)


def _folder_if_context_file(session: Session, path: str) -> str | None:
    """Return the folder whose context file this is. A configured name may itself hold a folder."""
    names = [name for name in session.file_names if path.endswith(f"/{name}")]
    if not names:
        return None
    return path.removesuffix(f"/{max(names, key=len)}") or "/"


def _readable_subfolders(builder: ContextBuilder, session: Session) -> Iterator[str]:
    queue = deque([builder.working_dir])
    while queue:
        for folder in builder.disk.subfolders(queue.popleft()):
            if not why_refused(builder, session, folder, is_folder=True):
                queue.append(folder)
                yield folder


def _explain_context_file(builder: ContextBuilder, session: Session, path: str, folder: str) -> None:
    if session.workspace_folder_of(folder) is None:
        if paths.is_within(builder.working_dir, folder):
            boundary = builder.show(session.boundary(builder.working_dir))
            reason = f"it is above {boundary}, where the search for context files ends."
        else:
            reason = (
                "it is neither above nor below the working directory, so no file there can be read unless its "
                "folder is included."
            )
        builder.set_status(path, Status.IGNORED, reason)
    elif session.why_untrusted:
        builder.set_status(path, Status.EXCLUDED, f"{session.why_untrusted}.")
    elif why := why_refused(builder, session, folder, is_folder=True):
        builder.set_status(path, Status.EXCLUDED, f"no read in {builder.show(folder)}/ can load it, because {why}.")
    else:
        _mark_waiting(builder, session, path, folder)


def _mark_waiting(builder: ContextBuilder, session: Session, path: str, folder: str) -> None:
    # `read_file` would mark a UTF-16 file as broken, but this file is not sent yet. The check below reports that.
    report_link(builder, path)
    content = builder.read(path)
    if content is None:
        return
    text = content.parsed(document).text
    if not trim(text):
        mark_empty(builder, path)
    reason = f"it is sent once the model lists {builder.show(folder)}/, or reads or writes a file there."
    if paths.name(folder) == PROFILE.dot_folder:
        reason = f"a project's .gemini is not searched at startup; {reason}"
    else:
        builder.check_later(checks.check_waiting_file, builder, session, path)
    builder.set_status(path, Status.WAITING, reason, text=text)


def _why_never_read(
    builder: ContextBuilder, session: Session, candidate: Candidate, unread_settings: list[str]
) -> str | None:
    """Return a clause, or None where the declared sources explain it."""
    path, name, kind = candidate.path, paths.name(candidate.path), candidate.kind
    if f"/{EXTENSIONS.folder}/" in path:
        return "extensions are read only from the home folder"
    if path.endswith(f"/{SYSTEM_PROMPT.pattern}"):
        return "GEMINI_SYSTEM_MD=1 uses only the working directory's system.md"
    is_at_top = paths.parent(path) == candidate.base
    if kind is FileKind.INSTRUCTIONS and is_at_top and name.lower() != DEFAULT_NAME.lower():
        why = f"the setting context.fileName does not name {name}"
        if named := strings(session.settings.get("context.fileName")):
            why += f", only {series(named, most=5)}"
        elif misspelt := session.settings.misspelt_file_name_key():
            why += f", as {misspelt}"
        elif unread_settings:
            why += f", and {builder.show(unread_settings[0])} applies only if its folder is the working directory"
        return why
    return None
