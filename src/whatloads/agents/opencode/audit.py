"""Flaws that take more work to find than the prompt does."""

import re
from collections.abc import Iterator
from functools import partial

from whatloads import paths
from whatloads.agents.opencode import instructions, permissions, reads
from whatloads.agents.opencode.layout import Layout
from whatloads.agents.opencode.settings import Config, Source
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.problems import headers
from whatloads.engine.problems.imports import report_plain_imports
from whatloads.engine.problems.misplaced import report_in_dot_folder, report_in_subfolder, report_misplaced
from whatloads.engine.problems.text import has_front_matter, lines_matching
from whatloads.engine.problems.trials import try_out
from whatloads.formats.settings import Settings, line_of_key
from whatloads.model import Code, Owner

_INSTRUCTION_LAYERS = ("Global instructions", "Project instructions", "Instructions from settings", "Nested files")
_MEANT_AS_INSTRUCTIONS = ("instruction", "rules", "contextpaths", "instructions")
_DENY_ALL = re.compile(r"""\*["']?\s*+:\s*+["']?deny""")
_TOOLS_THAT_LOAD = ("skill", "task", "read")


def report_all(builder: ContextBuilder, layout: Layout, config: Config) -> None:
    """Call it before the survey, while the files that OpenCode passes over have no verdict."""
    sent = (part.path for part in builder.parts if part.owner is Owner.USER and part.layer in _INSTRUCTION_LAYERS)
    for path in (*map(builder.naming.locate, filter(None, sent)), *_waiting(builder, layout)):
        report_plain_imports(builder, path, "List that file under `instructions` in opencode.json.")
        headers.report_any_scope(builder, path, "Put the text in an AGENTS.md in the folder that it is about.")
    for source in config.sources:
        _stray_keys(builder, source)
        _undone_allows(builder, source.path, permissions.as_table(source.values.get("permission", {})))
    for definition in config.agents:
        _undone_allows(builder, definition.path, definition.values["permission"])
    for folder in layout.project_folders:
        _own_folder(builder, paths.child(folder, ".opencode"))


def _waiting(builder: ContextBuilder, layout: Layout) -> Iterator[str]:
    """The nested files that a read would bring."""
    for candidate in builder.unread_candidates():
        path, base = candidate.path, candidate.base
        is_nested = base == paths.parent(path) and layout.is_nested(base) and paths.name(path) in layout.names
        if is_nested and reads.first_in(builder, layout, base) == path:
            try_out(builder, partial(instructions.framed, layout=layout, path=path, why=""))
            yield path


def _stray_keys(builder: ContextBuilder, source: Source) -> None:
    for key in source.values:
        if source.path and key != "instructions" and key.lower() in _MEANT_AS_INSTRUCTIONS:
            message, line = f"`{key}` loads nothing, because there is no such key.", line_of_key(source.data, key)
            builder.report(
                Code.IGNORED_SETTING, source.path, f"key:{key}", message, "Rename it to `instructions`.", line=line
            )


def _undone_allows(builder: ContextBuilder, path: str | None, table: Settings) -> None:
    """Within one table, where no later file can have meant to take the allow back."""
    listed = permissions.listed(table, "")
    rules = permissions.Rules(listed)
    for tool in _TOOLS_THAT_LOAD:
        allows = any(rule.tool == tool and rule.action != "deny" for rule in listed)
        if path and allows and rules.removing(tool):
            message = f'The model loses the {tool} tool, because `"*": "deny"` comes last and undoes each allow above.'
            denials = lines_matching(builder, path, _DENY_ALL)
            line = denials[0] if len(denials) == 1 else None
            fix = 'Move `"*": "deny"` to the top of its table.'
            builder.report(Code.IGNORED_SETTING, path, "permission-order", message, fix, line=line)


def _own_folder(builder: ContextBuilder, folder: str) -> None:
    report_in_dot_folder(builder, paths.child(folder, "AGENTS.md"))
    rules = [path for path in builder.walk(paths.child(folder, "rules")) if path.endswith((".md", ".mdc"))]
    if rules and not any(map(builder.status_of, rules)):  # a plugin may read them
        fix = 'Add ".opencode/rules/*.md" to `instructions` in opencode.json.'
        report_misplaced(builder, rules[0], "folder", "no rules folder is searched by itself", fix, hint=True)
    for shelf in (paths.child(folder, name) for name in ("mode", "modes")):
        for path in builder.walk(shelf):
            if path.endswith(".md") and paths.parent(path) != shelf and has_front_matter(builder, path):
                report_in_subfolder(builder, path, shelf)
