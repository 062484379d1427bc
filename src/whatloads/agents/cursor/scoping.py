"""Tells the glob editor how `globs` scopes a rule, and how `paths` scopes a skill."""

from whatloads import paths
from whatloads.agents.cursor import PROFILE, RULES, rule_file, skill_file
from whatloads.agents.cursor.rule_file import RuleFile, RuleType
from whatloads.agents.cursor.skill_file import SkillFile
from whatloads.engine.scoping import Reach, Role, RuleLocation, Scope, Scoping, holder
from whatloads.engine.skill_steps import HIDING_KEY
from whatloads.engine.sources import FileKind, Root
from whatloads.formats.globs import dialects
from whatloads.model import Context

_NESTED_SKILL_FOLDERS = [source.folder for source in PROFILE.sources_of(FileKind.SKILL) if Root.NESTED in source.roots]


def _read_scope(path: str, data: bytes) -> Scope:
    return _skill_scope(skill_file.parse(data)) if _is_skill(path) else _rule_scope(rule_file.parse(data))


def _rule_scope(file: RuleFile) -> Scope:
    if file.is_unclosed:
        reach, why = Reach.NEVER, "no second --- closes its front matter"
    elif not file.has_front_matter:
        reach, why = Reach.NEVER, "it has no front matter, so it is dropped"
    elif file.type is RuleType.ALWAYS:
        reach, why = Reach.ALWAYS, f"alwaysApply is true (line {file.key_lines['alwaysApply']})"
    elif file.type is RuleType.ON_MATCH:
        reach, why = Reach.MATCHING, ""
    elif file.type is RuleType.ON_REQUEST:
        reach, why = Reach.NEVER, "it has no globs, so it loads only when the model asks for it or the message names it"
    else:
        reach, why = Reach.NEVER, "it has no globs, so it loads only when the message names it"
    return Scope("globs", file.key_lines.get("globs"), file.patterns, reach, why)


def _skill_scope(file: SkillFile) -> Scope:
    if file.is_hidden:
        reach, why = Reach.NEVER, f"{HIDING_KEY} keeps it out of the index"
    elif file.patterns:
        reach, why = Reach.MATCHING, ""
    else:
        reach, why = Reach.ALWAYS, "it has no paths, so it is always listed"
    return Scope(file.pattern_key, file.pattern_line, file.patterns, reach, why)


def _nested_folder(context: Context, path: str) -> str:
    """Return the folder below the working directory to which a rule or skill belongs, or an empty string."""
    working_dir = context.scenario.working_dir
    folder = holder(path, _NESTED_SKILL_FOLDERS if _is_skill(path) else [RULES.folder])
    return folder if folder and folder != working_dir and paths.is_within(folder, working_dir) else ""


def _base(context: Context, path: str) -> str:
    return _nested_folder(context, path) or context.scenario.working_dir


def _rule_location(context: Context, path: str) -> RuleLocation | None:
    if _is_skill(path):
        return RuleLocation(Role.SKILL, _nested_folder(context, path))
    if path.endswith(".mdc"):
        return RuleLocation(Role.RULE, _nested_folder(context, path))
    return None


def _is_skill(path: str) -> bool:
    return paths.name(path) == "SKILL.md"


SCOPING = Scoping(
    dialect=dialects.CURSOR, read=_read_scope, base=_base, new_rule=RULES.folder + "/{}.mdc", locate=_rule_location
)
