"""This module knows which names a repository has, and which of them a typo may stand for."""

import difflib
from collections import Counter
from collections.abc import Sequence
from string import ascii_lowercase

from whatloads.globs.search.names import NameList

_WELL_KNOWN = (
    "bash c cc cjs cpp cs csproj css csv cts cxx dart ex exs fs fsproj go h hpp hs htm html java js json jsonc jsonl "
    "jsx kt kts less lua m md mdc mdx mjs mm mts php pl ps1 psd1 psm1 py pyi r rb rs sass scala scss sh sln slnx sql "
    "svg swift tf toml ts tsx txt vb vbproj vue xaml xml"
)
WELL_KNOWN_EXTENSIONS = frozenset(_WELL_KNOWN.split())
"""These are never typos, even in a repository that lacks them: `.cs` is not a misspelling of `.css`."""
_LONGEST_NAME = 60
_LETTERS = ascii_lowercase + "-_."


class Vocabulary:
    """The folder names, file names and extensions of a repository, in lower case, with their numbers of files."""

    def __init__(self, files: Sequence[str], file_names: NameList) -> None:
        self._file_names = file_names
        self._is_file_name: dict[str, bool] = {}
        """Advice asks about the same few words many times, and each new word takes a search of all names."""
        self.extensions = Counter(name.rpartition(".")[2] for name in file_names.folded_names() if "." in name)
        self.folder_names = Counter[str]()
        self.folder_spelling: dict[str, str] = {}
        """This maps a folder name in lower case to the first spelling that the repository has."""
        as_written = Counter[str]()
        for folder, count in Counter(path.rpartition("/")[0] for path in files).items():
            if folder:
                for name in folder.split("/"):
                    as_written[name] += count
        for name, count in as_written.items():
            self.folder_names[name.lower()] += count
            self.folder_spelling.setdefault(name.lower(), name)

    def has(self, name: str) -> bool:
        """Return whether a folder or a file has this name, in any letter case."""
        name = name.lower()
        if name in self.folder_names:
            return True
        if name not in self._is_file_name:
            self._is_file_name[name] = self._file_names.has_folded(name)
        return self._is_file_name[name]

    def similar_names(self, typed: str, *, include_files: bool) -> list[str]:
        """Return the names that `typed` may be a typo of, the most common first."""
        typed = typed.lower()
        variants = _one_typo_away(typed)
        file_counts = Counter[str]()
        if include_files:
            file_counts.update(name for name in self._file_names.folded_names() if name in variants)
        similar = {name for name in variants if name in self.folder_names or name in file_counts}
        if not similar:
            similar = {name for name in self.folder_names if name[:2] == typed[:2] and _is_long_and_alike(typed, name)}
        return sorted(similar, key=lambda name: (-self.folder_names[name] - file_counts[name], name))

    def similar_extensions(self, typed: str) -> list[str]:
        """Return the extensions that `typed` may be a typo of, the most common first."""
        return [real for real, _ in self.extensions.most_common() if is_extension_typo(typed, real)]


def is_typo(typed: str, real: str) -> bool:
    typed, real = typed.lower(), real.lower()
    return abs(len(typed) - len(real)) <= 3 and (_is_long_and_alike(typed, real) or real in _one_typo_away(typed))


def is_extension_typo(typed: str, real: str) -> bool:
    typed, real = typed.lower(), real.lower()
    if typed in WELL_KNOWN_EXTENSIONS or typed == real or abs(len(typed) - len(real)) > 1:
        return False
    # In a very short extension, one letter more or less usually makes another file type.
    return (set(typed) == set(real) or min(len(typed), len(real)) > 2) and real in _one_typo_away(typed)


def _one_typo_away(word: str) -> set[str]:
    """Return the words that differ by one inserted, swapped, dropped or replaced character.

    A different digit is not a typo (`v1`, `v2`), and neither is a different letter in a short word (`app`, `api`).
    """
    if not 1 < len(word) <= _LONGEST_NAME:
        return set()
    variants: set[str] = set()
    for position in range(len(word) + 1):
        head, tail = word[:position], word[position:]
        if len(word) > 2:
            variants.update(head + letter + tail for letter in _LETTERS)
        if tail and not tail[0].isdigit():
            variants.add(head + tail[1:2] + tail[0] + tail[2:])
            if len(word) > 3 or head.endswith(tail[0]):
                variants.add(head + tail[1:])
            if len(word) > 4:
                variants.update(head + letter + tail[1:] for letter in _LETTERS)
    return variants - {word}


def _is_long_and_alike(typed: str, real: str) -> bool:
    """A long word may have about two typos, none of them in a digit."""
    if not 8 <= len(typed) <= _LONGEST_NAME or abs(len(typed) - len(real)) > 2 or typed == real:
        return False
    if list(filter(str.isdigit, typed)) != list(filter(str.isdigit, real)):
        return False
    return difflib.SequenceMatcher(None, typed, real).ratio() >= 0.84
