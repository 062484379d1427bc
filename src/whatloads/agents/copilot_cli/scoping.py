"""How `applyTo`, or else `paths`, scopes a rule."""

from whatloads import paths
from whatloads.agents.copilot_cli import CLAUDE_RULES, GITHUB_RULES, PROJECT_RULES, lookup_groups, rules
from whatloads.engine.scoping import Reach, Role, RuleLocation, Scope, Scoping, agents_root, holder, looked_in
from whatloads.formats.globs import dialects
from whatloads.model import Context

_SUFFIX = rules.suffix_of(GITHUB_RULES)
_SUFFIX_BY_FOLDER = {source.folder: rules.suffix_of(source) for source in PROJECT_RULES}


def _scope(path: str, data: bytes) -> Scope:
    rule = rules.parse(data)
    # Under .claude/rules, `paths` is the key that the folder's other readers know too.
    key = "paths" if rule.line is None and f"/{CLAUDE_RULES.folder}/" in path else rule.key
    if rule.is_always_on:
        return Scope(key, rule.line, rule.patterns, Reach.ALWAYS, rule.why_always_on)
    return Scope(key, rule.line, rule.patterns, Reach.MATCHING)


def _location(context: Context, path: str) -> RuleLocation | None:
    lowercase = path.lower()
    owner = holder(path, [folder for folder, suffix in _SUFFIX_BY_FOLDER.items() if lowercase.endswith(suffix)])
    if owner is None and not lowercase.endswith(_SUFFIX):
        return None
    if looked_in(context, path, lookup_groups.RULES.title):
        return RuleLocation(Role.RULE)
    if owner is None or paths.is_within(context.scenario.working_dir, owner):
        return None
    return RuleLocation(Role.RULE, nested_in=owner)


SCOPING = Scoping(dialects.COPILOT_CLI, _scope, agents_root, f"{GITHUB_RULES.folder}/{{}}{_SUFFIX}", _location)
