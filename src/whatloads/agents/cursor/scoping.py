"""How `globs` scopes a rule, and `paths` a skill."""

from whatloads import paths
from whatloads.agents.cursor import header_file, rule_file, skills
from whatloads.engine.scoping import Reach, Role, RuleLocation, Scope, Scoping, holder
from whatloads.formats.globs import dialects
from whatloads.model import Context


def _read(path: str, data: bytes) -> Scope:
    return _of_skill(data) if _is_skill(path) else _of_rule(data)


def _of_rule(data: bytes) -> Scope:
    file = rule_file.parse(data)
    scope = Scope("globs", file.lines.get("globs"), file.patterns, Reach.MATCHING)
    if file.always:
        return scope._replace(reach=Reach.ALWAYS, why=f"alwaysApply is true (line {file.lines['alwaysApply']})")
    if file.is_unclosed:
        return scope._replace(reach=Reach.NEVER, why="no second --- closes its front matter")
    if not file.patterns:
        asker = "the model asks for it or the message names it" if file.description else "the message names it"
        return scope._replace(reach=Reach.NEVER, why=f"it has no globs, so it loads only when {asker}")
    return scope


def _of_skill(data: bytes) -> Scope:
    header = header_file.read(data)[0]
    key, patterns = skills.patterns_of(header)
    scope = Scope(key, header.lines.get(key), tuple(patterns), Reach.MATCHING)
    if skills.hides_from_model(header):
        return scope._replace(reach=Reach.NEVER, why="disable-model-invocation keeps it out of the index")
    return scope if patterns else scope._replace(reach=Reach.ALWAYS, why="it has no paths, so it is always listed")


def _nested_in(context: Context, path: str) -> str:
    start = context.scenario.working_dir
    folder = holder(path, skills.NESTED_FOLDERS if _is_skill(path) else (".cursor/rules",))
    return folder if folder and folder != start and paths.is_within(folder, start) else ""


def _base(context: Context, path: str) -> str:
    return _nested_in(context, path) or context.scenario.working_dir


def _standing(context: Context, path: str) -> RuleLocation | None:
    if _is_skill(path):
        return RuleLocation(Role.SKILL, _nested_in(context, path))
    return RuleLocation(Role.RULE, _nested_in(context, path)) if path.endswith(".mdc") else None


def _is_skill(path: str) -> bool:
    return paths.name(path) == "SKILL.md"


SCOPING = Scoping(dialects.CURSOR, _read, _base, ".cursor/rules/{}.mdc", _standing)
