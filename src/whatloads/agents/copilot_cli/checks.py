"""Checks that run after the prompt is whole, and only if problems are wanted."""

import re

from whatloads import paths
from whatloads.agents.copilot_cli import (
    CLAUDE_RULES,
    DOT_CLAUDE_MD,
    GITHUB_RULES,
    MAIN_FILES,
    PROJECT_RULES,
    main_files,
)
from whatloads.agents.copilot_cli.rules import PATTERN_KEYS, Rule, suffix_of
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.problems import authors, headers, parse_errors
from whatloads.engine.problems.imports import report_plain_imports
from whatloads.engine.problems.misplaced import report_misnamed_instructions
from whatloads.engine.recorder import Recorder
from whatloads.engine.scoping import holder
from whatloads.engine.source_table import Candidate
from whatloads.engine.sources import FileKind
from whatloads.formats.front_matter import ParseError
from whatloads.model import Code, Status

_RULE_SUFFIX = suffix_of(GITHUB_RULES)
_RULE_FOLDERS = tuple(source.folder for source in PROJECT_RULES)
_IN_CLAUDE_RULES = f"/{CLAUDE_RULES.folder}/"


def check_rules(builder: ContextBuilder, rules: tuple[Rule, ...], root: str) -> None:
    builder.shared(_check_each_rule, rules, root)


def _check_each_rule(recorder: Recorder, rules: tuple[Rule, ...], root: str) -> None:
    for rule in rules:
        check_rule(recorder, rule, root)


def check_rule(recorder: Recorder, rule: Rule, root: str) -> None:
    if rule.parsed.patterns:
        _check_patterns(recorder, rule, root)
    else:
        _check_unscoped(recorder, rule)


def _check_unscoped(recorder: Recorder, rule: Rule) -> None:
    """Report a rule without patterns whose author probably meant it to have some."""
    path, key, header = rule.path, rule.parsed.key, rule.parsed.document.header
    as_written = headers.of(recorder, path)
    intended = as_written.scope()
    is_claude_rule = _IN_CLAUDE_RULES in path
    if not intended:
        if not is_claude_rule and not as_written.pattern_key() and rule.parsed.document.body.strip():
            fix = (
                "Give `applyTo` the patterns of its files (`'**'` for all), or make it a skill, which loads on request."
            )
            error = ParseError(header.lines.get(key, 1), "it has no pattern in `applyTo`", "missing:applyTo", fix)
            headers.report_unscoped(recorder, path, error, hint=True)
        return
    if header.error:
        error = parse_errors.bad_yaml(header.error)
    elif as_written.misplaced:
        error = as_written.misplaced
    elif intended.name not in PATTERN_KEYS:
        error = headers.wrong_key(path, intended, "paths" if is_claude_rule else "applyTo")
    elif intended.name != key:
        cause = f"an empty `{key}` hides `{intended.name}`"
        error = ParseError(header.lines.get(key), cause, f"type:{key}", f"Delete `{key}`.")
    else:
        cause = f"`{key}` is neither a string nor a list of strings"
        error = ParseError(intended.line, cause, f"type:{key}", "Put its value in quotes.")
    headers.report_unscoped(recorder, path, error)


def _check_patterns(recorder: Recorder, rule: Rule, root: str) -> None:
    """Report negations, and patterns that are written from a package's folder rather than from the git root."""
    package = holder(rule.path, _RULE_FOLDERS) or root
    prefix = paths.relative(package, root) if paths.is_within(package, root) else ""
    for pattern in rule.parsed.patterns:
        first_folder, slash, _ = pattern.removeprefix("./").partition("/")
        if pattern.startswith("!"):
            code = Code.WIDE_GLOB
            effect = f"`{pattern}` excludes nothing, and makes this rule load for nearly every file"
            fix = f"Delete `{pattern}`, and narrow the other patterns instead."
        elif prefix and slash and _is_folder_of_package(recorder, first_folder, package, prefix):
            code = Code.DEAD_GLOB
            effect = f"`{pattern}` is relative to the git root, so it misses the files in {prefix}/{first_folder}"
            fix = f"Write `**/{pattern.removeprefix('./')}`, or begin the pattern with `{prefix}/`."
        else:
            continue
        authors.report(recorder, code, rule.path, f"pattern:{pattern}", effect, fix, rule.parsed.line)


def _is_folder_of_package(recorder: Recorder, name: str, package: str, prefix: str) -> bool:
    if name in ("", "..", prefix.partition("/")[0]) or re.search(r"[*?{\[]", name):
        return False
    return recorder.disk.is_folder(paths.child(package, name))


def check_unexpanded_imports(builder: ContextBuilder) -> None:
    """Report each `@path` in a rule or a GEMINI.md that is sent, if the file that it names stays out."""
    sent = {part.path for part in builder.parts if part.path and not part.is_entry and not part.depth}
    for path in map(builder.naming.locate, sorted(sent)):
        is_rule = path.lower().endswith(_RULE_SUFFIX) or _IN_CLAUDE_RULES in path
        if is_rule or not main_files.expands_imports(path):
            report_plain_imports(builder, path, is_assumption=True)


def check_unread(builder: ContextBuilder, candidate: Candidate) -> None:
    """Report a file of the git root that the agent has not read, if its author probably expects it to load."""
    path, root = candidate.path, candidate.base
    relative_path = paths.relative(path, root)
    if relative_path == DOT_CLAUDE_MD.pattern:
        statuses = [builder.status_of(source.folder_in(root)) for source in MAIN_FILES if source is not DOT_CLAUDE_MD]
        if not any(file_status and file_status.status is Status.LOADED for file_status in statuses):
            effect = (
                "This file is not read at the git root, so the model gets no main instruction file from the project"
            )
            builder.report(
                Code.NEVER_LOADS, path, "folder", effect, "Move it to the git root, as CLAUDE.md.", hint=True
            )
    elif relative_path.startswith(f"{GITHUB_RULES.folder}/") and not path.lower().endswith(_RULE_SUFFIX):
        report_misnamed_instructions(builder, path, GITHUB_RULES.folder_in(root))
    elif candidate.kind is FileKind.SKILL and builder.agent.id in candidate.readers:
        skills_folder = "/".join(relative_path.split("/")[:2])
        loose_skill = paths.child(root, f"{skills_folder}/SKILL.md")
        if loose_skill != path and builder.disk.kind(loose_skill):
            shown = builder.show(loose_skill)
            effect, cause = "The model never gets this skill", f"{shown} hides every skill below it"
            fix = f"Move {shown} into a folder of its own."
            authors.report(builder, Code.SHADOWED, path, f"by:{shown}", effect, fix, cause=cause, related=loose_skill)
