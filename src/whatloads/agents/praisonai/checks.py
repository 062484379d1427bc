"""Checks that run after the prompt is whole, and only if problems are wanted."""

import re

from whatloads import paths
from whatloads.agents.praisonai import RULE_SUFFIXES
from whatloads.agents.praisonai.rule_file import Rule
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.problems import authors, headers, parse_errors
from whatloads.engine.problems.imports import leads_out, mentions
from whatloads.engine.problems.misplaced import report_in_subfolder, report_wrong_ending, strays_in
from whatloads.engine.recorder import Recorder
from whatloads.formats.front_matter import ParseError
from whatloads.formats.globs import praisonai as globs
from whatloads.formats.globs.engine import GlobError
from whatloads.model import Code

_HOW_TO_SCOPE = "`activation: glob`, with the patterns as a list under `globs`"


def check_rules(builder: ContextBuilder, rules: tuple[Rule, ...], matches_first_message: bool) -> None:
    """`matches_first_message` says whether this launch matches the glob rules against the first message."""
    builder.shared(_check_each_rule, rules, matches_first_message)


def _check_each_rule(recorder: Recorder, rules: tuple[Rule, ...], matches_first_message: bool) -> None:
    for rule in rules:
        if rule.file.is_always_on:
            _check_always_on(recorder, rule)
        elif rule.file.is_scoped:
            _check_globs(recorder, rule, matches_first_message)


def _check_always_on(recorder: Recorder, rule: Rule) -> None:
    """Report an always-on rule whose author probably meant to scope it."""
    path, file = rule.path, rule.file
    as_written = headers.of(recorder, path)
    scope_key = as_written.scope()
    activation, always_apply = as_written.key("activation"), as_written.key("alwaysApply")
    hidden_header = parse_errors.BEHIND_BOM if file.has_header_behind_bom else as_written.misplaced
    if hidden_header:
        if scope_key or (activation and activation.value.strip("'\"") in ("glob", "manual")):
            headers.report_unscoped(recorder, path, hidden_header)
    elif file.activation == "ai_decision":
        cause = "`ai_decision` loads it without any decision"
        error = ParseError(file.lines["activation"], cause, "type:activation", f"Use {_HOW_TO_SCOPE}.")
        headers.report_unscoped(recorder, path, error, hint=True)
    elif activation or as_written.always_applies:
        return
    elif scope_key:
        key = "missing:activation" if scope_key.name == "globs" else f"key:{scope_key.name}"
        cause = f"`{scope_key.name}` scopes nothing without `activation: glob`"
        headers.report_unscoped(recorder, path, ParseError(scope_key.line, cause, key, f"Add {_HOW_TO_SCOPE}."))
    elif always_apply and always_apply.value == "false":
        cause = "`alwaysApply: false` does not stop it from loading"
        error = ParseError(always_apply.line, cause, "key:alwaysApply", "Add `activation: manual`.")
        headers.report_unscoped(recorder, path, error)


def _check_globs(recorder: Recorder, rule: Rule, matches_first_message: bool) -> None:
    path, file = rule.path, rule.file
    line = file.lines.get("globs", file.lines["activation"])
    if not file.globs:
        cause, fix = "its `activation` is glob and it has no `globs`", "List its patterns under `globs`."
        authors.report(
            recorder, Code.NEVER_LOADS, path, "missing:globs", "This rule never loads", fix, line, cause=cause
        )
    for pattern in file.globs:
        key = f"pattern:{pattern}"
        folder, globstar, name = pattern.partition("**/")
        if _is_invalid(pattern):
            effect = "A request that names a file fails"
            cause = f"`{pattern}` is read as a regular expression and is invalid"
            fix = "Remove the brackets or other special characters from the pattern."
            recorder.report(
                Code.AGENT_REFUSES, path, key, effect, fix, cause=cause, line=line, hint=not matches_first_message
            )
        elif folder and globstar and not re.search(r"[/{]", name):
            effect = f"`{pattern}` matches files outside {folder} too"
            cause = f"`{name}` is also tried on the name alone"
            fix = f"Write `{folder}*{name.removeprefix('*')}`, in which `*` crosses folders."
            authors.report(recorder, Code.WIDE_GLOB, path, key, effect, fix, line, cause=cause)


def _is_invalid(pattern: str) -> bool:
    try:
        globs.matches(pattern, "")
    except GlobError as error:
        return isinstance(error, globs.InvalidExpressionError)
    return False


def check_own_rule_folder(builder: ContextBuilder, folder: str) -> None:
    """Report the files in one of the agent's own rule folders that have the wrong suffix or lie too deep."""
    for path in strays_in(builder, folder, RULE_SUFFIXES):
        if paths.parent(path) == folder:
            report_wrong_ending(builder, path, RULE_SUFFIXES)
        else:
            report_in_subfolder(builder, path, folder)


def check_mention(builder: ContextBuilder, importer: str, written: str, line: int, target: str | None) -> None:
    """Report an `@path` that leads outside or to nothing. `target` is None if it lies in a hidden home folder."""
    without_full_stop, key = written.rstrip("."), f"import:{written}"
    exists = target is not None and builder.disk.is_file(target)
    if not exists and not _is_meant_as_import(builder, importer, without_full_stop):
        return
    if target is None or (builder.is_in_repository(importer) and leads_out(builder, target)):
        effect = f"`@{written}` points outside the repository, so what the model gets differs from machine to machine"
        builder.report(Code.OUTSIDE_IMPORT, importer, key, effect, "Copy the file into the repository.", line=line)
    elif not builder.disk.kind(target):
        cause = f"there is no {builder.show(target)}"
        fix = "Correct the path, which is relative to the working directory unless it begins with `./`."
        if without_full_stop != written:
            cause, fix = "the full stop is treated as part of the path", "Put a space before the full stop."
        elif builder.disk.is_file(paths.join(paths.parent(importer), written)):
            fix = f"Write `@./{written}`, which is relative to the folder of this file."
        is_personal = ".local." in written  # Such a file is absent from most clones on purpose.
        effect = f"`@{written}` imports nothing"
        authors.report(builder, Code.BROKEN_IMPORT, importer, key, effect, fix, line, hint=is_personal, cause=cause)


def _is_meant_as_import(recorder: Recorder, importer: str, written: str) -> bool:
    """The agent also tries what stands in an address or a code fence, where nobody expects an import."""
    if not authors.is_document(written) and not written.startswith(("./", "../", "~/")):
        return False
    return any(mention.path.startswith(written) for mention in mentions(recorder.peek(importer)))
