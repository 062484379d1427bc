"""How `globs` scopes a rule. They meet the words of the conversation, never an attachment."""

from whatloads import paths
from whatloads.agents.praisonai import document, ladder, rules
from whatloads.agents.praisonai.files import as_text
from whatloads.engine.scoping import Reach, Role, RuleLocation, Scope, Scoping, agents_root
from whatloads.formats.front_matter import ParseError
from whatloads.formats.globs import dialects
from whatloads.model import Context

_BY_NAME = "it fires when the conversation names a matching file; attaching or reading one is not enough"
_CAVEAT = "PraisonAI fires a rule when the conversation names a matching file, not when one is attached or read."


def _read(_path: str, data: bytes) -> Scope:
    if isinstance(fault := as_text(data), ParseError):
        return Scope("globs", None, (), Reach.NEVER, fault.cause)
    found = document.parse(data)
    if found.fault:
        reach, why = Reach.NEVER, f"{found.fault}, so the rule silently turns manual"
    elif found.has_hidden_header:
        reach, why = Reach.ALWAYS, "a BOM hides its front matter"
    elif found.is_active:
        reach, why = Reach.ALWAYS, 'only "activation: glob" scopes a rule'
    elif found.activation != "glob":
        reach, why = Reach.NEVER, f'activation "{found.activation[:40]}" never loads by itself'
    elif not found.globs:
        reach, why = Reach.NEVER, "its activation is glob and it has no globs"
    else:
        reach, why = Reach.MATCHING, _BY_NAME
    return Scope("globs", found.lines.get("globs"), found.globs, reach, why)


def _standing(context: Context, path: str) -> RuleLocation | None:
    shown, folder = context.naming.show(path), context.naming.show(paths.parent(path))
    if path.endswith(rules.ENDINGS) and any(lookup.names and lookup.path == folder for lookup in context.lookups):
        return RuleLocation(Role.RULE)
    is_root_file = any(lookup.path == shown and lookup.step == ladder.PROJECT.title for lookup in context.lookups)
    return RuleLocation(Role.MAIN_FILE) if is_root_file else None


SCOPING = Scoping(dialects.PRAISONAI, _read, agents_root, f"{rules.OWN_FOLDER}/{{}}.md", _standing, _CAVEAT)
