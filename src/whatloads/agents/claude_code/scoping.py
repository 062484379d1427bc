"""Tells the glob tools how `paths` scopes a rule or a skill."""

from whatloads import paths
from whatloads.agents.claude_code import RULES, framing, lookup_groups, skill_files
from whatloads.agents.claude_code.document import parse_definition, parse_document
from whatloads.engine.scoping import Reach, Role, RuleLocation, Scope, Scoping, holder, looked_in
from whatloads.formats.globs import claude, dialects
from whatloads.model import Context


def _read_scope(path: str, data: bytes) -> Scope:
    parsed = parse_definition(data)
    patterns = tuple(claude.patterns(parsed.header.values.get("paths")))
    scope = Scope("paths", parsed.header.lines.get("paths"), patterns, Reach.MATCHING)
    if _is_skill(path) and skill_files.hides_from_model(parsed.header):
        return scope._replace(reach=Reach.NEVER, why="disable-model-invocation keeps it out of the listing")
    if parsed.scope:
        return scope
    if _is_skill(path) and not parsed.header.error:
        return scope._replace(reach=Reach.ALWAYS, why="paths does not narrow it, so it is always listed")
    return scope._replace(reach=Reach.ALWAYS, why=framing.why_unscoped(parse_document(data)))


def _base(context: Context, path: str) -> str:
    """Return the folder from which a file's patterns count."""
    if _is_skill(path) or looked_in(context, path, lookup_groups.GLOBAL.title):
        return context.scenario.working_dir
    return holder(path, (RULES.folder,)) or context.scenario.working_dir


def _location(context: Context, path: str) -> RuleLocation | None:
    working_dir = context.scenario.working_dir
    if _is_skill(path):
        # A skill below the working directory is listed by any read there, whatever its paths say.
        is_at_start = looked_in(context, path, lookup_groups.SKILLS.title)
        return RuleLocation(Role.SKILL, matches_in=working_dir) if is_at_start else None
    if not path.endswith(".md"):
        return None
    if looked_in(context, path, lookup_groups.GLOBAL.title):
        return RuleLocation(Role.RULE, matches_in=working_dir)
    if (folder := holder(path, (RULES.folder,))) is None:
        return None
    is_nested = folder != working_dir and paths.is_within(folder, working_dir)
    return RuleLocation(Role.RULE, folder if is_nested else "", working_dir)


def _is_skill(path: str) -> bool:
    return paths.name(path) == "SKILL.md" and f"/{RULES.folder}/" not in path


SCOPING = Scoping(dialects.CLAUDE, _read_scope, _base, RULES.folder + "/{}.md", _location)
