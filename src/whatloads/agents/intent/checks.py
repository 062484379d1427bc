"""Checks of instruction files. A problem is only a hint if Intent's documents leave the behaviour open."""

from whatloads import paths
from whatloads.agents.intent import scoping
from whatloads.agents.intent.scoping import PATTERN_KEYS, Pattern
from whatloads.engine.problems import headers, parse_errors
from whatloads.engine.problems import patterns as pattern_problems
from whatloads.engine.problems.authors import is_for_others
from whatloads.engine.problems.misplaced import report_in_subfolder, report_wrong_ending, strays_in
from whatloads.engine.recorder import Recorder
from whatloads.engine.sources import Ownership, Source
from whatloads.formats.front_matter import Header, ParseError
from whatloads.formats.globs import intent as dialect
from whatloads.model import Code


def check_rule_folder(recorder: Recorder, source: Source, root: str) -> None:
    """Report the files that are skipped for their name or depth, unless the folder's own agent reads them."""
    folder, endings = source.folder_in(root), source.endings
    is_own = source.ownership is Ownership.OWNED
    is_copilots = source.folder.startswith(".github/")  # Copilot requires the same ending.
    for path in strays_in(recorder, folder, endings):
        if paths.parent(path) == folder and (is_own or is_copilots):
            report_wrong_ending(recorder, path, endings)
        elif is_own:
            report_in_subfolder(recorder, path, folder, hint=True)


def check_front_matter(recorder: Recorder, path: str, header: Header, root: str) -> None:
    patterns = scoping.patterns_of(header)
    if scoping.always_applies(header):
        if headers.is_narrow(pattern.text for pattern in patterns):
            pattern_problems.voided(recorder, path, patterns[0].key, header.lines["alwaysApply"])
    elif patterns:
        _check_patterns(recorder, path, header, patterns, root)
    else:
        _check_unscoped(recorder, path, header)


def check_near_miss(recorder: Recorder, path: str, pattern: Pattern, attachment: str) -> None:
    text = pattern.text
    if "**/" in text and not is_for_others(recorder, path):
        effect, cause = f"`{text}` probably misses {recorder.show(attachment)}", "`**/` needs a folder in its place"
        fix = f"Add `{text.replace('**/*', '**').replace('**/', '**')}` to the patterns."
        recorder.report(Code.DEAD_GLOB, path, f"pattern:{text}", effect, fix, cause=cause, line=pattern.line, hint=True)


def _check_patterns(recorder: Recorder, path: str, header: Header, patterns: tuple[Pattern, ...], root: str) -> None:
    key, line = patterns[0].key, patterns[0].line
    texts = [pattern.text for pattern in patterns]
    pattern_problems.plain_negations(recorder, path, texts, line, hint=True)
    if is_for_others(recorder, path):
        return
    pattern_problems.top_only(recorder, path, texts, line, root, dialect.matches)
    if scoping.is_comma_separated(header, key):
        effect, cause = "This rule may never load", f"only a list is documented for several patterns in `{key}`"
        fix = f"Make `{key}` a list."
        recorder.report(Code.NEVER_LOADS, path, f"type:{key}", effect, fix, cause=cause, line=line, hint=True)


def _check_unscoped(recorder: Recorder, path: str, header: Header) -> None:
    """Report a file that loads on every turn although its author seems to have meant otherwise."""
    written = headers.of(recorder, path)
    is_cursor_rule_on_request = path.endswith(".mdc") and header.scalar("description")
    if header.error or not header.present:
        error = parse_errors.bad_yaml(header.error) if header.error else written.misplaced
        if error and written.scope() and not written.always_applies:
            headers.report_unscoped(recorder, path, error, hint=True)
    elif unknown_key := written.scope(but=PATTERN_KEYS):
        headers.report_unscoped(recorder, path, headers.wrong_key(path, unknown_key, PATTERN_KEYS[0]))
    elif header.values.get("alwaysApply") is False or is_cursor_rule_on_request:
        line = header.lines.get("alwaysApply", header.lines.get("description"))
        cause = "without patterns, neither `alwaysApply: false` nor a description stops it from loading"
        fix = "Give it patterns, or make it a skill, which loads only on request."
        headers.report_unscoped(recorder, path, ParseError(line, cause, "key:alwaysApply", fix))
    elif key := scoping.first_pattern_key(header):
        cause = f"`{key}` contains no pattern"
        fix = f"List its patterns under `{key}`, or delete the key if the rule is meant for every turn."
        headers.report_unscoped(recorder, path, ParseError(header.lines[key], cause, f"type:{key}", fix))
