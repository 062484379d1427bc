"""Finds Codex's skills, names them, and switches off those that the settings disable."""

from collections import deque
from typing import NamedTuple

from whatloads import paths
from whatloads.agents.codex import OWN_SKILLS, SHARED_SKILLS, SYSTEM_SKILLS, lookup_groups, plugin_manifest, skill_file
from whatloads.agents.codex.config import Config, in_dot_folder
from whatloads.agents.codex.plugins import ActivePlugin
from whatloads.agents.codex.skill_file import LONGEST_NAME, Policy, SkillFile
from whatloads.agents.codex.skills import BUNDLED, CodexSkill, Origin, SkillRoot, SkillSet
from whatloads.disk.disk import MOST_FOLDERS
from whatloads.disk.store import Kind
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.problems import parse_errors
from whatloads.engine.problems.files import report_skill_links
from whatloads.engine.recorder import Recorder
from whatloads.engine.scanning import FileFormat, read_file
from whatloads.engine.settings import read_settings
from whatloads.engine.sources import FileKind
from whatloads.formats.front_matter import ParseError
from whatloads.formats.settings import dig, strict_json
from whatloads.model import Code, Status

SEARCH_DEPTH = 6
_SKILL_FILE = FileFormat(FileKind.SKILL, skill_file.parse)


class _Switch(NamedTuple):
    """An entry of `[[skills.config]]`. It picks skills either by name or by real path."""

    name: str | None
    real_path: str | None
    is_enabled: bool
    settings_file: str


def discover(builder: ContextBuilder, config: Config, plugins: list[ActivePlugin]) -> SkillSet:
    """Each root is searched and read once, and working directories with the same roots get the same `SkillSet`."""
    roots = tuple(root for root in _roots(builder, config, plugins) if _look_up(builder, root))
    files_per_root = builder.shared(_drop_repeated_files, tuple(builder.shared(_search, root) for root in roots))
    skills_per_root = tuple(
        builder.shared(_read_skills, root, files) for root, files in zip(roots, files_per_root, strict=True)
    )
    return builder.shared(_combine, roots, skills_per_root, _switches(builder, config))


def _roots(builder: ContextBuilder, config: Config, plugins: list[ActivePlugin]) -> list[SkillRoot]:
    """Return the roots in the order in which Codex searches them."""
    roots = [SkillRoot(in_dot_folder(folder, OWN_SKILLS), Origin.PROJECT) for folder in reversed(config.dot_folders)]
    if config.home:
        roots.append(SkillRoot(in_dot_folder(config.home, OWN_SKILLS), Origin.USER))
    if builder.machine.home:
        roots.append(SkillRoot(SHARED_SKILLS.folder_in(builder.machine.home), Origin.USER))
    if config.get("skills.bundled.enabled", True):
        roots.append(SkillRoot(paths.child(config.home or "~/.codex", "skills/.system"), Origin.BUNDLED))
    system_folder = builder.machine.system_folder(SYSTEM_SKILLS.folder, win32="ProgramData/OpenAI/Codex/skills")
    roots.append(SkillRoot(system_folder, Origin.SYSTEM))
    roots += [root for plugin in plugins for root in plugin.skill_roots if builder.disk.kind(root.path)]
    roots += [SkillRoot(SHARED_SKILLS.folder_in(folder), Origin.PROJECT) for folder in config.folders]
    first_by_path: dict[str, SkillRoot] = {}
    for root in roots:
        first_by_path.setdefault(root.path, root)
    return list(first_by_path.values())


def _look_up(recorder: Recorder, root: SkillRoot) -> bool:
    """Return whether a root exists. Codex writes the bundled skills when it starts, so theirs always does."""
    if root.origin is Origin.BUNDLED:
        return True
    return recorder.record_lookup(lookup_groups.SKILLS.title, root.path, OWN_SKILLS.names)


def _search(recorder: Recorder, root: SkillRoot) -> tuple[str, ...]:
    """Return each SKILL.md. The search goes level by level, so of two ways to a folder the shorter gives the path."""
    if root.origin is Origin.BUNDLED:
        return ()
    report_skill_links(recorder, root.path)
    disk, files = recorder.disk, []
    entered = {disk.real(root.path)}
    queue = deque([(root.path, 0)])
    while queue and len(entered) < MOST_FOLDERS:
        folder, depth = queue.popleft()
        for path, kind in disk.children(folder):
            name = paths.name(path)
            if kind is Kind.FOLDER:
                if depth < SEARCH_DEPTH and not name.startswith(".") and disk.real(path) not in entered:
                    entered.add(disk.real(path))
                    queue.append((path, depth + 1))
            elif name == "SKILL.md" and disk.is_link(path):
                _skip_linked_file(recorder, path)
            elif name == "SKILL.md":
                files.append(path)
    return tuple(files)


def _skip_linked_file(recorder: Recorder, link: str) -> None:
    reason = "Codex skips a SKILL.md that is itself a link; link its folder instead."
    recorder.set_status(link, Status.EXCLUDED, reason)
    target = recorder.disk.real(link)
    is_found_anyway = any(f"/{source.folder}/" in target for source in (OWN_SKILLS, SHARED_SKILLS))
    if recorder.disk.is_file(link) and not is_found_anyway:
        effect, cause = "This skill is skipped", "its SKILL.md is itself a link"
        fix = "Link the skill's folder instead."
        recorder.report(Code.SKILL_DROPPED, link, "linked-file", effect, fix, cause=cause)


def _drop_repeated_files(recorder: Recorder, files_per_root: tuple[tuple[str, ...], ...]) -> list[tuple[str, ...]]:
    """Keep only the first path to each real file."""
    first_paths: dict[str, str] = {}
    kept_per_root = []
    for files in files_per_root:
        kept = []
        for path in files:
            first = first_paths.setdefault(recorder.disk.real(path), path)
            if first == path:
                kept.append(path)
            else:
                reason = f"it is the same file as {recorder.show(first)}, found first."
                recorder.set_status(path, Status.SHADOWED, reason, cause=first)
        kept_per_root.append(tuple(kept))
    return kept_per_root


def _read_skills(recorder: Recorder, root: SkillRoot, files: tuple[str, ...]) -> tuple[CodexSkill, ...]:
    if root.origin is Origin.BUNDLED:
        return tuple(_bundled_skill(root, name) for name in BUNDLED)
    plugins = _PluginPrefixes(recorder)
    skills = (_read_skill(recorder, root, path, plugins) for path in files)
    return tuple(skill for skill in skills if skill)


def _bundled_skill(root: SkillRoot, name: str) -> CodexSkill:
    path = f"{root.path}/{name}/SKILL.md"
    filler = SkillFile(name, description="x" * BUNDLED[name].description_bytes, description_line=1, text="")
    return CodexSkill(name, path, path, root, filler)


def _read_skill(recorder: Recorder, root: SkillRoot, path: str, plugins: "_PluginPrefixes") -> CodexSkill | None:
    file = read_file(recorder, path, _SKILL_FILE)
    if file is None:
        return None
    real_path = recorder.disk.real(path)
    folder = paths.parent(real_path)
    if not file.name and len(paths.name(folder)) > LONGEST_NAME:
        error = parse_errors.missing(
            1, f"it has no name, and its folder's is over {LONGEST_NAME} characters long", "name"
        )
        recorder.set_status(path, Status.BROKEN, f"{error}, so the skill is dropped.", line=error.line)
        parse_errors.report(recorder, Code.SKILL_DROPPED, path, error, "This skill is dropped")
        return None
    policy = _read_policy(recorder, folder)
    if not policy.is_for_codex:
        recorder.set_status(path, Status.EXCLUDED, "policy.products in its agents/openai.yaml leaves Codex out.")
        return None
    prefix = f"{root.plugin.name}:" if root.plugin else plugins.prefix(folder)
    name = prefix + (file.name or " ".join(paths.name(folder).split()))
    return CodexSkill(name, path, real_path, root, file, policy.allows_implicit_use)


def _read_policy(recorder: Recorder, skill_folder: str) -> Policy:
    path = paths.child(skill_folder, "agents/openai.yaml")
    content = recorder.read(path) if recorder.disk.is_folder(paths.parent(path)) else None
    if content is None:
        return Policy()
    policy = recorder.parse(path, content, skill_file.parse_policy)
    if isinstance(policy, ParseError):
        recorder.set_status(path, Status.BROKEN, f"{policy}, so the whole file is ignored.", line=policy.line)
        parse_errors.report_void_settings(recorder, path, parse_errors.bad_syntax(policy))
        return Policy()
    return policy


class _PluginPrefixes:
    """The nearest plugin manifest above a skill puts the plugin's name before the skill's."""

    def __init__(self, recorder: Recorder) -> None:
        self._recorder = recorder
        self._prefixes: dict[str, str] = {}

    def prefix(self, folder: str) -> str:
        """Return a prefix such as "tools:", or an empty string."""
        if folder not in self._prefixes:
            if plugin_name := self._plugin_name(folder):
                self._prefixes[folder] = f"{plugin_name}:"
            else:
                parent = paths.parent(folder)
                self._prefixes[folder] = "" if parent == folder else self.prefix(parent)
        return self._prefixes[folder]

    def _plugin_name(self, folder: str) -> str | None:
        path = None if self._recorder.is_fenced_off(folder) else plugin_manifest.find(self._recorder.disk, folder)
        if path is None:
            return None
        manifest = read_settings(self._recorder, path, strict_json, "it gives skills no prefix")
        if isinstance(manifest, ParseError):
            parse_errors.report(
                self._recorder, Code.IGNORED_SETTING, path, manifest, "The plugin's skills get no prefix"
            )
        name = manifest.get("name", "") if isinstance(manifest, dict) else None
        if not isinstance(name, str):
            return None
        return name if name.strip() else paths.name(folder)


def _switches(recorder: Recorder, config: Config) -> tuple[_Switch, ...]:
    switches = []
    for layer in config.user_layers:
        for entry in dig(layer.values, "skills", "config") or ():
            name, written, is_enabled = entry.get("name"), entry.get("path"), entry.get("enabled") is not False
            if isinstance(name, str) and written is None:
                switches.append(_Switch(name.strip(), None, is_enabled, layer.path))
            elif isinstance(written, str) and name is None:
                real_path = recorder.disk.real(recorder.naming.locate(written, layer.folder))
                switches.append(_Switch(None, real_path, is_enabled, layer.path))
                if recorder.disk.is_folder(real_path):
                    text = f"skills.config needs the path of a SKILL.md, so the folder {written} does nothing."
                    recorder.notice(text, layer.path)
                    fix = "Add /SKILL.md to the path."
                    layer.report_no_effect(recorder, "skills.config", f"{written} is a folder", fix)
    return tuple(switches)


def _combine(
    recorder: Recorder,
    roots: tuple[SkillRoot, ...],
    skills_per_root: tuple[tuple[CodexSkill, ...], ...],
    switches: tuple[_Switch, ...],
) -> SkillSet:
    """Join the skills of all roots. The last switch that picks a skill decides whether it is enabled."""
    skills = [skill for root_skills in skills_per_root for skill in root_skills]
    last_by_name = {switch.name: position for position, switch in enumerate(switches)}
    last_by_path = {switch.real_path: position for position, switch in enumerate(switches)}
    disabled = set()
    for skill in skills:
        position = max(last_by_name.get(skill.name, -1), last_by_path.get(skill.real_path, -1))
        if position < 0 or switches[position].is_enabled:
            continue
        disabled.add(skill)
        if not skill.is_bundled:
            settings_file = switches[position].settings_file
            reason = f"skills.config in {recorder.show(settings_file)} disables it."
            recorder.set_status(skill.path, Status.EXCLUDED, reason, cause=settings_file, text=skill.file.text)
    return SkillSet(skills, disabled, roots)
