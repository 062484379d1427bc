"""How an instruction file's front matter scopes it to some files. Any of four keys can hold the patterns."""

from functools import partial
from typing import NamedTuple

from whatloads import paths
from whatloads.agents.intent.contexts import IntentContext
from whatloads.engine.scoping import Reach, Role, RuleLocation, Scope, Scoping, agents_root
from whatloads.engine.sources import FileKind
from whatloads.formats import front_matter
from whatloads.formats.front_matter import Header
from whatloads.formats.globs import dialects
from whatloads.formats.globs import intent as dialect
from whatloads.model import Context

PATTERN_KEYS = ("applyTo", "appliesTo", "globs", "paths")

_USUAL_KEYS = {"/.claude/rules": "paths", "/.cursor/rules": "globs"}
"""The key that a folder's other readers know too. It is suggested for a file that has no key yet."""


class Pattern(NamedTuple):
    text: str
    key: str
    line: int
    is_assumed: bool
    """Whether it is written in a form that Intent's documents do not cover."""


def patterns_of(header: Header) -> tuple[Pattern, ...]:
    patterns = []
    for key in PATTERN_KEYS:
        items = header.strings(key) or []
        is_split = is_comma_separated(header, key)
        if is_split:
            items = items[0].split(",")
        for text in filter(None, map(str.strip, items)):
            is_assumed = is_split or bool(dialect.foreign_syntax(text))
            patterns.append(Pattern(text, key, header.lines[key], is_assumed))
    return tuple(patterns)


def is_comma_separated(header: Header, key: str) -> bool:
    return "," in (header.string(key) or "")


def first_pattern_key(header: Header) -> str | None:
    """Return the first pattern key that the front matter has, even if it is empty."""
    return next((key for key in PATTERN_KEYS if key in header.values), None)


def always_applies(header: Header) -> bool:
    return (header.scalar("alwaysApply") or "").lower() == "true"


def for_context(intent_context: IntentContext) -> Scoping:
    locate = partial(_locate, intent_context)
    return Scoping(dialects.INTENT, _read_scope, agents_root, ".agents/instructions/{}.md", locate)


def _read_scope(path: str, data: bytes) -> Scope:
    header, _body = front_matter.read(data)
    patterns = patterns_of(header)
    key = patterns[0].key if patterns else first_pattern_key(header) or _usual_key(path)
    line = header.lines.get(key)
    texts = tuple(pattern.text for pattern in patterns)
    if header.error:
        why = f"its front matter is not YAML ({header.error})"
    elif always_applies(header):
        why = f"alwaysApply is true (line {header.lines['alwaysApply']})"
    elif not patterns:
        why = f"{key} (line {line}) is empty" if line else "it has no patterns"
    else:
        return Scope(key, line, texts, Reach.MATCHING)
    return Scope(key, line, texts, Reach.ALWAYS, why)


def _usual_key(path: str) -> str:
    for folder, key in _USUAL_KEYS.items():
        if paths.parent(path).endswith(folder):
            return key
    return PATTERN_KEYS[0]


def _locate(intent_context: IntentContext, context: Context, path: str) -> RuleLocation | None:
    root = agents_root(context)
    if any(path == paths.child(root, name) for name in intent_context.main_files):
        return RuleLocation(Role.MAIN_FILE, matches_in=root)
    if any(paths.parent(path) == source.folder_in(root) for source in intent_context.profile.sources_of(FileKind.RULE)):
        return RuleLocation(Role.RULE, matches_in=root)
    return None
