"""How `paths` scopes a rule or a skill."""

from whatloads import paths
from whatloads.agents.claude_code import framing, ladder, skill_files
from whatloads.agents.claude_code.document import definition, document
from whatloads.engine.scoping import Reach, Role, RuleLocation, Scope, Scoping, holder, looked_in
from whatloads.formats.globs import claude, dialects
from whatloads.model import Context

_RULES = (".claude/rules",)


def _read(path: str, data: bytes) -> Scope:
    found = definition(data)
    patterns = tuple(claude.patterns(found.header.values.get("paths")))
    scope = Scope("paths", found.header.lines.get("paths"), patterns, Reach.MATCHING)
    if _is_skill(path) and skill_files.hides_from_model(found):
        return scope._replace(reach=Reach.NEVER, why="disable-model-invocation keeps it out of the listing")
    if found.scope:
        return scope
    if _is_skill(path) and not found.header.fault:
        return scope._replace(reach=Reach.ALWAYS, why="paths does not narrow it, so it is always listed")
    return scope._replace(reach=Reach.ALWAYS, why=framing.why_unscoped(document(data)).removesuffix("."))


def _base(context: Context, path: str) -> str:
    if _is_skill(path) or looked_in(context, path, ladder.GLOBAL.title):
        return context.scenario.working_dir
    return holder(path, _RULES) or context.scenario.working_dir


def _standing(context: Context, path: str) -> RuleLocation | None:
    start = context.scenario.working_dir
    if _is_skill(path):
        # A skill below the start folder is listed by any read there, whatever its paths say.
        return RuleLocation(Role.SKILL, matches_in=start) if looked_in(context, path, ladder.SKILLS.title) else None
    if not path.endswith(".md"):
        return None
    if looked_in(context, path, ladder.GLOBAL.title):
        return RuleLocation(Role.RULE, matches_in=start)
    if (folder := holder(path, _RULES)) is None:
        return None
    return RuleLocation(Role.RULE, folder if folder != start and paths.is_within(folder, start) else "", start)


def _is_skill(path: str) -> bool:
    return paths.name(path) == "SKILL.md" and "/.claude/rules/" not in path


SCOPING = Scoping(dialects.CLAUDE, _read, _base, ".claude/rules/{}.md", _standing)
