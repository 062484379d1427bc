"""Explains the files that the agent has not read: which of them a view would load, and why the rest never load."""

from whatloads import paths
from whatloads.agents.copilot_cli import DOT_CLAUDE_MD, GITHUB_RULES, checks, rules
from whatloads.agents.copilot_cli.attachments import exclude_if_outside
from whatloads.agents.copilot_cli.layout import INSTRUCTIONS_OFF, Layout
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.source_table import Candidate
from whatloads.engine.sources import FileKind
from whatloads.model import Status

_PLURALS = {FileKind.SKILL: "skills", FileKind.COMMAND: "commands", FileKind.AGENT_DEFINITION: "agents"}


def explain(builder: ContextBuilder, layout: Layout) -> None:
    read_at_start = set(paths.upward(builder.working_dir))
    for candidate in builder.unread_candidates():
        if candidate.base == layout.root:
            builder.check_later(checks.check_unread, builder, candidate)
        is_source = builder.agent.id in candidate.readers
        why = _why_skipped(builder, layout, candidate, read_at_start) if is_source else _why_misnamed(candidate)
        if why:
            readers = builder.sources.who_reads(builder.agent.id, candidate.readers)
            builder.set_status(candidate.path, Status.IGNORED, why + readers)
        elif is_source and candidate.kind in (FileKind.INSTRUCTIONS, FileKind.RULE):
            _explain_nested(builder, layout, candidate)


def _explain_nested(builder: ContextBuilder, layout: Layout, candidate: Candidate) -> None:
    path = candidate.path
    if exclude_if_outside(builder, path, layout.root):
        return
    view = f"the model views a file below {builder.show(candidate.base)}"
    if layout.instructions_off:
        builder.set_status(path, Status.EXCLUDED, f"{INSTRUCTIONS_OFF}.")
    elif candidate.kind is FileKind.INSTRUCTIONS:
        builder.set_status(path, Status.WAITING, f"it is sent once {view}.")
    elif rule := rules.read(builder, path, label=path):
        builder.check_later(checks.check_rule, builder, rule, layout.root)
        if rule.parsed.is_always_on:
            reason = f"it is sent once {view}, as {rule.parsed.why_always_on}."
        else:
            reason = f"it is found once {view}, and sent for, counting from the git root, {rule.parsed.trigger}."
        builder.set_status(path, Status.WAITING, reason, line=rule.parsed.line, text=rule.parsed.document.text)


def _why_misnamed(candidate: Candidate) -> str | None:
    """Explain a file that matches none of the agent's sources only because of its name."""
    if paths.relative(candidate.path, candidate.base).startswith(f"{GITHUB_RULES.folder}/"):
        return f"a rule's name must end in {rules.suffix_of(GITHUB_RULES)}"
    name = paths.name(candidate.path)
    if name.lower() == "skill.md" and name != "SKILL.md":
        return "a skill's file must be named SKILL.md, in that letter case"
    return None


def _why_skipped(builder: ContextBuilder, layout: Layout, candidate: Candidate, read_at_start: set[str]) -> str | None:
    """Explain a file that matches one of the agent's sources, and still never loads."""
    base = candidate.base
    if not paths.is_within(base, layout.root):
        return "it lies outside the git root of the working directory"
    if "/." in paths.relative(candidate.path, base):
        return "names that start with a dot are skipped"
    if candidate.kind is FileKind.INSTRUCTIONS:
        return _why_main_file_is_skipped(candidate, read_at_start)
    if candidate.kind is FileKind.RULE:
        is_between = base in read_at_start and base not in (layout.root, builder.working_dir)
        return "the rules of a folder between the working directory and the git root never load" if is_between else None
    if base not in read_at_start:
        return (
            f"{_PLURALS[candidate.kind]} come only from the working directory and its parents, even after a read here"
        )
    if candidate.kind is FileKind.SKILL:
        return "a SKILL.md in a folder above it hides it"
    return "commands in subfolders are not read" if candidate.kind is FileKind.COMMAND else None


def _why_main_file_is_skipped(candidate: Candidate, read_at_start: set[str]) -> str | None:
    path, base = candidate.path, candidate.base
    if base in read_at_start:
        if paths.relative(path, base) == DOT_CLAUDE_MD.pattern:
            return f"{DOT_CLAUDE_MD.pattern} loads from every folder but the git root and the working directory"
        return "a file of the same name in another letter case is read instead"
    if paths.name(base) in (".github", ".claude") and paths.parent(base) in read_at_start:
        return f"{paths.name(path)} is not looked for in {paths.name(base)}, unless the model views a file there"
    return None
