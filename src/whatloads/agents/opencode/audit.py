"""Flaws that take more work to find than the prompt does."""

import re
from collections.abc import Iterator
from functools import partial

from whatloads import paths
from whatloads.agents.assembly import Assembly
from whatloads.agents.flaws import headers
from whatloads.agents.flaws.imports import flag_plain_imports
from whatloads.agents.flaws.misplaced import flag_in_dot_folder, flag_in_subfolder, flag_misplaced
from whatloads.agents.flaws.text import has_front_matter, lines_matching
from whatloads.agents.flaws.trials import try_out
from whatloads.agents.opencode import instructions, permissions, reads
from whatloads.agents.opencode.layout import Layout
from whatloads.agents.opencode.settings import Config, Source
from whatloads.formats.settings import Settings, line_of_key
from whatloads.model import Code, Owner

_INSTRUCTION_LAYERS = ("Global instructions", "Project instructions", "Instructions from settings", "Nested files")
_MEANT_AS_INSTRUCTIONS = ("instruction", "rules", "contextpaths", "instructions")
_DENY_ALL = re.compile(r"""\*["']?\s*+:\s*+["']?deny""")
_TOOLS_THAT_LOAD = ("skill", "task", "read")


def flag_all(a: Assembly, layout: Layout, config: Config) -> None:
    """Call it before the survey, while the files that OpenCode passes over have no verdict."""
    sent = (part.path for part in a.parts if part.owner is Owner.YOURS and part.layer in _INSTRUCTION_LAYERS)
    for path in (*map(a.naming.locate, filter(None, sent)), *_waiting(a, layout)):
        flag_plain_imports(a, path, "List that file under `instructions` in opencode.json.")
        headers.flag_any_scope(a, path, "Put the text in an AGENTS.md in the folder that it is about.")
    for source in config.sources:
        _stray_keys(a, source)
        _undone_allows(a, source.path, permissions.as_table(source.values.get("permission", {})))
    for definition in config.agents:
        _undone_allows(a, definition.path, definition.values["permission"])
    for folder in layout.project_folders:
        _own_folder(a, paths.child(folder, ".opencode"))


def _waiting(a: Assembly, layout: Layout) -> Iterator[str]:
    """The nested files that a read would bring."""
    for path, _, base in a.unjudged():
        is_nested = base == paths.parent(path) and layout.is_nested(base) and paths.name(path) in layout.names
        if is_nested and reads.first_in(a, layout, base) == path:
            try_out(a, partial(instructions.framed, layout=layout, path=path, why=""))
            yield path


def _stray_keys(a: Assembly, source: Source) -> None:
    for key in source.values:
        if source.path and key != "instructions" and key.lower() in _MEANT_AS_INSTRUCTIONS:
            message, line = f"`{key}` loads nothing, because there is no such key.", line_of_key(source.data, key)
            a.flag(Code.IGNORED_SETTING, source.path, f"key:{key}", message, "Rename it to `instructions`.", line=line)


def _undone_allows(a: Assembly, path: str | None, table: Settings) -> None:
    """Within one table, where no later file can have meant to take the allow back."""
    listed = permissions.listed(table, "")
    rules = permissions.Rules(listed)
    for tool in _TOOLS_THAT_LOAD:
        allows = any(rule.tool == tool and rule.action != "deny" for rule in listed)
        if path and allows and rules.removing(tool):
            message = f'The model loses the {tool} tool, because `"*": "deny"` comes last and undoes each allow above.'
            denials = lines_matching(a, path, _DENY_ALL)
            line = denials[0] if len(denials) == 1 else None
            fix = 'Move `"*": "deny"` to the top of its table.'
            a.flag(Code.IGNORED_SETTING, path, "permission-order", message, fix, line=line)


def _own_folder(a: Assembly, folder: str) -> None:
    flag_in_dot_folder(a, paths.child(folder, "AGENTS.md"))
    rules = [path for path in a.walk(paths.child(folder, "rules")) if path.endswith((".md", ".mdc"))]
    if rules and not any(map(a.verdict, rules)):  # a plugin may read them
        fix = 'Add ".opencode/rules/*.md" to `instructions` in opencode.json.'
        flag_misplaced(a, rules[0], "folder", "no rules folder is searched by itself", fix, hint=True)
    for shelf in (paths.child(folder, name) for name in ("mode", "modes")):
        for path in a.walk(shelf):
            if path.endswith(".md") and paths.parent(path) != shelf and has_front_matter(a, path):
                flag_in_subfolder(a, path, shelf)
