"""How any of four keys scopes an instruction file."""

from functools import partial

from whatloads import paths
from whatloads.agents.intent import instructions
from whatloads.agents.intent.layout import Layout
from whatloads.engine.scoping import Reach, Role, RuleLocation, Scope, Scoping, agents_root
from whatloads.formats import front_matter
from whatloads.formats.globs import dialects
from whatloads.model import Context

_USUAL_KEYS = {"/.claude/rules": "paths", "/.cursor/rules": "globs"}
"""For a file that has none yet, the key that the folder's other readers know too."""


def of(layout: Layout) -> Scoping:
    return Scoping(dialects.INTENT, _read, agents_root, ".agents/instructions/{}.md", partial(_standing, layout))


def _read(path: str, data: bytes) -> Scope:
    header = front_matter.read(data)[0]
    found = instructions.patterns_of(header)
    keys = [pattern.key for pattern in found] + [key for key in instructions.PATTERN_KEYS if key in header.values]
    keys += [key for folder, key in _USUAL_KEYS.items() if paths.parent(path).endswith(folder)]
    key = keys[0] if keys else instructions.PATTERN_KEYS[0]
    line = header.lines.get(key)
    patterns = tuple(pattern.text for pattern in found)
    if header.fault:
        why = f"its front matter is not YAML ({header.fault})"
    elif instructions.always_applies(header):
        why = f"alwaysApply is true (line {header.lines['alwaysApply']})"
    elif not patterns:
        why = f"{key} (line {line}) is empty" if line else "it has no patterns"
    else:
        return Scope(key, line, patterns, Reach.MATCHING)
    return Scope(key, line, patterns, Reach.ALWAYS, why)


def _standing(layout: Layout, context: Context, path: str) -> RuleLocation | None:
    root = agents_root(context)
    if any(path == paths.child(root, name) for name in layout.single_files):
        return RuleLocation(Role.MAIN_FILE)
    if any(paths.parent(path) == paths.child(root, name) for name, _ in layout.rule_folders):
        return RuleLocation(Role.RULE)
    return None
