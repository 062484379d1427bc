"""Each AGENTS.md that a CLAUDE file turns off and nothing brings back."""

import re

from whatloads import paths
from whatloads.agents.claude_code.audit_imports import import_of
from whatloads.agents.claude_code.exclusions import Exclusions
from whatloads.agents.claude_code.reader import as_read
from whatloads.agents.claude_code.trail import Trail
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.problems.text import whole_text
from whatloads.formats.text import line_at
from whatloads.model import Code
from whatloads.wording import plural

_NAMED = re.compile(r"(@?)((?:\.{1,2}/)*)(?<![\w-])(?<![\w-]/)AGENTS\.md")
_LONGEST_POINTER = 500
_MOST_OF_IT = 0.8
_BOTH = "set the AGENTS.md mode to `claude-md-and-agents-md` in your user settings"


def report_all(builder: ContextBuilder, trail: Trail, exclusions: Exclusions, missed: set[str]) -> None:
    """`missed` holds the files whose import is already flagged."""
    if not trail.displaced:
        return
    reported = _with_imports(builder, missed)
    sent = {line for entry in trail.read.values() for line in _lines(entry.document.text)}
    lost = [
        path
        for path in sorted(trail.displaced, key=lambda path: _folder(path).count("/"))
        if builder.is_in_repository(path)
        and builder.disk.real(path) not in trail.read
        and builder.disk.real(path) not in reported
        if not exclusions.excluded(path) and not exclusions.denied(path) and _is_meant(builder, path, sent)
    ]
    for path in lost:
        # Without a survey, a file below the start folder may have an importer that has not been read.
        if not (builder.explain_unread or paths.is_within(builder.working_dir, _folder(path))):
            continue
        own = [entry.path for entry in trail.read.values() if not entry.depth and _is_beside(entry.path, path)]
        displacers = trail.displaced[path]
        if own or not any(other != path and paths.is_within(path, _folder(other)) for other in lost):
            below = sum(other != path and paths.is_within(other, _folder(path)) for other in lost)
            team_first = sorted(own or displacers, key=lambda other: _is_personal(builder, other))
            _flag(
                builder,
                path,
                team_first[0],
                below,
                is_bridged=_is_bridged(builder, displacers, reported | set(trail.read)),
            )


def _flag(builder: ContextBuilder, path: str, winner: str, below: int, *, is_bridged: bool) -> None:
    shown, folder = builder.show(winner), _folder(path)
    cause, is_hint = f"by:{shown}", False
    what = "This file" + f" and {plural(below, 'nested AGENTS.md file')}" * bool(below)
    never = f"{what} never {'reach' if below else 'reaches'} the model"
    new_bridge = f"Add {builder.show(paths.child(folder, 'CLAUDE.md'))} with the line `{import_of(path, folder)}`"
    if _is_personal(builder, winner):
        kind = "the personal" if builder.is_in_repository(winner) else "a file above the repository,"
        comma = "," * (not builder.is_in_repository(winner))
        message, fix = f"{never}, because {kind} {shown}{comma} turns AGENTS.md off.", f"{new_bridge}, or {_BOTH}."
    elif _is_beside(winner, path):
        line = import_of(path, paths.parent(builder.disk.real(winner)))
        text = whole_text(builder, winner)
        message, fix = f"{never}, because {shown} turns it off.", f"Add the line `{line}` to {shown}."
        named = sorted(_NAMED.finditer(text), key=lambda found: not found[1])
        if named and named[0][1]:
            message = (
                f"`{named[0][0]}` imports nothing here, "
                f"and this file turns {builder.show(path)} off, so the model misses it."
            )
            fix = f"Put `{line}` on a line of its own, outside code, comments, brackets and HTML blocks."
            number = line_at(text, named[0].start())
            builder.report(Code.BROKEN_IMPORT, winner, f"import:{named[0][0][1:]}", message, fix, line=number)
            return
        if named:
            number = line_at(text, named[0].start())
            message = f"{never}, because {shown} turns it off and only names it (line {number}), which is no import."
    elif paths.is_within(winner, folder):
        cause = "subfolder"
        message = (
            f"In a session started in a subfolder such as {builder.show(builder.working_dir)}/, "
            f"{shown} turns this file off."
        )
        fix = f"{new_bridge}, or {_BOTH}."
    else:
        message = f"{never}, because {shown} turns every AGENTS.md off, and no CLAUDE.md beside this one imports it."
        fix = f"{new_bridge}."
        # Without a bridge above, the team may keep AGENTS.md files for other agents alone.
        is_hint = not is_bridged
    builder.report(Code.SHADOWED, path, cause, message, fix, hint=is_hint)


def _folder(path: str) -> str:
    """The folder that a file speaks for."""
    folder = paths.parent(path)
    return paths.parent(folder) if paths.name(folder) == ".claude" else folder


def _is_beside(claude_file: str, agents_md: str) -> bool:
    return paths.name(claude_file) in ("CLAUDE.md", "CLAUDE.local.md") and _folder(claude_file) == _folder(agents_md)


def _is_personal(builder: ContextBuilder, path: str) -> bool:
    return paths.name(path) == "CLAUDE.local.md" or not builder.is_in_repository(path)


def _is_bridged(builder: ContextBuilder, displacers: list[str], wanted: set[str]) -> bool:
    return any(builder.disk.real(paths.child(_folder(path), "AGENTS.md")) in wanted for path in displacers)


def _is_meant(builder: ContextBuilder, path: str, sent: set[str]) -> bool:
    """Whether it has something to tell this agent that no other file does."""
    folder = _folder(path)
    # One in a skill, or in another tool's dot folder, is that one's own.
    if "/." in f"/{paths.relative(folder, builder.naming.root)}" or builder.disk.kind(paths.child(folder, "SKILL.md")):
        return False
    text = as_read(builder, path).text
    if "CLAUDE.md" in text and len(text) <= _LONGEST_POINTER:
        return False
    lines = _lines(text)
    return len(lines & sent) < _MOST_OF_IT * len(lines)


def _lines(text: str) -> set[str]:
    """Less the title, which in a copy names the file."""
    lines = [line for line in map(str.strip, text.split("\n")) if line]
    return set(lines[1:] if len(lines) > 1 and lines[0].startswith("# ") else lines)


def _with_imports(builder: ContextBuilder, files: set[str]) -> set[str]:
    found, pending = set(files), list(files)
    while pending:
        path = pending.pop()
        if path.endswith(".md"):
            for reference in as_read(builder, path).imports:
                if (
                    target := builder.disk.real(builder.naming.locate(reference.path, paths.parent(path)))
                ) not in found:
                    found.add(target)
                    pending.append(target)
    return found
