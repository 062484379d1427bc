"""Explains why the repository's other files do not reach OpenCode, or not yet."""

from whatloads import paths
from whatloads.agents.opencode import PROFILE, checks, instructions, read_tool, settings
from whatloads.agents.opencode.layout import INSTRUCTION_NAMES, Layout
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.plain_imports import mark_unimported, unimported_documents
from whatloads.engine.problems.misplaced import report_in_dot_folder
from whatloads.engine.problems.trials import try_out
from whatloads.engine.source_table import Candidate
from whatloads.engine.sources import FileKind
from whatloads.engine.unread import mark_ignored
from whatloads.model import Status


def explain(builder: ContextBuilder, layout: Layout, loaded: set[str]) -> None:
    """`loaded` has the instruction files of the system prompt."""
    dot_folders = [paths.child(folder, PROFILE.dot_folder) for folder in layout.project_folders]
    for folder in dot_folders:
        report_in_dot_folder(builder, paths.child(folder, "AGENTS.md"))
    if layout.project_disabled_by:
        for folder in layout.upward:
            for name in settings.FILE_NAMES:
                instructions.mark_disabled(builder, paths.child(folder, name), layout.project_disabled_by)
    unread = set()
    _explain_imports(builder, layout, loaded)
    for candidate in builder.unread_candidates():
        unread.add(candidate.path)
        _explain_candidate(builder, layout, candidate)
    for folder in dot_folders:
        builder.check_later(checks.check_dot_folder, builder, folder, unread)


def _explain_imports(builder: ContextBuilder, layout: Layout, loaded: set[str]) -> None:
    for importer in sorted(filter(builder.disk.is_file, loaded)):
        for path, line in unimported_documents(builder, importer).items():
            if not layout.is_nested_instruction_file(path):
                mark_unimported(builder, path, importer, line)


def _explain_candidate(builder: ContextBuilder, layout: Layout, candidate: Candidate) -> None:
    path, base = candidate.path, candidate.base
    if paths.name(path) in INSTRUCTION_NAMES and base == paths.parent(path) and layout.is_nested(base):
        if read_tool.instruction_file_in(builder, layout, base) == path:
            _explain_nested_file(builder, path)
            builder.check_later(_check_as_if_loaded, builder, layout, path)
    elif layout.project_disabled_by and base in layout.upward and builder.agent.id in candidate.owners:
        builder.set_status(path, Status.EXCLUDED, f"{layout.project_disabled_by} is set.")
    else:
        mark_ignored(builder, candidate, _why_ignored(builder, layout, candidate))


def _explain_nested_file(builder: ContextBuilder, path: str) -> None:
    folder = paths.parent(path)
    if not builder.disk.is_file(path):
        builder.read(path)  # This fails, and sets a status that says why.
    elif not builder.disk.size(path):
        builder.set_status(path, Status.EXCLUDED, instructions.EMPTY_FILE)
    elif paths.name(folder) == PROFILE.dot_folder:
        reason = "it is not read at startup; only reading a file in .opencode would load it."
        builder.set_status(path, Status.IGNORED, reason)
    else:
        reason = f"it loads when a text file in {builder.show(folder)}/ is read, but not when one is written or edited."
        builder.set_status(path, Status.WAITING, reason)


def _check_as_if_loaded(builder: ContextBuilder, layout: Layout, path: str) -> None:
    try_out(builder, lambda trial: instructions.load_file(trial, layout, path, why=""))
    checks.check_instruction_file(builder, path)


def _why_ignored(builder: ContextBuilder, layout: Layout, candidate: Candidate) -> str | None:
    """Return None where the declared sources explain it."""
    folder, name = paths.parent(candidate.path), paths.name(candidate.path)
    if name in INSTRUCTION_NAMES:
        if layout.is_nested(folder):
            return f"it is not read at startup; only reading a file in {builder.show(folder)}/ would load it"
        if paths.is_within(layout.root, folder):
            return f"it is above the git root, {builder.show(layout.root)}, where OpenCode stops looking"
        return "it is neither on the way up from the working directory nor below it"
    if builder.agent.id not in candidate.readers:
        if candidate.kind is FileKind.RULE:
            return "OpenCode has no rule folders, and no instructions entry in opencode.json matches it"
        return None
    if candidate.base not in layout.upward:
        return (
            "only the working directory and its parents up to the git root are searched, even after the model "
            "reads a file here"
        )
    is_in_dot_folder = "/." in paths.relative(candidate.path, candidate.base)
    if candidate.kind is FileKind.SKILL and is_in_dot_folder:
        return "dot folders are skipped among OpenCode's own skills"
    return None
