"""Flaws in rules, skills and links, and files of Copilot's own folders that are skipped."""

import re
from collections.abc import Sequence
from contextlib import suppress

from whatloads import paths
from whatloads.agents.copilot_vscode.document import Document
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.problems import authors, defects, headers, patterns
from whatloads.engine.problems.authors import is_about_its_folder, is_document, is_inside_a_skill
from whatloads.engine.problems.defects import Defect
from whatloads.engine.problems.imports import leads_out
from whatloads.engine.problems.misplaced import report_misnamed_instructions
from whatloads.engine.source_table import Candidate
from whatloads.engine.sources import FileKind
from whatloads.formats.globs import vscode
from whatloads.formats.globs.engine import GlobError
from whatloads.formats.markdown import Reference
from whatloads.model import Code
from whatloads.wording import clipped

_MAY_REFER = (".github/copilot-instructions.md", "AGENTS.md", ".vscode/settings.json")
_LOCATION_KEYS = {
    FileKind.SKILL: "chat.agentSkillsLocations",
    FileKind.AGENT_DEFINITION: "chat.agentFilesLocations",
    FileKind.COMMAND: "chat.promptFilesLocations",
    FileKind.RULE: "chat.instructionsFilesLocations",
}


def rule(builder: ContextBuilder, path: str, found: Document, key: str, listed: Sequence[str]) -> None:
    header = found.header
    line = header.lines.get(key)
    if not listed:
        _never_applied(builder, path, found, key)
    elif header.strings(key) is None:
        written = headers.of(builder, path)
        if (hidden := _hidden(builder, path, found)) and written.scope():
            headers.report_unscoped(builder, path, hidden)
        elif wrong := written.scope(but=(key,)):
            headers.report_unscoped(builder, path, headers.wrong_key(path, wrong, key))
    else:
        patterns.plain_negations(builder, path, listed, line)
        _too_wide(builder, path, listed, line)
        if header.fault and header.fault.line == line:
            message = f"This rule misses the files of all its patterns but the first, because `{key}` ends at a quote."
            fix = "Put all the patterns in one pair of quotes, with commas between them."
            authors.report(builder, Code.NEVER_LOADS, path, "yaml", message, fix, line)


def _never_applied(builder: ContextBuilder, path: str, found: Document, key: str) -> None:
    header, written = found.header, headers.of(builder, path)
    value, line, hint = header.values.get(key), header.lines.get(key, 1), False
    everywhere = f"Give `{key}` the patterns of the files that it is for, or `'**'` for every request."
    if (hidden := _hidden(builder, path, found)) and written.pattern_key():
        why = hidden
    elif isinstance(value, list) and value:
        example = ", ".join(header.strings(key) or ())
        fix = f"Write `{key}: '{example}'`." if len(example) < 80 else "Join the patterns with commas in one string."
        why = Defect(line, f"`{key}` is a list where only a string counts", f"type:{key}", fix)
    elif isinstance(value, dict):
        why = Defect(line, f"`{key}` is read as a map", f"type:{key}", "Put its value in quotes.")
    elif header.fault and key not in header.values and written.key(key):
        fix = "Put the whole value in one pair of quotes."
        why = Defect(header.fault.line or 1, f"its front matter breaks off before `{key}`", "yaml", fix)
    elif wrong := written.pattern_key(but=(key,)):
        why = headers.wrong_key(path, wrong, key)
    elif _is_referred_to(builder, path):
        return
    else:
        # With a description, the author may mean the model to fetch it on request.
        hint = bool(header.string("description")) or not found.body.strip()
        is_empty = key in header.values
        cause, clause = (f"type:{key}", f"`{key}` is empty") if is_empty else (f"missing:{key}", f"it has no `{key}`")
        why = Defect(line, clause, cause, everywhere)
    outcome = "This rule is never applied, and only its index entry is sent"
    defects.report_borrowed(builder, Code.NEVER_LOADS, path, why, outcome, hint=hint)


def _is_referred_to(builder: ContextBuilder, path: str) -> bool:
    """A rule that a prompt file, an agent or a main file names is delivered by that file."""
    name = paths.name(path).encode(errors="replace")
    others = [paths.child(builder.working_dir, each) for each in _MAY_REFER]
    others += (
        each for folder in ("prompts", "agents") for each in builder.walk(f"{builder.working_dir}/.github/{folder}")
    )
    return any(name in builder.peek(other) for other in others)


def _hidden(builder: ContextBuilder, path: str, found: Document) -> Defect | None:
    if found.header.present:
        return None
    return defects.BEHIND_BOM if found.hidden_by == "a BOM" else headers.of(builder, path).misplaced


def _too_wide(builder: ContextBuilder, path: str, listed: Sequence[str], line: int | None) -> None:
    if everything := next((pattern for pattern in listed if pattern in vscode.EVERYTHING), None):
        if any(headers.is_narrow([pattern]) and not pattern.startswith("!") for pattern in listed):
            fix = f"Delete `{everything}`, or the others."
            why = Defect(line, f"`{everything}` makes its other patterns void", f"pattern:{everything}", fix)
            headers.report_unscoped(builder, path, why, hint=True)
        return
    for pattern in listed:
        top, slash, _ = pattern.partition("/")
        if slash and re.fullmatch(r"[\w-]+", top) and builder.disk.is_folder(paths.child(builder.working_dir, top)):
            with suppress(GlobError):
                _unanchored(builder, path, pattern, listed, line)


def _unanchored(builder: ContextBuilder, path: str, pattern: str, listed: Sequence[str], line: int | None) -> None:
    """A pattern that begins with a folder of the workspace, and fits an attachment elsewhere."""
    for attachment in builder.scenario.attachments:
        if paths.is_within(attachment, builder.working_dir) and vscode.matches(pattern, attachment):
            inside = paths.relative(attachment, builder.working_dir)
            if not any(vscode.matches_from_top(other, inside) for other in listed):
                message = (
                    f"`{pattern}` also fits {builder.show(attachment)}, because it may begin anywhere in a file's path."
                )
                fix = "Add a folder or an ending to the pattern that only the intended files have."
                authors.report(builder, Code.WIDE_GLOB, path, f"pattern:{pattern}", message, fix, line, hint=True)
                return


def link(builder: ContextBuilder, source: str, reference: Reference, target: str) -> None:
    """A link that the settings ask to be followed."""
    written, line = reference
    if re.match(r"[A-Za-z]+:|#", written):
        return
    cause, bare = f"import:{written}", written.partition("#")[0]
    from_top = paths.join(builder.working_dir, bare.lstrip("/"))
    if (
        builder.is_in_repository(source)
        and leads_out(builder, target)
        and not (written.startswith("/") and builder.disk.is_file(from_top))
    ):
        if not written.startswith("/") or is_document(bare):
            message = f"The link to `{written}` leads out of the repository, and whatever lies there is sent."
            authors.report(
                builder, Code.OUTSIDE_IMPORT, source, cause, message, "Copy the file into the repository.", line
            )
    elif is_document(bare) and not builder.disk.kind(target):
        tried = written if written.startswith("/") else builder.show(target)
        fix = "Correct the path, which counts from the folder of this file."
        if bare != written and builder.disk.is_file(paths.join(paths.parent(source), bare)):
            fix = f"Link to `{bare}`, without the anchor."
        message = f"The link to `{written}` brings nothing, because there is no {tried}."
        authors.report(builder, Code.BROKEN_IMPORT, source, cause, message, fix, line)


def unlisted_skill(builder: ContextBuilder, path: str, found: Document, description: str) -> None:
    header, written = found.header, headers.of(builder, path)
    if description or ((off := written.key("disable-model-invocation")) and off.value == "true"):
        return
    why = _hidden(builder, path, found)
    if not why and (key := written.key("description")) and key.value:
        cause, fix = "yaml" if header.fault else "type:description", "Put each value in one pair of quotes."
        why = Defect(key.line, "its description cannot be read as text", cause, fix)
    elif not why:
        why = defects.missing(1, "it has no description", "description") if header.present else defects.HEADLESS
    defects.report_borrowed(builder, Code.SKILL_DROPPED, path, why, "The model is never told of this skill")


def listed_skill(
    builder: ContextBuilder, path: str, found: Document, description: str, longest: int, lost: str
) -> None:
    """`description` is what is left without tags, and `lost` is what the cut takes of it."""
    line = found.header.lines.get("description")
    if lost:
        message = f'Its description is cut at {longest:,} characters, which loses all from "{_begin(lost)}".'
        fix = f"Shorten the description to {longest:,} characters."
        authors.report(builder, Code.TRUNCATED, path, "size", message, fix, line)
    written = found.header.string("description") or ""
    if written != description and (span := re.search(r"<[^>]*>", written)):
        message = f"The model gets this description without `{_begin(span[0])}`, because all in angle brackets is cut."
        fix = "Write the description without `<` and `>`."
        authors.report(builder, Code.GARBLED_TEXT, path, "key:description", message, fix, line, hint=True)


def _begin(text: str) -> str:
    return clipped(" ".join(text.split()), 40)


def skipped(builder: ContextBuilder, candidate: Candidate) -> None:
    """A file in a root of the workspace that has not been read."""
    path, base = candidate.path, candidate.base
    inside = paths.relative(path, base)
    if not inside.startswith((".github/", ".agents/skills/")) or candidate.kind not in _LOCATION_KEYS:
        return
    if is_about_its_folder(path):
        return
    if inside.startswith(".github/instructions/") and not path.endswith(".instructions.md"):
        report_misnamed_instructions(builder, path, paths.child(base, ".github/instructions"))
    elif builder.agent.id in candidate.readers and _was_meant_to_load(builder, candidate):
        top = "/".join(inside.split("/")[:2])
        folder = paths.parent(paths.parent(inside) if candidate.kind is FileKind.SKILL else inside)
        message = f"This file never loads, because it lies too deep in {top}."
        fix = f'Move it up, or add `"{folder}": true` to `{_LOCATION_KEYS[candidate.kind]}` in .vscode/settings.json.'
        builder.report(Code.NEVER_LOADS, path, "folder", message, fix, hint=not inside.startswith(".github/"))


def _was_meant_to_load(builder: ContextBuilder, candidate: Candidate) -> bool:
    path, base = candidate.path, candidate.base
    if candidate.kind is FileKind.SKILL:
        return not is_inside_a_skill(builder, path, base)
    return candidate.kind is not FileKind.AGENT_DEFINITION or path.endswith(".agent.md")
