"""Reports instruction files that never reach the model, or reach it as noise."""

from whatloads import paths
from whatloads.agents.claude_code import AGENTS_MD, CLAUDE_MD, INSTRUCTION_FILE_NAMES, LOCAL_CLAUDE_MD
from whatloads.agents.claude_code.checks.imports import in_a_subfolder
from whatloads.agents.claude_code.exclusions import Exclusion
from whatloads.agents.claude_code.launch import Launch
from whatloads.agents.claude_code.reader import LARGEST_FILE, ReadLog, Skip, SkipReason, peek_document
from whatloads.agents.claude_code.settings import Origin
from whatloads.agents.claude_code.start_files import ADDED_VARIABLE
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.problems.authors import is_about_its_folder, is_document
from whatloads.engine.problems.files import report_encoding, report_link
from whatloads.engine.problems.misplaced import report_wrong_case, report_wrong_ending
from whatloads.engine.problems.text import line_with, whole_text
from whatloads.engine.scoping import holder
from whatloads.formats import kinds
from whatloads.model import Code, Status

_GLOBAL_FILE_IS_LOST = "Your global file never loads"


def check(builder: ContextBuilder, launch: Launch, log: ReadLog) -> None:
    for path in log.tried:
        if paths.name(path) != LOCAL_CLAUDE_MD.pattern:  # A personal file may well be kept elsewhere.
            report_link(builder, path)
    for file in log.read.values():
        report_encoding(builder, file.path)
    reasons_seen = set()
    for skip in log.skipped.values():
        if not skip.file.imported and log.is_lost(skip, builder.disk.real(skip.file.path)):
            _report_skip(builder, launch, skip, is_first=skip.reason not in reasons_seen)
            reasons_seen.add(skip.reason)
    for path in log.misnamed:
        _check_misnamed_rule(builder, log, path)
    root = builder.naming.root
    # Only these folders are searched, because a claude.md elsewhere may be a page of documentation.
    for folder in (root, paths.child(root, ".claude"), paths.child(builder.working_dir, ".claude")):
        _check_names(builder, log, folder)
    if launch.config_dir:
        _check_global_file(builder, launch, launch.config_dir)
    for folder in launch.added_dirs:
        _check_added_folder(builder, launch, log, folder)


def _report_skip(builder: ContextBuilder, launch: Launch, skip: Skip, *, is_first: bool) -> None:
    """A reason that applies to many files at once is reported only for the first."""
    file, path, reason = skip.file, skip.file.path, skip.reason
    is_global = paths.parent(path) == launch.config_dir and paths.name(path) == CLAUDE_MD.pattern
    if reason is SkipReason.SIZE:
        effect, fix = "The model gets none of this file", "Cut it down, or split it into several files."
        cause = f"it has {builder.disk.size(path):,} bytes, which is over 4 MiB"
        builder.report(Code.NEVER_LOADS, path, "size", effect, fix, cause=cause)
    elif reason is SkipReason.EXTENSION:
        cause = f"it links to a .{paths.extension(file.name)} file"
        fix = "Give the link's target the extension .md, or copy its text."
        builder.report(Code.NEVER_LOADS, path, "link", "This rule never loads", fix, cause=cause)
    elif reason is SkipReason.SWITCH and is_first:
        effect, fix = "The model gets neither this file nor any other", f"Turn {launch.no_files_switch} off."
        builder.report(Code.NEVER_LOADS, path, "switch", effect, fix, cause=skip.clause, hint=True)
    elif reason in (SkipReason.SETTING_SOURCES, SkipReason.EXCLUDED) and is_global:
        fix = "Narrow the pattern to the files it is for." if skip.exclusion else "Add `user` to setting-sources."
        builder.report(Code.NEVER_LOADS, path, "global", _GLOBAL_FILE_IS_LOST, fix, cause=skip.clause, hint=True)
    elif reason is SkipReason.DENIED and skip.exclusion:
        _report_denied(builder, launch, path, skip.exclusion)
    elif (
        reason is SkipReason.UNAPPROVED
        and is_first
        and file.origin is not Origin.ADDED
        and builder.is_in_repository(file.name)
    ):
        link = next(filter(builder.disk.is_link, paths.upward(path)), path)
        effect = f"{in_a_subfolder(builder)}, rules that are reached through a link like this one do not load"
        fix = "Run the agent from the repository's root, or keep the real files in .claude/rules."
        builder.report(Code.NEVER_LOADS, link, "subfolder", effect, fix, cause="they are outside the working directory")


def _report_denied(builder: ContextBuilder, launch: Launch, path: str, denial: Exclusion) -> None:
    folder = holder(path, (".claude",)) or paths.parent(path)
    is_nested = paths.is_within(folder, builder.working_dir) and folder != builder.working_dir
    if is_nested and launch.exclusions.denied(builder, paths.child(folder, "any.file")):
        return  # The model can read nothing in the folder, so it needs no instructions for it.
    shown, settings_file = builder.show(path), denial.settings_file
    effect = f"Denying `{denial.rule}` also keeps instructions from the model, such as {shown}"
    fix = f"Narrow the rule so that it does not match {shown}."
    line = line_with(builder, settings_file, f'"{denial.rule}"') if settings_file else None
    builder.report(Code.NEVER_LOADS, settings_file or path, f"pattern:{denial.rule}", effect, fix, line=line)


def _check_misnamed_rule(builder: ContextBuilder, log: ReadLog, path: str) -> None:
    if not is_document(path) or is_about_its_folder(path):
        return
    extension = paths.extension(path)
    right = f"{path[: -len(extension)]}md"
    if builder.disk.real(path) in log.read or builder.disk.kind(right):
        return
    fix = f"Rename it to `{paths.name(right)}`"
    if b"\nglobs:" in builder.peek(path) and b"\npaths:" not in builder.peek(path):
        fix += ", and its `globs` to `paths`"
    report_wrong_ending(builder, path, [".md"], f"{fix}.", hint=extension not in kinds.MARKDOWN)


def _check_names(builder: ContextBuilder, log: ReadLog, folder: str) -> None:
    spellings = {name.lower(): name for name in INSTRUCTION_FILE_NAMES}
    names = builder.disk.names(folder)
    for name in names:
        right, path = spellings.get(name.lower()), paths.child(folder, name)
        if not right or not builder.disk.is_file(path):
            continue
        read = log.read.get(builder.disk.real(path))
        if read and (read.imported or read.path != path):
            continue  # It loads through an import or a link.
        if right == LOCAL_CLAUDE_MD.pattern and paths.name(folder) == ".claude":
            effect, cause = "This file does not load at startup", "it is not looked for inside .claude"
            builder.report(Code.NEVER_LOADS, path, "folder", effect, "Move it one folder up.", cause=cause)
        elif right not in names and not read:
            report_wrong_case(builder, path, right, hint=right == AGENTS_MD.pattern)


def _check_global_file(builder: ContextBuilder, launch: Launch, config_dir: str) -> None:
    disk = builder.disk
    path, local = paths.child(config_dir, CLAUDE_MD.pattern), paths.child(config_dir, LOCAL_CLAUDE_MD.pattern)
    local_status = builder.status_of(local)
    if local_status and local_status.status is Status.IGNORED:
        cause, fix = "there is no global CLAUDE.local.md", f"Move its text into {builder.show(path)}."
        builder.report(Code.NEVER_LOADS, local, "name", "This file never loads", fix, cause=cause)
    replaced = paths.child(launch.replaced_config_dir, CLAUDE_MD.pattern) if launch.replaced_config_dir else None
    if replaced and disk.is_file(replaced) and not disk.kind(path):
        cause, fix = "CLAUDE_CONFIG_DIR replaces its folder", f"Copy or link it to {builder.show(path)}."
        builder.report(Code.NEVER_LOADS, replaced, "folder", _GLOBAL_FILE_IS_LOST, fix, cause=cause, hint=True)
    if disk.size(path) <= LARGEST_FILE and whole_text(builder, path).strip() and not peek_document(builder, path).text:
        effect, cause = "Your global file gives the model nothing", "all of it is front matter or comments"
        fix = "Move the text out of the comments."
        builder.report(Code.NEVER_LOADS, path, "blank", effect, fix, cause=cause, line=1, hint=True)


def _check_added_folder(builder: ContextBuilder, launch: Launch, log: ReadLog, folder: str) -> None:
    if paths.is_within(folder, builder.working_dir) or paths.is_within(builder.working_dir, folder):
        return
    files = [file for file in log.read.values() if file.origin is Origin.ADDED and paths.is_within(file.path, folder)]
    if files and not launch.is_on(ADDED_VARIABLE):
        effect, cause = "No instruction file of this added folder loads", f"{ADDED_VARIABLE} is off"
        builder.report(Code.NEVER_LOADS, files[0].path, "added", effect, f"Set {ADDED_VARIABLE}=1.", cause=cause)
        return
    for file in files:
        if file.scope:
            effect, cause = "This rule never loads", "reading a file in an added folder loads no scoped rule"
            fix = "Remove `paths`, or run the agent from that folder."
            builder.report(Code.NEVER_LOADS, file.path, "added", effect, fix, cause=cause, line=file.scope_line)
    agents_md = paths.child(folder, AGENTS_MD.pattern)
    wanted = {*log.read, *(builder.disk.real(skip.file.path) for skip in log.skipped.values())}
    if builder.disk.is_file(agents_md) and builder.disk.real(agents_md) not in wanted:
        effect, cause = "This file never loads", "an added folder's AGENTS.md is not read"
        fix = f"Make a CLAUDE.md beside it that links to it, and set {ADDED_VARIABLE}=1."
        builder.report(Code.NEVER_LOADS, agents_md, "added", effect, fix, cause=cause, hint=True)
