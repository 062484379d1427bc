"""The repository's other files: those that a read would bring, and why the rest never come."""

from whatloads import paths
from whatloads.agents.copilot_cli import audit, rules
from whatloads.agents.copilot_cli.layout import SWITCHED_OFF, Layout
from whatloads.agents.copilot_cli.reading import leaves_root
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.source_table import Candidate
from whatloads.engine.sources import FileKind
from whatloads.model import Status

_PLURALS = {FileKind.SKILL: "skills", FileKind.COMMAND: "commands", FileKind.AGENT_DEFINITION: "agents"}


def explain(builder: ContextBuilder, where: Layout) -> None:
    at_start = set(paths.upward(builder.working_dir))
    for candidate in builder.unread_candidates():
        if builder.audit and candidate.base == where.root:
            audit.skipped(builder, candidate)
        if reason := _why_never(builder, where, candidate, at_start):
            builder.set_status(
                candidate.path, Status.IGNORED, reason + builder.sources.who_reads(builder.agent.id, candidate.readers)
            )
        elif builder.agent.id in candidate.readers and candidate.kind in (FileKind.INSTRUCTIONS, FileKind.RULE):
            _judge_nested(builder, where, candidate)


def _judge_nested(builder: ContextBuilder, where: Layout, candidate: Candidate) -> None:
    path, base = candidate.path, candidate.base
    trigger = f"the model views a file below {builder.show(base)}"
    if leaves_root(builder, where, path):
        return
    if where.instructions_off:
        builder.set_status(path, Status.EXCLUDED, f"{SWITCHED_OFF}.")
    elif candidate.kind is FileKind.INSTRUCTIONS:
        builder.set_status(path, Status.WAITING, f"it is sent once {trigger}.")
    elif rule := rules.read(builder, path, path):
        scope = rule.scope
        reason = f"it is sent once {trigger}, as {rules.why_always_on(scope)}."
        if not scope.is_always_on:
            reason = f"it is found once {trigger}, and sent for, counting from the git root, {rules.awaited(scope)}."
        builder.set_status(path, Status.WAITING, reason, line=scope.line, text=scope.document.whole)


def _why_never(builder: ContextBuilder, where: Layout, candidate: Candidate, at_start: set[str]) -> str | None:
    path, base = candidate.path, candidate.base
    inside = paths.relative(path, base)
    if builder.agent.id not in candidate.readers:
        if inside.startswith(".github/instructions/"):
            return f"a rule's name must end in {rules.SUFFIX}"
        is_misspelt = paths.name(path).lower() == "skill.md" and paths.name(path) != "SKILL.md"
        return "a skill's file must be named SKILL.md, in that letter case" if is_misspelt else None
    if not paths.is_within(base, where.root):
        return "it lies outside the git root of the start folder"
    if "/." in inside:
        return "names that start with a dot are skipped"
    if candidate.kind is FileKind.INSTRUCTIONS:
        return _why_no_main_file(candidate, at_start)
    if candidate.kind is FileKind.RULE:
        between = base in at_start and base not in (where.root, builder.working_dir)
        return "the rules of a folder between the start folder and the git root never load" if between else None
    if base not in at_start:
        return f"{_PLURALS[candidate.kind]} come only from the start folder and its parents, even after a read here"
    if candidate.kind is FileKind.SKILL:
        return "a SKILL.md in a folder above it hides it"
    return "commands in subfolders are not read" if candidate.kind is FileKind.COMMAND else None


def _why_no_main_file(candidate: Candidate, at_start: set[str]) -> str | None:
    path, base = candidate.path, candidate.base
    if base in at_start:
        if paths.relative(path, base) == ".claude/CLAUDE.md":
            return ".claude/CLAUDE.md loads from every folder but the git root and the start folder"
        return "a file of the same name in another letter case is read instead"
    if paths.name(base) in (".github", ".claude") and paths.parent(base) in at_start:
        return f"{paths.name(path)} is not looked for in {paths.name(base)}, unless the model views a file there"
    return None
