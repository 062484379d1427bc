"""Names the files that depend on a question which an interactive chat has yet to ask."""

from whatloads import paths
from whatloads.agents.gemini_cli import SETTINGS, SKILLS
from whatloads.agents.gemini_cli.agent_definitions import Subagents
from whatloads.agents.gemini_cli.extensions import Extension
from whatloads.agents.gemini_cli.session import Session
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.interactive import is_interactive, note_unanswered
from whatloads.model import Owner, Status


def note(builder: ContextBuilder, session: Session, subagents: Subagents, extensions: list[Extension]) -> None:
    if not is_interactive(builder):
        return
    if session.is_trust_unanswered:
        files = _files_that_need_trust(builder, session, extensions)
        note_unanswered(builder, "whether to trust this folder", "yes", files)
    note_unanswered(builder, "whether to accept the project's agents", "yes", subagents.not_yet_accepted())


def _files_that_need_trust(builder: ContextBuilder, session: Session, extensions: list[Extension]) -> list[str]:
    """Return the project's files that are sent or wait, and every command, as an untrusted folder has none."""
    sent = [builder.naming.locate(part.path) for part in builder.parts if part.path and part.owner is Owner.USER]
    files = [path for path in sent if not _loads_without_trust(builder, session, extensions, path)]
    files += [builder.naming.locate(command.path) for command in builder.skills if not command.has_folder]
    if builder.explain_unread:
        for path in builder.find(lambda name: name in session.file_names):
            file_status = builder.status_of(path)
            if file_status and file_status.status is Status.WAITING:
                files.append(path)
    settings_file = paths.child(builder.working_dir, SETTINGS.pattern)
    if not session.is_in_home and builder.disk.is_file(settings_file):
        files.append(settings_file)
    return list(dict.fromkeys(files))


def _loads_without_trust(builder: ContextBuilder, session: Session, extensions: list[Extension], path: str) -> bool:
    custom_prompt = builder.machine.variables.get("GEMINI_SYSTEM_MD")
    if custom_prompt and path == session.resolve(custom_prompt):
        return True
    if not session.home or not session.user_folder:
        return False
    users_folders = [session.user_folder, *(source.folder_in(session.home) for source in SKILLS)]
    users_folders += [extension.folder for extension in extensions]
    return any(paths.is_within(path, folder) for folder in users_folders)
