"""Finding an Intent Architect solution, and reading its two kinds of XML file."""

from collections.abc import Mapping
from typing import NamedTuple

from whatloads import paths
from whatloads.disk.disk import Disk
from whatloads.formats.front_matter import OverLimit, ParseError

SUFFIX = ".isln"
Attributes = Mapping[str, str]


class Solution(NamedTuple):
    folder: str
    files: list[str]


def search_order(disk: Disk, start: str) -> list[str]:
    return [place for up in paths.upward(start, disk.git_root(start)) for place in (up, paths.child(up, "intent"))]


def find(disk: Disk, start: str) -> Solution | None:
    for folder in search_order(disk, start):
        files = [paths.child(folder, name) for name in disk.names(folder) if name.endswith(SUFFIX)]
        if files := [path for path in files if not disk.is_folder(path)]:
            return Solution(folder, files)
    return None


def applications(data: bytes) -> list[Attributes] | ParseError:
    """The applications that an `.isln` lists."""
    return _elements(data, ["solution", "applications", "application"])


def location(data: bytes) -> str | ParseError:
    """The output folder that an `.application.config` names, from that file's folder."""
    found = _elements(data, ["application"])
    return found if isinstance(found, ParseError) else found[0].get("location", "").replace("\\", "/") or "."


class _EntityError(Exception):
    """The file declares an entity, which could expand without bound."""


def _elements(data: bytes, wanted: list[str]) -> list[Attributes] | ParseError:
    from xml.parsers import expat

    found: list[Attributes] = []
    open_tags: list[str] = []
    parser = expat.ParserCreate()

    def enter(name: str, attributes: Attributes) -> None:
        open_tags.append(name)
        if open_tags[0] != wanted[0]:
            raise ValueError(f"its top element is <{name}>, not <{wanted[0]}>")
        if open_tags == wanted:
            found.append(attributes)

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
    return found
