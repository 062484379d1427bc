"""Finds the problems that take more work than the prompt does. These run through `ContextBuilder.check_later`."""

import re
from collections.abc import Container

from whatloads import paths
from whatloads.agents.opencode import PROFILE, lookup_groups, permissions
from whatloads.agents.opencode.layout import Layout
from whatloads.agents.opencode.missed_entries import Diagnosis
from whatloads.agents.opencode.settings import Config, PathEntry, SettingsLayer
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.problems import headers
from whatloads.engine.problems.imports import leads_out, report_outside, report_plain_imports
from whatloads.engine.problems.misplaced import report_in_subfolder, report_misplaced
from whatloads.engine.problems.rivals import adds_to, report_empty_winner
from whatloads.engine.problems.text import has_front_matter, lines_matching, text_of
from whatloads.formats.settings import Settings, line_of_key
from whatloads.model import Code, Owner

_DENY_ALL = re.compile(r"""\*["']?\s*+:\s*+["']?deny""")
_TOOLS_THAT_LOAD = ("skill", "task", "read")
_PERSONAL_FILE = re.compile(r"\blocal\b", re.IGNORECASE)


# Instruction files


def check_sent_instructions(builder: ContextBuilder) -> None:
    for part in builder.parts:
        if part.path and part.owner is Owner.USER and part.layer in lookup_groups.INSTRUCTION_LAYERS:
            check_instruction_file(builder, builder.naming.locate(part.path))


def check_instruction_file(builder: ContextBuilder, path: str) -> None:
    """Report imports and scopes, which other agents understand and OpenCode does not."""
    report_plain_imports(builder, path, "List that file under `instructions` in opencode.json.")
    headers.report_any_scope(builder, path, "Put the text in an AGENTS.md in the folder that it is about.")


def check_shadowed_instructions(builder: ContextBuilder, layout: Layout, path: str, winner: str) -> None:
    """Report a shadowed file, unless it has a sibling of the winning name. Then each is meant for its own agent."""
    if not builder.is_in_repository(path) or not adds_to(builder, path, winner):
        return
    name = paths.name(winner)
    sibling = paths.child(paths.parent(path), name)
    if not text_of(builder, winner) and (sibling == winner or not layout.exists(sibling)):
        report_empty_winner(builder, path, winner)
    elif paths.name(path) == "CLAUDE.md" and not layout.exists(sibling):
        builder.report(
            Code.SHADOWED,
            path,
            f"silenced-by:{name}",
            "This file does not load at startup",
            f"Add {builder.show(sibling)} as a link to this file.",
            cause=f"any {name} on the way up from the working directory takes precedence",
            hint=True,
            related=winner,
        )


def check_dot_folder(builder: ContextBuilder, folder: str, unread: Container[str]) -> None:
    """Report rules and modes in `.opencode` that are never found. `unread` has the files that only `unread.py` saw."""
    rules = [path for path in builder.walk(paths.child(folder, "rules")) if path.endswith((".md", ".mdc"))]
    if rules and all(path in unread or not builder.status_of(path) for path in rules):
        fix = 'Add ".opencode/rules/*.md" to `instructions` in opencode.json.'
        # This is a hint, because a plugin may read them.
        report_misplaced(builder, rules[0], "folder", "no rules folder is searched by default", fix, hint=True)
    for name in ("mode", "modes"):
        modes_folder = paths.child(folder, name)
        for path in builder.walk(modes_folder):
            if path.endswith(".md") and paths.parent(path) != modes_folder and has_front_matter(builder, path):
                report_in_subfolder(builder, path, modes_folder)


# Keys and permissions


def check_settings(builder: ContextBuilder, config: Config) -> None:
    for layer in config.layers:
        if layer.path:
            _check_misnamed_keys(builder, layer.path, layer)
            _check_permission_order(builder, layer.path, permissions.as_table(layer.values.get("permission", {})))
    for agent in config.agents:
        if agent.path:
            _check_permission_order(builder, agent.path, agent.values["permission"])


def _check_misnamed_keys(builder: ContextBuilder, path: str, layer: SettingsLayer) -> None:
    for key in layer.misnamed_keys:
        builder.report(
            Code.IGNORED_SETTING,
            path,
            f"key:{key}",
            f"`{key}` loads nothing",
            "Move its entries to `instructions`." if "instructions" in layer.values else "Rename it to `instructions`.",
            cause="there is no such key",
            line=line_of_key(layer.data, key),
        )


def _check_permission_order(builder: ContextBuilder, path: str, table: Settings) -> None:
    """Only a single table is checked, because a later file may take an allow back on purpose."""
    rules = permissions.rules_of(table, origin="")
    for tool in _TOOLS_THAT_LOAD:
        is_allowed = any(rule.tool == tool and rule.action != "deny" for rule in rules)
        if is_allowed and permissions.Permissions(rules).removing_rule(tool):
            denials = lines_matching(builder, path, _DENY_ALL)
            builder.report(
                Code.IGNORED_SETTING,
                path,
                "permission-order",
                f"The model loses the {tool} tool",
                'Move `"*": "deny"` to the top of its table.',
                cause='`"*": "deny"` comes last and undoes each allow above',
                line=denials[0] if len(denials) == 1 else None,
            )


# The entries of `instructions`, `skills.paths` and `skills.urls`


def check_url(builder: ContextBuilder, entry: PathEntry) -> None:
    path = entry.settings_file
    if path and builder.is_in_repository(path):
        effect = "The model gets text from a URL, which can change without any change to the repository"
        fix = "Keep a copy of the text in the repository."
        builder.report(Code.OUTSIDE_IMPORT, path, f"import:{entry.address}", effect, fix, line=entry.line, hint=True)


def check_outside_entry(builder: ContextBuilder, entry: PathEntry, key: str) -> None:
    if _leaves_the_repository(builder, entry):
        report_outside(builder, entry.settings_file, entry.text, f"An entry of `{key}`", entry.line)


def check_unmatched_entry(builder: ContextBuilder, entry: PathEntry, diagnosis: Diagnosis | None) -> None:
    path, text = entry.settings_file, entry.text
    if not path or entry.is_filled_in:
        return
    if diagnosis is None:
        # The user's own entries are meant for many projects, and a personal file need not exist.
        is_optional = not builder.is_in_repository(path) or _PERSONAL_FILE.search(text)
        if is_optional or _leaves_the_repository(builder, entry):
            return
        if "," in text and "{" not in text:
            diagnosis = Diagnosis("a comma does not separate patterns", "Give each pattern as an entry of its own.")
        elif _matches_from_a_subfolder(builder, text):
            return
    builder.report(
        Code.DEAD_GLOB,
        path,
        f"pattern:{entry.address}",
        f'The instructions entry "{entry.address}" loads nothing',
        diagnosis.fix if diagnosis else "Correct the entry, or remove it.",
        cause=f"it matches no file: {diagnosis.cause}" if diagnosis else "it matches no file",
        line=entry.line,
    )


def check_missing_skill_folder(builder: ContextBuilder, entry: PathEntry) -> None:
    path, text = entry.settings_file, entry.text
    if not path or not builder.is_in_repository(path):
        return
    if entry.is_filled_in or _leaves_the_repository(builder, entry):
        return
    parents = paths.upward(builder.working_dir, builder.naming.root)
    works_further_up = any(builder.disk.is_folder(paths.join(parent, text)) for parent in parents)
    if works_further_up:
        key, cause = f"start-folder:{text}", "it is relative to the working directory"
        fix = "Move the skills to .agents/skills, or link that folder to them."
    else:
        key, cause = f"pattern:{entry.address}", "it names no folder"
        fix = "Name a folder, without wildcards, relative to the working directory."
    effect = f'The `skills.paths` entry "{entry.address}" loads no skill'
    builder.report(Code.IGNORED_SETTING, path, key, effect, fix, cause=cause, line=entry.line, hint=works_further_up)


def _leaves_the_repository(builder: ContextBuilder, entry: PathEntry) -> bool:
    """Whether the entry is in the repository's own settings, and names something outside it."""
    path = entry.settings_file
    if not path or not builder.is_in_repository(path) or entry.is_filled_in:
        return False
    folder = paths.parent(path)
    base = paths.parent(folder) if paths.name(folder) == PROFILE.dot_folder else folder
    return leads_out(builder, entry.text, base)


def _matches_from_a_subfolder(builder: ContextBuilder, text: str) -> bool:
    """An entry such as `GEMINI.md` may be meant for a working directory further down."""
    namesakes = builder.find(lambda name: name == paths.name(text))
    return any(path.endswith(f"/{text}") for path in namesakes)
