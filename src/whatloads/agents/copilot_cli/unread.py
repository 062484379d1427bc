"""Explains the files that the agent has not read: which of them a view would load, and why the rest never load."""

from collections.abc import Iterable

from whatloads import paths
from whatloads.agents.copilot_cli import (
    AGENTS_MD,
    DOT_CLAUDE_MD,
    GITHUB_AGENTS,
    GITHUB_SKILLS,
    MAIN_FILES,
    PROJECT_AGENTS,
    PROJECT_RULES,
    PROJECT_SKILLS,
    USER_INSTRUCTIONS,
    checks,
    rules,
)
from whatloads.agents.copilot_cli.attachments import exclude_if_outside
from whatloads.agents.copilot_cli.layout import EXTRA_FOLDERS_VARIABLE, INSTRUCTIONS_OFF, Layout, in_home
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.scanning import matching_files
from whatloads.engine.source_table import Candidate
from whatloads.engine.sources import FileKind, Source
from whatloads.engine.unread import mark_ignored
from whatloads.model import Status


def explain(builder: ContextBuilder, layout: Layout) -> None:
    read_at_start = set(paths.upward(builder.working_dir))
    for candidate in builder.unread_candidates():
        if candidate.base == layout.root:
            builder.check_later(checks.check_unread, builder, candidate)
        is_source = builder.agent.id in candidate.readers
        why = _why_skipped(builder, layout, candidate, read_at_start) if is_source else None
        if is_source and not why and candidate.kind in (FileKind.INSTRUCTIONS, FileKind.RULE):
            _explain_nested(builder, layout, candidate)
        else:
            mark_ignored(builder, candidate, why)
    if builder.explain_unread:
        _explain_outside(builder, layout)


def _explain_outside(builder: ContextBuilder, layout: Layout) -> None:
    """Explain the files outside the repository that lie in or near a place where the agent looks."""
    user_home = builder.machine.home
    for folder in layout.extra_folders:
        _ignore(
            builder, folder, MAIN_FILES, f"{EXTRA_FOLDERS_VARIABLE} adds only a folder's rules, and names its AGENTS.md"
        )
    for folder in layout.added_folders:
        sources = (*MAIN_FILES, *PROJECT_RULES, *PROJECT_SKILLS, *PROJECT_AGENTS)
        unread = [source for source in sources if source not in (GITHUB_SKILLS, GITHUB_AGENTS)]
        _ignore(builder, folder, unread, "add-dir adds only a folder's .github/skills and .github/agents")
    if user_home and layout.copilot_home:
        why = (
            f"your own instructions are read only from {builder.show(in_home(layout.copilot_home, USER_INSTRUCTIONS))}"
        )
        _ignore(builder, user_home, MAIN_FILES, why)
        for folder in (layout.copilot_home, paths.child(user_home, ".agents")):
            _ignore(builder, folder, [AGENTS_MD], why)
    top = (
        "the git root" if builder.disk.git_root(layout.root) else "the working directory, which is in no git repository"
    )
    for folder in paths.upward(builder.naming.root)[1:]:
        if folder != user_home:
            _ignore(builder, folder, (*MAIN_FILES, *PROJECT_SKILLS, *PROJECT_AGENTS), f"it is above {top}")


def _ignore(builder: ContextBuilder, root: str, sources: Iterable[Source], why: str) -> None:
    for source in sources:
        place = source.folder_in(root)
        if not builder.disk.kind(place):
            continue
        for path in matching_files(builder, place, source.names) if source.names else [place]:
            builder.set_status(path, Status.IGNORED, f"{why}.")


def _explain_nested(builder: ContextBuilder, layout: Layout, candidate: Candidate) -> None:
    path = candidate.path
    if exclude_if_outside(builder, path, layout.root):
        return
    view = f"the model views a file below {builder.show(candidate.base)}"
    if layout.instructions_off:
        builder.set_status(path, Status.EXCLUDED, f"{INSTRUCTIONS_OFF}.")
    elif candidate.kind is FileKind.INSTRUCTIONS:
        builder.set_status(path, Status.WAITING, f"it is sent once {view}. {rules.NOT_ON_A_WRITE}")
    elif rule := rules.read(builder, path, label=path):
        builder.check_later(checks.check_rule, builder, rule, layout.root)
        if rule.parsed.is_always_on:
            reason = f"it is sent once {view}, because {rule.parsed.why_always_on}."
        else:
            reason = (
                f"it is found once {view}, and is then sent for {rule.parsed.trigger}. Patterns are relative to "
                "the git root."
            )
        reason += f" {rules.NOT_ON_A_WRITE}"
        builder.set_status(path, Status.WAITING, reason, line=rule.parsed.line, text=rule.parsed.document.text)


def _why_skipped(builder: ContextBuilder, layout: Layout, candidate: Candidate, read_at_start: set[str]) -> str | None:
    """Explain a file that matches one of the agent's sources, and still never loads."""
    base = candidate.base
    if not paths.is_within(base, layout.root):
        return "it is outside the git root of the working directory"
    if "/." in paths.relative(candidate.path, base):
        return "names that start with a dot are skipped"
    if candidate.kind is FileKind.INSTRUCTIONS:
        return _why_main_file_is_skipped(candidate, read_at_start)
    if candidate.kind is FileKind.RULE:
        is_between = base in read_at_start and base not in (layout.root, builder.working_dir)
        return "the rules of a folder between the working directory and the git root never load" if is_between else None
    if candidate.kind is FileKind.SKILL and base in read_at_start:
        return "a SKILL.md in a folder above it hides it"
    return None


def _why_main_file_is_skipped(candidate: Candidate, read_at_start: set[str]) -> str | None:
    path, base = candidate.path, candidate.base
    if base in read_at_start:
        if paths.relative(path, base) == DOT_CLAUDE_MD.pattern:
            return f"{DOT_CLAUDE_MD.pattern} loads from every folder but the git root and the working directory"
        return "a file of the same name in another letter case is read instead"
    if paths.name(base) in (".github", ".claude") and paths.parent(base) in read_at_start:
        return f"{paths.name(path)} is not looked for in {paths.name(base)}, unless the model views a file there"
    return None
