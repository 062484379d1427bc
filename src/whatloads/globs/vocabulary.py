"""The names that a repository really has, and which of them a mistyped one may stand for."""

import difflib
from collections import Counter
from string import ascii_lowercase
from weakref import WeakKeyDictionary

from whatloads.globs.index import FileIndex

# A rule for a language that the repository lacks is not misspelt: `.cs` is no slip for `.css`.
_WELL_KNOWN = (
    "bash c cc cjs cpp cs csproj css csv cts cxx dart ex exs fs fsproj go h hpp hs htm html java js json jsonc jsonl "
    "jsx kt kts less lua m md mdc mdx mjs mm mts php pl ps1 psd1 psm1 py pyi r rb rs sass scala scss sh sln slnx sql "
    "svg swift tf toml ts tsx txt vb vbproj vue xaml xml"
)
WELL_KNOWN_EXTENSIONS = frozenset(_WELL_KNOWN.split())
_LONGEST_NAME = 60
_LETTERS = ascii_lowercase + "-_."


class Vocabulary:
    """Names are in lower case, each with the number of files that have it."""

    def __init__(self, index: FileIndex) -> None:
        files, names = index.files, index.folded_names
        self.folders = Counter[str]()
        self.spelling: dict[str, str] = {}
        written = Counter[str]()
        for folder, count in Counter([path.rpartition("/")[0] for path in files]).items():
            for name in folder.split("/") if folder else ():
                written[name] += count
        for name, count in written.items():
            self.folders[name.lower()] += count
            self.spelling.setdefault(name.lower(), name)
        self.names = Counter(names)
        self.extensions = Counter([name.rpartition(".")[2] for name in names if "." in name])

    def has(self, name: str) -> bool:
        return name.lower() in self.folders or name.lower() in self.names

    def names_near(self, typed: str, *, files_too: bool) -> list[str]:
        """The commonest first."""
        typed = typed.lower()
        near = {name for name in _slips(typed) if name in self.folders or (files_too and name in self.names)}
        near = near or {name for name in self.folders if name[:2] == typed[:2] and _is_alike(typed, name)}
        return sorted(near, key=lambda name: (-self.folders[name] - self.names[name], name))

    def extensions_near(self, typed: str) -> list[str]:
        return [real for real, _ in self.extensions.most_common() if is_extension_slip(typed, real)]


_KNOWN: WeakKeyDictionary[FileIndex, Vocabulary] = WeakKeyDictionary()


def vocabulary_of(index: FileIndex) -> Vocabulary:
    if index not in _KNOWN:
        _KNOWN[index] = Vocabulary(index)
    return _KNOWN[index]


def is_slip(typed: str, real: str) -> bool:
    typed, real = typed.lower(), real.lower()
    return abs(len(typed) - len(real)) <= 3 and (_is_alike(typed, real) or real in _slips(typed))


def is_extension_slip(typed: str, real: str) -> bool:
    typed, real = typed.lower(), real.lower()
    if typed in WELL_KNOWN_EXTENSIONS or typed == real or abs(len(typed) - len(real)) > 1:
        return False
    # Among such short words, one letter more or less is mostly another file type.
    return (set(typed) == set(real) or min(len(typed), len(real)) > 2) and real in _slips(typed)


def _slips(word: str) -> set[str]:
    """One key away. A digit is never a slip (`v1`, `v2`), nor is another letter in a short word (`app`, `api`)."""
    found: set[str] = set()
    for at in range(len(word) + 1 if 1 < len(word) <= _LONGEST_NAME else 0):
        head, tail = word[:at], word[at:]
        if len(word) > 2:
            found.update(head + letter + tail for letter in _LETTERS)
        if tail and not tail[0].isdigit():
            found.add(head + tail[1:2] + tail[0] + tail[2:])
            if len(word) > 3 or head.endswith(tail[0]):
                found.add(head + tail[1:])
            if len(word) > 4:
                found.update(head + letter + tail[1:] for letter in _LETTERS)
    return found - {word}


def _is_alike(typed: str, real: str) -> bool:
    """Two slips in a long word."""
    if not 8 <= len(typed) <= _LONGEST_NAME or abs(len(typed) - len(real)) > 2 or typed == real:
        return False
    if list(filter(str.isdigit, typed)) != list(filter(str.isdigit, real)):
        return False
    return difflib.SequenceMatcher(None, typed, real).ratio() >= 0.84
