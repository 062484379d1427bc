"""How `globs` scopes a rule. The patterns are matched against the words of the conversation, never an attachment."""

from whatloads import paths
from whatloads.agents.praisonai import OWN_RULES, RULE_SUFFIXES, lookup_groups, rule_file
from whatloads.engine.scoping import Reach, Role, RuleLocation, Scope, Scoping, agents_root
from whatloads.formats.front_matter import ParseError
from whatloads.formats.globs import dialects
from whatloads.model import Context

_BY_NAME = "it loads when the conversation names a matching file; attaching or reading one is not enough"
_CAVEAT = "PraisonAI loads a rule when the conversation names a matching file, not when one is attached or read."


def _scope(_path: str, data: bytes) -> Scope:
    file = rule_file.parse(data)
    if isinstance(file, ParseError):
        return Scope("globs", None, (), Reach.NEVER, file.cause)
    if file.error:
        reach, why = Reach.NEVER, f"{file.error}, so the rule silently becomes manual"
    elif file.has_header_behind_bom:
        reach, why = Reach.ALWAYS, "a BOM hides its front matter"
    elif file.is_always_on:
        reach, why = Reach.ALWAYS, 'only "activation: glob" scopes a rule'
    elif not file.is_scoped:
        reach, why = Reach.NEVER, f"activation {file.quoted_activation} never loads by itself"
    elif not file.globs:
        reach, why = Reach.NEVER, "its activation is glob and it has no globs"
    else:
        reach, why = Reach.MATCHING, _BY_NAME
    return Scope("globs", file.lines.get("globs"), file.globs, reach, why)


def _location(context: Context, path: str) -> RuleLocation | None:
    shown, folder = context.naming.show(path), context.naming.show(paths.parent(path))
    if path.endswith(RULE_SUFFIXES) and any(lookup.names and lookup.path == folder for lookup in context.lookups):
        return RuleLocation(Role.RULE)
    if any(lookup.path == shown and lookup.group == lookup_groups.PROJECT.title for lookup in context.lookups):
        return RuleLocation(Role.MAIN_FILE)
    return None


SCOPING = Scoping(dialects.PRAISONAI, _scope, agents_root, f"{OWN_RULES.folder}/{{}}.md", _location, _CAVEAT)
