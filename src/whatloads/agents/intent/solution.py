"""Finds an Intent Architect solution, and reads its two kinds of XML file."""

from collections.abc import Mapping
from typing import NamedTuple

from whatloads import paths
from whatloads.disk.disk import Disk
from whatloads.formats.front_matter import OverLimit, ParseError

SUFFIX = ".isln"
Attributes = Mapping[str, str]


class Solution(NamedTuple):
    folder: str
    files: tuple[str, ...]


def search_order(disk: Disk, working_dir: str) -> list[str]:
    """Return the folders that may hold the solution, the nearest first."""
    folders = []
    for folder in paths.upward(working_dir, disk.git_root(working_dir)):
        folders += [folder, paths.child(folder, "intent")]
    return folders


def find(disk: Disk, working_dir: str) -> Solution | None:
    for folder in search_order(disk, working_dir):
        entries = [paths.child(folder, name) for name in disk.names(folder) if name.endswith(SUFFIX)]
        files = tuple(path for path in entries if not disk.is_folder(path))
        if files:
            return Solution(folder, files)
    return None


def applications(data: bytes) -> list[Attributes] | ParseError:
    """Return the applications that an `.isln` lists."""
    return _elements(data, ["solution", "applications", "application"])


def location(data: bytes) -> str | ParseError:
    """Return the output folder that an `.application.config` names, as a path from that file's folder."""
    elements = _elements(data, ["application"])
    if isinstance(elements, ParseError):
        return elements
    return elements[0].get("location") or "."


class _EntityError(Exception):
    """The file declares an entity, which could expand without bound."""


def _elements(data: bytes, wanted: list[str]) -> list[Attributes] | ParseError:
    """Return the attributes of the elements whose path from the top element is `wanted`."""
    from xml.parsers import expat

    elements: list[Attributes] = []
    open_tags: list[str] = []
    parser = expat.ParserCreate()

    def enter(name: str, attributes: Attributes) -> None:
        open_tags.append(name)
        if open_tags[0] != wanted[0]:
            raise ValueError(f"its top element is <{name}>, not <{wanted[0]}>")
        if open_tags == wanted:
            elements.append(attributes)

    def refuse_entity(*_: object) -> None:
        raise _EntityError

    parser.StartElementHandler = enter
    parser.EndElementHandler = lambda _: open_tags.pop()
    parser.EntityDeclHandler = refuse_entity
    try:
        parser.Parse(data, True)
    except expat.ExpatError as error:
        return ParseError(error.lineno, f"not XML ({expat.ErrorString(error.code)})")
    except _EntityError:
        return OverLimit(parser.CurrentLineNumber, "it declares XML entities, which whatloads does not expand")
    except (ValueError, LookupError) as error:
        return ParseError(parser.CurrentLineNumber, str(error))
    return elements
