"""Works out when a rule applies: by its `applyTo`, or by its `paths` if it lies under `.claude/rules`."""

from dataclasses import dataclass

from whatloads import paths
from whatloads.agents.copilot_vscode import document, lookup_groups, workspace_file
from whatloads.agents.copilot_vscode.document import Document
from whatloads.engine.scoping import Reach, Role, RuleLocation, Scope, Scoping, agents_root, holder, looked_in
from whatloads.engine.sources import FileKind
from whatloads.formats.globs import dialects, vscode
from whatloads.model import Context


@dataclass(frozen=True, slots=True, eq=False)
class Rule:
    path: str
    document: Document
    apply_to: str
    """Its patterns in one string, with commas between them, as the index shows them."""
    scope: Scope


def as_rule(path: str, file: Document) -> Rule:
    if document.is_claude_rule(path):
        patterns = file.header.strings("paths")
        key, apply_to = "paths", "**" if patterns is None else ", ".join(patterns)
    else:
        key, apply_to = "applyTo", file.header.string("applyTo") or ""
    return Rule(path, file, apply_to, _scope(file, key, tuple(vscode.patterns(apply_to))))


def catch_all_in(patterns: tuple[str, ...]) -> str | None:
    """Return the first pattern that makes a rule apply even with nothing attached."""
    return next((pattern for pattern in patterns if pattern in vscode.EVERYTHING), None)


def _scope(file: Document, key: str, patterns: tuple[str, ...]) -> Scope:
    line = file.header.lines.get(key)
    if not patterns:
        return Scope(key, line, (), Reach.NEVER, _why_no_pattern(file, key))
    if file.header.strings(key) is None:
        cause = f"{file.hidden_by} hides its front matter" if file.hidden_by else "it has no paths"
        return Scope(key, line, (), Reach.ALWAYS, f"{cause}, and under .claude/rules that means every request")
    if catch_all := catch_all_in(patterns):
        why = f'{key} "{catch_all}" (line {line}) applies even with nothing attached'
        return Scope(key, line, patterns, Reach.ALWAYS, why)
    return Scope(key, line, patterns, Reach.MATCHING)


def _why_no_pattern(file: Document, key: str) -> str:
    header = file.header
    if file.hidden_by:
        return f"{file.hidden_by} before the first --- hides its front matter"
    if key in header.values:
        value = header.values[key]
        if isinstance(value, dict):
            shape = "a map, because it starts with { unquoted"
        elif isinstance(value, list) and value:
            shape = "a list, but must be a string"
        else:
            shape = "empty"
        return f"{key} (line {header.lines[key]}) is {shape}"
    if header.error:
        return f"its front matter breaks off ({header.error})"
    for other_key in header.values:
        if other_key.lower() in ("applyto", "appliesto", "paths", "globs"):
            return f"it has no {key} ({other_key} means nothing here)"
    return f"it has no {key}"


def _read_scope(path: str, data: bytes) -> Scope:
    return as_rule(path, document.parse(data)).scope


def _location(context: Context, path: str) -> RuleLocation | None:
    if document.kind_of(path) is not FileKind.RULE:
        return None
    if paths.name(path) == "copilot-instructions.md" and not looked_in(context, path, lookup_groups.RULES.title):
        return None  # Outside a rule folder, this is a main file.
    return RuleLocation(Role.RULE)


def _base(context: Context, path: str) -> str:
    """Patterns match anywhere, but advice on them counts from the workspace folder for which the rule was written."""
    if context.scenario.options.get(workspace_file.OPTION.key) and paths.is_within(path, context.naming.root):
        return holder(path, (".github/instructions", ".claude/rules")) or agents_root(context)
    return agents_root(context)


SCOPING = Scoping(dialects.VSCODE, _read_scope, _base, ".github/instructions/{}.instructions.md", _location)
