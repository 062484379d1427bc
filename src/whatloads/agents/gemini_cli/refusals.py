"""Why the agent's file tools refuse a path."""

import re
from typing import NamedTuple

from whatloads import paths
from whatloads.agents.gemini_cli.session import Session
from whatloads.engine import steps
from whatloads.engine.builder import ContextBuilder
from whatloads.formats.globs.engine import GlobError, may_match
from whatloads.formats.globs.gitignore import IgnoreLine, parse_line
from whatloads.formats.text import decode

_BLOCKED = re.compile(r"node_modules|\.git|\.env(?:\.(?!(?:example|sample|template|dist)$).*)?", re.IGNORECASE)
_NOT_BY_MENTION = re.compile(
    r"(?<=/)(?:bower_components|\.svn|\.hg|\.vscode|\.idea|dist|build|coverage|__pycache__)/"
    r"|\.(?:bin|exe|dll|so|dylib|class|[jwtr]ar|zip|gz|bz2|7z|pak|rpa|(?:doc|xls|ppt)x?|od[tsp]|py[co]|DS_Store)$",
    re.IGNORECASE,
)


class _Source(NamedTuple):
    path: str
    folder: str
    """What its patterns count from."""


def why_refused(builder: ContextBuilder, session: Session, path: str, *, is_folder: bool = False) -> str | None:
    """A clause about the path. A link is refused if it or its target is."""
    real = builder.disk.real(path)
    if session.root_of(real) is None:
        return "it lies outside the start folder and the included folders"
    for spelling in dict.fromkeys((path, real)):
        names = paths.relative(spelling, session.root_of(spelling) or "").split("/")
        if blocked := next(filter(_BLOCKED.fullmatch, names), None):
            return f"no path with {blocked} in it may be read"
        if paths.is_within(spelling, builder.working_dir) and (
            why := _why_ignored(builder, session, spelling, is_folder)
        ):
            return why
    return None


def why_not_by_mention(session: Session, real: str) -> str | None:
    """Mentions go through the tool for many files, which leaves out more than a read does."""
    inside = "/" + paths.relative(real, session.root_of(real) or "")
    if match := _NOT_BY_MENTION.search(inside):
        return f"mentions skip every path with {match[0]} in it"
    name = session.names[0]
    return f"mentions skip every {name}" if inside.lower().endswith(f"/{name.lower()}") else None


def _why_ignored(builder: ContextBuilder, session: Session, path: str, is_folder: bool) -> str | None:
    """The patterns of `.geminiignore` come last, so they can take back what git ignores."""
    with_git = (
        session.is_on("context.fileFiltering.respectGitIgnore")
        and builder.disk.git_root(builder.working_dir) is not None
    )
    with_own = session.is_on("context.fileFiltering.respectGeminiIgnore")
    own = [_Source(paths.child(builder.working_dir, ".geminiignore"), builder.working_dir)] * with_own
    of_git = [_Source(paths.child(builder.working_dir, ".git/info/exclude"), builder.working_dir)] * with_git
    for step in [*paths.between(builder.working_dir, path), path] if path != builder.working_dir else ():
        above = paths.parent(step)
        if with_git and builder.disk.is_file(paths.child(above, ".gitignore")):
            of_git.insert(0, _Source(paths.child(above, ".gitignore"), above))
        for source in own + of_git:
            if found := _deciding_line(builder, source, step, is_folder or step != path):
                number, line = found
                if not line.negated:
                    return f'"{line.written}" in {builder.show(source.path)} (line {number}) ignores it'
                break
    return None


def _deciding_line(
    builder: ContextBuilder, source: _Source, path: str, is_folder: bool
) -> tuple[int, IgnoreLine] | None:
    if not builder.disk.is_file(source.path) or not (content := builder.read(source.path)):
        return None
    inside, name = paths.relative(path, source.folder), paths.name(path)
    for number, line in content.parsed(_last_first):
        if isinstance(line, GlobError):
            steps.skip_pattern(builder, source.path, number, line)
            continue
        try:
            folder = inside[: -len(name)]
            if may_match(line.required_text, inside) and line.matches(folder, name, is_folder, ignore_case=True):
                return number, line
        except GlobError as error:
            steps.skip_pattern(builder, source.path, number, error)
    return None


def _last_first(data: bytes) -> list[tuple[int, IgnoreLine | GlobError]]:
    lines: list[tuple[int, IgnoreLine | GlobError]] = []
    for number, text in enumerate(re.split(r"\r\n?|\n", decode(data)), 1):
        try:
            if line := parse_line(text.lstrip()):
                lines.append((number, line))
        except GlobError as error:
            lines.append((number, error))
    return lines[::-1]
