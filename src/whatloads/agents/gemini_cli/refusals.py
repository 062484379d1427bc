"""Says why Gemini CLI's file tools refuse a path. A file that cannot be read triggers no context file."""

import re
from typing import NamedTuple

from whatloads import paths
from whatloads.agents.gemini_cli.session import Session
from whatloads.engine import steps
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.recorder import Recorder
from whatloads.formats.globs.engine import GlobError, may_match
from whatloads.formats.globs.gitignore import IgnoreLine, parse_line
from whatloads.formats.text import decode

_BLOCKED_NAME = re.compile(r"node_modules|\.git|\.env(?:\.(?!(?:example|sample|template|dist)$).*)?", re.IGNORECASE)
_SKIPPED_BY_MENTIONS = re.compile(
    r"(?<=/)(?:bower_components|\.svn|\.hg|\.vscode|\.idea|dist|build|coverage|__pycache__)/"
    r"|\.(?:bin|exe|dll|so|dylib|class|[jwtr]ar|zip|gz|bz2|7z|pak|rpa|(?:doc|xls|ppt)x?|od[tsp]|py[co]|DS_Store)$",
    re.IGNORECASE,
)


class _IgnoreFile(NamedTuple):
    path: str
    base: str
    """The folder from which its patterns count."""


class _Match(NamedTuple):
    ignore_file: str
    number: int
    line: IgnoreLine


def why_refused(builder: ContextBuilder, session: Session, path: str, *, is_folder: bool = False) -> str | None:
    """Return a clause about the path, or None if it may be read. A link is refused if it or its target is."""
    real_path = builder.disk.real(path)
    if session.workspace_folder_of(real_path) is None:
        return "it is outside the working directory and the included folders"
    for spelling in dict.fromkeys((path, real_path)):
        for name in _path_in_workspace(session, spelling).split("/"):
            if _BLOCKED_NAME.fullmatch(name):
                return f"no path with {name} in it may be read"
        if match := _ignored_by(builder, session, spelling, is_folder=is_folder):
            return f'"{match.line.written}" in {builder.show(match.ignore_file)} (line {match.number}) ignores it'
    return None


def why_mention_is_skipped(session: Session, real_path: str) -> str | None:
    """Mentions go through the tool that reads many files, which leaves out more than a single read does."""
    inside = f"/{_path_in_workspace(session, real_path)}"
    if match := _SKIPPED_BY_MENTIONS.search(inside):
        return f"mentions skip every path with {match[0]} in it"
    name = session.file_names[0]
    return f"mentions skip every {name}" if inside.lower().endswith(f"/{name.lower()}") else None


def _path_in_workspace(session: Session, path: str) -> str:
    return paths.relative(path, session.workspace_folder_of(path) or "")


def _ignored_by(builder: ContextBuilder, session: Session, path: str, *, is_folder: bool) -> _Match | None:
    """Return the line that ignores a path or a folder above it. Ignore files apply only in the working directory."""
    working_dir, settings = builder.working_dir, session.settings
    if path == working_dir or not paths.is_within(path, working_dir):
        return None
    respects_git = settings.is_on("context.fileFiltering.respectGitIgnore")
    uses_git = respects_git and bool(builder.disk.git_root(working_dir))
    custom_names = list(settings.combined_list("context.fileFiltering.customIgnoreFilePaths"))
    gemini_names = [".geminiignore"] if settings.is_on("context.fileFiltering.respectGeminiIgnore") else []

    def search(names: list[str], *, with_git: bool) -> _Match | None:
        files = [_IgnoreFile(paths.join(working_dir, name.lstrip("/")), working_dir) for name in names]
        return _search(builder, files, path, is_folder=is_folder, with_git=with_git)

    if respects_git and gemini_names:
        return search(custom_names + gemini_names, with_git=uses_git)
    # With either switch off, the kinds of file are asked apart, so one cannot take back what another ignores.
    return search(custom_names, with_git=False) or search(gemini_names, with_git=uses_git)


def _search(
    builder: ContextBuilder, own_files: list[_IgnoreFile], path: str, *, is_folder: bool, with_git: bool
) -> _Match | None:
    """The first file that has a matching line decides, and Gemini CLI's own files come before git's."""
    working_dir = builder.working_dir
    git_files = [_IgnoreFile(paths.child(working_dir, ".git/info/exclude"), working_dir)] if with_git else []
    for current in (*paths.between(working_dir, path), path):
        parent = paths.parent(current)
        if with_git and builder.disk.is_file(gitignore := paths.child(parent, ".gitignore")):
            git_files.insert(0, _IgnoreFile(gitignore, parent))
        for ignore_file in own_files + git_files:
            match = _last_match(builder, ignore_file, current, is_folder=is_folder or current != path)
            if match is None:
                continue
            if match.line.negated:
                break
            return match
    return None


def _last_match(recorder: Recorder, ignore_file: _IgnoreFile, path: str, *, is_folder: bool) -> _Match | None:
    content = recorder.read(ignore_file.path) if recorder.disk.is_file(ignore_file.path) else None
    if content is None:
        return None
    inside, name = paths.relative(path, ignore_file.base), paths.name(path)
    folder = inside.removesuffix(name)
    for number, line in reversed(content.parsed(_parse_ignore_file).items()):
        if isinstance(line, GlobError):
            steps.skip_pattern(recorder, ignore_file.path, number, line)
            continue
        try:
            if may_match(line.required_text, inside) and line.matches(folder, name, is_folder, ignore_case=True):
                return _Match(ignore_file.path, number, line)
        except GlobError as error:
            steps.skip_pattern(recorder, ignore_file.path, number, error)
    return None


def _parse_ignore_file(data: bytes) -> dict[int, IgnoreLine | GlobError]:
    """Return the lines that hold a pattern, by their number."""
    lines: dict[int, IgnoreLine | GlobError] = {}
    for number, text in enumerate(re.split(r"\r\n?|\n", decode(data)), 1):
        try:
            if line := parse_line(text.lstrip()):
                lines[number] = line
        except GlobError as error:
            lines[number] = error
    return lines
