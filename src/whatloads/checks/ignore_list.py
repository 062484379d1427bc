"""Applies the `ignore` list of `.whatloads.toml`. An entry is a code, perhaps with a pattern as in a .gitignore."""

import re
from collections.abc import Sequence

from whatloads import config
from whatloads.checks.finding import Finding
from whatloads.config import Ignore
from whatloads.errors import UsageError
from whatloads.formats.globs import gitignore
from whatloads.formats.globs.engine import INNERMOST_BRACES, MOST_EXPANSIONS, GlobError, too_many_expansions
from whatloads.globs import syntax
from whatloads.model import Code


def is_ignored(finding: Finding, entries: Sequence[Ignore]) -> bool:
    """Whether an entry has the finding's code, and either no pattern or one that matches any of its files."""
    files = (finding.path, *finding.copies)
    patterns = (entry.pattern for entry in entries if entry.code == finding.code)
    return any(not pattern or any(_matches(pattern, file) for file in files) for pattern in patterns)


def how_to_ignore(code: Code) -> str:
    """Return the end of a fix's sentence. It names no file, so that findings with the same words stay in one group."""
    return f'add "{code}:PATH" to `ignore` in {config.FILE_NAME}'


def gitignore_lines(pattern: str) -> tuple[str, ...]:
    """Expand the braces of a pattern into .gitignore lines. Raise `GlobError` if there are too many choices."""
    lines = syntax.expand(re.sub(r"^\./", "/", pattern), most=MOST_EXPANSIONS)
    if any("," in braces for braces in INNERMOST_BRACES.findall(lines[0])):
        raise too_many_expansions()
    return lines


def _matches(pattern: str, path: str) -> bool:
    try:
        return pattern == path or bool(gitignore.claude_match(gitignore_lines(pattern), path.lstrip("/")))
    except GlobError as error:
        raise UsageError(f"{config.FILE_NAME}: a pattern in ignore cannot be used, because {error}.") from None
