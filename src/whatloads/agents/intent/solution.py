"""Finds an Intent Architect solution, and reads its two kinds of XML file."""

from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple, Protocol, TypeVar

from whatloads import paths
from whatloads.disk.disk import Disk
from whatloads.formats.front_matter import OverLimit, ParseError

SUFFIX = ".isln"
Attributes = Mapping[str, str]
T = TypeVar("T")


class Solution(NamedTuple):
    folder: str
    files: tuple[str, ...]


class Application(NamedTuple):
    name: str
    output_folder: str
    solution_folder: str
    config_file: str


class XmlReader(Protocol):
    def __call__(self, path: str, parser: Callable[[bytes], T | ParseError], consequence: str) -> T | None:
        """Return None if the file cannot be used. `consequence` is a clause that says what is then lost."""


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


def among(disk: Disk, files: Iterable[str]) -> tuple[Solution, ...]:
    """Return the solutions among some files, in the order of their paths."""
    by_folder: dict[str, list[str]] = {}
    for path in sorted(path for path in files if path.endswith(SUFFIX) and disk.kind(path)):
        by_folder.setdefault(paths.parent(path), []).append(path)
    return tuple(Solution(folder, tuple(solution_files)) for folder, solution_files in by_folder.items())


def applications_of(disk: Disk, solution: Solution, read_xml: XmlReader) -> list[Application]:
    """Pool the applications of all solution files in a folder. One that several of them list counts once."""
    by_config_file: dict[str, Application] = {}
    for solution_file in solution.files:
        for entry in read_xml(solution_file, _listed_applications, "its applications are skipped") or ():
            name = entry.get("name", "")
            config_file = _resolve(solution_file, entry.get("relativePath", ""))
            if config_file in by_config_file:
                continue
            if location := read_xml(config_file, _location, f"the application {name} is skipped"):
                output_folder = disk.real(_resolve(config_file, location))
                by_config_file[config_file] = Application(name, output_folder, solution.folder, config_file)
    return list(by_config_file.values())


def _resolve(file: str, written: str) -> str:
    """Make a path that is written in an XML file absolute. It may hold backslashes."""
    return paths.join(paths.parent(file), written.replace("\\", "/"))


def _listed_applications(data: bytes) -> list[Attributes] | ParseError:
    """Return the applications that an `.isln` lists."""
    return _elements(data, ["solution", "applications", "application"])


def _location(data: bytes) -> str | ParseError:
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
