"""How `applyTo`, or under `.claude/rules` `paths`, scopes a rule."""

from whatloads import paths
from whatloads.agents.copilot_vscode import document, ladder, rules
from whatloads.engine.scoping import Reach, Role, RuleLocation, Scope, Scoping, agents_root, looked_in
from whatloads.formats.globs import dialects, vscode
from whatloads.model import Context


def _read(path: str, data: bytes) -> Scope:
    rule = rules.as_rule(path, document.parse(data))
    header, key = rule.document.header, rule.key
    line = header.lines.get(key)
    patterns = tuple(vscode.patterns(rule.value))
    if not patterns:
        return Scope(key, line, (), Reach.NEVER, rules.why_no_pattern(rule))
    if header.strings(key) is None:
        return Scope(key, line, (), Reach.ALWAYS, rules.why_unscoped(rule.document))
    if everything := next((pattern for pattern in patterns if pattern in vscode.EVERYTHING), None):
        why = f'{key} "{everything}" (line {line}) applies even with nothing attached'
        return Scope(key, line, patterns, Reach.ALWAYS, why)
    return Scope(key, line, patterns, Reach.MATCHING)


def _standing(context: Context, path: str) -> RuleLocation | None:
    if document.kind(path) != "rule":
        return None
    is_main_file = paths.name(path) == "copilot-instructions.md" and not looked_in(context, path, ladder.RULES.title)
    return None if is_main_file else RuleLocation(Role.RULE)


SCOPING = Scoping(dialects.VSCODE, _read, agents_root, ".github/instructions/{}.instructions.md", _standing)
