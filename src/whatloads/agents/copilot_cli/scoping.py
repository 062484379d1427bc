"""How `applyTo`, or else `paths`, scopes a rule."""

from functools import lru_cache

from whatloads import paths
from whatloads.agents.copilot_cli import ladder, rules
from whatloads.engine.scoping import Reach, Role, RuleLocation, Scope, Scoping, agents_root, holder, looked_in
from whatloads.formats.globs import dialects
from whatloads.model import Context


def _read(path: str, data: bytes) -> Scope:
    found = rules.scope_of(data)
    # Under .claude/rules, paths is the key that the folder's other readers know too.
    key = "paths" if found.line is None and "/.claude/rules/" in path else found.key
    if found.is_always_on:
        return Scope(key, found.line, found.patterns, Reach.ALWAYS, rules.why_always_on(found))
    return Scope(key, found.line, found.patterns, Reach.MATCHING)


def _standing(context: Context, path: str) -> RuleLocation | None:
    folder = _holder(path)
    if folder is None and not path.lower().endswith(rules.SUFFIX):
        return None
    if looked_in(context, path, ladder.RULES.title):
        return RuleLocation(Role.RULE)
    if folder is None or paths.is_within(context.scenario.working_dir, folder):
        return None
    return RuleLocation(Role.RULE, folder)


@lru_cache(maxsize=4096)
def _holder(path: str) -> str | None:
    return holder(path, (name for name, suffix in rules.RULE_FOLDERS.items() if path.lower().endswith(suffix)))


SCOPING = Scoping(dialects.COPILOT_CLI, _read, agents_root, ".github/instructions/{}.instructions.md", _standing)
