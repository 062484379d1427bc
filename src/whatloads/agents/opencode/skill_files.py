"""Where skills lie, and which files make one."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from whatloads import paths
from whatloads.agents.assembly import Assembly
from whatloads.agents.flaws import defects
from whatloads.agents.flaws.files import flag_encoding, flag_skill_links
from whatloads.agents.opencode import audit_entries, document, ladder
from whatloads.agents.opencode.document import Document
from whatloads.agents.opencode.layout import Layout
from whatloads.agents.opencode.settings import Config
from whatloads.formats.front_matter import Fault
from whatloads.formats.text import is_utf16
from whatloads.model import Code, Status
from whatloads.wording import series


@dataclass(frozen=True, slots=True, eq=False)
class Found:
    name: str
    path: str
    shelf: str
    description: str | None
    body: str
    whole: str


class _DotNames:
    def __contains__(self, name: object) -> bool:
        return str(name).startswith(".")


def discover(a: Assembly, layout: Layout, config: Config) -> list[Found]:
    files: dict[str, str] = {}
    for shelf, with_dots in _shelves(a, layout, config):
        for path in _scan(a, shelf, with_dots):
            files.setdefault(path, shelf)
    return list(a.once(_read_all, tuple(files.items())))


def _read_all(a: Assembly, files: Iterable[tuple[str, str]]) -> list[Found]:
    return [found for path, shelf in files if (found := _read(a, path, shelf))]


def cached(a: Assembly, layout: Layout, config: Config) -> list[Found]:
    """What earlier runs fetched. Only an index says which of these count, and no index is cached."""
    if not (urls := config.skill_entries("urls")):
        return []
    shelf = layout.cache and paths.child(layout.cache, "skills")
    found = [skill for path in _scan(a, shelf, False) if (skill := _read(a, path, shelf))] if shelf else []
    if found:
        holds = f"OpenCode's cache, shared by all URLs, holds {series(skill.name for skill in found)}."
    else:
        holds = "OpenCode's cache holds no skill." if shelf else "OpenCode's cache lies outside the repository."
    for entry in urls:
        text = f"The skill index at {entry.text} is not fetched, so its skills are not counted. {holds}"
        a.notice(text, entry.source.path, entry.line)
        audit_entries.remote(a, entry)
    return found


def _shelves(a: Assembly, layout: Layout, config: Config) -> Iterator[tuple[str, bool]]:
    """Each folder to scan, and whether dot folders count in it."""
    for base in filter(None, (a.machine.home, *layout.walk)):
        for name, switch in layout.no_skills_in.items():
            shelf = paths.child(base, f"{name}/skills")
            if not switch:
                yield shelf, True
                continue
            for path in _skill_files(a, shelf, True):
                a.judge(path, Status.EXCLUDED, f"{switch} is set.")
    for folder in layout.own_folders:
        if a.disk.kind(singular := paths.child(folder, "skill")):
            yield singular, False
        yield paths.child(folder, "skills"), False
    for entry in config.skill_entries("paths"):
        if a.probe:
            a.probe.varies_by_folder = True
        if a.audit:
            audit_entries.is_outside(a, entry, "skills.paths")
        if (named := layout.locate(entry.text, a.start)) and not a.is_fenced_off(named):
            if not a.disk.is_folder(named):
                text = f'The skills.paths entry "{entry.text}" names no folder; '
                a.notice(f"{text}it counts from the start folder, and is no glob.", entry.source.path, entry.line)
                if a.audit:
                    audit_entries.no_skill_folder(a, entry)
            yield named, False


def _scan(a: Assembly, shelf: str, with_dots: bool) -> list[str]:
    flag_skill_links(a, shelf)
    return a.once(_skill_files, shelf, with_dots) if a.look(ladder.SKILLS.title, shelf, "**/SKILL.md") else []


def _skill_files(a: Assembly, shelf: str, with_dots: bool) -> list[str]:
    return [path for path in a.walk(shelf, skip=() if with_dots else _DotNames()) if path.endswith("/SKILL.md")]


def _read(a: Assembly, path: str, shelf: str) -> Found | None:
    if not (file := document.read(a, path)):
        return None
    if fault := _fault(file):
        a.judge(path, Status.BROKEN, f"{fault}, so OpenCode drops the skill.", line=fault.line)
        defect = defects.bad_yaml(fault)
        if is_utf16(a.disk.content(path).data):
            defect = defects.bad_encoding(1, "it is saved as UTF-16", "utf-16")
        defects.flag(a, Code.SKILL_DROPPED, path, defect, "This skill is dropped")
        return None
    flag_encoding(a, path)
    name, description = file.header.string("name") or "", file.header.string("description")
    return Found(name, path, shelf, description, file.body, file.whole)


def _fault(file: Document) -> Fault | None:
    header = file.header
    if header.fault:
        return header.fault
    if not header.present:
        return defects.no_front_matter("it does not begin with front matter that gives a name", file.whole)
    if "name" not in header.values:
        return defects.missing(1, "it has no name key, and the folder's name is never used", "name")
    for key in ("name", "description"):
        if key in header.values and header.string(key) is None:
            return defects.wrong_type(header.lines.get(key), key, "text", f"its {key} is not text")
    return None
