"""Why the repository's other files do not reach Gemini CLI, or not yet."""

from collections import deque
from collections.abc import Iterator

from whatloads import paths
from whatloads.agents.gemini_cli import audit
from whatloads.agents.gemini_cli.import_syntax import document
from whatloads.agents.gemini_cli.refusals import why_refused
from whatloads.agents.gemini_cli.session import DEFAULT_NAME, Session
from whatloads.disk.store import Content
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.problems.files import report_link
from whatloads.engine.source_table import Candidate
from whatloads.engine.sources import FileKind
from whatloads.formats.text import trim
from whatloads.model import Status

_START_ONLY = "only the start folder's own {} are read, not those of a folder above or below it"


def explain(builder: ContextBuilder, session: Session) -> None:
    above = (
        paths.child(up, ".gemini/settings.json") for up in paths.upward(builder.working_dir, builder.naming.root)[1:]
    )
    unread_settings = [
        path
        for path in above
        if paths.parent(path) != session.user_folder and builder.explain_unread and builder.disk.kind(path)
    ]
    for path in unread_settings:
        builder.set_status(path, Status.IGNORED, f"{_START_ONLY.format('settings')}.")
    for candidate in builder.unread_candidates():
        path = candidate.path
        if name := max((name for name in session.names if path.endswith(f"/{name}")), key=len, default=None):
            _context_file(builder, session, path, path[: -len(name) - 1] or "/")
        elif reason := _why_never(builder, candidate, unread_settings):
            builder.set_status(
                path, Status.IGNORED, reason + builder.sources.who_reads(builder.agent.id, candidate.readers)
            )
    own_names = [name for name in session.names if not builder.sources.classify(builder.naming.root, name)]
    for folder in _readable_folders(builder, session) if builder.explain_unread and own_names else ():
        for path in (paths.join(folder, name) for name in own_names):
            if builder.disk.is_file(path) and not builder.status_of(path):
                _context_file(builder, session, path, folder)


def _readable_folders(builder: ContextBuilder, session: Session) -> Iterator[str]:
    """Those below the start, the shallowest first. The scan of the repository notes only names that agents share."""
    queue = deque([builder.working_dir])
    while queue:
        for path in builder.disk.subfolders(queue.popleft()):
            if not why_refused(builder, session, path, is_folder=True):
                queue.append(path)
                yield path


def _context_file(builder: ContextBuilder, session: Session, path: str, folder: str) -> None:
    if session.root_of(folder) is None:
        if paths.is_within(builder.working_dir, folder):
            reason = (
                f"it lies above {builder.show(session.ceiling(builder.working_dir))}, "
                "where the search for context files ends."
            )
        else:
            reason = "it lies beside the start folder, where no file can be read unless the folder is included."
        builder.set_status(path, Status.IGNORED, reason)
    elif session.untrusted:
        builder.set_status(path, Status.EXCLUDED, f"{session.untrusted}.")
    elif why := why_refused(builder, session, folder, is_folder=True):
        builder.set_status(path, Status.EXCLUDED, f"no read in {builder.show(folder)}/ can bring it, as {why}.")
    elif content := _read(builder, path):
        if not trim(text := content.parsed(document).text):
            builder.set_status(path, Status.EXCLUDED, "it is blank.")
        reason = f"it arrives once the model lists {builder.show(folder)}/, or reads or writes a file there."
        if paths.name(folder) == ".gemini":
            reason = f"a project's .gemini is not searched at the start; {reason}"
        elif builder.audit:
            audit.nested(builder, session, path)
        builder.set_status(path, Status.WAITING, reason, text=text)


def _read(builder: ContextBuilder, path: str) -> Content | None:
    report_link(builder, path)
    return builder.read(path)


def _why_never(builder: ContextBuilder, candidate: Candidate, unread_settings: list[str]) -> str | None:
    path, base = candidate.path, candidate.base
    name = paths.name(path)
    if "/.gemini/extensions/" in path:
        return "extensions are read only from the home folder"
    if builder.agent.id in candidate.readers and candidate.kind is not FileKind.INSTRUCTIONS:
        if base != builder.working_dir:
            return _START_ONLY.format({FileKind.AGENT_DEFINITION: "agents"}.get(candidate.kind, f"{candidate.kind}s"))
        return (
            "a skill must lie one folder below the skills folder, not in a group"
            if candidate.kind is FileKind.SKILL
            else None
        )
    if path.endswith("/.gemini/system.md"):
        return "GEMINI_SYSTEM_MD=1 takes only the start folder's system.md"
    if name.lower() == DEFAULT_NAME.lower() or (name.lower() == "skill.md" and name != "SKILL.md"):
        return "letter case counts in its name"
    if candidate.kind is FileKind.INSTRUCTIONS and paths.parent(path) == base:
        unread = (
            f", and {builder.show(unread_settings[0])} counts only for a start in its folder" if unread_settings else ""
        )
        return f"the setting context.fileName does not name {name}{unread}"
    return None
