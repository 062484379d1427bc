"""Finds problems in rules, links, main files, skills and settings."""

import re
from contextlib import suppress

from whatloads import paths
from whatloads.agents.copilot_vscode import WORKSPACE_SETTINGS
from whatloads.agents.copilot_vscode.document import Document, Obstacle
from whatloads.agents.copilot_vscode.scoping import Rule, catch_all_in
from whatloads.agents.copilot_vscode.workspace_file import folder_of
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.catalog import Definition
from whatloads.engine.problems import authors, headers, parse_errors, patterns
from whatloads.engine.problems.authors import is_document
from whatloads.engine.problems.imports import leads_out, report_outside, report_plain_imports
from whatloads.engine.recorder import Recorder
from whatloads.engine.scoping import Reach
from whatloads.formats.front_matter import ParseError
from whatloads.formats.globs import vscode
from whatloads.formats.globs.engine import GlobError
from whatloads.formats.markdown import Reference
from whatloads.formats.settings import line_of_key
from whatloads.formats.text import is_utf16
from whatloads.model import Code, Status
from whatloads.wording import clipped

_FILES_THAT_NAME_RULES = (".github/copilot-instructions.md", "AGENTS.md", WORKSPACE_SETTINGS.pattern)
_FOLDERS_THAT_NAME_RULES = (".github/prompts", ".github/agents")
_URL_OR_ANCHOR = re.compile(r"[A-Za-z]+:|#")

# Rules


def check_rules(builder: ContextBuilder, rules: tuple[Rule, ...], roots: tuple[str, ...]) -> None:
    if not rules:
        return
    builder.shared(_check_scopes, rules, roots)
    if builder.scenario.attachments:
        for rule in rules:
            if rule.scope.reach is Reach.MATCHING:
                for pattern in rule.scope.patterns:
                    with suppress(GlobError):
                        _check_unanchored(builder, rule, pattern, roots)


def _check_scopes(recorder: Recorder, rules: tuple[Rule, ...], roots: tuple[str, ...]) -> None:
    first_by_file: dict[str, str] = {}
    for rule in rules:
        first = first_by_file.setdefault(recorder.disk.real(rule.path), rule.path)
        if first != rule.path and rule.document.header.string("description"):
            report_listed_twice(recorder, rule.path, first, "This rule", hint=True)
        if is_utf16(recorder.peek(rule.path)):
            continue  # Its keys are lost to its encoding, which is reported where the file is read.
        if rule.scope.reach is Reach.NEVER:
            _report_never_applied(recorder, rule, roots)
        elif rule.scope.patterns:
            _check_patterns(recorder, rule)
        else:
            _check_unscoped(recorder, rule)


def _report_never_applied(recorder: Recorder, rule: Rule, roots: tuple[str, ...]) -> None:
    header, key = rule.document.header, rule.scope.key
    error, hint = _why_patterns_are_lost(recorder, rule), False
    if error is None:
        if any(_is_named_elsewhere(recorder, rule.path, root) for root in roots):
            return
        # With a description, the author may mean the model to fetch it on request.
        hint = bool(header.string("description")) or not rule.document.body.strip()
        fix = f"Give `{key}` the patterns of the files that it is for, or `'**'` for every request."
        if key in header.values:
            error = ParseError(rule.scope.line, f"`{key}` is empty", f"type:{key}", fix)
        else:
            error = ParseError(1, f"it has no `{key}`", f"missing:{key}", fix)
    effect = "This rule is never applied, and only its index entry is sent"
    parse_errors.report_borrowed(recorder, Code.NEVER_LOADS, rule.path, error, effect, hint=hint)


def _why_patterns_are_lost(recorder: Recorder, rule: Rule) -> ParseError | None:
    """Return None if the author wrote no patterns at all."""
    header, key, line = rule.document.header, rule.scope.key, rule.scope.line
    value, written = header.values.get(key), headers.of(recorder, rule.path)
    hidden = _hidden_front_matter(recorder, rule.path, rule.document)
    if hidden and written.pattern_key():
        return hidden
    if isinstance(value, list) and value:
        example = ", ".join(header.strings(key) or ())
        fix = f"Write `{key}: '{example}'`." if len(example) < 80 else "Join the patterns with commas in one string."
        return ParseError(line, f"`{key}` is a list, but must be a string", f"type:{key}", fix)
    if isinstance(value, dict):
        return ParseError(line, f"`{key}` is read as a map", f"type:{key}", "Put its value in quotes.")
    if header.error and key not in header.values and written.key(key):
        fix = "Put the whole value in one pair of quotes."
        return ParseError(header.error.line or 1, f"its front matter breaks off before `{key}`", "yaml", fix)
    if other_key := written.pattern_key(but=(key,)):
        return headers.wrong_key(rule.path, other_key, key)
    return None


def _is_named_elsewhere(recorder: Recorder, path: str, workspace: str) -> bool:
    """A rule needs no pattern if a prompt file, an agent or a main file points the model to it."""
    name = paths.name(path).encode(errors="replace")
    others = [paths.child(workspace, file) for file in _FILES_THAT_NAME_RULES]
    for folder in _FOLDERS_THAT_NAME_RULES:
        others += recorder.walk(paths.child(workspace, folder))
    return any(name in recorder.peek(other) for other in others)


def _hidden_front_matter(recorder: Recorder, path: str, file: Document) -> ParseError | None:
    if file.header.present:
        return None
    return parse_errors.BEHIND_BOM if file.hidden_by is Obstacle.BOM else headers.of(recorder, path).misplaced


def _check_unscoped(recorder: Recorder, rule: Rule) -> None:
    """Report a rule under `.claude/rules` that is always sent, although its author tried to scope it."""
    path, key = rule.path, rule.scope.key
    written = headers.of(recorder, path)
    hidden = _hidden_front_matter(recorder, path, rule.document)
    if hidden and written.scope():
        headers.report_unscoped(recorder, path, hidden)
    elif other_key := written.scope(but=(key,)):
        headers.report_unscoped(recorder, path, headers.wrong_key(path, other_key, key))


def _check_patterns(recorder: Recorder, rule: Rule) -> None:
    path, scope = rule.path, rule.scope
    if all(pattern.startswith("!") for pattern in scope.patterns):
        effect, cause = "This rule is never applied", "`!` is an ordinary character here, and negates nothing"
        fix, key = "List the files that the rule is for instead.", f"pattern:{scope.patterns[0]}"
        authors.report(recorder, Code.DEAD_GLOB, path, key, effect, fix, line=scope.line, cause=cause)
    else:
        patterns.plain_negations(recorder, path, scope.patterns, scope.line)
    catch_all = catch_all_in(scope.patterns)
    if catch_all and any(headers.is_narrow([pattern]) and not pattern.startswith("!") for pattern in scope.patterns):
        cause, fix = f"`{catch_all}` makes its other patterns redundant", f"Delete `{catch_all}`, or the others."
        headers.report_unscoped(recorder, path, ParseError(scope.line, cause, f"pattern:{catch_all}", fix), hint=True)
    error = rule.document.header.error
    if error and error.line == scope.line:
        effect = "This rule misses the files of all its patterns but the first"
        cause = f"`{scope.key}` ends at a quote"
        fix = "Put all the patterns in one pair of quotes, with commas between them."
        authors.report(recorder, Code.NEVER_LOADS, path, "yaml", effect, fix, line=scope.line, cause=cause)


def _check_unanchored(builder: ContextBuilder, rule: Rule, pattern: str, roots: tuple[str, ...]) -> None:
    """Report a pattern that begins with a folder of the workspace, but matches an attachment elsewhere."""
    workspace = folder_of(rule.path, roots) or builder.base
    first_segment = re.match(r"([\w-]+)/", pattern)
    if not first_segment or not builder.disk.is_folder(paths.child(workspace, first_segment[1])):
        return
    for attachment in builder.scenario.attachments:
        if not folder_of(attachment, roots) or not vscode.matches(pattern, attachment):
            continue
        relative_path = paths.relative_if_within(attachment, workspace)
        if not any(vscode.matches_from_top(other, relative_path) for other in rule.scope.patterns):
            fix = "Add a folder or an ending to the pattern that only the intended files have."
            if not paths.is_within(attachment, workspace):
                fix = f"Write `{paths.name(workspace)}/{pattern}`, to keep the rule to its own folder."
            authors.report(
                builder,
                Code.WIDE_GLOB,
                rule.path,
                f"pattern:{pattern}",
                f"`{pattern}` also matches {builder.show(attachment)}",
                fix,
                line=rule.scope.line,
                hint=True,
                cause="it may begin anywhere in a file's path",
            )
            return


# Indexes


def report_listed_twice(recorder: Recorder, path: str, first: str, subject: str, *, hint: bool = False) -> None:
    """Report a file whose entry in an index repeats that of `first`."""
    shown = recorder.show(first)
    is_link = recorder.disk.real(path) == recorder.disk.real(first)
    cause = f"{shown} is the same file" if is_link else f"{shown} has the same name and description"
    fix = "Keep one of the two, or turn one of their folders off in the location settings."
    effect, key = f"{subject} is listed twice in every prompt", f"entry:{shown}"
    authors.report(recorder, Code.DUPLICATE_TEXT, path, key, effect, fix, hint=hint, cause=cause, related=first)


# Links and imports


def check_link(builder: ContextBuilder, source: str, link: Reference, target: str, folders: tuple[str, ...]) -> None:
    """Check a link that the settings ask VS Code to follow."""
    written, line = link
    if _URL_OR_ANCHOR.match(written):
        return
    key, without_anchor = f"import:{written}", written.partition("#")[0]
    is_absolute = written.startswith("/")
    from_workspace = paths.join(folder_of(source, folders) or builder.base, without_anchor.lstrip("/"))
    is_meant_from_workspace = is_absolute and builder.disk.is_file(from_workspace)
    if builder.is_in_repository(source) and leads_out(builder, target) and not is_meant_from_workspace:
        if not is_absolute or is_document(without_anchor):  # Otherwise it is probably a route of a web site.
            effect = f"The link to `{written}` points outside the repository, and whatever is at that path is sent"
            fix = "Copy the file into the repository."
            authors.report(builder, Code.OUTSIDE_IMPORT, source, key, effect, fix, line=line)
    elif is_document(without_anchor) and not builder.disk.kind(target):
        fix = "Correct the path, which is relative to the folder of this file."
        if without_anchor != written and builder.disk.is_file(paths.join(paths.parent(source), without_anchor)):
            fix = f"Link to `{without_anchor}`, without the anchor."
        effect = f"The link to `{written}` loads nothing"
        cause = f"there is no {written if is_absolute else builder.show(target)}"
        authors.report(builder, Code.BROKEN_IMPORT, source, key, effect, fix, line=line, cause=cause)


def check_main_file(builder: ContextBuilder, path: str) -> None:
    file_status = builder.status_of(path)
    if file_status and file_status.status is Status.LOADED:
        report_plain_imports(builder, path, is_assumption=True)


# Skills


def check_unlisted_skill(recorder: Recorder, skill: Definition[Document]) -> None:
    """Report a skill that lacks a readable description, unless its author hides it from the model on purpose."""
    if skill.description or is_utf16(recorder.peek(skill.path)):  # The encoding is reported where it is read.
        return
    header, written = skill.details.header, headers.of(recorder, skill.path)
    opt_out = written.key("disable-model-invocation")
    if opt_out and opt_out.value == "true":
        return
    description = written.key("description")
    if hidden := _hidden_front_matter(recorder, skill.path, skill.details):
        error = hidden
    elif description and description.value:
        key = "yaml" if header.error else "type:description"
        fix = "Put each value in one pair of quotes."
        error = ParseError(description.line, "its description cannot be read as text", key, fix)
    elif header.present:
        error = parse_errors.missing(1, "it has no description", "description")
    else:
        error = parse_errors.HEADLESS
    parse_errors.report_borrowed(
        recorder, Code.SKILL_DROPPED, skill.path, error, "The model is never told about this skill"
    )


def check_description(recorder: Recorder, skill: Definition[Document], sent: str, longest: int) -> None:
    """Report what a listed skill's description loses on its way to becoming the `sent` one."""
    path, header = skill.path, skill.details.header
    line = header.lines.get("description")
    if lost := skill.description[len(sent) :]:
        effect = f'Its description is cut at {longest:,} characters, which loses all from "{_excerpt(lost)}"'
        fix = f"Shorten the description to {longest:,} characters."
        authors.report(recorder, Code.TRUNCATED, path, "size", effect, fix, line=line)
    written = header.string("description") or ""
    if written != skill.description and (tag := re.search(r"<[^>]*>", written)):
        effect = f"The model gets this description without `{_excerpt(tag[0])}`"
        cause, fix = "text in angle brackets is removed", "Write the description without `<` and `>`."
        authors.report(
            recorder, Code.GARBLED_TEXT, path, "key:description", effect, fix, line=line, hint=True, cause=cause
        )


def _excerpt(text: str) -> str:
    return clipped(" ".join(text.split()), 40)


# Settings that say where to look


def report_not_a_map(builder: ContextBuilder, settings_file: str, key: str) -> None:
    builder.report(
        Code.IGNORED_SETTING,
        settings_file,
        f"type:{key}",
        f"`{key}` adds no folder",
        'Write it as `{"folder": true}`.',
        cause="it is not a map",
        line=_line_of(builder, settings_file, key),
    )


def report_refused_location(builder: ContextBuilder, settings_file: str, key: str, written: str) -> None:
    builder.report(
        Code.IGNORED_SETTING,
        settings_file,
        f"pattern:{written}",
        f"Nothing loads from `{written}`",
        "List each folder by its path from the workspace, with `/`.",
        cause=f"`{key}` does not accept absolute paths, globs or backslashes",
        line=_line_of(builder, settings_file, written),
    )


def check_location(builder: ContextBuilder, settings_file: str, written: str, folders: tuple[str, ...]) -> None:
    """A folder that itself lies outside the repository is reported with the workspace file."""
    if any(leads_out(builder, written, folder) for folder in folders if builder.is_in_repository(folder)):
        _report_outside(builder, settings_file, written)


def check_named_file(builder: ContextBuilder, settings_file: str, written: str, target: str) -> None:
    if builder.is_in_repository(settings_file) and leads_out(builder, target):
        _report_outside(builder, settings_file, written)
    elif not builder.disk.kind(target):
        builder.report(
            Code.BROKEN_IMPORT,
            settings_file,
            f"import:{written}",
            f"The instructions in `{written}` are not sent",
            "Correct the path, which is relative to the workspace.",
            cause=f"there is no {builder.show(target)}",
            line=_line_of(builder, settings_file, written),
        )


def _report_outside(builder: ContextBuilder, settings_file: str, written: str) -> None:
    report_outside(builder, settings_file, written, f"`{written}`", _line_of(builder, settings_file, written))


def _line_of(builder: ContextBuilder, settings_file: str, text: str) -> int | None:
    return line_of_key(builder.peek(settings_file), text)
