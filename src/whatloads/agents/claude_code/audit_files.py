"""Instruction files that never arrive, or arrive as noise."""

from whatloads import paths
from whatloads.agents.claude_code.exclusions import Exclusions
from whatloads.agents.claude_code.instructions import ADDED_VARIABLE
from whatloads.agents.claude_code.launch import Launch
from whatloads.agents.claude_code.reader import LARGEST_FILE, as_read
from whatloads.agents.claude_code.trail import Bar, Refusal, Trail
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.problems.authors import is_about_its_folder, is_document
from whatloads.engine.problems.files import report_encoding, report_link
from whatloads.engine.problems.misplaced import report_wrong_case, report_wrong_ending
from whatloads.engine.problems.text import line_with, whole_text
from whatloads.engine.scoping import holder
from whatloads.formats import kinds
from whatloads.model import Code

_NAMES = ("CLAUDE.md", "CLAUDE.local.md", "AGENTS.md")


def report_all(builder: ContextBuilder, launch: Launch, trail: Trail, exclusions: Exclusions) -> None:
    for path in trail.tried:
        if paths.name(path) != "CLAUDE.local.md":  # a personal file may well be kept elsewhere
            report_link(builder, path)
    for entry in trail.read.values():
        report_encoding(builder, entry.path)
    refusals = [refusal for refusal in trail.refused.values() if not refusal.entry.importer]
    met = set()
    for refusal in refusals:
        if builder.disk.real(refusal.entry.path) not in trail.read:
            _report_refusal(builder, launch, exclusions, refusal, is_first=refusal.bar not in met)
            met.add(refusal.bar)
    for path in trail.misnamed:
        _report_misnamed_rule(builder, trail, path)
    _report_wrong_names(builder, trail)
    _report_global_file(builder, launch)
    for folder in launch.added:
        _report_added(builder, launch, trail, folder)


def _report_refusal(
    builder: ContextBuilder, launch: Launch, exclusions: Exclusions, refusal: Refusal, *, is_first: bool
) -> None:
    entry, bar, reason, settings_file = refusal
    path, shown = entry.path, builder.show(entry.path)
    is_global = paths.parent(path) == launch.config and paths.name(path) == "CLAUDE.md"
    if bar is Bar.SIZE:
        message = (
            f"The model gets none of this file, because it has {builder.disk.size(path):,} bytes, which is over 4 MiB."
        )
        builder.report(Code.NEVER_LOADS, path, "size", message, "Cut it down, or split it into several files.")
    elif bar is Bar.EXTENSION:
        message = f"This rule never loads, because it links to a .{paths.extension(entry.name)} file."
        builder.report(
            Code.NEVER_LOADS, path, "link", message, "Give the link's target the extension .md, or copy its text."
        )
    elif bar is Bar.SWITCH and is_first:
        message = f"The model gets neither this file nor any other, because {reason}."
        builder.report(Code.NEVER_LOADS, path, "switch", message, f"Turn {launch.files_off} off.", hint=True)
    elif bar in (Bar.SOURCE, Bar.EXCLUDED) and is_global:
        fix = "Add `user` to setting-sources." if bar is Bar.SOURCE else "Narrow the pattern to the files it is for."
        builder.report(
            Code.NEVER_LOADS, path, "global", f"Your global file never loads, because {reason}.", fix, hint=True
        )
    elif bar is Bar.DENIED and not _whole_folder_is_denied(builder, exclusions, path):
        rule = reason.partition(" denies ")[2].removeprefix("every ")
        message = f"Denying `{rule}` also keeps instructions from the model, such as {shown}."
        line = line_with(builder, settings_file, f'"{rule}"') if settings_file else None
        fix = f"Narrow the rule so that it spares {shown}."
        builder.report(Code.NEVER_LOADS, settings_file or path, f"pattern:{rule}", message, fix, line=line)
    elif bar is Bar.UNAPPROVED and is_first and entry.source != "added" and builder.is_in_repository(entry.name):
        linked = next((place for place in paths.upward(path) if builder.disk.is_link(place)), path)
        message = (
            f"In a session started in a subfolder such as {builder.show(builder.working_dir)}/, "
            "rules that are reached through a link like this one do not load, as they lie outside the start folder."
        )
        fix = "Start sessions at the repository's root, or keep the real files in .claude/rules."
        builder.report(Code.NEVER_LOADS, linked, "subfolder", message, fix)


def _whole_folder_is_denied(builder: ContextBuilder, exclusions: Exclusions, path: str) -> bool:
    """Then its instructions have nothing left to speak of."""
    folder = holder(path, (".claude",)) or paths.parent(path)
    is_nested = paths.is_within(folder, builder.working_dir) and folder != builder.working_dir
    return is_nested and exclusions.denied(paths.child(folder, "any.file")) is not None


def _report_misnamed_rule(builder: ContextBuilder, trail: Trail, path: str) -> None:
    extension = paths.extension(path)
    right = f"{path[: -len(extension)]}md"
    if not is_document(path) or is_about_its_folder(path):
        return
    if builder.disk.real(path) not in trail.read and not builder.disk.kind(right):
        fix = f"Rename it to `{paths.name(right)}`" + ", and its `globs` to `paths`" * (
            b"\nglobs:" in builder.peek(path)
        )
        report_wrong_ending(builder, path, [".md"], f"{fix}.", hint=extension not in kinds.MARKDOWN)


def _report_wrong_names(builder: ContextBuilder, trail: Trail) -> None:
    """Only where a page of documentation would not lie."""
    for folder in (
        builder.naming.root,
        paths.child(builder.naming.root, ".claude"),
        paths.child(builder.working_dir, ".claude"),
    ):
        names = builder.disk.names(folder)
        for name in names:
            path = paths.child(folder, name)
            right = next((right for right in _NAMES if right.lower() == name.lower()), None)
            known = trail.read.get(builder.disk.real(path))
            if not right or (known and (known.depth or known.path != path)) or not builder.disk.is_file(path):
                continue
            if right == "CLAUDE.local.md" and paths.name(folder) == ".claude":
                message = "This file does not load at the start, because it is not looked for inside .claude."
                builder.report(Code.NEVER_LOADS, path, "folder", message, "Move it one folder up.")
            elif right not in names and not known:
                report_wrong_case(builder, path, right, hint=right == "AGENTS.md")


def _report_global_file(builder: ContextBuilder, launch: Launch) -> None:
    if not launch.config:
        return
    path = paths.child(launch.config, "CLAUDE.md")
    if builder.disk.is_file(local := paths.child(launch.config, "CLAUDE.local.md")) and not builder.status_of(local):
        message = "This file never loads, because there is no global CLAUDE.local.md."
        builder.report(Code.NEVER_LOADS, local, "name", message, f"Move its text into {builder.show(path)}.")
    old = launch.replaced_config and paths.child(launch.replaced_config, "CLAUDE.md")
    if old and builder.disk.is_file(old) and not builder.disk.kind(path):
        message = "Your global file never loads, because CLAUDE_CONFIG_DIR replaces its folder."
        builder.report(Code.NEVER_LOADS, old, "folder", message, f"Copy or link it to {builder.show(path)}.", hint=True)
    if (
        builder.disk.size(path) <= LARGEST_FILE
        and whole_text(builder, path).strip()
        and not as_read(builder, path).text
    ):
        message = "Your global file gives the model nothing, because all of it is front matter or comments."
        builder.report(
            Code.NEVER_LOADS, path, "blank", message, "Move the text out of the comments.", line=1, hint=True
        )


def _report_added(builder: ContextBuilder, launch: Launch, trail: Trail, folder: str) -> None:
    if paths.is_within(folder, builder.working_dir) or paths.is_within(builder.working_dir, folder):
        return
    entries = [
        entry for entry in trail.read.values() if entry.source == "added" and paths.is_within(entry.path, folder)
    ]
    if entries and not launch.is_on(ADDED_VARIABLE):
        message = f"No instruction file of this added folder loads, because {ADDED_VARIABLE} is off."
        builder.report(Code.NEVER_LOADS, entries[0].path, "added", message, f"Set {ADDED_VARIABLE}=1.")
        return
    for entry in entries:
        if entry.scope:
            message = "This rule never loads, because a read in an added folder brings no scoped rule."
            fix = "Remove `paths`, or start the session in that folder."
            builder.report(
                Code.NEVER_LOADS, entry.path, "added", message, fix, line=entry.document.header.lines.get("paths")
            )
    shared = paths.child(folder, "AGENTS.md")
    wanted = {*trail.read, *(builder.disk.real(path) for path, _ in trail.refused)}
    if builder.disk.is_file(shared) and builder.disk.real(shared) not in wanted:
        fix = f"Make a CLAUDE.md beside it that links to it, and set {ADDED_VARIABLE}=1."
        message = "This file never loads, because an added folder's AGENTS.md is not read."
        builder.report(Code.NEVER_LOADS, shared, "added", message, fix, hint=True)
