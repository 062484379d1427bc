"""Recognises a path that is nearly one of the declared sources, and says what is wrong with its spelling."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from whatloads.engine.lookalikes import oddity, plain
from whatloads.engine.near_misses import OTHER_TOOLS_FILE, Mistake
from whatloads.engine.sources import FileKind, Ownership, Source
from whatloads.formats import kinds
from whatloads.wording import series

TEXT_ENDINGS = (".md", ".mdc", ".markdown", ".txt", ".rtf")
"""The endings that an editor adds to a name, or that people take for one another."""

_TEXT_ENDINGS = re.compile(rf"(?:{'|'.join(map(re.escape, TEXT_ENDINGS))})+\Z", re.IGNORECASE)
_DOUBLED_ENDING = re.compile(r"(\.\w+)\1\Z", re.IGNORECASE)
_PLURAL = re.compile(r"s(?=\.|\Z)")
_SEPARATORS = re.compile(r"(?<!^)[-_. ]")


class _Place(NamedTuple):
    """A source's pattern with its braces expanded."""

    source: Source
    folders: tuple[str, ...]
    """The folders before the first wildcard."""
    name: str
    """The file's name, or `*` and its ending."""


class Speller:
    """Compares paths with some sources, such as one agent's."""

    def __init__(self, sources: Iterable[Source]) -> None:
        self._by_first_folder: dict[str, list[_Place]] = {}
        self._by_bare_name: dict[str, list[_Place]] = {}
        for source in sources:
            for pattern in source.patterns:
                *folders, name = pattern.split("/")
                before_wildcard = pattern.partition("*")[0].split("/")[:-1]
                place = _Place(source, tuple(before_wildcard), name)
                has_one_wildcard_folder_at_most = len(folders) <= len(before_wildcard) + 1
                if not (has_one_wildcard_folder_at_most and _is_distinctive(place)):
                    continue
                if folders:
                    self._by_first_folder.setdefault(_top_key(folders[0]), []).append(place)
                else:
                    self._by_bare_name.setdefault(_name_key(name), []).append(place)

    def is_near_a_folder(self, folder: str) -> bool:
        """Whether a path leads through something like the first folder of a source."""
        return any(_top_key(name) in self._by_first_folder for name in folder.split("/"))

    def may_hold_files(self, folder: str) -> bool:
        """Whether a path, from the sources' root, is like a source's folder or lies above or below one."""
        first, *others = folder.split("/")
        return any(
            all(_is_like(name, right) for name, right in zip(others, place.folders[1:], strict=False))
            and (len(others) < len(place.folders) or place.source.names)
            for place in self._by_first_folder.get(_top_key(first), ())
        )

    def mistake_in(self, path: str) -> Mistake | None:
        """Return None if the path is spelt as a source has it, or is nothing like one. The leftmost place counts."""
        names = path.split("/")
        for start, first in enumerate(names):
            is_last = start == len(names) - 1
            places = self._by_bare_name.get(_name_key(first)) if is_last else self._by_first_folder.get(_top_key(first))
            fitting = [(place, meant) for place in places or () if (meant := _as_meant(place, names[start:]))]
            if not fitting:
                continue
            written = names[start:]
            place, meant = min(fitting, key=lambda pair: (pair[1] != written, len(set(pair[1]) - set(written))))
            return (
                _too_deep(place, names[:start], written)
                if meant == written
                else _describe(place, names[:start], written, meant)
            )
        return None


def _is_distinctive(place: _Place) -> bool:
    """Whether a file with nearly this path was meant for the agent. One named like `CONTEXT.md` may be anything."""
    if place.source.kind is FileKind.SETTINGS:
        return place.name.rpartition(".")[2] in kinds.SETTINGS
    if place.source.kind is FileKind.SOLUTION:
        return False
    return bool(place.folders) or place.source.ownership is not Ownership.BORROWED


@lru_cache(maxsize=16384)
def _top_key(folder: str) -> str:
    return plain(folder).lower()


def _is_like(folder: str, right: str) -> bool:
    return _top_key(folder).removesuffix("s") == right.lower().removesuffix("s")


def _name_key(name: str) -> str:
    """Return what is left of a file's name without its letter case, separators, plural and text endings."""
    stem = _TEXT_ENDINGS.sub("", plain(name))
    if doubled := _DOUBLED_ENDING.search(stem):
        stem = stem[: doubled.end(1)]
    return _SEPARATORS.sub("", _PLURAL.sub("", stem.lower()))


def _as_meant(place: _Place, written: Sequence[str]) -> list[str] | None:
    """Return the names of a path as the place would have them, or None if the path is not like it."""
    depth = len(place.folders)
    if len(written) <= depth or not all(map(_is_like, written, place.folders)):
        return None
    *subfolders, name = written[depth:]
    if subfolders and not place.source.names:
        return None
    if place.name.startswith("*"):
        right_name = _with_ending(name, place)
    elif place.source.kind is FileKind.SKILL and not subfolders:
        stem = _TEXT_ENDINGS.sub("", plain(name))
        if stem in ("", plain(name)):
            return None
        return [*place.folders, "<name>" if _is_like_the_name(name, place) else stem, place.name]
    elif not _is_like_the_name(name, place):
        return None
    else:
        is_accepted = place.source.any_case and name.lower() == place.name.lower()
        right_name = name if is_accepted else place.name
    return [*place.folders, *subfolders, right_name] if right_name else None


def _is_like_the_name(name: str, place: _Place) -> bool:
    name = plain(name)
    if "." not in name or _name_key(name) != _name_key(place.name):
        return False
    # Outside an agent's folder, `agents.txt` and `agent.md` are ordinary files.
    return bool(place.folders) or f"{name.lower()}.".startswith(f"{place.name.lower()}.") or _begins_alike(name, place)


def _begins_alike(name: str, place: _Place) -> bool:
    """Whether a name begins in the right letter case, as `AGENTS.txt` does and `agents.txt` does not."""
    return plain(name)[:3] == place.name[:3]


def _with_ending(name: str, place: _Place) -> str | None:
    """Return the name with the place's ending, or None for a file of quite another type."""
    ending = place.name.removeprefix("*")
    if (name.lower() if place.source.any_case else name).endswith(ending):
        return name
    stem = _TEXT_ENDINGS.sub("", plain(name))
    if stem == plain(name) and not stem.lower().endswith(ending):
        return None
    first_word = re.escape(ending.removeprefix(".").partition(".")[0].removesuffix("s"))
    return re.sub(rf"[-_. ]{first_word}s?\Z", "", stem, flags=re.IGNORECASE) + ending


def _too_deep(place: _Place, above: Sequence[str], written: Sequence[str]) -> Mistake | None:
    """Describe a well-spelt file that lies in a subfolder which is not searched."""
    names = place.source.names
    depth = names.count("/") + 1
    if not names or "**" in names or len(written) <= len(place.folders) + depth:
        return None
    folder = "/".join(place.folders)
    cause = f"the subfolders of {folder} are not searched"
    if place.source.kind is FileKind.SKILL:
        cause = f"a skill must be exactly one folder below {folder}, not in a group of skills"
    return Mistake(
        kind=place.source.kind,
        base="/".join(above),
        meant="/".join((*above, *place.folders, *written[-depth:])),
        cause=cause,
        is_misspelt=False,
        is_too_deep=True,
        may_be_notes=True,
    )


def _describe(place: _Place, above: Sequence[str], written: Sequence[str], meant: Sequence[str]) -> Mistake:
    causes = [_wrong_folder(name, right) for name, right in zip(written, place.folders, strict=False) if name != right]
    name, is_flat_skill = written[-1], len(meant) > len(written)
    if is_flat_skill:
        causes.append(f"a skill must be a folder with a file named {place.name}")
    elif name != meant[-1]:
        causes.append(_wrong_name(name, meant[-1], place))

    differs_in_case_alone = "/".join(written).lower() == "/".join(meant).lower()
    has_another_type = place.name.startswith("*") and not plain(name).lower().startswith(meant[-1].lower())
    return Mistake(
        kind=place.source.kind,
        base="/".join(above),
        meant="/".join((*above, *meant)),
        cause=", and ".join(causes),
        differs_in_case_alone=differs_in_case_alone,
        may_be_a_page=not place.folders and not _begins_alike(name, place),
        may_be_notes=name == OTHER_TOOLS_FILE or (has_another_type and place.source.kind is not FileKind.RULE),
    )


def _wrong_folder(name: str, right: str) -> str:
    if odd := oddity(name):
        return f"the name of the folder {right} contains {odd}"
    letter_case = ", in that letter case" if name.lower() == right.lower() else ""
    return f"the folder {name} must be named {right}{letter_case}"


def _wrong_name(name: str, right: str, place: _Place) -> str:
    if odd := oddity(name):
        return f"its name contains {odd}"
    if name.startswith(f"{right}."):
        return f"its name has an extra {name.removeprefix(right)}"
    letter_case = ", in that letter case" if name.lower() == right.lower() else ""
    if place.source.kind is FileKind.SKILL:
        return f"a skill must be a folder with a file named {right}{letter_case}"
    if place.name.startswith("*") and not right.endswith(TEXT_ENDINGS) and not letter_case:
        article = "an" if place.source.kind[0] in "aeiou" else "a"
        return f"{article} {place.source.kind} must be a {place.name.removeprefix('*')} file"
    if place.name.startswith("*"):
        return f"only {series(place.source.endings, 'or')} files are read in {'/'.join(place.folders)}{letter_case}"
    return f"the name must be {right}{letter_case}"
