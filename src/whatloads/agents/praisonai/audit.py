"""Flaws in rules, imports and settings, and what the limits cut off."""

import re

from whatloads import paths
from whatloads.agents.praisonai.document import Document
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.problems import authors, defects, headers
from whatloads.engine.problems.authors import is_document
from whatloads.engine.problems.defects import Defect
from whatloads.engine.problems.imports import leads_out, mentions
from whatloads.engine.problems.misplaced import report_in_subfolder, report_wrong_ending, strays_in
from whatloads.formats.front_matter import ParseError
from whatloads.formats.globs import praisonai as dialect
from whatloads.formats.globs.engine import GlobError
from whatloads.model import Code
from whatloads.wording import capitalised

_SCOPE_IT = "`activation: glob`, with the patterns as a list under `globs`"
_SHORTEN = "Shorten this file or those before it, or give the rules that matter most a higher `priority`."


def rule(builder: ContextBuilder, path: str, found: Document, *, meets_words: bool) -> None:
    """`meets_words`: whether this launch holds glob rules against the first message."""
    if found.fault:
        _turned_manual(builder, path, found.fault)
    elif found.is_active:
        _always_on(builder, path, found)
    elif found.activation == "glob":
        _scoped(builder, path, found, meets_words)
    elif found.activation != "manual":
        message = "This rule never loads, because its `activation` is none of always, glob, ai_decision and manual."
        fix = "Set `activation` to `always` or `glob`."
        authors.report(builder, Code.NEVER_LOADS, path, "type:activation", message, fix, found.lines["activation"])


def _turned_manual(builder: ContextBuilder, path: str, fault: ParseError) -> None:
    if fault.cause.startswith("globs"):
        cause, fix = "type:globs", "Make `globs` a list of quoted patterns, or delete the key."
    elif fault.cause.startswith("priority"):
        cause, fix = "type:priority", "Make `priority` a whole number."
    else:
        cause, fix = "yaml", "Make the front matter valid YAML, with each pattern in quotes."
    authors.report(
        builder, Code.NEVER_LOADS, path, cause, f"This rule never loads, because {fault.cause}.", fix, fault.line
    )


def _always_on(builder: ContextBuilder, path: str, found: Document) -> None:
    written = headers.of(builder, path)
    meant, activation, always = written.scope(), written.key("activation"), written.key("alwaysApply")
    if hidden := defects.BEHIND_BOM if found.has_hidden_header else written.misplaced:
        if meant or (activation and activation.value.strip("'\"") in ("glob", "manual")):
            headers.report_unscoped(builder, path, hidden)
    elif found.activation == "ai_decision":
        why = "`ai_decision` loads it without any decision"
        defect = Defect(found.lines["activation"], why, "type:activation", f"Use {_SCOPE_IT}.")
        headers.report_unscoped(builder, path, defect, hint=True)
    elif activation or written.always_applies:
        return
    elif meant:
        cause = "missing:activation" if meant.name == "globs" else f"key:{meant.name}"
        why = f"`{meant.name}` scopes nothing without `activation: glob`"
        headers.report_unscoped(builder, path, Defect(meant.line, why, cause, f"Add {_SCOPE_IT}."))
    elif always and always.value == "false":
        why = "`alwaysApply: false` does not hold it back"
        headers.report_unscoped(builder, path, Defect(always.line, why, "key:alwaysApply", "Add `activation: manual`."))


def _scoped(builder: ContextBuilder, path: str, found: Document, meets_words: bool) -> None:
    line = found.lines.get("globs", found.lines["activation"])
    if not found.globs:
        message = "This rule never loads, because its `activation` is glob and it has no `globs`."
        authors.report(
            builder, Code.NEVER_LOADS, path, "missing:globs", message, "List its patterns under `globs`.", line
        )
    for pattern in found.globs:
        folder, globstar, name = pattern.partition("**/")
        if _is_invalid(pattern):
            message = (
                f"`{pattern}` is taken for a regular expression and is none, so a request that names a file fails."
            )
            fix = "Take the brackets or other signs out of the pattern."
            builder.report(
                Code.AGENT_REFUSES, path, f"pattern:{pattern}", message, fix, line=line, hint=not meets_words
            )
        elif folder and globstar and not re.search(r"[/{]", name):
            message = f"`{pattern}` fits files outside {folder} too, because `{name}` is also tried on the name alone."
            fix = f"Write `{folder}{name if name.startswith('*') else f'*{name}'}`, in which `*` crosses folders."
            authors.report(builder, Code.WIDE_GLOB, path, f"pattern:{pattern}", message, fix, line)


def _is_invalid(pattern: str) -> bool:
    try:
        dialect.matches(pattern, "")
    except GlobError as error:
        return isinstance(error, dialect.InvalidExpressionError)
    return False


def left_out(builder: ContextBuilder, path: str, limit: str) -> None:
    message = f"{capitalised(limit)}, before this file begins, so all of it is lost."
    builder.report(Code.TRUNCATED, path, "budget", message, _how_to_fit(limit), line=1)


def cut(
    builder: ContextBuilder, path: str, limit: str, loss: str, line: int | None, *, has_whole_copy: bool = False
) -> None:
    message = f"{capitalised(limit)}, so this file is cut: {loss}."
    if has_whole_copy:
        message = f"{message[:-1]}, though another copy is sent whole."
    builder.report(Code.TRUNCATED, path, "size", message, _how_to_fit(limit), line=line, hint=has_whole_copy)


def _how_to_fit(limit: str) -> str:
    return _SHORTEN if "rules" in limit else "Shorten this file, or those that are sent with it."


def mention(builder: ContextBuilder, importer: str, written: str, line: int, target: str | None) -> None:
    """`target` is None for a path in a home folder that cannot be seen."""
    bare, cause = written.rstrip("."), f"import:{written}"
    exists = target is not None and builder.disk.is_file(target)
    if not exists and not _was_meant(builder, importer, bare):
        return
    if target is None or (builder.is_in_repository(importer) and leads_out(builder, target)):
        message = f"`@{written}` leads out of the repository, so what the model gets differs from machine to machine."
        builder.report(Code.OUTSIDE_IMPORT, importer, cause, message, "Copy the file into the repository.", line=line)
    elif not builder.disk.kind(target):
        fix = "Correct the path, which counts from the start folder unless it begins with `./`."
        why = f"there is no {builder.show(target)}"
        if bare != written:
            why, fix = "the full stop is taken as part of the path", "Put a space before the full stop."
        elif builder.disk.is_file(paths.join(paths.parent(importer), written)):
            fix = f"Write `@./{written}`, which counts from the folder of this file."
        message = f"`@{written}` imports nothing, because {why}."
        authors.report(builder, Code.BROKEN_IMPORT, importer, cause, message, fix, line, hint=".local." in written)


def _was_meant(builder: ContextBuilder, importer: str, bare: str) -> bool:
    """The agent also tries what stands in an address or a code fence, where nobody expects an import."""
    if not is_document(bare) and not bare.startswith(("./", "../", "~/")):
        return False
    return any(found.path.startswith(bare) for found in mentions(builder.peek(importer)))


def entry(
    builder: ContextBuilder, file: str, line: int | None, written: str, top: str | None, *, is_found: bool
) -> None:
    """An item of `instructions`. `top` is where its search begins, and None for a URL or an unseen home folder."""
    cause = f"import:{written}"
    if builder.is_in_repository(file) and leads_out(builder, top or "~"):
        message = f"`{written}` lies outside the repository, so it can change what the model gets without a commit."
        builder.report(Code.OUTSIDE_IMPORT, file, cause, message, "Copy the text into the repository.", line=line)
    elif top and not is_found:
        message = f"`{written}` in `instructions` brings nothing, because no such file is found at {builder.show(top)}."
        fix = "Correct the path, which counts from the start folder and takes no braces."
        builder.report(Code.BROKEN_IMPORT, file, cause, message, fix, line=line)


def unused_instructions(builder: ContextBuilder, file: str, line: int | None) -> None:
    message = "The files in `instructions` are not sent, because only a run with structured output uses that key."
    fix = "Import them from a rule with `@path`, or use `praisonai run --output json`."
    builder.report(Code.IGNORED_SETTING, file, "key:instructions", message, fix, line=line, hint=True)


def skipped(builder: ContextBuilder, path: str, base: str, own_folder: str) -> None:
    """A file in the start folder or above it that the rules engine has not read."""
    inside = paths.relative(path, base)
    if paths.parent(inside) == own_folder and base != builder.working_dir:
        message = "This rule is skipped when a run starts in a subfolder of the repository."
        fix = f"Write `@./{builder.show(path)}` in the git root's PRAISON.md, which is read from every folder."
        builder.report(Code.NEVER_LOADS, path, "folder", message, fix, hint=True)
    elif inside == "AGENTS.md" and base != builder.working_dir:
        message = "This file is skipped when a run starts below its folder, as the folders on the way are not read."
        fix = f"Link to it from {builder.show(paths.child(base, own_folder))}, which is read on the way."
        builder.report(Code.NEVER_LOADS, path, "folder", message, fix, hint=True)


def rule_folder(builder: ContextBuilder, folder: str, endings: tuple[str, ...]) -> None:
    """One of the agent's own."""
    for path in strays_in(builder, folder, endings):
        if paths.parent(path) == folder:
            report_wrong_ending(builder, path, sorted(endings))
        else:
            report_in_subfolder(builder, path, folder)


def global_file(builder: ContextBuilder, path: str) -> None:
    message = "This file never loads, because no command reads it; only the Python session and library do."
    builder.report(Code.NEVER_LOADS, path, "folder", message, "Move it into the folder rules/ beside it.")
