"""Finds and reads OpenCode's skills."""

from typing import NamedTuple, TypeAlias

from whatloads import paths
from whatloads.agents.opencode import checks, document, lookup_groups
from whatloads.agents.opencode.document import Document
from whatloads.agents.opencode.layout import Layout
from whatloads.agents.opencode.missed_entries import MissedEntries
from whatloads.agents.opencode.settings import Config
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.catalog import Catalog, Definition
from whatloads.engine.problems import parse_errors
from whatloads.engine.problems.files import report_link, report_skill_links
from whatloads.engine.recorder import Recorder
from whatloads.engine.scanning import Decoding, FileFormat, exclude_all, read_all
from whatloads.engine.sources import FileKind
from whatloads.formats.front_matter import ParseError
from whatloads.formats.text import is_utf16
from whatloads.model import Code, UnmeasuredKind
from whatloads.wording import series

SkillDefinition: TypeAlias = Definition[Document]


class _SkillFolder(NamedTuple):
    path: str
    enters_dot_folders: bool = False


class _DotNames:
    """Holds every name that begins with a dot."""

    def __contains__(self, name: object) -> bool:
        return str(name).startswith(".")


def discover(builder: ContextBuilder, layout: Layout, config: Config) -> Catalog[Document]:
    folders = [*_other_agents_folders(builder, layout), *_own_folders(builder, layout)]
    folders += _configured_folders(builder, layout, config)
    return _scan(builder, folders)


def discover_cached(builder: ContextBuilder, layout: Layout, config: Config) -> tuple[SkillDefinition, ...]:
    """Return the skills that earlier runs downloaded. A remote index says which of them count, and it is not cached."""
    urls = config.skill_entries("urls")
    if not urls:
        return ()
    skills: tuple[SkillDefinition, ...] = ()
    if layout.cache_folder:
        skills = _scan(builder, [_SkillFolder(paths.child(layout.cache_folder, "skills"))]).definitions
    if skills:
        about_cache = f"OpenCode's cache, shared by all URLs, contains {series(skill.name for skill in skills)}."
    elif layout.cache_folder:
        about_cache = "OpenCode's cache contains no skill."
    else:
        about_cache = "OpenCode's cache is outside the repository."
    for entry in urls:
        text = f"The skill index at {entry.address} is not fetched, so its skills are not counted. {about_cache}"
        builder.notice(text, entry.settings_file, entry.line)
        builder.record_unmeasured(UnmeasuredKind.REMOTE, entry.address, entry.settings_file, "add skills to the index")
        builder.check_later(checks.check_url, builder, entry)
    return skills


def _other_agents_folders(builder: ContextBuilder, layout: Layout) -> list[_SkillFolder]:
    folders = []
    for root in filter(None, (builder.machine.home, *layout.upward)):
        for source, disabled_by in layout.skills_disabled_by.items():
            folder = _SkillFolder(source.folder_in(root), enters_dot_folders=True)
            if disabled_by:
                exclude_all(builder, _skill_files(builder, folder), f"{disabled_by} is set")
            else:
                folders.append(folder)
    return folders


def _own_folders(builder: ContextBuilder, layout: Layout) -> list[_SkillFolder]:
    folders = []
    for config_folder in layout.config_folders:
        singular = paths.child(config_folder, "skill")
        if builder.disk.kind(singular):  # This rare spelling shows as a location only where it is used.
            folders.append(_SkillFolder(singular))
        folders.append(_SkillFolder(paths.child(config_folder, "skills")))
    return folders


def _configured_folders(builder: ContextBuilder, layout: Layout, config: Config) -> list[_SkillFolder]:
    folders = []
    for entry in config.skill_entries("paths"):
        if builder.probe:
            builder.probe.varies_by_folder = True
        builder.check_later(checks.check_outside_entry, builder, entry, "skills.paths")
        folder = layout.resolve(entry.text, builder.working_dir)
        if folder is None or builder.is_fenced_off(folder):
            continue
        if not builder.disk.is_folder(folder):
            text = f'The skills.paths entry "{entry.address}" names no folder; '
            text += "it is relative to the working directory, and is not a glob."
            builder.notice(text, entry.settings_file, entry.line)
            builder.check_later(checks.check_missing_skill_folder, builder, entry)
            MissedEntries(builder, layout).explain_skill_folder(entry)
        folders.append(_SkillFolder(folder))
    return folders


def _scan(builder: ContextBuilder, folders: list[_SkillFolder]) -> Catalog[Document]:
    # Leaving out the absent folders lets most working directories share one catalog.
    present = []
    for folder in folders:
        if builder.record_lookup(lookup_groups.SKILLS.title, folder.path, "**/SKILL.md"):
            present.append(folder)
        else:
            report_link(builder, folder.path, Code.SKILL_DROPPED)
    return builder.shared(_read_catalog, tuple(present))


def _read_catalog(recorder: Recorder, folders: tuple[_SkillFolder, ...]) -> Catalog[Document]:
    skills = []
    seen: set[str] = set()
    for folder in folders:
        report_skill_links(recorder, folder.path)
        new_files = [path for path in _skill_files(recorder, folder) if path not in seen]
        seen.update(new_files)
        for file in read_all(recorder, new_files, folder.path, _SKILL_FILE):
            header = file.value.header
            name, description = header.string("name") or "", header.string("description") or ""
            skills.append(
                Definition(name, file.path, file.folder, description, file.value, header=header, body=file.value.body)
            )
    return Catalog(skills, last_wins=True)


def _skill_files(recorder: Recorder, folder: _SkillFolder) -> list[str]:
    files = recorder.walk(folder.path, skip=() if folder.enters_dot_folders else _DotNames())
    return [path for path in files if path.endswith("/SKILL.md")]


def _parse(data: bytes) -> Document | ParseError:
    if is_utf16(data):
        return parse_errors.bad_encoding(1, "it is saved as UTF-16", "utf-16")
    file = document.parse(data)
    header = file.header
    if header.error:
        return header.error
    if not header.present:
        return parse_errors.no_front_matter("it does not begin with front matter that gives a name", file.whole)
    if "name" not in header.values:
        return parse_errors.missing(1, "it has no name key, and the folder's name is never used", "name")
    for key in ("name", "description"):
        if key in header.values and header.string(key) is None:
            return parse_errors.wrong_type(header.lines.get(key), key, "text", f"its {key} is not text")
    return file


_SKILL_FILE = FileFormat(FileKind.SKILL, _parse, Decoding.UTF8)
