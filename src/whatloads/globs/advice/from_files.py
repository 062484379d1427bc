"""This module suggests the few obvious patterns that cover some given files."""

import posixpath
import re
from collections.abc import Iterable, Iterator, Sequence

from whatloads import paths
from whatloads.formats.globs.dialects import Dialect, Patterns
from whatloads.globs.advice import dialect_features
from whatloads.globs.advice.matcher import RuleMatcher
from whatloads.globs.advice.suggestion import PatternSuggestion
from whatloads.globs.file_set import FileSet
from whatloads.globs.index import FileIndex

_MOST_SUGGESTIONS = 6
_MOST_FOLDERS = 4
_WORD_START = re.compile(r"[._-]|(?<=[a-z0-9])[A-Z]")
"""This finds where a word starts inside a name, as in `.test.ts`, `_test.go` and `Controller.cs`."""
_CONVENTIONAL_SUFFIX = re.compile(r"\.[A-Za-z]+|[_-]?(?i:tests?|spec)")


def suggest(index: FileIndex, dialect: Dialect, base: str, attached: Iterable[str]) -> list[PatternSuggestion]:
    """Return suggestions that each match every attached file, the narrowest first.

    The paths are absolute or relative to the index's root, and the files need not exist.
    """
    matcher = RuleMatcher(index, dialect, base)
    absolute_paths = sorted({paths.join(index.root, path) for path in attached})
    files = [matcher.path_in_pattern(path) for path in absolute_paths]
    if not files or not all(paths.name(file) for file in files):
        return []
    by_matches: dict[FileSet, PatternSuggestion] = {}
    for reason, candidate in _candidates(dialect, files):
        patterns = tuple(dict.fromkeys(candidate))
        if all(matcher.matches(patterns, path) for path in absolute_paths):
            matches = matcher.select(patterns)
            if matches is not None:
                by_matches.setdefault(matches, PatternSuggestion(reason, patterns, len(matches)))
    return sorted(by_matches.values(), key=lambda suggestion: suggestion.file_count)[:_MOST_SUGGESTIONS]


def _candidates(dialect: Dialect, files: list[str]) -> Iterator[tuple[str, list[str]]]:
    """Yield lists of patterns with their reasons. Of several that match the same files, the first is preferred."""

    def anywhere(name_globs: Iterable[str]) -> list[str]:
        return [pattern for name_glob in name_globs for pattern in _at_any_depth(dialect, "", name_glob)]

    def within(folder_of: dict[str, str], name_glob_of: dict[str, str]) -> list[str]:
        patterns: list[str] = []
        for file, folder in folder_of.items():
            if folder:
                patterns += _at_any_depth(dialect, folder, name_glob_of[file])
            else:
                # The folder of a file at the top is the whole repository, so the file stands for itself.
                patterns.append(dialect_features.escape(dialect, file))
        return patterns

    groupings = [folder_of for folder_of in _folder_groupings(files) if any(folder_of.values())]
    for folder_of in groupings:
        yield "by folder", within(folder_of, dict.fromkeys(files, "**"))

    type_globs = {file: _file_type_glob(dialect, paths.name(file)) for file in files}
    criterion = "extension" if any(glob.startswith("*.") for glob in type_globs.values()) else "name"
    yield f"by {criterion}", anywhere(type_globs.values())
    for folder_of in groupings:
        yield f"by folder and {criterion}", within(folder_of, type_globs)

    if ending := _shared_ending_glob(dialect, [paths.name(file) for file in files]):
        criterion = "name ending" if ending.startswith("*") else "name"
        yield f"by {criterion}", anywhere([ending])
        if groupings:
            yield f"by folder and {criterion}", within(groupings[0], dict.fromkeys(files, ending))


def _at_any_depth(dialect: Dialect, folder: str, name_glob: str) -> Patterns:
    """Return the patterns for matching names in the folder and in all folders below it."""
    prefix = paths.child(dialect_features.escape(dialect, folder), "")
    if name_glob == "**":
        return (f"{prefix}**",)
    if dialect_features.globstar_needs_folder(dialect):
        return (f"{prefix}{name_glob}", f"{prefix}**/{name_glob}")
    return (f"{prefix}**/{name_glob}",)


def _folder_groupings(files: list[str]) -> Iterator[dict[str, str]]:
    """Yield ways to map each file to a folder.

    The first uses the deepest folder that all files in the same top folder share. The second, which is left out if it
    needs many folders, uses the files' own folders.
    """
    parent_of = {file: file.rpartition("/")[0] for file in files}
    by_top_folder: dict[str, list[str]] = {}
    for parent in parent_of.values():
        by_top_folder.setdefault(_top_folder(parent), []).append(parent)
    shared = {top: posixpath.commonpath(parents) for top, parents in by_top_folder.items()}
    wide = {file: shared[_top_folder(parent)] for file, parent in parent_of.items()}
    yield wide

    parents = {parent for parent in parent_of.values() if parent}
    narrow = {
        file: min((other for other in parents if paths.is_within(parent, other)), key=len, default="")
        for file, parent in parent_of.items()
    }
    if narrow != wide and len(set(narrow.values())) <= _MOST_FOLDERS:
        yield narrow


def _top_folder(folder: str) -> str:
    """An absolute folder keeps its leading slash, which sets it apart from a relative one."""
    return folder[:1] + folder[1:].partition("/")[0]


def _file_type_glob(dialect: Dialect, name: str) -> str:
    """Return the glob for a name's extension, or for the name itself if it has none."""
    extension = posixpath.splitext(name)[1]
    if extension in ("", "."):
        return dialect_features.escape(dialect, name)
    return "*" + dialect_features.escape(dialect, extension)


def _shared_ending_glob(dialect: Dialect, names: Sequence[str]) -> str | None:
    """Return the glob for the whole words that end every name, if they are more than the extension."""
    name = names[0]
    if len(names) > 1 and len(set(names)) == 1:
        return dialect_features.escape(dialect, name)
    stem = posixpath.splitext(name)[0]
    word_starts = (match.start() for match in _WORD_START.finditer(stem, 1))
    starts = [start for start in word_starts if all(other.endswith(name[start:]) for other in names)]
    if len(names) == 1:
        # With no other name to compare, only a second extension or a test suffix is sure to be a convention.
        starts = [start for start in starts[-1:] if _CONVENTIONAL_SUFFIX.fullmatch(stem[start:])]
    return "*" + dialect_features.escape(dialect, name[starts[0] :]) if starts else None
