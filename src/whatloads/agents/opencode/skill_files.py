"""Where skills lie, and which files make one."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from whatloads import paths
from whatloads.agents.opencode import audit_entries, document, ladder
from whatloads.agents.opencode.document import Document
from whatloads.agents.opencode.layout import Layout
from whatloads.agents.opencode.settings import Config
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.problems import defects
from whatloads.engine.problems.files import report_encoding, report_skill_links
from whatloads.formats.front_matter import ParseError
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


def discover(builder: ContextBuilder, layout: Layout, config: Config) -> list[Found]:
    files: dict[str, str] = {}
    for shelf, with_dots in _shelves(builder, layout, config):
        for path in _scan(builder, shelf, with_dots):
            files.setdefault(path, shelf)
    return list(builder.once(_read_all, tuple(files.items())))


def _read_all(builder: ContextBuilder, files: Iterable[tuple[str, str]]) -> list[Found]:
    return [found for path, shelf in files if (found := _read(builder, path, shelf))]


def cached(builder: ContextBuilder, layout: Layout, config: Config) -> list[Found]:
    """What earlier runs fetched. Only an index says which of these count, and no index is cached."""
    if not (urls := config.skill_entries("urls")):
        return []
    shelf = layout.cache and paths.child(layout.cache, "skills")
    found = [skill for path in _scan(builder, shelf, False) if (skill := _read(builder, path, shelf))] if shelf else []
    if found:
        holds = f"OpenCode's cache, shared by all URLs, holds {series(skill.name for skill in found)}."
    else:
        holds = "OpenCode's cache holds no skill." if shelf else "OpenCode's cache lies outside the repository."
    for entry in urls:
        text = f"The skill index at {entry.text} is not fetched, so its skills are not counted. {holds}"
        builder.notice(text, entry.source.path, entry.line)
        audit_entries.remote(builder, entry)
    return found


def _shelves(builder: ContextBuilder, layout: Layout, config: Config) -> Iterator[tuple[str, bool]]:
    """Each folder to scan, and whether dot folders count in it."""
    for base in filter(None, (builder.machine.home, *layout.walk)):
        for name, switch in layout.no_skills_in.items():
            shelf = paths.child(base, f"{name}/skills")
            if not switch:
                yield shelf, True
                continue
            for path in _skill_files(builder, shelf, True):
                builder.set_status(path, Status.EXCLUDED, f"{switch} is set.")
    for folder in layout.own_folders:
        if builder.disk.kind(singular := paths.child(folder, "skill")):
            yield singular, False
        yield paths.child(folder, "skills"), False
    for entry in config.skill_entries("paths"):
        if builder.probe:
            builder.probe.varies_by_folder = True
        if builder.audit:
            audit_entries.is_outside(builder, entry, "skills.paths")
        if (named := layout.locate(entry.text, builder.working_dir)) and not builder.is_fenced_off(named):
            if not builder.disk.is_folder(named):
                text = f'The skills.paths entry "{entry.text}" names no folder; '
                builder.notice(f"{text}it counts from the start folder, and is no glob.", entry.source.path, entry.line)
                if builder.audit:
                    audit_entries.no_skill_folder(builder, entry)
            yield named, False


def _scan(builder: ContextBuilder, shelf: str, with_dots: bool) -> list[str]:
    report_skill_links(builder, shelf)
    return (
        builder.once(_skill_files, shelf, with_dots)
        if builder.record_lookup(ladder.SKILLS.title, shelf, "**/SKILL.md")
        else []
    )


def _skill_files(builder: ContextBuilder, shelf: str, with_dots: bool) -> list[str]:
    return [path for path in builder.walk(shelf, skip=() if with_dots else _DotNames()) if path.endswith("/SKILL.md")]


def _read(builder: ContextBuilder, path: str, shelf: str) -> Found | None:
    if not (file := document.read(builder, path)):
        return None
    if fault := _fault(file):
        builder.set_status(path, Status.BROKEN, f"{fault}, so OpenCode drops the skill.", line=fault.line)
        defect = defects.bad_yaml(fault)
        if is_utf16(builder.disk.content(path).data):
            defect = defects.bad_encoding(1, "it is saved as UTF-16", "utf-16")
        defects.report(builder, Code.SKILL_DROPPED, path, defect, "This skill is dropped")
        return None
    report_encoding(builder, path)
    name, description = file.header.string("name") or "", file.header.string("description")
    return Found(name, path, shelf, description, file.body, file.whole)


def _fault(file: Document) -> ParseError | None:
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
