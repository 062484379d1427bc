"""Reports each AGENTS.md that a CLAUDE file turns off and that nothing imports."""

import re
from collections import Counter

from whatloads import paths
from whatloads.agents.claude_code import AGENTS_MD, CLAUDE_MD, LOCAL_CLAUDE_MD
from whatloads.agents.claude_code.checks.imports import in_a_subfolder
from whatloads.agents.claude_code.launch import Launch
from whatloads.agents.claude_code.missed_imports import import_line_for
from whatloads.agents.claude_code.reader import ReadLog, peek_document
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.problems.text import whole_text
from whatloads.formats.text import line_at
from whatloads.model import Code
from whatloads.wording import plural

_MENTION = re.compile(r"(?P<at>@?)(?:\.{1,2}/)*(?<![\w-])(?<![\w-]/)AGENTS\.md")
_LONGEST_POINTER = 500
"""An AGENTS.md of up to this many characters that names CLAUDE.md only points other agents there."""
_SHARE_OF_A_COPY = 0.8
_READ_BOTH = "set the AGENTS.md mode to `claude-md-and-agents-md` in your user settings"


def check(builder: ContextBuilder, launch: Launch, log: ReadLog, missed_by_imports: set[str]) -> None:
    """`missed_by_imports` holds the real paths of the files whose broken import is already reported."""
    if not log.turned_off:
        return
    wanted = _with_imports(builder, missed_by_imports) | set(log.read)
    sent_lines = {line for file in log.read.values() for line in _lines(file.document.text)}

    def is_lost(path: str) -> bool:
        if not builder.is_in_repository(path) or builder.disk.real(path) in wanted:
            return False
        if launch.exclusions.excluded(builder, path) or launch.exclusions.denied(builder, path):
            return False
        return _has_something_to_say(builder, path, sent_lines)

    lost = sorted(filter(is_lost, log.turned_off), key=lambda path: _folder(path).count("/"))
    claude_files: dict[str, list[str]] = {}
    for file in log.read.values():
        if not file.imported and _is_claude_file(file.path):
            claude_files.setdefault(_folder(file.path), []).append(file.path)
    lost_in = Counter(map(_folder, lost))
    lost_at_or_below = Counter(folder for path in lost for folder in paths.upward(paths.parent(path)))

    for path in lost:
        folder = _folder(path)
        # Unless unread files are explained, one below the working directory may have an importer that was not read.
        if not (builder.explain_unread or paths.is_within(builder.working_dir, folder)):
            continue
        beside = claude_files.get(folder)
        lost_at_or_above = sum(lost_in[parent] for parent in paths.upward(paths.parent(path)))
        if not beside and lost_at_or_above > 1:
            continue  # The problem of the file above counts this one too.
        winners = log.turned_off[path]
        winner = min(beside or winners, key=lambda other: _is_personal(builder, other))
        team_imports_one = any(
            builder.disk.real(paths.child(_folder(other), AGENTS_MD.pattern)) in wanted for other in winners
        )
        _report(builder, path, winner, lost_at_or_below[folder] - 1, team_imports_one=team_imports_one)


def _report(builder: ContextBuilder, path: str, winner: str, lost_below: int, *, team_imports_one: bool) -> None:
    shown, folder = builder.show(winner), _folder(path)
    key, is_hint = f"by:{shown}", False
    effect = "This file never reaches the model"
    if lost_below:
        effect = f"This file and {plural(lost_below, 'nested AGENTS.md file')} never reach the model"
    new_file = builder.show(paths.child(folder, CLAUDE_MD.pattern))
    add_a_file = f"Add {new_file} with the line `{import_line_for(path, folder)}`"
    if _is_personal(builder, winner):
        whose = (
            f"the personal {shown}" if builder.is_in_repository(winner) else f"a file above the repository, {shown},"
        )
        cause, fix = f"{whose} turns AGENTS.md off", f"{add_a_file}, or {_READ_BOTH}."
    elif _is_claude_file(winner) and _folder(winner) == folder:
        import_line = import_line_for(path, paths.parent(builder.disk.real(winner)))
        cause, fix = f"{shown} turns it off", f"Add the line `{import_line}` to {shown}."
        text = whole_text(builder, winner)
        if mention := min(_MENTION.finditer(text), key=lambda match: not match["at"], default=None):
            line = line_at(text, mention.start())
            if mention["at"]:
                _report_inert_import(builder, path, winner, mention[0], line, import_line)
                return
            cause += f" and only mentions its name (line {line}), which is not an import"
    elif paths.is_within(winner, folder):
        key, cause, fix = "subfolder", "", f"{add_a_file}, or {_READ_BOTH}."
        effect = f"{in_a_subfolder(builder)}, {shown} turns this file off"
    else:
        cause, fix = f"{shown} turns every AGENTS.md off, and no CLAUDE.md beside this one imports it", f"{add_a_file}."
        is_hint = not team_imports_one  # The team may keep its AGENTS.md files for other agents alone.
    builder.report(Code.SHADOWED, path, key, effect, fix, cause=cause, hint=is_hint, related=winner)


def _report_inert_import(builder: ContextBuilder, path: str, winner: str, written: str, line: int, right: str) -> None:
    effect = f"`{written}` imports nothing here, and this file turns {builder.show(path)} off, so the model misses it"
    fix = f"Put `{right}` on a line of its own, outside code, comments, brackets and HTML blocks."
    builder.report(
        Code.BROKEN_IMPORT, winner, f"import:{written.removeprefix('@')}", effect, fix, line=line, related=path
    )


def _folder(path: str) -> str:
    """Return the folder to which a file applies."""
    folder = paths.parent(path)
    return paths.parent(folder) if paths.name(folder) == ".claude" else folder


def _is_claude_file(path: str) -> bool:
    return paths.name(path) in (CLAUDE_MD.pattern, LOCAL_CLAUDE_MD.pattern)


def _is_personal(builder: ContextBuilder, path: str) -> bool:
    return paths.name(path) == LOCAL_CLAUDE_MD.pattern or not builder.is_in_repository(path)


def _has_something_to_say(builder: ContextBuilder, path: str, sent_lines: set[str]) -> bool:
    """Whether a file is meant for this agent, and tells it something that no other file does."""
    folder = _folder(path)
    # A file in a skill, or in another tool's dot folder, belongs to that skill or tool.
    if "/." in f"/{paths.relative(folder, builder.naming.root)}" or builder.disk.kind(paths.child(folder, "SKILL.md")):
        return False
    text = peek_document(builder, path).text
    if CLAUDE_MD.pattern in text and len(text) <= _LONGEST_POINTER:
        return False
    lines = _lines(text)
    return len(lines & sent_lines) < _SHARE_OF_A_COPY * len(lines)


def _lines(text: str) -> set[str]:
    """Return a text's lines without its title, which names the file and so differs in a copy."""
    lines = [line for line in map(str.strip, text.split("\n")) if line]
    return set(lines[1:] if len(lines) > 1 and lines[0].startswith("# ") else lines)


def _with_imports(builder: ContextBuilder, files: set[str]) -> set[str]:
    reached, pending = set(files), list(files)
    while pending:
        path = pending.pop()
        if not path.endswith(".md"):
            continue
        for reference in peek_document(builder, path).imports:
            target = builder.disk.real(builder.naming.locate(reference.path, paths.parent(path)))
            if target not in reached:
                reached.add(target)
                pending.append(target)
    return reached
